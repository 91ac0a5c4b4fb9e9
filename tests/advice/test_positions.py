"""The position as a value: where play stands, what follows it, and what is asked for."""

import pickle
import re
from fractions import Fraction as F
from functools import cache
from itertools import product
from random import Random

import pytest

import exactodds as eo
from tests.games.generated import STEPS, generated
from tests.games.step_oracle import SYMBOLS, Oracle, toml_of
from tests.oracle import ROOT

VOLLEY, PIG, PAID = (ROOT / "tests/cases" / f"{n}.toml" for n in ("volley", "pig", "paid-token"))
BLOCK = ["--game", "blood-bowl", "--set", "attacker_strength=4", "--set", "team_reroll=1"]
STRAIGHT = ["5d6", "--rerolls", 2, "--goal", "straight(result) == 5", "--rolled", "2,3,4,5,5"]
SHOT = ["3 attack + 2 defence", "--game", "x-wing"]
LOCKED = [*SHOT, "--set", "lock=1", "--goal", "damage + lock"]
FOCUSED = [*SHOT, "--set", "attacker_focus=1", "--goal", "damage + attacker_focus"]
COUNTED = ["3d6", "--rerolls", 2, "--goal", "count(result >= 4)", "--rolled", "1,2,6"]
BOWS = ["3 bow", "--game", VOLLEY]


@pytest.mark.parametrize(
    ("arguments", "score", "advice"),
    [
        (["1 a", "--game", PAID, "--rolled", "blank", "--step", "Second"], "1", None),
        ([*BOWS, "--rolled", "hit, surge, blank, blank, blank"], "2", None),
        ([*BLOCK, "--rolled", "skull,both_down", "--next", "skull,push"], "0", "keep push"),
        ([*BLOCK, "--rolled", "push,push", "--next", "push,push"], "0", None),
        ([*BLOCK, "--rolled", "pow,push", "--next", "reroll all then skull,skull"], "-2", None),
        ([*STRAIGHT, "--next", "2,3,4,5,3"], "1/3", "keep 2, 3, 4, 5"),
        ([*STRAIGHT, "--next", "2,3,4,5,3", "--next", "2,3,4,5,6"], "1", None),
        ([*STRAIGHT, "--next", "reroll 2 3 5 then 1,1,3,4,5"], "1/6", "keep 1, 3, 4, 5"),
        ([*STRAIGHT, "--next", "keep all"], "0", None),
        ([*STRAIGHT, "--next", "2,3,4,5,6", "--next", "2,3,4,5,6"], "1", None),
        ([*COUNTED, "--next", "reroll 2 then 1,6,6"], "5/2", "keep 6, 6"),
        ([*COUNTED, "--next", "keep 1, 6 then 1,6,6"], "5/2", "keep 6, 6"),
        (["3dF", "--rerolls", 1, "--rolled", "+ - +", "--next", "keep + + then + + 0"], "2", None),
        (["d6+d8", "--rerolls", 1, "--rolled", "5,5", "--next", "keep 5 then 2,5"], "7", None),
        ([*LOCKED, "--rolled", "hit,hit,blank,blank,evade,lock=1"], "2", None),
        ([*LOCKED, "--rolled", "hit,hit,blank,blank,evade,lock=0"], "1", None),
        ([*LOCKED, "--rolled", "hit,hit,blank", "--next", "hit,hit,blank,blank,evade"], "2", None),
        # Two hits meet two guards that block half the time, and one block is pierced.
        ([*BOWS, "--rolled", "surge,surge,hit", "--next", "pass then precision"], "7/4", "power"),
        (
            [*FOCUSED, "--rolled", "hit,attack_focus,blank"],
            "89/64",
            "pass",
        ),
    ],
)
def test_a_position_has_its_score_and_advice(run, arguments, score, advice):
    answer = run.json("play", *arguments)
    assert (answer["score"], answer.get("advice")) == (score, advice)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([*BLOCK, "--step", "Team reroll"], "depends on the dice"),
        ([*LOCKED, "--rolled", "hit,hit,blank,blank,evade"], "depends on lock"),
        ([*BOWS, "--rolled", "hit,surge,blank", "--step", "Guard"], "depends on"),
        ([*BOWS, "--set", "aims=2", "--rolled", "hit,blank,blank", "--step", "Aim"], "aim_turns"),
        ([*BOWS, "--rolled", "hit,blank,blank,aim_turns_left=1/2"], "must be a whole number"),
        ([*BOWS, "--rolled", "hit,blank,blank,aims=2"], "Give it with --set"),
        ([*LOCKED, "--rolled", "hit,hit,blank,lock=x"], "a value as in lock=1"),
        ([*COUNTED, "--next", "4,4,5"], "cannot show that after you keep 6"),
        ([*COUNTED, "--up-to", 1, "--next", "reroll 1, 2 then 4,4,6"], "is no option here"),
        (["3d6", "--rerolls", 1, "--next", "keep 1 then 1,2,3"], "no dice are rolled yet"),
        ([*STRAIGHT, "--next", "1,1,3,4,5"], "If you chose otherwise"),
        ([*STRAIGHT, "--next", "keep 6 then 1,1,3,4,6"], "is no option here"),
        ([*STRAIGHT, *["--next", "2,3,4,5,5"] * 3], "no reroll is left"),
        ([*BLOCK, "--rolled", "pow,push", "--next", "skull,skull"], "If you chose otherwise"),
        ([*BLOCK, "--rolled", "push,push", "--next", "pow,pow,pow"], "--next gives 3 faces"),
        ([*BLOCK, "--rolled", "keep all then pow"], "goes in --next"),
        ([*BLOCK, "--rolled", "pow,push,team_rerol=0"], "Did you mean 'team_reroll'"),
    ],
)
def test_nothing_is_guessed(run, arguments, said):
    assert said in " ".join(run.refusal("play", *arguments).split())


