"""A pool: so many dice of each kind, and any hands of cards."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from numbers import Number as AnyNumber
from typing import Any, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution, is_numeric, table_of
from exactodds.core.numerals import Number, as_whole
from exactodds.core.outcomes import arrange
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.mechanics.deck import Deal, Hand, joined, one_card

Pool: TypeAlias = list[tuple[Distribution, int]]
# A pool as users write it: [d6, d6, d8], {d6: 2, d8: 1}, a hand, or [hand, d6].
GivenPool: TypeAlias = (
    Hand | Iterable[Distribution | Hand] | Mapping[Distribution, int] | Mapping[Any, int]
)
# So many dice of one kind, or a hand. The parts of a pool are independent of one another.
Part: TypeAlias = tuple[Distribution, int] | Hand
# Some of a die's faces: one value, several, or a test.
GivenFaces: TypeAlias = Number | Collection[Any] | Callable[[Any], object]


def as_parts(given: GivenPool) -> list[Part]:
    dice, hands = dice_and_hands(given)
    return [*dice, *hands]


def dice_and_hands(given: GivenPool) -> tuple[Pool, list[Hand]]:
    if isinstance(given, Hand):
        return [], [given] if given.size else []
    pairs: Iterable[tuple[Any, Any]] = [(None, 0)]
    # A dict is named first, as asking an abstract class is slow.
    if isinstance(given, (dict, Mapping)):
        pairs = given.items()
    elif isinstance(given, Iterable):
        pairs = [(each, 1) for each in given]
    dice: Pool = []
    hands: list[Hand] = []
    for each, count in pairs:
        if isinstance(each, Distribution):
            dice.append((each, as_whole(count, "The number of dice")))
        elif isinstance(each, Hand):
            count = as_whole(count, "The number of hands")
            limits.check("so many hands", memory=count * 1000)
            hands += [each] * count if each.size else []
        else:
            raise ExactOddsError(
                "A pool is a list of dice, [d6, d6, d8], or counts, {d6: 2, d8: 1}, "
                "or cards drawn, deck(...).draw(5)."
            )
    return merged(dice), hands and joined(hands)


def shared_deals(pools: Sequence[Sequence[Part]]) -> list[Deal]:
    """The deals that have several hands in these pools. No hand of a deal may be given twice."""
    hands = [part for pool in pools for part in pool if isinstance(part, Hand) and part.deal]
    if not hands:
        return []
    alone = set(hands)
    return [hand.deal for hand in joined(hands) if hand.deal and hand not in alone]


def as_dice(parts: Sequence[Part]) -> Pool:
    """Each hand as if its cards were put back: right for the faces and sizes, not the chances."""
    return [(one_card(part), part.size) if isinstance(part, Hand) else part for part in parts]


def merged(pool: Pool) -> Pool:
    """The pool with like dice together, and without those of which there are none."""
    if len(pool) > 1:
        counts: dict[Distribution, int] = {}
        for die, count in pool:
            counts[die] = counts.get(die, 0) + count
        pool = list(counts.items())
    return [(die, count) for die, count in pool if count]


def faces_of(pool: Pool) -> Sequence[Any]:
    """Every face that these dice can show, lowest first."""
    faces: dict[Any, int] = {}
    for each, count in pool:
        if count:
            faces.update(zip(*table_of(each), strict=True))
    return arrange(faces)[0]


def size(pool: Pool) -> int:
    return sum(count for _, count in pool)


def showing(dice: int, weight: int, *, every: bool = False) -> Iterator[tuple[int, int]]:
    """Each number of these dice that can show a face of this weight, and in how many ways.

    With `every`, the face is the last to be dealt, so all the dice must show it.
    """
    if every:
        yield dice, weight**dice
        return
    ways = 1
    for count in range(dice + 1):
        yield count, ways
        ways = ways * weight * (dice - count) // (count + 1)


def as_test(faces: GivenFaces, dice: Iterable[Distribution]) -> Callable[[Any], object]:
    """A test of one face of these dice. A tuple that is one of their faces is not a collection."""
    if callable(faces):
        return faces
    shown = {face for die in dice for face in ([die.lowest] if is_numeric(die) else die.weights)}
    is_face = isinstance(faces, str | Symbols) or not isinstance(faces, Collection)
    if isinstance(faces, tuple | frozenset) and not is_face:
        # Even where no die shows it, (2, 0) names a face of dice that show only pairs.
        alike = [isinstance(face, type(faces)) for face in shown]
        nested = any(isinstance(part, type(faces)) for part in faces)
        is_face = any(face == faces for face in shown) or (all(alike) and not nested)
    named: Any = [faces] if is_face else faces
    _check_kinds(named, shown)
    return lambda face: face in named


def _kind(face: object) -> type:
    return next((kind for kind in (AnyNumber, Symbols, tuple) if isinstance(face, kind)), object)


def _check_kinds(named: Iterable[object], shown: Collection[object]) -> None:
    """A face of another kind than the dice's would match nothing, and nobody means that."""
    kinds = set(map(_kind, shown))
    for face in named[:1] if isinstance(named, range) else named:
        if kinds and _kind(face) not in kinds:
            raise ExactOddsError(
                f"{face!r:.60} cannot be a face of these dice, which are like "
                f"{max(shown, key=repr)!r:.60}.",
                "Name whole faces, or give a function of the face.",
            )
