import random
from collections import Counter
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest

import exactodds as eo
from exactodds.errors import TooLargeError
from exactodds.games.evaluate import evaluate
from exactodds.games.file.loading import load
from exactodds.games.setup import set_up
from exactodds.notation import speeding
from exactodds.notation.function import function_of
from exactodds.notation.parser import parse
from exactodds.search.means import PoolMeans

EMBER = Path(__file__).parents[1] / "cases" / "ember.toml"


def damage(hit, crit, surge, shield):
    def through(block):
        return max(hit - block, 0) + 2 * max(crit - max(block - hit, 0), 0)

    base = through(shield + 1)
    return max(base + (base > 0), through(max(shield - 1, 0))) if surge else base


@pytest.mark.parametrize("cells", [1, 500, 10**9])
def test_a_goal_is_enumeration(monkeypatch, cells):
    monkeypatch.setattr(speeding, "_CELLS", cells)
    setup = set_up(load(EMBER), None)
    dice = [setup.game.dice[name] for name in ("ram", "heavy", "heavy", "flame", "guard")]
    expected = Counter()
    for faces in product(*(die.faces for die in dice)):
        *core, burn, push = (sum(face.get(s, 0) for face in faces) for s in setup.game.symbols)
        expected[damage(*core) + burn + F(push, 2)] += 1
    pool, goal = tuple((die, 1) for die in dice), setup.goal(None).node
    mean = F(sum(value * n for value, n in expected.items()), 6**5)
    assert PoolMeans(setup, {"one": pool}).of(goal, ["one"]) == {"one": mean}
    found = evaluate(setup, pool, goal)
    assert found.probabilities == {value: F(n, 6**5) for value, n in expected.items()}


SHAPES = (
    *(f"({{}}) {sign} ({{}})" for sign in ("+", "-", "*", "<", ">=", "==", "and", "or")),
    *("max({}, {}, {})", "min({}, {})", "({}) if ({}) else ({})", "not ({})", "abs({})"),
    *("({}) / 3", "({}) // 2", "({}) % 3", "floor({})", "round({})"),
)


def generated(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "a", "b", "0", "2", "1.5"])
    return rng.choice(SHAPES).format(*(generated(rng, rng.randrange(depth)) for _ in range(3)))


def test_columns_agree_with_one_outcome_at_a_time():
    rng, rows = random.Random(1), list(product(range(-2, 3), [0, 1, F(5, 2)]))
    for text in (generated(rng, 5) for _ in range(200)):
        node = parse(text)
        columns = speeding.columns_of(node, ["a", "b"])
        found = [F(value, columns.scale) for value in columns.scaled_values(rows)]
        assert found == list(map(function_of(node, ["a", "b"]), rows)), text


def test_a_branch_that_is_not_taken_is_not_worked_out():
    # One light die shows a hit on two faces of six, and with Ram on one.
    verdict = eo.swap("1 light", game=EMBER, goal="6 / hit if hit else 0")
    assert verdict.scores == {"keep": 2, "ram": 1}


def test_numbers_too_long_to_score_are_refused():
    results = {"r0": f"hit + {10**900}"} | {f"r{n + 1}": f"r{n} * r{n}" for n in range(12)}
    game = {"extends": EMBER, "results": results}
    with eo.allow(seconds=1), pytest.raises(TooLargeError):
        eo.swap("9 light + 9 heavy", game=game, goal="r12")


def test_very_many_dice_that_show_nothing_are_refused_when_the_rest_is_read():
    verdict = eo.swap("999999999 guard + 1 heavy", game=EMBER, goal="burn >= 1")
    assert verdict.scores == {"keep": 0, "flame": F(2, 6)}
    with pytest.raises(TooLargeError):
        eo.render(verdict)
