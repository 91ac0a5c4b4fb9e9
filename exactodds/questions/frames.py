"""Any result as a pandas DataFrame, with the rows and columns of its CSV."""

from collections.abc import Sequence
from fractions import Fraction
from importlib import import_module
from typing import Any

from exactodds import limits
from exactodds.core.distribution import Distribution, is_numeric
from exactodds.core.numerals import Number, brief, simplest
from exactodds.core.symbols import Symbols
from exactodds.decisions.grids import Grid
from exactodds.errors import ExactOddsError
from exactodds.formats.layout import figure_of, shown
from exactodds.questions.reporting import report_of
from exactodds.reports.model import Cell, Records
from exactodds.search.tuning import Tuning

Column = tuple[str, list[Any]]

_WHAT = "this data frame"
# The columns whose cells are "yes", "no" or blank.
_YES_OR_NO = ("best", "or_more", "is_placeholder")
# The columns whose cells are whole numbers as text, or blank.
_COUNTS = ("from", "to", "step", "attacks", "strength", "toughness", "wounds")
_INT64 = range(-(2**63), 2**63)


@limits.timed()
def frame_of(result: Any, exact: bool) -> Any:
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise ExactOddsError("to_pandas needs pandas.", "Install it: pip install pandas") from None
    report = report_of(result)
    columns = _columns(report.records(), exact)
    if isinstance(result, Grid):
        for place, (name, values) in enumerate(result.axes):
            by_label = {brief(v) if isinstance(v, int | Fraction) else str(v): v for v in values}
            if columns[place][0] == name and len(by_label) == len(values):
                columns[place] = name, [by_label.get(str(cell), cell) for cell in columns[place][1]]
    elif isinstance(result, Tuning):
        for place, name in enumerate(result.best.values):
            values_tried = [each.values[name] for each in result.candidates]
            columns[place] = columns[place][0], _part(values_tried, exact)
    elif isinstance(result, Distribution) and not is_numeric(result):
        columns[:1] = _outcome_columns(list(result.weights), exact)
    series = [pandas.Series(cells, name=name, dtype=_dtype(cells)) for name, cells in columns]
    frame = pandas.concat(series, axis="columns")
    frame.attrs["notes"] = list(map(str, report.notes))
    return frame


def _columns(records: Records, exact: bool) -> list[Column]:
    cells: list[list[Cell]] = [[] for _ in records.columns]
    for count, row in enumerate(records.rows):
        limits.check(_WHAT, memory=count * len(cells) * 200)
        for column, cell in zip(cells, row, strict=True):
            column.append(cell)
    return [
        (name, _numbers(name, column, exact) if name in records.figures else _texts(name, column))
        for name, column in zip(records.columns, cells, strict=True)
    ]


def _texts(name: str, cells: Sequence[Cell]) -> list[Any]:
    texts = list(map(shown, cells))
    if name in _YES_OR_NO and set(texts) <= {"yes", "no", ""}:
        return [text == "yes" for text in texts]
    if name in _COUNTS and all(text.isdecimal() for text in texts if text):
        return [int(text) if text else None for text in texts]
    return texts


def _numbers(name: str, cells: Sequence[Cell], exact: bool) -> list[Any]:
    values = [None if figure is None else figure.value for figure in map(figure_of, cells)]
    # Outcomes stay integers if all of them are whole.
    if name == "value" and all(v is not None and v.denominator == 1 for v in values):
        return [simplest(value) for value in values if value is not None]
    if exact:
        return [None if value is None else Fraction(value) for value in values]
    return list(map(_float, values))


def _float(value: Number | None) -> float | Number:
    """A number too large for a float stays exact."""
    try:
        return float("nan" if value is None else value)
    except OverflowError:
        assert value is not None
        return value


def _outcome_columns(outcomes: list[Any], exact: bool) -> list[Column]:
    """A column for each part, if every outcome has the same parts."""
    if all(isinstance(outcome, Symbols) for outcome in outcomes):
        names = list(dict.fromkeys(name for outcome in outcomes for name in outcome))
        rows = [[outcome.get(name, 0) for name in names] for outcome in outcomes]
    elif all(isinstance(each, tuple) and len(each) == len(outcomes[0]) > 0 for each in outcomes):
        own, *others = {getattr(outcome, "_fields", ()) for outcome in outcomes}
        by_place = [f"value_{place}" for place in range(len(outcomes[0]))]
        names, rows = list(own) if own and not others else by_place, outcomes
    else:
        return [("value", outcomes)]
    # A part must not take the name of the column of chances.
    names = [f"value_{name}" if name == "probability" else name for name in names]
    parts = zip(names, zip(*rows, strict=True), strict=True)
    return [(name, _part(cells, exact)) for name, cells in parts]


def _part(cells: Sequence[Any], exact: bool) -> list[Any]:
    kinds = set(map(type, cells))
    is_fractional = Fraction in kinds and kinds <= {int, Fraction}
    return list(map(Fraction if exact else _float, cells) if is_fractional else cells)


def _dtype(cells: Sequence[Any]) -> type | None:
    """pandas is left to choose only where it cannot overflow or round."""
    kinds = set(map(type, cells))
    fits = kinds == {int} and all(cell in _INT64 for cell in cells)
    return None if fits or kinds in ({float}, {bool}, {str}) else object
