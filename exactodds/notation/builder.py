"""The grammar's rules turned into nodes, with the checks that need a place in the text."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lark import ParseTree, Token
from msgspec.structs import replace

from exactodds import limits
from exactodds.core.numerals import Number, simplest
from exactodds.core.outcomes import divide
from exactodds.errors import ExactOddsError
from exactodds.notation import calls, dialects, quirks, syntax
from exactodds.notation.operators import COMPARE, OPERATORS, span
from exactodds.notation.pool_functions import POOL_FUNCTIONS
from exactodds.notation.pools import is_open
from exactodds.notation.syntax import (
    ONE,
    Apply,
    Choice,
    Clamp,
    Constant,
    Dice,
    Explode,
    Group,
    Keep,
    Let,
    Modifier,
    Name,
    Named,
    Node,
    Pick,
    Point,
    Remarks,
    Repeat,
    Reroll,
    Score,
    negated,
    signed_terms,
)
from exactodds.text import words

FATE = (-1, 0, 1)
_AVRAE_PERCENTILE = tuple(range(0, 100, 10))
_BRACKETED_TEST = re.compile(r"([<>]=?)\(")
_INCLUSIVE = {"<": "<=", ">": ">="}


def pointer_at(text: str, position: int) -> str:
    """The text around a position, with a caret under it."""
    start = max(0, position - 36)
    cut = "..." if start else ""
    shown = cut + words.shorten(text[start:], 52)
    return f"  {shown}\n  {' ' * (len(cut) + position - start)}^"


class Builder:
    """A method for each rule of the grammar."""

    def __init__(self, text: str, dialect: str | None) -> None:
        self._text, self._dialect = text, dialect
        self._start = self._position = self._faces_listed = 0

    def build(self, tree: ParseTree) -> Node:
        built: dict[int, Any] = {}
        # Children come first, so no depth of nesting needs recursion.
        for use in tree.iter_subtrees():
            self._start = self._position = use.meta.start_pos
            parts = [built.get(id(child), child) for child in use.children]
            try:
                built[id(use)] = getattr(self, f"_{use.data}_rule")(*parts)
            except ExactOddsError as error:
                error.pointer = pointer_at(self._text, self._position)
                raise
        node: Node = built[id(tree)]
        return node

    def _start_rule(self, *parts: Node) -> Node:
        if len(parts) == 1:
            truncates = self._dialect == "avrae" and _may_be_fraction(parts[0])
            return Apply("trunc", parts) if truncates else parts[0]
        if not all(isinstance(term, Named) for part in parts for _, term in signed_terms(part)):
            self._position = self._text.rfind(",")
            raise ExactOddsError(
                "A comma can only part a game's dice, as in '3 black, 2 green'.",
                "To add, use +; write a number without commas, as in 1000 or 0.5.",
            )
        return Apply("+", parts)

    def _let_rule(self, name: Token, value: Node, body: Node) -> Node:
        return Let(self._name_rule(name).name, value, body)

    def _choice_rule(self, then: Node, condition: Node, otherwise: Node) -> Node:
        return Choice(condition, then, otherwise)

    def _disjunction_rule(self, *parts: Node) -> Node:
        return Apply("or", parts)

    def _conjunction_rule(self, *parts: Node) -> Node:
        return Apply("and", parts)

    def _logical_not_rule(self, operand: Node) -> Node:
        return Apply("not", (operand,))

    def _comparison_rule(self, *parts: Any) -> Node:
        operands, operators = list(parts[::2]), parts[1::2]
        if self._dialect == "roll20":
            operators = tuple(_INCLUSIVE.get(operator, operator) for operator in operators)
        if self._dialect == "avrae":
            chained: Node = operands[0]
            for operator, operand in zip(operators, operands[1:], strict=True):
                chained = Apply(str(operator), (chained, operand))
            return chained
        # The middle of `3 <= d6 <= 5` is one roll, as in Python.
        shared: dict[str, Node] = {}
        for index in range(1, len(operands) - 1):
            if syntax.has_dice(operands[index]):
                name = f"roll {len(shared) + 1}" if len(operands) > 3 else "the roll"
                shared[name], operands[index] = operands[index], Name(name)
        pairs = zip(operators, pairwise(operands), strict=True)
        tests = tuple(Apply(str(operator), pair) for operator, pair in pairs)
        node: Node = tests[0] if len(tests) == 1 else Apply("and", tests)
        for name, value in reversed(shared.items()):
            node = Let(name, value, node)
        return node

    def _sum_rule(self, *parts: Any) -> Node:
        return Apply("+", (parts[0], *map(self._sign_rule, parts[1::2], parts[2::2])))

    def _product_rule(self, *parts: Any) -> Node:
        operands, operator = [parts[0]], parts[1]
        for sign, operand in zip(parts[1::2], parts[2::2], strict=True):
            if sign != operator:
                operands, operator = [Apply(str(operator), tuple(operands))], sign
            operands.append(operand)
        return Apply(str(operator), tuple(operands))

    def _power_rule(self, base: Node, exponent: Node) -> Node:
        return Apply("**", (base, exponent))

    def _sign_rule(self, sign: Token, operand: Node) -> Node:
        return negated(operand) if sign == "-" else operand

    def _repeat_rule(self, count: Node, body: Node) -> Node:
        return Repeat(count, body)

    def _number_rule(self, digits: str) -> Constant:
        if len(digits) > limits.NUMBER_DIGITS:
            raise dialects.too_many_digits()
        return Constant(int(digits) if digits.isdigit() else simplest(Fraction(str(digits))))

    def _name_rule(self, name: Token) -> Name:
        self._position = name.start_pos or 0
        if name in syntax.KEYWORDS:
            raise ExactOddsError(f"Expected a number, dice or a name, but found '{name}'.")
        if name in syntax.RESERVED_FUNCTIONS:
            raise ExactOddsError(f"'{name}' is a function, so brackets follow it: {name}(...).")
        return Name(str(name))

    def _named_rule(self, count: Node, die: Token) -> Node:
        return Named(count, self._name_rule(die).name)

    def _span_rule(self, first: Node, last: Node) -> calls.Span:
        return calls.Span(first, last)

    def _call_rule(self, function: Token, *arguments: Node | calls.Span) -> Node:
        name = str(function)
        if name == "rest":
            return calls.rest_call(arguments)
        if name not in syntax.FUNCTIONS:
            raise words.unknown(name, sorted([*syntax.FUNCTIONS, "rest"]), "function")
        if name == "draw":
            return calls.draw_call(arguments)
        operands = tuple(each for each in arguments if not isinstance(each, calls.Span))
        if len(operands) < len(arguments):
            raise ExactOddsError("A range lists cards or faces, as in draw(2, 1..10) or d{1..10}.")
        if name in POOL_FUNCTIONS:
            return calls.pool_call(name, operands)
        if OPERATORS[name].arity == 2:
            if len(operands) < 2:
                hint = " For one die of a pool, write highest(3d6) or lowest(3d6)."
                raise ExactOddsError(
                    f"{name}() takes two or more rolls.{hint if name in ('max', 'min') else ''}"
                )
        elif len(operands) != 1:
            raise ExactOddsError(f"{name}() takes one roll, not {len(operands)}.")
        return Apply(name, operands)

    def _standard_die_rule(self, die: Token) -> Node | tuple[Number, ...]:
        if die == "df":
            return FATE
        if die == "d%":
            return _AVRAE_PERCENTILE if self._dialect == "avrae" else Constant(100)
        return self._number_rule(die[1:])

    def _computed_die_rule(self, sides: Node) -> Node:
        return sides

    def _custom_die_rule(self, *faces: Sequence[Number]) -> tuple[Number, ...]:
        self._faces_listed += sum(map(len, faces))
        if self._faces_listed > limits.EXPANDED_TERMS:
            raise ExactOddsError(
                f"At most {limits.EXPANDED_TERMS:,} faces can be listed.",
                "For a larger die, add to a numbered one, as in d100000 - 1.",
            )
        return tuple(face for listed in faces for face in listed)

    def _faces_rule(self, first: Number, last: Number | None) -> Sequence[Number]:
        return (first,) if last is None else span(first, last)

    def _face_rule(
        self, sign: Token | None, top: Token, slash: Token | None, bottom: Any
    ) -> Number:
        if slash not in (None, "/"):
            raise ExactOddsError("A face is a number or a fraction, such as 2, -1 or 1/3.")
        value = self._number_rule(top).value * (-1 if sign == "-" else 1)
        return divide(value, self._number_rule(bottom).value) if slash else value

    def _dice_rule(self, count: Node | None, faces: Any, *tokens: Token) -> Node:
        dice = Dice(count or ONE, faces, plain_extras=self._dialect in ("foundry", "avrae"))
        if self._dialect == "foundry":
            return self._on_foundry(dice, tokens)
        return replace(dice, modifiers=self._modifiers(tokens, dice)) if tokens else dice

    def _on_foundry(self, pool: Dice | Group, tokens: Sequence[Token]) -> Node:
        """On Foundry a margin of success, wherever it stands, acts on the total."""
        others = [token for token in tokens if self._written(token).word != "ms"]
        on_group = isinstance(pool, Group)
        modifiers = self._group_modifiers(others) if on_group else self._modifiers(others, None)
        written = [self._written(token) for token in tokens]
        quirks.check_foundry_keeps(written, pool)
        notes = tuple(quirks.foundry_notes(written))
        node: Node = replace(pool, modifiers=modifiers, notes=Remarks(notes))
        for margin in [each for each in written if each.word == "ms"][-1:]:
            node = Apply("+", (node, negated(margin.node())))
            node = negated(node) if margin.operator.startswith("<") else node
        return node

    def _written(self, token: Token) -> dialects.Written:
        self._position = token.start_pos or 0
        written = dialects.pieces(self._text[self._start : self._position], token)
        touching = _BRACKETED_TEST.match(self._text, self._position + len(token))
        if touching and written.word in ("!", "!!", "!p", "x", "xo") and not written.target:
            raise ExactOddsError(
                "A modifier's brackets hold one whole number or name, with no space.",
                f"To test the total, put a space before {touching[1]}.",
            )
        return written

    def _modifiers(self, tokens: Sequence[Token], dice: Dice | None) -> tuple[Modifier, ...]:
        modifiers: list[Modifier] = []
        if len(tokens) > limits.NESTING:
            raise ExactOddsError(f"Dice may have at most {limits.NESTING} modifiers.")
        for token in tokens:
            written = self._written(token)
            before, modifiers = modifiers, dialects.read(written, modifiers, self._dialect)
            if dice and self._dialect is None:
                for modifier in set(modifiers) - set(before):
                    _check_applies(modifier, before, dice, written)
        return tuple(modifiers)

    def _group_rule(self, *parts: Any) -> Node:
        members = tuple(part for part in parts if isinstance(part, Node))
        if self._dialect == "foundry" and len(parts) > 1:
            return self._on_foundry(Group(members, False, ()), parts[len(members) :])
        if len(members) > 1:
            return self._set_rule(*parts)
        modifiers = self._group_modifiers(parts)
        if modifiers:
            return self._single_dice(members[0], modifiers)
        return self._bare_group(members[0])

    def _bare_group(self, member: Node) -> Node:
        terms = signed_terms(member)
        all_dice = all(sign > 0 and is_open(term) for sign, term in terms)
        return self._single_dice(member, ()) if all_dice else member

    def _set_rule(self, *parts: Any) -> Node:
        members = tuple(part for part in parts if isinstance(part, Node))
        return Group(members, False, self._group_modifiers(parts))

    def _group_modifiers(self, parts: Sequence[Any]) -> tuple[Modifier, ...]:
        modifiers = self._modifiers([part for part in parts if isinstance(part, Token)], None)
        if not all(map(_settles, modifiers)):
            raise ExactOddsError(
                "A group can only keep, drop or count.", "Reroll or explode the dice inside it."
            )
        return modifiers

    def _single_dice(self, member: Node, modifiers: tuple[Modifier, ...]) -> Dice | Group:
        terms = signed_terms(member)
        bonus = sum(sign * term.value for sign, term in terms if isinstance(term, Constant))
        if bonus and self._dialect == "roll20" and set(map(type, modifiers)) == {Score}:
            # On Roll20, {3d20+5}>21 adds the 5 to each die.
            terms = [(sign, term) for sign, term in terms if not isinstance(term, Constant)]
            modifiers = tuple(_with_bonus(modifier, bonus) for modifier in modifiers)
        (sign, first), *others = terms or [(1, member)]
        alone = not others and sign > 0
        if alone and isinstance(first, Dice) and Score not in map(type, first.modifiers):
            return replace(first, modifiers=first.modifiers + modifiers)
        if not terms or not all(sign > 0 and is_open(term) for sign, term in terms):
            self._position = self._start
            raise ExactOddsError(
                "A mixed pool is dice joined by +, as in {d8+2d10}kh2, none of them kept or "
                "counted yet. To choose among totals, use commas: {2d6+1, d12}kh1."
            )
        return Group(tuple(term for _, term in terms), True, modifiers)


def _may_be_fraction(node: Node) -> bool:
    waiting = [node]
    for part in waiting:
        if isinstance(part, Constant) and part.value.denominator > 1:
            return True
        if isinstance(part, Apply) and part.operator in ("/", "**"):
            return True
        if not (isinstance(part, Named) or _gives_whole(part)):
            waiting += syntax.children(part)
    return False


def _gives_whole(node: Node) -> bool:
    rounds = isinstance(node, Apply) and node.operator in ("//", "floor", "ceil", "round")
    return rounds or syntax.is_yes_no(node)


def _settles(modifier: Modifier) -> bool:
    """Whether it acts on the pool once the dice have landed, without rolling any."""
    if isinstance(modifier, Pick):
        return modifier.action in ("keep", "drop")
    return isinstance(modifier, Keep | Score)


def _with_bonus(score: Any, bonus: Number) -> Score:
    test = (Point(p.operator, Apply("+", (p.target, Constant(-bonus)))) for p in score.test)
    return Score(score.action, tuple(test))


def _check_applies(
    modifier: Modifier, before: list[Modifier], dice: Dice, written: dialects.Written
) -> None:
    explosions = {each.style for each in before if isinstance(each, Explode)}
    if isinstance(modifier, Keep):
        have, want = dice.count, modifier.count
        if "extra" in explosions or not isinstance(have, Constant):
            return
        if isinstance(want, Constant) and want.value > have.value:
            raise ExactOddsError(
                f"'{written.text}' can never apply: there are not that many dice.",
                "Roll more dice, or keep or drop fewer.",
            )
    elif isinstance(modifier, Reroll | Explode | Score) and written.target:
        point = modifier.test[-1]
        changed = "compound" in explosions or Clamp in map(type, before)
        if not isinstance(point.target, Constant) or (changed and isinstance(modifier, Score)):
            return
        target, faces = point.target.value, dice.faces
        if isinstance(faces, Constant):
            faces = (1, faces.value, max(1, min(target, faces.value)))
        if isinstance(faces, tuple) and not any(COMPARE[point.operator](f, target) for f in faces):
            total = f"{written.dice}{written.word} {written.operator or '=='} {written.target}"
            fix = f"To test the total, write {total}." if written.word[0] == "!" else "Name a face."
            raise ExactOddsError(f"'{written.text}' can never apply: no face passes it. {fix}")
