"""What is too large.

Two guards share one allowance. A step that cannot be interrupted, such as a product in flint, first
declares an estimate to `check`. And a whole question runs on a clock, which every `check` and every
turn of a `Loop` looks at. Estimates are integers (nanoseconds and bytes), as they can be far too
large for a float.

The clock may only refuse. Work that can be done without is an `attempt`, which counts its steps,
so that what is answered is the same on every machine.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import wraps
from time import monotonic_ns, process_time_ns
from typing import Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.sentences import Input, first_of, say

T = TypeVar("T")
P = ParamSpec("P")
# Told what is being worked on, and how many of its turns are done out of how many (0 if unknown).
Listener: TypeAlias = Callable[[str, int, int], object]

SECONDS = 60
MEGABYTES = 1200

NOTATION_CHARACTERS = 10_000
NESTING = 100
NUMBER_DIGITS = 1000
EXPANDED_TERMS = 50_000
DECK_CARDS = 10_000
GAME_FILE_BYTES = 2**20
ROSTER_BYTES = 20 * 2**20

MICROSECOND = 1000
MILLISECOND = 1000_000
SECOND = 1000_000_000
MEGABYTE = 1000_000

# The counted work that is spent on what an answer can do without.
SPARE_WORK = 5 * SECOND
# What an attempt counts for one check, or one turn of a loop, that declares less.
_STEP = 20 * MICROSECOND
_BETWEEN_LOOKS = 50 * MILLISECOND
# Work is given up early if, after this long, its pace would take it this many times over the limit.
_PATIENCE, _HOPELESS = 2 * SECOND, 10


class Allowance(NamedTuple):
    time: int
    memory: int


class _OutOfTimeError(TooLargeError):
    """A refusal by the clock, which no attempt may turn into a lesser answer."""


class _Budget:
    """The work that an attempt has left, in estimated nanoseconds."""

    __slots__ = ("left", "outer")

    def __init__(self, left: int, outer: "_Budget | None") -> None:
        self.left, self.outer = left, outer

    def spend(self, work: int, needed: int = 0) -> None:
        self.left -= work
        if self.left < needed:
            raise TooLargeError("Too large: this would take more work than it is worth.")
        if self.outer:
            self.outer.spend(work)


class _Clock:
    """The processor time of one question, so that waiting on a pipe or a busy machine is free."""

    __slots__ = ("loops", "next_look", "started", "time", "was_hopeless")

    def __init__(self, time: int) -> None:
        self.time, self.started = time, process_time_ns()
        self.next_look = monotonic_ns() + _BETWEEN_LOOKS
        self.loops: list[_Progress] = []
        self.was_hopeless = False

    def used(self) -> int:
        return process_time_ns() - self.started

    def look(self) -> None:
        now, used = monotonic_ns(), self.used()
        what = self.loops[0].what if self.loops else "this question"
        if used > self.time:
            raise _too_long(f"{what} was stopped, as the time ran out")
        # An attempt ends of itself, whatever its pace.
        expected = self._at_this_pace(now, used) if used > _PATIENCE and not _budget.get() else 0
        # One look proves nothing: a pause to collect garbage would pass for a loop's pace.
        is_hopeless = expected > _HOPELESS * self.time
        if is_hopeless and self.was_hopeless:
            raise _would_take(what, expected)
        self.was_hopeless = is_hopeless
        if listener := _listener.get():
            # A loop of one turn would show no progress.
            loop = next((each for each in self.loops if each.total > 1), None)
            listener(*((loop.what, loop.done, loop.total) if loop else (what, 0, 0)))
        self.next_look = now + _BETWEEN_LOOKS

    def _at_this_pace(self, now: int, used: int) -> int:
        """A loop that is still in its first turn is judged by the loop inside it."""
        expected = 0
        for loop in reversed(self.loops):
            spent = min(now - loop.began, used)
            # A moment's work says nothing of the pace.
            turn = spent // (loop.done + 1) if spent > _PATIENCE // 4 else 0
            first_turn = expected if not loop.done else 0
            expected = max(expected, loop.total * max(turn, first_turn))
        return expected


_DEFAULT = Allowance(SECONDS * SECOND, MEGABYTES * MEGABYTE)
_allowance = ContextVar("allowance", default=_DEFAULT)
_clock: ContextVar[_Clock | None] = ContextVar("clock", default=None)
_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def allow(*, seconds: int | None = None, megabytes: int | None = None) -> Iterator[None]:
    """Within the `with` block, each call may take this much time and memory."""
    for name, value in (("seconds", seconds), ("megabytes", megabytes)):
        if value is not None and (not isinstance(value, int) or value < 1):
            raise ExactOddsError(f"{name} must be a whole number, 1 or more.", field=name)
    time, memory = _allowance.get()
    time = seconds * SECOND if seconds else time
    memory = megabytes * MEGABYTE if megabytes else memory
    with _setting(_allowance, Allowance(time, memory)), _setting(_clock, None):
        yield


def in_force() -> Allowance:
    return _allowance.get()


@contextmanager
def resumed(allowance: Allowance) -> Iterator[None]:
    """For work that a call left until later: its limits hold, unless `allow` sets others."""
    if _allowance.get() is _DEFAULT and allowance != _DEFAULT:
        with _setting(_allowance, allowance), _setting(_clock, None), timed():
            yield
    else:
        with timed():
            yield


class timed:
    """Start the clock, unless it is running. Every question and command is `@limits.timed()`.

    A `contextmanager` would take a tenth of the time of a small question.
    """

    __slots__ = ("_token",)

    def __enter__(self) -> None:
        self._token = _clock.set(_clock.get() or _Clock(_allowance.get().time))

    def __exit__(self, *exception: object) -> None:
        _clock.reset(self._token)

    def __call__(self, function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def on_the_clock(*arguments: P.args, **options: P.kwargs) -> T:
            with timed():
                return function(*arguments, **options)

        return on_the_clock


@contextmanager
def watched(listener: Listener) -> Iterator[None]:
    """Within the `with` block, the listener hears from every look at the clock."""
    with _setting(_listener, listener):
        yield


def attempt(most: int, work: Callable[[], T]) -> T | None:
    """work(), or None if that is too large: past `most` nanoseconds of counted work, or memory."""
    try:
        with _setting(_budget, _Budget(most, _budget.get())):
            return work()
    except _OutOfTimeError:
        raise
    except TooLargeError:
        return None


def check(what: str, *, time: int = 0, memory: int = 0) -> None:
    """Refuse `what` if its estimate, in nanoseconds and bytes, passes the limits, or time is up."""
    most_time, most_memory = _allowance.get()
    if memory > most_memory:
        raise TooLargeError(
            f"Too large: {what} would take an estimated {_rough(memory, MEGABYTE)} MB, and the "
            f"limit is {most_memory // MEGABYTE:,} MB.",
            _fix("megabytes"),
        )
    if budget := _budget.get():
        budget.spend(_STEP, time)
    clock = _clock.get()
    if time > most_time:
        raise _would_take(what, time)
    if clock and monotonic_ns() > clock.next_look:
        clock.look()


class _Progress:
    __slots__ = ("began", "done", "total", "what")
    what: str
    total: int
    done: int
    began: int


class Loop(_Progress, Generic[T]):
    """`with Loop("these options", options) as turns: for option in turns: ...`

    The loop runs on the clock, and its pace is measured. `each` is the least time that one turn
    can take, so that a loop that is plainly too long is refused before it starts.
    """

    __slots__ = ("_clock", "_items", "_token")

    def __init__(self, what: str, items: Collection[T], *, each: int = 0) -> None:
        # len() overflows on a huge range.
        size = -((items.start - items.stop) // items.step) if type(items) is range else len(items)
        self.what, self.total, self.done, self._items = what, max(size, 0), 0, items
        check(what, time=self.total * each)

    def __enter__(self) -> Iterator[T]:
        self._clock = _clock.get() or _Clock(_allowance.get().time)
        self._token = _clock.set(self._clock)
        self._clock.loops.append(self)
        self.began = monotonic_ns()
        return self._turns()

    def _turns(self) -> Iterator[T]:
        clock, budget = self._clock, _budget.get()
        for item in self._items:
            if budget:
                budget.spend(_STEP)
            if monotonic_ns() > clock.next_look:
                clock.look()
            yield item
            self.done += 1

    def __exit__(self, *exception: object) -> None:
        self._clock.loops.pop()
        _clock.reset(self._token)


def _would_take(what: str, time: int) -> TooLargeError:
    return _too_long(f"{what} would take an estimated {_rough(time, SECOND)} s")


def _too_long(problem: str) -> TooLargeError:
    limit = f"the limit is {_allowance.get().time // SECOND:,} s"
    return _OutOfTimeError(f"Too large: {problem}, and {limit}.", _fix("seconds"))


def _fix(limit: str) -> str:
    return say("Ask for less", first_of(say(", or raise the limit with ", Input(limit)), ""), ".")


def _rough(amount: int, unit: int) -> str:
    units = -(-amount // unit)
    if units.bit_length() > 10_000:
        return f"1e+{units.bit_length() * 3 // 10}"
    return f"{units:,}" if units < 10**7 else f"{Decimal(units):.0e}"


def product_time(first_bits: int, second_bits: int) -> int:
    """Nanoseconds for Python to multiply two integers and file the product."""
    return 250 + first_bits * second_bits // 900


def gcd_time(bits: int) -> int:
    """Nanoseconds for Python to reduce a fraction of this size."""
    return bits * bits // 400
