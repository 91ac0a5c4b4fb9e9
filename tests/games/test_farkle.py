"""A turn of Farkle, against a recursion over every roll and every way to score it."""

import re
from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import combinations, product
from operator import eq, ge, le

import pytest
from flint import fmpq

import exactodds as eo
from tests.oracle import ROOT

FACES = ["one", "two", "three", "four", "five", "six"]


@cache
def rolls(dice):
    return Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice))


@cache
def recursion(straight=0, three_pairs=0, more_alike=0, end=10_000):
    """The worth of a pot with so many dice left, and the points for each pick from a roll."""
    scores = {(1,): 100, (5,): 50, (1, 2, 3, 4, 5, 6): straight}
    scores |= {tuple(sorted(2 * three)): three_pairs for three in combinations(range(1, 7), 3)}
    for face, more in product(range(1, 7), range(4 if more_alike else 1)):
        triple = 1000 if face == 1 else 100 * face
        scores[(face,) * (3 + more)] = triple * (2**more if more_alike == 2 else 1 + more)

    @cache
    def picks(roll):
        found = {(): 0}
        for group, points in scores.items():
            if points and Counter(group) <= Counter(roll):
                rest = tuple((Counter(roll) - Counter(group)).elements())
                for others, more in picks(rest).items():
                    both = tuple(sorted(group + others))
                    found[both] = max(found.get(both, 0), points + more)
        return found

    @cache
    def offers(left):
        """How many rolls offer each set of pairs of points and dice left."""
        found = Counter()
        for roll, ways in rolls(left).items():
            found[frozenset((n, left - len(p) or 6) for p, n in picks(roll).items() if p)] += ways
        return found

    @cache
    def worth(pot, left):
        if pot >= end:
            return pot
        total = sum(
            ways * max((worth(pot + n, rest) for n, rest in offer), default=0)
            for offer, ways in offers(left).items()
        )
        return max(pot, fmpq(total) / 6**left)

    return worth, picks


@pytest.mark.parametrize(
    ("settings", "known"), [({}, 446.57144), ({"pot": 350, "left": 4}, 448.7951)]
)
def test_the_known_worth_of_a_turn(settings, known):
    assert float(eo.play(game="farkle", settings=settings).score) == pytest.approx(known, abs=1e-4)


@pytest.mark.parametrize(
    "extras",
    [{}, {"straight": 1500, "three_pairs": 750, "more_alike": 1}, {"more_alike": 2}],
)
def test_further_scores_agree_with_a_recursion(extras):
    # A large pot keeps the recursion short.
    worth, _ = recursion(**extras)
    score = eo.play(game="farkle", settings={"pot": 5000, **extras}).score
    assert score == F(str(worth(5000, 6))) > 5000


def in_digits(text):
    return re.sub("|".join(FACES), lambda face: str(FACES.index(face[0]) + 1), text)


def dice_in(text):
    return tuple(sorted(map(int, re.findall("[1-6]", in_digits(text)))))


def holds(condition, **values):
    tests = {"=": eq, "<=": le, ">=": ge}
    parts = [] if condition == "otherwise" else map(str.split, condition.split(" and "))
    return all(tests[sign](values[name], int(number)) for name, sign, number in parts)


def test_the_advice_says_what_to_set_aside_and_whether_to_bank(run):
    rolled = "one,five,five,two,three,four"
    answer = run.json("play", "--game", "farkle", "--rolled", rolled, "--set", "pot=350")
    assert dice_in(answer["advice"]) == (1,)
    assert answer["afterwards"] == ["roll"]
    assert answer["summary"][:2] == ["Set aside the 1: 661.85 on average.", "Then roll."]
    assert F(answer["score"]) == F(str(recursion()[0](450, 5)))


