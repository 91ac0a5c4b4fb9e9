"""A roll in the notation as dice on the table: their kinds, and what their faces come to."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple, TypeAlias, cast

from msgspec.structs import replace

from exactodds.advice.held_dice import HeldDice, Table
from exactodds.advice.position import Kind
from exactodds.core.distribution import Distribution, reduced
from exactodds.core.numerals import Number, as_whole, brief
from exactodds.decisions.goal import RESULT, Goal, Worth
from exactodds.errors import EndlessError, ExactOddsError
from exactodds.notation import modifiers, syntax
from exactodds.notation.calculator import Calculator
from exactodds.notation.function import function_of
from exactodds.notation.pools import face_tests, is_pool
from exactodds.notation.roller import Roller
from exactodds.notation.syntax import ONE, Constant, Dice, Group, Modifier, Node, Repeat, Score
from exactodds.sentences import Input, Question, first_of, say

Faces: TypeAlias = tuple[Number, ...]
_Dice: TypeAlias = Dice | Group | Repeat

_MOST_DICE = 10_000
_WITH_A_DEPTH = say("Cap the explosions, as with ", Input("depth", 10), ".")
_FOR_REDRAWS = say("; for a game of redraws, write its states for ", Question("solve"))


class _Term(NamedTuple):
    """Some dice as written, as `4d6kh3`: their kinds, and the modifiers that read them together."""

    kinds: Sequence[int]
    modifiers: Sequence[Modifier]
    read: Callable[[Faces], Any]


class PlainPool:
    """`order` is the kind of each die, as the dice are written."""

    def __init__(self, node: Node, goal: Goal, depth: int | None) -> None:
        self._goal, self._depth, self._calculator = goal, depth, Calculator(depth)
        self._rules = modifiers.Rules(
            lambda part: self._calculator.number(part, {}), depth, lambda _: None
        )
        self.kinds: list[Kind] = []
        # For each kind, the roll of one die.
        self._ones: list[Node] = []
        self.order: list[int] = []
        self._terms: dict[str, _Term] = {}
        written = syntax.signed_terms(node)
        self._is_pool = all(n > 0 and isinstance(t, _Dice) and is_pool(t) for n, t in written)
        # Where nothing tells one term from another, `d6 + d6` is `2d6`.
        self._is_bare = self._is_pool and not any(_together(term) for _, term in written)
        tree = self._with_names(node)
        if not self.order:
            raise ExactOddsError("There are no dice here to play.", "Give a pool, such as 5d6.")
        if goal.reads_dice and not self._is_pool:
            raise ExactOddsError(
                "The goal reads the dice of the result, but this roll is only a number.",
                "Give the dice alone, such as 5d6, and count or add to them in the goal, as in "
                + say(Input("goal", "count(result >= 4) + 2"), "."),
            )
        scored = {name for name, term in self._terms.items() if Score in map(type, term.modifiers)}
        self._value = function_of(tree, list(self._terms), self._terms.keys() - scored)
        self.kinds = [self._grouped(place) for place in range(len(self.kinds))]

    def held(self) -> HeldDice:
        needs_faces, score = self._goal.is_function or self._goal.reads_dice, cache(self._scorer())

        def worth(table: Table) -> Worth:
            result = self._result(table)
            return score(result if needs_faces else _total(result))

        def throw(random: Random, kind: int) -> Number:
            return Roller(random, self._depth).roll(self._ones[kind], {})

        return HeldDice(self.kinds, self.order, worth, throw, self._literal_goal)

    def _scorer(self) -> Callable[[Faces | Number], Worth]:
        node = self._goal.node
        if isinstance(node, syntax.Call):
            return node.function
        if syntax.has_dice(node):
            return self._rolled_goal
        function = function_of(node, [RESULT], [RESULT] if self._goal.reads_dice else [])
        return lambda result: function((result,))

    def _rolled_goal(self, result: Faces | Number) -> Distribution:
        try:
            roll = Calculator(self._depth).roll(self._goal.node, {RESULT: result})
            roll.mean()
        except EndlessError:
            raise ExactOddsError(
                "The goal's dice explode without end, and play has no exact method for them.",
                say(
                    first_of(_WITH_A_DEPTH, "Cap them where they are written, as in min(d6!, 30).")
                ),
                field="goal",
            ) from None
        return roll

    def _literal_goal(self, random: Random, table: Table) -> Number:
        node, result = self._goal.node, self._result(table)
        if not isinstance(node, syntax.Call):
            values = {RESULT: list(result) if isinstance(result, tuple) else result}
            return Roller(random, self._depth).roll(node, values)
        found: Worth = node.function(result)
        if isinstance(found, Distribution):
            return cast(Number, random.choices([*found.weights], [*found.weights.values()])[0])
        return found

    def _result(self, table: Table) -> Faces | Number:
        """What the goal knows as `result`: the dice that count, or else the roll's value."""
        if self._is_bare:
            return sum(table[1:], table[0])
        terms = [
            term.read(sum((table[kind] for kind in term.kinds), ()))
            for term in self._terms.values()
        ]
        result: Faces | Number = sum(terms, ()) if self._is_pool else self._value(tuple(terms))
        return result

    def is_face_or_total(self, number: int) -> bool:
        faces = [cast(Faces, tuple(kind.faces)) for kind in self.kinds]
        least, most = (sum(faces[kind][end] for kind in self.order) for end in (0, -1))
        # A bonus counts too: 2d6+5 can come to 16.
        tables = [[(faces[n][end],) * k.size for n, k in enumerate(self.kinds)] for end in (0, -1)]
        results = [_total(self._result(table)) for table in tables]
        is_face = any(number in own for own in faces)
        return is_face or least <= number <= most or min(results) <= number <= max(results)

    def _with_names(self, node: Node) -> Node:
        """The tree with a name in place of each term of dice."""
        if isinstance(node, syntax.Draw):
            raise ExactOddsError(
                "play rerolls dice, and a drawn card is not put back.",
                say("For one draw use ", Question("odds"), first_of(_FOR_REDRAWS), "."),
            )
        if not isinstance(node, _Dice):
            return syntax.rebuilt(node, self._with_names)
        if isinstance(node, Group) and not node.single_dice:
            members: Sequence[Dice | Repeat] = [Repeat(ONE, each) for each in node.members]
        else:
            members = [node] if isinstance(node, Repeat) else syntax.dice_in(node)
        together = _together(node)
        _check_modifiers([*together, *(m for e in members if e is not node for m in _together(e))])
        first = 0 if self._is_bare else len(self.kinds)
        kinds = dict.fromkeys(self._add(member, first) for member in members)
        name = f"dice {len(self._terms)}"
        read = modifiers.on_the_table(together, self._rules)
        self._terms[name] = _Term([kind for kind in kinds if kind is not None], together, read)
        return syntax.Name(name)

    def _add(self, dice: Dice | Repeat, first: int) -> int | None:
        """Add these dice to a like kind, from the kind `first` on, or else as a new kind."""
        is_fixed = isinstance(dice, Repeat) or isinstance(dice.faces, Constant | tuple)
        if not (isinstance(dice.count, Constant) and is_fixed):
            raise ExactOddsError(
                "play needs to know which dice are on the table.",
                "Give their number and sides as plain numbers, as in 5d6, or with a variable: "
                + say("(n)d6 with ", Input("settings", {"n": 3}), "."),
            )
        size = as_whole(dice.count.value, "The number of dice")
        if size > _MOST_DICE:
            raise ExactOddsError(f"play takes up to {_MOST_DICE:,} dice.", "Give fewer.")
        if not size:
            return None
        one = dice.body if isinstance(dice, Repeat) else _one_of(dice)
        try:
            die = self._calculator.roll(one, {})
        except EndlessError:
            raise _exploding() from None
        if die.highest is None:
            raise _exploding()
        same = (n for n, other in enumerate(self._ones) if n >= first and other == one)
        place = next(same, len(self.kinds))
        if place == len(self.kinds):
            label, number = _label(one), 1
            taken = [kind.label for kind in self.kinds]
            while label in taken:
                label = f"{_label(one)} #{(number := number + 1)}"
            self.kinds.append(Kind(label, 0, dict(reduced(die).weights)))
            self._ones.append(one)
        self.kinds[place] = self.kinds[place]._replace(size=self.kinds[place].size + size)
        self.order += [place] * size
        return place

    def _grouped(self, place: int) -> Kind:
        kind = self.kinds[place]
        term = next(term for term in self._terms.values() if place in term.kinds)
        tests = face_tests(self._goal.node, RESULT) if self._is_bare else None
        passes = [function_of(test, [syntax.EACH.name]) for test in tests or ()]
        is_scored = {type(modifier) for modifier in term.modifiers} == {Score}

        def seen(face: Number) -> Hashable:
            if tests is not None:
                return tuple(bool(test((face,))) for test in passes)
            return (term.read((face,)),) if is_scored else face

        groups: dict[Hashable, list[Number]] = {}
        for face in cast(Iterable[Number], kind.faces):
            groups.setdefault(seen(face), []).append(face)
        return kind._replace(alike=list(map(tuple, groups.values())))


