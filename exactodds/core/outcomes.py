"""The kinds of outcome (numbers, symbols, tuples, anything else) and how each adds up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, repeat
from math import lcm
from numbers import Integral, Rational
from numbers import Number as AnyNumber
from typing import Any, Protocol

from exactodds import limits
from exactodds.core import convolution
from exactodds.core.convolution import Term, WeightTable
from exactodds.core.hands import sum_drawn
from exactodds.core.numerals import Number, as_number, brief, is_short, simplest
from exactodds.core.pacing import paced
from exactodds.core.symbols import Symbols, counts_of, named, names_of
from exactodds.errors import ExactOddsError

_WHOLE, _TUPLES = {int}, {tuple}
_ORDERING = "putting these outcomes in order"


class Weights(Protocol):
    """Outcomes with their weights: a mapping, or the like, such as a pandas Series of counts."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def arrange(weights: Mapping[Any, int]) -> tuple[Sequence[Any], Sequence[int], bool]:
    """The outcomes in order, their weights, and whether they are all numbers."""
    kinds = set(map(type, weights))
    numeric = kinds == _WHOLE
    if numeric or kinds == _TUPLES:
        values = _in_order(weights)
    elif kinds == {Symbols}:
        names = names_of(weights)
        values = named(names, sorted(counts_of(face, names) for face in weights))
    else:
        with paced(_ORDERING, weights, len(weights)) as given:
            values = [_exact(value) for value in given]
        if Fraction in kinds:
            comparisons = len(values) * len(values).bit_length()
            limits.check(_ORDERING, time=comparisons * limits.MICROSECOND // 2)
        numeric = all(isinstance(value, int | Fraction) for value in values)
        values = _in_order(values)
    return values, list(map(weights.__getitem__, values)), numeric


def whole_weights(given: Weights) -> dict[Any, int]:
    """A caller's weights as whole numbers in the same proportions, without those of 0."""
    if not callable(getattr(given, "items", None)):
        raise ExactOddsError("A Distribution takes a mapping of outcome to weight.", "See die().")
    weights: dict[Any, Number] = {}
    for outcome, written in given.items():
        weight = as_number(written, "A weight")
        # A float such as 1 / 3 is not the chance that was meant.
        if weight < 0 or (isinstance(written, float) and weight.denominator != 1):
            raise ExactOddsError(
                f"A weight must be a whole number or a Fraction, 0 or more, not {shown(written)}."
            )
        # Python's own integers replace NumPy's, which overflow. A Series may repeat an outcome.
        plain = tuple(map(_plain, outcome)) if type(outcome) is tuple else outcome
        weights[plain] = weights.get(plain, 0) + weight
    scale = lcm(*(weight.denominator for weight in weights.values()))
    return {outcome: int(weight * scale) for outcome, weight in weights.items() if weight}


def _plain(value: object) -> object:
    return int(value) if isinstance(value, Integral) and not isinstance(value, int) else value


def _in_order(values: Collection[Any]) -> list[Any]:
    """The values sorted, or in their given order if they cannot be compared."""
    try:
        return sorted(values)
    except TypeError:
        return list(values)


def _exact(value: Any) -> Any:
    if type(value) is Fraction:
        return simplest(value)
    if isinstance(value, Rational):
        return as_number(value, "An outcome")
    if isinstance(value, AnyNumber):
        raise ExactOddsError(
            f"The outcome {value!r} is not exact.",
            "Use a whole number or a Fraction: Fraction(x, 2) or x // 2 in place of x / 2.",
        )
    return value


def add(terms: Sequence[Term], numeric: bool) -> WeightTable:
    if numeric:
        return convolution.sum_numbers(terms)
    faces = [face for values, _, _ in terms for face in values]
    if all(isinstance(face, Symbols) for face in faces):
        names = names_of(faces)
        vectors = [_as_vectors(term, names) for term in terms]
        sums, weights = convolution.sum_vectors(vectors)
        return named(names, sums), weights
    if _are_vectors(faces):
        return convolution.sum_vectors(terms)
    raise cannot_add()


def add_drawn(
    cards: Sequence[Any], copies: Sequence[int], count: int, numeric: bool
) -> WeightTable:
    """The sum of so many cards drawn without replacement."""
    if numeric:
        sums, weights = sum_drawn([(card,) for card in cards], copies, count)
        return [total for (total,) in sums], weights
    if all(isinstance(card, Symbols) for card in cards):
        names = names_of(cards)
        sums, weights = sum_drawn([counts_of(card, names) for card in cards], copies, count)
        return named(names, sums), weights
    if _are_vectors(cards):
        return sum_drawn(cards, copies, count)
    raise cannot_add()


def _as_vectors(term: Term, names: tuple[str, ...]) -> Term:
    faces, weights, count = term
    pairs = sorted(zip((counts_of(face, names) for face in faces), weights, strict=True))
    return [vector for vector, _ in pairs], [weight for _, weight in pairs], count


def _are_vectors(faces: Sequence[Any]) -> bool:
    """Whether these are all tuples of numbers, of one length."""
    if not all(map(isinstance, faces, repeat(tuple))) or len(set(map(len, faces))) > 1:
        return False
    return all(map(isinstance, chain(*faces), repeat((int, Fraction))))


def cannot_add() -> ExactOddsError:
    return ExactOddsError(
        "These outcomes cannot be added. They must be all numbers, all Symbols, or all tuples of "
        "numbers of one length; use map() to make them so."
    )


def unhashable(value: object) -> ExactOddsError:
    return ExactOddsError(
        f"A {type(value).__name__} cannot be an outcome.",
        "Use numbers, Symbols or tuples, and give a die's faces one by one: die(*faces).",
    )


def shown(outcome: object) -> str:
    if isinstance(outcome, int | Fraction) and not is_short(outcome, 20):
        return brief(outcome)
    return repr(outcome)


def _divisor(value: Number) -> Number:
    if value == 0:
        raise ExactOddsError("This can divide by zero. Guard it, as in: a // b if b else 0.")
    return value


def divide(top: Number, bottom: Number) -> Number:
    return simplest(Fraction(1) * top / _divisor(bottom))


def floor_divide(top: Number, bottom: Number) -> int:
    return top // _divisor(bottom)


def modulo(top: Number, bottom: Number) -> Number:
    return top - bottom * floor_divide(top, bottom)
