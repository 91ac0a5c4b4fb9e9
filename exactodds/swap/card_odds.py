"""The tables of the swap card: every legal option of every pool, and the same as records."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from exactodds.core.numerals import Number, brief
from exactodds.games.pools import GamePool, described
from exactodds.reports.model import Block, Cell, Figure, Marked, Paragraph, Records, Row, Table
from exactodds.swap.options import swaps
from exactodds.swap.subject import option_title
from exactodds.swap.survey import Axis, Mix, Survey
from exactodds.swap.trades import swap_of
from exactodds.text import words

HIGHEST = Marked("", fill=3)
BEST = Marked("◆")

_MOST_COLUMNS = 21
_FEWEST_NEEDS, _MOST_NEEDS = 3, 8
_ROOM_FOR_A_MEAN = 6
# A chance below this would be printed as "<1".
_SLIGHT = Fraction(1, 200)

# By pool, then by option.
_Values: TypeAlias = Mapping[GamePool, Mapping[str, Number]]


class _Column(NamedTuple):
    subject: str
    situation: str
    name: str
    # A `need` is a chance of which more is better. Under `best`, 1 marks an option.
    kind: Literal["need", "chance", "mean", "best"]
    values: _Values

    @property
    def distinct(self) -> set[Number]:
        return {value for options in self.values.values() for value in options.values()}

    def cell(self, pool: GamePool, option: str) -> Cell:
        options = self.values[pool]
        value = options[option]
        if self.kind == "best":
            return BEST if value else Marked("")
        if self.kind == "mean":
            return Figure(value, "fixed")
        leads = self.kind == "need" and value == max(options.values()) > min(options.values())
        return Marked("", Figure(value, "points"), HIGHEST.fill if leads else 0)


def _shown_columns(survey: Survey, pools: Sequence[GamePool]) -> Iterator[_Column]:
    side = survey.side
    subject = survey.game.settings[side.name].title if side.name else ""
    for value in side.values:
        figures = {pool: survey.shown(pool, value) for pool in pools}
        for place, figure in enumerate(figures[pools[0]]):
            yield _Column(
                subject or "Other results",
                survey.said(side.name, [value]),
                figure.title,
                "chance" if figure.is_chance else "mean",
                {pool: figures[pool][place].means for pool in pools},
            )


def _room(survey: Survey) -> int:
    """How many columns the main count may have at each value of the axis."""
    shown = sum(len(survey.shown(survey.pools[0], value)) for value in survey.side.values)
    return (_MOST_COLUMNS - shown) // len(survey.axis.values) - (1 if survey.ranks_options else 0)


def needs(survey: Survey, mix: Mix, value: Number) -> Sequence[int]:
    """The numbers that get a column: from 1 up, or evenly spread if the pools score far more."""
    pools = survey.mixes[mix]
    room = _room(survey) - (1 if _room(survey) >= _ROOM_FOR_A_MEAN else 0)
    room = min(max(room, _FEWEST_NEEDS), _MOST_NEEDS)
    most = max(roll.mean() for pool in pools for roll in survey.counts(pool, value).values())
    step = max(1, most // room)
    return range(1, step * room + 1, step)


def _count_columns(survey: Survey, mix: Mix) -> Iterator[_Column]:
    axis, pools = survey.axis, survey.mixes[mix]
    subject = words.capital(survey.game.main_count.many)
    for value in axis.values:
        heading = subject, survey.said(axis.name, [value])
        rolls = {pool: survey.counts(pool, value) for pool in pools}
        for need in needs(survey, mix, value):
            chances = {pool: survey.reaching(pool, value, need) for pool in pools}
            yield _Column(*heading, f"{need}+", "need", chances)
        if _room(survey) >= _ROOM_FOR_A_MEAN:
            means = {p: {o: roll.mean() for o, roll in rolls[p].items()} for p in pools}
            yield _Column(*heading, "Average", "mean", means)
        if survey.ranks_options:
            best = {
                p: {o: int(o in survey.verdicts[p, value].best) for o in rolls[p]} for p in pools
            }
            yield _Column(*heading, "Best", "best", best)


def _spans(headings: Sequence[tuple[str, ...]]) -> list[tuple[str, int]]:
    """Equal headings as one, named by its last part, after the two columns that name the row."""
    return [("", 2), *((heading[-1], len(list(run))) for heading, run in groupby(headings))]


def _option_names(survey: Survey, pool: GamePool) -> dict[str, str]:
    options = swaps(survey.game, pool)
    has_two = len({die for dice in options.values() for die in dice}) == 2
    return {
        name: "Both" if has_two and len(dice) == 2 else option_title(survey.game, name)
        for name, dice in options.items()
    }


def _left_out(column: _Column) -> str:
    cell = next(column.cell(p, o) for p, options in column.values.items() for o in options)
    assert not isinstance(cell, str)
    figure = cell.shown + ("" if column.kind == "mean" else "%")
    when = f" when {column.situation}" if column.situation else ""
    return f"{column.name} is {figure}{when}"


def table(survey: Survey, mix: Mix) -> list[Block]:
    """A column of one value throughout is left out, and named below unless it is next to nil."""
    pools = survey.mixes[mix]
    every = [*_count_columns(survey, mix), *_shown_columns(survey, pools)]
    every = [column for column in every if max(column.distinct) >= _SLIGHT]
    columns = [column for column in every if len(column.distinct) > 1]
    constant = [_left_out(c) for c in every if len(c.distinct) == 1 and c.kind != "best"]
    title = words.capital(" + ".join(words.spaced(die.name) for die in mix))
    if not columns:
        return [Paragraph(f"{'; '.join(constant) or 'every chance is under 1%'}.", title)]
    names = _option_names(survey, pools[0])
    rows: list[Row] = [
        ["" if place else dice, name, *(each.cell(pool, option) for each in columns)]
        for pool in pools
        for dice in [words.spaced(described(pool))]
        for place, (option, name) in enumerate(names.items())
    ]
    groups = [_spans([(column.subject,) for column in columns])]
    if any(column.situation for column in columns):
        groups.append(_spans([(column.subject, column.situation) for column in columns]))
    drawn = Table(
        ["Pool", "Option", *(column.name for column in columns)],
        rows,
        title,
        groups,
        stubs=2,
        dense=True,
        breaks=range(len(names), len(rows), len(names)),
        tight=True,
    )
    return [drawn, *([Paragraph(f"{'; '.join(constant)}.", "Throughout")] if constant else [])]


def records(survey: Survey) -> Records:
    """A row for each option of each pool, at each value of the axis."""
    axis, side, pools = survey.axis, survey.side, survey.pools
    printed = sorted(
        {n for mix in survey.mixes for at in axis.values for n in needs(survey, mix, at)}
    )
    further = {
        (value, place): _identifier(figure.title, side, value)
        for value in side.values
        for place, figure in enumerate(survey.shown(pools[0], value))
    }
    rows: list[Row] = []
    for (pool, value), verdict in survey.verdicts.items():
        trades = {trade.die.name: trade for trade in swap_of(verdict).trades}
        for option, roll in survey.counts(pool, value).items():
            trade = trades.get(option)
            figures = [
                roll.mean(),
                *(survey.reaching(pool, value, need)[option] for need in printed),
                *(survey.shown(pool, v)[at].means[option] for v, at in further),
                trade.break_even if trade else None,
                *((trade and trade.break_even_range) or (None, None)),
            ]
            row: list[Cell] = [described(pool), *([brief(value)] if axis.name else []), option]
            row += ["yes" if option in verdict.best else "no"] if survey.ranks_options else []
            rows.append([*row, *("" if each is None else Figure(each) for each in figures)])
    names = ["pool", *filter(None, [axis.name]), "option"]
    names += ["best"] if survey.ranks_options else []
    numbers = ["mean", *(f"at_least_{need}" for need in printed), *further.values()]
    numbers += ["break_even", "break_even_least", "break_even_greatest"]
    return Records([*names, *numbers], numbers, rows)


def _identifier(title: str, axis: Axis, value: Number) -> str:
    """Such as act_again_at_counter_fire_2."""
    name = re.sub(r"\W", "", title.lower().replace(" ", "_"))
    return f"{name}_at_{axis.name}_{brief(value)}" if axis.name else name
