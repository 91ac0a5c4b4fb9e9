"""Pools made from named pools, and several hands from one deck, against enumeration."""

from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product
from math import comb
from operator import eq, ge, gt, le, lt, ne
from random import Random

import icepool
import pytest

import exactodds as eo
from exactodds.errors import NoFormulaError, TooLargeError
from exactodds.notation import one_pass
from exactodds.notation.parser import parse
from exactodds.notation.reading import reading
from exactodds.notation.roller import Roller
from tests.notation.test_pools import OF_ONE, OF_TWO, POOLS, chances, left, shares, worked_out

BOTH_WAYS = (
    "let g = 4d12+3d8 in let r = 3d12+4d10 in let a = cancel(g, r) in let b = cancel(r, g) in "
    "count(a > highest(b)) >= 2 or (count(b) == 0 and count(a) > 0)"
)
POKER = "let a = draw(5, 4 of 1..13) in let b = draw(5, rest(a)) in "
SIGNS = {">": gt, ">=": ge, "<": lt, "<=": le, "==": eq, "!=": ne}


@pytest.fixture
def passes(monkeypatch):
    """A list that gains an item for each pass over the faces."""
    made, tally = [], one_pass.tally_parts
    monkeypatch.setattr(one_pass, "tally_parts", lambda *given: made.append(1) or tally(*given))
    return made


def test_cancelling_both_ways(passes):
    assert eo.odds(BOTH_WAYS).mean() == F(4951466194421, 22932357120000)
    assert len(passes) == 1


@pytest.mark.parametrize(
    "roll",
    [
        "let a = 4d6 in let b = 3d8 in let t = lowest(b) in count(t >= a) + t",
        "let a = 4d6 in let b = 3d8 in let t = a + 1 in let c = cancel(a, b) in t * count(c)",
        POKER + "highest(a) > highest(b)",
        POKER + "let c = draw(2, rest(b)) in matching(a + c) > matching(b + c)",
        "let a = draw(3, 4 of 1..13) in wins(a, draw(3, rest(a)))",
    ],
)
def test_one_pass_is_enough(roll, passes):
    eo.odds(roll)
    assert len(passes) == 1


def some_reading(random, names):
    """The text of a number that is read from the named pools, and its meaning."""
    x, y = random.choices(names, k=2)
    (sign, holds), (other, also) = random.choices(list(SIGNS.items()), k=2)
    end, pick = random.choice([("highest", max), ("lowest", min)])
    one, two = random.choice(list(OF_ONE)), random.choice(list(OF_TWO))

    def counted(test):
        return lambda p: sum(test(face, pick(p[y], default=0), p) for face in p[x])

    return random.choice(
        [
            (one.replace("@", x), lambda p: OF_ONE[one](p[x])),
            (two.replace("@", x).replace("$", y), lambda p: OF_TWO[two](p[x], p[y])),
            (f"count({x} {sign} {end}({y}))", counted(lambda f, t, p: holds(f, t))),
            (f"count({end}({y}) {sign} {x})", counted(lambda f, t, p: holds(t, f))),
            (f"count({x} {sign} {end}({y}) - 1)", counted(lambda f, t, p: holds(f, t - 1))),
            (
                f"(let t = {end}({y}) in count({x} {sign} t or {x} == 2))",
                counted(lambda f, t, p: holds(f, t) or f == 2),
            ),
            (
                f"count({x} {sign} {end}({y}) and {x} {other} lowest({x}))",
                counted(lambda f, t, p: holds(f, t) and also(f, min(p[x]))),
            ),
        ]
    )


def some_term(random, names):
    """A reading as it is, or tested in one of the ways that let a count stop early."""
    text, read = some_reading(random, names)
    (sign, holds), n = random.choice(list(SIGNS.items())), random.choice([-1, 0, 1, 1.5, 2, 3])
    return random.choice(
        [
            (text, read),
            (f"({text} {sign} {n})", lambda p: holds(read(p), n)),
            (f"({n} {sign} {text})", lambda p: holds(n, read(p))),
            (f"(not {text})", lambda p: not read(p)),
        ]
    )


def some_body(random, names):
    (first, one), (second, other) = some_term(random, names), some_term(random, names)
    return f"{first} + 100 * {second}", lambda pools: one(pools) + 100 * other(pools)


