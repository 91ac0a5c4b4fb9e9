"""A face as SVG, for both HTML and PDF. Floats here only place the ink."""

from html import escape
from math import ceil, sqrt

from exactodds.reports.model import DrawnFace, Sign
from exactodds.text.words import printable

# A face is a square from -20 to 20, and its signs keep within this much of it.
_ROOM = 33
_LARGEST_SIGN = 23
# A sign that a face has more often than this is drawn once, with its number.
_MOST_REPEATS = 4
_GUESSED_INK = "#666666"


def _signs(face: DrawnFace) -> list[Sign]:
    signs: list[Sign] = []
    for sign, count in face.signs:
        signs += [sign] * count if 0 < count <= _MOST_REPEATS else [Sign("", f"{count}×"), sign]
    return signs


def _places(count: int) -> tuple[list[tuple[float, float]], float]:
    """The middle of each of so many signs, in centred rows, and the width of one."""
    if count == 2:
        return [(-7.5, -7.5), (7.5, 7.5)], 18
    across = max(1, ceil(sqrt(count)))
    width = min(_ROOM / across, _LARGEST_SIGN)
    rows = [min(across, count - start) for start in range(0, count, across)]
    places = [
        ((column - (length - 1) / 2) * width, (row - (len(rows) - 1) / 2) * width)
        for row, length in enumerate(rows)
        for column in range(length)
    ]
    return places, width * 0.95


def _sign(sign: Sign, x: float, y: float, width: float) -> str:
    place = f'transform="translate({x:.1f} {y:.1f}) scale({width / 20:.2f})"'
    if sign.path:
        return f'<path {place} d="{sign.path}"/>'
    return f'<text {place} y="6" font-size="17" text-anchor="middle">{escape(sign.text)}</text>'


def svg(face: DrawnFace, font: str) -> str:
    """A face as SVG. A placeholder is hollow, with a dashed edge, so that it shows in grey too."""
    if face.guessed:
        paint, ink = f'fill="#ffffff" stroke="{_GUESSED_INK}" stroke-dasharray="4 3"', _GUESSED_INK
    else:
        paint, ink = f'fill="{face.colour}" stroke="#111111"', face.ink
    signs = _signs(face)
    places, width = _places(len(signs))
    drawn = "".join(_sign(sign, *place, width) for sign, place in zip(signs, places, strict=True))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-21 -21 42 42" role="img" '
        f'aria-label="{escape(printable(face.shown))}" font-family="{font}" font-weight="bold">'
        f'<rect x="-20" y="-20" width="40" height="40" rx="6" stroke-width="1.2" {paint}/>'
        f'<g fill="{ink}" fill-rule="evenodd">{drawn}</g></svg>'
    )
