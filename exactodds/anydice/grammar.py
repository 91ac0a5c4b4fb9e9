"""`grammar.lark` at work: the tokens of a text, and the tree that they make.

Lark's lexer counts lines and matches each gap as a token. One pattern, made of the grammar's
terminals, is several times as quick.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from lark.parsers.lalr_parser_state import ParserState
from msgspec import Struct

from exactodds.anydice.syntax import Program, Token
from exactodds.anydice.syntax_builder import Builder
from exactodds.notation.saved_parsers import parser_for


class _Rule(Struct, eq=False):
    """What Lark's parser reads of a rule. Lark's own class is hashed and compared in Python."""

    origin: object
    expansion: object


@cache
def _lexicon() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The pattern that finds the next token, and the one that names its terminal."""
    terminals = sorted(parser_for("anydice", Builder).terminals, key=lambda each: -each.priority)
    keywords = [each for each in terminals if each.pattern.value.isalpha()]
    others = {each.name: each for each in terminals if each not in keywords}
    gap = others.pop("SPACE").pattern.to_regexp()
    # Any other terminal is one character, which `.` finds more quickly.
    longer = [each for each in others.values() if each.priority or each.pattern.max_width > 1]
    token = "|".join(each.pattern.to_regexp() for each in longer)
    named = (
        f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in (*keywords, *others.values())
    )
    # A number that is too long for its terminal is one stray token, and not many short numbers.
    return re.compile(rf"(?:{gap})?+({token}|[0-9]+|.|\Z)"), re.compile("|".join(named))


@lru_cache(maxsize=256)
def _terminal_of(written: str) -> str:
    match = _lexicon()[1].fullmatch(written)
    return (match and match.lastgroup) or "STRAY"


@cache
def _unused_parser() -> ParserState[int]:
    """A parser's state is made more quickly from the parts of another than through `Lark`."""
    state = parser_for("anydice", Builder).parse_interactive().parser_state
    conf: Any = state.parse_conf
    rules = {rule: _Rule(rule.origin, rule.expansion) for rule in conf.callbacks}
    conf.callbacks = {rules[rule]: callback for rule, callback in conf.callbacks.items()}
    conf.states = {
        number: {name: (action, rules.get(step, step)) for name, (action, step) in row.items()}
        for number, row in conf.states.items()
    }
    return state


def tokens_of(text: str) -> Iterator[Token]:
    """Comments are among the tokens, and a character that begins no terminal is a STRAY."""
    for match in _lexicon()[0].finditer(text):
        if written := match[1]:
            yield Token(_terminal_of(written), written, match.start(1))


def tree_of(text: str) -> tuple[Program, int]:
    """The tree, and how many tokens made it.

    Raises Lark's `UnexpectedToken` at the first token that cannot come next.
    """
    unused = _unused_parser()
    feed: Callable[..., Program] = ParserState(unused.parse_conf, unused.lexer).feed_token
    count = 0
    for token in tokens_of(text):
        if token.type != "COMMENT":
            feed(token)
            count += 1
    return feed(Token("$END", "", len(text)), True), count
