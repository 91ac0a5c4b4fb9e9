"""An operator or function applied to independent rolls."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor
from typing import Any

from exactodds import limits
from exactodds.core.distribution import Distribution, combine, require_finite, table_of
from exactodds.core.endless import Difference, rounded
from exactodds.core.opposed import no_less_than, with_lowest
from exactodds.mechanics.keep import keep_ranks
from exactodds.mechanics.pool import merged
from exactodds.notation.operators import OPERATORS

_WHAT = "this arithmetic"
# The operators with methods of their own, which keep an endless roll exact.
_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
}


def operated(name: str, rolls: list[Distribution]) -> Distribution:
    """By the operator's own method if it has one, and otherwise outcome by outcome."""
    first, row = rolls[0], OPERATORS[name]
    if name in ("floor", "ceil") or (name == "trunc" and first.lowest >= 0):
        return rounded(first, ceil if name == "ceil" else floor)
    if name == "round":
        return rounded(first + Fraction(1, 2), floor)
    if name == "abs" and first.lowest >= 0:
        return first
    if row.arity == 1:
        return first.map(row.meaning)
    fold, result = _FOLDS.get(name) or partial(_paired, row.meaning), first
    with limits.Loop(_WHAT, rolls[1:]) as others:
        for other in others:
            result = fold(result, other)
    return result


def extreme(name: str, rolls: list[Distribution]) -> Distribution:
    """`max` or `min`. A difference of endless rolls gets a lowest outcome from `max(..., 0)`."""
    differences = [roll for roll in rolls if isinstance(roll, Difference)]
    others = [roll for roll in rolls if not isinstance(roll, Difference)]
    if name == "max" and len(differences) == len(others) == 1:
        require_finite(others[0])
        return others[0].then(partial(no_less_than, differences[0]))
    rank = 0 if name == "max" else len(rolls) - 1
    return keep_ranks(merged([(with_lowest(roll), 1) for roll in rolls]), range(rank, rank + 1))


def check_many_like(value: object, count: int) -> None:
    """Look at the clock, and refuse so many outcomes if they are all as long as this one."""
    bits = 0
    if isinstance(value, int | Fraction):
        bits = value.numerator.bit_length() + value.denominator.bit_length()
    limits.check(_WHAT, time=count * limits.gcd_time(bits), memory=count * bits // 8)


def _paired(
    meaning: Callable[[Any, Any], Any], left: Distribution, right: Distribution
) -> Distribution:
    lefts, rights = table_of(left)[0], table_of(right)[0]
    pairs = len(lefts) * len(rights)
    limits.check(_WHAT, time=pairs * limits.MICROSECOND)
    # The extremes cost most, so a power that is too high is refused at once.
    for pair in product((lefts[0], lefts[-1]), (rights[0], rights[-1])):
        check_many_like(meaning(*pair), pairs)
    return combine(meaning, left, right)