@pytest.mark.parametrize("seed", range(40))
def test_pools_made_from_named_pools(seed):
    random = Random(seed)
    first, second = random.sample(list(POOLS), 2)
    sorted_rolls = [Counter(tuple(sorted(r)) for r in POOLS[pool]) for pool in (first, second)]
    named = f"let g = {first} in let r = {second} in let a = cancel(g, r) in let b = cancel(r, g)"
    for _ in range(4):
        body, meaning = some_body(random, "aabbgr")
        expected = Counter()
        for (g, m), (r, n) in product(*(rolls.items() for rolls in sorted_rolls)):
            expected[meaning({"g": g, "r": r, "a": left(g, r), "b": left(r, g)})] += m * n
        assert worked_out(f"{named} in {body}") == shares(expected), body


def test_an_answer_that_a_test_waits_for_is_counted_in_full():
    roll = "let r = 4d3 in count(r > 1 and matching(r) >= 2 and count(r < 3) > 0)"
    rolls = product((1, 2, 3), repeat=4)
    assert worked_out(roll) == shares(sum(f > 1 for f in r) * (min(r) < 3) for r in rolls)


@pytest.mark.parametrize(
    ("body", "meaning"),
    [
        ("a > b", lambda a, b, c: a > b),
        ("a / 2 - 3 * b + c", lambda a, b, c: F(a, 2) - 3 * b + c),
        ("(a - b) * c", lambda a, b, c: (a - b) * c),
        ("(c if a + b > 5 else -c)", lambda a, b, c: c if a + b > 5 else -c),
        ("max(a, b) - c", lambda a, b, c: max(a, b) - c),
        ("a + b - a - b", lambda a, b, c: 0),
    ],
)
def test_totals_of_hands(body, meaning):
    named = "let a = draw(2, 2 of 1..3) in let b = draw(1, rest(a)) in let c = draw(2, rest(b))"
    totals = (map(sum, hands) for hands in deals([1, 1, 2, 2, 3, 3], 2, 1, 2))
    assert worked_out(f"{named} in {body}") == shares(meaning(*each) for each in totals)


def test_hands_that_nothing_reads_cost_nothing():
    later = "".join(f"let h{n + 1} = draw(2, rest(h{n})) in " for n in range(20))
    roll = eo.odds(f"let h0 = draw(2, 4 of 1..13) in {later} matching(h20) == 2")
    assert roll.mean() == F(3, 51)


def deals(cards, *sizes):
    """Every equally likely way to deal hands of these sizes."""
    if not sizes:
        return [()]
    return [
        (hand, *others)
        for hand in combinations(cards, sizes[0])
        for others in deals(left(cards, hand), *sizes[1:])
    ]


DECKS = {
    "2 of 1..3": [1, 1, 2, 2, 3, 3],
    "3 of 0, -1, 2..3": [0, 0, 0, -1, 2, 3],
    "6 of 2": [2] * 6,
}


@pytest.mark.parametrize("seed", range(40))
def test_hands_from_one_deck(seed):
    random = Random(seed)
    cards, sizes = random.choice(list(DECKS)), random.choices([0, 1, 2, 2], k=3)
    named = "let a = draw({}, {}) in let b = draw({}, rest(a)) in let c = draw({}, rest(b))"
    named = named.format(sizes[0], cards, *sizes[1:])
    hands = [dict(zip("abc", deal, strict=True)) for deal in deals(DECKS[cards], *sizes)]
    for _ in range(3):
        body, meaning = some_body(random, "abc")
        assert worked_out(f"{named} in {body}") == shares(map(meaning, hands)), (named, body)


# After `a` takes two of five cards: each use, and its meaning from a, the rest in order, and a d2.
USES = {
    "a - draw(3, rest(a))": lambda a, rest, d: sum(a) - sum(rest),
    "a * draw(d2, rest(a))": lambda a, rest, d: sum(a) * sum(rest[:d]),
    "wins(a, draw(2, rest(a)))": lambda a, rest, d: OF_TWO["wins(@, $)"](a, rest[:2]),
    "count(draw(2, rest(a)) > lowest(a))": lambda a, rest, d: sum(f > min(a) for f in rest[:2]),
    "a + draw(count(a < 2), rest(a))": lambda a, rest, d: sum(a) + sum(rest[: a.count(1)]),
    "(a if a > 4 else a + draw(1, rest(a)))": lambda a, rest, d: sum(a) + rest[0] * (sum(a) < 5),
    "(a if a < 9 else draw(9, rest(a)))": lambda a, rest, d: sum(a),
    "a > 3 and draw(1, rest(a)) > 1": lambda a, rest, d: sum(a) > 3 and rest[0] > 1,
    "(draw(1, rest(a)) if d2 == 1 else draw(2, rest(a)))": lambda a, rest, d: sum(rest[:d]),
    "let n = d2 in a * draw(n, rest(a))": lambda a, rest, d: sum(a) * sum(rest[:d]),
    "let b = draw(1, rest(a)) + d2 in lowest(b) * a": lambda a, rest, d: min(rest[0], d) * sum(a),
    "let a = draw(1, rest(a)) in highest(a)": lambda a, rest, d: rest[0],
    "let b = draw(3, rest(a)) in (draw(0, rest(b)) if a > 3 else b)": lambda a, rest, d: (
        sum(rest) * (sum(a) < 4)
    ),
    "let n = d2 in let b = draw(n, rest(a)) in a * b * draw(1, rest(b))": lambda a, rest, d: (
        sum(a) * sum(rest[:d]) * rest[d]
    ),
}


