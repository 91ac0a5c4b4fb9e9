"""The steps in the order of play, and the check that no variable is read before it is set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, assert_never

from exactodds.errors import ExactOddsError
from exactodds.games import steps as s
from exactodds.games.file.schema import within
from exactodds.games.model import Game, read_by
from exactodds.notation.binding import free_names
from exactodds.notation.syntax import Name, Node, has_dice
from exactodds.text import words


class Before(NamedTuple):
    """How things stand as a step begins."""

    place: str = ""
    # The names that every path to the step has set.
    certain: frozenset[str] = frozenset()
    is_switched_off: bool = False


def in_order(steps: Sequence[s.Step], at: Before) -> Iterator[tuple[s.Step, Before]]:
    """Each step, followed by those inside it. An option's `if` comes as a `When`."""
    for step in steps:
        if isinstance(step, s.Choose):
            for each in step.options:
                done = [s.When(each.condition, each.steps)] if each.condition else each.steps
                yield from in_order(done, at._replace(place=each.place))
        else:
            here = at._replace(place=step.place) if isinstance(step, s.Named) else at
            if isinstance(step, s.When) and step.condition is s.SWITCHED_OFF:
                here = at._replace(is_switched_off=True)
            yield step, here
            yield from in_order(s.inside(step), here)
        if names := surely_set(step):
            at = at._replace(certain=at.certain | names)


def surely_set(*steps: s.Step) -> set[str]:
    names: set[str] = set()
    for step in steps:
        match step:
            case s.Set():
                names.add(step.name)
            case s.Named() | s.OwnTable() | s.Until(most=None):
                names |= surely_set(*step.steps)
            case s.Keep(may_pass=False, may_take_fewer=False, so_that=None):
                names |= surely_set(*step.steps)
            case s.Choose() if any(not (o.condition or s.price_of(o.steps)) for o in step.options):
                names |= set.intersection(*(surely_set(*_bought(o)) for o in step.options))
            case s.Reroll() | s.Turn() | s.Keep() | s.Choose() | s.Optional() | s.Spend():
                pass
            case s.When() | s.Times() | s.Until() | s.Roll() | s.RollPool() | s.Explode() | s.Add():
                pass
            case _:
                assert_never(step)
    return names


def _bought(option: s.Option) -> s.Steps:
    """An option is offered only if it can be paid for, so what it buys is certain."""
    steps = option.steps
    return steps[0].steps if len(steps) == 1 and isinstance(steps[0], s.Spend) else steps


def key_of(step: s.Step) -> str:
    """The key under which a file gives the step's count, condition or value."""
    kind = f"set {step.name}" if isinstance(step, s.Set) else type(step).__name__.lower()
    return {"when": "if", "until": "times"}.get(kind, kind)


class Order:
    """A check of all that the steps read. `setters` has the first place that sets each variable."""

    def __init__(
        self, steps: s.Steps, setters: Mapping[str, str], results: Mapping[str, s.Expression]
    ) -> None:
        self._setters, self._results = setters, results
        self._reached: set[str] = set()
        self._reads: dict[str, list[str]] = {}
        for step, at in in_order(steps, Before()):
            nodes = [Name(step.price.name)] if isinstance(step, s.Spend) else s.nodes_of(step)
            if isinstance(step, s.Until):
                after_a_turn = at.certain | surely_set(*step.steps)
                self._check_read(f"{at.place}: until", [nodes.pop(0)], after_a_turn)
            self._check_read(f"{at.place}: {key_of(step)}", nodes, at.certain)
            if isinstance(step, s.Set):
                self._reached.add(step.name)
        self.certain = frozenset(surely_set(*steps))

    def check_end_of(self, game: Game) -> None:
        """Check all that is read once the steps are over."""
        for place, node in _read_last(game) if self._setters else ():
            with within(place):
                self._check_set(free_names(node), self.certain)

    def _check_read(self, place: str, nodes: Iterable[Node], certain: frozenset[str]) -> None:
        with within(place):
            for name in (name for node in nodes for name in free_names(node)):
                self._check_set([name], certain)
                if name in self._results:
                    with within(f"the result {name}"):
                        self._check_set(self._behind(name), certain)

    def _behind(self, result: str) -> list[str]:
        if result not in self._reads:
            self._reads[result] = names = read_by(result, self._results)
            if any(has_dice(self._results[name].node) for name in names if name in self._results):
                raise ExactOddsError(
                    "it rolls dice, so no step can read it. Roll them in a step's set instead."
                )
        return self._reads[result]

    def _check_set(self, names: Iterable[str], certain: frozenset[str]) -> None:
        for name in names:
            if name not in certain and (place := self._setters.get(name)):
                problem = (
                    f"may have no value here, as it is set in {place}, which may not happen"
                    if name in self._reached
                    else f"is read before it is set, in {place}"
                )
                raise ExactOddsError(
                    f"'{name}' {problem}.",
                    f'Start it in an earlier step of its own: set = "{name} = 0"',
                )


def _read_last(game: Game) -> Iterator[tuple[str, Node]]:
    yield from ((f"results.{name}", each.node) for name, each in game.results.items())
    yield from ((f"outcomes.{words.quote(key)}", each.node) for key, each in game.outcomes.items())
    yield from ((f"shown, item {n}", each.of.node) for n, each in enumerate(game.shown, 1))
    yield from ((f"dice.{die.name}", Name(die.effect)) for die in game.specials if die.effect)
    if game.goal:
        yield "goal", game.goal.node
    if game.fallback_goal:
        yield "fallback_goal", game.fallback_goal.node
    yield "priced_in", Name(game.priced_in)
    yield "main_count", Name(game.main_count.name)
