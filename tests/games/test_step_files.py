"""Steps are read, checked, shown and inherited. Playing them is tested elsewhere."""

import re
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

import exactodds as eo
from exactodds.core.reach import Reach
from exactodds.games.file.loading import built_in_names, load
from exactodds.games.file.spans import span_of
from exactodds.games.steps import Price, every_step
from exactodds.notation.function import function_of
from exactodds.notation.parser import parse
from exactodds.reports.step_words import step_lines
from tests.oracle import ROOT

FORMAT_2 = ROOT / "tests" / "cases" / "format-2.toml"
GAME = """
symbols = ["hit", "crit", "block", "pierce"]
settings = { aims = { default = 1, min = 0, max = 2 }, range = { default = 1, min = 1 } }
dice.bow.faces = ["hit", "crit", "blank"]
dice.guard.faces = ["block", "blank"]
decks.orders.cards = { hit = 2 }
"""


@pytest.fixture
def game_with(game_file):
    def game(steps, rest=""):
        return load(game_file(f"{GAME}steps = [{steps}]\n{rest}", format=2))

    return game


REFUSED = {
    # Read before it is set
    '{set = "a = a + 1"}': "item 1: set a: 'a' is read before it is set",
    '{if = "a", add = "hit"}, {name = "Late", set = "a = 1"}': "set, in steps, item 2 (Late).",
    '{spend = "a", set = "a = 1"}': "spend: 'a' is read before",
    '{if = "hit", set = "a = 1"}, {roll = "(a) bow"}': "item 2: roll: 'a' may have no value",
    '{times = "aims", set = "a = 1"}, {reroll = "a"}': "reroll: 'a' may have no value",
    '{spend = "aims", set = "a = 1"}, {set = "b = a"}': "'a' may have no value",
    '{optional = true, set = "a = 1"}, {set = "b = a"}': "'a' may have no value",
    '{reroll = 1, set = "a = 1"}, {set = "b = a"}': "'a' may have no value",
    '{choose = {x = {set = "a = 1"}, y = {}}}, {set = "b = a"}': "'a' may have no value",
    '{choose = {x = {if = "hit", set = "a = 1"}}}, {set = "b = a"}': "'a' may have no value",
    '{choose = {x = {set = "a = 1"}, y = {set = "b = a"}}}': "option 'y': set b: 'a' may have no",
    # Never applies
    '{if = "aims > 2", add = "hit"}': "never holds (aims is 0 to 2)",
    '{if = "aims == 1 and aims == 2", add = "hit"}': "never holds",
    '{if = "range < 1 or hit < 0", add = "hit"}': "never holds",
    '{if = "d6 > 6", add = "hit"}': "never holds",
    '{if = "pierce", add = "hit"}, {add = "pierce"}': "nothing before it gives pierce",
    '{if = "block", add = "hit"}, {roll_pool = ["guard"]}': "nothing before it gives block",
    '{times = 0, add = "hit"}': "times = 0 is always 0",
    "{reroll = 0}": "reroll = 0 is always 0",
    '{roll = "0 bow"}': "is always no dice",
    '{reroll = 1, dice = "bow", faces = "block"}': "from among these: blank, crit, hit",
    '{explode = "2 crit"}': "no die that it may touch shows '2 crit'",
    '{reroll = 1, dice = "guard"}, {roll_pool = "guard"}': "not rolled until steps, item 2",
    '{spend = "3 aims", add = "hit"}': "no more than 2",
    '{spend = "pierce", add = "hit"}': "no more than 0",
    '{set = "a = 1"}, {spend = "2 a", add = "hit"}': "no more than 1",
    '{turn = 1, faces = "hit", to = "hit"}': "to the same face",
    '{name = "Idle", times = 2}': "item 1 (Idle): this does nothing",
    '{add = "blank"}': "adds nothing",
    "{choose = {}}": "choose is empty",
    '{explode = ["block", "blank"]}': "never ends, as every face of guard explodes",
    # Keys
    '{reroll = 1, to = "hit"}': "'to' means nothing without turn",
    "{turn = 1}": "'turn' means nothing without to",
    "{reroll = 1, depth = 1}": "'depth' means nothing",
    "{keep = 1, forced = true}": "'forced' means nothing",
    '{by = "opponent", steps = [{reroll = 1}]}': "there is no choice here",
    '{by = "enemy", reroll = 1}': "by: Unknown side 'enemy'",
    '{reroll = 1, roll = "bow"}': "reroll and roll cannot share a step",
    "{rerol = 1}": "Did you mean 'reroll'?",
    "{reroll = true}": "reroll: expected a whole number",
    "{reroll = -1}": "give a whole number above 0",
    '{keep = "all"}': "give the number of dice that stay",
    '{roll = "2d6"}': "To roll numbered dice, use set",
    '{set = "hit == 1"}': "does not set a name",
    '{spend = "hit + 1"}': "is not a price",
    "3": "item 1: expected a table",
    "{steps = [" * 5 + '{add = "hit"}' + "]}" * 5: "at most 5 deep",
    # Names
    '{set = "bow = 1"}': "'bow' is already in dice",
    '{set = "d6 = 1"}': "cannot be a name",
    '{name = "A", add = "hit"}, {name = "a", add = "hit"}': "also the name of steps, item 1 (A)",
    '{choose = {x = {name = "X"}}}': "an option is named by its key",
    '{spend = "aims", choose = {pass = {}}}': "can already pass",
    '{roll_pool = "guard"}, {roll_pool = "guard"}': "already rolled by steps, item 1",
}


