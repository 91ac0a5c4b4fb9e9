"""Whether to swap, for every number of dice and every layout of the unknown faces."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from exactodds import limits
from exactodds.decisions.deciding import decide
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Verdict
from exactodds.decisions.working import Working, counted_in_n
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.games.decks import refuse_deck
from exactodds.games.evaluate import evaluate, guessed, seen_by, working_of
from exactodds.games.layouts import Layout, Layouts, View, face_class, joined, laid_out
from exactodds.games.model import KEEP, Die
from exactodds.games.per_die import PerDie
from exactodds.games.pools import GamePool, Terms, gathered
from exactodds.games.setup import Setup
from exactodds.notation.linear import linear
from exactodds.notation.syntax import Name, Node
from exactodds.swap.aim import Aim, aim_of
from exactodds.swap.break_even import Balance, balance_of, price_of
from exactodds.swap.chances import Chances, chances_of, nodes_shown
from exactodds.swap.options import check_swappable, swapped, swaps
from exactodds.swap.subject import SwapSubject
from exactodds.swap.trades import Needs, costs_of, settings_needed
from exactodds.symbolic import curves
from exactodds.symbolic.expressions import Expr, written
from exactodds.symbolic.means import mean_of
from exactodds.symbolic.model import Model, N, Source, count_of, symbol_model
from exactodds.symbolic.proof import Curve, prove
from exactodds.symbolic.ranges import Range, best_at
from exactodds.symbolic.sequence import ExponentialSum

# Past this many different proofs, `certain` is left open.
_MOST_PROOFS = 700
_LONGEST_PERIOD = 24
_SIZES_SHOWN = 3


class BreakEven(NamedTuple):
    """A special die's break-even in n. No `formula`: it gains nothing, or has no closed form."""

    die: Die
    formula: Expr | None = None
    limit: Fraction | None = None
    same_for_every_layout: bool = False
    is_free: bool = False
    has_closed_form: bool = True
    needs: Needs = ()


class SwapInN(SwapSubject, frozen=True, kw_only=True):
    pool: str
    aim: Aim
    guessed: tuple[str, ...]
    certain: bool | None
    products: Working
    evens: tuple[BreakEven, ...]
    # The chances at the first few n.
    chances: Mapping[int, Chances]

    def working(self) -> Working:
        return self.products

    def break_evens(self) -> Mapping[str, Expr | None]:
        return {each.die.name: each.formula for each in self.evens}


