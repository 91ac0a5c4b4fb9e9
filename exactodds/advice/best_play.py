"""The answer to `play`, as a value."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactodds.advice.policy import Findings
from exactodds.core.distribution import Distribution
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import brief
from exactodds.decisions.verdict import NotAskedError, Option, Verdict, settled
from exactodds.sentences import Input, say


class BestPlay(Drawable):
    """What a roll is worth with best play; and, given the dice that were rolled, what to do."""

    __slots__ = ("_findings",)

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def goal(self) -> str:
        return self._findings.asked.goal

    @property
    def score(self) -> Fraction:
        """The mean of the goal."""
        return self._findings.score

    @property
    def outcomes(self) -> Distribution:
        """The distribution of the goal."""
        return self._findings.outcomes()

    @property
    def best(self) -> tuple[str, ...]:
        return self._verdict().best

    @property
    def advice(self) -> str:
        """The best option; among equals, the one that spends and rerolls least."""
        return self._verdict().advice

    @property
    def options(self) -> tuple[Option, ...]:
        return self._verdict().options

    @property
    def scores(self) -> Mapping[str, Fraction]:
        return self._verdict().scores

    @property
    def margin(self) -> Fraction:
        return self._verdict().margin

    def _verdict(self) -> Verdict:
        if moment := self._findings.moment:
            return moment.verdict
        if self._findings.position is None:
            raise NotAskedError(
                "There are options only once the dice are seen.",
                say("Give ", Input("rolled"), "."),
                field="rolled",
            )
        raise NotAskedError("There is nothing to choose with these dice.", "See score.")

    def __reduce__(self) -> tuple[Any, ...]:
        moment = self._findings.moment
        moment = moment and moment._replace(verdict=settled(moment.verdict))
        return BestPlay, (self._findings._replace(moment=moment),)

    def _key(self) -> tuple[Any, ...]:
        moment = self._findings.moment
        return self.goal, self.score, self.outcomes, moment and dict(moment.verdict.scores)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, BestPlay) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.goal, self.score))

    def __repr__(self) -> str:
        advice = f": {self.advice}" if self._findings.moment else ""
        return f"<Best play for {self.goal}, scoring {brief(self.score)}{advice}>"


def findings_of(play: BestPlay) -> Findings:
    return play._findings
