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


@pytest.mark.parametrize(
    ("game", "flags", "ending"),
    [
        ("warhammer-40k", "--set bs=3+", "Unknown setting 'bs'. Did you mean 'skill'?"),
        ("warhammer-40k", "--set d=d6", "Did you mean 'damage'?"),
        ("dnd-5e", "--set attack-bonus=3", "Did you mean 'bonus'?"),
        ("warhammer-40k", "--set zzz=3", "see 'exactodds games show'."),
        ("warhammer-40k", "--set ap=1", "-6 to 0. Did you mean -1?"),
        ("warhammer-40k", "--set ap=7", "min and max in a game file."),
        ("dnd-5e", "--set ac=16 bonus=6", "--set ac=16 --set bonus=6."),
        ("dnd-5e", "--set=ac=16, bonus=6 extra=1", "--set ac=16 --set bonus=6 --set extra=1."),
        ("dnd-5e", "--set ac=15,16,bonus=6", "--set ac=15,16 --set bonus=6."),
        ("dnd-5e", "--set advantage=true", "Write 1 for yes, or 0 for no."),
        ("dnd-5e", "--profile a:advantage=No --case a", "Write 1 for yes, or 0 for no."),
        ("dnd-5e", "--of miss", "'miss'. Ask for one of: damage, natural, critical, hit, dealt."),
    ],
)
def test_a_slip_in_a_game_is_given_its_fix(run, game, flags, ending):
    assert " ".join(run.refusal("odds", "--game", game, *flags.split()).split()).endswith(ending)


@pytest.mark.parametrize("of", ["kills>=3", "kills>=models"])
def test_an_unknown_result_is_not_taken_for_a_setting(run, of):
    refusal = run.refusal("odds", "--game", "warhammer-40k", "--of", of)
    assert "slain" in refusal
    assert "skill" not in refusal


def test_a_name_beside_a_result_may_be_a_variable(run):
    asked = ["odds", "--game", "warhammer-40k", "--set", "attacks=1", "--of", "slain >= t"]
    assert "--set t=3" in run.refusal(*asked)
    assert run.json(*asked, "--set", "t=0")["mean"] == "1"


@pytest.mark.parametrize("roll", ["d6ro=1", "D6ro=1", "a==1"])
def test_a_roll_after_a_setting_is_still_a_roll(run, roll):
    assert run.text("odds", "--set", "a=1", roll, "+", "a")


def test_a_file_given_as_a_roll_is_sent_to_anydice(run, tmp_path):
    (path := tmp_path / "p.txt").write_text("output 3d6")
    assert "'exactodds anydice FILE'" in " ".join(run.refusal("odds", path).split())


def test_a_game_file_is_told_how_to_write_a_choice(game_file):
    game = game_file(EMBER + 'haul = "if burn < 2 then hit else 0"')
    with pytest.raises(eo.ExactOddsError, match="'a if c else b'"):
        eo.load_game(game)


def test_a_roll_for_a_setting_is_asked_for_as_text():
    with pytest.raises(eo.ExactOddsError, match='as text, such as "d8"'):
        eo.odds(game="dnd-5e", settings={"weapon": eo.d(8)})


def test_a_grid_of_text_is_not_blamed_on_n():
    with pytest.raises(eo.ExactOddsError, match="cells are of type str"):
        eo.render(eo.grid(lambda n: "keep", n=[2, 3]))


@pytest.mark.parametrize(
    ("question", "fix"),
    [
        ("odds 1d8+3 --game dnd-5e --set ac=16", "give its dice as in --set weapon="),
        ("compare 2d6+3 d12+3 --game dnd-5e", "give its dice as in --set weapon="),
        ("fight 2d6 --health 20 --game dnd-5e", "give its dice as in --set weapon="),
        ("odds 10d6 --game warhammer-40k --set toughness=5", "leave the roll out."),
        ("play 6d6 --game farkle --rolled 1,5,2,2,3,6", "leave the roll out."),
        ("formula (n)d6 --game x-wing --set lock=1", "roll its own dice, as in '3 attack'"),
    ],
)
def test_plain_dice_do_not_pass_for_a_game(run, question, fix):
    refusal = " ".join(run.refusal(*question.split()).split())
    assert "use none of the rules of" in refusal
    assert fix in refusal


def test_plain_dice_may_read_a_games_setting():
    scores = eo.compare(["d20 >= ac", "d20 >= 11"], game="dnd-5e", settings={"ac": 16}).scores
    assert [4 * score for score in scores.values()] == [1, 2]
