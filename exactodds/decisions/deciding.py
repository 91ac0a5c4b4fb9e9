"""The one way to a verdict."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from exactodds.core.distribution import Distribution, errors_in
from exactodds.decisions.verdict import Costs, EveryN, FormulaOption, Scored, Subject, Verdict

if TYPE_CHECKING:
    from exactodds.symbolic.curves import AnyCurve


def decide(
    subject: Subject,
    options: Mapping[str, Scored | AnyCurve],
    costs: Costs | None = None,
    *,
    first: int = 1,
    formulas_from: int = 1,
) -> Verdict:
    """Rank options by their scores; or, with n free from `first`, by their curves in n.

    `formulas_from` is the least n from which any formulas in the subject hold.
    """
    scores = {name: each for name, each in options.items() if isinstance(each, Scored)}
    every_n = None
    if len(scores) < len(options):
        curves = {name: each for name, each in options.items() if not isinstance(each, Scored)}
        every_n = _for_every_n(curves, first, formulas_from, subject.lowest_wins)
    return Verdict(subject, costs or {}, scores, every_n)


def scored(goal: Distribution) -> Scored:
    """An option's score, from the distribution of its goal, and how far that can be out."""
    return Scored(goal.mean(), goal, errors_in(goal).mean or Fraction(0))


def _for_every_n(
    curves: Mapping[str, AnyCurve], first: int, formulas_from: int, lowest_wins: bool
) -> EveryN:
    from exactodds.symbolic.curves import checked, difference, valid_from
    from exactodds.symbolic.verdicts import winners_by_n

    # The ranges are found first, as they are what may be refused as too large.
    ranges, proved, checked_to = winners_by_n(curves, first, lowest_wins=lowest_wins)
    start = valid_from(list(curves.values()), first)
    reference = next(iter(curves.values()))
    changes = [each.start for each in ranges[1:]]
    options = tuple(
        FormulaOption(name, checked(curve, start, changes), difference(curve, reference))
        for name, curve in curves.items()
    )
    return EveryN(options, ranges, proved, checked_to, max(start, formulas_from))
