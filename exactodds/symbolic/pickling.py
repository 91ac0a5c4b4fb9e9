"""Pickling SymPy expressions as they are written.

SymPy evaluates whatever it unpickles, so (x + 1)/2 would come back as x/2 + 1/2: the same value,
but neither equal to the original nor printed like it.
"""

import pickle
from collections.abc import Callable
from io import BytesIO
from typing import Any

import sympy

from exactodds.symbolic.expressions import Expr


def reduced_verbatim(make: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """A `__reduce__` value for make(*arguments), which keeps expressions as they are written."""
    stream = BytesIO()
    _VerbatimPickler(stream).dump(arguments)
    return _remade, (make, stream.getvalue())


def _remade(make: Callable[..., Any], arguments: bytes) -> Any:
    return make(*pickle.loads(arguments))


class _VerbatimPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, (sympy.Add, sympy.Mul, sympy.Pow, sympy.Function)):
            return _unevaluated, (value.func, value.args)
        return NotImplemented


def _unevaluated(function: Any, arguments: tuple[Expr, ...]) -> Expr:
    return function(*arguments, evaluate=False)
