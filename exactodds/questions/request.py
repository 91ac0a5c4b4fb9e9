"""A question as data, and the one way to ask it: once, or over a grid of its numbers."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from inspect import get_annotations
from math import prod
from typing import Annotated, Generic, NamedTuple, Self, TypeAlias, TypeVar, cast, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from exactodds import limits
from exactodds.core.numerals import Number, as_whole
from exactodds.decisions.grids import Grid, grid, length
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.file.loading import GameSource, load
from exactodds.games.profiles import ProfileSource, read_profiles
from exactodds.questions.attacks import Presets, cases_among, values_in
from exactodds.questions.typed import Axis, Value, read_names, read_value
from exactodds.sentences import Input, say
from exactodds.text.files import DISK, Files

Answer_co = TypeVar("Answer_co", covariant=True)
Checked_co = TypeVar("Checked_co", covariant=True)
A = TypeVar("A")
Tick: TypeAlias = Callable[[], None]
# Progress takes a label and a number of steps, and gives the function to call at each step.
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Tick]]
_PLAIN = frozenset((int, bool, str))


class Numeric(NamedTuple):
    """Marks a field in which a range or list makes a grid. `read` parses its typed text.

    With `is_each`, a list holds one value for each of several things, and any of those may vary.
    """

    read: Callable[[str, str], object] = read_value
    is_each: bool = False


Whole: TypeAlias = Annotated[int | Axis | None, Numeric()]
# A string is the letter n, a target such as `3+`, or a roll.
Settings: TypeAlias = Annotated[Mapping[str, Value | str | list[Number | str]] | None, Numeric()]
Case: TypeAlias = Annotated[str | list[str] | None, Numeric(read_names)]


class Request(Struct, Generic[Answer_co], frozen=True, kw_only=True):
    """One question, whose fields have the names of its library function's keywords."""

    @abstractmethod
    def answer(self) -> Answer_co:
        """The answer to a request that is `loaded` and has no axis. `ask` takes any request."""

    def loaded(self, files: Files) -> Self:
        """The request with its files read: once, for all the cells of a grid."""
        return self

    def in_its_case(self) -> Self:
        """The request with its case's settings added, if it names exactly one case."""
        return self

    @classmethod
    def from_typed(cls, typed: Mapping[str, object]) -> Self:
        """A request from values by field. Numbers may be text, and None leaves the default."""
        values = {name: value for name, value in typed.items() if value is not None}
        for name, numeric in _numeric_fields(cls).items():
            value = values.get(name)
            if isinstance(value, str):
                values[name] = numeric.read(value, name)
            elif numeric.is_each and isinstance(value, list | tuple):
                values[name] = [
                    None if text is None else numeric.read(text, f"{name}.{place}")
                    for place, text in enumerate(value)
                ]
        return cls(**values)


class GameRequest(Request[Answer_co], frozen=True, kw_only=True):
    game: GameSource | None = None
    profile: ProfileSource | None = None
    # The case comes before the settings, so that a grid has a row for each.
    case: Case = None
    settings: Settings = None

    def loaded(self, files: Files) -> Self:
        with at_field("game"):
            game = None if self.game is None else load(self.game, files)
        with at_field("profile"):
            request = replace(self, game=game, profile=read_profiles(self.profile, game, files))
        if self.case is None:
            return request
        with at_field("case"):
            cases = cases_among(self.case, request.presets.of(game))
        return replace(request, case=cases).in_its_case()

    def in_its_case(self) -> Self:
        if not isinstance(self.case, str) or not isinstance(self.settings, Mapping | None):
            return self
        with at_field("case"):
            game = None if self.game is None else load(self.game)
            own, given = values_in(self.case, self.presets.of(game)), self.settings or {}
        kept = {name: value for name, value in own.items() if name not in given}
        return replace(self, settings={**given, **kept})

    @property
    def presets(self) -> Presets:
        """The profiles and the case of a request that is `loaded`."""
        profiles = self.profile if isinstance(self.profile, Mapping) else {}
        return Presets(profiles, self.case if isinstance(self.case, str) else None)


class RollRequest(GameRequest[Answer_co], frozen=True, kw_only=True):
    dialect: str | None = None
    depth: int | None = None


