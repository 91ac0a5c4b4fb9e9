"""The short forms that a textbook gives for the commonest rolls."""

import sympy

from exactodds.core.distribution import table_of
from exactodds.symbolic.expressions import Expr, k, number, over
from exactodds.symbolic.sums import TargetTest


def binomial_term(count: Expr, chance: Expr, successes: Expr) -> Expr:
    """The chance of exactly so many successes."""
    ways = sympy.binomial(count, successes)
    if chance == sympy.S.Half:
        return ways / 2**count
    return ways * chance**successes * (1 - chance) ** (count - successes)


def quotient(top: Expr, sides: Expr) -> Expr:
    """The fraction top / sides, not multiplied out, whether or not the number of sides is free."""
    return over(top, int(sides)) if sides.is_Integer else top / sides


def share_of_faces(passing: Expr, sides: Expr) -> Expr:
    """The fraction passing / sides, held between 0 and 1."""
    line = quotient(passing, sides)
    if line.is_number:
        return sympy.Min(1, sympy.Max(0, line))
    return sympy.Min(1, sympy.Max(0, line, evaluate=False), evaluate=False)


def fair_total(count: Expr, sides: Expr, total: Expr, *, exactly: bool) -> Expr:
    """The chance of exactly, or at most, a total on dice from 1, by inclusion and exclusion."""
    j, less = sympy.Symbol("j"), int(exactly)
    ways = sympy.binomial(count, j) * sympy.binomial(total - less - sides * j, count - less)
    last = sympy.floor(quotient(total - count, sides), evaluate=(total - count).is_number)
    return sympy.Sum((-1) ** j * ways, (j, 0, last)) / sides**count


def short_form(test: TargetTest) -> Expr | None:
    """One binomial term for an exact count, or one clamped line for a fair die plus n."""
    steps, step_weights = table_of(test.step)
    faces, face_weights = table_of(test.fixed)
    target = test.target - test.count * number(steps[0])
    if test.operator in ("==", "!="):
        if len(faces) > 1 or list(steps) != [steps[0], steps[0] + 1] or not target.has(k):
            return None
        chance = sympy.Rational(step_weights[1], test.step.total)
        term = binomial_term(test.count, chance, target - number(faces[0]))
        return term if test.operator == "==" else 1 - term
    is_fair = len(set(face_weights)) == 1 and len(faces) == faces[-1] - faces[0] + 1 > 1
    if len(steps) > 1 or not is_fair:
        return None
    sides = sympy.Integer(len(faces))
    below = target - number(faces[0]) + int(test.operator in ("<=", ">"))
    return share_of_faces(below if test.operator in ("<", "<=") else sides - below, sides)
