"""Exploding dice. Without a depth they are exact: the generating function is rational."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import common_step, weight_bits
from exactodds.core.distribution import (
    Distribution,
    derived,
    from_polynomial,
    from_weights,
    is_numeric,
    mixture,
    origin_of,
    reach_of,
    require_finite,
    top,
    with_origin,
)
from exactodds.core.endless import Endless
from exactodds.core.numerals import Number, as_whole
from exactodds.core.origin import NEGLIGIBLE, Cutoff, Origin, caveats, warn_if_bounded
from exactodds.core.reach import run_of_dice
from exactodds.core.recipes import Explosion, no_exact_method
from exactodds.errors import ExactOddsError, at_field
from exactodds.mechanics.pool import GivenFaces, as_test

_WHAT = "this depth of explosions"


class Chain(NamedTuple):
    """A die and the extra dice that it sets off. Outcomes are (value, whether it explodes).

    The first die may differ from the later ones, as when only it is rerolled.
    """

    first: Distribution
    later: Distribution
    depth: int | None

    def changed(self, change: Callable[[Number], Any]) -> "Chain":
        """The chain with a roll or value in place of each die's value, once all have exploded."""

        def follow(outcome: tuple[Number, bool]) -> Any:
            value = change(outcome[0])
            if isinstance(value, Distribution):
                return value.map(lambda new: (new, outcome[1]))
            return value, outcome[1]

        return Chain(self.first.then(follow), self.later.then(follow), self.depth)

    def overrun(self, depth: int) -> Fraction:
        """The chance that the chain would go on past `depth` extra dice."""
        return _chance_to_explode(self.first) * _chance_to_explode(self.later) ** depth


def explode(
    die: Distribution, on: GivenFaces | None = None, *, depth: int | None = None
) -> Distribution:
    """Roll again and add on the faces `on` (the highest by default), at most `depth` times.

    Symbols and tuples have no exact endless form, so without a depth theirs is a bounded result.
    """
    if on is None and not is_numeric(die):
        raise ExactOddsError(
            "These faces have no highest.", "Say which explode: explode(die, face)."
        )
    test = as_test(top(die) if on is None else on, [die])
    with at_field("depth"):
        depth = None if depth is None else as_whole(depth, "The depth")
    exploding = chain(die, die, test, depth)
    rolls = 1 / (1 - _chance_to_explode(exploding.later)) if depth is None else depth + 1
    if is_numeric(die):
        return derived(chain_total(exploding), [(die, rolls)])
    cutoff = _cutoff(exploding) if depth is None else None
    total = _total_die_by_die(exploding, cutoff.depth if cutoff else depth or 0)
    warn_if_bounded(cutoff)
    origin = caveats([(origin_of(die), rolls), (Origin(cutoff=cutoff), 1)])
    if cutoff and not die.cutoff:
        run = run_of_dice(_chance_to_explode(exploding.later))
        origin = origin._replace(reach=run * reach_of(die).or_zero())
    return with_origin(total, origin)


def _cutoff(chain: Chain) -> Cutoff | None:
    depth = 1
    while chain.overrun(depth) > NEGLIGIBLE:
        depth *= 2
        # Each extra die goes through the outcomes of all those before it.
        limits.check(_WHAT, time=depth**2 * limits.MICROSECOND)
    return Cutoff(depth, chain.overrun(depth)) if chain.overrun(depth) else None


def _total_die_by_die(chain: Chain, depth: int) -> Distribution:
    """The total of faces that are not numbers. Each pass puts one more die before the run."""
    stop, go = split(chain.later)
    run = from_weights(stop | go)
    stopped = [(from_weights(stop), sum(stop.values()))] if stop else []
    with limits.Loop(_WHAT, range(depth if go else 0)) as turns:
        for _ in turns:
            run = mixture([*stopped, (from_weights(go) + run, sum(go.values()))])
    return run


def chain(
    first: Distribution, later: Distribution, test: Callable[[Any], object], depth: int | None
) -> Chain:
    require_finite(first)
    require_finite(later)
    limits.check(_WHAT, time=(depth or 0) ** 2 * 20)
    flagged = [die.map(lambda face: (face, bool(test(face)))) for die in (first, later)]
    if depth is None and _chance_to_explode(flagged[1]) == 1:
        raise ExactOddsError(
            "Every face of this die explodes, so it would never stop. "
            "Explode on fewer faces, or set a depth."
        )
    return Chain(flagged[0], flagged[1], depth)


def split(flagged: Distribution) -> tuple[dict[Number, int], dict[Number, int]]:
    """The weights of the values that stop, and of those that explode."""
    items = flagged.weights.items()
    return {v: w for (v, go), w in items if not go}, {v: w for (v, go), w in items if go}


def _chance_to_explode(flagged: Distribution) -> Fraction:
    return Fraction(sum(split(flagged)[1].values()), flagged.total)


def chain_total(chain: Chain) -> Distribution:
    """The sum of a die and its extra dice."""
    stop, go = split(chain.first)
    if chain.depth == 0 or not go:
        return chain.first.map(lambda outcome: outcome[0])
    if chain.first == chain.later:
        return _run(chain.later, chain.depth)
    rest = from_weights(go) + _run(chain.later, chain.depth and chain.depth - 1)
    stopped = [(from_weights(stop), sum(stop.values()))] if stop else []
    return mixture([*stopped, (rest, sum(go.values()))])


def _run(flagged: Distribution, depth: int | None) -> Distribution:
    stop, go = split(flagged)
    if depth is not None:
        return _limited_run(stop, go, depth)
    # An explosion that adds nothing is only a reroll.
    go.pop(0, None)
    if not go:
        return from_weights(stop)
    if min(go) < 0:
        raise no_exact_method("add explosions that lower the total")
    last, extra = from_weights(stop), from_weights(go)
    return Endless(Explosion(last, extra, Fraction(extra.total, last.total)))


def _limited_run(stop: dict[Number, int], go: dict[Number, int], depth: int) -> Distribution:
    """A run is some dice that explode and one that stops, or else explodes to the full depth.

    A d2 to a depth of 1 is 2 * x + x^2 * (x + x^2): a 1 in two ways of four, or a 2 and a d2.
    """
    values = [*stop, *go]
    step, lowest = common_step(values), min(0, *values)
    total = sum(stop.values()) + sum(go.values())
    length = (max(0, *values) - lowest) // step * (depth + 1) + 1
    bits = weight_bits(total, depth + 1)
    polynomial.check_product(_WHAT, length, bits, times=3)
    stops, goes = (
        polynomial.spread([(value - lowest) // step for value in part], list(part.values()))
        for part in (stop, go)
    )
    # Each extra die moves the origin down by `lowest`, so a stop skips it by multiplying by this.
    skipped = polynomial.spread([-lowest // step], [total])
    # For n dice, `ways` sums goes^k * skipped^(n - 1 - k) over k < n. Each pass doubles n.
    ways, all_go, all_skip = backend.Poly([1]), goes, skipped
    for bit in f"{depth + 1:b}"[1:]:
        limits.check(_WHAT)
        ways, all_go, all_skip = ways * (all_go + all_skip), all_go * all_go, all_skip * all_skip
        if bit == "1":
            ways, all_go, all_skip = ways * skipped + all_go, all_go * goes, all_skip * skipped
    return from_polynomial(lowest * (depth + 1), step, stops * ways + all_go)
