"""Phrases that several reports share."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exactodds.core import numerals
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff
from exactodds.decisions.verdict import Verdict
from exactodds.reports.model import Figure, Marked
from exactodds.text import notes, words

BEST = Marked("yes", fill=1)
EXACTLY = "Exactly"

_DIGITS_ON_A_LINE = 30


def score(
    value: Number, is_chance: bool, *, signed: bool = False, bounded: object = False
) -> Figure:
    return Figure(value, "chance" if is_chance else "mean", signed=signed, bounded=bool(bounded))


def exactly(figures: Mapping[str, Figure]) -> list[tuple[str, str]]:
    """A fact that gives the fractions which the lead leaves out, each after what it measures."""
    said = [
        f"{what} is {numerals.exact(figure.value)}"
        if numerals.is_short(figure.value, _DIGITS_ON_A_LINE)
        else f"{what} is a long fraction, which JSON gives"
        for what, figure in figures.items()
        if not (figure.bounded or figure.fraction or figure.value.denominator == 1)
    ]
    return [(EXACTLY, "; ".join(said))] if said else []


def gap(value: Number, is_chance: bool, *, bounded: bool = False) -> str:
    """A difference between two scores."""
    unit = "on average" if not is_chance else "percentage points"
    size = numerals.unsigned(value) * (100 if is_chance else 1)
    # A bounded gap has only two decimals, and an exact one would need an exponent.
    if 0 < size < (Fraction(1, 200) if bounded else Fraction(1, 20_000)):
        return f"less than 0.01 {unit}"
    if not is_chance:
        return f"{Figure(value, bounded=bounded)} {unit}"
    fraction = Figure(value, bounded=bounded).fraction
    points = f"{numerals.decimal(value * 100)} {unit}"
    return f"{points} ({fraction})" if fraction else points


def short(value: Number) -> str:
    """A fraction where it is easy to take in, else a decimal."""
    return numerals.exact(value) if numerals.is_plain(value) else f"about {Figure(value).shown}"


def span(ends: tuple[Number, Number]) -> str:
    least, most = ends
    if least == most:
        return short(least)
    if all(map(numerals.is_plain, ends)):
        return f"{numerals.exact(least)} to {numerals.exact(most)}"
    return f"about {Figure(least, places=3).shown} to {Figure(most, places=3).shown}"


def often(chance: Fraction) -> str:
    if chance == 1:
        return "every time"
    if chance.denominator > 100:
        return f"{numerals.percent(chance)} of the time"
    return f"{words.counted(chance.numerator, 'time')} in {chance.denominator}"


def bounded(cutoff: Cutoff, what: str = "this result", rest: str = "") -> str:
    """The note on a bounded result. `rest` is a sentence on what is still exact."""
    beyond = numerals.scientific(cutoff.beyond) if cutoff.beyond else "0"
    text = (
        f"Bounded: there is no exact method for {what}, so each die's explosions stop at depth "
        f"{cutoff.depth}. The chance of a roll beyond that depth is at most {beyond}."
    )
    return notes.note(text + " " + rest if rest else text, f"bounded: {what}", cutoff.beyond)


def bounded_data(cutoff: Cutoff | None, depth: int | None = None) -> dict[str, Any]:
    if cutoff is None:
        return {"bounded": False, **({} if depth is None else {"depth": depth})}
    return {"bounded": True, "depth": cutoff.depth, "beyond": cutoff.beyond}


def dominance(verdict: Verdict, titles: Mapping[str, str]) -> list[str]:
    """A sentence on whether a sole winner is best at every threshold, if the goal has several."""
    if len(verdict.best) > 1 or len(verdict.options) < 2 or verdict.dominant is None:
        return []
    title = titles[verdict.best[0]]
    if verdict.dominant:
        return [f"{title} is at least as good at every threshold of the goal."]
    return [f"{title} wins on average, but not at every threshold of the goal."]


def verdict_data(verdict: Verdict, extras: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {
        "goal": verdict.goal,
        "best": list(map(str, verdict.best)),
        "margin": verdict.margin,
        "dominant": verdict.dominant,
        "options": [
            {"name": str(name), "score": score, **extra}
            for (name, score), extra in zip(verdict.scores.items(), extras, strict=True)
        ],
    }
