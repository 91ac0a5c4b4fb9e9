"""What a swap answer tells a player, against every roll listed by hand."""

import pickle
from fractions import Fraction as F
from itertools import product

import pytest

import exactodds as eo
from tests.swap.test_swap import KNOWN, SPECIAL, results

PLACEHOLDER = {"red": ["S", "S", "D", ""], "black": ["SD", "", "", ""], "green": ["", ""]}
STEADY = """
    symbols = ["hit", "aim"]
    goal = "hit + aim"
    main_count = { of = "hit", one = "injury", many = "injuries" }
    shown = [{ title = "Aims", of = "aim" }, { title = "Never", of = "hit", if = "range > 5" }]
    settings.range = { default = 2, title = "Range", words = { other = "it is {} away" } }
    settings.wind = 1
    dice.wild = { faces = ["3 hit", "blank"] }
    dice.steady = { replaces = "wild", effect = "aim", faces = ["hit"] }
"""


def rolls(colours, option, settings):
    dice, waiting = [], option.split("+")
    for colour in colours:
        name = SPECIAL[colour] if SPECIAL[colour] in waiting else colour
        waiting = [each for each in waiting if each != name]
        dice.append(KNOWN[name] + PLACEHOLDER[colour])
    return [results(faces, **settings) for faces in product(*dice)]


def share(events):
    events = list(events)
    return F(sum(events), len(events))


@pytest.mark.parametrize(
    ("colours", "settings"),
    [
        (["black"] * 3, {"second_target": 1}),
        (["red"] * 3, {"counter_fire": 2}),
        (["red", "red", "black"], {"counter_fire": 1, "strikes_per_hit": 2}),
        (["black", "green", "green"], {"counter_fire": 1, "units": 2}),
    ],
)
def test_the_chances_match_every_roll(run, colours, settings):
    flags = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    options = run.json("swap", " + ".join(colours), *flags)["options"]
    every = {option["name"]: rolls(colours, option["name"], settings) for option in options}
    top = max(roll["hits"] for each in every.values() for roll in each)
    for option in options:
        own = every[option["name"]]
        assert {row["need"]: F(row["probability"]) for row in option["at_least"]} == {
            need: share(roll["hits"] >= need for roll in own) for need in range(1, top + 1)
        }
        pinned = [roll["steps"] > settings.get("units", 1) for roll in own]
        acts = [roll["acts_again"] for roll in own]
        expected = {
            "Act again": share(acts),
            "Action'd": share(not (a or p) for a, p in zip(acts, pinned, strict=True)),
            "Pinned": share(pinned),
        }
        shown = {row["title"]: F(row["value"]) for row in option["shown"]}
        assert shown == (expected if "counter_fire" in settings else {})


def test_a_swap_that_wins_on_average_says_when_to_keep(run):
    text = run.text("swap", "3 black", "--set", "second_target=1")
    assert text.startswith(
        "Swap in Suppression for a black die: on balance you are 1/6 of a hit better off."
    )
    assert (
        "Keep your dice if all that matters is getting 2 or more hits: the chance of at least 2 is "
        "62.50% (5/8), against 58.33% (7/12) with Suppression."
    ) in text
    assert "Keeping your dice gives no better chance" in run.text("swap", "2 green")


def test_the_advice_for_a_need_is_what_asking_for_that_need_gives(run):
    question = ["swap", "1 black + 2 green", "--set", "second_target=1"]
    said = "Keep your black dice, and swap in only Shoot & Scoot, if all that matters is getting 2"
    assert said in run.text(*question)
    assert run.json(*question, "--need", "2")["advice"] == "scoot"


def test_need(run):
    verdict = eo.swap("3 black", need=2)
    assert verdict.scores == {"keep": F(5, 8), "suppression": F(7, 12)}
    assert eo.render(pickle.loads(pickle.dumps(verdict))) == eo.render(verdict)
    assert run.text("swap", "3 black", "--need", "2").startswith(
        "Keep your dice: with Suppression, the chance of at least 2 hits falls from 62.50% (5/8)"
    )
    assert "Give either it or --goal" in run.refusal("swap", "3 red", "--need=2", "--goal=hits")
    assert run.text("swap", "1 red", "--need=3").startswith("No option can get 3 hits")
    for need in (0, F(3, 2), "2"):
        with pytest.raises(eo.ExactOddsError, match="need"):
            eo.swap("3 black", need=need)


def test_a_large_pool_lists_the_numbers_around_the_need(run):
    rows = run.json("swap", "60 green", "--need", "30")["options"][0]["at_least"]
    assert [row["need"] for row in rows] == list(range(21, 41))
    text = run.text("swap", "60 green")
    assert "for other numbers, give --need" in text
    assert "gives no better chance" not in text


def test_the_game_files_names_and_the_layouts_wait_for_explain(run):
    question = ["swap", "2 red + 1 black", "--set", "second_target=2", "--set", "strikes_per_hit=2"]
    plain, explained = run.text(*question), run.text(*question, "--explain")
    assert "gains nothing, as the other unit is too well armoured" in plain
    for detail in ("second_hits", "second_target", "Over every layout"):
        assert detail in explained
        assert detail not in plain
    assert "Over every layout" in run.text("swap", "1 black + 2 green", "--set", "counter_fire=2")


def test_another_game_is_answered_in_its_own_words(run, game_file):
    path = game_file(STEADY)
    text = run.text("swap", "1 wild", "--game", path)
    assert text.startswith("Keep your dice: with Steady, on balance you are 1/2 of an injury worse")
    assert "Swap in Steady if all that matters is getting 1 injury" in text
    assert "Situation: it is 2 away; wind is 1" in text
    assert "Aims" in text
    assert "Never" not in text
    assert eo.swap("1 wild", game=path, need=1).scores == {"keep": F(1, 2), "steady": 1}


def test_help_lists_the_settings_of_the_game(run, game_file):
    assert "second_target=0" in run.text("swap", "--help")
    own = run.text("swap", "--help", "--game", game_file(STEADY))
    assert "range=2" in own
    assert "second_target=0" not in own


def test_a_price_that_holds_the_effect_says_so(game_file):
    game = game_file("""symbols = ["hit", "burn"]
goal = "damage"
dice.plain.faces = ["hit", "blank"]
dice.flame = { replaces = "plain", effect = "burn", faces = ["burn", "blank"] }
results.damage = "hit + 2 * burn"
""")
    text = eo.render(eo.swap("1 plain", game=game))
    assert "adds 1/2 damage with that included. It pays if" in text
