"""Play with no choices: rounds until a fight ends, or one turn so many times."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

from exactodds import limits
from exactodds.core.distribution import (
    Distribution,
    as_distribution,
    die,
    footprint,
    origin_of,
    reduced,
    with_origin,
)
from exactodds.core.numerals import as_whole
from exactodds.errors import ExactOddsError
from exactodds.solver.flow import Ending, ending
from exactodds.solver.graph import WHAT, Graph, NeverEndsError

_REPEATING = "repeating these steps"


@limits.timed()
def rounds(
    start: Hashable,
    play: Callable[[Any], Any],
    *,
    until: Callable[[Any], object] | None = None,
    most: int | None = None,
) -> Ending:
    """Repeat play(state), which gives the next state's distribution, until(state) or `most` times.

    A round may leave the state as it was, or return to an earlier one.
    """
    if most is not None:
        return _counting(start, play, until, as_whole(most, "most"))
    if until is None:
        raise ExactOddsError("Say when the fight ends: give until=, most= or both.")
    try:
        return played_out(Graph(start, lambda state: {} if until(state) else {"": play(state)}))
    except NeverEndsError as error:
        fix = "Let until() accept that state, or give most= to stop after so many rounds."
        raise NeverEndsError(error.state, fix) from None


def played_out(graph: Graph) -> Ending:
    """The ending of play in which no state has more than one move."""
    policy = [moves[0] if moves else None for moves in graph.moves]
    return ending(graph.states, policy, graph.opening)


def _counting(
    start: Hashable, play: Callable[[Any], Any], until: Callable[[Any], object] | None, most: int
) -> Ending:
    """Play of at most so many rounds, with the number played as part of the state."""
    limits.check(WHAT, time=most * 20 * limits.MICROSECOND)

    def choices(now: tuple[int, Any]) -> dict[str, Any]:
        played, state = now
        if played == most or (until and until(state)):
            return {}
        return {"": as_distribution(play(state)).map(lambda after: (played + 1, after))}

    end, mean_rounds = played_out(Graph(as_distribution(start).map(lambda s: (0, s)), choices))
    return Ending(end.map(lambda last: last[1]), mean_rounds)


class Chain:
    """One turn done many times over: a Markov chain, stepped forward.

    `turn(state)` is the next state's distribution, and is worked out once for each state.
    200 attacks on 20 models of 3 wounds pass through 61 states, so one attack is played 61 times.
    """

    def __init__(self, turn: Callable[[Any], Distribution]) -> None:
        self._turn = cache(lambda state: _smallest(turn(state)))
        # By first state: where play stands after 0, 1, 2... turns.
        self._runs: dict[Hashable, list[Distribution]] = {}
        self._held = 0

    def after(self, start: Hashable, turns: int) -> Distribution:
        run = self._runs.setdefault(start, [die(start)])
        if turns >= len(run):
            with limits.Loop(_REPEATING, range(len(run), turns + 1), each=5000) as missing:
                for _ in missing:
                    run.append(run[-1].then(self._turn))
                    self._held += footprint(run[-1])
                    limits.check(_REPEATING, memory=self._held)
        return run[turns]


def _smallest(roll: Distribution) -> Distribution:
    """A needless factor in one turn's weights would be raised to the number of turns."""
    return with_origin(reduced(roll), origin_of(roll))
