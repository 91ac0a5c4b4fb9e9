"""The three kinds of value: numbers, sequences and pools. A die is a pool of one."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.anydice.output import Depth
from exactodds.core.distribution import Distribution, add_up, from_table, table_of
from exactodds.errors import ExactOddsError, TooLargeError

# A setting that can cut a roll short, and its value.
Cause: TypeAlias = tuple[Depth, int]
# None is the empty die.
Die: TypeAlias = Distribution | None

TOO_LONG: int = 10**limits.NUMBER_DIGITS


class MistakeError(ExactOddsError):
    """A fault in the program, which has yet to be given its line and column."""


class Spared(NamedTuple):
    """The rolls of a die that never reach a depth: their chance, and the die that they make.

    At an explode depth of 1, an exploding d2 is spared unless it shows 2 twice. So the chance is
    3/4, and the die is d{1, 1, 3}. The die is needed because a function that is given the total may
    roll more dice for some totals than for others.
    """

    chance: Fraction
    die: Die
    endless: str | None = None


_NOTHING_SPARED: Mapping[Cause, Spared] = {}


class Pool:
    """So many like dice. `spared` describes one of them, for each depth that it can reach.

    Pools are equal only if they are the same object, which makes them quick keys.
    """

    __slots__ = ("__weakref__", "count", "die", "is_counted", "spared", "total")

    def __init__(
        self, die: Die, count: int = 1, spared: Mapping[Cause, Spared] | None = None
    ) -> None:
        self.die, self.count, self.spared = die, count, spared or _NOTHING_SPARED
        # The sum, once it has been asked for.
        self.total: Pool | None = None
        # Whether the pool has been counted against the limit on memory.
        self.is_counted = False

    def summed(self) -> "Pool":
        """The total, as one die."""
        if self.count == 1:
            return self
        if self.total is None:
            self.total = lifted(_total, self) if self.spared else Pool(_total(self))
        return self.total

    def sparing(self, cause: Cause) -> "Pool":
        """The pool, given that none of its dice reaches this depth."""
        return Pool(self.spared[cause].die, self.count) if cause in self.spared else self


Value: TypeAlias = int | tuple[int, ...] | Pool

EMPTY = Pool(None)


def _total(pool: Pool) -> Die:
    return None if pool.die is None else add_up([(pool.die, pool.count)])


def lifted(operation: Callable[..., Die], *pools: Pool) -> Pool:
    """The die that an operation makes from one roll of each pool, with what each depth spares."""
    for pool in pools:
        if pool.spared:
            break
    else:
        return Pool(operation(*pools))
    spared = {}
    for cause in causes_in(*pools):
        chance = chance_spared(cause, *pools)
        die = operation(*[pool.sparing(cause) for pool in pools]) if chance else None
        spared[cause] = Spared(chance, die, endless_form(cause, *pools))
    return Pool(operation(*pools), 1, spared)


def causes_in(*pools: Pool) -> set[Cause]:
    return {cause for pool in pools for cause in pool.spared}


def chance_spared(cause: Cause, *pools: Pool) -> Fraction:
    """The chance that no die of these pools reaches the depth."""
    chance = Fraction(1)
    for pool in pools:
        if own := pool.spared.get(cause):
            bits = (own.chance.denominator.bit_length() - 1) * pool.count
            limits.check("the chance of reaching a depth", time=limits.gcd_time(bits))
            chance *= own.chance**pool.count
    return chance


def endless_form(cause: Cause, *pools: Pool) -> str | None:
    forms = (pool.spared[cause].endless for pool in pools if cause in pool.spared)
    return next(filter(None, forms), None)


def cut_short(value: Value, causes: frozenset[Cause]) -> Pool:
    """A value as a die that is certain to have reached these depths."""
    pool = as_pool(value).summed()
    cuts = {cause: Spared(Fraction(0), None, endless_form(cause, pool)) for cause in causes}
    return Pool(pool.die, 1, {**pool.spared, **cuts})


def constant(number: int) -> Distribution:
    return from_table((number,), (1,), 1)


def from_counts(weights: Mapping[int, int]) -> Die:
    faces = sorted(weights)
    ordered = list(map(weights.__getitem__, faces))
    return from_table(faces, ordered, sum(ordered)) if faces else None


def faces_of(pool: Pool) -> tuple[int, ...]:
    """The totals that a pool can show, lowest first."""
    die = pool.summed().die
    return () if die is None else tuple(table_of(die)[0])


def as_pool(value: Value) -> Pool:
    """A pool as it is, and anything else as a die that always shows its total."""
    return value if isinstance(value, Pool) else Pool(constant(total_of(value)))


def total_of(value: int | tuple[int, ...]) -> int:
    return value if isinstance(value, int) else sum(value)


def as_number(value: Value, role: str) -> int:
    if isinstance(value, Pool):
        raise needs_a_number(role)
    return total_of(value)


def needs_a_number(role: str) -> MistakeError:
    return MistakeError(
        f"{role} must be a number, but this is a die.",
        "Pass the die to a function whose parameter is marked :n, which runs once for each "
        "result, as in: function: test ROLL:n { if ROLL > 3 { result: 1 } result: 0 } "
        "output [test d6]",
    )


def too_long() -> TooLargeError:
    return TooLargeError(
        f"Too large: a number would have more than {limits.NUMBER_DIGITS:,} digits.",
        "Use smaller numbers.",
    )
