"""Keeping the highest, the lowest or the middle dice of a pool."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, repeat
from math import lcm, prod
from typing import TypeAlias

from exactodds import limits
from exactodds.core import backend, decay, polynomial
from exactodds.core.convolution import common_step, on_lattice, weight_bits
from exactodds.core.decay import Decay
from exactodds.core.distribution import (
    Distribution,
    add_up,
    derived,
    die,
    from_polynomial,
    from_table,
    is_endless,
    require_numbers,
    sum_of,
    table_of,
)
from exactodds.core.endless import Endless, decay_of
from exactodds.core.numerals import Number, as_whole, simplest
from exactodds.core.reach import Reach
from exactodds.core.recipes import MeanAndVariance, Recipe, summed_moments
from exactodds.errors import ExactOddsError
from exactodds.mechanics.deck import Hand, hand_total, small_hand
from exactodds.mechanics.keep_mixed import highest_of_mixed_dice
from exactodds.mechanics.keep_moments import kept_moments
from exactodds.mechanics.pool import GivenPool, Pool, as_dice, dice_and_hands, showing, size
from exactodds.mechanics.tally import tally_parts

# What a die that is kept counts for, by its face.
Scoring: TypeAlias = Callable[[Number], Number]
# Given the exponent of each value above a threshold: the polynomial of some dice, in which a die
# above the threshold adds its exponent and any other adds nothing; and the total weight.
AboveThreshold: TypeAlias = Callable[[dict[Number, int], int], tuple["backend.Poly", int]]

# An exact mean that would take more work than this gives way to a bounded one.
_MOMENTS_WORK = 20 * limits.SECOND
_WHAT = "keeping some of these dice"
# With weights this short, the estimate covers the work, so a loop need not look at the clock.
_QUICK_BITS = 100


def keep(
    dice: GivenPool,
    *,
    highest: int | None = None,
    lowest: int | None = None,
    drop_highest: int = 0,
    drop_lowest: int = 0,
) -> Distribution:
    """The sum of the dice that are left after the drops, or of the highest or lowest of those."""
    if highest is not None and lowest is not None:
        raise ExactOddsError("Keep either the highest or the lowest dice, not both.")
    rolled, hands = dice_and_hands(dice)
    pool = as_dice([*rolled, *hands]) if hands else rolled
    count = size(pool)
    ranks = range(count)[as_whole(drop_highest, "drop_highest") :]
    ranks = last(ranks, -as_whole(drop_lowest, "drop_lowest")) if drop_lowest else ranks
    if highest is not None:
        ranks = ranks[: as_whole(highest, "The number of dice kept")]
    if lowest is not None:
        ranks = last(ranks, as_whole(lowest, "The number of dice kept"))
    if ranks.stop - ranks.start < count:
        for each, _ in pool:
            require_numbers(each)
    kept = _keep_cards(rolled, hands, ranks) if hands else keep_ranks(pool, ranks)
    return derived(kept, pool, lambda *each: sum_of(pool)(*map(Reach.or_zero, each)))


def _keep_cards(dice: Pool, hands: list[Hand], ranks: range) -> Distribution:
    """The sum of these ranks. The tally's state is how many are placed, and the sum so far."""
    count = size(dice) + sum(hand.size for hand in hands)
    if ranks.stop <= ranks.start:
        return die(0)
    if ranks == range(count):
        return add_up(dice + [(hand_total(hand), 1) for hand in hands])
    if not dice and len(hands) == 1 and (total := small_hand(hands[0], ranks)) is not None:
        return total
    # Start from the nearer end, as nothing past the last rank kept matters.
    lowest_first = count - ranks.start < ranks.stop
    start, stop = ranks.start, ranks.stop
    if lowest_first:
        start, stop = count - stop, count - start

    def step(state: tuple[int, Number], face: Number, shown: int) -> tuple[int, Number]:
        if not shown:
            return state
        placed, total = state
        reached = min(placed + shown, stop)
        return reached, total + face * max(0, reached - max(placed, start))

    ends = tally_parts(
        step,
        [[*dice, *hands]],
        (0, 0),
        is_final=lambda state: state[0] == stop,
        lowest_first=lowest_first,
    )
    return ends.map(lambda state: state[1])


