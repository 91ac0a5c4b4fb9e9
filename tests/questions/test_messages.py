"""A message must be true of the question that was asked."""

import pytest

import exactodds as eo

EMBER = """
symbols = ["hit", "crit", "burn"]
goal = "damage + burn"

[dice.heavy]
faces = ["2 hit", "hit", "crit", "blank"]

[dice.flame]
replaces = "heavy"
effect = "burn"
faces = ["hit burn", "burn"]
placeholder = ["hit", "crit"]
could_be = ["blank", "hit", "2 hit", "crit"]

[results]
damage = "max(hit, 2 * crit)"
"""


def test_the_die_to_look_at_is_the_one_with_unknown_faces(run, game_file):
    document = run.json("swap", "2 heavy", "--game", game_file(EMBER))
    assert document["look_at"] == ["flame"]
    assert "which faces you choose for flame, which are a draft" in " ".join(document["summary"])


def test_a_break_even_with_no_formula_does_not_block_the_verdict(run, game_file):
    # Both dice are worth 5/4 under this goal.
    goal = "hit + 2 * crit + burn / 2"
    game = game_file(EMBER.replace('effect = "burn"', 'effect = "damage"'))
    document = run.json("swap", "n heavy", "--game", game, "--goal", goal)
    assert (document["best"], document["proved"]) == (["keep", "flame"], True)
    assert "break-even of Flame has no closed form" in " ".join(document["notes"])


def test_swap_advises_no_flag_that_it_lacks(run):
    assert "--depth" not in run.refusal("swap", "3 black", "--goal", "hits + abs(d6! - d6!)")
    bounded = run.json("swap", "3 black", "--goal", "hits - d6!")
    assert (bounded["bounded"], bounded["best"], bounded["margin"]) == (True, ["keep"], "1/6")
    assert run.json("swap", "3 black", "--goal", "hits - min(d6!, 30)")["best"] == ["keep"]


@pytest.mark.parametrize(
    ("roll", "reason"),
    [
        ("(n)d6kh1 >= k", "these are kept"),
        ("(n)d6 > (n)d6", "one of 11 amounts"),
        ("(n)d6! >= k", "explode without end"),
        ("(n)d6 / 2 >= k", "has fractions"),
        ("(n)d6 + d100 >= k", "over 40 different totals"),
        ("(n)d6 + k", "k can only be the target"),
    ],
)
def test_a_refused_formula_gives_the_true_reason(run, roll, reason):
    assert reason in run.refusal("formula", roll)


@pytest.mark.parametrize("test", [">=", "==", "<"])
def test_dice_of_one_face_have_a_formula(test, tmp_path):
    found = eo.formula(f"(n)d{{4}} {test} k")
    assert [found.at(3, k) for k in (11, 12, 13)] == [eval(f"12 {test} {k}") for k in (11, 12, 13)]
    eo.save(found, tmp_path / "formula.pdf")


def test_a_roll_that_its_site_misreads_is_refused(run):
    assert "Foundry" in run.refusal("odds", "2d20khmin10", "--dialect", "Foundry")


def test_a_colon_in_a_pasted_label_does_not_name_the_option(run):
    assert run.json("compare", "axe: d12 [type: slashing]", "d6")["best"] == ["axe"]


def test_play_refuses_a_pool_that_is_not_text():
    with pytest.raises(eo.ExactOddsError, match="Expected notation such as '3d6', not 5"):
        eo.play(5)
