"""A roster as a sheet: the community's CSV, or one that a player typed."""

from contextlib import suppress

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.text.sheets import Row, Sheet
from exactodds.warcry import cells
from exactodds.warcry.fighters import Entry, Fighter
from exactodds.warcry.roster_fields import (
    Record,
    check_range_is_read,
    entry_of,
    field_of,
    fields_of,
)
from exactodds.warcry.totals import is_total

_NEEDED = ("name", "attacks", "strength", "damage", "toughness", "wounds")


def _fields_named(row: Row) -> set[str]:
    return {found[0] for cell in row[:500] if (found := field_of(cell[:20_000], loosely=True))}


def header_score(row: Row) -> int:
    return len(_fields_named(row))


def is_meant_as_roster(sheet: Sheet) -> bool:
    """Whether a workbook's sheet has most of a roster's headers, as a sheet of notes has not."""
    return len(_fields_named(sheet.header).intersection(_NEEDED)) > len(_NEEDED) / 2


def _check_is_whole(header: Row) -> None:
    named = _fields_named(header)
    if missing := [field for field in _NEEDED if field not in named]:
        raise ExactOddsError(
            f"has no column for {words.listing(missing, 'or')}.",
            "A roster needs a row with the headers name, attacks, strength, damage, range, "
            "toughness and wounds.",
        )


def _columns(header: list[str]) -> dict[int, dict[str, int]]:
    """The column of each field: the fighter's under 0, and each weapon's under its number."""
    columns: dict[int, dict[str, int]] = {0: {}}
    fields = fields_of(header)
    for index, (heading, found) in enumerate(zip(header, fields, strict=True)):
        if found:
            field, weapon = found
            if field in columns.setdefault(weapon, {}):
                if field == "runemarks":
                    # The first such column is the fighter's; any others belong to its weapons.
                    continue
                raise ExactOddsError(
                    f"the columns {words.quote(header[columns[weapon][field]])} and "
                    f"{words.quote(heading)} both give {field}. Remove or rename one."
                )
            columns[weapon][field] = index
    check_range_is_read(header, fields)
    return dict(sorted(columns.items()))


def from_sheet(sheet: Sheet) -> list[Entry]:
    _check_is_whole(sheet.header)
    header = list(map(cells.tidy, sheet.header))
    columns = _columns(header)
    roster: list[Entry] = []
    latest: dict[tuple[str, str], int] = {}
    for number, typed in sheet.rows:
        limits.check("reading this roster")
        row = list(map(cells.tidy, typed)) + [""] * (len(header) - len(typed))
        own, *weapons = (
            Record(f"row {number}, column", {f: (header[i], row[i]) for f, i in fields.items()})
            for fields in columns.values()
        )
        # A sheet that was pasted from a chat ends in a code fence.
        if not "".join(row).strip("`") or row == header or is_total(own, row, roster):
            continue
        if any(row[len(header) :]):
            raise ExactOddsError(
                f"row {number} has more cells than there are headers.",
                f"Put quotation marks around any name that holds a {sheet.delimiter!r}.",
            )
        # Only the first weapon is a must.
        weapons[1:] = [w for w in weapons[1:] if any(map(w.text, w.values))]
        key = own.text("name"), own.text("warband")
        earlier = roster[latest[key]] if key in latest and len(columns) == 2 else None
        if earlier is None or not _continues(earlier, own):
            latest[key] = len(roster)
            roster.append(entry_of(own, weapons))
        elif isinstance(earlier, Fighter):
            roster[latest[key]] = entry_of(own, weapons, earlier)
    return roster


def _continues(earlier: Entry, record: Record) -> bool:
    """A fighter's further row gives a further weapon, unless its other values are another's."""
    if record.text("subfaction") not in ("", earlier.subfaction):
        return False
    for field in ("toughness", "wounds") if isinstance(earlier, Fighter) else ():
        with suppress(ExactOddsError):
            if record.read(field, cells.whole) != getattr(earlier, field):
                return False
    return True
