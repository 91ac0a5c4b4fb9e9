"""The functions that every program has. None of them lists the rolls of a pool."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeAlias, TypeVar

from exactodds import limits
from exactodds.anydice.branches import Arguments, follow
from exactodds.anydice.machine import LARGE_BYTES, Machine, Routine
from exactodds.anydice.operators import binary, kept, mapped
from exactodds.anydice.syntax import SLOT, ParameterType, Signature
from exactodds.anydice.values import (
    Cause,
    Die,
    Pool,
    Spared,
    Value,
    as_pool,
    cut_short,
    faces_of,
    from_counts,
    lifted,
    total_of,
)
from exactodds.core.distribution import Distribution, d, table_of
from exactodds.core.pacing import paced
from exactodds.mechanics.keep import keep_ranks

LIBRARY: dict[Signature, Routine] = {}
_Body = TypeVar("_Body", bound=Callable[..., Value])
_Plain: TypeAlias = int | tuple[int, ...]
# So few numbers are quicker to look for one by one.
_FEW = 20
# A copy of a longer sequence is counted against the limit on memory.
_LONG = LARGE_BYTES // 8
_EXPLODING = "exploding this die"


def _define(words: str, *types: ParameterType | None) -> Callable[[_Body], _Body]:
    """A parameter with no type takes a pool whole, where one with a type would get each roll."""

    def register(body: _Body) -> _Body:
        LIBRARY[tuple(words.replace("_", SLOT).split())] = Routine(
            types,
            lambda machine, _: lambda given: body(machine, *given),
            plain=None if "d" in types else body,
        )
        return body

    return register


def _members(value: _Plain) -> tuple[int, ...]:
    return (value,) if isinstance(value, int) else value


@_define("absolute _", None)
def _absolute(machine: Machine, value: Value) -> Value:
    return mapped(abs, value.summed()) if isinstance(value, Pool) else abs(total_of(value))


@_define("_ contains _", None, "n")
def _contains(machine: Machine, among: Value, wanted: _Plain) -> Value:
    if isinstance(among, Pool):
        return binary(">", _count(machine, total_of(wanted), among), 0)
    return int(total_of(wanted) in _members(among))


@_define("count _ in _", "s", None)
def _count(machine: Machine, wanted: _Plain, among: Value) -> Value:
    if type(among) is tuple:
        if isinstance(wanted, int):
            return among.count(wanted)
        if len(wanted) < _FEW:
            found = 0
            for number in wanted:
                found += among.count(number)
            return found
    score = Counter(_members(wanted)).__getitem__
    if isinstance(among, Pool):
        return mapped(score, among).summed()
    return sum(map(score, _members(among)))


@_define("explode _", "d")
def _explode(machine: Machine, pool: Pool) -> Value:
    die, depth = pool.summed().die, machine.explode_depth
    cause: Cause = "explode depth", depth
    if die is None:
        return pool
    if not pool.spared:
        return _exploded(die, cause)
    # The last roll is made first, and each earlier roll adds it to its own highest total.
    later = cut_short(0, frozenset([cause]))

    def go_on(roll: Arguments) -> Value:
        return binary("+", later, roll[0]) if roll[0] == die.highest else roll[0]

    with limits.Loop(_EXPLODING, range(depth + 1), each=20 * limits.MICROSECOND) as turns:
        for _ in turns:
            later = follow(go_on, [pool], ["total"])
    return later


def _exploded(die: Distribution, cause: Cause) -> Pool:
    """A die that no depth has cut yet either stops after some explosions or is cut short."""
    rolls = cause[1] + 1
    *others, (top, again) = zip(*table_of(die), strict=True)
    bits, size = rolls * (die.total - 1).bit_length(), rolls * len(others)
    limits.check(_EXPLODING, time=limits.gcd_time(bits), memory=size * (300 + bits // 4))
    ways: dict[int, int] = {}
    scale = die.total ** (rolls - 1)
    with paced(_EXPLODING, range(rolls), rolls) as turns:
        for explosions in turns:
            for face, weight in others:
                total = explosions * top + face
                ways[total] = ways.get(total, 0) + weight * scale
            scale = scale // die.total * again
    is_plain = others and top == len(others) + 1 and die == d(top)
    chance = 1 - Fraction(again, die.total) ** rolls
    spared = Spared(chance, from_counts(ways), f"d{top}!" if is_plain else None)
    ways[rolls * top] = ways.get(rolls * top, 0) + again**rolls
    return Pool(from_counts(ways), 1, {cause: spared})


@_define("highest _ of _", "n", "d")
def _highest(machine: Machine, count: int, pool: Pool) -> Value:
    return kept(pool, range(min(count, pool.count)))


@_define("lowest _ of _", "n", "d")
def _lowest(machine: Machine, count: int, pool: Pool) -> Value:
    return kept(pool, range(max(pool.count - count, 0), pool.count))


@_define("middle _ of _", "n", "d")
def _middle(machine: Machine, count: int, pool: Pool) -> Value:
    count = min(count, pool.count)
    above = (pool.count - count) // 2
    return kept(pool, range(above, above + count))


@_define("highest _ of _ and _", "n", "d", "d")
@_define("highest _ of _ and _ and _", "n", "d", "d", "d")
def _highest_of_pools(machine: Machine, count: int, *pools: Pool) -> Value:
    return lifted(partial(_keep_some, count, False), *pools)


@_define("lowest _ of _ and _", "n", "d", "d")
@_define("lowest _ of _ and _ and _", "n", "d", "d", "d")
def _lowest_of_pools(machine: Machine, count: int, *pools: Pool) -> Value:
    return lifted(partial(_keep_some, count, True), *pools)


def _keep_some(count: int, lowest: bool, *pools: Pool) -> Die:
    dice = [(pool.die, pool.count) for pool in pools if pool.die is not None]
    size = sum(n for _, n in dice)
    ranks = range(max(size - count, 0), size) if lowest else range(min(count, size))
    return keep_ranks(dice, ranks) if dice else None


@_define("highest of _ and _", None, None)
def _higher(machine: Machine, first: Value, second: Value) -> Value:
    return _one_of_two(0, first, second)


@_define("lowest of _ and _", None, None)
def _lower(machine: Machine, first: Value, second: Value) -> Value:
    return _one_of_two(1, first, second)


def _one_of_two(rank: int, first: Value, second: Value) -> Value:
    if type(first) is int and type(second) is int:
        return first if (first < second) == rank else second
    if isinstance(first, Pool) or isinstance(second, Pool):
        return lifted(partial(_keep_one, rank), as_pool(first).summed(), as_pool(second).summed())
    return (min if rank else max)(total_of(first), total_of(second))


def _keep_one(rank: int, first: Pool, second: Pool) -> Die:
    if first.die is None or second.die is None:
        return None
    return keep_ranks([(first.die, 1), (second.die, 1)], range(rank, rank + 1))


@_define("maximum of _", "d")
def _maximum(machine: Machine, pool: Pool) -> Value:
    machine.touched |= set(pool.spared)
    return 0 if pool.die is None else faces_of(Pool(pool.die))[-1] * pool.count


@_define("reverse _", None)
def _reverse(machine: Machine, value: Value) -> Value:
    if not isinstance(value, tuple):
        return value.summed() if isinstance(value, Pool) else (value,)
    if len(value) > _LONG:
        machine.hold(8 * len(value))
    return value[::-1]


@_define("sort _", None)
def _sort(machine: Machine, value: Value) -> Value:
    if type(value) is not tuple:
        return _reverse(machine, value)
    if len(value) > _LONG:
        machine.hold(8 * len(value))
    members = [*value]
    members.sort(reverse=not machine.lowest_first)
    return tuple(members)
