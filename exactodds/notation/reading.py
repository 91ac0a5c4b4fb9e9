"""A tree in plain words, so that a misreading shows."""

from itertools import pairwise
from typing import assert_never

from msgspec.structs import replace

from exactodds.core.numerals import Number, brief
from exactodds.notation.operators import OPERATORS
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.pools import as_one_pool, as_points, gives_pool, inner_pools, keeps_dice
from exactodds.notation.syntax import (
    ONE,
    Apply,
    Call,
    Capped,
    Cards,
    Choice,
    Clamp,
    Constant,
    Dice,
    Draw,
    Explode,
    Group,
    Keep,
    Let,
    Modifier,
    Name,
    Named,
    Node,
    Pick,
    Point,
    Read,
    Repeat,
    Reroll,
    Score,
    Test,
    dice_in,
    is_yes_no,
)
from exactodds.text.words import listing

_MOST_LISTED = 6
_COUNTS = "no one two three four five six seven eight nine ten eleven twelve"
_SPELLED: dict[Node, str] = {Constant(n): word for n, word in enumerate(_COUNTS.split())}
_POINTS = {
    "==": "{}",
    "!=": "anything but {}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
    "odd": "an odd number",
    "even": "an even number",
    "highest": "the highest {}",
    "lowest": "the lowest {}",
}
_EXPLOSIONS = {
    "extra": "exploding into a further die on {}",
    "compound": "exploding on {} and adding into the same die",
    "penetrate": "exploding on {} into a further die that counts 1 less",
    "once": "exploding once into a further die on {}",
}
_PICKS = {"keep": "keeping {}", "drop": "dropping {}", "reroll": "rerolling {} once"}
_SCORES = {
    "count": "counting those that show {test}",
    "add": "plus 1 for each {test}",
    "deduct": "less 1 for each {test}",
    "fail": "with each {test} worth -1",
    "negate": "with each {test} subtracted",
    "become": "with each face {test} worth {target}",
}


def reading(node: Node) -> str:
    return (
        f"whether {_words(node)}" if is_yes_no(node) and not isinstance(node, Let) else _words(node)
    )


def _words(node: Node) -> str:
    match node:
        case Constant(value):
            return brief(value)
        case Name(name):
            return name
        case Named(count, die):
            return f"{_inner(count)} {die}"
        case Let(name, value, body) if keeps_dice(node):
            lead = "" if isinstance(value, Draw | Read | Name) else "one roll of "
            return f"{reading(body)}, where {name} is {lead}{_among(value)}"
        case Let(name, value, body):
            return f"{reading(body)}, where {name} is one roll of {_inner(value)}"
        case Choice(condition, then, otherwise):
            return f"{_inner(then)} if {_words(condition)}, otherwise {_words(otherwise)}"
        case Repeat(count, body):
            lead = "how many of" if is_yes_no(body) else "the sum of"
            tail = "tries succeed at" if is_yes_no(body) else "separate rolls of"
            return f"{lead} {_inner(count)} {tail} {_inner(body)}"
        case Read():
            return f"the sum of {_read(node)}" if gives_pool(node) else _read(node)
        case Draw(count):
            return _draw(node) if count == ONE else f"the sum of {_draw(node)}"
        case Dice() if node.count != ONE and not node.modifiers:
            return f"the sum of {_pool(node)}"
        case Dice() | Group():
            return _pool(node)
        case Apply(operator, operands):
            return _operation(operator, operands)
        case Call(function, operands):
            name = getattr(function, "__name__", "")
            called = f"the function {name}" if name.isidentifier() else "your function"
            return f"{called} of {listing(map(_inner, operands))}" if operands else called
    assert_never(node)


def _operation(operator: str, operands: tuple[Node, ...]) -> str:
    if operator == "+":
        return _inner(operands[0]) + "".join(map(_added, operands[1:]))
    parts = [_inner(operand) for operand in operands]
    spoken = OPERATORS[operator].spoken
    return spoken.format(listing(parts)) if "{}" in spoken else f" {spoken} ".join(parts)


def _added(term: Node) -> str:
    if isinstance(term, Constant) and term.value < 0:
        return f" minus {brief(-term.value)}"
    if isinstance(term, Apply) and term.operator == "neg":
        return f" minus {_inner(term.operands[0])}"
    return f" plus {_inner(term)}"


def _inner(node: Node) -> str:
    plain = isinstance(node, Constant | Name | Named)
    return (
        _words(node)
        if plain or (isinstance(node, Dice) and not node.modifiers)
        else f"({_words(node)})"
    )


def _read(node: Read) -> str:
    row, pools = POOL_FUNCTIONS[node.function], [_among(pool) for pool in node.pools]
    if row.pools > 1 or node.argument:
        pools = [f"({pool})" if "," in pool else pool for pool in pools]
    if node.argument is None:
        return row.spoken.format(*pools)
    if row.argument == "number":
        argument = _inner(node.argument)
    elif points := as_points(node.argument):
        argument = f"show {_test(points)}"
    else:
        argument = f"pass the test that {_words(node.argument)}"
    return row.spoken_with.format(*pools, argument=argument)


