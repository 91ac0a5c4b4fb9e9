"""What the formats for people share: a cell as text, and a wide table cut into narrow ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from exactodds import limits
from exactodds.reports.model import (
    Block,
    Callout,
    Cell,
    Columns,
    FaceRow,
    Figure,
    Heading,
    Marked,
    Panel,
    Single,
    Table,
)
from exactodds.text.words import printable

T = TypeVar("T")


def on_the_clock(items: Iterable[T]) -> Iterator[T]:
    """The rows or pieces of a report, which may be millions, until the time runs out.

    A `limits.Loop` will not do: a format that streams is suspended between its pieces.
    """
    for item in items:
        limits.check("drawing this report")
        yield item


def shown(cell: Cell) -> str:
    return printable(cell if isinstance(cell, str) else cell.shown)


def fraction(cell: Cell, table: Table) -> str:
    figure = figure_of(cell) if isinstance(cell, Marked) and not cell.mark else cell
    # A table lines its fractions up, so it has room for a digit more than a sentence: all of 5d6.
    return figure.fraction_within(4) if isinstance(figure, Figure) and not table.dense else ""


def figure_of(cell: Cell) -> Figure | None:
    return cell.figure if isinstance(cell, Marked) else cell if isinstance(cell, Figure) else None


def numeric_columns(table: Table) -> list[bool]:
    columns = range(len(table.columns))
    return [any(not isinstance(row[column], str) for row in table.rows) for column in columns]


def in_order(blocks: Iterable[Block]) -> Iterator[Single]:
    """The blocks in one plain sequence, for formats that have only one column and no pictures."""
    for block in on_the_clock(blocks):
        if isinstance(block, Columns):
            yield from in_order([*block.left, *block.right])
        elif isinstance(block, Panel):
            title = Heading(f"{block.title}, {block.subtitle}")
            yield from in_order([title, *block.aside, *block.body])
        elif isinstance(block, Callout | FaceRow):
            yield block.plain
        else:
            yield block


def headings(table: Table) -> list[list[str]]:
    """For each row of groups, the text above each column."""
    return [[text for text, span in row for _ in range(span)] for row in table.groups]


def narrowed(table: Table, widths: Sequence[float], room: float) -> list[tuple[Table, list[int]]]:
    """Tables that each fit the room and repeat the stubs, with the columns that each holds.

    With one stub and room for three columns, five are cut into [0, 1, 2] and [0, 3, 4].
    """
    stubs = list(range(table.stubs))
    parts = [list(stubs)]
    for column in range(table.stubs, len(widths)):
        if parts[-1] != stubs and sum(widths[c] for c in (*parts[-1], column)) > room:
            parts.append(list(stubs))
        parts[-1].append(column)
    if len(parts) == 1:
        return [(table, parts[0])]
    return [(_only(table, part, first=part is parts[0]), part) for part in parts]


def _only(table: Table, columns: list[int], *, first: bool) -> Table:
    return table._replace(
        title=table.title if first else "",
        columns=[table.columns[column] for column in columns],
        rows=[[row[column] for column in columns] for row in on_the_clock(table.rows)],
        groups=[
            [(text, len(list(run))) for text, run in groupby(row[column] for column in columns)]
            for row in headings(table)
        ],
    )
