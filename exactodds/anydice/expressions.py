"""The value of an expression, read straight from its tree, since most are worked out only once."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import TypeAlias

from exactodds.anydice import operators, syntax
from exactodds.anydice.machine import LARGE_BYTES, Machine, Variables
from exactodds.anydice.operators import ARITHMETIC, COMPARISONS
from exactodds.anydice.parser import error_at
from exactodds.anydice.syntax import Binary, Number, Variable
from exactodds.anydice.values import MistakeError, Pool, Value, as_number, as_pool, faces_of
from exactodds.errors import ExactOddsError
from exactodds.text.words import listing, nearest, shorten

Evaluate: TypeAlias = Callable[[syntax.Expression, Variables], Value]

_MEMBER_BYTES = 50
# A sequence this short needs no check of its size.
SHORT = 1000
_FIXED = {Number, type(None)}


class Expressions:
    """Plain numbers are tried first, since a function may run for a million rolls."""

    def __init__(self, text: str, machine: Machine) -> None:
        self.text, self.machine = text, machine
        # The sequences that are written in numbers alone, by position.
        self._written_out: dict[int, tuple[int, ...]] = {}

    def located(self, node: syntax.Node, mistake: MistakeError) -> ExactOddsError:
        return error_at(self.text, node.position, mistake.cause, mistake.fix)

    def value(self, node: syntax.Expression, variables: Variables) -> Value:
        # A `match`, or `isinstance`, would take several times as long to rule out each kind.
        if type(node) is Binary:
            left, right = node.left, node.right
            if type(left) is Variable and left.name in variables:
                first = variables[left.name]
            else:
                first = left.value if type(left) is Number else self.value(left, variables)
            if type(right) is Variable and right.name in variables:
                second = variables[right.name]
            else:
                second = right.value if type(right) is Number else self.value(right, variables)
            if type(first) is int and type(second) is int:
                if test := COMPARISONS.get(sign := node.operator):
                    return 1 if test(first, second) else 0
                if sign not in "@^":
                    return ARITHMETIC[sign](first, second)
            return self._binary(node, first, second)
        if type(node) is Variable:
            if node.name in variables:
                return variables[node.name]
            raise self._unset(node, variables)
        if type(node) is Number:
            return node.value
        if type(node) is syntax.Dice:
            count = self.value(node.count, variables) if node.count else 1
            return self.machine.worked_out(operators.dice, count, self.value(node.faces, variables))
        if type(node) is syntax.Call:
            return self._call(node, variables)
        if type(node) is syntax.Sequence:
            return self._written_out.get(node.position) or self._sequence(node, variables)
        assert isinstance(node, syntax.Unary)
        return self._unary(node.operator, self.value(node.operand, variables))

    def _unset(self, node: Variable, variables: Variables) -> ExactOddsError:
        shown = shorten(node.name)
        fixes = [f"Did you mean {close}?" for close in nearest(node.name, variables)]
        fixes.append(f"Set it before it is used, as in {shown}: 3")
        cause = f"The variable {shown} has no value here."
        return error_at(self.text, node.position, cause, " ".join(fixes))

    def _binary(self, node: Binary, first: Value, second: Value) -> Value:
        sign, machine = node.operator, self.machine
        try:
            if sign == "@":
                if type(first) is int and type(second) is tuple:
                    return second[first - 1] if 0 < first <= len(second) else 0
                if type(second) is Pool:
                    return machine.worked_out(operators.select, first, second, machine.lowest_first)
                return operators.select(first, second, machine.lowest_first)
            if type(first) is Pool or type(second) is Pool:
                return machine.worked_out(operators.binary, sign, first, second)
            if type(first) is tuple and type(second) is int and sign in COMPARISONS:
                return sum(map(COMPARISONS[sign], first, repeat(second)))
            return operators.binary(sign, first, second)
        except MistakeError as mistake:
            raise self.located(node, mistake) from None

    def _unary(self, sign: str, value: Value) -> Value:
        if sign == "#" and type(value) is tuple:
            return len(value)
        if not isinstance(value, Pool):
            return operators.unary(sign, value)
        if sign == "#" and value.die is None:
            self.machine.touched |= set(value.spared)
        return self.machine.worked_out(operators.unary, sign, value)

    def _sequence(self, node: syntax.Sequence, variables: Variables) -> tuple[int, ...]:
        members: list[int] = []
        is_fixed = True
        for member in node.members:
            first = member.first
            if type(first) is Number:
                value: Value = first.value
            else:
                value, is_fixed = self.value(first, variables), False
            if member.last or member.repeats:
                is_fixed = is_fixed and {type(member.last), type(member.repeats)} <= _FIXED
            elif type(value) is int:
                members.append(value)
                continue
            elif type(value) is tuple and len(value) < SHORT:
                members += value
                continue
            members += self._members(member, value, variables)
        sequence = tuple(members)
        if is_fixed:
            self._written_out[node.position] = sequence
        return sequence

    def _members(self, node: syntax.Member, value: Value, variables: Variables) -> Iterable[int]:
        """What stands between two commas, given the value that comes first."""
        machine, last, repeats = self.machine, node.last, node.repeats
        end = self.value(last, variables) if last else 0
        is_range = last and not repeats
        if is_range and type(value) is int and type(end) is int and end - value < SHORT:
            return range(value, end + 1)
        added: Iterable[int]
        try:
            copies = self.value(repeats, variables) if repeats else 1
            times = as_number(copies, "A number of repeats")
            if last:
                start = as_number(value, "The start of a range")
                stop = as_number(end, "The end of a range") + 1
                # A large number takes more room than a small one.
                added, size = range(start, stop), (stop - start) * (1 + stop.bit_length() // 99)
            elif isinstance(value, Pool):
                machine.touched |= set(value.spared)
                added = faces_of(as_pool(machine.worked_out(Pool.summed, value)))
                size = len(added)
            else:
                size = len(added := (value,) if isinstance(value, int) else value)
        except MistakeError as mistake:
            raise self.located(node, mistake) from None
        if size <= 0 or times <= 0:
            return ()
        # Copies share their numbers, so only a range needs room for new ones.
        room = size * (times * 16 + (_MEMBER_BYTES if last else 0))
        if room > LARGE_BYTES:
            machine.hold(room)
        return added if times == 1 else list(added) * times

    def _call(self, node: syntax.Call, variables: Variables) -> Value:
        machine = self.machine
        routine = machine.routines.get(node.signature)
        if routine is None:
            raise self._unknown(node)
        given, has_pool = [], False
        for argument in node.arguments:
            given.append(value := self.value(argument, variables))
            has_pool = has_pool or type(value) is Pool
        if routine.plain and not has_pool and machine.depth < machine.function_depth:
            return routine.plain(machine, *given)
        return machine.call(routine, given, variables)

    def _unknown(self, node: syntax.Call) -> ExactOddsError:
        typed = _spelled(node.signature)
        if node.signature == (syntax.SLOT,):
            fix = "To group a value, use round brackets, as in (d6 + 1) * 2."
            return error_at(self.text, node.position, "Square brackets call a function.", fix)
        close = nearest(typed, map(_spelled, self.machine.routines), 3)
        fix = "A function must be defined above the line that first runs it."
        if close:
            fix = f"Did you mean {listing(map(shorten, close), 'or')}? {fix}"
        return error_at(self.text, node.position, f"There is no function {shorten(typed)}.", fix)


def _spelled(signature: syntax.Signature) -> str:
    return f"[{' '.join(signature)}]"