def last(ranks: range, count: int) -> range:
    """The last `count` ranks; for a negative count, all but that many of the last."""
    return ranks[:count] if count < 0 else range(max(ranks.start, ranks.stop - count), ranks.stop)


def keep_ranks(pool: Pool, ranks: range, score: Scoring | None = None) -> Distribution:
    """The sum of score(die) over the dice of these ranks, where rank 0 is the highest."""
    count, kept = size(pool), ranks.stop - ranks.start
    if kept <= 0:
        return die(0)
    if kept == count:
        return add_up([(each.map(score) if score else each, n) for each, n in pool])
    if not score and any(is_endless(each) for each, _ in pool):
        return _keep_endless(pool, ranks)
    if ranks.start and ranks.stop == count:
        mirrored = [(-each, n) for each, n in pool]
        if score:
            return keep_ranks(mirrored, range(kept), lambda value: score(-value))
        return -keep_ranks(mirrored, range(kept))
    if len(pool) == 1 and pool[0][0].lowest == pool[0][0].highest:
        return keep_ranks([(pool[0][0], kept)], range(kept), score)
    # Binomial coefficients have a bit for each die, even if the dice have only one face.
    bits = max(count, sum(weight_bits(each.total, n) for each, n in pool))
    if ranks == range(1):
        return _highest(pool, bits).map(score) if score else _highest(pool, bits)
    if len(pool) == 1 and kept == 1:
        one = _one_of_like_dice(pool[0][0], count, ranks.start, bits)
        return one.map(score) if score else one
    if len(pool) == 1 and not ranks.start and not score:
        return _highest_of_like_dice(pool[0][0], count, kept, bits)
    values = values_of(pool)
    scores = {value: score(value) if score else value for value in values}
    if ranks.start:
        return _middle(pool, ranks, scores, bits)
    return highest_of_mixed_dice(pool, kept, scores, bits)


def values_of(pool: Pool) -> list[Number]:
    if len(pool) == 1:
        return list(table_of(pool[0][0])[0])
    return sorted({value for each, _ in pool for value in table_of(each)[0]})


def _keep_endless(pool: Pool, ranks: range) -> Distribution:
    if sum(n for each, n in pool if is_endless(each)) > ranks.start:
        return Endless(Kept(tuple(pool), ranks))
    # Every endless die is dropped if it passes the others.
    ceiling = max(each.highest for each, _ in pool if each.highest is not None)
    return keep_ranks([(each.capped(ceiling), n) for each, n in pool], ranks)


class Kept(Recipe, frozen=True):
    """The sum of the dice of these ranks, of which at least one can be endless."""

    pool: tuple[tuple[Distribution, int], ...]
    ranks: range

    def lowest(self) -> Number:
        return keep_ranks([(die(each.lowest), n) for each, n in self.pool], self.ranks).lowest

    def below(self, cap: Number) -> Distribution:
        # One die this high reaches the cap, however low the others that are kept.
        others = self.ranks.stop - self.ranks.start - 1
        ceiling = cap - others * min(each.lowest for each, _ in self.pool)
        return keep_ranks([(each.capped(ceiling), n) for each, n in self.pool], self.ranks)

    def decay(self) -> Decay:
        if len(self.ranks) > 1:
            return super().decay()
        return decay.of_one_kept([(decay_of(each), n) for each, n in self.pool])

    def moments(self) -> MeanAndVariance:
        found = limits.attempt(
            _MOMENTS_WORK, lambda: kept_moments(list(self.pool), self.ranks, keep_ranks)
        )
        return found or summed_moments(self)


