"""The swaps for a given pool: what each special die costs and gains, and which option is best."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.later import Later
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff
from exactodds.core.ranking import winners
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Cost, Scored, Span, Verdict, subject_of
from exactodds.decisions.working import Working
from exactodds.errors import ExactOddsError, offering_no_depth
from exactodds.games.evaluate import evaluate, guessed, working_of
from exactodds.games.layouts import Layout, Layouts, Means, loosest
from exactodds.games.model import KEEP, Die, Faces
from exactodds.games.pools import GamePool
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Name, Node, is_yes_no
from exactodds.search.means import PoolMeans, means_by_layout
from exactodds.swap.aim import Aim, aim_of
from exactodds.swap.break_even import Stakes, break_even, break_evens, comes_free, effect_of
from exactodds.swap.chances import Chances, chances_of, nodes_shown
from exactodds.swap.options import swapped
from exactodds.swap.subject import SwapSubject

# Each setting that keeps an effect from gaining, with the values at which it would.
Needs: TypeAlias = tuple[tuple[str, tuple[Number, ...]], ...]

_VALUES_TRIED = 8
# With more dice the scores take seconds, and a refusal of the layouts should not wait for them.
_MOST_DICE_FOR_SCORES_FIRST = 1000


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


class _Spread(NamedTuple):
    """The options under every layout of the unknown faces."""

    score_ranges: Mapping[str, Span]
    lead_ranges: Mapping[str, Span]
    always_best: tuple[str, ...]
    look_at: tuple[str, ...]


class _Parts(NamedTuple):
    """What a verdict has beside its scores. Each part is worked out when it is first read."""

    aim: Later[Aim]
    prices: Later[Mapping[str, Fraction]]
    spread: Later[_Spread]
    trades: Later[tuple[Trade, ...]]
    chances: Later[Chances]
    guessed: Later[tuple[str, ...]]
    working: Later[Working]


class Swap(SwapSubject, frozen=True, kw_only=True):
    pool: GamePool
    options: Mapping[str, tuple[Die, ...]]
    parts: _Parts
    # Where a game's exploding dice were stopped.
    bound: Cutoff | None

    @property
    def aim(self) -> Aim:
        return self.parts.aim()

    @property
    def chances(self) -> Chances:
        return self.parts.chances()

    @property
    def trades(self) -> tuple[Trade, ...]:
        return self.parts.trades()

    @property
    def prices(self) -> Mapping[str, Fraction]:
        """Each option's mean of the result in which costs are counted."""
        return self.parts.prices()

    @property
    def score_ranges(self) -> Mapping[str, Span]:
        return self.parts.spread().score_ranges

    @property
    def lead_ranges(self) -> Mapping[str, Span]:
        """Each option's lead over keeping."""
        return self.parts.spread().lead_ranges

    @property
    def always_best(self) -> tuple[str, ...]:
        return self.parts.spread().always_best

    @property
    def look_at(self) -> tuple[str, ...]:
        """The dice whose real faces would settle the verdict."""
        return self.parts.spread().look_at

    @property
    def certain(self) -> bool:
        return bool(self.always_best)

    @property
    def guessed(self) -> tuple[str, ...]:
        return self.parts.guessed()

    @property
    def free(self) -> list[str]:
        """The special dice whose effects cost nothing."""
        return [each.die.name for each in self.trades if each.is_free]

    @property
    def preferred(self) -> tuple[str, ...]:
        """The options, in order of how many effects they take for free."""
        return tuple(sorted(self.options, key=costs_of(self.options, self.free).__getitem__))

    def working(self) -> Working:
        return self.parts.working()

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
    stakes = Stakes(setup, pool, goal.node)
    pools, means = stakes.pools, PoolMeans(setup, stakes.pools)
    parts = _parts(setup, goal, stakes, means)
    read = [goal.node, stakes.price, *stakes.effects.values(), nodes_shown(setup)[0]]
    if sum(count for _, count in pool) > _MOST_DICE_FOR_SCORES_FIRST:
        parts.spread()
    if is_sure := all(map(means.is_sure, read)):
        scores = {
            name: Scored(mean, Later(partial(evaluate, setup, pools[name], goal.node)))
            for name, mean in means.of(goal.node, pools).items()
        }
        bound = None
    else:
        # Steps, dice or a division may be refused, and a refusal has to come from this call.
        # The layouts come first, as they are what may be too large.
        parts.spread()
        with limits.Loop("weighing every swap", pools) as names:
            rolls = {name: evaluate(setup, pools[name], goal.node) for name in names}
        scores = {name: scored(roll) for name, roll in rolls.items()}
        bound = loosest(roll.cutoff for roll in rolls.values())
        for part in parts:
            # With choices, the chances take a solution for each need, and few callers read them.
            if part is not parts.chances or not setup.has_choices:
                part()
    swap = Swap(
        goal=goal.text,
        is_chance=is_yes_no(goal.node) if is_sure else goal.is_chance,
        game=setup.game,
        pool=pool,
        options=stakes.options,
        settings=dict(setup.values),
        rolls=tuple(setup.rolls.items()),
        own_settings=[part.own for part in setup.parts] if isinstance(setup, Attacks) else (),
        parts=parts,
        bound=bound,
    )
    return decide(swap, scores, Later(lambda: costs_of(swap.options, swap.free, swap.always_best)))


