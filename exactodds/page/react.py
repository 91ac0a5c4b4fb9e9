"""The page's calls about Warcry's fighters."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from exactodds import limits
from exactodds.errors import ExactOddsError, at_field
from exactodds.page.requests import in_the_protocols_names
from exactodds.page.sources import Json, roster_of
from exactodds.page.terms import said
from exactodds.text import words
from exactodds.text.files import Supplied
from exactodds.warcry.fighters import Fighter, readable
from exactodds.warcry.matchups import warband_name
from exactodds.warcry.sides import side_of
from exactodds.warcry.wording import roster_notes

# Each fighter of a side is a button on a phone.
MOST_FIGHTERS = 100
_UNTITLED = "the list"


def _fighters(request: Json) -> Json:
    with in_the_protocols_names({"ask": "react"}):
        roster = roster_of(request["rosters"])
    namesakes = Counter(words.fold(entry.full_name) for entry in roster.entries)
    counted: Counter[str] = Counter()
    listed = []
    with limits.Loop("reading this roster", roster.entries) as entries:
        for each in entries:
            counted[key := words.fold(each.full_name)] += 1
            if not isinstance(each, Fighter):
                continue
            weapons = [
                f"{words.capital(each.weapon_name(weapon))}: range {weapon.range}, Attacks "
                f"{weapon.attacks}, Strength {weapon.strength}, damage {weapon.damage}"
                for weapon in each.weapons
            ]
            listed.append(
                {
                    "id": each.full_name + (f" #{counted[key]}" if namesakes[key] > 1 else ""),
                    "name": each.name,
                    "warband": each.warband,
                    "toughness": each.toughness,
                    "wounds": each.wounds,
                    "weapons": [{"id": str(n), "text": text} for n, text in enumerate(weapons, 1)],
                }
            )
    return {"fighters": listed, "notes": list(map(said, roster_notes(roster)))}


def _side(request: Json) -> Json:
    """A player's list, read as `matchups` reads it, except that a repeated name counts twice."""
    roster = roster_of(request["rosters"])
    with at_field("list"):
        side = side_of(roster.entries, request["list"].strip(), _UNTITLED, Supplied({}))
        members = readable(side.entries) if side.listed is None else side.listed
        if not 1 <= len(members) <= MOST_FIGHTERS:
            raise ExactOddsError(
                f"A side has 1 to {MOST_FIGHTERS} fighters, and this has {len(members):,}.",
                "Name those that are in the battle.",
            )
    described = _fighters(request)["fighters"]
    ids = {f: each["id"] for f, each in zip(readable(roster.entries), described, strict=True)}
    skipped = roster_notes(roster._replace(entries=side.entries, revised=()))
    is_untitled = side.title in ("", _UNTITLED)
    return {
        "title": warband_name(members, "Several warbands") if is_untitled else side.title,
        "fighters": [ids[each] for each in members],
        "notes": [said(note) for note in (*side.notes, *skipped)],
    }


CALLS: Mapping[str, Callable[[Json], Any]] = {
    "fighters": _fighters,
    "side": _side,
}
