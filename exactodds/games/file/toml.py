"""A game file's text, or a mapping with the same keys, as a table with lower-case keys."""

import os
import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

from exactodds import limits
from exactodds.core.numerals import Number, as_number, brief, significant
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import within
from exactodds.text import words

_DEEPEST = 40


def read_table(text: str) -> dict[str, Any]:
    # A word processor's quotes and spaces are undone only if the file fails as it stands.
    for attempt in (text, words.straighten(text).replace("\xa0", " ")):
        try:
            return table_from(tomllib.loads(attempt, parse_float=Decimal))
        except (ValueError, ArithmeticError, RecursionError) as error:
            reason = str(error) if isinstance(error, tomllib.TOMLDecodeError) else ""
    if not reason:
        raise ExactOddsError("a number is too long, or lists are nested too deeply. Simplify it.")
    line = re.search(r"line (\d+)", reason)
    shown = words.printable(words.shorten(text.split("\n")[int(line[1]) - 1])) if line else ""
    fix = "Check that text is in quotes, and that lists have their commas and closing ]."
    if reason.startswith("Cannot"):
        fix = "A key or [heading] repeats. If the heading above this line has a #, remove it."
    cause = f"this is not valid TOML: {words.shorten(reason, 200)}."
    raise ExactOddsError(cause, fix, pointer=shown and f"  {shown}")


def table_from(mapping: Mapping[Any, Any], path: tuple[str, ...] = ()) -> dict[str, Any]:
    """A copy that holds only what TOML can. `path` has the keys that lead to the mapping."""
    table = {}
    for written, value in mapping.items():
        # The keys of [outcomes] are titles, which keep their capitals.
        key = str(written) if path == ("outcomes",) else words.lower(str(written))
        if key in table:
            raise ExactOddsError(f"{words.quote(key)} is given twice, whatever its letter case.")
        if value is not None:
            with within(words.printable(words.shorten(key))):
                table[key] = _value(value, (*path, key))
    return table


def _value(value: Any, path: tuple[str, ...]) -> Any:
    limits.check("reading this game")
    if len(path) > _DEEPEST:
        raise ExactOddsError("this is nested too deeply, or holds itself. Simplify it.")
    match value:
        case bool() | Decimal():
            return value
        case str() | Symbols():
            return str(value)
        case os.PathLike():
            return os.fspath(value)
        case Integral():
            return int(value)
        case float() | Fraction():
            number = as_number(value, "it")
            return number if isinstance(number, int) else Decimal(decimal_of(number))
        case Mapping():
            return table_from(value, path)
        case list() | tuple():
            return [_value(item, (*path, "item")) for item in value]
    raise ExactOddsError(
        f"a game cannot hold a {type(value).__name__}. Use text, numbers, lists and tables."
    )


def decimal_of(value: Number) -> str:
    """Every digit of the value: a decimal that ends has no more digits than its terms have bits."""
    text = significant(value, value.numerator.bit_length() + value.denominator.bit_length())
    if Fraction(text) != value:
        raise ExactOddsError(
            f"A game file cannot hold {brief(value)}.",
            "Give it as a decimal, or among the question's settings.",
        )
    return text
