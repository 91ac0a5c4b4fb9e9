"""A roster as JSON, such as the community's lists of fighters."""

import json
from functools import lru_cache
from typing import Any

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry import cells
from exactodds.warcry.fighters import Entry, Fighter, Unreadable
from exactodds.warcry.roster_fields import Field, Record, check_range_is_read, entry_of, fields_of
from exactodds.warcry.totals import is_total

_ONE_FILE = (
    "A roster has each fighter's weapons within it, as the community's fighters.json has. "
    "Use that, or type a sheet."
)


def _text(field: str, value: object) -> str:
    """A value as a sheet's cell would hold it. Only the runemarks may be a list."""
    if field == "runemarks" and isinstance(value, list):
        return ", ".join(each for each in value if isinstance(each, str))
    return "?" if isinstance(value, list | dict) else cells.tidy(value)


def from_json(text: str) -> list[Entry]:
    try:
        entries = json.loads(text, parse_float=str, parse_int=str)
    except (ValueError, RecursionError) as error:
        cause = words.shorten(str(error))
        raise ExactOddsError(f"is not valid JSON: {cause}. Mend it, or export it again.") from None
    if isinstance(entries, dict):
        entries = entries.get("fighters", [entries])
    roster: list[Entry] = []
    # The fields that any fighter gives, and that any weapon does.
    of_fighters: set[str] = set()
    of_weapons: set[str] = set()
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        own = _record(entry, f"fighter {number}")
        place = f"fighter {number} ({words.shorten(own.text('name')) or 'unnamed'})"
        weapons = _weapons(entry, place)
        of_fighters.update(own.values)
        of_weapons.update(*(each.values for each in weapons))
        if is_total(own, [own.text("warband")], roster):
            continue
        if own.text("name"):
            roster.append(entry_of(own._replace(place=f"{place}, key"), weapons))
        else:
            # Unlike a row of a sheet, a nameless entry cannot add a weapon to the fighter above.
            fault = f"fighter {number} has no name. Give it the key 'name'."
            roster.append(Unreadable(f"fighter {number}", own.text("warband"), "", fault))
    if not any(isinstance(each, Fighter) and each.weapons for each in roster):
        _check_both_halves(of_fighters, of_weapons)
    return roster


def _check_both_halves(of_fighters: set[str], of_weapons: set[str]) -> None:
    has_bodies, has_weapons = "toughness" in of_fighters, "attacks" in of_weapons
    if has_bodies and of_weapons and not has_weapons:
        raise ExactOddsError(f"holds fighters whose weapons are in another file. {_ONE_FILE}")
    if has_weapons and not has_bodies and "wounds" not in of_fighters:
        raise ExactOddsError(f"holds weapons whose fighters are in another file. {_ONE_FILE}")


def _weapons(entry: dict[str, Any], place: str) -> list[Record]:
    """The records under the key `weapons`; without that key, the fighter's own keys give one."""
    weapons = next((v for key, v in entry.items() if words.fold(key) == "weapons"), [entry])
    records = []
    for index, weapon in enumerate(weapons if isinstance(weapons, list) else [weapons], 1):
        # Text or a number in a weapon's place is its name in some other file.
        given = {"name": weapon} if isinstance(weapon, str) else weapon
        record = _record(given, f"{place}, weapon {index}", is_weapon=True)
        if weapon is not entry:
            record.values.setdefault("weapon", record.values.get("name", ("name", "")))
        records.append(record)
    return records


def _record(entry: Any, place: str, *, is_weapon: bool = False) -> Record:
    limits.check("reading this roster")
    if not isinstance(entry, dict):
        raise ExactOddsError(f"{place} is not an object in {{ }}. Check the file.")
    pairs = zip(entry.items(), _fields(tuple(entry), is_weapon), strict=True)
    return Record(f"{place}, key", {f[0]: (key, _text(f[0], v)) for (key, v), f in pairs if f})


@lru_cache(maxsize=32)
def _fields(keys: tuple[str, ...], is_weapon: bool) -> list[Field | None]:
    fields = fields_of(keys)
    if is_weapon:
        check_range_is_read(keys, fields)
    return fields
