"""Refusing a huge roll before any part of it is worked out.

Every step also checks itself when its turn comes. The estimate adds the steps up beforehand, for
the plain dice, sums and products whose size is known without calculating them.
"""

from typing import NamedTuple, assert_never

from exactodds import limits
from exactodds.core import polynomial
from exactodds.core.convolution import weight_bits
from exactodds.notation.syntax import (
    COMPARISONS,
    Apply,
    Call,
    Choice,
    Constant,
    Dice,
    Draw,
    Group,
    Let,
    Name,
    Named,
    Node,
    Read,
    Repeat,
)

_WHAT = "this roll"


class _Size(NamedTuple):
    """A roll that can be every whole number from `lowest` to `highest`."""

    lowest: int
    highest: int
    bits: int

    @property
    def length(self) -> int:
        return self.highest - self.lowest + 1


def check(node: Node) -> None:
    _Estimate().add(node)


class _Estimate:
    def __init__(self) -> None:
        self._time = 0

    def add(self, node: Node) -> None:
        self._size(node)

    def _spend(self, time: int, memory: int) -> None:
        self._time += time
        limits.check(_WHAT, time=self._time, memory=memory)

    def _size(self, node: Node) -> _Size | None:
        match node:
            case Constant(int(value)):
                return _Size(value, value, 0)
            case Dice(count, Constant(int(sides)), ()) if sides > 0:
                return self._repeated(self._size(count), _Size(1, sides, 0), fair=True)
            case Repeat(count, body):
                return self._repeated(self._size(count), self._size(body), fair=False)
            case Apply(operator, operands) if operator not in ("and", "or"):
                known = {operand: self._size(operand) for operand in dict.fromkeys(operands)}
                sizes = [size for operand in operands if (size := known[operand])]
                return self._applied(operator, sizes) if len(sizes) == len(operands) else None
            case Group(members, False, _):
                self._applied("max", [size for member in members if (size := self._size(member))])
            case Apply(_, operands):
                # Only the first operand of `and` or `or` is sure to be rolled.
                self._size(operands[0])
            case Constant() | Name() | Call() | Named():
                pass
            case Choice() | Let() | Dice() | Group() | Draw() | Read():
                # The size of such a roll is not known until it is worked out.
                pass
            case _:
                assert_never(node)
        return None

    def _repeated(self, count: _Size | None, each: _Size | None, *, fair: bool) -> _Size | None:
        if count is None or each is None or count.lowest < 0 or each.lowest < 0:
            return None
        bits = weight_bits(each.length, count.highest) if fair else each.bits * count.highest
        size = _Size(count.lowest * each.lowest, count.highest * each.highest, bits + count.bits)
        cost = polynomial.fair_cost if fair and count.length == 1 else polynomial.product_cost
        self._spend(*cost(size.length, size.bits))
        return size if count.length == 1 else None

    def _applied(self, operator: str, sizes: list[_Size]) -> _Size | None:
        rolled = [size for size in sizes if size.length > 1]
        if operator == "neg":
            return _Size(-sizes[0].highest, -sizes[0].lowest, sizes[0].bits)
        if operator in ("+", *COMPARISONS):
            total = _Size(*(sum(column) for column in zip(*sizes, strict=True)))
            if len(rolled) > 1:
                self._spend(*polynomial.product_cost(total.length, total.bits))
            return total if operator == "+" else None
        if operator in ("*", "/", "//") and len(rolled) > 1:
            first, second = rolled[:2]
            self._spend(
                first.length * second.length * limits.product_time(first.bits, second.bits), 0
            )
        # The result is held at least as long as its operands.
        self._spend(0, sum(size.length * size.bits // 8 for size in rolled))
        return None
