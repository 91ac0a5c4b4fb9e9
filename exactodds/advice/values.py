"""The values that a game's steps keep: by a player's names, and which of them must be given."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from exactodds.advice.position import Lying, Position, Shown, turns_left
from exactodds.advice.table import ambiguous
from exactodds.core.numerals import Number, as_whole, brief
from exactodds.errors import ExactOddsError
from exactodds.games.compile import Script
from exactodds.games.pools import setting_to_roll
from exactodds.games.solving import Run, Start, Task
from exactodds.games.steps import names_spent
from exactodds.notation.binding import assignments
from exactodds.notation.calculator import Calculator
from exactodds.sentences import Input, say
from exactodds.solver.operations import Countdown, every_operation, marks_in
from exactodds.solver.program import State
from exactodds.text import words

_IN_TURN = say("the first roll as ", Input("rolled"), ", and each later one as ", Input("next"))


class Found(NamedTuple):
    """A state that fits what was shown. `dice` are in the order typed, if any were."""

    start: Start
    dice: tuple[Lying, ...]


class Values:
    def __init__(self, task: Task) -> None:
        self._game = game = task.setup.game
        self._tokens = task.setup.start.keys() & names_spent(game.steps)
        steps = counted_steps(task.script)
        # By a player's name for each value, the solver's.
        self.names = {name: name for name in (*task.setup.start, *game.variables, *game.symbols)}
        self.names |= {turns_left(step): counter for counter, step in steps.items()}
        # By each counter of turns, the marks within its loop.
        self.loops = {
            each.counter: marks_in(each.steps)
            for each in every_operation(task.operations)
            if isinstance(each, Countdown) and each.counter in steps
        }

    def given(self, typed: Mapping[str, Number]) -> dict[str, Number]:
        """A player's values under the solver's names."""
        given = {}
        for name, value in typed.items():
            if name not in self.names and name in self._game.settings:
                raise ExactOddsError(
                    f"Play never changes {name} here.", say("Give it with ", Input("settings"), ".")
                )
            own = self.names[words.resolve(name, self.names, "value")]
            if own in self._tokens and value < 0:
                raise ExactOddsError(
                    f"{own} is spent in play, so it cannot be {brief(value)}.", "Give 0 or more."
                )
            given[own] = as_whole(value, name) if own in self.loops else value
        return given

    def at(self, start: Start, name: str) -> Number | None:
        """A value as a player would give it; None for the turns of a loop that has not begun."""
        if name not in self.loops:
            return start.values.get(name, 0)
        if start.mark in self.loops[name]:
            # A counter holds the turns after the one in hand.
            return start.values.get(name, 0) + 1
        return 0 if (start.mark or 0) > max(self.loops[name]) else None

    def put(self, start: Start, given: Mapping[str, Number]) -> Start:
        own = {name: max(0, n - 1) if name in self.loops else n for name, n in given.items()}
        return start._replace(values={**start.values, **own})


def counted_steps(script: Script) -> dict[str, str]:
    """By each counter of turns, its step's name. Further loops of one name are "Aim 2" and on."""
    seen, names = Counter[str](), {}
    for counter, step in script.counters.items():
        seen[key := turns_left(step)] += 1
        names[counter] = step if seen[key] == 1 else f"{step} {seen[key]}"
    return names


def settled(run: Run, found: Sequence[Found], shown: Shown) -> Position:
    """One position, if every state that was found gives one answer. `run` starts from them all."""
    states, known, (start, dice) = run.first_states, Values(run.task), found[0]
    columns = {
        typed: [known.at(each.start, name) for each in found] for typed, name in known.names.items()
    }
    # Advice is compared first, as the figures take far longer to work out.
    for answer_at in (_advice_at, _figures_at) if len(set(states)) > 1 else ():
        answers = {state: answer_at(run, state) for state in set(states)}
        if len(set(answers.values())) > 1:
            _check_one_table(found, shown)
            raise _asking_for(_missing(columns, [answers[state] for state in states]), run, shown)
    on_dice = Counter(dict.fromkeys(run.task.setup.game.symbols, 0))
    for die in dice:
        on_dice.update(run.task.script.heaps.holding(*die).gain())
    values = {
        name: value
        for name, column in columns.items()
        if (value := start.values.get(name)) is not None
        if {*column} == {value} and value != on_dice.get(name)
    }
    return Position(dice, values, [each.start for each in found])


def _advice_at(run: Run, state: State) -> Hashable:
    if not run.task.has_choice:
        return None
    waiting = run.next_choice([state])
    options = waiting and (waiting[1], *run.solution.scores(waiting[0]).items())
    return run.solution.worth(state), options


def _figures_at(run: Run, state: State) -> Hashable:
    end = run.solution.end_from(state)
    return tuple(run.measured(which, end, Calculator(run.task.depth)) for which in (0, 1))


def _check_one_table(found: Sequence[Found], shown: Shown) -> None:
    if len({tuple(sorted(map(repr, each.dice))) for each in found}) == 1:
        return
    if shown.faces is not None:
        kind, face = found[0].dice[-1]
        raise ambiguous(shown, f"Name the dice, as in '{kind}: {face}'.")
    faces = ", ".join(str(die.face) for die in max((each.dice for each in found), key=len))
    example = shown.mention(" then ".join([*shown.taken, faces]))
    raise shown.error(
        "The answer depends on the dice.", "Give every die on the table, as in ", example, "."
    )


def _missing(
    columns: Mapping[str, Sequence[Number | None]], answers: Sequence[Hashable]
) -> dict[str, Number]:
    """As few values as will settle the answer, with an example of each."""
    missing = [name for name, column in columns.items() if len(set(column)) > 1]
    for name in missing[::-1]:
        others = [columns[other] for other in missing if other != name]
        rows = set(zip(*others, strict=True))
        if len(set(zip(*others, answers, strict=True))) == len(rows):
            missing.remove(name)
    return {name: columns[name][-1] or 0 for name in missing}


def _asking_for(missing: Mapping[str, Number], run: Run, shown: Shown) -> ExactOddsError:
    if not missing:
        return shown.error("The answer depends on how play came here.", "Give ", _IN_TURN, ".")
    setup = run.task.setup
    game = setup.game
    # A setting is a value at the start of play, so what is left of one goes beside the dice.
    example = shown.mention("..., " * bool(shown.faces) + assignments(missing.items()))
    if shown.field == "rolled" and {*missing} <= {*game.variables, *game.symbols}:
        example = Input("settings", missing)
    is_given = missing.keys() <= setup.given.keys()
    why = "play may have changed since the start" if is_given else "the dice do not show"
    opening = say("Say")
    if shown.field == "rolled" and shown.faces and not run.task.script.first_dice:
        setting = setting_to_roll(game, len(shown.faces))
        if any(setup.start.get(name, n) != n for name, n in setting.items()):
            opening = say("To start at this roll, add ", Input("settings", setting), ". Or say")
    return shown.error(
        f"The answer depends on {words.listing(missing)}, which {why}.",
        say(opening, " how things stand, as in ", example, "; or give ", _IN_TURN, "."),
    )
