"""The other reading of a text that mentions like dice twice: that they are one roll.

Each mention is a fresh roll, but `2d6 == 7 or 2d6 == 11` is how people ask about one throw.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.notation.operators import MIRRORED
from exactodds.notation.syntax import (
    COMPARISONS,
    EACH,
    ONE,
    Apply,
    Choice,
    Constant,
    Dice,
    Draw,
    Group,
    Keep,
    Let,
    Name,
    Node,
    Read,
    Score,
    Test,
    has_dice,
    negated,
    rebuilt,
    walk,
)

_WARGAME_DIE = (ONE, Constant(6))


class _Use(NamedTuple):
    """A mention of some dice, and what is asked of it."""

    # The dice with their modifiers, or a pool function of them.
    mention: Dice | Group | Draw | Read
    # The operators that join the mention to the rest. A branch of a choice is "then" or "else".
    path: tuple[str, ...]
    # For a mention that is tested against a number: the whole test, the mention's side, and the
    # first sign of the operator as seen from that side.
    test: Node | None = None
    side: Node | None = None
    direction: str = ""

    @property
    def dice(self) -> Node:
        return self.mention.pools[0] if isinstance(self.mention, Read) else self.mention


def as_one_roll(node: Node) -> Node | None:
    """The tree as parsed, with a `let` for the like dice; None if it does not read that way."""
    taken = {part.name for part in walk(node) if isinstance(part, Name | Let)}
    names = (name for size in count(1) if (name := "r" * size) not in taken)
    shared = _shared(node, names)
    return None if shared == node else shared


def _shared(node: Node, names: Iterator[str]) -> Node:
    alike: dict[Node, list[_Use]] = defaultdict(list)
    for use in _uses(node, ()):
        alike[_as_landed(use.dice)].append(use)
    rolls: dict[str, Node] = {}
    # By identity, as like dice elsewhere, such as those for damage, stay a roll of their own.
    readings: dict[int, Node] = {}
    for landed, uses in alike.items():
        tested = [use for use in uses if use.test]
        meant = uses if _read_in_several_ways(uses) else tested if _tests_differ(tested) else []
        if not meant:
            continue
        roll = meant[0].dice if len({use.dice for use in meant}) == 1 else landed
        name = Name(next(names))
        read = {id(use.mention): _reading(use, roll, name) for use in meant}
        if all(read.values()):
            rolls[name.name] = roll
            readings |= {key: each for key, each in read.items() if each}

    def named(part: Node) -> Node:
        return readings.get(id(part)) or rebuilt(part, named)

    node = rebuilt(named(node) if rolls else node, lambda child: _shared(child, names))
    for label, roll in rolls.items():
        node = Let(label, roll, node)
    return node


def _uses(node: Node, path: tuple[str, ...]) -> Iterator[_Use]:
    """The mentions that one `let` around the node could serve: none in a repeat or a `let`."""
    match node:
        case Dice() | Group() | Draw() | Read(pools=(Dice() | Group() | Draw(),)):
            yield _Use(node, path)
        case Choice(condition, then, otherwise):
            yield from _uses(condition, path)
            for branch, word in ((then, "then"), (otherwise, "else")):
                yield from _uses(branch, (*path, word))
        case Let("the roll", value, body) if not has_dice(body):
            # The parser's own name for the middle of `7 <= 2d6 <= 9`.
            for use in _uses(value, path):
                yield use._replace(test=node, side=value, direction="between")
        case Apply(operator, (left, right)) if operator in COMPARISONS:
            uses = [*_uses(left, path), *_uses(right, path)]
            if has_dice(left) and has_dice(right):
                yield from uses
                return
            if has_dice(right):
                left, operator = right, operator.translate(MIRRORED)
            for use in uses:
                # In `d20 + d4 >= 15` the test is of the first dice.
                is_subject = use is uses[0] and not use.test
                yield (
                    use._replace(test=node, side=left, direction=operator[0]) if is_subject else use
                )
        case Apply(operator, operands):
            for operand in operands:
                yield from _uses(operand, (*path, operator))


def _as_landed(dice: Node) -> Node:
    """The dice before any are kept or counted."""
    while isinstance(dice, Dice | Group) and dice.modifiers:
        if not isinstance(dice.modifiers[-1], Keep | Score):
            break
        dice = replace(dice, modifiers=dice.modifiers[:-1])
    return dice


def _read_in_several_ways(uses: list[_Use]) -> bool:
    """True of `highest(3d6) - lowest(3d6)` and `5d10cs>=8 - 5d10cs1`, not of an opposed roll."""
    ways = [_way(use.mention) for use in uses]
    is_read = any(isinstance(use.mention, Read) for use in uses)
    all_count = all(way[0] == "count" for way in ways)
    return len(ways) == len(set(ways)) > 1 and (is_read or all_count)


def _way(mention: Node) -> tuple[str, ...]:
    """What is asked of the dice, without its numbers: rivals ask the same with other targets."""
    match mention:
        case Read("count", _, Apply(operator)):
            return "count", operator
        case Read(function):
            return (function,)
        case Dice(modifiers=(*_, Score(_, test))):
            return "count", test[0].operator
    return ("total",)


def _tests_differ(uses: list[_Use]) -> bool:
    """Whether each test would have work to do on one roll.

    Not so for `d6 >= 3 and d6 >= 4`, to hit and to wound: of one roll, one test would do.
    """
    if len(uses) < 2 or len({use.test for use in uses}) < len(uses):
        return False
    if len({use.mention for use in uses}) > 1:
        return True
    joins = {word for use in uses for word in use.path} - {"neg"}
    is_chain = len({use.path.count("else") for use in uses}) > 1
    if is_chain or any(_is_remainder(use.side) for use in uses):
        return True
    dice = uses[0].dice
    directions = [use.direction for use in uses]
    is_single = isinstance(dice, Dice) and dice.count == ONE
    is_wargame = isinstance(dice, Dice) and (dice.count, dice.faces) == _WARGAME_DIE
    if joins <= {"and", "*"} and "=" in directions:
        return False
    if "not" not in joins and set(directions) in ({"<"}, {">"}):
        # A natural roll beside a total is one d20; so are the steps of `(2d6 >= 7) + (2d6 >= 10)`.
        is_natural = {use.side == use.mention for use in uses}
        return (len(is_natural) == 2 and not is_wargame) or ("+" in joins and not is_single)
    # To hit, to wound and a failed save are three dice.
    in_turn = max(directions.count(">"), directions.count("<")) > 1 and "or" not in joins
    return not (is_wargame and in_turn)


def _is_remainder(side: Node | None) -> bool:
    return isinstance(side, Apply) and side.operator == "%"


def _reading(use: _Use, roll: Node, name: Name) -> Node | None:
    """The mention in terms of the named roll; None if no pool function says it."""
    mention = use.mention
    if isinstance(mention, Read):
        return replace(mention, pools=(name,)) if use.dice == roll else None
    if mention == roll:
        return name
    assert isinstance(mention, Dice | Group) and isinstance(roll, Dice | Group)
    match mention.modifiers[len(roll.modifiers) :]:
        case (Keep(many, highest, drop),):
            ranked = Read("highest" if highest else "lowest", (name,), many)
            return Apply("+", (name, negated(ranked))) if drop else ranked
        case (Score("count", test), *others):
            terms: list[Node] = [_counted(name, test)]
            for other in others:
                if not isinstance(other, Score) or other.action not in ("add", "deduct"):
                    return None
                counted = _counted(name, other.test)
                terms.append(counted if other.action == "add" else negated(counted))
            return Apply("+", tuple(terms)) if others else terms[0]
    return None


def _counted(name: Name, test: Test) -> Read:
    parities = {"even": Constant(0), "odd": ONE}
    points = tuple(
        Apply("==", (Apply("%", (EACH, Constant(2))), parities[point.operator]))
        if point.operator in parities
        else Apply(point.operator, (EACH, point.target))
        for point in test
    )
    return Read("count", (name,), points[0] if len(points) == 1 else Apply("or", points))
