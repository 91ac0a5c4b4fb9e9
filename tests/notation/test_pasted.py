"""Rolls as they are pasted. Each mean is worked out by hand."""

import re
from fractions import Fraction
from random import Random

import pytest

import exactodds as eo
from exactodds.games.file import loading
from exactodds.notation import pasted
from exactodds.notation.pasted import split_label

# The roll, its mean, and what "Read as" must say was ignored.
PASTED = [
    ("/roll 1d20 + 11 [Attack]", "43/2", "'/roll' and '[Attack]'"),
    ("/gmroll d6", "7/2", "'/gmroll'"),
    ("!r 1d20+4 # Goblin 1: d6 more", "29/2", "'!r' and '# Goblin 1: d6 more'"),
    ("/w gm [[d6]]", "7/2", "'/w gm'"),
    ("[[2d6+1]]", "8", None),
    ("[[2d6+1]] * 2", "16", None),
    ("[[/r d8]]{label}", "9/2", "'/r' and '{label}'"),
    ("[[ [[1d4]]d6[fire]]]", "35/4", "'[fire]'"),
    ("1d[[1+5]]", "7/2", None),
    ("[[/r 4d8[healing] #Treat [it]]] + 1", "19", "'/r', '[healing]' and '#Treat [it]'"),
    ("[[/damage 2d6 fire]]", "7", "'/damage' and 'fire'"),
    ("@Damage[(2d6+4)[fire]]", "11", "'[fire]'"),
    ("@Damage[d8[acid]|options:area-damage]", "9/2", "'[acid]' and '|options:area-damage'"),
    ("[[/damage 2d8 average type=force]]", "9", "'/damage', 'average' and 'type=force'"),
    ("3d6 [fire] + 1d4 [piercing]", "13", "'[fire]' and '[piercing]'"),
    ("1d8 # a comment\n+ 2", "13/2", "'# a comment'"),
    ("10 (2d6 + 3)", "10", "'10'"),
    ("2 (1d6 − 1)", "5/2", "'2'"),
    ("1d8+4 slashing", "17/2", "'slashing'"),
    ("7 (2d6) fire damage", "7", "'7' and 'fire damage'"),
    ("Hit: 4 (1d8) cold plus 2 (1d4) acid.", "7", "'Hit:', '4', '2', 'cold' and 'acid'"),
    ("1d4 x 10", "25", None),
    ("2d6 X 100 gp", "700", "'gp'"),
    ("1w6+2", "11/2", None),
    ("W20 + 2W6kh1", "539/36", None),
    ("'2d6 + 1'", "8", None),
    ("‘d6 # Ann's’", "7/2", "'# Ann's'"),
    ("`/r d6`", "7/2", "'/r'"),
]


@pytest.mark.parametrize(("roll", "mean", "ignored"), PASTED)
def test_a_pasted_roll_is_read_and_says_what_was_ignored(run, roll, mean, ignored):
    assert eo.odds(roll).mean() == Fraction(mean)
    said = " ".join(run.text("odds", roll).split())
    assert f"; ignoring {ignored}" in said if ignored else "ignoring" not in said


@pytest.mark.parametrize(
    ("roll", "message"),
    [
        ("1d20 adv", "2d20kh1"),
        ("1d20+6 >= 16 with advantage", "2d20kh1"),
        ("d20 with disadvantage", "2d20kl1"),
        ("[highest 1 of 2d20]+5", "AnyDice"),
        ("[highest 1 of 2d20] >= 15", "AnyDice"),
        ("5 + [explode d6]", "AnyDice"),
        ("if d6 < 2 then 1 else 0", "'a if c else b'"),
        ("d20 vs 15", "d20 + 5 >= 15"),
        ("d20 + 5 vs DC 15", "d20 + 5 >= 15"),
        ("d20 + 5 against 15", "d20 + 5 >= 15"),
        ("(4d6)kh3", "must touch its dice"),
        ("!r 1d20+5 dis", "2d20kl1"),
        ("[[/r 2d6 average]]", "found 'average'"),
        ("?{Roll|Plain,1d20|Advantage,2d20kh1}", "found '?'"),
        ("2d6 crit", "found 'crit'"),
        ("8d6 fire half", "found 'half'"),
        ("8d6 half damage", "found 'half'"),
        ("1d8 + 2 dd6", "'dd6' is not a die"),
        ("d6 + 3 black", "A pool is the game's dice added up"),
        ("3 fire", "'fire' is not a die"),
        ("2 fire d6", "found 'd6'"),
        ("d6 + fire", "Unknown name 'fire'"),
        ("11 (2d6 + 3)", "11 is not the average of 2d6 + 3, which is 10"),
        ("2(1d4)", "found '('"),
        ("6#4d6", "found '#'"),
        ("4d6 x6", "found 'x6'"),
        ("d20 + [bonus] + 2", "found '['"),
        ("[[d20]] [[d6]]", "found '('"),
        ("3d6[fire]>4", "ambiguous"),
        ("d20 + @abilities.str.mod + @{pb}", "settings={'abilities_str_mod': 3, 'pb': 3}"),
    ],
)
def test_what_could_change_the_odds_is_refused(roll, message):
    with pytest.raises(eo.ExactOddsError) as refusal:
        eo.odds(roll)
    assert message in str(refusal.value)


