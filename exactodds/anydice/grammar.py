"""`grammar.lark` at work: the tokens of a text, and the tree that they make.

Lark's lexer counts lines and matches each gap as a token. One pattern, made of the grammar's
terminals, is several times as quick.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from lark.parsers.lalr_parser_state import ParserState

from exactodds.anydice.syntax import Program, Token
from exactodds.anydice.syntax_builder import Builder
from exactodds.notation.saved_parsers import parser_for


@cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, str]]:
    """The pattern of a token, and the terminal of each keyword."""
    terminals = sorted(parser_for("anydice", Builder).terminals, key=lambda each: -each.priority)
    keywords = {each.pattern.value: each.name for each in terminals if each.pattern.value.isalpha()}
    patterns = {
        each.name: each.pattern.to_regexp()
        for each in terminals
        if each.pattern.value not in keywords
    }
    gap = patterns.pop("SPACE")
    # A choice that does not open with its group is ruled out by its first character alone.
    choices = "|".join(f"(?:{pattern})(?P<{name}>)" for name, pattern in patterns.items())
    return re.compile(rf"(?:{gap})?+()(?:{choices}|.(?P<STRAY>)|\Z)"), keywords


@cache
def _unused_parser() -> ParserState[int]:
    """A parser's state is made more quickly from the parts of another than through `Lark`."""
    return parser_for("anydice", Builder).parse_interactive().parser_state


def tokens_of(text: str) -> Iterator[Token]:
    """Comments are among the tokens, and a character that begins no terminal is a STRAY."""
    pattern, keywords = _lexicon()
    for match in pattern.finditer(text):
        if terminal := match.lastgroup:
            start = match.end(1)
            written = text[start : match.end()]
            yield Token(keywords.get(written, terminal), written, start)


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
