"""Format 3's steps: loops, tables of their own, setting dice aside and cards that draw again."""

from fractions import Fraction as F
from functools import cache
from itertools import product
from random import Random

import pytest

import exactodds as eo
from exactodds.games.file.loading import load
from exactodds.games.setup import set_up
from exactodds.games.solving import Run, Task
from tests.games.generated import LOOPS, generated_in_format_3
from tests.games.step_oracle import Oracle, State, toml_of
from tests.oracle import chances

SEEDS = range(2 * len(LOOPS))
COIN = {"format": 3, "symbols": ["hit"], "goal": "hit", "dice": {"coin": {"faces": ["hit", "-"]}}}
# Each turn rolls two dice for the pot, and keeps a single 1 or a pair. With neither, all is lost.
LUCK = {
    "format": 3,
    "symbols": ["one", "two", "three"],
    "goal": "pot",
    "settings": {"pot": 0},
    "dice": {"cube": {"faces": ["one", "two", "three"]}},
    "steps": [
        {
            "name": "Turn",
            "until": "pot == 0 or pot >= 9",
            "optional": True,
            "steps": [
                {"name": "Roll", "reset": ["one", "two", "three", "gain"], "roll": "2 cube"},
                {
                    "keep": "any",
                    "so_that": "two != 1 and three != 1",
                    "set": "gain = 1 + two + three",
                },
                {"set": "pot = pot + gain if gain else 0"},
            ],
        }
    ],
}


@cache
def luck(pot):
    """The worth of rolling on in LUCK, by plain recursion."""
    gains = (3 if a == b != 1 else 1 in (a, b) for a, b in product((1, 2, 3), repeat=2))
    pots = [pot + gain for gain in gains if gain]
    return F(sum(new if new >= 9 else max(new, luck(new)) for new in pots), 9)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_game_agrees_with_brute_force(run, game_file, seed):
    game, pool = generated_in_format_3(seed)
    path, text = game_file(toml_of(game), format=3), " + ".join(pool)
    best = Oracle(game, pool, 3).score()
    assert eo.odds(text, game=path).mean() == eo.play(text, game=path).score == best
    rolled = run.json("odds", text, "--game", path, "--simulate", 200, "--seed", 1)["simulation"]
    assert rolled["p_value"] is None or rolled["p_value"] > 1e-4


@pytest.mark.parametrize("seed", range(len(LOOPS)))
def test_advice_from_the_dice_rolled_agrees_with_brute_force(game_file, seed):
    game, _ = generated_in_format_3(seed)
    faces = Random(seed).choices(game["dice"]["bow"], k=2)
    state = State((), game["settings"], game["decks"]).laid("bow", faces[0]).laid("bow", faces[1])
    rolled = [face or "blank" for face in faces]
    answer = eo.play("2 bow", game=game_file(toml_of(game), format=3), rolled=rolled)
    assert answer.score == Oracle(game, ["bow", "bow"], 3).from_step(0)(state)


def test_a_state_may_recur():
    steps = [{"until": "a != b", "set": ["a = d6", "b = d4"]}]
    # Of the 20 pairs that differ, a is the higher in 14.
    assert eo.odds(game={"format": 3, "goal": "a > b", "steps": steps}).mean() == F(14, 20)


def test_merged_rolls_change_no_figure_and_no_choice():
    setup = set_up(load(LUCK), {})
    task = Task(setup, (), [setup.aim], None)
    merged, whole = Run(task), Run(task, merges=False)
    assert merged.solution.score == whole.solution.score == luck(0)
    assert merged.end == whole.end
    assert merged.program.merged_steps
    assert not whole.program.merged_steps
    assert len(merged.graph.states) < len(whole.graph.states)
    assert all(merged.choice(state) == whole.choice(state) for state in whole.graph.states)


@pytest.mark.parametrize("rolled", ["two, two", "three, three"])
def test_play_is_taken_up_inside_a_loop(rolled):
    assert eo.play(game=LUCK, rolled=rolled, settings={"pot": 2}).score == max(5, luck(5))


def test_play_follows_a_loop_from_roll_to_roll():
    answer = eo.play(game=LUCK, rolled="one, two", next=["three, three"])
    assert answer.score == max(4, luck(4))


