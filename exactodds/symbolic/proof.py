"""Which option wins for every n: a bound past which one term dominates, and a check below it.

The difference between two options is a sum of terms c * n^e * q^n. Each residue of n is taken
apart, which makes the bases positive and undoes Dodge's halving. A difference with no terms is a
tie; any other keeps the sign of its dominant term from some bound on.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import NamedTuple

from exactodds import limits
from exactodds.core.ranking import winners
from exactodds.symbolic import algebra
from exactodds.symbolic.algebra import Complex
from exactodds.symbolic.ranges import Best, Range, compress
from exactodds.symbolic.sequence import ExponentialSum

# How far n is checked when no proof is found, and the furthest that a proof may need it checked.
CHECKED_WITHOUT_PROOF = 100
_FURTHEST_BOUND = 4096
_PERIODS = (1, 2, 3, 4, 6, 12)
_PROVING, _CHECKING = "proving this for every n", "checking every n below the bound"


class Curve(NamedTuple):
    """An option's score: its sequence at n, or at n / 2 rounded up; `exact(n)` asks the engine."""

    sequence: ExponentialSum
    exact: Callable[[int], Fraction]
    halved: bool = False

    @property
    def start(self) -> int:
        return 2 * self.sequence.start - 1 if self.halved else self.sequence.start

    def by_formula(self, n: int) -> Fraction:
        return self.sequence.at(-(-n // 2) if self.halved else n)

    def at(self, n: int) -> Fraction:
        return self.by_formula(n) if n >= self.start else self.exact(n)

    def along(self, period: int, residue: int) -> ExponentialSum:
        if self.halved:
            return self.sequence.along(period // 2, -(-residue // 2))
        return self.sequence.along(period, residue)


class Proof(NamedTuple):
    ranges: tuple[Range, ...]
    # Whether the ranges hold for all n. Proved or not, each n up to `checked_to` was compared.
    proved: bool
    checked_to: int


def prove(curves: Mapping[str, Curve], first: int = 1, *, lowest_wins: bool = False) -> Proof:
    sign = -1 if lowest_wins else 1
    period = _period(list(curves.values()))
    degree = max((len(p) for c in curves.values() for _, p in c.sequence.terms), default=0)
    work = period * len(curves) * degree**2 * (15_000 + 500 * degree)
    limits.check(_PROVING, time=work)
    ends = [
        _winners_in_the_end({k: c.along(period, residue).scaled(sign) for k, c in curves.items()})
        for residue in range(period)
    ]
    found = [end for end in ends if end]
    proved = len(found) == period
    last = period * (max(bound for _, bound in found) + 1) if proved else CHECKED_WITHOUT_PROOF
    last = max(last, first, *(curve.start for curve in curves.values()))
    size = sum(len(p) + 10 for curve in curves.values() for _, p in curve.sequence.terms)
    each = size * (3000 + last * 8 + degree**2)
    with limits.Loop(_CHECKING, range(first, last + 1)[::-1], each=each) as counts:
        bests = {
            n: winners({name: sign * curve.at(n) for name, curve in curves.items()}) for n in counts
        }
    return Proof(compress(bests, [best for best, _ in found] if proved else None), proved, last)


def _period(curves: list[Curve]) -> int:
    """The shortest period over which as many bases as possible become positive."""

    def unsettled(period: int) -> int:
        bases = [
            algebra.power(base, period // 2 if curve.halved else period)
            for curve in curves
            for base, _ in curve.sequence.terms
        ]
        return sum(isinstance(base, Complex) or base < 0 for base in bases)

    scale = 2 if any(curve.halved for curve in curves) else 1
    return min((period * scale for period in _PERIODS), key=unsettled)


def _winners_in_the_end(sequences: Mapping[str, ExponentialSum]) -> tuple[Best, int] | None:
    """The options that are best for every large n, and an n from which they are."""
    sign = cache(_eventual_sign)
    for own in sequences.values():
        leads = [sign(own - other) for other in sequences.values()]
        known = [lead for lead in leads if lead and lead[0] >= 0]
        if len(known) == len(leads):
            tied = tuple(name for name, (lead, _) in zip(sequences, known, strict=True) if not lead)
            return tied, max(bound for _, bound in known)
    return None


def _eventual_sign(sequence: ExponentialSum) -> tuple[int, int] | None:
    """The sign that the sequence keeps, and an n from which it provably does.

    Divided by the dominant term, each term that could oppose it is at most c * n^e * r^n. Once
    they have all stopped growing and total less than 1, they do so for good. In 1 - 3 * n / 2^n
    the second term shrinks from n = 1, and is below 1 by n = 5; so the sign is + from there on.
    """
    if not sequence.terms:
        return 0, 0
    base, polynomial = max(sequence.terms, key=lambda term: (algebra.norm(term[0]), len(term[1])))
    if isinstance(base, Complex) or base < 0:
        return None
    leading, degree = polynomial[-1], len(polynomial) - 1
    opposing = []
    for other, coefficients in sequence.terms:
        swings = isinstance(other, Complex) or other < 0
        sizes = [
            (_root(algebra.norm(c) / leading**2), power - degree)
            for power, c in enumerate(coefficients)
            if c != 0 and (swings or c * leading < 0)
        ]
        if sizes:
            opposing.append((_root(algebra.norm(other) / base**2), sizes))
    n = 1
    while n <= _FURTHEST_BOUND:
        limits.check(_PROVING)
        shrinking = all(Fraction(n + 1, n) ** max(0, s[-1][1]) * r <= 1 for r, s in opposing)
        totals = (r**n * sum(c * Fraction(n) ** e for c, e in sizes) for r, sizes in opposing)
        if shrinking and sum(totals) < 1:
            return (1 if leading > 0 else -1), n
        n += -(-n // 2)
    return None


def _root(square: Fraction) -> Fraction:
    """The square root, rounded up if it is irrational. A root below 1 is never rounded above 1."""
    top, bottom = isqrt(square.numerator), isqrt(square.denominator)
    if top * top == square.numerator and bottom * bottom == square.denominator:
        return Fraction(top, bottom)
    scale = 2**20
    return Fraction(isqrt(square.numerator * scale**2 // square.denominator) + 1, scale)
