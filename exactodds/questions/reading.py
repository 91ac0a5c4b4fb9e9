"""A typed roll or pool, read into a query."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import TypeAlias

from msgspec.structs import replace

from exactodds.anydice.recognising import looks_like_a_program
from exactodds.core.distribution import Distribution, origin_of
from exactodds.decisions.goal import Goal, GoalSource, checked_worth
from exactodds.errors import ExactOddsError, at_field
from exactodds.games import pools
from exactodds.games.file import loading
from exactodds.games.model import Game
from exactodds.games.recognising import game_of
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup, as_variables, set_up
from exactodds.notation import pasted
from exactodds.notation.binding import as_values, assignments
from exactodds.notation.dialects import DIALECTS
from exactodds.notation.hints import check_unambiguous
from exactodds.notation.one_roll import as_one_roll
from exactodds.notation.parser import normalised, parse
from exactodds.notation.quirks import site_notes
from exactodds.notation.reading import reading
from exactodds.notation.syntax import Call, Dice, Explode, Named, Node, names_in, walk
from exactodds.notation.variables import Variables
from exactodds.questions.attacks import attacks_in, bare_dice, pool_of
from exactodds.questions.query import Query
from exactodds.questions.request import RollRequest, whole_or_none
from exactodds.sentences import Input, Question, say
from exactodds.text import words

# A scope gives a question's names their meanings: a game under its settings, or variables alone.
Scope: TypeAlias = Setup | Variables
Roll: TypeAlias = str | Distribution

_SEPARATE_ROLLS = (
    "In the table, each mention of the dice is a roll of its own. To test one roll more than once, "
    "name it, as in let r = 2d6 in r == 7 or r == 11."
)


def scope_of(
    game: loading.GameSource | None,
    settings: Mapping[str, object] | None,
    free: Collection[str] = (),
) -> Scope:
    """The scope of a question. The letters in `free` may be left without a value."""
    if game is not None:
        return set_up(loading.load(game), settings, free)
    return Variables(as_variables(settings), free)


@lru_cache(maxsize=16)
def recognised(roll: str, variables: tuple[str, ...]) -> Game | None:
    """The built-in game that has these dice. The cells of a grid share one search."""
    games = [game_of(dice, list(variables)) for dice in bare_dice(roll)]
    return next(filter(None, games), None)


def game_to_try(roll: object, scope: Scope) -> Game | None:
    """The built-in game in which to read a roll that failed as notation, if no game was named."""
    if isinstance(scope, Setup) or not isinstance(roll, str):
        return None
    return recognised(roll, tuple(scope.names))


def named_roll(typed: str) -> tuple[str, str]:
    """`axe: d12` as its name and its roll. A roll with no label is its own name."""
    label, text = pasted.split_label(typed)
    return " ".join((label.strip() or text).split()), text


def named_rolls(rolls: Mapping[str, Roll] | Iterable[Roll], noun: str) -> list[tuple[str, Roll]]:
    """Each roll with its name. A distribution that has no text is "NOUN 1", "NOUN 2" and so on."""
    if isinstance(rolls, Mapping):
        return [(str(name), roll) for name, roll in rolls.items()]
    if isinstance(rolls, str) or not isinstance(rolls, Iterable):
        return []
    return [
        (origin_of(roll).text or f"{noun} {number}", roll)
        if isinstance(roll, Distribution)
        else named_roll(str(roll))
        for number, roll in enumerate(rolls, 1)
    ]


def nothing_to_measure() -> ExactOddsError:
    return ExactOddsError(
        say(Input("of"), " picks a result of a game's named dice, and there are none here."),
        field="of",
    )


def variables_of(scope: Scope) -> Variables:
    return scope.variables if isinstance(scope, Setup) else scope


def check_all_read(
    scope: Scope, written: Collection[str], but: Collection[str] = (), *, is_plain: bool = False
) -> None:
    """Refuse a value as misspelt if it is no setting of the game and is not `written` anywhere.

    A question `is_plain` if none of its rolls is a game's, and must not then ignore the game.
    """
    variables = variables_of(scope)
    known = scope.game.settings if isinstance(scope, Setup) else ()
    variables.check_all_read([*written, *but, *(["n"] if variables.as_n else [])], known)
    if is_plain and isinstance(scope, Setup):
        _check_game_is_read(scope, written)


def _check_game_is_read(scope: Setup, written: Iterable[str]) -> None:
    """Refuse plain dice that would pass for a game's answer, though no setting is `written`."""
    game, settings = scope.game, words.Index(scope.game.settings)
    if any(words.find(name, settings) for name in written):
        return
    fix = say("leave the roll out")
    if pools.needs_a_pool(game):
        # With no setting given either, nobody takes 3d6 for a pool of the game's named dice.
        if game.settings.keys().isdisjoint(scope.given):
            return
        fix = say(f"roll its own dice, as in '3 {next(iter(game.dice))}'")
    elif name := next(iter(scope.rolls), None):
        fix = say(fix, ", and give its dice as in ", Input("settings", {name: scope.rolls[name]}))
    raise ExactOddsError(
        f"Plain dice such as these use none of the rules of {game.name}.",
        say("For the game, ", fix, ". For the plain dice, leave out ", Input("game"), "."),
        field="game",
    )


