"""What the swap card covers: a game's small legal pools, in the situations worth printing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, prod
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number, as_number
from exactodds.decisions.verdict import Verdict
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.games.model import Die, Game, Setting
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup, set_up
from exactodds.games.steps import Expression
from exactodds.notation.binding import free_names
from exactodds.swap import trades
from exactodds.swap.chances import ShownFigure, chances_of_reaching, counts_of, shown_figures
from exactodds.swap.options import swapped, swaps
from exactodds.swap.wording import setting_is
from exactodds.text import words

# The kinds of standard die in a pool.
Mix: TypeAlias = tuple[Die, ...]

_MOST_DICE = 6
# Beyond this many options in all, the pools are made smaller.
_MOST_ROWS = 400
_MOST_VALUES, _MOST_VALUES_GIVEN = 4, 8
_WHAT = "the swap card"


class Axis(NamedTuple):
    """A setting and the values to show; with no name, a single column."""

    name: str | None
    values: tuple[Number, ...]

    def at(self, value: Number) -> dict[str, Number]:
        return {self.name: value} if self.name else {}


class Condition(NamedTuple):
    """A setting's values at which a die's effect gains in some pool, and those where it cannot."""

    name: str
    useful: tuple[Number, ...]
    useless: tuple[Number, ...]


class Survey:
    """`given` fixes a setting, or lists the values to show.

    The main count is shown at each value of `axis`, and the game's further figures at each of
    `side`. Any other setting has its one value in `settings`.
    """

    def __init__(self, game: Game, given: Mapping[str, Number | Sequence[Number]]) -> None:
        if not game.specials:
            raise ExactOddsError(
                f"{game.name} has no special die, so it has no swap card.",
                "Give a die 'replaces'.",
                field="game",
            )
        self.game, self._given = game, _checked(game, given)
        self._setups: dict[object, Setup] = {}
        self.fixed = {name: values[0] for name, values in self._given.items() if not values[1:]}
        self.settings = dict(set_up(game, {}).values)
        self.settings |= {name: values[0] for name, values in self._given.items()}
        self.axis = self._axis(self.settings_read([game.main_count.name]))
        behind_shown = self.settings_behind(e for s in game.shown for e in (s.condition, s.of))
        self.side = self._axis(sorted(behind_shown, key=lambda name: name == self.axis.name))
        for name in self._given.keys() - {*self.fixed, self.axis.name, self.side.name}:
            raise ExactOddsError(
                f"The card has no columns for {name}.",
                "Give it one value.",
                field=f"settings.{name}",
            )
        legal = _legal_mixes(game)
        self.most_dice = _most_dice(game, legal)
        self.mixes = {m: list(_pools(m, self.most_dice)) for m in legal if len(m) <= self.most_dice}
        self.left_out = [mix for mix in legal if mix not in self.mixes]
        self.specials = [die for die in game.specials if self.pools_for(die)]
        self.conditions = {die: list(self._conditions(die)) for die in self.specials}
        self.verdicts: dict[tuple[GamePool, Number], Verdict] = {}
        self.counts, self.shown = cache(self._counts), cache(self._shown)
        self.reaching = cache(self._reaching)

    @property
    def pools(self) -> list[GamePool]:
        return [pool for pools in self.mixes.values() for pool in pools]

    @property
    def dice(self) -> list[Die]:
        return [*dict.fromkeys(die for mix in self.mixes for die in mix), *self.specials]

    @property
    def steps(self) -> int:
        return len(self.pools) * len(self.axis.values)

    @property
    def has_choices(self) -> bool:
        return any(self.setup(self.axis.at(value)).has_choices for value in self.axis.values)

    @property
    def ranks_options(self) -> bool:
        """Whether a row and a column say all that the game's goal depends on."""
        goal = self.game.goal
        return bool(goal) and {*self.settings_behind([goal])} <= {*self.fixed, self.axis.name}

    def pools_for(self, special: Die) -> list[GamePool]:
        return [pool for pool in self.pools if any(d.name == special.replaces for d, _ in pool)]

    def settings_read(self, names: Iterable[str]) -> list[str]:
        """The settings on which these names depend, nearest first."""
        read = dict.fromkeys(each for name in names for each in self.game.reads(name))
        return [name for name in read if name in self.settings]

    def settings_behind(self, expressions: Iterable[Expression | None]) -> list[str]:
        return self.settings_read(name for e in expressions if e for name in free_names(e.node))

    def setup(self, settings: Mapping[str, Number]) -> Setup:
        """Each situation is set up once, as the work done for a setup is remembered."""
        values = {**self.settings, **settings}
        if (key := tuple(values.items())) not in self._setups:
            self._setups[key] = set_up(self.game, values)
        return self._setups[key]

    def useful_setup(self, value: Number) -> Setup:
        """The setup at this value of the axis, with free settings that let effects count."""
        useful = {
            each.name: each.useful[0]
            for conditions in self.conditions.values()
            for each in conditions
            if self.settings[each.name] in each.useless and each.name not in self.fixed
        }
        return self.setup(useful | self.axis.at(value))

    def options(self, pool: GamePool) -> dict[str, GamePool]:
        return {name: swapped(pool, dice) for name, dice in swaps(self.game, pool).items()}

    def _counts(self, pool: GamePool, value: Number) -> dict[str, Distribution]:
        """The main count by option, at this value of the axis."""
        return counts_of(self.setup(self.axis.at(value)), self.options(pool))

    def _reaching(self, pool: GamePool, value: Number, need: int) -> dict[str, Fraction]:
        """Each option's best chance of `need` or more, at this value of the axis."""
        setup, counts = self.setup(self.axis.at(value)), self.counts(pool, value)
        return chances_of_reaching(setup, self.options(pool), counts, need)

    def _shown(self, pool: GamePool, value: Number) -> tuple[ShownFigure, ...]:
        """The game's further figures, at this value of the side."""
        return shown_figures(self.setup(self.side.at(value)), self.options(pool))

    def weigh(self, tick: Callable[[], None]) -> None:
        game = self.game
        cases = list(product(self.pools, self.axis.values))
        with limits.Loop(_WHAT, cases, each=limits.MILLISECOND) as turns:
            for pool, value in turns:
                setup = self.useful_setup(value)
                goal = setup.goal(None if game.goal else game.priced_in)
                self.verdicts[pool, value] = trades.weigh(setup, pool, goal)
                self.counts(pool, value)
                tick()

    def _axis(self, names: Sequence[str]) -> Axis:
        """The first of these settings that was given a list; else the first that is not fixed."""
        ranked = sorted(names, key=lambda name: (name in self.fixed, name not in self._given))
        if not ranked:
            return Axis(None, (0,))
        return Axis(ranked[0], self._given.get(ranked[0]) or _usual(self.game.settings[ranked[0]]))

    def _conditions(self, die: Die) -> Iterator[Condition]:
        pools = self.pools_for(die)
        for name in self.settings_read([die.effect] if die.effect else []):
            values = dict.fromkeys([*_usual(self.game.settings[name]), *self._given.get(name, ())])
            useful = tuple(value for value in values if self._gains(die, pools, {name: value}))
            if 0 < len(useful) < len(values):
                yield Condition(name, useful, tuple(v for v in values if v not in useful))

    def _gains(self, die: Die, pools: list[GamePool], settings: Mapping[str, Number]) -> bool:
        setup = self.setup(settings)
        try:
            return any(trades.effect_gains(setup, pool, die) for pool in pools)
        except TooLargeError:
            raise
        except ExactOddsError:
            # The game cannot take that value, as when it divides by it.
            return False

    def said(self, name: str | None, values: Sequence[Number]) -> str:
        """The clause that a setting has one of these values; empty for an axis with no name."""
        return setting_is(self.game, name, values) if name else ""


