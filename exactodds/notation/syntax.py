"""The syntax tree. Every dialect is read into these same nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from exactodds.core.numerals import Number
from exactodds.errors import ExactOddsError
from exactodds.notation.operators import COMPARE, OPERATORS
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.sentences import Input, first_of, say

KEYWORDS = ("and", "else", "if", "in", "let", "not", "of", "or")
# The words that cannot be names in game format 1. Adding one would stop files from loading, so a
# newer function is known only by the bracket after it.
RESERVED_FUNCTIONS = ("abs", "ceil", "floor", "matching", "max", "min")
RESERVED_WORDS = (*KEYWORDS, *RESERVED_FUNCTIONS, "blank")
FUNCTIONS = sorted(
    ["draw", *POOL_FUNCTIONS, *(name for name, row in OPERATORS.items() if row.is_function)]
)
COMPARISONS = tuple(COMPARE)


class Part(Struct, frozen=True):
    """A node, or a piece of one that can hold nodes.

    A `Struct` is made, hashed and compared in C; so many dataclasses would slow every command.
    """


class Remarks(Struct, frozen=True):
    """Notes on a spelling. Two rolls that differ only in these are the same roll."""

    texts: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Remarks)

    def __hash__(self) -> int:
        return 0


class Constant(Part, frozen=True):
    value: Number


class Name(Part, frozen=True):
    name: str


class Apply(Part, frozen=True):
    """An operator or function. `a - b` is held as `a + neg(b)`; long chains fold from the left."""

    operator: str
    operands: tuple[Node, ...]


class Call(Part, frozen=True):
    """A caller's own Python function, as a goal. No text spells one; the operands have no dice."""

    function: Callable[..., Any]
    operands: tuple[Node, ...]


class Choice(Part, frozen=True):
    """`then if condition else otherwise`."""

    condition: Node
    then: Node
    otherwise: Node


class Let(Part, frozen=True):
    """`let name = value in body`: the value is rolled once, however often the body names it.

    To a pool function the name is the dice of that roll, and anywhere else their total.
    """

    name: str
    value: Node
    body: Node


class Repeat(Part, frozen=True):
    """`count of body`: the sum of so many separate rolls."""

    count: Node
    body: Node


class Named(Part, frozen=True):
    """So many of a game's dice."""

    count: Node
    die: str


class Point(Part, frozen=True):
    """A test of one die: a comparison, `odd` or `even`, or the `highest` or `lowest` so many."""

    operator: str
    target: Node

    @property
    def by_rank(self) -> bool:
        """Whether the test picks dice by their place in the pool, not by their faces."""
        return self.operator in ("highest", "lowest")


# A die passes if it passes any one of the points.
Test: TypeAlias = tuple[Point, ...]


class Reroll(Part, frozen=True):
    """`bounds` apply to the dice that stay, but not to the new ones."""

    test: Test
    once: bool
    bounds: tuple[Clamp, ...] = ()


class Explode(Part, frozen=True):
    """With no test, the highest face explodes. A penetrating die's extra dice count 1 less.

    `bounds` apply to the first dice once they are tested, but not to the extra ones.
    """

    test: Test
    style: Literal["extra", "compound", "penetrate", "once"]
    bounds: tuple[Clamp, ...] = ()


class Capped(Part, frozen=True):
    """At most `cap` rerolls or explosions in the whole pool. With `once`, new dice set off none."""

    action: Literal["reroll", "explode"]
    test: Test
    cap: Node
    once: bool


class Clamp(Part, frozen=True):
    """Each die counts at least `bound` if it is a floor, and otherwise at most."""

    bound: Node
    floor: bool


class Keep(Part, frozen=True):
    """Keep or drop so many of the highest or the lowest dice."""

    count: Node
    highest: bool
    drop: bool


class Pick(Part, frozen=True):
    """Act on the dice that a test picks out of the whole pool. `add` rolls one more die.

    Among equal dice, `highest` and `lowest` both start from the same one.
    """

    action: Literal["keep", "drop", "reroll", "add"]
    test: Test


class Score(Part, frozen=True):
    """Change what a passing die is worth, which starts as its face.

    `count` makes it 1 and any other die 0; `add` and `deduct` move it by 1; `fail` makes it -1;
    `negate` makes it minus the face; `become` makes it the test's own number.
    """

    action: Literal["count", "add", "deduct", "fail", "negate", "become"]
    test: Test


