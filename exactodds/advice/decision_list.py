"""Many cases, each with the actions that suit it, boiled down to a few lines read in order.

An action that suits many cases goes last, as "otherwise". Before it, each line is grown one test
at a time until all the cases that pass want one action. So the cases 1, 2 and 3, which want
"reroll", "keep" and "keep", become "if at most 1, reroll; otherwise keep". A set of cases is an
integer, with a bit for each.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, pairwise, product
from typing import Generic, NamedTuple, TypeVar

from exactodds import limits
from exactodds.core.numerals import Number

A = TypeVar("A", bound=Hashable)

_ENDINGS_TRIED = 3
_WHAT = "merging the policy's cases"


class Bound(NamedTuple):
    """A test: whether the value in one column is at least, or at most, so much."""

    column: int
    at_least: bool
    value: Number


class Line(NamedTuple, Generic[A]):
    bounds: tuple[Bound, ...]
    # None for the cases that no line had room for.
    action: A | None


def decision_list(
    cases: Sequence[Sequence[Number]],
    suits: Mapping[A, int],
    most_lines: int,
    usual: A | None = None,
) -> list[Line[A]]:
    """`suits` gives each action's cases. No two cases are the same, and each has an action.

    The list ends in the `usual` action, if one is given; else in whichever makes it shortest.
    """
    tests, everything = _tests(cases), (1 << len(cases)) - 1
    commonest = sorted(suits, key=lambda action: -suits[action].bit_count())[:_ENDINGS_TRIED]
    endings = commonest if usual is None else [usual]
    lists = [_ending_in(ending, tests, suits, everything, most_lines) for ending in endings]
    shortest = min(lists, key=lambda lines: (len(lines), sum(len(line.bounds) for line in lines)))
    # Neighbours with one action may come in any order, and a ladder of thresholds reads best.
    runs = groupby(shortest, key=lambda line: (line.action, bool(line.bounds)))
    return [line for _, run in runs for line in sorted(run, key=_rung)]


def _rung(line: Line[A]) -> list[tuple[int, Number]]:
    return [(bound.column, -bound.value) for bound in line.bounds]


def _ending_in(
    usual: A, tests: Mapping[Bound, int], suits: Mapping[A, int], left: int, most_lines: int
) -> list[Line[A]]:
    lines: list[Line[A]] = []
    while unusual := left & ~suits.get(usual, 0):
        if len(lines) == most_lines:
            return [*lines, Line((), None)]
        grown = {
            a: _grown(tests, left, suited, unusual)
            for a, suited in suits.items()
            if suited & unusual
        }
        action = max(grown, key=lambda a: ((grown[a][1] & unusual).bit_count(), -len(grown[a][0])))
        lines.append(Line(grown[action][0], action))
        left &= ~grown[action][1]
    return [*lines, Line((), usual)] if left else lines


def _tests(cases: Sequence[Sequence[Number]]) -> dict[Bound, int]:
    """Each test that tells some cases from others, and the cases that pass it."""
    tests: dict[int, Bound] = {}
    everything = (1 << len(cases)) - 1
    for column, values in enumerate(zip(*cases, strict=True)):
        limits.check(_WHAT, memory=len(tests) * len(cases) // 4)
        equal: dict[Number, int] = {}
        for place, value in enumerate(values):
            equal[value] = equal.get(value, 0) | 1 << place
        ordered, below = sorted(equal), 0
        for value, following in pairwise(ordered):
            below |= equal[value]
            tests.setdefault(below, Bound(column, False, value))
            tests.setdefault(everything ^ below, Bound(column, True, following))
    return {bound: passing for passing, bound in tests.items()}


def _grown(
    tests: Mapping[Bound, int], left: int, suited: int, wanted: int
) -> tuple[tuple[Bound, ...], int]:
    """Tests that only `suited` cases pass, many of them `wanted`; and the cases that do."""
    bounds: list[Bound] = []

    def passing(chosen: Sequence[Bound]) -> int:
        cases = left
        for bound in chosen:
            cases &= tests[bound]
        return cases

    while (cases := passing(bounds)) & ~suited:
        limits.check(_WHAT)
        merits = {}
        for bound, test in tests.items():
            good = (cases & test & suited & wanted).bit_count()
            bad = (cases & test & ~suited).bit_count()
            if good and cases & ~test:
                merits[bound] = Fraction(good, good + bad), good
        bounds.append(max(merits, key=merits.__getitem__))
    for bound in list(bounds):
        if not passing([other for other in bounds if other != bound]) & ~suited:
            bounds.remove(bound)
    return tuple(sorted(bounds)), passing(bounds)


def by_priority(items: Sequence[A], cases: Iterable[tuple[Sequence[A], Sequence[A]]]) -> list[A]:
    """The items in order of how many others each is mostly taken before.

    A case is the items that were taken in it, and those that were left.
    """
    before = Counter(pair for taken, left in cases for pair in product(taken, left))
    return sorted(items, key=lambda a: -sum(before[a, b] > before[b, a] for b in items))
