"""Rolls with no highest outcome, held exactly.

An endless roll X is known by min(X, cap), which is finite, for whatever cap a question needs.
Anything that only rises with its dice (a sum, a maximum, a keep) can be capped by capping them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from math import floor
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core import outcomes, recipes
from exactodds.core.decay import Decay
from exactodds.core.distribution import (
    Distribution,
    add_up,
    as_distribution,
    derived,
    die,
    is_endless,
    reduced,
    top,
)
from exactodds.core.numerals import Number, as_chance, as_number, as_whole, brief, simplest
from exactodds.core.origin import NO_ORIGIN, Origin, shared
from exactodds.core.probe import settling
from exactodds.core.recipes import EXACT_WORK, MeanAndVariance, Recipe, no_exact_method
from exactodds.core.subtraction import difference_between

_BELOW_A_FLOAT = Fraction(1, 10**30)
LISTING = "list or rank the outcomes left by subtracting it"


class Endless(Distribution):
    """A roll that has a recipe in place of a table, and remembers what it has worked out."""

    __slots__ = ("_known", "_lowest", "_moments", "_recipe")
    _endless = True
    _open_ends = 1

    def __init__(
        self, recipe: Recipe, origin: Origin = NO_ORIGIN, lowest: Number | None = None
    ) -> None:
        self._recipe, self._origin, self._numeric = recipe, shared(origin), True
        self._lowest = simplest(recipe.lowest()) if lowest is None else lowest
        self._moments: MeanAndVariance | None = None
        # The highest cap so far, and this roll capped there.
        self._known: tuple[Number, Distribution] = (self._lowest, die(self._lowest))

    def __getattr__(self, name: str) -> Any:
        # Whatever reaches for the finite table gets a reason instead.
        if name in ("_outcomes", "_weights", "_total", "_mapping"):
            raise no_exact_method("go through all of its outcomes")
        raise AttributeError(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Endless, (self._recipe, self._origin, self._lowest)

    def _labelled(self, origin: Origin) -> Distribution:
        labelled = Endless(self._recipe, origin, self._lowest)
        labelled._moments, labelled._known = self._moments, self._known
        return labelled

    def _footprint(self) -> int:
        return self._known[1]._footprint()

    def _decay(self) -> Decay:
        return self._recipe.decay()

    @property
    def lowest(self) -> Number:
        return self._lowest

    @property
    def highest(self) -> None:
        return None

    def capped(self, highest: Number) -> Distribution:
        highest = as_number(highest, "The cap")
        if highest > self._known[0]:
            self._known = (highest, reduced(self._recipe.below(highest).capped(highest)))
        return derived(self._known[1].capped(highest), [(self, 1)])

    def exactly(self, outcome: Hashable) -> Fraction:
        value = as_number(outcome, "The outcome")
        return self.capped(value + 1).exactly(value)

    def at_least(self, value: Number) -> Fraction:
        return self.capped(value).at_least(value)

    def at_most(self, value: Number) -> Fraction:
        return self.capped(as_number(value, "The target") + 1).at_most(value)

    def _mean_and_variance(self) -> MeanAndVariance:
        if self._moments is None:
            self._moments = self._recipe.moments()
        return self._moments

    def _mean(self) -> Fraction:
        return self._mean_and_variance().mean

    def _variance(self) -> Fraction:
        return self._mean_and_variance().variance

    def quantile(self, chance: Number) -> Number:
        if as_chance(chance) == 1:
            raise no_exact_method("name its highest outcome")
        reach = 16
        while (value := self.capped(self._lowest + reach).quantile(chance)) == self._lowest + reach:
            reach *= 2
        return value

    def to_scipy(self) -> Any:
        """A SciPy distribution, whose last outcome stands for a tail too small for a float."""
        return self.capped(self.quantile(1 - _BELOW_A_FLOAT) + 1).to_scipy()

    def _settled(self, function: Callable[[Any], Any]) -> tuple[Distribution, Any]:
        """The roll capped where `function` stops changing, and the function's value from there."""
        settled = settling(function, self._lowest + 1)
        if settled is None:
            raise no_exact_method("apply a function that does more than compare it with numbers")
        cap, beyond = settled
        return self.capped(cap), beyond

    def map(self, function: Callable[[Any], Any]) -> Distribution:
        return self._settled(function)[0].map(function)

    def then(self, follow: Callable[[Any], Any]) -> Distribution:
        return self._settled(follow)[0].then(follow)

    def condition(self, holds: Callable[[Any], object]) -> Distribution:
        head, beyond = self._settled(lambda value: bool(holds(value)))
        allowed = head.condition(holds)
        return derived(Endless(recipes.Given(self, allowed)), [(allowed, 1)]) if beyond else allowed

    def _rolls_of(self, die: Distribution) -> Distribution:
        as_whole(self._lowest, "The number of dice")
        if die.lowest <= 0:
            raise no_exact_method("use it as a number of dice that can score nothing")
        return Endless(recipes.RolledCount(self, die))

    def _sum_with(self, terms: Sequence[tuple[Distribution, int]]) -> Distribution:
        if len(terms) == 1 and terms[0][1] == 1:
            return self
        return Endless(recipes.Sum(tuple(terms)))

    def _mixed_with(self, parts: Sequence[tuple[Distribution, int]]) -> Distribution:
        return Endless(recipes.Mixture(tuple(parts)))

    def __neg__(self) -> Distribution:
        return derived(Difference(die(0), self), [(self, 1)])

    def __mul__(self, other: Distribution | Number) -> Distribution:
        other = as_distribution(other)
        return derived(self._product(other), [(self, 1), (other, 1)])

    def _product(self, other: Distribution) -> Distribution:
        if not isinstance(other, Endless):
            return other.then(self._scaled)
        if min(self._lowest, other.lowest) <= 0:
            raise no_exact_method("multiply it by another that can score nothing")
        return Endless(recipes.Product(self, other))

    def __rmul__(self, other: Distribution | Number) -> Distribution:
        return self * other

    def _scaled(self, factor: Number) -> Distribution:
        if factor < 0:
            raise no_exact_method("multiply it by a negative number")
        if factor == 0:
            return die(0)
        if factor == 1:
            return self
        return Endless(recipes.Scaled(self, factor))

    def __truediv__(self, other: Distribution | Number) -> Distribution:
        return self * as_distribution(other).map(lambda value: outcomes.divide(1, value))

    def __floordiv__(self, other: Distribution | Number) -> Distribution:
        return rounded(self / other, floor)

    def __eq__(self, other: object) -> bool:
        return type(other) is Endless and self._recipe == other._recipe

    def __hash__(self) -> int:
        return hash(self._recipe)

    def __repr__(self) -> str:
        return f"<Distribution from {brief(self._lowest)} upward without end>"


