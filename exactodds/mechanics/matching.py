"""The largest set of dice that show the same face."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb, factorial

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import weight_bits
from exactodds.core.distribution import Distribution, derived, from_weights, table_of
from exactodds.core.reach import among
from exactodds.mechanics.deck import Hand, one_card
from exactodds.mechanics.pool import GivenPool, Part, as_dice, as_parts, faces_of, size
from exactodds.mechanics.tally import tally_parts

_WHAT = "finding matching sets"


def matching(dice: GivenPool) -> Distribution:
    """The size of the largest set of dice, or cards, that show the same face."""
    parts = as_parts(dice)
    pool = as_dice(parts)
    return derived(largest_set(parts), pool, lambda *_: among(0, sum(n for _, n in pool)))


def largest_set(parts: Sequence[Part]) -> Distribution:
    if len(parts) == 1:
        if not isinstance(part := parts[0], Hand):
            return _like_dice(*part)
        # A tally is quicker where a deck has many copies of a few cards.
        if max(copies := table_of(one_card(part))[1]) <= len(copies):
            return _one_hand(Counter(copies), part.deck.size, part.size)
    # Each size of set meets each count, with a series that grows as the square of the dice.
    dice = [part for part in parts if not isinstance(part, Hand)]
    limits.check(_WHAT, time=sum(n for die, n in dice if len(table_of(die)[0]) > 1) ** 4 * 2 // 3)
    # Some face shows at least its even share, so smaller sets need no states of their own.
    pool = as_dice(parts)
    least = -(-size(pool) // max(1, len(faces_of(pool))))
    return tally_parts(lambda most, _, count: most if most > count else count, [parts], least)


def _like_dice(each: Distribution, count: int) -> Distribution:
    """Count the rolls in which no face shows more than m times, for each m.

    Each face of weight w is the series of exp(w x), cut off after x^m, and the count for n dice
    is n! times the coefficient of x^n in their product. For 3d6 and m = 1 that is (1 + x)^6, and
    3! * 20 = 120 rolls have no pair.
    """
    faces = Counter(table_of(each)[1])
    sides = faces.total()
    bits = weight_bits(each.total, count) + count * count.bit_length() * min(sides, count)
    polynomial.check_product(_WHAT, count, bits, count * len(faces))
    at_most = [0] * (count + 1)
    at_most[count] = each.total**count
    # Only one face can show on over half of the dice, so those cases simply add.
    for most in range(count, count // 2, -1):
        ways = sum(n * w**most * (each.total - w) ** (count - most) for w, n in faces.items())
        at_most[most - 1] = at_most[most] - comb(count, most) * ways
    series = {weight: backend.Poly([1]) for weight in faces}
    for most in range(1, count // 2):
        # Each series is kept whole by a factor of most!, divided out at the end.
        series = {w: s * most + backend.Poly([w**most]).left_shift(most) for w, s in series.items()}
        if most * sides >= count:
            ways = _coefficient(series, faces, count)
            at_most[most] = ways * factorial(count) // factorial(most) ** sides
    return _from_at_most(at_most)


def _one_hand(cards: Counter[int], deck: int, count: int) -> Distribution:
    """As for dice, but a card with c copies is the series (1 + x)^c, cut off after x^m."""
    largest, bits = min(count, max(cards)), min(deck, weight_bits(deck, count))
    polynomial.check_product(_WHAT, count, bits, largest * len(cards))
    at_most, series = [0], dict.fromkeys(cards, backend.Poly([1]))
    for most in range(1, largest + 1):
        series = {c: s + backend.Poly([comb(c, most)]).left_shift(most) for c, s in series.items()}
        at_most.append(_coefficient(series, cards, count))
    return _from_at_most(at_most)


def _coefficient(series: Mapping[int, backend.Poly], faces: Counter[int], count: int) -> int:
    """The coefficient of x^count in the product of every face's series, given by its weight."""
    product, *others = [series[w].pow_trunc(n, count + 1) for w, n in faces.items()]
    for other in others:
        product = product.mul_low(other, count + 1)
    limits.check(_WHAT)
    return int(product[count])


def _from_at_most(at_most: Sequence[int]) -> Distribution:
    steps = {most: at_most[most] - at_most[most - 1] for most in range(1, len(at_most))}
    return from_weights({most: weight for most, weight in steps.items() if weight})
