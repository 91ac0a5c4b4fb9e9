"""A closed form, found and then checked against the engine."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from exactodds import limits
from exactodds.core.distribution import Distribution, table_of
from exactodds.core.drawing import Drawable
from exactodds.core.numerals import Number, as_whole
from exactodds.core.polynomial import spread
from exactodds.errors import EndlessError, ExactOddsError, NoFormulaError
from exactodds.notation.linear import Projection, linear
from exactodds.notation.syntax import Apply, Name, is_yes_no, names_in
from exactodds.symbolic import expressions, printing
from exactodds.symbolic.checking import counts_to_check
from exactodds.symbolic.expressions import Bound, Expr, evaluated, k, n, number, written, x
from exactodds.symbolic.finite_sums import finite_mean
from exactodds.symbolic.line import along
from exactodds.symbolic.means import mean_of
from exactodds.symbolic.model import K, Model, N
from exactodds.symbolic.pickling import reduced_verbatim
from exactodds.symbolic.sums import TargetTest
from exactodds.symbolic.textbook import short_form
from exactodds.symbolic.variances import variance_of
from exactodds.text import words

# The engine's distribution for these values of the free letters.
Engine = Callable[[dict[str, Number]], Distribution]

_CHECKED_AFTER_START = (0, 1, 2, 3, 6)
_MOST_CASES = 60


class Derivation(NamedTuple):
    """What was asked, and where the answer was checked."""

    query: str
    reading: str
    yes_no: bool
    has_free_target: bool
    checked_at: tuple[int, ...]
    notes: tuple[str, ...]
    # With s or t free, or nothing: each free letter's range, and the values that were checked.
    bounds: tuple[Bound, ...] | None = None
    points: tuple[dict[Expr, Number], ...] = ()


@dataclass(frozen=True, repr=False)
class Formula(Drawable):
    """The mean of a query, which for a yes/no query is its chance, as SymPy expressions."""

    expression: Expr
    variance: Expr | None
    generating_function: Expr | None
    # For fair dice against a given target: the chance against any target k.
    for_any_target: Expr | None
    valid_from: int
    _derivation: Derivation
    # For a roll with nothing free: the chance that it totals exactly k.
    chance_of_total: Expr | None = None

    @property
    def text(self) -> str:
        return printing.text(self.expression)

    @property
    def latex(self) -> str:
        return printing.latex(self.expression)

    @property
    def holds_for(self) -> str:
        """The formula's range in words, such as "every n from 1 and every t from 1 to 10"."""
        bounds = self._derivation.bounds
        if bounds is None:
            return f"every n from {self.valid_from}"
        return words.listing(f"every {bound}" for bound in bounds) if bounds else "this roll"

    def at(self, n: Any = None, k: Any = None, *, s: Any = None, t: Any = None) -> Any:
        """The exact value, a Fraction. NumPy arrays are broadcast, and give an array of them."""
        given = (n, k, s, t)
        # A caller who passes an array has imported NumPy already.
        numpy = sys.modules.get("numpy")
        if numpy and any(getattr(value, "ndim", 0) for value in given):
            return numpy.frompyfunc(self._at, len(given), 1)(*given)
        return self._at(*given)

    def _at(self, *numbers: Any) -> Fraction:
        given, asked = dict(zip("nkst", numbers, strict=True)), self._derivation
        bounds = asked.bounds
        if bounds is None:
            bounds = (Bound(n, self.valid_from), Bound(k, None))[: 1 + asked.has_free_target]
        elif not bounds and given["k"] is not None:
            raise ExactOddsError("This formula has no free target.", "Use its chance_of_total.")
        values: dict[Expr, Number] = {}
        for bound in bounds:
            name = str(bound.letter)
            if given[name] is None:
                count = "number of dice" if asked.bounds is None else "number of dice or sides"
                what = {"n": count, "s": "die size"}.get(name, "target")
                raise ExactOddsError(f"This formula has a free {what}.", f"Give {name} as well.")
            least = None if bound.least is None else int(bound.least)
            values[bound.letter] = as_whole(given[name], name, least)
            if not bound.allows(values):
                raise ExactOddsError(f"This formula holds for {bound}. Elsewhere, use odds.")
        return evaluated(self.expression, values)

    def __repr__(self) -> str:
        if self._derivation.bounds is None:
            return f"<Formula {self.text}, from n = {self.valid_from}>"
        return f"<Formula {self.text}, for {self.holds_for}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_verbatim(Formula, *(getattr(self, each.name) for each in fields(self)))


def derivation_of(formula: Formula) -> Derivation:
    return formula._derivation


