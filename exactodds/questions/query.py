"""One roll as it was asked: numeric notation, or a pool of a game's dice and what to measure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from exactodds import limits
from exactodds.core.distribution import Distribution, is_endless, is_numeric, reach_of, with_origin
from exactodds.core.extent import exact_else_bounded
from exactodds.core.later import Later
from exactodds.core.numerals import Number
from exactodds.core.origin import Origin, OtherReading
from exactodds.core.reach import ANYTHING, Reach
from exactodds.core.recipes import EXACT_WORK
from exactodds.errors import EndlessError, ExactOddsError
from exactodds.games import pools
from exactodds.games.evaluate import evaluate, guessed
from exactodds.games.growth import reach_in_play
from exactodds.games.model import Die, Game
from exactodds.games.placeholders import drafts_in, placeholder_note
from exactodds.games.setup import Setup
from exactodds.games.solving import Run, Task
from exactodds.notation import estimate
from exactodds.notation.binding import substitute
from exactodds.notation.calculator import Calculator, bounded, exact_or_bounded
from exactodds.notation.growth import reach_of_tree
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import ZERO, Apply, Constant, Node, is_yes_no
from exactodds.text import words


class Query(Struct, frozen=True):
    """With a `setup`, `node` is an expression over the symbols of the dice in `terms`."""

    text: str
    reading: str
    node: Node
    depth: int | None
    # The names in the roll and its goal, as they were typed.
    written: tuple[str, ...] = ()
    setup: Setup | None = None
    terms: tuple[tuple[Die, Node], ...] = ()
    goal: str = "result"
    # Notes on how the text was read.
    hints: tuple[str, ...] = ()
    # The other tree, in which like dice are one roll, if the text can be read that way too.
    one_roll: Node | None = None
    # The game's goal, if choices are made for the goal while something else is measured.
    steered_by: str = ""

    @property
    def game(self) -> Game | None:
        return self.setup.game if self.setup else None

    def given(self, values: Mapping[str, Number]) -> Query:
        constants = {name: Constant(value) for name, value in values.items()}
        terms = tuple((die, substitute(count, constants)) for die, count in self.terms)
        setup = self.setup and self.setup.filled(values)
        return replace(self, node=substitute(self.node, constants), terms=terms, setup=setup)

    def check_one_reading(self) -> None:
        """Refuse a roll with two readings, where an answer has no room for a second figure."""
        if self.one_roll:
            raise ExactOddsError(
                f"{words.quote(self.text)} mentions like dice twice, which may be one roll or two. "
                "Name each roll with let: 'let r = 2d6 in r == 7 or r == 11' is one, and "
                "'let a = 2d6 in let b = 2d6 in a == 7 or b == 11' is two."
            )

    def _other_reading(self, own: Distribution) -> OtherReading | None:
        try:
            if self.setup and self.setup.aim:
                clause, other = self._played_for_itself(self.setup, self.setup.aim, own)
                clauses = f"playing for {self.steered_by}", clause
            else:
                clauses = "if each mention is a roll of its own", "if they are one roll"
                other = replace(self, node=self.one_roll or self.node, one_roll=None).distribution()
            mean = exact_else_bounded(other, Distribution.mean)
            return OtherReading(*clauses, mean, other.cutoff is not None)
        except EndlessError:
            return None

    def _played_for_itself(
        self, setup: Setup, aim: Node, own: Distribution
    ) -> tuple[str, Distribution]:
        """The roll when played for what is measured, or against it if it goes with a lower goal."""
        plain = replace(self, steered_by="")
        score, both = (
            replace(plain, node=node).distribution().mean()
            for node in (aim, Apply("*", (aim, self.node)))
        )
        avoids = both < score * own.mean()
        setup = setup.aiming_at(Apply("neg", (self.node,)) if avoids else self.node)
        clause = "playing to avoid it" if avoids else "playing for it"
        return clause, replace(plain, setup=setup).distribution()

    @property
    def notes(self) -> tuple[str, ...]:
        dice = [die for die, count in self.terms if count != ZERO]
        if self.setup and (owners := guessed(self.setup, dice, [self.node])):
            return placeholder_note(owners, drafts_in(self.setup.game)), *self.hints
        return self.hints

    def calculate(self, calculator: Calculator) -> Distribution:
        setup = self.setup
        if setup is None:
            estimate.check(self.node)
            return calculator.roll(self.node, {})

        def measured(counts: tuple[Number, ...]) -> Distribution:
            pool = pools.gathered(zip((die for die, _ in self.terms), counts, strict=True))
            pools.check_legal(setup.game, pool)
            return evaluate(setup, pool, self.node, calculator)

        return calculator.follow(
            lambda: calculator.together([n for _, n in self.terms], {}), measured
        )

    def distribution(self) -> Distribution:
        """The roll's distribution, exact or else bounded, with what was asked as its origin."""
        text = f"{self.goal} on {self.text or self.game.name}" if self.game else self.text
        files = self.game.files if self.game else ()
        yes_no = is_yes_no(self.node)
        origin = Origin(text, self.reading, yes_no, self.notes, self.depth, files=files)
        roll = exact_or_bounded(self.calculate, self.depth, self._reach)
        if is_numeric(roll) and (self.one_roll or self.steered_by):
            origin = origin._replace(other_reading=Later(partial(self._other_reading, roll)))
        if roll.cutoff:
            unstopped = None if self.game else limits.attempt(EXACT_WORK, self._unstopped)
            return _marked(roll, origin._replace(unstopped=unstopped))
        # An endless roll may yet be asked for a mean that only a bounded one can give.
        stopped = partial(self._bounded, origin) if is_endless(roll) else None
        return with_origin(roll, origin._replace(bounded=stopped))

    def _reach(self, roll: Distribution) -> Reach:
        if not is_numeric(roll):
            return ANYTHING
        if self.setup is None:
            return reach_of_tree(self.node, {})
        pool = [(die, reach_of_tree(count, {})) for die, count in self.terms]
        return reach_in_play(self.setup, self.node, pool, roll)

    def _unstopped(self) -> Distribution | None:
        """The roll with no explosion stopped, if its mean and variance are then exact."""
        with suppress(EndlessError):
            roll = Calculator().open_ended(self.node, {})
            roll.variance()
            return roll
        return None

    def _bounded(self, origin: Origin) -> Distribution:
        return _marked(bounded(self.calculate, self._reach), origin)

    def roller(self, random: Random, roller: Roller) -> Callable[[], Number]:
        """A function that rolls the query once with literal dice, playing any steps at best."""
        setup = self.setup
        if setup is None:
            return partial(roller.roll, self.node, {})
        depth = self._played_depth() if setup.steps else self.depth

        @cache
        def player(pool: pools.GamePool) -> Callable[[], Number]:
            return Run(Task(setup, pool, [self.node], depth)).roller(random, roller)

        return lambda: player(pools.gathered((d, roller.count(n, {})) for d, n in self.terms))()

    def _played_depth(self) -> int | None:
        """The depth of the answer, so that the policy knows every state that is rolled."""
        depths = []

        def work(calculator: Calculator) -> Distribution:
            roll = self.calculate(calculator)
            depths.append(calculator.depth)
            return roll

        exact_or_bounded(work, self.depth, self._reach)
        return depths[-1]


def _marked(bounded: Distribution, origin: Origin) -> Distribution:
    return with_origin(bounded, origin._replace(cutoff=bounded.cutoff, reach=reach_of(bounded)))
