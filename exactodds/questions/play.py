"""What should I do once I see the dice?"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple, Self

from msgspec.structs import replace

from exactodds.advice.best_play import BestPlay
from exactodds.advice.held_dice import game_dice
from exactodds.advice.holding import Holding, is_of_rerolls
from exactodds.advice.plain_pool import PlainPool
from exactodds.advice.policy import Asked, Findings, Policy, outcome_place
from exactodds.advice.position import Position, Shown
from exactodds.advice.reading import Reader, Typed, reader_of_numbers, reader_of_symbols
from exactodds.advice.simulation import CheckedPlay, simulate
from exactodds.advice.stepping import Stepping
from exactodds.advice.table import Coming
from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.decisions.goal import RESULT, GoalSource, read_goal
from exactodds.errors import ExactOddsError, at_field
from exactodds.games import pools
from exactodds.games import steps as s
from exactodds.games.evaluate import guessed
from exactodds.games.file import loading
from exactodds.games.file.loading import GameSource
from exactodds.games.model import Game
from exactodds.games.placeholders import drafts_in, placeholder_note
from exactodds.games.profiles import ProfileSource
from exactodds.games.rerolling import Rerolls, by_holds
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup, set_up
from exactodds.notation.binding import as_values
from exactodds.notation.parser import parse
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import Constant, Name, is_yes_no, signed_terms
from exactodds.questions import reading
from exactodds.questions.attacks import read_pool
from exactodds.questions.request import Simulable, Tick, Whole, answer_to, whole_or_none
from exactodds.sentences import Input, Question, first_of, say
from exactodds.text import words
from exactodds.text.files import Files


class PlayRequest(Simulable[BestPlay, CheckedPlay], frozen=True, kw_only=True):
    pool: str | None = None
    # Leaving `rerolls` out means 0, except that `up_to` is then refused.
    rerolls: Whole = None
    up_to: Whole = None
    goal: GoalSource = None
    rolled: Typed | None = None
    step: str | None = None
    next: Iterable[Typed] | str = ()

    def loaded(self, files: Files) -> Self:
        if self.up_to is not None and self.rerolls is None:
            raise ExactOddsError(
                say(Input("up_to"), " caps the dice in each reroll."),
                say("Give ", Input("rerolls"), " as well."),
                field="up_to",
            )
        return super().loaded(files)

    def answer(self) -> BestPlay:
        return BestPlay(_solved(self).findings)

    def simulated(self, rolls: int, seed: int | None, tick: Tick) -> CheckedPlay:
        solved = _solved(self)
        return CheckedPlay(BestPlay(solved.findings), simulate(solved, rolls, seed, tick))


def play(
    pool: str | None = None,
    *,
    rerolls: int = 0,
    up_to: int | None = None,
    goal: GoalSource = None,
    rolled: Typed | None = None,
    step: str | None = None,
    game: GameSource | None = None,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    dialect: str | None = None,
    depth: int | None = None,
    next: Iterable[Typed] | str = (),
) -> BestPlay:
    """The score with best play; and, given the faces that were `rolled`, what to do with them.

    Each of the `rerolls` is of any of the dice together, or of `up_to` so many. For plain dice the
    goal is an expression over `result`, or a function of the tuple of faces; by default, the total.
    A game brings its own steps and goal, and `step` names the one at which the dice are seen.
    `next` lists each later table, once the advice was followed, or as "OPTION then FACES".
    """
    return answer_to(PlayRequest(**locals()))


class Prepared(NamedTuple):
    policy: Policy
    asked: Asked
    # The first position, if the player gave one, and each later position.
    first: Shown | None
    later: Sequence[Shown]
    game: Game | None = None


class _Solved(NamedTuple):
    """Best play, as a roll that can be simulated."""

    policy: Policy
    findings: Findings
    # A policy rolls its own dice, to the depth at which it was solved.
    depth: None = None

    def distribution(self) -> Distribution:
        return self.findings.labelled()

    def roller(self, random: Random, roller: Roller) -> Callable[[], Number]:
        return self.policy.roller(self.findings.position, random)


@at_field("pool")
def _solved(question: PlayRequest) -> _Solved:
    ready = prepared(question)
    return _Solved(ready.policy, ready.policy.findings(ready.asked, _position(question, ready)))


@at_field("pool")
def next_table(question: PlayRequest) -> Sequence[Coming]:
    """The dice that the last entry of `next` must show. That entry need only name its option."""
    ready = prepared(question)
    policy, (*earlier, last) = ready.policy, ready.later
    position = _position(question, ready._replace(later=earlier))
    with at_field(last.field):
        last = last._replace(faces=None, values={})
        dice = policy.coming(position, last)
        if not (dice or last.taken) and (moment := policy.findings(ready.asked, position).moment):
            last = last._replace(taken=[moment.verdict.advice])
            dice = policy.coming(position, last)
        if dice or not last.taken:
            return dice
        return [Coming(*die) for die in policy.follow(position, last).dice]


def _position(question: PlayRequest, ready: Prepared) -> Position | None:
    policy, _, first, later, _ = ready
    if first and question.rolled is None and question.step is None:
        listed = say("; for the settings, see ", Question("games show"))
        raise ExactOddsError(
            f"{words.listing(first.values)} is no setting, so it has a value only part of the way "
            "through.",
            say("Add ", Input("rolled"), " or ", Input("step"), first_of(listed, ""), "."),
            field=f"settings.{next(iter(first.values))}",
        )
    with at_field("step" if question.rolled is None else "rolled"):
        position = first and policy.locate(first, question.step)
    for place, shown in enumerate(later):
        with at_field(f"next.{place}"):
            position = policy.follow(position, shown)
    return position


def _shown(
    question: PlayRequest, reader: Reader, given: Mapping[str, Number]
) -> tuple[Shown | None, list[Shown]]:
    """The first position and each later one. `given` has the symbols and variables that are set."""
    first, later = None, [question.next] if isinstance(question.next, str) else question.next
    if given or question.rolled is not None or question.step is not None:
        with at_field("rolled"):
            first = reader.shown(question.rolled or "", "rolled")
            if first.taken:
                later_on = say("An option that you took goes in ", Input("next"), ".")
                raise ExactOddsError(say(Input("rolled"), " takes faces."), say(first_of(later_on)))
        first = first._replace(values={**given, **first.values})
    shown = []
    for place, typed in enumerate(later):
        with at_field(f"next.{place}"):
            shown.append(reader.shown(typed, f"next.{place}"))
    return first, shown


def prepared(question: PlayRequest) -> Prepared:
    turns = whole_or_none(question.rerolls, "rerolls", "The number of rerolls")
    up_to = whole_or_none(question.up_to, "up_to", "The most dice to reroll")
    depth = whole_or_none(question.depth, "depth", "The depth")
    pool, rules = question.pool, Rerolls("", turns or 0, up_to)
    game = None if question.game is None else loading.load(question.game)
    if game and (found := _of_a_game(replace(question, depth=depth), game, rules)):
        return found
    if pool is None:
        example = say("as in 5d6 with ", Input("rerolls", 2))
        raise ExactOddsError(
            say("Give the dice to play, ", example, ", or give ", Input("game"), ".")
        )
    scope = reading.scope_of(question.game, question.settings)
    variables = reading.variables_of(scope)
    try:
        read = reading.read_query(pool, scope, question)
    except ExactOddsError:
        if owner := reading.game_to_try(pool, scope):
            return prepared(replace(question, game=owner))
        raise
    read.check_one_reading()
    with at_field("goal"):
        goal = read_goal(question.goal, meaning=partial(variables.filled, kept=[RESULT]))
    reading.check_all_read(scope, read.written + goal.written, is_plain=True)
    plain = PlainPool(read.node, goal, depth)
    is_chance = is_yes_no(read.node) if goal.node == Name(RESULT) else goal.is_chance
    read_as = read.reading + ("; the goal reads them one by one" if goal.reads_dice else "")
    return Prepared(
        Holding(plain.held(), rules, is_chance),
        Asked(read.text, goal.text, [("Read as", read_as)], read.notes),
        *_shown(question, reader_of_numbers(len(plain.order), plain.is_face_or_total), {}),
    )


def _of_a_game(question: PlayRequest, game: Game, rules: Rerolls) -> Prepared | None:
    """Play in a game; None if the pool is notation that names none of the game's dice."""
    text, settings = (question.pool or "").strip(), question.settings
    values = settings if isinstance(settings, Mapping) else as_values(settings)
    own = [*game.variables, *game.symbols]
    named = {typed: words.find(str(typed), [*game.settings, *own]) for typed in values}
    given = as_values(
        {name: values[typed] for typed, name in named.items() if name and name in own}
    )
    played = replace(game, steps=(_rerolling(rules), *game.steps)) if rules.turns else game
    setup = set_up(played, {typed: n for typed, n in values.items() if named[typed] not in given})
    if (read := read_pool(text, setup, question.presets, question.dialect)) is None:
        return None
    setup, terms, written = read
    is_sequence = isinstance(setup, Attacks)
    pool = pools.fixed_pool(terms, "Only a step can roll for how many dice there are")
    pools.check_legal(game, pool)
    if not terms and not is_sequence:
        pools.check_needs_no_pool(game)
    if rules.turns and not reading.dice_said(setup, terms):
        raise ExactOddsError(
            say(Input("rerolls"), " is for the dice of a pool."),
            "Give one, or leave it out.",
            field="rerolls",
        )
    goal = setup.goal(question.goal)
    reading.check_all_read(setup, [*goal.written, *written])
    setup = setup.aiming_at(goal.node)
    first, later = _shown(question, reader_of_symbols(game), given)
    rerolls = by_holds(setup, pool, [goal.node, outcome_place(setup)])
    policy: Policy = Stepping(setup, pool, goal, question.depth)
    if rerolls and is_of_rerolls(rerolls, question.step, first, later):
        policy = Holding(game_dice(setup, pool, goal.node), rerolls, goal.is_chance)
    said = {
        "Pool": reading.dice_said(setup, terms) if is_sequence else pools.described(pool),
        "Game": setup.title(),
        "Settings": setup.said(),
    }
    owners = guessed(setup, (die for die, _ in pool), [goal.node])
    asked = Asked(
        " ".join((text or game.name).split()),
        goal.text,
        [(label, each) for label, each in said.items() if each],
        [placeholder_note(owners, drafts_in(setup.game))] if owners else [],
        game.main_count if _counts_in(setup, goal.text) else None,
    )
    return Prepared(policy, asked, first, later, setup.game)


def _rerolling(rules: Rerolls) -> s.Step:
    most = None if rules.up_to is None else s.Expression(str(rules.up_to), Constant(rules.up_to))
    reroll = s.Reroll(how_many=most, may_take_fewer=True, may_pass=True)
    turns = s.Times(s.Expression(str(rules.turns), Constant(rules.turns)), (reroll,))
    return s.Named("Reroll", say(Input("rerolls")), (turns,))


def _counts_in(setup: Setup, goal: str) -> bool:
    """Whether a goal is the game's main count, with or without other terms added."""
    try:
        return (1, Name(setup.game.main_count.name)) in signed_terms(parse(goal))
    except ExactOddsError:
        return False
