"""Dodge or Defend?"""

import os
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self, TypeAlias, cast

from msgspec.structs import replace

from exactodds.decisions.goal import GoalSource
from exactodds.decisions.verdict import Verdict
from exactodds.errors import ExactOddsError, at_field, offering_a_grid
from exactodds.questions.request import Numeric, Request, Whole, answer_to, is_plain
from exactodds.questions.typed import Axis, Value, read_value, read_value_or_n
from exactodds.sentences import Input, say
from exactodds.text.files import DISK, Files, located
from exactodds.text.sheets import is_frame
from exactodds.warcry import reacting
from exactodds.warcry.attackers import Each, Given, attacker_of, checked_number, is_name, one_by_one
from exactodds.warcry.fighters import Fighter, Roster, find_fighter
from exactodds.warcry.reactions import Target, offered
from exactodds.warcry.roster import RosterSource, load
from exactodds.warcry.situation import Attacker, Situation
from exactodds.warcry.wording import range_notes, roster_notes

Rosters: TypeAlias = "RosterSource | Iterable[RosterSource] | Iterable[Fighter] | Roster | None"

# A fighter has two actions in a round, and each reaction takes one.
_MOST_REACTIONS = 2


def _read_range(text: str, field: str) -> Value:
    """A weapon's card gives its least and greatest range, as in 3-12."""
    ends = re.fullmatch(r"\d+ ?- ?(\d+)", text)
    return read_value(ends[1] if ends else text, field)


_Numbers: TypeAlias = Each[int] | Each[int | Axis] | None
_EachWhole: TypeAlias = Annotated[_Numbers, Numeric(is_each=True)]


class ReactRequest(Request[Verdict], frozen=True, kw_only=True):
    attacks: Annotated[Each[int | str | Axis] | None, Numeric(read_value_or_n, is_each=True)] = None
    strength: _EachWhole = None
    damage: Each[str | tuple[int, int]] | None = None
    range: Annotated[_Numbers, Numeric(_read_range, is_each=True)] = None
    actions: _EachWhole = 1
    toughness: Whole = None
    wounds: Whole = None
    goal: GoalSource = None
    cover: Each[bool] = False
    no_dodge: Each[bool] = False
    in_reach: Each[bool] | None = None
    reacted: bool = False
    no_action: bool = False
    activated: bool = False
    bonus_attacks: _EachWhole = 0
    bonus_strength: _EachWhole = 0
    bonus_damage: Each[int | str | tuple[int, int]] = 0
    crit_on: _EachWhole = 6
    also: str | Iterable[str] = ()
    attacker_wounds: _EachWhole = None
    roster: Rosters = None
    attacker: Each[str] | None = None
    target: str | None = None
    weapon: Each[str | int] | None = None
    reactions: Whole = 1
    mounted: bool = False

    @property
    def has_names(self) -> bool:
        """Whether a fighter is to be found in the roster."""
        if self.target is not None:
            return True
        if isinstance(self.attacker, (list, tuple)):
            return any(map(is_name, self.attacker))
        return is_name(self.attacker)

    def loaded(self, files: Files) -> Self:
        if self.has_names:
            return replace(self, roster=roster_of(self.roster, files))
        return self if self.roster is None else replace(self, roster=_unread(self.roster))

    def answer(self) -> Verdict:
        read = _remembered if is_plain(self) else _situation
        situation, is_free = read(replace(self, wounds=None, goal=None))
        if self.wounds is not None:
            situation = replace(situation, wounds=checked_number(self.wounds, "wounds", 1))
        aim = reacting.goal_of(self.goal, situation.wounds)
        if not is_free:
            return reacting.weigh(situation, aim)
        from exactodds.warcry import every_size

        with offering_a_grid(say("give ", Input("attacks", range(1, 11)))):
            return every_size.weigh(situation, aim)


def react(
    *,
    attacks: Each[int | str] | None = None,
    strength: Each[int] | None = None,
    toughness: int | None = None,
    damage: Each[str | tuple[int, int]] | None = None,
    wounds: int | None = None,
    goal: GoalSource = None,
    cover: Each[bool] = False,
    no_dodge: Each[bool] = False,
    actions: Each[int] = 1,
    range: Each[int] | None = None,
    in_reach: Each[bool] | None = None,
    reacted: bool = False,
    no_action: bool = False,
    activated: bool = False,
    bonus_attacks: Each[int] = 0,
    bonus_strength: Each[int] = 0,
    bonus_damage: Each[int | str | tuple[int, int]] = 0,
    crit_on: Each[int] = 6,
    also: str | Iterable[str] = (),
    attacker_wounds: Each[int] | None = None,
    roster: Rosters = None,
    attacker: Each[str] | None = None,
    target: str | None = None,
    weapon: Each[str | int] | None = None,
    reactions: int = 1,
    mounted: bool = False,
) -> Verdict:
    """The best reaction in Warcry. The arguments are the flags of the command.

    For several attackers, give lists in the order of attack; a single value holds for them all.
    `attacks="n"` answers for every number of Attacks. A number given here overrides the roster's.
    `roster` is a path or a DataFrame, or a list of them.
    """
    request = ReactRequest(**locals()).loaded(DISK)
    # A caller that passes a loaded `Roster` shows the report, which has the notes already.
    for note in () if request.roster is roster else roster_notes(roster_of(request.roster)):
        warnings.warn(note, stacklevel=2)
    return answer_to(request)


