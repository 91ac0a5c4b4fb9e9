"""The front of the swap card: for one special die, when to swap and when to keep."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from exactodds import limits
from exactodds.core.numerals import Number, fixed, is_short, percent
from exactodds.games.model import KEEP, Die, Shown
from exactodds.games.pools import GamePool, described
from exactodds.reports import phrases
from exactodds.reports.model import Callout, FaceRow, Panel, Paragraph, Reason
from exactodds.reports.shapes import drawn_faces
from exactodds.swap.dangers import is_a_danger
from exactodds.swap.subject import option_title
from exactodds.swap.survey import Axis, Survey
from exactodds.swap.trades import swap_of
from exactodds.swap.wording import AS_FOR_THE_GOAL, POINTS, needing, one, priced, worth
from exactodds.text import words

_SWAP_FILL, _KEEP_FILL = 1, 2
_EXAMPLE_DICE = 3
_UNLIKELY = Fraction(1, 1000)


class _Shift(NamedTuple):
    """What swapping one die does to one chance, in one pool and at one value of a setting."""

    pool: GamePool
    value: Number
    kept: Fraction
    swapped: Fraction

    @property
    def is_large(self) -> bool:
        """Whether the shift is large enough to make a good example."""
        return abs(self.swapped - self.kept) >= Fraction(3, 100)

    @property
    def figures(self) -> str:
        return f"{percent(self.kept, 0)} kept, {percent(self.swapped, 0)} swapped"


def panel(survey: Survey, die: Die) -> Panel:
    game, advice = survey.game, _Advice(survey, die)
    standard = game.dice[str(die.replaces)]
    faces = [FaceRow(option_title(game, d.name), drawn_faces(game, d)) for d in (standard, die)]
    return Panel(
        option_title(game, die.name),
        f"in place of one {words.kind_of(standard.name)}",
        [*faces, Paragraph(die.note)] if die.note else faces,
        [
            Callout("SWAP", _SWAP_FILL, [*advice.to_swap()] or [advice.never("keeping")]),
            Callout("KEEP", _KEEP_FILL, [*advice.to_keep()] or [advice.never("swapping")]),
        ],
    )


def _needs(survey: Survey, pool: GamePool, value: Number, option: str) -> range:
    """Every number that keeping or the option can reach; if endless, all but the least likely."""
    rolls = [survey.counts(pool, value)[name] for name in (KEEP, option)]
    tops = [
        roll.quantile(1 - _UNLIKELY) if roll.highest is None else roll.highest for roll in rolls
    ]
    top = floor(max(tops))
    limits.check("the swap card", time=top * limits.MILLISECOND)
    # Play for the goal may never go as high as other play can.
    while max(map(survey.reaching(pool, value, top + 1).__getitem__, (KEEP, option))) > _UNLIKELY:
        top += 1
    return range(1, top + 1)


class _Advice:
    def __init__(self, survey: Survey, die: Die) -> None:
        self._survey, self._game, self._die = survey, survey.game, die
        # The best examples first: one kind of die, and a middling number.
        self._pools = sorted(
            survey.pools_for(die),
            key=lambda pool: (len(pool), abs(sum(count for _, count in pool) - _EXAMPLE_DICE)),
        )
        self._trades = [
            trade
            for verdict in survey.verdicts.values()
            for trade in swap_of(verdict).trades
            if trade.die == die
        ]
        self._evens = [trade.break_even_range for trade in self._trades if trade.break_even_range]
        self._unit = next((t.unit or POINTS for t in self._trades if t.break_even_range), POINTS)
        self._effect = one(self._game, die.effect) if die.effect else ""
        self._by_need = [
            (need, _Shift(pool, value, chances[KEEP], chances[die.name]))
            for pool in self._pools
            for value in survey.axis.values
            for need in _needs(survey, pool, value, die.name)
            for chances in [survey.reaching(pool, value, need)]
        ]
        self._proviso = AS_FOR_THE_GOAL if survey.has_choices else ""

    def to_swap(self) -> Iterator[Reason]:
        if self._evens:
            yield self._for_its_effect()
        elif (removed := max(-trade.gain for trade in self._trades)) > 0:
            most = self._rounded(removed, str(self._die.effect), up=True)
            yield Reason(f"To avoid {self._effect}.", f"It removes up to {most} on average.")
        yield from self._for_the_count(rising=True)
        yield from self._to_avoid_the_worst(rising=False)

    def to_keep(self) -> Iterator[Reason]:
        survey = self._survey
        for name, _, useless in survey.conditions[self._die]:
            if name not in survey.fixed or survey.fixed[name] in useless:
                values = [survey.fixed[name]] if name in survey.fixed else useless
                yield Reason(f"If {survey.said(name, values)}.", f"It cannot give {self._effect}.")
        yield from self._for_the_count(rising=False)
        yield from self._to_avoid_the_worst(rising=True)
        least = min((least for least, _ in self._evens), default=0)
        if least >= Fraction(1, 100):
            bound = self._rounded(least, self._unit, up=False)
            detail = f"That holds for every pool{self._proviso}."
            yield Reason(f"If {self._effect} is worth less than {bound}.", detail)

    def never(self, other: str) -> Reason:
        many = self._game.main_count.many
        return Reason("No reason on this card.", f"For {many}, {other} is never worse.")

    def _for_its_effect(self) -> Reason:
        survey, price = self._survey, self._game.priced_in
        most = max(most for _, most in self._evens)
        cost = max(trade.cost_range[1] for trade in self._trades)
        unit = priced(self._game)
        costs = f"at most {self._rounded(cost, price, up=True)}" if cost > 0 else f"no {unit}"
        gives = self._gives()
        enough = f"is worth at least {self._rounded(most, self._unit, up=True)}"
        conditions = [
            each for each in survey.conditions[self._die] if each.name not in survey.fixed
        ]
        if conditions:
            case = ", and ".join(survey.said(each.name, each.useful) for each in conditions)
            gives += f", which pays if it {enough}" if most > 0 else ""
        else:
            case = f"{self._effect} {enough}" if most > 0 else f"you can use {self._effect}"
        detail = f"{gives}. On average the swap costs {costs}{self._proviso}."
        if survey.ranks_options and most > 0 and len(set(self._evens)) > 1:
            detail += " In some pools it pays at a lower worth."
        return Reason(f"If {case}.", detail)

    def _gives(self) -> str:
        gaining = [trade for trade in self._trades if trade.gain > 0]
        where = "" if len(gaining) == len(self._trades) else ", though not in every case"
        chances = {t.chance if t.gain_range[0] == t.gain_range[1] else None for t in gaining}
        if len(chances) == 1 and (chance := chances.pop()):
            return f"You get {self._effect} {phrases.often(chance)}{where}"
        most = max(trade.gain_range[1] for trade in self._trades)
        return f"It adds up to {self._rounded(most, str(self._die.effect), up=True)}{where}"

    def _for_the_count(self, *, rising: bool) -> Iterator[Reason]:
        """If the swap raises (or lowers) the chance of some number of hits, an example."""
        count = self._game.main_count
        moved = [(need, shift) for need, shift in self._by_need if shift.kept != shift.swapped]
        found = [(need, shift) for need, shift in moved if (shift.swapped > shift.kept) == rising]
        if not found:
            return
        need, shift = max(found, key=lambda each: each[1].is_large)
        example = self._example(shift, self._survey.axis, f"{need}+ {count.many}")
        if all(k > 1 for k, other in moved if other.value == shift.value):
            example += " The chance of 1+ is then unchanged."
        if len(found) == len(moved):
            label = self._game.labels.get(count.name, count.many)
            yield Reason(f"If nothing matters more than {label}.", example)
            return
        case = shift.pool, shift.value
        numbers = [k for k, other in found if (other.pool, other.value) == case]
        most = max(k for k, other in self._by_need if (other.pool, other.value) == case)
        yield Reason(
            f"Sometimes, as when you need {needing(self._game, numbers, most)} from "
            f"{words.spaced(described(shift.pool))}.",
            f"{example} In other cases, look your pool up.",
        )

    def _to_avoid_the_worst(self, *, rising: bool) -> Iterator[Reason]:
        """The cases where the swap raises (or lowers) an unwelcome chance, whatever the pool."""
        survey, side = self._survey, self._survey.side
        for shown in self._game.shown:
            moved = {value: found for value in side.values if (found := self._shifts(shown, value))}
            sure = [
                value
                for value, shifts in moved.items()
                if all((shift.swapped > shift.kept) == rising for shift in shifts)
            ]
            if not sure:
                continue
            shift = max((s for value in sure for s in moved[value]), key=lambda s: s.is_large)
            if not is_a_danger(survey.setup(side.at(shift.value)), shift.pool, shown.title):
                continue
            if len(sure) == len(moved):
                yield Reason(f"To avoid {shown.title}.", self._example(shift, side, shown.title))
            else:
                # The case has said when, unless there is more than one.
                example = self._example(shift, side if sure[1:] else None, shown.title)
                yield Reason(
                    f"To avoid {shown.title}, if {survey.said(side.name, sure)}.",
                    f"{example} In other cases, look your pool up.",
                )

    def _shifts(self, shown: Shown, value: Number) -> list[_Shift]:
        """In each pool where the swap changes this chance."""
        shifts = (
            _Shift(pool, value, figure.means[KEEP], figure.means[self._die.name])
            for pool in self._pools
            for figure in self._survey.shown(pool, value)
            if figure.title == shown.title and figure.is_chance
        )
        return [shift for shift in shifts if shift.kept != shift.swapped]

    def _example(self, shift: _Shift, axis: Axis | None, what: str) -> str:
        name = axis and axis.name
        when = f", when {self._survey.said(name, [shift.value])}" if name else ""
        return f"{what} with {words.spaced(described(shift.pool))}{when}: {shift.figures}."

    def _rounded(self, value: Number, name: str, *, up: bool) -> str:
        """So much of a result, rounded the way that keeps a bound true."""
        if is_short(value, 1) and value <= 1:
            return worth(self._game, value, name)
        rounded = Fraction((ceil if up else floor)(value * 100), 100)
        return worth(self._game, rounded, name, fixed(rounded, 2).rstrip("0").rstrip("."))
