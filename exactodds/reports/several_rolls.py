"""Several rolls side by side: their chart and its table, and the report of a list of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exactodds.core.distribution import Distribution, is_numeric, origin_of
from exactodds.core.extent import statistics
from exactodds.decisions.verdict import Verdict
from exactodds.errors import ExactOddsError
from exactodds.reports import odds
from exactodds.reports.model import Block, Chart, Figure, Records, Report, Row, Table
from exactodds.reports.roll_chart import RollChart, Series, View, roll_chart
from exactodds.sentences import Question, say
from exactodds.text import notes, words

# More lines than this cannot be told apart.
MOST_ROLLS = 20

_TITLES: dict[View, str] = {
    "exactly": "Chance of each result",
    "at least": "Chance of at least each result",
    "at most": "Chance of at most each result",
}


def named(rolls: Sequence[Any] | Mapping[Any, Any]) -> dict[str, Distribution]:
    """The rolls under distinct names. A list's rolls are named by notation, or else by place."""
    keyed = isinstance(rolls, Mapping)
    pairs = rolls.items() if isinstance(rolls, Mapping) else enumerate(rolls, 1)
    found: dict[str, Distribution] = {}
    for place, (key, roll) in enumerate(pairs, 1):
        if not isinstance(roll, Distribution) or not is_numeric(roll):
            raise ExactOddsError(
                "Only distributions of numbers can be drawn together, "
                f"and item {place} is not one.",
                say("Make it with ", Question("odds"), ", or map its outcomes to numbers."),
            )
        name = str(key) if keyed else origin_of(roll).text or f"Roll {place}"
        while name in found:
            name += f" ({place})"
        found[name] = roll
    if not found:
        raise ExactOddsError("There is nothing to draw.", "Give at least one distribution.")
    return found


def caveats(rolls: Mapping[str, Distribution], result: object = None) -> list[str]:
    """The notes that charting the rolls adds to a result. A bounded verdict has them already."""
    if isinstance(result, Verdict) and result.cutoff:
        return []
    return notes.fewest(n for roll in rolls.values() for n in odds.notes_of(roll, statistics(roll)))


def blocks(rolls: Mapping[str, Distribution], view: View) -> list[Block]:
    """The chart, and a table of the same figures that ends in each mean and standard deviation."""
    chart = roll_chart(rolls)
    assert chart is not None
    labels = _labels(chart, view)
    chances = {each.name: each.views[view][: len(labels)] for each in chart.series}
    rows: list[Row] = [list(row) for row in zip(labels, *chances.values(), strict=True)]
    rows.append(["Mean", *(each.mean or "" for each in chart.series)])
    rows.append(["Std dev", *(each.deviation or "" for each in chart.series)])
    values = {name: [figure.value for figure in figures] for name, figures in chances.items()}
    captions = {each.name: _caption(each) for each in chart.series}
    title = _TITLES[view]
    if view == "exactly" and any(band.lowest != band.highest for band in chart.bands):
        title = "Chance of each range of results"
    table = Table(["Result", *chances], rows, title, dense=True, breaks=[len(labels)])
    return [Chart(title, labels, values, captions), table._replace(barred_rows=len(labels))]


def _labels(chart: RollChart, view: View) -> Sequence[str]:
    """The chart's labels in one view. "At least" and "at most" show only one end of each band."""
    if view == "exactly" or chart.is_yes_no:
        return chart.labels
    if view == "at least":
        return [Figure(band.lowest, "exact").shown for band in chart.bands]
    # The last band of an endless roll has no top to run to.
    bands = chart.bands[:-1] if chart.or_more and len(chart.bands) > 1 else chart.bands
    return [Figure(band.highest, "exact").shown for band in bands]


def _caption(series: Series) -> str:
    figures = {"mean": series.mean, "std dev": series.deviation}
    said = ", ".join(f"{name} {figure.shown}" for name, figure in figures.items() if figure)
    return f"{said} (bounded)" if series.mean and series.mean.bounded else said


def charted(records: Records, chart: RollChart) -> Records:
    """Records with a row for each roll, spread to a row for each roll and label of their chart."""
    figures = ["mean", "deviation", "exactly", "at_least", "at_most"]
    rows: list[Row] = [
        [*row, label, each.mean or "", each.deviation or "", *(each.views[v][at] for v in _TITLES)]
        for row, each in zip(records.rows, chart.series, strict=True)
        for at, label in enumerate(chart.labels)
    ]
    return Records([*records.columns, "result", *figures], [*records.figures, *figures], rows)


def report(rolls: Mapping[str, Distribution]) -> Report:
    """The report of several rolls, with no body: `blocks` makes that, once the view is known."""

    def data() -> dict[str, Any]:
        odds.check_listing(rolls.values())
        each = ({"name": name, **odds.data_of(r, statistics(r))} for name, r in rolls.items())
        return {"rolls": each}

    def records() -> Records:
        odds.check_listing(rolls.values())
        rows: Iterator[Row] = (
            [name, Figure(value), Figure(chance), "yes" if or_more else ""]
            for name, roll in rolls.items()
            for value, chance, or_more in odds.outcomes(roll)
        )
        return Records(["roll", "value", "probability", "or_more"], ["value", "probability"], rows)

    return Report(
        words.shorten(f"Odds of {words.listing(list(rolls))}"),
        [f"{len(rolls):,} rolls side by side." if len(rolls) > 1 else "One roll."],
        [(name, said) for name, roll in rolls.items() if (said := origin_of(roll).reading)],
        tuple,
        data,
        records,
        caveats(rolls),
    )
