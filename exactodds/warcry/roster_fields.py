"""The fields of a roster, in JSON or a sheet: what heads each, and the fighter they make."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry import cells
from exactodds.warcry.attack import Damage, Weapon
from exactodds.warcry.fighters import Entry, Fighter, Unreadable

T = TypeVar("T")
# A field's name, and whose it is: 0 for the fighter, or a weapon's number.
Field: TypeAlias = tuple[str, int]

_HEADERS = {
    "name": "name|fighter|fighter name",
    "warband": "warband|faction",
    "subfaction": "subfaction|sub faction",
    "toughness": "toughness|t",
    "wounds": "wounds|w",
    "runemarks": "runemarks|fighter runemarks",
    "weapon": "weapon|weapon name|runemark",
    "attacks": "attacks|a",
    "strength": "strength|s|str",
    "damage": "damage|dmg|d|dmg hit|hit|hit damage|damage hit|damage hit crit|damage hit critical",
    "critical": "critical|crit|dmg crit|crit dmg|critical damage|crit damage|damage crit|"
    "damage critical",
    "range": "range|max range|r|rng|range in|range inches",
}
_FIELDS = {spelling: field for field, each in _HEADERS.items() for spelling in each.split("|")}
_LOOSE_FIELDS = _FIELDS | {
    **dict.fromkeys(("reach", "maxrange", "weaponrange"), "range"),
    **dict.fromkeys(("keywords", "traits"), "runemarks"),
}
_OF_FIGHTER = ("name", "warband", "subfaction", "toughness", "wounds", "runemarks")
_MOUNT = re.compile(r"\bmount(ed)?\b", re.IGNORECASE)
# Words around a field's name that leave it the same field: "Weapon Range", "Wounds (max)".
_PADDING = re.compile(r"\b(weapons?|fighter|model|base|max|maximum|in|inch|inches|no|of|number)\b")
_OF_RANGE = re.compile(r"range|reach|\b(rng|dist|distance|inch|inches)\b")


class Record(NamedTuple):
    """A fighter's or a weapon's values by field, each with the heading that it stood under."""

    place: str
    values: dict[str, tuple[str, str]]

    def text(self, field: str) -> str:
        return self.values.get(field, ("", ""))[1]

    def read(self, field: str, reader: Callable[[str], T]) -> T:
        heading, text = self.values.get(field, (field, ""))
        try:
            return reader(text)
        except ExactOddsError as error:
            raise error.after(f"{self.place} {words.quote(heading)}: ") from None


def field_of(heading: str, *, loosely: bool = False) -> Field | None:
    """The field that a heading names. With `loosely`, padding and synonyms are allowed.

    `T` gives ("toughness", 0), `Attacks` ("attacks", 1) and `Weapon 2 Str` ("strength", 2).
    """
    plain = _spaced(heading)
    numbered = re.fullmatch(r"weapon ?([1-9]) (.+)|(.+?) ?([1-9])", plain)
    spelling = numbered[2] or numbered[3] if numbered else plain
    field = _FIELDS.get(spelling)
    if loosely and not field:
        field = _LOOSE_FIELDS.get(" ".join(_PADDING.sub("", spelling).split()))
    if numbered:
        field = "weapon" if field == "name" else field
        return (
            (field, int(numbered[1] or numbered[4])) if field and field not in _OF_FIGHTER else None
        )
    return (field, 0 if field in _OF_FIGHTER else 1) if field else None


def _spaced(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", words.fold(heading)))


def fields_of(headings: Iterable[str]) -> list[Field | None]:
    """Each heading's field. A loose reading counts only if no heading names that field exactly."""
    with limits.Loop("reading this roster", list(headings)) as each_heading:
        read = [(field_of(each), field_of(each, loosely=True)) for each in each_heading]
    outright = {field for field, _ in read}
    return [field or (None if loose in outright else loose) for field, loose in read]


def check_range_is_read(headings: Sequence[str], fields: Sequence[Field | None]) -> None:
    """Refuse an unknown heading that may be the range, which would otherwise be taken as 1."""
    weapons = {field[1] for field in fields if field and field[0] == "attacks"}
    if all(("range", weapon) in fields for weapon in weapons):
        return
    for heading, field in zip(headings, fields, strict=True):
        limits.check("reading this roster")
        if not field and (_OF_RANGE.search(_spaced(heading)) or words.nearest(heading, ["range"])):
            raise ExactOddsError(
                f"is {words.quote(heading)} the range? Rename it 'range', or add a range column."
            )


def _name(text: str) -> str:
    if not text:
        raise ExactOddsError("is empty. Type the fighter's name, on each of its rows.")
    return text


def entry_of(record: Record, weapons: Sequence[Record], earlier: Fighter | None = None) -> Entry:
    """A new fighter, or the earlier one with these weapons too."""
    name, warband = record.read("name", _name), record.text("warband")
    subfaction = earlier.subfaction if earlier else record.text("subfaction")
    try:
        toughness, wounds = (
            getattr(earlier, field)
            if earlier and not record.text(field)
            else record.read(field, cells.whole)
            for field in ("toughness", "wounds")
        )
        held = tuple(map(_weapon, weapons))
    except ExactOddsError as error:
        return Unreadable(name, warband, subfaction, str(error))
    is_mounted = bool(_MOUNT.search(record.text("runemarks")))
    has_ranges = all("range" in weapon.values for weapon in weapons)
    if earlier:
        held = tuple(dict.fromkeys([*earlier.weapons, *held]))
        is_mounted |= earlier.is_mounted
    return Fighter(name, warband, toughness, wounds, held, subfaction, is_mounted, has_ranges)


def _weapon(record: Record) -> Weapon:
    attacks, strength = record.read("attacks", cells.whole), record.read("strength", cells.whole)
    if record.text("critical") or (
        "critical" in record.values and "/" not in record.text("damage")
    ):
        damage = Damage(record.read("damage", cells.whole), record.read("critical", cells.whole))
    else:
        damage = record.read("damage", cells.damage)
    reach = record.read("range", cells.reach) if "range" in record.values else 1
    return Weapon(attacks, strength, damage, reach, record.text("weapon"))
