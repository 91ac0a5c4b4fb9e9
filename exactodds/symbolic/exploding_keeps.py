"""The mean and variance of exploding dice that are kept or dropped, as finite sums.

An exploding d6 is 6 times less likely to reach v + 6 than v. So what j dice do together is a
geometric series over the periods of 6, and inclusion and exclusion over j gives what n dice do.
A drop is the total less the dice dropped, so its variance needs their covariance too.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import NamedTuple

import sympy

from exactodds import limits
from exactodds.core import recipes
from exactodds.core.distribution import Distribution, table_of
from exactodds.core.endless import recipe_of
from exactodds.errors import NoFormulaError
from exactodds.symbolic.expressions import Expr, n, number, written
from exactodds.symbolic.keeps import chance_aside
from exactodds.symbolic.model import Source
from exactodds.symbolic.sequence import ExponentialSum

_j = sympy.Symbol("j")


class _Tail(NamedTuple):
    """A die's chance of reaching some value, and its mean and variance when it does."""

    chance: Fraction
    mean: Fraction
    variance: Fraction


def _tails(roll: Distribution, last: int) -> Iterator[_Tail]:
    """The tail at each value from 1 to `last`, for a roll that is whole and not negative."""
    first, second = roll.mean(), roll.variance() + roll.mean() ** 2
    for value in range(1, last + 1):
        chance = roll.at_least(value)
        yield _Tail(chance, first / chance, second / chance - (first / chance) ** 2)
        first -= value * roll.exactly(value)
        second -= value**2 * roll.exactly(value)


class ExplodingKeep:
    """A pool that keeps or drops its highest dice or its lowest one. Such dice are "taken"."""

    def __init__(self, source: Source) -> None:
        recipe, cut = recipe_of(source.die), source.cut
        if not isinstance(recipe, recipes.Explosion) or len(recipe.extra.weights) > 1:
            raise NoFormulaError("its kept dice do not explode on just one face")
        period, values = recipe.extra.lowest, table_of(recipe.last)[0]
        if any(not isinstance(v, int) or not 0 <= v <= period for v in (period, *values)):
            raise NoFormulaError("its kept dice are not whole, from 0 to the face that explodes")
        if cut is None or (cut.dice > 1 and not cut.highest):
            raise NoFormulaError("it keeps or drops several of the lowest exploding dice")
        self._die, self._cut, self._period = source.die, cut, int(period)
        self._count = source.slope * n + source.offset
        self._tails = list(_tails(source.die, self._period + 1))
        # The chance that j dice all explode.
        self._again = number(recipe.explosions / (1 + recipe.explosions)) ** _j
        self._whole = self._count * number(source.die.mean())

    def mean(self) -> Expr:
        taken = self._taken(self._lowest())
        return self._whole - taken if self._cut.drop else taken

    def variance(self) -> Expr:
        taken = self._taken(self._lowest())
        variance = self._square_of_taken() - taken**2
        if not self._cut.drop:
            return variance
        covariance = self._taken(self._lowest_with_total())
        return self._count * number(self._die.variance()) + variance - 2 * covariance

    def _taken(self, of_lowest: Expr) -> Expr:
        """A mean or covariance of the dice taken, from that of the lowest of j dice.

        The method is inclusion and exclusion: max(a, b) is a + b - min(a, b).
        """
        count, dice = self._count, self._cut.dice
        if not self._cut.highest:
            return of_lowest.xreplace({_j: count})
        if dice == 1:
            term = (-1) ** (_j + 1) * sympy.binomial(count, _j) * of_lowest
            return sympy.Sum(term, (_j, 1, count))
        ways = sympy.binomial(_j - 2, dice - 1) * sympy.binomial(count, _j)
        overlaps = sympy.Sum((-1) ** (_j + dice) * ways * of_lowest, (_j, dice + 1, count))
        return count * of_lowest.xreplace({_j: number(1)}) + overlaps

    def _reached(self) -> list[Expr]:
        """The chances that j dice all reach 1, 2, ... up to the period."""
        return [number(tail.chance) ** _j for tail in self._tails[:-1]]

    def _lowest(self) -> Expr:
        """The mean of the lowest of j dice: the sum over v of the chance that they all reach v."""
        return sympy.Add(*self._reached()) / (1 - self._again)

    def _lowest_with_total(self) -> Expr:
        """The covariance of the lowest of j dice with their total.

        For each v, the chance that all j dice reach v is multiplied by how far they then pass their
        mean.
        """
        over = [number(tail.mean - self._die.mean()) for tail in self._tails[:-1]]
        first = sympy.Add(*(a * b for a, b in zip(over, self._reached(), strict=True)))
        return _j * (first + self._period * self._again * self._lowest()) / (1 - self._again)

    def _square_of_taken(self) -> Expr:
        if self._cut.dice > 1:
            return self._square_of_highest() + self._square_with_blanks()
        first = sympy.Add(*((2 * v + 1) * chance for v, chance in enumerate(self._reached())))
        later = 2 * self._period * self._again * self._lowest()
        return self._taken((first + later) / (1 - self._again))

    def _square_of_highest(self) -> Expr:
        """The mean square of the dice taken, over the rolls in which none of them is 0.

        The cases are those of any keep: the last value taken, and how many dice beat it. With that
        value q periods higher, the total is q * step more, and a case's chance is a polynomial in
        one die's chance of q explosions. Each power j of that is summed over q as a series.
        """
        dice, again = self._cut.dice, self._again
        parts: tuple[list[ExponentialSum], ...] = ([], [], [])
        edges, each = range(1, self._period + 1), dice**3 * 50 * limits.MICROSECOND
        with limits.Loop("this formula", edges, each=each) as turns:
            for edge in turns:
                better = self._tails[edge]
                for ahead in range(dice):
                    weight = self._weight(edge, ahead)
                    mean = (dice - ahead) * edge + ahead * better.mean
                    moments = (Fraction(1), mean, mean**2 + ahead * better.variance)
                    for part, moment in zip(parts, moments, strict=True):
                        part.append(weight.scaled(moment))
        chance, first, second = (written(ExponentialSum.total(part), _j) for part in parts)
        step = dice * self._period
        series = (
            second / (1 - again)
            + sympy.Mul(2 * step, again, first) / (1 - again) ** 2
            + sympy.Mul(step**2, again, 1 + again, chance) / (1 - again) ** 3
        )
        term = (-1) ** _j * sympy.binomial(self._count, _j) * series
        return sympy.Sum(term, (_j, dice, self._count))

    def _weight(self, edge: int, ahead: int) -> ExponentialSum:
        """The chance that `ahead` dice beat the edge and enough others equal it, as a sum in j."""
        reach, beat = self._tails[edge - 1].chance, self._tails[edge].chance
        j_dice, leading = Source(self._die, 1, 0), (-beat) ** ahead
        weights = [chance_aside(j_dice, ahead, leading, beat)]
        for level in range(self._cut.dice - ahead):
            ways = -comb(ahead + level, level) * leading * (beat - reach) ** level
            weights.append(chance_aside(j_dice, ahead + level, ways, reach))
        return ExponentialSum.total(weights)

    def _square_with_blanks(self) -> Expr:
        """The mean square's part from rolls with so few dice over 0 that all are taken."""
        chance, mean, variance = self._tails[0]
        if chance == 1:
            return number(0)
        return sum(
            sympy.binomial(self._count, ahead)
            * number(chance**ahead * (ahead * variance + (ahead * mean) ** 2))
            * number(1 - chance) ** (self._count - ahead)
            for ahead in range(1, self._cut.dice)
        )
