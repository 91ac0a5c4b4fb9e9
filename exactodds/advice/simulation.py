"""A reason to believe an answer: roll the dice literally, and test the fit."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol

from exactodds import limits
from exactodds.core.distribution import Distribution
from exactodds.core.extent import listing
from exactodds.core.numerals import Number
from exactodds.notation.roller import Roller

if TYPE_CHECKING:
    from exactodds.advice.best_play import BestPlay

# The chi-squared test wants at least this many rolls expected in each class.
_LEAST_EXPECTED = 5


class Simulation(NamedTuple):
    exact: Distribution
    observed: Counter[Number]
    seed: int
    # The test's figures are floats, being no part of the answer. None if the rolls are too few.
    statistic: float | None
    p_value: float | None


class Rollable(Protocol):
    @property
    def depth(self) -> int | None: ...

    def distribution(self) -> Distribution: ...

    def roller(self, random: Random, roller: Roller) -> Callable[[], Number]: ...


def simulate(
    query: Rollable, rolls: int, seed: int | None, tick: Callable[[], None] = lambda: None
) -> Simulation:
    limits.check("this many rolls", time=rolls * 3 * limits.MICROSECOND)
    exact = query.distribution()
    seed = Random().getrandbits(20) if seed is None else seed
    random = Random(seed)
    roller = Roller(random, exact.cutoff.depth if exact.cutoff else query.depth)
    roll, observed = query.roller(random, roller), Counter[Number]()
    with limits.Loop("this many rolls", range(1, rolls + 1)) as turns:
        for done in turns:
            observed[roll()] += 1
            if done.bit_count() == 1:
                limits.check("this many rolls", time=roller.steps * rolls // done * 1500)
            tick()
    return Simulation(exact, observed, seed, *_fit(exact, observed))


class CheckedPlay(NamedTuple):
    play: "BestPlay"
    simulation: Simulation


def _fit(exact: Distribution, observed: Counter[Number]) -> tuple[float | None, float | None]:
    from scipy.stats import chisquare

    rolls = observed.total()
    finite = listing(exact, lambda _: max(observed) + 1).roll
    if any(value not in finite.weights for value in observed):
        return None, 0.0
    edges, weights = [], [0]
    for value, weight in finite.weights.items():
        weights[-1] += weight
        if weights[-1] * rolls >= _LEAST_EXPECTED * finite.total:
            edges.append(value)
            weights.append(0)
    if len(edges) < 2:
        return (0.0, 1.0) if len(finite.weights) == 1 else (None, None)
    rest = weights.pop()
    weights[-1] += rest
    seen = [0] * len(weights)
    for value, count in observed.items():
        seen[bisect_left(edges, value, hi=len(edges) - 1)] += count
    expected = [float(Fraction(weight * rolls, finite.total)) for weight in weights]
    result = chisquare(seen, expected)
    return float(result.statistic), float(result.pvalue)
