"""A report as plain data for a page template, the same for HTML and PDF."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, assert_never

from exactodds.formats import layout
from exactodds.reports.model import (
    Block,
    Callout,
    Cell,
    Chart,
    Columns,
    DrawnFace,
    FaceRow,
    Heading,
    Legend,
    Lines,
    Marked,
    Math,
    Panel,
    Paragraph,
    Report,
    Table,
)
from exactodds.text.words import printable

# Tints of Okabe and Ito's blue, orange and green, and a grey. They differ in lightness too.
FILLS = ("#a9d3f0", "#fde9b8", "#c9e8dc", "#ececec")

Special: TypeAlias = Callable[[Table | Chart | Math | FaceRow], list[dict[str, Any]]]


def cell(value: Cell, table: Table | None = None) -> dict[str, Any]:
    marked = value if isinstance(value, Marked) else Marked("")
    return {
        "text": layout.shown((value.figure or "") if isinstance(value, Marked) else value),
        "mark": marked.mark,
        "fill": marked.fill,
        "was": marked.was.shown if marked.was else "",
        "fraction": layout.fraction(value, table) if table else "",
    }


def table_data(
    table: Table, cells: Callable[[Cell, Table], dict[str, Any]] = cell
) -> dict[str, Any]:
    return {
        "kind": "table",
        "title": printable(table.title),
        "groups": [[(printable(name), span) for name, span in row] for row in table.groups],
        "columns": list(map(printable, table.columns)),
        "numeric": layout.numeric_columns(table),
        "rows": [[cells(value, table) for value in row] for row in layout.on_the_clock(table.rows)],
        "stubs": table.stubs,
        "dense": table.dense,
        "breaks": list(table.breaks),
        "edges": _edges(table),
        "tight": table.tight,
        "on_end": _on_end(table),
    }


def faces_data(row: FaceRow, draw: Callable[[DrawnFace], str]) -> dict[str, Any]:
    return {
        "kind": "faces",
        "label": printable(row.label),
        "named": row.named,
        "faces": [(draw(face), printable(face.name)) for face in row.faces],
    }


def _on_end(table: Table) -> list[int]:
    """In a tight table, the columns named by a word, if any word is too long to lie flat."""
    names = list(enumerate(table.columns))[table.stubs :]
    room = 4 if len(table.columns) > 13 else 7
    if not table.tight or all(len(name) <= room for _, name in names):
        return []
    return [index for index, name in names if len(name) > 4]


def _edges(table: Table) -> list[int]:
    """The columns that start a group of the top heading row; in a tight table, of any."""
    rows = layout.headings(table)[: None if table.tight else 1]
    return sorted({at for row in rows for at in range(1, len(row)) if row[at] != row[at - 1]})


def _blocks(blocks: Sequence[Block], special: Special) -> Iterator[dict[str, Any]]:
    def sides(*runs: Sequence[Block]) -> list[list[dict[str, Any]]]:
        return [list(_blocks(run, special)) for run in runs]

    for block in layout.on_the_clock(blocks):
        match block:
            case Heading(words, new_page):
                yield {"kind": "heading", "text": printable(words), "new_page": new_page}
            case Paragraph(words, label):
                yield {"kind": "paragraph", "text": printable(words), "label": printable(label)}
            case Legend(entries):
                yield {"kind": "legend", "entries": [(cell(m), printable(t)) for m, t in entries]}
            case Lines(lines):
                yield {"kind": "lines", "lines": list(map(printable, lines))}
            case Columns(left, right):
                yield {"kind": "columns", "sides": sides(left, right)}
            case Callout(word, fill, reasons):
                texts = [list(map(printable, reason)) for reason in reasons]
                yield {"kind": "callout", "word": word, "fill": fill, "reasons": texts}
            case Panel(title, subtitle, aside, body):
                titles = {"title": printable(title), "subtitle": printable(subtitle)}
                yield {"kind": "panel", **titles, "sides": sides(aside, body)}
            case Table() | Chart() | Math() | FaceRow():
                yield from special(block)
            case _:
                assert_never(block)


def page_data(report: Report, special: Special) -> dict[str, Any]:
    """The report as a template's data. `special` draws the blocks that differ between formats."""
    return {
        "title": printable(report.title),
        "lead": list(map(printable, report.lead)),
        "facts": [(printable(label), printable(words)) for label, words in report.facts],
        "blocks": list(_blocks([*report.body(), *report.on_paper()], special)),
        "notes": list(map(printable, report.notes)),
        "footer": printable(report.footer),
        "fills": FILLS,
    }
