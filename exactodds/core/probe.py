"""Finding out where a function stops telling a roll's high values apart.

The function is called on a stand-in for "any value from here up". `lambda v: v >= 10` asks a
stand-in from 2 about 10, which it cannot answer, so the next one starts from 11, and can.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exactodds import limits
from exactodds.core.numerals import Number, as_number

# How far above the start real values are tried, for a function that saw through the stand-in.
_SPOT_CHECKS = (0, 1, 2, 11, 100, 10**18 + 1)


def settling(
    function: Callable[[Any], Any], start: Number, *, downward: bool = False
) -> tuple[Number, Any] | None:
    """A value from which the function stays the same, and what it gives; None if not certain."""
    sign = -1 if downward else 1
    for _ in range(limits.NESTING):
        stand_in = _AnyValueFrom(start, sign)
        try:
            beyond = function(stand_in)
            hash(beyond)
        except (TypeError, AttributeError, _Undecided):
            stand_in.is_misused = True
        # Read from the stand-in, as the function may have caught the exception.
        if stand_in.needs is not None:
            start = stand_in.needs
        elif stand_in.is_misused or any(
            function(start + sign * up) != beyond for up in _SPOT_CHECKS
        ):
            return None
        else:
            return start, beyond
    return None


class _Undecided(Exception):
    pass


class _AnyValueFrom:
    """A stand-in for every value from `start` up (down if `sign` is -1), which only compares."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, start: Number, sign: int) -> None:
        self._start, self._sign = start, sign
        self.needs: Number | None = None
        self.is_misused = False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # isinstance() asks this, and a real value would answer otherwise.
        self.is_misused = True
        return _AnyValueFrom

    def _exceeds(self, other: object) -> bool:
        if not isinstance(other, int | Fraction | float):
            raise TypeError
        if isinstance(other, Fraction):
            # A Fraction on the left has just asked for the type, only to hand the test over.
            self.is_misused = False
        if other * self._sign >= self._start * self._sign:
            self.needs = as_number(other, "The target") + self._sign
            raise _Undecided
        return self._sign > 0

    def _falls_short(self, other: object) -> bool:
        return not self._exceeds(other)

    def __eq__(self, other: object) -> bool:
        self._exceeds(other)
        return False

    def __bool__(self) -> bool:
        return self != 0

    def __repr__(self) -> str:
        raise TypeError

    __gt__ = __ge__ = _exceeds
    __lt__ = __le__ = _falls_short
