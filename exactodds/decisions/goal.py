"""A goal: the number, read from an outcome, whose mean a decision makes as high as it can."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, cast

from exactodds.core.distribution import (
    Distribution,
    as_distribution,
    derived,
    is_numeric,
    origin_of,
    require_numbers,
    table_of,
)
from exactodds.core.numerals import Number
from exactodds.core.opposed import with_lowest
from exactodds.core.symbols import Symbols, counts_of, named, names_of
from exactodds.core.tracing import Tracer
from exactodds.errors import EndlessError, ExactOddsError
from exactodds.notation.binding import bind
from exactodds.notation.calculator import Calculator
from exactodds.notation.function import function_of
from exactodds.notation.parser import parse
from exactodds.notation.pools import not_a_pool, read_as_dice
from exactodds.notation.repeats import check_repeats
from exactodds.notation.syntax import (
    Call,
    Constant,
    Let,
    Name,
    Node,
    has_dice,
    is_yes_no,
    names_in,
    walk,
)
from exactodds.text import words

# A goal as a caller gives it: notation, or a function of the outcome.
GoalSource: TypeAlias = str | Callable[[Any], Any] | None
# What a goal makes of one outcome; a roll, if the goal has dice of its own.
Worth: TypeAlias = Number | Distribution

RESULT = "result"
_OUTCOME = Name(RESULT)


class Goal(NamedTuple):
    """`node` reads the outcome as `result`; or, if outcomes are `Symbols`, by their `names`."""

    text: str
    node: Node
    names: tuple[str, ...] = ()
    lowest_wins: bool = False
    # The names in its text, before any is given its meaning.
    written: tuple[str, ...] = ()

    @property
    def is_function(self) -> bool:
        return any(isinstance(part, Call) for part in walk(self.node))

    @property
    def reads_dice(self) -> bool:
        """Whether it needs the dice of the result, as `highest(result)` does."""
        return RESULT in read_as_dice(self.node)

    @property
    def is_chance(self) -> bool | None:
        """None for a function, as only its values can tell."""
        return None if self.is_function else is_yes_no(self.node)

    def scorer(self, depth: int | None = None) -> Callable[[Any], Worth]:
        node, names = self.node, self.names
        if isinstance(node, Call):
            return node.function
        keys = [words.lower(name) for name in names] or [RESULT]

        def values(outcome: Any) -> tuple[Any, ...]:
            if names and isinstance(outcome, Symbols):
                return counts_of(outcome, names)
            if names or not isinstance(outcome, int | Fraction):
                raise ExactOddsError(
                    "These outcomes are not all numbers, nor all Symbols, so give the goal as a "
                    "function."
                )
            return (outcome,)

        if has_dice(node):
            return lambda o: Calculator(depth).roll(node, dict(zip(keys, values(o), strict=True)))
        function = function_of(node, keys)
        return lambda outcome: function(values(outcome))

    def of(self, roll: Distribution, depth: int | None = None) -> Distribution:
        """The distribution of the goal, if outcomes come from this roll."""
        if self.node == _OUTCOME:
            return roll
        if self.reads_dice:
            raise not_a_pool(RESULT)
        if unstopped := origin_of(roll).unstopped:
            with suppress(EndlessError):
                exact = with_lowest(self.of(unstopped, depth))
                # A roll whose mean is refused has to be scored with its explosions stopped.
                exact.mean()
                return exact
        if isinstance(self.node, Call) or self.names or not is_numeric(roll):
            return roll.map(self.scorer(depth))
        parts = list(walk(self.node))
        if parts.count(_OUTCOME) == 1 and not has_dice(self.node) and Let not in map(type, parts):
            # Mentioned once, the roll can stand in the goal itself, where endless rolls stay exact.
            scored = Calculator(depth).roll(self.node, {RESULT: roll})
        else:
            scored = Calculator(depth).let(lambda: roll, RESULT, self.node, {})
        return derived(scored, [(roll, 1)])


def read_goal(
    source: GoalSource,
    names: Sequence[str] = (),
    meaning: Callable[[Node], Node] | None = None,
    *,
    is_scored: bool = True,
) -> Goal:
    """By default the outcome itself. `meaning` resolves the names in a goal given as text.

    A function that is only measured, and not scored, may also give a tuple or `Symbols`.
    """
    if source is None:
        return Goal(RESULT, _OUTCOME)
    if callable(source):
        name: str = getattr(source, "__name__", "")
        text = name if name.isidentifier() else "the goal"
        checked = checked_worth if is_scored else _checked_joint
        return Goal(text, Call(lambda outcome: checked(source(outcome)), (_OUTCOME,)))
    if not isinstance(source, str):
        raise ExactOddsError("A goal is an expression such as 'result >= 10', or a function.")
    known = [words.lower(name) for name in names] or [RESULT]
    resolved = meaning or (lambda part: bind(part, lambda name: _known_name(name, known)))
    written = parse(source)
    node = resolved(written)
    check_repeats(written, lambda name: not isinstance(resolved(Name(name)), Constant))
    return Goal(" ".join(source.split()), node, tuple(names), written=tuple(names_in(written)))


def _known_name(typed: str, known: Sequence[str]) -> Node:
    return Name(words.resolve(typed, known, "name"))


def over_names(goal: Goal, names: Sequence[str]) -> Node:
    """A goal given as a function of `Symbols`, as an expression that reads each of their names."""
    score, keys = goal.scorer(), tuple(names)
    return Call(lambda *values: score(named(keys, [values])[0]), tuple(map(Name, keys)))


def symbols_in(outcomes: Iterable[Any]) -> tuple[str, ...]:
    return names_of(outcome for outcome in outcomes if isinstance(outcome, Symbols))


def with_symbols(roll: Distribution, names: tuple[str, ...]) -> Distribution:
    """So that a goal may ask any option for a symbol that only another shows."""
    if is_numeric(roll) or not isinstance(table_of(roll)[0][0], Symbols):
        return roll
    return roll.map(lambda face: named(names, [counts_of(face, names)])[0])


def checked_worth(value: Any) -> Worth:
    if isinstance(value, int | Fraction | Tracer):
        # A tracer stands for a number while a bound is being proven.
        return cast(Number, value)
    roll = as_distribution(value)
    require_numbers(roll)
    return roll


def _checked_joint(value: Any) -> Any:
    if not isinstance(value, tuple | Symbols):
        return checked_worth(value)
    for part in value:
        if isinstance(part, float):
            checked_worth(part)
    return value


def mean_worth(worth: Worth) -> Number:
    return worth.mean() if isinstance(worth, Distribution) else worth
