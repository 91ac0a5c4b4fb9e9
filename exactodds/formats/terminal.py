"""Plain text that fits a terminal. No figure is ever cut short to make it fit."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple, assert_never

from exactodds.formats import layout
from exactodds.reports.model import (
    Chart,
    Heading,
    Legend,
    Lines,
    Math,
    Paragraph,
    Report,
    Single,
    Table,
)
from exactodds.text.words import printable, straighten

_GAP = 2
_LONGEST_BAR, _SHORTEST_BAR = 30, 10
_LONGEST_CELL_BAR, _SHORTEST_CELL_BAR = 20, 4
_LONGEST_LINE = 100
_NARROWEST_TEXT = 14
_PLAIN = str.maketrans({"▲": "^", "■": "#", "◆": "=", "×": "x", "–": "-", "≥": ">="})


class Screen(NamedTuple):
    """The place where text is shown. With no width, as in a pipe, nothing is wrapped."""

    width: int | None = None
    encoding: str = "utf-8"
    bold: bool = False

    def can_show(self, text: str) -> bool:
        return text.encode(self.encoding, "ignore").decode(self.encoding) == text

    def safe(self, text: str) -> str:
        """The text, with the nearest plain letter for each one that this screen lacks."""
        if self.can_show(text):
            return text
        plain = [
            c
            if self.can_show(c)
            else unicodedata.normalize("NFKD", straighten(c).translate(_PLAIN))
            for c in text
        ]
        letters = "".join(c for c in "".join(plain) if not unicodedata.combining(c))
        return letters.encode(self.encoding, "replace").decode(self.encoding)

    def wrap(self, text: str, indent: str = "") -> list[str]:
        text = printable(text)
        if self.width is None:
            return [text]
        return _wrapped(text, min(self.width, _LONGEST_LINE), indent)


def _wrapped(text: str, width: int, indent: str = "") -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False) or [""]


def draw(report: Report, screen: Screen) -> str:
    lead = [screen.wrap(line) for line in report.lead]
    if screen.bold and lead:
        lead[0] = [f"\x1b[1m{line}\x1b[0m" for line in lead[0]]
    parts = [
        [line for lines in lead for line in lines],
        [line for label, text in report.facts for line in screen.wrap(f"{label}: {text}", "  ")],
    ]
    before: Single | None = None
    for block in layout.in_order(report.body()):
        lines = _block(block, screen)
        if isinstance(block, Paragraph | Math) and isinstance(before, Paragraph | Math):
            parts[-1] += lines
        else:
            parts.append(lines)
        before = block
    parts.append([line for note in report.notes for line in screen.wrap(note)])
    return screen.safe("\n\n".join("\n".join(part) for part in parts if part) + "\n")


def _block(block: Single, screen: Screen) -> list[str]:
    match block:
        case Table():
            return _table(block, screen)
        case Heading(text):
            return screen.wrap(text)
        case Paragraph(text, label):
            return screen.wrap(f"{label}: {text}", "  ") if label else screen.wrap(text)
        case Math(label, written, in_lead):
            return [] if in_lead else screen.wrap(f"{label}: {written('text')}", "  ")
        case Legend(entries):
            return screen.wrap("; ".join(f"{m.shown} {text}".strip() for m, text in entries))
        case Lines(lines):
            return [
                part for line in layout.on_the_clock(lines) for part in screen.wrap(line, "      ")
            ]
        case Chart():
            # A table's bars stand in for the chart.
            return []
    assert_never(block)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _padded(text: str, width: int, right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


def _columns(table: Table, fractions: bool) -> list[list[str]]:
    """Each column's cells. Figures line up, and so do the fractions beside them."""
    columns = []
    for index in range(len(table.columns)):
        values = [row[index] for row in table.rows]
        cells = [layout.shown(value) for value in layout.on_the_clock(values)]
        exact = [layout.fraction(value, table) for value in values] if fractions else []
        if longest := max(map(len, exact), default=0):
            bracketed = [(f"({part})" if part else "").ljust(longest + 2) for part in exact]
            cells = [f"{cell} {part}" for cell, part in zip(cells, bracketed, strict=True)]
        columns.append(cells)
    return columns


