"""The tree of an AnyDice program.

A node's `position` is an offset into the program's text, for `parser.error_at`. An operator's
node has the position of its sign, and any other node has that of its first character.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

UnaryOperator: TypeAlias = Literal["-", "+", "!", "#"]
BinaryOperator: TypeAlias = Literal[
    "&", "|", "=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "^", "@"
]
# A number, a sequence or a die. A parameter with none takes its argument as it comes.
ParameterType: TypeAlias = Literal["n", "s", "d"]
# A function's words, with "?" for each argument: ("highest", "?", "of", "?").
Signature: TypeAlias = tuple[str, ...]
SLOT = "?"


class Token(Struct, gc=False):
    """What Lark's parser reads of a token. Lark's own class takes longer to make than to parse."""

    type: str
    value: str
    start_pos: int


class Node(Struct, frozen=True):
    position: int


class Number(Node, frozen=True):
    value: int


class Variable(Node, frozen=True):
    name: str


class Unary(Node, frozen=True):
    operator: UnaryOperator
    operand: "Expression"


class Binary(Node, frozen=True):
    operator: BinaryOperator
    left: "Expression"
    right: "Expression"


class Dice(Node, frozen=True):
    """`3d6`, or `d6`, which has no count."""

    count: "Expression | None"
    faces: "Expression"


class Member(Node, frozen=True):
    """What stands between commas in braces: `first`, `first..last`, and either with `:repeats`."""

    first: "Expression"
    last: "Expression | None"
    repeats: "Expression | None"


class Sequence(Node, frozen=True):
    members: tuple[Member, ...]


class Call(Node, frozen=True):
    signature: Signature
    arguments: tuple["Expression", ...]


Expression: TypeAlias = Number | Variable | Unary | Binary | Dice | Sequence | Call


class Print(Node, frozen=True):
    """`output value named "name"`. The name is in pieces: plain text, and each `[VARIABLE]`."""

    value: Expression
    name: tuple[str | Variable, ...] | None


class Assign(Node, frozen=True):
    name: str
    value: Expression


class Branch(Node, frozen=True):
    condition: Expression
    body: "Block"


class If(Node, frozen=True):
    """`if`, and each `else if`, is a branch. `otherwise` is empty if there is no `else`."""

    branches: tuple[Branch, ...]
    otherwise: "Block"


class Loop(Node, frozen=True):
    name: str
    over: Expression
    body: "Block"


class Parameter(Node, frozen=True):
    name: str
    type: ParameterType | None


class Function(Node, frozen=True):
    signature: Signature
    parameters: tuple[Parameter, ...]
    body: "Block"


class Result(Node, frozen=True):
    value: Expression


class Set(Node, frozen=True):
    """`set "explode depth" to 3`. The parser checks neither the setting nor its value."""

    setting: str
    value: Expression | str


Statement: TypeAlias = Print | Assign | If | Loop | Function | Result | Set
Block: TypeAlias = tuple[Statement, ...]


class Program(Struct, frozen=True):
    statements: Block
