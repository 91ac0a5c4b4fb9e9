"""Every candidate's figures, as means over the situations, and the candidates in order of miss."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from time import process_time_ns
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.origin import Cutoff
from exactodds.games.layouts import Means, loosest
from exactodds.games.model import Value
from exactodds.search.means import Scores
from exactodds.search.space import Space
from exactodds.search.targets import Target
from exactodds.search.tuning import Tuned

Values: TypeAlias = Mapping[str, Value]
# Given the candidates' values and a situation, each target's scores under every layout.
Measuring: TypeAlias = Callable[[Values, Values], Sequence[Scores]]

_WHAT = "trying every candidate"
# The least time in which a question is read.
READING_TIME = 250 * limits.MICROSECOND
_PATIENCE = 2 * limits.SECOND


class Ranked(NamedTuple):
    candidates: list[Tuned]
    told_apart: int
    # By the target's text, the figure nearest to it.
    nearest: dict[str, Fraction]
    bound: Cutoff | None


def ranked(
    space: Space, situations: Sequence[Values], targets: Sequence[Target], measure: Measuring
) -> Ranked:
    """Of equal misses, the least sum of gaps comes first, and then the nearest to mid-range."""
    texts, share = [target.text for target in targets], Fraction(1, len(situations))
    layouts = [dict(layout) for layout in space.layouts]
    by_figures: dict[tuple[Fraction, ...], list[tuple[Values, int]]] = {}
    apart: dict[Hashable, int] = {}
    bound = None
    with limits.Loop(_WHAT, range(space.choice_count)) as turns:
        for _, values in zip(turns, _paced(space), strict=True):
            with limits.Loop(_WHAT, situations) as each:
                found = [measure(values, situation) for situation in each]
            every = [scores for own in found for scores in own]
            apart[tuple(scores.question for scores in every)] = len(
                set(zip(*(scores.places for scores in every), strict=True))
            )
            bound = loosest([bound, *(scores.means.bound for scores in every)])
            totals = [_mean_of(own, share) for own in zip(*found, strict=True)]
            alike: dict[tuple[int, ...], list[tuple[Values, int]]] = {}
            for place, row in enumerate(zip(*(total.rows[""] for total in totals), strict=True)):
                alike.setdefault(row, []).append((values, place))
            for row, own in alike.items():
                figures = tuple(Fraction(n, t.scale) for n, t in zip(row, totals, strict=True))
                by_figures.setdefault(figures, []).extend(own)

    def order(figures: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        limits.check(_WHAT)
        pairs = list(zip(targets, figures, strict=True))
        misses = [target.miss(figure) for target, figure in pairs]
        off_centre = (abs(2 * f - t.low - t.high) / ((t.high - t.low) or 1) for t, f in pairs)
        return max(misses), sum(misses, Fraction()), sum(off_centre, Fraction())

    candidates = []
    orders = ((order(figures), figures, own) for figures, own in by_figures.items())
    for (miss, *_), figures, own in sorted(orders, key=lambda each: each[0]):
        named = dict(zip(texts, figures, strict=True))
        candidates += [Tuned(values, layouts[place], named, miss) for values, place in own]
    columns = zip(targets, zip(*by_figures, strict=True), strict=True)
    nearest = {target.text: min(dict.fromkeys(own), key=target.miss) for target, own in columns}
    return Ranked(candidates, sum(apart.values()), nearest, bound)


def _paced(space: Space) -> Iterator[Values]:
    """Each choice of values. A search that cannot finish at its pace is refused within seconds."""
    began = 0
    for done, choice in enumerate(product(*space.values.values())):
        # The first choice does work that the others share, so says nothing of the pace.
        if done < 2:
            began = process_time_ns()
        elif (spent := process_time_ns() - began) > _PATIENCE:
            limits.check(_WHAT, time=spent * space.choice_count // (done - 1))
        yield dict(zip(space.values, choice, strict=True))


def _mean_of(situations: Sequence[Scores], share: Fraction) -> Means:
    total = Means({"": [0] * len(situations[0].places)}, 1)
    for scores in situations:
        total = total.plus(share, scores.figures())
    return total
