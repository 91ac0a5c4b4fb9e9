"""The shape of every closed form in n: a sum of terms p(n) * q^n."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from exactodds.core.numerals import Number
from exactodds.symbolic import algebra
from exactodds.symbolic.algebra import Complex, Polynomial, Scalar


@dataclass(frozen=True)
class ExponentialSum:
    """The real part of the sum of polynomial(n) * base^n, for n from `start`.

    The chance of a 6 on n dice, 1 - (5/6)^n, has the terms (1, (1,)) and (5/6, (-1,)).

    `of` leaves only one way to write each sequence, so a sequence built with `of` is zero for all
    large n only if it has no terms.
    """

    terms: tuple[tuple[Scalar, Polynomial], ...] = ()
    start: int = 0

    @staticmethod
    def of(terms: Iterable[tuple[Scalar, Polynomial]], start: int = 0) -> "ExponentialSum":
        merged: dict[Scalar, Polynomial] = {}
        for base, polynomial in terms:
            if not isinstance(base, Complex):
                polynomial = tuple(coefficient.real for coefficient in polynomial)
            elif base.part < 0:
                base, polynomial = base.conjugate(), tuple(c.conjugate() for c in polynomial)
            merged[base] = algebra.plus(merged.get(base, ()), polynomial)
        kept = [term for term in merged.items() if term[1]]
        kept.sort(key=lambda term: (-algebra.norm(term[0]), -term[0].real))
        return ExponentialSum(tuple(kept), start)

    @staticmethod
    def constant(value: Number) -> "ExponentialSum":
        return ExponentialSum.of([(1, (value,))])

    @staticmethod
    def total(parts: Iterable["ExponentialSum"]) -> "ExponentialSum":
        listed = list(parts)
        start = max((part.start for part in listed), default=0)
        return ExponentialSum.of((term for part in listed for term in part.terms), start)

    def __sub__(self, other: "ExponentialSum") -> "ExponentialSum":
        return ExponentialSum.total([self, other.scaled(-1)])

    def __mul__(self, other: "ExponentialSum") -> "ExponentialSum":
        """The product, where at least one factor has only real bases."""
        terms = [(a * b, algebra.times(p, q)) for a, p in self.terms for b, q in other.terms]
        return ExponentialSum.of(terms, max(self.start, other.start))

    @property
    def is_polynomial(self) -> bool:
        return all(base == 1 for base, _ in self.terms)

    @property
    def has_complex_base(self) -> bool:
        return any(isinstance(base, Complex) for base, _ in self.terms)

    def scaled(self, factor: Number) -> "ExponentialSum":
        terms = [(base, algebra.scaled(p, factor)) for base, p in self.terms]
        return ExponentialSum.of(terms, self.start)

    def along(self, step: int, offset: int) -> "ExponentialSum":
        """The sequence whose m-th value is this one's at step * m + offset."""
        terms = [
            (
                algebra.power(base, step),
                algebra.scaled(algebra.composed(p, (offset, step)), algebra.power(base, offset)),
            )
            for base, p in self.terms
        ]
        return ExponentialSum.of(terms, -((offset - self.start) // step))

    def from_(self, start: int) -> "ExponentialSum":
        return ExponentialSum(self.terms, start)

    def at(self, n: int) -> Fraction:
        values = (algebra.value_at(p, n) * algebra.power(base, n) for base, p in self.terms)
        return sum((value.real for value in values), Fraction(0))


def limit_of_ratio(top: ExponentialSum, bottom: ExponentialSum) -> Fraction | None:
    """The limit of top / bottom as n grows; None unless the leading terms plainly give one."""
    base, polynomial = bottom.terms[0]
    size = (algebra.norm(base), len(polynomial))
    rivals = [term for term in bottom.terms if (algebra.norm(term[0]), len(term[1])) >= size]
    leading = [term for term in top.terms if (algebra.norm(term[0]), len(term[1])) >= size]
    if isinstance(base, Complex) or len(rivals) > 1:
        return None
    if not leading:
        return Fraction(0)
    if [(term[0], len(term[1])) for term in leading] != [(base, len(polynomial))]:
        return None
    return Fraction(leading[0][1][-1]) / Fraction(polynomial[-1])
