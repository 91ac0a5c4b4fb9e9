"""A game under one question's settings."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.decisions.goal import Goal, GoalSource, over_names, read_goal
from exactodds.errors import ExactOddsError, at_field
from exactodds.games import steps as s
from exactodds.games.decks import read_by_decks, with_decks_filled
from exactodds.games.file.step_order import surely_set
from exactodds.games.measure import Measure
from exactodds.games.model import Die, Game, Value, read_by
from exactodds.games.settings import checked, roll_of, value_of
from exactodds.notation.binding import (
    UndefinedError,
    as_values,
    assignments,
    bind,
    free_names,
    substitute,
)
from exactodds.notation.function import function_of
from exactodds.notation.linear import without_division_by_one
from exactodds.notation.parser import check_depth, parse, too_deep
from exactodds.notation.syntax import Apply, Constant, Let, Name, Named, Node, has_dice, walk
from exactodds.notation.variables import Variables, unknown_setting
from exactodds.sentences import Input, say
from exactodds.text import words

_SETTINGS_SAID = 6


class Setup(Struct, frozen=True, eq=False, dict=True):
    """A game and the values of its settings, as `set_up` makes it."""

    # The game, with its decks filled.
    game: Game
    # Every setting that is a number, and any other variable of the question.
    variables: Variables
    # The settings and variables as the question gave them. A setting may be the letter n.
    given: Mapping[str, Number | str]
    # The settings that steps change, as they are at first.
    start: Mapping[str, Number]
    # The steps in force, whose expressions read only symbols, variables and `start`.
    steps: s.Steps = ()
    # What the choices are made for; if None, for whatever is measured.
    aim: Node | None = None
    # The settings whose values are rolls, as typed. Each is rolled whenever it is read.
    rolls: Mapping[str, str] = {}

    @cached_property
    def measures(self) -> dict[Node, Measure | None]:
        """With `answers`, the work that `evaluate` has done. A changed copy starts with none."""
        return {}

    @cached_property
    def answers(self) -> dict[Hashable, Distribution]:
        return {}

    @cached_property
    def _written_out(self) -> dict[str, Node]:
        """The results that `over_symbols` has written out, if they roll no dice."""
        return {}

    @property
    def values(self) -> Mapping[str, Number]:
        return self.variables.values

    def changed(self, settings: Mapping[str, Value]) -> "Setup":
        return set_up(self.game, {**self.given, **settings}, self.variables.free)

    def aiming_at(self, goal: Node) -> "Setup":
        # An unchanged setup keeps the work that `evaluate` has done for it.
        return replace(self, aim=goal) if self.steps and goal != self.aim else self

    def filled(self, letters: Mapping[str, Number]) -> "Setup":
        """The setup with values for the letters that were left free."""
        fill = partial(substitute, values={name: Constant(n) for name, n in letters.items()})
        return replace(
            self, steps=s.in_force(self.steps, fill, set()), aim=self.aim and fill(self.aim)
        )

    # The steps

    @property
    def waiting(self) -> set[str]:
        """The kinds in a pool that are not rolled at first."""
        return {kind for step in s.steps_of(s.RollPool, self.game.steps) for kind in step.kinds}

    @property
    def has_choices(self) -> bool:
        return s.has_choice(self.steps)

    def dice_with(self, pool: Iterable[Die]) -> list[Die]:
        """The kinds of a pool, and those that the steps roll."""
        rolled = (self.game.dice[kind] for kind in s.kinds_rolled(self.steps))
        return list({die.name: die for die in (*pool, *rolled)}.values())

    # In words

    def title(self) -> str:
        """The game's name, and its edition if it has a setting of that name."""
        setting = self.game.settings.get("edition")
        edition = setting and setting.said({**self.values, **self.rolls}["edition"])
        return f"{self.game.name} ({edition})" if edition else self.game.name

    def said(self) -> str:
        """The settings in force, as typed. Of a great many, those left at 0 are said together."""
        known, as_n = self.game.settings, self.variables.as_n
        off = {name for name, each in known.items() if each.default == self.values.get(name) == 0}
        off = off.difference(as_n) if len(known) > _SETTINGS_SAID else set()
        values = (pair for pair in self.values.items() if pair[0] not in off.union(as_n))
        parts = [*(f"{name}=n" for name in sorted(as_n)), assignments(values)]
        parts += [f"{name}={roll}" for name, roll in self.rolls.items()]
        return ", ".join(filter(None, [*parts, "and every other setting 0" if off else ""]))

    # Expressions

    def goal(self, source: GoalSource, field: str = "goal") -> Goal:
        """What to measure on a pool of the game's dice, in terms of its symbols.

        `field` is the input that gave `source`: "goal" or "of".
        """
        self._check_needs()
        with at_field(field):
            return self._goal(source, field)

    def _goal(self, source: GoalSource, field: str) -> Goal:
        game = self.game
        names = [*game.results, *game.symbols, *game.variables]
        if source is None:
            if game.goal is None:
                raise ExactOddsError(
                    "This game has no goal.",
                    say("Give ", Input(field), f" with any of: {', '.join(names)}."),
                )
            return Goal(" ".join(game.goal.text.split()), self.over_symbols(game.goal.node))
        goal = read_goal(source, meaning=self._typed_goal, is_scored=field != "of")
        if callable(source):
            unsure = set(game.variables) - surely_set(*self.steps)
            sure = [name for name in names if name not in unsure]
            return goal._replace(node=self.over_symbols(over_names(goal, sure)))
        _check_dice_matter(game, parse(source))
        return goal

    def shown(self) -> dict[str, Node]:
        """By title, the figures that the game file would show under these settings."""
        return {
            each.title: self.over_symbols(each.of.node)
            for each in self.game.shown
            if each.condition is None
            or function_of(self.variables.filled(each.condition.node), ())(())
        }

    def over_symbols(self, node: Node, *, in_step: bool = False) -> Node:
        """The tree with every result written out. A step may also read how many dice there are."""
        game, variables = self.game, self.variables
        names = dict.fromkeys(
            [*game.results, *game.symbols, *game.variables, *self.start, *self.rolls]
        )
        names |= dict.fromkeys(game.dice if in_step else ())
        written, rolled = self._written_out, dict[str, Node]()
        # A result that reads a rolled one is written out anew, so that the roll comes with it.
        own: dict[str, Node] = {}

        def meaning(typed: str) -> Node:
            exact = typed in names or typed in variables.values or typed in variables.free
            name = typed if exact else words.find(typed, {**names, **variables.values}) or typed
            if name not in names:
                return variables.meaning(name, names)
            if name in self.rolls:
                return roll_of(self.rolls[name])
            if name not in game.results:
                return Name(name)
            if found := written.get(name) or own.get(name):
                return found
            source = game.results[name].node
            value = expanded(source)
            if (self.rolls or has_dice(source)) and has_dice(value):
                # A result is rolled once, however often it is mentioned.
                rolled[name], value = value, Name(name)
            own[name] = value
            if not rolled:
                written[name] = value
            return value

        def expanded(source: Node) -> Node:
            value = bind(source, meaning)
            if isinstance(source, Name):
                return value
            check_depth(value)
            # The source is searched, as the tree may be many times larger once written out.
            if any(isinstance(part, Apply) and part.operator == "//" for part in walk(source)):
                return without_division_by_one(value, game.whole_symbols)
            return value

        try:
            node = expanded(node)
        except RecursionError:
            raise too_deep() from None
        for name, value in reversed(rolled.items()):
            node = Let(name, value, node)
        if rolled:
            check_depth(node)
        return node

    def _typed_goal(self, node: Node) -> Node:
        if any(isinstance(part, Named) for part in walk(node)):
            raise ExactOddsError("A number and a name need a sign between them, as in 2 * hits.")
        try:
            return self.over_symbols(node)
        except UndefinedError as error:
            sure = surely_set(*self.steps)
            figures = _figures(self.game, filter(sure.__contains__, self.game.variables))
            # Beside anything that dice change, the name may be a variable that lacks its value.
            if has_dice(node) or any(words.find(name, figures) for name in free_names(node)):
                raise
            close = (f"Did you mean '{name}'? " for name in words.nearest(error.name, figures))
            raise ExactOddsError(error.cause, "".join(close) + _ask_for(figures)) from None

    def _check_needs(self) -> None:
        """Refuse a setting without those it needs: `weapons=2` would double a default unseen."""
        for name, value in self.given.items():
            setting = self.game.settings.get(name)
            for needed in setting.needs if setting and value != setting.default else ():
                if needed not in self.given:
                    example = 2 if self.game.settings[needed].allows(2) else 1
                    raise ExactOddsError(
                        f"{name} means nothing without {needed}: "
                        f"{self.game.labels.get(needed, 'its default would be a guess')}.",
                        say("Give that too, as in ", Input("settings", {needed: example}), "."),
                        field=f"settings.{needed}",
                    )


