"""A mean as a finite sum, for a query that has no shorter form.

`max((n)d6cs>=4 - (n)d6cs>=5, 0)` is the sum, over i and j hits, of max(i - j, 0) times the two
binomial chances.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import prod

import sympy

from exactodds.core.convolution import multisets
from exactodds.core.distribution import add_up, die, reduced, table_of
from exactodds.core.endless import recipe_of
from exactodds.errors import NoFormulaError
from exactodds.notation.linear import linear
from exactodds.notation.operators import COMPARE
from exactodds.notation.syntax import Apply, Choice, Constant, Let, Name, Node, names_in
from exactodds.symbolic.exploding_keeps import ExplodingKeep
from exactodds.symbolic.expressions import Expr, n, number, written
from exactodds.symbolic.keeps import cases_of
from exactodds.symbolic.line import projection_of, vectors_of
from exactodds.symbolic.model import K, Model, Source
from exactodds.symbolic.sums import TargetTest

_INDICES = "ijlm"
_TOTALS = "uvwy"
_MOST_FIXED = 12
_MOST_FACES = 100
_MOST_CASES = 30
_HIGHEST_POWER = 6
_WORK_OF_A_KEEP = 300
_ARITHMETIC: dict[str, Callable[..., Expr]] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "neg": lambda value: -value,
    "max": sympy.Max,
    "min": sympy.Min,
    "abs": lambda value: sympy.Max(value, -value),
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
}


def finite_mean(model: Model, power: int = 1) -> Expr | None:
    """The mean of the query to this power; None if no sum of a readable length gives it."""
    try:
        if any(source.cut for source in model.sources):
            return _of_endless_keep(model) if power == 1 else None
        if K in names_in(model.node) or any(recipe_of(source.die) for source in model.sources):
            return None
        return _over_counts(model, power)
    except NoFormulaError:
        return None


def engine_work(model: Model, count: int) -> int:
    """Roughly the outcomes that the engine goes through at this n, times the dice behind each."""
    pools = [(source, source.slope * count + source.offset) for source in model.sources]
    dice = sum(size for _, size in pools)
    if any(source.cut or recipe_of(source.die) for source in model.sources):
        return _WORK_OF_A_KEEP * dice**2
    form = projection_of(model.node, model.sources)
    faces = [(table_of(vectors_of(source, form))[0], size) for source, size in pools]
    spans = [[(max(a) - min(a)) * size for a in zip(*each, strict=True)] for each, size in faces]
    box = prod(int(sum(axis)) + 1 for axis in zip(*spans, strict=True))
    return dice * min(box, prod(multisets(len(each), size) for each, size in faces))


def _over_counts(model: Model, power: int) -> Expr | None:
    """The mean as a sum over how many dice of each growing pool show each face but the first."""
    form = projection_of(model.node, model.sources)
    pools = [(reduced(vectors_of(source, form)), source) for source in model.sources]
    beside = [(roll, source.offset) for roll, source in pools if source.offset and not source.slope]
    fixed = add_up([(die((0,) * len(form.axes)), 1), *beside])
    growing = [(roll, source.slope * n + source.offset) for roll, source in pools if source.slope]
    indices = sum(len(roll.weights) - 1 for roll, _ in growing)
    if not 0 < indices <= len(_INDICES) or len(fixed.weights) > _MOST_FIXED:
        return None
    names = iter(_INDICES)
    ways, rolls, ranges = sympy.Integer(1), sympy.Integer(1), []
    shown: list[tuple[Expr, tuple[Fraction, ...]]] = []
    for roll, count in growing:
        # A blank comes first, so that the indices count hits and not misses.
        faces = sorted(roll.weights.items(), key=lambda each: (any(each[0]), each[0]))
        (first, first_weight), *others = faces
        left = count
        for face, weight in others:
            index = sympy.Symbol(next(names))
            ranges.append((index, 0, count))
            ways *= sympy.binomial(left, index) * weight**index
            shown.append((index, face))
            left -= index
        shown.append((left, first))
        ways, rolls = ways * first_weight**left, rolls * roll.total**count
    worth = 0
    for start, weight in fixed.weights.items():
        axes = {
            axis: number(start[place]) + sum(dice * number(face[place]) for dice, face in shown)
            for place, axis in enumerate(form.axes)
        }
        worth += number(Fraction(weight, fixed.total)) * _value(form.node, axes) ** power
    return sympy.Sum(worth * ways, *reversed(ranges)) / rolls


def _value(node: Node, names: Mapping[str, Expr]) -> Expr:
    match node:
        case Constant(value):
            return number(value)
        case Name(name):
            return names[name]
        case Let(name, value, body):
            return _value(body, {**names, name: _value(value, names)})
        case Choice(condition, then, otherwise):
            cases = (_value(then, names), _holds(condition, names))
            return sympy.Piecewise(cases, (_value(otherwise, names), True))
        case Apply(operator, _) if operator in (*COMPARE, "and", "or", "not"):
            return sympy.Piecewise((1, _holds(node, names)), (0, True))
        case Apply(operator, operands) if operator in _ARITHMETIC:
            return _ARITHMETIC[operator](*(_value(each, names) for each in operands))
        case Apply("/" | "//" as operator, (top, Constant(bottom))) if bottom:
            quotient = _value(top, names) / number(bottom)
            return quotient if operator == "/" else sympy.floor(quotient)
        case Apply("%", (top, Constant(bottom))) if bottom:
            value = _value(top, names)
            return value - number(bottom) * sympy.floor(value / number(bottom))
        case Apply("**", (base, Constant(int(exponent)))) if 0 < exponent <= _HIGHEST_POWER:
            return _value(base, names) ** exponent
    raise NoFormulaError("one of its operations cannot be written in a sum")


def _holds(node: Node, names: Mapping[str, Expr]) -> Expr:
    match node:
        case Apply(operator, (left, right)) if operator in COMPARE:
            return sympy.Rel(_value(left, names), _value(right, names), operator)
        case Apply("and" | "or" as operator, operands):
            join = sympy.And if operator == "and" else sympy.Or
            return reduce(join, (_holds(each, names) for each in operands))
        case Apply("not", (operand,)):
            return sympy.Not(_holds(operand, names))
    return sympy.Ne(_value(node, names), 0)


def _of_endless_keep(model: Model) -> Expr:
    """The mean of a query that adds kept exploding dice to plain sums and a number."""
    constant, terms = linear(model.node)
    sources: dict[Node, Source] = {Name(s.name): s for s in model.sources if s.name}
    total = number(constant)
    for scale, term in terms:
        if (source := sources.get(term)) is None:
            raise NoFormulaError("its kept dice are not just added")
        if source.cut:
            total += number(scale) * ExplodingKeep(source).mean()
        else:
            total += number(scale * source.die.mean()) * (source.slope * n + source.offset)
    return total


def mean_over_totals(model: Model, power: int) -> Expr:
    """The mean of the query to this power, with an index for the total of each pool.

    The formula holds once every pool has a die more than it keeps or drops.
    """
    if len(model.sources) > len(_TOTALS) or any(
        not source.name or len(source.die.weights) > _MOST_FACES for source in model.sources
    ):
        raise NoFormulaError("it does not read just a few totals of small dice")
    return _over_totals(model.node, power, model.sources, {})


def _over_totals(
    node: Node, power: int, sources: Sequence[Source], totals: Mapping[str, Expr]
) -> Expr:
    """The mean over the totals of `sources`, given in `totals` what each name has so far."""
    if not sources:
        return _value(node, totals) ** power
    source, *others = sources

    def given(amount: Expr, left: Sequence[Source]) -> Expr:
        name = str(source.name)
        return _over_totals(node, power, left, {**totals, name: totals.get(name, 0) + amount})

    if source.cut:
        if len(cases := cases_of(source)) > _MOST_CASES:
            raise NoFormulaError("its keep or drop has too many cases to write a sum for each")
        terms = [
            written(weight) * given(number(total), [rest, *others] if rest else others)
            for weight, total, rest in cases
        ]
        return sympy.Add(*terms)
    count, values = source.slope * n + source.offset, table_of(source.die)[0]
    least = count * number(values[0])
    if len(values) == 1 or count == 0:
        return given(least, others)
    index = sympy.Symbol(_TOTALS[len(others)])
    from_zero = Source(source.die - values[0], 1, 0, "total")
    test = TargetTest(Model(Apply("==", (Name("total"), Name(K))), (from_zero,)))
    term = given(least + index, others) * test.chance(index).xreplace({n: count})
    return sympy.Sum(term, (index, 0, count * number(values[-1] - values[0])))
