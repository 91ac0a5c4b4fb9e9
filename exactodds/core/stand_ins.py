"""As much of flint as the project uses, under flint's names, in Python's own integers.

A step that would not be quick asks for flint instead: see `backend`.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import zip_longest
from operator import add

from exactodds import limits

# The limit on one step, by estimates made for native code. WebAssembly is a few times slower.
_LONGEST_STEP = 300 * limits.MILLISECOND
# Python can be set to refuse to print an integer of over 640 digits.
_PRINTABLE_BITS = 2000


def flint_needed() -> ModuleNotFoundError:
    return ModuleNotFoundError("Work of this size needs python-flint: install it.", name="flint")


def _check(time: int) -> None:
    if time > _LONGEST_STEP:
        raise flint_needed()


class Poly:
    """A polynomial in one variable, as its coefficients from the constant up."""

    __slots__ = ("_terms",)

    def __init__(self, coefficients: Iterable[int] = ()) -> None:
        self._terms = terms = list(coefficients)
        while terms and not terms[-1]:
            terms.pop()

    def coeffs(self) -> list[int]:
        return self._terms.copy()

    def __getitem__(self, exponent: int) -> int:
        return self._terms[exponent] if 0 <= exponent < len(self._terms) else 0

    def left_shift(self, places: int) -> "Poly":
        return Poly([0] * places + self._terms)

    def right_shift(self, places: int) -> "Poly":
        return Poly(self._terms[places:])

    def truncate(self, length: int) -> "Poly":
        return Poly(self._terms[:length])

    def __add__(self, other: "Poly | int") -> "Poly":
        terms = other._terms if isinstance(other, Poly) else [other]
        return Poly([a + b for a, b in zip_longest(self._terms, terms, fillvalue=0)])

    def __sub__(self, other: "Poly | int") -> "Poly":
        return self + other * -1

    def __mul__(self, other: "Poly | int") -> "Poly":
        return Poly(_product(self._terms, other._terms if isinstance(other, Poly) else [other]))

    def __truediv__(self, divisor: int) -> "Poly":
        """The quotient by a number that divides every coefficient."""
        return Poly([term // divisor for term in self.coeffs()])

    def degree(self) -> int:
        return len(self.coeffs()) - 1

    def mul_low(self, other: "Poly", length: int) -> "Poly":
        return Poly(_product(self._terms[:length], other._terms[:length])[:length])

    def __pow__(self, count: int) -> "Poly":
        return self.pow_trunc(count, len(self._terms) * count + 1)

    def pow_trunc(self, count: int, length: int) -> "Poly":
        power = Poly([1])
        for bit in f"{count:b}":
            power = power.mul_low(power, length)
            if bit == "1":
                power = power.mul_low(self, length)
        return power

    def __call__(self, inner: "Poly | int") -> "Poly | int":
        if isinstance(inner, int):
            return reduce(lambda value, term: value * inner + term, reversed(self._terms), 0)
        value = Poly()
        for exponent, term in reversed(list(enumerate(self._terms))):
            value = Poly(_product(value._terms, inner._terms, to_come=exponent)) + term
        return value


def _product(first: list[int], second: list[int], to_come: int = 0) -> list[int]:
    """Kronecker substitution: with x a number wider than any coefficient, one product does it all.

    At x = 100, (1 + 2x)(3 + 4x) is 201 * 403 = 8 10 03, which reads as 3 + 10x + 8x^2.
    `to_come` is the number of products, no smaller, that are known to follow.
    """
    short, long = sorted((first, second), key=len)
    if not short:
        return []
    bits = [max(map(int.bit_length, terms)) for terms in (short, long)]
    if len(short) == 1:
        _check((1 + to_come) * len(long) * limits.product_time(*bits))
        return [short[0] * term for term in long]
    width = (sum(bits) + len(short).bit_length()) // 8 + 1
    length = len(short) + len(long) - 1
    # Karatsuba's method takes three times as long for operands of twice the length.
    doublings = (len(short) * width).bit_length()
    _check((1 + to_come) * (length * 300 + len(long) * width * 3**doublings // 2**doublings))
    # Each place holds its coefficient plus `half`, so that a negative one borrows from no other.
    half = 1 << (8 * width - 1)

    def halves(places: int) -> int:
        return int.from_bytes(half.to_bytes(width, "little") * places, "little")

    def packed(terms: list[int]) -> int:
        places = b"".join([(term + half).to_bytes(width, "little") for term in terms])
        return int.from_bytes(places, "little") - halves(len(terms))

    whole = (packed(short) * packed(long) + halves(length)).to_bytes(length * width, "little")
    starts = range(0, len(whole), width)
    return [int.from_bytes(whole[start : start + width], "little") - half for start in starts]


class SparsePoly:
    """A polynomial in any number of variables, as each tuple of exponents and its weight."""

    __slots__ = ("_terms",)

    def __init__(self, terms: dict[tuple[int, ...], int]) -> None:
        self._terms = terms

    @classmethod
    def from_dict(cls, terms: dict[tuple[int, ...], int]) -> "SparsePoly":
        return cls({exponents: weight for exponents, weight in terms.items() if weight})

    def __len__(self) -> int:
        return len(self._terms)

    def monoms(self) -> list[tuple[int, ...]]:
        return sorted(self._terms, reverse=True)

    def coeffs(self) -> list[int]:
        return [self._terms[exponents] for exponents in self.monoms()]

    def __add__(self, other: "SparsePoly") -> "SparsePoly":
        terms = self._terms.copy()
        for exponents, weight in other._terms.items():
            terms[exponents] = terms.get(exponents, 0) + weight
        return SparsePoly(terms)

    def __mul__(self, other: "SparsePoly") -> "SparsePoly":
        _check(self._product_time(other))
        terms: dict[tuple[int, ...], int] = {}
        for own, weight in self._terms.items():
            for others, factor in other._terms.items():
                exponents = tuple(map(add, own, others))
                terms[exponents] = terms.get(exponents, 0) + weight * factor
        return SparsePoly(terms)

    def __pow__(self, count: int) -> "SparsePoly":
        power = SparsePoly({(0,) * len(next(iter(self._terms))): 1})
        for left in range(count, 0, -1):
            _check(left * power._product_time(self))
            power *= self
        return power

    def _product_time(self, other: "SparsePoly") -> int:
        bits = [max(poly._terms.values(), default=0).bit_length() for poly in (self, other)]
        return len(self) * len(other) * (250 + limits.product_time(*bits))


def gcd(first: int, second: int) -> int:
    _check(limits.gcd_time(min(first.bit_length(), second.bit_length())))
    return math.gcd(first, second)


def digits(value: int) -> str:
    bits = value.bit_length()
    if bits < _PRINTABLE_BITS:
        return str(value)
    _check(limits.product_time(bits, bits))
    places = bits * 3 // 20  # About half of them.
    high, low = divmod(abs(value), 10**places)
    return "-" * (value < 0) + digits(high) + digits(low).zfill(places)


def solve(matrix: Sequence[Sequence[int]], right: Sequence[int | Fraction]) -> list[Fraction]:
    """Gaussian elimination. A row holds only what is not zero, as a state leads to few others."""
    size, spent = len(matrix), 0
    waiting = [
        {column: Fraction(value) for column, value in enumerate([*row, last]) if value}
        for row, last in zip(matrix, right, strict=True)
    ]
    pivots = []
    for column in range(size):
        place = next((place for place, row in enumerate(waiting) if column in row), None)
        if place is None:
            raise ZeroDivisionError("singular matrix")
        pivot = waiting.pop(place)
        leading = pivot.pop(column)
        pivot = {later: value / leading for later, value in pivot.items()}
        pivots.append(pivot)
        rows = [row for row in waiting if column in row]
        bits = max((value.denominator.bit_length() for value in pivot.values()), default=0)
        spent += (len(rows) + 2) * len(pivot) * (3000 + 10 * bits + limits.gcd_time(bits))
        _check(spent)
        for row in rows:
            factor = row.pop(column)
            for later, value in pivot.items():
                row[later] = row.get(later, 0) - factor * value
                if not row[later]:
                    del row[later]
    solved: dict[int, Fraction] = {}
    for column, pivot in reversed(list(enumerate(pivots))):
        last = pivot.pop(size, Fraction(0))
        solved[column] = last - sum(value * solved[later] for later, value in pivot.items())
    return [solved[column] for column in range(size)]
