"""The check that each step can apply, and that it ends.

The check follows the steps in order and keeps all that is possible by then: the faces that
could lie on the table, and each name's limits. Both only widen, so what they rule out cannot occur.
"""

from collections.abc import Collection
from itertools import product
from math import inf, prod
from typing import assert_never

from exactodds import limits
from exactodds.core.reach import ANYTHING, ZERO, Reach, among
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games import steps as s
from exactodds.games.file.schema import within
from exactodds.games.file.spans import is_zero, span_of
from exactodds.games.file.step_order import Before, in_order, key_of
from exactodds.games.heaps import allows
from exactodds.games.model import Die, Game, Setting
from exactodds.notation.syntax import Constant, Node
from exactodds.text import words

# The most mixes of settings that are tried one by one. With more, only their bounds are used.
_MIXES = 500
# How many levels of results that are built on results are followed.
_RESULTS_DEEP = 4


def check_steps_apply(game: Game, inherited: Collection[str]) -> None:
    """`inherited` holds the places of the steps that came through `extends`.

    A file's own dice or bounds may leave an inherited step with nothing to do, which is no mistake.
    """
    if not game.steps:
        return
    possible = _Possible(game)
    for step, at in in_order(game.steps, Before()):
        with within(at.place):
            if not at.is_switched_off and at.place not in inherited:
                possible.check_applies(step)
            if not at.is_switched_off and isinstance(step, s.Explode) and step.depth is None:
                possible.check_ends(step)
            possible.take(step, repeats=False)


