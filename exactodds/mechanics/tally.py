"""Any question about some pools, answered by going through their faces one at a time.

Rolls that lead to the same state are counted together, so they are never listed. For the largest
matching set the state is that size so far, and each face turns it into max(state, count).
"""

from collections.abc import Callable, Hashable, Sequence
from inspect import signature
from typing import Any, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution, derived, from_weights
from exactodds.core.pacing import paced
from exactodds.errors import ExactOddsError
from exactodds.mechanics.deck import Deal, Hand
from exactodds.mechanics.pool import GivenPool, Part, as_dice, as_parts, faces_of, shared_deals
from exactodds.mechanics.series import Counts, Grid, Series
from exactodds.mechanics.stocks import WHAT, Kind, Stock, stocks_by_turn, ways_to_fall

_States: TypeAlias = dict[Any, Series]
_STATE_BYTES = 500


def tally(step: Callable[..., Any], *pools: GivenPool, start: Hashable = 0) -> Distribution:
    """The distribution of the last state, where step(state, face, *counts) gives the next.

    It goes through every face that any pool has, highest first. `counts` says how many of each
    pool show that face, which may be none.
    """
    if not callable(step) or not pools:
        raise ExactOddsError(
            "A tally takes a step and then its pools, as in "
            "tally(lambda most, face, count: max(most, count), {d(6): 5})."
        )
    checked = [as_parts(pool) for pool in pools]
    try:
        return tally_parts(step, checked, start)
    except TypeError:
        _check_arguments(step, len(pools))
        raise


def _check_arguments(step: Callable[..., Any], pools: int) -> None:
    try:
        signature(step).bind(*range(2 + pools))
    except TypeError:
        raise ExactOddsError(
            f"The step must take {2 + pools} arguments: the state, the face, and a count for each "
            "pool."
        ) from None
    except ValueError:
        # Some built-in functions do not say what they take.
        return


def tally_parts(
    step: Callable[..., Any],
    pools: Sequence[Sequence[Part]],
    start: Hashable,
    *,
    is_final: Callable[[Any], object] | None = None,
    lowest_first: bool = False,
) -> Distribution:
    """`tally` for pools that are already checked.

    A state for which `is_final` holds is an outcome as it stands, whatever the other dice show.
    Fair dice of several sizes are quicker with the highest face first.
    """
    dice = as_dice([part for pool in pools for part in pool])
    faces = faces_of(dice) if lowest_first else faces_of(dice)[::-1]
    deals = shared_deals(pools)
    kinds, certain = _kinds(pools, faces, deals)
    ways_bits = sum([kind.bits() for kind in kinds])
    stocks_now = stocks_by_turn(kinds, len(faces))
    grid = Grid([], ways_bits)
    ended: dict[Any, int] = {}
    try:
        states: _States = {start: (0, 1)}
    except TypeError:
        raise _not_a_state(start) from None
    with limits.Loop(WHAT, range(len(faces))) as turns:
        for turn, stocks in zip(turns, stocks_now, strict=True):
            grid, states = _regrouped(grid, states, stocks, ways_bits)
            if is_final and (final := list(filter(is_final, states))):
                later = ways_to_fall([(k, k.total, k.size) for k in kinds if k.first > turn])
                for state in final:
                    ways = later * _ways_to_finish(grid, states.pop(state))
                    ended[state] = ended.get(state, 0) + ways
                if not states:
                    break
            shown = certain.get(turn, (0,) * len(pools))
            states = _dealt(step, faces[turn], shown, len(deals), grid, states)
    # No dice are left, so a series is its first slot.
    for state, (_, ways) in states.items():
        ended[state] = ended.get(state, 0) + ways
    result = from_weights(ended)
    return derived(result, [(result, 1), *dice])


def _kinds(
    pools: Sequence[Sequence[Part]], faces: Sequence[Any], deals: Sequence[Deal]
) -> tuple[list[Kind], dict[int, Counts]]:
    """The parts that can fall in several ways; and by turn, the counts of those with one face."""
    turn_of = {face: turn for turn, face in enumerate(faces)}
    kinds: list[Kind] = []
    certain: dict[int, list[int]] = {}
    for place, pool in enumerate(pools):
        for part, (_, size) in zip(pool, as_dice(pool), strict=True):
            if not size:
                continue
            deal = part.deal if isinstance(part, Hand) else None
            kind = Kind(
                place, part, turn_of, len(pools) + deals.index(deal) if deal in deals else None
            )
            if kind.first == kind.last:
                certain.setdefault(kind.first, [0] * len(pools))[place] += size
            else:
                kinds.append(kind)
    return kinds, {turn: tuple(counts) for turn, counts in certain.items()}


def _regrouped(
    old: Grid, states: _States, stocks: Sequence[Stock], ways_bits: int
) -> tuple[Grid, _States]:
    if old.fits(stocks):
        old.stocks = stocks
        return old, states
    grid = Grid(stocks, ways_bits)
    moves: dict[Counts, tuple[int, int]] = {}
    moved: _States = {}
    held = 0
    with paced(WHAT, states.items(), len(states)) as turns:
        for state, series in turns:
            moved[state] = _, slots = grid.moved_from(old, series, moves)
            held += _STATE_BYTES + slots.bit_length() // 4
            limits.check(WHAT, memory=held)
    return grid, moved


def _ways_to_finish(grid: Grid, series: Series) -> int:
    return sum(
        ways
        * ways_to_fall([(s, s.weight + s.rest, n) for s, n in zip(grid.stocks, left, strict=True)])
        for left, ways in grid.ways(series)
    )


def _dealt(
    step: Callable[..., Any], face: object, certain: Counts, deals: int, grid: Grid, states: _States
) -> _States:
    """The states after one face."""
    after: _States = {}
    smaller = range(len(grid.stocks) - 1)
    deal, pool, row = grid.dealer().deal, grid.stocks[-1].pool, grid.row
    own = grid.stocks[-1].deal
    with limits.Loop(WHAT, states.items()) as turns:
        for state, (old_bottom, old_slots) in turns:
            partly = {certain + (0,) * deals: old_slots}
            for place in smaller:
                partly = grid.deal_smaller(place, partly)
            for others, part in partly.items():
                arguments = [state, face, *others[: len(certain)]]
                for shown, bottom, slots in deal(old_bottom, part, others[own] if own else 0):
                    arguments[2 + pool] = others[pool] + shown
                    new = step(*arguments)
                    try:
                        held = after.get(new)
                    except TypeError:
                        raise _not_a_state(new) from None
                    if held is None:
                        after[new] = bottom, slots
                    elif bottom == held[0]:
                        after[new] = bottom, slots + held[1]
                    elif bottom < held[0]:
                        after[new] = bottom, slots + (held[1] << row * (held[0] - bottom))
                    else:
                        after[new] = held[0], held[1] + (slots << row * (bottom - held[0]))
                # The series in hand stand for all, as measuring each would cost too much.
                bits = old_slots.bit_length() + part.bit_length()
                limits.check(WHAT, memory=len(after) * (_STATE_BYTES + bits // 7))
    return after


def _not_a_state(value: object) -> ExactOddsError:
    return ExactOddsError(
        f"This {type(value).__name__} cannot be a state, as it can change.",
        "Use numbers, Symbols, tuples or frozensets.",
    )
