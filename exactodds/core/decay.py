"""How an endless roll's chances fall away, which lets a sum over all of them be finished.

Six higher, every chance of an exploding d6 is 1/6 as large. For a sum of two, the chances six apart
run as (a + b * k) / 6^k, and for the higher of two as a / 6^k + b / 36^k. Any such run follows a
recurrence, so its first few terms settle its total.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import NamedTuple

from exactodds import limits
from exactodds.core.convolution import common_step
from exactodds.core.numerals import Number, simplest

WHAT = "summing these explosions exactly"
_TYPICAL_PERIOD = 24


class Decay(NamedTuple):
    """Above `start`, chances k periods apart are a sum of terms polynomial(k) * ratio^k.

    `ratios` gives each ratio the number of coefficients in its polynomial. A finite roll has none.
    """

    start: Number
    period: Number
    ratios: Mapping[Fraction, int]

    @property
    def order(self) -> int:
        """How many terms of a run settle the rest."""
        return sum(self.ratios.values())

    def shares(self) -> tuple[list[int], int]:
        """What each of a run's first `order` terms counts for in its total, and the denominator.

        With the one ratio 1/6, the total is 6/5 of the first term. In general the run's generating
        function times the product of every (1 - ratio * z) is a polynomial; put z = 1.
        """
        bits = sum(ratio.denominator.bit_length() * count for ratio, count in self.ratios.items())
        # Each share will multiply a period's worth of weights about as long as itself.
        limits.check(WHAT, time=self.order * _TYPICAL_PERIOD * limits.product_time(bits, bits))
        product = [1]
        factors = [ratio for ratio, count in self.ratios.items() for _ in range(count)]
        with limits.Loop(WHAT, factors) as ratios:
            for ratio in ratios:
                pairs = zip([*product, 0], [0, *product], strict=True)
                product = [ratio.denominator * a - ratio.numerator * b for a, b in pairs]
        *partial, whole = accumulate(product)
        return partial[::-1], whole


def _aligned(decays: Sequence[Decay]) -> tuple[Number, list[dict[Fraction, int]]]:
    """The shortest period that suits every decay, and the ratios of each over that period."""
    periods = [each.period for each in decays if each.ratios] or [1]
    unit = common_step(periods)
    steps = lcm(*(period // unit for period in periods))
    limits.check(WHAT, time=steps * steps, memory=steps * 100)
    period = simplest(steps * unit)
    return period, [
        {ratio ** (period // each.period): count for ratio, count in each.ratios.items()}
        for each in decays
    ]


def _either(terms: Iterable[tuple[Fraction, int]]) -> dict[Fraction, int]:
    ratios: dict[Fraction, int] = {}
    for ratio, count in terms:
        ratios[ratio] = max(count, ratios.get(ratio, 0))
    return ratios


def _both(first: Mapping[Fraction, int], second: Mapping[Fraction, int]) -> dict[Fraction, int]:
    limits.check(WHAT, time=len(first) * len(second) * 10 * limits.MICROSECOND)
    return _either((r * s, m + n - 1) for r, m in first.items() for s, n in second.items())


def of_sum(terms: Sequence[tuple[Decay, int]]) -> Decay:
    """Generating functions multiply, so their degrees add and so do their repeated poles."""
    period, aligned = _aligned([each for each, _ in terms])
    ratios: dict[Fraction, int] = {}
    for own, (_, rolls) in zip(aligned, terms, strict=True):
        for ratio, count in own.items():
            ratios[ratio] = ratios.get(ratio, 0) + count * rolls
    return Decay(sum(each.start * rolls for each, rolls in terms), period, ratios)


def of_mixture(parts: Sequence[Decay]) -> Decay:
    period, aligned = _aligned(parts)
    ratios = _either(term for own in aligned for term in own.items())
    return Decay(max(each.start for each in parts), period, ratios)


def of_one_kept(pool: Sequence[tuple[Decay, int]]) -> Decay:
    """The chance that the die of some rank reaches v is made of products of each die's chance."""
    period, aligned = _aligned([each for each, _ in pool])
    ratios: dict[Fraction, int] = {}
    for own, (_, dice) in zip(aligned, pool, strict=True):
        with limits.Loop(WHAT, range(dice if own else 0)) as turns:
            for _ in turns:
                ratios = _either([*ratios.items(), *own.items(), *_both(ratios, own).items()])
    return Decay(max(each.start for each, _ in pool), period, ratios)


def of_rounded(decay: Decay) -> Decay:
    """Rounding repeats itself only over a whole number."""
    parts = decay.period.denominator
    ratios = {ratio**parts: count for ratio, count in decay.ratios.items()}
    return Decay(decay.start + 1, decay.period.numerator, ratios)


def of_product(first: Decay, second: Decay) -> Decay:
    """The decay of one roll's chance of v, times the other roll's chance of v."""
    period, aligned = _aligned([first, second])
    return Decay(max(first.start, second.start), period, _both(*aligned))
