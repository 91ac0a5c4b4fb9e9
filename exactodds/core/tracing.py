"""The reach of a caller's own function, found by passing it limits in place of numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from exactodds.core.reach import ANYTHING, YES_OR_NO, ZERO, Reach, among
from exactodds.core.symbols import Symbols, named


def _forward(operation: Callable[[Reach, Reach], Reach]) -> Callable[[Tracer, Any], Tracer]:
    return lambda self, other: Tracer(operation(self.reach, _of_number(other)))


def _both_ways(operation: Callable[[Reach, Reach], Reach]) -> tuple[Any, Any]:
    return _forward(operation), _forward(lambda own, other: operation(other, own))


class Tracer:
    """A stand-in for any number within a reach. Asking for the number itself raises an error."""

    __slots__ = ("reach",)

    def __init__(self, reach: Reach) -> None:
        self.reach = reach

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)

    def __eq__(self, other: object) -> Any:
        return Tracer(YES_OR_NO)

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__

    def __neg__(self) -> Tracer:
        return Tracer(-self.reach)

    def __abs__(self) -> Tracer:
        return Tracer(abs(self.reach))

    def __bool__(self) -> NoReturn:
        raise TypeError("A tracer has no one value.")

    __hash__ = __repr__ = __bool__


def _of_number(value: object) -> Reach:
    if isinstance(value, int | Fraction):
        return among(value)
    if isinstance(value, Tracer):
        return value.reach
    raise TypeError("Only numbers have a reach.")


def _parts(outcome: object) -> Iterable[object]:
    if isinstance(outcome, Symbols):
        return outcome.values()
    return outcome if isinstance(outcome, tuple) else (outcome,)


def reach_among(outcomes: Iterable[object]) -> Reach:
    """The reach of numbers, tuples of numbers or `Symbols`. Other outcomes have no known reach."""
    parts = [part for outcome in outcomes for part in _parts(outcome)]
    numbers = [part for part in parts if isinstance(part, int | Fraction)]
    return among(*numbers) if numbers and len(numbers) == len(parts) else ANYTHING


def shaped_like(outcome: object, reach: Reach) -> object:
    """An outcome of the same kind, with a tracer for each of its numbers."""
    tracers: tuple[Any, ...] = tuple(Tracer(reach) for _ in _parts(outcome))
    if isinstance(outcome, Symbols):
        return named(tuple(outcome), [tracers])[0]
    return tracers if isinstance(outcome, tuple) else tracers[0]


def traced(function: Callable[..., object], *stand_ins: object) -> Reach:
    """The reach of a function that only does arithmetic. Other functions have no known reach."""
    try:
        result = function(*stand_ins)
        reach = reduce(Reach.either, map(_of_number, _parts(result)))
    except Exception:
        return ANYTHING
    # A symbol that is absent counts 0.
    return reach.either(ZERO) if isinstance(result, Symbols) else reach
