"""Combining rolls where no polynomial helps: outcome by outcome, adding up like results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product, repeat
from math import lcm
from typing import Any

from exactodds import limits
from exactodds.core.convolution import WeightTable
from exactodds.core.numerals import Number
from exactodds.core.outcomes import divide, unhashable
from exactodds.core.pacing import paced

_FRACTION_TIME = 3 * limits.MICROSECOND
_LONG = 2**10_000
_MIXING, _PAIRING = "mixing these rolls", "pairing every outcome of two rolls"


def mapped(function: Callable[[Any], Any], weighted: Iterable[tuple[Any, int]]) -> dict[Any, int]:
    """The weights of function(outcome), from each outcome with its weight."""
    merged: dict[Any, int] = {}
    for outcome, weight in weighted:
        value = function(outcome)
        try:
            merged[value] = merged.get(value, 0) + weight
        except TypeError:
            raise unhashable(value) from None
    return merged


def mixed(parts: Sequence[tuple[WeightTable, int, int]]) -> dict[Any, int]:
    """The weights of one of several rolls. Each comes with its total and its share."""
    common = 1
    for total in {total for _, total, _ in parts}:
        common = lcm(common, total)
        if common > _LONG:
            limits.check(_MIXING, time=limits.gcd_time(common.bit_length()))
    bits = common.bit_length() + max([share for _, _, share in parts]).bit_length()
    merged: dict[Any, int] = {}

    def scaled(part: tuple[WeightTable, int, int]) -> Iterator[tuple[Any, int, int]]:
        """A roll's outcomes and weights, with the factor that brings them to the common total."""
        (values, weights), total, share = part
        limits.check(_MIXING, memory=max(len(merged), len(values)) * (100 + bits // 8))
        return zip(values, weights, repeat(share * (common // total)))

    count = sum([len(values) for (values, _), _, _ in parts])
    with paced(_MIXING, chain.from_iterable(map(scaled, parts)), count) as turns:
        for outcome, weight, scale in turns:
            merged[outcome] = merged.get(outcome, 0) + weight * scale
    return merged


def paired(
    function: Callable[[Any, Any], Number], first: WeightTable, second: WeightTable
) -> dict[Number, int]:
    """The weights of a function of two independent numeric rolls."""
    (lefts, left_weights), (rights, right_weights) = first, second
    pairs = len(lefts) * len(rights)
    bits = sum(left_weights).bit_length(), sum(right_weights).bit_length()
    size = sum(end.numerator.bit_length() for v in (lefts, rights) for end in (v[0], v[-1]))
    fractions = function is divide or not isinstance(lefts[0] + rights[0], int)
    each = limits.product_time(*bits) + limits.product_time(size, size) + _FRACTION_TIME * fractions
    memory = pairs * (150 + (sum(bits) + size) // 8)
    limits.check(_PAIRING, time=pairs * each, memory=memory)
    merged: dict[Number, int] = {}
    every_pair = product(zip(*first, strict=True), zip(*second, strict=True))
    with paced(_PAIRING, every_pair, pairs) as turns:
        for (left, left_weight), (right, right_weight) in turns:
            value = function(left, right)
            merged[value] = merged.get(value, 0) + left_weight * right_weight
    return merged
