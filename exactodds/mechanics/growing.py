"""Pools that grow as their dice explode, so that the extra dice can be kept or dropped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.convolution import weight_bits
from exactodds.core.distribution import Distribution, add_up, die, from_weights, mixture
from exactodds.core.endless import Endless
from exactodds.core.numerals import Number
from exactodds.core.pacing import paced
from exactodds.core.recipes import Recipe, no_exact_method
from exactodds.mechanics.explode import Chain, chain_total, split
from exactodds.mechanics.keep import AboveThreshold, Scoring, highest_by_threshold, keep_ranks
from exactodds.mechanics.pool import Pool, merged, size

Chains: TypeAlias = Sequence[tuple[Chain, int]]
# The dice of each kind, and how many of them still wait for a new die.
_Waiting: TypeAlias = tuple[tuple[int, ...], int]

_EXPLOSIONS, _CAP = "this depth of explosions", "a cap this high"


def keep_end(chains: Chains, kept: int, highest: bool, score: Scoring | None) -> Distribution:
    """The total score of the highest or lowest dice. Finite, however many dice there come to be."""
    if not kept:
        return die(0)
    sign = 1 if highest else -1
    chains = [(chain.changed(lambda value: sign * value), count) for chain, count in chains]
    scores = {v: score(sign * v) if score else sign * v for v in sorted(_values(chains))}
    bits = sum(
        weight_bits(chain.later.total, count * (1 + (chain.depth or kept)))
        for chain, count in chains
    )
    kinds = [_above(chain, count, kept) for chain, count in chains]
    return highest_by_threshold(kinds, kept, scores, bits * 4)


def _values(chains: Chains) -> set[Number]:
    return {
        v for chain, _ in chains for each in (chain.first, chain.later) for v, _ in each.weights
    }


def _above(chain: Chain, count: int, kept: int) -> AboveThreshold:
    parts = (*split(chain.first), *split(chain.later))

    def above(exponents: dict[Number, int], length: int) -> tuple[backend.Poly, int]:
        first_stop, first_go, stop, go = (
            polynomial.spread([exponents.get(value, 0) for value in part], list(part.values()))
            for part in parts
        )
        total = chain.later.total
        if chain.depth is None:
            # stop / (total - go) as a geometric series, which ends: each term has one more die.
            ratio, base = go - go[0], total - int(go[0])
            rest, weight = backend.Poly(), 1
            for _ in range(kept):
                limits.check(_EXPLOSIONS)
                rest, weight = stop * weight + ratio.mul_low(rest, length), weight * base
        else:
            rest, weight = backend.Poly([1]), 1
            for _ in range(chain.depth):
                limits.check(_EXPLOSIONS)
                rest, weight = stop * weight + go.mul_low(rest, length), weight * total
        whole = first_stop * weight + first_go.mul_low(rest, length)
        return whole.pow_trunc(count, length), (chain.first.total * weight) ** count

    return above


def settled(chains: Chains, function: Callable[[Pool], Distribution]) -> Distribution:
    """function(pool), over every make-up that the pool can have once its dice stop exploding.

    Each die is split in two kinds, by whether it explodes. 2d6! with one explosion is then a pool
    of two d5s and a 6, whatever order they were rolled in.
    """
    flagged_dice = [each for chain, _ in chains for each in (chain.first, chain.later)]
    parts = {each: [from_weights(p) if p else None for p in split(each)] for each in flagged_dice}
    kinds = list({part: None for pair in parts.values() for part in pair if part})
    nothing = (0,) * len(kinds)

    def one_die(flagged: Distribution, rest: Distribution) -> Distribution:
        stop, go = (
            [(die(tuple(int(kind == part) for kind in kinds)), part.total)] if part else []
            for part in parts[flagged]
        )
        return mixture(stop + [(this + rest, weight) for this, weight in go])

    def make_up(chain: Chain) -> Distribution:
        if chain.depth is None and split(chain.later)[1]:
            raise no_exact_method("go through all of its dice")
        depth = 1 if chain.depth is None else chain.depth
        rest = die(nothing)
        with limits.Loop(_EXPLOSIONS, range(depth), each=depth * limits.MICROSECOND) as turns:
            for _ in turns:
                rest = one_die(chain.later, rest)
        return one_die(chain.first, rest)

    counts = add_up([(make_up(chain), count) for chain, count in chains])
    return counts.then(lambda numbers: function(merged(list(zip(kinds, numbers, strict=True)))))


class Cap(NamedTuple):
    """At most `most` dice that pass each bring a new die, which `replaces` them or joins them.

    With `once`, a new die brings none.
    """

    most: int
    test: Callable[[Number], bool]
    replaces: bool
    once: bool


def capped(
    pool: Pool, new: Distribution, cap: Cap, function: Callable[[Pool], Distribution]
) -> Distribution:
    """function(pool), over every make-up that the pool can have after a capped modifier.

    Dice that may be replaced must be alike once they pass, so that it does not matter which are.
    Rerolling at most one 1 of 3d6, two 1s and another become one 1 and two others 5 times in 6.
    """
    # Each die is split in two kinds: as it is when it fails, and when it passes.
    halves = {
        each: {
            passed: from_weights(part)
            for passed in (False, True)
            if (part := {v: w for v, w in each.weights.items() if cap.test(v) == passed})
        }
        for each in (new, *(kind for kind, _ in pool))
    }
    kinds = list(dict.fromkeys(half for pair in halves.values() for half in pair.values()))
    passing = [place for place, kind in enumerate(kinds) if cap.test(kind.lowest)]

    def one_die(each: Distribution) -> Distribution:
        parts = halves[each].values()
        return from_weights({tuple(int(k == part) for k in kinds): part.total for part in parts})

    def waiting(counts: tuple[int, ...]) -> int:
        return sum(counts[place] for place in passing)

    start = add_up([(die((0,) * len(kinds)), 1), *((one_die(kind), n) for kind, n in pool)])
    going = {(counts, waiting(counts)): weight for counts, weight in start.weights.items()}
    ended: dict[tuple[int, ...], int] = {}
    throws = one_die(new).weights

    def after_one_more(counts: tuple[int, ...], due: int) -> Iterator[tuple[_Waiting, int]]:
        left = list(counts)
        if cap.replaces:
            left[next(place for place in passing if left[place])] -= 1
        for throw, ways in throws.items():
            after = tuple(map(sum, zip(left, throw, strict=True)))
            yield (after, due - 1 + (0 if cap.once else waiting(throw))), ways

    most = min(cap.most, size(pool)) if cap.once else cap.most
    with limits.Loop(_CAP, range(most + 1)) as turns:
        for turn in turns:
            bits = start.total.bit_length() + turn * new.total.bit_length()
            limits.check(_CAP, memory=(3 * len(going) + 2 * len(ended)) * (300 + bits // 8))
            ended = {counts: weight * new.total for counts, weight in ended.items()}
            following: Counter[_Waiting] = Counter()
            with paced(_CAP, going.items(), len(going)) as states:
                for (counts, due), weight in states:
                    if not due or turn == most:
                        ended[counts] = ended.get(counts, 0) + weight * new.total
                    else:
                        for state, ways in after_one_more(counts, due):
                            following[state] += weight * ways
            if not (going := following):
                break
    return from_weights(ended).then(
        lambda counts: function(merged(list(zip(kinds, counts, strict=True))))
    )


def _extras_are_highest(chains: Chains) -> bool:
    parts = [split(chain.later) for chain, _ in chains]
    alike = all(
        c.first == c.later and not (c.depth is not None and split(c.later)[1]) for c, _ in chains
    )
    if not alike:
        return False
    highest_stop = max(value for stop, _ in parts for value in stop)
    return all(value >= highest_stop for _, go in parts for value in go)


def _without_last(chain: Chain) -> Chain:
    flagged = chain.later.map(lambda roll: (roll[0] if roll[1] else 0, roll[1]))
    return Chain(flagged, flagged, chain.depth)


def drop_endless(chains: Chains, ranks_of: Callable[[int], range], dropped: int) -> Distribution:
    """The sum, less a fixed number of dice, of a pool with no bound on its explosions."""
    count = sum(n for _, n in chains)
    highest = ranks_of(count + dropped).start
    if not highest and dropped <= count and _extras_are_highest(chains):
        # Each die ends on one face that stops, and only such faces are low enough to be dropped.
        lasts = [(from_weights(split(chain.later)[0]), n) for chain, n in chains]
        extras = [(chain_total(_without_last(chain)), n) for chain, n in chains]
        return add_up([(keep_ranks(merged(lasts), range(count - dropped)), 1), *extras])
    if min(_values(chains)) <= 0:
        raise no_exact_method("drop dice that can score nothing")
    return Endless(Dropped(tuple(chains), highest, dropped - highest))


class Dropped(Recipe, frozen=True):
    """The sum of a growing pool of positive dice, less so many of its highest and lowest."""

    chains: tuple[tuple[Chain, int], ...]
    highest_dropped: int
    lowest_dropped: int

    def lowest(self) -> Number:
        whole = add_up([(chain_total(chain), n) for chain, n in self.chains])
        return self.below(whole.lowest + 1).lowest

    def below(self, cap: Number) -> Distribution:
        count = sum(n for _, n in self.chains)
        rising = [min(go) for chain, _ in self.chains if (go := split(chain.later)[1])]
        # With this many explosions, those that are kept reach the cap by themselves.
        enough = max(0, ceil(Fraction(cap) / min(rising, default=1))) + 1
        enough += self.highest_dropped + self.lowest_dropped

        def total(pool: Pool) -> Distribution:
            if size(pool) - count >= enough + count:
                return die(cap)
            ranks = range(self.highest_dropped, size(pool) - self.lowest_dropped)
            return keep_ranks(pool, ranks).capped(cap)

        limited = [
            (chain._replace(depth=enough) if chain.depth is None else chain, n)
            for chain, n in self.chains
        ]
        return settled(limited, total)
