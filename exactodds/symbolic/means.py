"""The mean of a model, as a sequence in n."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

from exactodds import limits
from exactodds.core import backend, polynomial
from exactodds.core.distribution import Distribution, add_up, table_of
from exactodds.core.numerals import Number
from exactodds.errors import NoFormulaError
from exactodds.notation.binding import substitute
from exactodds.notation.function import function_of
from exactodds.notation.linear import linear
from exactodds.notation.syntax import Apply, Constant, Name, Node, names_in
from exactodds.symbolic import algebra
from exactodds.symbolic.algebra import ROOTS_OF_UNITY, Polynomial, Scalar
from exactodds.symbolic.eventual import Eventual, eventual
from exactodds.symbolic.independence import alone, independent
from exactodds.symbolic.keeps import cases_of
from exactodds.symbolic.line import Line, line_of
from exactodds.symbolic.model import Model, Source
from exactodds.symbolic.sequence import ExponentialSum

_WHAT = "this formula"


def mean_of(model: Model) -> ExponentialSum:
    constant, terms = linear(model.node)
    with limits.Loop(_WHAT, terms) as turns:
        parts = [_term_mean(term, model.sources).scaled(scale) for scale, term in turns]
    return ExponentialSum.total([ExponentialSum.constant(constant), *parts])


def _term_mean(node: Node, sources: tuple[Source, ...]) -> ExponentialSum:
    try:
        return _mean_as_a_whole(node, sources)
    except NoFormulaError:
        if (mean := _mean_by_factors(_factors(node), sources)) is None:
            raise
        return mean


def _factors(node: Node) -> list[Node]:
    if isinstance(node, Apply) and node.operator == "*":
        return [factor for operand in node.operands for factor in _factors(operand)]
    return [node]


def _product(factors: list[Node]) -> Node:
    return Apply("*", tuple(factors)) if len(factors) > 1 else factors[0]


def _mean_by_factors(factors: list[Node], sources: tuple[Source, ...]) -> ExponentialSum | None:
    """The mean of a product, or None if there is no rule for it.

    Independent factors multiply their means. Otherwise a factor that is a sum is multiplied out.
    """
    constant = prod(factor.value for factor in factors if isinstance(factor, Constant))
    factors = [factor for factor in factors if not isinstance(factor, Constant)]
    groups = independent(factors, sources)
    if len(groups) > 1:
        mean = ExponentialSum.constant(constant)
        for group in groups:
            other = mean_of(alone(_product(group), sources))
            if mean.has_complex_base and other.has_complex_base:
                return None
            mean *= other
        return mean
    for place, factor in enumerate(factors if len(factors) > 1 else []):
        shift, terms = linear(factor)
        if (shift, terms) != (0, [(1, factor)]):
            rest = factors[:place] + factors[place + 1 :]
            parts = [(scale, [term, *rest]) for scale, term in terms]
            return ExponentialSum.total(
                mean_of(Model(_product(part), sources)).scaled(scale * constant)
                for scale, part in [*parts, (shift, rest)]
                if scale
            )
    return None


def _mean_as_a_whole(node: Node, sources: tuple[Source, ...]) -> ExponentialSum:
    names = names_in(node)
    sources = tuple(source for source in sources if source.name in (None, *names))
    for source in sources:
        if source.cut:
            return _over_cases(node, source, tuple(s for s in sources if s is not source))
    if isinstance(node, Name) and len(sources) == 1 and sources[0].name:
        # Only the mean is needed, so the die may be endless whatever its sign.
        mean = sources[0].die.mean()
        return ExponentialSum.of([(1, (mean * sources[0].offset, mean * sources[0].slope))])
    line = line_of(node, sources)
    return _along_line(line).along(1, -line.shift)


def _over_cases(node: Node, source: Source, others: tuple[Source, ...]) -> ExponentialSum:
    """The mean in each case of a keep or drop, times the chance of that case."""
    assert source.cut
    name, taken, parts = str(source.name), source.cut.dice, []
    if not source.slope and source.offset < taken:
        raise NoFormulaError("it keeps or drops more dice than it rolls")
    if source.die.highest is None:
        source = _capped(node, source, others)
    cases = cases_of(source)
    # Each case becomes a term, which SymPy takes longer to add the more there are.
    with limits.Loop(_WHAT, cases, each=(len(cases) // 50 + 1) * limits.MILLISECOND) as turns:
        for weight, total, rest in turns:
            value = Apply("+", (Name(name), Constant(total))) if rest else Constant(total)
            given = Model(substitute(node, {name: value}), (*others, rest) if rest else others)
            parts.append(weight * mean_of(given))
    mean = ExponentialSum.total(parts)
    enough = -((source.offset - taken) // max(source.slope, 1))
    return mean.from_(max(mean.start, enough))


def _capped(node: Node, source: Source, others: tuple[Source, ...]) -> Source:
    """The source with a finite die: an exploding die that reaches the target may stop there."""
    endless = NoFormulaError("the mean of kept exploding dice is a sum that grows with n")
    if source.die.lowest < 0 or any(s.slope or s.cut or not s.name for s in others):
        raise endless
    totals = [table_of(add_up([(other.die, other.offset)]))[0] for other in others]
    limits.check(_WHAT, time=prod(map(len, totals)) * limits.MILLISECOND)
    cap = 1
    for values in product(*totals):
        known = {
            str(s.name): Eventual((algebra.trimmed([v]),))
            for s, v in zip(others, values, strict=True)
        }
        end = eventual(node, {**known, str(source.name): Eventual(((0, 1),))})
        if len(end.pieces) > 1 or len(end.pieces[0]) > 1:
            raise endless
        cap = max(cap, end.start or 0)
    return source._replace(die=source.die.capped(cap))


def _along_line(line: Line) -> ExponentialSum:
    """The mean of what the goal comes to for large totals, plus what differs before that.

    `max(hits - 2, 0)` is hits - 2 from 2 hits up. So its mean is that of hits - 2, plus 2 times
    the chance of no hit, plus the chance of one.
    """
    node, axes = line.projection.node, line.projection.axes
    function = function_of(node, axes)
    ends: dict[int, list[Polynomial]] = {}
    early: dict[int, Fraction] = defaultdict(Fraction)
    with limits.Loop(_WHAT, line.fixed.weights.items(), each=50 * limits.MICROSECOND) as turns:
        for fixed, weight in turns:
            chance = Fraction(weight, line.fixed.total)
            pairs = list(zip(fixed, line.direction, strict=True))
            values = [Eventual((algebra.trimmed(pair),)) for pair in pairs]
            end = eventual(node, dict(zip(axes, values, strict=True)))
            if end.start is not None and line.step.lowest < 0:
                raise NoFormulaError("it has a threshold, and its dice can both add and take away")
            sums = ends.setdefault(len(end.pieces), [()] * len(end.pieces))
            sums[:] = [
                algebra.plus(s, algebra.scaled(end.piece(r), chance)) for r, s in enumerate(sums)
            ]
            length = max(end.start or 0, 0)
            if line.step.lowest == 0 and any(line.direction):
                _check_degree(length)
            limits.check(_WHAT, memory=length * 200)
            with limits.Loop(_WHAT, range(length), each=5 * limits.MICROSECOND) as totals:
                for total in totals:
                    actual = function(tuple(start + total * move for start, move in pairs))
                    early[total] += chance * (actual - algebra.value_at(end.piece(total), total))
    parts = [_periodic_mean(pieces, line.step) for pieces in ends.values()]
    return ExponentialSum.total(
        [*parts, _early_mean({s: v for s, v in early.items() if v}, line.step)]
    )


def _periodic_mean(pieces: list[Polynomial], step: Distribution) -> ExponentialSum:
    """The mean of pieces[S % period](S), where S is the sum of n steps.

    Roots of unity z pick out the residues: S % 2 is (1 - (-1)^S) / 2. With g the step's
    polynomial, the mean of z^S is g(z)^n, so that of S % 2 is (1 - g(-1)^n) / 2. Derivatives of g
    give the means of S * z^S and S^2 * z^S.
    """
    period, degree = len(pieces), max(map(len, pieces)) - 1
    if period not in ROOTS_OF_UNITY:
        raise NoFormulaError("it rounds after dividing by something other than 2, 3, 4 or 6")
    if degree > 2 and step.highest is None:
        raise NoFormulaError("it raises an exploding total to a power above 2")
    roots = [algebra.power(ROOTS_OF_UNITY[period], index) for index in range(period)]
    terms: list[tuple[Scalar, Polynomial]] = []
    start = 0
    for index in range(period):
        share: Polynomial = ()
        for residue, piece in enumerate(pieces):
            factor = roots[-index * residue % period] * Fraction(1, period)
            share = algebra.plus(share, algebra.scaled(piece, factor))
        if not share:
            continue
        base, *moments = (_moment(step, order, roots, index) for order in range(len(share)))
        if base == 0:
            start = max(start, len(share))
            continue
        means = _powers_of_sum([1, *(moment * algebra.power(base, -1) for moment in moments)])
        terms += [(base, algebra.scaled(m, c)) for m, c in zip(means, share, strict=True)]
    return ExponentialSum.of(terms, start)


def _powers_of_sum(moments: list[Scalar]) -> list[Polynomial]:
    """The means of 1, S, S^2, ... in n, where S sums n rolls of an X that has these moments.

    Each cumulant of S is n times that of X, as its mean and its variance are.
    """
    cumulants: list[Scalar] = [0]
    means: list[Polynomial] = [(1,)]
    for order in range(1, len(moments)):
        lower = (
            cumulants[i] * moments[order - i] * -comb(order - 1, i - 1) for i in range(1, order)
        )
        cumulants.append(sum(lower, moments[order]))
        mean: Polynomial = ()
        for i in range(1, order + 1):
            factor = (0, cumulants[i] * comb(order - 1, i - 1))
            mean = algebra.plus(mean, algebra.times(means[order - i], factor))
        means.append(mean)
    return means


def _moment(step: Distribution, order: int, roots: list[Scalar], index: int) -> Scalar:
    """The mean of X^order * z^X for one step X, with z = roots[index]."""
    if index == 0 and order <= 2:
        return 1 if order == 0 else step.mean() ** order + (step.variance() if order == 2 else 0)
    total: Scalar = 0
    for value, weight in step.weights.items():
        total += roots[index * value % len(roots)] * Fraction(weight * value**order, step.total)
    return total


def _check_degree(degree: int) -> None:
    limits.check(_WHAT, time=degree**2 * (40_000 + 200 * degree))


def _early_mean(corrections: Mapping[int, Number], step: Distribution) -> ExponentialSum:
    """The sum of corrections[s] * P(S = s).

    Let g be the die's polynomial, and h be g without its constant term. With j dice over 0,
    P(S = s) is the sum over j of C(n, j) g(0)^(n-j) times the coefficient of x^s in h(x)^j. For d6s
    that hit on a 6, P(S = 1) is C(n, 1) * (5/6)^(n-1) * 1/6, which is n/5 * (5/6)^n.
    """
    length = max(corrections, default=-1) + 1
    if not length or step.lowest > 0:
        return ExponentialSum(start=length and -(-length // step.lowest))
    _check_degree(length)
    head = step.capped(length)
    values, weights = table_of(head)
    if not all(isinstance(value, int) for value in values):
        raise NoFormulaError("its exploding dice have faces that are not whole numbers")
    others = polynomial.spread(values[1:], weights[1:])
    power, coefficients = backend.Poly([1]), []
    for count in range(length):
        limits.check(_WHAT)
        weighted = sum(value * int(power[total]) for total, value in corrections.items())
        coefficients.append(Fraction(weighted) / (weights[0] ** count * factorial(count)))
        power = power.mul_low(others, length)
    result: Polynomial = ()
    for count in reversed(range(length)):
        limits.check(_WHAT)
        result = algebra.plus(algebra.times(result, (-count, 1)), (coefficients[count],))
    return ExponentialSum.of([(Fraction(weights[0], head.total), result)])
