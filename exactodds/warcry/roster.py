"""Loading a roster from one file or several."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError, at_field
from exactodds.text import words
from exactodds.text.files import DISK, Files, located
from exactodds.text.places import within
from exactodds.text.sheets import Frame, Sheet, is_workbook, sheets_in
from exactodds.warcry.fighters import Entry, Roster, Unreadable, readable
from exactodds.warcry.file_kinds import text_of
from exactodds.warcry.roster_json import from_json
from exactodds.warcry.roster_sheet import from_sheet, header_score, is_meant_as_roster

_Path: TypeAlias = str | os.PathLike[str]
RosterSource: TypeAlias = _Path | Frame

EXAMPLE = "example"

_EXAMPLE_FILE = Path(__file__).with_name("example.csv")


@limits.timed()
@at_field("roster")
def load(*sources: RosterSource, files: Files = DISK) -> Roster:
    """The fighters of all the sources. A fighter in several sources is taken from the last."""
    entries: list[Entry] = []
    revised: list[Entry] = []
    for later in (part for source in sources for part in _parts(source, files)):
        namesakes: dict[str, list[Entry]] = {}
        for each in later if entries else ():
            namesakes.setdefault(words.fold(each.full_name), []).append(each)
        kept = []
        for old in entries:
            limits.check("merging these rosters")
            again = [n for n in namesakes.get(words.fold(old.full_name), ()) if _is_same(old, n)]
            if not again:
                kept.append(old)
            elif _figures(old) not in map(_figures, again):
                revised.append(old)
        entries = kept + later
    paths = (_path(each, files) for each in sources if isinstance(each, str | os.PathLike))
    return Roster(entries, revised, tuple(map(located, paths)))


def _is_same(old: Entry, new: Entry) -> bool:
    """Whether two namesakes are one fighter. Without a warband, only the figures can tell."""
    if old.subfaction and new.subfaction:
        return words.fold(old.subfaction) == words.fold(new.subfaction)
    return bool(old.warband) or _figures(old) == _figures(new)


def _figures(entry: Entry) -> object:
    if isinstance(entry, Unreadable):
        return None
    return entry.toughness, entry.wounds, {each._replace(name="") for each in entry.weapons}


def _path(source: _Path, files: Files) -> Path:
    return _EXAMPLE_FILE if source == EXAMPLE else files.path_of(source)


def _parts(source: RosterSource, files: Files) -> list[list[Entry]]:
    """The fighters of a file or DataFrame, or of each sheet of a workbook that is a roster."""
    name = str(source) if isinstance(source, str | os.PathLike) else "the DataFrame"
    with within(name):
        if isinstance(source, str | os.PathLike):
            contents = _contents(_path(source, files), DISK if source == EXAMPLE else files)
        else:
            contents = [*sheets_in(source, header_score)]
    parts = [_read(content, name) for content in contents]
    if not any(parts):
        raise ExactOddsError(f"{name}: lists no fighters.", "Add a row for each.")
    readable([each for part in parts for each in part])
    return parts


def _contents(path: Path, files: Files) -> list[Sheet | str]:
    """A file's sheets, or its text if that is JSON."""
    data = files.read_bytes(path, limits.ROSTER_BYTES)
    if is_workbook(data):
        sheets = filter(is_meant_as_roster, sheets_in(data, header_score))
        # If no sheet is a roster, the refusal of an empty sheet says what a roster needs.
        return [*sheets] or [Sheet([], iter(()))]
    text = text_of(data)
    is_json = path.suffix.lower() == ".json" or re.match(r"\s*(\[\s*[{\]]|\{)", text)
    return [text] if is_json else [*sheets_in(text, header_score)]


def _read(content: Sheet | str, place: str) -> list[Entry]:
    if isinstance(content, Sheet) and content.title:
        place += f", sheet {words.quote(content.title)}"
    with within(place):
        entries = from_sheet(content) if isinstance(content, Sheet) else from_json(content)
    return [
        each._replace(fault=f"{place}: {each.fault}") if isinstance(each, Unreadable) else each
        for each in entries
    ]
