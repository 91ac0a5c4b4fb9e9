"""A formula laid out once, for both Typst and MathML.

SymPy has no Typst printer, and its MathML runs 4 * 3^n together as 43^n. Only the product's own
symbols reach this module, never a user's names, so nothing is escaped.
"""

from collections.abc import Callable
from typing import NamedTuple

import sympy

from exactodds.core.numerals import exact
from exactodds.symbolic.expressions import Expr, ordered_terms


class Markup(NamedTuple):
    """A pattern for each piece of a formula."""

    number: str
    letter: str
    sign: Callable[[str], str]
    fraction: str
    power: str
    root: str
    brackets: str
    ceiling: str
    floor: str
    binomial: str
    call: str
    sum: str
    case: str
    cases: str
    words: str


TYPST = Markup(
    number="{}",
    letter=" {} ",
    sign=lambda sign: {"·": " dot ", "/": " slash ", ",": " comma "}.get(sign, f" {sign} "),
    fraction="display(frac({}, {}))",
    power="{}^({})",
    root=" sqrt({})",
    brackets=" ({})",
    ceiling=" ceil({})",
    floor=" floor({})",
    binomial=" display(binom({}, {}))",
    call=' op("{}")({})',
    sum=" display(sum_({})^({}))",
    case="{} & quad {},",
    cases=" cases(gap: #0.6em, {})",
    words='"{}"',
)
MATHML = Markup(
    number="<mn>{}</mn>",
    letter="<mi>{}</mi>",
    sign=lambda sign: f"<mo>{sign.replace('-', '−')}</mo>",
    fraction='<mfrac displaystyle="true"><mrow>{}</mrow><mrow>{}</mrow></mfrac>',
    power="<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
    root="<msqrt>{}</msqrt>",
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>",
    ceiling="<mrow><mo>⌈</mo>{}<mo>⌉</mo></mrow>",
    floor="<mrow><mo>⌊</mo>{}<mo>⌋</mo></mrow>",
    binomial='<mrow><mo>(</mo><mfrac linethickness="0"><mrow>{}</mrow><mrow>{}</mrow></mfrac>'
    "<mo>)</mo></mrow>",
    call='<mspace width="0.2em"></mspace><mi>{}</mi><mrow><mo>(</mo>{}<mo>)</mo></mrow>',
    sum="<munderover><mo>∑</mo><mrow>{}</mrow><mrow>{}</mrow></munderover>",
    case="<mtr><mtd>{}</mtd><mtd>{}</mtd></mtr>",
    cases="<mrow><mo>{{</mo><mtable>{}</mtable></mrow>",
    words="<mtext>{}</mtext>",
)
_CONSTANTS = {sympy.I: "i", sympy.pi: "π"}
_RELATIONS = {"==": "=", "<=": "≤", ">=": "≥"}


class Typesetter(NamedTuple):
    """A writer of formulas. In a `small` place, such as an exponent, a fraction takes a slash."""

    markup: Markup
    small: bool = False

    def write(self, expression: Expr) -> str:
        markup = self.markup
        if expression.is_Integer and expression >= 0:
            return markup.number.format(exact(int(expression)))
        if expression.is_Add:
            first, *rest = ordered_terms(expression)
            return self.write(first) + "".join(
                ("" if _is_negative(term) else markup.sign("+")) + self.write(term) for term in rest
            )
        if expression.is_Rational or expression.is_Mul or _is_reciprocal(expression):
            return self._quotient(expression)
        if expression.is_Pow:
            return self._power(*expression.args)
        if expression.args:
            return self._function(expression)
        return markup.letter.format(_CONSTANTS.get(expression, expression))

    def _script(self, expression: Expr) -> str:
        return self._replace(small=True).write(expression)

    def _power(self, base: Expr, exponent: Expr) -> str:
        text = self.write(base)
        if exponent == sympy.S.Half:
            return self.markup.root.format(text)
        bare = base.is_Symbol or (base.is_Integer and base > 0)
        text = text if bare else self.markup.brackets.format(text)
        return self.markup.power.format(text, self._script(exponent))

    def _product(self, factors: list[Expr]) -> str:
        text = ""
        for factor in factors:
            base, exponent = factor.as_base_exp()
            # Without a dot, a factor that starts with a digit would run into the one before.
            if text and base.is_Integer and exponent != sympy.S.Half:
                text += self.markup.sign("·")
            written = self.write(factor)
            text += self.markup.brackets.format(written) if factor.is_Add else written
        return text or self.markup.number.format(1)

    def _quotient(self, expression: Expr) -> str:
        scale, factors = expression.as_coeff_mul()
        above = [] if abs(scale.p) == 1 else [sympy.Integer(abs(scale.p))]
        below = [] if scale.q == 1 else [sympy.Integer(scale.q)]
        # A tall factor, such as a sum, stands after the fraction rather than in it.
        after = []
        for part in sorted(factors, key=lambda part: (part.func is sympy.Sum, part is sympy.I)):
            if _is_reciprocal(part):
                below.append(part.base**-part.exp)
            elif part.func in (sympy.re, sympy.Sum, sympy.cos, sympy.sin) or (
                part.is_Pow and part.base.is_Rational and part.base.q > 1
            ):
                after.append(part)
            else:
                above.append(part)
        sign = self.markup.sign("-") if scale < 0 else ""
        if self.small or not below:
            divisor = self.markup.sign("/") + self._product(below) if below else ""
            return sign + self._product([*above, *after]) + divisor
        sides = [self.write(s[0]) if len(s) == 1 else self._product(s) for s in (above, below)]
        fraction = self.markup.fraction.format(*sides)
        return f"{sign} {fraction}{self._product(after) if after else ''}"

    def _function(self, expression: Expr) -> str:
        markup, head = self.markup, expression.func

        def equation(left: Expr, right: Expr, sign: str = "==") -> str:
            return self._script(left) + markup.sign(_RELATIONS[sign]) + self._script(right)

        if head is sympy.Sum:
            ranges = expression.limits[::-1]
            signs = [markup.sum.format(equation(i, a), self._script(b)) for i, a, b in ranges]
            return "".join(signs) + self._product([expression.function])
        if head is sympy.Piecewise:
            otherwise = markup.words.format("otherwise")
            cases = [
                markup.case.format(
                    self.write(value),
                    otherwise if when is sympy.true else equation(when.lhs, when.rhs, when.rel_op),
                )
                for value, when in expression.args
            ]
            return markup.cases.format("".join(cases))
        parts = list(map(self.write, expression.args))
        shapes = {
            sympy.binomial: markup.binomial,
            sympy.ceiling: markup.ceiling,
            sympy.floor: markup.floor,
        }
        if head in shapes:
            return shapes[head].format(*parts)
        name = "Re" if head is sympy.re else head.__name__.lower()
        return markup.call.format(name, markup.sign(",").join(parts))


def _is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_mul()[0] < 0)


def _is_reciprocal(part: Expr) -> bool:
    return bool(part.is_Pow and not part.exp.is_Add and _is_negative(part.exp))
