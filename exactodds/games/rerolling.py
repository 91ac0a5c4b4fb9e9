"""Games whose only step is to reroll the pool, which the lattice of holds solves far sooner."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

from exactodds.core.distribution import Distribution, from_weights
from exactodds.core.numerals import as_whole
from exactodds.games import steps as s
from exactodds.games.heaps import Heaps
from exactodds.games.measure import Measure, Vector
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.games.solving import has_stages, symbols_read
from exactodds.notation.binding import free_names
from exactodds.notation.growth import can_explode
from exactodds.notation.syntax import Constant, Node
from exactodds.solver import holds

# With a cap on the dice rerolled, few holds can be taken. The lattice lists them all, so it pays
# only while there are at most so many holds for each roll.
_MOST_HOLDS_A_ROLL = 30


class Rerolls(NamedTuple):
    """The step `name` gives `turns` rerolls, each of at most `up_to` dice, or with None of any."""

    name: str
    turns: int
    up_to: int | None


def only_rerolls(setup: Setup) -> Rerolls | None:
    """The game's rerolls, if they are free and are all that its steps do."""
    match setup.steps:
        case [
            s.Named(name, steps=[s.Times(s.Expression(_, Constant(turns)), [s.Reroll() as step])])
        ]:
            pass
        case [s.Named(name, steps=[s.Reroll() as step])]:
            turns = 1
        case _:
            return None
    if setup.game.reroll_once and turns > 1:
        return None
    cap = step.how_many.node if step.how_many else None
    free = s.Reroll(how_many=step.how_many, may_take_fewer=True, may_pass=True)
    if step != free or setup.waiting or not isinstance(cap, Constant | None):
        return None
    up_to = as_whole(cap.value, "The number of dice") if cap else None
    return Rerolls(name, as_whole(turns, "times"), up_to)


def by_holds(setup: Setup, pool: GamePool, nodes: Sequence[Node]) -> Rerolls | None:
    """The game's rerolls, if holds are the way to play this pool for these expressions."""
    rerolls, every = only_rerolls(setup), [*nodes, *filter(None, [setup.aim])]
    if not (rerolls and pool) or any(die.is_deck for die, _ in pool):
        return None
    if any(
        has_stages(n) or can_explode(n) or {*free_names(n)} - {*setup.game.symbols} for n in every
    ):
        return None
    holds_a_roll = prod(1 + count / len(set(die.faces)) for die, count in pool)
    return rerolls if rerolls.up_to is None or holds_a_roll <= _MOST_HOLDS_A_ROLL else None


def axes_at_the_end(setup: Setup, pool: GamePool, node: Node, rerolls: Rerolls) -> Distribution:
    """The distribution of the axes of `Measure(node, symbols)`, with the best rerolls."""
    heaps = Heaps((die for die, _ in pool), (), symbols_read(setup, [node]))
    kinds = [(count, heaps.of_kind(die.name)) for die, count in pool]
    weights = [(count, [heap.weight for heap in own]) for count, own in kinds]
    lattice = holds.lattice_of(weights, rerolls.turns, rerolls.up_to)

    def on_each_roll(measure: Measure) -> Iterator[Vector]:
        each = [
            map(_total, combinations_with_replacement([measure.vector(h.faces[0]) for h in own], n))
            for n, own in kinds
        ]
        return map(_total, product(*each))

    aim, measure = (Measure(each, setup.game.symbols) for each in (setup.aim or node, node))
    worths = list(map(aim.mean_at, on_each_roll(aim)))
    policy = holds.HoldPolicy(lattice, worths, rerolls.turns, rerolls.up_to, prefers_first=True)
    ends, found = policy.ends(None), dict[Vector, int]()
    for roll, vector in zip(lattice.rolls, on_each_roll(measure), strict=True):
        if roll in ends:
            found[vector] = found.get(vector, 0) + ends[roll]
    return from_weights(found)


def _total(vectors: Sequence[Vector]) -> Vector:
    return tuple(map(sum, zip(*vectors, strict=True)))
