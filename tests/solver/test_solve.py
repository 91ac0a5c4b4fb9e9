import tracemalloc
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactodds as eo
from tests.oracle import chances


def piglet(target):
    def choices(state):
        player, mine, theirs, count = state
        if mine + count >= target:
            return {}
        heads, tails = (player, mine, theirs, count + 1), (1 - player, theirs, mine, 0)
        return {"hold": (1 - player, theirs, mine + count, 0), "flip": eo.die(heads, tails)}

    return eo.solve((0, 0, 0, 0), choices, lambda end: end[0] == 0, lambda state: state[0] == 1)


def test_piglet_is_as_neller_and_presser_published():
    plan = piglet(2)
    assert plan.score == plan.end.map(lambda end: end[0] == 0).mean() == F(4, 7)
    published = {(0, 0, 1): F(5, 7), (0, 1, 0): F(2, 5), (1, 0, 0): F(4, 5), (1, 1, 0): F(2, 3)}
    for state, chance in published.items():
        verdict = plan.at((0, *state))
        assert (verdict.advice, verdict.scores["flip"]) == ("flip", chance)
        assert [option.distribution.mean() for option in verdict.options] == [
            *verdict.scores.values()
        ]
        assert plan.at((1, *state)).scores[plan.at((1, *state)).advice] == 1 - chance


STATES, WORTHS = 4, {4: 0, 5: 1, 6: 3}
# Every move can end play, so every policy does.
moves = st.builds(
    lambda links, last: [*links, last],
    st.lists(st.integers(0, 6), max_size=3),
    st.sampled_from(list(WORTHS)),
)


@given(
    st.lists(st.lists(moves, min_size=1, max_size=3), min_size=STATES, max_size=STATES),
    st.sets(st.integers(0, STATES - 1)),
)
def test_any_game_agrees_with_brute_force_over_every_policy(game, theirs):
    def worth(policy):
        rows = [game[state][policy[state]] for state in range(STATES)]
        table = np.array([[row.count(to) / len(row) for to in range(7)] for row in rows])
        outside = table[:, STATES:] @ list(WORTHS.values())
        return np.linalg.solve(np.eye(STATES) - table[:, :STATES], outside)[0]

    def policies(states):
        picks = product(*(range(len(game[state])) for state in states))
        return [dict(zip(states, pick, strict=True)) for pick in picks]

    ours = [state for state in range(STATES) if state not in theirs]
    best = max(min(worth(a | b) for b in policies(list(theirs))) for a in policies(ours))
    plan = eo.solve(
        0,
        lambda state: dict(enumerate(eo.die(*row) for row in (game + [[]] * 3)[state])),
        WORTHS.get,
        theirs.__contains__,
    )
    assert float(plan.score) == pytest.approx(best)
    assert plan.end.map(WORTHS.get).mean() == plan.score


def one_reroll(state):
    return {"keep": state.face, "reroll": eo.d(6)} if isinstance(state, eo.Symbols) else {}


@pytest.mark.parametrize("goal", ["result", lambda face: face, "result + d2 - 3/2"])
def test_a_rolled_start_and_a_goal_of_either_kind(goal):
    plan = eo.solve(eo.d(6).map(lambda face: eo.Symbols(face=face)), one_reroll, goal)
    assert plan.score == F(17, 4)
    assert chances(plan.end) == {face: F(1 if face < 4 else 3, 12) for face in range(1, 7)}
    verdict = plan.at(eo.Symbols(face=3))
    assert (verdict.best, verdict.margin) == (("reroll",), F(1, 2))
    assert "Take reroll" in eo.render(verdict, explain=True)
    assert "4.25" in eo.render(plan)


def test_among_equals_the_first_is_taken_unless_it_only_stalls():
    options = {"wait": "start", "left": 1, "right": 1, "down": 0}
    plan = eo.solve("start", lambda state: options if state == "start" else {}, "result")
    assert (plan.at("start").best, plan.at("start").advice) == (("wait", "left", "right"), "left")
    assert plan.end == eo.die(1)


STAND_OFF = {"a": {"pass": "b", "move": 0}, "b": {"pass": "a", "move": 1}}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: eo.solve(0, lambda state: {"on": 1 - state}, "result"), "never end"),
        (lambda: eo.solve("a", lambda s: STAND_OFF.get(s, {}), "result", "b".__eq__), "wait for"),
        (lambda: eo.solve(0, lambda state: None, "result"), "must give a mapping"),
        (lambda: eo.solve(0, {}, "result"), "functions of the state"),
        (lambda: eo.solve(0, lambda state: {}, lambda state: 0.5), "not exact"),
        (lambda: eo.solve("end", lambda state: {}, lambda state: state), "needs numbers"),
        (lambda: eo.solve("end", lambda state: {}, "result"), "goal as a function"),
        (lambda: piglet(2).at((0, 9, 9, 9)), "never reaches"),
        (lambda: piglet(2).at((0, 0, 0, 2)), "Play is over"),
    ],
)
def test_what_cannot_be_played_is_named(action, message):
    with pytest.raises(eo.ExactOddsError, match=message):
        action()


def test_a_game_with_many_options_a_state_is_refused_before_it_passes_the_memory_limit():
    eo.odds("1 attack", game="x-wing")
    tracemalloc.start()
    try:
        with eo.allow(megabytes=10), pytest.raises(eo.ExactOddsError, match="10 MB"):
            eo.odds("20 attack then 20 attack", game="x-wing", settings={"lock": 1})
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()
