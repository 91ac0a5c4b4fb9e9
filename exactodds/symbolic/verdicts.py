"""The winners at each n, for formulas of any shape: by a proof if one fits, else one by one."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate

import sympy

from exactodds import limits
from exactodds.core.ranking import winners
from exactodds.symbolic.curves import AnyCurve, FormulaCurve, is_ratio_of_polynomials
from exactodds.symbolic.expressions import Expr, n
from exactodds.symbolic.proof import CHECKED_WITHOUT_PROOF, Curve, Proof, prove
from exactodds.symbolic.ranges import compress
from exactodds.symbolic.sequence import ExponentialSum

# With no proof, the first few n are always compared, and then more until the work is used up.
_ALWAYS_COMPARED = 6
_MOST_WORK = 10_000_000


def winners_by_n(curves: Mapping[str, AnyCurve], first: int, *, lowest_wins: bool) -> Proof:
    """The winners, proved for every n if the formulas allow, or else compared for the first n."""
    if cleared := _without_denominators(curves, first):
        return prove(cleared, first, lowest_wins=lowest_wins)
    sign = -1 if lowest_wins else 1
    with limits.Loop("comparing these at each n", _affordable(curves, first)) as counts:
        bests = {
            count: winners({name: sign * curve.at(count) for name, curve in curves.items()})
            for count in counts
        }
    return Proof(compress(bests, None), proved=False, checked_to=max(bests))


def _affordable(curves: Mapping[str, AnyCurve], first: int) -> range:
    """The n to compare. The work is counted, not timed, so that every machine stops alike."""
    summed = [curve for curve in curves.values() if isinstance(curve, FormulaCurve)]
    counts = range(first, CHECKED_WITHOUT_PROOF + 1)
    totals = accumulate(sum(curve.work(count) for curve in summed) for count in counts)
    return range(first, first + max(_ALWAYS_COMPARED, sum(t <= _MOST_WORK for t in totals)))


def _without_denominators(curves: Mapping[str, AnyCurve], first: int) -> dict[str, Curve] | None:
    """Every score times one positive polynomial, which keeps their order. None if none will do.

    `d(n)!` has the mean n(n + 1) / 2(n - 1), and `d(n) + 2` has (n + 5) / 2. Times n - 1, which is
    positive from n = 2, both are polynomials.
    """
    formulas = [each.formula for each in curves.values() if isinstance(each, FormulaCurve)]
    if not formulas:
        return {name: each for name, each in curves.items() if isinstance(each, Curve)}
    is_halved = any(isinstance(each, Curve) and each.halved for each in curves.values())
    if is_halved or not all(map(is_ratio_of_polynomials, formulas)):
        return None
    common = sympy.lcm_list([sympy.denom(sympy.cancel(each)) for each in formulas])
    # With no negative coefficient in n - first, the denominator only rises from its value at first.
    shifted = sympy.Poly(common.subs(n, n + first), n).all_coeffs()
    if min(shifted) < 0 or shifted[-1] == 0:
        return None
    factor = _as_sequence(common)

    def cleared(curve: AnyCurve) -> Curve:
        if isinstance(curve, Curve):
            sequence = curve.sequence * factor
        else:
            sequence = _as_sequence(sympy.cancel(curve.formula * common)).from_(curve.start)
        return Curve(sequence, lambda count: curve.exact(count) * factor.at(count))

    return {name: cleared(each) for name, each in curves.items()}


def _as_sequence(polynomial: Expr) -> ExponentialSum:
    coefficients = reversed(sympy.Poly(polynomial, n).all_coeffs())
    return ExponentialSum.of([(1, tuple(Fraction(int(c.p), int(c.q)) for c in coefficients))])
