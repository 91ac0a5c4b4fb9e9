"""One question's means under every layout. Layouts that it cannot tell apart share their work."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactodds.games import evaluate
from exactodds.games.layouts import Layouts, Means
from exactodds.games.pools import GamePool
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Node
from exactodds.search import sequences


def means_by_layout(
    setup: Setup, pools: Mapping[str, GamePool], nodes: Iterable[Node]
) -> tuple[Layouts, dict[Node, Means]]:
    """The layouts that the expressions tell apart, and each pool's means under each."""
    if isinstance(setup, Attacks):
        return sequences.means_by_layout(setup, pools, nodes)
    return evaluate.means_by_layout(setup, pools, nodes)


class Lead(NamedTuple):
    """In one situation, the best option with a special die against the best without it."""

    with_die: str
    without: str
    # The first one's score less the second's. The die wins if that is above 0.
    by: Fraction


class Scores(NamedTuple):
    """One target in one situation. `means` has a row for each option, or one row if no swap."""

    # Equal for two choices of values only if they come to the same question.
    question: Hashable
    means: Means
    # For each layout that is tried, its place in the rows.
    places: Sequence[int]
    # For `swap DIE`, the options with that die.
    with_die: tuple[str, ...] = ()

    def figures(self) -> Means:
        """The target's figure under each layout that is tried."""
        rows, scale = self.means.rows, self.means.scale
        if self.with_die:
            ours, others = (
                map(max, zip(*(rows[name] for name in side), strict=True)) for side in self._sides()
            )
            row, scale = [int(a > b) for a, b in zip(ours, others, strict=True)], 1
        else:
            row = list(*rows.values())
        return Means({"": row}, scale).at(self.places)

    def figure(self) -> Fraction:
        """The target's figure under the first layout."""
        figures = self.figures()
        return Fraction(figures.rows[""][0], figures.scale)

    def lead(self) -> Lead:
        """How the die fares under the first layout."""
        score = {name: row[self.places[0]] for name, row in self.means.rows.items()}
        ours, other = (max(side, key=score.__getitem__) for side in self._sides())
        return Lead(ours, other, Fraction(score[ours] - score[other], self.means.scale))

    def _sides(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.with_die, [name for name in self.means.rows if name not in self.with_die]
