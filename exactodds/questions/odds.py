"""What are the odds?"""

from collections.abc import Mapping

from msgspec.structs import replace

from exactodds.advice.simulation import Simulation, simulate
from exactodds.anydice.recognising import looks_like_a_program
from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.core.origin import warn_if_bounded
from exactodds.decisions.goal import GoalSource
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.file.loading import GameSource
from exactodds.games.profiles import ProfileSource
from exactodds.notation.syntax import names_in
from exactodds.questions.anydice import AnyDiceRequest, warn_if_cut
from exactodds.questions.query import Query
from exactodds.questions.reading import (
    check_all_read,
    game_to_try,
    nothing_to_measure,
    read_query,
    scope_of,
)
from exactodds.questions.request import Simulable, Tick, answer_to, cells_of
from exactodds.sentences import Input, Question, say


class OddsRequest(Simulable[Distribution, Simulation], frozen=True, kw_only=True):
    roll: str = ""
    of: GoalSource = None
    goal: GoalSource = None

    def answer(self) -> Distribution:
        with at_field("roll"):
            return query_of(self).distribution()

    def simulated(self, rolls: int, seed: int | None, tick: Tick) -> Simulation:
        return simulate(query_of(self), rolls, seed, tick)


def odds(
    roll: str = "",
    *,
    game: GameSource | None = None,
    of: GoalSource = None,
    goal: GoalSource = None,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    dialect: str | None = None,
    depth: int | None = None,
) -> Distribution:
    """The exact distribution of a roll in the notation.

    With a game's named dice, `of` says what to measure; a built-in game is known by its dice.
    A game's choices are made for `goal`, by default its own.
    `settings` gives a game's settings and free variables. `depth` caps each die's explosions.
    `profile` names sets of settings, for use in the roll or as the `case`.
    The roll may also be an AnyDice program with one output.
    """
    given = dict(locals())
    if program := pasted_program(given):
        outputs = answer_to(program)
        if len(outputs) != 1 or outputs[0].distribution is None:
            raise ExactOddsError(
                "This AnyDice program does not give exactly one distribution.",
                say("Run it with ", Question("anydice"), "."),
                field="roll",
            )
        warn_if_cut(outputs)
        return outputs[0].distribution
    result = answer_to(OddsRequest(**given))
    for cell in cells_of(result):
        warn_if_bounded(cell.cutoff)
    return result


def pasted_program(given: Mapping[str, object]) -> AnyDiceRequest | None:
    """A request to run the roll, if the roll is an AnyDice program. `given` is by field."""
    roll = given["roll"]
    if not isinstance(roll, str) or not looks_like_a_program(roll):
        return None
    for field, value in given.items():
        if field != "roll" and value not in (None, (), {}):
            raise ExactOddsError(
                say("This is an AnyDice program, which has no use for ", Input(field), "."),
                "Leave that out.",
                field=field,
            )
    return AnyDiceRequest(program=roll)


def query_of(request: OddsRequest, free: tuple[str, ...] = ()) -> Query:
    """The request's roll, read and checked. The letters in `free` may be left without a value."""
    roll, of, goal = request.roll, request.of, request.goal
    if roll == "" and request.game is None:
        raise ExactOddsError("There is no roll.", "Type a roll, such as 3d6.", field="roll")
    scope = scope_of(request.game, request.settings, free)
    try:
        field = "goal" if of is None and goal is not None else "of"
        measured = goal if of is None else of
        read = read_query(roll, scope, request, of=measured, field=field, played_for=goal)
    except ExactOddsError:
        if owner := game_to_try(roll, scope):
            return query_of(replace(request, game=owner), free)
        raise
    if of is not None and read.game is None:
        raise nothing_to_measure()
    if goal is not None and read.game is None:
        raise ExactOddsError(
            say(Input("goal"), " is for a game's choices, and there are none here."),
            say(
                "Put the test in the roll, as in '3d6 >= 10'; or for rerolls, use ",
                Question("play"),
                ".",
            ),
            field="goal",
        )
    check_all_read(scope, read.written, is_plain=read.game is None)
    if of is None and goal is None and read.game and read.game.goal:
        count = read.game.main_count
        if len(names := names_in(read.game.goal.node)) > 1 and count.name in names:
            reading = say(read.reading, f"; for {count.many} alone, ", Input("of", count.name))
            return replace(read, reading=reading)
    return read
