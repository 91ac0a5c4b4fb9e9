"""A setting's value as people write it: 3, "3+", "1/2" or "D3+1"."""

import re
from fractions import Fraction
from functools import lru_cache

from exactodds.core.distribution import table_of
from exactodds.core.numerals import as_number, simplest
from exactodds.errors import ExactOddsError
from exactodds.games.model import Setting, Value
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.growth import can_explode
from exactodds.notation.parser import parse
from exactodds.notation.syntax import Constant, Named, Node, has_dice, walk
from exactodds.text import words


def without_plus(text: str) -> str:
    """On a datasheet, `3+` and `4++` are the numbers 3 and 4. A range may end so too: `2..6+`."""
    return re.sub(r"^([0-9. ]*[0-9]) ?\+{1,3}$", r"\1", text) if text.endswith("+") else text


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
        "Write it like 3 or 3+; or like D3+1, where the setting takes a roll.",
    )


@lru_cache(maxsize=256)
def roll_of(text: str) -> Node:
    return substitute(parse(text), {})


def checked(name: str, setting: Setting, typed: object) -> Value:
    """A value that the setting allows, whatever it may roll."""
    value = value_of(typed, name)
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