def _checked(
    game: Game, given: Mapping[str, Number | Sequence[Number]]
) -> dict[str, tuple[Number, ...]]:
    checked = {}
    for typed, asked in given.items():
        name = words.resolve(typed, game.settings, "setting")
        values = asked if isinstance(asked, list | tuple | range) else [asked]
        if values[_MOST_VALUES_GIVEN:]:
            raise ExactOddsError(
                f"The card has room for {_MOST_VALUES_GIVEN} values of {name}.",
                "Give fewer.",
                field=f"settings.{name}",
            )
        numbers = [as_number(value, f"On a card, {name}") for value in values]
        for value in numbers:
            game.settings[name].check(name, value)
        checked[name] = tuple(dict.fromkeys(numbers))
    return checked


def _usual(setting: Setting) -> tuple[Number, ...]:
    """Every value, if there are few; else the default and the next two."""
    least, most, default = setting.least, setting.most, setting.default
    if isinstance(default, str):
        return ()
    if least is not None and most is not None and most - least < _MOST_VALUES:
        tried = [least + step for step in range(_MOST_VALUES)]
    else:
        tried = [default + step for step in range(_MOST_VALUES - 1)]
    return tuple(filter(setting.allows, tried)) or (default,)


def _legal_mixes(game: Game) -> list[Mix]:
    """The legal mixes that hold a die to swap and no cards, fewest kinds first."""
    standard = [die.name for die in game.dice.values() if not (die.replaces or die.is_deck)]
    # One kind more than the card can hold is enough to show that something is left out.
    sizes = range(1, _MOST_DICE + 2)
    count = len(game.pools) or sum(comb(len(standard), size) for size in sizes)
    limits.check(_WHAT, time=count * 30 * limits.MICROSECOND, memory=count * 300)
    names = game.pools or (mix for size in sizes for mix in combinations(standard, size))
    names = (mix for mix in names if game.decks.keys().isdisjoint(mix))
    replaced = {die.replaces for die in game.specials}
    wanted = [dict.fromkeys(mix) for mix in names if replaced.intersection(mix)]
    mixes = sorted((tuple(game.dice[name] for name in mix) for mix in wanted), key=len)
    if not mixes or len(mixes[0]) > _MOST_DICE:
        raise ExactOddsError(
            f"No legal pool of up to {_MOST_DICE} dice and no cards holds a die to swap."
        )
    return mixes


def _most_dice(game: Game, mixes: Sequence[Mix]) -> int:
    specials = Counter(die.replaces for die in game.specials)
    options = [(len(mix), prod(specials[die.name] + 1 for die in mix)) for mix in mixes]
    fewest = max(2, len(mixes[0]))
    for most in range(_MOST_DICE, fewest, -1):
        # There are comb(most, kinds) pools of so many kinds with no more than `most` dice.
        if sum(comb(most, kinds) * count for kinds, count in options) <= _MOST_ROWS:
            return most
    return fewest


def _pools(mix: Mix, most: int) -> Iterator[GamePool]:
    for counts in product(range(1, most + 1), repeat=len(mix)):
        if sum(counts) <= most:
            yield tuple(zip(mix, counts, strict=True))
