"""What a throw, a draw or a selection of dice can add to some names, as tuples in their order."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb, prod
from operator import mul

from exactodds import limits
from exactodds.core.distribution import Distribution, die, from_weights, mixture, with_origin
from exactodds.core.numerals import brief
from exactodds.core.origin import Cutoff, Origin
from exactodds.errors import ExactOddsError
from exactodds.mechanics.deck import deck, hand_total
from exactodds.solver.operations import Deal, Gain, Select, Throw

Taken = tuple[int, ...]

_SELECTING = "trying every choice of dice"


def vector(gain: Gain, names: Sequence[str]) -> tuple[int, ...]:
    return tuple([gain.get(name, 0) for name in names])


def of_one_die(step: Throw, names: Sequence[str]) -> Distribution:
    """A die of k rolls is a side, and if that explodes, a die of k - 1 rolls."""
    sides = [(die(vector(side.gain, names)), side) for side in step.sides if side.weight]
    roll = mixture([(gain, side.weight) for gain, side in sides])
    with limits.Loop("following these explosions", range(step.most_rolls - 1)) as turns:
        for _ in turns:
            roll = mixture([(g + roll if side.explodes else g, side.weight) for g, side in sides])
    if not step.is_cut_short:
        return roll
    exploding = sum(side.weight for side in step.sides if side.explodes)
    again = Fraction(exploding, sum(side.weight for side in step.sides))
    return with_origin(roll, Origin(cutoff=Cutoff(step.most_rolls, again**step.most_rolls)))


def of_cards(step: Deal, names: Sequence[str], count: int, drawn: Sequence[int]) -> Distribution:
    if not count:
        return from_weights({(0,) * len(names): 1})
    left: Counter[tuple[int, ...]] = Counter()
    for card, gone in zip(step.cards, drawn, strict=True):
        left[vector(card.gain, names)] += card.copies - gone
    if count > left.total():
        raise ExactOddsError(
            f"this can draw {brief(count)} from a deck that has {left.total():,} left. "
            "Deal fewer cards, or add some to the deck."
        )
    return hand_total(deck(left).draw(count))


def selections(step: Select, heaps: Sequence[int], most: int | None) -> list[Taken]:
    """How many may be taken from each heap, fewest first: up to 1 of (2, 1) is 01 or 10."""
    most = sum(heaps) if most is None else min(most, sum(heaps))
    least = 0 if step.may_take_fewer else most
    found: list[Taken] = [()]
    for place, heap in enumerate(heaps):
        later = sum(heaps[place + 1 :])
        limits.check(_SELECTING, memory=len(found) * (min(heap, most - least + later) + 1) * 500)
        found = [
            (*taken, count)
            for taken in found
            for count in range(max(0, least - later - sum(taken)), min(heap, most - sum(taken)) + 1)
        ]
    return sorted((each for each in found if any(each) or step.may_take_none), key=sum)


def of_taking(step: Select, names: Sequence[str]) -> Callable[[Taken], tuple[int, ...]]:
    """A function from the numbers of dice taken from the heaps to what they add to `names`."""
    columns = [[gain.get(name, 0) for gain in step.heaps.values()] for name in names]
    return lambda taken: tuple([sum(map(mul, taken, column)) for column in columns])


def ways(heaps: Sequence[int], taken: Taken) -> int:
    """How many sets of actual dice one selection stands for."""
    return prod(map(comb, heaps, taken))
