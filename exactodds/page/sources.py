"""The games and rosters that a request names or brings. No name is a path on the disk."""

import base64
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from exactodds.errors import ExactOddsError, at_field
from exactodds.games.file import loading
from exactodds.games.model import Game
from exactodds.text import files, words
from exactodds.warcry import roster
from exactodds.warcry.fighters import Roster

# An object of the protocol, as JSON gives it.
Json: TypeAlias = Mapping[str, Any]


class File(NamedTuple):
    name: str
    content: bytes


def file_of(stored: Json) -> File:
    name = files.bare_name(stored["name"]).strip(".") or "unnamed"
    try:
        return File(name, base64.b64decode(stored["base64"], validate=True))
    except ValueError:
        raise ExactOddsError(f"{name} is damaged. Open the file again.") from None


def game_of(source: str | Json) -> Game:
    with at_field("game"):
        if isinstance(source, str):
            return built_in(source)
        return supplied_game(file_of(source["file"]), tuple(map(file_of, source["others"])))


def built_in(name: str) -> Game:
    return loading.load(words.resolve(name, loading.built_in_names(), "game"), files.Supplied({}))


@lru_cache(maxsize=4)
def supplied_game(file: File, others: tuple[File, ...]) -> Game:
    return loading.load(Path(file.name), files.Supplied(dict([*others, file])))


def roster_of(sources: Sequence[str | Json]) -> Roster:
    """The one built-in roster is the example."""
    with at_field("roster"):
        return _roster(
            tuple(None if each == "example" else file_of(_file(each)) for each in sources)
        )


def _file(source: str | Json) -> Json:
    if isinstance(source, str):
        raise ExactOddsError(f"There is no roster {words.quote(source)}. Open a roster file.")
    return source


@lru_cache(maxsize=2)
def _roster(sources: tuple[File | None, ...]) -> Roster:
    names: list[str | Path] = []
    contents: dict[str, bytes] = {}
    for file in sources:
        if file is None:
            names.append(roster.EXAMPLE)
            continue
        name = file.name
        while name in contents:
            name = f"another {name}"
        contents[name] = file.content
        names.append(Path(name))
    return roster.load(*names, files=files.Supplied(contents))
