"""What each operator does to numbers, sequences and pools."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, repeat

from exactodds.anydice.branches import follow
from exactodds.anydice.values import (
    TOO_LONG,
    Die,
    MistakeError,
    Pool,
    Value,
    as_pool,
    constant,
    faces_of,
    from_counts,
    lifted,
    too_long,
    total_of,
)
from exactodds.core import merging
from exactodds.core.convolution import shifted
from exactodds.core.distribution import Distribution, add_up, d, from_table, table_of
from exactodds.core.pacing import paced
from exactodds.mechanics.keep import keep_ranks
from exactodds.mechanics.tally import tally_parts


def _multiply(left: int, right: int) -> int:
    result = left * right
    if abs(result) >= TOO_LONG:
        raise too_long()
    return result


def _divide(left: int, right: int) -> int:
    """The quotient, rounded towards zero. Division by zero gives 0."""
    if not right:
        return 0
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def _power(base: int, exponent: int) -> int:
    if exponent < 0 and not base:
        raise MistakeError("0 has no negative power.", "Test for 0 before you raise to a power.")
    if abs(base) == 1:
        return base if exponent % 2 else 1
    if exponent < 0:
        return 0
    if (base.bit_length() - 1) * exponent > TOO_LONG.bit_length():
        raise too_long()
    return _multiply(base**exponent, 1)


ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "^": _power,
    "&": lambda left, right: 1 if left and right else 0,
    "|": lambda left, right: 1 if left or right else 0,
}
COMPARISONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Beside any other value, these take the empty die as 0.
_FORGIVING = ("+", "-", "|")
# A die with so few sides needs no check of its size.
_FEW_SIDES = 1000


def binary(sign: str, left: Value, right: Value) -> Value:
    """Any operator between two values, other than `d` and `@`."""
    # The commonest cases need no die to be made of a number, and no record of depths.
    if type(left) is Pool and not left.spared:
        if type(right) is int:
            return Pool(_with_number(sign, left.summed(), right))
        if type(right) is Pool and not right.spared:
            return Pool(_on_dice(sign, left.summed(), right.summed()))
    elif type(left) is int and type(right) is Pool and sign == "+":
        return binary(sign, right, left)
    if isinstance(left, Pool) or isinstance(right, Pool):
        return lifted(partial(_on_dice, sign), as_pool(left).summed(), as_pool(right).summed())
    if sign in ARITHMETIC:
        return ARITHMETIC[sign](total_of(left), total_of(right))
    test = COMPARISONS[sign]
    if isinstance(left, tuple) and isinstance(right, int):
        return sum(map(test, left, repeat(right)))
    if isinstance(left, int) and isinstance(right, tuple):
        return sum(map(test, repeat(left), right))
    return int(test(left, right))


def _with_number(sign: str, pool: Pool, number: int) -> Die:
    if pool.die is not None and sign in ("+", "-"):
        return _shifted(pool.die, number if sign == "+" else -number)
    if pool.die is not None and sign in COMPARISONS:
        (faces, weights), total = table_of(pool.die), pool.die.total
        start, stop = bisect_left(faces, number), bisect_right(faces, number)
        return _tested(COMPARISONS[sign], sum(weights[:start]), sum(weights[start:stop]), total)
    return _on_dice(sign, pool, as_pool(number))


def _on_dice(sign: str, first: Pool, second: Pool) -> Die:
    left, right = first.die, second.die
    if left is None or right is None:
        if sign not in _FORGIVING or left is right:
            return None
        left, right = (constant(0) if die is None else die for die in (left, right))
    if sign in COMPARISONS:
        return _compared(COMPARISONS[sign], left, right)
    if sign in ("+", "-"):
        return _sum(left, right if sign == "+" else -right)
    return from_counts(merging.paired(ARITHMETIC[sign], table_of(left), table_of(right)))  # type: ignore[arg-type]


def _shifted(die: Distribution, shift: int) -> Distribution:
    faces, weights = table_of(die)
    return from_table(shifted(faces, shift), weights, die.total)


def _sum(left: Distribution, right: Distribution) -> Distribution:
    for die, other in ((left, right), (right, left)):
        if len(shifts := table_of(other)[0]) == 1:
            return _shifted(die, shifts[0])
    return add_up([(left, 1), (right, 1)])


def _compared(test: Callable[..., bool], left: Distribution, right: Distribution) -> Die:
    """Running totals give the ways in which the left is lower or equal, so no pair is listed."""
    (faces, weights), (others, other_weights) = table_of(left), table_of(right)
    below = [0, *accumulate(weights)]
    lower = equal = 0
    with paced("comparing dice", zip(others, other_weights, strict=True), len(others)) as turns:
        for other, weight in turns:
            under = below[bisect_left(faces, other)]
            lower += weight * under
            equal += weight * (below[bisect_right(faces, other)] - under)
    return _tested(test, lower, equal, left.total * right.total)


def _tested(test: Callable[..., bool], lower: int, equal: int, total: int) -> Distribution:
    """A comparison's die, from the ways in which its left side is lower and is equal."""
    passing = lower * test(0, 1) + equal * test(0, 0) + (total - lower - equal) * test(1, 0)
    if passing in (0, total):
        return constant(1 if passing else 0)
    return from_table((0, 1), (total - passing, passing), total)