class _Pools:
    """The pool with n free, under each swap and each layout."""

    def __init__(self, setup: Setup, terms: Terms) -> None:
        self.counts: dict[Die, tuple[int, int]] = {}
        for each, node in terms:
            refuse_deck(each)
            (slope, offset), (more, extra) = self.counts.get(each, (0, 0)), count_of(node)
            if slope + more or offset + extra:
                self.counts[each] = slope + more, offset + extra
        growing = [(slope, offset) for slope, offset in self.counts.values() if slope]
        self.first = max([1, *(-((offset - 1) // slope) for slope, offset in growing)])
        check_swappable(setup.game, self.at(self.first))
        self.options = swaps(setup.game, self.at(self.first))
        self._setup = setup
        self._per_die = cache(self._per_die_of)
        self._terms = cache(linear)
        self._known: dict[object, ExponentialSum] = {}

    def _per_die_of(self, node: Node) -> PerDie:
        played = PerDie(self._setup, node, None)
        if any(die.unknown for die in self._setup.dice_with(())):
            raise NoFormulaError("its steps roll dice that have unknown faces")
        return played

    def at(self, n: int) -> GamePool:
        return gathered((each, slope * n + offset) for each, (slope, offset) in self.counts.items())

    def by_option(self, n: int) -> dict[str, GamePool]:
        return {name: swapped(self.at(n), specials) for name, specials in self.options.items()}

    def dice(self, option: str) -> list[tuple[Die, int, int]]:
        specials = self.options[option]
        gone = [special.replaces for special in specials]
        kept = [(d, slope, offset - (d.name in gone)) for d, (slope, offset) in self.counts.items()]
        return kept + [(special, 0, 1) for special in specials]

    def curve(self, node: Node, option: str, layout: Layout) -> Curve:
        exact, (constant, terms) = self._engine(node, option, layout), self._terms(node)
        parts = [self.term(term, option, layout).scaled(scale) for scale, term in terms]
        return Curve(ExponentialSum.total([ExponentialSum.constant(constant), *parts]), exact)

    def score(self, goal: Node, option: str) -> curves.AnyCurve:
        """The goal's curve; or its finite sum, if it has nothing shorter."""
        try:
            return self.curve(goal, option, {})
        except NoFormulaError:
            model = self._model(goal, self.dice(option))
            return curves.curve_of(model, self._engine(goal, option, {}))

    def _engine(self, node: Node, option: str, layout: Layout) -> Callable[[int], Fraction]:
        # Steps that have no formula are refused here, before any is played.
        self._per_die(node)

        def exact(n: int) -> Fraction:
            pool = laid_out(swapped(self.at(n), self.options[option]), layout)
            return evaluate(self._setup, pool, node).mean()

        return exact

    def _model(self, node: Node, dice: Sequence[tuple[Die, int, int]]) -> Model:
        played = self._per_die(node)
        sources = [Source(played.one(each), slope, offset) for each, slope, offset in dice]
        sources += [Source(roll, 0, 1) for roll in played.beside()]
        return symbol_model(played.node, sources, played.names)

    def term(self, term: Node, option: str, layout: Layout) -> ExponentialSum:
        dice = [(d.laid_out(layout), slope, offset) for d, slope, offset in self.dice(option)]
        views = [seen_by(self._setup, term)]
        # Steps can tell dice apart by their names.
        by_name = bool(self._setup.steps)
        key = term, tuple((by_name and d.name, face_class(d.faces, views), *n) for d, *n in dice)
        if key not in self._known:
            self._known[key] = mean_of(self._model(term, dice))
        return self._known[key]

    def layouts(self, nodes: Sequence[Node]) -> Iterator[Layout]:
        """One layout for each way in which the swaps can change the nodes' terms.

        At one strike per hit, Suppression costs 1/6 of a hit whatever the unknown faces are. So for
        `hits` this gives one layout of black's 70, and one proof serves for them all.
        """
        terms = [term for node in nodes for _, term in self._terms(node).terms]
        dice = (die for name in self.options for die, *_ in self.dice(name))
        every = Layouts(dice, [seen_by(self._setup, term) for term in terms])
        limits.check("trying every layout", time=every.count * limits.MILLISECOND)
        kinds = every.by_kind.values()
        # For each kind of die and each of its layouts: what each term sees of it.
        views = [[_classes(layout, every.views) for layout in kind] for kind in kinds]
        # Changes are numbered, as they are slow to compare; a term's follows from what it sees.
        numbers: dict[object, int] = {}
        by_view: dict[object, int] = {}
        seen = set()
        for parts, part_views in zip(product(*kinds), product(*views), strict=True):
            layout, changes = joined(parts), []
            for index, term in enumerate(terms):
                view = index, tuple(part[index] for part in part_views)
                if view not in by_view:
                    change = self._change(term, layout, view)
                    by_view[view] = numbers.setdefault(change, len(numbers))
                changes.append(by_view[view])
            if tuple(changes) not in seen:
                seen.add(tuple(changes))
                yield layout

    def _change(self, term: Node, layout: Layout, view: object) -> object:
        """What each option adds to a term's mean, against keeping."""
        means = [self.term(term, name, layout) for name in self.options]
        # A formula holds only from its start, so two means with one formula may differ before it.
        early = view if any(mean.start > self.first for mean in means) else None
        return tuple((mean - means[0]).terms for mean in means), early


def _classes(layout: Layout, views: Sequence[View]) -> list[object]:
    return [tuple(face_class(faces, [view]) for faces in layout.values()) for view in views]


def weigh(setup: Setup, terms: Terms, goal: Goal, text: str) -> Verdict:
    if goal.is_function:
        raise NoFormulaError("the goal is a Python function, not notation")
    setup = setup.aiming_at(goal.node)
    pools = _Pools(setup, terms)
    options = {name: pools.score(goal.node, name) for name in pools.options}
    counts = {
        name: [(each, counted_in_n(*count)) for each, *count in pools.dice(name)]
        for name in options
    }
    price = price_of(setup)
    singles = [specials[0] for specials in pools.options.values() if len(specials) == 1]
    evens = [_break_even(pools, setup, goal.node, special) for special in singles]
    aim = aim_of(setup, goal)
    try:
        certain = _certain(pools, goal.node)
    except NoFormulaError:
        # Under some layout the goal is a finite sum, for which there is no proof.
        certain = None if guessed(setup, [*pools.counts, *singles], [goal.node]) else True
    swap = SwapInN(
        goal=goal.text,
        is_chance=goal.is_chance,
        game=setup.game,
        pool=text,
        settings=dict(setup.values),
        rolls=tuple(setup.rolls.items()),
        evens=tuple(even for even, _ in evens),
        aim=aim,
        chances={
            n: chances_of(setup, pools.by_option(n), aim.need)
            for n in range(pools.first, pools.first + _SIZES_SHOWN)
        },
        guessed=guessed(setup, [*pools.counts, *singles], [goal.node, price, *nodes_shown(setup)]),
        certain=certain,
        products=working_of(setup, counts, goal.node),
    )
    costs = costs_of(pools.options, [even.die.name for even in swap.evens if even.is_free])
    start = max(start for _, start in evens)
    return decide(swap, options, costs, first=pools.first, formulas_from=start)


def _break_even(pools: _Pools, setup: Setup, goal: Node, special: Die) -> tuple[BreakEven, int]:
    """The break-even, and the least n from which its formula holds."""
    balance = balance_of(setup, goal, special)
    nodes = balance.rest, balance.effect
    try:
        start = _gaining_from(pools, balance, special)
        if start is None:
            needs = settings_needed(setup, pools.at(pools.first), special)
            return BreakEven(special, needs=needs), pools.first
        lost, gain = _trade(pools, nodes, special, {})
        trades = (_trade(pools, nodes, special, layout) for layout in pools.layouts(nodes))
        same = all((c.terms, g.terms) == (lost.terms, gain.terms) for c, g in trades)
        price = price_of(setup)
        is_free = not lost.terms and not _trade(pools, (price, nodes[1]), special, {})[0].terms
    except (NoFormulaError, EndlessError):
        return BreakEven(special, has_closed_form=False), pools.first
    return BreakEven(special, *curves.ratio(lost, gain), same, is_free), start


def price_and_break_even(setup: Setup, special: Die) -> tuple[Expr, Expr | None, int]:
    """Both formulas, for n of the die that `special` replaces, and the least n that they fit."""
    game = replace(setup.game, pools=())
    pools = _Pools(replace(setup, game=game), [(game.dice[str(special.replaces)], Name(N))])
    price = price_of(setup)
    balance = balance_of(setup, setup.over_symbols(game.goal.node) if game.goal else price, special)
    mean, start = pools.curve(price, KEEP, {}).sequence, _checked_from(pools, [price], special)
    if (gaining := _gaining_from(pools, balance, special)) is None:
        return written(mean), None, start
    formula, _ = curves.ratio(*_trade(pools, (balance.rest, balance.effect), special, {}))
    return written(mean), formula, max(start, gaining)


def _gaining_from(pools: _Pools, balance: Balance, special: Die) -> int | None:
    """The least n from which a break-even's formula holds; None if the effect never gains."""
    start = _checked_from(pools, [balance.effect], special)
    before, after = (pools.curve(balance.effect, name, {}) for name in (KEEP, special.name))
    if (gaining := curves.positive_from(after.sequence - before.sequence, start)) is not None:
        return max(gaining, _checked_from(pools, [balance.rest], special))
    if any(after.at(n) > before.at(n) for n in range(pools.first, start)):
        raise NoFormulaError("its effect gains at only some n")
    return None


def _checked_from(pools: _Pools, nodes: Sequence[Node], special: Die) -> int:
    parts = [pools.curve(node, name, {}) for node in nodes for name in (KEEP, special.name)]
    start = curves.valid_from(parts, pools.first)
    for part in parts:
        curves.checked(part, start)
    return start


def _trade(
    pools: _Pools, nodes: Sequence[Node], special: Die, layout: Layout
) -> tuple[ExponentialSum, ExponentialSum]:
    price, effect = (
        [pools.curve(node, name, layout).sequence for name in (KEEP, special.name)]
        for node in nodes
    )
    return price[0] - price[1], effect[1] - effect[0]


def _certain(pools: _Pools, goal: Node) -> bool | None:
    """Whether, at every n, some one option is best under every layout."""
    outcomes: set[tuple[Range, ...]] = set()
    proved: list[bool] = []
    for layout in pools.layouts([goal]):
        if len(proved) == _MOST_PROOFS:
            return None
        proof = prove(
            {name: pools.curve(goal, name, layout) for name in pools.options}, pools.first
        )
        proved.append(proof.proved)
        if proof.ranges not in outcomes:
            outcomes.add(proof.ranges)
            if not _agree(outcomes, pools.first):
                return False
    return all(proved) or len(proved) == 1 or None


def _agree(outcomes: set[tuple[Range, ...]], first: int) -> bool:
    last = max(each.stop or each.start for ranges in outcomes for each in ranges)
    for n in range(first, last + _LONGEST_PERIOD + 1):
        bests = [set(best) for ranges in outcomes if (best := best_at(ranges, n))]
        if bests and not set.intersection(*bests):
            return False
    return True