def test_play_remembers_which_die_was_rerolled():
    game = COIN | {"reroll_once": True, "steps": [{"reroll": 1, "times": 3}]}
    assert eo.odds("1 coin", game=game).mean() == F(3, 4)
    assert eo.play("2 coin", game=game, rolled="blank, blank", next=["blank, blank"]).score == F(
        1, 2
    )
    assert eo.play("2 coin", game=game, rolled="blank, blank", next=["hit, blank"]).score == F(3, 2)


def test_a_deck_draws_again_while_it_lasts():
    game = COIN | {
        "decks": {"bag": {"cards": {"hit": 2}}},
        "steps": [{"explode": "hit", "dice": "bag"}],
    }
    assert chances(eo.odds("1 bag", game=game)) == {2: 1}


def test_a_face_may_take_a_symbol_away():
    game = COIN | {"dice": {"fate": {"faces": ["hit", "-1 hit", "blank"]}}}
    assert chances(eo.odds("4 fate", game=game)) == chances(eo.odds("4dF"))


@pytest.mark.parametrize(
    ("until", "goal", "problem"),
    [
        ("face == 7", "face", "this loop never ends"),
        ("face == 6", "turns", "turns grows without bound"),
        ("face == 6 and turns > 1 and total > 3", "turns", "different values"),
    ],
)
def test_a_loop_with_no_end_or_no_bound_is_refused(run, game_file, until, goal, problem):
    text = f"""goal = "{goal}"
        [[steps]]
        reset = ["turns", "total"]
        [[steps]]
        name = "Wait"
        until = "{until}"
        set = ["face = d6", "turns = turns + 1", "total = total + face"]"""
    message = " ".join(run.refusal("odds", "--game", game_file(text, format=3)).split())
    assert all(part in message for part in ("(Wait)", problem, "times = 20"))


def test_a_capped_count_of_turns_is_exact():
    loop = {"until": "d6 == 6", "set": "turns = min(turns + 1, 3)"}
    game = {"format": 3, "goal": "turns", "steps": [{"reset": "turns"}, loop]}
    assert chances(eo.odds(game=game)) == {1: F(1, 6), 2: F(5, 36), 3: F(25, 36)}


@pytest.mark.parametrize(("format", "mean"), [(None, F(3, 4)), (2, F(3, 4)), (3, 1)])
def test_the_turns_of_an_older_loop_share_one_table(format, mean):
    game = COIN | {"format": format, "steps": [{"times": 2, "roll": "1 coin"}, {"keep": 1}]}
    assert eo.odds("0 coin", game=game).mean() == mean


@pytest.mark.parametrize(("format", "mean"), [(2, F(2, 3)), (3, 1)])
def test_the_cards_of_an_older_file_do_not_explode(format, mean):
    bag = {"bag": {"cards": {"hit": 2, "blank": 1}}}
    game = COIN | {"format": format, "decks": bag, "steps": [{"explode": "hit"}]}
    assert eo.odds("1 bag", game=game).mean() == mean


def test_an_older_file_is_told_which_format_has_a_key():
    with pytest.raises(eo.ExactOddsError, match="until needs format 3"):
        eo.load_game({"steps": [{"until": "a", "set": "a = d2 - 1"}]})


def test_a_symbol_named_for_a_number_may_be_typed_as_that_number():
    answer = eo.play(game=LUCK, rolled="1, 1", next=["keep 1 then 3 3"])
    assert answer.score == max(4, luck(4))


def test_a_loop_with_a_choice_and_endless_explosions_is_bounded():
    dice = {"coin": {"faces": ["hit", "blank"]}, "die": {"faces": ["six", "blank"]}}
    turn = {"reset": ["hit", "six"], "roll": "1 coin + 1 die", "explode": "six"}
    loop = {**turn, "until": "hit", "steps": [{"reroll": 1, "dice": "coin"}]}
    game = {"format": 3, "symbols": ["hit", "six"], "goal": "six >= 2", "dice": dice}
    with pytest.warns(UserWarning, match="Bounded"):
        roll = eo.odds(game=game | {"steps": [loop]})
    # With two sixes a turn is the last 3 times in 4; with fewer, the player makes it 1 in 4.
    ending = F(1, 4) * F(3, 4), F(3, 4) * F(1, 4)
    assert abs(roll.mean() - ending[0] / sum(ending)) <= roll.cutoff.beyond < F(1, 10**6)
