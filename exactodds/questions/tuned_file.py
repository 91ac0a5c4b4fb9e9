"""The best candidate of a `Tuning`, as a game file that extends the draft."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.games.file.loading import A_MAPPING, built_in_names
from exactodds.games.file.template import as_seen_from, is_tuned_file, with_tuning
from exactodds.games.model import Game
from exactodds.search.tuning import Tuning
from exactodds.text.files import DISK, would_replace


def names_a_game_file(file: Path) -> bool:
    return file.suffix.lower() == ".toml"


def game_writer(file: Path) -> Callable[[object], str] | None:
    """What makes the text of `file`, if that is a game file. A refusal comes before any search."""
    if not names_a_game_file(file):
        return None
    _check_replaceable(file)
    return lambda tuning: game_file_of(tuning, file)


def _check_replaceable(file: Path) -> None:
    """A search may be run again over its own output, but a designer's work is never replaced."""
    if not DISK.is_file(file):
        return
    with suppress(ExactOddsError):
        if is_tuned_file(DISK.read_text(file, limits.GAME_FILE_BYTES)):
            return
    raise ExactOddsError(
        f"{file} holds more than tune wrote, and writing would replace it.",
        "Write to another name or folder.",
    )


def game_text(tuning: Tuning, extends: str) -> str:
    """`extends` is the draft's name or path, as the new file is to give it."""
    if tuning.game is None:
        raise _no_game()
    return with_tuning(tuning.game, tuning.best.values, tuning.best.faces, extends)


def game_file_of(tuning: object, file: Path) -> str:
    """The text for `file`, which reaches the draft by a path from its own folder."""
    if not isinstance(tuning, Tuning):
        raise ExactOddsError("Only the result of tune can be saved as a game file.")
    if (game := tuning.game) is None:
        raise _no_game()
    if not _has_a_file(game):
        raise ExactOddsError(
            "A game that was given as a mapping has no file to extend.", "Tune a game file."
        )
    if any(would_replace(file, each) for each in game.files):
        raise ExactOddsError(
            f"{file} is an input, and writing would replace it.", "Write to another name or folder."
        )
    _check_replaceable(file)
    return game_text(tuning, as_seen_from(file, game))


def _has_a_file(game: Game) -> bool:
    """The `files` of a mapping are only those that it extends."""
    own = game.files[:1]
    return game.source in built_in_names() or (bool(own) and game.source != A_MAPPING)


def _no_game() -> ExactOddsError:
    return ExactOddsError(
        "This roll belongs to no game, so there is no game file to write.",
        "Save the report in another format, such as .txt or .csv.",
    )
