"""Cards, or tokens in a bag: drawn without being put back."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from exactodds import limits
from exactodds.core import outcomes
from exactodds.core.distribution import (
    Distribution,
    derived,
    from_table,
    from_weights,
    is_numeric,
    table_of,
)
from exactodds.core.hands import packed_sum
from exactodds.core.numerals import as_whole, brief
from exactodds.errors import ExactOddsError


@dataclass(frozen=True, eq=False, repr=False)
class Deck:
    """So many copies of each card. Make one with `deck`."""

    # The top card, whose weights are the numbers of copies.
    _top: Distribution

    @property
    def cards(self) -> Mapping[Any, int]:
        """The number of copies of each card, lowest card first."""
        return self._top.weights

    @property
    def size(self) -> int:
        return self._top.total

    def draw(self, count: int) -> "Hand":
        """So many cards from the whole deck, shuffled. The deck itself does not change."""
        return Hand(self, self._sizes([count])[0])

    def deal(self, *sizes: int) -> tuple["Hand", ...]:
        """Hands of these sizes from one shuffle, so that no card is in two of them."""
        if not sizes:
            raise ExactOddsError("A deal needs the size of each hand, as in deal(5, 5).")
        deal = Deal(self._sizes(sizes))
        return tuple([Hand(self, size, deal, (seat,)) for seat, size in enumerate(deal.sizes)])

    def _sizes(self, given: Iterable[int]) -> list[int]:
        sizes = [as_whole(size, "The number of cards drawn") for size in given]
        if sum(sizes) > self.size:
            raise ExactOddsError(
                f"Cannot draw {brief(sum(sizes))} from a deck of {brief(self.size)}.",
                "Draw fewer cards, or add some to the deck.",
            )
        return sizes

    def __eq__(self, other: object) -> bool:
        return self.cards == other.cards if isinstance(other, Deck) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._top)

    def __repr__(self) -> str:
        return f"deck({dict(self.cards)!r})"


class Deal:
    """One shuffle. Two deals are never equal, as their hands are independent."""

    def __init__(self, sizes: list[int]) -> None:
        self.sizes = sizes


@dataclass(frozen=True, repr=False)
class Hand:
    """`size` cards drawn from a deck: a pool, or a part of one."""

    deck: Deck
    size: int
    # The deal that the cards come from, if any, and which of its hands they are.
    deal: Deal | None = None
    seats: tuple[int, ...] = ()

    def __repr__(self) -> str:
        if self.deal:
            return f"{self.deck!r}.deal({', '.join(map(str, self.deal.sizes))}){list(self.seats)}"
        return f"{self.deck!r}.draw({self.size})"


def joined(hands: Iterable[Hand]) -> list[Hand]:
    """The hands, with those of each deal put together as one. The results are independent."""
    drawn = []
    deals: dict[Deal, list[Hand]] = {}
    for hand in hands:
        if hand.deal:
            deals.setdefault(hand.deal, []).append(hand)
        else:
            drawn.append(hand)
    for deal, dealt in deals.items():
        seats = tuple([seat for hand in dealt for seat in hand.seats])
        if len(set(seats)) < len(seats):
            raise ExactOddsError(
                "A hand of a deal is given twice.",
                "Give each hand once. For hands from separate shuffles, use draw().",
            )
        drawn.append(Hand(dealt[0].deck, sum([hand.size for hand in dealt]), deal, seats))
    return drawn


def deck(cards: Mapping[Any, int] | Iterable[Any]) -> Deck:
    """A deck, from the number of copies of each card, {1: 24, 0: 36}, or from a list of cards."""
    # A dict is named first, as asking an abstract class is slow.
    if not isinstance(cards, (dict, Mapping)):
        if isinstance(cards, str) or not isinstance(cards, Iterable):
            raise ExactOddsError(
                "A deck is the copies of each card, {1: 24, 0: 36}, or a list of cards."
            )
        cards = _counted(cards)
    copies = {card: as_whole(n, "The number of copies of a card") for card, n in cards.items()}
    if not any(copies.values()):
        raise ExactOddsError("A deck needs at least one card, as in deck({1: 24, 0: 36}).")
    if any(isinstance(card, Distribution) for card in copies):
        raise ExactOddsError("A die cannot be a card.", "To roll it for some cards, use then().")
    return Deck(from_weights({card: n for card, n in copies.items() if n}))


def _counted(cards: Iterable[Any]) -> Counter[Any]:
    copies: Counter[Any] = Counter()
    with limits.timed():
        for card in cards:
            limits.check("a deck of so many cards", memory=len(copies) * 200)
            try:
                copies[card] += 1
            except TypeError:
                raise ExactOddsError(
                    f"A {type(card).__name__} cannot be a card.", "Use numbers, Symbols or tuples."
                ) from None
    return copies


def one_card(hand: Hand) -> Distribution:
    """Any one card of the hand, as a die whose weights are the numbers of copies."""
    return hand.deck._top


def relabelled(hand: Hand, label: Callable[[Any], Any]) -> Hand:
    """The same hand, with each card read as label(card)."""
    return Hand(Deck(one_card(hand).map(label)), hand.size)


def hand_total(hand: Hand) -> Distribution:
    """The sum of the cards drawn: numbers, tuples of numbers or Symbols."""
    card = one_card(hand)
    total = small_hand(hand, range(hand.size))
    if total is None:
        totals, weights = outcomes.add_drawn(*table_of(card), hand.size, is_numeric(card))
        total = from_weights(dict(zip(totals, weights, strict=True)))
    return derived(total, [(card, hand.size)])


def small_hand(hand: Hand, ranks: range) -> Distribution | None:
    """The sum of the cards of these ranks, if they are numbers and few enough to be packed."""
    card = one_card(hand)
    table = packed_sum(*table_of(card), hand.size, ranks) if is_numeric(card) else None
    return from_table(*table, sum(table[1])) if table else None
