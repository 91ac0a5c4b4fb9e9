"""Exact numbers as text. The only place where a number is rounded.

Python refuses to print an integer of over 4,300 digits, and a float cannot hold 1/6^1000, so
all of this is integer arithmetic.
"""

from fractions import Fraction
from math import isqrt
from numbers import Rational
from typing import Any, NamedTuple, TypeAlias, cast

from exactodds.core import backend
from exactodds.errors import ExactOddsError

Number: TypeAlias = int | Fraction

_SHORT_BITS = 2000
# A square root that is no fraction is found to one part in this many.
_ROOT_PRECISION = 10**20


class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


# Fraction copies a Rational's two parts without reducing them again.
Rational.register(_LowestTerms)


def ratio(weight: int, total: int) -> Fraction:
    """weight / total, for a positive total. Python's own gcd is slow on long integers."""
    if total.bit_length() < _SHORT_BITS:
        return Fraction(weight, total)
    common = backend.gcd(weight, total)
    return Fraction(cast(Any, _LowestTerms(weight // common, total // common)))


def square_root(square: Fraction) -> Fraction:
    """Exact if the root is a fraction, and otherwise rounded down."""
    root = isqrt(square.numerator * square.denominator * _ROOT_PRECISION**2)
    return ratio(root, square.denominator * _ROOT_PRECISION)


def simplest(value: Number) -> Number:
    """A whole number as an int."""
    return value.numerator if value.denominator == 1 else value


def unsigned(value: Number) -> Number:
    """abs(), which type checkers cannot follow through a union."""
    return -value if value < 0 else value


def as_number(value: object, what: str) -> Number:
    """An exact number from a caller's argument. A float is read as the decimal that it shows."""
    if type(value) is int:
        return value
    if isinstance(value, Rational):
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float) and value - value == 0:
        return simplest(Fraction(str(value)))
    raise ExactOddsError(f"{what} must be a number, not {value!r:.60}.")


def as_whole(value: object, what: str, least: int | None = 0) -> int:
    number = as_number(value, what)
    if not isinstance(number, int) or (least is not None and number < least):
        floor = "" if least is None else f", {least} or more"
        raise ExactOddsError(f"{what} must be a whole number{floor}, not {brief(number)}.")
    return number


def as_chance(value: object) -> Number:
    chance = as_number(value, "The chance")
    if not 0 <= chance <= 1:
        raise ExactOddsError(f"A chance runs from 0 to 1, so {brief(chance)} is not one.")
    return chance


def _digits(value: int) -> str:
    return str(value) if value.bit_length() < _SHORT_BITS else backend.digits(value)


def exact(value: Number) -> str:
    """In lowest terms: 7/12, 3, -1/6."""
    top = _digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{_digits(value.denominator)}"


def is_plain(value: Number, digits: int = 3) -> bool:
    """Whether a reader takes in the number at a glance: 25/108, but not 15869/1296."""
    return is_short(value, digits) and (value.denominator == 1 or abs(value.numerator) < 10**digits)


def is_short(value: Number, digits: int) -> bool:
    """Whether the denominator has at most so many digits, and the numerator three more."""
    bound = 10**digits
    return bool(value.denominator < bound and abs(value.numerator) < bound * 1000)


def brief(value: Number) -> str:
    """Exact where that is readable, else marked as rounded."""
    return exact(value) if is_short(value, 20) else f"about {scientific(value)}"


def _rounded(value: Number, places: int) -> int:
    """|value| in units of 10^-places, with halves rounded up."""
    top, bottom = abs(value.numerator), value.denominator
    top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
    return int((2 * top + bottom) // (2 * bottom))


def _sign(value: Number) -> str:
    return "-" if value < 0 else ""


def fixed(value: Number, places: int) -> str:
    digits = _digits(_rounded(value, places)).rjust(places + 1, "0")
    return _sign(value) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def _magnitude(value: Number) -> int:
    """The exponent of the leading digit."""
    exponent = (abs(value.numerator).bit_length() - value.denominator.bit_length()) * 30103 // 10**5
    scaled = unsigned(value) / Fraction(10) ** exponent
    while scaled < 1:
        exponent, scaled = exponent - 1, scaled * 10
    while scaled >= 10:
        exponent, scaled = exponent + 1, scaled / 10
    return exponent


def scientific(value: Number, figures: int = 3) -> str:
    exponent = _magnitude(value)
    digits = str(_rounded(value, figures - 1 - exponent))
    exponent += len(digits) - figures
    return f"{_sign(value)}{digits[0]}.{digits[1:figures]}e{exponent:+d}"


def decimal(value: Number, places: int = 2) -> str:
    """Rounded, but never to a false zero."""
    if unsigned(value) >= 10**15:
        return scientific(value, 6)
    if value.denominator == 1:
        return exact(value)
    if _rounded(value, places):
        return fixed(value, places)
    return fixed(value, 1 - _magnitude(value)) if _rounded(value, 4) else scientific(value)


def supported(value: Number, error: Number) -> str:
    """With the decimals of which the last is out by at most half, if the value is by `error`."""
    places = min(max(_magnitude(Fraction(1, 2) / error), 0), 12) if error else 12
    return fixed(value, places) if _rounded(value, places) else "0"


def significant(value: Number, figures: int = 12) -> str:
    """For a spreadsheet: never a false 0 or 1."""
    if value.denominator == 1 and unsigned(value) < 10**15:
        return exact(value)
    exponent = _magnitude(value)
    if not -5 <= exponent < figures - 1:
        return scientific(value, figures)
    text = fixed(value, figures - 1 - exponent).rstrip("0").rstrip(".")
    return "0." + "9" * figures if text == "1" and value < 1 else text


def percent(chance: Number, places: int = 2) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    units = _rounded(chance * 100, places)
    if units == 100 * 10**places:
        return f">{fixed(100 - Fraction(1, 10**places), places)}%"
    if units == 0:
        return f"<{fixed(Fraction(1, 10**places), places)}%"
    return f"{fixed(chance * 100, places)}%"