class Simulable(RollRequest[Answer_co], Generic[Answer_co, Checked_co], frozen=True):
    @abstractmethod
    def simulated(self, rolls: int, seed: int | None, tick: Tick) -> Checked_co:
        """The answer, with its check by rolling literal dice."""


def _unseen(label: str, steps: int) -> AbstractContextManager[Tick]:
    """Progress that nobody is shown."""
    return nullcontext(lambda: None)


def ask(
    request: Request[A],
    files: Files = DISK,
    progress: Progress = _unseen,
    order: Sequence[str] = (),
) -> A | Grid[A]:
    """The answer, or a grid of them. `order` lists fields in the order wanted for their axes."""
    with limits.timed():
        request = request.loaded(files)
        if not (places := _places(request, order)):
            return request.answer()
        axes = {name: place.axis for name, place in places.items()}
        with progress("Grid", prod(map(length, axes.values()))) as tick:

            def cell(**point: object) -> A:
                tick()
                fixed = request
                for name, value in point.items():
                    fixed = places[name].filled(fixed, value)
                return fixed.in_its_case().answer()

            return grid(cell, **axes)


def answer_to(request: Request[A]) -> A:
    """`ask`, typed for a library function, whose annotations admit no range and so no grid."""
    return cast(A, ask(request))


def whole_or_none(value: object, field: str, what: str, least: int = 0) -> int | None:
    """A field that may be left out, checked as a whole number. `what` names it in a refusal."""
    with at_field(field):
        return None if value is None else as_whole(value, what, least)


def cells_of(result: A | Grid[A]) -> Sequence[A]:
    return result.cells if isinstance(result, Grid) else [result]


def simulate(
    request: Simulable[object, A], rolls: int, seed: int | None, files: Files, progress: Progress
) -> A:
    if axis_fields(request):
        raise ExactOddsError(
            say(Input("simulate"), " checks one roll, not a grid."), "Give single values."
        )
    with progress("Rolling", rolls) as tick:
        return request.loaded(files).simulated(rolls, seed, tick)


def axis_fields(request: Request[object]) -> list[str]:
    """The path of each range or list, such as "rerolls" or "settings.n"."""
    places = _places(request).values()
    return [each.field if each.key is None else f"{each.field}.{each.key}" for each in places]


def is_plain(request: Request[object]) -> bool:
    """Whether the request is made of whole numbers and text: it has no axis, and can be a key."""
    for value in astuple(request):
        if value is None or type(value) in _PLAIN:
            continue
        if type(value) is not tuple or not _PLAIN.issuperset(map(type, value)):
            return False
    return True


class _Place(NamedTuple):
    """Where an axis is: its field, and the `key` of a setting or of a place in a list."""

    field: str
    key: str | int | None
    axis: Axis

    def filled(self, request: Request[A], value: object) -> Request[A]:
        whole = getattr(request, self.field)
        if isinstance(whole, Mapping):
            value = {**whole, self.key: value}
        elif self.key is not None:
            value = [value if place == self.key else each for place, each in enumerate(whole)]
        return replace(request, **{self.field: value})


@cache
def _numeric_fields(kind: type) -> Mapping[str, Numeric]:
    bases = map(get_annotations, reversed(kind.__mro__))
    fields = {name: annotation for base in bases for name, annotation in base.items()}
    return {name: m for name in fields for m in get_args(fields[name]) if isinstance(m, Numeric)}


def _places(request: Request[object], order: Sequence[str] = ()) -> dict[str, _Place]:
    """Each axis by its name, such as n, rerolls, or attacks_2 for the second attacker."""
    if is_plain(request):
        return {}
    numeric = _numeric_fields(type(request))
    places: dict[str, _Place] = {}
    for field in dict.fromkeys([*filter(numeric.__contains__, order), *numeric]):
        value = getattr(request, field)
        parts: list[tuple[str, str | int | None, object]] = [(field, None, value)]
        if isinstance(value, Mapping):
            parts = [(str(name), name, each) for name, each in value.items()]
        elif field == "settings":
            continue
        elif numeric[field].is_each and isinstance(value, list | tuple):
            parts = [
                (f"{field}_{n + 1}" if value[1:] else field, n, v) for n, v in enumerate(value)
            ]
        for name, key, axis in parts:
            if isinstance(axis, range | list):
                # A game may have a setting of the same name as a field.
                places[f"own_{name}" if name in places else name] = _Place(field, key, axis)
    return places
