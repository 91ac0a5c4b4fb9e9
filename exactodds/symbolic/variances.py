"""The variance of a query whose mean has a formula: the sum of its independent parts' variances.

A part's variance is its mean square less its squared mean, in closed form or else as finite sums.
"""

from collections.abc import Callable
from fractions import Fraction

import sympy

from exactodds import limits
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.notation.linear import linear
from exactodds.notation.syntax import ZERO, Apply, Constant, Name
from exactodds.symbolic.exploding_keeps import ExplodingKeep
from exactodds.symbolic.expressions import Expr, evaluated, n, number, written
from exactodds.symbolic.finite_sums import finite_mean, mean_over_totals
from exactodds.symbolic.independence import alone, independent
from exactodds.symbolic.means import mean_of
from exactodds.symbolic.model import Model


def variance_of(model: Model, start: int, exact: Callable[[int], Fraction]) -> Expr:
    """The variance's formula from n = `start`, or None. `exact(n)` gives its first few values."""
    terms = [Apply("*", (Constant(scale), term)) for scale, term in linear(model.node).terms]
    groups = independent(terms, model.sources)
    try:
        parts = [_of_part(alone(Apply("+", (ZERO, *group)), model.sources)) for group in groups]
    except (NoFormulaError, EndlessError):
        return None
    variance = sympy.Add(*(part for part, _ in parts))
    early = range(start, max((since for _, since in parts), default=start))
    with limits.Loop("this formula", early) as counts:
        cases = [
            (number(value), sympy.Eq(n, count))
            for count in counts
            if (value := exact(count)) != evaluated(variance, {n: count})
        ]
    return sympy.Piecewise(*cases, (variance, True))


def _of_part(model: Model) -> tuple[Expr, int]:
    """The mean square less the squared mean, and the least n from which that holds."""
    try:
        means = mean_of(model)
    except (NoFormulaError, EndlessError):
        return _with_summed_mean(model), model.first_to_keep
    try:
        squares = mean_of(model._replace(node=Apply("*", (model.node, model.node))))
    except (NoFormulaError, EndlessError):
        return _as_sum(model, 2) - written(means) ** 2, max(means.start, model.first_to_keep + 1)
    start = max(means.start, squares.start)
    if means.is_polynomial:
        return written(squares - means * means), start
    return written(squares) - written(means) ** 2, start


def _with_summed_mean(model: Model) -> Expr:
    terms = linear(model.node).terms
    if all(isinstance(term, Name) for _, term in terms) and len(model.sources) == 1:
        scale = number(sum(scale for scale, _ in terms))
        return scale**2 * ExplodingKeep(model.sources[0]).variance()
    return _as_sum(model, 2) - _as_sum(model, 1) ** 2


def _as_sum(model: Model, power: int) -> Expr:
    found = finite_mean(model, power)
    return mean_over_totals(model, power) if found is None else found
