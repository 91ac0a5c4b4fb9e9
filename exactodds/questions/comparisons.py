"""Which of these rolls is best?"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Self, TypeAlias

from msgspec.structs import replace

from exactodds import limits
from exactodds.core.distribution import (
    Distribution,
    footprint,
    is_numeric,
    origin_of,
    reach_of,
    table_of,
    with_origin,
)
from exactodds.core.extent import exact_else_bounded
from exactodds.core.numerals import Number
from exactodds.core.origin import warn_if_bounded
from exactodds.decisions.comparison import Comparison
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import RESULT, Goal, GoalSource, read_goal, symbols_in, with_symbols
from exactodds.decisions.verdict import Scored, Verdict, subject_of
from exactodds.errors import EndlessError, ExactOddsError, NoFormulaError, at_field, offering_a_grid
from exactodds.games.file.loading import GameSource
from exactodds.games.model import Game
from exactodds.games.profiles import ProfileSource
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.growth import reach_of_tree
from exactodds.notation.linear import linear
from exactodds.notation.pools import is_pool
from exactodds.notation.syntax import Let, Name, is_yes_no
from exactodds.questions.closed_forms import (
    free_letters,
    grid_of_setting,
    grid_over,
    model_of,
    unbounded,
)
from exactodds.questions.query import Query
from exactodds.questions.reading import (
    Roll,
    check_all_read,
    named_rolls,
    read_query,
    recognised,
    scope_of,
    variables_of,
)
from exactodds.questions.request import RollRequest, answer_to, cells_of
from exactodds.questions.working import explanation
from exactodds.sentences import say
from exactodds.text import words
from exactodds.text.files import Files

_Options: TypeAlias = Mapping[str, Query | Distribution]

# If no option scores even this often, the margin between them is no guide.
_LONG_SHOT = Fraction(1, 20)


class CompareRequest(RollRequest[Verdict], frozen=True, kw_only=True):
    options: Mapping[str, Roll] | Iterable[Roll]
    goal: GoalSource = None

    def loaded(self, files: Files) -> Self:
        # The options may be an iterator, which only one cell of a grid could read.
        return replace(super().loaded(files), options=_labelled(self.options))

    def answer(self) -> Verdict:
        return _ranked(self)


def compare(
    options: Mapping[str, Roll] | Iterable[Roll],
    goal: GoalSource = None,
    *,
    game: GameSource | None = None,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    dialect: str | None = None,
    depth: int | None = None,
) -> Verdict:
    """Rank two or more rolls by the mean of a goal, highest first.

    Options are notation (optionally "label: roll") or distributions. The goal is a function of the
    outcome, or an expression over `result` or a game's results; by default, the roll itself.
    """
    verdict = answer_to(CompareRequest(**locals()))
    for cell in cells_of(verdict):
        warn_if_bounded(subject_of(cell).cutoff())
    return verdict


def _ranked(request: CompareRequest) -> Verdict:
    goal, depth, labelled = request.goal, request.depth, _labelled(request.options)
    scope = scope_of(request.game, request.settings, free=("n", "s", "t"))
    variables = variables_of(scope)

    def read(place: int, roll: Roll, of: GoalSource) -> Query | Distribution:
        if isinstance(roll, Distribution):
            return roll
        with at_field(f"options.{place}"):
            query = read_query(roll, scope, request, of=of, played_for=of)
            query.check_one_reading()
            return query

    def read_all(of: GoalSource) -> _Options:
        return {name: read(place, labelled[name], of) for place, name in enumerate(labelled)}

    try:
        rolls = read_all(goal)
    except ExactOddsError:
        names = (*variables.values, "n")
        owner = _shared_game(labelled.values(), names) if request.game is None else None
        if owner is None:
            raise
        return _ranked(replace(request, game=owner))
    queries = [roll for roll in rolls.values() if isinstance(roll, Query)]
    pools = [query for query in queries if query.game]
    if 0 < len(pools) < len(rolls):
        raise ExactOddsError("Compare a game's named dice only with each other.")
    symbols = _symbols(rolls.values())
    given = [words.lower(name) for name in symbols] or [RESULT]
    if pools:
        # A game's dice have been read with the goal already.
        aim = read_goal(None)._replace(text=pools[0].goal)
    else:
        with at_field("goal"):
            aim = read_goal(goal, symbols, partial(variables.filled, kept=given))
    written = [*aim.written, *(name for query in queries for name in query.written)]
    check_all_read(scope, written, is_plain=not pools)
    free = {name for query in queries for name in free_letters(query)}
    if free := free | {*free_names(aim.node)} - {RESULT, *given}:
        _refuse_other_letters(free)
        grid = grid_of_setting(request.settings)
        with offering_a_grid(say("use ", grid) if grid else say("add ", grid_over("n"))):
            return _for_every_n(rolls, aim)
    verdict = _for_these_dice(rolls, aim, symbols, depth, by_function=callable(goal))
    owner = pools[0].game if pools and goal is None else None
    if owner and (fallback := owner.fallback_goal) and _best_chance(verdict) < _LONG_SHOT:
        return _for_these_dice(
            read_all(fallback.text),
            aim._replace(text=fallback.text),
            symbols,
            depth,
            passed_over=(owner.label(pools[0].goal), _best_chance(verdict)),
        )
    return verdict


def _best_chance(verdict: Verdict) -> Fraction:
    """The chance that the likeliest option scores at all."""
    return max(1 - option.distribution.at_most(0) for option in verdict.options)


def _labelled(options: Mapping[str, Roll] | Iterable[Roll]) -> dict[str, Roll]:
    pairs = named_rolls(options, "option")
    if len(pairs) < 2:
        raise ExactOddsError("Give two or more rolls to compare, such as '2d6' and 'd12'.")
    if len(dict(pairs)) < len(pairs):
        raise ExactOddsError("Two options have the same name.", "Label them, as in 'axe: d12'.")
    return dict(pairs)


def _shared_game(rolls: Iterable[Roll], variables: tuple[str, ...]) -> Game | None:
    """The built-in game that these rolls point to, if they point to just one."""
    found = (recognised(roll, variables) for roll in rolls if isinstance(roll, str))
    games = {game.name: game for game in found if game}
    return games.popitem()[1] if len(games) == 1 else None


def _symbols(rolls: Iterable[Query | Distribution]) -> tuple[str, ...]:
    given = [roll for roll in rolls if isinstance(roll, Distribution) and not is_numeric(roll)]
    return symbols_in(table_of(roll)[0][0] for roll in given)


def _for_these_dice(
    options: _Options,
    goal: Goal,
    symbols: tuple[str, ...],
    depth: int | None,
    *,
    by_function: bool = False,
    passed_over: tuple[str, Fraction] | None = None,
) -> Verdict:
    rolls, scores, cutoffs = {}, {}, []

    def score(roll: Distribution) -> Scored:
        return scored(_goal_of(roll, goal, symbols, depth))

    def score_of(option: Query | Distribution, roll: Distribution) -> Scored:
        try:
            return exact_else_bounded(roll, score)
        except EndlessError:
            if not isinstance(option, Query) or option.game or goal.node == Name(RESULT):
                raise
        # The goal may need the explosions followed further than the roll alone does.
        return exact_else_bounded(_with_goal(option, goal).distribution(), scored)

    with limits.Loop("these options", options) as names:
        for place, name in enumerate(names):
            option = options[name]
            with at_field(f"options.{place}"):
                if read_with_goal := goal.reads_dice and isinstance(option, Query):
                    option = _with_goal(option, goal)
                rolls[name] = roll = option.distribution() if isinstance(option, Query) else option
            limits.check("these options", memory=footprint(roll) * len(options))
            found = exact_else_bounded(roll, scored) if read_with_goal else score_of(option, roll)
            scores[name] = found
            if isinstance(found.roll, Distribution) and found.roll.cutoff:
                cutoffs.append(found.roll.cutoff)
                if (mean := _mean_by_terms(option, goal)) is not None:
                    scores[name] = Scored(mean, found.roll)
            elif roll.cutoff:
                # The score is exact, but the table of targets is not.
                cutoffs.append(roll.cutoff)
    origins = {name: origin_of(roll) for name, roll in rolls.items()}
    is_chance = None if by_function else goal.is_chance
    if goal.node == Name(RESULT) and not by_function:
        is_chance = all(origin.yes_no for origin in origins.values())
    comparison = Comparison(
        goal=goal.text,
        is_chance=is_chance,
        rolls=rolls,
        readings={name: origin.reading for name, origin in origins.items()},
        notes=tuple({note: None for origin in origins.values() for note in origin.notes}),
        cutoffs=tuple(cutoffs),
        passed_over=passed_over,
        explanation=explanation(options, goal),
    )
    return decide(comparison, scores)


def _goal_of(
    roll: Distribution, goal: Goal, symbols: tuple[str, ...], depth: int | None
) -> Distribution:
    """The goal's distribution. A bounded one also gets the reach that the goal's text proves."""
    found = goal.of(with_symbols(roll, symbols), depth)
    if goal.is_function or not found.cutoff:
        return found
    each = reach_of(roll)
    names = {words.lower(name): each.or_zero() for name in symbols} or {RESULT: each}
    return with_origin(found, origin_of(found)._replace(reach=reach_of_tree(goal.node, names)))


def _with_goal(option: Query, goal: Goal) -> Query:
    """The option as a single roll, whose outcome is the goal."""
    if goal.reads_dice and not is_pool(option.node):
        raise ExactOddsError(
            f"The goal reads the dice of each option, but {words.quote(option.text)} is only a "
            "number. Give each option as a pool, such as 3d6, 2d6 + d8 or 3 of (d6 + 1)."
        )
    reading = option.reading + ("; the goal reads them one by one" if goal.reads_dice else "")
    return replace(option, node=Let(RESULT, option.node, goal.node), reading=reading)


def _mean_by_terms(roll: Query | Distribution, goal: Goal) -> Fraction | None:
    """The exact mean of a bounded sum, if each of its terms has an exact mean."""
    if not isinstance(roll, Query) or roll.game:
        return None
    if any(term != Name(RESULT) for _, term in linear(goal.node).terms):
        return None
    constant, terms = linear(substitute(goal.node, {RESULT: roll.node}))
    try:
        means = [scale * Calculator(roll.depth).roll(term, {}).mean() for scale, term in terms]
    except EndlessError:
        return None
    return sum(means, Fraction(constant))


def _refuse_other_letters(free: set[str]) -> None:
    """A proof runs over n alone, so s and t need values."""
    if others := [letter for letter in ("s", "t") if letter in free]:
        raise NoFormulaError(
            "A verdict can leave only n free.",
            say(f"Give {words.listing(others)} a value or a range, as in ", grid_over(others), "."),
        )


def _for_every_n(options: _Options, goal: Goal) -> Verdict:
    from exactodds.symbolic.curves import curve_of
    from exactodds.symbolic.free_dice import has_n_sides
    from exactodds.symbolic.other_letters import curve_by_size

    queries = {name: roll for name, roll in options.items() if isinstance(roll, Query)}
    if goal.is_function or len(queries) < len(options):
        raise NoFormulaError("an option or the goal is not in the notation")
    if goal.node != Name(RESULT):
        queries = {name: _with_goal(each, goal) for name, each in queries.items()}

    def exact(asked: Query, n: int) -> Fraction:
        return unbounded(asked.given({"n": n})).mean()

    sized = {
        name: curve_by_size(each.node, each.depth, partial(exact, each))
        for name, each in queries.items()
        if not each.game and has_n_sides(each.node)
    }
    models = {name: model_of(each) for name, each in queries.items() if name not in sized}
    counts_dice = any(source.slope for model in models.values() for source in model.sources)
    comparison = Comparison(
        goal=goal.text,
        is_chance=all(is_yes_no(each.node) for each in queries.values()),
        rolls={},
        readings={name: each.reading for name, each in queries.items()},
        notes=tuple({note: None for each in queries.values() for note in each.notes}),
        explanation=explanation(options, goal),
        n_counts="Dice" if not sized else "Dice or sides" if counts_dice else "Sides",
    )
    curves = {
        name: sized.get(name) or curve_of(models[name], partial(exact, each))
        for name, each in queries.items()
    }
    first = max([*(m.first for m in models.values()), *(c.start for c in sized.values())])
    return decide(comparison, curves, first=first)
