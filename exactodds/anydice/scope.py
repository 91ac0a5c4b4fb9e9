"""Which of its caller's variables a piece of a program may read.

A function sees its caller's variables, so a remembered call is keyed on those that it reads.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from exactodds.anydice import syntax
from exactodds.anydice.syntax import Block, Expression, Signature


@dataclass
class Uses:
    """The names read before they are surely set, and each call with the names set by then."""

    names: set[str] = field(default_factory=set)
    calls: set[tuple[Signature, frozenset[str]]] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)

    def add_block(self, block: Block, own: frozenset[str]) -> frozenset[str]:
        """Take in a function's statements, and return the names that are surely set after them."""
        for statement in block:
            if type(statement) is syntax.Assign:
                self.add(statement.value, own)
                self.assigned.add(statement.name)
                own |= {statement.name}
            elif type(statement) is syntax.Result:
                self.add(statement.value, own)
            elif type(statement) is syntax.Loop:
                self.add(statement.over, own)
                self.assigned.add(statement.name)
                self.add_block(statement.body, own | {statement.name})
            elif type(statement) is syntax.If:
                surely = self.add_block(statement.otherwise, own)
                for branch in statement.branches:
                    self.add(branch.condition, own)
                    surely &= self.add_block(branch.body, own)
                own = surely
        return own

    def add(self, expression: Expression, own: frozenset[str] = frozenset()) -> None:
        waiting: list[Expression | None] = [expression]
        for node in waiting:
            if type(node) is syntax.Variable:
                if node.name not in own:
                    self.names.add(node.name)
            elif type(node) is syntax.Binary:
                waiting += node.left, node.right
            elif type(node) is syntax.Dice:
                waiting += node.count, node.faces
            elif type(node) is syntax.Call:
                self.calls.add((node.signature, own))
                waiting += node.arguments
            elif type(node) is syntax.Unary:
                waiting.append(node.operand)
            elif type(node) is syntax.Sequence:
                for member in node.members:
                    waiting += member.first, member.last, member.repeats


def outer_names(uses: Uses, uses_of: Callable[[Signature], Uses]) -> set[str]:
    """The outer names that are read here, or by any function that can be reached from here."""
    names = set(uses.names)
    # For each function reached, the names that are set on every way to it.
    hidden: dict[Signature, frozenset[str]] = {}
    waiting = list(uses.calls)
    while waiting:
        signature, own = waiting.pop()
        if signature in hidden and hidden[signature] <= own:
            continue
        own = hidden[signature] = own & hidden.get(signature, own)
        called = uses_of(signature)
        names |= called.names - own
        waiting += [(further, own | more) for further, more in called.calls]
    return names
