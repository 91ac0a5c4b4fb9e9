"""Finite, endless and bounded rolls behind one interface."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from exactodds.core.distribution import (
    Distribution,
    errors_in,
    is_endless,
    is_numeric,
    origin_of,
    table_of,
    top,
)
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff, Errors
from exactodds.errors import EndlessError

T = TypeVar("T")

# An endless roll is listed as far as the value that it reaches this seldom.
RARE = Fraction(1, 10_000)


class Listing(NamedTuple):
    """A finite roll. If `or_more`, its last outcome stands for all higher ones too."""

    roll: Distribution
    or_more: bool


class Statistics(NamedTuple):
    """A roll's figures: each is None if it cannot be found, and bounded if there is a `cutoff`."""

    mean: Fraction | None = None
    variance: Fraction | None = None
    cutoff: Cutoff | None = None
    errors: Errors = Errors()


def horizon(roll: Distribution) -> Number:
    """The highest value worth looking at."""
    return roll.quantile(1 - RARE) + 1 if is_endless(roll) else top(roll)


def listing(roll: Distribution, up_to: Callable[[Distribution], Number] = horizon) -> Listing:
    """A finite roll as it is; an endless one, as far as `up_to` says."""
    return Listing(roll.capped(up_to(roll)), True) if is_endless(roll) else Listing(roll, False)


def held_outcomes(roll: Distribution) -> int:
    """How many outcomes a roll keeps in a table. An endless roll keeps none."""
    return 0 if is_endless(roll) else len(table_of(roll)[0])


def exact_else_bounded(roll: Distribution, use: Callable[[Distribution], T]) -> T:
    """use(roll), or where that has no exact method, use() of the roll with explosions stopped."""
    try:
        return use(roll)
    except EndlessError:
        if (bounded := origin_of(roll).bounded) is None:
            raise
        return use(bounded())


def _proven(roll: Distribution) -> Statistics:
    errors = errors_in(roll)
    mean = None if errors.mean is None else roll.mean()
    variance = None if errors.variance is None else roll.variance()
    return Statistics(mean, variance, roll.cutoff, errors)


def statistics(roll: Distribution) -> Statistics:
    if not is_numeric(roll):
        return Statistics()
    if origin_of(roll).unstopped:
        return Statistics(roll.mean(), roll.variance())
    try:
        return exact_else_bounded(roll, _proven)
    except EndlessError:
        return Statistics()
