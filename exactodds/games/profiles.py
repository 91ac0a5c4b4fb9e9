"""Named sets of settings: typed as `bolter: attacks=2, skill=3+`, or the rows of a sheet."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.games.model import Game, Value
from exactodds.sentences import Input, say
from exactodds.text import words
from exactodds.text.files import Files
from exactodds.text.sheets import Frame, Row, Sheet, is_frame, sheets_in

Profile: TypeAlias = Mapping[str, Value]
Profiles: TypeAlias = Mapping[str, Profile]


class SheetFile(NamedTuple):
    """A sheet that was read elsewhere, as on the web page."""

    name: str
    data: bytes


_OneSource: TypeAlias = str | os.PathLike[str] | Profiles | Frame | SheetFile
ProfileSource: TypeAlias = _OneSource | Iterable[_OneSource]

_MOST_BYTES = 5_000_000
_NAME_HEADINGS = ("name", "profile", "weapon", "unit", "model", "target")
_BLANKS = ("", "-", "–", "—", "n/a")


def read_profiles(source: ProfileSource | None, game: Game | None, files: Files) -> Profiles:
    """Without a game, a profile's names are variables, and any are allowed."""
    is_one = isinstance(source, str | Mapping | SheetFile) or is_frame(source)
    sources = source if isinstance(source, Iterable) and not is_one else [source]
    profiles: dict[str, Profile] = {}
    seen: dict[str, Profile] = {}
    for each in () if source is None else sources:
        for name, profile in _profiles_in(each, game, files):
            if seen.setdefault(words.fold(name), profile) != profile:
                raise ExactOddsError(
                    f"Two different profiles are named {words.quote(name)}.", "Rename one."
                )
            profiles[" ".join(name.split())] = profile
    return profiles


def named(typed: str, profiles: Profiles) -> Profile:
    if name := words.find(typed.strip(), profiles):
        return profiles[name]
    if not profiles:
        example = Input("profile", f"{words.shorten(typed.strip(), 30)}: NAME=VALUE")
        fix = say("There are none here. Define it, as in ", example, ".")
    elif close := words.nearest(typed, profiles, 3):
        fix = say(f"Did you mean {words.listing(map(words.quote, close), 'or')}?")
    else:
        fix = say(f"Choose from: {words.shorten(', '.join(profiles), 300)}.")
    raise ExactOddsError(f"Unknown profile {words.quote(typed.strip())}.", fix)


def listed(text: str) -> list[str]:
    """The items of `lock=1, focus=0`, which `and` or a mere space may part too."""
    items = re.split(r"(?i),(?![^()\[\]{}]*[)\]}])|\sand\s(?=\s*\w+\s*=)", text)
    parted = (re.split(r"(?<=[0-9+])\s(?=\s*\w+\s*=)", item) for item in items)
    return [each.strip() for item in parted for each in item]


def assigned(items: Iterable[str], game: Game | None, where: str) -> dict[str, str]:
    """Each `name=value` by its setting. `where` says where they stand, as "after 'with'"."""
    values: dict[str, str] = {}
    for item in items:
        typed, _, value = (part.strip() for part in item.partition("="))
        if not typed or not value or re.search(r"=|\.\.", value):
            raise ExactOddsError(
                f"{words.capital(where)}, give each setting one number, as in 'lock=1, focus=0'; "
                f"not {words.quote(item)}."
            )
        name = _setting(typed, game) or words.lower(typed)
        if name in values:
            raise ExactOddsError(f"{name} is set twice {where}. Leave one out.")
        values[name] = value
    return values


def _profiles_in(source: object, game: Game | None, files: Files) -> Iterator[tuple[str, Profile]]:
    if isinstance(source, Mapping):
        for name, profile in source.items():
            if not isinstance(profile, Mapping):
                raise ExactOddsError('Give profiles by name, as in {"bolter": {"attacks": 2}}.')
            own = {_setting(str(key), game) or str(key): n for key, n in profile.items()}
            yield str(name), own
    elif isinstance(source, str) and "=" in source and not files.is_file(files.path_of(source)):
        name, colon, rest = source.partition(":")
        if not colon or not name.strip() or "=" in name:
            raise ExactOddsError(
                f"The profile {words.quote(source)} has no name.",
                "Start with one, as in 'bolter: attacks=2, skill=3+'.",
            )
        yield name, assigned(listed(rest), game, f"in the profile {words.quote(name.strip())}")
    elif is_frame(source):
        yield from _in_sheets(source, game)
    elif isinstance(source, str | os.PathLike | SheetFile):
        name = source.name if isinstance(source, SheetFile) else os.fspath(source)
        try:
            data = source.data if isinstance(source, SheetFile) else _read(name, files)
            yield from list(_in_sheets(data, game))
        except ExactOddsError as error:
            raise error.after(f"{words.shorten(name, 200)}: ") from None
    else:
        raise ExactOddsError("Give a profile as text, a mapping, a sheet's path or a DataFrame.")


