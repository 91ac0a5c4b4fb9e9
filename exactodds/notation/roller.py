"""Rolling a tree: dice are thrown one by one, as at a table.

The roller is a check on the calculator, so the two share no probability code.
"""

from collections.abc import Mapping
from random import Random
from typing import Any, TypeAlias, assert_never

from exactodds import limits
from exactodds.core.numerals import Number
from exactodds.notation import operators
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.pools import gives_pool, inner_pools, is_pool, not_a_pool
from exactodds.notation.syntax import (
    EACH,
    ONE,
    Apply,
    Call,
    Capped,
    Choice,
    Clamp,
    Constant,
    Dice,
    Draw,
    Explode,
    Group,
    Keep,
    Let,
    Modifier,
    Name,
    Named,
    Node,
    Pick,
    Read,
    Repeat,
    Reroll,
    Score,
    Test,
    dice_in,
    not_a_die,
)

# A name stands for a number, or for the faces of a roll.
_Values: TypeAlias = Mapping[str, Number | list[Number]]
_Sides: TypeAlias = range | tuple[Number, ...]

_STEPS_BETWEEN_LOOKS = 1000


class Roller:
    """`steps` counts the work done so far, from which a caller can estimate more of the same."""

    def __init__(self, random: Random, depth: int | None = None) -> None:
        self._random, self._depth = random, depth
        self.steps = self._next_look = 0

    def roll(self, node: Node, values: _Values) -> Number:
        self._step()
        match node:
            case Constant(value):
                return value
            case Name(name):
                known = values[name]
                return sum(known) if isinstance(known, list) else known
            case Let(name, value, body):
                return self.roll(body, {**values, name: self._as_it_lands(value, values)})
            case Choice(condition, then, otherwise):
                return self.roll(then if self.roll(condition, values) else otherwise, values)
            case Apply("and", operands):
                return int(all(self.roll(operand, values) for operand in operands))
            case Apply("or", operands):
                return int(any(self.roll(operand, values) for operand in operands))
            case Apply(operator, operands):
                return operators.apply(operator, [self.roll(x, values) for x in operands])
            case Repeat(count, body):
                return sum(self.roll(body, values) for _ in range(self.count(count, values)))
            case Read():
                read: Number = (
                    sum(self._faces(node, values)) if gives_pool(node) else self._read(node, values)
                )
                return read
            case Draw():
                return sum(self._faces(node, values))
            case Dice() | Group():
                scores = [modifier for modifier in node.modifiers if isinstance(modifier, Score)]
                return sum(self._worth(face, scores, values) for face in self._dice(node, values))
            case Call(function, operands):
                given: Number = function(*[self.roll(operand, values) for operand in operands])
                return given
            case Named():
                raise not_a_die(node)
        assert_never(node)

    def count(self, node: Node, values: _Values) -> int:
        """A number of dice."""
        count = int(self.roll(node, values))
        self.steps += count
        limits.check("rolling this many dice", time=count * 1500, memory=count * 100)
        return count

    def _as_it_lands(self, node: Node, values: _Values) -> Number | list[Number]:
        """The faces of a pool. Anything else is a number."""
        match node:
            case Name(name):
                return values[name]
            case Choice(condition, then, otherwise):
                return self._as_it_lands(
                    then if self.roll(condition, values) else otherwise, values
                )
            case Dice() | Group() if is_pool(node):
                return self._dice(node, values)
            case Repeat(count, body):
                return [self.roll(body, values) for _ in range(self.count(count, values))]
            case Draw():
                return self._drawn(node, values)
            case Read() if gives_pool(node):
                return list(self._read(node, values))
        if not (inner := inner_pools(node)):
            return self.roll(node, values)
        parts = [self._as_it_lands(part, values) for part in inner]
        faces = [face for part in parts for face in (part if isinstance(part, list) else [part])]
        return faces if all(isinstance(part, list) for part in parts) else sum(faces)

    def _faces(self, pool: Node, values: _Values) -> list[Number]:
        if not isinstance(faces := self._as_it_lands(pool, values), list):
            raise not_a_pool()
        return faces

    def _read(self, node: Read, values: _Values) -> Any:
        row, argument = POOL_FUNCTIONS[node.function], node.argument
        given: list[Any] = [self._faces(pool, values) for pool in node.pools]
        if row.argument == "test":
            given.append(lambda face: self.roll(argument or ONE, {**values, EACH.name: face}))
        elif row.argument == "number":
            given.append(int(self.roll(argument, values)) if argument else row.default)
        return row.meaning(*given)

    def _drawn(self, node: Draw, values: _Values) -> list[Number]:
        cards: list[Number] = []
        for each in node.cards:
            first = self.roll(each.first, values)
            kinds = operators.span(first, self.roll(each.last, values)) if each.last else [first]
            copies = int(self.roll(each.copies, values))
            limits.check(
                "shuffling this many cards", memory=(len(cards) + copies * len(kinds)) * 16
            )
            cards += [*kinds] * copies
        for hand in node.gone:
            for card in self._faces(hand, values):
                cards.remove(card)
                self.steps += len(cards) // 100
                self._step()
        # A card is laid out far faster than a die is thrown.
        self.steps += len(cards) // 100
        return self._random.sample(cards, self.count(node.count, values))

    def _step(self) -> None:
        """Every loop here throws a die or reads a node, so all of them come to the clock."""
        self.steps += 1
        if self.steps > self._next_look:
            self._next_look = self.steps + _STEPS_BETWEEN_LOOKS
            limits.check("rolling these dice")

    def _passes(self, face: Number, test: Test, values: _Values) -> bool:
        return any(operators.passes(p.operator, face, self.roll(p.target, values)) for p in test)

    def _worth(self, face: Number, scores: list[Score], values: _Values) -> Number:
        worth = face
        for score in scores:
            passed = self._passes(face, score.test, values)
            match score.action:
                case "count":
                    worth = 1 if passed else 0
                case "add":
                    worth = worth + 1 if passed else worth
                case "deduct":
                    worth = worth - 1 if passed else worth
                case "fail":
                    worth = -1 if passed else worth
                case "negate":
                    worth = -face if passed else worth
                case "become":
                    worth = self.roll(score.test[0].target, values) if passed else worth
                case _:
                    assert_never(score.action)
        return worth

    def _dice(self, node: Dice | Group, values: _Values) -> list[Number]:
        """The faces on the table once every modifier but the counts has been applied."""
        faces: _Sides = ()
        if isinstance(node, Dice):
            sides = node.faces
            faces = (
                sides if isinstance(sides, tuple) else range(1, int(self.roll(sides, values)) + 1)
            )
            dice = [self._throw(faces, (), values) for _ in range(self.count(node.count, values))]
        elif node.single_dice:
            dice = [face for member in dice_in(node) for face in self._dice(member, values)]
        else:
            dice = [self.roll(member, values) for member in node.members]
        standing: tuple[Reroll, ...] = ()
        for modifier in node.modifiers:
            dice = self._modified(dice, modifier, faces, standing, values)
            if isinstance(modifier, Reroll) and isinstance(node, Dice) and not node.plain_extras:
                standing += (modifier,)
        return dice

    def _throw(
        self,
        faces: _Sides,
        standing: tuple[Reroll, ...],
        values: _Values,
    ) -> Number:
        """One new die, under the rerolls that apply as dice land."""
        self._step()
        if not standing:
            return self._random.choice(faces)
        face = self._throw(faces, standing[:-1], values)
        return self._modified([face], standing[-1], faces, standing[:-1], values)[0]

    def _modified(
        self,
        dice: list[Number],
        modifier: Modifier,
        faces: _Sides,
        standing: tuple[Reroll, ...],
        values: _Values,
    ) -> list[Number]:
        def throw() -> Number:
            return self._throw(faces, standing, values)

        def bounded(face: Number, clamps: tuple[Clamp, ...]) -> Number:
            for clamp in clamps:
                face = (max if clamp.floor else min)(face, self.roll(clamp.bound, values))
            return face

        def passes(face: Number, test: Test) -> bool:
            if test:
                return self._passes(face, test, values)
            return face == self._highest_face(faces, standing, values)

        match modifier:
            case Clamp():
                return [bounded(face, (modifier,)) for face in dice]
            case Keep(count, highest, drop):
                many, ordered = int(self.roll(count, values)), sorted(dice, reverse=highest)
                return ordered[many:] if drop else ordered[:many]
            case Reroll(test, once, bounds):
                for place, face in enumerate(dice):
                    dice[place] = throw() if passes(face, test) else bounded(face, bounds)
                    while not once and passes(face, test) and passes(dice[place], test):
                        dice[place] = throw()
                return dice
            case Explode(test, style, bounds):
                depths = [n for n in (self._depth, 1 if style == "once" else None) if n is not None]
                runs = [[face] for face in dice]
                for run in runs:
                    while passes(run[-1], test) and all(len(run) <= depth for depth in depths):
                        run.append(throw())
                if style == "compound":
                    return [sum(run) for run in runs]
                less = int(style == "penetrate")
                extras = [face - less for run in runs for face in run[1:]]
                return [bounded(run[0], bounds) for run in runs] + extras
            case Capped(action, test, cap, once):
                first, most, stay = len(dice), self.roll(cap, values), []
                # New dice join the end of the queue.
                for place, face in enumerate(dice):
                    acts = (
                        len(dice) - first < most
                        and (place < first or not once)
                        and passes(face, test)
                    )
                    if acts:
                        dice.append(throw())
                    if not acts or action == "explode":
                        stay.append(face)
                return stay
            case Pick(action, test):
                picked = self._picked(dice, test, values)
                chosen = [face for place, face in enumerate(dice) if place in picked]
                others = [face for place, face in enumerate(dice) if place not in picked]
                match action:
                    case "keep":
                        return chosen
                    case "drop":
                        return others
                    case "reroll":
                        return others + [throw() for _ in chosen]
                    case "add":
                        return [*dice, throw()] if chosen else dice
                assert_never(action)
            case Score():
                return dice
        assert_never(modifier)

    def _highest_face(self, faces: _Sides, standing: tuple[Reroll, ...], values: _Values) -> Number:
        """The highest that can stay on the table: 5 for `d6rr6`."""
        self._step()
        never = [reroll.test for reroll in standing if not reroll.once]
        falling = reversed(faces) if isinstance(faces, range) else sorted(faces, reverse=True)
        return next(f for f in falling if not any(self._passes(f, t, values) for t in never))

    def _picked(self, dice: list[Number], test: Test, values: _Values) -> set[int]:
        """The places of the dice that any point of the test picks."""
        places, picked = range(len(dice)), set[int]()
        for point in test:
            if point.by_rank:
                ordered = sorted(places, key=dice.__getitem__, reverse=point.operator == "highest")
                picked.update(ordered[: int(self.roll(point.target, values))])
            else:
                picked.update(p for p in places if self._passes(dice[p], (point,), values))
        return picked
