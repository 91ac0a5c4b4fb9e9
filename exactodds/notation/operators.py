"""Every operator and function on plain numbers, in one table that all the interpreters read.

A new function needs only its row. Formulas refuse it until symbolic/eventual.py has a rule for it.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core.numerals import Number, brief, simplest
from exactodds.core.outcomes import divide, floor_divide, modulo
from exactodds.errors import ExactOddsError

_LONG = 1 << 100_000
# Turns a comparison round, for when its sides change places.
MIRRORED = str.maketrans("<>", "><")


class Operator(NamedTuple):
    """With an arity of 2 it takes two operands or more, and folds them from the left."""

    meaning: Callable[..., Any]
    arity: int
    # The operands are listed in place of `{}`. Words with no `{}` are said between the operands.
    spoken: str
    # Typed as name(...).
    is_function: bool = False
    yes_no: bool = False
    # Whether the operator refuses some operands, as in a division by zero.
    can_fail: bool = False
    # An operand with this truth settles the result, and the rest are not looked at.
    settled_by: bool | None = None


def _multiply(first: Number, second: Number) -> Number:
    product = first * second
    if not -_LONG < product.numerator < _LONG or product.denominator > _LONG:
        # Squaring in a chain of lets doubles the length each time.
        bits = product.numerator.bit_length() + product.denominator.bit_length()
        limits.check("multiplying numbers this long", time=bits * bits // 10)
    return product


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        raise ExactOddsError(
            f"A power must be a whole number to be exact, but this one can be {brief(exponent)}.",
            "Round it with floor(), ceil() or round().",
        )
    times = abs(exponent.numerator)
    bits = times * (max(abs(base.numerator), base.denominator) - 1).bit_length()
    limits.check("a power this high", time=bits * bits // 10)
    raised: Number = base**times
    return divide(1, raised) if exponent < 0 else raised


def _round_half_up(value: Number) -> int:
    return math.floor(value + Fraction(1, 2))


OPERATORS = {
    "+": Operator(operator.add, 2, "plus"),
    "neg": Operator(operator.neg, 1, "minus {}"),
    "*": Operator(_multiply, 2, "times"),
    "/": Operator(divide, 2, "divided by", can_fail=True),
    "//": Operator(floor_divide, 2, "divided, rounding down, by", can_fail=True),
    "%": Operator(modulo, 2, "modulo", can_fail=True),
    "**": Operator(_power, 2, "to the power of", can_fail=True),
    "==": Operator(operator.eq, 2, "is exactly", yes_no=True),
    "!=": Operator(operator.ne, 2, "is not", yes_no=True),
    "<": Operator(operator.lt, 2, "is less than", yes_no=True),
    "<=": Operator(operator.le, 2, "is at most", yes_no=True),
    ">": Operator(operator.gt, 2, "is more than", yes_no=True),
    ">=": Operator(operator.ge, 2, "is at least", yes_no=True),
    "and": Operator(lambda a, b: bool(a and b), 2, "and", yes_no=True, settled_by=False),
    "or": Operator(lambda a, b: bool(a or b), 2, "or", yes_no=True, settled_by=True),
    "not": Operator(operator.not_, 1, "it is false that {}", yes_no=True),
    "abs": Operator(abs, 1, "{} without its sign", is_function=True),
    "floor": Operator(math.floor, 1, "{} rounded down", is_function=True),
    "ceil": Operator(math.ceil, 1, "{} rounded up", is_function=True),
    "round": Operator(_round_half_up, 1, "{} rounded to the nearest, halves up", is_function=True),
    "trunc": Operator(math.trunc, 1, "{} with any fraction dropped"),
    "max": Operator(max, 2, "the highest of {}", is_function=True),
    "min": Operator(min, 2, "the lowest of {}", is_function=True),
}
COMPARE = {name: OPERATORS[name].meaning for name in ("==", "!=", "<", "<=", ">", ">=")}


def apply(name: str, operands: Sequence[Number]) -> Number:
    row = OPERATORS[name]
    return simplest(row.meaning(*operands) if row.arity == 1 else reduce(row.meaning, operands))


def span(first: Number, last: Number) -> range:
    """The values of `first..last`."""
    if first.denominator != 1 or last.denominator != 1 or first > last:
        raise ExactOddsError(
            f"A range goes up from one whole number to another, as in 1..13, but this is "
            f"{brief(first)}..{brief(last)}."
        )
    values = int(last - first) + 1
    limits.check("a range this long", time=values * 5 * limits.MICROSECOND, memory=values * 300)
    return range(int(first), int(last) + 1)


def passes(name: str, face: Number, target: Number) -> bool:
    """Whether one die passes one point of a modifier's test."""
    if name in ("odd", "even"):
        return face % 2 == (1 if name == "odd" else 0)
    return bool(COMPARE[name](face, target))