def _parts(setup: Setup, goal: Goal, stakes: Stakes, means: PoolMeans) -> _Parts:
    pools = stakes.pools
    aim = Later(partial(aim_of, setup, goal))

    @Later
    def laid_out() -> tuple[Layouts | None, Mapping[Node, Means]]:
        if guessed(setup, stakes.dice, stakes.nodes):
            return means_by_layout(setup, pools, stakes.nodes)
        return None, {}

    def over_layouts(node: Node, options: Collection[str]) -> Means:
        found = laid_out()[1].get(node)
        return found or Means.of({name: [mean] for name, mean in means.of(node, options).items()})

    def gain_in(node: Node, die: Die) -> Fraction:
        by_option = means.of(node, (KEEP, die.name))
        return by_option[die.name] - by_option[KEEP]

    def side_effects(die: Die) -> dict[str, Fraction]:
        """Mean changes in the goal's results, apart from the price and the effect's own."""
        game = setup.game
        others = (
            n for n in aim().weights if n != game.priced_in and die.effect not in game.reads(n)
        )
        changes = {name: gain_in(setup.over_symbols(Name(name)), die) for name in others}
        return {name: change for name, change in changes.items() if change}

    def trade(die: Die) -> Trade:
        balance, both = stakes.balances[die], (KEEP, die.name)
        before, after = (evaluate(setup, pools[name], balance.effect) for name in both)
        gain = after.mean() - before.mean()
        costs = over_layouts(stakes.price, both)
        gains, rest = over_layouts(balance.effect, both), over_layouts(balance.rest, both)
        known = [even for even in set(break_evens(rest, gains, die.name)) if even is not None]
        all_or_nothing = before.highest == before.lowest == 0 and after.exactly(1) == gain
        return Trade(
            die,
            cost=-gain_in(stakes.price, die),
            gain=gain,
            cost_range=costs.span(costs.gaps(KEEP, die.name)),
            gain_range=gains.span(gains.gaps(die.name, KEEP)),
            break_even=break_even(-gain_in(balance.rest, die), gain),
            break_even_range=(min(known), max(known)) if known else None,
            unit=balance.unit,
            is_extra=balance.is_extra,
            chance=gain if all_or_nothing else None,
            needs=settings_needed(setup, pools[KEEP], die) if gain <= 0 else (),
            side_effects=side_effects(die),
        )

    def spread() -> _Spread:
        layouts, scores = laid_out()[0], over_layouts(goal.node, pools)
        columns = zip(*scores.rows.values(), strict=True)
        bests = [set(winners(dict(zip(pools, column, strict=True)))) for column in columns]
        always = set.intersection(*bests)
        return _Spread(
            {name: scores.span(row) for name, row in scores.rows.items()},
            {name: scores.span(scores.gaps(name, KEEP)) for name in pools},
            tuple(name for name in pools if name in always),
            _dice_to_look_at(layouts, bests) if layouts and not always else (),
        )

    return _Parts(
        aim,
        Later(partial(means.of, stakes.price, pools)),
        Later(spread),
        Later(lambda: tuple(map(trade, stakes.balances))),
        Later(lambda: chances_of(setup, pools, aim().need)),
        Later(lambda: guessed(setup, stakes.dice, [*stakes.nodes, *nodes_shown(setup)])),
        Later(partial(working_of, setup, pools, goal.node)),
    )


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
    pools = {KEEP: pool, die.name: swapped(pool, [die])}
    means = PoolMeans(setup, pools).of(effect_of(die, setup), pools)
    return means[die.name] > means[KEEP]


def settings_needed(setup: Setup, pool: GamePool, die: Die) -> Needs:
    """The settings which, changed alone, would let this die's effect gain something."""
    game = setup.game
    reads = game.reads(die.effect) if die.effect else []

    def gains(name: str, value: Number) -> bool:
        try:
            return effect_gains(setup.changed({name: value}), pool, die)
        except ExactOddsError:
            # The game cannot take this value, such as 0 for a divisor, so it is not suggested.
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
