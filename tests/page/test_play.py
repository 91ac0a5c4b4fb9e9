"""A turn played through the page's calls: each option taken, and only the new dice tapped."""

import pytest

from exactodds.games.file import loading
from exactodds.reports.shapes import SHAPES, signs


class Turn:
    def __init__(self, page, rolled, **set_up):
        self.page = page
        self.question = {"ask": "play", "rolled": rolled.split(), "next": [], **set_up}

    def take(self, option, new=""):
        """The dice that were kept, with "" for each new one."""
        earlier, faces = self.question["next"], new.split()
        asked = {**self.question, "next": [*earlier, option and f"{option} then"]}
        kept = [die["kept"] for die in self.page("nextTable", question=asked)]
        assert kept.count("") == len(faces), kept
        table = ",".join(face or faces.pop(0) for face in kept) if new else ""
        earlier.append(f"{option} then {table}" if option else table)
        return kept

    @property
    def answer(self):
        return self.page.answer(**self.question)

    @property
    def options(self):
        return [option["name"] for option in self.answer.get("options", ())]

    @property
    def rolls_on(self):
        return self.page("rollsOn", question=self.question)


def test_kept_dice_stay_in_place_and_rerolls_run_out(page):
    turn = Turn(page, "2 3 2 4 5", pool="5d6", rerolls="2", goal="straight(result) >= 5")
    assert turn.take(turn.options[0], "4") == ["2", "3", "", "4", "5"]
    assert "33.33%" in turn.answer["lead"][0]
    assert turn.take("keep 4, 4", "1 1 1") == ["", "", "4", "4", ""]
    assert not turn.options
    assert not turn.rolls_on


def test_a_token_spent_on_one_attack_is_gone_for_the_next(page):
    pool = "2 attack + 1 defence then 2 attack"
    first = page("table", question={"ask": "play", "game": "x-wing", "pool": pool})
    assert [die["name"] for die in first] == ["attack"] * 2
    turn = Turn(page, "blank hit", game="x-wing", pool=pool, settings={"lock": "1"})
    assert turn.take("reroll blank", "blank") == ["", "hit"]
    assert not turn.options
    assert turn.take("", "blank") == ["blank", "hit", ""]
    assert turn.take("", "blank crit") == ["", ""]
    assert turn.answer["lead"][0] == "The mean from these dice is 2."
    assert not turn.rolls_on


def test_farkle_names_a_forced_pick_and_tells_a_new_roll_from_the_dice_set_aside(page):
    turn = Turn(page, "two one three", game="farkle", settings={"left": "3", "pot": "9000"})
    assert turn.answer["lead"][0].startswith("Set aside the 1, then bank: ")
    assert turn.answer["marked"] == [0, 2]
    assert turn.take("roll", "one five") == ["", ""]
    assert turn.take("keep 1") == ["one"]
    assert turn.take("roll", "one") == [""]
    turn.take("bank")
    assert "is 9300." in turn.answer["lead"][0].replace(",", "")
    assert not turn.rolls_on


REROLLED = """
format = 3
name = "Once"
symbols = ["hit"]
goal = "hit"
reroll_once = true
dice.red.faces = ["hit", "blank"]
steps = [
    { name = "First", reroll = 1 },
    { name = "Turn", turn = 1, to = "hit", faces = ["blank"] },
    { name = "Second", reroll = 1 },
]
"""


def test_like_faces_that_differ_by_a_reroll_are_two_options(page):
    turn = Turn(page, "blank blank", game=page.game(REROLLED), pool="2 red")
    turn.take("reroll blank", "blank")
    assert turn.options[0] == "turn blank (rerolled)"
    assert "turn blank (not rerolled)" in turn.options
    # One hit is sure, and the other die still has its reroll.
    assert "1.5" in turn.answer["lead"][0]
    turn.take("turn blank (not rerolled)")
    assert turn.options[:1] in ([], ["keep all"])
    assert turn.answer["lead"][0].endswith((" 1.", " 1 on average."))


@pytest.mark.parametrize("name", loading.built_in_names())
def test_each_symbol_of_a_game_has_its_own_look(name):
    looks = [sign.path or sign.text for sign in signs(loading.load(name)).values()]
    assert len(set(looks)) == len(looks)
    assert not any(look.startswith("#") for look in looks)


def test_faces_look_like_what_they_are():
    assert signs(loading.load("blood-bowl"))["pow"].path == SHAPES["burst"].path
    assert [sign.text for sign in signs(loading.load("farkle")).values()] == list("123456")
