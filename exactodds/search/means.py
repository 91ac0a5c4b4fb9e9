"""Means of several pools, term by term, and under every layout of the unknown faces.

A mean is linear. So terms that read different symbols need no joint distribution, and each tells
few layouts apart. With no steps to join a sequence's attacks, a total's mean is the sum of theirs.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import add
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff
from exactodds.games.evaluate import evaluate, means_under, one_roll, seen_by
from exactodds.games.layouts import WHAT, Layouts, Means, View, face_class, means_of_one_roll
from exactodds.games.measure import Measure
from exactodds.games.pools import GamePool
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.notation.binding import free_names
from exactodds.notation.linear import Linear, linear
from exactodds.notation.syntax import ZERO, Name, Node

Pools: TypeAlias = Mapping[str, GamePool]


class _Share(NamedTuple):
    """One roll that a term reads: what is measured, and each option's dice in that roll."""

    measure: Measure
    pools: Pools


class PoolMeans:
    """The means of any expressions on the same pools. Each term is worked out once."""

    def __init__(self, setup: Setup, pools: Pools) -> None:
        self._setup, self._pools = setup, pools
        self._known: dict[Node, list[Fraction]] = {}

    def is_sure(self, node: Node) -> bool:
        """Whether the expression is exact, and nothing but its size could have it refused."""
        parts = (_summands(self._setup, self._pools, term) for _, term in linear(node).terms)
        return _splits(self._setup, ZERO) and all(
            shares and all(each.measure.is_sure for each in shares) for shares in parts
        )

    def of(self, node: Node, names: Collection[str]) -> dict[str, Fraction]:
        """The means on the pools of these names."""
        if not self.is_sure(node):
            with limits.Loop("weighing every pool", names) as turns:
                return {n: evaluate(self._setup, self._pools[n], node).mean() for n in turns}
        constant, terms = linear(node)
        totals = [Fraction(constant)] * len(self._pools)
        for weight, term in terms:
            totals = [a + weight * b for a, b in zip(totals, self._of_term(term), strict=True)]
        return {n: total for n, total in zip(self._pools, totals, strict=True) if n in names}

    def _of_term(self, term: Node) -> list[Fraction]:
        if term not in self._known:
            shares = _summands(self._setup, self._pools, term)
            rows = [each.measure.means(each.pools.values()) for each in shares]
            self._known[term] = [reduce(add, column) for column in zip(*rows, strict=True)]
        return self._known[term]


def means_by_layout(
    setup: Setup, pools: Pools, nodes: Iterable[Node]
) -> tuple[Layouts, dict[Node, Means]]:
    """The layouts that the expressions tell apart, and each pool's means under each."""
    sums = {n: linear(n) if _splits(setup, n) else Linear(0, [(1, n)]) for n in nodes}
    views = {term: _views(setup, pools, term) for each in sums.values() for _, term in each.terms}
    dice = setup.dice_with(die for pool in pools.values() for die, _ in pool)
    if isinstance(setup, Attacks):
        dice = [setup.origins[d.name].die if d.name in setup.origins else d for d in dice]
    layouts = Layouts(dice, [view for own in views.values() for view in own])
    figures = layouts.count * len(pools)
    limits.check(WHAT, time=figures * (len(views) + 2) * 2000, memory=figures * 400)

    def added(constant: Number, weighted: Iterable[tuple[Number, Means]]) -> Means:
        start = [constant.numerator] * layouts.count
        total = Means(dict.fromkeys(pools, start), constant.denominator)
        for weight, means in weighted:
            total = total.plus(weight, means)
        return total

    found = {
        term: added(0, ((1, means_of_one_roll(*each, layouts)) for each in shares))
        for term in views
        if (shares := _summands(setup, pools, term))
    }
    if played := {term: own for term, own in views.items() if term not in found}:
        found |= _played(setup, pools, played, layouts)
    return layouts, {
        node: added(constant, ((weight, found[term]) for weight, term in weighted))
        for node, (constant, weighted) in sums.items()
    }


def _splits(setup: Setup, node: Node) -> bool:
    """Whether the expression's terms can be measured apart: no step chooses for their sum."""
    if isinstance(setup, Attacks):
        return not any(p.setup.steps or any(d.is_deck for d, _ in p.terms) for p in setup.parts)
    return one_roll(setup, node) is not None


