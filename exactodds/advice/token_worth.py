"""How much a token must be worth later, to be better kept than spent now.

With each token that is left worth w, an option's score is made of straight pieces in w, one for
each way to play on. The next w to try is where the best spending and keeping pieces meet.
"""

from collections.abc import Collection, Hashable
from fractions import Fraction

from exactodds.games.solving import Run
from exactodds.solver.program import State
from exactodds.solver.solution import Solution

_MOST_TRIES = 40


def break_even(
    run: Run, state: State, token: str, spending: Collection[Hashable]
) -> Fraction | None:
    """None if the `spending` options win at any worth. The run must read the token at its end."""

    def tokens(final: State) -> Fraction:
        return Fraction(run.program.named(final)[token])

    def priced(final: State) -> Fraction:
        return run.worth(final) + worth * tokens(final)

    low, high, worth = Fraction(0), None, Fraction(0)
    for _ in range(_MOST_TRIES):
        solution = Solution(run.graph, priced, run.program.is_opponents)
        scores = solution.scores(state)
        spend = max((each for each in scores if each in spending), key=scores.__getitem__)
        keep = max((each for each in scores if each not in spending), key=scores.__getitem__)
        if not (lead := scores[spend] - scores[keep]):
            return worth or None
        kept, spent = (solution.end_after(state, each).map(tokens).mean() for each in (keep, spend))
        low, high = (worth, high) if lead > 0 else (low, worth)
        worth += lead / (kept - spent) if kept > spent else worth + 1
        if high is not None and not low < worth < high:
            worth = (low + high) / 2
    return None
