"""Markdown as GitHub draws it."""

import re
from typing import assert_never

from exactodds.formats import layout
from exactodds.reports.model import (
    Chart,
    Heading,
    Legend,
    Lines,
    Math,
    Paragraph,
    Report,
    Single,
    Table,
)
from exactodds.text.words import printable

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)|@")
_LIST_MARKER = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def _paragraph(text: str, label: str = "") -> str:
    if label:
        return f"**{escaped(label)}:** {escaped(text)}"
    return _LIST_MARKER.sub(r"\1\\\2", escaped(text))


def draw(report: Report) -> str:
    parts = [
        f"# {escaped(report.title)}",
        *map(_paragraph, report.lead),
        "\n".join(f"- {_paragraph(text, label)}" for label, text in report.facts),
        *map(_block, layout.in_order([*report.body(), *report.on_paper()])),
        *map(_paragraph, [*report.notes, report.footer]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: Single) -> str:
    match block:
        case Table():
            return _table(block)
        case Heading(text):
            return f"## {escaped(text)}"
        case Paragraph(text, label):
            return _paragraph(text, label)
        case Math(label, written):
            return f"**{escaped(label)}**\n\n$$\n{written('latex')}\n$$"
        case Legend(entries):
            return _paragraph("; ".join(f"{mark.shown} {text}".strip() for mark, text in entries))
        case Lines(lines):
            return "\n".join(f"    {printable(line)}" for line in layout.on_the_clock(lines))
        case Chart():
            return ""
    assert_never(block)


def _table(table: Table) -> str:
    stacks = zip(*layout.headings(table), table.columns, strict=True)
    rows = [
        [escaped(" ".join(filter(None, stack))) for stack in stacks],
        ["--:" if is_numeric else ":--" for is_numeric in layout.numeric_columns(table)],
    ]
    for row in layout.on_the_clock(table.rows):
        pairs = [(layout.shown(cell), layout.fraction(cell, table)) for cell in row]
        rows.append([escaped(f"{text} ({exact})" if exact else text) for text, exact in pairs])
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"**{escaped(table.title)}**\n\n{lines}" if table.title else lines
