"""A grid's report: one figure or verdict for each cell."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from exactodds.advice.best_play import BestPlay, findings_of
from exactodds.core.chances import unproven
from exactodds.core.distribution import Distribution, is_numeric, origin_of
from exactodds.core.extent import Statistics, statistics
from exactodds.core.numerals import brief
from exactodds.decisions.grids import Grid
from exactodds.decisions.verdict import Verdict, Yardstick, is_chance, n_is_free, subject_of
from exactodds.errors import ExactOddsError
from exactodds.games.fight import Fight
from exactodds.reports import fight, odds, phrases, play
from exactodds.reports.model import (
    Block,
    Cell,
    Chart,
    Figure,
    Legend,
    Marked,
    Records,
    Report,
    Row,
    Table,
    numeral,
)
from exactodds.reports.several_rolls import MOST_ROLLS
from exactodds.text import notes, words

# A game's own signs for its verdicts, and their legend; None if it has none for these.
Marks: TypeAlias = Callable[[Sequence[Verdict]], tuple[Sequence[Marked], Legend] | None]
# What a game has to add to the names of a verdict's best options, or "".
Remark: TypeAlias = Callable[[Verdict], str]

_FILLS = 4


def _label(value: Any) -> str:
    return numeral(value, brief) if isinstance(value, int | Fraction) else str(value)


def place_of(grid: Grid[Any], point: Sequence[Any]) -> str:
    pairs = zip(grid.axes, point, strict=True)
    return ", ".join(f"{name}={_label(value)}" for (name, _), value in pairs)


def _tables(grid: Grid[Any], cells: Sequence[Cell], heading: str, title: str = "") -> list[Table]:
    """The first axis by the second, once for each point of any further axes."""
    (name, values), *second = grid.axes[:2]
    columns = list(map(_label, second[0][1])) if second else [heading]
    groups = [[("", 1), (second[0][0], len(columns))]] if second else []
    further = list(product(*([f"{n}={_label(v)}" for v in each] for n, each in grid.axes[2:])))
    tables = []
    for start, point in enumerate(further):
        own = cells[start :: len(further)]
        rows: list[Row] = [
            [_label(value), *own[index * len(columns) : (index + 1) * len(columns)]]
            for index, value in enumerate(values)
        ]
        where = ", ".join(filter(None, [title, *point]))
        tables.append(Table([name, *columns], rows, where, groups=groups, dense=bool(second)))
    return tables


def _chance_chart(grid: Grid[Any], chances: Sequence[Fraction]) -> list[Block]:
    """A line along the first axis for each value of the second; none for many lines or axes."""
    (name, values), *second = grid.axes
    lines = [f"{other}={_label(value)}" for other, each in second for value in each] or [""]
    if len(lines) > MOST_ROLLS or second[1:]:
        return []
    series = {line: chances[index :: len(lines)] for index, line in enumerate(lines)}
    return [Chart(f"Chance, by {name}", list(map(_label, values)), series)]


def _letters(verdicts: Sequence[Verdict]) -> tuple[Sequence[Marked], Legend]:
    names = list({name: None for verdict in verdicts for name in verdict.scores})
    keys = {
        name: Marked(chr(65 + i) if len(names) <= 26 else f"[{i + 1}]", fill=i % _FILLS + 1)
        for i, name in enumerate(names)
    }
    marks, title = [], subject_of(verdicts[0]).title
    for verdict in verdicts:
        best = [keys[name] for name in verdict.best]
        letters = "".join(key.mark for key in best) + ("?" if verdict.certain is False else "")
        marks.append(Marked(letters, fill=best[0].fill if len(best) == 1 else 0))
    return marks, Legend([(key, title(name)) for name, key in keys.items()])


def _best(verdict: Verdict, remark: str) -> str:
    names = " or ".join(map(subject_of(verdict).title, verdict.best))
    names += " ?" if verdict.certain is False else ""
    return f"{names} ({remark})" if remark else names


def _yardstick(grid: Grid[Verdict]) -> Yardstick | None:
    first, *others = {subject_of(cell).yardstick() for cell in grid.cells}
    return None if others else first


def _verdict_blocks(grid: Grid[Verdict], own_marks: Marks, remark: Remark) -> list[Block]:
    chance = all(map(is_chance, grid.cells))
    legend: list[tuple[Marked, str]] = []
    origin = yardstick.option if (yardstick := _yardstick(grid)) else None

    def figure(cell: Verdict, name: str) -> Figure:
        gap = cell.scores[name] - (cell.scores[origin] if origin else 0)
        return phrases.score(gap, chance, signed=bool(origin), bounded=cell.cutoff)

    def other_goal(cell: Verdict) -> str:
        """A remark for a cell whose goal, such as the game's fallback, is not the first cell's."""
        return "" if cell.goal == grid.cells[0].goal else f"by {cell.goal}"

    if len(grid.axes) == 1:
        names = list({name: None for cell in grid.cells for name in cell.scores if name != origin})
        rows: list[Row] = [
            [
                _label(value),
                _best(cell, remark(cell) or other_goal(cell)),
                *(figure(cell, name) if name in cell.scores else "" for name in names),
            ]
            for (value,), cell in zip(grid.points, grid.cells, strict=True)
        ]
        titles = map(subject_of(grid.cells[0]).title, names)
        # A table of cases is for printing, where fractions would put its figures out of line.
        axis = grid.axes[0][0]
        tables = [Table([axis, "Best", *titles], rows, dense=axis == "case")]
    else:
        marks, key = own_marks(grid.cells) or _letters(grid.cells)
        cells = [
            mark._replace(figure=figure(cell, cell.advice))
            for mark, cell in zip(marks, grid.cells, strict=True)
        ]
        tables, legend = _tables(grid, cells, ""), list(key.entries)
    if any(cell.certain is False for cell in grid.cells):
        legend.append((Marked("?"), "depends on the unknown faces"))
    return [*tables, Legend(legend)] if legend else [*tables]


def _formula_blocks(grid: Grid[Any]) -> list[Block]:
    """A line for each cell, as formulas are too wide for a table. Empty for any other grid."""
    from exactodds.reports.formula import math
    from exactodds.symbolic.formula import Formula, derivation_of

    if not all(isinstance(cell, Formula) for cell in grid.cells):
        return []
    blocks: list[Block] = []
    for point, cell in zip(grid.points, grid.cells, strict=True):
        what = "Chance" if derivation_of(cell).yes_no else "Mean"
        where = "" if derivation_of(cell).bounds == () else f", for {cell.holds_for}"
        label = f"{what} at {place_of(grid, point)}{where.replace('every ', '')}"
        blocks.append(math(label, cell.expression))
    return blocks


def _plays(
    grid: Grid[BestPlay], places: Sequence[Sequence[str]]
) -> tuple[str, list[Table], Records]:
    """The lead, the tables and the records of a grid of best plays."""
    names, plays = [name for name, _ in grid.axes], list(map(findings_of, grid.cells))
    what = "chance" if plays[0].is_chance else "mean"
    figures = [play.figure(each, each.score) for each in plays]
    advice = [each.moment.verdict.advice if each.moment else "" for each in plays]
    pairs = list(zip(advice, figures, strict=True))
    cells: list[Cell] = [Marked(f"{name}:", score) if name else score for name, score in pairs]
    shown = f"best option and its {what}" if any(advice) else f"{what} with best play"
    columns = [*names, "score", *(["advice"] if any(advice) else [])]
    rows: list[Row] = [
        [*place, score, *([name] if any(advice) else [])]
        for place, (name, score) in zip(places, pairs, strict=True)
    ]
    return (
        f"The {shown}, by {words.listing(names)}.",
        _tables(grid, cells, words.capital(what)),
        Records(columns, ["score"], rows),
    )


def _fights(grid: Grid[Fight], places: Sequence[Sequence[str]]) -> tuple[str, list[Table], Records]:
    """The lead, the tables and the records of a grid of fights."""
    names, each = [name for name, _ in grid.axes], list(map(fight.figures, grid.cells))
    headings = list({heading: None for figures in each for heading in figures})
    cells: list[Row] = [[figures.get(heading, "") for heading in headings] for figures in each]
    rows: list[Row] = [[*place, *own] for place, own in zip(places, cells, strict=True)]
    tables = [Table([*names, *headings], rows)]
    if names[1:]:
        columns = zip(headings, zip(*cells, strict=True), strict=True)
        tables = [table for title, own in columns for table in _tables(grid, own, "", title)]
    lead = f"How the fight ends, by {words.listing(names)}."
    return lead, tables, Records([*names, *headings], headings, rows)


def report(
    grid: Grid[Any], report_of: Callable[[Any], Report], marks: Marks, remark: Remark
) -> Report:
    names, first = [name for name, _ in grid.axes], grid.cells[0]
    rolls = all(isinstance(cell, Distribution) and is_numeric(cell) for cell in grid.cells)
    numbers = all(isinstance(cell, int | Fraction) for cell in grid.cells)
    verdicts = all(isinstance(cell, Verdict) and not n_is_free(cell) for cell in grid.cells)
    plays = all(isinstance(cell, BestPlay) for cell in grid.cells)
    fights = all(isinstance(cell, Fight) for cell in grid.cells)
    is_tabular = rolls or numbers or verdicts or plays or fights
    formulas = [] if is_tabular else _formula_blocks(grid)
    if not (is_tabular or formulas):
        kinds = words.listing(dict.fromkeys(type(cell).__name__ for cell in grid.cells))
        is_n_free = any(isinstance(cell, Verdict) and n_is_free(cell) for cell in grid.cells)
        raise ExactOddsError(
            "A grid shows numbers, numeric rolls, formulas, or verdicts on a given number of dice.",
            "If n is free, give it a value or a range too."
            if is_n_free
            else f"These cells are of type {kinds}. Return one of those kinds for every cell, or "
            "read the grid's cells yourself.",
        )
    reports = [] if numbers else [report_of(cell) for cell in grid.cells]
    places = [[_label(value) for value in point] for point in grid.points]
    over = words.listing(names)
    body: list[Block]
    if rolls or numbers:
        chance = rolls and all(origin_of(cell).yes_no for cell in grid.cells)
        what = "value" if numbers else "chance" if chance else "mean"
        known = [Statistics(cell) if numbers else statistics(cell) for cell in grid.cells]
        if any(each.cutoff and each.mean is None for each in known):
            raise unproven("mean")
        cells: list[Cell] = [
            ""
            if mean is None
            else phrases.score(mean, chance, bounded=cutoff)._replace(error=errors.mean)
            for mean, _, cutoff, errors in known
        ]
        body = [*_tables(grid, cells, words.capital(what))]
        of = f" of {origin_of(first).text}" if rolls and origin_of(first).text else ""
        lead = f"The {what}{of}, by {over}."
        others = list(map(odds.other_reading, grid.cells, known)) if rolls else []
        if other := next(filter(None, others), None):
            lead = f"{lead[:-1]}: first {other.own_clause}, and then {other.clause}."
            again = [
                odds.other_figure(first, o) if o else c for o, c in zip(others, cells, strict=True)
            ]
            body += _tables(grid, again, words.capital(what), words.capital(other.clause))
        means = [each.mean for each in known if each.mean is not None]
        if chance and len(means) == len(known):
            body += _chance_chart(grid, means)
        rows: list[Row] = [[*place, cell] for place, cell in zip(places, cells, strict=True)]
        flat = Records([*names, what], [what], rows)
    elif plays or fights:
        lead, scores, flat = (_plays if plays else _fights)(grid, places)
        body = [*scores]
    else:
        body = formulas or _verdict_blocks(grid, marks, remark)
        shown = yardstick.gap if verdicts and (yardstick := _yardstick(grid)) else "score"
        best = f"best option and {'each' if len(names) == 1 else 'its'} {shown}"
        lead = f"The {'formula' if formulas else best}, by {over}."
        tables = [each.records() for each in reports]
        shared = [c for c in tables[0].columns if all(c in table.columns for table in tables)]
        rows = [
            [*place, *(row[list(table.columns).index(column)] for column in shared)]
            for place, table in zip(places, tables, strict=True)
            for row in table.rows
        ]
        flat = Records([*names, *shared], tables[0].figures, rows)

    def data() -> dict[str, Any]:
        if rolls:
            odds.check_listing(grid.cells)
        exact = [
            [Fraction(v) if isinstance(v, int | Fraction) else str(v) for v in p]
            for p in grid.points
        ]
        values = ({"value": Fraction(cell)} for cell in grid.cells)
        documents = values if numbers else (each.data() for each in reports)
        pairs = zip(exact, documents, strict=True)
        return {
            "axes": names,
            "cells": ({"at": dict(zip(names, p, strict=True)), **d} for p, d in pairs),
        }

    facts = list(map(odds.reading_of, grid.cells)) if rolls else [each.facts for each in reports]
    return Report(
        f"A grid by {over}",
        [lead],
        _facts(grid, facts),
        lambda: body,
        data,
        lambda: flat,
        notes.fewest(note for each in reports for note in each.notes),
        pieces=sum(each.pieces for each in reports),
    )


def _facts(grid: Grid[Any], cells: Sequence[Sequence[tuple[str, str]]]) -> list[tuple[str, str]]:
    """The first cell's facts. A fact that other cells lack is labelled with that cell's place."""
    place = place_of(grid, grid.points[0])
    return [
        (label if all((label, text) in each for each in cells) else f"{label} (at {place})", text)
        for label, text in (cells[0] if cells else ())
        if label != phrases.EXACTLY
    ]
