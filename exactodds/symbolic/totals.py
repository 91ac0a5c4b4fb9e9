"""The chance of each total k of a roll with nothing free."""

from itertools import pairwise

import sympy

from exactodds.core.distribution import Distribution, table_of
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.notation.linear import linear
from exactodds.notation.syntax import Apply, Constant, Dice, Name, Node
from exactodds.symbolic.expressions import Expr, k, number
from exactodds.symbolic.free_dice import moments
from exactodds.symbolic.textbook import binomial_term, fair_total

_HIGHEST_DEGREE = 6
_MOST_CASES = 60


def fair_pool(node: Node) -> tuple[Expr, Expr, Expr] | None:
    """The count, sides and bonus of a roll like 3d6 + 2."""
    bonus, terms = linear(node)
    match terms:
        case [(1, Dice(Constant(count), Constant(sides), ()))] if (
            count > 1 and sides > 1 and bonus.denominator == 1
        ):
            return number(count), number(sides), number(bonus)
    return None


def chance_of_total(node: Node, roll: Distribution) -> Expr | None:
    """The chance of k in its shortest form; None for most endless rolls, or for too many cases."""
    if roll.highest is None:
        try:
            return moments(Apply("==", (node, Name("k"))), None).mean
        except (NoFormulaError, EndlessError):
            return None
    if pool := fair_pool(node):
        count, sides, bonus = pool
        return fair_total(count, sides, k - bonus, exactly=True)
    values, weights = table_of(roll)
    low, high = number(values[0]), number(values[-1])
    if len(values) > 2 and low.is_Integer and all(b - a == 1 for a, b in pairwise(values)):
        if polynomial := _polynomial(low, list(weights)):
            inside = sympy.factor(polynomial / roll.total)
            return sympy.Piecewise((0, k <= low - 1), (inside, k <= high), (0, True))
        if (chance := _binomial_chance(list(weights))) is not None:
            return binomial_term(high - low, chance, k - low)
    if len(values) > _MOST_CASES:
        return None
    cases = [
        (sympy.Rational(weight, roll.total), sympy.Eq(k, number(value)))
        for value, weight in zip(values, weights, strict=True)
    ]
    # Left to itself, SymPy joins equal chances under one compound condition.
    return sympy.Piecewise(*cases, (0, True), evaluate=False)


def _polynomial(low: Expr, weights: list[int]) -> Expr | None:
    """The weights as a polynomial in k, if Newton's differences vanish: 1, 3, 5, 7 is 2k - 1."""
    found, basis = number(0), number(1)
    for degree in range(min(_HIGHEST_DEGREE + 1, len(weights) - 1)):
        found += weights[0] * basis
        basis *= (k - low - degree) / (degree + 1)
        weights = [after - before for before, after in pairwise(weights)]
        if not any(weights):
            return found
    return None


def _binomial_chance(weights: list[int]) -> Expr | None:
    """Each die's chance, if these are the weights of 0, 1, 2 ... successes."""
    count = len(weights) - 1
    odds = sympy.Rational(weights[1], weights[0] * count)
    steps = enumerate(pairwise(weights))
    fits = all(b * (i + 1) * odds.q == a * (count - i) * odds.p for i, (a, b) in steps)
    return odds / (1 + odds) if fits else None