def _shares(setup: Setup, pools: Pools, term: Node) -> list[_Share]:
    """The rolls that a term reads; none if steps have to be played."""
    if not isinstance(setup, Attacks):
        measure = one_roll(setup, term)
        return [_Share(measure, pools)] if measure else []
    read = set(map(Name, free_names(term))) if _splits(setup, term) else set()
    names = [Name(name) for name, total in setup.totals.items() if total in read]
    shares = []
    for name, (at, part) in product(names, enumerate(setup.parts)):
        if not (measure := one_roll(part.setup, part.setup.over_symbols(name))):
            return []
        shares.append(_Share(measure, _in_attack(setup, pools, at)))
    return shares


def _views(setup: Setup, pools: Pools, term: Node) -> list[View]:
    """The parts of a face that a term depends on."""
    if _splits(setup, term) and not free_names(term):
        return []
    return [each.measure.vector for each in _shares(setup, pools, term)] or [seen_by(setup, term)]


def _summands(setup: Setup, pools: Pools, term: Node) -> list[_Share]:
    """The shares of a term, if the term is their sum."""
    is_sum = isinstance(term, Name) or not isinstance(setup, Attacks)
    return _shares(setup, pools, term) if is_sum else []


def _in_attack(setup: Attacks, pools: Pools, at: int) -> Pools:
    origins = setup.origins
    return {
        name: tuple((origins[d.name].die, n) for d, n in pool if origins[d.name].attack == at)
        for name, pool in pools.items()
    }


def _played(
    setup: Setup, pools: Pools, views: Mapping[Node, Sequence[View]], layouts: Layouts
) -> dict[Node, Means]:
    """The means of the terms in `views`. A pool is played once for each class of its own faces."""
    terms, every = list(views), [view for own in views.values() for view in own]
    rows: dict[str, list[list[tuple[Number, Cutoff | None]]]] = {}
    for name, pool in pools.items():
        owners = _owners(setup, pool, layouts)
        keyed = [(tuple(face_class(each[o], every) for o in owners), each) for each in layouts]
        with limits.Loop(WHAT, dict(keyed).items(), each=limits.MILLISECOND) as turns:
            known = {key: means_under(layout, setup, pool, terms) for key, layout in turns}
        rows[name] = [known[key] for key, _ in keyed]
    return {
        term: Means.bounded({name: [means[at] for means in row] for name, row in rows.items()})
        for at, term in enumerate(terms)
    }


def _owners(setup: Setup, pool: GamePool, layouts: Layouts) -> set[str]:
    """The dice whose unknown faces play of this pool can show."""
    dice = setup.dice_with(die for die, _ in pool)
    return layouts.owners & {die.unknown.owner for die in dice if die.unknown}


class Lead(NamedTuple):
    """In one situation, the best option with a special die against the best without it."""

    with_die: str
    without: str
    # The score of `with_die` less that of `without`. The die wins if this is above 0.
    by: Fraction


class Scores(NamedTuple):
    """One target in one situation. `means` has a row for each option, or one row if no swap."""

    # Equal for two choices of values only if they come to the same question.
    question: Hashable
    means: Means
    # For each layout that is tried, its place in the rows.
    places: Sequence[int]
    # For `swap DIE`, the options with that die.
    with_die: tuple[str, ...] = ()

    def figures(self) -> Means:
        """The target's figure under each layout that is tried."""
        rows, scale = self.means.rows, self.means.scale
        if self.with_die:
            ours, others = (
                map(max, zip(*(rows[name] for name in side), strict=True)) for side in self._sides()
            )
            row, scale = [int(a > b) for a, b in zip(ours, others, strict=True)], 1
        else:
            row = list(*rows.values())
        return Means({"": row}, scale).at(self.places)

    def figure(self) -> Fraction:
        """The target's figure under the first layout."""
        figures = self.figures()
        return Fraction(figures.rows[""][0], figures.scale)

    def lead(self) -> Lead:
        """How the die fares under the first layout."""
        score = {name: row[self.places[0]] for name, row in self.means.rows.items()}
        ours, other = (max(side, key=score.__getitem__) for side in self._sides())
        return Lead(ours, other, Fraction(score[ours] - score[other], self.means.scale))

    def _sides(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.with_die, [name for name in self.means.rows if name not in self.with_die]
