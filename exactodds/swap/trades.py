"""The swaps for a given pool: what each special die costs and gains, and which option is best."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff
from exactodds.core.ranking import winners
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Cost, Span, Verdict, subject_of
from exactodds.errors import ExactOddsError, offering_no_depth
from exactodds.games.evaluate import evaluate, guessed, working_of
from exactodds.games.layouts import Layout, Means, loosest
from exactodds.games.model import KEEP, Die, Faces
from exactodds.games.pools import GamePool
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Name, Node
from exactodds.search.means import means_by_layout
from exactodds.swap.aim import aim_of
from exactodds.swap.break_even import break_even, break_evens, comes_free, effect_of, stakes_of
from exactodds.swap.chances import Chances, chances_of, nodes_shown
from exactodds.swap.options import swapped
from exactodds.swap.subject import SwapSubject

# Each setting that keeps an effect from gaining, with the values at which it would.
Needs: TypeAlias = tuple[tuple[str, tuple[Number, ...]], ...]

_VALUES_TRIED = 8


class Trade(NamedTuple):
    """What one special die costs and gains against keeping the pool."""

    die: Die
    cost: Fraction
    gain: Fraction
    cost_range: Span
    gain_range: Span
    break_even: Fraction | None
    break_even_range: Span | None
    # The result in which the break-even is counted; None for the goal's own points.
    unit: str | None
    # Whether the break-even is on top of what the effect does to the rest of the goal.
    is_extra: bool
    # The chance of the effect, if it is all or nothing and comes only with this die.
    chance: Fraction | None
    needs: Needs
    # What else the swap changes, on average, of the results that the goal adds up.
    side_effects: Mapping[str, Fraction]

    @property
    def is_free(self) -> bool:
        return comes_free(self.cost, self.break_even)


class Swap(SwapSubject, frozen=True, kw_only=True):
    pool: GamePool
    chances: Chances
    trades: tuple[Trade, ...]
    # By option: its mean of the result in which costs are priced, its score, and its lead over
    # keeping.
    prices: Mapping[str, Fraction]
    score_ranges: Mapping[str, Span]
    lead_ranges: Mapping[str, Span]
    always_best: tuple[str, ...]
    # The options, in order of how many effects they take for free.
    preferred: tuple[str, ...]
    # The dice whose real faces would settle the verdict.
    look_at: tuple[str, ...]
    # Where a game's exploding dice were stopped.
    bound: Cutoff | None

    def cutoff(self) -> Cutoff | None:
        return self.bound

    def break_evens(self) -> Mapping[str, Fraction | None]:
        return {trade.die.name: trade.break_even for trade in self.trades}

    def break_even_ranges(self) -> Mapping[str, Span | None]:
        return {trade.die.name: trade.break_even_range for trade in self.trades}


def swap_of(verdict: Verdict) -> Swap:
    swap = subject_of(verdict)
    assert isinstance(swap, Swap)
    return swap


def costs_of(
    options: Mapping[str, Sequence[Die]], free: Collection[str], always_best: Collection[str] = ()
) -> dict[str, Cost]:
    """A tie goes to what is best whatever the unknown faces, then to effects that come free."""
    return {
        name: (name not in always_best, -sum(die.name in free for die in specials))
        for name, specials in options.items()
    }


@offering_no_depth()
def weigh(setup: Setup, pool: GamePool, goal: Goal) -> Verdict:
    setup = setup.aiming_at(goal.node)
    options, pools, _, price, balances = stakes = stakes_of(setup, pool, goal.node)
    # The layouts come first, as they are what may be too large.
    layouts, laid_out = None, dict[Node, Means]()
    if guessed(setup, stakes.dice, stakes.nodes):
        layouts, laid_out = means_by_layout(setup, pools, stakes.nodes)
    with limits.Loop("weighing every swap", pools) as names:
        rolls = {name: evaluate(setup, pools[name], goal.node) for name in names}
    scores = {name: scored(roll) for name, roll in rolls.items()}
    prices = {name: evaluate(setup, each, price).mean() for name, each in pools.items()}

    aim = aim_of(setup, goal)

    def over_layouts(node: Node, means: Mapping[str, Fraction]) -> Means:
        return laid_out.get(node) or Means.of({name: [mean] for name, mean in means.items()})

    def trade(die: Die) -> Trade:
        balance, both = balances[die], (KEEP, die.name)
        before, after = (evaluate(setup, pools[name], balance.effect) for name in both)
        rest = {name: evaluate(setup, pools[name], balance.rest).mean() for name in both}
        gain = after.mean() - before.mean()
        costs = over_layouts(price, prices)
        gains = over_layouts(balance.effect, {KEEP: before.mean(), die.name: after.mean()})
        evens = set(break_evens(over_layouts(balance.rest, rest), gains, die.name))
        known = [even for even in evens if even is not None]
        all_or_nothing = before.highest == before.lowest == 0 and after.exactly(1) == gain
        return Trade(
            die,
            cost=prices[KEEP] - prices[die.name],
            gain=gain,
            cost_range=costs.span(costs.gaps(KEEP, die.name)),
            gain_range=gains.span(gains.gaps(die.name, KEEP)),
            break_even=break_even(rest[KEEP] - rest[die.name], gain),
            break_even_range=(min(known), max(known)) if known else None,
            unit=balance.unit,
            is_extra=balance.is_extra,
            chance=gain if all_or_nothing else None,
            needs=settings_needed(setup, pool, die) if gain <= 0 else (),
            side_effects=_side_effects(setup, pool, die, aim.weights),
        )

    means = over_layouts(goal.node, {name: each.score for name, each in scores.items()})
    bests = [
        set(winners(dict(zip(options, layout, strict=True))))
        for layout in zip(*means.rows.values(), strict=True)
    ]
    always = set.intersection(*bests)
    trades = tuple(map(trade, balances))
    free = [each.die.name for each in trades if each.is_free]
    swap = Swap(
        goal=goal.text,
        is_chance=goal.is_chance,
        game=setup.game,
        pool=pool,
        settings=dict(setup.values),
        rolls=tuple(setup.rolls.items()),
        own_settings=[part.own for part in setup.parts] if isinstance(setup, Attacks) else (),
        trades=trades,
        preferred=tuple(sorted(options, key=costs_of(options, free).__getitem__)),
        prices=prices,
        score_ranges={name: means.span(row) for name, row in means.rows.items()},
        lead_ranges={name: means.span(means.gaps(name, KEEP)) for name in options},
        always_best=tuple(name for name in options if name in always),
        aim=aim,
        chances=chances_of(setup, pools, aim.need),
        guessed=guessed(setup, stakes.dice, [*stakes.nodes, *nodes_shown(setup)]),
        certain=bool(always),
        look_at=_dice_to_look_at(layouts, bests) if layouts and not always else (),
        products=working_of(setup, pools, goal.node),
        bound=loosest(roll.cutoff for roll in rolls.values()),
    )
    return decide(swap, scores, costs_of(options, free, always))


def _side_effects(
    setup: Setup, pool: GamePool, die: Die, names: Iterable[str]
) -> dict[str, Fraction]:
    """Mean changes, apart from the price and what follows from the effect: those are said."""
    game, changes = setup.game, {}
    for name in names:
        if name != game.priced_in and die.effect not in game.reads(name):
            changes[name] = _mean_gain(setup, pool, die, setup.over_symbols(Name(name)))
    return {name: change for name, change in changes.items() if change}


def _dice_to_look_at(layouts: Iterable[Layout], bests: Sequence[set[str]]) -> tuple[str, ...]:
    """The dice whose real faces always settle the verdict, with none to spare."""
    laid = list(zip(layouts, bests, strict=True))

    def settles(owners: Sequence[str]) -> bool:
        common: dict[tuple[Faces, ...], set[str]] = {}
        for layout, best in laid:
            seen = tuple(layout[owner] for owner in owners)
            common[seen] = common.get(seen, best) & best
        return all(common.values())

    needed = list(laid[0][0])
    for owner in needed[::-1]:
        if settles(fewer := [other for other in needed if other != owner]):
            needed = fewer
    return tuple(needed)


def effect_gains(setup: Setup, pool: GamePool, die: Die) -> bool:
    return _mean_gain(setup, pool, die, effect_of(die, setup)) > 0


def _mean_gain(setup: Setup, pool: GamePool, die: Die, node: Node) -> Fraction:
    return evaluate(setup, swapped(pool, [die]), node).mean() - evaluate(setup, pool, node).mean()


def settings_needed(setup: Setup, pool: GamePool, die: Die) -> Needs:
    """The settings which, changed alone, would let this die's effect gain something."""
    game = setup.game
    reads = game.reads(die.effect) if die.effect else []

    def gains(name: str, value: Number) -> bool:
        try:
            return effect_gains(setup.changed({name: value}), pool, die)
        except ExactOddsError:
            # A value that the game cannot take, as when it divides by it, is not one to suggest.
            return False

    found = []
    for name in filter(setup.values.__contains__, reads):
        setting = game.settings[name]
        tried = [(setting.least or 0) + step for step in range(_VALUES_TRIED)]
        if values := tuple(
            value for value in tried if setting.allows(value) and gains(name, value)
        ):
            found.append((name, values))
    return tuple(found)
