"""Sums and multiples in a tree, by which a goal over many symbols needs only a few totals."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from exactodds.core.convolution import common_step
from exactodds.core.numerals import Number, simplest
from exactodds.notation.syntax import (
    COMPARISONS,
    ZERO,
    Apply,
    Constant,
    Name,
    Node,
    negated,
    rebuilt,
)

# So many of each symbol, such as (("success", 1), ("failure", -1)).
Form: TypeAlias = tuple[tuple[str, int], ...]


class Linear(NamedTuple):
    """constant + the sum of coefficient * term, where no term is itself a sum or a multiple."""

    constant: Number
    terms: list[tuple[Number, Node]]


def linear(node: Node, scale: Number = 1) -> Linear:
    """`2 * (a + 1) - b` is the constant 2, with the terms (2, a) and (-1, b)."""
    if isinstance(node, Constant):
        return Linear(node.value * scale, [])
    if isinstance(node, Apply):
        operator, operands = node.operator, node.operands
        if operator in ("+", "neg"):
            parts = [linear(operand, scale if operator == "+" else -scale) for operand in operands]
            return Linear(sum(p.constant for p in parts), [t for p in parts for t in p.terms])
        varying = [operand for operand in operands if not isinstance(operand, Constant)]
        factors = [operand.value for operand in operands if isinstance(operand, Constant)]
        if operator == "*" and len(varying) == 1:
            for factor in factors:
                scale *= factor
            return linear(varying[0], scale)
        if operator == "/" and varying == [operands[0]] and all(factors):
            for factor in factors:
                scale = simplest(Fraction(1) * scale / factor)
            return linear(varying[0], scale)
    return Linear(0, [(scale, node)])


def without_division_by_one(node: Node, whole: Collection[str]) -> Node:
    """`strike // 1` as `strike`, where the names in `whole` are known to be whole numbers."""
    node = rebuilt(node, lambda child: without_division_by_one(child, whole))
    if isinstance(node, Apply) and node.operator == "//" and node.operands[1:] == (Constant(1),):
        constant, terms = linear(node.operands[0])
        scales = [constant, *(scale for scale, _ in terms)]
        named = all(isinstance(term, Name) and term.name in whole for _, term in terms)
        if named and all(scale.denominator == 1 for scale in scales):
            return node.operands[0]
    return node


class Projection(NamedTuple):
    """A tree rewritten over a few axes, each a linear form in the symbols."""

    node: Node
    forms: tuple[Form, ...]

    @property
    def axes(self) -> list[str]:
        return [f"#{index}" for index in range(len(self.forms))]

    def vector(self, counts: Mapping[str, Number]) -> tuple[Number, ...]:
        return tuple(sum(n * counts.get(symbol, 0) for symbol, n in form) for form in self.forms)


def project(node: Node, symbols: Collection[str]) -> Projection:
    """The tree over as few axes as will do, since each axis multiplies the outcomes to go through.

    `success > failure` becomes `-#0 > 0`, where the one axis #0 is failure - success. If there
    would be more such sums than symbols, each symbol is an axis instead.
    """
    forms: dict[Form, Node] = {}
    alone: set[Form] = set()

    def axis(form: Form) -> Node:
        if len(form) > 1 and all(((symbol, 1),) in alone for symbol, _ in form):
            return Apply("+", tuple(_times(n, axis(((symbol, 1),))) for symbol, n in form))
        return forms.setdefault(form, Name(f"#{len(forms)}"))

    # A result that is named twice is written out twice.
    @cache
    def by_forms(node: Node) -> Node:
        constant, terms = linear(node)
        counts: dict[str, Number] = {}
        parts: list[Node] = [Constant(constant)] if constant else []
        for coefficient, term in terms:
            if isinstance(term, Name) and term.name in symbols:
                counts[term.name] = counts.get(term.name, 0) + coefficient
            else:
                parts.append(_times(coefficient, rebuilt(_against_zero(term), by_forms)))
        if used := sorted((symbol, n) for symbol, n in counts.items() if n):
            unit = common_step([n for _, n in used]) * (1 if used[0][1] > 0 else -1)
            parts.append(_times(unit, axis(tuple((symbol, n // unit) for symbol, n in used))))
        return Apply("+", tuple(parts)) if len(parts) > 1 else parts[0] if parts else ZERO

    def by_symbols(node: Node) -> Node:
        if isinstance(node, Name) and node.name in symbols:
            return axis(((node.name, 1),))
        return rebuilt(node, by_symbols)

    rewritten = by_forms(node)
    alone.update(form for form in forms if len(form) == 1)
    if 1 < len(alone) < len(forms):
        # A sum of symbols that each have an axis needs none of its own.
        forms.clear()
        by_forms.cache_clear()
        rewritten = by_forms(node)
    if len(forms) > len({symbol for form in forms for symbol, _ in form}):
        forms.clear()
        rewritten = by_symbols(node)
    return Projection(rewritten, tuple(forms))


def _against_zero(node: Node) -> Node:
    if isinstance(node, Apply) and node.operator in COMPARISONS:
        left, right = node.operands
        if not isinstance(left, Constant) and not isinstance(right, Constant):
            return Apply(node.operator, (Apply("+", (left, negated(right))), ZERO))
    return node


def _times(coefficient: Number, node: Node) -> Node:
    return node if coefficient == 1 else Apply("*", (Constant(coefficient), node))
