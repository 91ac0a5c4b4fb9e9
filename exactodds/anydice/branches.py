"""Following every roll of some dice to a value, and mixing those values into one die.

A branch that gives the empty die is dropped, and the others are scaled up. That is the same as
rolling again, so the chance of reaching a depth is that of reaching it in any of the tries.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import lcm, prod
from operator import itemgetter
from typing import Literal, TypeAlias, cast

from exactodds import limits
from exactodds.anydice.values import (
    Cause,
    Die,
    Pool,
    Spared,
    Value,
    causes_in,
    chance_spared,
    endless_form,
    from_counts,
    total_of,
)
from exactodds.core import merging
from exactodds.core.convolution import multisets
from exactodds.core.distribution import Distribution, footprint, reduced, table_of
from exactodds.core.pacing import paced
from exactodds.mechanics.sorting import sorted_rolls

# How a function takes an argument: whole, by each total, or by each sorted roll.
Reading: TypeAlias = Literal["whole", "total", "highest first", "lowest first"]
Arguments: TypeAlias = tuple[Value, ...]
_Table: TypeAlias = Mapping[Value, int]

_WHAT = "following every roll of these dice"
_RESULT_BYTES = 300


def follow(
    function: Callable[[Arguments], Value],
    arguments: Sequence[Value],
    readings: Sequence[Reading],
    *,
    in_order: bool = False,
) -> Pool:
    """The die of what a function gives, over every roll of the arguments that are not whole.

    `in_order` takes the rolls in the site's order, for a function that one roll can change.
    """
    given = [
        (value.summed() if reading == "total" and isinstance(value, Pool) else value, reading)
        for value, reading in zip(arguments, readings, strict=True)
    ]
    rolled = [value for value, how in given if how != "whole" and isinstance(value, Pool)]
    tables = [_rolls(value, reading) for value, reading in given]
    causes = causes_in(*rolled)
    if in_order := in_order or bool(causes):
        tables = [
            dict(sorted(table.items(), reverse=how == "highest first"))
            for table, how in zip(tables, readings, strict=True)
        ]
    if causes:
        # The rolls that a depth spares are gone through again, and must give the same results.
        count = prod(map(len, tables))
        limits.check(_WHAT, memory=count * _RESULT_BYTES)
        with paced(_WHAT, _every_roll(tables, in_order), count) as turns:
            function = {roll: function(roll) for roll in turns}.__getitem__
    results = _results(function, tables, in_order)
    pools = [result for result in results if isinstance(result, Pool)]
    spared = {}
    for cause in causes | causes_in(*pools):
        chance, reached = chance_spared(cause, *rolled), results
        if not chance:
            reached = {}
        elif chance < 1:
            reached = _results(function, [_rolls(value, how, cause) for value, how in given])
        endless = endless_form(cause, *rolled, *pools)
        spared[cause] = Spared(*_spared(reached, chance, cause), endless)
    return Pool(_mixed(results), 1, spared)


def rolls_in(value: Value, reading: Reading) -> int:
    """How many rolls of an argument a function is run for."""
    if reading == "whole" or not isinstance(value, Pool):
        return 1
    pool = value.summed() if reading == "total" else value
    return 0 if pool.die is None else multisets(len(table_of(pool.die)[0]), pool.count)


def _rolls(value: Value, reading: Reading, sparing: Cause | None = None) -> _Table:
    if reading == "whole" or not isinstance(value, Pool):
        return {value: 1}
    die = value.sparing(sparing).die if sparing else value.die
    if die is None:
        return {}
    if reading == "total":
        return dict(zip(*table_of(die), strict=True))
    if value.count == 1:
        return {(face,): ways for face, ways in zip(*table_of(die), strict=True)}
    rolls = sorted_rolls([(die, value.count)])
    if reading == "highest first":
        return cast("_Table", rolls)
    return {roll[::-1]: ways for roll, ways in rolls.items()}


def _every_roll(tables: list[_Table], in_order: bool) -> Iterator[Arguments]:
    """In the site's order the first argument changes fastest, and otherwise the last does."""
    if in_order and len(tables) > 1:
        return map(itemgetter(slice(None, None, -1)), product(*tables[::-1]))
    return product(*tables)


def _products(firsts: Iterable[int], seconds: Collection[int]) -> Iterable[int]:
    return (first * second for first in firsts for second in seconds)


def _results(
    function: Callable[[Arguments], Value], tables: list[_Table], in_order: bool = False
) -> dict[Value, int]:
    """The weight of each result, which is a number or one die."""
    count = prod(map(len, tables))
    limits.check(_WHAT, time=count * 300)
    # A factor that every roll shares changes no chance.
    varied = [table.values() for table in tables[:: -1 if in_order else 1] if len(table) != 1]
    weights: Iterable[int] = varied[0] if varied else (1,)
    for more in varied[1:]:
        weights = _products(weights, more)
    results: dict[Value, int] = {}
    held = 0
    with paced(_WHAT, zip(_every_roll(tables, in_order), weights, strict=True), count) as turns:
        for roll, weight in turns:
            result = function(roll)
            if type(result) is not int:
                result = result.summed() if isinstance(result, Pool) else total_of(result)
            if result in results:
                results[result] += weight
                continue
            results[result] = weight
            held += size_of(result) + weight.bit_length() // 8
            if held > limits.MEGABYTE:
                limits.check(_WHAT, memory=2 * held)
    return results


def size_of(value: Value) -> int:
    """About how many bytes a value holds."""
    if isinstance(value, Pool):
        die = 0 if value.die is None else footprint(value.die)
        return (2 * _RESULT_BYTES + die) * (1 + len(value.spared))
    return _RESULT_BYTES + (0 if isinstance(value, int) else 40 * len(value))


def _mixed(results: _Table) -> Die:
    numbers = {result: weight for result, weight in results.items() if isinstance(result, int)}
    plain = from_counts(numbers)
    if len(numbers) == len(results):
        return plain
    parts = [
        (result.die, weight)
        for result, weight in results.items()
        if isinstance(result, Pool) and result.die is not None
    ]
    return _mixture(parts if plain is None else [*parts, (plain, plain.total)])


def _mixture(parts: list[tuple[Distribution, int]]) -> Die:
    if len(parts) < 2:
        return parts[0][0] if parts else None
    die = from_counts(merging.mixed([(table_of(part), part.total, n) for part, n in parts]))
    return None if die is None else reduced(die)


def _spared(results: _Table, chance: Fraction, cause: Cause) -> tuple[Fraction, Die]:
    """What a depth spares of a call, from its results when the arguments are spared."""
    if not results:
        return chance, None
    own = {
        result: result.spared[cause]
        for result in results
        if isinstance(result, Pool) and cause in result.spared
    }
    scale = lcm(*{each.chance.denominator for each in own.values()})
    limits.check(_WHAT, time=limits.gcd_time(scale.bit_length()))
    shares: dict[Value, int] = {}
    dropped = 0
    for result, weight in results.items():
        share, given = weight * scale, result
        if isinstance(result, Pool) and result in own:
            part = own[result].chance
            share, given = share // part.denominator * part.numerator, result.sparing(cause)
        if isinstance(given, Pool) and given.die is None:
            dropped += share
        elif share:
            shares[given] = share
    unit = chance / (scale * sum(results.values()))
    if not shares:
        has_result = any(not isinstance(each, Pool) or each.die is not None for each in results)
        return Fraction(0) if has_result else unit * dropped, None
    return unit * sum(shares.values()) / (1 - unit * dropped), _mixed(shares)
