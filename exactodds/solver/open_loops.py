"""Loops with no limit on their turns, and the refusal of those that cannot be solved.

Such a loop is exact if its states recur, which they never do if the loop counts its own turns.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from random import Random
from typing import Any, TypeAlias, TypeVar, assert_never

from exactodds import limits
from exactodds.core.distribution import Distribution, table_of
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.notation.binding import free_names
from exactodds.notation.syntax import Name, Node, signed_terms
from exactodds.sentences import say
from exactodds.solver import operations as op
from exactodds.solver.graph import WHAT, NeverEndsError
from exactodds.solver.places import Memory, State

T = TypeVar("T")
_Choices: TypeAlias = Callable[[State], Mapping[Hashable, Any]]

# A name that has had so many values at the start of a turn is taken to have no bound.
_MOST_VALUES = 20_000
# A loop is searched for growth once so many turns have been started; at once, if it has a tally.
_TURNS_BEFORE_A_SEARCH = 2000
# The search gives up after so many turns in a row that lead to no new state.
_TRIES = 30
_LIMIT = "Give the step a limit, as in times = 20"


class OpenLoop:
    """Each turn starts at the first of `stops`, with values for `names`."""

    def __init__(self, step: op.Countdown, names: Sequence[str], stops: range) -> None:
        self.place, self.stops, self._names = step.place, stops, names
        self._values: list[set[object]] = [set() for _ in names]
        tallies = op.written_by(step.steps).difference(_steering(step.steps))
        self._tallies = [index for index, name in enumerate(names) if name in tallies]

    def guarding(
        self, start_turn: Callable[[Memory], T], choices: _Choices
    ) -> Callable[[Memory], T]:
        """The function that starts a turn, with the checks for growth."""
        started = count(_TURNS_BEFORE_A_SEARCH if self._tallies else 0)

        def guarded(values: Memory) -> T:
            for name, seen, value in zip(self._names, self._values, values, strict=True):
                seen.add(value)
                if len(seen) > _MOST_VALUES:
                    raise self._growing(name, f"has passed {_MOST_VALUES:,} different values")
            if next(started) == _TURNS_BEFORE_A_SEARCH:
                self._search((self.stops[0], *values), choices)
            return start_turn(values)

        return guarded

    def _search(self, head: State, choices: _Choices) -> None:
        """Follow one line of play while it meets new states, to find growth before memory fills.

        The line is picked at random, but no figure depends on it.
        """
        random, path, met, tries = Random(0), {head}, dict[Memory, Memory](), 0
        while (tries := tries + 1) <= _TRIES:
            self._check_against(met, head[1:])
            state = head
            for _ in range(_MOST_VALUES):
                limits.check(WHAT)
                to = random.choice(list(choices(state).values()))
                state = random.choice(table_of(to)[0]) if isinstance(to, Distribution) else to
                if state[0] not in self.stops[1:]:
                    break
            if state[0] == head[0] and state not in path:
                head, tries = state, 0
                path.add(head)

    def _check_against(self, met: dict[Memory, Memory], values: Memory) -> None:
        """Turns that have changed nothing but a tally can be played again for ever."""
        others = tuple(value for index, value in enumerate(values) if index not in self._tallies)
        for name, then, now in zip(
            self._names, met.setdefault(others, values), values, strict=True
        ):
            if then != now:
                raise self._growing(name, "grows without bound")

    def _growing(self, name: str, problem: str) -> ExactOddsError:
        if " " in name:
            return ExactOddsError(
                f"{self.place}: the number of dice on the table {problem} in this loop.",
                f"{_LIMIT}, or remove dice_stay.",
            )
        return ExactOddsError(
            f"{self.place}: {name} {problem} in this loop.",
            f'{_LIMIT}, or cap the value, as in set = "{name} = min({name}, 20)".',
        )


@contextmanager
def naming(loops: Sequence[OpenLoop]) -> Iterator[None]:
    """Make any refusal to solve a program name the loop at fault. `loops` has inner loops first."""
    try:
        yield
    except NeverEndsError as error:
        for loop in loops:
            if isinstance(error.state, tuple) and error.state[0] in loop.stops:
                error.cause = (
                    f"{loop.place}: play can reach a point from which this loop never ends."
                )
                error.fix = f"{_LIMIT}, or correct until, so that it can always come to hold."
                error.state = None
        raise
    except TooLargeError as error:
        if loops and loops[-1].place not in error.fix:
            hint = f" If a value grows without bound in {loops[-1].place}, cap it, or give times."
            error.fix = say(error.fix, hint)
        raise


def _steering(steps: Sequence[op.Operation]) -> Iterator[str]:
    """The names that the steps read or replace. Any other is at most added to."""
    for step in op.every_operation(steps):
        nodes: list[Node] = []
        match step:
            case op.Assign():
                terms, own = signed_terms(step.value), (1, Name(step.name))
                if own in terms:
                    terms.remove(own)
                else:
                    yield step.name
                nodes = [term for _, term in terms]
            case op.Throw():
                nodes = [step.count]
            case op.Deal():
                nodes = [step.count, *(Name(card.drawn) for card in step.cards)]
            case op.Offer():
                nodes = [option.condition for option in step.options.values()]
            case op.Select():
                nodes = [step.so_that, *filter(None, [step.most]), *map(Name, step.heaps)]
            case op.If():
                nodes = [step.condition]
            case op.Countdown():
                nodes = [Name(step.counter)]
            case op.Mark():
                continue
            case _:
                assert_never(step)
        yield from (name for node in nodes for name in free_names(node))
