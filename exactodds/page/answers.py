"""A report as the page's `Answer` and `Block`s."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, assert_never

from exactodds import limits
from exactodds.advice import wording
from exactodds.advice.best_play import BestPlay, findings_of
from exactodds.advice.policy import Moment
from exactodds.core.numerals import exact, is_short
from exactodds.decisions.verdict import Verdict
from exactodds.errors import EndlessError
from exactodds.formats import layout
from exactodds.page.sources import Json
from exactodds.page.terms import said
from exactodds.questions.reporting import explained_report, report_of
from exactodds.reports import model
from exactodds.reports.model import Cell, Marked, Report, Table
from exactodds.reports.outputs import Outputs
from exactodds.reports.roll_chart import RollChart, roll_chart, rolls_of
from exactodds.reports.several_rolls import MOST_ROLLS, caveats
from exactodds.text.notes import fewest
from exactodds.text.words import capital, printable

# An exact value with more digits than this is left out of an answer, though not of a download.
_MOST_DIGITS = 400
_FULL_HEIGHT = 1_000_000


def answer(result: object, warned: Iterable[str]) -> Json:
    """A result as an `Answer`. `warned` is read last, as drawing may raise more warnings."""
    report = report_of(result)
    found: dict[str, Any] = {
        "title": printable(report.title),
        "lead": list(map(said, report.lead)),
        "facts": [(printable(label), said(text)) for label, text in report.facts],
        "body": list(_blocks(report)),
    }
    notes = list(report.notes)
    rolls = rolls_of(result)

    def charted() -> list[str]:
        is_summed_up = isinstance(result, Outputs) and len(rolls) > MOST_ROLLS
        if is_summed_up or not (chart := roll_chart(rolls)):
            return []
        added = caveats(rolls, result)
        found["chart"] = _chart(chart)
        return added

    added = None
    with suppress(EndlessError):
        added = limits.attempt(limits.SPARE_WORK, charted)
    notes += ["These rolls are too large to chart."] if added is None else added
    if isinstance(result, BestPlay) and (moment := findings_of(result).moment):
        found["marked"] = list(moment.actions[moment.verdict.advice].places or ())
        found["options"] = _options(moment)
    return found | {"notes": list(map(said, fewest([*notes, *warned])))}


def working(result: object) -> list[Json]:
    """The blocks that the working adds to an answer, if the result has any working."""
    if not isinstance(result, Verdict | BestPlay):
        return []
    report = report_of(result)
    shown, explained = list(_blocks(report)), list(_blocks(explained_report(report, result)))
    return explained[len(shown) :] if explained[: len(shown)] == shown else explained


def _options(moment: Moment) -> list[Json]:
    return [
        {
            "name": name,
            "words": said(capital("opponent: " * moment.by_opponent + wording.said(action))),
            "marked": action.places,
            "verb": action.verb,
        }
        for name in moment.ranked()
        for action in [moment.actions[name]]
    ]


def _chart(chart: RollChart) -> Json:
    series = [
        {
            "name": printable(each.name),
            "mean": each.mean and cell(each.mean),
            "deviation": each.deviation and cell(each.deviation),
            "views": {
                view: [{"height": round(f.value * _FULL_HEIGHT), "cell": cell(f)} for f in chances]
                for view, chances in each.views.items()
            },
        }
        for each in chart.series
    ]
    return {"labels": chart.labels, "series": series}


def cell(value: Cell) -> Json:
    if isinstance(value, str):
        return {"text": said(value)}
    found: dict[str, Any] = {"text": layout.shown(value)}
    if figure := layout.figure_of(value):
        found["isFigure"] = True
        is_exact = not figure.bounded and is_short(figure.value, _MOST_DIGITS)
        if is_exact and figure.value.denominator > 1 and exact(figure.value) != figure.shown:
            found["exact"] = exact(figure.value)
    if isinstance(value, Marked) and value.fill:
        found["fill"] = value.fill
    return found


def _blocks(report: Report) -> Iterator[Json]:
    for block in layout.in_order(report.body()):
        match block:
            case model.Heading(text):
                yield {"kind": "heading", "text": said(text)}
            case model.Paragraph(text, label):
                yield {"kind": "paragraph", "text": said(text), "label": said(label)}
            case model.Legend(entries):
                yield {"kind": "legend", "entries": [(cell(m), said(text)) for m, text in entries]}
            case model.Lines(lines):
                yield {"kind": "lines", "lines": list(map(said, lines))}
            case model.Math(label, written):
                texts = {"text": written("text"), "mathml": written("mathml")}
                yield {"kind": "math", "label": said(label), **texts}
            case model.Table():
                yield _table(block)
            case model.Chart():
                # A chart's figures are in a table too, and rolls have the answer's own chart.
                pass
            case _:
                assert_never(block)


def _table(table: Table) -> Json:
    return {
        "kind": "table",
        "title": said(table.title),
        "columns": list(map(said, table.columns)),
        "groups": [[(said(text), span) for text, span in row] for row in table.groups],
        "stubs": table.stubs,
        "rows": [list(map(cell, row)) for row in layout.on_the_clock(table.rows)],
    }
