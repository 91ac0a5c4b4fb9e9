"""What advice needs of a solved game. `Holding` and `Stepping` are the two policies."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, Protocol

from exactodds.advice import wording
from exactodds.advice.position import Action, Position, Shown
from exactodds.advice.table import Coming, Slot
from exactodds.core.distribution import Distribution, origin_of, with_origin
from exactodds.core.later import Later
from exactodds.core.numerals import Number
from exactodds.decisions.deciding import decide
from exactodds.decisions.verdict import Scored, Subject, Verdict
from exactodds.games.model import MainCount
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Choice, Constant, Node

ANYTHING_ELSE = "Anything else"
WITHOUT_REROLLS = "without any reroll"


class Asked(NamedTuple):
    """The question in words. `pool` is the pool as typed, or else the game's name."""

    pool: str
    goal: str
    facts: Sequence[tuple[str, str]]
    notes: Sequence[str]
    # What the goal counts, if the goal is in terms of a game's main count.
    unit: MainCount | None = None


class TokenWorth(NamedTuple):
    """The advice spends a token, and stops being best once the token is worth `break_even`."""

    token: str
    break_even: Fraction


class Moment(NamedTuple):
    """The choice in hand, with each option's action by its name."""

    verdict: Verdict
    actions: Mapping[str, Action]
    step: str
    by_opponent: bool
    # What to do after the advice, and at which step, as far as that is known without a roll.
    afterwards: Sequence[str] = ()
    token_worth: Later[TokenWorth | None] = Later(None, [None])

    @classmethod
    def of(cls, subject: Subject, step: str, options: Sequence[tuple[Action, Scored]]) -> "Moment":
        """Among equal `options`, the first is advised."""
        actions = {wording.name_of(action): action for action, _ in options}
        scores = {wording.name_of(action): score for action, score in options}
        return cls(decide(subject, scores), actions, step, subject.lowest_wins)

    def ranked(self) -> list[str]:
        """The advice, then the other options from best to worst for whoever chooses."""
        scores, advice = self.verdict.scores, self.verdict.advice
        return sorted(scores, key=lambda name: (name != advice, abs(scores[name] - scores[advice])))


class Baseline(NamedTuple):
    """The score without the player's skill. `how` ends a sentence: "without any reroll"."""

    score: Fraction
    how: str


class CribSection(NamedTuple):
    """The policy at one choice. The first line that fits says what to do."""

    title: str
    columns: Sequence[str]
    lines: Sequence[Sequence[str]]


class Findings(NamedTuple):
    """Best play from one position."""

    asked: Asked
    # None before the first roll.
    position: Position | None
    facts: Sequence[tuple[str, str]]
    score: Fraction
    is_chance: bool
    # None if nothing is to be chosen before the next roll.
    moment: Moment | None
    outcomes: Later[Distribution]
    named_outcomes: Later[Mapping[str, Fraction]]
    # None if the player has no choice to make.
    baseline: Later[Baseline | None]
    crib: Later[Sequence[CribSection]]

    def labelled(self) -> Distribution:
        """The outcomes, as yes and no if the goal is a chance."""
        roll = self.outcomes()
        return with_origin(roll, origin_of(roll)._replace(yes_no=self.is_chance))


class Policy(Protocol):
    def table(self, step: str | None) -> Sequence[Slot]:
        """The dice to be seen at the step named, or else at the first choice that has any."""

    def locate(self, shown: Shown, step: str | None) -> Position:
        """The position that fits what is shown: at the step named, or else the earliest."""

    def follow(self, position: Position | None, shown: Shown) -> Position:
        """The next position that fits, after the options named and otherwise the advice."""

    def coming(self, position: Position | None, shown: Shown) -> Sequence[Coming]:
        """The dice after the roll that the options named lead to; none, if a choice comes first."""

    def findings(self, asked: Asked, position: Position | None) -> Findings:
        """Best play from a position, or from before the first roll."""

    def roller(self, position: Position | None, random: Random) -> Callable[[], Number]:
        """A function that plays on from the position once with literal dice, and gives the goal."""


def outcome_place(setup: Setup) -> Node:
    """The place of the first named outcome that holds; one past the last, if none does."""
    conditions = list(setup.game.outcomes.values())
    node: Node = Constant(len(conditions))
    for place, condition in reversed(list(enumerate(conditions))):
        node = Choice(condition.node, Constant(place), node)
    return setup.over_symbols(node)


def chances_of(titles: Collection[str], places: Callable[[], Distribution]) -> dict[str, Fraction]:
    """The chance of each named outcome. `places` gives the distribution of `outcome_place`."""
    if not titles:
        return {}
    roll = places()
    chances = {title: roll.exactly(place) for place, title in enumerate(titles)}
    rest = roll.exactly(len(chances))
    return chances | {ANYTHING_ELSE: rest} if rest else chances
