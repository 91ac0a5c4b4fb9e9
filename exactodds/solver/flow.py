"""Where play ends once every choice is fixed: an absorbing Markov chain, solved exactly.

Weight flows forward from the opening move, through each state once. A state that may repeat itself
is left in proportion to its other outcomes; states that lead to each other are solved together.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm, prod
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core import backend, rationals
from exactodds.core.distribution import Distribution, from_weights, with_origin
from exactodds.core.numerals import Number, ratio
from exactodds.core.origin import NO_ORIGIN, Origin, caveats
from exactodds.solver.graph import WHAT, Move, NeverEndsError, groups

# The move made in each state; None where play is over.
Policy: TypeAlias = Sequence[Move | None]
# The move made in each state in which play goes on.
_Moves: TypeAlias = Mapping[int, Move]
_Matrix: TypeAlias = tuple[tuple[int, ...], ...]

# A loop of up to so many states has its matrix inverted and cached, as such loops tend to recur.
_SMALL_LOOP = 8


class Ending(NamedTuple):
    """The state in which play ends, and the mean number of rounds played."""

    end: Distribution
    mean_rounds: Fraction


class _Group(NamedTuple):
    """States that lead to each other, or one state alone.

    A state's visits, per unit of its weight, are its row of `inverse` times the weights that
    arrive, over `divisor`. A lone state needs no inverse, and a large loop is solved without one.
    """

    states: Sequence[int]
    divisor: int
    inverse: _Matrix = ()


class _Carried(NamedTuple):
    """Weights out of `total`: of each state in which play stops, and of the visits counted."""

    mass: dict[int, int]
    total: int
    visits: int
    # The caveats of the rolls that have any, and how often each is made on average.
    rolled: list[tuple[Origin, Number]]


class _Flow:
    """The states that `roots` lead to, in an order in which weight can be passed on."""

    def __init__(self, states: Sequence[Any], policy: Policy, roots: Collection[int]) -> None:
        self._moves = moves = {state: move for state, move in enumerate(policy) if move}
        following = [move.targets if move else () for move in policy]
        self._groups: list[_Group] = []
        for members in reversed(groups(roots, following.__getitem__)):
            if members[0] in moves:
                self._groups.append(_group(moves, members))
                if not self._groups[-1].divisor:
                    raise NeverEndsError(states[members[0]])
        self._scale = _common_scale(moves, self._groups)

    def carried(
        self, start: Mapping[int, int], total: int, counted: Collection[int] | None = None
    ) -> _Carried:
        """Weights out of `total`, passed on until play stops."""
        moves, mass = self._moves, {state: w * self._scale for state, w in start.items()}
        total, visits = total * self._scale, 0
        rolled: list[tuple[Origin, Number]] = []
        with limits.Loop(WHAT, self._groups) as turns:
            for group, divisor, inverse in turns:
                if len(group) == 1:
                    if group[0] not in mass:
                        continue
                    shares = [mass[group[0]] // divisor]
                elif not any(arriving := [mass.get(state, 0) for state in group]):
                    continue
                elif inverse:
                    shares = [sum(map(mul, row, arriving)) // divisor for row in inverse]
                else:
                    shares, factor = _solve_loop({state: moves[state] for state in group}, arriving)
                    mass = {state: weight * factor for state, weight in mass.items()}
                    total, visits = total * factor, visits * factor
                for state, share in zip(group, shares, strict=True):
                    _, targets, weights, whole, origin = moves[state]
                    if counted is None or state in counted:
                        visits += share * whole
                    for place, after in enumerate(targets):
                        mass[after] = mass.get(after, 0) + share * weights[place]
                    if origin is not NO_ORIGIN:
                        rolled.append((origin, ratio(share * whole, total)))
                for state in group:
                    del mass[state]
        return _Carried(mass, total, visits, rolled)


def ending(
    states: Sequence[Any], policy: Policy, opening: Move, heads: Collection[int] | None = None
) -> Ending:
    """A round begins at each of the states numbered in `heads`, or else at every state."""
    start = dict(zip(opening.targets, opening.weights, strict=True))
    mass, total, visits, rolled = _Flow(states, policy, start).carried(start, opening.total, heads)
    end = from_weights({states[state]: weight for state, weight in mass.items()}, total)
    origin = caveats([(opening.origin, 1), *rolled])
    return Ending(end if origin is NO_ORIGIN else with_origin(end, origin), ratio(visits, total))


class Pause(NamedTuple):
    """Play between rounds. The weights are out of `total`, which divides the next pause's."""

    # The states that the last round ended play in, and those in which the next round begins.
    ended: dict[int, int]
    waiting: dict[int, int]
    total: int
    # An estimate of the nanoseconds that the next round takes.
    work: int


