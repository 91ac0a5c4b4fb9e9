"""The report of an AnyDice program's outputs, and what is said of a depth that cut them short."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactodds import limits
from exactodds.anydice.output import Cut, Output
from exactodds.core import numerals
from exactodds.core.distribution import Distribution
from exactodds.core.extent import statistics
from exactodds.reports import odds
from exactodds.reports.model import Block, Chart, Figure, Records, Report, Row, Table
from exactodds.reports.outputs import Outputs, by_label, with_results
from exactodds.reports.roll_chart import root
from exactodds.reports.several_rolls import MOST_ROLLS
from exactodds.text import words

_MOST_NAMED = 4
# More cuts than this go in a table, with one note for each depth.
_MOST_CUT_NOTES = 4
_EMPTY_DIE = {"reading": "", "mean": None, "variance": None, "bounded": False, "outcomes": ()}
_CONSEQUENCES = {
    "explode depth": "A die that would explode again stays as it is.",
    "maximum function depth": "A deeper call gives the empty die.",
}


def report(outputs: Outputs) -> Report:
    labelled = by_label(outputs)
    rolls = with_results(outputs)
    lone = odds.report(*rolls.values()) if len(outputs) == len(rolls) == 1 else None
    return Report(
        words.shorten(f"Odds of {_some(list(labelled))}"),
        lone.lead if lone else _lead(labelled, rolls),
        [("Output", next(iter(labelled))), *lone.facts] if lone else [],
        lambda: [*(lone.body() if lone else _summary(labelled)), *_table_of_cuts(labelled)],
        lambda: {"rolls": map(_data, _listable(outputs))},
        lambda: _records(by_label(_listable(outputs))),
        notes_on_cuts(outputs),
    )


def _some(labels: Sequence[str]) -> str:
    return words.listing(labels) if 0 < len(labels) <= _MOST_NAMED else f"{len(labels):,} outputs"


def _lead(labelled: Mapping[str, Output], rolls: Mapping[str, Distribution]) -> list[str]:
    if not labelled:
        return ["The program has no output.", "To see a value, write a line such as output 3d6."]
    means = [roll.mean() for roll in rolls.values()]
    shown = [Figure(mean).shown for mean in means]
    lead = f"The program gives {words.counted(len(labelled), 'output')}"
    if len(means) > _MOST_NAMED and min(means) < max(means):
        lead += f", with means from {Figure(min(means)).shown} to {Figure(max(means)).shown}"
    elif 1 < len(means) == len(labelled) <= _MOST_NAMED:
        lead += f", with means of {words.listing(shown)}"
    empty = [words.quote(label) for label in labelled if label not in rolls]
    remark = f"The empty die, which has no results, is given by {_some(empty)}."
    return [f"{lead}.", *([remark] if empty else [])]


def pictured(drawn: Report, outputs: Outputs) -> Report:
    """The report for a picture, which has no table: each output that is not charted gets a line."""
    charted = list(with_results(outputs))[:MOST_ROLLS]
    lines = [
        (label, "no results" if each.distribution is None else _in_a_line(each.distribution))
        for label, each in by_label(outputs).items()
        if label not in charted
    ]
    drawn = drawn._replace(facts=[*drawn.facts, *lines])
    blank = Chart("Chance of each result", ["no results"], {"": [0]})
    return drawn if charted else drawn._replace(body=lambda: [blank])


def _in_a_line(roll: Distribution) -> str:
    mean, deviation, lowest, highest = (figure.shown for figure in _figures(roll))
    return f"mean {mean}, std dev {deviation}, from {lowest} to {highest}"


def _figures(roll: Distribution) -> list[Figure]:
    ends = (Figure(end, "exact") for end in (min(roll.weights), max(roll.weights)))
    return [Figure(roll.mean()), root(roll.variance(), bounded=False), *ends]


def _summary(labelled: Mapping[str, Output]) -> list[Block]:
    with limits.Loop("summing up these outputs", labelled) as labels:
        rows: list[Row] = [
            [label, *(["none"] * 4 if roll is None else _figures(roll))]
            for label in labels
            for roll in [labelled[label].distribution]
        ]
    return [Table(["Output", "Mean", "Std dev", "Lowest", "Highest"], rows)] if rows else []


def _cuts_in(labelled: Mapping[str, Output]) -> list[tuple[str, Cut]]:
    return [(label, cut) for label, output in labelled.items() for cut in output.cuts]


def _chance(chance: Fraction) -> str:
    """A cut's chance as text. A rare one gets an exponent, as two decimals would show it as 0."""
    figure = Figure(chance, "chance")
    shown = numerals.scientific(chance) if 0 < chance < Fraction(1, 10_000) else figure.shown
    return f"{shown} ({figure.fraction})" if figure.fraction else shown


