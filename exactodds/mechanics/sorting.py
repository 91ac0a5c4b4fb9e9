"""Any function of a pool's sorted dice. Rolls that differ only in order are visited once."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice, product, starmap
from math import comb, prod
from typing import Any

from exactodds import limits
from exactodds.core.convolution import multisets, weight_bits
from exactodds.core.distribution import Distribution, derived, from_weights, is_numeric, table_of
from exactodds.core.outcomes import unhashable
from exactodds.core.pacing import paced
from exactodds.mechanics.deck import Hand
from exactodds.mechanics.pool import (
    GivenPool,
    Part,
    Pool,
    as_dice,
    as_parts,
    faces_of,
    shared_deals,
    showing,
    size,
)
from exactodds.mechanics.tally import tally_parts

_WHAT = "going through every sorted roll"
_RESULT_BYTES = 250


def sorted_dice(function: Callable[..., Any], *pools: GivenPool) -> Distribution:
    """The distribution of function(a, b, ...): a tuple of dice for each pool, highest first."""
    checked = [as_parts(pool) for pool in pools]
    most = prod(map(_most_rolls, checked))
    limits.check(_WHAT, time=most * 300)
    if shared_deals(checked):
        limits.check(_WHAT, time=most * 3000, memory=most * _RESULT_BYTES)
        return _listed(checked).map(lambda rolls: function(*rolls))
    rolls = [sorted_rolls(pool) for pool in checked]
    weights = map(prod, product(*(each.values() for each in rolls)))
    weighted = zip(starmap(function, product(*rolls)), weights, strict=True)
    results: dict[Any, int] = {}
    with paced(_WHAT, weighted, prod(map(len, rolls))) as turns:
        for value, weight in turns:
            try:
                before = results.get(value, 0)
            except TypeError:
                raise unhashable(value) from None
            results[value] = before + weight
            if not before:
                limits.check(_WHAT, memory=len(results) * _RESULT_BYTES)
    result = from_weights(results)
    return derived(result, [(result, 1), *(entry for pool in checked for entry in as_dice(pool))])


def _most_rolls(parts: Sequence[Part]) -> int:
    """An upper bound on the number of sorted rolls."""
    return prod(
        _most_hands(part)
        if isinstance(part, Hand)
        else multisets(len(table_of(part[0])[0]), part[1])
        for part in parts
    )


def _most_hands(hand: Hand) -> int:
    # A hand is known by its cards or by those that it leaves, and by how many of each it takes.
    copies = hand.deck.cards.values()
    fewer = min(hand.size, hand.deck.size - hand.size)
    subsets = comb(hand.deck.size, min(fewer, 64))
    return min(multisets(len(copies), fewer), subsets, prod(n + 1 for n in copies))


def sorted_rolls(parts: Sequence[Part]) -> dict[tuple[Any, ...], int]:
    """The weight of each sorted roll, highest die first."""
    pool = as_dice(parts)
    most, count = _most_rolls(parts), size(pool)
    bits = sum(weight_bits(each.total, n) for each, n in pool)
    limits.check(
        _WHAT, time=most * (500 + 10 * count), memory=most * (200 + 10 * count + bits // 4)
    )
    rolls = dict(_one_part(parts[0])) if parts else {(): 1}
    rank = _rank_among(pool) if len(pool) > 1 else None
    for part in parts[1:]:
        merged: dict[tuple[Any, ...], int] = {}
        added = _one_part(part)
        with paced(_WHAT, product(rolls.items(), added), len(rolls) * len(added)) as pairs:
            for (old, ways), (new, weight) in pairs:
                dice = tuple(sorted(old + new, key=rank, reverse=True))
                merged[dice] = merged.get(dice, 0) + ways * weight
        rolls = merged
    return rolls


def _rank_among(pool: Pool) -> Callable[[Any], int] | None:
    """A key to sort by, for faces such as Symbols that cannot be compared."""
    if all(is_numeric(each) for each, _ in pool):
        return None
    return {face: rank for rank, face in enumerate(faces_of(pool))}.__getitem__


def _one_part(part: Part) -> Collection[tuple[tuple[Any, ...], int]]:
    return _hands(part) if isinstance(part, Hand) else _like_dice(*part)


def _hands(hand: Hand) -> Collection[tuple[tuple[Any, ...], int]]:
    return [(cards, ways) for (cards,), ways in _listed([[hand]]).weights.items()]


def _listed(pools: Sequence[Sequence[Part]]) -> Distribution:
    """The joint sorted rolls of these pools, by a tally whose state is the rolls so far."""
    count = sum(size(as_dice(pool)) for pool in pools)

    def step(rolls: tuple[tuple[Any, ...], ...], face: object, *shown: int) -> object:
        if not any(shown):
            return rolls
        return tuple([roll + (face,) * n for roll, n in zip(rolls, shown, strict=True)])

    start = ((),) * len(pools)
    return tally_parts(step, pools, start, is_final=lambda rolls: sum(map(len, rolls)) == count)


def _like_dice(each: Distribution, count: int) -> list[tuple[tuple[Any, ...], int]]:
    """Each face in turn, from the top, either fills up a partial roll or adds some dice to it.

    For 2d3: the 3 gives (3, 3) and leaves (3,); the 2 gives (2, 2) and (3, 2), and leaves (2,).
    """
    lowest = table_of(each)[0][0]
    partial: list[tuple[tuple[Any, ...], int]] = [((), 1)]
    complete = []
    for face, weight in reversed(list(each.weights.items())):
        grown: list[tuple[tuple[Any, ...], int]] = []
        # By the number of dice left: how many may show this face and leave some, in how many ways.
        runs: dict[int, list[tuple[int, int]]] = {}
        with paced(_WHAT, partial, len(partial)) as turns:
            for dice, ways in turns:
                left = count - len(dice)
                complete.append((dice + (face,) * left, ways * weight**left))
                if left > 1 and face != lowest:
                    if left not in runs:
                        limits.check(_WHAT)
                        runs[left] = list(islice(showing(left, weight), 1, left))
                    for n, choices in runs[left]:
                        grown.append((dice + (face,) * n, ways * choices))
        partial += grown
    return complete