def pauses(
    states: Sequence[Any], policy: Policy, opening: Move, heads: Collection[int]
) -> Iterator[Pause]:
    """Play before each round. A round begins at each of `heads`, whose move leads to one state."""
    onward = {head: move.targets[0] for head in heads if (move := policy[head])}
    one_round = [None if state in onward else move for state, move in enumerate(policy)]
    flow = _Flow(states, one_round, [*opening.targets, *onward.values()])
    edges = sum(len(move.targets) for move in one_round if move) // max(1, len(onward))
    mass, total = dict(zip(opening.targets, opening.weights, strict=True)), opening.total
    while True:
        before = total.bit_length()
        ended, total, _, _ = flow.carried(mass, total, ())
        waiting = {head: ended.pop(head) for head in onward.keys() & ended.keys()}
        each = limits.product_time(total.bit_length(), total.bit_length() - before + 30)
        yield Pause(ended, waiting, total, len(waiting) * edges * each)
        mass = {}
        for head, weight in waiting.items():
            mass[onward[head]] = mass.get(onward[head], 0) + weight


def _group(moves: _Moves, states: Sequence[int]) -> _Group:
    """The divisor is 0 if there is no way out."""
    if len(states) == 1:
        _, targets, weights, total, _ = moves[states[0]]
        staying = weights[targets.index(states[0])] if states[0] in targets else 0
        return _Group(states, total - staying)
    members = set(states)
    if all(members.issuperset(moves[state].targets) for state in states):
        return _Group(states, 0)
    if len(states) > _SMALL_LOOP:
        return _Group(states, 1)
    matrix = loop_matrix({state: moves[state] for state in states})
    return _Group(states, *_inverted(tuple(zip(*matrix, strict=True))))


@lru_cache(maxsize=256)
def _inverted(matrix: _Matrix) -> tuple[int, _Matrix]:
    """The inverse's common denominator, and its numerators."""
    places = range(len(matrix))
    units = ([int(place == one) for place in places] for one in places)
    columns = [list(map(rationals.fraction, backend.solve(matrix, unit))) for unit in units]
    divisor = lcm(*(entry.denominator for column in columns for entry in column))
    return divisor, tuple(tuple(int(each[row] * divisor) for each in columns) for row in places)


def _common_scale(moves: _Moves, ordered: Sequence[_Group]) -> int:
    """One denominator for the whole pass, so that every division on the way is exact.

    A group's level is the longest path to it. No path meets a level twice, so none divides by more
    than the product, over the levels, of what their groups divide by.
    """
    levels = dict.fromkeys(moves, 0)
    divisors: list[set[int]] = []
    for group, divisor, _ in ordered:
        level = levels[group[0]] if len(group) == 1 else max(map(levels.__getitem__, group))
        if level == len(divisors):
            divisors.append(set())
        divisors[level].add(divisor)
        for state in group:
            for after in moves[state].targets:
                if levels.get(after, 0) <= level:
                    levels[after] = level + 1
    factors = [lcm(*each) for each in divisors]
    bits = sum(factor.bit_length() for factor in factors)
    limits.check(WHAT, time=len(ordered) * bits, memory=len(ordered) * bits // 8)
    return prod(factors)


def _solve_loop(group: _Moves, arriving: Sequence[int]) -> tuple[list[int], int]:
    """Each state's visits per unit of its weight, and the factor that made them whole."""
    matrix = list(zip(*loop_matrix(group), strict=True))
    # Later groups divide by their weights, so the arrivals' common factor must be handed on.
    common = gcd(*arriving)
    solved = backend.solve(matrix, [weight // common for weight in arriving])
    shares = list(map(rationals.fraction, solved))
    factor = lcm(*(share.denominator for share in shares))
    return [int(share * factor) * common for share in shares], factor


def loop_matrix(group: _Moves) -> list[list[int]]:
    """A row for each state: its move's total weight, less the weight to each state of the group."""
    limits.check(WHAT, time=len(group) ** 3 * 30, memory=len(group) ** 2 * 100)
    places = {state: place for place, state in enumerate(group)}
    matrix = [[0] * len(group) for _ in group]
    for row, (state, move) in zip(matrix, group.items(), strict=True):
        row[places[state]] = move.total
        for after, weight in zip(move.targets, move.weights, strict=True):
            if after in places:
                row[places[after]] -= weight
    return matrix
