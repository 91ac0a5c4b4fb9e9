"""PDF through Typst. The report goes in as data, so no name can become markup."""

import json
from pathlib import Path
from typing import Any

from exactodds import limits
from exactodds.formats import chart, faces, glyphs, layout, page
from exactodds.formats.typesetter import typst
from exactodds.reports.model import Chart, FaceRow, Math, Report, Table
from exactodds.text.words import printable

FONT = "Libertinus Serif"
# In points: the width between the margins of A4, the narrower paper, and of a digit.
_ROOM = 538
_DIGIT, _DENSE_DIGIT = 4.7, 4.2
_PADDING, _DENSE_PADDING = 12, 2
# The widths of other characters, in digits.
_WIDE = {"%": 1.4, ">": 1.2, "<": 1.2, " ": 0.5, ".": 0.5, "(": 0.7, ")": 0.7, "/": 0.7, "?": 0.9}
_LONGEST_TEXT = 24
# A formula of more characters would not fit the line, and is set as text.
_LONGEST_TYPESET = 170


def _digits(text: str) -> float:
    return sum(_WIDE.get(c, 1 if c.isascii() and not c.isupper() else 1.55) for c in text)


def _widths(table: Table) -> list[float]:
    digit, padding = (_DENSE_DIGIT, _DENSE_PADDING) if table.dense else (_DIGIT, _PADDING)
    widths, numeric = [], layout.numeric_columns(table)
    for index, name in enumerate(table.columns):
        cells = [
            f"{layout.shown(row[index])} {layout.fraction(row[index], table)}".strip()
            for row in layout.on_the_clock(table.rows)
        ]
        heading = [] if table.tight else name[:_LONGEST_TEXT].split()
        longest = max(map(_digits, {*cells, *heading, ""}))
        widths.append(
            (longest if numeric[index] else min(longest, _LONGEST_TEXT)) * digit + padding
        )
    figures = widths[table.stubs :]
    if table.dense and all(numeric[table.stubs :]):
        # A dense table of figures has equal columns.
        return widths[: table.stubs] + [max(figures, default=0)] * len(figures)
    return widths


def _fitted(table: Table) -> list[dict[str, Any]]:
    """The table fitted to the page. A wide table loses its fractions, and only then is split."""
    if sum(_widths(table)) > _ROOM:
        table = table._replace(dense=True)
    widths = _widths(table)
    parts = [part for part, _ in layout.narrowed(table, widths, _ROOM)]
    # The parts of a split table keep one width of column, rather than each filling the page.
    width = widths[-1] if len(parts) > 1 else 0
    return [page.table_data(part) | {"width": width} for part in parts]


def draw(report: Report, paper: str = "a4") -> bytes:
    cells = 0

    def special(block: Table | Chart | Math | FaceRow) -> list[dict[str, Any]]:
        nonlocal cells
        if isinstance(block, FaceRow):
            return [page.faces_data(block, lambda face: faces.svg(face, FONT))]
        if isinstance(block, Table):
            cells += len(block.rows) * len(block.columns)
            limits.check(
                "typesetting this", time=cells * 300 * limits.MICROSECOND, memory=cells * 25_000
            )
            return _fitted(block)
        if isinstance(block, Chart):
            return [{"kind": "chart", "svg": chart.svg(block, FONT), "width": chart.WIDTH}]
        label = printable(block.label)
        if len(plain := block.written("text")) > _LONGEST_TYPESET:
            return [{"kind": "paragraph", "label": label, "text": printable(plain)}]
        return [{"kind": "math", "label": label, "source": block.written("typst")}]

    data = page.page_data(report, special) | {"paper": "us-letter" if paper == "letter" else "a4"}
    source = Path(__file__).with_name("page.typ").read_bytes()
    document = typst.compile(
        source, sys_inputs={"report": json.dumps(data)}, ignore_system_fonts=True
    )
    glyphs.warn_of_missing(json.dumps(data, ensure_ascii=False))
    assert isinstance(document, bytes)
    return document
