"""The state of a running program, and how a function is called."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from math import prod
from typing import Literal, TypeAlias
from weakref import finalize

from msgspec import Struct, field

from exactodds import limits
from exactodds.anydice.branches import Arguments, Reading, follow, rolls_in, size_of
from exactodds.anydice.scope import Uses, outer_names
from exactodds.anydice.syntax import ParameterType, Signature
from exactodds.anydice.values import EMPTY, Cause, Pool, Value, as_pool, cut_short
from exactodds.core.pacing import BATCH

Variables: TypeAlias = dict[str, Value]
Causes: TypeAlias = frozenset[Cause]
# From the variables that a function sees, to what is run for each roll.
Start: TypeAlias = Callable[["Machine", Variables], Callable[[Arguments], Value]]
Kind: TypeAlias = Literal["number", "sequence", "unknown"]

NO_CAUSES: Causes = frozenset()
WHAT = "this program"
# Remembered results are forgotten once they hold this much.
_REMEMBERED_BYTES = 150 * limits.MEGABYTE
_ENTRY_BYTES = 300
# The size of results is a rough measure of work, by which the clock is looked at.
_BYTES_BETWEEN_LOOKS = 10_000
# Smaller values than this are not counted against the limit on memory.
LARGE_BYTES = 100_000
# So few dice have too few rolls to be worth merging their faces.
_FEW_DICE = 2
# Translating a function into Python pays once it has this many rolls to run for.
MANY_ROLLS = 300
_KINDS: dict[object, Kind] = {int: "number", "n": "number", tuple: "sequence", "s": "sequence"}


class Routine(Struct, frozen=True, eq=False):
    """A function that can be called.

    A library function has `plain`, which takes numbers and sequences with no conversion. A
    program's own has `merged`, which gives a pool without the faces that it cannot tell apart,
    and `translated`, which gives a quicker `start` for variables of known kinds.
    """

    types: tuple[ParameterType | None, ...]
    start: Start
    names: tuple[str, ...] = ()
    uses: Uses = field(default_factory=Uses)
    plain: Callable[..., Value] | None = None
    merged: Callable[[str, Pool, Variables], Pool] | None = None
    translated: Callable[[dict[str, Kind]], Start | None] | None = None


class Machine:
    """The settings, the functions, and the results that are remembered.

    A number or a sequence has nowhere to record that a depth shaped it, as one does in
    `{[explode d6]}`. Such depths gather in `touched`, until a call or an output takes them up.
    """

    def __init__(self, routines: dict[Signature, Routine]) -> None:
        self.routines = routines.copy()
        self.lowest_first, self.explode_depth, self.function_depth = False, 2, 10
        self.depth = 0
        self._turns = 0
        self._rolls: dict[Routine, int] = {}
        self._starts: dict[Hashable, Start] = {}
        self.touched = NO_CAUSES
        self._results: dict[Hashable, tuple[Value, Causes]] = {}
        self._outer: dict[Routine, tuple[str, ...]] = {}
        self._remembered = 0
        self._held = 0
        # The sizes of pools that have gone. Their finalizers must not keep the machine alive.
        self._freed: list[int] = []

    def forget(self) -> None:
        """Drop what is remembered, as a change of a function or a setting may change it."""
        self._results, self._outer, self._starts, self._rolls = {}, {}, {}, {}
        self._remembered = 0

    def turns(self, members: tuple[int, ...]) -> Iterable[int]:
        """The turns of a loop, with a look at the clock for each batch of them."""
        self._turns += len(members)
        if self._turns < BATCH:
            return members
        self._turns = 0
        limits.check(WHAT)
        return members if len(members) <= BATCH else _with_looks(members)

    def hold(self, size: int, owner: Pool | None = None) -> None:
        """Count bytes against the limit, for as long as the owner lives or else for good."""
        if owner:
            finalize(owner, self._freed.append, size)
        self._held += size
        while self._freed:
            self._held -= self._freed.pop()
        if self._held > limits.MEGABYTE:
            limits.check(WHAT, memory=self._held)

    def worked_out(self, operation: Callable[..., Value], *operands: object) -> Value:
        """An operation on pools, done once. Like operands then give the very same pool."""
        key = operation, operands
        if known := self._results.get(key):
            return known[0]
        value = operation(*operands)
        self._remember(key, value, NO_CAUSES, operands)
        return value

    def _remember(
        self, key: Hashable, value: Value, touched: Causes, given: tuple[object, ...]
    ) -> None:
        size = _ENTRY_BYTES
        # The key keeps its operands alive, with any sum that was worked out for them.
        for each in (value, *given):
            if type(each) is Pool:
                if not each.is_counted:
                    size += self._counted(each)
                if each.total and not each.total.is_counted:
                    size += self._counted(each.total)
            elif type(each) is tuple:
                size += 40 * len(each)
        if self._remembered % _BYTES_BETWEEN_LOOKS + size >= _BYTES_BETWEEN_LOOKS:
            limits.check(WHAT)
        self._remembered += size
        if self._remembered > _REMEMBERED_BYTES:
            self.forget()
        self._results[key] = value, touched

    def _counted(self, pool: Pool) -> int:
        pool.is_counted, size = True, size_of(pool)
        if size > LARGE_BYTES:
            self.hold(size, pool)
        return size

    def outer_names(self, routine: Routine) -> tuple[str, ...]:
        """The caller's variables that a function may read, itself or through those it calls."""
        if not routine.uses.names and not routine.uses.calls:
            return ()
        if routine not in self._outer:
            self._outer[routine] = tuple(outer_names(routine.uses, self.uses_of))
        return self._outer[routine]

    def uses_of(self, signature: Signature) -> Uses:
        return self.routines[signature].uses if signature in self.routines else Uses()

    def call(self, routine: Routine, arguments: list[Value], variables: Variables) -> Value:
        if self.depth >= self.function_depth:
            cause: Cause = "maximum function depth", self.function_depth
            return self.worked_out(cut_short, EMPTY, frozenset([cause]))
        is_rolled = False
        for place, kind in enumerate(routine.types):
            value = arguments[place]
            if isinstance(value, Pool):
                is_rolled = is_rolled or kind in ("n", "s")
            elif kind == "d":
                arguments[place] = self.worked_out(as_pool, value)
            elif isinstance(value, int):
                if kind == "s":
                    arguments[place] = (value,)
            elif kind == "n":
                arguments[place] = sum(value)
        names = self.outer_names(routine)
        seen = {name: variables[name] for name in names if name in variables} if names else {}
        return self._answer(routine, tuple(arguments), seen, is_rolled)

    def _answer(
        self, routine: Routine, arguments: Arguments, seen: Variables, is_rolled: bool
    ) -> Value:
        """A call's result depends only on its arguments, what it sees, and the depth left."""
        depth = self.depth if routine.uses.calls else 0
        key = routine, arguments, depth, *seen.items()
        if known := self._results.get(key):
            value, touched = known
        else:
            before, self.touched = self.touched, NO_CAUSES
            if is_rolled:
                value = self._for_each_roll(routine, arguments, seen)
            else:
                self.depth += 1
                value = self._quickest(routine, arguments, seen, 1)(self, seen.copy())(arguments)
                self.depth -= 1
            touched, self.touched = self.touched, before
            self._remember(key, value, touched, (*arguments, *seen.values()))
        if touched:
            self.touched |= touched
        return value

    def _for_each_roll(self, routine: Routine, arguments: Arguments, seen: Variables) -> Pool:
        order: Reading = "lowest first" if self.lowest_first else "highest first"
        readings: list[Reading] = [
            "total" if kind == "n" else order if kind == "s" else "whole" for kind in routine.types
        ]
        # As on the site, a variable that is set for one roll is still set for the next.
        carries = not routine.uses.assigned.isdisjoint(self.outer_names(routine))
        # Only a function that calls itself is likely to meet the same roll again.
        called = [self.routines.get(signature) for signature, _ in routine.uses.calls]
        recurs = routine in called and not carries

        def branch(roll: Arguments) -> Value:
            value = self._answer(routine, roll, seen, False) if recurs else run(roll)
            if self.touched:
                value, self.touched = cut_short(value, self.touched), NO_CAUSES
            return value

        deeper = 0 if recurs else 1
        self.depth += deeper
        if not carries and all(each and not each.merged for each in called):
            arguments = self._with_faces_merged(routine, arguments, seen)
        counts = list(map(rolls_in, arguments, readings))
        start = routine.start if recurs else self._quickest(routine, arguments, seen, prod(counts))
        run = start(self, seen.copy())
        # The lists of rolls last while deeper calls make their own.
        room = sum(
            rolls * (_ENTRY_BYTES + 10 * value.count * (reading != "total"))
            for rolls, value, reading in zip(counts, arguments, readings, strict=True)
            if isinstance(value, Pool) and reading != "whole"
        )
        self.hold(room)
        may_touch = self._may_touch(called, (*arguments, *seen.values()))
        result = follow(branch if may_touch else run, arguments, readings, in_order=carries)
        self.hold(-room)
        self.depth -= deeper
        return result

    def _may_touch(self, called: list[Routine | None], values: Arguments) -> bool:
        """Whether a function could meet a depth: in a call, or in a die that it is given."""
        return (
            self.depth >= self.function_depth
            or not all(each and each.plain for each in called)
            or any(type(value) is Pool and value.spared for value in values)
        )

    def _quickest(
        self, routine: Routine, arguments: Arguments, seen: Variables, runs: int
    ) -> Start:
        if not routine.translated:
            return routine.start
        self._rolls[routine] = runs = self._rolls.get(routine, 0) + runs
        if runs < MANY_ROLLS or self.depth >= self.function_depth:
            return routine.start
        key = routine, *seen, *map(type, seen.values()), *map(type, arguments)
        if key not in self._starts:
            outer = self.outer_names(routine)
            kinds = {name: _KINDS.get(type(seen.get(name)), "unknown") for name in outer}
            for name, value, kind in zip(routine.names, arguments, routine.types, strict=True):
                kinds.setdefault(name, _KINDS.get(kind or type(value), "unknown"))
            self._starts[key] = routine.translated(kinds) or routine.start
        return self._starts[key]

    def _with_faces_merged(
        self, routine: Routine, arguments: Arguments, seen: Variables
    ) -> Arguments:
        names = routine.names
        if not routine.merged or len(set(names)) < len(names) or self.depth >= self.function_depth:
            return arguments
        given = list(zip(names, arguments, routine.types, strict=True))
        known = [*seen.items(), *zip(names, arguments, strict=True)]
        fixed: Variables = {name: value for name, value in known if not isinstance(value, Pool)}
        return tuple(
            routine.merged(name, value, fixed)
            if kind == "s" and isinstance(value, Pool) and value.count > _FEW_DICE
            else value
            for name, value, kind in given
        )


def _with_looks(members: tuple[int, ...]) -> Iterator[int]:
    for start in range(0, len(members), BATCH):
        limits.check(WHAT)
        yield from members[start : start + BATCH]
