"""AnyDice programs, run by us and by dyceum in its exact mode, turn about in one process."""

import gc
import json
import signal
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple, TypeAlias

from dyceum import anydice as dyceum

from benchmarks.anydice_programs import PROGRAMS
from exactodds import ExactOddsError
from exactodds.anydice import running

# Each output's name, and the weight of each of its results.
Outputs: TypeAlias = list[tuple[str, Mapping[int, int]]]

_SLOW_SECONDS = 5
# Run before any is timed, so that neither side is charged for loading its parser and modules.
_WARM_UP = """function: warm A:n B:s { result: A + 1@B }
loop N over {2..3} { output [warm d2 Nd3] + [highest 2 of 3d[explode d3]] * [count 1 in 2d3] }"""


class Run(NamedTuple):
    seconds: float
    # None if the side refused the program or ran out of time.
    outputs: Outputs | None


class _OutOfTime(BaseException):
    """No side's `except Exception` catches this."""


def _ours(program: str) -> Outputs | None:
    try:
        outputs = running.run(program)
    except ExactOddsError:
        return None
    return [(name, {} if roll is None else roll.weights) for name, roll, _ in outputs]


def _peers(program: str) -> Outputs | None:
    settings = dyceum.Settings()
    settings.set("dyceum: calculation precision", "exact")
    try:
        return list(dyceum.run(program, settings=settings))
    except Exception:
        # The peer has no one error for a program that it refuses.
        return None


def _stop(*_: object) -> None:
    raise _OutOfTime


def _timed(side: Callable[[str], Outputs | None], program: str, cap: int) -> Run:
    signal.signal(signal.SIGPROF, _stop)
    signal.setitimer(signal.ITIMER_PROF, cap)
    start = time.thread_time()
    try:
        outputs = side(program)
    except _OutOfTime:
        outputs = None
    seconds = time.thread_time() - start
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Run(seconds, outputs if seconds <= cap else None)


def _chances(outputs: Outputs) -> list[tuple[str, dict[int, Fraction]]]:
    totals = [sum(weights.values()) for _, weights in outputs]
    return [
        (name, {result: Fraction(weight, total) for result, weight in weights.items() if weight})
        for (name, weights), total in zip(outputs, totals, strict=True)
    ]


def _sets(path: str | None, sample: int | None) -> dict[str, list[str]]:
    if path is None:
        return {"ours": list(PROGRAMS)}
    sets: dict[str, list[str]] = {}
    for line in Path(path).read_bytes().splitlines():
        record = json.loads(line)
        sets.setdefault(record["set"], []).append(record["program"])
    sets.pop("broken", None)
    return {
        name: Random(0).sample(programs, min(sample, len(programs))) if sample else programs
        for name, programs in sets.items()
    }


def _row(name: str, count: int, times: list[tuple[float, float]]) -> str:
    """`times` are ours and the peer's, for the programs on which the two agree."""
    if not times:
        return f"| {name} | {count:,} | 0 | - | - | - | - | - |"
    ours, peers = map(sum, zip(*times, strict=True))
    ratios = [peer / own for own, peer in times]
    return (
        f"| {name} | {count:,} | {len(times):,} | {ours:.2f} | {peers:.2f} | {peers / ours:.1f}× "
        f"| {median(ratios):.1f}× | {sum(ratio < 1 for ratio in ratios)} |"
    )


def table(path: str | None, sample: int | None, cap: int) -> Iterator[str]:
    warnings.filterwarnings("ignore", message=".*experimental")
    sets = _sets(path, sample)
    slow = sets.pop("slow", [])
    _ours(_WARM_UP)
    _peers(_WARM_UP)
    gc.freeze()
    yield "| Set | Programs | Agree | Ours, s | dyceum, s | Total ratio | Median ratio | We lose |"
    yield "|:--|--:|--:|--:|--:|--:|--:|--:|"
    every: list[tuple[float, float]] = []
    for name, programs in sets.items():
        times = []
        for program in programs:
            own, peer = _timed(_ours, program, cap), _timed(_peers, program, cap)
            if own.outputs is None or peer.outputs is None:
                continue
            if _chances(own.outputs) == _chances(peer.outputs):
                times.append((own.seconds, peer.seconds))
        every += times
        yield _row(name, len(programs), times)
    if len(sets) > 1:
        yield _row("all", sum(map(len, sets.values())), every)
    if slow:
        finished = sum(_timed(_ours, each, _SLOW_SECONDS).outputs is not None for each in slow)
        yield f"\nWe finish {finished} of the {len(slow)} slow programs in {_SLOW_SECONDS} s each."
