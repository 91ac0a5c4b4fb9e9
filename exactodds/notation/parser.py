"""Text to syntax tree."""

from exactodds import limits
from exactodds.errors import ExactOddsError, TooLargeError, at_field
from exactodds.notation.builder import Builder
from exactodds.notation.calls import with_decks_found, with_tests_read
from exactodds.notation.dialects import DIALECTS
from exactodds.notation.grammar import tree_of
from exactodds.notation.pasted import unquoted
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.syntax import Node, children
from exactodds.text import words

_SIGNS = str.maketrans(
    {
        "×": "*",
        "·": "*",
        "÷": "/",
        "−": "-",
        "–": "-",
        "—": "-",
        "≥": ">=",
        "≤": "<=",
        "≠": "!=",
        "\u200b": "",
        "\ufeff": "",
    }
)
# Brackets and operators alternate in a tree, so it may run deeper than the brackets do.
_DEEPEST_TREE = limits.NESTING + 30


def normalised(text: str) -> str:
    """Text that is fit to parse: of a bearable length, unquoted, and with ASCII signs."""
    if not isinstance(text, str):
        raise ExactOddsError(f"Expected notation such as '3d6', not {text!r:.60}.")
    if len(text) > limits.NOTATION_CHARACTERS:
        raise TooLargeError(
            f"This is {len(text):,} characters long, and the limit is "
            f"{limits.NOTATION_CHARACTERS:,}.",
            "Repeat a roll with 'N of (...)', or use the library.",
        )
    return unquoted(text.translate(_SIGNS))


def parse(text: str, dialect: str | None = None) -> Node:
    text = words.printable(words.lower(normalised(text)))
    if dialect is not None:
        with at_field("dialect"):
            dialect = words.resolve(str(dialect), DIALECTS, "dialect")
    _check_brackets(text)
    node = Builder(text, dialect).build(tree_of(text, dialect))
    check_depth(node)
    takes_tests = (name for name, row in POOL_FUNCTIONS.items() if row.argument == "test")
    if any(name in text for name in takes_tests):
        node = with_tests_read(node)
    if "rest" in text:
        check_depth(node := with_decks_found(node))
    return node


def _check_brackets(text: str) -> None:
    depth = 0
    for character in text:
        if character in "({":
            depth += 1
            if depth > limits.NESTING:
                raise too_deep()
        elif character in ")}":
            depth -= 1


def too_deep() -> TooLargeError:
    return TooLargeError(
        f"This is nested more than {limits.NESTING} levels deep, which is the limit.", "Flatten it."
    )


def check_depth(node: Node) -> None:
    """Refuse a tree that the interpreters, which recurse, could not get through."""
    level, terms = [node], 0
    for _ in range(_DEEPEST_TREE):
        below: list[Node] = []
        for part in level:
            below += children(part)
            if terms + len(below) > limits.EXPANDED_TERMS:
                raise TooLargeError(
                    f"Written out, this has over {limits.EXPANDED_TERMS:,} terms, which is the "
                    "limit.",
                    "Simplify the results that it is built from.",
                )
        if not below:
            return
        level, terms = below, terms + len(below)
    raise too_deep()
