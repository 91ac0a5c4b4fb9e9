"""A game's script solved: played at its best, with some expressions measured at its end."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from random import Random
from typing import Any, NamedTuple

from exactodds.core.distribution import Distribution, die, origin_of, table_of, with_origin
from exactodds.core.numerals import Number
from exactodds.core.origin import Cutoff, Origin
from exactodds.errors import ExactOddsError
from exactodds.games.compile import Script
from exactodds.games.measure import Measure
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.games.steps import names_read, names_set
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.growth import can_explode
from exactodds.notation.pools import keeps_dice
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import ZERO, Let, Name, Node, has_dice
from exactodds.solver.cutting import riskiest_cutoff
from exactodds.solver.graph import Graph
from exactodds.solver.literal import Literal
from exactodds.solver.open_loops import naming
from exactodds.solver.operations import Assign, Offer, Select, has_choice
from exactodds.solver.program import Program, State
from exactodds.solver.rounds import played_out
from exactodds.solver.solution import Solution
from exactodds.text import words


class Task:
    """A pool's script, and the expressions that are read at its end: `nodes`, and the aim.

    Faces that neither the steps nor those expressions tell apart are merged, unless `is_seen`.
    """

    def __init__(
        self,
        setup: Setup,
        pool: GamePool,
        nodes: Sequence[Node],
        depth: int | None,
        *,
        is_seen: bool = False,
    ) -> None:
        self.setup, self.depth = setup, depth
        aim = setup.aim or nodes[0]
        read = setup.game.symbols if is_seen else symbols_read(setup, nodes)
        self.script = Script(setup, pool, read, depth)
        self.has_choice = has_choice(self.script.operations)
        stages, (*self.nodes, self.aim) = staged([*nodes, aim if self.has_choice else ZERO])
        self.operations = [*self.script.operations, *stages]
        self.measures = [Measure(node, free_names(node)) for node in self.nodes]
        self.wanted = sorted({name for n in (*self.nodes, self.aim) for name in free_names(n)})

    def program(self, **options: Any) -> Program:
        """`options` are those of `Program`."""
        return Program(self.operations, self.wanted, partial(_step_roll, self.depth), **options)


class Start(NamedTuple):
    """Where play is taken up: at a mark, or with None before the first roll."""

    mark: int | None
    values: Mapping[str, Number]


class Run:
    """A task solved from before the first roll, or else from each of some `starts`."""

    def __init__(
        self,
        task: Task,
        starts: Sequence[Start] = (),
        *,
        unskilled: bool = False,
        merges: bool = True,
    ) -> None:
        self.task, self._starts = task, starts or [Start(None, task.setup.start)]
        self._aim = Measure(task.aim, free_names(task.aim))
        entries = {mark for mark, _ in starts}
        self.program = task.program(unskilled=unskilled, entries=entries, merges=merges)
        self._worths: dict[State, Fraction] = {}
        if unset := [name for name in self.program.needs if name in task.setup.game.variables]:
            raise ExactOddsError(
                f"The steps do not always set {words.listing(unset)}. "
                "Set a starting value in the game's first step."
            )

    @cached_property
    def first_states(self) -> list[State]:
        return [self.program.first_state(values, mark) for mark, values in self._starts]

    @cached_property
    def graph(self) -> Graph:
        with naming(self.program.open_loops):
            return Graph(die(*self.first_states), self.program.choices)

    @cached_property
    def solution(self) -> Solution:
        with naming(self.program.open_loops):
            return Solution(self.graph, self.worth, self.program.is_opponents)

    def choice(self, state: State) -> Hashable:
        """The option that best play takes, even after a roll that was merged into a like one."""
        if state in self.graph.numbers:
            return self.solution.choice(state)
        scores = {name: self._mean(to) for name, to in self.program.choices(state).items()}
        return (min if self.program.is_opponents(state) else max)(scores, key=scores.__getitem__)

    def _mean(self, to: State | Distribution) -> Fraction:
        """What best play is worth. Play from a roll that was merged away soon rejoins the graph."""
        if isinstance(to, Distribution):
            weighted = (self._mean(state) * n for state, n in zip(*table_of(to), strict=True))
            return Fraction(sum(weighted), to.total)
        if to in self.graph.numbers:
            return self.solution.worth(to)
        if to not in self._worths:
            self._worths[to] = self._mean(self.program.choices(to)[self.choice(to)])
        return self._worths[to]

    def next_choice(self, states: Sequence[State]) -> tuple[State, Offer | Select] | None:
        """The choice that play comes to from these states without a roll, if it comes to one."""
        while len(states) == 1 and (moves := self.graph.moves[self.graph.numbers[states[0]]]):
            step = self.program.stop_at(states[0]).step
            if moves[1:] and isinstance(step, Offer | Select):
                return states[0], step
            states = [self.graph.states[after] for after in moves[0].targets]
        return None

    def worth(self, final: State) -> Number:
        return self._aim.mean_at(self._aim.axes_of(self.program.named(final)), self.task.depth)

    @cached_property
    def end(self) -> Distribution:
        """The final state, with best play."""
        if not self.task.has_choice:
            with naming(self.program.open_loops):
                return played_out(self.graph).end
        end = self.solution.end()
        # Another way to play may be the better one, by what lies beyond the depth.
        explodes = self.task.depth is not None and can_explode(self.task.aim)
        cutoff = riskiest_cutoff(self.graph, self._stopped_in_aim if explodes else lambda _: None)
        return with_origin(end, origin_of(end)._replace(cutoff=cutoff)) if cutoff else end

    def _stopped_in_aim(self, final: State) -> Cutoff:
        calculator = Calculator(self.task.depth)
        self._aim.of(die(self._aim.axes_of(self.program.named(final))), calculator)
        return Cutoff(self.task.depth or 0, 1 - calculator.uncut)

    def measured(self, which: int, end: Distribution, calculator: Calculator) -> Distribution:
        """The distribution of one of the task's expressions, over these final states."""
        if end.cutoff and calculator.depth is not None:
            calculator.uncut *= 1 - end.cutoff.beyond
        measure, named = self.task.measures[which], self.program.named
        return measure.of(end.map(lambda state: measure.axes_of(named(state))), calculator)

    def roller(self, random: Random, roller: Roller) -> Callable[[], Number]:
        """A function that plays once with literal dice, and gives the first expression's value."""
        state_of, operations = self.program.state_of, self.task.operations
        choice = cache(self.choice)
        literal = Literal(random, roller, lambda *at: choice(state_of(*at)))

        def play() -> Number:
            values: dict[str, Any] = defaultdict(int, self._starts[0].values)
            literal.play_from(self._starts[0].mark, operations, values)
            return roller.roll(self.task.nodes[0], values)

        return play


