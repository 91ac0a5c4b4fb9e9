"""Ten times the size: time and memory against the size of the answer, in a fresh process each."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from benchmarks.cases import TWO_SYMBOLS
from benchmarks.worker import peak_megabytes

# Each family, and the smaller of its two sizes.
FAMILIES: dict[str, tuple[int, Callable[[Any, int], Any]]] = {
    "sum of d6": (1000, lambda eo, n: eo.d(6).times(n)),
    "sum of a custom die": (1000, lambda eo, n: eo.die(0, 0, 1, 1, 2, 4).times(n)),
    "d20, keep 10": (1000, lambda eo, n: eo.keep({eo.d(20): n}, highest=10)),
    "d10, keep half": (200, lambda eo, n: eo.keep({eo.d(10): n}, highest=n // 2)),
    "d6 and d8, keep half": (
        20,
        lambda eo, n: eo.keep({eo.d(6): n // 2, eo.d(8): n // 2}, highest=n // 2),
    ),
    "two-symbol dice": (40, lambda eo, n: eo.die(*TWO_SYMBOLS).times(n)),
    "largest set of d10": (30, lambda eo, n: eo.matching({eo.d(10): n})),
    "sum of cards from 520": (13, lambda eo, n: eo.odds(f"draw({n}, 40 of 1..13)")),
    "sorted pairs won, d6 against d6": (2, lambda eo, n: eo.odds(f"wins({n}d6, {n}d6)")),
    "Warhammer 40,000, by attacks": (
        20,
        lambda eo, n: eo.odds("", game="warhammer-40k", settings={"attacks": n, "models": n // 2}),
    ),
    "Warhammer 40,000, by parts of a sequence": (
        2,
        lambda eo, n: eo.odds(" then ".join(["with attacks=5"] * n), game="warhammer-40k"),
    ),
    "the loop of `risk`, by armies a side": (
        10,
        lambda eo, n: eo.odds(game="risk", settings={"attackers": n, "defenders": n}),
    ),
    "a duel, by health a side": (10, lambda eo, n: eo.fight(["d8", "d6"], n).health_left["d8"]),
    "an AnyDice loop, by outputs": (
        100,
        lambda eo, n: eo.anydice(f"loop N over {{1..{n}}} {{ output 3d6 + N }}")[-1].distribution,
    ),
}


def main(family: str, count: int) -> None:
    import exactodds as eo

    work = FAMILIES[family][1]
    work(eo, min(count, 4))
    before, start = peak_megabytes(), time.process_time()
    weights = work(eo, count).weights
    seconds = time.process_time() - start
    answer = sum(8 + weight.bit_length() // 8 for weight in weights.values()) / 1e6
    print(
        json.dumps({"seconds": seconds, "megabytes": peak_megabytes() - before, "answer": answer})
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