class Difference(Endless):
    """`plus` less `minus`, which is endless. Whatever needs its lowest outcome is refused."""

    __slots__ = ("_minus", "_plus")
    _open_ends = 2

    def __init__(self, plus: Distribution, minus: Distribution, origin: Origin = NO_ORIGIN) -> None:
        self._plus, self._minus = plus, minus
        self._origin, self._numeric = shared(origin), True

    def __getattr__(self, name: str) -> Any:
        if name in ("_lowest", "_recipe", "_known"):
            raise no_exact_method(LISTING)
        return super().__getattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Difference, (self._plus, self._minus, self._origin)

    def _labelled(self, origin: Origin) -> Distribution:
        return Difference(self._plus, self._minus, origin)

    def _footprint(self) -> int:
        return self._plus._footprint() + self._minus._footprint()

    def _between(self, low: Number, high: Number) -> Distribution:
        """The roll with lower outcomes counted as `low`, and higher ones as `high`."""
        if not is_endless(self._plus):
            held = self._plus - self._minus.capped(self._plus.quantile(1) - low)
            held = held.map(lambda value: min(max(value, low), high))
        else:
            work = partial(difference_between, self._plus, self._minus, low, high)
            if (found := limits.attempt(EXACT_WORK, work)) is None:
                raise no_exact_method("subtract it from this one without too much work")
            held = found
        return derived(held, [(self, 1)])

    def exactly(self, outcome: Hashable) -> Fraction:
        value = as_number(outcome, "The outcome")
        return self._between(value - 1, value + 1).exactly(value)

    def at_least(self, value: Number) -> Fraction:
        value = as_number(value, "The target")
        return self._between(value - 1, value).at_least(value)

    def at_most(self, value: Number) -> Fraction:
        value = as_number(value, "The target")
        return self._between(value, value + 1).at_most(value)

    def median(self) -> Number:
        reach = 16
        while (value := self._between(-reach, reach).median()) in (-reach, reach):
            reach *= 2
        return value

    def _mean_and_variance(self) -> MeanAndVariance:
        plus, minus = self._plus, self._minus
        return MeanAndVariance(plus.mean() - minus.mean(), plus.variance() + minus.variance())

    def _settled(self, function: Callable[[Any], Any]) -> tuple[Distribution, Any]:
        above, below = settling(function, 1), settling(function, -1, downward=True)
        if above is None or below is None:
            raise no_exact_method("apply a function that does more than compare it with numbers")
        return self._between(below[0], above[0]), above[1]

    def condition(self, holds: Callable[[Any], object]) -> Distribution:
        raise no_exact_method("put a condition on what is left by subtracting it")

    def _sum_with(self, terms: Sequence[tuple[Distribution, int]]) -> Distribution:
        plus = [(r._plus if isinstance(r, Difference) else r, n) for r, n in terms]
        minus = [(r._minus, n) for r, n in terms if isinstance(r, Difference)]
        return Difference(add_up(plus), add_up(minus))

    def __neg__(self) -> Distribution:
        if is_endless(self._plus):
            return Difference(self._minus, self._plus, self._origin)
        return derived(self._minus - self._plus, [(self, 1)])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Difference):
            return False
        return (self._plus, self._minus) == (other._plus, other._minus)

    def __hash__(self) -> int:
        return hash((self._plus, self._minus))

    def __repr__(self) -> str:
        return f"<Distribution of {self._plus!r} less {self._minus!r}>"


