"""An immutable distribution, and the ways to build one from others."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import gcd
from typing import Any, ClassVar, NoReturn

from exactodds import limits
from exactodds.core import backend, convolution, merging, outcomes, polynomial
from exactodds.core.chances import Chances
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import Number, as_number, as_whole
from exactodds.core.origin import NO_ORIGIN, Errors, Origin, caveats, shared
from exactodds.core.pacing import BATCH, paced
from exactodds.core.reach import ANYTHING, YES_OR_NO, ZERO, Reach, among
from exactodds.core.tracing import reach_among, shaped_like, traced
from exactodds.errors import ExactOddsError

_EVERY_OUTCOME = "going through every outcome"
_FOLLOWING_UP = "following up every outcome"


class Distribution(Chances, Drawable):
    """The exact chances of a roll's outcomes, from a mapping of outcome to exact weight.

    Outcomes are exact numbers, `Symbols`, tuples or any other hashable value. In arithmetic each
    operand is an independent roll, and `==` asks whether the chances are the same.
    """

    __slots__ = ()
    _endless: ClassVar[bool] = False
    # In how many directions the outcomes may go on without end.
    _open_ends: ClassVar[int] = 0

    def __init__(self, weights: outcomes.Weights) -> None:
        possible = outcomes.whole_weights(weights)
        if not possible:
            raise ExactOddsError("A die needs at least one face with a weight above 0.")
        if any(isinstance(outcome, Distribution) for outcome in possible):
            raise ExactOddsError(
                "A die cannot be an outcome.", "To roll it on some outcome, use then() or die()."
            )
        self._fill(*outcomes.arrange(possible), sum(possible.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._outcomes, self._weights, self._numeric, self._total, self._origin)

    def _labelled(self, origin: Origin) -> Distribution:
        return _restored(self._outcomes, self._weights, self._numeric, self._total, origin)

    def _followed_by(
        self, result: Distribution, change: Callable[[Reach], Reach] = lambda own: ANYTHING
    ) -> Distribution:
        """`result`, which follows from one throw of this roll, with the caveats of both."""
        if self._origin is NO_ORIGIN:
            return result
        sources = [(self, 1), (result, 1)]
        return derived(result, sources, lambda own, led: change(own) if self.cutoff else led)

    def map(self, function: Callable[[Any], Any]) -> Distribution:
        """The distribution of function(outcome). True and False become 1 and 0; a die is rolled."""
        pairs = zip(self._outcomes, self._weights, strict=True)
        if len(self._weights) <= BATCH:
            merged = merging.mapped(function, pairs)
        else:
            with paced(_EVERY_OUTCOME, pairs, len(self._weights)) as turns:
                merged = merging.mapped(function, turns)
        result = from_weights(merged, self._total)
        if self._origin is NO_ORIGIN:
            return result

        def change(own: Reach) -> Reach:
            if all(type(value) is bool for value in merged):
                return YES_OR_NO
            stand_in = shaped_like(self._outcomes[0], own)
            return traced(function, stand_in) if own.is_proven else ANYTHING

        return self._followed_by(result, change)

    def condition(self, holds: Callable[[Any], object]) -> Distribution:
        """The distribution given that holds(outcome) is true."""
        with paced(_EVERY_OUTCOME, self.weights.items(), len(self._weights)) as pairs:
            kept = {outcome: weight for outcome, weight in pairs if holds(outcome)}
        if not kept:
            raise ExactOddsError("No outcome meets the condition, so there is nothing left.")
        result = from_weights(kept)
        if self._origin is NO_ORIGIN:
            return result
        # The caveats are those of rolling again until the condition is met.
        rolls = Fraction(self._total, result._total)
        return derived(result, [(self, rolls)], lambda own: ANYTHING if own.degree else own)

    def then(self, follow: Callable[[Any], Any]) -> Distribution:
        """A roll that depends on this one: follow(outcome) gives a distribution or an outcome."""
        if len(self._weights) == 1:
            return self._followed_by(as_distribution(follow(self._outcomes[0])))
        parts, held, count = [], 0, len(self._weights)
        # High outcomes tend to cost most, so with them first a refusal comes at once.
        with limits.Loop(_FOLLOWING_UP, range(count)[::-1], each=limits.MICROSECOND) as places:
            for place in places:
                roll = as_distribution(follow(self._outcomes[place]))
                parts.append((roll, self._weights[place]))
                held += roll._footprint()
                limits.check(_FOLLOWING_UP, memory=held * count // len(parts))
        return self._followed_by(mixture(parts))

    def capped(self, highest: Number) -> Distribution:
        """The roll with every higher outcome counted as `highest`."""
        highest = as_number(highest, "The cap")
        stop = bisect_left(self._numbers(), highest)
        if stop == len(self._weights) and not self.cutoff:
            return self
        if stop == len(self._weights):
            return derived(self, [(self, 1)], among(highest).lower)
        below = self._weights[:stop]
        values, weights = [*self._outcomes[:stop], highest], [*below, self._total - sum(below)]
        return self._followed_by(from_table(values, weights, self._total), among(highest).lower)

    def times(self, count: int | Distribution) -> Distribution:
        """The sum of `count` independent rolls. The count may itself be rolled."""
        if isinstance(count, Distribution):
            rolls = count._mean() if self.cutoff else 1
            return derived(count._rolls_of(self), [(count, 1), (self, rolls)], operator.mul)
        return add_up([(self, as_whole(count, "The number of dice"))])

    def _rolls_of(self, die: Distribution) -> Distribution:
        for count in self._numbers():
            as_whole(count, "The number of dice")
        if len(self._weights) > 1 and die._numeric and not die._endless:
            table = convolution.sum_of_rolled_count(table_of(self), table_of(die))
            if table:
                return from_table(*table, sum(table[1]))
        return self.then(die.times)

    def __add__(self, other: Any) -> Distribution:
        return add_up([(self, 1), (as_distribution(other), 1)])

    def __radd__(self, other: Any) -> Distribution:
        # sum() starts from 0, whatever the outcomes are.
        return self if type(other) is int and other == 0 else self + other

    def __neg__(self) -> Distribution:
        negatives = [-value for value in reversed(self._numbers())]
        result = from_table(negatives, self._weights[::-1], self._total)
        return self._followed_by(result, operator.neg)

    def __sub__(self, other: Distribution | Number) -> Distribution:
        return self + -as_distribution(other)

    def __rsub__(self, other: Number) -> Distribution:
        return -self + other

    def __mul__(self, other: Distribution | Number) -> Distribution:
        return combine(operator.mul, self, as_distribution(other), operator.mul)

    def __rmul__(self, other: Number) -> Distribution:
        return self * other

    def __truediv__(self, other: Distribution | Number) -> Distribution:
        return combine(outcomes.divide, self, as_distribution(other), operator.truediv)

    def __floordiv__(self, other: Distribution | Number) -> Distribution:
        return combine(outcomes.floor_divide, self, as_distribution(other), operator.floordiv)

    def __mod__(self, other: Distribution | Number) -> Distribution:
        return combine(outcomes.modulo, self, as_distribution(other), operator.mod)

    def __rmod__(self, other: Number) -> Distribution:
        return as_distribution(other) % self

    def __abs__(self) -> Distribution:
        is_positive = self.lowest >= 0 and not self.cutoff
        return self if is_positive else self.map(abs)

    def __matmul__(self, other: Distribution | Number) -> Distribution:
        return as_distribution(other).times(self)

    def __rmatmul__(self, count: int) -> Distribution:
        return self.times(count)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution) or other._endless:
            return NotImplemented
        if self._total != other._total:
            return reduced(self).weights == reduced(other).weights
        return self.weights == other.weights

    def __lt__(self, other: object) -> NoReturn:
        raise TypeError("For the chance of a test, use at_least(), at_most() or map().")

    __le__ = __gt__ = __ge__ = __lt__

    def __hash__(self) -> int:
        return hash(frozenset(self._outcomes))

    def _sum_with(self, terms: Sequence[tuple[Distribution, int]]) -> Distribution:
        """The sum of `terms`, of which this is one. An endless term takes the job over."""
        total = 1
        table = outcomes.add([(d._outcomes, d._weights, n) for d, n in terms], self._numeric)
        for roll, count in terms:
            total *= roll._total**count
        return object.__new__(Distribution)._fill(*table, self._numeric, total)

    def _mixed_with(self, parts: Sequence[tuple[Distribution, int]]) -> Distribution:
        """The mixture of `parts`, of which this is one. An endless part takes the job over."""
        return from_weights(merging.mixed([(table_of(p), p._total, n) for p, n in parts]))


def _restored(
    values: Sequence[Any], weights: Sequence[int], numeric: bool, total: int, origin: Origin
) -> Distribution:
    roll = object.__new__(Distribution)._fill(values, weights, numeric, total)
    roll._origin = shared(origin)
    return roll


def d(sides: int) -> Distribution:
    """A fair die numbered from 1 to `sides`."""
    sides = as_whole(sides, "The number of sides", 1)
    limits.check("a die with this many sides", time=sides * 500, memory=sides * 150)
    return from_table(range(1, sides + 1), [1] * sides, sides)


def die(*faces: Hashable) -> Distribution:
    """A die with these equally likely faces. A face may repeat, or be a die to roll."""
    weights: dict[Hashable, int] = {}
    if len(faces) == 1 and isinstance(faces[0], range | Iterator):
        raise outcomes.unhashable(faces[0])
    for face in faces:
        try:
            weights[face] = weights.get(face, 0) + 1
        except TypeError:
            raise outcomes.unhashable(face) from None
    if not weights:
        raise ExactOddsError("A die needs at least one face, as in die(0, 0, 1, 2).")
    return from_weights(weights, len(faces))


def from_table(values: Sequence[Number], weights: Sequence[int], total: int) -> Distribution:
    """A distribution from ascending numbers and their positive weights, unchecked."""
    return object.__new__(Distribution)._fill(values, weights, True, total)


def from_weights(weights: Mapping[Any, int], total: int | None = None) -> Distribution:
    """A distribution from positive weights, unchecked. An outcome that is a die is rolled."""
    values, ordered, numeric = outcomes.arrange(weights)
    if not numeric:
        for kind in set(map(type, values)):
            if issubclass(kind, Distribution):
                return mixture([(as_distribution(v), weight) for v, weight in weights.items()])
    return object.__new__(Distribution)._fill(values, ordered, numeric, total or sum(ordered))


def from_polynomial(lowest: Number, step: Number, poly: backend.Poly) -> Distribution:
    """The weight of `lowest + step * k` is the coefficient of x^k."""
    values, weights = convolution.on_lattice(lowest, step, polynomial.coefficients(poly))
    return from_table(values, weights, sum(weights))


def as_distribution(value: Any) -> Distribution:
    return value if isinstance(value, Distribution) else die(value)


def is_endless(roll: Distribution) -> bool:
    return roll._endless


def is_numeric(roll: Distribution) -> bool:
    return roll._numeric


def top(roll: Distribution) -> Number:
    """The highest outcome of a roll that must have one."""
    return roll._numbers()[-1]


def require_numbers(roll: Distribution) -> None:
    if not roll._numeric:
        roll._numbers()


def require_finite(roll: Distribution) -> None:
    """Refuse an endless roll, which raises an error when it is asked for its table."""
    table_of(roll)


def table_of(roll: Distribution) -> convolution.WeightTable:
    """Outcomes and weights side by side, without the cost of a mapping."""
    return roll._outcomes, roll._weights


def footprint(roll: Distribution) -> int:
    """About how many bytes a roll holds."""
    return roll._footprint()


def origin_of(roll: Distribution) -> Origin:
    return roll._origin


def with_origin(roll: Distribution, origin: Origin) -> Distribution:
    return roll._labelled(origin)


def errors_in(roll: Distribution) -> Errors:
    return roll._errors()


def reach_of(roll: Distribution) -> Reach:
    return roll._origin.reach if roll.cutoff or roll._endless else reach_among(roll._outcomes)


def derived(
    result: Distribution,
    sources: Sequence[tuple[Distribution, Number]],
    reach: Callable[..., Reach] | None = None,
) -> Distribution:
    """A result with the caveats of its sources, each given with how often it is rolled.

    `reach` finds the result's reach from the sources'. Without one, a bounded result has no mean.
    """
    for source, _ in sources:
        if source._origin is not NO_ORIGIN:
            origin = caveats((roll._origin, rolls) for roll, rolls in sources)
            if origin.cutoff and reach:
                origin = origin._replace(reach=reach(*(reach_of(roll) for roll, _ in sources)))
            return result if origin is result._origin else with_origin(result, origin)
    return result


def sum_of(terms: Sequence[tuple[Distribution, int]]) -> Callable[..., Reach]:
    """For `derived`: the reach of the sum of so many rolls of each term."""
    return lambda *each: sum((among(n) * r for r, (_, n) in zip(each, terms, strict=True)), ZERO)


def reduced(roll: Distribution) -> Distribution:
    """The same chances with the smallest weights."""
    limits.check("reducing these weights", time=limits.gcd_time(roll._total.bit_length()))
    common = gcd(roll._total, *roll._weights)
    if common == 1:
        return roll
    weights = [weight // common for weight in roll._weights]
    total = roll._total // common
    return object.__new__(Distribution)._fill(roll._outcomes, weights, roll._numeric, total)


def add_up(terms: Sequence[tuple[Distribution, int]]) -> Distribution:
    """The sum of so many independent rolls of each distribution."""
    lead = terms[0][0]
    for roll, count in terms:
        is_plain = roll._origin is NO_ORIGIN and not roll._endless
        if not (is_plain and count and roll._numeric == lead._numeric):
            break
    else:
        return lead._sum_with(terms)
    if any(roll._numeric != lead._numeric for roll, _ in terms):
        raise outcomes.cannot_add()
    rolled = [(roll, count) for roll, count in terms if count]
    if not rolled:
        return die(0) if lead._numeric else lead._sum_with(terms)
    result = _leader(rolled)._sum_with(rolled if lead._numeric else terms)
    return derived(result, terms, sum_of(terms))


def mixture(parts: Sequence[tuple[Distribution, int]]) -> Distribution:
    """One of several rolls, chosen with these weights."""
    if len(parts) == 1:
        return parts[0][0]
    result = _leader(parts)._mixed_with(parts)
    if all(part._origin is NO_ORIGIN for part, _ in parts):
        return result
    whole = sum(weight for _, weight in parts)
    shares = [(part, Fraction(weight, whole)) for part, weight in parts]
    return derived(result, shares, lambda *each: reduce(Reach.either, each))


def _leader(terms: Sequence[tuple[Distribution, int]]) -> Distribution:
    """The roll whose method must combine these: the first of those with most open ends."""
    lead = terms[0][0]
    for roll, _ in terms:
        if roll._open_ends > lead._open_ends:
            lead = roll
    return lead


def combine(
    function: Callable[[Any, Any], Number],
    first: Distribution,
    second: Distribution,
    reach: Callable[[Reach, Reach], Reach] | None = None,
) -> Distribution:
    """The distribution of a function of two independent numeric rolls."""
    tables = [(roll._numbers(), roll._weights) for roll in (first, second)]
    result = from_weights(merging.paired(function, *tables), first._total * second._total)
    return derived(result, [(first, 1), (second, 1)], reach)
