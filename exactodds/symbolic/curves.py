"""A score's curve in n as a formula, checked against the engine."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

import sympy

from exactodds.errors import NoFormulaError
from exactodds.symbolic.checking import FURTHEST, counts_to_check
from exactodds.symbolic.expressions import Expr, evaluated, n, number, written
from exactodds.symbolic.finite_sums import engine_work
from exactodds.symbolic.formula import confirm, mean_as_finite_sum
from exactodds.symbolic.means import mean_of
from exactodds.symbolic.model import Model
from exactodds.symbolic.proof import Curve, prove
from exactodds.symbolic.sequence import ExponentialSum, limit_of_ratio

_CHECKED_AFTER_START = (0, 1, 2, 5)
_CHANGES_CHECKED = 4
# A formula in a die size may have been fitted to the smallest sizes.
_CHECKED_ON_A_LARGE_DIE = 14


class FormulaCurve(NamedTuple):
    """An option's score as any formula in n, from `start`; `exact(n)` asks the engine."""

    formula: Expr
    exact: Callable[[int], Fraction]
    start: int
    # The engine's work at each n, in outcomes times dice.
    work: Callable[[int], int]
    n_is_a_size: bool = False

    def by_formula(self, count: int) -> Fraction:
        return evaluated(self.formula, {n: count})

    def at(self, count: int) -> Fraction:
        """The score by the engine, which is quicker than adding up a sum."""
        return self.exact(count)


AnyCurve: TypeAlias = Curve | FormulaCurve


def curve_of(model: Model, exact: Callable[[int], Fraction]) -> AnyCurve:
    """The model's mean as a Curve, which can be proved; or failing that, as a finite sum."""
    try:
        return Curve(mean_of(model), exact)
    except NoFormulaError:
        if (found := mean_as_finite_sum(model)) is None:
            raise
        return FormulaCurve(found[0], exact, found[1], partial(engine_work, model))


def valid_from(curves: Sequence[AnyCurve], first: int) -> int:
    start = max(first, *(curve.start for curve in curves))
    least = max([first, *(curve.start for curve in curves if isinstance(curve, FormulaCurve))])
    while start > least and all(c.by_formula(start - 1) == c.at(start - 1) for c in curves):
        start -= 1
    return start


def _written(curve: AnyCurve) -> Expr:
    if isinstance(curve, FormulaCurve):
        return curve.formula
    return written(curve.sequence, sympy.ceiling(n / 2) if curve.halved else n)


def checked(curve: AnyCurve, start: int, changes: Sequence[int] = ()) -> Expr:
    """The curve's formula, once the engine agrees. `changes` are the n where a verdict changes."""
    expression = _written(curve)
    large = [_CHECKED_ON_A_LARGE_DIE] if _is_by_size(curve) else []
    usual = [start + after for after in (*_CHECKED_AFTER_START, *large)]
    # A FormulaCurve needs no such check: the engine compared it, or it is a ratio of polynomials.
    turns = [each for each in changes if start <= each <= FURTHEST and isinstance(curve, Curve)]
    for count in {*counts_to_check(expression, usual), *turns[:_CHANGES_CHECKED]}:
        confirm(evaluated(expression, {n: count}), curve.exact(count))
    return expression


def _is_by_size(curve: AnyCurve) -> bool:
    return isinstance(curve, FormulaCurve) and curve.n_is_a_size


def difference(curve: AnyCurve, reference: AnyCurve) -> Expr:
    if (
        isinstance(curve, Curve)
        and isinstance(reference, Curve)
        and curve.halved == reference.halved
    ):
        return _written(curve._replace(sequence=curve.sequence - reference.sequence))
    gap = _written(curve) - _written(reference)
    by_size = _is_by_size(curve) or _is_by_size(reference)
    return sympy.factor(gap) if by_size and is_ratio_of_polynomials(gap) else gap


def is_ratio_of_polynomials(formula: Expr) -> bool:
    return not formula.has(sympy.Sum, sympy.Piecewise) and bool(formula.is_rational_function(n))


def positive_from(gain: ExponentialSum, start: int) -> int | None:
    """The least n, from `start`, beyond which a gain stays above 0; None if it never is."""
    none = Curve(ExponentialSum(), ExponentialSum().at)
    ranges = prove({"gain": Curve(gain, gain.at), "none": none}, start).ranges
    rising = [each for each in ranges if each.best == ("gain",)]
    if rising and (rising[-1].stop is not None or rising[-1].step > 1):
        raise NoFormulaError("its effect gains at only some n")
    return rising[-1].start if rising else None


def ratio(cost: ExponentialSum, gain: ExponentialSum) -> tuple[Expr, Fraction | None]:
    """The formula of cost / gain, and its limit as n grows."""
    if gain.terms == ExponentialSum.constant(gain.at(0)).terms:
        formula = written(cost.scaled(1 / gain.at(0)))
    else:
        formula = written(cost) / written(gain) if cost.terms else number(0)
    return formula, limit_of_ratio(cost, gain)