def derive(model: Model, engine: Engine, query: str, reading: str, notes: Iterable[str]) -> Formula:
    free_target = K in names_in(model.node)
    try:
        test = TargetTest(model)
    except (NoFormulaError, EndlessError):
        # Only a test has a formula in k, so with k free the reason that it is no test is the error.
        if free_target:
            raise
        test = None
    mean, start = _mean(model, test, engine)
    yes_no = is_yes_no(model.node)
    variance, function = (mean * (1 - mean), None) if yes_no else _spread(model)
    if variance is None:
        variance = variance_of(model, start, lambda count: engine({N: count}).variance())
    general = None
    if test and test.is_fair and not free_target and _is_plain_target(model, test):
        general = test.chance(k)
    points = [start + after for after in _CHECKED_AFTER_START]
    if not free_target:
        points = counts_to_check(mean, points)
    for point in points:
        for target in _targets(test, point) if free_target else [0]:
            values: dict[Expr, Number] = {n: point, k: target}
            roll = engine({N: point, K: target})
            confirm(evaluated(mean, values), roll.mean())
            if variance is not None and not yes_no:
                confirm(evaluated(variance, values), roll.variance())
            if function is not None and roll.highest is not None:
                confirm_function(function.xreplace({n: sympy.Integer(point)}), roll)
            if test and general is not None:
                confirm(evaluated(general, {n: point, k: int(test.target)}), roll.mean())
    asked = Derivation(query, reading, yes_no, k in mean.free_symbols, tuple(points), tuple(notes))
    return Formula(mean, variance, function, general, start, asked)


def confirm(by_formula: Fraction, by_engine: Fraction) -> None:
    if by_formula != by_engine:
        raise RuntimeError("a formula disagrees with the engine, so it is not shown")


def confirm_function(function: Expr, roll: Distribution) -> None:
    """Check a generating function against the roll at x = 2, if the roll's outcomes are whole."""
    values, weights = table_of(roll)
    if all(isinstance(value, int) for value in values):
        span = values[-1] - values[0]
        limits.check("checking this formula", time=span * (3000 + span // 20), memory=span * 100)
        at_two = int(spread([value - values[0] for value in values], weights)(2))
        by_engine = Fraction(at_two, roll.total) * Fraction(2) ** values[0]
        confirm(evaluated(function, {x: 2}), by_engine)


def _is_plain_target(model: Model, test: TargetTest) -> bool:
    """Whether `k` would stand for just the number that was typed."""
    assert isinstance(model.node, Apply)
    constant, terms = linear(model.node.operands[1])
    return not terms and test.target == number(constant)


def _targets(test: TargetTest | None, count: int) -> list[int]:
    """The values of k to check. Targets near the lowest total keep the sums short."""
    assert test
    dice = int(test.count.subs(n, count))
    lowest = int(test.step.lowest * dice + test.fixed.lowest - int(test.target.subs(k, 0)))
    return [lowest - 1, lowest + 1, lowest + 4]


def _mean(model: Model, test: TargetTest | None, engine: Engine) -> tuple[Expr, int]:
    """The formula, and the least n from which it holds."""
    if test and (short := short_form(test)) is not None:
        return short, model.first
    if test and (k in test.target.free_symbols or (test.is_fair and test.step.lowest)):
        if test.count.subs(n, model.first) >= 1 or test.operator not in ("==", "!="):
            return test.chance(), model.first
        return test.chance(), model.first + 1
    try:
        sequence = mean_of(model)
    except NoFormulaError:
        if (found := mean_as_finite_sum(model)) is None:
            raise
        return found
    start = max(sequence.start, model.first)
    if start > model.first + _MOST_CASES:
        return written(sequence), start
    early = {count: engine({N: count}).mean() for count in range(model.first, start)}
    start = max(
        (count + 1 for count in early if early[count] != sequence.at(count)), default=model.first
    )
    mean = written(sequence)
    # Dice that never show 0 outgrow a threshold, so its formula is just the cases before they do.
    if start > model.first + (0 if mean.is_number else 2):
        cases = [(number(early[count]), sympy.Eq(n, count)) for count in range(model.first, start)]
        return sympy.Piecewise(*cases, (mean, True)), model.first
    return mean, start


def mean_as_finite_sum(model: Model) -> tuple[Expr, int] | None:
    """The mean as a finite sum and the least n from which it holds; None if it has no such sum."""
    try:
        test = TargetTest(model)
    except (NoFormulaError, EndlessError):
        total = finite_mean(model)
        return None if total is None else (total, model.first_to_keep)
    return test.chance(), model.first


def _spread(model: Model) -> tuple[Expr | None, Expr | None]:
    """The variance and the generating function of a plain sum; None for any other query."""
    constant, terms = linear(model.node)
    scales = tuple((term.name, scale) for scale, term in terms if isinstance(term, Name))
    if len(scales) < len(terms) or any(source.cut for source in model.sources):
        return None, None
    form = Projection(model.node, (scales,))  # type: ignore[arg-type]
    variance, function = sympy.Integer(0), x ** number(constant)
    for source in model.sources:
        count = source.slope * n + source.offset
        scale = form.vector({source.name: 1})[0] if source.name else 1
        one = source.die if source.name else along(source, form)
        try:
            variance += count * number(one.variance() * scale**2)
        except EndlessError:
            return None, None
        own = expressions.generating_function(one, x ** number(scale))
        function = (
            None if function is None or own is None else function * expressions.raised(own, count)
        )
    return variance, function