def _situation(request: ReactRequest) -> tuple[Situation, bool]:
    """The round, with the Wounds that the roster gives if any; and whether Attacks is left free."""
    given = one_by_one({name: getattr(request, name) for name in Given._fields})
    roster = Roster(()) if request.roster is None else roster_of(request.roster)
    toughness, fighter = request.toughness, None
    if request.target is not None:
        with at_field("target"):
            fighter = find_fighter(roster.entries, str(request.target))
        toughness = fighter.toughness if toughness is None else toughness
    attackers = []
    for place, each in enumerate(given):
        which = f" for attacker {place + 1}" if given[1:] else ""
        try:
            attackers.append(attacker_of(each, roster, fighter, toughness, which))
        except ExactOddsError as error:
            error.field = error.field or "attacker"
            if error.field in Given._fields:
                error.field = f"{error.field}.{place}"
            raise
    most = _reactions_left(request)
    spent = "has already reacted this round" if request.reacted else "has no action left"
    mounted = bool(request.mounted or (fighter and fighter.is_mounted))
    targets = [Target(not each.no_dodge, mounted) for each in given]
    offer = offered([each.attack for each in attackers], targets, request.also)
    pairs = zip(attackers, offer.reactions, strict=True)
    rangeless = _rangeless(attackers, request.also)
    situation = Situation(
        tuple(replace(attacker, reactions=reactions) for attacker, reactions in pairs),
        fighter.wounds if fighter else None,
        most_reactions=most,
        on_last_action=bool(request.activated or request.reacted),
        barred="" if most else spent,
        target=fighter.full_name if fighter else "",
        notes=(*roster_notes(roster), *range_notes(rangeless), *offer.notes),
        files=roster.files,
    )
    return situation, any(each.leaves_attacks_free for each in given)


# The same attack is often asked about for each number of Wounds, or for several goals.
_remembered = lru_cache(maxsize=256)(_situation)


def _reactions_left(request: ReactRequest) -> int:
    """Only a fighter that has not activated has the actions for two."""
    allowed = checked_number(request.reactions, "reactions", 1, _MOST_REACTIONS)
    return 0 if request.no_action else (1 if request.activated else allowed) - bool(request.reacted)


def _rangeless(attackers: list[Attacker], also: str | Iterable[str]) -> list[str]:
    """Range decides who loses an attack to a dodge move, and which further reactions are open."""
    assumed = (each for each in attackers if each.is_range_assumed)
    return list(dict.fromkeys(each.name for each in assumed if also or each.actions > 1))


def _unread(roster: Rosters) -> Roster:
    """An empty roster with the paths of an unneeded one, so that `save` does not replace it."""
    if isinstance(roster, Roster):
        return Roster((), files=roster.files)
    given = roster if isinstance(roster, list | tuple) else [roster]
    paths = (located(each) for each in given if isinstance(each, str | os.PathLike))
    return Roster((), files=tuple(paths))


@at_field("roster")
def roster_of(roster: Rosters, files: Files = DISK) -> Roster:
    if isinstance(roster, Roster):
        return roster
    # A DataFrame is iterable too, but is one roster.
    is_several = isinstance(roster, Iterable) and not (isinstance(roster, str) or is_frame(roster))
    given = list(cast(Iterable[object], roster)) if is_several else [roster]
    if roster is None or not given:
        try_it = say(" To try it out, use ", Input("roster", "example"), ".")
        raise ExactOddsError(
            "Fighters by name need a roster.", say("Give ", Input("roster"), ", as a file.", try_it)
        )
    if len(fighters := [each for each in given if isinstance(each, Fighter)]) == len(given):
        return Roster(fighters)
    if not all(isinstance(each, str | os.PathLike) or is_frame(each) for each in given):
        raise ExactOddsError("Give the roster as a file's path, a DataFrame, or a list of those.")
    return load(*cast(list[RosterSource], given), files=files)
