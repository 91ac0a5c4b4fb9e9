"""Best play in any game that is given as states and choices."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from exactodds import limits
from exactodds.core.distribution import Distribution, origin_of, with_origin
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import brief
from exactodds.core.reach import ANYTHING, YES_OR_NO
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import (
    Goal,
    GoalSource,
    Worth,
    checked_worth,
    mean_worth,
    read_goal,
    symbols_in,
)
from exactodds.decisions.verdict import Scored, Subject, Verdict
from exactodds.errors import ExactOddsError
from exactodds.solver.graph import Graph
from exactodds.solver.solution import Solution


class Plan(Drawable):
    """What a game is worth with best play, how it then ends, and what to do in each state."""

    def __init__(self, solution: Solution, goal: Goal, worths: Mapping[Any, Worth]) -> None:
        self._solution, self._goal, self._worths = solution, goal.text, worths
        self._is_test = goal.is_chance or all(type(worth) is bool for worth in worths.values())
        self._is_chance = all(worth in (0, 1) for worth in worths.values())

    @property
    def score(self) -> Fraction:
        """The mean of the goal."""
        if self._solution.graph.is_bounded:
            return self._goal_at(self.end).mean()
        return self._solution.score

    @cached_property
    def end(self) -> Distribution:
        """The final state."""
        return self._solution.end()

    def at(self, state: Hashable) -> Verdict:
        """The options in a state that play can reach, each scored with best play afterwards."""
        solution = self._solution
        options: dict[Any, Scored] = {}
        for name, score in solution.scores(state).items():
            roll = partial(self._goal_after, state, name)
            options[name] = scored(roll()) if solution.graph.is_bounded else Scored(score, roll)
        if not options:
            raise ExactOddsError(f"Play is over at {state!r:.60}, so there is nothing to choose.")
        lowering = solution.is_lowering(state)
        subject = Subject(goal=self._goal, lowest_wins=lowering, is_chance=self._is_chance)
        # The solver's choice settles a tie, as the first tied option may only lead back here.
        choice = solution.choice(state)
        return decide(subject, options, {name: (name != choice,) for name in options})

    def _goal_after(self, state: Hashable, option: Hashable) -> Distribution:
        return self._goal_at(self._solution.end_after(state, option))

    def _goal_at(self, end: Distribution) -> Distribution:
        """Nothing is known about a caller's own states, so a bounded goal must be a test."""
        goal = end.map(self._worths.__getitem__)
        reach = YES_OR_NO if self._is_test else ANYTHING
        return with_origin(goal, origin_of(goal)._replace(reach=reach)) if end.cutoff else goal

    def __eq__(self, other: object) -> bool:
        own = self._solution.score, self.end
        return isinstance(other, Plan) and own == (other._solution.score, other.end)

    def __hash__(self) -> int:
        return hash(self._solution.score)

    def __repr__(self) -> str:
        return f"<Plan for {self._goal}, scoring {brief(self._solution.score)}>"


@limits.timed()
def solve(
    start: Hashable,
    choices: Callable[[Any], Mapping[Any, Any]],
    goal: GoalSource,
    opponent: Callable[[Any], object] | None = None,
) -> Plan:
    """Play a game as well as it can be played. A state may recur, and `start` may be rolled.

    choices(state) maps each option's name to the next state or its distribution, and is empty when
    play is over. The goal scores the final state. Where opponent(state) is true, the other side
    chooses, to lower the goal. Among equal options, the first is taken.
    """
    if not callable(choices) or not (opponent is None or callable(opponent)):
        raise ExactOddsError("choices, and opponent if it is given, are functions of the state.")
    graph = Graph(start, choices)
    finals = [state for state, moves in zip(graph.states, graph.moves, strict=True) if not moves]
    aim = read_goal(goal, symbols_in(finals))
    score = aim.scorer()
    worths = {state: checked_worth(score(state)) for state in finals}
    return Plan(Solution(graph, lambda state: mean_worth(worths[state]), opponent), aim, worths)


def goal_of(plan: Plan) -> tuple[str, Distribution, bool]:
    """The goal's text, its distribution with best play, and whether it is yes or no."""
    return plan._goal, plan._goal_at(plan.end), plan._is_chance
