"""The answer to `tune`: the candidates, least miss first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from exactodds.core.drawing import Drawable
from exactodds.core.origin import Cutoff
from exactodds.games.model import Faces, Game, Value
from exactodds.search.means import Lead
from exactodds.search.targets import Target


class Tuned(NamedTuple):
    """One candidate. `figures` has each target's mean over the situations, by the target's text."""

    values: Mapping[str, Value]
    # By die, the faces that stand for its open ones.
    faces: Mapping[str, Faces]
    figures: Mapping[str, Fraction]
    miss: Fraction

    def __hash__(self) -> int:
        return hash((self.miss, *self.figures.values()))


class Situation(NamedTuple):
    """The best candidate in one situation. `figures` and `leads` are by the target's text."""

    # The `case`, if there are several, and each setting that was given a range or a list.
    settings: Mapping[str, Value]
    figures: Mapping[str, Fraction]
    # Only for the targets of the form `swap DIE`, whose figure here is 1 or 0.
    leads: Mapping[str, Lead]


@dataclass(frozen=True, repr=False, kw_only=True)
class Tuning(Drawable):
    """Every candidate was tried, though `candidates` may hold only the first few."""

    roll: str
    targets: tuple[Target, ...]
    candidates: tuple[Tuned, ...]
    situations: tuple[Situation, ...]
    # How many candidates there were, how many the question tells apart, and how many miss by 0.
    count: int
    told_apart: int
    on_target: int
    # By each target's text, the nearest figure of any candidate, even one that misses the rest.
    nearest: Mapping[str, Fraction]
    # The settings that were given one value.
    settings: Mapping[str, Value]
    # The goal by which swaps are weighed; empty if no target is a swap.
    goal: str
    goal_is_chance: bool
    # The dice whose open faces matter, but were held at their placeholders.
    held: tuple[str, ...]
    # Where exploding dice or loops were stopped, if any figure is not exact.
    bound: Cutoff | None
    # How many candidates were asked for, if a number was.
    top: int | None
    # The game as it was given, with its faces still open.
    game: Game | None = field(compare=False)

    @property
    def best(self) -> Tuned:
        return self.candidates[0]

    def __hash__(self) -> int:
        return hash((self.roll, self.best))

    def __repr__(self) -> str:
        return f"<Tuning of {self.count:,} candidates; the best misses by {self.best.miss}>"
