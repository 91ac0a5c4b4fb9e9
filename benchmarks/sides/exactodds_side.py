from collections.abc import Callable
from functools import cache
from typing import Any

from benchmarks.cases import (
    CARDS,
    GENESYS,
    HUNGER,
    SEVEN_A_SIDE,
    SMALL_DECK,
    TEN_A_SIDE,
    TWO_SYMBOLS,
    VAMPIRE,
    WITH_JOKERS,
    both_ways_step,
    cthulhutech_step,
    vampire_result,
)
from exactodds import d, deck, die, explode, keep, matching, rounds, sorted_dice, tally


def risk() -> Any:
    @cache
    def losses(attackers: int, defenders: int) -> Any:
        def defenders_lost(attack: Any, defence: Any) -> int:
            return sum(a > b for a, b in zip(attack, defence, strict=False))

        return sorted_dice(defenders_lost, {d(6): attackers}, {d(6): defenders})

    def play(armies: tuple[int, int]) -> Any:
        a, b = armies
        fought = min(a, b, 2)
        return losses(min(a, 3), min(b, 2)).map(lambda lost: (a - fought + lost, b - lost))

    return rounds((30, 30), play, until=lambda armies: 0 in armies).end.weights


def straight(pool: Any) -> Any:
    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        longest, run = state
        if not count:
            return longest, 0
        return (longest if longest > run else run + 1), run + 1

    return tally(step, pool, start=(0, 0)).map(lambda state: state[0]).weights


def pairs_won() -> Any:
    # `ahead` is how many more of our dice are placed than theirs: each beats the next that shows.
    def step(state: tuple[int, int], face: int, ours: int, theirs: int) -> tuple[int, int]:
        won, ahead = state
        if ahead > 0:
            won += ahead if ahead < theirs else theirs
        return won, ahead + ours - theirs

    return tally(step, {d(6): 7}, {d(6): 7}, start=(0, 0)).map(lambda state: state[0]).weights


def all_sets() -> Any:
    def step(sets: tuple[int, ...], face: int, count: int) -> tuple[int, ...]:
        return tuple(sorted((*sets, count), reverse=True)) if count > 1 else sets

    return tally(step, {d(10): 10}, start=()).weights


def highest_uncancelled() -> Any:
    def step(highest: int, face: int, ours: int, theirs: int) -> int:
        return highest or (face if ours > theirs else 0)

    return tally(step, {d(6): 11}, {d(6): 11}).weights


def ability_scores() -> Any:
    total = keep({d(6): 4}, highest=3).times(6)
    return (total - total).map(lambda lead: int(lead >= 0)).weights


def neon_city() -> Any:
    def step(score: int, face: int, ours: int, theirs: int) -> int:
        if score or ours <= theirs:
            return score
        return face if face < 6 else 5 + ours - theirs

    return tally(step, {d(6): 6}, {d(6): 6}).weights


def both_sums() -> Any:
    def step(sums: tuple[int, int], rank: int, first: int, second: int) -> tuple[int, int]:
        return sums[0] + rank * first, sums[1] + rank * second

    return tally(step, *deck(SMALL_DECK).deal(5, 5), start=(0, 0)).weights


def unshared_ranks() -> Any:
    def step(only: tuple[int, int], rank: int, first: int, second: int) -> tuple[int, int]:
        return only[0] + (first > 0 == second), only[1] + (second > 0 == first)

    return tally(step, *deck(WITH_JOKERS).deal(4, 5), start=(0, 0)).weights


def both_ways(*sides: dict[int, int]) -> Any:
    pools = ({d(faces): n for faces, n in side.items()} for side in sides)
    return tally(both_ways_step, *pools).map(lambda state: int(state > 0)).weights


CASES: dict[str, Callable[[], Any]] = {
    "3d6": lambda: d(6).times(3).weights,
    "4d6kh3": lambda: keep({d(6): 4}, highest=3).weights,
    "100d6": lambda: d(6).times(100).weights,
    "1000d6": lambda: d(6).times(1000).weights,
    "100d100": lambda: d(100).times(100).weights,
    "20d10kh5": lambda: keep({d(10): 20}, highest=5).weights,
    "100d20kh10": lambda: keep({d(20): 100}, highest=10).weights,
    "100d20kh50": lambda: keep({d(20): 100}, highest=50).weights,
    "{3d12+4d10+5d8}kh3": lambda: keep({d(12): 3, d(10): 4, d(8): 5}, highest=3).weights,
    "10 exploding d6, depth 10": lambda: explode(d(6), depth=10).times(10).weights,
    "(10d10)d6": lambda: d(6).times(d(10).times(10)).weights,
    "30 two-symbol dice": lambda: die(*TWO_SYMBOLS).times(30).weights,
    "100 two-symbol dice": lambda: die(*TWO_SYMBOLS).times(100).weights,
    "Genesys, 9 against 7": lambda: keep({die(*faces): n for faces, n in GENESYS}).weights,
    "matching(30d10)": lambda: matching({d(10): 30}).weights,
    "straight(12d10)": lambda: straight({d(10): 12}),
    "straight(30d20)": lambda: straight({d(20): 30}),
    "matching(6d6+6d8+6d10)": lambda: matching({d(6): 6, d(8): 6, d(10): 6}).weights,
    "sorted pairs won, 7d6 against 7d6": pairs_won,
    "all matching sets, 10d10 †": all_sets,
    "highest left uncancelled, 11d6 against 11d6": highest_uncancelled,
    "sum of 13 cards of 52": lambda: keep(deck(CARDS).draw(13)).weights,
    "Risk, 30 against 30": risk,
    "10000d6": lambda: d(6).times(10000).weights,
    "Five Rings, 6 keep 3, depth 4 †": lambda: (
        keep({explode(d(10), depth=4): 6}, highest=3).weights
    ),
    "six ability scores against six †": ability_scores,
    "best 6 of twelve 3d6 †": lambda: keep({d(6).times(3): 12}, highest=6).weights,
    "Vampire, 3 dice and 2 of hunger †": lambda: (
        keep({die(*VAMPIRE): 3, die(*HUNGER): 2}).map(vampire_result).weights
    ),
    "Neon City Overdrive, 6d6 against 6d6 †": neon_city,
    "CthulhuTech, 10d10 †": lambda: (
        tally(cthulhutech_step, {d(10): 10}, start=(0, 0)).map(lambda state: state[0]).weights
    ),
    "different faces in 3d6 †": lambda: tally(lambda seen, _, n: seen + (n > 0), {d(6): 3}).weights,
    "dice in common, 3d6 and 3d6 †": lambda: (
        tally(lambda pairs, _, a, b: pairs + min(a, b), {d(6): 3}, {d(6): 3}).weights
    ),
    "cancelling both ways, 7 mixed dice a side": lambda: both_ways(*SEVEN_A_SIDE),
    "cancelling both ways, 10 mixed dice a side": lambda: both_ways(*TEN_A_SIDE),
    "best 5 of 13 cards of 52": lambda: keep(deck(CARDS).draw(13), highest=5).weights,
    "matching in 13 cards of 52": lambda: matching(deck(CARDS).draw(13)).weights,
    "straight in 5 cards of 52 †": lambda: straight(deck(CARDS).draw(5)),
    "sums of two hands from 16 cards †": both_sums,
    "unshared ranks of two hands from 54 cards †": unshared_ranks,
}