def _among(pool: Node) -> str:
    """A pool as its dice, not as their total."""
    match pool := as_one_pool(pool):
        case Dice() | Group():
            return _pool(pool)
        case Draw():
            return _draw(pool)
        case Repeat(count, body):
            return f"the totals of {_inner(count)} separate rolls of {_inner(body)}"
        case Read():
            return f"({_read(pool)})"
        case Choice(condition, then, otherwise):
            return f"({_among(then)} if {_words(condition)}, otherwise {_among(otherwise)})"
    if inner := inner_pools(pool):
        parts = [_among(part) for part in inner]
        return f"one pool of {listing(f'({part})' if ',' in part else part for part in parts)}"
    return _inner(pool)


def _draw(node: Draw) -> str:
    count = _SPELLED.get(node.count) or _inner(node.count)
    drawn = "card drawn" if node.count == ONE else "cards drawn without replacement"
    if node.gone:
        return f"{count} {drawn} from the deck left after {listing(map(_words, node.gone))}"
    return f"{count} {drawn} from a deck of {listing(map(_cards, node.cards))}"


def _cards(cards: Cards) -> str:
    copies, first = _inner(cards.copies), _inner(cards.first)
    if cards.last is None:
        return f"{copies} worth {first}"
    return f"{copies} each of {first} to {_inner(cards.last)}"


def _faces(faces: tuple[Number, ...]) -> str:
    if len(faces) > _MOST_LISTED and all(b - a == 1 for a, b in pairwise(faces)):
        return f"{brief(faces[0])} to {brief(faces[-1])}"
    return ", ".join(map(brief, faces))


def _pool(node: Dice | Group) -> str:
    if isinstance(node, Dice):
        text = _dice(node)
    elif node.single_dice:
        pools = [f"({_pool(m)})" if m.modifiers else _pool(m) for m in dice_in(node)]
        text = f"one pool of {listing(pools)}"
    else:
        text = f"the totals of {listing(map(_inner, node.members))}"
    return ", ".join([text, *map(_modifier, node.modifiers)])


def _dice(node: Dice) -> str:
    noun = "die" if node.count == ONE else "dice"
    count = _inner(node.count)
    spelled = _SPELLED.get(node.count)
    if isinstance(node.count, Dice) and not node.count.modifiers:
        count = f"({count})"
    if isinstance(node.faces, tuple):
        return f"{spelled or count} {noun} with faces {_faces(node.faces)}"
    if spelled and isinstance(node.faces, Constant):
        return f"{spelled} {_words(node.faces)}-sided {noun}"
    sides = f"({_words(node.faces)})" if isinstance(node.faces, Dice) else _inner(node.faces)
    return f"{spelled or count} {noun} of {sides} sides"


def _test(test: Test) -> str:
    def point(point: Point) -> str:
        return _POINTS[point.operator].format(_inner(point.target))

    return listing(map(point, test), "or") if test else "the highest face"


def _modifier(modifier: Modifier) -> str:
    if isinstance(modifier, Reroll | Explode) and modifier.bounds:
        bounds = listing(map(_modifier, modifier.bounds))
        return f"{_modifier(replace(modifier, bounds=()))}, and of the first dice only, {bounds}"
    match modifier:
        case Reroll(test, once):
            return f"rerolling {_test(test)} {'once' if once else 'until it stops'}"
        case Explode(test, style):
            return _EXPLOSIONS[style].format(_test(test))
        case Capped(action, test, cap, once):
            explode = Explode(test, "once" if once else "extra")
            uncapped = _modifier(Reroll(test, once) if action == "reroll" else explode)
            return f"{uncapped}, at most {_inner(cap)} {'time' if cap == ONE else 'times'} in all"
        case Clamp(bound, floor):
            return f"each counting at {'least' if floor else 'most'} {_inner(bound)}"
        case Keep(count, highest, drop):
            verb = "dropping" if drop else "keeping"
            return f"{verb} the {'highest' if highest else 'lowest'} {_inner(count)}"
        case Pick():
            return _pick(modifier)
        case Score(action, test):
            return _SCORES[action].format(test=_test(test), target=_inner(test[0].target))
    assert_never(modifier)


def _pick(pick: Pick) -> str:
    if pick.action == "add":
        return f"with one more die if any is {_test(pick.test)}"
    if any(point.by_rank for point in pick.test):
        picked = listing(
            _test((point,)) if point.by_rank else f"those that show {_test((point,))}"
            for point in pick.test
        )
    elif pick.action == "reroll":
        picked = _test(pick.test)
    else:
        picked = f"those that show {_test(pick.test)}"
    return _PICKS[pick.action].format(picked)
