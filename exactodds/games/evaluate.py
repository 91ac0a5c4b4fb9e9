"""The one way from a setup, a pool and an expression to the expression's distribution."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff
from exactodds.core.reach import Reach, among
from exactodds.decisions.working import Working
from exactodds.errors import EndlessError
from exactodds.games import steps as s
from exactodds.games.growth import reach_in_play
from exactodds.games.heaps import likeness
from exactodds.games.layouts import Layout, View, laid_out
from exactodds.games.measure import Measure
from exactodds.games.model import Die, with_faces
from exactodds.games.placeholders import guessed_among
from exactodds.games.pools import GamePool
from exactodds.games.rerolling import axes_at_the_end, by_holds
from exactodds.games.setup import Setup
from exactodds.games.solving import Run, Task, has_stages
from exactodds.games.working import PLAYED, Products, pool_working
from exactodds.notation.binding import free_names
from exactodds.notation.calculator import Calculator, exact_or_bounded
from exactodds.notation.syntax import Node, has_dice

_ANSWERS_KEPT = 64


def evaluate(
    setup: Setup, pool: GamePool, node: Node, calculator: Calculator | None = None
) -> Distribution:
    """`node` is over the game's symbols and variables, and is read once the steps are played.

    A `calculator` sets the depth of any explosions. Without one, the answer is exact if it can be,
    and else bounded.
    """
    if calculator is None:
        answers = setup.answers
        if (found := answers.get((pool, node))) is None:
            if len(answers) == _ANSWERS_KEPT:
                answers.clear()

            def reach(roll: Distribution) -> Reach:
                return reach_in_play(setup, node, [(die, among(n)) for die, n in pool], roll)

            work = partial(evaluate, setup, pool, node)
            found = answers[pool, node] = exact_or_bounded(work, None, reach)
        return found
    # Played as steps, an expression's stages can forget the rolls that are done with.
    if not has_stages(node) and (measure := one_roll(setup, node)):
        return measure.of(measure.joint(pool), calculator)
    if rerolls := by_holds(setup, pool, [node]):
        axes = axes_at_the_end(setup, pool, node, rerolls)
        return Measure(node, setup.game.symbols).of(axes, calculator)
    run = Run(Task(setup, pool, [node], calculator.depth))
    return run.measured(0, run.end, calculator)


def seen_by(setup: Setup, node: Node) -> View:
    """The part of a face that an expression's distribution depends on."""
    measure = one_roll(setup, node)
    return measure.vector if measure else likeness(setup.steps, _symbols_behind(setup, node))


def _symbols_behind(setup: Setup, node: Node) -> set[str]:
    """The symbols that affect an expression. A sequence also keeps totals that nothing reads."""
    sets = list(s.steps_of(s.Set, setup.steps))
    others = (step for step in s.every_step(setup.steps) if not isinstance(step, s.Set))
    nodes = [node, setup.aim or node, *(each for step in others for each in s.nodes_of(step))]
    read = {*s.names_spent(setup.steps), *(name for each in nodes for name in free_names(each))}
    while (
        new := {n for each in sets if each.name in read for n in free_names(each.value.node)} - read
    ):
        read |= new
    return read & {*setup.game.symbols}


def guessed(setup: Setup, pool: Iterable[Die], nodes: Iterable[Node]) -> tuple[str, ...]:
    """The dice whose placeholder faces make a difference to any of these expressions."""
    dice = [die for die in setup.dice_with(pool) if die.unknown]
    found = (name for node in nodes if dice for name in guessed_among(dice, seen_by(setup, node)))
    return tuple(dict.fromkeys(found))


def means_under(
    layout: Layout, setup: Setup, pool: GamePool, nodes: Sequence[Node]
) -> list[tuple[Number, Cutoff | None]]:
    """Each expression's mean under one layout, with where its roll was stopped."""
    setup, pool = replace(setup, game=with_faces(setup.game, layout)), laid_out(pool, layout)
    rolls = _played_once(setup, pool, nodes) or [evaluate(setup, pool, node) for node in nodes]
    return [(roll.mean(), roll.cutoff) for roll in rolls]


def _played_once(setup: Setup, pool: GamePool, nodes: Sequence[Node]) -> list[Distribution]:
    """The expressions' exact distributions, if one solution of the steps can give them all."""
    shares_a_play = nodes[1:] and setup.aim and setup.has_choices
    if not shares_a_play or any(map(has_dice, nodes)) or by_holds(setup, pool, nodes):
        return []
    try:
        run = Run(Task(setup, pool, nodes, None))
        places = () if run.end.cutoff else range(len(nodes))
    except EndlessError:
        return []
    return [run.measured(place, run.end, Calculator()) for place in places]


def working_of(setup: Setup, pools: Products, node: Node) -> Working:
    """How `evaluate` comes to an expression's distribution on these pools, to show to a reader."""
    return pool_working(setup.game, node, pools) if one_roll(setup, node) else PLAYED


def one_roll(setup: Setup, node: Node) -> Measure | None:
    """The fast path, if the expression reads one roll of the pool and no more: a sum of dice."""
    measures, symbols = setup.measures, setup.game.symbols
    if node not in measures:
        steps = [step for step in s.every_step(setup.steps) if not isinstance(step, s.Named)]
        rolls = [step for step in steps if isinstance(step, s.RollPool)]
        rolled = {kind for step in rolls for kind in step.kinds}
        only_rolls = len(rolls) == len(steps) and rolled == setup.waiting
        from_steps = {*setup.game.variables, *setup.start}
        reads_steps = from_steps and not from_steps.isdisjoint(free_names(node))
        measures[node] = Measure(node, symbols) if only_rolls and not reads_steps else None
    return measures[node]
