"""A part of a result that is worked out only when it is wanted."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from exactodds import limits

T = TypeVar("T")


class Later(Generic[T]):
    """A value that is worked out when it is first called for, or pickled."""

    def __init__(self, work: Callable[[], T] | None, found: Sequence[T] = ()) -> None:
        self._work, self._found, self._allowance = work, found, limits.in_force()

    def __call__(self) -> T:
        if self._work:
            with limits.resumed(self._allowance):
                self._found, self._work = [self._work()], None
        return self._found[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Later, (None, [self()])
