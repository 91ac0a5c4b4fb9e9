"""What a verdict between rolls is about."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from exactodds.core.distribution import Distribution, is_numeric
from exactodds.core.origin import Cutoff
from exactodds.decisions.thresholds import Lead, leads
from exactodds.decisions.verdict import Subject
from exactodds.decisions.working import Working


class Comparison(Subject, frozen=True, kw_only=True):
    # Each option's roll before the goal is applied, or after if the goal reads symbols or single
    # dice. Empty with n free.
    rolls: Mapping[str, Distribution]
    readings: Mapping[str, str]
    notes: tuple[str, ...]
    cutoffs: tuple[Cutoff, ...] = ()
    # The game's own goal and the best chance to score by it, if that was too small to go by.
    passed_over: tuple[str, Fraction] | None = None
    # Worked out only if someone asks.
    explanation: Callable[[], Working]

    def working(self) -> Working:
        return self.explanation()

    def leads(self) -> tuple[Lead, ...]:
        numeric = self.rolls and all(map(is_numeric, self.rolls.values()))
        return leads(self.rolls) if numeric else ()

    def cutoff(self) -> Cutoff | None:
        return max(self.cutoffs, key=lambda each: each.beyond, default=None)
