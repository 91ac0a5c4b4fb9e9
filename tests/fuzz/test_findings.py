"""What fuzzing has found."""

import pytest

import exactodds as eo


def test_n_in_the_goal_of_a_swap():
    with pytest.raises(eo.ExactOddsError, match="cannot be in the goal"):
        eo.swap("n green + 1 black", goal="strike // 2 + may_move + n")


def test_modifiers_on_a_huge_die_are_estimated():
    with eo.allow(seconds=1), pytest.raises(eo.ExactOddsError, match="Too large"):
        eo.odds("3d412425d!242d5dd1dl2dd41cs", dialect="roll20")


def test_keeping_among_very_many_one_sided_dice():
    assert eo.odds("606262d1dl1") == eo.die(606261)


def test_dropping_from_no_exploding_dice():
    assert eo.odds("0d4!3d", dialect="roll20") == eo.die(0)


def test_a_huge_mixed_pool_is_estimated_before_its_total_is_raised():
    with pytest.raises(eo.ExactOddsError, match="Too large"):
        eo.odds("{d8+2888888888888888d10+d12}kh2")


def test_a_sheet_whose_headings_are_control_characters(tmp_path):
    (sheet := tmp_path / "army.csv").write_bytes(b"\x1d")
    with pytest.raises(eo.ExactOddsError, match="has no profiles"):
        eo.odds("bolter", game="warhammer-40k", profile=sheet)


def test_a_fight_whose_chances_have_many_digits_lists_only_the_rounds_that_it_has_work_for():
    fight = eo.fight(["20000d2 >= 40000"], 1)
    assert fight.mean_rounds == 2**20000
    assert len(fight.rounds) < 100
    assert sum(fight.rounds.values()) + fight.longer == 1
