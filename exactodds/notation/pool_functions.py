"""Every function of a pool's dice, in one table that all the interpreters read.

A new function needs only its row: what it means on dice that lie on the table, and a `Reader` that
finds the same number face by face. Formulas refuse it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from exactodds.core.numerals import Number

Faces: TypeAlias = Sequence[Number]
FaceTest: TypeAlias = Callable[[Number], object]


class Reader(NamedTuple):
    """step(state, face, *counts) is told how many dice of each pool show a face, highest first.

    A count may be 0. The fewer states a reader can reach, the faster it is. `worth` is given where
    the answer is just a sum over the dice. `only_grows` says that the state is the answer so far,
    and that no face lowers it.
    """

    start: Hashable
    step: Callable[..., Any]
    finish: Callable[[Any], Any] = lambda state: state
    worth: Callable[[Number], Number] | None = None
    only_grows: bool = False


class PoolFunction(NamedTuple):
    """`meaning` takes each pool's faces, then the argument if there is one.

    `reader` takes the number of dice (None if that varies), then the argument. A function that
    gives a pool has `leaves` instead: the dice that show a face, from those in each of its pools.
    """

    meaning: Callable[..., Any]
    # `{0}` and `{1}` are the pools.
    spoken: str
    example: str
    reader: Callable[..., Reader] | None = None
    leaves: Callable[[int, int], int] | None = None
    pools: int = 1
    argument: Literal["number", "test"] | None = None
    # For a number: what it is if left out, and the least that it may be.
    default: int = 1
    least: int = 0
    # Said instead of `spoken` when the argument is given.
    spoken_with: str = ""


def summing(worth: Callable[[Number], Number]) -> Reader:
    return Reader(0, lambda total, face, n: total + n * worth(face) if n else total, worth=worth)


def listing() -> Reader:
    """Every face, highest first: the last resort, as it has a state for every roll."""
    return Reader((), lambda faces, face, n: faces + (face,) * n)


def _count(size: int | None, test: FaceTest) -> Reader:
    return summing(lambda face: 1 if test(face) else 0)._replace(only_grows=True)


def count_against(test: Callable[[Number, Number], object], rival: str, enough: int) -> Reader:
    """How many of one pool pass test(face, die), where `rival` says which die of another that is.

    The test only compares the two, so any higher number can stand for a die that has shown, and
    any lower number for one yet to show. The state is whether the other pool has shown a die, the
    count if the rival is yet to show, and the count if it is not. Counts stop at `enough`.
    """
    is_first = rival == "highest"

    def step(state: tuple[bool, int, int], face: Number, n: int, theirs: int) -> Hashable:
        has_shown, if_later, count = state

        def more(so_far: int, die: Number) -> int:
            return min(so_far + n, enough) if n and test(face, die) else so_far

        if theirs and not (has_shown and is_first):
            has_shown, count = True, more(if_later, face)
        else:
            # An empty pool's highest and lowest are 0.
            count = more(count, face + 1 if has_shown else 0)
        return has_shown, 0 if has_shown and is_first else more(if_later, face - 1), count

    return Reader((False, 0, 0), step, lambda state: state[2])


def _ranked(skipped: int, kept: int) -> Reader:
    """The sum of `kept` dice, after the highest `skipped`. The state is (dice seen, sum)."""
    end = skipped + kept

    def step(state: tuple[int, Number], face: Number, n: int) -> tuple[int, Number]:
        seen, total = state
        if not n or seen == end:
            return state
        after = min(seen + n, end)
        return after, total + face * max(after - max(seen, skipped), 0)

    return Reader((0, 0), step, lambda state: state[1])


def _lowest(size: int | None, kept: int) -> Reader:
    if size is not None and kept != 1:
        return _ranked(max(size - kept, 0), kept)
    # Any die may prove to be the last, so the state is the latest few.
    return Reader((), lambda last, face, n: ((face,) * min(n, kept) + last)[:kept], sum)


def _straight(size: int | None) -> Reader:
    """The state is the longest run, the run in hand, and the face that would extend it."""

    def step(state: tuple[int, int, Number], face: Number, n: int) -> tuple[int, int, Number]:
        longest, run, wanted = state
        if face.denominator != 1:
            return state
        if not n:
            return longest, 0, 0
        run = run + 1 if face == wanted else 1
        return max(longest, run), run, face - 1

    return Reader((0, 0, 0), step, lambda state: state[0])


def _longest_run(faces: Faces) -> int:
    shown, longest = {face for face in faces if face.denominator == 1}, 0
    for face in shown:
        if face - 1 not in shown:
            run = 1
            while face + run in shown:
                run += 1
            longest = max(longest, run)
    return longest


def _paired(scored: Callable[[int, int, int], int]) -> Reader:
    """The state is the score, and the lead: how many more dice the first pool has shown so far.

    With a lead of 2, the first pool has two higher dice waiting, so the other's next two lose.
    """

    def step(state: tuple[int, int], face: Number, ours: int, theirs: int) -> tuple[int, int]:
        score, lead = state
        return score + max(scored(lead, ours, theirs), 0), lead + ours - theirs

    return Reader((0, 0), step, lambda state: state[0])


def _pairs(ours: Faces, theirs: Faces) -> list[tuple[Number, Number]]:
    return list(zip(sorted(ours, reverse=True), sorted(theirs, reverse=True), strict=False))


POOL_FUNCTIONS = {
    "count": PoolFunction(
        lambda faces, test: len(list(filter(test, faces))),
        "the number of dice in {0}",
        "count(5d6 >= 5)",
        _count,
        argument="test",
        spoken_with="how many among {0} {argument}",
    ),
    "highest": PoolFunction(
        lambda faces, kept: sum(sorted(faces, reverse=True)[:kept]),
        "the highest among {0}",
        "highest(2d6 + d8) or highest(4d6, 3)",
        lambda size, kept: _ranked(0, kept),
        argument="number",
        spoken_with="the sum of the highest {argument} among {0}",
    ),
    "lowest": PoolFunction(
        lambda faces, kept: sum(sorted(faces)[:kept]),
        "the lowest among {0}",
        "lowest(2d6 + d8) or lowest(4d6, 3)",
        _lowest,
        argument="number",
        spoken_with="the sum of the lowest {argument} among {0}",
    ),
    "matching": PoolFunction(
        lambda faces: max(map(faces.count, set(faces)), default=0),
        "the size of the largest matching set among {0}",
        "matching(5d6)",
        lambda size: Reader(0, lambda most, face, n: n if n > most else most, only_grows=True),
    ),
    "sets": PoolFunction(
        lambda faces, least: len([face for face in set(faces) if faces.count(face) >= least]),
        "how many faces show at least twice among {0}",
        "sets(6d6, 2)",
        lambda size, least: Reader(0, lambda sets, face, n: sets + (n >= least), only_grows=True),
        argument="number",
        default=2,
        least=1,
        spoken_with="how many faces show at least {argument} times among {0}",
    ),
    "straight": PoolFunction(
        _longest_run, "the length of the longest straight among {0}", "straight(5d6)", _straight
    ),
    "wins": PoolFunction(
        lambda ours, theirs: sum(a > b for a, b in _pairs(ours, theirs)),
        "how many pairs {0} win against {1}, pairing highest with highest, where a tie is no win",
        "wins(3d6, 2d6)",
        lambda size: _paired(lambda lead, ours, theirs: min(lead, theirs)),
        pools=2,
    ),
    "ties": PoolFunction(
        lambda ours, theirs: sum(a == b for a, b in _pairs(ours, theirs)),
        "how many pairs tie between {0} and {1}, pairing highest with highest",
        "ties(3d6, 2d6)",
        lambda size: _paired(lambda lead, ours, theirs: min(lead + ours, theirs) - max(lead, 0)),
        pools=2,
    ),
    "cancel": PoolFunction(
        lambda ours, theirs: tuple((Counter(ours) - Counter(theirs)).elements()),
        "what is left of {0} once each of {1} cancels one that shows the same",
        "cancel(4d6, 2d6)",
        leaves=lambda ours, theirs: ours - theirs if ours > theirs else 0,
        pools=2,
    ),
}
