"""Pools whose die size s, or whose target for each die t, is left free."""

from collections.abc import Callable
from typing import NamedTuple

import sympy
from msgspec.structs import replace

from exactodds.errors import NoFormulaError
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.linear import linear
from exactodds.notation.operators import MIRRORED
from exactodds.notation.syntax import (
    COMPARISONS,
    ONE,
    Apply,
    Constant,
    Dice,
    Explode,
    Keep,
    Name,
    Node,
    Point,
    Score,
    negated,
    walk,
)
from exactodds.symbolic.expressions import Bound, Expr, n, number, raised, s, t
from exactodds.symbolic.model import count_of
from exactodds.symbolic.textbook import fair_total, quotient, share_of_faces

_MOST_RANKED = 10
_j = sympy.Symbol("j")


class Moments(NamedTuple):
    """A roll's mean and variance, and the values of the letters for which they hold."""

    mean: Expr
    variance: Expr
    bounds: tuple[Bound, ...] = ()
    # Where they are known: the chances of at most, and of exactly, a whole total.
    at_most: Callable[[Expr], Expr] | None = None
    exactly: Callable[[Expr], Expr] | None = None


def moments(node: Node, depth: int | None) -> Moments:
    """The moments of a sum of pools, or of one pool against a target."""
    if isinstance(node, Apply) and node.operator in COMPARISONS:
        return _test(node, depth)
    shift, pools = _terms(node, depth)
    return Moments(
        shift + sum(scale * pool.mean for scale, pool in pools),
        sympy.Add(*(scale**2 * pool.variance for scale, pool in pools)),
        tuple(bound for _, pool in pools for bound in pool.bounds),
    )


def has_n_sides(node: Node) -> bool:
    """Whether n is a die size, as in 2d(n)."""
    return any(isinstance(part, Dice) and part.faces == Name("n") for part in walk(node))


def moments_by_size(node: Node, depth: int | None) -> Moments:
    """The moments of a roll whose n is a die size. The formulas and their bounds are in n."""
    if "s" in free_names(node):
        raise NoFormulaError("both n and s are die sizes")
    if any(isinstance(part, Dice) and "n" in free_names(part.count) for part in walk(node)):
        raise NoFormulaError("n is both a die size and a number of dice")
    found = moments(substitute(node, {"n": Name("s")}), depth)

    def in_n(part: Expr | None) -> Expr:
        return None if part is None else part.xreplace({s: n})

    bounds = tuple(Bound(*map(in_n, bound)) for bound in found.bounds)
    return Moments(in_n(found.mean), in_n(found.variance), bounds)


def _terms(node: Node, depth: int | None) -> tuple[Expr, list[tuple[Expr, Moments]]]:
    """The part of a sum that is not rolled, and each roll with its multiplier."""
    constant, terms = linear(node)
    shift, pools = number(constant), []
    for scale, term in terms:
        if isinstance(term, Name):
            shift += number(scale) * sympy.Symbol(term.name)
        else:
            pools.append((number(scale), _pool(term, depth)))
    return shift, pools


def _test(node: Apply, depth: int | None) -> Moments:
    shift, pools = _terms(Apply("+", (node.operands[0], negated(node.operands[1]))), depth)
    whole = all(each.is_Integer for each in shift.as_coefficients_dict().values())
    if len(pools) != 1 or abs(pools[0][0]) != 1 or not whole:
        raise NoFormulaError("with these letters free, a test needs one pool and a whole target")
    ((sign, pool),) = pools
    if pool.at_most is None:
        raise NoFormulaError("only the mean and variance of these dice have a rule")
    target = -sign * shift
    operator = node.operator if sign > 0 else node.operator.translate(MIRRORED)
    if operator not in ("==", "!="):
        chance = pool.at_most(target - int(operator in ("<", ">=")))
    elif pool.exactly:
        chance = pool.exactly(target)
    else:
        chance = pool.at_most(target) - pool.at_most(target - 1)
    chance = 1 - chance if operator in ("!=", ">", ">=") else chance
    return Moments(chance, chance * (1 - chance), pool.bounds)


def _pool(node: Node, depth: int | None) -> Moments:
    if isinstance(node, Dice) and (node.faces == Name("s") or isinstance(node.faces, Constant)):
        sides = number(node.faces.value) if isinstance(node.faces, Constant) else s
        if sides.is_Symbol or (sides.is_Integer and sides > 1):
            slope, offset = count_of(node.count)
            count = slope * n + offset
            found = _by_rule(node, count, sides, depth) if count != 0 else None
            if found:
                one_die = [Bound(n, sympy.ceiling(number(1 - offset) / slope))] if slope else []
                return found._replace(bounds=(*found.bounds, *one_die))
    if free_names(node):
        raise NoFormulaError(
            "with these letters free, dice can be added up, kept or dropped, exploded on their "
            "highest face with no cap, or counted against one target"
        )
    roll = Calculator(depth).roll(node, {})
    return Moments(number(roll.mean()), number(roll.variance()))


