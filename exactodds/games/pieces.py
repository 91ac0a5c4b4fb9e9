"""The small expressions and operations from which a game's script is put together.

A function that puts dice or cards in heaps takes the heaps of one kind at one spot.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactodds import limits
from exactodds.core.numerals import as_whole
from exactodds.core.origin import NEGLIGIBLE
from exactodds.errors import ExactOddsError
from exactodds.games import steps as s
from exactodds.games.heaps import Heap
from exactodds.notation.syntax import ZERO, Apply, Call, Constant, Name, Node, negated
from exactodds.solver import operations as op


def total(terms: Sequence[Node]) -> Node:
    return Apply("+", tuple(terms)) if terms[1:] else terms[0] if terms else ZERO


def dice_in(heaps: Sequence[Heap]) -> Node:
    return total([Name(heap.name) for heap in heaps])


def adding(name: str, amount: Node) -> op.Operation:
    return op.Assign(name, Apply("+", (Name(name), amount)))


def affordable(price: s.Price) -> Node:
    return Apply(">=", (Name(price.name), Constant(price.amount)))


def dice_to_spare(heaps: Sequence[Heap], price: s.Price) -> Node:
    """How many dice of these heaps the price can be paid without."""
    name, amount = price
    needed = {heap.name: s.Price(name, amount + heap.gain().get(name, 0)) for heap in heaps}
    return total([Apply("*", (Name(heap), affordable(each))) for heap, each in needed.items()])


def if_affordable(price: s.Price | None, operations: list[op.Operation]) -> list[op.Operation]:
    return [op.If(affordable(price), operations)] if price else operations


def checked_turns(bytes_each: int, value: Any) -> int:
    turns = as_whole(value, "times")
    time, memory = turns * 10 * limits.MICROSECOND, turns * bytes_each
    limits.check("so many turns of a step", time=time, memory=memory)
    return turns


def dice_kept(value: Any) -> int:
    return as_whole(value, "The number of dice kept")


def emptying(heaps: Sequence[Heap]) -> list[op.Operation]:
    """The heaps' dice leave the table, and the totals stay."""
    return [op.Assign(name, ZERO) for heap in heaps for name in (heap.name, heap.spent)]


def throw(heaps: Sequence[Heap], count: Node, place: str) -> op.Operation:
    if heaps[0].kind.is_deck:
        return op.Deal(count, [_card(heap) for heap in heaps if heap.weight], place=place)
    sides = [op.Side(heap.gain(), heap.weight) for heap in heaps if heap.weight]
    return op.Throw(count, sides, place=place)


def exploding_dice(
    heaps: Sequence[Heap], count: Node, step: s.Explode, depth: int | None, place: str
) -> list[op.Operation]:
    """`count` dice have exploded. `depth` caps explosions that the step leaves endless."""
    sides = [op.Side(heap.gain(), heap.weight, heap.faces[0] in step.faces) for heap in heaps]
    again = Fraction(sum(side.weight for side in sides if side.explodes), len(heaps[0].kind.faces))
    caps = [cap for cap in (step.depth, depth) if cap is not None]
    if again == 1 and not caps:
        # No fault, so long as no die of this kind is on the table yet.
        count, caps = Call(_no_dice, (count,)), [1]
    rolls = min(caps) if caps else _deep_enough(again)
    return [op.Throw(count, sides, rolls, rolls != step.depth, place=place)] if rolls else []


def exploding_cards(
    heaps: Sequence[Heap], count: Node, step: s.Explode, name: str, place: str
) -> list[op.Operation]:
    """`count` cards each draw another, in waves, while the deck lasts. `name` must be unused."""
    owed, now, waves = (f"{name} {purpose}" for purpose in ("owed", "now", "waves"))
    exploding = [heap for heap in heaps if heap.faces[0] in step.faces]
    cards = [_card(heap, {owed: int(heap in exploding)}) for heap in heaps if heap.weight]
    left = total([Constant(len(heaps[0].kind.faces)), *(negated(Name(c.drawn)) for c in cards)])
    # Each wave but the last has drawn one of the exploding cards.
    most = 1 + sum(heap.weight for heap in exploding)
    wave: list[op.Operation] = [
        op.Assign(now, Apply("min", (Name(owed), left))),
        op.Assign(owed, ZERO),
        op.Deal(Name(now), cards, place=place),
    ]
    return [
        op.Assign(owed, count),
        op.Assign(waves, Constant(min(most, step.depth or most))),
        op.Countdown(waves, wave),
    ]


def _card(heap: Heap, more: op.Gain | None = None) -> op.Card:
    return op.Card({**heap.gain(), heap.drawn: 1, **(more or {})}, heap.weight, heap.drawn)


def _no_dice(count: Any) -> int:
    if count:
        raise ExactOddsError("every face of a die here explodes, so it never ends. Give a depth.")
    return 0


def _deep_enough(again: Fraction) -> int:
    """The depth for a die that explodes with this chance."""
    depth = 1
    while again**depth > NEGLIGIBLE:
        limits.check("following these explosions", time=depth**3 * limits.MICROSECOND)
        depth += 1
    return depth
