"""Operations turned into states and choices for the solver.

A state is a place in the steps and the values that some later step reads, so rolls that differ only
in what is done with are one state. With `hits = 9d6cs>=3`, `wounds = (hits)d6cs>=4` and a goal of
`wounds`, there are 10 states before the second roll and 10 after it, not 55.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import cache, partial
from operator import add
from typing import Any, NamedTuple, TypeAlias, assert_never

from exactodds.core.distribution import Distribution, die, from_weights
from exactodds.core.numerals import as_whole
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.function import function_of
from exactodds.notation.syntax import Apply, Constant, Name, Node, has_dice
from exactodds.solver import gains
from exactodds.solver import operations as op
from exactodds.solver.alike import alike_rolls
from exactodds.solver.graph import Graph
from exactodds.solver.open_loops import OpenLoop, naming
from exactodds.solver.places import (
    Memory,
    Place,
    State,
    assigning,
    blaming,
    fork,
    joined,
    picker,
    remembering,
)
from exactodds.solver.rounds import Chain, played_out

__all__ = ["Program", "State", "Stop"]

# The distribution of an expression, given the values that it reads.
Calculate: TypeAlias = Callable[[Node, Mapping[str, Any]], Distribution]
_Options: TypeAlias = Mapping[Hashable, Any]
# After so many steps with no roll or choice, play stops anyway, or Python's stack would overflow.
_LONGEST_RUN = 50


class Stop(NamedTuple):
    """Where play waits for a roll or a choice. At the end, there is no step."""

    step: op.Operation | None
    names: tuple[str, ...]
    options: Callable[[Memory], _Options]


class Program:
    """Steps, after which the names in `wanted` are read.

    If `unskilled`, the player passes wherever that is allowed, and elsewhere chooses at random.
    Play may be taken up at the marks in `entries`. If names are `watched`, play stops at every
    mark, and remembers them there. If it `merges`, then within an open loop one roll stands for
    all that offer the same ways on, so the choices in `merged_steps` do not meet every roll.
    """

    def __init__(
        self,
        steps: Sequence[op.Operation],
        wanted: Collection[str],
        calculate: Calculate,
        *,
        unskilled: bool = False,
        entries: Collection[int | None] = (),
        watched: Sequence[str] | None = None,
        merges: bool = True,
    ) -> None:
        self._merges = merges and watched is None
        self.merged_steps: set[op.Operation] = set()
        self.open_loops: list[OpenLoop] = []
        # While the turn of an open loop is built, the names that the turn changes.
        self._recurring: set[str] = set()
        self._calculate, self._unskilled = calculate, unskilled
        self._entries, self._watched = entries, watched
        self._marks: dict[int, Place] = {}
        self._stops: list[Stop] = []
        self._first = self._before(steps, self._stop(None, tuple(wanted), lambda values: {}))
        self._numbers = {stop.step: number for number, stop in enumerate(self._stops)}

    @property
    def needs(self) -> tuple[str, ...]:
        """The names that may be read before any step has set them."""
        return self._first.names

    def graph(self, names: Sequence[str], start: Distribution) -> Graph:
        """`start` gives the first values of `names`, as tuples."""
        return Graph(start.map(self._first.coming_from(names)), self.choices)

    def first_state(self, values: Mapping[str, Any], mark: int | None = None) -> State:
        """The first stop from the start, or from a mark. A name without a value reads 0."""
        place = self._first if mark is None else self._marks[mark]
        return place.reach(tuple([values.get(name, 0) for name in place.names]))

    def named(self, state: State) -> dict[str, Any]:
        return dict(zip(self._stops[state[0]].names, state[1:], strict=True))

    def stop_at(self, state: State) -> Stop:
        return self._stops[state[0]]

    def state_of(self, step: op.Offer | op.Select, values: Mapping[str, Any]) -> State:
        """The state in which this choice is made, given all the values."""
        number = self._numbers[step]
        return (number, *[values[name] for name in self._stops[number].names])

    def is_opponents(self, state: State) -> bool:
        step = self._stops[state[0]].step
        return isinstance(step, op.Offer | op.Select) and step.by_opponent

    @staticmethod
    def values(state: State) -> Memory:
        """The values of a state's names; for a final state, of the names wanted."""
        return state[1:]

    def choices(self, state: State) -> _Options:
        return self._stops[state[0]].options(state[1:])

    def _stop(
        self,
        step: op.Operation | None,
        names: tuple[str, ...],
        options: Callable[[Memory], _Options],
    ) -> Place:
        number = (len(self._stops),)
        self._stops.append(Stop(step, names, options))
        return Place(names, number.__add__)

    def _before(self, steps: Sequence[op.Operation], after: Place) -> Place:
        """Places are built from the last step back: what to remember depends on what follows."""
        for step in reversed(steps):
            ahead = step, after
            match step:
                case op.Assign():
                    after = self._assignment(step, after)
                case op.Throw() | op.Deal():
                    after = self._dice(step, after)
                case op.Offer():
                    after = self._choice(step, after)
                case op.Select():
                    after = self._selection(step, after)
                case op.If():
                    after = fork(step, step.condition, self._before(step.steps, after), after)
                case op.Countdown(is_open=True):
                    after = self._open_loop(step, after)
                case op.Countdown():
                    after = (self._loop if self._stops_inside(step) else self._chain)(step, after)
                case op.Mark():
                    after = self._marks[step.number] = self._marked(step, after)
                case _:
                    assert_never(step)
            if after.run >= _LONGEST_RUN:
                after = self._pause(step, after)
            after = after._replace(ahead=ahead)
        return after

    def _stops_inside(self, loop: op.Countdown) -> bool:
        is_entered = any(mark in self._entries for mark in op.marks_in(loop.steps))
        is_watched = self._watched is not None
        return is_entered or is_watched or loop.ends_early or op.has_choice(loop.steps)

    def _marked(self, step: op.Mark, after: Place) -> Place:
        if self._watched is None:
            return after
        names = joined(after.names, self._watched)
        return self._pause(step, Place(names, after.coming_from(names)))

    def _pause(self, step: op.Operation, place: Place) -> Place:
        """A stop with nothing to roll or choose."""
        return self._stop(step, place.names, lambda values: {"": place.reach(values)})

    def _assignment(self, step: op.Assign, after: Place) -> Place:
        if step.name not in after.names:
            return after
        value = substitute(step.value, {})
        reads = free_names(value)
        names = joined(reads, (name for name in after.names if name != step.name))
        if not has_dice(value):
            return assigning(step, remembering(value, reads), names, after)
        onward = after.coming_from([*names, step.name])

        def roll(read: Memory) -> Distribution:
            return self._calculate(value, dict(zip(reads, read, strict=True)))

        rolled = cache(blaming(step, roll))

        def options(values: Memory) -> _Options:
            return {"": rolled(values[: len(reads)]).map(lambda new: onward((*values, new)))}

        return self._stop(step, names, options)

    def _dice(self, step: op.Throw | op.Deal, after: Place) -> Place:
        written = op.written_by([step])
        changed = [name for name in after.names if name in written]
        if not changed:
            return after
        drawn = [card.drawn for card in step.cards] if isinstance(step, op.Deal) else []
        names = joined(after.names, free_names(step.count), drawn)
        count, gone = blaming(step, function_of(step.count, names)), picker(drawn, names)
        one_die = cache(lambda throw: gains.of_one_die(throw, changed))

        alone = partial(Program, calculate=self._calculate, unskilled=self._unskilled)
        alike = alike_rolls(after, changed, self._recurring, alone) if self._merges else None
        read = picker(alike.reads if alike else (), names)

        def roll(given: tuple[Any, Memory]) -> Distribution:
            many = as_whole(given[0], "The number of dice or cards")
            if isinstance(step, op.Deal):
                return gains.of_cards(step, changed, many, given[1])
            return one_die(step).times(many)

        @cache
        def rolled(given: tuple[Any, Memory], before: Memory) -> Distribution:
            gained = every = blaming(step, roll)(given)
            if alike and (gained := alike.merged(every, before)) is not every:
                self.merged_steps.update(alike.choices)
            return gained.map(
                lambda v: gains.vector(dict(zip(changed, v, strict=True)), after.names)
            )

        reach = after.reach

        def options(values: Memory) -> _Options:
            # The values start with those of `after`, and `map` stops at the shorter.
            gained = rolled((count(values), gone(values)), read(values))
            return {"": gained.map(lambda gain: reach(tuple(map(add, values, gain))))}

        return self._stop(step, names, options)

    def _choice(self, step: op.Offer, after: Place) -> Place:
        places = {name: self._before(each.steps, after) for name, each in step.options.items()}
        conditions = [each.condition for each in step.options.values()]
        if not any(isinstance(each, Constant) and each.value for each in conditions):
            places[""] = after
        names = joined(*(place.names for place in places.values()), *map(free_names, conditions))
        tests = [blaming(step, function_of(each, names)) for each in conditions]
        onward = {name: place.coming_from(names) for name, place in places.items()}

        def options(values: Memory) -> _Options:
            offered = [name for name, test in zip(step.options, tests, strict=True) if test(values)]
            moves: _Options = {name: onward[name](values) for name in offered or [""]}
            return self._as_played(step, moves, lambda name: 1)

        return self._stop(step, names, options)

    def _selection(self, step: op.Select, after: Place) -> Place:
        then, otherwise = self._before(step.then, after), self._before(step.otherwise, after)
        limit = free_names(step.most) if step.most else []
        tested = free_names(step.so_that)
        names = joined(then.names, otherwise.names, step.heaps, limit, tested)
        heaps_in, passing = picker(list(step.heaps), names), otherwise.coming_from(names)
        most = blaming(step, function_of(step.most, names)) if step.most else lambda values: None
        tested_in, holds = picker(tested, names), cache(function_of(step.so_that, tested))
        gain_of, tested_gain_of = gains.of_taking(step, then.names), gains.of_taking(step, tested)

        def listed(given: tuple[Memory, Any, Memory]) -> list[tuple[gains.Taken, Memory]]:
            heaps, limit, before = given
            cap = None if limit is None else as_whole(limit, "The number of dice")
            return [
                (taken, gain_of(taken))
                for taken in gains.selections(step, heaps, cap)
                if holds(tuple(map(add, before, tested_gain_of(taken))))
            ]

        selections, reach = cache(blaming(step, listed)), then.reach

        def options(values: Memory) -> _Options:
            heaps = heaps_in(values)
            moves: dict[Hashable, Any] = {op.PASS: passing(values)} if step.may_pass else {}
            for taken, gain in selections((heaps, most(values), tested_in(values))):
                moves[taken] = reach(tuple(map(add, values, gain)))
            if not moves:
                return {op.PASS: passing(values)}
            return self._as_played(step, moves, lambda taken: gains.ways(heaps, taken))

        return self._stop(step, names, options)

    def _as_played(
        self, step: op.Offer | op.Select, moves: _Options, ways: Callable[[Any], int]
    ) -> _Options:
        if not self._unskilled or step.by_opponent:
            return moves
        if step.may_pass:
            return {"": moves[op.PASS]}
        weights: Counter[State] = Counter()
        for name in moves:
            weights[moves[name]] += ways(name)
        return {"": from_weights(weights)}

    def _loop(self, step: op.Countdown, after: Place) -> Place:
        """The counter is part of the state."""
        counter = Name(step.counter)
        turn = [op.Assign(step.counter, Apply("+", (counter, Constant(-1)))), *step.steps]
        # Turns that pass without a stop would otherwise recurse.
        pauses = not any(isinstance(each, op.Offer | op.Select) for each in step.steps)
        names = joined(after.names, [step.counter])
        return self._tied(
            step,
            names,
            lambda head: fork(step, counter, self._before(turn, head), after),
            pauses=pauses,
        )

    def _open_loop(self, step: op.Countdown, after: Place) -> Place:
        """The counter is tested after each turn, so what every turn sets is not carried over."""
        outer, first_stop = self._recurring, len(self._stops)
        self._recurring = (outer | op.written_by(step.steps)) - {step.counter}
        head = self._tied(
            step,
            (),
            lambda head: self._before(step.steps, fork(step, Name(step.counter), head, after)),
            pauses=True,
        )
        self._recurring, stop = outer, self._stops[first_stop]
        self.open_loops.append(OpenLoop(step, head.names, range(first_stop, len(self._stops))))
        if self._watched is None:
            # A search for a position ends at that position, however the loop could go on.
            guarded = self.open_loops[-1].guarding(stop.options, self.choices)
            self._stops[first_stop] = stop._replace(options=guarded)
        return head

    def _tied(
        self,
        step: op.Countdown,
        names: tuple[str, ...],
        turn: Callable[[Place], Place],
        *,
        pauses: bool,
    ) -> Place:
        """The head of a turn that leads back to it. The turn is rebuilt until `names` suffice."""
        first_stop, first_loop = len(self._stops), len(self.open_loops)

        def next_turn(values: Memory) -> State:
            return onward(values)

        while True:
            head = Place(names, next_turn)
            head = self._pause(step, head) if pauses else head
            start = turn(head)
            if set(start.names) <= set(names):
                break
            names = joined(names, start.names)
            del self._stops[first_stop:], self.open_loops[first_loop:]
        onward: Callable[[Memory], State] = start.coming_from(names)
        return head

    def _chain(self, step: op.Countdown, after: Place) -> Place:
        """With no choices, all the turns are one roll of the few names that they carry."""
        written, carried = op.written_by(step.steps), after.names
        while True:
            carried = tuple(name for name in carried if name in written)
            turn = Program(step.steps, carried, self._calculate)
            if written.intersection(turn.needs) <= set(carried):
                break
            carried = joined(carried, turn.needs)
        if not carried:
            return after
        fixed = tuple(name for name in turn.needs if name not in written)
        names = joined(carried, fixed, [step.counter], after.names)
        onward, size = after.coming_from([*names, *carried]), len(carried) + len(fixed)

        @cache
        def chain(constants: Memory) -> Chain:
            def one_turn(values: Memory) -> Distribution:
                graph = turn.graph([*carried, *fixed], die(values + constants))
                with naming(turn.open_loops):
                    return played_out(graph).end.map(Program.values)

            return Chain(one_turn)

        def options(values: Memory) -> _Options:
            end = chain(values[len(carried) : size]).after(values[: len(carried)], values[size])
            return {"": end.map(lambda new: onward(values + new))}

        return self._stop(step, names, options)
