"""What is still to be dealt at each face of a tally: which dice are in play, and which are alike.

Going down the faces of 2d6 + d8, the d8 is alone at 8 and 7. From 6 on, a d8 that has not yet
shown a face is as good as a d6, so the three dice are one stock.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import comb, gcd
from operator import attrgetter
from typing import Any

from exactodds import limits
from exactodds.core.convolution import weight_bits
from exactodds.core.distribution import table_of
from exactodds.mechanics.deck import Hand, one_card
from exactodds.mechanics.pool import Part

WHAT = "going through these faces"


class Kind:
    """One part of a pool, with its weights listed by turn: the place of a face in the order.

    A face's counts are one for each pool, then one for each deal that has several hands in play.
    `pool` and `deal` are this part's places among the counts, and `deal` is 0 if there is none.
    """

    def __init__(self, part: Part, turn_of: dict[Any, int], pool: int, deal: int) -> None:
        self.pool, self.deal, self.is_cards = pool, deal, isinstance(part, Hand)
        each, self.size = (one_card(part), part.size) if isinstance(part, Hand) else part
        faces, weights = table_of(each)
        self.total = each.total
        self.weights = dict(zip(map(turn_of.__getitem__, faces), weights, strict=True))
        self.first, self.last = min(self.weights), max(self.weights)
        # An upper bound on the bits in the number of ways to deal some or all of this part.
        self.bits = weight_bits(self.total, self.size) + self.size // 8 + 1
        if self.is_cards:
            self.bits = min(self.bits, self.total + 1)


class Stock:
    """Dice of one pool that cannot be told apart from some turn on, or the cards of one hand.

    `weight` is the current face's, and `rest` that of all later faces. For dice they are in lowest
    terms, and for cards they are numbers of copies.
    """

    def __init__(self, kinds: Sequence[Kind], turn: int) -> None:
        lead = self._lead = kinds[0]
        self.pool, self.deal, self.is_cards = lead.pool, lead.deal, lead.is_cards
        self.size = self.weight = 0
        # What each kind's own weights are divided by.
        self.units: dict[Kind, int] = {}
        for kind in kinds:
            to_come = [weight for when, weight in kind.weights.items() if when >= turn]
            self.units[kind] = unit = 1 if kind.is_cards else gcd(*to_come)
            self.size += kind.size
            self.rest = sum(to_come) // unit

    def advance(self, turn: int) -> None:
        """Move on to the next face."""
        self.weight = self._lead.weights.get(turn, 0) // self.units[self._lead]
        self.rest -= self.weight

    def most_shown(self) -> int:
        """How many can show this face."""
        return min(self.size, self.weight) if self.is_cards or not self.weight else self.size

    def most_left(self) -> int:
        """How many can be left for the later faces."""
        return min(self.size, self.rest) if self.is_cards or not self.rest else self.size


def regroupings(kinds: Sequence[Kind], turns: int) -> Iterator[list[list[Kind]] | None]:
    """For each turn, the kinds in each stock, or None if the stocks are as before."""
    dice = [kind for kind in kinds if not kind.is_cards]
    shapes: dict[Kind, dict[int, int]] = {}
    changes = {0}
    for kind in kinds:
        changes |= {kind.first, kind.last + 1}
    if len(dice) > len(set(map(attrgetter("pool"), dice))):
        numbers: dict[Hashable, int] = {}
        shapes, changes = {kind: _shapes(kind, numbers) for kind in dice}, set(range(turns))
    before = None
    for turn in range(turns):
        groups = before
        if turn in changes:
            alike: dict[Hashable, list[Kind]] = {}
            for kind in kinds:
                if kind.first <= turn <= kind.last:
                    shape = (kind.pool, shapes[kind][turn]) if kind in shapes else kind
                    alike.setdefault(shape, []).append(kind)
            groups = list(alike.values())
        yield None if groups == before else groups
        before = groups


def _shapes(kind: Kind, numbers: dict[Hashable, int]) -> dict[int, int]:
    """A number for each turn, shared by kinds whose weights from then on are in proportion.

    Shapes are numbered from the last face back, so that each takes one step.
    """
    found = {}
    shape = rest = 0
    limits.check(WHAT, memory=(len(numbers) + kind.last - kind.first) * 400)
    for turn in range(kind.last, kind.first - 1, -1):
        weight = kind.weights.get(turn, 0)
        both = gcd(weight, rest)
        shape = numbers.setdefault((shape, weight // both, rest // both), len(numbers) + 1)
        found[turn] = shape
        rest += weight
    return found


def ways_to_fall(lots: Iterable[tuple[Kind | Stock, int, int]]) -> int:
    """The ways for some dice or cards to fall, given each lot's weight of faces and its size."""
    ways = 1
    taken: dict[int, int] = {}
    for lot, weight, size in lots:
        gone = taken.get(lot.deal, 0)
        ways *= comb(weight - gone, size) if lot.is_cards else weight**size
        if lot.deal:
            taken[lot.deal] = gone + size
    return ways