def test_a_later_turn_is_the_same_position_however_it_is_given():
    aims = {"game": VOLLEY, "settings": {"aims": 2}}
    followed = eo.play("3 bow", rolled="hit,blank,blank", next="hit,blank,blank", **aims)
    told = eo.play("3 bow", rolled="hit,blank,blank,aim_turns_left=1", step="Aim", **aims)
    assert followed == told == eo.play("3 bow", game=VOLLEY, rolled="hit,blank,blank")
    assert pickle.loads(pickle.dumps(followed)) == followed


ONE_IN_THREE = 'symbols = ["hit"]\ngoal = "hit"\ndice.a.faces = ["hit", "blank", "blank"]\n'


@pytest.mark.parametrize("more", ["", ", { add = 'hit' }"])
@pytest.mark.parametrize("step", [None, "Aim"])
@pytest.mark.parametrize("left", range(6))
def test_the_turns_that_are_given_are_the_turns_that_are_played(game_file, more, step, left):
    steps = f"steps = [{{ name = 'Aim', times = 3, reroll = 1 }}{more}]"
    asked = {"game": game_file(ONE_IN_THREE + steps, format=3), "step": step if left else None}
    best = eo.play("1 a", rolled=f"blank, aim_turns_left={left}", **asked)
    assert best.score == 1 - F(2, 3) ** left + bool(more)


def test_each_loop_of_one_step_has_its_own_name(game_file):
    steps = "steps = [{ name = 'Aim', times = 2, choose.x = { times = 3, reroll = 1 }, choose.y = {"
    game = game_file(ONE_IN_THREE + steps + " set = 'hit = 0' } }]", format=3)
    for outer, inner in product((1, 2), (1, 2, 3)):
        rolled = f"blank, aim_turns_left={outer}, aim_2_turns_left={inner}"
        rerolls = inner + 3 * (outer - 1)
        assert eo.play("1 a", game=game, rolled=rolled).score == 1 - F(2, 3) ** rerolls


def test_a_step_of_free_rerolls_asks_for_its_turns(run, game_file):
    game = ["play", "8 a", "--game", game_file(ONE_IN_THREE, format=3), "--rerolls", 2]
    said = run.refusal(*game, "--step", "reroll", "--rolled", "blank," * 8)
    assert "depends on reroll_turns_left" in said


def test_to_keep_the_only_die_is_no_choice(run):
    answer = run.json("play", "--game", "blood-bowl", "--rolled", "pow")
    assert (answer["baseline"], answer["summary"][2]) == (None, "There is nothing to choose.")


