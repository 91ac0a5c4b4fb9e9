"""Results are plain values, and a caller's type checker can follow them."""

import copy
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import exactodds as eo
from tests.oracle import ROOT

ATTACK = {"attacks": 3, "strength": 4, "toughness": 4, "damage": "2/4", "wounds": 5}


def reroll_once():
    def choices(state):
        return {"keep": state[0], "reroll": eo.d(6)} if isinstance(state, tuple) else {}

    return eo.solve(eo.d(6).map(lambda face: (face,)), choices, lambda face: face)


RESULTS = {
    "odds": lambda: eo.odds("3d6"),
    "endless odds": lambda: eo.odds("d6! // 2"),
    "a game's odds": lambda: eo.odds("2 black", game="armageddon-war", of=lambda roll: roll.hits),
    "compare": lambda: eo.compare(["d6!", "2d4"], lambda total: total >= 5),
    "compare in a game": lambda: eo.compare(
        ["2 attack", "3 attack + defence"], lambda roll: roll.damage, game="x-wing"
    ),
    "compare in n": lambda: eo.compare(["(n)d6", "(n)d4 + 3"]),
    "swap": lambda: eo.swap("2 red + black", goal=lambda roll: roll.hits + roll.ready),
    "swap in n, rounded": lambda: eo.swap("n red", settings={"strikes_per_hit": 3}),
    "swap in n": lambda: eo.swap("n black", settings={"second_target": 1}),
    "react": lambda: eo.react(**ATTACK, actions=2, goal=lambda end: end.alive),
    "react in n": lambda: eo.react(**ATTACK | {"attacks": "n"}),
    "formula": lambda: eo.formula("(n)d6!"),
    "grid": lambda: eo.grid(lambda n: eo.swap(f"{n} red"), n=[1, 2]),
    "fight": lambda: eo.fight(["d8", "d6"], 6),
    "tune": lambda: eo.tune("(n) black", vary=["n=1,2", "black"], want="hits >= 1: 50%"),
    "anydice": lambda: eo.anydice("output 2d6 output d{}"),
    "plan": reroll_once,
    "a plan's verdict": lambda: reroll_once().at((3,)),
    "rounds": lambda: eo.rounds(2, lambda n: n - eo.die(0, 1), until=lambda n: not n).end,
}


@pytest.mark.parametrize("make", RESULTS.values(), ids=RESULTS)
@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_result_survives_copying_and_pickling(make, again):
    result = make()
    twin, explain = again(result), isinstance(result, eo.Verdict)
    assert (twin, hash(twin)) == (result, hash(result))
    assert eo.render(twin, explain=explain) == eo.render(result, explain=explain)
    assert twin._repr_html_().startswith("<style>")


def test_a_process_pool_works():
    with ProcessPoolExecutor(1) as pool:
        assert list(pool.map(eo.swap, ["2 red", "n red"])) == [eo.swap("2 red"), eo.swap("n red")]


@pytest.mark.parametrize(
    ("ask", "text", "function"),
    [
        (lambda goal: eo.swap("3 black", goal=goal), "hits >= 2", lambda roll: roll.hits >= 2),
        (
            lambda goal: eo.compare(["2 attack", "3 attack + defence"], goal, game="x-wing"),
            "damage + crit",
            lambda roll: roll.damage + roll["crit"],
        ),
        (
            lambda goal: eo.react(**ATTACK, actions=2, goal=goal),
            "10 * alive - reacted",
            lambda end: 10 * end.alive - end.reacted,
        ),
    ],
)
def test_a_goal_is_text_or_a_function_for_every_question(ask, text, function):
    by_text, by_function = ask(text), ask(function)
    assert by_function.options == by_text.options
    assert (by_function.advice, by_function.certain) == (by_text.advice, by_text.certain)


def test_a_member_of_the_other_kind_of_verdict_says_so():
    fixed, free = eo.compare(["d6", "d8"]), eo.compare(["(n)d6", "(n)d4 + 3"])
    assert not hasattr(fixed, "ranges")
    assert not hasattr(free, "margin")
    with pytest.raises(eo.ExactOddsError, match="changes with n"):
        _ = free.advice


def test_a_package_does_not_hide_the_function_of_its_name():
    script = "import exactodds.swap.card, exactodds as eo; print(eo.swap('1 red').advice)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout == "keep\n"


CALLER = """
from fractions import Fraction

import exactodds as eo

d6 = eo.d(6)
chance: Fraction = (d6.times(2) + 1 - eo.explode(d6).capped(9)).at_least(8)
kept: eo.Distribution = eo.keep({d6: 4}, highest=3).map(lambda total: total // 2)
hits: Fraction = eo.count({eo.die(eo.Symbols(a=1), eo.Symbols()): 2}, eo.Symbols(a=1)).mean()
margin: Fraction = eo.compare(["2d6", d6], "result >= 4").margin
first: int = eo.compare({"a": "(n)d6", "b": "(n)d8"}).ranges[0].start
swap: eo.Verdict = eo.swap("3 black", settings={"second_target": 1}, goal=lambda r: r.hits)
advice: str = swap.advice
score: Fraction = swap.scores["keep"] + swap.options[0].distribution.mean()
best: tuple[str, ...] = eo.react(attacks=3, strength=4, toughness=4, damage="2/4").best
value: Fraction = eo.formula("(n)d6").at(3) + eo.grid(lambda n: d6.times(n).mean(), n=[1])[1]
plan = eo.solve(0, lambda state: {} if state else {"roll": d6}, "result")
played: Fraction = plan.score + plan.at(0).margin + plan.end.mean()
length: Fraction = eo.rounds(0, lambda _: d6, most=1).mean_rounds
text: str = eo.render(swap, "json")
"""


@pytest.mark.parametrize(
    "checker",
    [["mypy", "--strict", "--follow-imports=silent"], ["pyright", "--pythonpath", sys.executable]],
    ids=lambda c: c[0],
)
def test_ordinary_use_passes_a_type_checker_and_a_slip_does_not(checker, tmp_path):
    (good := tmp_path / "good.py").write_text(CALLER)
    (bad := tmp_path / "slip.py").write_text(CALLER + "wrong: str = swap.margin\n")
    command = [sys.executable, "-m", *checker, good, bad]
    said = subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout
    errors = [line for line in said.splitlines() if "error:" in line]
    assert len(errors) == 1, said
    assert "slip.py" in errors[0]
