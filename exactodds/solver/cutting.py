"""How likely explosions are to be stopped, in the way of playing that makes that likeliest."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import Any

from exactodds import limits
from exactodds.core.origin import Cutoff
from exactodds.solver.graph import WHAT, Graph, Move, groups

# Chances are rounded up to whole numbers of these parts, which keeps them short.
_PARTS = 10**40
# A loop's risks are lowered until none falls by more than one part in so many.
_SETTLED = 10**6


def riskiest_cutoff(graph: Graph, at_end: Callable[[Any], Cutoff | None]) -> Cutoff | None:
    """An upper bound. `at_end` gives the cutoff of any roll made in a final state."""
    ends = {n: at_end(graph.states[n]) for n, moves in enumerate(graph.moves) if not moves}
    if not graph.is_bounded and not any(ends.values()):
        return None
    depths: set[int] = set()
    risks = [_PARTS] * len(graph.states)

    def own(cutoff: Cutoff | None) -> int:
        if cutoff is None:
            return 0
        depths.add(cutoff.depth)
        return ceil(cutoff.beyond * _PARTS)

    def risk(move: Move) -> int:
        later = sum(risks[n] * w for n, w in zip(move.targets, move.weights, strict=True))
        return own(move.origin.cutoff) - (-later // move.total)

    def lowered(number: int) -> bool:
        new = max(map(risk, graph.moves[number]), default=own(ends.get(number)))
        before, risks[number] = risks[number], min(new, risks[number])
        return (before - new) * _SETTLED > before

    following = [[after for move in moves for after in move.targets] for moves in graph.moves]
    with limits.Loop(WHAT, groups(graph.opening.targets, following.__getitem__)) as turns:
        for group in turns:
            # Every risk starts at certainty, so a loop's risks are upper bounds after any pass.
            while sum(map(lowered, group)) and (group[1:] or group[0] in following[group[0]]):
                limits.check(WHAT)
    beyond = Fraction(min(risk(graph.opening), _PARTS), _PARTS)
    return Cutoff(min(depths), beyond)
