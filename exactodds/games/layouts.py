"""The layouts of a game's unknown faces, and means under each of them.

Four unknown faces, each one of five, have 70 layouts. But to `strike // 2` all that matters is how
many of them show a strike, which leaves 5 to work out.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import lcm, prod
from operator import add, mul, sub
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.convolution import multisets
from exactodds.core.distribution import Distribution, add_up, table_of
from exactodds.core.numerals import Number, ratio
from exactodds.core.origin import Cutoff
from exactodds.core.symbols import Symbols
from exactodds.decisions.verdict import Span
from exactodds.games.measure import Measure, Vector
from exactodds.games.model import Die, Faces
from exactodds.games.pools import GamePool

# The faces taken for the unknown ones, by the die that owns them.
Layout: TypeAlias = Mapping[str, Faces]
# A view gives the part of a face that an expression depends on.
View: TypeAlias = Callable[[Symbols], Vector]

WHAT = "trying every layout of the unknown faces"
PAIR_TIME = 900


class Layouts:
    """One layout of some dice for each class that the `views` can tell apart, in a fixed order."""

    def __init__(self, dice: Iterable[Die], views: Sequence[View]) -> None:
        self.views = views
        # A special die goes with the kind that it replaces, whose unknown faces it may share.
        kinds: dict[str, list[Die]] = {}
        for die in dice:
            kinds.setdefault(die.standard, []).append(die)
        self.by_kind = {kind: self._distinct(own) for kind, own in kinds.items()}
        self.count = prod(map(len, self.by_kind.values()))
        self.owners = {owner for own in self.by_kind.values() for owner in own[0]}

    def __iter__(self) -> Iterator[Layout]:
        return map(joined, product(*self.by_kind.values()))

    def _distinct(self, dice: Iterable[Die]) -> list[Layout]:
        views, choices = self.views, {}
        for unknown in dict.fromkeys(die.unknown for die in dice if die.unknown):
            faces = {tuple(view(face) for view in views): face for face in unknown.could_be}
            size = len(unknown.placeholder)
            limits.check(WHAT, time=multisets(len(faces), size) * (size + 10) * 10**4)
            every = combinations_with_replacement(faces.values(), size)
            choices[unknown.owner] = {face_class(each, views): each for each in every}.values()
        limits.check(WHAT, time=prod(map(len, choices.values())) * 10**5)
        return [dict(zip(choices, picks, strict=True)) for picks in product(*choices.values())]


def face_class(faces: Faces, views: Iterable[View]) -> Hashable:
    return tuple(tuple(sorted(map(view, faces))) for view in views)


def joined(layouts: Iterable[Layout]) -> Layout:
    return {owner: faces for layout in layouts for owner, faces in layout.items()}


def laid_out(pool: GamePool, layout: Layout) -> GamePool:
    return tuple((die.laid_out(layout), count) for die, count in pool)


class Means(NamedTuple):
    """Each pool's mean under each layout, as whole numbers to be divided by `scale`."""

    rows: Mapping[str, Sequence[int]]
    scale: int
    # Where explosions were stopped, if any mean is not exact.
    bound: Cutoff | None = None

    @staticmethod
    def bounded(rows: Mapping[str, Sequence[tuple[Number, Cutoff | None]]]) -> Means:
        """Means from rows of pairs: a mean, and where its roll was stopped."""
        means = Means.of({name: [mean for mean, _ in row] for name, row in rows.items()})
        return means._replace(bound=loosest(cut for row in rows.values() for _, cut in row))

    @staticmethod
    def of(rows: Mapping[str, Sequence[Number]]) -> Means:
        scale = lcm(*{mean.denominator for row in rows.values() for mean in row})
        return Means({name: [_times(scale, m) for m in row] for name, row in rows.items()}, scale)

    @staticmethod
    def together(rows: Mapping[str, tuple[Sequence[int], int]]) -> Means:
        """Means from rows that each have a scale of their own."""
        scale = lcm(*(own for _, own in rows.values()))
        return Means(
            {k: [n * (scale // own) for n in row] for k, (row, own) in rows.items()}, scale
        )

    def at(self, places: Sequence[int]) -> Means:
        return self._replace(rows={k: [row[at] for at in places] for k, row in self.rows.items()})

    def merged(self) -> tuple[Means, list[int]]:
        """The means with like columns kept once, and the new place of each column."""
        kept: dict[tuple[int, ...], int] = {}
        places = [kept.setdefault(c, len(kept)) for c in zip(*self.rows.values(), strict=True)]
        rows = dict(zip(self.rows, zip(*kept, strict=True), strict=True))
        return self._replace(rows=rows), places

    def plus(self, weight: Number, other: Means) -> Means:
        factor = Fraction(weight, other.scale)
        scale = lcm(self.scale, factor.denominator)
        own, theirs = scale // self.scale, _times(scale, factor)
        pairs = {name: zip(row, other.rows[name], strict=True) for name, row in self.rows.items()}
        rows = {name: [own * a + theirs * b for a, b in row] for name, row in pairs.items()}
        return Means(rows, scale, loosest([self.bound, other.bound]))

    def gaps(self, option: str, other: str) -> list[int]:
        return list(map(sub, self.rows[option], self.rows[other]))

    def span(self, row: Sequence[int]) -> Span:
        return Fraction(min(row), self.scale), Fraction(max(row), self.scale)


def loosest(cutoffs: Iterable[Cutoff | None]) -> Cutoff | None:
    return max(filter(None, cutoffs), key=lambda each: each.beyond, default=None)


def _times(scale: int, number: Number) -> int:
    return number.numerator * (scale // number.denominator)


def means_of_one_roll(measure: Measure, pools: Mapping[str, GamePool], layouts: Layouts) -> Means:
    """Each kind of die is rolled apart, once for each class of its own layouts."""
    pairs = prod(measure.most_outcomes(die.faces, n) for die, n in next(iter(pools.values())))
    limits.check(WHAT, time=pairs * PAIR_TIME * len(next(iter(layouts.by_kind.values()))))
    kinds = [_rolls_of_kind(measure, kind, own, pools) for kind, own in layouts.by_kind.items()]
    means = _every_mean([rolls for rolls, _ in kinds], measure)
    rows = {name: product(*(places[name] for _, places in kinds)) for name in pools}
    scale = lcm(*{mean.denominator for mean in means.values()})
    whole = {key: _times(scale, mean) for key, mean in means.items()}
    return Means({name: [whole[each] for each in row] for name, row in rows.items()}, scale)


def _rolls_of_kind(
    measure: Measure, kind: str, layouts: Sequence[Layout], pools: Mapping[str, GamePool]
) -> tuple[list[Distribution], dict[str, list[int]]]:
    """The different rolls of one kind of die; and by pool, which it makes under each layout."""
    own = {name: tuple(t for t in pool if t[0].standard == kind) for name, pool in pools.items()}
    places = {dice: list[int]() for dice in own.values()}
    rolls, known = list[Distribution](), dict[Hashable, int]()
    for dice, found in places.items():
        with limits.Loop(WHAT, layouts, each=10**5) as turns:
            for laid in (laid_out(dice, layout) for layout in turns):
                key = tuple((face_class(d.faces, [measure.vector]), d.is_deck, n) for d, n in laid)
                found.append(known.setdefault(key, len(rolls)))
                if found[-1] == len(rolls):
                    rolls.append(roll := measure.joint(laid))
                    size = len(table_of(roll)[0]) * (200 + roll.total.bit_length() // 8)
                    limits.check(WHAT, memory=size * len(layouts) * len(places))
    return rolls, {name: places[dice] for name, dice in own.items()}


def _every_mean(
    joints: Sequence[Sequence[Distribution]], measure: Measure
) -> dict[tuple[int, ...], Fraction]:
    """The mean for every choice of one joint from each list.

    A mean is linear in the last joint, so the worth of each outcome there is found once for all.
    """
    *others, lasts = joints
    support = list({vector: None for joint in lasts for vector in table_of(joint)[0]})
    means = {}
    choices = list(product(*(range(len(kind)) for kind in others)))
    with limits.Loop(WHAT, choices, each=len(lasts) * len(support) * 200) as turns:
        for choice in turns:
            chosen = [(kind[index], 1) for kind, index in zip(others, choice, strict=True)]
            first = add_up(chosen) if chosen else measure.joint([])
            vectors, weights = table_of(first)
            each = PAIR_TIME + first.total.bit_length() // 4
            limits.check(WHAT, time=len(vectors) * len(support) * each)
            worth = {}
            for last in support:
                limits.check(WHAT)
                totals = (tuple(map(add, vector, last)) for vector in vectors)
                worth[last] = sum(map(mul, weights, map(measure.mean_at, totals)))
            for index, joint in enumerate(lasts):
                outcomes, shares = table_of(joint)
                total = sum(map(mul, shares, map(worth.__getitem__, outcomes)))
                bottom = total.denominator * first.total * joint.total
                means[*choice, index] = ratio(total.numerator, bottom)
    return means
