"""A search's targets, measured as `odds` and `swap` would, under every layout of the open faces."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from exactodds import limits
from exactodds.core.distribution import Distribution, origin_of
from exactodds.decisions.goal import RESULT, Goal, read_goal
from exactodds.errors import EndlessError, ExactOddsError, at_field, offering_no_depth
from exactodds.games import pools
from exactodds.games.evaluate import guessed, means_under, seen_by
from exactodds.games.layouts import WHAT, Layouts, Means
from exactodds.games.model import Die, Game, with_faces
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.notation.binding import bind
from exactodds.notation.syntax import Constant, Let, Name, Node, is_yes_no
from exactodds.questions.attacks import read_pool
from exactodds.questions.odds import OddsRequest
from exactodds.questions.query import Query
from exactodds.questions.reading import Scope, check_all_read, read_query, scope_of, variables_of
from exactodds.search.means import Scores, means_by_layout
from exactodds.search.one_roll import FIGURES_KEPT, OneRoll
from exactodds.search.space import Space
from exactodds.search.targets import Target
from exactodds.swap.options import check_swappable, swapped, swaps
from exactodds.text import words


class Measurer:
    """Measures the targets for one request after another, and notes what the requests read."""

    def __init__(self, space: Space, targets: Sequence[Target]) -> None:
        self._space, self._targets = space, targets
        self._one_roll = OneRoll(space)
        self._known: dict[Hashable, Scores] = {}
        # The texts of the targets that are yes or no.
        self.chances: set[str] = set()
        # The dice whose open faces are rolled, and those whose open faces make a difference.
        self.rolled: set[str] = set()
        self.guessed: dict[str, None] = {}
        self.goal: Goal | None = None
        self.has_answered = False

    def scores(self, request: OddsRequest) -> list[Scores]:
        """Each target's scores, for a request that has one value for each setting."""
        scope, written = scope_of(request.game, request.settings), list[str]()
        rolls: dict[Node, Distribution] = {}
        with at_field("roll"):
            found = [
                self._of_swap(request, scope, target.die, written)
                if target.die
                else self._of_odds(request, scope, target.text, written, rolls)
                for target in self._targets
            ]
        check_all_read(scope, written)
        self.has_answered = True
        return found

    def _of_swap(self, request: OddsRequest, scope: Scope, die: str, written: list[str]) -> Scores:
        assert isinstance(scope, Setup)
        read = read_pool(request.roll, scope, request.presets, request.dialect, swaps=True)
        if read is None or not read.terms:
            raise pools.not_a_pool(scope.game)
        goal = self.goal = read.setup.goal(request.goal)
        written += [*read.written, *goal.written]
        setup = read.setup.aiming_at(goal.node)
        pool = pools.fixed_pool(read.terms, "A swap is chosen before any roll")
        check_swappable(setup.game, pool)
        options = swaps(setup.game, pool)
        with_die = tuple(
            name for name, own in options.items() if any(_name_of(setup, d) == die for d in own)
        )
        if not with_die:
            raise ExactOddsError(
                f"{die} cannot be swapped in here.",
                f"The pool needs {words.one_of(words.kind_of(scope.game.dice[die].standard))}.",
            )
        each = {name: swapped(pool, specials) for name, specials in options.items()}
        with offering_no_depth():
            return self._of_pools(setup, each, goal.node)._replace(with_die=with_die)

    def _of_odds(
        self,
        request: OddsRequest,
        scope: Scope,
        text: str,
        written: list[str],
        rolls: dict[Node, Distribution],
    ) -> Scores:
        query = read_query(
            request.roll, scope, request, of=text, field="want", played_for=request.goal
        )
        written += query.written
        query.check_one_reading()
        setup, node = query.setup, query.node
        if setup is None:
            goal = _of_the_result(text, scope)
            written += goal.written
            node = goal.node
        if is_yes_no(node):
            self.chances.add(text)
        if setup is None:
            return self._once((query.node, node), partial(self._of_notation, query, goal, rolls))
        is_fixed = all(isinstance(count, Constant) for _, count in query.terms)
        if setup.steps or query.depth is not None or not is_fixed:
            return self._once(None, partial(self._played, query, setup))
        pool = pools.fixed_pool(list(query.terms), "")
        pools.check_legal(setup.game, pool)
        try:
            return self._of_pools(setup, {"": pool}, node)
        except EndlessError:
            return self._once(None, partial(self._played, query, setup))

    def _once(self, question: Hashable, work: Callable[[], tuple[Means, Sequence[int]]]) -> Scores:
        """The scores that `work` gives, remembered by `question` unless that is None."""
        if question is None:
            return Scores(object(), *work())
        if question not in self._known:
            if len(self._known) * (self._space.layout_count + 20) > FIGURES_KEPT:
                self._known.clear()
            self._known[question] = Scores(question, *work())
        return self._known[question]

    def _of_notation(
        self, query: Query, goal: Goal, rolls: dict[Node, Distribution]
    ) -> tuple[Means, Sequence[int]]:
        whole = replace(query, node=Let(RESULT, query.node, goal.node))
        if goal.reads_dice:
            roll = _with_a_mean(whole)
        else:
            if query.node not in rolls:
                rolls[query.node] = query.distribution()
            try:
                roll = goal.of(rolls[query.node], query.depth)
                roll.mean()
            except EndlessError:
                roll = _with_a_mean(whole)
        return Means.bounded({"": [(roll.mean(), roll.cutoff)]}), [0] * self._space.layout_count

    def _of_pools(self, setup: Setup, each: Mapping[str, pools.GamePool], node: Node) -> Scores:
        def work() -> tuple[Means, Sequence[int]]:
            dice = [die for pool in each.values() for die, _ in pool]
            if not self._space.tried:
                self.guessed |= dict.fromkeys(guessed(setup, dice, [node]))
                rows = {name: means_under({}, setup, pool, [node]) for name, pool in each.items()}
                return Means.bounded(rows), [0]
            self.rolled.update(die.unknown.owner for die in setup.dice_with(dice) if die.unknown)
            if not setup.steps:
                return self._one_roll.means(setup, each, node).merged()
            classes, means = means_by_layout(setup, each, [node])
            return means[node], self._space.places_in(classes)

        # With no steps, every setting that matters has been written into the pools and the node.
        return self._once(None if setup.steps else (tuple(each.items()), node), work)

    def _played(self, query: Query, setup: Setup) -> tuple[Means, Sequence[int]]:
        dice = [die for die, _ in query.terms]
        tried = [die for die in setup.dice_with(dice) if die.unknown in self._space.tried]
        classes = Layouts(tried, [seen_by(setup, query.node)])
        self.rolled |= classes.owners
        self.guessed |= dict.fromkeys(guessed(setup, dice, [query.node]))
        rows = []
        with limits.Loop(WHAT, list(classes), each=limits.MILLISECOND // 4) as layouts:
            for layout in layouts:
                laid = replace(setup, game=with_faces(setup.game, layout))
                terms = tuple((die.laid_out(layout), count) for die, count in query.terms)
                roll = _with_a_mean(replace(query, setup=laid, terms=terms))
                rows.append((roll.mean(), roll.cutoff))
        return Means.bounded({"": rows}), self._space.places_in(classes)


def special_named(typed: str, game: Game | None) -> str:
    specials = [die.name for die in game.specials] if game else []
    if not specials:
        raise ExactOddsError(
            f"There is no special die here, so {words.quote(typed)} cannot be swapped in.",
            "Give a game file in which that die has 'replaces'.",
        )
    return words.resolve(typed, specials, "special die")


def _name_of(setup: Setup, die: Die) -> str:
    """The game's own name for a die, where a sequence has a copy for each attack."""
    return setup.origins[die.name].die.name if isinstance(setup, Attacks) else die.name


@at_field("want")
def _of_the_result(text: str, scope: Scope) -> Goal:
    values = variables_of(scope).values

    def meaning(typed: str) -> Node:
        name = words.resolve(typed, [RESULT, *values], "name")
        return Name(name) if name == RESULT else Constant(values[name])

    return read_goal(text, meaning=lambda node: bind(node, meaning))


def _with_a_mean(query: Query) -> Distribution:
    """The query's roll, with its explosions stopped if it has no mean otherwise."""
    roll = query.distribution()
    try:
        roll.mean()
    except EndlessError:
        if (stopped := origin_of(roll).bounded) is None:
            raise
        roll = stopped()
    return roll
