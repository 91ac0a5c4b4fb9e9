"""A pool whose dice may be rerolled, and the goal that is read from their faces."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from random import Random
from typing import Any, NamedTuple, TypeAlias

from exactodds.advice.policy import outcome_place
from exactodds.advice.position import Face, Kind
from exactodds.core.numerals import Number
from exactodds.decisions.goal import Worth
from exactodds.games.heaps import Heaps
from exactodds.games.measure import Measure
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.games.solving import symbols_read
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import Node

# The faces that the dice of each kind show: all numbers, or all symbols.
Table: TypeAlias = Sequence[tuple[Any, ...]]


class HeldDice(NamedTuple):
    kinds: Sequence[Kind]
    # The kind of each die, as the dice are written.
    order: Sequence[int]
    worth: Callable[[Table], Worth]
    # With no probabilities used: a throw of one die of a kind, and the goal on a table.
    throw: Callable[[Random, int], Face]
    literal_goal: Callable[[Random, Table], Number]
    # The outcomes that a game names, and the place among them of a table's outcome.
    titles: Sequence[str] = ()
    place: Callable[[Table], Worth] = lambda table: 0


def game_dice(setup: Setup, pool: GamePool, goal: Node) -> HeldDice:
    """The dice of a game that is played `by_holds`."""
    place = outcome_place(setup)
    heaps = Heaps((die for die, _ in pool), (), symbols_read(setup, [goal, place]))

    def reader(node: Node) -> Callable[[Table], Worth]:
        measure = Measure(node, setup.game.symbols)
        vector, worth = measure.vector, cache(measure.worth_at)
        return lambda table: worth(tuple(map(sum, zip(*map(vector, chain(*table)), strict=True))))

    def literal_goal(random: Random, table: Table) -> Number:
        totals: Counter[str] = Counter()
        for face in chain(*table):
            totals.update(face)
        return Roller(random, None).roll(goal, totals)

    return HeldDice(
        [
            Kind(die.name, count, Counter(die.faces), [h.faces for h in heaps.of_kind(die.name)])
            for die, count in pool
        ],
        [kind for kind, (_, count) in enumerate(pool) for _ in range(count)],
        reader(goal),
        lambda random, kind: random.choice(pool[kind][0].faces),
        literal_goal,
        list(setup.game.outcomes),
        reader(place),
    )
