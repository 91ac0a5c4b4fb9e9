"""Which parts of a tree are pools, whose dice can be read one by one, and which are read so."""

from exactodds.core.numerals import Number, as_whole
from exactodds.errors import ExactOddsError
from exactodds.notation.operators import COMPARE, MIRRORED
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.syntax import (
    EACH,
    ONE,
    Apply,
    Capped,
    Choice,
    Dice,
    Draw,
    Group,
    Keep,
    Let,
    Name,
    Node,
    Pick,
    Point,
    Read,
    Repeat,
    Score,
    Test,
    children,
    names_in,
    walk,
)


def gives_pool(node: Read) -> bool:
    return POOL_FUNCTIONS[node.function].leaves is not None


def inner_pools(node: Node) -> tuple[Node, ...]:
    """The pools that this one is made from: `a` and `b` in `a + b` or `cancel(a, b)`."""
    if isinstance(node, Apply) and node.operator == "+":
        return node.operands
    if isinstance(node, Choice):
        return node.then, node.otherwise
    return node.pools if isinstance(node, Read) and gives_pool(node) else ()


def is_pool(node: Node) -> bool:
    """Whether the node's dice can be read one by one. Any name may stand for a pool."""
    if isinstance(node, Dice | Group):
        return Score not in map(type, node.modifiers)
    inner = inner_pools(node)
    return all(map(is_pool, inner)) if inner else isinstance(node, Name | Repeat | Draw)


def is_open(node: Node) -> bool:
    """Whether these are dice that can still join a pool one by one."""
    closing = Keep | Pick | Score | Capped
    return isinstance(node, Dice) and not any(isinstance(m, closing) for m in node.modifiers)


def as_one_pool(node: Node) -> Node:
    """`2d6 + d8` as `{2d6+d8}`. Anything else stays as it is."""
    if isinstance(node, Apply) and node.operator == "+" and all(map(is_open, node.operands)):
        return Group(node.operands, True, ())
    return node


def pool_names(pool: Node) -> set[str]:
    """The names whose dice are in this pool."""
    if isinstance(pool, Name):
        return {pool.name}
    return {name for inner in inner_pools(pool) for name in pool_names(inner)}


def read_as_dice(node: Node) -> set[str]:
    """The free names that a pool function or `rest` reads: r, but not t, in `count(r >= t)`."""
    if isinstance(node, Let):
        names = read_as_dice(node.body)
        passed_on = pool_names(node.value) if node.name in names else set()
        return (names - {node.name}) | passed_on | read_as_dice(node.value)
    names = {hand.name for hand in node.gone} if isinstance(node, Draw) else set()
    for pool in node.pools if isinstance(node, Read) else ():
        names |= pool_names(pool)
    for child in children(node):
        names |= read_as_dice(child)
    return names


def keeps_dice(node: Let) -> bool:
    """Whether the body needs the dice of the roll, and not only their total."""
    return node.name in read_as_dice(node.body)


def face_tests(node: Node, name: str) -> list[Node] | None:
    """The tests, of EACH, by which the tree counts the dice of `name`; None if it reads more.

    Faces that pass the same tests are alike to it: 4, 5 and 6 are, to `count(r >= 4)`.
    """
    tests, waiting = [], [node]
    for part in waiting:
        if part == Name(name):
            return None
        if isinstance(part, Read) and part.function == "count" and part.pools == (Name(name),):
            test = part.argument or ONE
            if set(names_in(test)) - {EACH.name}:
                return None
            tests.append(test)
        else:
            waiting += children(part)
    return tests


def as_points(test: Node) -> Test | None:
    """A test of each die as a modifier would hold it, if it only compares the die with numbers."""
    if not isinstance(test, Apply):
        return None
    if test.operator == "or":
        parts = [as_points(operand) for operand in test.operands]
        return tuple(point for part in parts if part for point in part) if all(parts) else None
    if test.operator not in COMPARE:
        return None
    operator, (left, right) = test.operator, test.operands
    if right == EACH:
        operator, left, right = operator.translate(MIRRORED), right, left
    return (Point(operator, right),) if left == EACH and EACH not in walk(right) else None


def checked_number(function: str, value: Number) -> int:
    """The second argument of a pool function."""
    return as_whole(value, f"The number in {function}()", POOL_FUNCTIONS[function].least)


def not_a_pool(name: str = "", function: str = "") -> ExactOddsError:
    """The error for a pool function on a number. `name` is what stood for it, if anything."""
    name = name.rstrip("'")
    what = f"'{name}'" if name.isidentifier() else "this"
    reader = f"{function}()" if function else "A pool function"
    return ExactOddsError(
        f"{reader} reads the dice of a pool, but {what} is only a number. Give it dice that are "
        "not yet counted or added to a number: 5d6, 2d6 + d8, totals such as 6 of (d6 + 1) or "
        "{2d6, d12}, a draw(...), or a name that let gives to one of those."
    )
