"""Merging the faces that a function cannot tell apart.

A function that only asks `ROLL >= 7` and `[count 1 in ROLL]` sees three kinds of face on a d10.
So 10d10 has 66 sorted rolls to follow, not 92,378.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import astuple

from exactodds import limits
from exactodds.anydice import syntax
from exactodds.anydice.expressions import Evaluate
from exactodds.anydice.machine import WHAT, Variables
from exactodds.anydice.operators import COMPARISONS, mapped
from exactodds.anydice.syntax import SLOT, Expression
from exactodds.anydice.values import Pool, Value, faces_of
from exactodds.errors import ExactOddsError

# The library's functions that count members, each with the place of the sequence counted.
_COUNTING: dict[syntax.Signature, int] = {
    ("count", SLOT, "in", SLOT): 1,
    (SLOT, "contains", SLOT): 0,
}


class _Count(NamedTuple):
    """An expression that counts a parameter's members, and what it tests them against."""

    whole: Expression
    against: Expression


def nodes_in(tree: object) -> Iterator[syntax.Node]:
    waiting = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, syntax.Node):
            yield item
            waiting += astuple(item)
        elif isinstance(item, tuple):
            waiting += item


def _is_named(node: object, name: str) -> bool:
    return isinstance(node, syntax.Variable) and node.name == name


def _counts(body: syntax.Block, name: str) -> list[_Count] | None:
    """Every count of a parameter's members, or None if the body does more with them."""
    counts, unexplained, assigned = [], 0, set()
    for node in nodes_in(body):
        unexplained += _is_named(node, name)
        if isinstance(node, syntax.Assign | syntax.Loop):
            assigned.add(node.name)
        elif isinstance(node, syntax.Unary):
            unexplained -= node.operator == "#" and _is_named(node.operand, name)
        elif isinstance(node, syntax.Binary) and node.operator in COMPARISONS:
            if _is_named(node.left, name) or _is_named(node.right, name):
                counts.append(_Count(node, node.right if _is_named(node.left, name) else node.left))
        elif isinstance(node, syntax.Call) and node.signature in _COUNTING:
            place = _COUNTING[node.signature]
            if _is_named(node.arguments[place], name):
                counts.append(_Count(node, node.arguments[1 - place]))
    varies = any(
        isinstance(node, syntax.Call | syntax.Dice)
        or (isinstance(node, syntax.Variable) and node.name in {name, *assigned})
        for count in counts
        for node in nodes_in(count.against)
    )
    return None if varies or name in assigned or unexplained != len(counts) else counts


class AlikeFaces:
    """The faces of each sequence parameter, told apart by running the body's counts on one die."""

    def __init__(self, body: syntax.Block, value: Evaluate) -> None:
        self._body, self._value = body, value
        self._counts: dict[str, list[_Count] | None] = {}

    def merged(self, name: str, pool: Pool, fixed: Variables) -> Pool:
        """The pool with one face for each kind. `fixed` has what is the same for every roll."""
        if name not in self._counts:
            self._counts[name] = _counts(self._body, name)
        counts = self._counts[name]
        if counts is None:
            return pool
        try:
            for whole, against in counts:
                kinds = (int, tuple) if isinstance(whole, syntax.Call) else int
                if not isinstance(self._value(against, fixed), kinds):
                    return pool
        except ExactOddsError:
            # The count depends on another roll, or has a fault that the run itself will report.
            return pool
        first_of_kind: dict[tuple[Value, ...], int] = {}
        stand_in = {}
        for face in faces_of(Pool(pool.die)):
            limits.check(WHAT)
            variables = {**fixed, name: (face,)}
            kind = tuple([self._value(count.whole, variables) for count in counts])
            stand_in[face] = first_of_kind.setdefault(kind, face)
        return mapped(stand_in.__getitem__, pool)
