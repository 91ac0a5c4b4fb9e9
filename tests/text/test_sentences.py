"""Answers that read at a glance: short fractions, and good English for any game's names."""

import re
from fractions import Fraction
from itertools import product

import pytest

from exactodds.games.file.loading import load
from exactodds.page.forms import game_form
from exactodds.text import words

SPELLS = """
symbols = ["hit", "wild_magic", "eye"]
goal = "hit"
settings = { slots = 2, lucky_charm = 2 }
dice.arcane_die.faces = ["hit", "2 hit", "wild_magic", "eye wild_magic", "blank", "blank"]
dice.onyx.faces = ["hit", "blank"]
dice.umber_glass = { replaces = "onyx", effect = "eye", faces = ["hit", "eye", "blank"] }

[[steps]]
name = "Channel"
spend = "slots"
turn = 1
faces = ["wild_magic"]
to = "hit"

[[steps]]
name = "Luck"
spend = "2 lucky_charm"
reroll = 2
dice = ["arcane_die"]

[[steps]]
name = "Finish"
choose = { big_blast = { spend = "slots", add = "hit" }, hold_back = { add = "wild_magic" } }
"""


@pytest.fixture
def spells(game_file):
    return game_file(SPELLS, format=3)


def test_a_long_fraction_has_a_line_of_its_own(run):
    rolls = product(range(1, 7), repeat=4)
    mean = Fraction(sum(sum(roll) - min(roll) for roll in rolls), 6**4)
    text = run.text("odds", "4d6kh3")
    assert text.startswith("The mean is 12.24, and")
    assert f"\nExactly: the mean is {mean}\n" in text
    assert "23.15% (25/108)" in text
    assert run.json("odds", "4d6kh3")["mean"] == str(mean)


def has_fraction(line, digits):
    return re.search(rf"\d{{{digits}}}/\d|\d/\d{{{digits}}}", line)


def test_a_table_of_four_dice_has_every_fraction(run):
    rows = re.findall(r"(?m)^\d+ +\S+ \((\d+/\d+)\)", run.text("odds", "4d6kh3"))
    assert (len(rows), rows[0]) == (16, "1/1296")


@pytest.mark.parametrize(
    "question",
    [
        ["odds", "5d6kh3 >= 15"],
        ["compare", "4d6kh3", "3d6"],
        ["play", "3d10", "--rerolls", "3", "--goal", "result >= 25"],
        ["fight", "2d6", "--health", "30"],
        ["swap", "3 red + 3 black", "--need", "5"],
        ["tune", "(n)d6kh3", "--vary", "n=4..5", "--want", "result: 12"],
    ],
    ids=lambda question: question[0],
)
def test_only_that_line_has_a_long_fraction(run, question):
    lines = run.text(*question).splitlines()
    # A table's columns are two spaces apart, and its fractions may have a digit more.
    long = [line for line in lines if has_fraction(line, 5 if "  " in line else 4)]
    assert [line.partition(":")[0] for line in long] == ["Exactly"]


@pytest.mark.parametrize("question", [["3d6"], ["(n)d6kh3", "--set", "n=4..5"]])
def test_a_short_fraction_or_a_grid_has_no_such_line(run, question):
    assert "Exactly" not in run.text("odds", *question)


def test_a_fraction_too_long_for_a_line_is_left_to_json(run):
    assert "the chance is a long fraction, which JSON gives" in run.text("odds", "100d6 > 350")


@pytest.mark.parametrize(
    "phrase",
    [
        *("an ember", "an onyx", "an umber", "an Épée", "an uninjured foe", "an unarmed foe"),
        *("an hour", "an honour", "an x-wing", "an 8", "an 11", "an upgrade"),
        *("a unit", "a use", "a utility", "a one-shot", "a euro", "a hit", "a d8", "a 110"),
    ],
)
def test_an_article_follows_the_sound(phrase):
    assert words.one_of(phrase.partition(" ")[2]) == phrase


@pytest.mark.parametrize(
    ("one", "many"),
    [
        *[("slot", "slots"), ("lucky charm", "lucky charms"), ("success", "successes")],
        *[("enemy", "enemies"), ("key", "keys"), ("torch", "torches"), ("axe", "axes")],
        *[("hex", "hexes"), ("bonus", "bonuses"), ("red die", "red dice"), ("life", "lives")],
        *[("wound lost", "wounds lost"), ("point of damage", "points of damage")],
        *[("foe stunned", "foes stunned"), ("stunned foe", "stunned foes"), ("seed", "seeds")],
        *[("damage", "damage"), ("attacker focus", "attacker focus"), ("slain", "slain")],
    ],
)
def test_a_count_agrees_whichever_form_the_name_has(one, many):
    for name in (one.replace(" ", "_"), many.replace(" ", "_")):
        assert [words.counted(1, name), words.counted(2, name)] == [f"1 {one}", f"2 {many}"]