def test_the_crib_and_the_table_are_of_one_policy(run):
    """Rolling on and banking tie at 20, so the odds differ by which the crib says."""
    answer = run.json("play", "--game", PIG, "--explain")
    (((condition, first), _),) = (section["lines"] for section in answer["crib"])
    _, sign, limit = condition.split()

    @cache
    def bust(pot, turns):
        holds = pot >= int(limit) if sign == ">=" else pot <= int(limit)
        if not turns or holds == (first == "bank"):
            return 0
        return (1 + sum(bust(pot + face, turns - 1) for face in range(2, 7))) / F(6)

    assert F(answer["outcomes"][0]["probability"]) == bust(0, 15)


def test_a_game_with_no_dice_of_its_own_is_followed_by_its_values():
    later = eo.play(game=PIG, next=["roll then r=6", "r=6", "r=6"])
    assert (later.advice, later.scores["bank"]) == ("roll", 18)
    assert eo.play(game=PIG, next=["r=6"] * 4).advice == "bank"


def test_the_lead_is_the_tokens_break_even(run):
    said = "Reroll only if the team reroll is worth less than 0.42 of a knockdown later.\n"
    assert run.text("play", *BLOCK, "--rolled", "push,push").startswith(said)


@pytest.mark.parametrize("rolled", ["hit,blank", "blank,blank"])
@pytest.mark.parametrize("tokens", [1, 2, 3])
def test_a_token_priced_at_its_break_even_ties(run, game_file, rolled, tokens):
    steps = """steps = [{ spend = "luck", reroll = "any" }, { roll = "2 a" },
    { times = "luck", spend = "luck", reroll = 1 }]"""
    text = f'symbols = ["hit"]\ngoal = "hit"\nsettings.luck = {tokens}\n{steps}\n'
    game = game_file(text + 'dice.a.faces = ["hit", "hit", "blank"]', format=3)
    answer = run.json("play", "2 a", "--game", game, "--rolled", rolled)
    if answer["advice"] == "keep all":
        assert answer["break_even"] is None
        return
    worth = F(answer["break_even"]["worth"])
    priced = [
        eo.play("2 a", game=game, rolled=rolled, goal=f"hit + {w} * luck")
        for w in (worth, worth - F(1, 999))
    ]
    assert "keep all" in priced[0].best and priced[0].best[1:]
    assert "keep all" not in priced[1].best


NUMBERED = """symbols = ["a", "b", "c"]
goal = "a + 2 * b + 3 * c"
dice.d.faces = ["a", "b", "c"]
outcomes."Three alike" = "max(a, b, c) == 3"
"""


@pytest.mark.parametrize("up_to", [None, 1])
@pytest.mark.parametrize("faces", list(product("123", repeat=3))[::4])
def test_plain_dice_and_a_game_get_the_same_words(run, game_file, faces, up_to):
    flags = ["--rerolls", 2, *(["--up-to", up_to] if up_to else []), "--rolled"]
    letters = str.maketrans("123", "abc")
    plain = run.json("play", "3d3", *flags, ",".join(faces))
    game = ["play", "3 d", "--game", game_file(NUMBERED, format=3), *flags]
    by_holds = run.json(*game, ",".join(faces).translate(letters))
    # A symbol's total is a value that only the graph takes.
    by_graph = run.json(*game, ",".join(faces).translate(letters) + f",a={faces.count('1')}")

    def options(answer, table=()):
        named = (
            (each["action"].partition(", and")[0], each["score"]) for each in answer["options"]
        )
        return sorted((action.translate(dict(table)), score) for action, score in named)

    assert options(plain, letters) == options(by_holds) == options(by_graph)
    assert by_holds["named_outcomes"] == by_graph["named_outcomes"]
    assert by_holds["outcomes"] == by_graph["outcomes"]


@pytest.mark.parametrize("seed", range(len(STEPS)))
def test_any_position_of_a_generated_game_is_answered_or_refused(game_file, seed):
    game, random = generated(seed)[0], Random(seed)
    path = game_file(toml_of(game), format=2)

    def table():
        return [face or "blank" for face in random.choices(game["dice"]["bow"], k=2)]

    rolled = table()
    now = eo.play("2 bow", game=path, rolled=rolled)
    for more in ({"next": [table()]}, {"next": [rolled]}, {"step": "Step 1"}, {"next": "pass"}):
        try:
            later = eo.play("2 bow", game=path, rolled=rolled, **more)
        except eo.ExactOddsError:
            continue
        if "next" in more and more["next"] != "pass" and "opponent" not in toml_of(game):
            # Following the advice can end only where the first answer said that play could.
            assert set(later.outcomes.weights) <= set(now.outcomes.weights)


