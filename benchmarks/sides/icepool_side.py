import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from icepool import (
    Deck,
    Die,
    MultisetEvaluator,
    Order,
    Pool,
    UnsupportedOrder,
    d,
)

from benchmarks.cases import (
    ATTACKS,
    CARDS,
    EMBER,
    EMBER_OPTIONS,
    GENESYS,
    HUNGER,
    ONE_ATTACK,
    SEVEN_A_SIDE,
    SMALL_DECK,
    TEN_A_SIDE,
    TWO_SYMBOLS,
    VAMPIRE,
    WEAPONS,
    WITH_JOKERS,
    Attack,
    both_ways_step,
    cthulhutech_step,
    ember_damage,
    packed,
    reactions,
    unpacked,
    vampire_result,
)

sys.setrecursionlimit(100_000)


def risk() -> Any:
    @cache
    def losses(attackers: int, defenders: int) -> Any:
        attack, defence = (
            d(6).pool(n).highest(min(attackers, defenders)) for n in (attackers, defenders)
        )
        return attack.sort_pair(">", defence).size()

    @cache
    def play(a: int, b: int) -> Any:
        if not a or not b:
            return a, b
        fought = min(a, b, 2)
        return losses(min(a, 3), min(b, 2)).map(lambda lost: (a - fought + lost, b - lost))

    # No fight lasts longer, and a count is twenty times quicker than repeat="inf".
    return Die([(30, 30)]).map(play, star=True, repeat=45)


def duel() -> Any:
    knight = (d(20) >= 8).if_else(d(8), 0).simplify()
    ogre = (d(20) >= 13).if_else(2 @ d(6), 0).simplify()
    hits, blows = (
        [(harm, side.probability(harm)) for harm in side.outcomes() if harm]
        for side in (knight, ogre)
    )
    miss, ogre_miss = knight.probability(0), ogre.probability(0)

    @cache
    def wins(own: int, other: int) -> tuple[Fraction, Fraction]:
        """The knight's chance when he is to strike, and when the ogre is."""
        hit = sum(p * wins(own, other - n)[1] if n < other else p for n, p in hits)
        hurt = sum(p * wins(own - n, other)[0] for n, p in blows if n < own)
        first = (hit + miss * hurt) / (1 - miss * ogre_miss)
        return first, hurt + ogre_miss * first

    return [wins(100, 100)[0]]


def conquest() -> Any:
    return [risk().marginals[1].probability(0)]