Modifier: TypeAlias = Reroll | Explode | Capped | Clamp | Keep | Pick | Score


class Dice(Part, frozen=True):
    """`faces` is a number of sides or a list of faces. Modifiers apply in order.

    With `plain_extras`, a reroll or an extra die is a bare die; without, it is rolled under the
    rerolls before it. `notes` explain what the site does with this spelling, if that surprises.
    """

    count: Node
    faces: Node | tuple[Number, ...]
    modifiers: tuple[Modifier, ...] = ()
    plain_extras: bool = False
    notes: Remarks = Remarks()


class Group(Part, frozen=True):
    """A pool of the members' single dice, or else of their totals."""

    members: tuple[Node, ...]
    single_dice: bool
    modifiers: tuple[Modifier, ...]
    notes: Remarks = Remarks()


class Cards(Part, frozen=True):
    """So many copies of the card `first`, or of each card from `first` to `last`."""

    copies: Node
    first: Node
    last: Node | None = None


class Draw(Part, frozen=True):
    """So many cards from a shuffled deck. As a number, their total.

    `gone` names the hands that were dealt from these cards before, in order.
    """

    count: Node
    cards: tuple[Cards, ...]
    gone: tuple[Name, ...] = ()


class Read(Part, frozen=True):
    """A row of POOL_FUNCTIONS, applied to pools. The argument has no dice.

    In an argument that is a test, EACH stands for the die that is tested.
    """

    function: str
    pools: tuple[Node, ...]
    argument: Node | None = None


Node: TypeAlias = (
    Constant | Name | Apply | Call | Choice | Let | Repeat | Named | Dice | Group | Draw | Read
)

ZERO, ONE = Constant(0), Constant(1)
# Nobody can type this name.
EACH = Name("its face")
P = TypeVar("P", bound=Part)


def rebuilt(part: P, change: Callable[[Node], Node]) -> P:
    """A copy with `change` applied to each child node."""

    def changed(value: Any) -> Any:
        if isinstance(value, Node):
            return change(value)
        if isinstance(value, tuple):
            return tuple([changed(item) for item in value])
        return rebuilt(value, change) if isinstance(value, Part) else value

    if isinstance(part, Constant | Name):
        return part
    return type(part)(*map(changed, astuple(part)))


def children(part: Part) -> list[Node]:
    """The nodes directly below, those in modifiers included."""
    found: list[Node] = []
    if isinstance(part, Constant):
        return found
    waiting = list(astuple(part))
    for value in waiting:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            waiting += value
        elif isinstance(value, Part):
            waiting += astuple(value)
    return found


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def names_in(node: Node) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name)))


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice | Group | Repeat | Named | Draw) for part in walk(node))


def has_dice_sides(node: Node) -> bool:
    """Whether the dice of a pool share one roll for their sides, as in d(d6)."""
    return isinstance(node, Dice) and isinstance(node.faces, Node) and has_dice(node.faces)


def dice_in(pool: Dice | Group) -> list[Dice]:
    """The kinds of dice in a pool of single dice: `d8` and `2d10` in `{d8+2d10}`."""
    if isinstance(pool, Dice):
        return [pool]
    assert pool.single_dice
    return [member for member in pool.members if isinstance(member, Dice)]


def is_yes_no(node: Node) -> bool:
    if isinstance(node, Let):
        return is_yes_no(node.body)
    if isinstance(node, Choice):
        return is_yes_no(node.then) and is_yes_no(node.otherwise)
    return isinstance(node, Apply) and OPERATORS[node.operator].yes_no


def not_a_die(node: Named) -> ExactOddsError:
    """The error for a game's dice inside a numeric roll."""
    return ExactOddsError(
        f"'{node.die}' is not a die here.",
        say(
            "For a game's dice, give ",
            Input("game"),
            " and add them up, as in '3 black + 2 green', with any test in ",
            first_of(say(Input("of"), " or ", Input("goal")), say(Input("of")), "the goal"),
            ". To multiply, use *.",
        ),
    )


def negated(node: Node) -> Node:
    return Constant(-node.value) if isinstance(node, Constant) else Apply("neg", (node,))


def signed_terms(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    """A sum taken apart: `a - (b - c)` gives (1, a), (-1, b) and (1, c)."""
    if isinstance(node, Apply) and node.operator in ("+", "neg"):
        sign = sign if node.operator == "+" else -sign
        return [term for operand in node.operands for term in signed_terms(operand, sign)]
    return [(sign, node)]
