"""Where to check a formula against the engine.

A check proves little where the answer is flat: for up to 9 dice, every formula for the chance of
10 hits gives 0, right or wrong. So a formula is also checked where it first bends.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias

import sympy

from exactodds.core.numerals import Number
from exactodds.symbolic.expressions import Expr, evaluated, n

# A value for each free letter.
Point: TypeAlias = dict[Expr, Number]

# A check goes no further than this n, nor to a sum of more terms than this.
FURTHEST = 64
_MOST_TERMS = 2000


def counts_to_check(formula: Expr, usual: Sequence[int]) -> list[int]:
    """The `usual` values of n, and any first bend beyond them. `usual` starts with two in a row."""
    return [*usual, *first_bend(formula, usual, lambda count: {n: count})]


def first_bend(formula: Expr, usual: Sequence[int], point: Callable[[int], Point]) -> list[int]:
    """Two steps at which the formula has left the straight line that it follows over `usual`.

    The list is empty if the formula already bends within the `usual` steps.
    """

    def at(step: int) -> Fraction:
        return evaluated(formula, point(step))

    origin, height = usual[0], at(usual[0])
    slope = at(origin + 1) - height

    def is_bent(step: int) -> bool:
        return at(step) != height + slope * (step - origin)

    if any(map(is_bent, usual[2:])):
        return []
    steps = range(usual[-1] + 1, FURTHEST + 1)
    steps = steps[: bisect_left(steps, True, key=lambda s: _terms(formula, point(s)) > _MOST_TERMS)]
    first = bisect_left(steps, True, key=is_bent)
    return list(steps[first : first + 3 : 2])


def _terms(formula: Expr, point: Point) -> int:
    """At most how many terms the formula's sums have. An outer index is taken as 0."""

    def length(high: Expr) -> int:
        return max(0, int(high.subs(dict.fromkeys(high.free_symbols, 0) | point))) + 1

    return sum(prod(length(high) for *_, high in each.limits) for each in formula.atoms(sympy.Sum))
