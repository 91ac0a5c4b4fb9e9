"""The ways of building an endless roll, each a small value that knows its own arithmetic.

Those that belong to one mechanic live with it: keeps and drops.
"""

import operator
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from msgspec import Struct

from exactodds import limits
from exactodds.core import decay, polynomial
from exactodds.core.convolution import common_step, on_lattice, weight_bits
from exactodds.core.decay import Decay
from exactodds.core.distribution import (
    Distribution,
    add_up,
    combine,
    die,
    footprint,
    from_table,
    mixture,
    reduced,
    table_of,
    top,
)
from exactodds.core.numerals import Number, as_whole, simplest
from exactodds.errors import EndlessError
from exactodds.sentences import Input, first_of, say

# An exact method that would take more work than this gives way to a bounded answer.
EXACT_WORK = 6 * limits.SECOND
_FOLLOWING = "following the explosions this far"


class MeanAndVariance(NamedTuple):
    mean: Fraction
    variance: Fraction

    @staticmethod
    def from_square(mean: Fraction, mean_square: Fraction) -> "MeanAndVariance":
        return MeanAndVariance(mean, mean_square - mean**2)


def no_exact_method(what: str) -> EndlessError:
    return EndlessError(
        f"This roll can explode without end, so there is no exact way to {what}.",
        say(
            first_of(
                say("Set a depth for its explosions with ", Input("depth"), ", or cap"), "Cap"
            ),
            " its value, as with min() in notation or capped() on a Distribution.",
        ),
    )


class Recipe(Struct, frozen=True):
    """How an endless roll is built. Two such rolls are equal when their recipes are."""

    @abstractmethod
    def lowest(self) -> Number: ...

    @abstractmethod
    def below(self, cap: Number) -> Distribution:
        """A finite roll with the same chance of every outcome below the cap."""

    def moments(self) -> MeanAndVariance:
        raise no_exact_method("give its mean or variance, though its chances are exact")

    def decay(self) -> Decay:
        raise no_exact_method("sum over all of its outcomes")


def summed_moments(recipe: Recipe) -> MeanAndVariance:
    with suppress(EndlessError):
        if found := limits.attempt(EXACT_WORK, lambda: _from_decay(recipe)):
            return found
    return Recipe.moments(recipe)


