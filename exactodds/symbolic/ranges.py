"""The winners at each n, told as a few ranges."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

Best: TypeAlias = tuple[str, ...]


class Range(NamedTuple):
    """n = start, start + step, ... up to and including `stop`, or without end if that is None."""

    start: int
    stop: int | None
    step: int
    best: Best

    def holds(self, n: int) -> bool:
        inside = n >= self.start and (self.stop is None or n <= self.stop)
        return inside and (n - self.start) % self.step == 0


def best_at(ranges: Iterable[Range], n: int) -> Best | None:
    return next((each.best for each in ranges if each.holds(n)), None)


def compress(bests: Mapping[int, Best], cycle: Sequence[Best] | None) -> tuple[Range, ...]:
    """The winners as ranges. Beyond `bests` the winners are cycle[n % len(cycle)], if known."""
    left, ranges = dict(bests), []
    if cycle:
        size = len(cycle)
        step = next(p for p in range(1, size + 1) if not size % p and cycle[p:] == cycle[:-p])
        for start in range(max(bests) + 1, max(bests) + 1 + step):
            best = cycle[start % size]
            while left.get(start - step) == best:
                start -= step
                del left[start]
            ranges.append(Range(start, None, step, best))
    while left:
        start = min(left)
        plain, alternate = _run(left, start, 1), _run(left, start, 2)
        run = alternate if len(plain) == 1 and len(alternate) > 2 else plain
        ranges.append(Range(start, run[-1], run.step, left[start]))
        for n in run:
            del left[n]
    return tuple(sorted(ranges, key=lambda each: each.start))


def _run(left: Mapping[int, Best], start: int, step: int) -> range:
    """Every step-th n that has the winners of `start`, until an n in between has them too."""
    stop, best = start, left[start]
    while left.get(stop + step) == best and (step == 1 or left.get(stop + 1) != best):
        stop += step
    return range(start, stop + 1, step)