def test_the_steps_of_a_users_game_are_in_words(run, spells):
    text = run.text("games", "show", spells)
    assert "You may spend 1 slot to turn 1 die showing wild magic to hit." in text
    assert "You may spend 2 lucky charms to reroll up to 2 arcane dice." in text
    assert "Choose big blast or hold back." in text


def test_advice_is_in_words_and_json_keeps_the_names(run, spells):
    question = ["play", "2 arcane_die", "--game", spells, "--step", "Luck"]
    question += ["--rolled", "wild_magic, wild_magic"]
    text = run.text(*question, "--explain")
    assert "Spend 2 lucky charms to reroll 2 × wild magic at the step 'Luck'" in text
    assert "wild_magic" not in text
    assert run.json(*question)["advice"] == "reroll 2 × wild_magic"


@pytest.mark.parametrize(
    "rolled",
    [
        "wild_magic, hit",
        "wild_magic hit",
        "eye wild_magic, hit",
        "arcane_die: wild_magic, hit",
    ],
)
def test_a_name_may_be_typed_as_the_advice_shows_it(run, spells, rolled):
    def answer(typed):
        return run.json("play", "2 arcane_die", "--game", spells, "--rolled", typed)

    assert answer(rolled.replace("_", " ")) == answer(rolled)


def test_an_option_may_be_typed_as_the_advice_shows_it(run, spells):
    question = ["play", "2 arcane_die", "--game", spells, "--rolled", "wild magic, wild magic"]
    taken = "pass then reroll 2 × wild_magic then hit, hit"
    answer = run.json(*question, "--next", taken.replace("_", " "))
    assert answer == run.json(*question, "--next", taken)
    assert (answer["advice"], answer["score"]) == ("big_blast", "3")


def test_a_swap_has_its_articles(run, spells):
    text = run.text("swap", "2 onyx", "--game", spells, "--goal", "hit + eye")
    assert " for an onyx die: " in text
    assert " gives an eye 1 time in 3" in text
    assert "lucky charm is 2" in text


def test_an_attack_that_cannot_hit_says_so_first(run):
    # No green face has more than one strike.
    def opening(pool):
        return run.json("swap", pool, "--set", "strikes_per_hit=3")["summary"][0]

    assert opening("2 green").startswith("This attack cannot score a hit")
    assert opening("3 green").startswith("Swap in")


def test_a_tie_is_settled_as_on_the_card(run, tmp_path):
    # Two shields pin the firer. 2 of red's 6 faces have one: 7/27 of the rolls of three dice.
    opening = run.json("swap", "3 red", "--set", "counter_fire=2")["summary"][0]
    assert opening.startswith("To avoid Pinned, swap in Readiness for a red die")
    assert "from 25.93% (7/27)" in opening
    assert "Pinned" not in run.json("swap", "3 red")["summary"][0]
    run.text("tables", "--only", "swap", "--set", "counter_fire=2", "--out", tmp_path)
    card = (tmp_path / "swap.html").read_text("utf-8")
    assert "To avoid Pinned." in card.split("SWAP")[1].split("KEEP")[0]
    assert "can start close combat, and draws no opportunity fire" in card


def test_a_main_count_without_words_has_a_singular_and_a_plural(run, spells):
    assert run.text("swap", "2 onyx", "--game", spells).startswith(
        "Keep your dice: with Umber glass, on balance you are 1/6 of a hit worse off."
    )
    assert game_form(load(spells))["mainCount"] == {"one": "hit", "many": "hits"}


def test_a_missing_die_has_its_article(run, spells):
    assert "The pool needs an onyx die." in run.refusal("swap", "2 arcane_die", "--game", spells)


@pytest.mark.parametrize(("fire", "guessed"), [(0, []), (1, ["green"])])
def test_a_sequence_rests_on_placeholders_only_where_one_attack_does(run, fire, guessed):
    # Green's unknown faces hold only shields, which count only under counter-fire.
    for pool in ("2 green", "2 green then 2 green"):
        assert run.json("swap", pool, "--set", f"counter_fire={fire}")["placeholders"] == guessed
