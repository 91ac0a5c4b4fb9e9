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
    """A function from a result to the text of a game file; None for any other kind of file."""
    if not names_a_game_file(file):
        return None
    # The file is checked now, so that a refusal does not wait for a long search.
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


def game_file_of(tuning: object, file: Path) -> str:
    """The text for `file`, which reaches the draft by a path from its own folder."""
    if not isinstance(tuning, Tuning):
        raise ExactOddsError("Only the result of tune can be saved as a game file.")
    if (game := tuning.game) is None:
        raise ExactOddsError(
            "This roll belongs to no game, so there is no game file to write.",
            "Save the report in another format, such as .txt or .csv.",
        )
    if not _has_a_file(game):
        raise ExactOddsError(
            "A game that was given as a mapping has no file to extend.", "Tune a game file."
        )
    if any(would_replace(file, each) for each in game.files):
        raise ExactOddsError(
            f"{file} is an input, and writing would replace it.", "Write to another name or folder."
        )
    _check_replaceable(file)
    return with_tuning(game, tuning.best.values, tuning.best.faces, as_seen_from(file, game))


def _has_a_file(game: Game) -> bool:
    """A game given as a mapping has no file of its own, though `files` lists any it extends."""
    own = game.files[:1]
    return game.source in built_in_names() or (bool(own) and game.source != A_MAPPING)
