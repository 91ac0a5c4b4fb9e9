"""Points in a program, each with the names that are still to be read from there on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactodds.errors import EndlessError, ExactOddsError, TooLargeError
from exactodds.notation.binding import free_names
from exactodds.notation.function import function_of
from exactodds.notation.syntax import Node, walk
from exactodds.solver import operations as op

T = TypeVar("T")
Memory: TypeAlias = tuple[Any, ...]
# The number of a stop, then its values.
State: TypeAlias = tuple[Any, ...]

# The nodes in an expression that is quicker to look up than to work out.
_LONG_EXPRESSION = 8
_VALUES_KEPT = 4096


class Place(NamedTuple):
    """A point in the steps. `reach` takes the values of `names` on to the next roll or choice."""

    names: tuple[str, ...]
    reach: Callable[[Memory], State]
    # The most steps that `reach` passes through, each of which calls the next.
    run: int = 0
    # The next operation, and the place after it. None at the end of the steps, or of a turn.
    ahead: tuple[op.Operation, Place] | None = None

    def coming_from(self, names: Sequence[str]) -> Callable[[Memory], State]:
        """The function `reach`, but taking the values of other names."""
        if tuple(names) == self.names:
            return self.reach
        pick, reach = picker(self.names, names), self.reach
        return lambda values: reach(pick(values))


def fork(step: op.Operation, condition: Node, then: Place, otherwise: Place) -> Place:
    if then.reach is otherwise.reach:
        return then
    names = joined(then.names, otherwise.names, free_names(condition))
    holds = blaming(step, function_of(condition, names))
    yes, no = then.coming_from(names), otherwise.coming_from(names)
    run = max(then.run, otherwise.run) + 1
    return Place(names, lambda values: yes(values) if holds(values) else no(values), run)


def assigning(
    step: op.Assign, compute: Callable[[Memory], Any], names: tuple[str, ...], after: Place
) -> Place:
    """The place before an assignment with no dice. `blaming` is inlined, for speed."""
    pick, onward = picker(after.names, [*names, step.name]), after.reach

    def reach(values: Memory) -> State:
        try:
            new = compute(values)
        except ExactOddsError as error:
            raise _blamed(step, error) from None
        return onward(pick((*values, new)))

    return Place(names, reach, after.run + 1)


def joined(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple({name: None for group in groups for name in group})


def picker(wanted: Sequence[str], names: Sequence[str]) -> Callable[[Memory], Memory]:
    """A function from the values of `names` to those of `wanted`. Of like names, the last wins."""
    latest = {name: index for index, name in enumerate(names)}
    indexes = [latest[name] for name in wanted]
    if len(indexes) > 1:
        return itemgetter(*indexes)
    return lambda values: tuple([values[index] for index in indexes])


def remembering(node: Node, reads: Sequence[str]) -> Callable[[Memory], Any]:
    """An expression as a function of values that start with `reads`. A long one is cached."""
    compute = function_of(node, reads)
    if sum(1 for _ in walk(node)) < _LONG_EXPRESSION:
        return compute
    cached, size = lru_cache(_VALUES_KEPT)(compute), len(reads)
    return lambda values: cached(values[:size])


def blaming(step: op.Operation, function: Callable[[Any], T]) -> Callable[[Any], T]:
    """The function, with the step named in any fault that it finds."""

    def guarded(values: Any) -> T:
        try:
            return function(values)
        except ExactOddsError as error:
            raise _blamed(step, error) from None

    return guarded if step.place else function


def _blamed(step: op.Operation, error: ExactOddsError) -> ExactOddsError:
    is_own = step.place and not isinstance(error, TooLargeError | EndlessError)
    return error.after(f"{step.place}: ") if is_own else error