def _highest(pool: Pool, bits: int) -> Distribution:
    """The chance that no die is above v is the product of each die's chance of that.

    Of the 36 rolls of 2d6, 4^2 show at most 4 and 3^2 at most 3, so in 7 the highest is 4.
    """
    values = values_of(pool)
    each_value = len(pool) * limits.product_time(bits, min(bits, 20_000))
    limits.check(_WHAT, time=len(values) * each_value, memory=len(values) * (150 + bits // 4))
    columns = []
    for each, n in pool:
        own = table_of(each)[1]
        if len(own) < len(values):
            own = list(map(each.weights.get, values, repeat(0)))
        columns.append(map(pow, accumulate(own), repeat(n)))
    possible, weights, before = [], [], 0
    for value, now in zip(values, map(prod, zip(*columns, strict=True)), strict=True):
        if bits > _QUICK_BITS:
            limits.check(_WHAT)
        if now > before:
            possible.append(value)
            weights.append(now - before)
        before = now
    return from_table(possible, weights, before)


def _one_of_like_dice(each: Distribution, count: int, rank: int, bits: int) -> Distribution:
    """The die of this rank shows at most v if no more than `rank` dice are above v.

    The middle die of 3d6 is at most 4 in 4^3 + 3 * 2 * 4^2 rolls: none is above 4, or one is.
    """
    values, weights = table_of(each)
    each_value = 3 * rank * limits.product_time(bits, 64) + limits.product_time(bits, bits)
    limits.check(_WHAT, time=len(values) * each_value, memory=len(values) * (150 + bits // 4))
    ways, at_most, before = [], 0, 0
    for weight in weights:
        if bits > _QUICK_BITS:
            limits.check(_WHAT)
        at_most += weight
        above, term, so_far = each.total - at_most, 1, 1
        for j in range(rank):
            term = term * (count - j) * above // (j + 1)
            so_far = so_far * at_most + term
        now = so_far * at_most ** (count - rank)
        ways.append(now - before)
        before = now
    return from_table(values, ways, before)


def _highest_of_like_dice(each: Distribution, count: int, kept: int, bits: int) -> Distribution:
    """Sum over t, the lowest face kept, and j, the number of dice above it.

    With A the polynomial of the faces above t, measured from t, that is a polynomial in A. For
    3d6kh2 and t = 4, A is x + x^2. In 10 rolls no die is above 4 and at least two show it; in
    3 * 7 * A one is above it and at least one shows it. So t = 4 adds x^8 * (10 + 21 * A).
    """
    values, weights = table_of(each)
    lowest = each.lowest
    step = common_step([value - lowest for value in values])
    exponents = [(value - lowest) // step for value in values]
    polynomial.check_product(_WHAT, kept * exponents[-1] + 1, bits, len(values))
    # Without flint, each composition is a product for every die kept.
    backend.check(kept * kept * exponents[-1] * bits * len(values) // 7)
    terms, total = _by_dice_above(weights, count, kept, bits), each.total**count
    sums = polynomial.sum_over_thresholds((exponents, weights, kept), terms, total)
    return from_table(*on_lattice(simplest(lowest * kept), step, sums), total)


def _by_dice_above(weights: Sequence[int], count: int, kept: int, bits: int) -> Iterator[list[int]]:
    """For each face as the lowest kept, the ways for each number to be above it, most first."""
    dropped, below = count - kept, 0
    choices, splits = [1], [1]
    for j in range(1, kept):
        choices.append(choices[-1] * (count - j + 1) // j)
        splits.append(splits[-1] * (dropped + j) // j)
    choices.reverse()
    for weight in weights:
        if bits > _QUICK_BITS:
            limits.check(_WHAT)
        # `ways`: the dice not above t show t or less, and no more than the dropped show less.
        either = weight + below
        ways, short = either**dropped, below ** (dropped + 1)
        terms = []
        for choice, split in zip(choices, splits, strict=True):
            ways = ways * either - split * short
            short *= weight
            terms.append(choice * ways)
        yield terms
        below = either


def highest_by_threshold(
    kinds: Sequence[AboveThreshold], kept: int, scores: dict[Number, Number], bits: int
) -> Distribution:
    """The total score of the highest dice of any mix. `scores` lists the values, lowest first.

    The lowest die kept shows t when fewer than `kept` dice are above t, but not fewer are above
    the value before t. Counting the dice above a threshold in the high digits of the exponent
    lets every product be cut off at `kept` dice.

    Keeping two of some d6s, a total is under 13, so above a threshold of 4 one die is
    4 + x^(13 + 5) + x^(13 + 6). In the pool's product, x^(13 + 6) then stands for the rolls with
    one die above 4, showing 6, and everything from x^26 up can be left out.
    """
    floor = min(0, *scores.values())
    step = common_step(list(scores.values()))
    exponent = {value: (score - floor) // step for value, score in scores.items()}
    # A pool with too few dice is padded with dice that score 0.
    padding = [-floor // step, *exponent.values()]
    stride = kept * max(padding) + 1
    length = kept * stride
    polynomial.check_product(_WHAT, length, bits, len(scores) * len(kinds))
    limits.check(_WHAT, time=len(scores) ** 2 * len(kinds) * 100)
    above = {value: stride + power for value, power in exponent.items()}
    total, scale = backend.Poly(), 1
    for value, own, following in zip(scores, padding, padding[1:], strict=False):
        poly, weight = backend.Poly([1]), 1
        for kind in kinds:
            limits.check(_WHAT)
            factor, factor_weight = kind(above, length)
            poly, weight = poly.mul_low(factor, length), weight * factor_weight
        if weight != scale:
            common = lcm(scale, weight)
            total, poly, scale = total * (common // scale), poly * (common // weight), common
        for count in range(kept):
            limits.check(_WHAT)
            part = poly.right_shift(count * stride).truncate(stride)
            short = kept - count
            total += part.left_shift(short * own) - part.left_shift(short * following)
        del above[value]
    total += backend.Poly([scale]).left_shift(kept * padding[-1])
    return from_polynomial(simplest(floor * kept), step, total)


def _middle(pool: Pool, ranks: range, scores: dict[Number, Number], bits: int) -> Distribution:
    """Deal out the faces from the top; the state is how many dice of each kind are placed.

    For the middle three of 5d6: with no die placed yet, two 6s can fall in C(5, 2) ways. The
    6s take ranks 0 and 1, of which only rank 1 is kept, so they add 6 and leave the state at (2,).
    """
    floor = min(scores.values())
    step = common_step([score - floor for score in scores.values()])
    length = (ranks.stop - ranks.start) * ((max(scores.values()) - floor) // step) + 1
    states = prod(n + 1 for _, n in pool)
    limits.check(_WHAT, memory=states * length * (16 + bits // 4))
    placed = {(0,) * len(pool): backend.Poly([1])}
    deals = [
        (value, kind)
        for value in reversed(scores)
        for kind, (each, _) in enumerate(pool)
        if value in each.weights
    ]
    with limits.Loop(_WHAT, deals, each=states * limits.MICROSECOND // 4) as turns:
        for value, kind in turns:
            (each, count), power = pool[kind], (scores[value] - floor) // step
            weight = each.weights[value]
            after: dict[tuple[int, ...], backend.Poly] = {}
            with limits.Loop(_WHAT, placed.items()) as so_far:
                for state, poly in so_far:
                    rank, left = sum(state), count - state[kind]
                    for n, ways in showing(left, weight, every=value == each.lowest):
                        kept = max(0, min(rank + n, ranks.stop) - max(rank, ranks.start))
                        term = (poly * ways).left_shift(kept * power)
                        key = (*state[:kind], state[kind] + n, *state[kind + 1 :])
                        after[key] = after[key] + term if key in after else term
            placed = after
    (total,) = placed.values()
    return from_polynomial(simplest(floor * len(ranks)), step, total)
