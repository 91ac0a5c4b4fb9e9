"""A setting's value as people write it: 3, "3+", "1/2" or "D3+1"."""

import re
from fractions import Fraction
from functools import lru_cache

from exactodds.core.distribution import Distribution, table_of
from exactodds.core.numerals import as_number, simplest
from exactodds.errors import ExactOddsError
from exactodds.games.model import Setting, Value, as_typed
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.growth import can_explode
from exactodds.notation.parser import parse
from exactodds.notation.syntax import Apply, Constant, Named, Node, has_dice, walk
from exactodds.sentences import Input, say
from exactodds.text import words


def without_plus(text: str) -> str:
    """On a datasheet, `3+` and `4++` are the numbers 3 and 4. A range may end so too: `2..6+`."""
    return re.sub(r"^([0-9. ]*[0-9]) ?\+{1,3}$", r"\1", text) if text.endswith("+") else text


def advice_on_switch(text: str) -> str:
    """What to write for a word such as `yes`; empty for any other text."""
    if words.lower(text) in ("true", "yes", "on", "false", "no", "off"):
        return "Write 1 for yes, or 0 for no."
    return ""


def value_of(typed: object, name: str = "this") -> Value:
    """A number, or the text of a roll."""
    if not isinstance(typed, str):
        return as_number(typed, f"The setting {name}")
    text = " ".join(typed.split())
    # A spreadsheet may save 5 as 5E+00.
    if re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?[eE][-+][0-9]{1,2}", text):
        return simplest(Fraction(text))
    try:
        node = roll_of(without_plus(text))
        if isinstance(node, Constant):
            return node.value
        if has_dice(node) and not (free_names(node) or any(type(n) is Named for n in walk(node))):
            return text
    except ExactOddsError:
        pass
    raise ExactOddsError(
        f"The setting {name} must be a number, not {words.quote(typed)}.",
        advice_on_switch(text)
        or "Write it like 3 or 3+; or like D3+1, where the setting takes a roll.",
    )


@lru_cache(maxsize=256)
def roll_of(text: str) -> Node:
    return substitute(parse(text), {})


def checked(name: str, setting: Setting, typed: object) -> Value:
    """A value that the setting allows, whatever it may roll."""
    if setting.takes_roll and isinstance(typed, Distribution):
        raise ExactOddsError(
            f"The setting {name} cannot be a Distribution.", 'Give the roll as text, such as "d8".'
        )
    value = value_of(typed, name)
    if setting.fixed_part:
        _check_only_dice(name, value, setting.fixed_part)
    if not isinstance(value, str):
        setting.check(name, value)
        return value
    if not setting.takes_roll:
        raise ExactOddsError(
            f"{name} cannot be a roll, such as {words.quote(value)}.",
            "Give a number. A game file lets a setting take a roll with roll = true.",
        )
    roll = roll_of(value)
    is_bounded = (setting.least, setting.most) != (None, None)
    if is_bounded and can_explode(roll):
        raise ExactOddsError(
            f"{name} cannot be {words.quote(value)}: it must be {setting.bounds}, and a roll "
            "that explodes cannot be checked against that.",
            "Give a roll that ends, or remove the setting's min and max in a game file.",
        )
    for outcome in table_of(Calculator(None).roll(roll, {}))[0] if is_bounded else ():
        setting.check(f"{name} is {words.quote(value)}, but", outcome)
    return value


def _check_only_dice(name: str, value: Value, fixed_part: str) -> None:
    """Refuse a fixed number, which a rule that rolls the dice again would count twice."""
    roll = roll_of(value) if isinstance(value, str) else Constant(value)
    terms = _terms(roll)
    number = sum(term.value for term in terms if isinstance(term, Constant))
    # A number inside a term, as in `2 * (d8 + 3)`, has no one amount to suggest.
    inner = (each for term in terms for part in walk(term) for each in _terms(part) if each != part)
    is_nested = any(isinstance(each, Constant) for each in inner)
    if number or is_nested:
        raise ExactOddsError(
            f"{name} takes only dice, and {words.quote(as_typed(value))} has a fixed number.",
            say(
                f"Give {name} the dice alone" if isinstance(value, str) else f"Make {name} 0",
                f", and put the number in {fixed_part}",
                "" if is_nested else say(", as in ", Input("settings", {fixed_part: number})),
                ".",
            ),
        )


def _terms(node: Node) -> list[Node]:
    if isinstance(node, Apply) and node.operator == "+":
        return [term for operand in node.operands for term in _terms(operand)]
    return [node]
