"""The break-even: what one of a special die's effect must be worth for the swap to pay.

The goal is parted into the terms that read only the effect, and the rest. With the goal
`hits + stun / 2 - hurt`, the rest is `hits - hurt`, and the break-even is the mean of the rest that
the swap loses, over the mean stuns that it gains. So the swap beats keeping just when the
break-even is under 1/2, the worth that the goal gives a stun.
"""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.core.numerals import Number, simplest
from exactodds.games.layouts import Means
from exactodds.games.model import KEEP, Die
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.notation.binding import free_names
from exactodds.notation.linear import linear
from exactodds.notation.syntax import ZERO, Apply, Constant, Let, Name, Node, rebuilt
from exactodds.swap.options import check_swappable, swapped, swaps


class Balance(NamedTuple):
    """The two sides of one special die's break-even, to be measured on play for the goal."""

    rest: Node
    effect: Node
    # The result in which `rest` is counted; None if it is in the goal's own points.
    unit: str | None

    @property
    def is_extra(self) -> bool:
        """Whether the rest reads the effect too, as `min(hits + stun, 3)` does."""
        return not set(free_names(self.rest)).isdisjoint(free_names(self.effect))


class Stakes:
    """A pool's options, and the expressions by which they are weighed."""

    def __init__(self, setup: Setup, pool: GamePool, goal: Node) -> None:
        check_swappable(setup.game, pool)
        self._setup, self._goal = setup, goal
        # By option: its special dice, and its whole pool.
        self.options = swaps(setup.game, pool)
        self.pools = {name: swapped(pool, specials) for name, specials in self.options.items()}
        # The result in which costs are counted.
        self.price = price_of(setup)
        # The effect of each special die that is an option by itself.
        singles = (specials[0] for specials in self.options.values() if len(specials) == 1)
        self.effects = {die: effect_of(die, setup) for die in singles}

    @cached_property
    def balances(self) -> dict[Die, Balance]:
        return {die: balance_of(self._setup, self._goal, die) for die in self.effects}

    @property
    def nodes(self) -> list[Node]:
        sides = (node for each in self.balances.values() for node in (each.rest, each.effect))
        return list(dict.fromkeys([self._goal, self.price, *sides]))

    @property
    def dice(self) -> list[Die]:
        return list(dict.fromkeys(die for pool in self.pools.values() for die, _ in pool))


def price_of(setup: Setup) -> Node:
    return setup.over_symbols(Name(setup.game.priced_in))


def balance_of(setup: Setup, goal: Node, die: Die) -> Balance:
    effect, priced_in = effect_of(die, setup), setup.game.priced_in
    rest = _other_terms(goal, effect)
    rate = _weight_of(_other_terms(price_of(setup), effect), rest)
    scaled = (
        Apply("*", (Constant(simplest(Fraction(w) / (rate or 1))), t)) for t, w in rest.items()
    )
    return Balance(
        _with_body(goal, Apply("+", (ZERO, *scaled))), effect, priced_in if rate else None
    )


def break_even(lost: Fraction, gained: Fraction) -> Fraction | None:
    """A swap's mean loss in the rest over its mean gain in the effect; None with no gain."""
    return lost / gained if gained > 0 else None


def break_evens(rest: Means, effect: Means, die: str) -> list[Fraction | None]:
    """A special die's break-even under each layout of the unknown faces."""
    pairs = list(zip(rest.gaps(KEEP, die), effect.gaps(die, KEEP), strict=True))
    evens = {
        (lost, gained): break_even(Fraction(lost, rest.scale), Fraction(gained, effect.scale))
        for lost, gained in set(pairs)
    }
    return [evens[pair] for pair in pairs]


def comes_free(cost: Number, even: Fraction | None) -> bool:
    """Whether an effect takes nothing from the goal, nor from the result that it is priced in."""
    return even is not None and even <= 0 and cost <= 0


def effect_of(die: Die, setup: Setup) -> Node:
    return setup.over_symbols(Name(die.effect)) if die.effect else ZERO


def _terms(node: Node) -> dict[Node, Number]:
    weights: dict[Node, Number] = {}
    for weight, term in linear(_body(node)).terms:
        weights[term] = weights.get(term, 0) + weight
    return {term: weight for term, weight in weights.items() if weight}


def _other_terms(node: Node, effect: Node) -> dict[Node, Number]:
    """The terms of an expression that read anything but the effect."""

    def without_effect(part: Node) -> Node:
        return ZERO if part == _body(effect) else rebuilt(part, without_effect)

    terms, own = _terms(node), _terms(effect)
    # An effect such as `stun + 2 * daze` is spread over several terms.
    spread = own if _weight_of(own, terms) else {}
    return {t: w for t, w in terms.items() if t not in spread and free_names(without_effect(t))}


def _weight_of(part: dict[Node, Number], whole: dict[Node, Number]) -> Fraction | None:
    """The k for which `whole` holds k times each term of `part`; None unless one k > 0 fits."""
    ratios = {Fraction(whole.get(term, 0)) / weight for term, weight in part.items()}
    return ratios.pop() if len(ratios) == 1 and min(ratios) > 0 else None


def _body(node: Node) -> Node:
    """The expression inside the results that roll dice."""
    return _body(node.body) if isinstance(node, Let) else node


def _with_body(node: Node, body: Node) -> Node:
    return replace(node, body=_with_body(node.body, body)) if isinstance(node, Let) else body