def symbols_read(setup: Setup, nodes: Sequence[Node]) -> set[str]:
    """The symbols that the aim or these expressions read, or that the steps read or set."""
    read = {name for node in (*nodes, setup.aim or ZERO) for name in free_names(node)}
    return read.union(names_read(setup.steps), names_set(setup.steps)) & {*setup.game.symbols}


def has_stages(node: Node) -> bool:
    """Whether an expression rolls results one after another, such as hits and then wounds."""
    # The last roll stays in the expression, where an endless one can be read exactly.
    return isinstance(node, Let) and has_dice(node.body) and not keeps_dice(node)


def staged(nodes: Sequence[Node]) -> tuple[list[Assign], list[Node]]:
    """The expressions' stages as operations, which forget what is done with; and what is left."""
    stages: dict[tuple[int, str, Node], Assign] = {}
    rests = []
    for node in nodes:
        depth = 0
        while isinstance(node, Let) and has_stages(node):
            new = Assign(f"stage {len(stages)}", node.value)
            stage = stages.setdefault((depth, node.name, node.value), new)
            node, depth = substitute(node.body, {node.name: Name(stage.name)}), depth + 1
        rests.append(node)
    return list(stages.values()), rests


def _step_roll(depth: int | None, node: Node, values: Mapping[str, Number]) -> Distribution:
    """One step's roll, marked with the chance that the depth cut it short."""
    calculator = Calculator(depth)
    roll = calculator.roll(node, values)
    if depth is None or calculator.uncut == 1:
        return roll
    return with_origin(roll, Origin(cutoff=Cutoff(depth, 1 - calculator.uncut)))
