"""The clock, for loops whose turns are too quick to look at it every time."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, islice
from typing import TypeVar

from exactodds import limits

T = TypeVar("T")

# The turns of ordinary work between looks at the clock. A shorter loop is not paced at all.
BATCH = 64


def paced(what: str, items: Iterable[T], count: int) -> AbstractContextManager[Iterable[T]]:
    """A `limits.Loop` over `count` items, a batch to a turn."""
    return nullcontext(items) if count <= BATCH else _in_batches(what, iter(items), count)


@contextmanager
def _in_batches(what: str, items: Iterator[T], count: int) -> Iterator[Iterable[T]]:
    with limits.Loop(what, range(0, count, BATCH)) as batches:
        yield chain.from_iterable(islice(items, BATCH) for _ in batches)
