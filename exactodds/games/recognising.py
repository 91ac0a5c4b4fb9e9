"""Which built-in game a pool belongs to, when none is named."""

from collections.abc import Iterable
from functools import lru_cache

from exactodds.errors import ExactOddsError
from exactodds.games.file import loading
from exactodds.games.model import Game
from exactodds.games.pools import terms_in, tidied
from exactodds.notation.parser import parse
from exactodds.notation.syntax import Named, Node, walk
from exactodds.notation.variables import Variables


def game_of(roll: str, variables: Iterable[str]) -> Game | None:
    """The one game that has all of a pool's dice; None if there is none, or no telling which.

    A faulty pool with one of the default game's dice, such as `2 red + 1 blak`, is taken for that
    game's, which can then say what is wrong.
    """
    free = list(variables)
    games = map(loading.load, loading.built_in_names())
    default = loading.load(loading.DEFAULT_GAME)
    # The default game is tried alone first, which spares its pools the loading of every other.
    if _is_pool(roll, default, free):
        return default
    if owners := [game for game in games if _is_pool(roll, game, free)]:
        return owners[0] if len(owners) == 1 else None
    return default if _names_a_die(roll, default) else None


@lru_cache(maxsize=4)
def _tree_of(text: str) -> Node | None:
    """None for a text that does not parse. Most games leave a text as it is, and share its tree."""
    try:
        return parse(text)
    except ExactOddsError:
        return None


def _is_pool(roll: str, game: Game, variables: list[str]) -> bool:
    given = Variables(dict.fromkeys(game.settings, 1), variables)
    try:
        tree = _tree_of(tidied(roll, game))
        return tree is not None and terms_in(tree, game, given) is not None
    except ExactOddsError:
        return False


def _names_a_die(roll: str, game: Game) -> bool:
    parts = () if (tree := _tree_of(roll)) is None else walk(tree)
    return any(isinstance(part, Named) and part.die in game.dice for part in parts)
