"""Any question about some pools, answered by going through their faces one at a time.

Rolls that lead to the same state are counted together, so they are never listed. For the largest
matching set the state is that size so far, and each face turns it into max(state, count).
"""

from collections.abc import Callable, Hashable, Sequence
from inspect import signature
from itertools import count
from typing import Any

from exactodds import limits
from exactodds.core.distribution import Distribution, derived, from_weights
from exactodds.core.pacing import paced
from exactodds.errors import ExactOddsError
from exactodds.mechanics.dealing import STATE_BYTES, Counts, Dealer, States, not_a_state
from exactodds.mechanics.deck import Deal, Hand
from exactodds.mechanics.pool import GivenPool, Part, as_dice, as_parts, faces_of, shared_deals
from exactodds.mechanics.series import Grid
from exactodds.mechanics.stocks import WHAT, Kind, regroupings, ways_to_fall


def tally(step: Callable[..., Any], *pools: GivenPool, start: Hashable = 0) -> Distribution:
    """The distribution of the last state, where step(state, face, *counts) gives the next.

    The step sees every face that any pool has, highest first. `counts` says how many of each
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
    """A tally of pools that are already checked.

    A state for which `is_final` holds is an outcome as it stands, whatever the other dice show.
    Fair dice of several sizes are quicker with the highest face first.
    """
    dice = as_dice([part for pool in pools for part in pool])
    faces = faces_of(dice) if lowest_first else faces_of(dice)[::-1]
    deals = shared_deals(pools)
    kinds, certain = _kinds(pools, faces, deals)
    none = (0,) * (len(pools) + len(deals))
    ways_bits = sum([kind.bits for kind in kinds])
    changes = regroupings(kinds, len(faces))
    groups = next(changes, None)
    grid = Grid(groups or [], 0, ways_bits)
    dealer = Dealer(step, grid, len(pools))
    bottom, slots = grid.start()
    try:
        states, bottoms = {start: slots}, {start: bottom}
    except TypeError:
        raise not_a_state(start) from None
    ended: States = {}
    with limits.Loop(WHAT, range(len(faces))) as turns:
        for turn in turns:
            if turn and (groups := next(changes)) is not None:
                old, grid = grid, Grid(groups, turn, ways_bits)
                states, bottoms = _regrouped(old, grid, states, bottoms)
                dealer = Dealer(step, grid, len(pools))
            if is_final and (final := list(filter(is_final, states))):
                later = ways_to_fall([(k, k.total, k.size) for k in kinds if k.first > turn])
                known: dict[int, tuple[int, int]] = {}
                for state in final:
                    ways = grid.ways_to_finish((bottoms.get(state, 0), states.pop(state)), known)
                    ended[state] = ended.get(state, 0) + ways * later
                if not states:
                    break
            shown = certain.get(turn, none)
            states, bottoms = dealer.deal(turn, faces[turn], shown, states, bottoms)
    # No dice are left, so a series is its first slot.
    for state, ways in ended.items():
        states[state] = states.get(state, 0) + ways
    result = from_weights(states)
    return derived(result, [(result, 1), *dice])


def _kinds(
    pools: Sequence[Sequence[Part]], faces: Sequence[Any], deals: Sequence[Deal]
) -> tuple[list[Kind], dict[int, Counts]]:
    """The parts that can fall in several ways; and by turn, the counts of those with one face."""
    turn_of = dict(zip(faces, count()))
    kinds: list[Kind] = []
    certain: dict[int, list[int]] = {}
    for place, pool in enumerate(pools):
        for part in pool:
            size, deal = (part.size, part.deal) if isinstance(part, Hand) else (part[1], None)
            if not size:
                continue
            kind = Kind(
                part, turn_of, place, len(pools) + deals.index(deal) if deal in deals else 0
            )
            if kind.first == kind.last:
                if kind.first not in certain:
                    certain[kind.first] = [0] * (len(pools) + len(deals))
                certain[kind.first][place] += size
            else:
                kinds.append(kind)
    return kinds, {turn: tuple(counts) for turn, counts in certain.items()}


def _regrouped(old: Grid, grid: Grid, states: States, bottoms: States) -> tuple[States, States]:
    moved: States = {}
    lowest: States = {}
    held = 0
    with paced(WHAT, states.items(), len(states)) as turns:
        for state, slots in turns:
            lowest[state], moved[state] = grid.moved_from(old, (bottoms.get(state, 0), slots))
            held += STATE_BYTES + moved[state].bit_length() // 4
            limits.check(WHAT, memory=held)
    return moved, lowest
