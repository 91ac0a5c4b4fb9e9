"""Finding a game by name or path, or reading it from a mapping, and following what it extends."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.file import checking, extending, migrating, schema, step_entries, toml
from exactodds.games.loaded import LoadedGame, game_in
from exactodds.games.model import Game
from exactodds.sentences import Screen, first_of, say
from exactodds.text import words
from exactodds.text.files import DISK, Files

GameSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | LoadedGame | Game

DEFAULT_GAME = "armageddon-war"

_BUILT_IN = Path(__file__).parents[1] / "builtin"
_LONGEST_CHAIN = 20
A_MAPPING = "the game given"
# The format of a mapping that gives none. A newer format must not change this number.
_MAPPING_FORMAT = 2


@cache
def built_in_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUILT_IN.glob("*.toml")))


def load_game(source: GameSource) -> LoadedGame:
    """A game, from a built-in name, a file's path, or a mapping with the keys of a game file."""
    return LoadedGame(load(source))


@limits.timed()
@at_field("game")
def load(source: GameSource, files: Files = DISK) -> Game:
    if isinstance(source, Game):
        return source
    if isinstance(source, LoadedGame):
        return game_in(source)
    if isinstance(source, Mapping):
        with schema.within(A_MAPPING):
            table = {"format": _MAPPING_FORMAT} | toml.table_from(source)
            chain = _Chain(files)
            return chain.game(chain.extended(table, Path()), A_MAPPING, "Unnamed game")
    if not isinstance(source, str | os.PathLike):
        raise ExactOddsError("Give a game as a built-in name, a game file's path or a mapping.")
    path, shown = locate(source, Path(), files)
    if path.parent == _BUILT_IN:
        return _from_built_in(path, shown, DISK)
    return _from_file(path, shown, files)


def _from_file(path: Path, shown: str, files: Files) -> Game:
    chain = _Chain(files)
    with schema.within(shown):
        return chain.game(chain.read(path), shown, path.stem)


# A user's file may change between two calls; a built-in one cannot.
_from_built_in = cache(_from_file)


def locate(
    source: str | os.PathLike[str],
    folder: Path,
    files: Files = DISK,
    file_format: int | None = None,
) -> tuple[Path, str]:
    """A game's file, and what to call it. A built-in name comes before a file of that name.

    `file_format` is the format of the file whose `extends` gives `source`.
    """
    typed, names = os.fspath(source), built_in_names()
    path = files.path_of(typed, folder)
    for name in names if isinstance(source, str) else ():
        if _letters(typed) == _letters(name):
            found = _BUILT_IN / f"{name}.toml"
            if file_format:
                namesake = path if files.is_file(path) else None
                found = migrating.as_extended(found, namesake, file_format)
            return found, str(path) if found == path else name
    if files.exists(path):
        return path, str(path)
    if path.suffix or os.sep in typed:
        fix = first_of(say("Open it under ", Screen("My games"), " too."), "Check the path.")
        raise ExactOddsError(f"There is no game file {words.quote(str(path))}.", say(fix))
    if files.is_file(files.path_of(with_suffix := f"{typed}.toml", folder)):
        raise ExactOddsError(
            f"Unknown game {words.quote(typed)}.",
            f"For the file, write {words.quote(with_suffix)}.",
        )
    error = words.unknown(typed, names, "game")
    raise ExactOddsError(error.cause, f"{error.fix} Or give a game file's path.")


def _letters(name: str) -> str:
    return "".join(letter for letter in words.fold(name) if letter not in " -_'")


class _Chain:
    """A game's file and the files that it extends, each read in turn."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._paths: list[Path] = []
        # The names that the files in format 1 define, since the last file in a later format.
        self._taken: set[str] = set()
        # The dice whose real faces a built-in game does not know. Other open faces are a draft.
        self._unlisted: set[str] = set()

    def game(self, entry: schema.GameEntry, source: str, name: str) -> Game:
        return checking.build(entry, source, name, tuple(self._paths), self._unlisted)

    def read(self, path: Path) -> schema.GameEntry:
        if path.resolve() in self._paths:
            raise ExactOddsError("this file extends itself, in a loop.", "Remove one 'extends'.")
        if len(self._paths) > _LONGEST_CHAIN:
            raise ExactOddsError(f"over {_LONGEST_CHAIN} files extend each other.", "Merge some.")
        self._paths.append(path.resolve())
        if _BUILT_IN in (path.parent, path.parent.parent) and path.suffix == ".toml":
            # Built-in games are UTF-8. Detecting the encoding would slow every command.
            table = toml.read_table(path.read_text("utf-8"))
            table = migrating.making_room(path.stem, table, self._taken)
            self._unlisted |= {
                k for k, die in table.get("dice", {}).items() if "placeholder" in die
            }
        else:
            table = toml.read_table(self._files.read_text(path, limits.GAME_FILE_BYTES))
        return self.extended(table, path.parent)

    def extended(self, table: dict[str, Any], folder: Path) -> schema.GameEntry:
        """A table's entries on top of those of the game that it extends, as seen from `folder`."""
        whole = entry = schema.read_entry(table)
        entry.steps = step_entries.written_steps(entry.steps)
        if entry.extends is not None:
            names = (getattr(entry, section) for section in schema.SECTIONS)
            self._taken = self._taken.union(*names) if entry.format == 1 else set()
            with schema.within("extends"):
                path, shown = locate(entry.extends, folder, self._files, entry.format)
                with schema.within(shown):
                    base = self.read(path)
            whole = extending.overridden(base, entry, shown)
        migrating.to_format_3(entry, whole)
        return whole
