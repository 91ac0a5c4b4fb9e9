"""A formula in each notation that a report needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from exactodds.symbolic.expressions import Expr, ordered_terms
from exactodds.symbolic.typesetting import MATHML, TYPST, Typesetter


@contextmanager
def _long_numbers() -> Iterator[None]:
    """SymPy prints with str(), which by default refuses an integer of over 4,300 digits."""
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(before)


def _printed(printer: Any, expression: Expr) -> str:
    ordering = {"_as_ordered_terms": lambda _, total, order=None: ordered_terms(total)}
    with _long_numbers():
        return str(type("Printer", (printer,), ordering)().doprint(expression))


def text(expression: Expr) -> str:
    """The formula as text that `sympify` reads back."""
    return _printed(StrPrinter, expression)


def latex(expression: Expr) -> str:
    return _printed(LatexPrinter, expression)


def mathml(expression: Expr) -> str:
    return Typesetter(MATHML).write(expression)


def typst(expression: Expr) -> str:
    return Typesetter(TYPST).write(expression)
