"""The statements that a function may hold: assignments, conditions, loops and results."""

from collections.abc import Iterable

from exactodds.anydice import syntax
from exactodds.anydice.expressions import Evaluate, Expressions
from exactodds.anydice.machine import Variables
from exactodds.anydice.parser import error_at
from exactodds.anydice.values import Pool, Value, needs_a_number
from exactodds.errors import ExactOddsError


class Statements(Expressions):
    def error(self, node: syntax.Node, cause: str, fix: str) -> ExactOddsError:
        return error_at(self.text, node.position, cause, fix)

    def run(self, block: syntax.Block, variables: Variables) -> Value | None:
        """The function's result, or None if the block ends without one."""
        value = self.value
        for node in block:
            if type(node) is syntax.If:
                body = self.chosen(node, variables, value)
                if body and (result := self.run(body, variables)) is not None:
                    return result
            elif type(node) is syntax.Result:
                return value(node.value, variables)
            elif type(node) is syntax.Assign:
                variables[node.name] = value(node.value, variables)
            elif type(node) is syntax.Loop:
                for member in self.looped_over(node, variables, value):
                    variables[node.name] = member
                    if (result := self.run(node.body, variables)) is not None:
                        return result
        return None

    def chosen(self, node: syntax.If, variables: Variables, value: Evaluate) -> syntax.Block:
        for branch in node.branches:
            holds = value(branch.condition, variables)
            if type(holds) is not int:
                raise self._not_a_condition(branch.condition, holds)
            if holds:
                return branch.body
        return node.otherwise

    def _not_a_condition(self, node: syntax.Node, value: Value) -> ExactOddsError:
        if not isinstance(value, Pool):
            cause = "The condition of an if must be a number, but this is a sequence."
            return self.error(node, cause, "Compare it with a number, as in if ROLL = 6.")
        depths = [depth for depth, _ in value.spared]
        if value.die is None and "maximum function depth" in depths:
            cause = "This condition has no value, as a call passed the maximum function depth."
            return self.error(node, cause, 'Raise it, as in set "maximum function depth" to 50.')
        return self.located(node, needs_a_number("The condition of an if"))

    def looped_over(
        self, node: syntax.Loop, variables: Variables, value: Evaluate
    ) -> Iterable[int]:
        members = value(node.over, variables)
        if not isinstance(members, tuple):
            kind = "die" if isinstance(members, Pool) else "number"
            cause = f"A loop goes over a sequence, but this is a {kind}."
            raise self.error(node.over, cause, "Use braces, as in {1..6} or {2d6}.")
        return self.machine.turns(members)
