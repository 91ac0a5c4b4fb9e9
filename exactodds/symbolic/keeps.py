"""Keeping or dropping a fixed number of n dice, as a few cases that keep and drop nothing.

Take the best two of n d6s. If the second best is a 4 and one die is above it, the two total 4 plus
a 5 or 6. The chance of that case is the chance that just one die is above 4, less the chance that
the others are then all below 4: n * (2/6) * ((4/6)^(n-1) - (3/6)^(n-1)). Dropping the two leaves
the sum of the others.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import NamedTuple

from exactodds import limits
from exactodds.core.distribution import Distribution, add_up, die, from_table, table_of
from exactodds.core.numerals import Number
from exactodds.symbolic import algebra
from exactodds.symbolic.algebra import Polynomial
from exactodds.symbolic.model import Source
from exactodds.symbolic.sequence import ExponentialSum

_WHAT = "this formula"


class Case(NamedTuple):
    """The pool is `total` plus the sum of `rest`. A negative `weight` takes back a double count."""

    weight: ExponentialSum
    total: Number
    rest: Source | None = None


class _Split(NamedTuple):
    """A case in which some dice are set aside, and all the others show a face of `others`.

    `ahead` of them beat the face `edge`, and `level` equal it.
    """

    weight: ExponentialSum
    edge: Number
    better: Distribution | None
    ahead: int
    level: int
    others: Distribution


def cases_of(source: Source) -> list[Case]:
    """The cases of a cut pool, valid once it has as many dice as are kept or dropped."""
    assert source.cut
    count, cases = source.cut.dice, []
    if source.cut.drop:
        for split in _splits(source):
            offset = source.offset - split.ahead - split.level
            rest = Source(split.others, source.slope, offset, source.name)
            cases.append(Case(split.weight, (split.ahead + split.level - count) * split.edge, rest))
        return cases
    weights: dict[Number, list[ExponentialSum]] = defaultdict(list)
    for split in _splits(source):
        ahead = add_up([(split.better, split.ahead)]) if split.better and split.ahead else die(0)
        with limits.Loop(_WHAT, ahead.weights.items(), each=50 * limits.MICROSECOND) as totals:
            for value, weight in totals:
                total = value + (count - split.ahead) * split.edge
                weights[total].append(split.weight.scaled(Fraction(weight, ahead.total)))
    return [Case(ExponentialSum.total(parts), total) for total, parts in weights.items()]


def _splits(source: Source) -> Iterator[_Split]:
    """The pool's rolls, split by the last face taken and the number of dice that beat that face."""
    assert source.cut
    count, whole = source.cut.dice, source.die.total
    faces = list(zip(*table_of(source.die), strict=True))[:: -1 if source.cut.highest else 1]
    each = (count**3 + len(faces) // 5 + 1) * 50 * limits.MICROSECOND
    with limits.Loop(_WHAT, range(len(faces)), each=each) as places:
        for place in places:
            edge, on_edge = faces[place]
            better, worse = _part(faces[:place]), _part(faces[place + 1 :])
            no_better = _part(faces[place:])
            assert no_better
            before = Fraction(sum(weight for _, weight in faces[:place]), whole)
            at = Fraction(on_edge, whole)
            for ahead in range(count if better else 1):
                weight = chance_aside(source, ahead, before**ahead, 1 - before)
                yield _Split(weight, edge, better, ahead, 0, no_better)
                # Take back the rolls with too few dice on the edge for it to be reached.
                for level in range(count - ahead if worse else 0):
                    assert worse
                    ways = -comb(ahead + level, level) * before**ahead * at**level
                    weight = chance_aside(source, ahead + level, ways, 1 - before - at)
                    yield _Split(weight, edge, better, ahead, level, worse)


def _part(faces: list[tuple[Number, int]]) -> Distribution | None:
    if not faces:
        return None
    values, weights = zip(*sorted(faces), strict=True)
    return from_table(list(values), list(weights), sum(weights))


def chance_aside(source: Source, aside: int, factor: Fraction, each: Fraction) -> ExponentialSum:
    """The chance factor * C(m, aside) * each^(m - aside), where the source has m dice."""
    ways: Polynomial = (factor * each ** (source.offset - aside),)
    for index in range(aside):
        term = (Fraction(source.offset - index, index + 1), Fraction(source.slope, index + 1))
        ways = algebra.times(ways, term)
    return ExponentialSum.of([(each**source.slope, ways)])
