"""A game's decks, filled with cards under one question's settings."""

from collections.abc import Mapping

from msgspec.structs import replace

from exactodds import limits
from exactodds.core.numerals import as_whole
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError, NoFormulaError, TooLargeError
from exactodds.games.model import Die, Faces, Game, Value
from exactodds.games.steps import Expression
from exactodds.notation.binding import free_names
from exactodds.notation.function import function_of


def with_decks_filled(game: Game, settings: Mapping[str, Value]) -> Game:
    filled = {
        name: game.dice[name]._replace(known=_cards(name, cards, settings))
        for name, cards in game.decks.items()
    }
    return replace(game, dice={**game.dice, **filled}) if filled else game


def read_by_decks(game: Game) -> set[str]:
    """The settings that say how many of some card there are."""
    counts = [count for cards in game.decks.values() for count in cards.values()]
    return {name for count in counts for name in free_names(count.node)}


def _cards(deck: str, cards: Mapping[Symbols, Expression], settings: Mapping[str, Value]) -> Faces:
    names, values = list(settings), tuple(settings.values())
    copies = {
        card: as_whole(
            function_of(count.node, names)(values),
            f"The number of '{card}' cards in {deck} ({count.text})",
        )
        for card, count in cards.items()
    }
    if not any(copies.values()):
        raise ExactOddsError(f"The deck {deck} has no cards. Give it at least one.")
    if sum(copies.values()) > limits.DECK_CARDS:
        raise TooLargeError(
            f"The deck {deck} has over {limits.DECK_CARDS:,} cards, which is the limit. Use fewer."
        )
    return tuple(card for card, count in copies.items() for _ in range(count))


def refuse_deck(die: Die) -> None:
    """A formula takes each die to be independent of the others, which cards are not."""
    if die.is_deck:
        raise NoFormulaError(f"each card drawn from {die.name} changes the chances of the next")
