"""The policy for a game's steps, from the graph of every state that play can reach."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeVar

from exactodds.advice import policy, wording
from exactodds.advice.actions import action_of, places_of
from exactodds.advice.policy import Asked, Baseline, Findings, Moment, TokenWorth
from exactodds.advice.position import Action, Lying, Position, Shown
from exactodds.advice.search import Search
from exactodds.advice.stepping_crib import crib
from exactodds.advice.table import Coming, Slot, coming
from exactodds.advice.token_worth import break_even
from exactodds.advice.values import Found, settled
from exactodds.core.distribution import Distribution, is_endless, origin_of, with_origin
from exactodds.core.later import Later
from exactodds.core.numerals import Number
from exactodds.core.reach import Reach, among
from exactodds.decisions.deciding import scored
from exactodds.decisions.goal import Goal
from exactodds.decisions.verdict import Scored, Subject
from exactodds.errors import EndlessError, ExactOddsError, at_field
from exactodds.games.growth import reach_in_play
from exactodds.games.pools import GamePool
from exactodds.games.rerolling import only_rerolls
from exactodds.games.sequence import Attacks
from exactodds.games.setup import Setup
from exactodds.games.solving import Run, Start, Task
from exactodds.games.steps import Named, Steps, every_step
from exactodds.notation.binding import assignments, free_names
from exactodds.notation.calculator import Calculator, exact_or_bounded
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import Name
from exactodds.sentences import Input, Question, first_of, say
from exactodds.solver.operations import Offer, Select
from exactodds.solver.program import State
from exactodds.text import words

_Result = TypeVar("_Result")

_MOST_AFTERWARDS = 12
# The explosions that a search follows, where a step's roll has no end. No figure uses them.
_SEARCH_DEPTH = 20
_WHEN = say("; ", Question("games show"), " says when it does")


class Stepping:
    """A `Policy`. The setup must aim at the goal."""

    def __init__(self, setup: Setup, pool: GamePool, goal: Goal, depth: int | None) -> None:
        self.setup, self.pool, self.goal, self.depth = setup, pool, goal, depth
        self._latest: _Solved | None = None

    def task(self, depth: int | None, *, is_seen: bool = True, more: Sequence[str] = ()) -> Task:
        """A task that reads the goal, the named outcome, and then the names in `more`."""
        nodes = [self.goal.node, policy.outcome_place(self.setup), *map(Name, more)]
        return Task(self.setup, self.pool, nodes, depth, is_seen=is_seen)

    def table(self, step: str | None) -> Sequence[Slot]:
        search = Search(self.task(0), Shown("rolled"))
        # Each attack clears the table, so the dice at a later choice do not show the earlier ones.
        if not step and isinstance(self.setup, Attacks):
            dice, kinds = coming(search.next_tables(()) or [()], ()), self.setup.game.dice
            return [Slot(die.kind, list(dict.fromkeys(kinds[die.kind].faces))) for die in dice]
        return search.most_dice(step and self._step_named(step))

    def locate(self, shown: Shown, step: str | None) -> Position:
        step = None if step is None else self._step_named(step)
        return self._position(self._searched(shown, lambda search: search.at_first(step)), shown)

    def follow(self, position: Position | None, shown: Shown) -> Position:
        starts = position.starts if position else [Start(None, self.setup.start)]
        with at_field(shown.field):
            if not (found := self._searched(shown, lambda search: search.directly(starts))):
                run = self._from(position, is_seen=True).run
                found = Search(run.task, shown).after(run, starts)
        return self._position(found, shown)

    def coming(self, position: Position | None, shown: Shown) -> Sequence[Coming]:
        starts, dice = (position.starts, position.dice) if position else ((), ())
        tables = self._searched(shown, lambda search: search.next_tables(starts))
        order = [kind.name for kind in self.task(0).script.heaps.kinds]
        return sorted(coming(tables or [()], dice), key=lambda die: order.index(die.kind))

    def findings(self, asked: Asked, position: Position | None) -> Findings:
        solved, known = self._from(position), self.goal.is_chance
        roll, values = solved.outcomes, assignments(position.values.items()) if position else ""
        is_chance = roll.exactly(0) + roll.exactly(1) == 1 if known is None else known
        places = partial(solved.measured, 1, solved.run.end)
        return Findings(
            asked,
            position,
            [("As things stand", values)] if values else [],
            roll.mean(),
            is_chance,
            solved.moment(asked.goal, is_chance),
            Later(None, [roll]),
            Later(partial(policy.chances_of, self.setup.game.outcomes, places)),
            Later(solved.baseline),
            Later(partial(crib, solved.run, solved.starts)),
        )

    def roller(self, position: Position | None, random: Random) -> Callable[[], Number]:
        run = self._from(position).run
        return run.roller(random, Roller(random, run.task.depth))

    def _searched(self, shown: Shown, find: Callable[[Search], _Result]) -> _Result:
        try:
            return find(Search(self.task(self.depth), shown))
        except EndlessError:
            return find(Search(self.task(_SEARCH_DEPTH), shown))

    def _position(self, found: Sequence[Found], shown: Shown) -> Position:
        starts = [each.start for each in found]
        # One state has no rival to be compared with, so the game need not be solved from it.
        if not starts[1:]:
            return settled(Run(self.task(self.depth or 0), starts), found, shown)
        return settled(self._from(Position(found[0].dice, {}, starts)).run, found, shown)

    def _from(self, position: Position | None, *, is_seen: bool = False) -> "_Solved":
        """Faces are told apart once dice are seen. The latest answer is kept for reuse."""
        starts, dice = (position.starts, position.dice) if position else ((), ())
        wanted, latest = (starts, dice, is_seen or position is not None), self._latest
        if latest is None or (latest.starts, latest.dice, latest.is_seen) != wanted:
            latest = self._latest = _Solved(self, *wanted)
        return latest

    def _step_named(self, typed: str) -> str:
        in_force = _names(self.setup.steps)
        names = {words.lower(name): name for name in [*in_force, *_names(self.setup.game.steps)]}
        with at_field("step"):
            name = names[words.resolve(words.lower(str(typed)), names, "step")]
        if name not in in_force:
            raise ExactOddsError(
                f"The step {words.quote(name)} does not happen under these settings.",
                say("Change them with ", Input("settings"), first_of(_WHEN), "."),
                field="step",
            )
        return name


def _names(steps: Steps) -> list[str]:
    return [step.name for step in every_step(steps) if isinstance(step, Named)]


class _Solved:
    """Best play from some starts; with none, from before the first roll."""

    def __init__(
        self, game: Stepping, starts: Sequence[Start], dice: Sequence[Lying], is_seen: bool
    ) -> None:
        self._game, self.starts, self.dice, self.is_seen = game, starts, dice, is_seen
        self._is_hold = only_rerolls(game.setup) is not None
        self.outcomes = exact_or_bounded(self._solve, game.depth, self._reach)

    def _reach(self, roll: Distribution) -> Reach:
        setup, own = self._game.setup, self._game.setup.game
        counts = [*self._game.pool, *((own.dice[die.kind], 1) for die in self.dice)]
        values = self.starts[0].values if self.starts else {}
        given = {name: n for name, n in values.items() if name.isidentifier()}
        pool = [(die, among(count)) for die, count in counts]
        return reach_in_play(setup, self._game.goal.node, pool, roll, given)

    def _solve(self, calculator: Calculator) -> Distribution:
        """If several depths are tried, the last to finish is the one that is kept."""
        run = Run(self._game.task(calculator.depth, is_seen=self.is_seen), self.starts)
        roll = run.measured(0, run.end, calculator)
        # An endless roll with no exact mean must fail here, to be tried again with a depth.
        if is_endless(roll):
            roll.mean()
        self.run = run
        return roll

    def measured(self, which: int, end: Distribution) -> Distribution:
        """One expression's odds, under the whole question's bound, which holds for any play."""
        roll = self.run.measured(which, end, Calculator(self.run.task.depth))
        whole = origin_of(self.outcomes)
        return with_origin(roll, origin_of(roll)._replace(cutoff=whole.cutoff, reach=whole.reach))

    def baseline(self) -> Baseline | None:
        stop_at, graph = self.run.program.stop_at, self.run.graph
        pairs = zip(graph.states, graph.moves, strict=True)
        ahead = {stop_at(state).step for state, moves in pairs if len(moves) > 1}
        ways = {s.may_pass for s in ahead if isinstance(s, Offer | Select) and not s.by_opponent}
        if not ways:
            return None
        score = Run(self.run.task, self.starts, unskilled=True).solution.score
        hows = {True: "pass wherever you may", False: "choose at random"}
        how = ", and otherwise ".join(hows[way] for way in sorted(ways, reverse=True))
        return Baseline(score, policy.WITHOUT_REROLLS if self._is_hold else f"if you {how}")

    def moment(self, goal: str, is_chance: bool) -> Moment | None:
        run = self.run
        if not (waiting := run.task.has_choice and run.next_choice(run.first_states[:1])):
            return None
        state, step = waiting
        options, forced = [], list(self._forced(state, step.by_opponent))
        for option, score in run.solution.scores(state).items():
            action, roll = self._action(step, option, state), partial(self._after, state, option)
            if picks := [each for each in (action, *forced) if each.picked or each.left]:
                action = action._replace(places=places_of(picks[0], self.dice), forced=forced)
            known = scored(roll()) if self.outcomes.cutoff else Scored(score, roll)
            options.append((action, known))
        subject = Subject(goal=goal, is_chance=is_chance, lowest_wins=step.by_opponent)
        return Moment.of(subject, run.task.script.decisions[step].name, options)._replace(
            afterwards=list(self._afterwards(state)),
            token_worth=Later(partial(self._token_worth, state, step)),
        )

    def _forced(self, choice: State, by_opponent: bool) -> Iterator[Action]:
        """The picks of dice on the way to a choice, each of which is the only legal one."""
        run = self.run
        state = run.first_states[0]
        while state != choice:
            step = run.program.stop_at(state).step
            if isinstance(step, Select) and step.by_opponent == by_opponent:
                action = self._action(step, next(iter(run.program.choices(state))), state)
                if action.picked and (action.left or action.sets_aside or action.verb != "keep"):
                    yield action
            state = run.graph.states[run.graph.moves[run.graph.numbers[state]][0].targets[0]]

    def _action(self, step: Offer | Select, option: Hashable, state: State) -> Action:
        action = action_of(self.run.task.script, step, option, self.run.program.named(state))
        return action._replace(is_hold=self._is_hold)

    def _after(self, state: State, option: Hashable) -> Distribution:
        return self.measured(0, self.run.solution.end_after(state, option))

    def _afterwards(self, state: State) -> Iterator[str]:
        run, solution = self.run, self.run.solution
        for _ in range(_MOST_AFTERWARDS):
            waiting = run.next_choice(solution.following(state, solution.choice(state)))
            if waiting is None or waiting[1].by_opponent:
                break
            state, step = waiting
            action = self._action(step, solution.choice(state), state)
            yield wording.said_at(action, run.task.script.decisions[step].name)

    def _token_worth(self, state: State, step: Offer | Select) -> TokenWorth | None:
        """The break-even of a token that the advice spends, unless the goal gives it a worth."""
        game, solution = self._game, self.run.solution
        prices = {o: self._action(step, o, state).price for o in solution.scores(state)}
        price = prices[solution.choice(state)]
        if not price or step.by_opponent or self.outcomes.cutoff:
            return None
        token = price.name
        spending = [option for option, each in prices.items() if each and each.name == token]
        is_free = token in game.setup.start and token not in free_names(game.goal.node)
        if not is_free or len(spending) == len(prices):
            return None
        task = game.task(self.run.task.depth, is_seen=self.is_seen, more=[token])
        run = Run(task, self.starts[:1])
        waiting = run.next_choice(run.first_states)
        worth = break_even(run, waiting[0], token, spending) if waiting else None
        return TokenWorth(token, worth) if worth else None
