"""A whole report in one front end's terms."""

from collections.abc import Callable
from typing import TypeVar, cast

from exactodds.reports.model import Chart, Figure, Marked, Report
from exactodds.sentences import Sentence, Terms, worded

T = TypeVar("T")


def reworded(report: Report, terms: Terms) -> Report:
    """The report in these terms. Its lazy parts stay lazy, and its records still stream."""

    def later(part: Callable[[], T]) -> Callable[[], T]:
        return lambda: _within(part(), terms)

    return _within(report, terms)._replace(
        body=later(report.body),
        data=later(report.data),
        records=later(report.records),
        details=later(report.details),
        on_paper=later(report.on_paper),
    )


def _within(value: T, terms: Terms) -> T:
    """A copy of the value, with each sentence in its tuples, lists and dictionaries reworded."""
    made: object = value
    if isinstance(value, Sentence):
        made = worded(value, terms)
    elif isinstance(value, dict):
        made = {key: _within(each, terms) for key, each in value.items()}
    elif isinstance(value, list | tuple) and not isinstance(value, Figure | Marked | Chart):
        made = getattr(value, "_make", type(value))([_within(each, terms) for each in value])
    return cast(T, made)