@pytest.mark.parametrize("steps", REFUSED)
def test_a_bad_step_is_refused_with_its_file_and_place(game_with, steps):
    with pytest.raises(eo.ExactOddsError, match=r"game\.toml: steps, item \d") as refusal:
        game_with(steps)
    assert REFUSED[steps] in str(refusal.value)


@pytest.mark.parametrize(
    "steps",
    [
        '{if = "hit", set = ["a = 1", "hit = a"], steps = [{reroll = "a"}]}',
        '{choose = {x = {set = "a = 1"}, y = {if = "hit", set = "a = 2"}}}, {reroll = "a"}',
        '{keep = 1, set = "a = 1"}, {reroll = "a"}',
        '{set = "aims = aims + 1"}, {if = "aims > 2", spend = "3 aims", add = "hit"}',
        '{times = 2, steps = [{if = "pierce", add = "hit"}, {add = "pierce"}]}',
        '{set = "a = 0"}, {times = 3, steps = [{spend = "2 a"}, {set = "a = a + 1"}]}',
        '{spend = "range"}, {if = "range < 1", add = "hit"}',
        '{turn = 1, to = "pierce"}, {reroll = 1, faces = "pierce"}',
        '{roll = "guard"}, {reroll = 1, dice = "guard"}, {roll_pool = "guard"}',
        '{explode = ["block", "blank"], depth = 2}',
        '{if = false, reroll = 0}, {name = "Off", if = false}',
    ],
)
def test_what_could_apply_loads(game_with, steps):
    assert game_with(steps).steps


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        ('results.r = "a"', "results.r"),
        ('goal = "a"', "goal"),
        ('outcomes.Won = "a"', "outcomes.'Won'"),
        ('priced_in = "a"', "priced_in"),
        ('shown = [{title = "A", of = "a"}]', "shown, item 1"),
    ],
)
def test_the_end_reads_only_what_is_certain(game_with, rest, place):
    with pytest.raises(eo.ExactOddsError, match=f"{place}: 'a' may have no value"):
        game_with('{if = "hit", set = "a = 1"}', rest)
    assert game_with('{set = "a = 1"}', rest).variables == ("a",)


def test_a_step_reads_a_result_as_it_stands(game_with):
    with pytest.raises(eo.ExactOddsError, match="the result r: 'a' is read before"):
        game_with('{reroll = "r"}, {set = "a = 1"}', 'results = {r = "s", s = "a"}')
    with pytest.raises(eo.ExactOddsError, match="the result r: it rolls dice"):
        game_with('{reroll = "r"}', 'results = {r = "s", s = "d3"}')


def test_steps_need_format_2(game_file):
    with pytest.raises(eo.ExactOddsError, match="steps need format 2"):
        load(game_file("[[steps]]\nreroll = 1"))