def _total(result: Faces | Number) -> Number:
    return sum(result) if isinstance(result, tuple) else result


def _own(dice: Dice) -> tuple[Modifier, ...]:
    """The leading modifiers that act on each die as it lands."""
    return tuple(
        takewhile(lambda each: isinstance(each, syntax.Reroll | syntax.Clamp), dice.modifiers)
    )


def _one_of(dice: Dice) -> Dice:
    return replace(dice, count=ONE, modifiers=_own(dice))


def _together(node: Node) -> tuple[Modifier, ...]:
    if isinstance(node, Dice):
        return node.modifiers[len(_own(node)) :]
    return node.modifiers if isinstance(node, Group) else ()


def _check_modifiers(together: Sequence[Modifier]) -> None:
    if any(isinstance(each, syntax.Explode) for each in together):
        raise _exploding()
    rest = together[len(list(takewhile(lambda each: isinstance(each, syntax.Keep), together))) :]
    if any(isinstance(each, syntax.Capped) for each in rest):
        raise ExactOddsError(
            "play chooses the rerolls itself.",
            say("Leave out the capped modifier, and give ", Input("rerolls", 1), " and ")
            + say(Input("up_to", 2), " for a reroll of up to 2 dice."),
        )
    if not all(isinstance(each, Score) for each in rest):
        raise ExactOddsError(
            "play takes rerolls and bounds of single dice, then keeps, then counts, as in "
            "5d6ro1kh3cs>=4.",
            "Give the dice without the other modifiers, and say what counts in the goal, as in "
            + say(Input("goal", "highest(result, 3)"), "."),
        )


def _exploding() -> ExactOddsError:
    as_totals = say(
        "To reroll each die with its explosions as one total, write '5 of d6!' and give ",
        Input("depth", 3),
        ". ",
    )
    capped = "To reroll each die with its explosions as one total, write '5 of min(d6!, 18)'. "
    ways = first_of(as_totals, capped)
    return ExactOddsError(
        "play needs a fixed number of dice with a last face, and these explode.",
        say(ways, "To choose between explosions, write the steps in a game file."),
    )


def _label(one: Node) -> str:
    if not isinstance(one, Dice):
        return "total" if syntax.has_dice(one) else "number"
    if isinstance(one.faces, Constant):
        return f"d{brief(one.faces.value)}"
    assert isinstance(one.faces, tuple)
    return "dF" if sorted(one.faces) == [-1, 0, 1] else f"d{{{','.join(map(brief, one.faces))}}}"