def _by_rule(dice: Dice, count: Expr, sides: Expr, depth: int | None) -> Moments | None:
    match dice.modifiers:
        case ():
            return _plain(count, sides)
        case (Explode((), "extra" | "compound" | "penetrate" as style, ()),) if depth is None:
            return _exploding(count, sides, sides - int(style == "penetrate"))
        case (Score("count", (point,)),):
            return _counted(count, sides, point)
        case (Keep(kept, highest, False),) if kept == ONE:
            found = _extreme(count, sides, highest=highest)
            if sides == s and count.is_Integer and count <= _MOST_RANKED:
                ranked = _ranked(dice, int(count))
                return found._replace(mean=ranked.mean, variance=ranked.variance)
            return found
    only_keeps = all(isinstance(m, Keep) and isinstance(m.count, Constant) for m in dice.modifiers)
    if only_keeps and sides == s and count.is_Integer:
        if count > _MOST_RANKED:
            raise NoFormulaError(f"with s free, dice are kept from {_MOST_RANKED} at most")
        return _ranked(dice, int(count))
    return None


def _plain(count: Expr, sides: Expr) -> Moments:
    mean, variance = sympy.factor(count * (sides + 1) / 2), count * (sides**2 - 1) / 12
    if count == 1:
        return Moments(mean, variance, (), lambda total: share_of_faces(total, sides))
    return Moments(
        mean,
        variance,
        (),
        lambda total: fair_total(count, sides, total, exactly=False),
        lambda total: fair_total(count, sides, total, exactly=True),
    )


def _exploding(count: Expr, sides: Expr, worth: Expr) -> Moments:
    """A geometric number of explosions, each adding `worth`, and then one of the other faces."""
    mean = worth / (sides - 1) + sides / 2
    variance = worth**2 * sides / (sides - 1) ** 2 + sides * (sides - 2) / 12
    bounds = (Bound(s, number(2)),) if sides == s else ()

    def at_most(total: Expr) -> Expr:
        """To beat 8, a d6 needs one explosion and then one of its 4 faces over 2."""
        total = sympy.Max(total, 0)
        explosions = sympy.floor(total / worth)
        return 1 - (sides - total + explosions * worth) / sides ** (explosions + 1)

    def exactly(total: Expr) -> Expr:
        """No total stops on a face that explodes, unless the next die can add 0."""
        skipped = [(0, sympy.Eq(sympy.Mod(total, sides), 0))] if worth == sides else []
        chance = sides ** -sympy.ceiling(total / worth)
        return sympy.Piecewise((0, total <= 0), *skipped, (chance, True), evaluate=total.is_number)

    mean, variance = sympy.factor(count * mean), sympy.factor(count * variance)
    return Moments(mean, variance, bounds, *((at_most, exactly) if count == 1 else ()))


def _counted(count: Expr, sides: Expr, point: Point) -> Moments | None:
    """The moments of a count, valid while the first or last face that passes is on the die."""
    if point.target == Name("t"):
        target = t
    elif isinstance(point.target, Constant) and point.target.value.denominator == 1:
        target = number(point.target.value)
    else:
        return None
    inward = {">": 1, "<": -1}.get(point.operator, 0)
    edge = target + inward
    passing = {">": sides + 1 - edge, "<": edge, "=": number(1)}.get(point.operator[0])
    if passing is None or (edge.is_number and (edge < 1 or (sides != s and edge > sides))):
        return None
    if target == t:
        bounds = [Bound(t, number(1 - inward), sides - inward)]
    else:
        bounds = [Bound(s, edge)] if sides == s else []
    chance, misses = quotient(passing, sides), quotient(sides - passing, sides)

    def term(successes: Expr, failures: Expr) -> Expr:
        ways = sympy.binomial(count, successes)
        return ways * raised(chance, successes) * raised(misses, failures)

    def at_most(total: Expr) -> Expr:
        if total == 0:
            return raised(misses, count)
        return sympy.Sum(term(_j, count - _j), (_j, 0, sympy.Min(total, count)))

    def exactly(total: Expr) -> Expr:
        # Where every face passes, a negative number of failures would divide by 0.
        return term(total, sympy.Max(count - total, 0))

    mean, variance = count * chance, count * chance * misses
    return Moments(mean, variance, tuple(bounds), at_most, exactly)


def _extreme(count: Expr, sides: Expr, *, highest: bool) -> Moments:
    """The highest die is at most j with chance (j/s)^n, and the lowest is its mirror image."""
    lowest = sympy.Sum((_j / sides) ** count, (_j, 1, sides))
    square = sympy.Sum((2 * (sides - _j) + 1) * (_j / sides) ** count, (_j, 1, sides))

    def at_most(total: Expr) -> Expr:
        if highest:
            return share_of_faces(total, sides) ** count
        return 1 - share_of_faces(sides - total, sides) ** count

    return Moments(sides + 1 - lowest if highest else lowest, square - lowest**2, (), at_most)


def _ranked(dice: Dice, count: int) -> Moments:
    """Over all s^count rolls, the kept total's p-th powers add up to a polynomial in s.

    The polynomial has degree count + p and is 0 at s = 0, so count + p sizes fix it. The better
    of two dice adds up to 1, 7 and 22 for s = 1, 2 and 3: s(s + 1)(4s - 1)/6.
    """
    sizes = range(1, count + 3)
    rolls = [Calculator(None).roll(replace(dice, faces=Constant(size)), {}) for size in sizes]

    def fitted(values: list[Expr]) -> Expr:
        sums = [(size, value * size**count) for size, value in zip(sizes, values, strict=True)]
        return sympy.interpolate([(0, 0), *sums], s) / s**count

    mean = fitted([number(roll.mean()) for roll in rolls])
    square = fitted([number(roll.variance() + roll.mean() ** 2) for roll in rolls])
    return Moments(sympy.factor(mean), sympy.factor(square - mean**2))