def read_query(
    text: str,
    scope: Scope,
    request: RollRequest[object],
    *,
    of: GoalSource = None,
    field: str = "goal",
    played_for: GoalSource = None,
) -> Query:
    """A roll, read with the request's dialect, depth and profiles.

    For a game's dice, `of` is what to measure, and `field` is the input that gave it. The game's
    choices are made for `played_for`, or else for the game's own goal.
    """
    if isinstance(text, str) and looks_like_a_program(text):
        raise ExactOddsError(
            "This is an AnyDice program, not a roll.",
            say("Run it with ", Question("anydice"), ", where several outputs share one chart."),
        )
    depth, dialect = whole_or_none(request.depth, "depth", "The depth"), request.dialect
    with at_field("dialect"):
        dialect = None if dialect is None else words.resolve(str(dialect), DIALECTS, "dialect")
    game = scope.game if isinstance(scope, Setup) else None
    typed, attacks = text, attacks_in(normalised(text), game, request.presets)
    if isinstance(scope, Setup) and attacks[1:] and (pool := pool_of(attacks, scope, dialect)):
        query = _of_a_game([], pool.setup, pool.setup.goal(of, field), played_for, depth)
        written = pool.written + query.written
        return replace(query, text=words.printable(" ".join(typed.split())), written=written)
    text, own = attacks[0]
    shared = variables_of(scope).values
    if own and isinstance(scope, Setup):
        scope = scope.changed(own)
    elif own and isinstance(scope, Variables):
        scope = scope._replace(values={**shared, **as_values(own)})
    if isinstance(scope, Setup) and scope.game.steps and not text.strip():
        query = _of_a_game([], scope, scope.goal(of, field), played_for, depth)
        query = replace(query, text=words.printable(" ".join(typed.split())))
    else:
        query = _of_dice(text, scope, of, field, dialect, depth, played_for)
        query = replace(query, text=words.printable(" ".join(pasted.unquoted(typed).split())))
    check_all_read(scope, query.written, but=[name for name in shared if name not in own])
    return query