def _from_decay(recipe: Recipe) -> MeanAndVariance:
    """A run of chances times v * v is another, with two more coefficients."""
    own = recipe.decay()
    run = own._replace(ratios={ratio: count + 2 for ratio, count in own.ratios.items()})
    start = max(run.start, recipe.lowest()) + 1
    stop = start + run.order * run.period
    shares, whole = run.shares()
    head = recipe.below(stop)
    first: Number = 0
    second: Number = 0
    with limits.Loop(decay.WHAT, [value for value in head.weights if value < stop]) as values:
        for value in values:
            share = whole if value < start else shares[(value - start) // run.period]
            term = value * head.weights[value] * share
            first, second = first + term, second + term * value
    total = head.total * whole
    return MeanAndVariance.from_square(Fraction(first, total), Fraction(second, total))


class Sum(Recipe, frozen=True):
    """So many independent rolls of each term, added up."""

    terms: tuple[tuple[Distribution, int], ...]

    def lowest(self) -> Number:
        return sum(roll.lowest * count for roll, count in self.terms)

    def below(self, cap: Number) -> Distribution:
        """By repeated squaring: 5 dice are 1 + 4, and 4 are 2 + 2. Each partial sum is capped."""
        reach = cap - self.lowest()

        def trimmed(roll: Distribution) -> Distribution:
            return reduced(roll.capped(roll.lowest + reach))

        total = die(0)
        with limits.Loop("adding up exploding dice", self.terms) as terms:
            for roll, count in terms:
                # The answer's weights have at least a bit for each die.
                limits.check("adding up exploding dice", memory=ceil(reach) * count)
                power = trimmed(roll)
                while count:
                    if count % 2:
                        total = trimmed(total + power)
                    if count := count // 2:
                        power = trimmed(add_up([(power, 2)]))
        return total

    def decay(self) -> Decay:
        return decay.of_sum([(roll._decay(), count) for roll, count in self.terms])

    def moments(self) -> MeanAndVariance:
        return MeanAndVariance(
            sum((roll.mean() * count for roll, count in self.terms), Fraction(0)),
            sum((roll.variance() * count for roll, count in self.terms), Fraction(0)),
        )


class Mixture(Recipe, frozen=True):
    """One of several rolls, chosen with these weights."""

    parts: tuple[tuple[Distribution, int], ...]

    def lowest(self) -> Number:
        return min(part.lowest for part, _ in self.parts)

    def below(self, cap: Number) -> Distribution:
        capped, held = [], 0
        with limits.Loop("mixing these rolls", self.parts) as parts:
            for part, weight in parts:
                capped.append((part.capped(cap), weight))
                held += footprint(capped[-1][0])
                limits.check("mixing these rolls", memory=held)
        return mixture(capped)

    def decay(self) -> Decay:
        return decay.of_mixture([part._decay() for part, _ in self.parts])

    def moments(self) -> MeanAndVariance:
        whole = Fraction(sum(weight for _, weight in self.parts))
        return MeanAndVariance.from_square(
            sum(part.mean() * weight for part, weight in self.parts) / whole,
            sum(_mean_square(part) * weight for part, weight in self.parts) / whole,
        )


class Product(Recipe, frozen=True):
    """Two positive rolls multiplied."""

    left: Distribution
    right: Distribution

    def lowest(self) -> Number:
        return self.left.lowest * self.right.lowest

    def below(self, cap: Number) -> Distribution:
        left = self.left.capped(ceil(Fraction(cap) / self.right.lowest))
        right = self.right.capped(ceil(Fraction(cap) / self.left.lowest))
        return combine(operator.mul, left, right)

    def moments(self) -> MeanAndVariance:
        return MeanAndVariance.from_square(
            self.left.mean() * self.right.mean(), _mean_square(self.left) * _mean_square(self.right)
        )


class Scaled(Recipe, frozen=True):
    """A roll times a positive number."""

    roll: Distribution
    factor: Number

    def lowest(self) -> Number:
        return self.roll.lowest * self.factor

    def below(self, cap: Number) -> Distribution:
        return self.roll.capped(Fraction(cap) / self.factor) * self.factor

    def decay(self) -> Decay:
        start, period, ratios = self.roll._decay()
        return Decay(start * self.factor, period * self.factor, ratios)

    def moments(self) -> MeanAndVariance:
        return MeanAndVariance(
            self.roll.mean() * self.factor, self.roll.variance() * self.factor**2
        )


class Rounded(Recipe, frozen=True):
    """`rounding` is a named function such as math.floor, so that it can be compared and pickled."""

    roll: Distribution
    rounding: Callable[[Number], int]

    def lowest(self) -> Number:
        return self.rounding(self.roll.lowest)

    def below(self, cap: Number) -> Distribution:
        return self.roll.capped(ceil(cap)).map(self.rounding)

    def decay(self) -> Decay:
        return decay.of_rounded(self.roll._decay())

    def moments(self) -> MeanAndVariance:
        return summed_moments(self)


class Given(Recipe, frozen=True):
    """A roll, given that it shows an outcome of `allowed` or anything above those outcomes.

    An exploding d6 given `x != 2` allows 1 and 3, and so everything from 3 up.
    """

    roll: Distribution
    allowed: Distribution

    def _holds(self, value: Number) -> bool:
        return value in self.allowed.weights or value > top(self.allowed)

    def lowest(self) -> Number:
        edge = top(self.allowed)
        if self.allowed.lowest < edge:
            return self.allowed.lowest
        # The edge itself may be no outcome, so look half way into what lies beyond it.
        ahead = self.roll.capped(self.roll.quantile(1 - self.roll.at_least(edge) / 2) + 1)
        return simplest(next(value for value in table_of(ahead)[0] if value >= edge))

    def below(self, cap: Number) -> Distribution:
        return self.roll.capped(max(cap, top(self.allowed))).condition(self._holds)

    def decay(self) -> Decay:
        own = self.roll._decay()
        return own._replace(start=max(own.start, top(self.allowed)))

    def moments(self) -> MeanAndVariance:
        # What the condition removes is finite, and can be subtracted.
        head = self.roll.capped(top(self.allowed))
        lost = [(v, Fraction(w, head.total)) for v, w in head.weights.items() if not self._holds(v)]
        left = 1 - sum(chance for _, chance in lost)
        return MeanAndVariance.from_square(
            (self.roll.mean() - sum(v * chance for v, chance in lost)) / left,
            (_mean_square(self.roll) - sum(v * v * chance for v, chance in lost)) / left,
        )


class RolledCount(Recipe, frozen=True):
    """The sum of an endless number of rolls of `each`, which is positive."""

    count: Distribution
    each: Distribution

    def lowest(self) -> Number:
        return self.count.lowest * self.each.lowest

    def below(self, cap: Number) -> Distribution:
        counts = self.count.capped(ceil(Fraction(cap) / self.each.lowest))
        sums, held = [die(0)], 0
        with limits.Loop("this many dice", range(int(top(counts)))) as turns:
            for _ in turns:
                sums.append(reduced((sums[-1] + self.each.capped(cap)).capped(cap)))
                held += footprint(sums[-1])
                limits.check("this many dice", memory=held)
        return counts.then(lambda count: sums[as_whole(count, "The number of dice")])

    def moments(self) -> MeanAndVariance:
        count, each = self.count, self.each
        variance = count.mean() * each.variance() + count.variance() * each.mean() ** 2
        return MeanAndVariance(count.mean() * each.mean(), variance)


class Explosion(Recipe, frozen=True):
    """Rolls of `extra`, `explosions` of them on average, and then one of `last`.

    An exploding d6 is a 6 rolled 1/5 of a time on average, and then a d5. The weights of the two
    rolls are those of the one die that they are parts of.
    """

    last: Distribution
    extra: Distribution
    explosions: Fraction

    def lowest(self) -> Number:
        return self.last.lowest

    def below(self, cap: Number) -> Distribution:
        """The first terms of last(x) / (total - extra(x)), and the rest in one lump.

        For a d6 the chance of 8 is 1/6 of the chance of 2: each term follows from earlier ones.
        """
        stop, go, lowest = self.last.weights, self.extra.weights, self.last.lowest
        total = self.last.total + self.extra.total
        step = common_step([*go, *(value - lowest for value in stop)])
        length = ceil(Fraction(cap - lowest) / step)
        jumps = [(value // step, weight) for value, weight in go.items()]
        most_explosions = (length - 1) // min(jumps)[0]
        bits = weight_bits(total, most_explosions + 1)
        polynomial.check_product(_FOLLOWING, length, bits)
        scale = total**most_explosions
        terms = [0] * length
        for value, weight in stop.items():
            if value < cap:
                terms[(value - lowest) // step] = weight * scale
        with limits.Loop(_FOLLOWING, range(length)) as indices:
            for i in indices:
                terms[i] += sum(w * terms[i - jump] for jump, w in jumps if jump <= i) // total
        values, weights = on_lattice(lowest, step, terms)
        return from_table([*values, cap], [*weights, scale * total - sum(weights)], scale * total)

    def decay(self) -> Decay:
        period = self.extra.lowest
        if period != self.extra.highest:
            return super().decay()
        again = self.explosions / (1 + self.explosions)
        return Decay(top(self.last) - period, period, {again: 1})

    def moments(self) -> MeanAndVariance:
        # The number of explosions is geometric, and independent of the last roll.
        extra, explosions = self.extra, self.explosions
        spread = explosions * (extra.variance() + (1 + explosions) * extra.mean() ** 2)
        return MeanAndVariance(
            self.last.mean() + explosions * extra.mean(), self.last.variance() + spread
        )


def _mean_square(roll: Distribution) -> Fraction:
    return roll.variance() + roll.mean() ** 2
