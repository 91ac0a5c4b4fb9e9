"""The shapes that stand for a game's symbols, and its dice as faces to draw. No publisher's art."""

from collections.abc import Iterable
from typing import NamedTuple

from exactodds.advice.wording import NUMBER_NAMES
from exactodds.core.symbols import Symbols
from exactodds.games.model import Die, Game
from exactodds.games.placeholders import stand_in_word
from exactodds.reports.model import DrawnFace, Sign


class Shape(NamedTuple):
    # An SVG path in a square from -10 to 10, filled by the even-odd rule.
    path: str
    # The symbols that it suits best.
    suits: tuple[str, ...] = ()


_DISC = "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0Z"

SHAPES = {
    "burst": Shape(
        "M0-10 2-4.8 7.1-7.1 4.8-2 10 0 4.8 2 7.1 7.1 2 4.8 0 10-2 4.8-7.1 7.1-4.8 2-10 0-4.8-2"
        "-7.1-7.1-2-4.8Z",
        ("strike", "hit", "success", "damage", "pow"),
    ),
    "ring": Shape(_DISC + "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0Z", ("splash", "focus")),
    "triangle": Shape("M0-9 9.5 8H-9.5Z", ("advantage",)),
    "diamond": Shape("M0-10 8 0 0 10-8 0Z", ("pierce",)),
    "square": Shape("M-7.5-7.5H7.5V7.5H-7.5Z"),
    "star": Shape(
        "M0-9.5 2.5-2.9 9.5-2.6 4 1.8 5.9 8.6 0 4.7-5.9 8.6-4 1.8-9.5-2.6-2.5-2.9Z",
        ("crit", "critical", "star", "triumph"),
    ),
    "disc": Shape(_DISC),
    "plus": Shape("M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z", ("heal",)),
    "bolt": Shape("M4-10-7 2H-1L-4 10 7-2H1Z", ("surge", "ready", "stun", "energy")),
    "arrow": Shape("M-9-3H0V-9L10 0 0 9V3H-9Z", ("move", "push", "evade")),
    "drop": Shape("M0-10C3-5 7-1 7 3A7 7 0 0 1-7 3C-7-1-3-5 0-10Z", ("burn", "fire", "poison")),
    "shield": Shape(
        "M-8-9H8V0C8 5 4 8 0 10-4 8-8 5-8 0Z", ("shield", "block", "defence", "white_shield")
    ),
}

_SKULL = (
    "M0-10C-11-10-11 2-5 4V9H-2.5V6H-1V9H1V6H2.5V9H5V4C11 2 11-10 0-10Z"
    "M-6-2a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0ZM1.2-2a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0Z"
)
_EYE = "M-10 0Q0-13 10 0Q0 13-10 0ZM-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0Z"
_CROSS = "M-8-5-5-8 0-3 5-8 8-5 3 0 8 5 5 8 0 3-5 8-8 5-3 0Z"
# Shapes with a meaning of their own, which stand only for the symbols that they suit.
_PICTURES = (
    Shape(_SKULL, ("skull", "bane")),
    Shape("M-7-9H-3V2H0L-5 9-10 2H-7ZM3-9H7V2H10L5 9 0 2H3Z", ("both_down",)),
    Shape("M-3-10H3L2 3H-2ZM-2.5 5H2.5V10H-2.5Z", ("stumble",)),
    Shape(_EYE + "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0Z", ("attack_focus",)),
    Shape(_EYE, ("defence_focus",)),
    Shape(SHAPES["shield"].path + "M-6-7H6V0C6 4 3 6 0 7.7-3 6-6 4-6 0Z", ("black_shield",)),
    Shape(_CROSS, ("failure", "miss", "gear_bane")),
    Shape("M0 9 9.5-8H-9.5Z", ("threat",)),
    Shape("M-10-10H10V10H-10Z" + _CROSS, ("despair",)),
    Shape(_DISC, ("light",)),
    Shape("M3-9A9.3 9.3 0 1 0 9 4A8 8 0 0 1 3-9Z", ("dark",)),
    Shape(
        "M-3-7a3 3 0 1 0 6 0a3 3 0 1 0-6 0ZM-6-3H6V3H4V10H1V4H-1V10H-4V3H-6Z",
        ("infantry",),
    ),
    Shape("M-6-6H2V-5H10V-3H2V-1H7L10 3 7 7H-7L-10 3-7-1H-6Z", ("armor", "armour", "tank")),
    Shape("M-2-10H5L8-5 6-4 4-7H2V-4A7 7 0 1 1-2-4Z", ("grenade",)),
    Shape("M-8-10H-5.5V-9H9L5-4 9 1H-5.5V10H-8Z", ("flag",)),
)
# The symbols that are written as figures.
_FIGURES = {"double": "×2"} | {
    prefix + name: written.format(digits)
    for digits, name in {"0": "zero", **NUMBER_NAMES}.items()
    for prefix, written in {"": "{}", "plus_": "+{}", "minus_": "-{}", "rolling_": "+{}»"}.items()
}

# For a die that is named after its colour: the colour of its faces, and of the shapes on them.
_COLOURS = {
    "red": ("#b5281e", "#ffffff"),
    "black": ("#1c1c1c", "#ffffff"),
    "green": ("#1d7343", "#ffffff"),
    "blue": ("#1c5ea8", "#ffffff"),
    "purple": ("#663a96", "#ffffff"),
    "orange": ("#f0a03c", "#111111"),
    "yellow": ("#f6d743", "#111111"),
    "white": ("#ffffff", "#111111"),
}
_PLAIN = ("#3d4f63", "#ffffff")


def signs(game: Game) -> dict[str, Sign]:
    """A different shape for each symbol. When the shapes run out, a symbol has its number."""
    paths: dict[str, str] = {}

    def free(shapes: Iterable[Shape]) -> list[Shape]:
        return [shape for shape in shapes if shape.path not in paths.values()]

    for symbol in game.symbols:
        if suited := [
            each for each in free([*SHAPES.values(), *_PICTURES]) if symbol in each.suits
        ]:
            paths[symbol] = suited[0].path
    others = [symbol for symbol in game.symbols if symbol not in paths and symbol not in _FIGURES]
    paths |= {name: shape.path for name, shape in zip(others, free(SHAPES.values()), strict=False)}
    return {
        symbol: Sign(paths.get(symbol, ""), _FIGURES.get(symbol, f"#{number}"))
        for number, symbol in enumerate(game.symbols, 1)
    }


def drawn_faces(game: Game, die: Die) -> list[DrawnFace]:
    """The known faces and then the placeholders."""
    faces = drawn_on(game, die, die.faces)
    known, word = len(die.known), stand_in_word(game)
    return faces[:known] + [face._replace(guessed=word) for face in faces[known:]]


def drawn_on(game: Game, die: Die | None, faces: Iterable[Symbols]) -> list[DrawnFace]:
    """These faces in the colour of this die. A special die has its standard die's colour."""
    by_symbol = signs(game)
    names = (die.name, die.replaces) if die else ()
    colour, ink = next((_COLOURS[name] for name in names if name in _COLOURS), _PLAIN)

    def drawn(face: Symbols) -> DrawnFace:
        shown = tuple((by_symbol[symbol], count) for symbol, count in face.items() if count)
        return DrawnFace(str(face), shown, colour, ink)

    return list(map(drawn, faces))
