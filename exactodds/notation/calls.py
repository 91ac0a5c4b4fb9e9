"""Calls of the pool functions, `draw` and `rest`, checked and turned into nodes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.errors import ExactOddsError
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.pools import as_one_pool, gives_pool, is_pool, not_a_pool, pool_names
from exactodds.notation.syntax import (
    EACH,
    ONE,
    Apply,
    Cards,
    Choice,
    Dice,
    Draw,
    Group,
    Let,
    Name,
    Node,
    Read,
    Repeat,
    Score,
    children,
    has_dice,
    is_yes_no,
    names_in,
    rebuilt,
)

_TWO_HANDS = "let a = draw(5, 4 of 1..13) in let b = draw(5, rest(a)) in a > b"
# The count of a bare `rest(a)`, until a draw gives it one. Nobody can type this name.
_ALL = Name("all that are left")


class Span(NamedTuple):
    """`first..last`, as an argument."""

    first: Node
    last: Node


def draw_call(arguments: Sequence[Node | Span]) -> Draw:
    count, *listed = arguments
    if isinstance(count, Span) or not listed:
        raise ExactOddsError(
            "draw() takes how many to draw and then the cards, as in draw(7, 24 of 1, 36 of 0) "
            "or draw(5, 4 of 1..13)."
        )
    rests = [each for each in listed if isinstance(each, Draw) and each.count == _ALL]
    if not rests:
        return Draw(count, tuple(map(_cards, listed)))
    if len(listed) > 1:
        raise ExactOddsError(f"A draw from rest() takes no other cards, as in {_TWO_HANDS}.")
    return replace(rests[0], count=count)


def rest_call(arguments: Sequence[Node | Span]) -> Draw:
    """The deck is left empty, for `with_decks_found` to fill in."""
    hand, *others = arguments
    if others or not isinstance(hand, Name):
        raise ExactOddsError(f"rest() takes the name of one hand, as in {_TWO_HANDS}.")
    return Draw(_ALL, (), (hand,))


def with_decks_found(tree: Node) -> Node:
    """Each `draw(5, rest(b))` given the cards of b's deck, and every hand dealt from it so far."""
    # The hands whose rest is drawn from, by identity, as two hands may be spelt alike.
    followed: dict[int, Draw] = {}

    def visit(node: Node, hands: Mapping[str, Draw | None]) -> Node:
        """A hand is None once a later `let` has hidden a name that its deck depends on."""
        if isinstance(node, Let):
            value, name = visit(node.value, hands), node.name
            inside = {**hands, name: value} if isinstance(value, Draw) else hands
            usable = {
                own: None if not hand or name in names_in(replace(hand, count=ONE)) else hand
                for own, hand in inside.items()
                if own != name or isinstance(value, Draw)
            }
            return Let(name, value, visit(node.body, usable))
        if isinstance(node, Choice):
            # Only one branch is taken, so both may draw from the same rest.
            condition, before = visit(node.condition, hands), dict(followed)
            then = visit(node.then, hands)
            in_then = {key: followed.pop(key) for key in followed.keys() - before.keys()}
            otherwise = visit(node.otherwise, hands)
            followed.update(in_then)
            return Choice(condition, then, otherwise)
        node = rebuilt(node, lambda child: visit(child, hands))
        if not isinstance(node, Draw) or not node.gone:
            return node
        if node.count == _ALL:
            raise ExactOddsError(f"rest() is a deck to draw from, as in {_TWO_HANDS}.")
        name = node.gone[0].name
        earlier = _hand_named(name, hands)
        if id(earlier) in followed:
            raise ExactOddsError(
                f"Two draws from rest({name}) could both take the same card.",
                f"Name the first, as in let next = draw(1, rest({name})), and take the second "
                "from rest(next).",
            )
        followed[id(earlier)] = earlier
        return Draw(node.count, earlier.cards, earlier.gone + node.gone)

    return visit(tree, {})


def _hand_named(name: str, hands: Mapping[str, Draw | None]) -> Draw:
    if name not in hands:
        raise ExactOddsError(
            f"rest({name}) needs a let that names one draw '{name}', as in {_TWO_HANDS}."
        )
    if not (hand := hands[name]):
        raise ExactOddsError(
            f"The deck of '{name}' depends on a name that a let has since used again.",
            "Give each hand, and each number, a name of its own.",
        )
    return hand


