"""The rows of a sheet as people keep it: in a CSV file, an XLSX workbook or a pandas DataFrame."""

import csv
import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeGuard

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text.decoding import decode

Row: TypeAlias = list[str]
# How much a row looks like the header, such as the number of known headings in it.
HeaderScore: TypeAlias = Callable[[Row], int]

_WHAT = "reading this workbook"
_HEADER_ROWS = 50


class Frame(Protocol):
    """A pandas DataFrame, for annotations that must not import pandas."""

    def itertuples(self) -> Iterable[tuple[Any, ...]]: ...


class Sheet(NamedTuple):
    """A header and its rows. Only a workbook's sheet has a `title`, and only a CSV a `delimiter`.

    `rows` are those under the header, each by the number that its owner sees. Read them once.
    """

    header: Row
    rows: Iterator[tuple[int, Row]]
    title: str = ""
    delimiter: str = ""


def sheets_in(source: bytes | str | Frame, score: HeaderScore) -> list[Sheet]:
    """The sheets of a file's bytes, of CSV text or of a DataFrame, with every cell as text.

    Titles may stand above the header, which is the early row with the highest `score`.
    """
    if isinstance(source, bytes) and is_workbook(source):
        tables = _tables_of_workbook(source)
        return [_under_header(rows, score)._replace(title=title) for title, rows in tables.items()]
    if isinstance(source, bytes | str):
        return [_of_csv(source if isinstance(source, str) else decode(source), score)]
    return [_under_header(_rows_of_frame(source), score, first_number=-1)]


def is_frame(value: object) -> TypeGuard[Frame]:
    """Whether this is a DataFrame. A caller who holds one has imported pandas already."""
    return isinstance(value, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def zipped_sizes(data: bytes) -> dict[str, int]:
    """The size of each file in a zip archive; none if the data is no such archive."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {each.filename.lower(): each.file_size for each in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return {}


def is_workbook(data: bytes) -> bool:
    return "xl/workbook.xml" in zipped_sizes(data)


def _under_header(rows: Iterable[Row], score: HeaderScore, first_number: int = 1) -> Sheet:
    numbered = enumerate(rows, first_number)
    top = list(islice(numbered, _HEADER_ROWS)) or [(first_number, [])]
    at = max(range(len(top)), key=lambda index: score(top[index][1]))
    return Sheet(top[at][1], chain(top[at + 1 :], numbered))


def _of_csv(text: str, score: HeaderScore) -> Sheet:
    top = "".join(line[:20_000] for line in islice(io.StringIO(text), _HEADER_ROWS))[:100_000]
    delimiter = max(",;\t|", key=lambda each: max(map(score, _rows_of_csv(top, each)), default=0))
    return _under_header(_rows_of_csv(text, delimiter), score)._replace(delimiter=delimiter)


def _rows_of_csv(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        yield from reader
    except csv.Error:
        raise ExactOddsError(
            f"line {reader.line_num}: a cell is too long, or a quotation mark is never closed."
        ) from None


def _rows_of_frame(frame: Any) -> Iterator[Row]:
    """The column names, then the rows. An index with a name counts as a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(level=named) if named else frame
    yield _as_text(frame.columns)
    cells = frame.astype(object).where(frame.notna(), None)
    yield from map(_as_text, cells.itertuples(index=False, name=None))


def _tables_of_workbook(data: bytes) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by its title."""
    import openpyxl

    size = sum(size for name, size in zipped_sizes(data).items() if name.endswith(".xml"))
    limits.check(_WHAT, time=size * limits.MICROSECOND // 2, memory=size * 10)
    try:
        # openpyxl warns of styles and extensions that it would lose if it saved the file.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _rows_of_worksheet(sheet) for sheet in shown}
    except (ExactOddsError, MemoryError):
        raise
    except Exception:
        # openpyxl has no error type of its own for a damaged file.
        raise ExactOddsError(
            "is a damaged workbook.", "Save it again, or save it as CSV."
        ) from None


def _rows_of_worksheet(sheet: Any) -> list[Row]:
    # The size that a sheet states for itself is often wrong.
    sheet.reset_dimensions()
    rows: list[Sequence[object]] = []
    for row in sheet.iter_rows(values_only=True):
        limits.check(_WHAT)
        used = max((index for index, cell in enumerate(row, 1) if cell is not None), default=0)
        rows.append(row[:used])
    width = max(map(len, rows), default=0)
    limits.check(_WHAT, memory=width * sum(map(bool, rows)) * 100)
    return [_as_text(row) + [""] * (width - len(row)) if row else [] for row in rows]


def _as_text(cells: Iterable[object]) -> Row:
    return ["" if cell is None else str(cell) for cell in cells]
