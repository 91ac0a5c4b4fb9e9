"""The best reaction by Wounds left, for whole sides against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution, die
from exactodds.core.drawing import Drawable
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Verdict, subject_of
from exactodds.solver.plan import solve
from exactodds.warcry import reacting
from exactodds.warcry.activation import Activation, State
from exactodds.warcry.attack import Attack, Weapon
from exactodds.warcry.fighters import Fighter
from exactodds.warcry.reactions import DEFEND, DODGE, NONE, damage_of
from exactodds.warcry.signs import choice_of
from exactodds.warcry.situation import Attacker, Situation


class Outlook(NamedTuple):
    """With so many Wounds left: the chances to survive, what to do, and the goal's scores."""

    without_reacting: Fraction
    with_best_play: Fraction
    choice: str
    unaided_score: Fraction
    score: Fraction


_OPTIONS = NONE, DODGE, DEFEND
_SAFE = Outlook(Fraction(1), Fraction(1), NONE.name, Fraction(1), Fraction(1))


def damage_without_reacting(attack: Attack, actions: int) -> Distribution:
    return damage_of(NONE, attack).times(actions)


class SurvivalCurve:
    """One attack profile against any number of Wounds left, up to `most`."""

    def __init__(self, attack: Attack, actions: int, most: int) -> None:
        self._plain = damage_without_reacting(attack, actions)
        # One plan serves for all: fewer Wounds left is more damage taken.
        wounds = min(most, int(self._plain.quantile(1)))
        rules = Activation(attack, _OPTIONS, wounds=wounds, out_of_reach=attack.weapon.is_short)
        starts = {wounds - taken: State(actions, taken) for taken in range(wounds)}
        plan = solve(die(*starts.values()), rules.choices, lambda state: state.taken < wounds)
        self._known = {left: self._outlook(plan.at(start), left) for left, start in starts.items()}

    def _outlook(self, verdict: Verdict, wounds: int) -> Outlook:
        plain, best = 1 - self._plain.at_least(wounds), verdict.scores[verdict.advice]
        return Outlook(plain, best, choice_of(verdict, plain), plain, best)

    def at(self, wounds: int) -> Outlook:
        return self._known.get(wounds, _SAFE)


class GoalCurve:
    """A curve for any goal. A goal may read the damage taken, so each Wounds has its own plan."""

    def __init__(self, attack: Attack, actions: int, goal: Goal) -> None:
        self._attack, self._actions, self._goal = attack, actions, goal
        self._plain = damage_without_reacting(attack, actions)
        self._out_of_danger = int(self._plain.quantile(1)) + 1
        self._known: dict[int, Outlook] = {}

    def at(self, wounds: int) -> Outlook:
        wounds = min(wounds, self._out_of_danger)
        if wounds not in self._known:
            self._known[wounds] = self._outlook(wounds)
        return self._known[wounds]

    def _outlook(self, wounds: int) -> Outlook:
        attacker = Attacker(self._attack, _OPTIONS, self._actions, self._attack.weapon.is_short)
        verdict = reacting.weigh(Situation((attacker,), wounds), self._goal)
        subject = subject_of(verdict)
        assert isinstance(subject, reacting.Reacting)
        details = subject.details
        survives = details.figures[verdict.advice].survive
        assert survives is not None
        return Outlook(
            1 - self._plain.at_least(wounds),
            survives,
            choice_of(verdict, details.unaided),
            details.unaided,
            verdict.scores[verdict.advice],
        )


Curve: TypeAlias = SurvivalCurve | GoalCurve


def runs(curve: Curve, wounds: int) -> list[tuple[range, str]]:
    """From 1 Wound left up to `wounds`: each run with the same choice."""
    found = []
    for choice, run in groupby(range(1, wounds + 1), lambda left: curve.at(left).choice):
        lefts = list(run)
        found.append((range(lefts[0], lefts[-1] + 1), choice))
    return found


@dataclass(frozen=True)
class Matchups(Drawable):
    """Each enemy weapon against each of my fighters."""

    mine: tuple[Fighter, ...]
    enemies: tuple[Fighter, ...]
    actions: int
    goal: Goal
    title: str
    # Notes on the roster and lists that the fighters came from.
    notes: tuple[str, ...]
    # The rosters and lists, which saving the match-ups must not replace.
    files: tuple[Path, ...] = field(default=(), compare=False)

    @property
    def is_for_survival(self) -> bool:
        return self.goal == reacting.SURVIVAL

    def __repr__(self) -> str:
        return f"<Match-ups: {self.title}>"


class Curves:
    """Many weapons and fighters come to the same dice, so they share a curve."""

    def __init__(self, matchups: Matchups) -> None:
        self._actions, self._fighters = matchups.actions, matchups.mine
        self._goal = None if matchups.is_for_survival else matchups.goal
        self._wounds = max(fighter.wounds for fighter in matchups.mine)
        self._known: dict[object, Curve] = {}

    def check_size(self, weapons: Sequence[Weapon]) -> None:
        """Refuse now what would fail halfway through a stream."""
        wounds = self._wounds
        bodies = len({(fighter.toughness, fighter.wounds) for fighter in self._fighters})
        time = len({weapon[:4] for weapon in weapons}) * bodies * (150 + wounds) * 1000
        for attacks, damage in {(weapon.attacks, weapon.damage) for weapon in weapons}:
            outcomes = min(attacks * max(damage) + 1, (attacks + 1) * (attacks + 2) // 2)
            at_risk = min(wounds, attacks * max(damage) * self._actions)
            states = 1 + (self._actions - 1) * at_risk
            time += 3 * at_risk * states * outcomes * (6000 + attacks * 20)
            if self._goal:
                time += 3 * at_risk * (states * outcomes * 20 + 1000) * limits.MICROSECOND
        limits.check("these match-ups", time=time)

    def of(self, attack: Attack) -> Curve:
        weapon = attack.weapon
        key = weapon.attacks, attack.hits_on, weapon.damage, weapon.is_short and self._actions > 1
        if key not in self._known:
            self._known[key] = (
                GoalCurve(attack, self._actions, self._goal)
                if self._goal
                else SurvivalCurve(attack, self._actions, self._wounds)
            )
        return self._known[key]


def warband_name(fighters: Sequence[Fighter], if_mixed: str = "the whole roster") -> str:
    for names in ({f.subfaction for f in fighters}, {f.warband for f in fighters}):
        if len(names) == 1 and "" not in names:
            return names.pop()
    return if_mixed
