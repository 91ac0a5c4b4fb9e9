"""The chance of reaching a target as a finite sum, in which the target may be free as well."""

from fractions import Fraction

import sympy

from exactodds.core.distribution import Distribution, add_up, die, reduced, table_of
from exactodds.errors import NoFormulaError
from exactodds.notation.linear import Projection, linear
from exactodds.notation.operators import MIRRORED
from exactodds.notation.syntax import COMPARISONS, Apply, Name, negated
from exactodds.symbolic.expressions import Expr, k, n, number, over
from exactodds.symbolic.line import along
from exactodds.symbolic.model import K, Model

_MOST_VALUES = 5
_MOST_FIXED = 40
_NOT_A_TEST = "k can only be the target of one test of a sum, as in (n)d6 >= k"
_NOT_WHOLE = "a free target k needs whole numbers, and this has fractions"


class TargetTest:
    """A whole-number test of `count` rolls of `step`, plus one of `fixed`, against `target`."""

    def __init__(self, model: Model) -> None:
        node = model.node
        if not (isinstance(node, Apply) and node.operator in COMPARISONS):
            raise NoFormulaError(_NOT_A_TEST)
        constant, terms = linear(Apply("+", (node.operands[0], negated(node.operands[1]))))
        weights: dict[str, int] = {}
        for coefficient, term in terms:
            if not isinstance(term, Name):
                raise NoFormulaError(_NOT_A_TEST)
            if coefficient.denominator != 1:
                raise NoFormulaError(_NOT_WHOLE)
            weights[term.name] = weights.get(term.name, 0) + int(coefficient)
        sign = -1 if weights.get(K, 0) > 0 else 1
        self.operator = node.operator if sign > 0 else node.operator.translate(MIRRORED)
        self.target = -sign * (number(constant) + weights.pop(K, 0) * k)
        form = Projection(node, (tuple((name, sign * w) for name, w in weights.items()),))
        dice = [(along(source, form), source) for source in model.sources]
        growing = [(roll, source) for roll, source in dice if source.slope and roll != die(0)]
        fixed = [(roll, source.offset) for roll, source in dice if not source.slope]
        if any(source.cut for _, source in dice):
            raise NoFormulaError("a free target k needs summed or counted dice, and these are kept")
        if not growing:
            raise NoFormulaError("a free target k needs a total that changes with n")
        if len(growing) == 1:
            ((self.step, source),) = growing
            self.count = source.slope * n + source.offset
        else:
            shift = model.first if any(source.offset < 0 for _, source in growing) else 0
            self.step, self.count = add_up([(roll, s.slope) for roll, s in growing]), n - shift
            fixed += [(roll, source.slope * shift + source.offset) for roll, source in growing]
        self.step, self.fixed = reduced(self.step), add_up([(die(0), 1), *fixed])
        values = [*self.step.weights, *self.fixed.weights, constant]
        if any(value.denominator != 1 for value in values):
            raise NoFormulaError(_NOT_WHOLE)
        if len(self.fixed.weights) > _MOST_FIXED:
            raise NoFormulaError(f"the dice beside the n have over {_MOST_FIXED} different totals")

    @property
    def is_fair(self) -> bool:
        values = table_of(self.step)[0]
        return bool(self.step.total == len(values) == values[-1] - values[0] + 1 > 1)

    def chance(self, target: Expr | None = None) -> Expr:
        """The chance that the test passes, against its own target or another."""
        target = self.target if target is None else target
        exact = self.operator in ("==", "!=")
        limit = target - int(self.operator in ("<", ">="))
        total = sum(
            number(Fraction(weight, self.fixed.total)) * self._chance(limit - value, exact)
            for value, weight in self.fixed.weights.items()
        )
        return 1 - total if self.operator in ("!=", ">", ">=") else total

    def _chance(self, limit: Expr, exact: bool) -> Expr:
        """The chance that the growing dice total exactly `limit`, or at most `limit`."""
        step, count = self.step, self.count
        room = limit - count * number(step.lowest)
        if self.is_fair:
            return _fair(step.total, count, room, exact) / step.total**count
        return _by_faces(step, count, room, exact) / step.total**count


def _floor(top: Expr, bottom: int) -> Expr:
    return top if bottom == 1 else sympy.floor(over(top, bottom), evaluate=top.is_number)


def _fair(sides: int, count: Expr, room: Expr, exact: bool) -> Expr:
    """The ways for fair dice to total at most, or exactly, `room` above their lowest total.

    The method is inclusion and exclusion over j, the number of dice that would pass their highest
    face.

    2d6 at most 9 has a room of 7. With no highest face there would be C(9, 2) = 36 ways, but in
    2 * C(3, 2) of them a die is over 6, which leaves 30.
    """
    j = sympy.Symbol("j")
    less = int(exact)
    top = room + count - less
    term = (-1) ** j * sympy.binomial(count, j) * sympy.binomial(top - sides * j, count - less)
    if top.is_Integer and top < sides * 12:
        return sympy.Add(*(term.subs(j, index) for index in range(top // sides + 1)))
    return sympy.Sum(term, (j, 0, _floor(room, sides)))


def _by_faces(step: Distribution, count: Expr, room: Expr, exact: bool) -> Expr:
    """The weight of rolls at most, or exactly, `room` above the lowest: a sum for each face."""
    values, weights = table_of(step)
    if len(values) == 1:
        return sympy.Piecewise((1, sympy.Eq(room, 0) if exact else room >= 0), (0, True))
    if len(values) > _MOST_VALUES:
        raise NoFormulaError(
            f"each step of n moves the total by one of {len(values):,} amounts, which are not "
            f"equally likely and one apart; such a sum is written out for {_MOST_VALUES} at most"
        )
    term, left, total, ranges = sympy.Integer(1), count, 0, []
    for name, value, weight in zip("jihg", values[:0:-1], weights[:0:-1], strict=False):
        index = sympy.Symbol(name)
        # SymPy cannot add up a sum whose limit depends on an outer one.
        ranges.append((index, 0, count))
        term *= sympy.binomial(left, index) * weight**index
        left, total = left - index, total + (value - values[0]) * index
    term *= weights[0] ** left
    if len(ranges) == 1 and not exact:
        return sympy.Sum(term, (index, 0, _floor(room, values[1] - values[0])))
    counts = sympy.Eq(total, room) if exact else total <= room
    return sympy.Sum(sympy.Piecewise((term, counts), (0, True)), *reversed(ranges))
