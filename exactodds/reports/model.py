"""The one model that every format draws. Values stay exact until a format shows them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from exactodds.core import numerals
from exactodds.core.numerals import Number
from exactodds.core.origin import CHANCE_ERROR, MEAN_ERROR

SCHEMA = 1


class Figure(NamedTuple):
    """A number to show. `points` is a bare whole percentage; `fixed` keeps trailing zeros."""

    value: Number
    kind: Literal["mean", "chance", "points", "exact", "fixed"] = "mean"
    places: int = 2
    signed: bool = False
    # Whether the value comes from explosions that were stopped, and so is close but not exact.
    bounded: bool = False
    # How far a bounded value can be out; None for the general limit on a mean or a chance.
    error: Number | None = None

    @property
    def shown(self) -> str:
        value = self.value
        sign = "-" if value < 0 else "+" if self.signed and value else ""
        if self.kind == "points":
            return numerals.percent(value, 0).rstrip("%")
        if self.kind == "chance":
            about = "about " if self.bounded and value in (0, 1) else ""
            return about + sign + numerals.percent(numerals.unsigned(value), self.places)
        if self.kind == "fixed":
            return sign + numerals.fixed(numerals.unsigned(value), self.places)
        if self.kind == "exact" and numerals.is_short(value, 9):
            return sign + numerals.exact(numerals.unsigned(value))
        if self.bounded and numerals.unsigned(value) < Fraction(1, 200):
            return "about 0"
        places = min(self.places, 2) if self.bounded else self.places
        return sign + numerals.decimal(numerals.unsigned(value), places)

    @property
    def digits(self) -> str:
        """The decimal for a spreadsheet. A bounded value keeps only the digits that are proven."""
        if not self.bounded:
            return numerals.significant(self.value)
        most = 2 * (CHANCE_ERROR if self.kind == "chance" else MEAN_ERROR)
        return numerals.supported(self.value, most if self.error is None else self.error)

    @property
    def fraction(self) -> str:
        return self.fraction_within(3)

    def fraction_within(self, digits: int) -> str:
        """The exact value, if its parts have at most so many digits and say more than is shown."""
        worthwhile = self.kind != "exact" and self.value.denominator > 1 and not self.bounded
        is_shown = worthwhile and numerals.is_plain(self.value, digits)
        return numerals.exact(self.value) if is_shown else ""

    def __str__(self) -> str:
        return f"{self.shown} ({self.fraction})" if self.fraction else self.shown


class Marked(NamedTuple):
    """A cell that stands out by a letter or shape, and by one of the fills (0 for none)."""

    mark: str
    figure: Figure | None = None
    fill: int = 0
    # The figure without what the mark advises, which is shown before the mark.
    was: Figure | None = None

    @property
    def shown(self) -> str:
        figure = self.figure.shown if self.figure else ""
        return " ".join(filter(None, [self.was.shown if self.was else "", self.mark, figure]))


class Numeral(str):
    """A label that is a number, such as a grid's value of n. A workbook stores it as one."""

    value: Number


def numeral(value: Number, write: Callable[[Number], str] = str) -> Numeral:
    made = Numeral(write(value))
    made.value = value
    return made


Cell: TypeAlias = str | Figure | Marked
Row: TypeAlias = Sequence[Cell]


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Row]
    title: str = ""
    # Heading rows above the columns, each a list of (text, how many columns it spans).
    groups: Sequence[Sequence[tuple[str, int]]] = ()
    # How many columns at the left name the row.
    stubs: int = 1
    # A dense table is for looking things up, and shows no fractions beside its figures.
    dense: bool = False
    # A bar for each row, as a share of the longest; drawn where there is no chart.
    bars: Sequence[Number] = ()
    # The rows that start a new block.
    breaks: Sequence[int] = ()
    # On paper, a tight table has close rows and long headings on end, and keeps each block whole.
    tight: bool = False
    # In this many rows from the top, each figure has its own bar where there is no chart.
    barred_rows: int = 0


class Chart(NamedTuple):
    """A chart of chances: bars for one series, and lines for more."""

    title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[Number]]
    # What the key says of a series, after its name.
    captions: Mapping[str, str] = {}


class Heading(NamedTuple):
    text: str
    new_page: bool = False