@pytest.mark.parametrize("use", USES)
def test_the_rest_is_drawn_from_anywhere(use):
    roll = f"let a = draw(2, 2 of 1, 2..4) in {use}"
    expected = shares(
        USES[use](a, [card for (card,) in rest], d)
        for a, *rest in deals([1, 1, 2, 3, 4], 2, 1, 1, 1)
        for d in (1, 2)
    )
    assert chances(eo.odds(roll)) == expected
    roller, node = Roller(Random(1)), parse(roll)
    rolled = shares(roller.roll(node, {}) for _ in range(1500))
    assert rolled.keys() == expected.keys()
    assert all(abs(rolled[outcome] - chance) < 0.05 for outcome, chance in expected.items())


def test_large_hands():
    # All four aces are in one of two poker hands.
    assert eo.odds(POKER + "count(a == 1) == 4 or count(b == 1) == 4").mean() == F(96, comb(52, 5))

    @icepool.multiset_function
    def unmatched(hands):
        return (hands[0] - hands[1]).size()

    theirs = unmatched(icepool.Deck(dict.fromkeys(range(1, 14), 4)).deal((5, 5)))
    expected = {k: F(n, theirs.denominator()) for k, n in theirs.items() if n}
    assert chances(eo.odds(POKER + "count(cancel(a, b))")) == expected


@pytest.mark.parametrize(
    ("use", "fix"),
    [
        ("draw(5, rest(a))", "Cannot draw 7 from a deck of 6"),
        ("draw(a, rest(a))", "Draw fewer cards"),
        ("draw(1/2, rest(a))", "whole number"),
        ("draw(1, rest(a)) + draw(1, rest(a))", "rest(next)"),
        ("(draw(1, rest(a)) if d2 == 1 else 0) + draw(1, rest(a))", "same card"),
        ("highest(rest(a))", "a deck to draw from"),
        ("rest(a) + 1", "a deck to draw from"),
        ("draw(1, rest(a), 7)", "no other cards"),
        ("draw(1, rest(a + a))", "name of one hand"),
        ("draw(1, rest(z))", "names one draw 'z'"),
        ("let a = 2d6 in draw(1, rest(a))", "names one draw 'a'"),
        ("let a = draw(1, rest(a)) in draw(1, rest(a))", "a name of its own"),
        ("let n = 2 in let b = draw(1, 1..n) in let n = 3 in draw(1, rest(b))", "of its own"),
    ],
)
def test_a_mistake_with_the_rest_gets_its_fix(use, fix):
    with pytest.raises(eo.ExactOddsError) as error:
        eo.odds(f"let a = draw(2, 1..6) in {use}")
    assert fix in " ".join(str(error.value).split())


def test_the_rest_in_other_questions():
    roll = "let a = draw(1, 1..3) in let b = draw(n, rest(a)) in a < b"
    assert "from the deck left after a" in reading(parse(roll))
    assert eo.odds(roll, settings={"n": 1}).mean() == F(1, 2)
    with pytest.raises(NoFormulaError, match="not independent"):
        eo.formula(roll)
    goal = "let a = draw(1, 1..3) in result > a + draw(1, rest(a))"
    scores = [option.score for option in eo.compare(["d4", "d6"], goal).options]
    assert scores == [F(1, 12), F(1, 3)]
    assert eo.odds("let rest = d2 in rest + 1").mean() == F(5, 2)
    with pytest.raises(TooLargeError):
        eo.odds("let a = draw(9000, 900 of 1..99) in wins(a, draw(9000, rest(a)))")
    with pytest.raises(TooLargeError, match="listing every deal"):
        eo.odds(POKER + "(a if a > b else draw(5, rest(b)))")
