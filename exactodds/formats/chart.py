"""A chart as SVG, for HTML, PDF and pictures. Floats here only place the ink."""

from fractions import Fraction
from html import escape

from exactodds.core.numerals import fixed
from exactodds.reports.model import Chart
from exactodds.text.words import printable, shorten

WIDTH = 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 385, 26, 166
_LINE = 15
_CHARACTER = 6
# Okabe and Ito's colours, each with its own dashes so that it survives greyscale.
_PENS = (
    ("#0072b2", "none"),
    ("#d55e00", "7 3"),
    ("#009e73", "2 3"),
    ("#000000", "9 3 2 3"),
    ("#cc79a7", "4 6"),
    ("#e69f00", "14 4"),
)
# Outlines around a point. Five markers and six pens tell 30 lines apart without colour.
_MARKERS = (
    "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
    "m-2.3-2.3h4.6v4.6h-4.6z",
    "m0-3.2l3 5.4h-6z",
    "m0-3.3l3.3 3.3l-3.3 3.3l-3.3-3.3z",
    "m0 3.2l3-5.4h-6z",
)
_MOST_MARKERS = 24
_TICKS = [Fraction(step, 1000) for step in (1, 2, 5, 10, 20, 50, 100, 200, 250)]


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    attributes = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}"'
    return f"<text {attributes}>{escape(printable(words))}</text>"


def _line(
    points: list[tuple[float, float]], colour: str, dashes: str = "none", width: float = 2
) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    pen = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{path}" fill="none" {pen}/>'


def _marker(x: float, y: float, number: int) -> str:
    colour = _PENS[number % len(_PENS)][0]
    fill = "#ffffff" if number % 2 else colour
    path = f"M{x:.1f} {y:.1f}{_MARKERS[number % len(_MARKERS)]}"
    return f'<path d="{path}" fill="{fill}" stroke="{colour}"/>'


def _key(chart: Chart, name: str) -> str:
    if caption := chart.captions.get(name):
        return f"{shorten(name, max(20, 56 - len(caption)))}: {caption}"
    return shorten(name, 50)


def marks(chart: Chart) -> tuple[str, int]:
    """The chart's SVG elements, and their height."""
    highest = max(value for values in chart.series.values() for value in values)
    tick = next(tick for tick in _TICKS if tick * 4 >= highest)
    ticks = max(1, -(-highest // tick))
    slot = (_RIGHT - _LEFT) / len(chart.labels)

    def x(index: int) -> float:
        return _LEFT + slot * (index + 0.5)

    def y(value: Fraction | int) -> float:
        return _BOTTOM - float(value / (tick * ticks)) * (_BOTTOM - _TOP)

    parts = [text(0, 12, chart.title, weight="bold")]
    for level in (tick * index for index in range(ticks + 1)):
        parts.append(_line([(_LEFT, y(level)), (_RIGHT, y(level))], "#bbbbbb", width=0.5))
        percent = fixed(level * 100, 1 if tick * 100 < 1 else 0)
        parts.append(text(_LEFT - 5, y(level) + 4, f"{percent}%", "end"))
    labels = [shorten(label, 20) for label in chart.labels]
    every = int((max(map(len, labels)) + 2) * _CHARACTER // slot) + 1
    for index in range(0, len(labels), every):
        half = len(labels[index]) * _CHARACTER / 2
        middle = min(max(x(index), half), WIDTH - half)
        parts.append(text(middle, _BOTTOM + _LINE, labels[index], "middle"))
    height = _BOTTOM + _LINE + 6
    for number, (name, values) in enumerate(chart.series.items()):
        colour, dashes = _PENS[number % len(_PENS)]
        if len(chart.series) == 1:
            parts += [
                f'<rect x="{x(index) - slot * 0.4:.1f}" y="{y(value):.1f}" '
                f'width="{slot * 0.8:.1f}" height="{_BOTTOM - y(value):.1f}" fill="{colour}"/>'
                for index, value in enumerate(values)
            ]
            if name:
                parts.append(text(_LEFT, height + 11, _key(chart, name)))
                height += _LINE
            continue
        points = [(x(index), y(value)) for index, value in enumerate(values)]
        step = -(-len(points) // _MOST_MARKERS)
        parts.append(_line(points, colour, dashes, 1.5))
        parts += [_marker(*point, number) for point in points[number % step :: step]]
        parts.append(_line([(4, height + 7), (_LEFT, height + 7)], colour, dashes, 1.5))
        parts.append(_marker(_LEFT / 2 + 2, height + 7, number))
        parts.append(text(_LEFT + 6, height + 11, _key(chart, name)))
        height += _LINE
    return "".join(parts), height + 2


def svg(chart: Chart, font: str) -> str:
    elements, height = marks(chart)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'aria-label="{escape(chart.title)}" font-family="{font}" font-size="11">'
        f"{elements}</svg>"
    )
