"""Which faces and numbers give the game that I want?"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Self, TypeAlias

from exactodds import limits
from exactodds.core.origin import warn_if_bounded
from exactodds.decisions.goal import GoalSource
from exactodds.decisions.grids import length
from exactodds.errors import ExactOddsError, TooLargeError, at_field
from exactodds.games.file.loading import GameSource, load
from exactodds.games.model import Game, Unknown, Value, as_typed, with_faces
from exactodds.games.profiles import ProfileSource
from exactodds.games.settings import value_of
from exactodds.questions.measuring import Measurer, special_named
from exactodds.questions.odds import OddsRequest
from exactodds.questions.reading import recognised
from exactodds.questions.request import RollRequest, answer_to, whole_or_none
from exactodds.questions.typed import read_value_or_n
from exactodds.search.means import Scores
from exactodds.search.ranking import READING_TIME, Values, ranked
from exactodds.search.space import Space
from exactodds.search.targets import Target, Wants, read_targets
from exactodds.search.tuning import Situation, Tuning
from exactodds.sentences import Input, say
from exactodds.text import words

# One value, or several.
Spread: TypeAlias = Value | Sequence[Value]
# Texts such as "n=1..4" or "flame"; or by name, the values to try, with None for a die.
Varied: TypeAlias = str | Iterable[str] | Mapping[str, Spread | None]


class TuneRequest(RollRequest[Tuning], frozen=True, kw_only=True):
    roll: str = ""
    vary: Varied = ()
    want: Wants = ()
    goal: GoalSource = None
    top: int | None = None
    # A range or list in `case` or `settings` gives the situations, and makes no grid.
    case: str | list[str] | None = None
    settings: Mapping[str, Spread] | None = None  # type: ignore[assignment]

    def in_its_case(self) -> Self:
        """The case is applied later, to each candidate, whose own values override the case's."""
        return self

    def answer(self) -> Tuning:
        return _tuned(self)


def tune(
    roll: str = "",
    *,
    vary: Varied = (),
    want: Wants = (),
    game: GameSource | None = None,
    settings: Mapping[str, Spread] | None = None,
    profile: ProfileSource | None = None,
    case: str | list[str] | None = None,
    goal: GoalSource = None,
    dialect: str | None = None,
    depth: int | None = None,
    top: int | None = None,
) -> Tuning:
    """Every choice of the values and faces in `vary`, in order of how far it misses `want`.

    `vary={"n": range(1, 5), "flame": None}` tries four values of n with every layout of flame.
    `want={"hits >= 2": "30%", "swap flame": "40%..60%"}` gives the targets.
    Ranges and lists in `settings` and `case` are the situations, over which a figure is the mean.
    """
    found = answer_to(TuneRequest(**locals()))
    warn_if_bounded(found.bound)
    return found


def _tuned(request: TuneRequest) -> Tuning:
    with at_field("vary"):
        varied = _varied(request.vary)
    if not isinstance(request.settings, Mapping | None):
        raise ExactOddsError("The settings must be a mapping of names to values.", field="settings")
    game = _game_of(request, [*varied, *map(str, request.settings or ())])
    given = {_name_in(game, name): own for name, own in (request.settings or {}).items()}
    with at_field("vary"):
        space = _space(game, varied, given)
    with at_field("want"):
        targets = _targets(request.want, game)
    top = whole_or_none(request.top, "top", "The number to list", 1)
    with at_field("settings"):
        axes = {n: _values(n, own) for n, own in given.items() if _is_several(own)}
        fixed = {n: value_of(own, n) for n, own in given.items() if n not in axes}
    cases = request.case if isinstance(request.case, list) else None
    if cases is not None:
        if not cases:
            raise ExactOddsError("The list of cases is empty.", "Give one or more.", field="case")
        axes = {"case": cases, **axes}

    def measure(measurer: Measurer, game: Game | None, values: Values, at: Values) -> list[Scores]:
        settings = {**fixed, **at, **values}
        case = request.case if cases is None else str(settings.pop("case"))
        asked = OddsRequest(
            roll=request.roll,
            game=game,
            settings=settings,
            profile=request.profile,
            case=case,
            goal=request.goal,
            dialect=request.dialect,
            depth=request.depth,
        )
        try:
            return measurer.scores(asked.in_its_case())
        except ExactOddsError as error:
            if isinstance(error, TooLargeError) or not measurer.has_answered:
                raise
            said = ", ".join(f"{name}={as_typed(n)}" for name, n in {**values, **at}.items())
            raise error.after(f"With {words.printable(said)}: " if said else "") from None

    count = prod(map(length, axes.values()))
    with space.within_limits(count):
        limits.check("trying every candidate", time=space.choice_count * count * READING_TIME)
        situations = [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]
        search, held = Measurer(space, targets), game and space.held(game)
        found = ranked(space, situations, targets, lambda *at: measure(search, held, *at))
        if idle := [each.owner for each in space.tried if each.owner not in search.rolled]:
            raise ExactOddsError(
                f"{idle[0]} is never rolled here, so its faces make no difference.",
                f"Put it in the roll; or for a special die, want 'swap {idle[0]}: 50%'.",
                field="vary",
            )
        best, again = found.candidates[0], Measurer(Space(), targets)
        chosen = game and with_faces(game, best.faces)
        detail = [measure(again, chosen, best.values, each) for each in situations]
    targets = [_as_measured(each, each.text in search.chances) for each in targets]
    return Tuning(
        roll=words.printable(" ".join(request.roll.split())),
        targets=tuple(targets),
        candidates=tuple(found.candidates[:top]),
        situations=tuple(
            _situation(at, targets, own) for at, own in zip(situations, detail, strict=True)
        ),
        top=top,
        count=space.count,
        told_apart=found.told_apart,
        on_target=sum(not each.miss for each in found.candidates),
        nearest=found.nearest,
        settings=fixed,
        goal=search.goal.text if search.goal else "",
        goal_is_chance=bool(search.goal and search.goal.is_chance),
        held=tuple(again.guessed),
        bound=found.bound,
        game=game,
    )


