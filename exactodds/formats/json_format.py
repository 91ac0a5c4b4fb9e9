"""JSON, written as it goes: a distribution's exact chances can run to hundreds of megabytes."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any

from exactodds.core.numerals import exact
from exactodds.formats.layout import on_the_clock
from exactodds.reports.model import SCHEMA, Report

_LONGEST_INLINE_TEXT = 60


def draw(report: Report) -> Iterator[str]:
    # Not a generator, so that a refusal comes before anything is written.
    document = {"schema": SCHEMA, **report.data(), "summary": report.lead, "notes": report.notes}
    return on_the_clock(chain(_spread(document, "\n", ""), ["\n"]))


def _flat(value: Any) -> str | None:
    """The value's JSON on one line; None if it needs several lines."""
    if isinstance(value, Fraction):
        return f'"{exact(value)}"'
    if value is None or isinstance(value, str | int | float):
        return json.dumps(value)
    if isinstance(value, Iterator):
        return None
    items = list(value.values()) if isinstance(value, Mapping) else value
    if any(map(_needs_its_own_line, items)):
        return None
    texts = [_flat(item) for item in items]
    if None in texts:
        return None
    if isinstance(value, Mapping):
        pairs = (f"{json.dumps(key)}: {text}" for key, text in zip(value, texts, strict=True))
        return "{" + ", ".join(pairs) + "}"
    return "[" + ", ".join(map(str, texts)) + "]"


def _needs_its_own_line(item: Any) -> bool:
    if isinstance(item, str):
        return len(item) > _LONGEST_INLINE_TEXT
    return isinstance(item, Mapping | Iterator)


def _spread(value: Any, margin: str, before: str) -> Iterator[str]:
    """An object or a list with a line for each item. `margin` is a newline and the indent."""
    if isinstance(value, Mapping):
        opening, closing = "{", "}"
        items = ((f"{json.dumps(key)}: ", item) for key, item in value.items())
    else:
        opening, closing = "[", "]"
        items = (("", item) for item in value)
    yield before + opening
    comma = ""
    for key, item in items:
        start, comma = f"{comma}{margin}  {key}", ","
        if (text := _flat(item)) is None:
            yield from _spread(item, margin + "  ", start)
        else:
            yield start + text
    yield margin + closing
