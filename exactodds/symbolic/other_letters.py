"""The checked formula of a roll with s or t free, or with nothing free."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

import sympy

from exactodds.core.distribution import Distribution, die, table_of
from exactodds.core.endless import Difference
from exactodds.core.numerals import Number
from exactodds.errors import NoFormulaError
from exactodds.notation.binding import free_names
from exactodds.notation.syntax import Node
from exactodds.symbolic import expressions
from exactodds.symbolic.checking import Point, first_bend
from exactodds.symbolic.curves import FormulaCurve
from exactodds.symbolic.expressions import Bound, Expr, evaluated, k, n, number, s, t, x
from exactodds.symbolic.formula import Derivation, Engine, Formula, confirm, confirm_function
from exactodds.symbolic.free_dice import has_n_sides, moments, moments_by_size
from exactodds.symbolic.totals import chance_of_total, fair_pool

# How far above its least value each letter is, at each check. The last sizes are larger than any
# to which a formula was fitted.
_CHECKED = {n: (0, 1, 2, 3, 2), s: (0, 1, 5, 12, 13), t: (0, 1, 3, 7, 99), k: (0, 1, 2, 3, 9)}


def with_free_dice(node: Node, depth: int | None, engine: Engine, asked: Derivation) -> Formula:
    by_size = has_n_sides(node)
    found = moments_by_size(node, depth) if by_size else moments(node, depth)
    letters = [letter for letter in _CHECKED if str(letter) in free_names(node)]
    bounds = tuple(_tightest(letter, found.bounds) for letter in letters)
    points = list(_points(bounds, {**_CHECKED, n: _CHECKED[s]} if by_size else _CHECKED))
    points += _where_it_bends(found.mean, bounds, points)
    for point in points:
        roll = engine({str(letter): value for letter, value in point.items()})
        confirm(evaluated(found.mean, point), roll.mean())
        confirm(evaluated(found.variance, point), roll.variance())
    asked = asked._replace(has_free_target=k in letters, bounds=bounds, points=tuple(points))
    start = int(bounds[0].least or 1) if n in letters else 1
    return Formula(found.mean, found.variance, None, None, start, asked)


def _where_it_bends(mean: Expr, bounds: tuple[Bound, ...], points: list[Point]) -> list[Point]:
    """More points to check, with more or larger dice, if the mean is the same at all `points`."""
    if len({evaluated(mean, point) for point in points}) > 1:
        return []

    def grown(step: int) -> Point:
        return {each: v + step if each in (n, s) else v for each, v in points[-1].items()}

    found = map(grown, first_bend(mean, range(3), grown))
    return [point for point in found if all(bound.allows(point) for bound in bounds)]


def curve_by_size(node: Node, depth: int | None, exact: Callable[[int], Fraction]) -> FormulaCurve:
    """The mean of a roll whose n is a die size, from the least size for which it holds."""
    found = moments_by_size(node, depth)
    start = int(_tightest(n, found.bounds).least or 1)
    return FormulaCurve(found.mean, exact, start, work=lambda size: size, n_is_a_size=True)


def _tightest(letter: Expr, bounds: tuple[Bound, ...]) -> Bound:
    own = [bound for bound in bounds if bound.letter == letter]
    least = [bound.least for bound in own if bound.least is not None]
    least += [number(1)] if letter in (n, s) else []
    most = [bound.most for bound in own if bound.most is not None]
    return Bound(letter, max(least, default=None), sympy.Min(*most) if most else None)


def _points(bounds: tuple[Bound, ...], above: Mapping[Expr, tuple[int, ...]]) -> Iterator[Point]:
    found = False
    for turn in range(len(above[n])):
        point: Point = {}
        for letter, least, most in bounds:
            point[letter] = int(least or 0) + above[letter][turn]
            if most is not None:
                point[letter] = min(point[letter], int(evaluated(most, point)))
        if all(bound.allows(point) for bound in bounds):
            found = True
            yield point
    if not found:
        raise NoFormulaError("no one value of t is on all of its dice")


def with_nothing_free(node: Node, roll: Distribution, asked: Derivation) -> Formula:
    mean, variance = number(roll.mean()), number(roll.variance())
    asked = asked._replace(bounds=())
    if asked.yes_no or isinstance(roll, Difference):
        return Formula(mean, variance, None, None, 1, asked)
    function, chance = _function(node, roll), chance_of_total(node, roll)
    if function is not None:
        _confirm_moments(function, roll)
    if chance is not None:
        for total in _some_totals(roll):
            confirm(evaluated(chance, {k: total}), roll.exactly(total))
    return Formula(mean, variance, function, None, 1, asked, chance)


def _some_totals(roll: Distribution) -> set[Number]:
    if roll.highest is None:
        return {int(roll.mean()) + step for step in range(-6, 20)}
    values = table_of(roll)[0]
    return {*values[:2], values[len(values) // 2], values[-1]}


def _function(node: Node, roll: Distribution) -> Expr | None:
    if pool := fair_pool(node):
        count, sides, bonus = pool
        one = expressions.generating_function(die(*range(1, int(sides) + 1)))
        return x**bonus * expressions.raised(one, count)
    return expressions.generating_function(roll)


def _confirm_moments(function: Expr, roll: Distribution) -> None:
    """Check a generating function: at x = 2, or for an endless roll by its slope at 1, the mean."""
    if roll.highest is not None:
        confirm_function(function, roll)
        return
    slope = function.diff(x)
    at_one = slope.xreplace({x: number(1)})
    confirm(evaluated(at_one if at_one.is_Rational else sympy.cancel(slope), {x: 1}), roll.mean())
