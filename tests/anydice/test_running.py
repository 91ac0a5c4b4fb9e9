"""Programs against enumeration of every ordered roll, and against figures worked out by hand."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from exactodds import limits
from exactodds.anydice import machine
from exactodds.anydice.output import Cut
from exactodds.anydice.running import run
from exactodds.errors import ExactOddsError, TooLargeError


def chances(program):
    (output,) = run(program)
    return dict(output.distribution.probabilities)


def enumerated(function, *sides):
    """A roll for which the function gives None is dropped."""
    counts = Counter(function(*roll) for roll in product(*(range(1, n + 1) for n in sides)))
    counts.pop(None, None)
    return {value: Fraction(n, counts.total()) for value, n in counts.items()}


def down(roll):
    return sorted(roll, reverse=True)


@pytest.mark.parametrize(
    ("program", "sides", "function"),
    [
        ("output 2d4 - d3 * 2", (4, 4, 3), lambda a, b, c: a + b - c * 2),
        ("output (d6 - 4) / (d3 - 1)", (6, 3), lambda a, b: int((a - 4) / (b - 1)) if b > 1 else 0),
        ("output 2d4 >= d8", (4, 4, 8), lambda a, b, c: int(a + b >= c)),
        ("output d4 != d6 & !(d3 - 1)", (4, 6, 3), lambda a, b, c: int(a != b and c == 1)),
        ("output d2d3", (2, 3, 3), lambda n, a, b: a + b * (n - 1)),
        ("output 1@-2d4", (4, 4), lambda *r: -min(r)),
        ("output {1, 3, 3, 9}@4d4", (4,) * 4, lambda *r: down(r)[0] + 2 * down(r)[2]),
        ('set "position order" to "lowest first" output 1@3d4', (4,) * 3, lambda *r: min(r)),
        ("output 3@5d(d6 / 2)", (6,) * 5, lambda *r: down(r)[2] // 2),
        ("output [highest 2 of 4d5]", (5,) * 4, lambda *r: sum(down(r)[:2])),
        ("output [lowest d2 of 3d4]", (2, 4, 4, 4), lambda n, *r: sum(sorted(r)[:n])),
        ("output [middle 2 of 5d3]", (3,) * 5, lambda *r: sum(down(r)[1:3])),
        ("output [highest 2 of 2d3 and d4 and d6]", (3, 3, 4, 6), lambda *r: sum(down(r)[:2])),
        ("output [lowest 2 of 2d3 and d4]", (3, 3, 4), lambda *r: sum(sorted(r)[:2])),
        ("output [lowest of 2d3 and d6]", (3, 3, 6), lambda a, b, c: min(a + b, c)),
        ("output [count {1, 4, 4} in 3d4]", (4,) * 3, lambda *r: r.count(1) + 2 * r.count(4)),
        ("output [3d4 contains d2]", (2, 4, 4, 4), lambda n, *r: int(n in r)),
        ("output [absolute d4 - d6]", (4, 6), lambda a, b: abs(a - b)),
        ("output [explode d3]", (3,) * 3, lambda a, b, c: a + (a == 3) * (b + (b == 3) * c)),
        ("function: f N:n { if N > 2 { result: N } } output [f d6]", (4,), lambda a: a + 2),
        (
            "function: f R:s at T:n { result: (R >= T) - [count 1 in R] + #R } output [f 5d6 at 5]",
            (6,) * 5,
            lambda *r: sum(n >= 5 for n in r) - r.count(1) + 5,
        ),
        (
            "function: f R:s at T:n { result: (R > #T) + [count {T} in R] } output [f 3d4 at 2d2]",
            (2, 2, 4, 4, 4),
            lambda a, b, *r: sum(n > 1 for n in r) + r.count(a + b),
        ),
        (
            "function: top { result: 1@R } function: f R:s { result: (R = 1) + [top] } "
            "output [f 3d4]",
            (4,) * 3,
            lambda *r: r.count(1) + max(r),
        ),
        (
            "function: f R:s { M: 0 loop F over R { M: [highest of M and F = R] } result: M } "
            "output [f 5d7]",
            (7,) * 5,
            lambda *r: max(Counter(r).values()),
        ),
    ],
)
def test_against_enumeration(program, sides, function):
    assert chances(program) == enumerated(function, *sides)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-2^2", 4),
        ("2^-1", 0),
        ("-7/2", -3),
        ("2@-456", -5),
        ("#1000", 4),
        ("#{1..3:2, 2d2}", 9),
        ("{1, 5, 6} > 4", 2),
        ("{2} > {1, 9}", 1),
        ("1@[reverse [sort {2, 3, 1}]]", 1),
        ("[maximum of 3d6]", 18),
        ("3 - d{}", 3),
    ],
)
def test_values(expression, value):
    assert chances(f"output {expression}") == {value: 1}


def test_names_and_the_empty_die():
    outputs = run('loop N over {1..2} { D: 2d6 output N named "[N] [D] [x]" } output 2 * d{}')
    assert [each.name for each in outputs] == ["1 2d{?} [x]", "2 2d{?} [x]", "output 3"]
    assert outputs[2].distribution is None


def test_a_remembered_call_heeds_variables_settings_and_definitions():
    outputs = run(
        "function: g { result: X } function: f { result: [g] + 1@12 } "
        'X: 10 output [f] X: 20 output [f] set "position order" to "lowest first" output [f] '
        "function: g { result: 0 } output [f]"
    )
    assert [each.distribution.lowest for each in outputs] == [11, 21, 22, 2]


def test_a_variable_lasts_from_roll_to_roll_but_a_parameter_does_not():
    body = "{ C: C + 1 result: 10 * C + N }"
    assert set(chances(f"C: 0 function: f N:n {body} output [f d3] + C")) == {11, 22, 33}
    assert set(chances(f"function: f N:n and C:n {body} output [f d3 and 0]")) == {11, 12, 13}


def random_expression(random, depth):
    if not depth:
        return random.choice(["N", "R", "X", "G", "0", "2", "{}", "{1..N}", "{R, N}"])
    a, b = (random_expression(random, random.randrange(depth)) for _ in range(2))
    signs = ["+", "-", "*", "/", "&", "|", "=", "!=", "<", ">=", "@"]
    forms = [f"({a} {sign} {b})" for sign in signs] + [f"(#{a})", f"(!{a})", f"(-{a})"]
    forms += [f"[sort {a}]", f"[count {a} in {b}]", f"[lowest of {a} and {b}]", f"{{{a}, {b}:2}}"]
    return random.choice([*forms, f"{{{a}, {b}}}", f"[{a} contains {b}]"])


@pytest.mark.parametrize("seed", range(60))
def test_translation_agrees_with_the_interpreter(seed, monkeypatch):
    random = Random(seed)
    a, b, c, d = (random_expression(random, 3) for _ in range(4))
    program = (
        f"G: {{2, 1}} function: f N:n R:s {{ X: N loop I over {{1, 2}} {{ X: {a} }} "
        f"if 0 + {b} {{ result: {c} }} else if N = 1 {{ result: d2 }} result: {d} }} "
        "output [f (d3) (3d3)]"
    )
    interpreted = chances(program)
    monkeypatch.setattr(machine, "MANY_ROLLS", 0)
    assert chances(program) == interpreted


RECURSIVE = "function: x N:n { if N = 6 { result: %s [x d6] } result: N } "


@pytest.mark.parametrize(
    ("program", "cuts"),
    [
        ("output [explode d6]", [("explode depth", 2, Fraction(1, 216), "d6!")]),
        ("output 1@2d[explode d2]", [("explode depth", 2, 1 - Fraction(7, 8) ** 2, "d2!")]),
        ("output [explode 2d2]", [("explode depth", 2, Fraction(1, 64), None)]),
        # Half of the time the first die shows 1, and only then is the second rolled.
        (
            "function: f N:n { if N = 1 { result: [explode d2] } result: 0 } "
            "output [f [explode d2]]",
            [("explode depth", 2, Fraction(1, 8) + Fraction(1, 16), "d2!")],
        ),
        (RECURSIVE % "6 +" + "output [x d6]", [("maximum function depth", 10, Fraction(1, 6**10))]),
        (RECURSIVE % "" + "output [x d6]", [("maximum function depth", 10, Fraction(1, 6**10))]),
        ("function: f { result: {1, [f]} } S: [f] output #S", [("maximum function depth", 10, 1)]),
        ("X: [explode d6] Y: {X} output d6", []),
        (RECURSIVE % "" + "output [x d5]", []),
    ],
)
def test_cuts(program, cuts):
    (output,) = run(program)
    assert output.cuts == tuple(Cut(*cut) for cut in cuts)


@pytest.mark.parametrize(
    ("program", "place", "fix"),
    [
        ("X: d6\nif X { output 1 }", "Line 2, column 4", ":n"),
        ("output [higest 1 of 2d6]", "Line 1, column 8", "[highest ? of ?]"),
        ("BONUS: 1 output BONSU", "Line 1, column 17", "BONUS"),
        ("output {1..d6}", "Line 1, column 9", ":n"),
        ("output d2@3d6", "Line 1, column 10", "1@3d6"),
        ("loop N over 3 { output N }", "Line 1, column 13", "{1..6}"),
        ('set "explode dept" to 3', "Line 1, column 1", '"explode depth"'),
        ("output [d6 + 1]", "Line 1, column 8", "round brackets"),
        ("function: f N:n { result: N + Y } output [f d999]", "Line 1, column 31", "Y: 3"),
    ],
)
def test_errors_teach(program, place, fix):
    with pytest.raises(ExactOddsError) as caught:
        run(program)
    assert caught.value.cause.startswith(place)
    assert fix in caught.value.fix
    assert caught.value.field == "program"


@pytest.mark.parametrize(
    "program",
    [
        "output {1..10^12}",
        "output 9^9^9^9^9",
        "output (10^9)d(10^9)",
        "output [highest 3 of (10^30)d6]",
        "X: 2 loop N over {1..99} { X: X * X }",
        "S: {1} loop N over {1..99} { S: {S, S} }",
        "function: f R:s { result: 1@R } output [f 100d100]",
        'set "maximum function depth" to 99 function: f S { result: [f [reverse S]] } '
        "output [f {1..200000}]",
        'set "explode depth" to 10^9 output [explode d6]',
        'set "maximum function depth" to 10^9 function: f { result: [f] } output [f]',
    ],
)
def test_huge_programs_are_refused(program):
    with limits.allow(megabytes=50), pytest.raises(TooLargeError):
        run(program)
