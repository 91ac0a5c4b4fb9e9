"""An AnyDice program's text to its tree."""

import re

from lark import UnexpectedToken
from msgspec.structs import astuple

from exactodds.anydice import hints
from exactodds.anydice.grammar import tree_of
from exactodds.anydice.syntax import Node, Program
from exactodds.anydice.syntax_builder import UnknownTypeError
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.text import words

MOST_CHARACTERS = 200_000
# The interpreter recurses, and each + of a long sum is a level.
DEEPEST_TREE = 250
# How much of a long line an error shows on each side of the caret.
_SHOWN = 36
_LINE_END = re.compile(r"\r\n|\r|\n")


def parse(text: str) -> Program:
    if not isinstance(text, str):
        raise ExactOddsError(
            f"Expected a program such as 'output 3d6', not {text!r:.60}.", field="program"
        )
    if len(text) > MOST_CHARACTERS:
        raise TooLargeError(
            f"This program is {len(text):,} characters long, and the limit is {MOST_CHARACTERS:,}.",
            "Split it, or use a loop for what it repeats.",
            field="program",
        )
    try:
        program, tokens = tree_of(text)
    except UnexpectedToken as error:
        raise error_at(text, *hints.explain(text, error.token.start_pos)) from None
    except UnknownTypeError as error:
        raise error_at(text, *hints.explain(text, error.args[0])) from None
    # Each level takes a token or more.
    if tokens > DEEPEST_TREE:
        _check_depth(text, program)
    return program


def _check_depth(text: str, program: Program) -> None:
    starts = [statement.position for statement in program.statements]
    level: list[Node] = [
        statement
        for statement, end in zip(program.statements, [*starts[1:], len(text)], strict=True)
        if end - statement.position > DEEPEST_TREE
    ]
    for _ in range(DEEPEST_TREE):
        fields = [field for node in level for field in astuple(node)]
        fields += [part for field in fields if type(field) is tuple for part in field]
        level = [field for field in fields if isinstance(field, Node)]
        if not level:
            return
    error = error_at(
        text,
        level[0].position,
        f"This is more than {DEEPEST_TREE} operations deep, which is the limit.",
        "Keep a part of it in a variable, or use a loop.",
    )
    raise TooLargeError(error.cause, error.fix, field=error.field, pointer=error.pointer)


def error_at(text: str, position: int, cause: str, fix: str = "") -> ExactOddsError:
    """A refusal that opens with the line and column, and shows the line with a caret."""
    *earlier, before = _LINE_END.split(text[:position])
    after = _LINE_END.split(text[position : position + _SHOWN + 1])[0]
    left = _visible(before if len(before) <= _SHOWN else f"...{before[-_SHOWN:]}").lstrip()
    right = _visible(after if len(after) <= _SHOWN else f"{after[:_SHOWN]}...")
    return ExactOddsError(
        f"Line {len(earlier) + 1}, column {len(before) + 1}: " + cause,
        fix,
        field="program",
        pointer=f"  {left}{right}".rstrip() + f"\n  {' ' * len(left)}^",
    )


def _visible(line: str) -> str:
    return words.printable(re.sub(r"\s", " ", line))