class Paragraph(NamedTuple):
    text: str
    label: str = ""


class Reason(NamedTuple):
    """A case in a few words, and the figures behind it."""

    case: str
    detail: str


class Callout(NamedTuple):
    """Advice to be taken in at a glance: a word on one of the fills, then a line for each case."""

    word: str
    fill: int
    reasons: Sequence[Reason]

    @property
    def plain(self) -> Paragraph:
        text = " ".join(part for each in self.reasons for part in each if part)
        return Paragraph(text, self.word)


class Sign(NamedTuple):
    """A symbol's picture: an SVG path in a square from -10 to 10, or with no path, a short text."""

    path: str
    text: str


class DrawnFace(NamedTuple):
    """A face to draw: so many of each sign, in `ink` on `colour`."""

    name: str
    signs: Sequence[tuple[Sign, int]]
    colour: str = "#ffffff"
    ink: str = "#111111"
    # For a face that is not settled, what it is called: "placeholder" or "draft".
    guessed: str = ""

    @property
    def shown(self) -> str:
        return f"{self.name} ({self.guessed})" if self.guessed else self.name


class FaceRow(NamedTuple):
    """A row of faces. A `named` row is a key, with small faces and a name beside each."""

    label: str
    faces: Sequence[DrawnFace]
    named: bool = False

    @property
    def plain(self) -> Paragraph:
        return Paragraph(", ".join(face.shown for face in self.faces), self.label)


class Legend(NamedTuple):
    entries: Sequence[tuple[Marked, str]]


class Math(NamedTuple):
    """A formula, which `written(notation)` gives as text, latex, mathml or typst."""

    label: str
    written: Callable[[str], str]
    # Whether the lead gives the formula, so that a format with only text need not repeat it.
    in_lead: bool = False


class Lines(NamedTuple):
    """Lines of working, set in a fixed-width font."""

    lines: Sequence[str]


class Columns(NamedTuple):
    """Two runs of blocks, side by side where there is room."""

    left: Sequence["Block"]
    right: Sequence["Block"]


class Panel(NamedTuple):
    """A box with a title bar. The `aside` goes at the left of the body where there is room."""

    title: str
    subtitle: str
    aside: Sequence["Block"]
    body: Sequence["Block"]


# A block that holds no others, and that every format can draw.
Single: TypeAlias = Table | Chart | Heading | Paragraph | Legend | Math | Lines
Block: TypeAlias = Single | Callout | FaceRow | Columns | Panel


class Crossed:
    """A row for every left with every right, for millions of rows that share few distinct parts.

    A row is the left's cells, the right's cells, and those of `between(left key, right key)`.
    """

    def __init__(
        self,
        lefts: Sequence[tuple[Any, Row]],
        rights: Sequence[tuple[Any, Row]],
        between: Callable[[Any, Any], Row],
    ) -> None:
        self.lefts, self.rights, self.between = lefts, rights, between

    def __iter__(self) -> Iterator[Row]:
        for left, first in self.lefts:
            for right, second in self.rights:
                yield [*first, *second, *self.between(left, right)]


class Records(NamedTuple):
    """Every value, unsummarised, in one flat table. A column named in `figures` holds numbers."""

    columns: Sequence[str]
    figures: Sequence[str]
    rows: Iterable[Row]
    # The text that stands for the report's notes after the first row, if they are long to repeat.
    reminder: str = ""


class Report(NamedTuple):
    """An answer to draw. Its parts are functions, as a format wants only one, and any may be huge.

    In `data`, a Fraction is an exact number, an int is a count, and an iterator is a long list.
    """

    title: str
    lead: Sequence[str]
    facts: Sequence[tuple[str, str]]
    body: Callable[[], Sequence[Block]]
    data: Callable[[], Mapping[str, Any]]
    records: Callable[[], Records]
    # What the reader must know about the figures, in every format.
    notes: Sequence[str] = ()
    # The text at the foot of every printed page.
    footer: str = ""
    # About how many pieces a streaming format will write.
    pieces: int = 1
    # What only --explain adds to the body.
    details: Callable[[], Sequence[Block]] = tuple
    # What only the printed formats add to the body.
    on_paper: Callable[[], Sequence[Block]] = tuple
