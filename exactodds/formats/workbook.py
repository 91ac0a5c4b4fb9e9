"""An Excel workbook: a sheet of records with their exact values, and a sheet about the question."""

import io
import math
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from xlsxwriter import Workbook

from exactodds import limits
from exactodds.core.numerals import Number, exact, significant, unsigned
from exactodds.formats.layout import figure_of, on_the_clock, shown
from exactodds.reports.model import Cell, Crossed, Figure, Numeral, Records, Report, Row
from exactodds.text.words import printable

# Excel's limits on a sheet and a cell. A character beyond ASCII may count as two.
_MOST_ROWS = 1_048_576
_LONGEST_TEXT = 32_767
_ABOUT_LINE = 1_000
# A spreadsheet keeps 15 digits.
_NEARLY_ONE = 0.999999999999999
_CELL_TIME = 6 * limits.MICROSECOND
_TOO_LONG = "too long for a cell; CSV and JSON have it"
_SEE_ABOUT = "See the notes on the About sheet."

_Value: TypeAlias = str | float


def draw(report: Report) -> bytes:
    records, content = report.records(), io.BytesIO()
    if isinstance(rows := records.rows, Crossed):
        cells = len(rows.lefts) * len(rows.rights) * (len(records.columns) + len(records.figures))
        limits.check("this workbook", time=cells * _CELL_TIME)
    with TemporaryDirectory() as folder:
        book = Workbook(content, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            # With a fixed date, the same report gives the same bytes.
            book.set_properties({"created": datetime(2000, 1, 1)})
            sheets = _write_results(book, records, printable(" ".join(report.notes)))
            _write_about(book, report, sheets)
            book.close()
        finally:
            # Each sheet holds a file open, and a refusal part-way would not close it.
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    return content.getvalue()


def _write_results(book: Any, records: Records, note: str) -> int:
    """Write the records, and return how many sheets they took."""
    are_figures = [column in records.figures for column in records.columns]
    names = [
        printable(name)
        for column, is_figure in zip(records.columns, are_figures, strict=True)
        for name in ([column, f"{column}_exact"] if is_figure else [column])
    ] + (["note"] if note else [])
    bold = book.add_format({"bold": True})

    def new_sheet() -> Any:
        number = len(book.worksheets()) + 1
        sheet = book.add_worksheet("Results" if number == 1 else f"Results {number}")
        for column, name in enumerate(names):
            sheet.set_column(column, column, min(max(len(name) + 3, 14), 40))
        sheet.freeze_panes(1, 0)
        _write_row(sheet, 0, names, bold)
        return sheet

    sheet, line = new_sheet(), 0
    for row in on_the_clock(records.rows):
        if line == _MOST_ROWS - 1:
            sheet, line = new_sheet(), 0
        line += 1
        caveat = note if line == 1 and _fits(note) else _SEE_ABOUT
        _write_row(sheet, line, [*_values(row, are_figures), caveat if note else ""])
    return len(book.worksheets())


def _write_about(book: Any, report: Report, sheets: int) -> None:
    split = f"The results are too long for one sheet, and run over {sheets}."
    entries = [
        ("Question", report.title),
        *(("Answer", line) for line in report.lead),
        *report.facts,
        *(("Note", note) for note in [*report.notes, report.footer, split if sheets > 1 else ""]),
    ]
    sheet = book.add_worksheet("About")
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, 100)
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    lines = (
        (printable(label), printable(text[start : start + _ABOUT_LINE]))
        for label, text in entries
        for start in range(0, len(text), _ABOUT_LINE)
    )
    for line, values in enumerate(lines):
        _write_row(sheet, line, values, wrapped)


def _values(row: Row, are_figures: Sequence[bool]) -> list[_Value]:
    values: list[_Value] = []
    for cell, is_figure in zip(row, are_figures, strict=False):
        if not is_figure:
            values.append(_label(cell))
        elif (figure := figure_of(cell)) and figure.bounded:
            values += [_number(Fraction(figure.digits)), ""]
        elif figure:
            values += [_number(figure.value), exact(figure.value)]
        else:
            values += ["", ""]
    return values


def _label(cell: Cell) -> _Value:
    """A label's cell. Having no exact column, a label is a number only if no digit is lost."""
    if isinstance(cell, Numeral | Figure) and unsigned(cell.value) < 10**15:
        return float(cell.value) if float(cell.value) == cell.value else shown(cell)
    return shown(cell)


def _number(value: Number) -> _Value:
    """A number's cell, never rounded to 0 or 1. A number beyond a spreadsheet's range is text."""
    if value and not sys.float_info.min <= unsigned(value) <= 1e307:
        return significant(value)
    return min(float(value), _NEARLY_ONE if value < 1 else math.inf)


def _fits(text: str) -> bool:
    return len(text) * (1 if text.isascii() else 2) <= _LONGEST_TEXT


def _write_row(sheet: Any, line: int, values: Iterable[_Value], style: Any = None) -> None:
    for column, value in enumerate(values):
        if not isinstance(value, str):
            sheet.write_number(line, column, value, style)
        elif not _fits(value):
            sheet.write_string(line, column, _TOO_LONG, style)
        elif value.startswith("<r>"):
            # XlsxWriter takes such text for its own markup, unless it comes in pieces.
            sheet.write_rich_string(line, column, value[0], value[1], value[2:])
        elif value:
            sheet.write_string(line, column, value, style)
