"""One roll or several along one axis: the chances of exactly, at least and at most each result."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.distribution import (
    Distribution,
    is_endless,
    is_numeric,
    mixture,
    origin_of,
    table_of,
)
from exactodds.core.extent import horizon, statistics
from exactodds.core.numerals import ratio, square_root
from exactodds.core.origin import VARIANCE_ERROR
from exactodds.decisions.comparison import Comparison
from exactodds.decisions.verdict import Verdict, subject_of
from exactodds.reports import phrases
from exactodds.reports.model import Figure
from exactodds.reports.odds import Band, bands_of
from exactodds.reports.outputs import Outputs, with_results

View: TypeAlias = Literal["exactly", "at least", "at most"]


class Series(NamedTuple):
    """One roll on a chart. Its mean or deviation is None if unproven or meaningless."""

    name: str
    mean: Figure | None
    deviation: Figure | None
    views: Mapping[View, Sequence[Figure]]


class RollChart(NamedTuple):
    """Rolls on one axis. For a label like `10 to 19`, "at least" is from 10 and "at most" is to 19.

    The last label of an endless roll, as `30 or more`, stands for all the results from there on.
    """

    labels: Sequence[str]
    series: Sequence[Series]
    bands: Sequence[Band]
    or_more: bool
    is_yes_no: bool


def rolls_of(result: object) -> Mapping[str, Distribution]:
    """The rolls in a result: a lone roll, a program's outputs, or those that a verdict compares."""
    if isinstance(result, Outputs):
        return with_results(result)
    if isinstance(result, Distribution):
        return {origin_of(result).text or "The roll": result}
    subject = subject_of(result) if isinstance(result, Verdict) else None
    return subject.rolls if isinstance(subject, Comparison) else {}


def roll_chart(rolls: Mapping[str, Distribution]) -> RollChart | None:
    """The chart of these rolls; None if there are no rolls, or if any is not of numbers."""
    if not rolls or not all(map(is_numeric, rolls.values())):
        return None
    cap = max(map(horizon, rolls.values()))
    finite = {name: roll.capped(cap) if is_endless(roll) else roll for name, roll in rolls.items()}
    or_more = any(map(is_endless, rolls.values()))
    axis = bands_of(mixture([(roll, 1) for roll in finite.values()]), or_more=or_more)
    is_yes_no = all(origin_of(roll).yes_no for roll in rolls.values())
    labels = [("yes" if band.lowest else "no") if is_yes_no else band.label for band in axis]
    with limits.Loop("this chart", rolls) as names:
        series = [_series(name, rolls[name], finite[name], axis) for name in names]
    return RollChart(labels, series, axis, or_more, is_yes_no)


def _series(name: str, roll: Distribution, finite: Distribution, axis: Sequence[Band]) -> Series:
    values, weights = table_of(finite)
    running, total = [0, *accumulate(weights)], finite.total
    below = [running[bisect_left(values, band.lowest)] for band in axis]
    up_to = [running[bisect_right(values, band.highest)] for band in axis]
    limits.check("this chart", time=3 * len(axis) * limits.gcd_time(total.bit_length()))

    def chances(shares: Iterable[int]) -> list[Figure]:
        return [phrases.score(ratio(share, total), True, bounded=roll.cutoff) for share in shares]

    views: dict[View, list[Figure]] = {
        "exactly": chances(high - low for low, high in zip(below, up_to, strict=True)),
        "at least": chances(total - low for low in below),
        "at most": chances(up_to),
    }
    known, is_yes_no = statistics(roll), origin_of(roll).yes_no
    if known.mean is None:
        return Series(name, None, None, views)
    mean = phrases.score(known.mean, is_yes_no, bounded=known.cutoff)
    # The deviation's error is at most the variance's over the deviation, so a small one is unsure.
    error = known.errors.variance or 0
    if is_yes_no or known.variance is None or (error / VARIANCE_ERROR) ** 2 > known.variance:
        return Series(name, mean, None, views)
    return Series(name, mean, root(known.variance, bounded=bool(known.cutoff)), views)


def root(square: Fraction, *, bounded: bool) -> Figure:
    """A square root. A rounded one is marked as bounded, so that no format calls it exact."""
    value = square_root(square)
    return Figure(value, bounded=bounded or value * value != square)
