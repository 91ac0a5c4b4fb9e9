"""Sums of independent dice: outcomes become exponents, and the polynomials are multiplied."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, islice, product, repeat
from math import comb, gcd, lcm
from operator import floordiv, mod
from typing import Any, TypeAlias

from exactodds import limits
from exactodds.core import polynomial
from exactodds.core.numerals import Number, simplest
from exactodds.core.polynomial import Factor

# One kind of die: its ascending outcomes, their weights, and how many are rolled.
Term: TypeAlias = tuple[Sequence[Any], Sequence[int], int]
# Ascending outcomes, and their weights.
WeightTable: TypeAlias = tuple[Sequence[Any], Sequence[int]]

_WHAT = "adding up these dice"
_SPARSE = 8
# Where Miller's recurrence overtakes flint.
_FEW_FACES, _MANY_DICE = 6, 150
# With up to so many faces on all the dice together, shifting beats a product in flint.
_FEW_SHIFTS = 200


def common_step(values: Sequence[Number]) -> Number:
    """The largest number of which every value is a whole multiple; 1 if all are zero."""
    try:
        return gcd(*values) or 1  # type: ignore[arg-type]
    except TypeError:
        bottom = lcm(*{value.denominator for value in values})
    top = gcd(*(int(value * bottom) for value in values))
    return simplest(Fraction(top, bottom)) or 1


def _steps(lowest: Number, step: Number, places: Sequence[int]) -> Sequence[Number]:
    """`lowest + step * place` for each place. A range of places counts up from 0."""
    if not (isinstance(lowest, int) and isinstance(step, int)):
        limits.check("listing these fractions", time=len(places) * 5 * limits.MICROSECOND)
        return [simplest(lowest + step * place) for place in places]
    if type(places) is range:
        return range(lowest, lowest + step * len(places), step)
    return places if (lowest, step) == (0, 1) else [lowest + step * place for place in places]


def on_lattice(lowest: Number, step: Number, weights: Sequence[int]) -> WeightTable:
    """Outcomes and weights from the coefficients of a polynomial, less those that are zero."""
    if all(weights):
        return _steps(lowest, step, range(len(weights))), weights
    places = list(compress(range(len(weights)), weights))
    return _steps(lowest, step, places), list(filter(None, weights))


def sum_numbers(terms: Sequence[Term]) -> WeightTable:
    # A constant only moves the outcomes.
    rolled = [term for term in terms if len(term[1]) > 1 or term[1][0] > 1] or [((0,), (1,), 1)]
    if len(rolled) > 1 or rolled[0][2] != 1:
        return _listed(*_sum(terms))
    outcomes, weights, _ = rolled[0]
    shift = sum([values[0] * count for values, _, count in terms]) - outcomes[0]
    return shifted(outcomes, shift), weights


def shifted(outcomes: Sequence[Number], shift: Number) -> Sequence[Number]:
    if type(shift) is not int:
        return [simplest(value + shift) for value in outcomes]
    if type(outcomes) is range:
        return range(outcomes.start + shift, outcomes.stop + shift, outcomes.step)
    return [value + shift for value in outcomes]


def _sum(terms: Sequence[Term]) -> tuple[Any, Any, Sequence[int] | None, Sequence[int]]:
    """The lowest sum, the step between sums, and their `_product`.

    Exponents count steps from the lowest sum: 2d{10,15,25} is (1 + x + x^3)^2, in fives.
    """
    lowest = 0
    gaps: list[Number] = []
    for outcomes, _, count in terms:
        first = outcomes[0]
        lowest += first * count
        if type(outcomes) is not range:
            gaps += [value - first for value in outcomes]
        elif len(outcomes) > 1:
            gaps.append(outcomes.step)
    step = common_step(gaps)
    factors = [(_exponents(v, step), w, n) for v, w, n in terms if len(w) > 1 or w[0] > 1]
    return simplest(lowest), step, *_product(factors or [((0,), (1,), 1)])


def _listed(
    lowest: Number, step: Number, exponents: Sequence[int] | None, weights: Sequence[int]
) -> WeightTable:
    if exponents is None:
        return on_lattice(lowest, step, weights)
    return [simplest(lowest + step * exponent) for exponent in exponents], weights


def sum_of_rolled_count(counts: WeightTable, die: WeightTable) -> WeightTable | None:
    """With N the count's polynomial and D the die's, this is N(D(x)): (d2)d6 is (D + D^2) / 2.

    The result is None if a face is negative or a fraction, or if N(D(x)) would be mostly zeros.
    """
    values, weights = die
    if values[0] < 0 or any(type(value) is not int for value in values):
        return None
    most, step, total = counts[0][-1], common_step(values), sum(weights)
    length = most * (values[-1] // step) + 1
    if is_sparse(multisets(len(values) + 1, most), length):
        return None
    bits = sum(counts[1]).bit_length() + weight_bits(total, most)
    polynomial.check_product("this many dice", length, bits, 4)
    # Fewer dice have a smaller total weight, which is made up here.
    scaled = [weight * total ** (most - n) for n, weight in zip(*counts, strict=True)]
    inner = polynomial.spread([value // step for value in values], weights)
    return on_lattice(0, step, polynomial.coefficients(polynomial.spread(counts[0], scaled)(inner)))


def _exponents(outcomes: Sequence[Number], step: Number) -> Sequence[int]:
    first = outcomes[0]
    if type(outcomes) is range and outcomes.step == step:
        return range(len(outcomes))
    return [(value - first) // step for value in outcomes]


def sum_vectors(terms: Sequence[Term]) -> WeightTable:
    """The joint sum of tuples. Each is packed into one exponent, a digit to an axis.

    If the second axis can total at most 9, then (2, 1) is 21, and (2, 1) + (0, 3) is 21 + 3.
    """
    width, terms = len(terms[0][0][0]), [term for term in terms if term[2]]
    if not terms:
        return [(0,) * width], [1]
    axes: list[tuple[Number, Number, int, int]] = []
    packed = [[0] * len(outcomes) for outcomes, _, _ in terms]
    place = 1
    by_axis = zip(*[zip(*outcomes, strict=True) for outcomes, _, _ in terms], strict=True)
    for columns in reversed(list(by_axis)):
        lows = list(map(min, columns))
        step = common_step([v - low for c, low in zip(columns, lows, strict=True) for v in c])
        lowest, size = 0, 1
        for (_, _, count), column, low, keys in zip(terms, columns, lows, packed, strict=True):
            keys[:] = [key + (v - low) // step * place for key, v in zip(keys, column, strict=True)]
            lowest += low * count
            size += (max(column) - low) // step * count
        axes.append((simplest(lowest), step, place, size))
        place *= size
    first, gap, exponents, weights = _sum(
        [(keys, weights, count) for keys, (_, weights, count) in zip(packed, terms, strict=True)]
    )
    found = len(weights) - weights.count(0)
    limits.check(_WHAT, time=found * len(axes) * 200, memory=found * (len(axes) + 8) * 40)
    if exponents is None and not is_sparse(found, place):
        # Going through the whole box is quicker than taking each sum apart.
        box = product(*(_steps(low, step, range(size)) for low, step, _, size in reversed(axes)))
        return list(compress(islice(box, first, None, gap), weights)), list(filter(None, weights))
    sums, weights = _listed(first, gap, exponents, weights)
    digits = [_unpacked(sums, *axis) for axis in reversed(axes)]
    return list(zip(*digits, strict=True)), weights


def _unpacked(
    sums: Sequence[int], low: Number, step: Number, place: int, size: int
) -> list[Number]:
    digits = list(map(mod, map(floordiv, sums, repeat(place)), repeat(size)))
    if (low, step) == (0, 1):
        return digits
    values = {digit: simplest(low + step * digit) for digit in set(digits)}
    return list(map(values.__getitem__, digits))


def _product(factors: Sequence[Factor]) -> tuple[Sequence[int] | None, Sequence[int]]:
    """The product's exponents (None for 0, 1, 2, ...) and coefficients."""
    length, bits = 1, 0
    for exponents, weights, count in factors:
        length += exponents[-1] * count
        bits += weight_bits(sum(weights), count)
    exponents, weights, count = factors[0]
    if len(factors) == 1 and exponents[-1] + 1 == weights.count(1) == len(weights):
        time, memory = polynomial.fair_cost(length, bits)
        limits.check(_WHAT, time=time, memory=memory)
        return None, polynomial.fair_power(len(weights), count)
    if polynomial.is_small(length, bits):
        limits.check(_WHAT)
        return None, polynomial.packed_product(factors)
    terms = _most_terms(factors, length)
    if is_sparse(terms, length):
        widest = max(len(weights) for _, weights, _ in factors)
        size = bits + length.bit_length()
        limits.check(_WHAT, time=terms * (2000 + widest * size), memory=terms * (400 + size // 2))
        return polynomial.sparse_product(factors)
    if len(factors) == 1 and len(weights) <= _FEW_FACES and count >= _MANY_DICE:
        time, memory = polynomial.few_faces_cost(length, bits, len(weights))
        limits.check(_WHAT, time=time, memory=memory)
        return None, polynomial.few_faces_power(factors[0])
    polynomial.check_product(_WHAT, length, bits)
    if bits <= 64 and sum([len(weights) * count for _, weights, count in factors]) <= _FEW_SHIFTS:
        return None, polynomial.shifted_product(factors, length)
    return None, polynomial.dense_product(factors)


def is_sparse(terms: int, length: int) -> bool:
    """Whether a polynomial of this length would be mostly zeros."""
    return terms * _SPARSE < length


def weight_bits(total: int, count: int) -> int:
    """About the length in bits of total^count."""
    if total.bit_length() > 64:
        return total.bit_length() * count
    return ((total**8).bit_length() - 1) * count // 8 + 1


def multisets(faces: int, count: int) -> int:
    """The number of sorted rolls of `count` dice; past 2^64, only some number as large."""
    return comb(count + faces - 1, min(count, faces - 1, 64))


def _most_terms(factors: Sequence[Factor], enough: int) -> int:
    terms = 1
    for exponents, _, count in factors:
        terms *= min(exponents[-1] * count + 1, multisets(len(exponents), count))
        if terms >= enough:
            break
    return terms
