"""The one verdict: options ranked by the exact mean of a goal, with n dice fixed or free."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias, cast

from msgspec import Struct

from exactodds import limits
from exactodds.core.distribution import Distribution
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import as_whole
from exactodds.core.origin import Cutoff
from exactodds.core.ranking import winners
from exactodds.decisions.thresholds import Lead, never_behind
from exactodds.decisions.working import Working
from exactodds.errors import ExactOddsError
from exactodds.symbolic.ranges import Range, best_at

# What taking an option uses up, weightiest first. A cost settles a tie, and nothing else.
Cost: TypeAlias = tuple[Any, ...]
# The cost of each option, or a way to get those if there is a tie.
Costs: TypeAlias = Mapping[str, Cost] | Callable[[], Mapping[str, Cost]]
# The least and the greatest over the layouts of a game's unknown faces.
Span: TypeAlias = tuple[Fraction, Fraction]


class NotAskedError(ExactOddsError, AttributeError):
    """A member that belongs to the other kind of question, so `hasattr` is false."""


class Option(NamedTuple):
    name: str
    # The mean of the goal, as a Fraction.
    score: Any
    distribution: Distribution

    @property
    def difference(self) -> Any:
        raise NotAskedError("Only a verdict with n free has differences. Subtract the scores.")


class FormulaOption(NamedTuple):
    """An option with n free: SymPy expressions for its score, and that less the first option's."""

    name: str
    score: Any
    difference: Any


class Scored(NamedTuple):
    """The mean of a goal, and its distribution or a way to get it if anyone asks."""

    score: Fraction
    roll: Distribution | Callable[[], Distribution]
    # How far a bounded score may be out.
    error: Fraction = Fraction(0)


class EveryN(NamedTuple):
    options: tuple[FormulaOption, ...]
    ranges: tuple[Range, ...]
    proved: bool
    checked_to: int
    valid_from: int


class Yardstick(NamedTuple):
    """For scores that mean little alone: the option to measure from, and words for the gap."""

    option: str
    gap: str


class Subject(Struct, frozen=True, kw_only=True):
    """What was decided. Each kind of question extends it with what its report needs."""

    goal: str
    lowest_wins: bool = False
    # None if only the goal's values can tell.
    is_chance: bool | None = None
    # What a free n counts, as a column's heading.
    n_counts: str = "Dice"

    def title(self, option: str) -> str:
        return str(option)

    def yardstick(self) -> Yardstick | None:
        return None

    def working(self) -> Working:
        return Working({}, [], {})

    def leads(self) -> tuple[Lead, ...]:
        return ()

    def cutoff(self) -> Cutoff | None:
        return None

    def break_evens(self) -> Mapping[str, Any]:
        return {}

    def break_even_ranges(self) -> Mapping[str, Span | None]:
        return {}

    def is_certain(self) -> bool | None:
        return None


