"""Closed forms and dice as SymPy expressions, written as a person would write them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import sympy

from exactodds import limits
from exactodds.core import recipes
from exactodds.core.distribution import Distribution, reduced, table_of
from exactodds.core.endless import recipe_of
from exactodds.core.numerals import Number
from exactodds.symbolic.algebra import Complex, Polynomial, Scalar, norm
from exactodds.symbolic.sequence import ExponentialSum

Expr: TypeAlias = Any

# The letters have no assumptions, so they equal those from sympify and a user's own Symbol("n").
n, k, s, t, x = sympy.symbols("n k s t x")

_MOST_FACTORED = 12
_MOST_LISTED = 6
_MOST_TERMS = 60


class Bound(NamedTuple):
    """The whole values of one letter for which a formula holds. None is no limit."""

    letter: Expr
    least: Expr | None
    most: Expr | None = None

    def allows(self, values: dict[Expr, Number]) -> bool:
        value = values[self.letter]
        return (self.least is None or value >= int(self.least)) and (
            self.most is None or value <= evaluated(self.most, values)
        )

    def __str__(self) -> str:
        if self.least is None:
            return f"whole {self.letter}"
        end = "" if self.most is None else f" to {self.most}"
        return f"{self.letter} from {self.least}{end}"


def number(value: Scalar) -> Expr:
    if isinstance(value, Complex):
        return number(value.real) + number(value.part) * sympy.sqrt(-value.radicand)
    return sympy.Rational(value.numerator, value.denominator)


def written(sequence: ExponentialSum, variable: Expr = n) -> Expr:
    return sympy.Add(*(_term(base, polynomial, variable) for base, polynomial in sequence.terms))


def _term(base: Scalar, polynomial: Polynomial, variable: Expr) -> Expr:
    expanded = sum(number(c) * n**power for power, c in enumerate(polynomial))
    if isinstance(base, Complex):
        angle = sympy.arg(number(base))
        # At any other angle, SymPy could not work a cosine out to a fraction.
        if (angle / sympy.pi).is_Rational:
            return _wave(sympy.expand(expanded), number(norm(base)), angle, variable)
        scale, factor = sympy.factor_terms(expanded, clear=True).as_coeff_Mul()
        inside = factor * number(base) ** variable
        return scale * sympy.re(inside, evaluate=False)
    if base == 1 and len(polynomial) <= 2:
        return sympy.sympify(expanded).subs(n, variable)
    tidy = sympy.factor if len(polynomial) <= _MOST_FACTORED else sympy.factor_terms
    sign = 1 if polynomial[-1] > 0 else -1
    scale, factor = tidy(sign * expanded).as_coeff_Mul()
    if abs(base.numerator) == 1:
        power = [base.numerator**variable, sympy.Integer(base.denominator) ** -variable]
    else:
        power = [number(base) ** variable]
    return sympy.Mul(sign * scale, factor.subs(n, variable), *power)


def _wave(factor: Expr, square: Expr, angle: Expr, variable: Expr) -> Expr:
    """The real part of factor * z^variable, for the z with this angle and squared modulus."""
    across = factor.coeff(sympy.I)
    along = sympy.expand(factor - sympy.I * across)
    along, across = along.subs(n, variable), across.subs(n, variable)
    wave = along * sympy.cos(angle * variable) - across * sympy.sin(angle * variable)
    size = square.q ** (-variable / 2) if square.p == 1 else square ** (variable / 2)
    return sympy.Mul(size, *sympy.factor_terms(wave, clear=True).as_coeff_Mul())


def generating_function(roll: Distribution, base: Expr = x) -> Expr | None:
    """The mean of base^roll; None if that formula is unknown, or too long to be of use."""
    if recipe := recipe_of(roll):
        return _endless_function(recipe, base)
    roll = reduced(roll)
    values, weights = table_of(roll)
    sides = len(values)
    if (
        sides > _MOST_LISTED
        and roll.total == sides
        and list(values) == [values[0] + i for i in range(sides)]
    ):
        return base ** number(values[0]) * (1 - base**sides) / (1 - base) / sides
    if sides > _MOST_TERMS:
        return None
    terms = sympy.Add(*(w * base ** number(v) for v, w in zip(values, weights, strict=True)))
    return over(terms, roll.total)


def over(top: Expr, bottom: int) -> Expr:
    """A quotient that SymPy does not multiply out."""
    if bottom == 1 or not top.is_Add:
        return top / bottom
    return sympy.Mul(sympy.Rational(1, bottom), top, evaluate=False)


def raised(base: Expr, exponent: Expr) -> Expr:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=not base.is_Mul)


def _endless_function(recipe: recipes.Recipe, base: Expr) -> Expr | None:
    def functions(rolls: Iterable[Distribution]) -> list[Expr]:
        """Each roll's generating function, or an empty list if any is unknown."""
        found = [generating_function(roll, base) for roll in rolls]
        return [] if None in found else found

    match recipe:
        case recipes.Scaled(roll, factor):
            return generating_function(roll, base ** number(factor))
        case recipes.Explosion(last, extra, explosions) if found := functions([last, extra]):
            stops, goes = found
            bottom = 1 + number(explosions) - number(explosions) * goes
            return stops * last.total / sympy.expand(bottom * last.total)
        case recipes.Sum(terms) if found := functions(roll for roll, _ in terms):
            return sympy.Mul(*(f**count for f, (_, count) in zip(found, terms, strict=True)))
        case recipes.Mixture(parts) if found := functions(roll for roll, _ in parts):
            weighted = sum(f * weight for f, (_, weight) in zip(found, parts, strict=True))
            return weighted / sum(weight for _, weight in parts)
    # Any other recipe has no rational function that is known here.
    return None


def evaluated(expression: Expr, values: dict[Expr, Number]) -> Fraction:
    """The exact value. Sums are added up term by term, outermost first."""
    value = sympy.expand(_substituted(expression, {a: number(v) for a, v in values.items()}))
    return Fraction(int(value.p), int(value.q))


def _substituted(expression: Expr, values: dict[Expr, Expr]) -> Expr:
    if isinstance(expression, sympy.Sum):
        *inner, (index, low, high) = expression.limits
        body = sympy.Sum(expression.function, *inner) if inner else expression.function
        # A term that chooses more dice than there are is 0.
        choices = [b.args[0] for b in body.atoms(sympy.binomial) if b.args[1] == index]
        last = min(sympy.floor(end.xreplace(values)) for end in (high, *choices))
        steps = range(int(low), int(last) + 1)
        with limits.Loop("adding up this formula", steps, each=50 * limits.MICROSECOND) as turns:
            terms = [_substituted(body, {**values, index: sympy.Integer(i)}) for i in turns]
        return sympy.Add(*terms)
    if isinstance(expression, sympy.re):
        return sympy.re(sympy.expand(expression.args[0].xreplace(values)))
    if not expression.has(sympy.Sum, sympy.re):
        return expression.xreplace(values)
    return expression.func(*(_substituted(part, values) for part in expression.args))


def ordered_terms(total: Expr) -> list[Expr]:
    """A sum's terms, from the plain to the fastest to fade, but with a positive one first."""

    def fading(term: Expr) -> float:
        powers = [
            p for p in term.atoms(sympy.Pow) if p.exp.free_symbols == {n} and p.base.is_number
        ]
        return -float(abs(sympy.Mul(*powers).xreplace({n: 2}))) if powers else -2.0

    terms = sorted(total.as_ordered_terms(), key=fading)
    first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
    return [first, *(term for term in terms if term is not first)]