def _game_of(request: TuneRequest, names: Sequence[str]) -> Game | None:
    """The game that was given, or else the built-in one whose dice the roll names."""
    if not isinstance(request.roll, str) or not (request.roll.strip() or request.game):
        raise ExactOddsError("There is no roll.", "Type a roll, such as 3d6.", field="roll")
    return recognised(request.roll, tuple(names)) if request.game is None else load(request.game)


def _varied(vary: Varied) -> dict[str, Spread | None]:
    pairs: Iterable[tuple[str, Spread | None]]
    if isinstance(vary, Mapping):
        pairs = vary.items()
    else:
        texts = vary if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
        parts = (str(text).partition("=") for text in texts)
        pairs = [(name, values if sign else None) for name, sign, values in parts]
    varied: dict[str, Spread | None] = {}
    for typed, values in pairs:
        if (name := words.lower(str(typed).strip()).replace("-", "_")) in varied:
            raise ExactOddsError(f"{words.quote(name)} is varied twice.", "Give it once.")
        varied[name] = read_value_or_n(values, "vary") if isinstance(values, str) else values
    if not varied:
        raise ExactOddsError(
            "There is nothing to vary.",
            say("Give ", Input("vary"), " a name and its values, as in n=1..4, or a die."),
        )
    return varied


def _space(game: Game | None, varied: Mapping[str, Spread | None], given: Iterable[str]) -> Space:
    values: dict[str, Sequence[Value]] = {}
    tried: dict[Unknown, None] = {}
    for typed, own in varied.items():
        name = _name_in(game, typed)
        if own is None:
            tried[_open_faces(game, name)] = None
        elif game and words.find(name, game.dice):
            raise ExactOddsError(
                f"{name} is a die, whose faces come from its 'could_be'.", "Give its name alone."
            )
        elif name in given:
            raise ExactOddsError(f"{name} is both set and varied.", "Leave out one of the two.")
        else:
            values[name] = _values(name, own)
    return Space(game.symbols if game else (), tuple(tried), values)


def _open_faces(game: Game | None, name: str) -> Unknown:
    found = words.find(name, game.dice) if game else None
    if game is None or found is None:
        dice = [die.name for die in game.dice.values() if die.unknown] if game else []
        others = f", or vary {words.listing(dice, 'or')}" if dice else ""
        raise ExactOddsError(
            f"{words.quote(name)} is not a die here, and has no values to try.",
            f"Give them, as in {words.shorten(name)}=1..4{others}.",
        )
    if (unknown := game.dice[found].unknown) is None:
        raise ExactOddsError(
            f"{found} has no open faces, so there is nothing to vary.",
            "In the game file, move the faces to try to 'placeholder', and list what each might "
            "be in 'could_be'.",
        )
    return unknown


def _name_in(game: Game | None, typed: object) -> str:
    name = words.lower(str(typed))
    return (words.find(name, game.settings) if game else None) or name


def _is_several(values: object) -> bool:
    return isinstance(values, range | list | tuple)


def _values(name: str, given: Spread) -> Sequence[Value]:
    each = given if isinstance(given, range | list | tuple) else [given]
    if not each:
        raise ExactOddsError(f"{name} has no values.", "Give one or more.")
    if isinstance(each, range):
        return each
    return list(dict.fromkeys(value_of(value, name) for value in each))


def _targets(wants: Wants, game: Game | None) -> list[Target]:
    targets = read_targets(wants)
    if not targets:
        raise ExactOddsError(
            "There is no target.",
            say("Give ", Input("want"), " an expression and its target, as in 'result: 12'."),
        )
    texts = [each.text for each in targets]
    if twice := [text for text in texts if texts.count(text) > 1]:
        raise ExactOddsError(
            f"{words.quote(twice[0])} has two targets.", "Give one, or a range as in 10..12."
        )
    return [
        _as_measured(each._replace(die=special_named(each.die, game)), True) if each.die else each
        for each in targets
    ]


def _as_measured(target: Target, is_chance: bool) -> Target:
    if is_chance and not 0 <= target.low <= target.high <= 1:
        raise ExactOddsError(
            f"{words.quote(target.text)} is a chance, so its target runs from 0 to 100%.",
            "Write it like 30% or 0.3.",
            field="want",
        )
    return target._replace(is_chance=target.is_chance or is_chance)


def _situation(settings: Values, targets: Sequence[Target], found: Sequence[Scores]) -> Situation:
    scores = {target.text: own for target, own in zip(targets, found, strict=True)}
    return Situation(
        settings,
        {text: own.figure() for text, own in scores.items()},
        {text: own.lead() for text, own in scores.items() if own.with_die},
    )
