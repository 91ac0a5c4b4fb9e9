"""A game as a program sees it."""

from collections import Counter
from collections.abc import Mapping
from types import MappingProxyType

from msgspec.structs import astuple

from exactodds.core.distribution import Distribution, from_weights, with_origin
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import Number
from exactodds.core.origin import Origin
from exactodds.core.symbols import Symbols, counts_of, named
from exactodds.games.decks import with_decks_filled
from exactodds.games.model import Die, Faces, Game, Value
from exactodds.games.placeholders import drafts_in, guessed_among, placeholder_note
from exactodds.mechanics.deck import Deck, deck
from exactodds.notation.binding import as_values
from exactodds.text import words


class LoadedGame(Drawable):
    """A game to pass as `game=`, or to take dice and decks from. `load_game` makes it."""

    __slots__ = ("_game",)

    def __init__(self, game: Game) -> None:
        self._game = game

    @property
    def name(self) -> str:
        return self._game.name

    @property
    def symbols(self) -> tuple[str, ...]:
        return self._game.symbols

    @property
    def results(self) -> tuple[str, ...]:
        """The names, beside the symbols, that a goal can read."""
        return (*self._game.results, *self._game.variables)

    @property
    def settings(self) -> Mapping[str, Value]:
        """Each setting's default."""
        return MappingProxyType({name: each.default for name, each in self._game.settings.items()})

    @property
    def dice(self) -> Mapping[str, Distribution]:
        """One roll of each die, as `Symbols`. Any placeholder faces are in its notes."""
        dice = (die for die in self._game.dice.values() if not die.is_deck)
        return MappingProxyType({die.name: self._roll_of(die) for die in dice})

    @property
    def decks(self) -> Mapping[str, Deck]:
        """Each deck, as the default settings fill it."""
        return self.decks_with({})

    def decks_with(self, settings: Mapping[str, Number]) -> Mapping[str, Deck]:
        """Each deck, as these settings fill it."""
        game, values = self._game, dict(self.settings)
        for typed, value in as_values(settings).items():
            name = words.resolve(typed, game.settings, "setting")
            game.settings[name].check(name, value)
            values[name] = value
        filled = with_decks_filled(game, values).dice
        return MappingProxyType({n: deck(self._counted(filled[n].faces)) for n in game.decks})

    def _counted(self, faces: Faces) -> Counter[Symbols]:
        """Each face knows all the game's symbols, so that a symbol which the die lacks reads 0."""
        return Counter(named(self.symbols, [counts_of(face, self.symbols) for face in faces]))

    def _roll_of(self, die: Die) -> Distribution:
        guessed = guessed_among([die], lambda face: face)
        notes = (placeholder_note(guessed, drafts_in(self._game)),) if guessed else ()
        origin = Origin(die.name, f"one {die.name} die in {self.name}", notes=notes)
        return with_origin(from_weights(self._counted(die.faces)), origin)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LoadedGame) and astuple(self._game) == astuple(other._game)

    def __hash__(self) -> int:
        return hash((self.name, self.symbols))

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def game_in(loaded: LoadedGame) -> Game:
    return loaded._game