def _cards(argument: Node | Span) -> Cards:
    first, last = argument if isinstance(argument, Span) else (argument, None)
    copies, first = (first.count, first.body) if isinstance(first, Repeat) else (ONE, first)
    if any(has_dice(part) for part in (copies, first, last) if part):
        raise ExactOddsError(
            "Cards are so many copies of a number, as in 24 of 1, with no dice.",
            "Put brackets around a sum: (60 - n) of 0.",
        )
    return Cards(copies, first, last)


def pool_call(function: str, arguments: Sequence[Node]) -> Node:
    """A test is left whole, for `with_tests_read` to find the pool in it."""
    row = POOL_FUNCTIONS[function]
    pools, extra = arguments[: row.pools], arguments[row.pools :]
    if len(pools) < row.pools or len(extra) > (row.argument == "number"):
        takes = "two pools" if row.pools == 2 else "one pool"
        raise ExactOddsError(f"{function}() takes {takes}, as in {row.example}.")
    if row.argument == "test":
        (test,) = pools
        if isinstance(test, Let):
            # The parser has given a name to the middle of `count(3 <= 5d6 <= 5)`.
            return replace(test, body=pool_call(function, [test.body]))
        if is_yes_no(test):
            return Read(function, (), test)
        if not is_pool(test) or (isinstance(test, Repeat) and is_yes_no(test.body)):
            raise ExactOddsError(f"{function}() takes a test of each die, as in {row.example}.")
    for pool in pools:
        if isinstance(pool, Dice | Group) and Score in map(type, pool.modifiers):
            raise ExactOddsError(f"{function}() looks at the faces, so leave the count out.")
        if not is_pool(pool):
            raise not_a_pool(function=function)
    if any(map(has_dice, extra)):
        raise ExactOddsError(
            f"{function}() takes one pool and then a number, as in {row.example}.",
            "To roll that number, name it first with let.",
        )
    return Read(function, tuple(map(as_one_pool, pools)), extra[0] if extra else None)


def with_tests_read(node: Node, pools: frozenset[str] = frozenset(["result"])) -> Node:
    """Each `count(r >= t)` taken apart, into the pool `r` and the test `EACH >= t`.

    `pools` are the names known to stand for pools, by which `count(t <= r)` is read the same way.
    """
    if isinstance(node, Let):
        value = with_tests_read(node.value, pools)
        inside = pools | {node.name} if _is_known(value, pools) else pools - {node.name}
        return Let(node.name, value, with_tests_read(node.body, inside))
    node = rebuilt(node, lambda child: with_tests_read(child, pools))
    if not isinstance(node, Read) or node.pools or node.argument is None:
        return node
    candidates = list(_candidates(node.argument, pools))
    if not candidates:
        raise not_a_pool(function=node.function)
    pool = min(candidates, key=lambda each: not _is_known(each, pools))
    test = _of_each(node.argument, pool)
    if has_dice(test) or (has_dice(pool) and candidates.count(pool) > 1):
        raise ExactOddsError(
            f"The test in {node.function}() can mention dice only once.",
            "Name them first, as in let r = 5d6 in count(r == 1 or r == 6), or let t = d6 in "
            "count(5d6 > t).",
        )
    return Read(node.function, (as_one_pool(pool),), test)


def _is_known(node: Node, pools: frozenset[str]) -> bool:
    return is_pool(node) and pool_names(node) <= pools


def _candidates(node: Node, pools: frozenset[str]) -> Iterator[Node]:
    """What a test might be counting, from the left; but dice in it come before any name."""
    found = list(_pools_in(node, pools))
    yield from sorted(found, key=lambda pool: not has_dice(pool))


def _pools_in(node: Node, pools: frozenset[str]) -> Iterator[Node]:
    if _is_known(node, pools) or isinstance(node, Name):
        yield node
    elif isinstance(node, Apply):
        for child in children(node):
            yield from _pools_in(child, pools)
    elif isinstance(node, Read) and gives_pool(node):
        yield node


def _of_each(test: Node, pool: Node) -> Node:
    """Inside another function the pool stays whole, as in `count(r == highest(r))`."""
    if test == pool:
        return EACH
    if isinstance(test, Read):
        return test
    return rebuilt(test, lambda child: _of_each(child, pool))
