"""The cases, and the data that every side starts from."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

# A dagger marks a problem from icepool's own notebooks, tutorials or tests.
FAMILIES = {
    "Sums, keeps and symbols": (
        "3d6",
        "4d6kh3",
        "100d6",
        "1000d6",
        "10000d6",
        "100d100",
        "20d10kh5",
        "100d20kh10",
        "100d20kh50",
        "{3d12+4d10+5d8}kh3",
        "10 exploding d6, depth 10",
        "(10d10)d6",
        "30 two-symbol dice",
        "100 two-symbol dice",
        "Genesys, 9 against 7",
        "Five Rings, 6 keep 3, depth 4 †",
        "six ability scores against six †",
        "best 6 of twelve 3d6 †",
        "Vampire, 3 dice and 2 of hunger †",
    ),
    "Pools read face by face": (
        "matching(30d10)",
        "matching(6d6+6d8+6d10)",
        "straight(12d10)",
        "straight(30d20)",
        "sorted pairs won, 7d6 against 7d6",
        "highest left uncancelled, 11d6 against 11d6",
        "cancelling both ways, 7 mixed dice a side",
        "cancelling both ways, 10 mixed dice a side",
        "Risk, 30 against 30",
        "all matching sets, 10d10 †",
        "Neon City Overdrive, 6d6 against 6d6 †",
        "CthulhuTech, 10d10 †",
        "different faces in 3d6 †",
        "dice in common, 3d6 and 3d6 †",
    ),
    "Decks": (
        "sum of 13 cards of 52",
        "best 5 of 13 cards of 52",
        "matching in 13 cards of 52",
        "straight in 5 cards of 52 †",
        "sums of two hands from 16 cards †",
        "unshared ranks of two hands from 54 cards †",
    ),
    "Best play": (
        "5d6, two rerolls, for a straight of five",
        "8d6, two rerolls, for a straight of five",
        "10d6, two rerolls, for a straight of five",
        "Warhammer 40,000, 200 attacks",
    ),
    "Whole fights": (
        "a duel at 100 health a side",
        "the game `risk`, 30 against 30",
        "a turn of Farkle",
        "Warhammer 40,000, five profiles of 20 attacks",
    ),
    "Verdicts": (
        "`react`, once",
        "`react`, 1,000 times",
        "`swap`, 2 light + 2 heavy + 2 guard",
        "`swap`, 6 light + 6 heavy + 6 guard",
    ),
    "Whole verdicts": (
        "`react`, once, whole verdict",
        "`swap`, 2 of each, whole verdict",
        "`swap`, 6 of each, whole verdict",
    ),
}
CASES = [case for cases in FAMILIES.values() for case in cases]
# The cases that are asked through whole questions, such as `play`, which need the parser.
QUESTIONS = [
    case
    for family in ("Best play", "Whole fights", "Verdicts", "Whole verdicts")
    for case in FAMILIES[family]
]

# Each weapon's skill, strength, AP and damage, against 20 models with Toughness 4, a 3+ Save and
# 3 Wounds.
WEAPONS = [(3, 4, 0, 1), (3, 8, -3, 2), (4, 5, -1, 1), (2, 6, -2, 3), (4, 3, -1, 2)]

# For `cancel` both ways, each side's number of dice by their sides.
SEVEN_A_SIDE = {12: 4, 8: 3}, {12: 3, 10: 4}
TEN_A_SIDE = {12: 6, 8: 4}, {12: 4, 10: 6}

CARDS = dict.fromkeys(range(1, 14), 4)

WITH_JOKERS = CARDS | {14: 2}
SMALL_DECK = dict.fromkeys(range(4), 4)

Face = tuple[int, ...]

# Strikes and shields.
TWO_SYMBOLS: list[Face] = [(2, 0), (2, 1), (1, 0), (1, 0), (0, 1), (0, 0)]


def _faces(text: str) -> list[Face]:
    """Net successes, net advantages, triumphs and despairs."""
    worth = {"s": (1, 0, 0, 0), "f": (-1, 0, 0, 0), "a": (0, 1, 0, 0), "t": (0, -1, 0, 0)}
    worth |= {"T": (1, 0, 1, 0), "D": (-1, 0, 0, 1), "-": (0, 0, 0, 0)}
    return [
        tuple(map(sum, zip(*map(worth.__getitem__, face), strict=True))) for face in text.split()
    ]


GENESYS = [
    (_faces("- s s ss a a sa aa"), 3),
    (_faces("- s s ss ss a sa sa sa aa aa T"), 3),
    (_faces("- - s sa aa a"), 3),
    (_faces("- f ff t t t tt ft"), 3),
    (_faces("- f f ff ff t t ft ft tt tt D"), 2),
    (_faces("- - f f t t"), 2),
]

# Successes, tens, tens on hunger dice and ones on hunger dice.
VAMPIRE = [(0, 0, 0, 0)] * 5 + [(1, 0, 0, 0)] * 4 + [(1, 1, 0, 0)]
HUNGER = [(0, 0, 0, 1)] + [(0, 0, 0, 0)] * 4 + [(1, 0, 0, 0)] * 4 + [(1, 1, 1, 0)]


def vampire_result(counts: Sequence[int]) -> Face:
    """Successes, and whether the roll is critical, messy and bestial."""
    successes, tens, hungry_tens, ones = counts
    return successes + tens // 2 * 2, int(tens > 1), int(tens > 1 and hungry_tens > 0), min(ones, 1)


def cthulhutech_step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
    """From the highest face down, the best sum of a set, or of a run of three or more."""
    best, run = state
    if not count:
        return best, 0
    run += 1
    return max(best, face * count, run * face + run * (run - 1) // 2 if run > 2 else 0), run


def both_ways_step(state: int, face: int, ours: int, theirs: int) -> int:
    """From the highest face down, how many of our dice are left above all of theirs, up to 2.

    The state is -1 once a die of theirs is left with fewer above it. Any state above 0 wins.
    """
    if state == 2 or state < 0:
        return state
    return -1 if theirs > ours else min(state + ours - theirs, 2)


# Attacks, Strength against Toughness 4, the damage of a hit and of a critical hit, and Wounds.
Attack = tuple[int, int, tuple[int, int], int]
ONE_ATTACK: list[Attack] = [(3, 4, (2, 4), 3)]
ATTACKS: list[Attack] = list(
    product(range(1, 6), (3, 4, 5, 6), [(1, 3), (1, 4), (2, 4), (2, 5), (3, 6)], range(1, 11))
)


def reactions(attacks: int, strength: int, damage: tuple[int, int]) -> list[tuple[int, Face]]:
    """For the peers, the number of dice and their faces: with no reaction, Dodge and Defend."""
    misses = 2 if strength > 4 else 3 if strength == 4 else 4
    plain = (0,) * misses + (damage[0],) * (5 - misses) + (damage[1],)
    softened = tuple(face - (face > 1) for face in plain)
    return [(attacks, plain), ((attacks + 1) // 2, plain), (attacks, softened)]


EMBER_FILE = Path(__file__).parent.parent / "tests" / "cases" / "ember.toml"
# For the peers, that game's hits, crits, surges and shields. Burns and pushes only add to the goal.
_HIT, _CRIT, _SURGE, _BLANK = (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 0)
EMBER = {
    "light": [_HIT, _HIT, _SURGE, _CRIT, _BLANK, _BLANK],
    "heavy": [(2, 0, 0, 0), (1, 0, 1, 0), _HIT, _HIT, _CRIT, _BLANK],
    "guard": [(0, 0, 0, 2), (0, 0, 0, 1), (0, 0, 0, 1), _BLANK, _BLANK, _BLANK],
    "flame": [_HIT, _BLANK, _HIT, _HIT, _CRIT, _BLANK],
    "ram": [_HIT, _BLANK, _SURGE, _CRIT, _BLANK, _BLANK],
}
# Each option's last two dice, and the sixths that their burns and pushes add to the goal.
EMBER_OPTIONS = [
    ("light", "heavy", 0),
    ("light", "flame", 2),
    ("ram", "heavy", 1),
    ("ram", "flame", 3),
]


def ember_damage(roll: int) -> int:
    hits, crits, surges, shields = unpacked(roll, 4)

    def past(block: int) -> int:
        return max(hits - block, 0) + 2 * max(crits - max(block - hits, 0), 0)

    base = past(shields + 1)
    return max(base + (base > 0), past(max(shields - 1, 0))) if surges else base


def unpacked(number: int, symbols: int) -> list[int]:
    return [number // 1000**axis % 1000 for axis in range(symbols)]


def packed(face: Sequence[int]) -> int:
    """Several symbols in one integer: the expert's way to a joint distribution in the peers."""
    return sum(count * 1000**axis for axis, count in enumerate(face))
