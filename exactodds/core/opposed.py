"""Giving a lowest outcome to a roll that subtracts an endless one, or refusing it."""

from __future__ import annotations

from exactodds.core.decay import Decay
from exactodds.core.distribution import (
    Distribution,
    derived,
    die,
)
from exactodds.core.endless import LISTING, Difference, Endless
from exactodds.core.numerals import Number
from exactodds.core.recipes import (
    MeanAndVariance,
    Recipe,
    no_exact_method,
    summed_moments,
)


def with_lowest(roll: Distribution) -> Distribution:
    """The roll, which must have a lowest outcome."""
    if isinstance(roll, Difference):
        raise no_exact_method(LISTING)
    return roll


def no_less_than(roll: Difference, least: Number) -> Distribution:
    """The higher of a difference and a number."""
    highest = roll._plus.highest
    if highest is not None:
        return roll._between(least, max(least, highest - roll._minus.lowest))
    return derived(Endless(Floored(roll, least)), [(roll, 1)])


class Floored(Recipe, frozen=True):
    """A difference of two endless rolls, with lower outcomes counted as `least`."""

    roll: Difference
    least: Number

    def lowest(self) -> Number:
        return self.least

    def below(self, cap: Number) -> Distribution:
        return self.roll._between(self.least, cap) if cap > self.least else die(self.least)

    def decay(self) -> Decay:
        ahead = self.roll._plus._decay()
        return ahead._replace(start=max(self.least, ahead.start - self.roll._minus.lowest))

    def moments(self) -> MeanAndVariance:
        return summed_moments(self)
