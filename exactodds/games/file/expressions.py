"""An expression in a game file, read and checked against the file's names."""

from functools import lru_cache

from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import named
from exactodds.games.steps import Expression
from exactodds.notation.binding import bind
from exactodds.notation.parser import parse
from exactodds.notation.syntax import Name, Named, Node, has_dice, walk
from exactodds.text import words

ANY_NAME = "symbol, setting, variable or result"
# A game often repeats an expression, and parsing is most of the time that it takes to load.
_parsed = lru_cache(maxsize=256)(parse)


def read_expression(text: str, known: words.Names, kind: str = ANY_NAME) -> Expression:
    return Expression(text, resolved(_parsed(text), known, kind))


def resolved(node: Node, known: words.Names, kind: str = ANY_NAME) -> Node:
    """The tree with each name spelt as the game spells it."""
    if any(isinstance(part, Named) for part in walk(node)):
        raise ExactOddsError("a number and a name need a sign between them, as in 2 * strike.")
    return bind(node, lambda name: Name(named(name, known, kind)))


def read_over_settings(text: str, settings: words.Names) -> Expression:
    expression = read_expression(text, settings, "setting")
    if has_dice(expression.node):
        raise ExactOddsError("it is decided before any roll, so it cannot hold dice.")
    return expression