class _Recording(Oracle):
    """`met` lists each step's place, a state in which it begins, and the score from there."""

    def __init__(self, game, pool):
        super().__init__(game, pool)
        self.met = []

    def from_step(self, place):
        score = super().from_step(place)

        def recorded(state):
            self.met.append((place, state, score(state)))
            return self.met[-1][-1]

        return recorded


def test_positions_of_generated_games_agree_with_brute_force(game_file):
    answered = 0
    for seed in range(len(STEPS)):
        game, pool = generated(seed)
        steps = game["steps"] = [step | {"name": f"S{n}"} for n, step in enumerate(game["steps"])]
        oracle, path = _Recording(game, pool), game_file(toml_of(game), format=2)
        oracle.score()
        # The oracle forgets the dice that have paid, and a position in a loop needs its turns.
        paying = (n for n, step in enumerate(steps) if re.search("spend': '[^t]", str(step)))
        last = next(paying, len(steps) - 1)
        met = [m for m in oracle.met if m[0] <= last and m[1].table and "times" not in steps[m[0]]]
        for place, state, score in Random(seed).sample(met, min(3, len(met))):
            rolled = [f"{kind}: {face or 'blank'}" for kind, face, *_ in state.table]
            rolled += [f"{name}={state.totals[name]}" for name in SYMBOLS]
            try:
                best = eo.play(
                    " + ".join(f"1 {kind}" for kind in pool),
                    game=path,
                    rolled=rolled,
                    step=f"S{place}",
                )
            except eo.ExactOddsError as error:
                assert re.search("depends on|does not happen", str(error)), seed
                continue
            answered += 1
            assert best.score == score, (seed, place, rolled)
    assert answered > 60


@pytest.mark.parametrize(
    ("given", "field", "said"),
    [
        ({"rolled": "hit, hit, blank, lock=-1"}, "rolled", "cannot be -1"),
        ({"rolled": "hit, hit, blank", "next": ["hit, hit, hit, lock=-1"]}, "next.0", "be -1"),
        ({"rolled": "hit, hit, hti"}, "rolled", "hti"),
        ({"rolled": "hit, hit, blank", "next": ["hit, hit, hit", "hit"]}, "next.1", "next="),
        ({"rolled": "hit, hit, blank", "step": "lunch"}, "step", "lunch"),
    ],
)
def test_a_refusal_names_the_input_at_fault(given, field, said):
    with pytest.raises(eo.ExactOddsError, match=said) as caught:
        eo.play("3 attack + 2 defence", game="x-wing", settings={"lock": 1}, **given)
    assert caught.value.field == field


SET_ASIDE = """symbols = ["a", "b", "c"]
goal = "{goal}"
dice.d.faces = ["a", "b", "c"]
steps = [{{ name = "Set aside", keep = "any", so_that = "{rule}" }}]
"""


@pytest.mark.parametrize(
    ("rule", "goal"),
    [("c == 0", "2 * a - b"), ("c == 0 and a * b == 0", "2 * a + 3 * b"), ("a >= b", "2 * b - a")],
)
def test_a_crib_for_setting_aside_is_best_whatever_else_was_rolled(run, game_file, rule, goal):
    game = game_file(SET_ASIDE.format(rule=rule, goal=goal), format=3)
    (section,) = run.json("play", "4 d", "--game", game, "--explain")["crib"]
    lines = {dice: then for _, dice, _, then in section["lines"]}
    for roll in product("abc", repeat=4):
        counts = product(*(range(roll.count(face) + 1) for face in "abc"))
        picks = [dict(zip("abc", each, strict=True)) for each in counts if any(each)]
        legal = [pick for pick in picks if eval(rule, {}, pick)]
        if legal[1:]:
            pick = {face: max(each[face] for each in legal) for face in "abc"}
            if then := lines.get(", ".join(face for face in "abc" for _ in range(pick[face]))):
                named = re.findall(r"(?:(\d) × )?\b([abc])\b", then)
                pick = dict.fromkeys("abc", 0) | {face: int(n or 1) for n, face in named}
            assert pick in legal
            assert eval(goal, {}, pick) == max(eval(goal, {}, each) for each in legal), roll