def _read(name: str, files: Files) -> bytes:
    path = files.path_of(name)
    if not files.exists(path) and not Path(name).suffix:
        raise ExactOddsError(
            "is no file, and sets nothing.",
            "Name a CSV or XLSX sheet, or define a profile as in 'bolter: attacks=2, skill=3+'.",
        )
    return files.read_bytes(path, _MOST_BYTES)


def _setting(heading: str, game: Game | None) -> str | None:
    """The setting with this name, this heading on a datasheet, or this title."""
    name = re.sub(r"[\s-]+", "_", words.lower(heading))
    if game is None:
        return name if name.isidentifier() else None
    if name in game.settings:
        return name
    return game.headings.get(words.fold(heading)) or words.find(name, game.settings)


def _in_sheets(source: bytes | Frame, game: Game | None) -> Iterator[tuple[str, Profile]]:
    """A workbook's sheet on which no column is a setting, such as one of notes, is passed over."""

    def known(row: Row) -> int:
        return sum(bool(_setting(cell, game)) for cell in row[1:100])

    sheets = [sheet for sheet in sheets_in(source, known) if any(map(words.fold, sheet.header))]
    if not sheets:
        raise ExactOddsError("has no profiles.", "Head the columns, as in name,attacks,skill.")
    for sheet in [each for each in sheets if known(each.header)] or sheets[:1]:
        try:
            yield from _in_sheet(sheet, game)
        except ExactOddsError as error:
            raise error.after(f"sheet {sheet.title}, " if sheets[1:] else "") from None


def _in_sheet(sheet: Sheet, game: Game | None) -> Iterator[tuple[str, Profile]]:
    name_at, columns = _columns(sheet.header, game)
    for number, row in sheet.rows:
        limits.check("reading these profiles")
        cells = {at: cell.strip() for at, cell in enumerate(row) if cell.strip()}
        name = cells.pop(name_at, "")
        if game and any(_setting(cell, game) for at, cell in cells.items() if columns.get(at)):
            # Weapons and targets often share a sheet, each under headings of their own.
            name_at, columns = _columns(row, game)
            continue
        profile: dict[str, str] = {}
        for at, cell in cells.items():
            if cell.lower() in _BLANKS or columns.get(at) == "":
                continue
            if not name or at not in columns:
                fault = f"{words.quote(cell)} has no heading" if name else "the profile has no name"
                raise ExactOddsError(f"row {number}: {fault}.", "Give it one.")
            if profile.setdefault(columns[at], cell) != cell:
                raise ExactOddsError(
                    f"row {number}: two columns give {columns[at]}.", "Leave one blank."
                )
        if name and (profile or len(row) > 1):
            yield name, profile


def _columns(header: Row, game: Game | None) -> tuple[int, dict[int, str]]:
    """Where the names are, and each other column's setting; or "" for a column to pass over."""
    folded = [words.fold(heading) for heading in header]
    by_heading = (folded.index(each) for each in _NAME_HEADINGS if each in folded)
    name_at = next((at for at in by_heading if not game or folded[at] not in game.settings), None)
    if name_at is None:
        first = next(at for at, heading in enumerate(folded) if heading)
        name_at = max(0, first - 1) if game and _setting(header[first], game) else first
    columns = {}
    for at, heading in enumerate(header):
        if at == name_at or not folded[at]:
            continue
        setting = "" if folded[at].startswith("#") else _setting(heading, game)
        if setting is None:
            close = words.nearest(heading, game.settings if game else ())
            raise ExactOddsError(
                f"the column {words.quote(heading.strip())} is no setting.",
                (f"Did you mean {words.quote(close[0])}? " if close else "")
                + "Rename it, remove it, or start its heading with # to have it passed over.",
            )
        columns[at] = setting
    return name_at, columns
