"""A game's policy as a crib sheet: for each step, a few lines that cover every case it meets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import groupby
from operator import add, and_, itemgetter
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.advice import wording
from exactodds.advice.actions import action_of, picking
from exactodds.advice.decision_list import Bound, by_priority, decision_list
from exactodds.advice.policy import CribSection
from exactodds.advice.position import Action
from exactodds.advice.values import counted_steps
from exactodds.core.distribution import Distribution, table_of
from exactodds.core.numerals import Number, brief
from exactodds.errors import ExactOddsError
from exactodds.games.compile import Script
from exactodds.games.heaps import Heap
from exactodds.games.setup import Setup
from exactodds.games.solving import Run, Start
from exactodds.notation.binding import free_names
from exactodds.notation.function import function_of
from exactodds.notation.syntax import ONE, Name, has_dice
from exactodds.solver.operations import PASS, Offer, Select
from exactodds.solver.program import Program, State
from exactodds.text import words

_MOST_LINES = 15
_TOO_MANY = "too many cases to list; ask with the dice that were rolled"
_WHAT = "writing the crib sheet"
_BYTES_A_CASE = 1000


class _Case(NamedTuple):
    values: dict[str, Any]
    options: Sequence[Hashable]
    choice: Hashable
    # The options that lead to the same state as the choice. An option that only has the same mean
    # would give other odds than those that are printed beside the crib.
    as_good: Sequence[Hashable]
    # How many more dice were rolled, which no legal pick could keep and `values` leaves out.
    rejects: int


def crib(run: Run, starts: Sequence[Start]) -> list[CribSection]:
    """`run` is solved from the `starts`."""
    script, sections, program = run.task.script, [], run.program
    if program.merged_steps:
        # A crib sheet must meet every roll, even those for which the solver let another stand.
        program = Run(run.task, starts, merges=False).program
    for step, cases in _cases_by_step(run, program).items():
        title = script.decisions[step].name + " (the opponent chooses)" * step.by_opponent
        if isinstance(step, Select) and _sets_aside(script, step):
            columns = ["Rolled", "That may be set aside", "If, not counting the rest", "Then"]
            lines = _aside(script, step, cases)
        else:
            columns = ["If, as things stand", "Then"]
            lines = _Sheet(step, cases, script, _results(run.task.setup, cases)).lines()
        sections.append(CribSection(title, columns, lines))
    return sections


def _sets_aside(script: Script, step: Select) -> bool:
    """Whether the player keeps any number of dice, and a rule says which picks are legal."""
    return step.so_that != ONE and not step.may_pass and picking(script, step).sets_aside


def _aside(script: Script, step: Select, cases: Sequence[_Case]) -> list[list[str]]:
    """The rolls on which not to keep all that may be kept, by the dice that this would take."""
    groups: dict[tuple[int, ...], list[_Case]] = {}
    for case in cases:
        groups.setdefault((case.rejects, *map(case.values.__getitem__, step.heaps)), []).append(
            case
        )
    lines = []
    for (rejects, *_), own in groups.items():
        every = action_of(script, step, (0,) * len(step.heaps), own[0].values)
        roll = -rejects - len(every.picked), wording.listed(every.picked, join=", ".join)
        lines += [(roll, line) for line in _Sheet(step, own, script, {}).lines(usual=every)]
    rows = [
        [words.counted(-size, "die"), words.spaced(dice), *line]
        for (size, dice), line in sorted(lines, key=itemgetter(0))
    ]
    return [*rows, ["any", "any", "otherwise" if rows else "always", "take all that you may"]]


def _cases_by_step(run: Run, program: Program) -> dict[Offer | Select, list[_Case]]:
    """Every real choice that the run's best play can meet in the program, in the steps' order."""
    without_rejects = _Rejects(program, run.task.script).left_out
    reached = list(dict.fromkeys(map(without_rejects, run.first_states)))
    seen, choices = set(reached), []
    for state, rejects in reached:
        limits.check(_WHAT, memory=len(reached) * _BYTES_A_CASE)
        if not (moves := program.choices(state)):
            continue
        choice = run.choice(state) if len(moves) > 1 else next(iter(moves))
        to = moves[choice]
        following = table_of(to)[0] if isinstance(to, Distribution) else [to]
        new = [each for each in dict.fromkeys(map(without_rejects, following)) if each not in seen]
        seen.update(new)
        reached += new
        if len(moves) > 1:
            # Nothing stands in for a pass, as any other option might cost something.
            as_good = [choice] if choice == PASS else [o for o in moves if moves[o] == to]
            choices.append((state, _Case(program.named(state), [*moves], choice, as_good, rejects)))
    found: dict[Offer | Select, list[_Case]] = {}
    # Stops are numbered from the end.
    for state, case in sorted(choices, key=lambda pair: -pair[0][0]):
        step = program.stop_at(state).step
        assert isinstance(step, Offer | Select)
        found.setdefault(step, []).append(case)
    return found


class _Rejects:
    """Where dice are set aside, those that no legal pick keeps make no difference to the choice.

    Without them, Farkle's 1 2 3 3 4 6 and 1 2 2 4 4 6 are one case: a 1, and five rejects.
    """

    def __init__(self, program: Program, script: Script) -> None:
        self._program = program
        steps = (s for s in script.decisions if isinstance(s, Select) and _sets_aside(script, s))
        # By each such step, the names that settle which picks are legal.
        self._reads = {step: [*step.heaps, *free_names(step.so_that)] for step in steps}
        self._known: dict[Hashable, tuple[int, list[int]]] = {}

    def left_out(self, state: State) -> tuple[State, int]:
        """The state without its rejects, and their number."""
        step, names, _ = self._program.stop_at(state)
        if not isinstance(step, Select) or step not in self._reads:
            return state, 0
        key = step, *map(self._program.named(state).get, self._reads[step])
        if key not in self._known:
            always = reduce(and_, (Counter(_taken(step, o)) for o in self._program.choices(state)))
            gains = [step.heaps[heap] for heap in always.elements()]
            self._known[key] = len(gains), [sum(g.get(name, 0) for g in gains) for name in names]
        count, change = self._known[key]
        return (state[0], *map(add, state[1:], change)), count


def _results(setup: Setup, cases: Sequence[_Case]) -> dict[str, list[Number]]:
    """Each of the game's results that the cases' values settle, as it stands in each case."""
    names, columns = list(cases[0].values), {}
    for name in setup.game.results:
        node = setup.over_symbols(Name(name))
        # A result that only renames a value would hide the name that the player knows.
        if not (isinstance(node, Name) or has_dice(node)) and set(free_names(node)) <= set(names):
            function = function_of(node, names)
            # A result may have no value yet, as when it divides by a count that is still 0.
            with suppress(ExactOddsError):
                columns[name] = [function(tuple(case.values.values())) + 0 for case in cases]
    return columns


class _Sheet:
    """The lines for one step's cases. A line may test their values, or the `results`."""

    def __init__(
        self,
        step: Offer | Select,
        cases: Sequence[_Case],
        script: Script,
        results: Mapping[str, list[Number]],
    ) -> None:
        self._step, self._cases, self._script = step, cases, script
        kinds = {h.kind.name for h in script.heaps if any(c.values.get(h.name) for c in cases)}
        self._in_view = [heap for heap in script.heaps if heap.kind.name in kinds]
        # Of two tests that do the same, the first is used: a result, then a symbol or variable.
        names = sorted(cases[0].values, key=lambda name: not name.isidentifier())
        values = {name: [case.values[name] for case in cases] for name in names}
        self._columns = list({**results, **values}.items())

    def lines(self, usual: Action | None = None) -> list[list[str]]:
        """Given the `usual` action, only the exceptions to that."""
        step, ending = self._step, usual and self._worded(usual)
        rules = list(self._rules(step)) if isinstance(step, Select) and not usual else []
        rows = [[each[n] for _, each in self._columns] for n in range(len(self._cases))]
        found = decision_list(rows, self._suits(rules), _MOST_LINES, ending)
        last = "always" if len(found) == 1 else "otherwise"
        return [
            [self._when(bounds) or last, action or _TOO_MANY]
            for bounds, action in found
            if not ending or action != ending
        ]

    def _suits(self, rules: Sequence[tuple[str, Callable[[_Case], bool]]]) -> dict[str, int]:
        """By each action's words, the cases that it suits. Rules come before single picks."""
        step = self._step
        suits = {said: 0 for said, _ in rules}
        heaps = step.heaps if isinstance(step, Select) else ()
        worded: dict[Hashable, str] = {}
        with limits.Loop(_WHAT, list(enumerate(self._cases))) as cases:
            for place, case in cases:
                actions = [said for said, fits in rules if fits(case)]
                for option in case.as_good if isinstance(step, Offer) else [case.choice]:
                    key = (option, *(case.values[heap] for heap in heaps))
                    if key not in worded:
                        action = action_of(self._script, step, option, case.values)
                        worded[key] = self._worded(action)
                    actions.append(worded[key])
                for said in actions:
                    suits[said] = suits.get(said, 0) | 1 << place
        return suits

    def _worded(self, action: Action) -> str:
        """A die stands for its whole heap, which may have several faces."""
        heaps = Counter(self._face(self._script.heaps.holding(*die)) for die in action.picked)
        dice = words.listing(face if n == 1 else f"{n} × {face}" for face, n in heaps.items())
        return wording.said(action, dice)

    def _rules(self, step: Select) -> Iterator[tuple[str, Callable[[_Case], bool]]]:
        """Orders in which to take from the heaps: each in words, and whether it suits a case."""
        heaps = list(step.heaps)
        picks = [(case.values, _taken(step, case.choice)) for case in self._cases]
        sides = (([*took], [h for h in heaps if had[h] > took.get(h, 0)]) for had, took in picks)
        order = by_priority(heaps, sides)
        used = [heap for heap in order if any(heap in took for _, took in picks)]
        starts = [used[:size] for size in range(1, len(used) + 1)]
        for rule in starts if step.may_take_fewer else [order]:
            yield self._said(step, rule), partial(_is_as_good, step, rule)

    def _said(self, step: Select, order: Sequence[str]) -> str:
        names = {heap.name: self._face(heap) for heap in self._script.heaps}
        faces, action = [names[heap] for heap in order], picking(self._script, step)
        if action.verb == "keep":
            dice = f"by this order of choice: {', '.join(reversed(faces))}"
        elif step.most is not None:
            dice = f"as many as you may that show {', then '.join(faces)}"
        elif step.may_take_fewer:
            dice = f"every {words.listing(faces)}"
        else:
            dice = "all the dice that you may"
        return wording.said(action, dice)

    def _face(self, heap: Heap) -> str:
        """A heap's faces, with its kind only if another kind on the table has such a face."""
        shown, faces = " or ".join(map(wording.face_in_words, heap.faces)), set(heap.faces)
        others = (other for other in self._in_view if other.name != heap.name)
        is_shared = any(faces.intersection(other.faces) for other in others)
        return words.spaced(f"{shown} ({heap.kind.name})" if is_shared else shown)

    def _value(self, name: str) -> str:
        """What a remembered number counts."""
        for heap in self._script.heaps:
            ways = {heap.name: "dice showing {}", heap.drawn: "{} drawn", heap.spent: "{} spent"}
            if name in ways:
                return ways[name].format(self._face(heap))
        counters = counted_steps(self._script)
        return f"further turns of {counters[name]}" if name in counters else name

    def _when(self, bounds: Sequence[Bound]) -> str:
        parts = []
        for column, own in groupby(bounds, key=lambda bound: bound.column):
            ends = {bound.at_least: bound.value for bound in own}
            counter, values = self._columns[column]
            least, most = ends.get(True, min(values)), ends.get(False, max(values))
            name = self._value(counter)
            if least == most:
                parts.append(f"{name} = {brief(least)}")
            elif len(ends) == 2:
                parts.append(f"{name} from {brief(least)} to {brief(most)}")
            else:
                parts.append(
                    f"{name} >= {brief(least)}" if True in ends else f"{name} <= {brief(most)}"
                )
        return " and ".join(parts)


def _taken(step: Select, option: Hashable) -> dict[str, int]:
    """By heap, the dice that an option selects. To pass is to select none."""
    pairs = zip(step.heaps, option, strict=True) if isinstance(option, tuple) else ()
    return {heap: count for heap, count in pairs if count}


def _is_as_good(step: Select, order: Sequence[str], case: _Case) -> bool:
    """Whether taking as many dice as are allowed, from these heaps in turn, suits a case."""
    room, taken = max(sum(_taken(step, each).values()) for each in case.options), {}
    for heap in order:
        if count := min(case.values[heap], room):
            taken[heap], room = count, room - count
    return any(_taken(step, each) == taken for each in case.as_good)
