"""Settings as a datasheet prints them, and the game keys that go with them."""

import pytest

import exactodds as eo
from exactodds.games.file.loading import load
from exactodds.games.settings import value_of
from exactodds.games.steps import names_read, names_set, renamed
from exactodds.questions.typed import read_value_or_n
from tests.oracle import chances

GAME = {
    "format": 3,
    "goal": "dealt",
    "carry": ["dealt"],
    "settings": {
        "weapon": {"default": "d8", "roll": True, "min": 0, "max": 12, "headings": ["D"]},
        "skill": "3+",
        "luck": 1,
    },
    "profiles": {"club": {"weapon": "D3+1", "skill": "4+"}},
    "steps": [
        {"set": "dealt = 0"},
        {"times": 2, "steps": [{"if": "d6 >= skill", "set": "dealt = dealt + weapon"}]},
        {"spend": "luck", "if": "dealt > 99", "set": "dealt = 0"},
    ],
}


@pytest.mark.parametrize(
    ("settings", "roll"),
    [
        ({}, "2 of (d8 if d6 >= 3 else 0)"),
        ({"weapon": "D3+1", "skill": "4++"}, "2 of (d3 + 1 if d6 >= 4 else 0)"),
        ({"weapon": 2}, "2 of (2 if d6 >= 3 else 0)"),
    ],
)
def test_a_roll_is_made_each_time_that_it_is_read(settings, roll):
    assert chances(eo.odds(game=GAME, settings=settings)) == chances(eo.odds(roll))


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"weapon": "2d6+1"}, "cannot be 13"),
        ({"weapon": "d6/2"}, "and whole"),
        ({"weapon": "d6!"}, "explodes"),
        ({"skill": "d3"}, "skill cannot be a roll"),
        ({"weapon": "sword"}, "must be a number"),
    ],
)
def test_a_bad_value_is_refused(settings, problem):
    with pytest.raises(eo.ExactOddsError, match=problem):
        eo.odds(game=GAME, settings=settings)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"profiles": {"club": {"wepon": 1}}}, "profiles.club: .*weapon"),
        ({"carry": ["skill"]}, "carry: Unknown variable"),
        ({"steps": [{"until": "dealt", "set": "dealt = d2"}]}, "carry: 'dealt' is first set in"),
        ({"steps": [{"set": ["dealt = 0", "weapon = 1"]}]}, "cannot take a roll"),
    ],
)
def test_a_bad_file_is_refused(change, problem):
    with pytest.raises(eo.ExactOddsError, match=problem):
        eo.load_game(GAME | change)


def test_the_new_keys_are_shown_in_words():
    shown = eo.render(eo.load_game(GAME | {"reroll_once": True}), "markdown")
    for part in ("or a roll", "on a datasheet: D", "weapon=D3+1, skill=4", "next attack", "twice"):
        assert part in shown


def test_steps_can_be_renamed():
    steps = renamed(load(GAME).steps, {"dealt": "hurt", "luck": "fate"})
    assert (names_set(steps), {*names_read(steps)}) == (
        {"hurt"},
        {"hurt", "fate", "skill", "weapon"},
    )


def test_a_function_is_not_handed_variables_that_may_be_unset():
    by_function = eo.odds(game="warhammer-40k", settings={"attacks": 2}, of=lambda end: end.slain)
    assert chances(by_function) == chances(
        eo.odds(game="warhammer-40k", settings={"attacks": 2}, of="slain")
    )


@pytest.mark.parametrize("typed", ["3+", "3++", "3+++", "3 +"])
def test_a_target_number_reads_alike_typed_or_given(typed):
    assert read_value_or_n(typed, "settings.skill") == value_of(typed) == 3


def test_a_roll_with_a_stray_plus_is_refused():
    with pytest.raises(eo.ExactOddsError, match="must be a number"):
        value_of(read_value_or_n("D3+", "settings.weapon"))
