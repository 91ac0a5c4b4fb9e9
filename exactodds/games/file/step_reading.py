"""A file's entries made into steps, with each name spelt as the game spells it.

Whether the player may pass is decided here, once.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games import steps as s
from exactodds.games.faces import Alphabet, read_face
from exactodds.games.file import step_entries
from exactodds.games.file.expressions import read_expression, resolved
from exactodds.games.file.schema import named, within
from exactodds.games.file.step_entries import StepEntry, WrittenStep
from exactodds.games.model import Die
from exactodds.games.steps import SWITCHED_OFF, Expression
from exactodds.notation.parser import parse
from exactodds.notation.syntax import ONE, ZERO, Constant, Name, Named, Node, has_dice, signed_terms
from exactodds.solver.operations import PASS
from exactodds.text import words


class StepReader:
    """Reads one game's steps, once. An expression may read `known`; a step spends `spendable`."""

    def __init__(
        self,
        alphabet: Alphabet,
        dice: Mapping[str, Die],
        known: words.Names,
        spendable: words.Names,
    ) -> None:
        self._alphabet, self._spendable, self._kinds = alphabet, spendable, words.Index(dice)
        self._standard = words.Index(name for name, die in dice.items() if not die.replaces)
        # In a step, a standard die's name is the number of such dice on the table.
        self._known = words.Index(
            [*known, *(n for n in self._standard if not words.find(n, known))]
        )
        self._place_of_name: dict[str, str] = {}
        self._place_of_pool: dict[str, str] = {}

    def steps(self, written: Sequence[WrittenStep], above: str = "") -> s.Steps:
        steps = []
        for count, step in enumerate(written, 1):
            number = f"{above}{count}"
            name = step.name or f"step {number}"
            first = self._place_of_name.setdefault(words.fold(name), step.place)
            if first is not step.place:
                raise ExactOddsError(
                    f"{step.place}: {words.quote(name)} is also the name of {first}. Rename one."
                )
            condition, done = self._entry(step, number)
            steps.append(
                s.Named(name, step.place, (s.When(condition, done),) if condition else done)
            )
        return tuple(steps)

    def _entry(
        self, step: WrittenStep, number: str, chooser: str | None = None
    ) -> tuple[Expression | None, s.Steps]:
        """The entry's condition, and its steps. For an option, `chooser` is the side that picks."""
        entry, is_option = step.entry, chooser is not None
        with within(step.place):
            step_entries.check_keys(entry, is_option=is_option)
            may_pass = step_entries.is_optional(entry, is_option=is_option)
            if may_pass and PASS in step.options:
                raise ExactOddsError(
                    f"the player can already {PASS} on this step. Remove or rename that option."
                )
            condition = self._condition(entry.condition)
            times = None if entry.times is None else self._count("times", entry.times)
            until = None if entry.until is None else self._expression("until", entry.until)
            price = None if entry.spend is None else self._price(entry.spend)
            with within("by"):
                side = named(entry.by or "player", ("player", "opponent"), "side")
            by_opponent = side == "opponent"
            handling = self._handling(entry, by_opponent)
            done = list(self._effects(step))
        if step.options:
            options = (
                s.Option(key, each.place, *self._entry(each, f"{number}.{key}", side))
                for key, each in step.options.items()
            )
            done.append(s.Choose(tuple(options), by_opponent))
        steps: s.Steps = (*done, *self.steps(step.steps, f"{number}."))
        steps = (s.Spend(price, steps, "opponent" in (side, chooser)),) if price else steps
        # Picking an option agrees to one payment. The player may still pass on a loop or a keep.
        may_pass |= bool(
            price and not entry.forced and (times or until or isinstance(handling, s.Keep))
        )
        if handling:
            steps = (replace(handling, may_pass=may_pass or handling.may_pass, steps=steps),)
        elif may_pass:
            steps = (s.Optional(steps, by_opponent),)
        adds_dice = any(isinstance(e, s.Roll | s.RollPool | s.Explode) for e in s.every_step(steps))
        if (times or until) and adds_dice and not entry.dice_stay:
            steps = (s.OwnTable(steps),)
        if until:
            return condition, (s.Until(until, steps, times),)
        return condition, (s.Times(times, steps),) if times else steps

    def _effects(self, step: WrittenStep) -> Iterator[s.Step]:
        entry = step.entry
        for name in entry.reset or ():
            yield s.Set(words.lower(name), Expression("0", ZERO))
        if entry.roll_pool:
            yield s.RollPool(self._roll_pool(step))
        if entry.roll is not None:
            yield s.Roll(self._roll(entry.roll), " ".join(entry.roll.split()))
        if entry.explode:
            yield s.Explode(self._faces("explode", entry.explode), self._dice(entry), entry.depth)
        if entry.add is not None:
            if not any((symbols := self._face("add", entry.add)).values()):
                raise ExactOddsError(f"add: {words.quote(entry.add)} adds nothing. Name a symbol.")
            yield s.Add(symbols)
        for name, value in map(step_entries.assignment, entry.assignments or ()):
            yield s.Set(name, self._expression(f"set {name}", value))

    def _expression(self, key: str, text: str) -> Expression:
        with within(key):
            return read_expression(text, self._known)

    def _condition(self, written: str | bool | None) -> Expression | None:
        if isinstance(written, str):
            return self._expression("if", written)
        return SWITCHED_OFF if written is False else None

    def _count(self, key: str, written: int | str) -> Expression:
        count = self._expression(key, str(written))
        node = count.node
        if isinstance(node, Constant) and (node.value < 0 or node.value.denominator != 1):
            raise ExactOddsError(f"{key}: give a whole number above 0, not {count.text}.")
        return count

    def _price(self, text: str) -> s.Price:
        with within("spend"):
            match = re.fullmatch(r"([0-9]{1,9})?\s*([^\W\d]\w*)", words.lower(text))
            if not match or not int(match[1] or 1):
                raise ExactOddsError(
                    f"{words.quote(text)} is not a price. Give one name, with any whole number "
                    'above 0 before it, as in "focus" or "2 surge".'
                )
            name = named(match[2], self._spendable, "symbol, setting or variable")
            return s.Price(name, int(match[1] or 1))

    def _dice(self, entry: StepEntry) -> tuple[str, ...] | None:
        with within("dice"):
            kinds = dict.fromkeys(named(kind, self._kinds, "die") for kind in entry.dice or ())
            return tuple(kinds) or None

    def _faces(self, key: str, texts: Sequence[str]) -> tuple[Symbols, ...]:
        return tuple(dict.fromkeys(self._face(key, text) for text in texts))

    def _face(self, key: str, text: str) -> Symbols:
        with within(key):
            if not self._alphabet.symbols:
                raise ExactOddsError('this game has no symbols. List them: symbols = ["hit"].')
            return read_face(text, self._alphabet)

    def _handling(self, entry: StepEntry, by_opponent: bool) -> s.Reroll | s.Turn | s.Keep | None:
        given = {"keep": entry.keep, "reroll": entry.reroll, "turn": entry.turn}
        key = next((key for key, value in given.items() if value is not None), None)
        if key is None:
            return None
        word = words.lower(str(given[key]))
        if key == "keep" and word == "all":
            raise ExactOddsError(
                'keep: give the number of dice that stay, as in keep = 1, or "any".'
            )
        so_that = None if entry.so_that is None else self._expression("so_that", entry.so_that)
        if so_that and has_dice(so_that.node):
            raise ExactOddsError(
                "so_that: it cannot roll dice. Roll them in an earlier step's set."
            )
        is_free = key != "keep" and not entry.forced
        picking: dict[str, Any] = {
            "kinds": self._dice(entry),
            "faces": self._faces("faces", entry.faces or ()) or None,
            "how_many": None if word in ("any", "all") else self._count(key, str(given[key])),
            "may_take_fewer": word == "any" if key == "keep" else is_free and word != "all",
            "so_that": so_that,
            "may_pass": is_free,
            "by_opponent": by_opponent,
        }
        if entry.to is not None:
            return s.Turn(to=self._face("to", entry.to), **picking)
        return s.Keep(**picking) if key == "keep" else s.Reroll(**picking)

    def _roll_pool(self, step: WrittenStep) -> tuple[str, ...]:
        # A file that extends a game may have made one of its standard dice special.
        known, place = self._kinds if step.inherited else self._standard, step.place
        with within("roll_pool"):
            typed = step.entry.roll_pool or ()
            kinds = dict.fromkeys(named(kind, known, "standard die") for kind in typed)
            for kind in kinds:
                if self._place_of_pool.setdefault(kind, place) != place:
                    raise ExactOddsError(
                        f"the pool's {kind} dice are already rolled by {self._place_of_pool[kind]}"
                        ". Remove one, or use roll for more dice."
                    )
            return tuple(kinds)

    def _roll(self, text: str) -> tuple[tuple[str, Node], ...]:
        terms = []
        with within("roll"):
            for sign, written in signed_terms(parse(text)):
                term = Named(ONE, written.name) if isinstance(written, Name) else written
                if sign < 0 or not isinstance(term, Named):
                    die = next(iter(self._kinds), "guard")
                    raise ExactOddsError(
                        f'add up the game\'s own dice, as in "2 {die}" or "(hit + 1) {die}". '
                        'To roll numbered dice, use set, as in set = "dealt = 2d6".'
                    )
                count = resolved(term.count, self._known)
                if isinstance(count, Constant) and (count.value < 0 or count.value % 1):
                    raise ExactOddsError(f"give a whole number of {term.die} dice, 0 or more.")
                terms.append((named(term.die, self._kinds, "die"), count))
        return tuple(terms)