def _fitted(
    table: Table, names: list[str], numeric: list[bool], room: int
) -> tuple[list[list[str]], list[int]]:
    """Each column's cells and width.

    To fit the room, the headings are wrapped; failing that, the fractions are left out; and failing
    that, the columns of text are narrowed, widest first.
    """
    for fractions, split in ((True, False), (True, True), (False, False), (False, True)):
        columns = _columns(table, fractions)
        widths = [
            max([1, *map(_width, [*cells, *(name[:40].split() if split else [name])])])
            for name, cells in zip(names, columns, strict=True)
        ]
        if sum(widths) + _GAP * len(widths) <= room:
            break
    texts = [index for index in range(len(widths)) if not numeric[index]]
    for index in sorted(texts, key=widths.__getitem__, reverse=True):
        excess = max(0, sum(widths) + _GAP * len(widths) - room)
        widths[index] = max(widths[index] - excess, min(widths[index], _NARROWEST_TEXT))
    return columns, widths


def _add_bars(
    table: Table, columns: list[list[str]], widths: list[int], room: int, ink: str
) -> None:
    """Put a bar after each figure of the barred rows, all to one scale, and widen the columns."""
    charted = range(table.stubs, len(columns))
    values = {
        (row, column): figure.value
        for row in range(table.barred_rows)
        for column in charted
        if (figure := layout.figure_of(table.rows[row][column]))
    }
    highest = max(values.values()) or 1
    digits = {column: max(map(_width, columns[column])) for column in charted}
    spare = room - sum(widths[: table.stubs]) - sum(digits.values()) - _GAP * len(columns)
    length = max(_SHORTEST_CELL_BAR, min(_LONGEST_CELL_BAR, spare // len(charted) - 1))
    for column in charted:
        for row, cell in enumerate(columns[column]):
            bar = ink * round(values.get((row, column), 0) * length / highest)
            columns[column][row] = f"{cell:>{digits[column]}} {bar}"
        widths[column] = digits[column] + 1 + length


def _table(table: Table, screen: Screen) -> list[str]:
    for_bars = _SHORTEST_BAR + _GAP if table.bars else 0
    room = (screen.width or 10**9) + _GAP - for_bars
    numeric = layout.numeric_columns(table)
    names = [printable(name) for name in table.columns]
    columns, widths = _fitted(table, names, numeric, room)
    ink = "█" if screen.can_show("█") else "#"
    if table.barred_rows:
        _add_bars(table, columns, widths, min(room, _LONGEST_LINE), ink)
        numeric = [False] * len(numeric)
    lines = screen.wrap(table.title) if table.title else []
    parts = layout.narrowed(table, [width + _GAP for width in widths], room)
    for number, (part, chosen) in enumerate(parts):
        sizes, rights = [widths[c] for c in chosen], [numeric[c] for c in chosen]
        if number > 0:
            lines.append("")
        lines += [_group(row, sizes) for row in part.groups]
        lines += _row([names[c] for c in chosen], sizes, rights, heading=True)
        spare = (screen.width or _LONGEST_LINE) - sum(sizes) - _GAP * len(sizes)
        length = max(_SHORTEST_BAR, min(_LONGEST_BAR, spare))
        for index in layout.on_the_clock(range(len(table.rows))):
            row = _row([columns[c][index] for c in chosen], sizes, rights, heading=False)
            if table.bars:
                row[0] += " " * _GAP + ink * round(table.bars[index] * length)
            lines += row
    return [line.rstrip() for line in lines]


def _group(row: Sequence[tuple[str, int]], widths: Sequence[int]) -> str:
    line, column = "", 0
    for text, span in row:
        line = line.ljust(sum(widths[:column]) + _GAP * column) + printable(text)
        column += span
    return line


def _row(cells: list[str], widths: list[int], rights: list[bool], *, heading: bool) -> list[str]:
    parts = [[c] if _width(c) <= w else _wrapped(c, w) for c, w in zip(cells, widths, strict=True)]
    if heading:
        parts = [[""] * (max(map(len, parts)) - len(part)) + part for part in parts]
    lines = zip_longest(*parts, fillvalue="")
    return [(" " * _GAP).join(map(_padded, line, widths, rights)) for line in lines]