def recipe_of(roll: Distribution) -> Recipe | None:
    """The recipe of an endless roll, or None for a finite one."""
    return roll._recipe if isinstance(roll, Endless) else None


def decay_of(roll: Distribution) -> Decay:
    return roll._decay()


class Tail(NamedTuple):
    """From the height `start` up, going `period` higher only scales a roll's chances."""

    start: Number
    period: Number


def geometric_tail(roll: Distribution) -> Tail | None:
    """An exploding d6's tail starts at 5, with a period of 6. A finite roll's tail is empty."""
    match recipe_of(roll):
        case None:
            return Tail(top(roll) + 1, 1)
        case recipes.Explosion(last, extra) if extra.lowest == extra.highest:
            return Tail(top(last), extra.lowest)
        case recipes.Sum(terms):
            (endless, count), *others = [term for term in terms if isinstance(term[0], Endless)]
            if count == 1 and not others and (tail := geometric_tail(endless)):
                beside = sum(top(each) * n for each, n in terms if each is not endless)
                return Tail(tail.start + beside, tail.period)
    return None


def rounded(roll: Distribution, rounding: Callable[[Number], int]) -> Distribution:
    """A roll rounded to whole numbers by a named function, such as math.floor."""
    if isinstance(roll, Endless):
        return derived(Endless(recipes.Rounded(roll, rounding)), [(roll, 1)])
    return roll.map(rounding)
