"""A report's chart as a file of its own, between the answer and every caveat."""

import unicodedata
from collections.abc import Iterator
from html import escape

from exactodds import limits
from exactodds.formats import chart
from exactodds.reports.model import Chart, Report
from exactodds.text.words import printable

_MARGIN, _LINE = 14, 14
_SCREEN_FONT = "Helvetica, Arial, sans-serif"
_PIXELS_PER_INCH = 216
_PAGE = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: int(sys.inputs.width) * 1pt)"""
_WIDTH = chart.WIDTH + 2 * _MARGIN


def svg(report: Report, drawn: Chart, font: str = _SCREEN_FONT) -> str:
    parts: list[str] = []
    top = _MARGIN

    def write(text: str, weight: str = "normal") -> None:
        nonlocal top
        for line in _wrapped(printable(text)):
            parts.append(chart.text(_MARGIN, top + 11, line, weight=weight))
            top += _LINE

    write(report.title, "bold")
    for sentence in report.lead:
        write(sentence)
    marks, height = chart.marks(drawn)
    parts.append(f'<g transform="translate({_MARGIN} {top + 10})">{marks}</g>')
    top += height + 16
    facts = [f"{label}: {text}" for label, text in report.facts]
    for sentence in [*report.notes, *facts, report.footer]:
        write(sentence)
    size = f'width="{_WIDTH}" height="{top + _MARGIN}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {_WIDTH} {top + _MARGIN}" '
        f'role="img" font-family="{font}" font-size="11">'
        f"<title>{escape(printable(report.title))}</title>"
        f'<rect {size} fill="#ffffff"/>{"".join(parts)}</svg>\n'
    )


def png(report: Report, drawn: Chart) -> bytes:
    from exactodds.formats import glyphs, pdf
    from exactodds.formats.typesetter import typst

    source = svg(report, drawn, pdf.FONT)
    # A line of text is about this many bytes of pixels.
    limits.check("this picture", memory=source.count("<text") * 500_000)
    picture = typst.compile(
        _PAGE,
        format="png",
        ppi=_PIXELS_PER_INCH,
        sys_inputs={"svg": source, "width": str(_WIDTH)},
        ignore_system_fonts=True,
    )
    glyphs.warn_of_missing(source, "PNG")
    assert isinstance(picture, bytes)
    return picture


def _breadth(character: str) -> float:
    """A character's width, guessed on the wide side, as the reader's font is not known."""
    if character in "mwMW@%" or unicodedata.east_asian_width(character) in ("W", "F"):
        return 11
    return 3.8 if character in " .,:;'()fijlt" else 8.5 if character.isupper() else 6.7


def _wrapped(text: str) -> Iterator[str]:
    """The text in lines, as SVG does not wrap. Only a word longer than a line is broken."""
    line, used = "", 0.0
    for character in text:
        line, used = line + character, used + _breadth(character)
        if used > chart.WIDTH:
            full, _, line = line.rpartition(" ") if " " in line else (line[:-1], "", character)
            yield full
            used = sum(map(_breadth, line))
    if line:
        yield line
