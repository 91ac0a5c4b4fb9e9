import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from dyce import H, P, expand, explode_n

from benchmarks.cases import (
    ATTACKS,
    EMBER,
    EMBER_OPTIONS,
    GENESYS,
    HUNGER,
    ONE_ATTACK,
    TWO_SYMBOLS,
    VAMPIRE,
    Attack,
    ember_damage,
    packed,
    reactions,
    unpacked,
    vampire_result,
)

sys.setrecursionlimit(100_000)


def highest(pool: Any, count: int) -> Any:
    return pool.at(slice(-count, None))


def die(faces: Any) -> Any:
    return H(Counter(faces))


def survival(situations: list[Attack]) -> Any:
    @cache
    def pools(*weapon: Any) -> Any:
        return [dice @ die(faces) for dice, faces in reactions(*weapon)]

    return [
        Fraction(sum(weight for value, weight in pool.items() if value < wounds), pool.total)
        for *weapon, wounds in situations
        for pool in pools(*weapon)
    ]


def ember(each: int) -> Any:
    dice = {name: die(map(packed, faces)) for name, faces in EMBER.items()}
    shared = (each - 1) @ dice["light"] + (each - 1) @ dice["heavy"]
    guards, damage = each @ dice["guard"], cache(ember_damage)
    rolls = ((shared + dice[a] + dice[b] + guards, sixths) for a, b, sixths in EMBER_OPTIONS)
    return [
        Fraction(sum(damage(k) * w for k, w in roll.items()), roll.total) + Fraction(sixths, 6)
        for roll, sixths in rolls
    ]


def ability_scores() -> Any:
    total = 6 @ highest(4 @ P(6), 3)
    return total.ge(total)


def vampire() -> Any:
    roll = 3 @ die(map(packed, VAMPIRE)) + 2 @ die(map(packed, HUNGER))
    return roll.apply(lambda counts: packed(vampire_result(unpacked(counts, 4))))


def rolled_count() -> Any:
    return expand(lambda count: count.outcome @ H(6), 10 @ H(10), min_path_probability=Fraction(0))


# dyce has no polynomial-time idiom for matching sets or for a fight to the end, and no decks.
CASES: dict[str, Callable[[], Any]] = {
    "3d6": lambda: 3 @ H(6),
    "4d6kh3": lambda: highest(4 @ P(6), 3),
    "100d6": lambda: 100 @ H(6),
    "1000d6": lambda: 1000 @ H(6),
    "100d100": lambda: 100 @ H(100),
    "20d10kh5": lambda: highest(20 @ P(10), 5),
    "100d20kh10": lambda: highest(100 @ P(20), 10),
    "100d20kh50": lambda: highest(100 @ P(20), 50),
    "{3d12+4d10+5d8}kh3": lambda: highest(P(3 @ P(12), 4 @ P(10), 5 @ P(8)), 3),
    "10 exploding d6, depth 10": lambda: 10 @ explode_n(H(6), n=10),
    "(10d10)d6": rolled_count,
    "30 two-symbol dice": lambda: 30 @ die(map(packed, TWO_SYMBOLS)),
    "100 two-symbol dice": lambda: 100 @ die(map(packed, TWO_SYMBOLS)),
    "Genesys, 9 against 7": lambda: sum(n @ die(map(packed, faces)) for faces, n in GENESYS),
    "10000d6": lambda: 10000 @ H(6),
    "Five Rings, 6 keep 3, depth 4 †": lambda: highest(6 @ P(explode_n(H(10), n=4)), 3),
    "six ability scores against six †": ability_scores,
    "best 6 of twelve 3d6 †": lambda: highest(12 @ P(3 @ H(6)), 6),
    "Vampire, 3 dice and 2 of hunger †": vampire,
    "`react`, once": lambda: survival(ONE_ATTACK),
    "`react`, 1,000 times": lambda: survival(ATTACKS),
    "`swap`, 2 light + 2 heavy + 2 guard": lambda: ember(2),
    "`swap`, 6 light + 6 heavy + 6 guard": lambda: ember(6),
    "`react`, once, whole verdict": lambda: survival(ONE_ATTACK),
    "`swap`, 2 of each, whole verdict": lambda: ember(2),
    "`swap`, 6 of each, whole verdict": lambda: ember(6),
}
