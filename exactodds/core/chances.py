"""What can be read from a finite roll: its chances and its statistics."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping
from fractions import Fraction
from itertools import accumulate
from types import MappingProxyType
from typing import Any

from exactodds.core.numerals import Number, as_chance, as_number, ratio, square_root
from exactodds.core.origin import MEAN_ERROR, VARIANCE_ERROR, Cutoff, Errors
from exactodds.core.pacing import paced
from exactodds.core.weighted import Weighted
from exactodds.errors import EndlessError
from exactodds.sentences import Input, first_of, say

_HALF = Fraction(1, 2)
_CAP_IT = say(
    first_of(say("Cap the explosions with ", Input("depth"), ", or cap"), "Cap"),
    " the result, as with min().",
)


def unproven(what: str) -> EndlessError:
    return EndlessError(
        f"The {what} cannot be given: explosions had to be stopped, and there is no proof that the "
        "rolls beyond add little to it. It may even be infinite.",
        _CAP_IT,
    )


class Chances(Weighted):
    """The members of a `Distribution` that build no other."""

    __slots__ = ()

    @property
    def weights(self) -> Mapping[Any, int]:
        """Each possible outcome's weight, lowest outcome first. Not reduced to lowest terms."""
        if self._mapping is None:
            self._mapping = dict(zip(self._outcomes, self._weights, strict=True))
        return MappingProxyType(self._mapping)

    @property
    def probabilities(self) -> Mapping[Any, Fraction]:
        """Each possible outcome's chance, lowest outcome first."""
        with paced("reducing every chance", self.weights.items(), len(self._weights)) as pairs:
            return MappingProxyType({value: ratio(weight, self._total) for value, weight in pairs})

    @property
    def total(self) -> int:
        """The sum of the weights."""
        return self._total

    @property
    def lowest(self) -> Number:
        return self._numbers()[0]

    @property
    def highest(self) -> Number | None:
        """None for a roll that can explode without end."""
        return self._numbers()[-1]

    @property
    def cutoff(self) -> Cutoff | None:
        """None if exact; else where explosions had to be stopped, here or in what it came from."""
        return self._origin.cutoff

    def exactly(self, outcome: Hashable) -> Fraction:
        """The chance of this outcome."""
        if not self._numeric:
            return ratio(self.weights.get(outcome, 0), self._total)
        value = as_number(outcome, "The outcome")
        return self._chance(bisect_left(self._outcomes, value), bisect_right(self._outcomes, value))

    def at_least(self, value: Number) -> Fraction:
        """The chance of this value or more."""
        start = bisect_left(self._numbers(), as_number(value, "The target"))
        return self._chance(start, len(self._weights))

    def at_most(self, value: Number) -> Fraction:
        """The chance of this value or less."""
        return self._chance(0, bisect_right(self._numbers(), as_number(value, "The target")))

    def mean(self) -> Fraction:
        """A bounded roll's mean is proven to be within 1/400, or else is refused."""
        if self._origin.cutoff and self._errors().mean is None:
            raise unproven("mean")
        return Fraction(self._origin.unstopped.mean()) if self._origin.unstopped else self._mean()

    def variance(self) -> Fraction:
        """A bounded roll's variance is proven to be within 1/200 or 0.1%, or else is refused."""
        if self._origin.cutoff and self._errors().variance is None:
            raise unproven("variance")
        unstopped = self._origin.unstopped
        return Fraction(unstopped.variance()) if unstopped else self._variance()

    def _errors(self) -> Errors:
        cutoff, reach = self._origin.cutoff, self._origin.reach
        if cutoff is None or self._origin.unstopped:
            return Errors()
        mean, square = reach.error(cutoff.beyond), reach.error(cutoff.beyond, 2)
        if mean is None or square is None or mean > MEAN_ERROR:
            return Errors(None, None)
        variance = square + mean * (2 * abs(self._mean()) + mean)
        is_close = variance <= VARIANCE_ERROR or variance <= min(self._variance() / 1000, _HALF)
        return Errors(mean, variance if is_close else None)

    def _mean(self) -> Fraction:
        weighted = self._weighted_sum(self._numbers())
        return ratio(weighted.numerator, weighted.denominator * self._total)

    def _variance(self) -> Fraction:
        # The terms share one denominator, as Fraction is slow to reduce long numbers.
        squares = self._weighted_sum(value * value for value in self._numbers())
        spread = squares * self._total - self._weighted_sum(self._numbers()) ** 2
        return ratio(spread.numerator, spread.denominator * self._total**2)

    def standard_deviation(self) -> Fraction:
        """A rational deviation is exact. Any other is rounded down, by under 1 part in 10^20."""
        return square_root(self.variance())

    def quantile(self, chance: Number) -> Number:
        """The lowest outcome v for which `at_most(v)` reaches `chance`."""
        needed = -(-as_chance(chance) * self._total // 1)
        running = zip(self._numbers(), accumulate(self._weights), strict=True)
        return next(value for value, weight in running if weight >= needed)

    def median(self) -> Number:
        """The lowest outcome v for which `at_most(v)` reaches 1/2, so a d6's is 3, not 3.5.

        A bounded roll's median is refused if the explosions beyond its cutoff could move it.
        """
        doubt = min(self.cutoff.beyond, _HALF) if self.cutoff else 0
        middle = self.quantile(_HALF - doubt)
        if doubt and middle != self.quantile(_HALF + doubt):
            raise EndlessError(
                "The median cannot be given: explosions had to be stopped, and the rolls beyond "
                "could move it.",
                _CAP_IT,
            )
        return middle

    def to_scipy(self) -> Any:
        """A `scipy.stats` discrete distribution, whose chances are floats."""
        from scipy.stats import rv_discrete

        values = [v if isinstance(v, int) else float(v) for v in self._numbers()]
        return rv_discrete(values=(values, [weight / self._total for weight in self._weights]))
