"""The nodes of `syntax.py`, made as the parser finishes each rule of `grammar.lark`.

No tree of Lark's is built in between, which saves time and needs no recursion.
"""

import re
from typing import Any, TypeAlias, cast

from lark import Transformer

from exactodds.anydice import syntax
from exactodds.anydice.syntax import Token

# What a rule matched: tokens, finished nodes, and the lists that earlier rules began.
Parts: TypeAlias = list[Any]

_LOOSEST_FIRST = ("& |", "= != < <= > >=", "+ -", "* /", "^", "@", "d")
_PLAIN_SIGNS = dict(zip("−–—×÷≤≥≠", ["-", "-", "-", "*", "/", "<=", ">=", "!="], strict=True))
# Each way to write an operator: its plain sign, and how tightly it binds.
_OPERATORS = {
    sign: (sign, level) for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()
}
_OPERATORS |= {written: _OPERATORS[sign] for written, sign in _PLAIN_SIGNS.items()}
_VARIABLE_IN_TEXT = re.compile(r"\[([A-Z_]+)\]")


class UnknownTypeError(Exception):
    """A parameter's type is none of n, s and d. The argument is its position."""


class Builder(Transformer[Token, syntax.Program]):
    """A rule that extends a list finds the list first among its parts, and returns it."""

    def start(self, parts: Parts) -> syntax.Program:
        return syntax.Program(tuple(parts[0]))

    def nothing(self, parts: Parts) -> Parts:
        return []

    def print(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        name = _pieces(parts[4].value, parts[4].start_pos) if parts[3:] else None
        block.append(syntax.Print(parts[1].start_pos, _node(parts[2]), name))
        return block

    def assign(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        _, name, _, value = parts
        block.append(syntax.Assign(name.start_pos, name.value, _node(value)))
        return block

    def result(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        _, keyword, _, value = parts
        block.append(syntax.Result(keyword.start_pos, _node(value)))
        return block

    def if_(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        otherwise = tuple(parts[4]) if parts[2:] else ()
        block.append(syntax.If(parts[1][0].position, tuple(parts[1]), otherwise))
        return block

    def loop(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        _, keyword, name, _, over, _, body, _ = parts
        block.append(syntax.Loop(keyword.start_pos, name.value, _node(over), tuple(body)))
        return block

    def function(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        _, (keyword, _, *heading), _, body, _ = parts
        block.append(syntax.Function(keyword.start_pos, *_slots(heading), tuple(body)))
        return block

    def set(self, parts: Parts) -> Parts:
        block: Parts = parts[0]
        _, keyword, setting, _, value = parts
        value = value.value[1:-1] if getattr(value, "type", "") == "TEXT" else _node(value)
        block.append(syntax.Set(keyword.start_pos, setting.value[1:-1], value))
        return block

    def branches(self, parts: Parts) -> Parts:
        earlier: Parts = parts[0] if type(parts[0]) is list else []
        keyword, condition, _, body, _ = parts[-5:]
        earlier.append(syntax.Branch(keyword.start_pos, _node(condition), tuple(body)))
        return earlier

    def parameter(self, parts: Parts) -> syntax.Parameter:
        name, kind = parts[0], parts[-1]
        if kind is name or kind.value == "?":
            return syntax.Parameter(name.start_pos, name.value, None)
        if kind.value not in ("n", "s", "d"):
            raise UnknownTypeError(kind.start_pos)
        return syntax.Parameter(name.start_pos, name.value, kind.value)

    def chain(self, parts: Parts) -> Parts:
        """The parts in a row. `_node` makes a tree of a chain once it has ended."""
        if type(earlier := parts[0]) is not list:
            return parts
        earlier += parts[1:]
        return earlier

    heading = words = chain

    def group(self, parts: Parts) -> syntax.Expression:
        return _node(parts[1])

    def prefixed(self, parts: Parts) -> syntax.Expression:
        sign, operand = parts
        if sign.value == "d":
            return syntax.Dice(sign.start_pos, None, _node(operand))
        operator = cast("syntax.UnaryOperator", _PLAIN_SIGNS.get(sign.value, sign.value))
        return syntax.Unary(sign.start_pos, operator, _node(operand))

    def members(self, parts: Parts) -> Parts:
        """The opening brace, and then each member."""
        earlier, place = (parts[0], 2) if type(parts[0]) is list else (parts[:1], 1)
        first, last, repeats = _node(parts[place]), None, None
        if parts[place + 1 :]:
            last = _node(parts[place + 2]) if parts[place + 1].value == ".." else None
            repeats = _node(parts[-1]) if parts[-2].value == ":" else None
        earlier.append(syntax.Member(first.position, first, last, repeats))
        return earlier

    def sequence(self, parts: Parts) -> syntax.Sequence:
        inside = parts[0] if type(parts[0]) is list else parts[:1]
        return syntax.Sequence(inside[0].start_pos, tuple(inside[1:]))

    def call(self, parts: Parts) -> syntax.Call:
        inside = parts[0] if type(parts[0]) is list else parts[:1]
        return syntax.Call(inside[0].start_pos, *_slots(inside[1:]))


def _node(part: Any) -> syntax.Expression:
    """The expression of a number's or a name's token, of a chain, or of a finished atom."""
    if type(part) is Token:
        if part.type == "NUMBER":
            return syntax.Number(part.start_pos, int(part.value))
        return syntax.Variable(part.start_pos, part.value)
    node: syntax.Expression = _by_precedence(part) if type(part) is list else part
    return node


def _by_precedence(chain: Parts) -> syntax.Expression:
    """A sign and the value on its left wait until a sign comes that is no tighter."""
    waiting: list[tuple[int, Any, int, syntax.Expression]] = []
    value, place, size = _node(chain[0]), 1, len(chain)
    while True:
        operator, tightness = _OPERATORS[chain[place].value] if place < size else ("", -1)
        while waiting and waiting[-1][0] >= tightness:
            _, sign, position, left = waiting.pop()
            if sign == "d":
                value = syntax.Dice(position, left, value)
            else:
                value = syntax.Binary(position, sign, left, value)
        if not operator:
            return value
        waiting.append((tightness, operator, chain[place].start_pos, value))
        value = _node(chain[place + 1])
        place += 2


def _slots(parts: Parts) -> tuple[syntax.Signature, tuple[Any, ...]]:
    """The signature of a call or a heading, and the arguments or parameters in its slots."""
    signature, filling = [], []
    for part in parts:
        if type(part) is Token and part.type not in ("NUMBER", "NAME"):
            signature.append(part.value)
        else:
            signature.append(syntax.SLOT)
            filling.append(_node(part))
    return tuple(signature), tuple(filling)


def _pieces(name: str, start: int) -> tuple[str | syntax.Variable, ...]:
    """`"d[N]!"` is "d", the variable N, and "!"."""
    if "[" not in name:
        return (name[1:-1],) if name[2:] else ()
    pieces: list[str | syntax.Variable] = []
    done = 1
    for match in _VARIABLE_IN_TEXT.finditer(name):
        position = start + match.start(1)
        pieces += [name[done : match.start()], syntax.Variable(position, match[1])]
        done = match.end()
    return tuple(filter(None, [*pieces, name[done:-1]]))
