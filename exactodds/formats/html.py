"""One self-contained HTML file, or a fragment of one for a notebook."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from exactodds.core.numerals import exact
from exactodds.formats import chart, faces, layout, page
from exactodds.reports.model import Cell, Chart, FaceRow, Marked, Math, Report, Table
from exactodds.text.words import printable


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))


def _cell(value: Cell, table: Table) -> dict[str, Any]:
    figures = [layout.figure_of(value), value.was if isinstance(value, Marked) else None]
    fractions = [exact(figure.value) for figure in figures if figure and not figure.bounded]
    return page.cell(value, table) | {"exact": " from ".join(fractions)}


def _special(block: Table | Chart | Math | FaceRow) -> list[dict[str, Any]]:
    if isinstance(block, FaceRow):
        return [page.faces_data(block, lambda face: Markup(faces.svg(face, "inherit")))]
    if isinstance(block, Table):
        return [page.table_data(block, _cell)]
    if isinstance(block, Chart):
        return [{"kind": "chart", "svg": Markup(chart.svg(block, "inherit"))}]
    mathml = Markup(block.written("mathml"))
    return [{"kind": "math", "label": printable(block.label), "mathml": mathml}]


def draw(report: Report, paper: str = "a4", *, whole: bool = True) -> str:
    pieces = _template().generate(page.page_data(report, _special), paper=paper, whole=whole)
    return "".join(layout.on_the_clock(pieces)) + "\n"
