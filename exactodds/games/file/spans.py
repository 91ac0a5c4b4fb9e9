"""Limits between which an expression must lie, given such limits for its names.

The limits may be too wide, never too narrow. With aims from 0 to 2, `aims - 3` lies from -3 to
-1, so `aims - 3 > 0` lies from 0 to 0: it never holds.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product

from exactodds.core.reach import ANYTHING, ZERO, Reach, among
from exactodds.errors import ExactOddsError
from exactodds.notation import operators
from exactodds.notation.syntax import Apply, Choice, Constant, Dice, Name, Node

_FOLDS = {"+": Reach.__add__, "*": Reach.__mul__, "max": Reach.higher, "min": Reach.lower}


def is_zero(span: Reach) -> bool:
    return span.least == span.most == 0


def span_of(node: Node, of_name: Callable[[str], Reach]) -> Reach:
    match node:
        case Constant(value):
            return among(value)
        case Name(name):
            return of_name(name)
        case Choice(condition, then, otherwise):
            test, yes, no = (span_of(part, of_name) for part in (condition, then, otherwise))
            return no if is_zero(test) else yes.either(no) if test.least <= 0 <= test.most else yes
        case Apply(operator, operands):
            return _applied(operator, [span_of(operand, of_name) for operand in operands])
        case Dice(Constant(count), Constant(sides), ()) if count >= 0 and sides >= 1:
            return among(count, count * sides)
    return ANYTHING


def _applied(operator: str, spans: Sequence[Reach]) -> Reach:
    if all(span.least == span.most for span in spans):
        with suppress(ExactOddsError):
            return among(operators.apply(operator, [Fraction(span.least) for span in spans]))
    if operator in operators.COMPARE:
        return reduce(lambda a, b: _truths(operator, a - b, ZERO), spans)
    if operator in ("and", "or"):
        return reduce(lambda a, b: _truths(operator, a, b), spans)
    if operator == "not":
        return _truths(operator, *spans)
    if operator == "neg":
        return -spans[0]
    return reduce(_FOLDS[operator], spans) if operator in _FOLDS else ANYTHING


def _truths(test: str, *spans: Reach) -> Reach:
    """The limits of a test that reads only signs: three values show every sign in a span."""
    tried = ((span.least, min(max(0, span.least), span.most), span.most) for span in spans)
    return among(*(int(operators.OPERATORS[test].meaning(*each)) for each in product(*tried)))