def mapped(function: Callable[[int], int], pool: Pool) -> Pool:
    """The pool with each die's faces changed."""

    def change(one: Pool) -> Die:
        if one.die is None:
            return None
        return from_counts(merging.mapped(function, zip(*table_of(one.die), strict=True)))

    if not pool.spared:
        return Pool(change(pool), pool.count)
    changed = lifted(change, Pool(pool.die, 1, pool.spared))
    return Pool(changed.die, pool.count, changed.spared)


def unary(sign: str, value: Value) -> Value:
    if sign == "+":
        return value
    if sign == "#":
        if isinstance(value, Pool):
            return 0 if value.die is None else value.count
        return len(value if isinstance(value, tuple) else _digits(value))
    if isinstance(value, Pool):
        return mapped(operator.neg, value) if sign == "-" else binary("=", value, 0)
    return -total_of(value) if sign == "-" else int(not total_of(value))


def _digits(number: int) -> list[int]:
    if abs(number) >= TOO_LONG:
        raise too_long()
    return [int(digit) * (-1 if number < 0 else 1) for digit in str(abs(number))]


def as_die(value: Value) -> Pool:
    """What `output` shows: a sequence is a die with those faces."""
    if not isinstance(value, tuple):
        return value if isinstance(value, Pool) else Pool(constant(value))
    copies: dict[int, int] = {}
    for face in value:
        copies[face] = copies.get(face, 0) + 1
    return Pool(from_counts(copies))


def dice(count: Value, faces: Value) -> Pool:
    """The operator `d`."""
    if type(faces) is int and type(count) is int and count > 0 and 0 < faces <= _FEW_SIDES:
        return Pool(from_table(range(1, faces + 1), (1,) * faces, faces), count)
    if isinstance(faces, int):
        each = Pool(d(faces) if faces > 0 else -d(-faces) if faces else constant(0))
    else:
        each = as_die(faces)
    if not isinstance(count, Pool):
        return _so_many(total_of(count), each)
    counts = faces_of(count)
    if each.die is None or each.spared or not counts or counts[0] < 0:
        return follow(lambda roll: dice(roll[0], each), [count], ["total"])
    return lifted(_rolled_count, count.summed(), each.summed())


def _rolled_count(count: Pool, each: Pool) -> Die:
    return None if count.die is None or each.die is None else each.die.times(count.die)


def _so_many(count: int, each: Pool) -> Pool:
    if count == 1 or each.die is None:
        return each
    if not count:
        return as_pool(0)
    one = each.summed() if count > 0 else mapped(operator.neg, each.summed())
    return Pool(one.die, abs(count), one.spared)


def select(places: Value, source: Value, lowest_first: bool) -> Value:
    """The operator `@`."""
    if isinstance(places, Pool):
        raise MistakeError(
            "The left of @ must be a number or a sequence, but this is a die.",
            "Write the positions first, as in 1@3d6, or pass the die to a parameter marked :n.",
        )
    wanted = (places,) if isinstance(places, int) else places
    if isinstance(source, Pool):
        count = source.count
        ranks = [count - p if lowest_first else p - 1 for p in wanted if 0 < p <= count]
        return kept(source, sorted(ranks))
    members = source if isinstance(source, tuple) else _digits(source)[:: -1 if lowest_first else 1]
    return picked(wanted, members)


def picked(places: tuple[int, ...], members: Sequence[int]) -> int:
    """The sum of the members at these places, which count from 1."""
    size, total = len(members), 0
    for place in places:
        if 0 < place <= size:
            total += members[place - 1]
    return total


def kept(pool: Pool, ranks: Sequence[int]) -> Pool:
    """The sum of the dice of these ascending ranks, which may repeat. Rank 0 is the highest."""
    return lifted(partial(_kept, ranks), pool) if pool.spared else Pool(_kept(ranks, pool))


def _kept(ranks: Sequence[int], pool: Pool) -> Die:
    if pool.die is None:
        return None
    if not ranks:
        return constant(0)
    if ranks == range(pool.count):
        return pool.summed().die
    dice, run = [(pool.die, pool.count)], range(ranks[0], ranks[-1] + 1)
    if isinstance(ranks, range) or len(set(ranks)) == len(ranks) == run.stop - run.start:
        return keep_ranks(dice, run)

    def step(state: tuple[int, int], face: int, shown: int) -> tuple[int, int]:
        placed, total = state
        taken = bisect_left(ranks, placed + shown) - bisect_left(ranks, placed)
        return min(placed + shown, run.stop), total + face * taken

    ends = tally_parts(step, [dice], (0, 0), is_final=lambda state: state[0] == run.stop)
    return ends.map(lambda state: state[1])