def note_on(label: str, cut: Cut) -> str:
    return _note(f"{words.quote(label)} short, with a chance of {_chance(cut.chance)}", [cut])


def _note(what: str, cuts: Sequence[Cut]) -> str:
    """The note on some cuts, all of which are by one setting at one value."""
    depth, value = cuts[0].depth, cuts[0].value
    endless = list(dict.fromkeys(cut.endless for cut in cuts if cut.endless))
    fix = f'To go deeper, put set "{depth}" to {max(2 * value, 2)} first.'
    if endless:
        forms = words.listing(endless[:3], "or")
        fix = f"In the notation of exactodds, {forms} has no such limit."
    return f"The {depth} of {value} cut {what}. {_CONSEQUENCES[depth]} {fix}"


def notes_on_cuts(outputs: Outputs) -> list[str]:
    cuts = _cuts_in(by_label(outputs))
    if len(cuts) <= _MOST_CUT_NOTES:
        return [note_on(label, cut) for label, cut in cuts]
    by_setting: dict[tuple[str, int], list[tuple[str, Cut]]] = {}
    for label, cut in cuts:
        by_setting.setdefault((cut.depth, cut.value), []).append((label, cut))
    return list(map(_note_on_several, by_setting.values()))


def _note_on_several(cuts: Sequence[tuple[str, Cut]]) -> str:
    label, worst = max(cuts, key=lambda pair: pair[1].chance)
    if (count := len(dict(cuts))) == 1:
        return note_on(label, worst)
    what = f"{count:,} outputs short, with a chance of up to {_chance(worst.chance)}"
    return _note(f"{what}, in {words.quote(label)}", [cut for _, cut in cuts])


def _table_of_cuts(labelled: Mapping[str, Output]) -> list[Block]:
    cuts = _cuts_in(labelled)
    if len(cuts) <= _MOST_CUT_NOTES:
        return []
    rows: list[Row] = [
        [label, f"{cut.depth} {cut.value}", _chance(cut.chance), cut.endless or ""]
        for label, cut in cuts
    ]
    return [Table(["Output", "Cut short by", "Chance", "Endless form"], rows, "What was cut short")]


def _listable(outputs: Outputs) -> Outputs:
    odds.check_listing(with_results(outputs).values())
    return outputs


def _data(output: Output) -> dict[str, Any]:
    roll = output.distribution
    figures = _EMPTY_DIE if roll is None else odds.data_of(roll, statistics(roll))
    return {"name": output.name, "cuts": [cut._asdict() for cut in output.cuts], **figures}


def _records(labelled: Mapping[str, Output]) -> Records:
    has_cuts = bool(_cuts_in(labelled))

    def rows() -> Iterator[Row]:
        for label, (_, roll, cuts) in labelled.items():
            said = "; ".join(f"{cut.depth} {cut.value}: {_chance(cut.chance)}" for cut in cuts)
            cut_cells = [said] if has_cuts else []
            if roll is None:
                yield [label, "", "", *cut_cells]
                continue
            for value, chance, _ in odds.outcomes(roll):
                yield [label, Figure(value), Figure(chance), *cut_cells]

    figures = ["value", "probability"]
    return Records(["roll", *figures, *(["cut"] if has_cuts else [])], figures, rows())
