"""Each candidate layout of a pool's unknown faces, with the swap verdict that it would give."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from types import MappingProxyType
from typing import NamedTuple, TypeAlias, overload

from exactodds import limits
from exactodds.core.drawing import Drawable
from exactodds.core.origin import Cutoff
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Subject
from exactodds.games.evaluate import evaluate
from exactodds.games.layouts import WHAT, loosest
from exactodds.games.model import KEEP, Faces, Game, Unknown
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.search.means import means_by_layout
from exactodds.search.space import Space
from exactodds.swap.break_even import Stakes, break_evens, comes_free
from exactodds.swap.trades import costs_of

_BreakEvens: TypeAlias = tuple[tuple[str, Fraction | None], ...]


class Ranking(NamedTuple):
    """The figures of a `Verdict`, which many layouts may share."""

    scores: tuple[tuple[str, Fraction], ...]
    best: tuple[str, ...]
    advice: str
    margin: Fraction


@dataclass(frozen=True, repr=False)
class Candidate:
    """A layout of the unknown faces, with the figures that a `Verdict` on it would have."""

    _faces: tuple[tuple[str, Faces], ...]
    _ranking: Ranking
    _break_evens: _BreakEvens

    @property
    def faces(self) -> Mapping[str, Faces]:
        """By die, the faces that stand for its unknown ones."""
        return MappingProxyType(dict(self._faces))

    @property
    def scores(self) -> Mapping[str, Fraction]:
        return MappingProxyType(dict(self._ranking.scores))

    @property
    def best(self) -> tuple[str, ...]:
        return self._ranking.best

    @property
    def advice(self) -> str:
        return self._ranking.advice

    @property
    def margin(self) -> Fraction:
        return self._ranking.margin

    @property
    def gain(self) -> Fraction:
        """The best swap's score, less the score of keeping."""
        scores = self.scores
        return max(score for name, score in scores.items() if name != KEEP) - scores[KEEP]

    @property
    def break_even(self) -> Mapping[str, Fraction | None]:
        return MappingProxyType(dict(self._break_evens))

    def __repr__(self) -> str:
        dice = "; ".join(f"{die}: {', '.join(map(str, faces))}" for die, faces in self._faces)
        return f"<Layout {dice}; {' or '.join(self.best)}>"


class Trial(NamedTuple):
    """What was tried, and what came of all the layouts, listed or not."""

    game: Game
    pool: GamePool
    goal: str
    is_chance: bool
    settings: str
    tried: tuple[Unknown, ...]
    # The dice whose unknown faces matter, but were held at their placeholders.
    held: tuple[str, ...]
    options: tuple[str, ...]
    # The options that are one special die.
    specials: tuple[str, ...]
    # For each special die, the result that its break-even is in; None for the goal's points.
    units: tuple[str | None, ...]
    # How many layouts have each set of best options, commonest first.
    tally: tuple[tuple[tuple[str, ...], int], ...]
    bound: Cutoff | None
    # How the list was filtered and sorted, as labels and text.
    choosing: tuple[tuple[str, str], ...]


@dataclass(frozen=True, repr=False)
class Candidates(Drawable):
    """The layouts that were asked for, in order, as a sequence."""

    _listed: tuple[Candidate, ...]
    _trial: Trial = field(compare=False)

    def __len__(self) -> int:
        return len(self._listed)

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self._listed)

    @overload
    def __getitem__(self, place: int) -> Candidate: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Candidate]: ...
    def __getitem__(self, place: int | slice) -> Candidate | Sequence[Candidate]:
        return self._listed[place]

    def __repr__(self) -> str:
        return f"<{len(self)} layouts, on {self._trial.goal}>"


def trial_of(candidates: Candidates) -> Trial:
    return candidates._trial


def every_candidate(
    setup: Setup, pool: GamePool, goal: Goal, space: Space
) -> tuple[list[Candidate], Cutoff | None]:
    """Only the dice that `space` tries may have unknown faces."""
    stakes = Stakes(setup, pool, goal.node)
    layouts, means = means_by_layout(setup, stakes.pools, stakes.nodes)
    goals, subject = means[goal.node], Subject(goal=goal.text)
    costs = {die.name: means[stakes.price].gaps(KEEP, die.name) for die in stakes.balances}
    evens = {
        die.name: break_evens(means[each.rest], means[each.effect], die.name)
        for die, each in stakes.balances.items()
    }
    rolls = {name: evaluate(setup, each, goal.node) for name, each in stakes.pools.items()}
    # Every layout has scores of its own, but shares the error bounds of the placeholders' scores.
    scores = {name: scored(roll) for name, roll in rolls.items()}

    @cache
    def ranking(totals: tuple[int, ...], free: tuple[str, ...]) -> Ranking:
        own = {
            name: each._replace(score=Fraction(total, goals.scale))
            for (name, each), total in zip(scores.items(), totals, strict=True)
        }
        verdict = decide(subject, own, costs_of(stakes.options, free))
        return Ranking(tuple(verdict.scores.items()), verdict.best, verdict.advice, verdict.margin)

    def figures(at: int) -> tuple[Ranking, _BreakEvens]:
        free = tuple(name for name in evens if comes_free(costs[name][at], evens[name][at]))
        totals = tuple(row[at] for row in goals.rows.values())
        return ranking(totals, free), tuple((name, row[at]) for name, row in evens.items())

    with limits.Loop(WHAT, range(layouts.count), each=50 * limits.MICROSECOND) as classes:
        by_class = list(map(figures, classes))
    places = zip(space.layouts, space.places_in(layouts), strict=True)
    candidates = [Candidate(faces, *by_class[place]) for faces, place in places]
    return candidates, loosest([*(roll.cutoff for roll in rolls.values()), goals.bound])
