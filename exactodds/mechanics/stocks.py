"""What is still to be dealt at each face of a tally: which dice are in play, and which are alike.

Going down the faces of 2d6 + d8, the d8 is alone at 8 and 7. From 6 on, a d8 that has not yet
shown a face is as good as a d6, so the three dice are one stock.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import comb, gcd
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core.convolution import weight_bits
from exactodds.mechanics.deck import Hand, one_card
from exactodds.mechanics.pool import Part

WHAT = "going through these faces"


class Kind:
    """One part of a pool, with its weights listed by turn: the place of a face in the order."""

    def __init__(self, pool: int, part: Part, turn_of: dict[Any, int], deal: int | None) -> None:
        # For a hand whose deal has others in play: where that deal's cards are counted.
        self.deal = deal
        self.pool, self.is_cards = pool, isinstance(part, Hand)
        each, self.size = (one_card(part), part.size) if isinstance(part, Hand) else part
        self.total = each.total
        self.weights = {turn_of[face]: weight for face, weight in each.weights.items()}
        self.first, self.last = min(self.weights), max(self.weights)

    def bits(self) -> int:
        """At least the length in bits of the number of ways to deal some or all of it."""
        bits = weight_bits(self.total, self.size) + self.size // 8 + 1
        return min(bits, self.total + 1) if self.is_cards else bits


class Stock(NamedTuple):
    """Dice of one pool that cannot be told apart from this face on, or the cards of one hand.

    Weights are in lowest terms: `weight` is this face's, and `rest` that of all later faces.
    For cards they are numbers of copies.
    """

    kinds: tuple[Kind, ...]
    pool: int
    size: int
    is_cards: bool
    weight: int
    rest: int
    # For each kind, what its own weights were divided by.
    units: tuple[int, ...]
    deal: int | None = None

    def most_shown(self) -> int:
        """How many can show this face."""
        return min(self.size, self.weight) if self.is_cards or not self.weight else self.size

    def most_left(self) -> int:
        """How many can be left for the later faces."""
        return min(self.size, self.rest) if self.is_cards or not self.rest else self.size


class _Outlook(NamedTuple):
    """A kind from one turn on. Kinds of the same `shape` have weights in proportion."""

    shape: Hashable
    common_factor: int
    rest: int


def _outlooks(kind: Kind, shapes: dict[Hashable, int]) -> dict[int, _Outlook]:
    """Shapes are numbered from the last face back, so that comparing two is one step."""
    found = {}
    shape = common = rest = 0
    limits.check(WHAT, memory=(len(shapes) + kind.last - kind.first) * 400)
    for turn in range(kind.last, kind.first - 1, -1):
        weight = kind.weights.get(turn, 0)
        both, common = gcd(weight, rest), gcd(weight, common)
        shape = shapes.setdefault((shape, weight // both, rest // both), len(shapes) + 1)
        found[turn] = _Outlook(kind, 1, rest) if kind.is_cards else _Outlook(shape, common, rest)
        rest += weight
    return found


def stocks_by_turn(kinds: Sequence[Kind], turns: int) -> Iterator[list[Stock]]:
    """The stocks in play at each turn, the largest last."""
    shapes: dict[Hashable, int] = {}
    outlooks = [(kind, _outlooks(kind, shapes)) for kind in kinds]
    # Units change only with the stocks, as a change means rescaling every state's weights.
    units: dict[Kind, int] = {}
    before: list[list[Kind]] = []
    for turn in range(turns):
        now = {kind: outlook[turn] for kind, outlook in outlooks if turn in outlook}
        alike: dict[Hashable, list[Kind]] = {}
        for kind, outlook in now.items():
            alike.setdefault((kind.pool, outlook.shape), []).append(kind)
        groups = list(alike.values())
        if groups != before:
            before, units = groups, {kind: each.common_factor for kind, each in now.items()}
        stocks = [_stock(group, turn, now[group[0]].rest, units) for group in groups]
        yield sorted(stocks, key=lambda stock: stock.size) or [_NOTHING]


def _stock(kinds: list[Kind], turn: int, rest: int, units: dict[Kind, int]) -> Stock:
    lead, size = kinds[0], sum([kind.size for kind in kinds])
    weight, rest = lead.weights.get(turn, 0) // units[lead], rest // units[lead]
    own_units = tuple([units[kind] for kind in kinds])
    return Stock(tuple(kinds), lead.pool, size, lead.is_cards, weight, rest, own_units, lead.deal)


def ways_to_fall(lots: Iterable[tuple[Kind | Stock, int, int]]) -> int:
    """The ways for some dice or cards to fall, given each lot's weight of faces and size."""
    ways = 1
    taken: dict[int | None, int] = {}
    for lot, weight, size in lots:
        gone = taken.get(lot.deal, 0)
        ways *= comb(weight - gone, size) if lot.is_cards else weight**size
        if lot.deal is not None:
            taken[lot.deal] = gone + size
    return ways


_NOTHING = Stock(kinds=(), pool=0, size=0, is_cards=False, weight=0, rest=0, units=())
