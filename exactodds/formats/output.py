"""Choosing a format, and a report as its bytes."""

from collections.abc import Iterable
from pathlib import Path

from exactodds.errors import ExactOddsError
from exactodds.formats import layout, terminal
from exactodds.reports.model import Chart, Report
from exactodds.sentences import Input, say
from exactodds.text import words

FORMATS = ("text", "json", "csv", "markdown", "html", "pdf", "svg", "png", "xlsx")
# The formats that are not text, as a sentence starts with them.
BINARY = {"pdf": "A PDF", "png": "A PNG", "xlsx": "A workbook"}
PAPERS = ("a4", "letter")

_SUFFIXES = {".txt": "text", ".md": "markdown", ".htm": "html"} | {f".{f}": f for f in FORMATS}


def format_for(path: Path, given: str | None) -> str:
    """The format named, else the one that the file's suffix stands for."""
    implied = _SUFFIXES.get(path.suffix.lower())
    if given is None and implied is None:
        raise ExactOddsError(
            f"Cannot tell the format of {words.quote(path.name)}.",
            say(
                "End it in .txt, .json, .csv, .md, .html, .pdf, .svg, .png or .xlsx, or give ",
                Input("format"),
                ".",
            ),
        )
    return words.resolve(given or str(implied), FORMATS, "format")


def _chart_in(report: Report) -> Chart:
    for block in layout.in_order(report.body()):
        if isinstance(block, Chart):
            return block
    raise ExactOddsError(
        "This result has no chart to make a picture of. Rolls of numbers have one, unless "
        "simulated, and so have their comparisons and one-way grids. For this, use PDF or HTML."
    )


def encoded(
    report: Report, format: str, paper: str = "a4", screen: terminal.Screen | None = None
) -> Iterable[bytes]:
    """The report's bytes: for standard output if there is a `screen`, and otherwise for a file."""
    format, paper = words.resolve(format, FORMATS, "format"), words.resolve(paper, PAPERS, "paper")
    pieces: Iterable[str]
    if format == "pdf":
        from exactodds.formats import pdf

        return [pdf.draw(report, paper)]
    if format == "xlsx":
        from exactodds.formats import workbook

        return [workbook.draw(report)]
    if format in ("svg", "png"):
        from exactodds.formats import picture

        chart = _chart_in(report)
        if format == "png":
            return [picture.png(report, chart)]
        return [picture.svg(report, chart).encode("utf-8", "replace")]
    if format == "text":
        screen = screen or terminal.Screen()
        return [terminal.draw(report, screen).encode(screen.encoding)]
    if format == "html":
        from exactodds.formats import html

        pieces = [html.draw(report, paper)]
    elif format == "markdown":
        from exactodds.formats import markdown

        pieces = [markdown.draw(report)]
    elif format == "json":
        from exactodds.formats import json_format

        pieces = json_format.draw(report)
    else:
        from exactodds.formats import csv_format

        pieces = csv_format.draw(report)
    return (piece.encode("utf-8", "replace") for piece in pieces)
