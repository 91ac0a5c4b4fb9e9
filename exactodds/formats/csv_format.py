"""CSV for spreadsheets. Each number has an exact column and a decimal one."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from exactodds.core.numerals import exact
from exactodds.formats.layout import figure_of, on_the_clock, shown
from exactodds.reports.model import Crossed, Records, Report, Row

# Text that a spreadsheet would take for a formula or a date, or round.
_REINTERPRETED = re.compile(r"\s*([=+@]|-(?!\d+$)|\d+\s*[-/:]\s*\d[-/:\d\s]*$|-?\d{16,}$)")


def as_text(text: str) -> str:
    """A cell's text, after an apostrophe if a spreadsheet would otherwise reinterpret it."""
    return f"'{text}" if _REINTERPRETED.match(text) else text


def _line(fields: Sequence[str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="").writerow(fields)
    return buffer.getvalue()


def _cells(row: Row, are_figures: Sequence[bool]) -> str:
    parts = []
    for cell, is_figure in zip(row, are_figures, strict=False):
        if not is_figure:
            parts.append(_line([as_text(shown(cell))]) if cell else "")
        elif figure := figure_of(cell):
            fraction = "" if figure.bounded else as_text(exact(figure.value))
            parts.append(f"{fraction},{figure.digits}")
        else:
            parts.append(",")
    return ",".join(parts)


def draw(report: Report) -> Iterator[str]:
    # Not a generator, so that a refusal comes before anything is written.
    return _lines(report.records(), " ".join(report.notes))


def _lines(records: Records, note: str) -> Iterator[str]:
    are_figures = [column in records.figures for column in records.columns]
    names = [
        name
        for column, is_figure in zip(records.columns, are_figures, strict=True)
        for name in ([f"{column}_exact", f"{column}_decimal"] if is_figure else [column])
    ]
    yield _line([as_text(name) for name in ([*names, "note"] if note else names)]) + "\n"
    first, later = (
        f",{_cells([text], [False])}\n" if note else "\n"
        for text in (note, records.reminder or note)
    )
    if isinstance(records.rows, Crossed):
        pieces = _crossed(records.rows, are_figures, later)
    else:
        pieces = (_cells(row, are_figures) + later for row in records.rows)
    yield next(pieces, "").replace(later, first, 1)
    yield from on_the_clock(pieces)


def _crossed(rows: Crossed, are_figures: list[bool], ending: str) -> Iterator[str]:
    """The lines of crossed rows. Each distinct part is written once, and then only joined."""
    if not rows.lefts or not rows.rights:
        return
    middle = len(rows.lefts[0][1])
    last = middle + len(rows.rights[0][1])
    rights = [(key, _cells(row, are_figures[middle:])) for key, row in rows.rights]
    keys = {key for key, _ in rights}

    @cache
    def endings(left: Any) -> dict[Any, str]:
        return {right: _cells(rows.between(left, right), are_figures[last:]) for right in keys}

    for left, row in rows.lefts:
        start, ends = _cells(row, are_figures), endings(left)
        yield "".join([f"{start},{text},{ends[right]}{ending}" for right, text in rights])
