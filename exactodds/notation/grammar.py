"""The grammar applied to text, with syntax errors in a player's terms."""

import re

from lark import ParseTree, UnexpectedCharacters, UnexpectedToken

from exactodds.errors import ExactOddsError
from exactodds.notation.builder import pointer_at
from exactodds.notation.pasted import ADVANTAGE, TARGET_WORDS, advice_on, opens_with_a_call
from exactodds.notation.saved_parsers import parser_for
from exactodds.text import words


def tree_of(text: str, dialect: str | None) -> ParseTree:
    try:
        return parser_for(dialect or "own").parse(text)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        found = error.char if isinstance(error, UnexpectedCharacters) else str(error.token)
        position = (error.pos_in_stream or 0) if found else len(text)
        expected = _expected(error.interactive_parser.accepts())  # type: ignore[no-untyped-call]
        raise ExactOddsError(
            f"Expected {expected}, but found {words.quote(found) if found else 'the end'}.",
            _hint(text, position),
            pointer=pointer_at(text, position),
        ) from None


def _expected(terminals: set[str]) -> str:
    choices = []
    if "NUMBER" in terminals:
        choices.append("a number")
        if "DIE" in terminals:
            choices += ["dice such as 3d6", "a name"]
    elif terminals == {"NAME"}:
        choices.append("a name")
    elif "TIMES" in terminals:
        choices.append("an operator such as + or >=")
    signs = {"EQUAL": "'='", "IN": "'in'", "ELSE": "'else'", "RPAR": "')'", "RBRACE": "'}'"}
    choices += [sign for terminal, sign in signs.items() if terminal in terminals]
    if "COMMA" in terminals and "$END" not in terminals:
        choices.append("a comma")
    if "$END" in terminals:
        choices.append("the end")
    return words.listing(choices, "or")


def _hint(text: str, position: int) -> str:
    rest = text[position:]
    if re.search(r"\bif\b", text[:position]) and re.search(r"\bthen\b", text):
        return "For 'if c then a else b', write 'a if c else b'."
    if opens_with_a_call(rest):
        return "If this is AnyDice, give the whole program, as in 'output [highest 1 of 2d20]'."
    if re.match(ADVANTAGE, rest) and re.search(r"d[0-9]", text[:position]):
        return advice_on(rest)
    if rest.startswith("="):
        return "To test, write ==, >= or <=."
    if rest.startswith(("!", "kh", "kl", "dh", "dl", "ro", "rr", "cs", "cf")):
        if text[:position].endswith(" "):
            return "A modifier must touch its dice, as in 4d6kh3."
        return "Only numbered dice, such as 3d6, take a modifier."
    # In `d20 + 5 vs 15`, `5 vs` passes for named dice, so the parser stops only after the word.
    if before := re.search(rf"\b({TARGET_WORDS}) $", text[:position]):
        return advice_on(before[1])
    if re.match(r"[0-9]+ ?[^\W\d]", rest):
        return "Join dice with +, as in 2 red + 1 black."
    if re.match(r"[^\W\d]{2}", rest) and re.search(r"d[0-9]\S* $", text[:position]):
        return advice_on(rest)
    return "Leave the quotation marks out." if words.straighten(rest[:1]) in ("'", '"') else ""
