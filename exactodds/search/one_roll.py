"""Means of one roll under every layout, with the work shared between candidates.

The mean of `damage + burn * worth` is made of two means that `worth` does not touch, so those are
found once. And where one die has open faces, a mean is the average over that die's faces: six open
faces, each one of 12, have 12,376 layouts but need only 12 means.
"""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement, product
from operator import add, mul

from exactodds import limits
from exactodds.core.distribution import table_of
from exactodds.core.symbols import Symbols
from exactodds.games.evaluate import one_roll
from exactodds.games.layouts import PAIR_TIME, WHAT, Means
from exactodds.games.measure import Measure
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.notation.linear import linear
from exactodds.notation.syntax import Node
from exactodds.search.means import means_by_layout
from exactodds.search.space import Space

# So many figures are kept for a term that may come again.
FIGURES_KEPT = 2 * 10**6


class OneRoll:
    """A row has a mean for each of the space's layouts."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._terms: dict[Hashable, Means] = {}

    def means(self, setup: Setup, pools: Mapping[str, GamePool], node: Node) -> Means:
        """For a setup with no steps, in which only the dice that are tried have open faces."""
        constant, terms = linear(node)
        size, dice = self._space.layout_count, tuple(pools.items())
        total = Means(dict.fromkeys(pools, [constant.numerator] * size), constant.denominator)
        for weight, term in terms:
            if (means := self._terms.get((dice, term))) is None:
                if len(self._terms) * (size * len(pools) + 20) > FIGURES_KEPT:
                    self._terms.clear()
                means = self._terms[dice, term] = self._of_term(setup, pools, term)
            total = total.plus(weight, means)
        return total

    def _of_term(self, setup: Setup, pools: Mapping[str, GamePool], term: Node) -> Means:
        measure = one_roll(setup, term)
        if measure and all(sum(n for d, n in pool if d.unknown) < 2 for pool in pools.values()):
            return Means.together({n: self._by_face(measure, pool) for n, pool in pools.items()})
        classes, means = means_by_layout(setup, pools, [term])
        return means[term].at(self._space.places_in(classes))

    def _by_face(self, measure: Measure, pool: GamePool) -> tuple[list[int], int]:
        """The means of a pool with at most one open die, and what they must be divided by."""
        rest = measure.joint((die, n) for die, n in pool if not die.unknown)
        vectors, weights = table_of(rest)

        def mean_with(face: Symbols) -> Fraction:
            limits.check(WHAT, time=len(vectors) * PAIR_TIME)
            own = measure.vector(face)
            totals = (tuple(map(add, vector, own)) for vector in vectors)
            return Fraction(sum(map(mul, weights, map(measure.mean_at, totals))), rest.total)

        die = next((die for die, n in pool if die.unknown and n), None)
        if die is None or die.unknown is None:
            mean = mean_with(Symbols())
            return [mean.numerator] * self._space.layout_count, mean.denominator
        faces = {"known": die.known, "open": die.unknown.could_be}
        means = Means.of({part: list(map(mean_with, own)) for part, own in faces.items()})
        known, size = sum(means.rows["known"]), len(die.unknown.placeholder)
        sums = [known + sum(own) for own in combinations_with_replacement(means.rows["open"], size)]
        by_die = (
            sums if owner == die.unknown.owner else [0] * len(own)
            for owner, own in self._space.by_die.items()
        )
        return list(map(sum, product(*by_die))), means.scale * len(die.faces)
