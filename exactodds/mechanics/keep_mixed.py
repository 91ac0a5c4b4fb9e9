"""Keeping the highest dice of a pool of several kinds, with no more memory than the answer's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import TypeAlias

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import common_step
from exactodds.core.distribution import Distribution, from_polynomial
from exactodds.core.numerals import Number, simplest
from exactodds.mechanics.pool import Pool

_WHAT = "keeping some of these dice"


# One kind of die at a threshold: the polynomial of its faces above, the weight of its other faces,
# and how many are rolled.
_Split: TypeAlias = tuple["backend.Poly", int, int]


def highest_of_mixed_dice(
    pool: Pool, kept: int, scores: dict[Number, Number], bits: int
) -> Distribution:
    """The total score of the highest dice. `scores` lists the values, lowest first.

    The lowest die kept shows t when fewer than `kept` dice are above t, but not fewer are above
    the value before t. So each roll with too few dice above a threshold is added as if the rest of
    the kept dice showed the threshold, and taken away as if they showed the next value.
    """
    floor = min(scores.values())
    step = common_step([score - floor for score in scores.values()])
    powers = [(score - floor) // step for score in scores.values()]
    length = kept * max(powers) + 1
    polynomial.check_product(_WHAT, length, bits, len(scores) * len(pool))
    time = len(scores) * kept * len(pool) * (2000 + length * (20 + bits // 16))
    limits.check(_WHAT, time=time)
    backend.check(time)
    exponent = dict(zip(scores, powers, strict=True))
    tables = [each.weights for each, _ in pool]
    kinds = [
        (polynomial.spread([exponent[v] for v in table], list(table.values())), 0, count)
        for table, (_, count) in zip(tables, pool, strict=True)
    ]
    one, total = backend.Poly([1]), backend.Poly()
    for passed, value in enumerate(list(scores)[:-1], 1):
        own, following = powers[passed - 1], powers[passed]
        for place, table in enumerate(tables):
            if weight := table.get(value):
                above, below, count = kinds[place]
                kinds[place] = (above - one.left_shift(own) * weight, below + weight, count)
        if sum(count for _, below, count in kinds if not below) >= kept:
            continue
        # Measured from the least score above, the polynomials are shorter.
        least = min(powers[passed:])
        lowered = [(above.right_shift(least), below, n) for above, below, n in kinds]
        added = taken = backend.Poly()
        base = min(own, least)
        for count, poly in _by_number_above(lowered, kept):
            short = kept - count
            added += poly.left_shift(count * least + short * own - kept * base)
            taken += poly.left_shift(short * (following - least))
        total += added.left_shift(kept * base) - taken.left_shift(kept * least)
    total += one.left_shift(kept * powers[-1]) * prod(each.total**count for each, count in pool)
    return from_polynomial(simplest(floor * kept), step, total)


def _by_number_above(kinds: Sequence[_Split], stop: int) -> Iterator[tuple[int, backend.Poly]]:
    """For each j under `stop`, the polynomial of the rolls with exactly j dice above.

    Each is a term P[j] of G, the product of (below + y * above)^count, as a series in y. With
    H = G * above / (below + y * above) for each kind, G's derivative is the sum of count * H, and
    H[j] = above * (P[j] - H[j - 1]) / below. So each term follows from the one before.

    For two dice with `below` 4 and `above` A: P[0] = 16, H[0] = 4A, P[1] = 8A, H[1] = P[2] = A^2.
    """
    start, weight, term, others = 0, 1, backend.Poly([1]), []
    for above, below, count in kinds:
        if not below:
            start, term = start + count, term * above**count
            continue
        weight *= below**count
        if above.degree() >= 0:
            others.append((above, below, count))
    term *= weight
    yield start, term
    shares = [backend.Poly()] * len(others)
    for j in range(1, min(stop - start, sum(count for _, _, count in others) + 1)):
        slope = backend.Poly()
        for place, (above, below, count) in enumerate(others):
            limits.check(_WHAT)
            shares[place] = share = (term - shares[place]) / below * above
            slope += share * count
        term = slope / j
        yield start + j, term
