"""Keeping the highest dice of a pool of several kinds, with no more memory than the answer's.

Its polynomials are packed into integers, so a shift by `width` bits multiplies by x.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import TypeAlias

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import common_step, on_lattice
from exactodds.core.distribution import Distribution, from_table, table_of
from exactodds.core.numerals import Number, simplest
from exactodds.mechanics.pool import Pool

_WHAT = "keeping some of these dice"


# One kind of die at a threshold: the polynomial of its faces above, the weight of its other faces,
# and how many are rolled.
_Split: TypeAlias = tuple[int, int, int]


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
    rolls = prod([each.total**count for each, count in pool])
    width = polynomial.slot_bits(rolls.bit_length())
    one, shifts = polynomial.packed_one(length * width), [power * width for power in powers]
    # By value, the weight that it has on each kind of die.
    faces: dict[Number, list[tuple[int, int]]] = {value: [] for value in scores}
    kinds, shift_of = [], dict(zip(scores, shifts, strict=True))
    for place, (each, count) in enumerate(pool):
        above = 0
        for value, weight in zip(*table_of(each), strict=True):
            faces[value].append((place, weight))
            above += one * weight << shift_of[value]
        kinds.append((above, 0, count))
    total = one * rolls << kept * shifts[-1]
    for passed, shown in enumerate(list(faces.values())[:-1], 1):
        own, following = shifts[passed - 1], shifts[passed]
        for place, weight in shown:
            above, below, count = kinds[place]
            kinds[place] = (above - (one * weight << own), below + weight, count)
        # Measured from the least score above, the polynomials are shorter.
        least = min(shifts[passed:])
        added = taken = 0
        base = min(own, least)
        for count, poly in _by_number_above(kinds, least, kept):
            short = kept - count
            added += poly << count * least + short * own - kept * base
            taken += poly << short * (following - least)
        total += (added << kept * base) - (taken << kept * least)
    sums = polynomial.unpacked(total, width)
    return from_table(*on_lattice(simplest(floor * kept), step, sums), rolls)


def _by_number_above(kinds: Sequence[_Split], least: int, stop: int) -> Iterator[tuple[int, int]]:
    """For each j under `stop`, the polynomial of the rolls with exactly j dice above, less `least`.

    Each is a term P[j] of G, the product of (below + y * above)^count, as a series in y. With
    H = G * above / (below + y * above) for each kind, G's derivative is the sum of count * H, and
    H[j] = above * (P[j] - H[j - 1]) / below. So each term follows from the one before.

    For two dice with `below` 4 and `above` A: P[0] = 16, H[0] = 4A, P[1] = 8A, H[1] = P[2] = A^2.
    """
    start = most = 0
    term, others = 1, []
    for above, below, count in kinds:
        if not below:
            start += count
            if start >= stop:
                return
        term *= (below or above >> least) ** count
        if above:
            most += count
            if below:
                others.append((above >> least, below, count))
    yield start, term
    shares = [0] * len(others)
    for j in range(1, min(stop, most + 1) - start):
        limits.check(_WHAT)
        slope = 0
        for place, (above, below, count) in enumerate(others):
            shares[place] = share = (term - shares[place]) // below * above
            slope += share * count
        term = slope // j
        yield start + j, term