def set_up(game: Game, settings: Mapping[str, Any] | None, free: Collection[str] = ()) -> Setup:
    """The letters in `free` may be left without a value, unless the game has them for its own."""
    own = game.own_names
    free = [letter for letter in free if letter not in own]
    given = _given(game, settings, allows_n="n" in free and "n" not in game.settings)
    every = {name: each.default for name, each in game.settings.items()}
    every |= {name: value for name, value in given.items() if value != "n"}
    values = {name: value for name, value in every.items() if not isinstance(value, str)}
    as_n = [name for name, value in given.items() if value == "n"]
    rolls = {name: v for name, v in every.items() if isinstance(v, str) and name not in as_n}
    # A token of which there is none stays 0, so the steps that spend it can be left out.
    spent = {n for n in s.names_spent(game.steps) if values.get(n, 0) > 0 or given.get(n) == "n"}
    changing = spent | s.names_set(game.steps)
    start = {name: values[name] for name in game.settings if name in changing}
    if fixed := [n for n in sorted({*start, *read_by_decks(game)}) if given.get(n) == "n"]:
        raise ExactOddsError(
            f"{words.listing(fixed)} cannot be n, as a step changes it or a deck is filled by it.",
            say(
                "Give a number, or a range as in ", Input("settings", {fixed[0]: range(1, 11)}), "."
            ),
            field=f"settings.{fixed[0]}",
        )
    variables = Variables(values, free, as_n, game.headings)
    setup = Setup(with_decks_filled(game, values), variables, given, start, rolls=rolls)
    if not game.steps:
        return setup
    used_up = game.settings.keys() - start.keys()
    steps = s.in_force(game.steps, partial(setup.over_symbols, in_step=True), used_up)
    return replace(setup, steps=steps, aim=game.goal and setup.over_symbols(game.goal.node))


