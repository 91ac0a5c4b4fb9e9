"""The sum of cards drawn without replacement.

With y counting the cards drawn, c copies of the value v are (1 + y x^v)^c, and a hand of n is the
coefficient of y^n in the deck's product. For two of the cards 1, 1, 3, that is x^2 + 2 x^4.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import comb
from typing import TypeAlias

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import WeightTable, common_step, on_lattice
from exactodds.core.numerals import Number, simplest
from exactodds.core.pacing import paced

Vector: TypeAlias = tuple[Number, ...]

_WHAT = "adding up these cards"
# Packed sums are the quicker up to so many bits in a polynomial, and so many terms.
_PACKED_BITS, _PACKED_TERMS = 50_000, 5000


def packed_sum(
    cards: Sequence[Number], copies: Sequence[int], count: int, ranks: range
) -> WeightTable | None:
    """The sum of these ranks in a hand of `count`, where 0 is the highest; None if it is large."""
    rest, lowest, start, stop = sum(copies), cards[0], ranks.start, ranks.stop
    step = common_step([card - lowest for card in cards])
    length = (stop - start) * ((cards[-1] - lowest) // step) + 1
    terms = len(cards) * (count + 1) * (min(max(copies), count) + 1)
    if terms > _PACKED_TERMS or length * min(rest, count * rest.bit_length()) > _PACKED_BITS:
        return None
    limits.check(_WHAT, time=terms * limits.MICROSECOND)
    width = polynomial.slot_bits(comb(rest, count).bit_length())
    # Of the highest so many cards, how many are kept.
    kept = [*[0] * start, *range(stop - start), *[stop - start] * (count + 1 - stop)]
    total, by_size = 0, {0: 1}
    for card, own in zip(reversed(cards), reversed(copies), strict=True):
        rest -= own
        shift = (card - lowest) // step * width
        before, by_size = by_size, {}
        for held, poly in before.items():
            for size in range(max(held, count - rest), min(held + own, count) + 1):
                term = poly * comb(own, size - held) << (kept[size] - kept[held]) * shift
                if size >= stop:
                    total += term * comb(rest, count - size)
                else:
                    by_size[size] = by_size[size] + term if size in by_size else term
    return on_lattice(simplest(lowest * (stop - start)), step, polynomial.unpacked(total, width))


def sum_drawn(cards: Sequence[Vector], copies: Sequence[int], count: int) -> WeightTable:
    """The joint sum of so many tuples, with a variable for each of their parts."""
    columns = list(zip(*cards, strict=True))
    if not columns or len(cards) == 1:
        return [tuple(simplest(part * count) for part in cards[0])], [1]
    lows = [min(column) for column in columns]
    steps = [common_step([v - low for v in c]) for c, low in zip(columns, lows, strict=True)]
    exponents = [
        tuple((v - low) // step for v, low, step in zip(card, lows, steps, strict=True))
        for card in cards
    ]
    total = _hands(exponents, copies, count)
    axes = [
        [simplest(low * count + step * int(power)) for power in reversed(powers)]
        for powers, low, step in zip(zip(*total.monoms(), strict=True), lows, steps, strict=True)
    ]
    return list(zip(*axes, strict=True)), [int(weight) for weight in reversed(total.coeffs())]


def _hands(
    exponents: Sequence[tuple[int, ...]], copies: Sequence[int], count: int
) -> backend.SparsePoly:
    width, rest = len(exponents[0]), sum(copies)
    ring = backend.ring(width)
    bits = min(rest, min(count, rest - count) * rest.bit_length())
    term_bytes = 50 + 8 * width + bits // 4
    limits.check(_WHAT, time=limits.gcd_time(bits))
    # By the number of cards drawn so far, of which enough must be left to fill the hand.
    by_size = {0: ring.from_dict({(0,) * width: 1})}
    with limits.Loop(_WHAT, list(zip(exponents, copies, strict=True))) as turns:
        for card, own in turns:
            rest -= own
            taken = range(max(0, count - rest - max(by_size)), min(own, count - min(by_size)) + 1)
            limits.check(_WHAT, memory=(taken.stop - taken.start) * (300 + term_bytes))
            factors, ways = {}, comb(own, taken.start)
            with paced(_WHAT, taken, len(taken)) as numbers:
                for k in numbers:
                    factors[k] = ring.from_dict({tuple(k * power for power in card): ways})
                    ways = ways * (own - k) // (k + 1)
            sizes = range(min(by_size) + taken.start, max(by_size) + taken.stop)
            sizes = range(max(sizes.start, count - rest), min(sizes.stop, count + 1))
            by_size = _with_card(by_size, factors, sizes, term_bytes)
    return by_size[count]


def _with_card(
    before: dict[int, backend.SparsePoly],
    factors: dict[int, backend.SparsePoly],
    sizes: range,
    term_bytes: int,
) -> dict[int, backend.SparsePoly]:
    after, held = {}, 0
    with limits.Loop(_WHAT, sizes) as turns:
        for size in turns:
            # Sums of like length are added first, which keeps many short terms quick.
            sums: list[backend.SparsePoly] = []
            for k in factors if len(factors) < len(before) else [size - n for n in before]:
                if k in factors and size - k in before:
                    term = before[size - k] * factors[k]
                    while sums and len(sums[-1]) <= 2 * len(term):
                        term += sums.pop()
                    sums.append(term)
                    limits.check(_WHAT, memory=(held + len(sums[0])) * term_bytes)
            after[size] = sum(sums[1:], sums[0])
            held += len(after[size])
    # Every later card works through these terms again.
    backend.check(held * 5 * limits.MICROSECOND)
    return after