class Verdict(Drawable):
    """Which option is best for a goal, and by how much; with n free, for which n."""

    __slots__ = ("_costs", "_every_n", "_options", "_scored", "_subject")

    def __init__(
        self,
        subject: Subject,
        costs: Costs,
        scored: Mapping[str, Scored],
        every_n: EveryN | None = None,
    ) -> None:
        self._subject, self._costs, self._scored, self._every_n = subject, costs, scored, every_n
        self._options = cast(tuple[Option, ...], every_n.options) if every_n else None

    @property
    def goal(self) -> str:
        return self._subject.goal

    @property
    def options(self) -> tuple[Option, ...]:
        if self._options is None:
            with limits.timed():
                self._options = tuple(
                    Option(name, score, roll if isinstance(roll, Distribution) else roll())
                    for name, (score, roll, _) in self._scored.items()
                )
        return self._options

    @property
    def best(self) -> tuple[str, ...]:
        """Every option tied for first. With n free, those that are so in every range, if any."""
        if self._every_n:
            names = (each.name for each in self.options)
            return tuple(name for name in names if all(name in r.best for r in self.ranges))
        scores = self.scores
        if self._subject.lowest_wins:
            scores = {name: -score for name, score in scores.items()}
        return winners(scores, errors_of(self))

    @property
    def advice(self) -> str:
        """The one option to take: of the best, that which costs least; of those, the first."""
        if not (best := self.best):
            raise NotAskedError("The best option changes with n. See best_at() and ranges.")
        if len(best) == 1:
            return best[0]
        costs = self._costs() if callable(self._costs) else self._costs
        return min(best, key=lambda name: costs.get(name, ()))

    @property
    def scores(self) -> Mapping[str, Fraction]:
        """Each option's mean of the goal."""
        if self._every_n:
            raise NotAskedError("With n free, scores are formulas. See options, or give n a value.")
        return MappingProxyType({name: each.score for name, each in self._scored.items()})

    @property
    def margin(self) -> Fraction:
        """The gap between first and second place: 0 in a tie, or if there is no second."""
        ranked = sorted(self.scores.values(), reverse=not self._subject.lowest_wins)
        return abs(ranked[0] - ranked[:2][-1]) if len(self.best) == 1 else Fraction(0)

    @property
    def dominant(self) -> bool | None:
        """Whether a winner is at least as good as every other option at every threshold.

        None if the rolls are endless or bounded, and no threshold looked at says otherwise.
        """
        rolls = dict(zip(self.scores, (each.distribution for each in self.options), strict=True))
        answers = [never_behind(rolls, name, self._subject.lowest_wins) for name in self.best]
        return True if True in answers else None if None in answers else False

    @property
    def leads(self) -> tuple[Lead, ...]:
        """Which options are likeliest to reach each target, if numeric rolls were compared."""
        return self._subject.leads()

    @property
    def cutoff(self) -> Cutoff | None:
        """None if all is exact; else the loosest bound among the options."""
        return self._subject.cutoff()

    @property
    def break_even(self) -> Mapping[str, Any]:
        """What each special die's effect must be worth to pay for it; None if it gains nothing."""
        return MappingProxyType(self._subject.break_evens())

    @property
    def break_even_range(self) -> Mapping[str, Span | None]:
        return MappingProxyType(self._subject.break_even_ranges())

    @property
    def certain(self) -> bool | None:
        """Whether one option of a swap is best under every layout of the unknown faces."""
        return self._subject.is_certain()

    @property
    def ranges(self) -> tuple[Range, ...]:
        """With n free, where each option is best."""
        return self._with_n_free().ranges

    @property
    def proved(self) -> bool:
        """Whether the ranges hold for all n."""
        return self._with_n_free().proved

    @property
    def checked_to(self) -> int:
        """Each n up to this was compared exactly."""
        return self._with_n_free().checked_to

    @property
    def valid_from(self) -> int:
        """The least n from which the formulas hold. The ranges need no formula below it."""
        return self._with_n_free().valid_from

    def best_at(self, n: int) -> tuple[str, ...]:
        """With n free, the options tied for first with this many dice."""
        best = best_at(self.ranges, as_whole(n, "n", self.ranges[0].start))
        if best is None:
            raise ExactOddsError(f"The ranges are known only up to n = {self.checked_to}.")
        return best

    def _with_n_free(self) -> EveryN:
        if self._every_n is None:
            raise NotAskedError("This verdict is for a given number of dice. Ask with n dice.")
        return self._every_n

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self._subject, self._costs, self._scored, self._every_n
        if self._every_n is None:
            return Verdict, parts
        from exactodds.symbolic.pickling import reduced_verbatim

        return reduced_verbatim(Verdict, *parts)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdict):
            return NotImplemented
        own = self.goal, self.best, self.options, self._every_n
        return own == (other.goal, other.best, other.options, other._every_n)

    def __hash__(self) -> int:
        return hash((self.goal, self.best))

    def __repr__(self) -> str:
        if self._every_n:
            reach = "for every n" if self.proved else f"up to n = {self.checked_to}"
            return f"<Verdict on {self.goal} {reach}, in {len(self.ranges)} ranges>"
        return f"<Verdict on {self.goal}: {' or '.join(map(str, self.best))}>"


def subject_of(verdict: Verdict) -> Subject:
    return verdict._subject


def settled(verdict: Verdict) -> Verdict:
    """The verdict with every distribution worked out, so that it pickles."""
    rolls = {option.name: option.distribution for option in verdict.options}
    scored = {name: each._replace(roll=rolls[name]) for name, each in verdict._scored.items()}
    return Verdict(verdict._subject, verdict._costs, scored)


def n_is_free(verdict: Verdict) -> bool:
    return verdict._every_n is not None


def errors_of(verdict: Verdict) -> dict[str, Fraction]:
    """How far each bounded score may be out."""
    return {name: each.error for name, each in verdict._scored.items() if each.error}


def is_chance(verdict: Verdict) -> bool:
    """Whether the scores are chances."""
    known = verdict._subject.is_chance
    if known is None:
        rolls = (each.distribution for each in verdict.options)
        return all(roll.exactly(0) + roll.exactly(1) == 1 for roll in rolls)
    return known