def test_names_are_spelt_as_the_game_spells_them(game_with):
    steps = '{Steps = [{Choose = {X = {Spend = "2 Hits", ROLL = "(Crits) Bows"}}}]}'
    game = game_with(steps, 'outcomes."All Down" = "hit"')
    *_, choose, spend, roll = every_step(game.steps)
    (option,) = choose.options
    assert (spend.price, roll.dice) == (Price("hit", 2), (("bow", parse("crit")),))
    assert option.place == "steps, item 1, steps, item 1, option 'x'"
    assert list(game.outcomes) == ["All Down"]


def test_a_span_holds_every_value():
    random = Random(0)

    def expression(depth):
        if not depth:
            return random.choice(["a", "b", "0", "1", "-2"])
        signs = ["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or"]
        shapes = [f"({{}} {sign} {{}})" for sign in signs]
        shapes += ["max({}, {})", "min({}, {})", "(not {})", "abs({})", "({} if {} else {})"]
        return random.choice(shapes).format(*(expression(depth - 1) for _ in range(3)))

    for _ in range(300):
        node = parse(expression(random.randint(1, 3)))
        span = span_of(node, {"a": Reach(-1, 2), "b": Reach(0)}.get)
        values = map(function_of(node, ["a", "b"]), product(range(-1, 3), [0, 1, 2, 50]))
        assert all(span.least <= value <= span.most for value in values)


def test_a_step_replaces_the_one_of_its_name(game_file):
    steps = """steps = [
        {name = "Last", add = "hit"}, {name = "focus", if = false},
        {name = "step 4.1", add = "crit"}
    ]"""
    text = f'extends = "{FORMAT_2.as_posix()}"\n{steps}\noutcomes.Won = "damage"'
    game = load(game_file(text, format=2))
    lines = list(step_lines(game.steps))
    assert lines[2] == ("Step 3 (focus)", "Switched off.")
    assert lines[4] == ("Step 4.1", "Add crit.")
    assert lines[-1] == ("Step 9 (Last)", "Add hit.")
    assert game.steps[-1].place == "steps, item 1 (Last)"
    assert game.steps[0].place.endswith("format-2.toml, steps, item 1 (Steady)")
    assert list(game.outcomes) == ["Won"]


def test_a_files_own_dice_may_leave_an_inherited_step_idle(game_file):
    game = load(game_file(f'extends = "{FORMAT_2.as_posix()}"\ndice.blade.faces = ["hit"]'))
    assert len(game.steps) == 8


def test_a_format_1_file_may_use_the_names_that_x_wing_gained(game_file):
    text = """extends = "x-wing"
        symbols = ["lock"]
        goal = "critical_damage + lock * evade_tokens"
        settings.evade_token = 1
        dice.sniper = { replaces = "attack", faces = ["crit lock", "hit", "blank"] }
        dice.defence.faces = ["evade"]"""
    # As release 1.0.0 gives them.
    scores = {"keep": F(131, 512), "sniper": F(71, 96)}
    assert eo.swap("3 attack + 1 defence", game=game_file(text)).scores == scores


def test_the_steps_are_shown_in_words(run):
    shown = run("games", "show", str(FORMAT_2), COLUMNS="200").stdout
    assert "Step 3 (Focus): You may spend 1 focus to turn 1 die showing blank to hit." in shown
    assert "The opponent must keep 1 guard die and remove the other guard dice." in shown
    data = run.json("games", "show", str(FORMAT_2))
    power = {"name": "power", "does": "Add hit.", "options": [], "steps": []}
    assert data["steps"][3]["steps"][0]["options"][0] == power
    assert data["outcomes"][0] == {"title": "Routed", "if": "damage >= 2"}


@pytest.mark.parametrize("source", [str(FORMAT_2), *built_in_names()])
def test_a_new_file_has_the_same_steps_as_written_and_uncommented(run, tmp_path, source):
    def rules(game):
        settings = {name: each.default for name, each in game.settings.items()}
        return list(step_lines(game.steps)), game.outcomes, settings

    file = tmp_path / "mine.toml"
    run("games", "new", str(file), "--from", source)
    assert rules(load(file)) == rules(load(source))
    file.write_text(re.sub(r"(?m)^# ", "", file.read_text("utf-8")), "utf-8")
    assert rules(load(file)) == rules(load(source))
    assert not any(rule.place.startswith("in ") for rule in load(file).steps)
