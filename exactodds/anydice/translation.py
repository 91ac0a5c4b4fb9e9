"""A function that runs for many rolls, translated into Python.

Where a value is sure to be a number or a sequence, Python's own operators do the work: with N a
number, `if N > 3 { result: N + 1 }` is `if v['N'] > 3: return v['N'] + 1`. Whatever else the
body does is left to the interpreter, which shares the variables. Of the program's text, only
integers and the quoted names of variables reach the Python source.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, repeat
from typing import NamedTuple, cast

from exactodds.anydice import operators, syntax
from exactodds.anydice.alike_faces import nodes_in
from exactodds.anydice.expressions import SHORT
from exactodds.anydice.machine import Kind, Start
from exactodds.anydice.statements import Statements
from exactodds.anydice.values import EMPTY

# The library's functions that give a sequence. The others give a number.
_REORDERING = {("sort", syntax.SLOT), ("reverse", syntax.SLOT)}


class _Code(NamedTuple):
    text: str
    kind: Kind

    @property
    def total(self) -> str:
        return self.text if self.kind == "number" else f"sum({self.text})"


_UNKNOWN = _Code("", "unknown")


class Translation:
    """One function, for one set of kinds of the variables that it starts with."""

    def __init__(self, statements: Statements, kinds: dict[str, Kind]) -> None:
        self._machine, self._kinds = statements.machine, kinds
        self._globals: dict[str, object] = {
            "EMPTY": EMPTY,
            "repeat": repeat,
            "value": statements.value,
            "run_block": statements.run,
        }
        self._serials = count()

    def start(self, body: syntax.Block, places: dict[str, int]) -> Start | None:
        """None if the body is nested more deeply than Python allows."""
        self._infer(body)
        lines = [
            "def start(machine, v):",
            " def run(roll):",
            *[f"  v[{name!r}] = roll[{place}]" for name, place in places.items()],
            *self._block(body, "  "),
            "  return EMPTY",
            " return run",
        ]
        try:
            exec("\n".join(lines), self._globals)
        except (SyntaxError, MemoryError, RecursionError):
            return None
        return cast("Start", self._globals["start"])

    def _infer(self, body: syntax.Block) -> None:
        """A variable has a kind if everything that is assigned to it has that kind."""
        setters = [each for each in nodes_in(body) if isinstance(each, syntax.Assign | syntax.Loop)]
        setters.sort(key=lambda node: node.position)
        before = None
        while before != self._kinds:
            before = dict(self._kinds)
            for node in setters:
                kind = self._code(node.value).kind if isinstance(node, syntax.Assign) else "number"
                if self._kinds.setdefault(node.name, kind) != kind:
                    self._kinds[node.name] = "unknown"

    def _named(self, value: object) -> str:
        name = f"g{next(self._serials)}"
        self._globals[name] = value
        return name

    def _interpreted(self, node: syntax.Expression) -> str:
        return f"value({self._named(node)}, v)"

    def _block(self, block: syntax.Block, indent: str) -> Iterator[str]:
        if not block:
            yield f"{indent}pass"
        for node in block:
            if isinstance(node, syntax.Assign | syntax.Result):
                value = self._code(node.value).text or self._interpreted(node.value)
                target = f"v[{node.name!r}] =" if isinstance(node, syntax.Assign) else "return"
                yield f"{indent}{target} {value}"
            elif isinstance(node, syntax.If) and (tests := self._conditions(node)):
                for place, (test, branch) in enumerate(zip(tests, node.branches, strict=True)):
                    yield f"{indent}{'elif' if place else 'if'} {test}:"
                    yield from self._block(branch.body, indent + " ")
                yield f"{indent}else:"
                yield from self._block(node.otherwise, indent + " ")
            elif (
                isinstance(node, syntax.Loop) and (over := self._code(node.over)).kind == "sequence"
            ):
                yield f"{indent}for v[{node.name!r}] in machine.turns({over.text}):"
                yield from self._block(node.body, indent + " ")
            else:
                run = f"run_block({self._named((node,))}, v)"
                yield f"{indent}if (result := {run}) is not None: return result"

    def _conditions(self, node: syntax.If) -> list[str]:
        tests = [self._code(branch.condition) for branch in node.branches]
        return [test.text for test in tests] if all(t.kind == "number" for t in tests) else []

    def _code(self, node: syntax.Expression) -> _Code:
        match node:
            case syntax.Number():
                return _Code(f"({node.value:d})", "number")
            case syntax.Variable() if self._kinds.get(node.name, "unknown") != "unknown":
                return _Code(f"v[{node.name!r}]", self._kinds[node.name])
            case syntax.Binary():
                left, right = self._code(node.left), self._code(node.right)
                if left.text and right.text:
                    return _Code(f"({self._binary(node, left, right)})", "number")
            case syntax.Unary() if (operand := self._code(node.operand)).text:
                if node.operator == "#" and operand.kind == "sequence":
                    return _Code(f"len({operand.text})", "number")
                text = f"{self._named(partial(operators.unary, node.operator))}({operand.text})"
                return operand if node.operator == "+" else _Code(text, "number")
            case syntax.Sequence():
                return self._sequence(node)
            case syntax.Call():
                return self._call(node)
        return _UNKNOWN

    def _binary(self, node: syntax.Binary, left: _Code, right: _Code) -> str:
        sign = node.operator
        if sign in ("+", "-"):
            return f"{left.total} {sign} {right.total}"
        if sign in ("&", "|"):
            # Both sides are worked out, as either may be refused.
            return f"1 if ({left.total} != 0) {sign} ({right.total} != 0) else 0"
        if sign == "^":
            return self._interpreted(node)
        if sign in operators.ARITHMETIC:
            return f"{self._named(operators.ARITHMETIC[sign])}({left.total}, {right.total})"
        if sign == "@":
            if left.kind == right.kind == "sequence":
                return f"{self._named(operators.picked)}({left.text}, {right.text})"
            if right.kind != "sequence":
                order = self._machine.lowest_first
                return f"{self._named(operators.select)}({left.text}, {right.text}, {order})"
            place, members = self._named(None), self._named(None)
            is_within = f"len({members} := {right.text}) >= ({place} := {left.text}) > 0"
            return f"{members}[{place} - 1] if {is_within} else 0"
        if left.kind == right.kind:
            return f"1 if {left.text} {'==' if sign == '=' else sign} {right.text} else 0"
        if sign == "=":
            sequence, number = (left, right) if left.kind == "sequence" else (right, left)
            return f"{sequence.text}.count({number.text})"
        sides = [f"repeat({s.text})" if s.kind == "number" else s.text for s in (left, right)]
        return f"sum(map({self._named(operators.COMPARISONS[sign])}, {', '.join(sides)}))"

    def _sequence(self, node: syntax.Sequence) -> _Code:
        """A long sequence is left to the interpreter, which checks its size."""
        parts, short = [], []
        for member in node.members:
            first = self._code(member.first)
            last = self._code(member.last) if member.last else first
            if member.repeats or not first.text or not last.text:
                return _UNKNOWN
            start, end = self._named(None), self._named(None)
            if member.last:
                short.append(f"({end} := {last.total}) - ({start} := {first.total}) < {SHORT}")
                parts.append(f"*range({start}, {end} + 1),")
            elif first.kind == "sequence":
                short.append(f"len({start} := {first.text}) < {SHORT}")
                parts.append(f"*{start},")
            else:
                parts.append(f"{first.text},")
        text = f"({' '.join(parts)})"
        if short:
            text = f"({text} if {' and '.join(short)} else {self._interpreted(node)})"
        return _Code(text, "sequence")

    def _call(self, node: syntax.Call) -> _Code:
        routine = self._machine.routines.get(node.signature)
        if not routine or not routine.plain:
            return _UNKNOWN
        arguments = [self._code(argument).text for argument in node.arguments]
        if not all(arguments):
            return _UNKNOWN
        text = f"{self._named(routine.plain)}(machine, {', '.join(arguments)})"
        return _Code(text, "sequence" if node.signature in _REORDERING else "number")
