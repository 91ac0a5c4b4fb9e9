"""The keys that put a game in the player's words, and pools typed with no game."""

from fractions import Fraction as F

import pytest

import exactodds as eo
from exactodds.games.file.loading import load

EXTENDS = 'extends = "armageddon-war"\n'


def test_faces_in_letters_are_the_faces_in_words(game_file):
    short = load(
        game_file(
            EXTENDS
            + """
            dice.red.faces = ["SS", "ssd", "S", "1S", "D", "-"]
            dice.readiness.faces = ["S*", "SDR", "S", "strike", "D", "-"]
            dice.suppression.changes = [{ from = "2S", to = "S*" }, { from = "SD", to = "S D *" }]
            """
        )
    )
    for name, die in load("armageddon-war").dice.items():
        assert short.dice[name].faces == die.faces


def test_a_symbols_name_comes_before_letters(game_file):
    path = game_file(
        EXTENDS + 'symbols = ["sd"]\ndice.red = { sides = 2, faces = ["SD", "DS"] }\n'
        'dice.readiness = { sides = 1, faces = ["S*"] }'
    )
    assert [str(face) for face in load(path).dice["red"].faces] == ["sd", "shield strike"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('dice.red.faces = ["SX"]', "in letters: S strike, D shield"),
        ('dice.red.faces = ["S*"]', "is for a special die"),
        ('letters.strike = "ST"', "one letter"),
        ('letters = { strike = "X", move = "x" }', "are both X"),
        ('letters.strik = "X"', "Did you mean 'strike'"),
        ('main_count = { of = "hit_s" }', "Did you mean 'hits'"),
        ('main_count = { one = "hit" }', "main_count: .* of"),
        ('shown = ["pinned"]', "shown, item 1: expected a table"),
        ('shown = [{ title = "X", of = "pined" }]', "Did you mean 'pinned'"),
        ('shown = [{ title = "X", of = "hits", if = "hits" }]', "Unknown setting 'hits'"),
        ('shown = [{ title = "X", of = "hits", if = "d6" }]', "cannot hold dice"),
        ('settings.units.words = { two = "a pair" }', "Give a number or 'other'"),
    ],
)
def test_a_bad_key_is_named(game_file, text, message):
    with pytest.raises(eo.ExactOddsError, match=message):
        load(game_file(EXTENDS + text))


@pytest.mark.parametrize("own", ["settings.pinned = 3", 'results.pinned = "3"'])
def test_a_files_own_pinned_leaves_the_chance_to_be_pinned_alone(run, game_file, own):
    path = game_file(EXTENDS + own)
    assert eo.odds("1 red", game=path, of="pinned + strike").mean() == 4
    keep = run.json("swap", "1 red", "--game", path, "--set", "counter_fire=1")["options"][0]
    # Two of red's six faces have a shield.
    assert keep["shown"][2] == {"title": "Pinned", "value": "1/3"}


def test_a_built_in_game_is_known_by_its_dice(run):
    # A red die averages one strike, and a black die two thirds.
    assert eo.odds("2 red + 1 black", of="hits").mean() == F(8, 3)
    assert eo.odds("red and black dice", of="hits").mean() == F(5, 3)
    assert "in X-Wing" in run.text("odds", "3 attack + 2 defence")
    grid = run.json("odds", "n red", "--of", "hits", "--set", "n=1..2")
    assert [cell["mean"] for cell in grid["cells"]] == ["1", "2"]
    assert "Did you mean 'black'" in run.refusal("odds", "2 red + 1 blak")
    assert "not a legal pool" in run.refusal("odds", "1 red + 1 green")


def test_notation_comes_before_a_games_dice():
    assert eo.odds("red + black", settings={"red": 1, "black": 2}).mean() == 3


def test_a_figure_that_a_file_leaves_undefined_does_not_stop_a_swap(game_file):
    path = game_file('extends = "armageddon-war"\n[results]\nsteps = "1 // shield"\n')
    verdict = eo.swap("3 black", game=path, goal="hits", settings={"counter_fire": 1})
    assert verdict.scores["keep"] == 2


def test_a_tie_that_raises_the_chance_to_be_pinned_is_not_called_free(run):
    lead = run.text("swap", "3 green", "--set", "counter_fire=1").splitlines()[0]
    # Any shield pins. Green has one face with shields and Shoot & Scoot two: 1 - (5/6)^2 (4/6).
    assert (
        "keep your dice: the chance of Pinned falls from 53.70% (29/54) to 42.13% (91/216)" in lead
    )
    assert "free" not in lead
