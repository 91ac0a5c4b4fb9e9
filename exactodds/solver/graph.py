"""Every state that play can reach, numbered, with the moves out of it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution, die, origin_of, table_of
from exactodds.core.origin import NO_ORIGIN, Origin
from exactodds.errors import ExactOddsError

# A state's options by name, each the next state or its distribution; empty when play is over.
Choices: TypeAlias = Callable[[Any], Mapping[Any, Any]]

WHAT = "playing out every state"
_ONCE = (1,)
# A move's bytes include its name, and what its step remembers of it.
_STATE_BYTES, _MOVE_BYTES, _EDGE_BYTES = 1000, 500, 100


class Move(NamedTuple):
    """One option: the numbers of the states that it can lead to, and their weights."""

    name: Hashable
    targets: Sequence[int]
    weights: Sequence[int]
    total: int
    origin: Origin


class Graph:
    """`moves[i]` leave `states[i]`, and `opening` leads to the first state."""

    def __init__(self, start: object, choices: Choices) -> None:
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.moves: list[list[Move]] = []
        # Whether any roll had its explosions stopped.
        self.is_bounded = False
        self._bytes = 0
        self.opening = self._move("start", start)
        # The list grows as it is read, and may have no end.
        for number, state in enumerate(self.states):
            options = choices(state)
            if type(options) is not dict and not isinstance(options, Mapping):
                raise ExactOddsError(
                    f"choices() gave {options!r:.60}. It must give a mapping of each option's name "
                    "to the next state or its distribution, and {} when play is over."
                )
            self.moves.append(list(starmap(self._move, options.items())))
            if not number % 16:
                limits.check(WHAT, memory=len(self.states) * _STATE_BYTES + self._bytes)

    def _move(self, name: Hashable, to: object) -> Move:
        if isinstance(to, Distribution):
            (following, weights), total, origin = table_of(to), to.total, origin_of(to)
        elif type(to) is tuple and _is_hashable(to):
            # Most moves of a game's steps lead to one state, and need no distribution.
            following, weights, total, origin = (to,), _ONCE, 1, NO_ORIGIN
        else:
            return self._move(name, die(to))
        numbers, targets = self.numbers, []
        for state in following:
            number = numbers.get(state)
            if number is None:
                number = numbers[state] = len(self.states)
                self.states.append(state)
            targets.append(number)
        self._bytes += _MOVE_BYTES + len(targets) * _EDGE_BYTES
        if origin.cutoff:
            self.is_bounded = True
        return Move(name, targets, weights, total, origin)


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def groups(roots: Iterable[int], following: Callable[[int], Iterable[int]]) -> list[list[int]]:
    """States that can reach each other, each group after all that it leads to.

    With 0 -> 1, 1 -> 2, 2 -> 1 and 2 -> 3, the groups are [3], [1, 2], [0]. This is Tarjan's
    method without recursion: `low` is the earliest place on the stack that a state can get back to.
    """
    low: dict[int, int] = {}
    finished = 1 << 62
    stack: list[int] = []
    found: list[list[int]] = []
    path: list[tuple[int, int, Iterator[int]]] = [(-1, -1, iter(roots))]
    low[-1] = -1
    while True:
        state, place, onward = path[-1]
        for after in onward:
            if after not in low:
                low[after] = len(stack)
                path.append((after, len(stack), iter(following(after))))
                stack.append(after)
                break
            if low[after] < low[state]:
                low[state] = low[after]
        else:
            path.pop()
            if not path:
                return found
            if low[state] == place:
                found.append(stack[place:])
                del stack[place:]
                for member in found[-1]:
                    low[member] = finished
            elif low[state] < low[path[-1][0]]:
                low[path[-1][0]] = low[state]


class NeverEndsError(ExactOddsError):
    def __init__(
        self, state: object, fix: str = "Give that state no choices, or one that can lead on."
    ) -> None:
        super().__init__(f"Play can never end once it reaches {state!r:.60}.", fix)
        self.state = state
