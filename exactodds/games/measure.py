"""An expression over a game's totals, read along the few axes that it can tell apart."""

from collections import Counter
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import filterfalse, product, starmap
from math import prod
from operator import add, itemgetter, mul

from exactodds import limits
from exactodds.core.convolution import WeightTable, multisets, weight_bits
from exactodds.core.distribution import Distribution, add_up, die, table_of
from exactodds.core.numerals import Number, ratio
from exactodds.decisions.goal import Worth, mean_worth
from exactodds.games.model import Die, Faces
from exactodds.games.pools import GamePool
from exactodds.mechanics.deck import deck, hand_total
from exactodds.notation.calculator import Calculator, mapped
from exactodds.notation.function import Function, function_of
from exactodds.notation.linear import project
from exactodds.notation.speeding import Columns, columns_of
from exactodds.notation.syntax import Name, Node, has_dice

Vector = tuple[Number, ...]

_WHAT = "weighing every pool"


class Measure:
    """To `max(0, hit - evade)`, all that matters of a roll is one axis: `hit - evade`."""

    def __init__(self, node: Node, symbols: Iterable[str]) -> None:
        projection = project(node, set(symbols))
        self._node, self._axes, self.forms = projection.node, projection.axes, projection.forms
        self.axes_of = projection.vector
        self.vector = cache(self.axes_of)
        self.mean_at = cache(self._mean_at)

    @cached_property
    def _function(self) -> Function | None:
        return None if has_dice(self._node) else function_of(self._node, self._axes)

    @cached_property
    def _columns(self) -> Columns | None:
        return columns_of(self._node, self._axes)

    @property
    def is_sure(self) -> bool:
        """Whether the expression has no dice of its own, and a value for every roll."""
        return self._columns is not None

    def joint(self, pool: Iterable[tuple[Die, int]]) -> Distribution:
        """The distribution of the axes, over one roll of a pool."""
        terms = [
            (hand_total(deck(Counter(map(self.vector, each.faces))).draw(count)), 1)
            if each.is_deck
            else (die(*map(self.vector, each.faces)), count)
            for each, count in pool
        ]
        # Dice that show nothing on these axes are quick to add, but still lengthen every weight.
        bits = sum(weight_bits(roll.total, count) for roll, count in terms)
        limits.check("adding up these dice", time=limits.product_time(bits, bits))
        return add_up(terms) if terms else die((0,) * len(self._axes))

    def most_outcomes(self, faces: Faces, count: int) -> int:
        vectors = set(map(self.vector, faces))
        box = prod(int(max(axis) - min(axis)) * count + 1 for axis in zip(*vectors, strict=True))
        return min(box, multisets(len(vectors), count))

    def of(self, joint: Distribution, calculator: Calculator | None = None) -> Distribution:
        """The expression's distribution, from that of the axes."""
        if self._columns and not joint.cutoff:
            vectors, scale = table_of(joint)[0], self._columns.scale
            values = dict(zip(vectors, self._columns.scaled_values(vectors), strict=True))
            roll = joint.map(values.__getitem__)
            return roll if scale == 1 else roll.map(lambda value: Fraction(value, scale))
        if self._function:
            return mapped(joint, self._function, self._node)
        return self._rolled_on(joint, calculator or Calculator())

    def means(self, pools: Collection[GamePool]) -> list[Fraction]:
        """Each pool's mean, if `is_sure`. An outcome that pools share is scored once."""
        assert self._columns
        if isinstance(self._node, Name):
            return [self._mean_total(pool) for pool in pools]
        values: dict[Vector, Number] = {}
        means = []
        with limits.Loop(_WHAT, pools) as turns:
            for vectors, weights in map(self._outcomes, turns):
                new = list(filterfalse(values.__contains__, vectors))
                values.update(zip(new, self._columns.scaled_values(new), strict=True))
                total = sum(map(mul, weights, map(values.__getitem__, vectors)))
                bottom = total.denominator * sum(weights) * self._columns.scale
                means.append(ratio(total.numerator, bottom))
        return means

    def _outcomes(self, pool: GamePool) -> WeightTable:
        """The outcomes of `joint`, in any order.

        Dice that share no axis, as attack and defence often do, are added up apart. To pair
        their totals is much quicker than to multiply polynomials in all the axes.
        """
        groups: dict[frozenset[int], GamePool] = {}
        for each, count in pool:
            axes = {at for face in each.faces for at, n in enumerate(self.vector(face)) if n}
            linked = [group for group in groups if group & axes]
            dice = [term for group in linked for term in groups.pop(group)]
            if axes:
                groups[frozenset(axes.union(*linked))] = (*dice, (each, count))
        if len(groups) < 2:
            return table_of(self.joint(*groups.values() or [()]))
        joints, width = list(map(self.joint, groups.values())), len(self._axes)
        vectors, weights = zip(*map(table_of, joints), strict=True)
        size, bits = prod(map(len, weights)), sum(each.total.bit_length() for each in joints)
        time = size * (1000 + limits.product_time(bits, bits // 4))
        limits.check(_WHAT, time=time, memory=size * (300 + 16 * width + bits // 7))
        # Each group's vector is laid after the last, and each axis is then read from its group's.
        places = {at: n * width + at for n, group in enumerate(groups) for at in group}
        picked = itemgetter(*(places.get(at, at) for at in range(width)))
        rows = reduce(lambda some, more: list(starmap(add, product(some, more))), vectors)
        return list(map(picked, rows)), list(map(prod, product(*weights)))

    def _mean_total(self, pool: GamePool) -> Fraction:
        """The mean of a lone axis is the sum of its means on each die or card."""
        top: Number = 0
        bottom = 1
        for each, count in pool:
            own = count * sum([self.axes_of(face)[0] for face in each.faces])
            top, bottom = top * len(each.faces) + own * bottom, bottom * len(each.faces)
        return Fraction(top, bottom)

    def _rolled_on(self, joint: Distribution, calculator: Calculator) -> Distribution:
        def roll(vector: Vector) -> Distribution:
            return calculator.roll(self._node, dict(zip(self._axes, vector, strict=True)))

        return calculator.follow(lambda: joint, roll)

    def worth_at(self, vector: Vector, depth: int | None = None) -> Worth:
        """The expression's value on these axes; a roll, if it has dice of its own."""
        if self._function:
            worth: Worth = self._function(vector)
            return worth
        return self._rolled_on(die(vector), Calculator(depth))

    def _mean_at(self, vector: Vector, depth: int | None = None) -> Number:
        return mean_worth(self.worth_at(vector, depth))