def test_the_crib_sheet_is_best_play_wherever_any_play_can_lead(run):
    answer = run.json("play", "--game", "farkle", "--explain", "--max-seconds", 600)
    banking, aside = (section["lines"] for section in answer["crib"])
    assert len(banking) + len(aside) <= 24
    exceptions = [
        (int(n[0]), dice_in(dice), when, dice_in(then)) for n, dice, when, then in aside[:-1]
    ]
    worth, picks = recursion()
    unlike = {n: {max(picks(r), key=len): r for r in rolls(n)}.values() for n in range(1, 7)}
    states, seen = [(0, 6)], {(0, 6)}
    for pot, left in states:
        advice = next(then for when, then in banking if holds(when, pot=pot, left=left))
        assert ("bank" in advice) == (worth(pot, left) == pot), (pot, left)
        for roll in unlike[left]:
            after = {p: (pot + n, left - len(p) or 6) for p, n in picks(roll).items() if p}
            new = {state for state in after.values() if state[0] < 10_000} - seen
            seen |= new
            states += new
            if after and "roll" in advice:
                largest = max(after, key=len)
                own = (each[2:] for each in exceptions if each[:2] == (left, largest))
                pick = next((then for when, then in own if holds(when, pot=pot)), largest)
                assert worth(*after[pick]) == max(worth(*each) for each in after.values())


@pytest.mark.parametrize(
    "question",
    [
        ["play", "2 farkle", "--set", "pot=1000"],
        ["play", "2 farkle", "--rolled", "2,3", "--set", "left=2"],
        ["play", "2 farkle", "--rerolls", 1],
        ["odds", "2 farkle"],
        ["odds", "2 farkle then 3 farkle"],
        ["compare", "2 farkle", "3 farkle"],
        ["swap", "2 farkle", "--game", "farkle"],
        ["fight", "2 farkle", "--health", 500],
    ],
)
def test_a_pool_is_refused_with_the_setting_to_use(run, question):
    said = " ".join(run.refusal(*question).split())
    assert "Leave the pool out, and give --game farkle" in said and "--set left=2" in said


FIRST = ["--rolled", "1,5,2,2,3,6"]


@pytest.fixture
def short_game(tmp_path):
    """Farkle in which a pot of 1,000 must be banked, which is ten times as quick to solve."""
    rules = (ROOT / "exactodds" / "games" / "builtin" / "farkle.toml").read_text("utf-8")
    (path := tmp_path / "short.toml").write_text(rules.replace("< 10000", "< 1000"), "utf-8")
    return path


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--rolled", "4,4,4,2,5", "--set", "pot=100"], "add --set left=5"),
        ([*FIRST, "--next", "1,4,4,4,2,5"], "5 dice are rolled. Give only the dice just rolled"),
        ([*FIRST, "--next", "4,4,4,2,5", "--next", "1,2"], "4, 4, 4 and 5, then bank"),
        (["--rolled", "44425"], "shows 1, 2, 3, 4, 5 or 6. Give one face for each die, with comma"),
        (["--rolled", "1,2,3,4,5,7"], "'7' is not a face: farkle shows 1, 2, 3, 4, 5 or 6"),
    ],
)
def test_a_refusal_in_mid_turn_gives_the_fix(run, short_game, arguments, said):
    assert said in " ".join(run.refusal("play", "--game", short_game, *arguments).split())


@pytest.mark.parametrize(
    ("earlier", "wrong", "faces", "pot"),
    [([], "1,4,4,4,2,5", (2, 3, 4, 6, 1), 100), (["--next", "4,4,4,2,5"], "1,2", (1,), 550)],
)
def test_the_options_that_a_refusal_suggests_can_be_taken(
    run, short_game, earlier, wrong, faces, pot
):
    question = ["play", "--game", short_game, *FIRST, *earlier, "--next"]
    options = re.search('"(.*)FACES"', " ".join(run.refusal(*question, wrong).split()))[1]
    answer = run.json(*question, options + ",".join(map(str, faces)))
    assert F(answer["score"]) == F(str(recursion(end=1000)[0](pot + 100, len(faces) - 1 or 6)))


def test_a_bust_is_named_in_the_opening_lines(run, short_game):
    answer = run.json("play", "--game", short_game, "--rolled", "2,3,4,6,6,2")
    assert answer["summary"][1] == "The outcome is 'Farkle: the pot is lost'."
