"""What a distribution was asked as, and what its reader must be told."""

import warnings
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from exactodds.core.numerals import Number, scientific
from exactodds.core.reach import ANYTHING, Reach

# Where explosions must be stopped, they are followed until a roll beyond is this rare.
NEGLIGIBLE = Fraction(1, 10**7)
# A bounded figure is given only if it is proven to be this close. Then a figure with two decimals,
# and the gap between two chances or two means, is out by at most half of its last digit.
CHANCE_ERROR, MEAN_ERROR, VARIANCE_ERROR = Fraction(1, 40_000), Fraction(1, 400), Fraction(1, 200)


class BoundedWarning(UserWarning):
    """A result for which explosions had to be stopped."""


class Cutoff(NamedTuple):
    """Explosions were stopped after `depth` extra rolls a die, for want of an exact method.

    `beyond` is at least the chance that this changed the roll, so no chance is out by more.
    """

    depth: int
    beyond: Fraction


class Errors(NamedTuple):
    """How far a roll's mean and variance can be out; None, if that is too far or is not known."""

    mean: Fraction | None = Fraction(0)
    variance: Fraction | None = Fraction(0)


class OtherReading(NamedTuple):
    """A second question that the same words often ask. Each clause can follow a figure."""

    own_clause: str
    clause: str
    mean: Fraction
    is_bounded: bool


class Origin(NamedTuple):
    text: str = ""
    reading: str = ""
    yes_no: bool = False
    notes: tuple[str, ...] = ()
    depth: int | None = None
    cutoff: Cutoff | None = None
    # The same roll with a cutoff, for when its chances are exact but its mean is not.
    bounded: Callable[[], Any] | None = None
    # The same roll with no cutoff, for when its mean is exact but its outcomes cannot be listed.
    unstopped: Any = None
    # What is proven of a bounded or endless roll, both with its explosions stopped and without.
    reach: Reach = ANYTHING
    other_reading: Callable[[], OtherReading | None] | None = None
    # The files that the result was read from, which saving the result must not overwrite.
    files: tuple[Path, ...] = ()


NO_ORIGIN = Origin()


def shared(origin: Origin) -> Origin:
    """An empty origin is recognised by identity, which a copy of it would lose."""
    return NO_ORIGIN if origin == NO_ORIGIN else origin


def caveats(sources: Iterable[tuple[Origin, Number]]) -> Origin:
    """What must be said of a result that takes so many rolls, on average, of each source.

    The chance that any of those rolls was cut short is at most the sum of their chances.
    """
    notes: dict[str, None] = {}
    files: dict[Path, None] = {}
    cutoffs = []
    for origin, rolls in sources:
        files |= dict.fromkeys(origin.files)
        if rolls:
            notes |= dict.fromkeys(origin.notes)
            if origin.cutoff:
                cutoffs.append(origin.cutoff._replace(beyond=origin.cutoff.beyond * rolls))
    origin = Origin(notes=tuple(notes), files=tuple(files))
    if not cutoffs:
        return shared(origin)
    beyond = min(Fraction(1), sum((each.beyond for each in cutoffs), Fraction(0)))
    return origin._replace(cutoff=Cutoff(min(each.depth for each in cutoffs), beyond))


def warn_if_bounded(cutoff: Cutoff | None) -> None:
    """Warn of a cutoff. A public function calls this, so that the warning points at user code."""
    if cutoff:
        beyond = scientific(cutoff.beyond) if cutoff.beyond else "0"
        message = (
            f"Bounded: explosions stop at depth {cutoff.depth}; the chance beyond is {beyond}."
        )
        warnings.warn(message, BoundedWarning, stacklevel=3)
