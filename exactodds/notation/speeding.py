"""Arithmetic worked out for many outcomes at once, one operator at a time."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import lcm
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core.numerals import Number
from exactodds.notation.arithmetic import check_many_like
from exactodds.notation.linear import linear
from exactodds.notation.operators import OPERATORS
from exactodds.notation.syntax import Apply, Choice, Constant, Name, Node

_WHAT = "scoring every outcome"
# So many values are held at once, over all the columns.
_CELLS = 200_000
_CELL_TIME = 60


class _Step(NamedTuple):
    function: Callable[..., Any]
    operands: tuple[int, ...]


class Columns(NamedTuple):
    """An expression that no values can make fail, as a table with a row for each outcome.

    The first columns hold the names' values. Each later one is a constant, or a function mapped
    over earlier columns, so a part that is written twice is worked out once.
    """

    steps: list[_Step | Constant]
    result: int
    # The values are this many times too large, since Fractions are slow to add.
    scale: int

    def scaled_values(self, rows: Sequence[Sequence[Number]]) -> list[Number]:
        size = _CELLS // (len(self.steps) + 1) + 1
        limits.check(_WHAT, time=len(rows) * len(self.steps) * _CELL_TIME)
        values: list[Number] = []
        for start in range(0, len(rows), size):
            limits.check(_WHAT)
            block = rows[start : start + size]
            columns: list[Sequence[Any]] = list(zip(*block, strict=True))
            for step in self.steps:
                if isinstance(step, Constant):
                    columns.append([step.value] * len(block))
                    continue
                columns.append(list(map(step.function, *[columns[at] for at in step.operands])))
                if step.function is operator.mul:
                    check_many_like(max(map(abs, columns[-1])), len(rows))
            values += columns[self.result]
        return values


class _MayFail(Exception):
    """Both branches of a choice get a column, so neither may hold a part that can be refused."""


def columns_of(node: Node, names: Sequence[str]) -> Columns | None:
    """None unless the tree is only numbers, names, choices and operators that cannot fail."""
    places: dict[Node, int] = {Name(name): at for at, name in enumerate(names)}
    steps: list[_Step | Constant] = []

    def added(step: _Step | Constant) -> int:
        steps.append(step)
        return len(names) + len(steps) - 1

    def applied(function: Callable[..., Any], *operands: int) -> int:
        return added(_Step(function, operands))

    def place(part: Node) -> int:
        if (found := places.get(part)) is None:
            found = places[part] = new_place(part)
        return found

    def new_place(part: Node) -> int:
        if isinstance(part, Constant):
            return added(part)
        if isinstance(part, Choice):
            return applied(_chosen, *map(place, (part.condition, part.then, part.otherwise)))
        if not isinstance(part, Apply):
            raise _MayFail
        row, operands = OPERATORS[part.operator], [place(each) for each in part.operands]
        if row.can_fail and not _divides_by_numbers(part):
            raise _MayFail
        step = partial(applied, operator.mul if part.operator == "*" else row.meaning)
        return step(*operands) if row.arity == 1 else reduce(step, operands)

    node, scale = _without_fractions(node)
    try:
        return Columns(steps, place(node), scale)
    except _MayFail:
        return None


def _chosen(condition: Number, then: Number, otherwise: Number) -> Number:
    return then if condition else otherwise


def _divides_by_numbers(node: Apply) -> bool:
    divisors = (isinstance(each, Constant) and each.value for each in node.operands[1:])
    return node.operator != "**" and all(divisors)


def _without_fractions(node: Node) -> tuple[Node, int]:
    """A multiple whose terms have whole factors, and which: `a + b / 2` is `2 * a + b`, and 2."""
    constant, terms = linear(node)
    scale = lcm(constant.denominator, *(factor.denominator for factor, _ in terms))
    if scale == 1 or not terms:
        return node, 1
    parts = [Apply("*", (Constant(int(factor * scale)), term)) for factor, term in terms]
    return Apply("+", (Constant(int(constant * scale)), *parts)), scale
