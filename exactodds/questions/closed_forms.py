"""What is the formula?"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Self

from msgspec.structs import asdict

from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.errors import EndlessError, ExactOddsError, NoFormulaError, at_field, offering_a_grid
from exactodds.games.file.loading import GameSource
from exactodds.games.per_die import PerDie
from exactodds.games.profiles import ProfileSource
from exactodds.games.steps import names_read
from exactodds.notation.binding import free_names
from exactodds.notation.calculator import Calculator
from exactodds.notation.syntax import is_yes_no
from exactodds.questions.odds import OddsRequest, query_of
from exactodds.questions.query import Query
from exactodds.questions.request import RollRequest, answer_to, axis_fields
from exactodds.sentences import Input, Question, say
from exactodds.text.files import Files

if TYPE_CHECKING:
    from exactodds.symbolic.formula import Formula
    from exactodds.symbolic.model import Model

_GRIDS = {"n": range(1, 11), "k": range(1, 11), "s": range(4, 13), "t": range(2, 7)}


class FormulaRequest(RollRequest["Formula"], frozen=True, kw_only=True):
    roll: str = ""
    of: str | None = None

    def loaded(self, files: Files) -> Self:
        if "settings.n" in axis_fields(self):
            raise ExactOddsError(
                "A formula leaves n free.",
                say("For a grid over n, use ", Question("odds"), "."),
                field="settings.n",
            )
        return super().loaded(files)

    def answer(self) -> "Formula":
        with at_field("roll"):
            return _derived(self)


def formula(
    roll: str,
    *,
    game: GameSource | None = None,
    of: str | None = None,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    dialect: str | None = None,
    depth: int | None = None,
) -> "Formula":
    """The mean or chance of a roll as a formula.

    Free may be `n` dice, a test's target `k`, a die size `s` and each die's target `t`; or nothing.
    """
    return answer_to(FormulaRequest(**locals()))


def _derived(request: FormulaRequest) -> "Formula":
    query = query_of(OddsRequest(**asdict(request)), free=tuple(_GRIDS))
    query.check_one_reading()
    from exactodds.symbolic import other_letters
    from exactodds.symbolic.formula import Derivation, derive
    from exactodds.symbolic.free_dice import has_n_sides

    def engine(values: Mapping[str, Number]) -> Distribution:
        return unbounded(query.given(values))

    free = free_letters(query)
    about = Derivation(query.text, query.reading, is_yes_no(query.node), False, (), query.notes)
    if not free:
        whole = engine({})
        if whole.cutoff and query.depth is None:
            raise NoFormulaError(
                "These dice explode without end.",
                say("For bounded odds, use ", Question("odds"), "."),
            )
        return other_letters.with_nothing_free(query.node, whole, about)
    grid = grid_of_setting(request.settings) or grid_over(free)
    with offering_a_grid(say("use ", Question("odds"), " with ", grid)):
        counts_dice = "n" in free and not has_n_sides(query.node)
        if {"s", "t"}.isdisjoint(free) and (counts_dice or query.game):
            return derive(model_of(query), engine, query.text, query.reading, query.notes)
        if query.game:
            raise NoFormulaError("a game's dice can leave only n and k free")
        return other_letters.with_free_dice(query.node, query.depth, engine, about)


def unbounded(query: Query) -> Distribution:
    """The engine's exact roll, which may be endless in both directions, as d6! - d8! is."""
    try:
        return query.calculate(Calculator(query.depth))
    except EndlessError:
        if query.game:
            raise
        return Calculator(query.depth).open_ended(query.node, {})


def free_letters(query: Query) -> list[str]:
    """The letters among n, k, s and t that have no value and are not a game's own names."""
    names = {
        name for node in (query.node, *(n for _, n in query.terms)) for name in free_names(node)
    }
    if setup := query.setup:
        names = names.union(names_read(setup.steps)) - {*setup.game.own_names, *setup.start}
    return [letter for letter in _GRIDS if letter in names]


def grid_of_setting(settings: Mapping[str, object] | None) -> Input | None:
    """The grid that stands in for any setting given as n."""
    as_n = [
        name for name, value in (settings or {}).items() if isinstance(value, str) and value == "n"
    ]
    return Input("settings", dict.fromkeys(as_n, _GRIDS["n"])) if as_n else None


def grid_over(letters: Iterable[str]) -> Input:
    return Input("settings", {letter: _GRIDS[letter] for letter in letters})


def model_of(query: Query) -> "Model":
    from exactodds.symbolic.model import Source, count_of, roll_model, symbol_model

    if query.setup is None:
        return roll_model(query.node, query.depth)
    played = PerDie(query.setup, query.node, query.depth)
    sources = [Source(played.one(each), *count_of(count)) for each, count in query.terms]
    sources += [Source(roll, 1, 0) for roll in played.for_each_n()]
    sources += [Source(roll, 0, 1) for roll in played.beside()]
    return symbol_model(played.node, sources, played.names)