class _Possible:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._spans = dict.fromkeys(game.symbols, ZERO)
        self._spans |= {name: _bounds(setting) for name, setting in game.settings.items()}
        self._unchanged = dict(game.settings)
        self._table: dict[str, set[Symbols]] = {}
        rolls = (
            (step, at) for step, at in in_order(game.steps, Before()) if type(step) is s.RollPool
        )
        # By kind, the place of the step that the pool's dice wait for.
        self._waiting = {kind: at.place for step, at in rolls for kind in step.kinds}
        legal = {kind for mix in game.pools for kind in mix}
        self._in_pool = [die for die in game.dice.values() if not legal or die.standard in legal]
        for die in self._in_pool:
            if die.standard not in self._waiting:
                self._roll(die)

    # What is possible

    def take(self, step: s.Step, *, repeats: bool) -> None:
        """Allow for what one step does, without the steps inside it."""
        match step:
            case s.Roll():
                for kind, _ in step.dice:
                    self._roll(self._game.dice[kind])
            case s.RollPool():
                for die in self._waiting_for(step):
                    self._roll(die)
            case s.Turn():
                self._show(step.to)
                for die in self._allowed(step):
                    self._table[die.name].add(step.to)
            case s.Add():
                self._show(step.symbols)
            case s.Spend():
                self._widen(step.price.name, ZERO)
            case s.Set():
                is_loose = repeats or step.name in self._game.symbols
                self._widen(step.name, ANYTHING if is_loose else self._span(step.value.node))
            case s.Times() | s.Until() if not repeats:
                # In a loop, any part may come after any other. The parts are taken twice over, as
                # one may turn a die that a later one rolls.
                with limits.Loop("reading this game", [*s.every_step(step.steps)] * 2) as parts:
                    for part in parts:
                        self.take(part, repeats=True)
            case s.Reroll() | s.Keep() | s.Explode() | s.Choose() | s.Optional() | s.When():
                pass
            case s.Times() | s.Until() | s.OwnTable() | s.Named():
                pass
            case _:
                assert_never(step)

    def _roll(self, die: Die) -> None:
        if die.name not in self._table:
            unknown = die.unknown.could_be if die.unknown else ()
            self._table[die.name] = {*self._game.decks.get(die.name, die.known), *unknown}
            for face in self._table[die.name]:
                self._show(face)

    def _show(self, face: Symbols) -> None:
        for symbol, count in face.items():
            if count:
                self._widen(symbol, Reach(0, inf) if count > 0 else Reach(-inf, 0))

    def _widen(self, name: str, span: Reach) -> None:
        self._spans[name] = self._spans.get(name, span).either(span)
        self._unchanged.pop(name, None)

    def _waiting_for(self, step: s.RollPool) -> list[Die]:
        return [die for die in self._in_pool if die.standard in step.kinds]

    def _allowed(self, step: s.Handling | s.Explode) -> list[Die]:
        """The kinds on the table that the step may touch."""
        dice = map(self._game.dice.__getitem__, self._table)
        return [die for die in dice if allows(step.kinds, die)]

    def _span(self, node: Node, seen: dict[str, Reach] | None = None) -> Reach:
        """The limits of an expression. `seen` may fix some names, and gains each that is read."""
        known = {} if seen is None else seen

        def of_name(name: str, depth: int = 0) -> Reach:
            if name not in known:
                result = self._game.results.get(name)
                if result and depth < _RESULTS_DEEP:
                    known[name] = span_of(result.node, lambda inner: of_name(inner, depth + 1))
                else:
                    known[name] = self._spans.get(name, ANYTHING)
            return known[name]

        return span_of(node, of_name)

    def _is_always_zero(self, node: Node) -> bool:
        read: dict[str, Reach] = {}
        if is_zero(self._span(node, read)):
            return True
        settings = self._unchanged
        values = {n: each for n in read if n in settings and (each := _values(settings[n]))}
        if prod(map(len, values.values())) > _MIXES:
            return False
        with limits.Loop("reading this game", list(product(*values.values()))) as mixes:
            spans = (dict(zip(values, map(among, mix), strict=True)) for mix in mixes)
            return all(is_zero(self._span(node, each)) for each in spans)

    # What is refused

    def check_applies(self, step: s.Step) -> None:
        # A price is checked as its step begins, before the step can have gained anything.
        if price := s.price_of([step]):
            self._check_price(price)
        match step:
            case s.When(count) | s.Times(count) | s.Until(most=count):
                self._check_not_zero(step, count)
            case s.Roll():
                if all(self._is_always_zero(count) for _, count in step.dice):
                    raise _never_applies(f"{words.quote(step.text)} is always no dice")
            case s.RollPool():
                if not self._waiting_for(step):
                    problem = f"no legal pool holds {words.listing(step.kinds, 'or')}"
                    raise _never_applies(problem, "Add it to pools, or use roll")
            case s.Reroll() | s.Turn():
                self._check_not_zero(step, step.how_many)
                self._check_dice(step)
                if isinstance(step, s.Turn) and step.faces == (step.to,):
                    raise _never_applies(f"it turns '{step.to}' to the same face", "Correct 'to'")
            case s.Keep() | s.Explode():
                self._check_dice(step)
            case s.Add() | s.Set() | s.Choose() | s.Optional() | s.Spend():
                pass
            case s.OwnTable() | s.Named():
                pass
            case _:
                assert_never(step)

    def check_ends(self, step: s.Explode) -> None:
        for die in self._allowed(step):
            if not die.is_deck and set(die.faces) <= set(step.faces):
                raise ExactOddsError(
                    f"this never ends, as every face of {die.name} explodes. "
                    "Give a depth, or list fewer faces or dice."
                )

    def _check_price(self, price: s.Price) -> None:
        name, amount = price
        if (most := self._spans.get(name, ANYTHING).most) < amount:
            raise _never_applies(
                f"it spends {amount} {name}, but by here there can be no more than {most}",
                f"Raise the max of {name}" if name in self._game.settings else "Gain it sooner",
            )

    def _check_dice(self, step: s.Handling | s.Explode) -> None:
        """The table must be able to hold a die of the step's kinds, showing one of its faces."""
        shown = {face for die in self._allowed(step) for face in self._table[die.name]}
        if not shown:
            for name in step.kinds or self._game.dice:
                if later := self._waiting.get(self._game.dice[name].standard):
                    problem = f"the {name} dice are not rolled until {later}"
                    raise _never_applies(problem, "Move it after that step")
            raise _never_applies("no such dice are on the table by here", "Roll them first")
        if step.faces and shown.isdisjoint(step.faces):
            key = "explode" if isinstance(step, s.Explode) else "faces"
            wanted = words.listing((f"'{face}'" for face in step.faces), "or")
            there = words.shorten(", ".join(sorted(map(str, shown))), 200)
            raise _never_applies(
                f"no die that it may touch shows {words.shorten(wanted, 200)}",
                f"In {key}, give whole faces from among these: {there}",
            )

    def _check_not_zero(self, step: s.Step, expression: s.Expression | None) -> None:
        if not (expression and self._is_always_zero(expression.node)):
            return
        read: dict[str, Reach] = {}
        self._span(expression.node, read)
        reasons = "; ".join(filter(None, (self._why(*each) for each in read.items())))
        because = f" ({words.shorten(reasons, 200)})" if reasons else ""
        as_written = words.shorten if isinstance(expression.node, Constant) else words.quote
        problem = "never holds" if isinstance(step, s.When) else "is always 0"
        raise _never_applies(f"{key_of(step)} = {as_written(expression.text)} {problem}{because}")

    def _why(self, name: str, span: Reach) -> str | None:
        if name in self._unchanged:
            return f"{name} is {self._unchanged[name].bounds}"
        is_missing = name in self._game.symbols and is_zero(span)
        return f"nothing before it gives {name}" if is_missing else None


def _never_applies(reason: str, fix: str = "Correct it") -> ExactOddsError:
    return ExactOddsError(
        f"this can never apply: {reason}. {fix}. To switch it off on purpose, write if = false."
    )


def _bounds(setting: Setting) -> Reach:
    least, most = setting.least, setting.most
    return Reach(-inf if least is None else least, inf if most is None else most)


def _values(setting: Setting) -> range:
    """Each value that a setting allows, if they are few."""
    least, most = setting.least, setting.most
    if least is None or most is None or not setting.is_whole or most - least >= _MIXES:
        return range(0)
    return range(int(least), int(most) + 1)
