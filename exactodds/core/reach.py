"""What is proven about the size of a roll, and from that, how far a bounded mean can be out.

A roll with no top is no larger than `scale * T ** degree`, where T is a time to wait with mean 1,
in this sense: the mean of `(|roll| / scale) ** (m / degree)` is at most m! for every whole m from
`degree` up. By Minkowski's inequality the scales of a sum add. By Hölder's, those of a product
multiply and its degrees add. Neither needs the rolls to be independent.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor, inf
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from exactodds.core.numerals import Number

# The only floats are the two infinities.
End: TypeAlias = int | Fraction | float

# An end or a scale past these is let go, so that no number here grows long.
_FAR, _VAST, _HIGHEST_POWER = 10**30, 10**300, 1000
_SCALE_PARTS = 2**20


class Reach(Struct, frozen=True):
    """Limits that may be too wide, and are never too narrow. With no `scale`, nothing is proven.

    The reach of `Symbols` or of a tuple holds for each of its parts.
    """

    least: End = -inf
    most: End = inf
    is_whole: bool = False
    scale: Fraction | None = None
    degree: int = 0

    @property
    def is_proven(self) -> bool:
        return self.scale is not None

    def __add__(self, other: Reach) -> Reach:
        return self._beside(other, self.least + other.least, self.most + other.most)

    def __neg__(self) -> Reach:
        return replace(self, least=-self.most, most=-self.least)

    def __sub__(self, other: Reach) -> Reach:
        return self + -other

    def __abs__(self) -> Reach:
        least = max(self.least, -self.most, 0)
        return replace(self, least=least, most=max(self.most, -self.least))

    def __mul__(self, other: Reach) -> Reach:
        """The reach of a product, and also of the sum of so many separate rolls of `other`."""
        ends = [_product(a, b) for a in (self.least, self.most) for b in (other.least, other.most)]
        scale = None if self.scale is None or other.scale is None else self.scale * other.scale
        is_whole = self.is_whole and other.is_whole
        return _made(min(ends), max(ends), is_whole, scale, self.degree + other.degree)

    def __truediv__(self, other: Reach) -> Reach:
        if other.least > 0 or other.most < 0:
            low, high = (
                0 if e in (-inf, inf) else 1 / Fraction(e) for e in (other.most, other.least)
            )
            return self * _made(low, high, False)
        # A division by zero has no result, so a whole divisor is at least 1 in size.
        sign = _made(-(other.least < 0), int(other.most > 0), False)
        return self * sign if other.is_whole else ANYTHING

    def __floordiv__(self, other: Reach) -> Reach:
        return (self / other).rounded()

    def __mod__(self, other: Reach) -> Reach:
        return replace(other.or_zero(), is_whole=self.is_whole and other.is_whole)

    def __pow__(self, power: Reach) -> Reach:
        result = ONE
        for base, most in ((self, power.most), (ONE / self, -power.least)):
            if most > 0:
                result = result.either(base._raised(most))
        return result

    def _raised(self, most: End) -> Reach:
        """The reach of the roll raised to any whole power from 1 to `most`."""
        least, size = (0 if self.least >= 0 else -inf), abs(self).most
        if size <= 1:
            return _made(max(least, -1), 1, self.is_whole)
        if self.scale is None or most > _HIGHEST_POWER:
            return ANYTHING
        times = ceil(most)
        # With no top, each lower power adds to the scale of the highest.
        scale = max(self.scale, Fraction(1)) ** times + 1
        top = size if size == inf else Fraction(size) ** times
        return _made(max(least, -top), top, self.is_whole, scale, self.degree * times)

    def rounded(self) -> Reach:
        """The reach of the roll rounded up or down to a whole number."""
        least = self.least if self.least == -inf else floor(self.least)
        most = self.most if self.most == inf else ceil(self.most)
        return replace(self._beside(ONE, least, most), is_whole=True)

    def either(self, other: Reach) -> Reach:
        """The reach of a choice between two rolls, however the choice is made."""
        return self._beside(other, min(self.least, other.least), max(self.most, other.most))

    def higher(self, other: Reach) -> Reach:
        return self._beside(other, max(self.least, other.least), max(self.most, other.most))

    def lower(self, other: Reach) -> Reach:
        return -(-self).higher(-other)

    def or_zero(self) -> Reach:
        return self.either(ZERO)

    def _beside(self, other: Reach, least: End, most: End) -> Reach:
        """The reach of a roll that is no larger than the sizes of these two added together."""
        scale = None if self.scale is None or other.scale is None else self.scale + other.scale
        is_whole = self.is_whole and other.is_whole
        return _made(least, most, is_whole, scale, max(self.degree, other.degree))

    def error(self, beyond: Fraction, power: int = 1) -> Fraction | None:
        """The most by which the mean of a power changes, if the roll changes with this chance.

        By Hölder's inequality the rolls that change add at most `beyond ** (1 - 1/p)` times the
        p-norm. With m = p * degree, that norm is at most `scale * (m / 2) ** degree` once m is 6;
        and once m is log2(1 / beyond), `beyond ** (-1/p)` is at most `2 ** degree`.
        """
        if self.scale is None:
            return None
        if power == 1 and self.most - self.least < inf:
            return beyond * Fraction(self.most - self.least)
        degree = self.degree * power
        m = max(ceil(1 / beyond).bit_length() if beyond else 0, 6) + degree
        signs = 2 if power % 2 and self.least < 0 else 1
        return Fraction(signs * self.scale**power * m**degree * beyond)


def _product(a: End, b: End) -> End:
    if not a or not b:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b


def _made(
    least: End, most: End, is_whole: bool, scale: Fraction | None = None, degree: int = 0
) -> Reach:
    if least > -inf and most < inf:
        scale, degree = Fraction(max(most, -least)), 0
    if scale is None or scale > _VAST or degree > _HIGHEST_POWER:
        scale, degree = None, 0
    else:
        scale = Fraction(ceil(scale * _SCALE_PARTS), _SCALE_PARTS)
    least, most = (min(least, _FAR) if least > -_FAR else -inf), max(most, -_FAR)
    return Reach(least, most if most < _FAR else inf, is_whole, scale, degree)


def among(*values: Number) -> Reach:
    """The reach of a roll that has only these outcomes."""
    return _made(min(values), max(values), all(value.denominator == 1 for value in values))


def run_of_dice(again: Fraction) -> Reach:
    """How many dice are thrown, if each sets off another with at most this chance.

    The m-th moment of that number is an Eulerian polynomial, at most m!, over (1 - again) ** m.
    """
    if not again:
        return ONE
    return _made(1, inf, True, 1 / (1 - again) if again < 1 else None, 1)


ANYTHING = Reach()
ZERO, ONE, YES_OR_NO = among(0), among(1), among(0, 1)
