"""The mean damage of n dice, where a hit does h, a critical does c, and t is the roll to hit."""

import sympy

from exactodds.symbolic.expressions import Expr, n

h, c, t = sympy.symbols("h c t")


def mean_damage(dice: Expr = n, hit: Expr = h, critical: Expr = c) -> Expr:
    """Of the six faces, 6 - t hit and one is critical."""
    return dice * ((6 - t) * hit + critical) / 6


HALVED = sympy.ceiling(n / 2)
LOWERED = sympy.Max(1, h - 1), sympy.Max(1, c - 1)
