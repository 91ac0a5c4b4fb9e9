"""What a goal comes to once a total S is past all of its thresholds.

From there on the goal is a polynomial in S, or several that take turns. From S = 4,
`max(S // 2, 2)` is S/2 for even S, and S/2 - 1/2 for odd S.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from math import floor, lcm
from typing import NamedTuple

from exactodds.errors import ExactOddsError, NoFormulaError
from exactodds.notation.operators import COMPARE, OPERATORS, apply
from exactodds.notation.syntax import Apply, Choice, Constant, Let, Name, Node
from exactodds.symbolic import algebra
from exactodds.symbolic.algebra import Polynomial

_LONGEST_PERIOD = 1000
_HIGHEST_POWER = 6
# The variance of the highest power needs twice its degree.
_HIGHEST_DEGREE = 2 * _HIGHEST_POWER


class Eventual(NamedTuple):
    """A value that is pieces[S % len(pieces)](S) from S = `start`, or always if that is None."""

    pieces: tuple[Polynomial, ...]
    start: int | None = None

    def piece(self, total: int) -> Polynomial:
        return self.pieces[total % len(self.pieces)]


def eventual(node: Node, values: Mapping[str, Eventual]) -> Eventual:
    match node:
        case Constant(value):
            return Eventual((algebra.trimmed([value]),))
        case Name(name):
            return values[name]
        case Let(name, value, body):
            return eventual(body, {**values, name: eventual(value, values)})
        case Choice(condition, then, otherwise):
            test = _test("!=", eventual(condition, values))
            if len(test.pieces) == 1:
                branch = eventual(then if test.pieces[0] else otherwise, values)
                return _each(lambda _, piece: piece, test, branch)
            return _chosen(test, eventual(then, values), eventual(otherwise, values))
        case Apply(operator, operands):
            first, *rest = (eventual(operand, values) for operand in operands)
            if OPERATORS[operator].arity == 1:
                return _unary(operator, first)
            return reduce(lambda left, right: _binary(operator, left, right), rest, first)
    raise TypeError(f"a model holds no {type(node).__name__}")


def _unary(operator: str, value: Eventual) -> Eventual:
    match operator:
        case "neg":
            return _negative(value)
        case "not":
            return _test("==", value)
        case "abs":
            return _binary("max", value, _negative(value))
        case "floor":
            return _floor(value)
        case "ceil":
            return _negative(_floor(_negative(value)))
        case "round":
            return _floor(_each(lambda piece: algebra.plus(piece, (Fraction(1, 2),)), value))
        case "trunc":
            return _chosen(_test(">=", value), _floor(value), _unary("ceil", value))
    return _each(lambda piece: _of_constants(operator, piece), value)


def _binary(operator: str, left: Eventual, right: Eventual) -> Eventual:
    if operator in ("+", "*"):
        return _each(algebra.plus if operator == "+" else _product, left, right)
    if operator in ("/", "//"):
        quotient = _each(_quotient, left, right)
        return quotient if operator == "/" else _floor(quotient)
    if operator == "%":
        return _binary("+", left, _negative(_binary("*", right, _binary("//", left, right))))
    if operator == "**":
        return _each(_power, left, right)
    if operator in ("and", "or"):
        pick = min if operator == "and" else max
        return _each(pick, _test("!=", left), _test("!=", right))
    gap = _each(algebra.plus, left, _negative(right))
    if operator in COMPARE:
        return _test(operator, gap)
    if operator in ("max", "min"):
        return _chosen(_test(">=" if operator == "max" else "<=", gap), left, right)
    return _each(lambda *pieces: _of_constants(operator, *pieces), left, right)


def _of_constants(operator: str, *pieces: Polynomial) -> Polynomial:
    """An operator with no rule here can still be applied to values that have stopped changing."""
    if any(len(piece) > 1 for piece in pieces):
        raise NoFormulaError(f"it applies {operator} to something that grows with n")
    try:
        return algebra.trimmed([apply(operator, [piece[0] if piece else 0 for piece in pieces])])
    except ExactOddsError:
        raise NoFormulaError(f"it applies {operator} where that cannot be worked out") from None


def _power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    if len(exponent) > 1:
        raise NoFormulaError("it has an exponent that grows with n")
    if len(base) <= 1:
        return _of_constants("**", base, exponent)
    times = exponent[0] if exponent else 0
    if times < 0 or times.denominator != 1:
        raise NoFormulaError("it raises the total to a negative or fractional power")
    if (len(base) - 1) * times > _HIGHEST_POWER:
        raise NoFormulaError("it raises the total to too high a power")
    raised: Polynomial = (1,)
    for _ in range(times.numerator):
        raised = _product(raised, base)
    return raised


def _each(function: Callable[..., Polynomial], *operands: Eventual) -> Eventual:
    period = _checked(lcm(*(len(operand.pieces) for operand in operands)))
    pieces = [function(*(operand.piece(r) for operand in operands)) for r in range(period)]
    return _simplest(pieces, [operand.start for operand in operands])


def _checked(period: int) -> int:
    if period > _LONGEST_PERIOD:
        raise NoFormulaError("it rounds to too long a cycle")
    return period


def _simplest(pieces: list[Polynomial], starts: list[int | None]) -> Eventual:
    size = len(pieces)
    period = next(p for p in range(1, size + 1) if not size % p and pieces[p:] == pieces[:-p])
    known = [start for start in starts if start is not None]
    return Eventual(tuple(pieces[:period]), max(known, default=None))


def _negative(value: Eventual) -> Eventual:
    return _each(lambda piece: algebra.scaled(piece, -1), value)


def _chosen(test: Eventual, then: Eventual, otherwise: Eventual) -> Eventual:
    return _each(lambda holds, yes, no: yes if holds else no, test, then, otherwise)


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) + len(second) - 2 > _HIGHEST_DEGREE:
        raise NoFormulaError("it raises the total to too high a power")
    return algebra.times(first, second)


def _quotient(top: Polynomial, bottom: Polynomial) -> Polynomial:
    if len(bottom) != 1:
        raise NoFormulaError("it divides by something that grows with n, or can be zero")
    return algebra.scaled(top, 1 / Fraction(bottom[0]))


def _floor(value: Eventual) -> Eventual:
    denominators = (c.denominator for piece in value.pieces for c in piece[1:])
    period = _checked(lcm(len(value.pieces), *denominators))
    pieces = [
        algebra.plus(value.piece(r), (-(algebra.value_at(value.piece(r), r) % 1),))
        for r in range(period)
    ]
    return _simplest(pieces, [value.start])


def _test(operator: str, gap: Eventual) -> Eventual:
    """The test of `gap` against 0. Past its roots, a polynomial has its leading term's sign."""
    starts = [gap.start]
    for piece in gap.pieces:
        if len(piece) == 2:
            starts.append(floor(-piece[0] / Fraction(piece[1])) + 1)
        elif len(piece) > 2:
            starts.append(floor(max(abs(c / Fraction(piece[-1])) for c in piece)) + 2)
    passed = [COMPARE[operator](piece[-1] if piece else 0, 0) for piece in gap.pieces]
    return _simplest([(1,) if each else () for each in passed], starts)
