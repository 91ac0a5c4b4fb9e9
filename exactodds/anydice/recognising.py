"""Telling an AnyDice program from a roll in our own notation."""

import re

from exactodds.errors import ExactOddsError

_GAP = r"(?:[\s\u200b\ufeff]|\\[^\\]*\\)*+"
# In a roll, `output` could be a variable, as in `output - 1` or `output [fire]`, or begin a label.
_OUTPUT = r"""(?i:output) (?! [^"“{\\\n]{0,200} : )
    (?: \s* [({]
      | \s* \[ [^\]\n]{0,200}? (?: (?<![a-z]) d [0-9A-Z(] | [\[{] | [0-9A-Z] \s+ of \b )
      | \s+ (?! (?i: and|or|if|of ) \b ) (?: [0-9A-Z] | d \s* [0-9A-Z({\[] ) )"""
_OPENS_AS_A_PROGRAM = rf"""(?x) {_GAP} (?: {_OUTPUT}
    | function \s*: [^{{}}]* \{{ [^}}]* \bresult \s*:
    | loop \s+ [A-Z_]+ \s+ over \s* \{{
    | set \s* ["“”„] [a-z ]+ ["“”] \s* to \b )"""
# `X: 3d6` is also a roll with a label, so more must follow.
_MAY_OPEN_A_PROGRAM = rf"{_GAP}(?:(?:[A-Z_]+|function)\s*:|if\b|output\b)"
_LATER_OUTPUT = rf"(?x) [\n{{] [ \t\xa0]* {_OUTPUT}"


def looks_like_a_program(text: str) -> bool:
    """Whether text that was given as a roll is AnyDice's, though it may have a mistake."""
    # Every roll is asked, so most must be answered without compiling a pattern or the parser.
    if not any(word in text.lower() for word in ("output", "function", "loop", "set", "if", ":")):
        return False
    if re.match(_OPENS_AS_A_PROGRAM, text):
        return True
    if not re.match(_MAY_OPEN_A_PROGRAM, text):
        return False
    return bool(re.search(_LATER_OUTPUT, text)) or _parses_as_no_roll_would(text)


def _parses_as_no_roll_would(text: str) -> bool:
    from exactodds.anydice.parser import parse
    from exactodds.anydice.syntax import Assign, Print

    try:
        statements = parse(text).statements
    except ExactOddsError:
        return False
    if len(statements) == 1:
        return isinstance(statements[0], Print) and statements[0].name is not None
    return not all(isinstance(each, Assign) for each in statements)
