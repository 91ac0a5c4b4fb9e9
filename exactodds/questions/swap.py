"""Should I swap in the special die?"""

from collections.abc import Mapping

from exactodds.core.numerals import Number, as_whole, exact
from exactodds.decisions.goal import Goal, GoalSource
from exactodds.decisions.verdict import Verdict
from exactodds.errors import ExactOddsError, at_field, offering_a_grid
from exactodds.games import pools
from exactodds.games.file.loading import DEFAULT_GAME, GameSource, load
from exactodds.games.profiles import ProfileSource
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup, set_up
from exactodds.notation.binding import free_names
from exactodds.notation.syntax import Apply, Constant, Name, names_in
from exactodds.questions.attacks import read_pool
from exactodds.questions.request import Answer_co, GameRequest, Whole, answer_to
from exactodds.sentences import Input, say
from exactodds.swap import trades


class PoolRequest(GameRequest[Answer_co], frozen=True, kw_only=True):
    """The fields that `swap` and `layouts` share."""

    pool: str = ""
    goal: GoalSource = None
    need: Whole = None


class SwapRequest(PoolRequest[Verdict], frozen=True):
    def answer(self) -> Verdict:
        with at_field("pool"):
            setup, terms, wanted = read_question(self)
            if not has_n_free(terms):
                return trades.weigh(setup, fixed_pool(terms), wanted)
            from exactodds.swap import every_size

            with offering_a_grid(say("add ", Input("settings", {"n": range(1, 11)}))):
                return every_size.weigh(setup, terms, wanted, " ".join(self.pool.split()))


def swap(
    pool: str,
    *,
    game: GameSource = DEFAULT_GAME,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    goal: GoalSource = None,
    need: int | None = None,
) -> Verdict:
    """Which special dice to swap into a pool such as "2 red + 1 black", or "n black".

    The goal is notation, or a function of the game's results and symbols: `lambda r: r.hits >= 2`.
    `need=2` is short for that goal, in whatever the game mainly counts.
    """
    return answer_to(SwapRequest(**locals()))


def read_question(request: PoolRequest[object]) -> tuple[Setup, pools.Terms, Goal]:
    pool, game, settings = request.pool, request.game, request.settings
    for name, value in settings.items() if isinstance(settings, Mapping) else ():
        if isinstance(value, str) and value == "n":
            example = Input("settings", {name: range(1, 4)})
            raise ExactOddsError(
                "In a swap, n stands only in the pool.",
                say(f"Give {name} a number, or a range as in ", example, "."),
                field=f"settings.{name}",
            )
    setup = set_up(load(DEFAULT_GAME if game is None else game), settings, free=("n",))
    read = read_pool(pool, setup, request.presets, swaps=True)
    if read is None or not read.terms:
        raise pools.not_a_pool(setup.game)
    setup, terms, written = read
    if isinstance(setup, Attacks) and has_n_free(terms):
        raise ExactOddsError("A sequence is weighed for given dice.", "Give the numbers of dice.")
    wanted = setup.goal(request.goal) if request.need is None else _needing(setup, request)
    if "n" not in setup.values and "n" in setup.variables.free and "n" in names_in(wanted.node):
        raise ExactOddsError(
            "n is the number of dice, so it cannot be in the goal.",
            say("Use ", Input("settings", {"n": 3}), "."),
            field="goal",
        )
    setup.variables.check_all_read([*written, *wanted.written], setup.game.settings)
    return setup, terms, wanted


@at_field("need")
def _needing(setup: Setup, request: PoolRequest[object]) -> Goal:
    if request.goal is not None:
        raise ExactOddsError(
            say(Input("need"), " is a goal in itself."),
            say("Give either it or ", Input("goal"), "."),
        )
    need, count = as_whole(request.need, "The number needed", 1), setup.game.main_count.name
    node = setup.over_symbols(Apply(">=", (Name(count), Constant(need))))
    return setup.goal(count)._replace(text=f"{count} >= {exact(need)}", node=node)


def has_n_free(terms: pools.Terms) -> bool:
    return any(free_names(count) for _, count in terms)


def fixed_pool(terms: pools.Terms) -> pools.GamePool:
    return pools.fixed_pool(terms, "A swap is chosen before any roll")
