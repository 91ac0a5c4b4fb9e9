"""A distribution's report."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core.chances import unproven
from exactodds.core.convolution import common_step
from exactodds.core.distribution import Distribution, is_numeric, origin_of, table_of
from exactodds.core.extent import RARE, Statistics, listing, statistics
from exactodds.core.numerals import Number, brief, decimal, ratio, supported
from exactodds.core.origin import VARIANCE_ERROR, OtherReading
from exactodds.reports import phrases
from exactodds.reports.model import Block, Chart, Figure, Paragraph, Records, Report, Row, Table
from exactodds.sentences import Input, first_of, say

_MOST_ROWS = 60
_SUMMARY_ROWS = 20


class Band(NamedTuple):
    """A row of the table: one outcome, or several in a summary."""

    label: str
    lowest: Number
    highest: Number
    chance: Fraction


def bands(roll: Distribution) -> list[Band]:
    finite, or_more = listing(roll)
    return bands_of(finite, or_more=or_more)


def bands_of(finite: Distribution, *, or_more: bool) -> list[Band]:
    """A finite roll's bands. If `or_more`, the last band stands for all higher outcomes too."""
    values, weights = table_of(finite)
    groups = [[index] for index in range(min(len(values), _MOST_ROWS + 1))]
    if len(values) > _MOST_ROWS:
        low, high = finite.quantile(RARE * 10), finite.quantile(1 - RARE * 10)
        width = _round_width(Fraction(high - low) / _SUMMARY_ROWS, common_step(values[:100]))

        def band(index: int) -> int:
            return int((min(max(values[index], low - width), high + width) - values[0]) // width)

        groups = [list(run) for _, run in groupby(range(len(values)), key=band)]
    found = []
    for group in groups:
        first, last = values[group[0]], values[group[-1]]
        label = _value(first) if first == last else f"{_value(first)} to {_value(last)}"
        if or_more and group is groups[-1]:
            label = f"{_value(first)} or more"
        chance = ratio(sum(weights[group[0] : group[-1] + 1]), finite.total)
        found.append(Band(label, first, last, chance))
    return found


def _value(value: Number) -> str:
    return Figure(value, "exact").shown


def _round_width(least: Fraction, step: Number) -> Number:
    scale = step
    while scale * 10 < least:
        scale *= 10
    return next(scale * size for size in (1, 2, 5, 10) if scale * size >= least)


def _lead(roll: Distribution, known: Statistics) -> str:
    if known.mean is None and known.cutoff:
        return unproven("mean").message
    if known.mean is None:
        return "The chance of each outcome:"
    mean = phrases.score(known.mean, origin_of(roll).yes_no, bounded=known.cutoff)
    if other := other_reading(roll, known):
        what, second = "chance" if origin_of(roll).yes_no else "mean", other_figure(roll, other)
        return (
            f"The {what} is {mean}{_if_bounded(known)} {other.own_clause}, "
            f"but {second} {other.clause}."
        )
    if origin_of(roll).yes_no:
        # The error of a bounded chance must be too small to change the number of times.
        rare = 0 < known.mean < Fraction(1, 5) and 4 * (known.errors.mean or 0) < known.mean**2
        once = f", or about 1 time in {decimal(round(1 / known.mean))}" if rare else ""
        return f"The chance is {mean}{once}{_if_bounded(known)}."
    if roll.lowest == roll.highest and not roll.cutoff:
        return f"The result is always {_value(roll.lowest)}."
    top = "upward without end" if roll.highest is None else f"to {_value(roll.highest)}"
    reach = "" if roll.cutoff else f", and the result runs from {_value(roll.lowest)} {top}"
    return f"The mean is {mean}{_if_bounded(known)}{reach}."


def other_reading(roll: Distribution, known: Statistics) -> OtherReading | None:
    """The second meaning of the roll's text, if it has one with another mean."""
    find = origin_of(roll).other_reading
    return other if find and (other := find()) and other.mean != known.mean else None


def other_figure(roll: Distribution, other: OtherReading) -> Figure:
    return phrases.score(other.mean, origin_of(roll).yes_no, bounded=other.is_bounded)


def _if_bounded(known: Statistics) -> str:
    return " (bounded)" if known.cutoff else ""


def _left_out(known: Statistics) -> str:
    if known.mean is None or known.variance is not None:
        return ""
    way = first_of(say("; ", Input("depth", 10), " gives one"))
    return say("The variance is left out, as too few of its digits are proven", way, ".")


def notes_of(roll: Distribution, known: Statistics) -> list[str]:
    notes, left_out = list(origin_of(roll).notes), _left_out(known)
    if known.cutoff and roll.cutoff:
        notes.append(phrases.bounded(known.cutoff, rest=left_out))
    elif known.cutoff:
        rest = "The chances are exact." + (" " + left_out if left_out else "")
        notes.append(phrases.bounded(known.cutoff, "the mean and variance", rest))
    elif roll.cutoff and not is_numeric(roll):
        notes.append(phrases.bounded(roll.cutoff))
    elif roll.cutoff:
        rest = "The mean and variance are exact."
        notes.append(phrases.bounded(roll.cutoff, "listing every result", rest))
    return notes


def _body(roll: Distribution) -> list[Block]:
    if not is_numeric(roll):
        likeliest = sorted(roll.weights, key=roll.weights.__getitem__, reverse=True)
        chances = [roll.exactly(outcome) for outcome in likeliest[:_MOST_ROWS]]
        rows: list[Row] = [
            [str(o), Figure(c, "chance")] for o, c in zip(likeliest, chances, strict=False)
        ]
        title = f"The {_MOST_ROWS} likeliest of {len(likeliest):,}"
        title = title if len(likeliest) > _MOST_ROWS else ""
        return [Table(["Result", "Chance"], rows, title, bars=shares(chances))]
    parts = bands(roll)
    chances = [band.chance for band in parts]
    yes_no = origin_of(roll).yes_no
    labels = [("yes" if band.lowest else "no") if yes_no else band.label for band in parts]
    tails = list(accumulate(reversed(chances)))[::-1]
    columns = ["Result", "Chance", "At least"][: 2 if yes_no else 3]
    table: list[Row] = [
        [label, *(phrases.score(c, True, bounded=roll.cutoff) for c in pair[: len(columns) - 1])]
        for label, *pair in zip(labels, chances, tails, strict=True)
    ]
    blocks: list[Block] = [
        Chart("Chance of each result", labels, {"": chances}),
        Table(columns, table, bars=shares(chances)),
    ]
    if any(band.lowest != band.highest for band in parts):
        count = len(table_of(listing(roll).roll)[0])
        blocks.append(Paragraph(f"A summary of {count:,} results. JSON and CSV list every one."))
    return blocks


def shares(chances: Sequence[Fraction]) -> list[Fraction]:
    highest = max(chances)
    return [chance / highest for chance in chances]


def check_listing(rolls: Iterable[Distribution]) -> None:
    """Refuse if reducing and printing every chance of these rolls would take too long."""
    time = 0
    for roll in rolls:
        finite = listing(roll).roll
        bits = finite.total.bit_length()
        time += len(finite.weights) * (12_000 + bits * bits.bit_length() * 3 // 2)
    limits.check("listing every chance", time=time)


def outcomes(roll: Distribution) -> Iterator[tuple[Any, Fraction, bool]]:
    """Each outcome, its chance, and whether it stands for all higher ones too."""
    check_listing([roll])
    finite, or_more = listing(roll)
    values, weights = table_of(finite)
    last = len(values) - 1 if or_more else None
    shown = Fraction if is_numeric(roll) else str
    pairs = enumerate(zip(values, weights, strict=True))
    return ((shown(v), ratio(w, finite.total), index == last) for index, (v, w) in pairs)


def outcome_data(rows: Iterable[tuple[Any, Fraction, bool]]) -> Iterator[dict[str, Any]]:
    for value, chance, or_more in rows:
        yield {"value": value, "probability": chance, **({"or_more": True} if or_more else {})}


def data_of(roll: Distribution, known: Statistics) -> dict[str, Any]:
    origin = origin_of(roll)
    other = other_reading(roll, known)
    errors = {"mean_error": known.errors.mean, "variance_error": known.errors.variance}
    return {
        "reading": origin.reading,
        "mean": known.mean,
        "variance": known.variance,
        **phrases.bounded_data(known.cutoff or roll.cutoff, origin.depth),
        **({"exact_outcomes": not roll.cutoff} if known.cutoff or roll.cutoff else {}),
        **({"exact_mean": True} if origin.unstopped else {}),
        **(errors if known.cutoff else {}),
        **({"other_reading": {"when": other.clause, "mean": other.mean}} if other else {}),
        "outcomes": outcome_data(outcomes(roll)),
    }


def _records(roll: Distribution) -> Records:
    endless, cutoff = listing(roll).or_more, roll.cutoff
    rows: Iterator[Row] = (
        [
            Figure(value) if isinstance(value, Fraction) else value,
            Figure(chance, bounded=True, error=cutoff.beyond) if cutoff else Figure(chance),
            *(["yes" if more else ""] if endless else []),
        ]
        for value, chance, more in outcomes(roll)
    )
    figures = ["value", "probability"] if is_numeric(roll) else ["probability"]
    return Records(["value", "probability", *(["or_more"] if endless else [])], figures, rows)


def reading_of(roll: Distribution) -> list[tuple[str, str]]:
    reading = origin_of(roll).reading
    return [("Read as", reading)] if reading else []


def _exactly(roll: Distribution, known: Statistics) -> list[tuple[str, str]]:
    if known.mean is None:
        return []
    what = "the chance" if origin_of(roll).yes_no else "the mean"
    return phrases.exactly({what: Figure(known.mean, bounded=bool(known.cutoff))})


def report(roll: Distribution) -> Report:
    finite = listing(roll).roll
    size = len(table_of(finite)[0])
    figures = 4 * min(size, _SUMMARY_ROWS)
    limits.check("showing these chances", time=figures * limits.gcd_time(finite.total.bit_length()))
    origin, known = origin_of(roll), statistics(roll)
    facts = [*_exactly(roll, known), *reading_of(roll)]
    if known.variance and not origin.yes_no:
        error = known.errors.variance or 0
        rough = error > VARIANCE_ERROR and supported(known.variance, error)
        facts.append(("Variance", rough or str(Figure(known.variance, bounded=bool(known.cutoff)))))
        if not roll.cutoff:
            facts.append(("Median", brief(roll.quantile(Fraction(1, 2)))))
    return Report(
        f"Odds of {origin.text}" if origin.text else "Odds",
        [_lead(roll, known)],
        facts,
        lambda: _body(roll),
        lambda: data_of(roll, known),
        lambda: _records(roll),
        notes_of(roll, known),
        pieces=size,
    )
