"""Saying where in a file a refusal arose."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactodds.errors import ExactOddsError


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put `place`, which names a file or a part of one, before any refusal raised inside."""
    try:
        yield
    except ExactOddsError as error:
        raise error.after(f"{place}: ") from None
