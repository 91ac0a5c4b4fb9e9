"""Giving the names in a tree their meanings, and working out whatever is then constant."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from exactodds.core.numerals import Number, as_number, brief
from exactodds.errors import ExactOddsError, at_field
from exactodds.notation import operators
from exactodds.notation.pools import is_pool, keeps_dice, not_a_pool, pool_names
from exactodds.notation.syntax import (
    EACH,
    RESERVED_WORDS,
    Apply,
    Choice,
    Constant,
    Draw,
    Let,
    Name,
    Node,
    Read,
    has_dice,
    rebuilt,
    walk,
)
from exactodds.sentences import Input, say
from exactodds.text import words


class UndefinedError(ExactOddsError):
    name = ""


def bind(node: Node, meaning: Callable[[str], Node]) -> Node:
    """The tree with meaning(name) in place of every name that no `let` defines."""

    def visit(node: Node, local: Mapping[str, Node]) -> Node:
        if isinstance(node, Constant):
            return node
        if isinstance(node, Name):
            return local[node.name] if node.name in local else meaning(node.name)
        if isinstance(node, Let):
            value = visit(node.value, local)
            if not is_pool(value) and keeps_dice(node):
                raise not_a_pool(node.name)
            if isinstance(value, Constant):
                return visit(node.body, {**local, node.name: value})
            # A name that nobody can type cannot capture one that `meaning` brings in.
            name = f"{node.name}'"
            return Let(name, value, visit(node.body, {**local, node.name: Name(name)}))
        if isinstance(node, Apply):
            return _folded(Apply(node.operator, tuple([visit(x, local) for x in node.operands])))
        try:
            bound = rebuilt(node, lambda child: visit(child, local))
        except UndefinedError as error:
            if isinstance(node, Draw) and Name(error.name) in (each.first for each in node.cards):
                raise _unnumbered(error.name) from None
            raise
        if isinstance(node, Read) and isinstance(bound, Read):
            for written, pool in zip(node.pools, bound.pools, strict=True):
                if not is_pool(pool):
                    names = pool_names(written)
                    raise not_a_pool(names.pop() if len(names) == 1 else "", node.function)
        return _folded(bound)

    return visit(node, {EACH.name: EACH})


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    return bind(node, lambda name: values.get(name, Name(name)))


def _folded(node: Node) -> Node:
    """The node worked out as far as its constants allow: `2 * 3` is 6, and `x and 0` is 0."""
    if isinstance(node, Choice) and isinstance(node.condition, Constant):
        return node.then if node.condition.value else node.otherwise
    if not isinstance(node, Apply):
        return node
    settled_by = operators.OPERATORS[node.operator].settled_by
    for place, operand in enumerate(node.operands):
        if isinstance(operand, Constant) and bool(operand.value) is settled_by:
            # What comes before it is still worked out, if that could end in a refusal.
            if any(map(can_fail, node.operands[:place])):
                return Apply(node.operator, node.operands[: place + 1])
            return Constant(int(bool(operand.value)))
    known = [operand.value for operand in node.operands if isinstance(operand, Constant)]
    if len(known) < len(node.operands):
        return node
    try:
        return Constant(operators.apply(node.operator, known))
    except ExactOddsError:
        # A division by zero is left standing: it may be in a branch that is never taken.
        return node


def can_fail(node: Node) -> bool:
    return has_dice(node) or any(
        operators.OPERATORS[part.operator].can_fail and not _by_counting_numbers(part)
        for part in walk(node)
        if isinstance(part, Apply)
    )


def _by_counting_numbers(node: Apply) -> bool:
    """Whether the operation is like `x / 2` or `x ** 2`, which are defined for every x."""
    others = node.operands[1:]
    return bool(others) and all(
        isinstance(x, Constant) and x.value > 0 and x.value.denominator == 1 for x in others
    )


def free_names(node: Node) -> list[str]:
    """The names that no `let` defines."""
    found: dict[str, None] = {}

    def note(name: str) -> Node:
        found[name] = None
        return Name(name)

    if any(isinstance(part, Name) for part in walk(node)):
        bind(node, note)
    return list(found)


def check_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w{0,79}", name):
        fix = "Use up to 80 letters, digits and underscores, starting with a letter."
    elif name in RESERVED_WORDS:
        fix = "The notation uses that word; choose another."
    elif re.match(r"d[0-9f]", name):
        fix = "It starts like a die (d6, dF); choose another."
    else:
        return
    raise ExactOddsError(f"{words.quote(name)} cannot be a name.", fix)


def as_values(settings: Mapping[str, Any] | None) -> dict[str, Number]:
    """A caller's settings, with lower-case names and exact numbers."""
    if not isinstance(settings, Mapping | None):
        raise ExactOddsError('Give settings as a mapping, such as {"n": 3}.', field="settings")
    values = {}
    for name, value in (settings or {}).items():
        with at_field(f"settings.{name}"):
            values[words.lower(str(name))] = as_number(value, f"The setting {name}")
    return values


def assignments(values: Iterable[tuple[str, Number]]) -> str:
    """Settings as they are typed: `n=3, t=1/2`."""
    return ", ".join(f"{name}={brief(value)}" for name, value in values)


def undefined(name: str, known: Collection[str]) -> ExactOddsError:
    """The error for a name with no meaning, in a roll."""
    if close := words.nearest(name, known):
        hint = f"Did you mean '{close[0]}'?"
    elif match := re.fullmatch(r"(\w)(d[0-9]\w*)", name):
        hint = f"For a free number of dice, write ({match[1]}){match[2]}."
    else:
        hint = say("Give it a value with ", Input("settings", {words.shorten(name, 20): 3}), ".")
        if 0 < len(known) <= 30:
            hint += f" The names here are: {', '.join(known)}."
    error = UndefinedError(f"Unknown name {words.quote(name)}.", hint)
    error.name = name
    return error


def _unnumbered(card: str) -> ExactOddsError:
    return ExactOddsError(
        f"A card is a number, and {words.quote(card)} is not one.",
        "Number the cards that you want 1 and the others 0: draw(5, 3 of 1, 37 of 0) >= 1 is the "
        "chance of drawing any of 3 such cards in 5, from a deck of 40.",
    )
