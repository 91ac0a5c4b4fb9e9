"""`swap` and its card in a game with choices, where what is played for changes the chances."""

import csv
from fractions import Fraction as F
from itertools import combinations_with_replacement

import pytest

import exactodds as eo

# Play for the goal rerolls Lucky's hit, in the hope of a gem.
GAME = """
symbols = ["hit", "gem"]
goal = "hit + 3 * gem"
dice.plain.faces = ["hit", "hit", "hit", "blank", "blank", "blank"]
steps = [{ reroll = 1 }]
[dice.lucky]
replaces = "plain"
effect = "gem"
"""
FACES = 'faces = ["hit", "hit", "hit", "hit", "gem", "gem"]'


@pytest.fixture
def game(game_file):
    return game_file(GAME + FACES, format=3)


def test_the_chance_of_a_need_is_with_play_for_that_need(run, game):
    answer = run.json("swap", "1 plain", "--game", game)
    chances = [F(option["at_least"][0]["probability"]) for option in answer["options"]]
    # To miss, a die must fail twice.
    assert chances == [1 - F(1, 2) ** 2, 1 - F(1, 3) ** 2]
    assert not any(line.startswith("Keep your dice") for line in answer["summary"])
    assert "with each choice still made for the goal" in answer["summary"][1]


def test_a_need_that_only_other_play_can_meet_is_listed(run, game_file):
    steps = 'steps = [{ choose = { loot = { add = "gem" }, strike = { add = "hit" } } }]'
    game = game_file(GAME.replace("steps = [{ reroll = 1 }]", steps) + FACES, format=3)
    keep, lucky = run.json("swap", "1 plain", "--game", game)["options"]
    assert [F(row["probability"]) for row in keep["at_least"]] == [1, F(1, 2)]
    assert [F(row["probability"]) for row in lucky["at_least"]] == [1, F(2, 3)]


def test_the_card_plays_for_each_need(run, game, tmp_path):
    run.text("tables", "--game", game, "--only", "swap", "--out", tmp_path / "cards")
    with (tmp_path / "cards" / "swap.csv").open(encoding="utf-8-sig") as file:
        row = next(
            r for r in csv.DictReader(file) if (r["pool"], r["option"]) == ("3 plain", "lucky")
        )
    # All three dice miss, and then Lucky misses again.
    assert F(row["at_least_1_exact"].lstrip("'")) == 1 - F(1, 2) ** 2 * F(1, 3) ** 2
    swap, keep = (
        (tmp_path / "cards" / "swap.html").read_text("utf-8").split("SWAP")[1].split("KEEP")
    )
    assert "nothing matters more than hits" in swap
    assert "nothing matters more than hits" not in keep


@pytest.mark.parametrize("pool", ["2 plain", "1 plain then 1 plain"])
def test_the_ranges_are_those_of_a_game_for_each_layout(game_file, pool):
    paid = GAME.replace("steps = [{ ", 'settings.luck = 1\nsteps = [{ spend = "luck", ')
    could_be = ["blank", "hit", "gem"]
    draft = f'faces = ["gem", "hit"]\nplaceholder = ["hit", "hit"]\ncould_be = {could_be}'
    evens = [
        eo.swap(
            pool, game=game_file(f"{paid}faces = {['gem', 'hit', *faces]}", format=3)
        ).break_even
        for faces in combinations_with_replacement(could_be, 2)
    ]
    ranges = eo.swap(pool, game=game_file(paid + draft, format=3)).break_even_range
    assert ranges == {
        die: (min(e[die] for e in evens), max(e[die] for e in evens)) for die in ranges
    }
    assert all(least < most for least, most in ranges.values())
    assert ranges
