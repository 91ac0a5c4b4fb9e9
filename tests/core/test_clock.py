"""Long loops look at the clock. Here it moves at each look, so nothing depends on real speed."""

from itertools import count

import pytest

import exactodds as eo
from exactodds import limits
from exactodds.core.later import Later
from exactodds.core.pacing import BATCH, paced
from exactodds.errors import TooLargeError

WORK = {
    "map": lambda: eo.d(20_000).map(abs),
    "condition": lambda: eo.d(20_000).condition(bool),
    "then": lambda: eo.d(300).then(abs),
    "mean": lambda: eo.d(20_000).mean(),
    "product": lambda: eo.d(150) * eo.d(150),
    "explosion": lambda: eo.explode(eo.d(6)).at_least(300),
    "reroll": lambda: eo.reroll(eo.d(6), 1, times=300),
    "middle dice": lambda: eo.keep({eo.d(6): 50}, drop_highest=1, drop_lowest=1),
    "mixed matching": lambda: eo.matching({eo.d(6): 4, eo.d(8): 4}),
    "sorted dice": lambda: eo.sorted_dice(max, {eo.d(6): 4}, {eo.d(6): 4}),
}


@pytest.mark.parametrize("name", WORK)
def test_a_library_call_stops_when_its_time_is_up(monkeypatch, name):
    with eo.allow(seconds=1):
        WORK[name]()
        ticks = count(0, 10 * limits.MILLISECOND)
        monkeypatch.setattr(limits, "monotonic_ns", lambda: next(ticks))
        monkeypatch.setattr(limits, "process_time_ns", lambda: next(ticks))
        with pytest.raises(TooLargeError, match="time ran out"):
            WORK[name]()


@pytest.mark.parametrize("size", [0, BATCH, BATCH + 1, 3 * BATCH])
def test_pacing_loses_no_item(size):
    with paced("counting", range(size), size) as items:
        assert list(items) == list(range(size))


def test_work_left_until_later_keeps_the_limits_of_its_call():
    def work():
        limits.check("this", memory=2000 * limits.MEGABYTE)
        return "done"

    with limits.allow(megabytes=3000):
        allowed = Later(work)
    assert allowed() == "done"
    with pytest.raises(TooLargeError):
        Later(work)()
