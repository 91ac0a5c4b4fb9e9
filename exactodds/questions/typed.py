"""Numbers, ranges and lists as they are typed into the command or the page."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias, TypeVar

from exactodds import limits
from exactodds.core.numerals import Number, simplest
from exactodds.errors import ExactOddsError
from exactodds.games.settings import advice_on_switch, without_plus
from exactodds.sentences import Input, say
from exactodds.text import words

# The values along one side of a grid.
Axis: TypeAlias = range | list[Number]
Value: TypeAlias = Number | Axis
_One = TypeVar("_One", bound=Number | str)

_WHOLE = r"[-+]?[0-9]{1,100}"


def read_value(text: str, field: str) -> Value:
    """`2`, `1/2` or `0.5`; a range `1..6`; or a list of either."""
    return _one_or_a_list([_part(part, text, field) for part in text.split(",")])


def read_value_or_n(text: str, field: str) -> Value | str | list[Number | str]:
    """A setting's value: as `read_value` reads it, or `n`, `3+`, a roll, or a list of those."""
    if text.strip().lower() == "n":
        return "n"

    def read(part: str) -> Number | range | str:
        is_roll = re.search(r"(?i)(?<![a-z])d[0-9{%f(]", part)
        return part if is_roll else _part(without_plus(part), text, field)

    parts = [read(part.strip()) for part in re.split(r",(?![^(){}]*[)}])", text)]
    return _one_or_a_list(parts)


def _one_or_a_list(parts: list[_One | range]) -> _One | range | list[_One | int]:
    if len(parts) == 1:
        return parts[0]
    size = sum(part.stop - part.start for part in parts if isinstance(part, range))
    limits.check("this grid", time=size * limits.MILLISECOND)
    return [value for part in parts for value in (part if isinstance(part, range) else [part])]


def read_names(text: str, _field: str) -> str | list[str]:
    """One name, or a list of several."""
    names = [name.strip() for name in text.split(",") if name.strip()]
    return names if names[1:] else "".join(names)


def _part(part: str, text: str, field: str) -> Number | range:
    part = part.strip().replace("−", "-")
    if ends := re.fullmatch(rf"({_WHOLE})\s*\.\.\s*({_WHOLE})", part):
        if int(ends[1]) <= int(ends[2]):
            return range(int(ends[1]), int(ends[2]) + 1)
        cause, fix = f"the range {part} is empty.", f"Write {ends[2]}..{ends[1]}."
    elif re.fullmatch(rf"{_WHOLE}(/0*[1-9][0-9]{{0,99}}|\.[0-9]{{1,100}})?", part):
        return simplest(Fraction(part))
    else:
        cause = f"{words.quote(text)} cannot be read."
        fix = "Give a number (2, 1/2), a range (1..6) or a list (1,2,4)."
        if field.startswith("settings."):
            fix = advice_on_switch(part) or fix
    raise ExactOddsError(say(Input(words.shorten(field)), ": ", cause), fix, field=field)


def read_settings(pairs: Iterable[tuple[str, str]]) -> dict[str, object]:
    """The settings, from each name and value as typed."""
    values: dict[str, object] = {}
    for typed, text in pairs:
        name = words.lower(typed).replace("-", "_")
        if name in values:
            raise ExactOddsError(
                f"{name} is set twice.",
                f"For both values, write a list: {name}=1,2.",
                field=f"settings.{name}",
            )
        values[name] = read_value_or_n(text, f"settings.{name}")
    return values
