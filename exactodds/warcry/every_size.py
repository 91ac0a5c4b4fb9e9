"""Dodge or Defend, for every number of Attacks."""

from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from exactodds.core.symbols import Symbols
from exactodds.decisions.deciding import decide
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Subject, Verdict
from exactodds.decisions.working import Working
from exactodds.errors import NoFormulaError
from exactodds.notation.binding import substitute
from exactodds.notation.parser import parse
from exactodds.notation.syntax import ONE, ZERO, Apply, Constant, Name, Node
from exactodds.symbolic.means import mean_of
from exactodds.symbolic.model import Source, symbol_model
from exactodds.symbolic.proof import Curve
from exactodds.warcry import reacting
from exactodds.warcry.reactions import COUNTS, NONE, Reaction
from exactodds.warcry.situation import Attacker, Situation


class ReactingInN(Subject, frozen=True, kw_only=True):
    situation: Situation

    @property
    def files(self) -> tuple[Path, ...]:
        return self.situation.files

    def working(self) -> Working:
        return reacting.working(self.situation, every_n=True)


def weigh(situation: Situation, goal: Goal) -> Verdict:
    if not situation.is_one_attack:
        raise NoFormulaError("best play over several attack actions changes from case to case")
    if goal.is_function:
        raise NoFormulaError("the goal is a Python function, not notation")
    subject = ReactingInN(
        goal=goal.text,
        lowest_wins=goal.lowest_wins,
        is_chance=reacting.goal_is_chance(goal),
        situation=situation,
    )
    return decide(subject, {each.name: _curve(situation, goal, each) for each in situation.options})


def _curve(situation: Situation, goal: Goal, reaction: Reaction) -> Curve:
    attack, taken = situation.first.attack, Name("damage")
    results: dict[str, Node] = {
        "alive": Apply("<", (taken, Constant(situation.wounds or 0))),
        "taken": taken,
        "moved": Apply("==", (taken, ZERO)) if reaction.moves_if_unhurt else ZERO,
        "reacted": ZERO if reaction == NONE else ONE,
        "dealt": parse(reaction.deals) if reaction.deals else ZERO,
    }
    one = reaction.one_die(attack).map(
        lambda counts: Symbols(**dict(zip(COUNTS, counts, strict=True)))
    )
    bonus = attack.abilities.attacks
    sequence = mean_of(
        symbol_model(substitute(goal.node, results), [Source(one, 1, bonus)], COUNTS)
    )

    def exact(attacks: int) -> Fraction:
        sized = attack._replace(weapon=attack.weapon._replace(attacks=attacks))
        only = Attacker(sized, tuple(dict.fromkeys([NONE, reaction])))
        return reacting.weigh(replace(situation, attackers=(only,)), goal).scores[reaction.name]

    # The formula holds only where a penalty leaves at least one die, as one is always rolled.
    return Curve(sequence.from_(max(sequence.start, 1 - bonus)), exact, reaction.halves_attacks)
