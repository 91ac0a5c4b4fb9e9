"""When to swap and when to keep: each option's chance of at least 1, 2, 3... of the main count.

A swap that is best on average may still be the wrong one for a player who needs so many hits.
3 black dice get 2 or more hits 5/8 of the time, and with Suppression 7/12. In a game with
choices such a player plays for that number, so the game is solved again for each.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import floor
from typing import NamedTuple

from exactodds import limits
from exactodds.core.distribution import Distribution
from exactodds.core.extent import RARE
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.games.evaluate import evaluate
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Apply, Constant, Name, Node, is_yes_no

_MOST_NEEDS = 20
_WHAT = "the chances of every swap"


class ShownFigure(NamedTuple):
    """A figure that the game file shows, by option."""

    title: str
    is_chance: bool
    means: Mapping[str, Fraction]


class Chances(NamedTuple):
    # By the number needed, then by option.
    at_least: Mapping[int, Mapping[str, Fraction]]
    # Whether no option can roll more than the last of those numbers.
    reaches_the_top: bool
    # The main count's mean, by option.
    means: Mapping[str, Fraction]
    shown: tuple[ShownFigure, ...]
    # Whether each row of `at_least` has a play of its own.
    has_choices: bool

    @property
    def is_whole(self) -> bool:
        """Whether every number that can be rolled, from 1 up, is listed."""
        return self.reaches_the_top and 1 in self.at_least


class Alternative(NamedTuple):
    """The option to take instead, for a player to whom only one of these `needs` matters."""

    option: str
    needs: tuple[int, ...]


def chances_of(setup: Setup, pools: Mapping[str, GamePool], need: int | None = None) -> Chances:
    """Of too many numbers, only some are listed: around `need`, or the first pool's mean."""
    rolls = counts_of(setup, pools)
    reaching = cache(partial(chances_of_reaching, setup, pools, rolls))
    means = {name: roll.mean() for name, roll in rolls.items()}
    top = _top(list(rolls.values()))
    middle = need or floor(next(iter(means.values())))
    last = max(_MOST_NEEDS, middle + _MOST_NEEDS // 2)
    # Play for the goal may never go as high as other play can.
    while top is not None and top <= last and any(reaching(top + 1).values()):
        top += 1
    last = last if top is None else min(last, top)
    with limits.Loop(_WHAT, range(max(1, last - _MOST_NEEDS + 1), last + 1)) as numbers:
        at_least = {k: reaching(k) for k in numbers}
    if any(roll.cutoff for roll in rolls.values()):
        at_least = {
            k: row
            for k, row in at_least.items()
            if k <= max(1, middle) or max(row.values()) >= RARE
        }
    return Chances(at_least, last == top, means, shown_figures(setup, pools), setup.has_choices)


def counts_of(setup: Setup, pools: Mapping[str, GamePool]) -> dict[str, Distribution]:
    """The main count by option, with any choices made for the goal."""
    return _rolls(setup, pools, _main_count(setup))


def _rolls(setup: Setup, pools: Mapping[str, GamePool], node: Node) -> dict[str, Distribution]:
    with limits.Loop(_WHAT, pools) as names:
        return {name: evaluate(setup, pools[name], node) for name in names}


def chances_of_reaching(
    setup: Setup, pools: Mapping[str, GamePool], counts: Mapping[str, Distribution], need: int
) -> dict[str, Fraction]:
    """Each option's best chance of `need` or more. `counts` is from `counts_of`."""
    if not setup.has_choices:
        return {name: roll.at_least(need) for name, roll in counts.items()}
    enough = setup.over_symbols(Apply(">=", (Name(setup.game.main_count.name), Constant(need))))
    rolls = _rolls(setup.aiming_at(enough), pools, enough)
    return {name: roll.mean() for name, roll in rolls.items()}


def shown_figures(setup: Setup, pools: Mapping[str, GamePool]) -> tuple[ShownFigure, ...]:
    shown = []
    for title, node in setup.shown().items():
        try:
            figures = {name: roll.mean() for name, roll in _rolls(setup, pools, node).items()}
        except TooLargeError:
            raise
        except ExactOddsError:
            # Nobody asked for this figure, which a file that extends the game may leave undefined.
            continue
        shown.append(ShownFigure(title, is_yes_no(node), figures))
    return tuple(shown)


def nodes_shown(setup: Setup) -> list[Node]:
    """The expressions behind the figures of `chances_of`."""
    return [_main_count(setup), *setup.shown().values()]


def _main_count(setup: Setup) -> Node:
    return setup.over_symbols(Name(setup.game.main_count.name))


def _top(rolls: Sequence[Distribution]) -> int | None:
    """The greatest need that any roll can meet, and at least 1; None if there is no end."""
    ends = [floor(roll.highest) for roll in rolls if roll.highest is not None and not roll.cutoff]
    return max(1, *ends) if len(ends) == len(rolls) else None


def alternatives(chances: Chances, choice: str, preferred: Sequence[str]) -> list[Alternative]:
    """The needs at which another option beats `choice`. A tie goes to the first in `preferred`."""
    needs: dict[str, list[int]] = {}
    for number, by_option in chances.at_least.items():
        best = max(preferred, key=by_option.__getitem__)
        if by_option[best] > by_option[choice]:
            needs.setdefault(best, []).append(number)
    return [Alternative(option, tuple(numbers)) for option, numbers in needs.items()]
