"""exactodds again, from the notation: what parsing adds to the library calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.cases import CASES as ALL
from benchmarks.cases import SEVEN_A_SIDE, TEN_A_SIDE
from exactodds import odds

# Sets the parser up, which is timed apart. Nothing of this roll is kept.
odds("2d4kh1")


def weights(text: str, depth: int | None = None) -> Any:
    return odds(text, depth=depth).weights


def all_sets() -> Any:
    """Notation gives one number, so each size gets a digit: how many sets are at least so large."""
    digits = " + ".join(f"{10 ** (size - 2)} * sets(r, {size})" for size in range(2, 11))

    def sizes(number: int) -> tuple[int, ...]:
        at_least = list(map(int, str(number)))
        return tuple(1 + sum(n > rank for n in at_least) for rank in range(at_least[-1]))

    return odds(f"let r = 10d10 in {digits}").map(sizes).weights


def both_ways(*sides: dict[int, int]) -> Any:
    ours, theirs = ("+".join(f"{n}d{faces}" for faces, n in side.items()) for side in sides)
    return weights(
        f"let g = {ours} in let r = {theirs} in let a = cancel(g, r) in let b = cancel(r, g) in "
        "count(a > highest(b)) >= 2 or (count(b) == 0 and count(a) > 0)"
    )


def two_hands(cards: str, sizes: tuple[int, int], first: str, second: str) -> Any:
    """Notation gives one number, so the two answers are packed as the peers' symbols are."""
    hands = f"let a = draw({sizes[0]}, {cards}) in let b = draw({sizes[1]}, rest(a))"
    return weights(f"{hands} in {first} + 1000 * ({second})")


CASES: dict[str, Callable[[], Any]] = {
    **{case: partial(weights, case) for case in ALL if " " not in case},
    "10 exploding d6, depth 10": partial(weights, "10d6!", 10),
    "sorted pairs won, 7d6 against 7d6": partial(weights, "wins(7d6, 7d6)"),
    "all matching sets, 10d10 †": all_sets,
    "highest left uncancelled, 11d6 against 11d6": partial(weights, "highest(cancel(11d6, 11d6))"),
    "sum of 13 cards of 52": partial(weights, "draw(13, 4 of 1..13)"),
    "Five Rings, 6 keep 3, depth 4 †": partial(weights, "6d10!!kh3", 4),
    "six ability scores against six †": partial(weights, "6 of 4d6kh3 >= 6 of 4d6kh3"),
    "best 6 of twelve 3d6 †": partial(weights, "highest(12 of 3d6, 6)"),
    "Neon City Overdrive, 6d6 against 6d6 †": partial(
        weights, "let r = cancel(6d6, 6d6) in highest(r) + max(count(r == 6) - 1, 0)"
    ),
    "different faces in 3d6 †": partial(weights, "sets(3d6, 1)"),
    "dice in common, 3d6 and 3d6 †": partial(weights, "3 - count(cancel(3d6, 3d6))"),
    "best 5 of 13 cards of 52": partial(weights, "highest(draw(13, 4 of 1..13), 5)"),
    "matching in 13 cards of 52": partial(weights, "matching(draw(13, 4 of 1..13))"),
    "straight in 5 cards of 52 †": partial(weights, "straight(draw(5, 4 of 1..13))"),
    "cancelling both ways, 7 mixed dice a side": partial(both_ways, *SEVEN_A_SIDE),
    "cancelling both ways, 10 mixed dice a side": partial(both_ways, *TEN_A_SIDE),
    "sums of two hands from 16 cards †": partial(two_hands, "4 of 0..3", (5, 5), "a", "b"),
    "unshared ranks of two hands from 54 cards †": partial(
        two_hands,
        "4 of 1..13, 2 of 14",
        (4, 5),
        "sets(a + b, 1) - sets(b, 1)",
        "sets(a + b, 1) - sets(a, 1)",
    ),
}
