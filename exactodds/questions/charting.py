"""A result's report with its rolls on one chart. The web page draws its own chart instead."""

from contextlib import suppress
from typing import Any, get_args

from exactodds import limits
from exactodds.core.distribution import Distribution, is_numeric, origin_of
from exactodds.decisions.grids import Grid
from exactodds.errors import EndlessError, ExactOddsError
from exactodds.questions.reporting import explained_report, is_collection, report_of
from exactodds.reports import anydice, several_rolls
from exactodds.reports.model import Chart, Report
from exactodds.reports.outputs import Outputs, as_outputs
from exactodds.reports.roll_chart import View, rolls_of
from exactodds.text import notes, words

_VIEWS: dict[str, View] = {view.replace(" ", "-"): view for view in get_args(View)}
VIEWS = tuple(_VIEWS)

# The formats for programs hold every exact value already, and draw no chart.
_FOR_PROGRAMS = ("json", "csv", "xlsx")


def report_for(
    result: Any, format: str, *, explain: bool = False, chart: str | None = None
) -> Report:
    """A result's report. `chart` is one of `VIEWS`; by default only several rolls are charted."""
    view = None if chart is None else _VIEWS[words.resolve(chart.replace(" ", "-"), VIEWS, "chart")]
    result = as_outputs(result)
    report = report_of(result)
    if format not in _FOR_PROGRAMS:
        report = _charted(report, result, view, is_picture=format in ("svg", "png"))
    elif view:
        raise ExactOddsError(
            f"{format.upper()} has no chart. Choose another format, or leave the chart out."
        )
    return explained_report(report, result) if explain else report


def _rolls(result: Any) -> dict[str, Distribution]:
    """The result's rolls by name, if all of them are of numbers."""
    if is_collection(result):
        return several_rolls.named(result)
    rolls: dict[str, Any] = dict(rolls_of(result))
    if isinstance(result, Grid) and len(result.axes) == 1:
        from exactodds.reports.grid import place_of

        pairs = zip(result.points, result.cells, strict=True)
        rolls = {place_of(result, point): cell for point, cell in pairs}
    numeric = all(isinstance(roll, Distribution) and is_numeric(roll) for roll in rolls.values())
    return rolls if numeric else {}


def _charted(report: Report, result: Any, view: View | None, *, is_picture: bool) -> Report:
    rolls, is_lone = _rolls(result), _is_lone(result)
    if isinstance(result, Outputs) and (view or is_picture):
        report = _with_first_outputs(report, result, rolls, view or "exactly")
        return anydice.pictured(report, result) if is_picture else report
    if view and not rolls:
        raise ExactOddsError(
            "Only rolls of numbers can be charted: one roll that is not simulated, a comparison "
            "with a given number of dice, or a grid with one range. Ask for one of those, or "
            "leave the chart out."
        )
    if view or is_collection(result):
        return _with_chart(report, result, rolls, view or "exactly")
    # A yes-or-no question has a chart of its own, as has a roll by itself.
    if all(origin_of(roll).yes_no for roll in rolls.values()) or (is_lone and not is_picture):
        return report
    if is_picture:
        return _with_chart(report, result, rolls, "exactly")
    if len(rolls) > several_rolls.MOST_ROLLS:
        return report
    # Nobody asked for this chart, so it gets only so much work.
    with suppress(EndlessError):
        if charted := limits.attempt(
            limits.SPARE_WORK, lambda: _with_chart(report, result, rolls, "exactly")
        ):
            return charted
    return report._replace(notes=[*report.notes, "These rolls are too large to chart."])


def _is_lone(result: object) -> bool:
    return isinstance(result, Distribution) or (isinstance(result, Outputs) and len(result) == 1)


def _with_first_outputs(
    report: Report, outputs: Outputs, rolls: dict[str, Distribution], view: View
) -> Report:
    """A program is never refused its chart, however many outputs it has."""
    first = dict(list(rolls.items())[: several_rolls.MOST_ROLLS])
    if len(first) < len(rolls):
        note = f"The chart has the first {len(first)} of the {len(rolls):,} outputs with results."
        report = report._replace(notes=[*report.notes, note])
    return _with_chart(report, outputs, first, view) if first else report


def _with_chart(report: Report, result: Any, rolls: dict[str, Distribution], view: View) -> Report:
    if len(rolls) > several_rolls.MOST_ROLLS:
        raise ExactOddsError(
            f"A chart holds at most {several_rolls.MOST_ROLLS} rolls, and there are "
            f"{len(rolls):,}. Chart fewer, or use CSV or JSON."
        )
    added = several_rolls.blocks(rolls, view)
    # A lone roll's own table would only repeat the chart's.
    own = tuple if _is_lone(result) else report.body
    return report._replace(
        body=lambda: [*(block for block in own() if not isinstance(block, Chart)), *added],
        notes=notes.fewest([*report.notes, *several_rolls.caveats(rolls, result)]),
    )
