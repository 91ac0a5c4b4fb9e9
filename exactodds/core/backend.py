"""Whose arithmetic is used: flint's if it is installed, and else that of `stand_ins`.

The answers are the same. Without flint, work that is too large to be quick raises
ModuleNotFoundError with `name == "flint"`; `use_flint` says what to do then.

Write `backend.Poly`, and never import such a name from here, as `use_flint` replaces them.
"""

from collections.abc import Sequence
from fractions import Fraction
from importlib import invalidate_caches
from typing import cast

from exactodds import limits
from exactodds.core import stand_ins

__all__ = ["Integer", "Poly", "Rational", "SparsePoly"]

# The stand-ins take ten times as long as flint, or more.
_MOST_WITHOUT_FLINT = 100 * limits.MILLISECOND

try:
    import flint
    from flint import fmpq as Rational
    from flint import fmpz as Integer
    from flint import fmpz_mpoly as SparsePoly
    from flint import fmpz_poly as Poly

    _has_flint = True
except ModuleNotFoundError as error:
    if error.name != "flint":
        raise
    globals().update(Poly=stand_ins.Poly, Rational=Fraction, SparsePoly=stand_ins.SparsePoly)
    globals().update(Integer=int)
    _has_flint = False


def use_flint() -> None:
    """Use flint from here on. A host that fetches flint only when it is needed does as follows.

    1. Catch the ModuleNotFoundError whose `name` is "flint", from any question.
    2. Put python-flint where `import flint` finds it.
    3. Call `use_flint` between questions. If flint is still missing, the same error is raised and
       nothing changes. A second call is harmless.
    4. Ask the question again. Nothing needs reloading, and earlier results stay good.
    """
    global flint, _has_flint
    invalidate_caches()
    import flint

    globals().update(Poly=flint.fmpz_poly, Rational=flint.fmpq, SparsePoly=flint.fmpz_mpoly)
    globals().update(Integer=flint.fmpz)
    _has_flint = True


def check(time: int) -> None:
    """Ask for flint, if it is missing, before a run of steps that takes it so many nanoseconds."""
    if not _has_flint and time > _MOST_WITHOUT_FLINT:
        raise stand_ins.flint_needed()


def ring(variables: int) -> "flint.fmpz_mpoly_ctx":
    """A ring, whose `from_dict` makes a SparsePoly from the weight of each tuple of exponents."""
    if not _has_flint:
        return stand_ins.SparsePoly  # type: ignore[return-value]
    return flint.fmpz_mpoly_ctx.get(("x", variables), "lex")


def gcd(first: int, second: int) -> int:
    return int(flint.fmpz(first).gcd(second)) if _has_flint else stand_ins.gcd(first, second)


def digits(value: int) -> str:
    """An integer in decimal, however long."""
    return str(flint.fmpz(value)) if _has_flint else stand_ins.digits(value)


def solve(matrix: Sequence[Sequence[int]], right: Sequence[int | Rational]) -> list[Rational]:
    """The x with matrix . x = right."""
    if not _has_flint:
        return cast(list[Rational], stand_ins.solve(matrix, cast(Sequence[Fraction], right)))
    column = flint.fmpq_mat([[value] for value in right])
    return list(flint.fmpq_mat([list(row) for row in matrix]).solve(column).entries())
