"""Dodge or Defend?"""

import os
import re
import warnings
from collections.abc import Iterable
from typing import Annotated, Self, TypeAlias, cast

from msgspec.structs import replace

from exactodds.decisions.goal import GoalSource
from exactodds.decisions.verdict import Verdict
from exactodds.errors import ExactOddsError, at_field, offering_a_grid
from exactodds.questions.request import Numeric, Request, Whole, answer_to
from exactodds.questions.typed import Axis, Value, read_value, read_value_or_n
from exactodds.sentences import Input, say
from exactodds.text.files import DISK, Files, located
from exactodds.text.sheets import is_frame
from exactodds.warcry import reacting
from exactodds.warcry.attackers import Each, Given, attacker_of, checked_number, is_name, one_by_one
from exactodds.warcry.fighters import Fighter, Roster, find_fighter
from exactodds.warcry.reactions import Offer, Target, offered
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
        each = self.attacker if isinstance(self.attacker, list | tuple) else [self.attacker]
        return self.target is not None or any(map(is_name, each))

    def loaded(self, files: Files) -> Self:
        roster = roster_of(self.roster, files) if self.has_names else _unread(self.roster)
        return replace(self, roster=roster)

    def answer(self) -> Verdict:
        given = one_by_one({name: getattr(self, name) for name in Given._fields})
        situation = _situation(self, given)
        with at_field("goal"):
            aim = reacting.goal_of(self.goal, situation.wounds)
        if not any(each.leaves_attacks_free for each in given):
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
    # Whoever loaded the roster beforehand shows the report, and its notes with it.
    for note in () if request.roster is roster else roster_notes(roster_of(request.roster)):
        warnings.warn(note, stacklevel=2)
    return answer_to(request)


def _situation(request: ReactRequest, given: list[Given]) -> Situation:
    roster, target = roster_of(request.roster), request.target
    toughness, wounds, mounted = request.toughness, request.wounds, bool(request.mounted)
    with at_field("target"):
        fighter = None if target is None else find_fighter(roster.entries, str(target))
    if fighter:
        toughness = fighter.toughness if toughness is None else toughness
        wounds = fighter.wounds if wounds is None else wounds
        mounted = mounted or fighter.is_mounted
    attackers = []
    for place, each in enumerate(given):
        which = f" for attacker {place + 1}" if given[1:] else ""
        try:
            with at_field("attacker"):
                attackers.append(attacker_of(each, roster, fighter, toughness, which))
        except ExactOddsError as error:
            if error.field in Given._fields:
                error.field = f"{error.field}.{place}"
            raise
    most = _reactions_left(request)
    spent = "has already reacted this round" if request.reacted else "has no action left"
    offer = _offer(attackers, given, request.also, is_mounted=mounted)
    pairs = zip(attackers, offer.reactions, strict=True)
    rangeless = _rangeless(attackers, request.also)
    return Situation(
        tuple(attacker._replace(reactions=reactions) for attacker, reactions in pairs),
        None if wounds is None else checked_number(wounds, "wounds", 1),
        most_reactions=most,
        on_last_action=bool(request.activated or request.reacted),
        barred="" if most else spent,
        target=fighter.full_name if fighter else "",
        notes=(*roster_notes(roster), *range_notes(rangeless), *offer.notes),
        files=roster.files,
    )


def _reactions_left(request: ReactRequest) -> int:
    """Only a fighter that has not activated has the actions for two."""
    allowed = checked_number(request.reactions, "reactions", 1, _MOST_REACTIONS)
    return 0 if request.no_action else (1 if request.activated else allowed) - bool(request.reacted)


@at_field("also")
def _offer(
    attackers: list[Attacker], given: list[Given], also: str | Iterable[str], *, is_mounted: bool
) -> Offer:
    attacks = [
        (attacker.attack, Target(not each.no_dodge, is_mounted))
        for attacker, each in zip(attackers, given, strict=True)
    ]
    return offered(attacks, also.split(",") if isinstance(also, str) else also)


def _rangeless(attackers: list[Attacker], also: str | Iterable[str]) -> list[str]:
    """Range decides who loses an attack to a dodge move, and which further reactions are open."""
    assumed = (each for each in attackers if each.is_range_assumed)
    return list(dict.fromkeys(each.name for each in assumed if also or each.actions > 1))


def _unread(roster: Rosters) -> Roster:
    """A roster that the question does not need is still not to be saved over."""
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