def _given(game: Game, settings: Mapping[str, Any] | None, *, allows_n: bool) -> dict[str, Value]:
    """A question's settings and variables, checked, and spelt as the game spells them."""
    given: dict[str, Value] = {}
    as_n = _as_n(settings, is_allowed=allows_n)
    for key, value in (settings or {}).items():
        typed = words.lower(str(key))
        name = words.find(typed, game.settings) or typed
        with at_field(f"settings.{name}"):
            if key in as_n:
                if name not in game.settings:
                    raise unknown_setting(name, game.settings, game.headings)
                if other := game.settings[name].fixed_part:
                    raise ExactOddsError(
                        f"{name} takes only dice, so it cannot be n.", f"Make {other} n instead."
                    )
                given[name] = "n"
            elif name in game.settings:
                given[name] = checked(name, game.settings[name], value)
            elif name in game.own_names or isinstance(number := value_of(value, name), str):
                raise unknown_setting(name, game.settings, game.headings)
            else:
                given[name] = number
    return given


def _as_n(settings: Mapping[str, Any] | None, *, is_allowed: bool) -> list[str]:
    """The settings whose value is the letter n."""
    if not isinstance(settings, Mapping):
        return list(as_values(settings))
    letters = [name for name, value in settings.items() if isinstance(value, str) and value == "n"]
    if letters and not is_allowed:
        raise ExactOddsError(
            f"Give {letters[0]} a number.",
            "Only formula and compare take a game's setting as n.",
            field=f"settings.{letters[0]}",
        )
    return letters


def as_variables(settings: Mapping[str, Any] | None) -> dict[str, Number]:
    """The values of a question with no game, of which none may be the letter n."""
    _as_n(settings, is_allowed=False)
    return as_values(settings or {})


def _check_dice_matter(game: Game, measured: Node) -> None:
    """Refuse what no die can change, such as Warhammer's `damage`, which is a weapon's setting."""
    changing = _changed_by_play(game)
    own = words.Index([*game.settings, *game.results, *game.symbols, *game.variables])
    names = [words.find(name, own) or name for name in free_names(measured)]
    asked = (
        name for name in names if name not in game.settings or not game.settings[name].takes_roll
    )
    if has_dice(measured) or any(_varies(game, Name(name), changing) for name in asked):
        return
    cause = "No die can change that"
    if len(names) == 1 and names[0] in game.settings:
        cause = f"{names[0]} is a setting, which no die can change"
    raise ExactOddsError(f"{cause}.", _ask_for(_figures(game)))


def _figures(game: Game, variables: Iterable[str] = ()) -> list[str]:
    """What is worth measuring: the results and any of `variables` that vary, and the symbols."""
    changing = _changed_by_play(game)
    results, others = (
        [name for name in names if _varies(game, Name(name), changing)]
        for names in (game.results, variables)
    )
    return list(dict.fromkeys([*results, game.main_count.name, *game.symbols, *others]))


def _ask_for(figures: Iterable[str]) -> str:
    return f"Ask for one of: {words.shorten(', '.join(figures), 300)}."


def _changed_by_play(game: Game) -> set[str]:
    """The symbols, and what a step spends, or sets by a roll or a choice or under any condition."""
    rolls = (name for name, setting in game.settings.items() if setting.takes_roll)
    changing = {*game.symbols, *game.dice, *rolls}
    for step in (each for entry in game.steps for each in s.inside(entry)):
        if isinstance(step, s.Set) and not _varies(game, step.value.node, changing):
            continue
        changing.update(s.names_set([step]), s.names_spent([step]))
    return changing


def _varies(game: Game, node: Node, changing: set[str]) -> bool:
    behind = {each for name in free_names(node) for each in read_by(name, game.results)}
    nodes = [node, *(game.results[name].node for name in behind & game.results.keys())]
    return any(map(has_dice, nodes)) or not changing.isdisjoint(behind)