def _of_dice(
    text: str,
    scope: Scope,
    of: GoalSource,
    field: str,
    dialect: str | None,
    depth: int | None,
    played_for: GoalSource,
) -> Query:
    variables, game = variables_of(scope), scope.game if isinstance(scope, Setup) else None
    plain = pasted.plain(text, [*variables.names, *(game.dice if game else ())])
    written = parse(pools.tidied(plain.text, game) if game else plain.text, dialect)
    _refuse_unset(plain.variables, variables.names)
    names = tuple(names_in(written))
    if isinstance(scope, Setup) and (terms := pools.terms_in(written, scope.game, variables)):
        query = _of_a_game(terms, scope, scope.goal(of, field), played_for, depth)
        return replace(query, reading=query.reading + plain.remark, written=names + query.written)
    _refuse_named_dice(written)
    node = variables.filled(written)
    given = assignments((n, variables.values[n]) for n in names if n in variables.values)
    said = reading(written) + (f", with {given}" if given else "")
    if depth is not None and _explodes(node):
        said += f"; a die explodes at most {words.counted(depth, 'time')}"
    check_unambiguous(plain, written, dialect, variables.values)
    one_roll = as_one_roll(written)
    notes = (*site_notes(written, dialect), *([_SEPARATE_ROLLS] if one_roll else []))
    one_roll = one_roll and variables.filled(one_roll)
    return Query("", said + plain.remark, node, depth, names, hints=notes, one_roll=one_roll)


def _of_a_game(
    terms: pools.Terms, setup: Setup, goal: Goal, played_for: GoalSource, depth: int | None
) -> Query:
    game = setup.game
    pool = dice_said(setup, terms)
    measured = goal.text if goal.is_function else reading(parse(goal.text))
    title = setup.title()
    said = f"{measured}, rolling {pool} in {title}" if pool else f"{measured} in {title}"
    said += f", with {setup.said()}" if setup.values else ""
    aim = setup.goal(played_for) if game.steps and (played_for or game.goal) else goal
    if not terms and not isinstance(setup, Attacks):
        pools.check_needs_no_pool(game)
    query = Query(
        "", said, goal.node, depth, goal.written + aim.written, setup, (*terms,), goal.text
    )
    if not setup.has_choices:
        return query
    said += f"; played at its best for {aim.text}"
    # A function that is measured may give a tuple, but choices are made for a number.
    scored = Call(checked_worth, (aim.node,)) if aim is goal and goal.is_function else aim.node
    query = replace(query, reading=said, setup=setup.aiming_at(scored))
    if played_for is not None or aim.node == goal.node:
        return query
    hint = say(
        f"The choices are made for the game's goal, {aim.text}. To make them for what is measured "
        "here, give that as ",
        Input("goal"),
        ".",
    )
    return replace(query, hints=(hint,), steered_by=aim.text)


def dice_said(setup: Setup, terms: pools.Terms) -> str:
    """The dice of a pool, or of each attack in a sequence."""
    each = [part.terms for part in setup.parts] if isinstance(setup, Attacks) else [terms]
    said = (" + ".join(reading(Named(count, die.name)) for die, count in own) for own in each)
    return " then ".join(filter(None, said))


def _refuse_unset(placeholders: Mapping[str, str], variables: list[str]) -> None:
    if unset := [name for name in placeholders if name not in variables]:
        written = words.listing(words.quote(placeholders[name]) for name in unset)
        example = Input("settings", dict.fromkeys(unset, 3))
        raise ExactOddsError(
            say(f"Give a value for {words.printable(written)}, as in ", example, ".")
        )


def _explodes(node: Node) -> bool:
    pools = (part for part in walk(node) if isinstance(part, Dice))
    return any(isinstance(modifier, Explode) for pool in pools for modifier in pool.modifiers)


def _refuse_named_dice(node: Node) -> None:
    for part in walk(node):
        if isinstance(part, Named):
            names = loading.built_in_names()
            owners = [name for name in names if words.find(part.die, loading.load(name).dice)]
            advice = "" if owners else f" {pasted.advice_on(part.die)}"
            others = f"{', ' if owners[2:] else ' or '}{words.listing(owners[1:], 'or')}"
            which = say(Input("game"), ", by its name or file")
            if owners:
                which = say(Input("game", owners[0]), others if owners[1:] else "")
            raise ExactOddsError(
                f"{words.quote(part.die)} is not a die here.",
                say("For a game's dice, give ", which, ". To multiply, use *.", advice),
            )
