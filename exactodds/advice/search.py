"""The states of a game's steps that could show what a player sees.

The search walks forward through every way that play could go, and looks at the table on each mark.
The earliest state is that after the fewest rolling steps, and then the fewest changes to the dice.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count, takewhile
from math import inf
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.advice import wording
from exactodds.advice.actions import action_of
from exactodds.advice.position import Action, Lying, Shown
from exactodds.advice.table import Slot, misfit, placed, placings
from exactodds.advice.values import Found, Values
from exactodds.core.distribution import Distribution, table_of
from exactodds.core.numerals import Number
from exactodds.errors import ExactOddsError, at_field
from exactodds.games import steps as s
from exactodds.games.solving import Run, Start, Task
from exactodds.sentences import Input, say
from exactodds.solver.operations import Mark, Offer, Select
from exactodds.solver.program import State
from exactodds.text import words

# How many dice each heap holds, the spent ones among them.
_Counts: TypeAlias = tuple[int, ...]

_WHAT = "finding this position"
_BYTES_A_STATE = 1000
# Later turns of a loop with no limit are searched only until so many states have been seen.
_MOST_IN_A_LOOP = 40_000
_TOO_FAR = (
    "There are too many turns of this loop to search for that position.",
    say("Say how things stood as this turn began with ", Input("settings"), ", and give "),
    say("only its dice as ", Input("rolled"), "."),
)


class _Trail(NamedTuple):
    """What has happened on the way to a state."""

    rolls: int = 0
    changes: int = 0
    counts: _Counts = ()
    choices: int = 0
    has_rolled: bool = False
    # Whether any roll was of dice for the table, and not only of a number.
    has_thrown: bool = False


# The options to follow at a choice; None for all of them.
_Chooser: TypeAlias = Callable[[Offer | Select, State, _Trail], Sequence[Hashable] | None]


class Search:
    """`task` must tell every face apart."""

    def __init__(self, task: Task, shown: Shown) -> None:
        self._task, self._script, self._shown = task, task.script, shown
        self._heaps = task.script.heaps
        self._values = Values(task)
        with at_field(shown.field):
            self._given = self._values.given(shown.values)
        on_table = [name for heap in self._heaps for name in (heap.name, heap.spent)]
        self._program = task.program(watched=[*on_table, *self._given])
        self._tables: dict[tuple[int, ...], list[Slot]] = {}
        self._as_typed = cache(self._placed)
        self._check_faces()

    def at_first(self, step: str | None) -> list[Found]:
        """Where the dice can be seen: anywhere at the start of `step`, or else the earliest.

        Values that no such state has are taken as a what-if, and put in.
        """
        if step is None and not self._given and (first := self._first_roll()):
            return [first]
        found = self._fitting(step, self._has_values)
        self._check_values_matter(step, found)
        if self._given and not found:
            near = self._fitting(step, self._is_in_loops)
            found = [Found(self._values.put(start, self._given), dice) for start, dice in near]
        if found:
            return found
        if not self._tables:
            raise ExactOddsError(
                f"Play never reaches the step {words.quote(step or '')} here.", field="step"
            )
        raise misfit(self._shown, self._tables.values()) or self._shown.refusal(
            "play cannot have left these faces on the table.", "Check them."
        )

    def directly(self, starts: Sequence[Start]) -> list[Found]:
        """The next states that fit by the options named alone: after a roll, if faces are given."""
        taken, has_faces = self._shown.taken, self._shown.faces is not None

        def is_there(_: Start, trail: _Trail) -> bool:
            return trail.choices >= len(taken) and (trail.has_thrown if has_faces else bool(taken))

        return self._walk(starts, is_there, self._has_values, self._as_named)

    def next_tables(self, starts: Sequence[Start]) -> list[tuple[Lying, ...]]:
        """Each table that the next roll can leave, if the options named lead straight to one."""
        found = self._walk(starts, lambda _, t: t.has_thrown, bool, self._as_named, every_way=True)
        return list(dict.fromkeys(each.dice for each in found))

    def after(self, run: Run, starts: Sequence[Start]) -> list[Found]:
        """The next states that fit, by the options that were taken and otherwise the run's advice.

        Play goes no further than the player's first choice after one roll.
        """
        taken, before = self._shown.taken, {self._counts(values) for _, values in starts}
        advised: list[tuple[Offer | Select, State, Hashable]] = []
        seen: list[tuple[Start, _Trail]] = []

        def choose(step: Offer | Select, state: State, trail: _Trail) -> Sequence[Hashable] | None:
            if trail.choices < len(taken) and not trail.has_rolled:
                return self._as_named(step, state, trail)
            if trail.has_rolled or step.by_opponent:
                return None if step.by_opponent else ()
            best = run.choice(run.program.state_of(step, self._program.named(state)))
            advised.append((step, state, best))
            return [best]

        def has_moved(start: Start, trail: _Trail) -> bool:
            seen.append((start, trail))
            has_changed = trail.has_rolled or trail.counts not in before
            return trail.choices >= len(taken) if taken else has_changed

        if found := self._walk(starts, has_moved, self._has_values, choose):
            return found
        if not self._tables:
            raise self._shown.refusal("nothing more is rolled or chosen here.", "Leave it out.")
        raise self._cannot_follow([self._best_and_other(*each) for each in advised], seen)

    def _best_and_other(self, step: Offer | Select, state: State, best: Hashable) -> list[Action]:
        """A choice that the advice made: the advised option, and then one other."""
        values = self._program.named(state)
        options = sorted(self._program.choices(state), key=lambda option: option != best)
        return [action_of(self._script, step, each, values) for each in options[:2]]

    def _cannot_follow(
        self, advised: Sequence[Sequence[Action]], seen: Sequence[tuple[Start, _Trail]]
    ) -> ExactOddsError:
        """Why the faces are none that `after` has seen, with options that could come before."""
        shown, points = self._shown, self._script.points
        way, names = "those options" if shown.taken else "the advice", [*shown.taken]
        names += [wording.name_of(options[0]) for options in advised]
        if advised and shown.faces and not any(trail.has_rolled for _, trail in seen):
            advice = ", then ".join(wording.said(options[0]) for options in advised)
            error = shown.refusal(f"no dice are rolled, as the advice was to {advice}.")
            # To keep other dice rolls none either, so the example changes another kind of choice.
            if others := [n for n, options in enumerate(advised) if options[0].verb != "keep"]:
                names[len(shown.taken) + others[-1] :] = [wording.name_of(advised[others[-1]][1])]
            return shown._replace(taken=()).unless_otherwise(
                error, " then ".join([*names, "FACES"])
            )
        thrown = [(points[start.mark or 0].when, t.counts) for start, t in seen if t.has_thrown]
        rolled = {counts for when, counts in thrown if when == "rolled"}
        most = max(map(sum, rolled), default=0)
        is_cleared = any(not (any(trail.counts) or trail.has_rolled) for _, trail in seen)
        if are_all_new := is_cleared and 0 < most == max(sum(counts) for _, counts in thrown):
            sizes = dict.fromkeys(self._sizes(self._dice(counts)) for counts in rolled)
            tables = [*map(self._slots, sizes)]
        else:
            tables = [*self._tables.values()]
        error = misfit(shown, tables, are_all_new=are_all_new) or shown.refusal(
            f"play cannot come to that by {way} and one roll.",
            "Check the faces." if are_all_new else "List the kept dice too.",
        )
        return shown.unless_otherwise(error, " then ".join([*(names or ["OPTION"]), "FACES"]))

    def most_dice(self, step: str | None) -> list[Slot]:
        """The most dice of each kind at a step; else at the first choice with dice, or the end."""
        marks = self._marks_of(step) if step else {len(self._script.points) - 1}
        choices: list[_Trail] = []

        def choose(_: Offer | Select, state: State, trail: _Trail) -> Sequence[Hashable] | None:
            if step or not any(trail.counts):
                return None
            choices.append(trail)
            return ()

        ends = self._walk((), lambda start, _: start.mark in marks, bool, choose, max(marks))
        tables = [self._dice(each.counts) for each in choices if each.rolls == choices[0].rolls]
        most = Counter[str]()
        for dice in tables or [each.dice for each in ends]:
            most |= Counter(die.kind for die in dice)
        return self._slots([most[kind.name] for kind in self._heaps.kinds])

    # Walking

    def _as_named(self, step: Offer | Select, state: State, trail: _Trail) -> list[Hashable]:
        """The options that the player named for this choice, which are none after a roll."""
        if trail.has_rolled or trail.choices >= len(self._shown.taken):
            return []
        every, values = list(self._program.choices(state)), self._program.named(state)
        actions = [action_of(self._script, step, option, values) for option in every]
        return [every[n] for n in wording.options_named(self._shown.taken[trail.choices], actions)]

    def _fitting(self, step: str | None, fits: Callable[[Start], bool]) -> list[Found]:
        if step is None:
            found = self._walk((), lambda *_: True, fits)
            # A step's turns are counted as a turn begins, and not once that turn is used.
            heads = {marks[0] for name, marks in self._values.loops.items() if name in self._given}
            return [each for each in found if each.start.mark in heads] or found
        marks = self._marks_of(step)
        found = self._walk((), lambda start, _: start.mark in marks, fits, until=max(marks))
        # A player who names a step is taken to have met its condition, where play allows that.
        entered = [self._script.points[each.start.mark or 0].entered for each in found]
        furthest = max(entered, default=0)
        return [each for each, own in zip(found, entered, strict=True) if own == furthest]

    def _walk(
        self,
        starts: Sequence[Start],
        is_wanted: Callable[[Start, _Trail], bool],
        fits: Callable[[Start], bool],
        choose: _Chooser = lambda *_: None,
        until: int | None = None,
        *,
        every_way: bool = False,
    ) -> list[Found]:
        """The earliest states at wanted marks that fit; or with `until`, all up to that mark.

        With `every_way`, each way that play can go gives its own earliest state.
        Marks are numbered in the order of the steps, so play that is past `until` is left, unless
        a loop can bring it back.
        """
        found: list[Found] = []
        earliest = None
        program, points, ticket = self._program, self._script.points, count()
        waiting: list[tuple[tuple[int, ...], int, State, _Trail]] = []
        rolls_a_turn = sum(p.when == "rolled" for p in points) if program.open_loops else inf
        seen: set[tuple[State, tuple[object, ...]]] = set()

        def reach(state: State, trail: _Trail) -> None:
            if isinstance(mark := program.stop_at(state).step, Mark):
                point, counts = points[mark.number], self._counts(program.named(state))
                if until is not None and min((*point.loops, mark.number)) > until:
                    return
                if point.when == "rolled":
                    trail = trail._replace(rolls=trail.rolls + 1, changes=0, counts=counts)
                elif counts != trail.counts:
                    trail = trail._replace(changes=trail.changes + 1, counts=counts)
            heappush(waiting, (trail[:2], next(ticket), state, trail))

        for mark, values in starts or [Start(None, self._task.setup.start)]:
            reach(program.first_state(values, mark), _Trail())
        while waiting and (earliest is None or waiting[0][0] <= earliest):
            *_, state, trail = heappop(waiting)
            if (state, trail[3:]) in seen:
                continue
            seen.add((state, trail[3:]))
            limits.check(_WHAT, memory=(len(seen) + len(waiting)) * _BYTES_A_STATE)
            if len(seen) > _MOST_IN_A_LOOP and earliest is None and trail.rolls > rolls_a_turn:
                raise misfit(self._shown, self._tables.values()) or self._shown.error(*_TOO_FAR)
            step = program.stop_at(state).step
            if isinstance(step, Mark):
                start = Start(step.number, program.named(state))
                dice = self._as_typed(trail.counts) if is_wanted(start, trail) else None
                if dice is not None and fits(start):
                    found.append(Found(start, dice))
                    if until is None:
                        earliest = None if every_way else trail[:2]
                        continue
            moves, options = program.choices(state), None
            if isinstance(step, Offer | Select) and len(moves) > 1:
                options = choose(step, state, trail)
                trail = trail._replace(choices=min(trail.choices + 1, len(self._shown.taken)))
            for to in map(moves.__getitem__, moves if options is None else options):
                following = table_of(to)[0] if isinstance(to, Distribution) else [to]
                onward = trail._replace(has_rolled=True) if following[1:] else trail
                if following[1:] and not trail.has_thrown:
                    tables = (self._counts(program.named(each)) for each in following)
                    first = next(tables)
                    onward = onward._replace(has_thrown=any(each != first for each in tables))
                for after in following:
                    reach(after, onward)
        return found

    def _marks_of(self, step: str) -> set[int]:
        points = enumerate(self._script.points)
        return {mark for mark, point in points if point.step == step and point.when != "within"}

    # Matching

    def _first_roll(self) -> Found | None:
        """The pool's first roll is matched without a search, however many dice there are."""
        slots = [Slot(die.name, die.faces) for die, n in self._script.first_dice for _ in range(n)]
        ways = placings(self._shown.faces, slots) if self._shown.faces else []
        if len(ways) != 1:
            return None
        gains: Counter[str] = Counter()
        for die in ways[0]:
            heap = self._heaps.holding(*die)
            gains.update(heap.gain() | {heap.drawn: int(heap.kind.is_deck)})
            if gains[heap.drawn] > heap.weight:
                return None
        return Found(Start(0, {**self._task.setup.start, **gains}), ways[0])

    def _check_faces(self) -> None:
        """Refuse at once what no search could match."""
        if (typed := self._shown.faces) is None:
            return
        steps, tables = s.every_step(self._task.setup.steps), []
        kinds = self._slots([1] * len(self._heaps.kinds))
        if not any(isinstance(e, s.Roll | s.RollPool | s.Keep | s.Explode | s.Set) for e in steps):
            tables = [self._slots([count for _, count in self._script.first_dice])]
        elif not all(any(kind.showing(face) for kind in kinds) for face in typed):
            tables = [[kind] * len(typed) for kind in kinds]
        if error := misfit(self._shown, tables):
            raise error

    def _check_values_matter(self, step: str | None, found: Sequence[Found]) -> None:
        """Refuse a variable that play will not read, unless it can tell how play came here."""
        names = [name for name in self._given if name in self._task.setup.game.variables]
        if found:
            steps = s.every_step(self._task.setup.steps)
            earlier = takewhile(lambda e: not (isinstance(e, s.Named) and e.name == step), steps)
            names = [*{*names} - {each.name for each in earlier if isinstance(each, s.Set)}]
        if not (names and (near := [at for at, _ in self._fitting(step, self._is_in_loops)])):
            return
        program = self._task.program(entries={start.mark for start in near})
        read = {n for at in near for n in program.named(program.first_state(at.values, at.mark))}
        for name in sorted({*names} - read):
            values = {self._values.at(start, name) for start in near}
            if self._given[name] not in values or (found and len(values) == 1):
                kept = words.listing(sorted(read & self._values.names.keys()))
                raise self._shown.error(
                    f"Play from here does not read this value of {name}, so it changes nothing.",
                    "Leave it out" + (f"; what counts here is {kept}." if kept else "."),
                )

    def _has_values(self, start: Start) -> bool:
        return all(self._values.at(start, name) == n for name, n in self._given.items())

    def _is_in_loops(self, start: Start) -> bool:
        """Whether play is within each loop that was given turns, and past each that has none."""
        loops = self._given.keys() & self._values.loops
        turns = ((self._values.at(start, name), self._given[name]) for name in loops)
        return all(left is not None and bool(left) == bool(given) for left, given in turns)

    def _placed(self, counts: _Counts) -> tuple[Lying, ...] | None:
        dice = self._dice(counts)
        sizes = self._sizes(dice)
        slots = self._tables.setdefault(sizes, self._slots(sizes))
        if self._shown.faces is None:
            return dice
        typed = placed(self._shown, slots)
        return typed if typed is not None and Counter(typed) == Counter(dice) else None

    def _sizes(self, dice: Sequence[Lying]) -> tuple[int, ...]:
        kinds = Counter(die.kind for die in dice)
        return tuple(kinds[kind.name] for kind in self._heaps.kinds)

    def _counts(self, values: Mapping[str, Number]) -> _Counts:
        return tuple(int(values.get(h.name, 0) + values.get(h.spent, 0)) for h in self._heaps)

    def _dice(self, counts: _Counts) -> tuple[Lying, ...]:
        heaps = zip(self._heaps, counts, strict=False)
        return tuple(Lying(heap.kind.name, heap.faces[0]) for heap, n in heaps for _ in range(n))

    def _slots(self, sizes: Sequence[int]) -> list[Slot]:
        return [
            Slot(kind.name, [heap.faces[0] for heap in self._heaps.of_kind(kind.name)])
            for kind, size in zip(self._heaps.kinds, sizes, strict=True)
            for _ in range(size)
        ]