def test_the_caret_points_at_the_fault():
    with pytest.raises(eo.ExactOddsError) as refusal:
        eo.odds("/roll [[2d6[fire] + $]]")
    *_, shown, caret = str(refusal.value).split("\n")
    assert shown[caret.index("^")] == "$"


@pytest.mark.parametrize(
    ("roll", "name", "mean"),
    [
        ("2d20kh + @mod", "mod", "633/40"),
        ("d6 + @abilities.str.mod-1", "abilities_str_mod", "9/2"),
        ("d6 + @{selected|Str-Mod}[STR]", "selected_str_mod", "11/2"),
        ("d6 + ?{Other bonus?|0}", "other_bonus", "11/2"),
        ("d6 - ?{Cover|None,0|Half,2}", "cover", "3/2"),
        ("@{level}d6", "level", "7"),
        ("2d6kh(@max)", "at_max", "7"),
        ("d@{size}", "size", "3/2"),
    ],
)
def test_a_placeholder_is_a_variable(roll, name, mean):
    assert eo.odds(roll, settings={name: 2}).mean() == Fraction(mean)


def test_an_inline_roll_is_a_total_even_in_a_group():
    assert eo.odds("{[[2d6]], 0}>7", dialect="roll20").mean() == Fraction(21, 36)
    with pytest.raises(eo.ExactOddsError):
        eo.odds("{[[2d6]]}>4", dialect="roll20")


@pytest.mark.parametrize("name", ["x", "w6", "fire", "plus"])
def test_a_name_in_use_keeps_its_meaning(game_file, name):
    assert eo.odds(f"d6 + {name} - 1", settings={name: 2}).mean() == Fraction(9, 2)
    assert eo.odds(f"let {name} = d4 in d6 + {name} - 1").mean() == 5
    assert eo.odds(f"let a = d2 inlet {name} = 2 in a + {name}").mean() == Fraction(7, 2)
    with pytest.raises(eo.ExactOddsError):
        eo.odds(f"d6 + 2 {name} - 1", settings={name: 2})
    game = game_file(f'name = "G"\nsymbols = ["hit"]\n[dice.{name}]\nfaces = ["hit", "blank"]\n')
    assert eo.odds(f"(d3) {name} + 1 {name}", game=game, of="hit").mean() == Fraction(3, 2)


def test_no_built_in_die_is_taken_for_a_harmless_word(run):
    for game in loading.built_in_names():
        for die in loading.load(game).dice:
            result = run("odds", f"(d3) {die}", "--max-seconds", 1)
            # It is read as a game's die, or refused: never as a plain d3.
            assert result.exit_code == 2 or f" {die} in " in result.stdout


def test_goals_and_pools_may_be_quoted():
    assert eo.compare(["2d6", "d12"], "'result >= 10'").margin == Fraction(1, 12)
    assert eo.swap("'3 black'").best == eo.swap("3 black").best


@pytest.mark.parametrize(
    ("option", "label", "roll"),
    [
        ("d6", "", "d6"),
        ("a: b: d6", "a: b", " d6"),
        ("'axe: d12'", "axe", " d12"),
        ("d6 [type: fire]", "", "d6 [type: fire]"),
        ("axe: d12 # note: heavy", "axe", " d12 # note: heavy"),
        ("d12 # on a crit: 2d12", "d12 # on a crit", " 2d12"),
        ("axe #2: 3 black", "axe #2", " 3 black"),
        ("d12 #2: d12 + 1", "d12 #2", " d12 + 1"),
        ("d12 #2: 7", "d12 #2", " 7"),
        ("odd [one: d6", "odd [one", " d6"),
        ("[[d6]]{a: d6}", "", "[[d6]]{a: d6}"),
    ],
)
def test_a_label_ends_at_the_last_colon_outside_the_roll(option, label, roll):
    assert split_label(option) == (label, roll)


def test_the_short_cut_for_plain_rolls_changes_nothing(monkeypatch):
    random = Random(1)
    pieces = [*"dd0126+-*<>=!   ", "kh", "kl", "dh", "dl", "ro", "rr", "cs", "cf"]
    texts = ["".join(random.choices(pieces, k=random.randint(1, 7))) for _ in range(3000)]
    quick = [pasted.plain(text, []) for text in texts]
    monkeypatch.setattr(pasted, "_ALREADY_PLAIN", re.compile("(?!)"))
    assert quick == [pasted.plain(text, []) for text in texts]