def farkle() -> Any:
    def best_by_dice(roll: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
        """The best score for each number of dice that can be set aside."""
        takes = [
            [
                (n, n // 3 * (1000 if face == 1 else 100 * face) + n % 3 * single)
                for n in range(roll.count(face) + 1)
                if single or not n % 3
            ]
            for face, single in enumerate((100, 0, 0, 0, 50, 0), 1)
        ]
        sums = sorted(tuple(map(sum, zip(*each, strict=True))) for each in product(*takes))
        return tuple(dict(sums[1:]).items())

    rolls = {n: d(6).pool(n).expand().map(best_by_dice, star=False) for n in range(1, 7)}

    @cache
    def worth(pot: int, left: int) -> Fraction:
        if pot >= 10_000:
            return Fraction(pot)
        total = sum(
            weight * max((worth(pot + score, left - n or 6) for n, score in takes), default=0)
            for takes, weight in rolls[left].items()
        )
        return max(Fraction(pot), Fraction(total) / 6**left)

    return [worth(0, 6)]


def five_profiles() -> Any:
    lost = Die([0])
    for skill, strength, ap, damage in WEAPONS:
        wound_on = {3: 5, 4: 4, 8: 2}.get(strength, 3)
        unsaved = 20 @ ((d(6) >= skill) & (d(6) >= wound_on) & (d(6) < 3 - ap)).simplify()

        def suffer(so_far: int, count: int, damage: int = damage) -> int:
            for _ in range(count):
                so_far += min(damage, 3 - so_far % 3)
            return min(so_far, 60)

        lost = lost.map(suffer, unsaved)
    return lost // 3


def survival(situations: list[Attack]) -> Any:
    # One die for each profile, so that its sums are shared between the situations.
    die = cache(Die)
    return [
        (dice @ die(faces)).probability("<", wounds)
        for *weapon, wounds in situations
        for dice, faces in reactions(*weapon)
    ]


def ember(each: int) -> Any:
    dice = {name: Die(list(map(packed, faces))) for name, faces in EMBER.items()}
    shared = (each - 1) @ dice["light"] + (each - 1) @ dice["heavy"]
    guards, damage = each @ dice["guard"], cache(ember_damage)
    rolls = ((shared + dice[a] + dice[b] + guards, sixths) for a, b, sixths in EMBER_OPTIONS)
    # A sum over the weights is quicker than `map` and `mean`.
    return [
        Fraction(sum(damage(k) * w for k, w in roll.items()), roll.denominator())
        + Fraction(sixths, 6)
        for roll, sixths in rolls
    ]


def best_straight(dice: int) -> Any:
    """icepool has no solver. It lists the sorted throws for a recursion in whole numbers."""
    throws = [[((), 1)], *(list(d(6).pool(n).expand().items()) for n in range(1, dice + 1))]

    @cache
    def held(hold: tuple[int, ...], left: int) -> int:
        news = throws[dice - len(hold)]
        return 6 ** len(hold) * sum(w * best(tuple(sorted(hold + new)), left) for new, w in news)

    @cache
    def best(roll: tuple[int, ...], left: int) -> int:
        """The worth of the best hold among these dice."""
        if not left:
            return int({2, 3, 4, 5} <= set(roll) and (1 in roll or 6 in roll))
        fewer = (best(roll[:i] + roll[i + 1 :], left) for i in map(roll.index, set(roll)))
        return max([held(roll, left - 1), *fewer])

    return [Fraction(held((), 2), 6 ** (3 * dice))]


def ability_scores() -> Any:
    total = 6 @ d(6).highest(4, 3)
    return total >= total


def vampire() -> Any:
    roll = 3 @ Die(list(map(packed, VAMPIRE))) + 2 @ Die(list(map(packed, HUNGER)))
    return roll.map(lambda counts: vampire_result(unpacked(counts, 4)), star=False)


# An evaluator serves where icepool has no built-in operation, or a slower one.
class LargestSet(MultisetEvaluator):  # type: ignore[type-arg]
    def initial_state(self, *_: Any, **__: Any) -> int:
        return 0

    def next_state(self, most: Any, order: Any, face: Any, count: Any) -> Any:  # type: ignore[override]
        return most if most > count else count


class Descending(MultisetEvaluator):  # type: ignore[type-arg]
    start: Any = 0

    def initial_state(self, order: Any, *_: Any, **__: Any) -> Any:
        if order != Order.Descending:
            raise UnsupportedOrder
        return self.start


class HighestUncancelled(Descending):
    def next_state(self, highest: Any, order: Any, face: Any, ours: Any, theirs: Any) -> Any:  # type: ignore[override]
        return highest or (face if ours > theirs else 0)


class NeonCity(Descending):
    def next_state(self, score: Any, order: Any, face: Any, ours: Any, theirs: Any) -> Any:  # type: ignore[override]
        if score or ours <= theirs:
            return score
        return face if face < 6 else 5 + ours - theirs


class BothWays(Descending):
    def next_state(self, state: Any, order: Any, face: Any, ours: Any, theirs: Any) -> Any:  # type: ignore[override]
        return both_ways_step(state, face, ours, theirs)


def both_ways(*sides: dict[int, int]) -> Any:
    return BothWays()(*(Pool({d(faces): n for faces, n in side.items()}) for side in sides)) > 0


class CthulhuTech(Descending):
    start = (0, 0)

    def next_state(self, state: Any, order: Any, face: Any, count: Any) -> Any:  # type: ignore[override]
        return cthulhutech_step(state, face, count)


class DifferentFaces(MultisetEvaluator):  # type: ignore[type-arg]
    def initial_state(self, *_: Any, **__: Any) -> int:
        return 0

    def next_state(self, seen: Any, order: Any, face: Any, count: Any) -> Any:  # type: ignore[override]
        return seen + (count > 0)


class BothSums(MultisetEvaluator):  # type: ignore[type-arg]
    def initial_state(self, *_: Any, **__: Any) -> Any:
        return 0, 0

    def next_state(self, sums: Any, order: Any, rank: Any, counts: Any) -> Any:  # type: ignore[override]
        return sums[0] + rank * counts[0], sums[1] + rank * counts[1]


class UnsharedRanks(MultisetEvaluator):  # type: ignore[type-arg]
    def initial_state(self, *_: Any, **__: Any) -> Any:
        return 0, 0

    def next_state(self, only: Any, order: Any, rank: Any, counts: Any) -> Any:  # type: ignore[override]
        first, second = counts
        return only[0] + (first > 0 == second), only[1] + (second > 0 == first)


CASES: dict[str, Callable[[], Any]] = {
    "3d6": lambda: 3 @ d(6),
    "4d6kh3": lambda: d(6).highest(4, 3),
    "100d6": lambda: 100 @ d(6),
    "1000d6": lambda: 1000 @ d(6),
    "100d100": lambda: 100 @ d(100),
    "20d10kh5": lambda: d(10).highest(20, 5),
    "100d20kh10": lambda: d(20).highest(100, 10),
    "100d20kh50": lambda: d(20).highest(100, 50),
    "{3d12+4d10+5d8}kh3": lambda: Pool({d(12): 3, d(10): 4, d(8): 5}).highest(3).sum(),
    "10 exploding d6, depth 10": lambda: 10 @ d(6).explode(depth=10),
    "(10d10)d6": lambda: (10 @ d(10)) @ d(6),
    "30 two-symbol dice": lambda: 30 @ Die([packed(face) for face in TWO_SYMBOLS]),
    "100 two-symbol dice": lambda: 100 @ Die([packed(face) for face in TWO_SYMBOLS]),
    "Genesys, 9 against 7": lambda: sum(n @ Die(list(map(packed, faces))) for faces, n in GENESYS),
    "matching(30d10)": lambda: d(10).pool(30).largest_count(),
    "straight(12d10)": lambda: d(10).pool(12).largest_straight(),
    "straight(30d20)": lambda: d(20).pool(30).largest_straight(),
    "matching(6d6+6d8+6d10)": lambda: LargestSet()(Pool({d(6): 6, d(8): 6, d(10): 6})),
    "sorted pairs won, 7d6 against 7d6": lambda: d(6).pool(7).sort_pair(">", d(6).pool(7)).size(),
    "all matching sets, 10d10 †": lambda: d(10).pool(10).all_counts(filter=2),
    "highest left uncancelled, 11d6 against 11d6": lambda: HighestUncancelled()(
        d(6).pool(11), d(6).pool(11)
    ),
    "cancelling both ways, 7 mixed dice a side": lambda: both_ways(*SEVEN_A_SIDE),
    "cancelling both ways, 10 mixed dice a side": lambda: both_ways(*TEN_A_SIDE),
    "sum of 13 cards of 52": lambda: Deck(CARDS).deal(13).sum(),
    "Risk, 30 against 30": risk,
    "10000d6": lambda: 10000 @ d(6),
    "Five Rings, 6 keep 3, depth 4 †": lambda: d(10).explode(depth=4).highest(6, 3),
    "six ability scores against six †": ability_scores,
    "best 6 of twelve 3d6 †": lambda: (3 @ d(6)).highest(12, 6),
    "Vampire, 3 dice and 2 of hunger †": vampire,
    "Neon City Overdrive, 6d6 against 6d6 †": lambda: NeonCity()(d(6).pool(6), d(6).pool(6)),
    "CthulhuTech, 10d10 †": lambda: CthulhuTech()(d(10).pool(10)).marginals[0],
    "different faces in 3d6 †": lambda: DifferentFaces()(d(6).pool(3)),
    "dice in common, 3d6 and 3d6 †": lambda: (d(6).pool(3) & d(6).pool(3)).size(),
    "best 5 of 13 cards of 52": lambda: Deck(CARDS).deal(13).highest(5).sum(),
    "matching in 13 cards of 52": lambda: Deck(CARDS).deal(13).largest_count(),
    "straight in 5 cards of 52 †": lambda: Deck(CARDS).deal(5).largest_straight(),
    "sums of two hands from 16 cards †": lambda: BothSums()(Deck(SMALL_DECK).deal((5, 5))),
    "unshared ranks of two hands from 54 cards †": lambda: UnsharedRanks()(
        Deck(WITH_JOKERS).deal((4, 5))
    ),
    "5d6, two rerolls, for a straight of five": lambda: best_straight(5),
    "8d6, two rerolls, for a straight of five": lambda: best_straight(8),
    "10d6, two rerolls, for a straight of five": lambda: best_straight(10),
    "a duel at 100 health a side": duel,
    "the game `risk`, 30 against 30": conquest,
    "a turn of Farkle": farkle,
    "Warhammer 40,000, five profiles of 20 attacks": five_profiles,
    "`react`, once": lambda: survival(ONE_ATTACK),
    "`react`, 1,000 times": lambda: survival(ATTACKS),
    "`swap`, 2 light + 2 heavy + 2 guard": lambda: ember(2),
    "`swap`, 6 light + 6 heavy + 6 guard": lambda: ember(6),
    "`react`, once, whole verdict": lambda: survival(ONE_ATTACK),
    "`swap`, 2 of each, whole verdict": lambda: ember(2),
    "`swap`, 6 of each, whole verdict": lambda: ember(6),
}
