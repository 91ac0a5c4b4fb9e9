import copy
import pickle
from fractions import Fraction as F
from itertools import combinations_with_replacement, product

import pytest

import exactodds as eo
from exactodds.errors import TooLargeError
from exactodds.swap import trades
from exactodds.swap.trades import swap_of
from tests.oracle import SKIRMISH, enumerated, mean

# The rules again, independently: S strike, D shield, and r, p, m for the three symbols.
KNOWN = {
    "red": ["SS", "SSD"],
    "readiness": ["Sr", "SDr"],
    "black": ["SS", "SD"],
    "suppression": ["Sp", "SDp"],
    "green": ["S", "S", "DD", ""],
    "scoot": ["Sm", "Sm", "D", "D"],
}
SPECIAL = {"red": "readiness", "black": "suppression", "green": "scoot"}
COULD_BE = {
    "red": ["", "D", "DD", "S", "SD"],
    "black": ["", "D", "DD", "S", "SD"],
    "green": ["", "D", "DD"],
}


def results(faces, strikes_per_hit=1, second_target=0, counter_fire=0, units=1):
    roll = "".join(faces)
    counter_hits = roll.count("D") // counter_fire if counter_fire else 0
    return {
        "hits": roll.count("S") // strikes_per_hit,
        "second_hits": int("p" in roll and second_target == 1),
        "steps": units + counter_hits - ("r" in roll),
        "acts_again": int("r" in roll and counter_hits < units),
    }


def every_layout(colours, settings, goal):
    """For each layout: the mean goal and mean hits of each option."""
    kinds = list(dict.fromkeys(colours))
    choices = [combinations_with_replacement(COULD_BE[k], 6 - len(KNOWN[k])) for k in kinds]
    for layout in product(*choices):
        unknown, means = dict(zip(kinds, layout, strict=True)), {}
        for uses in product([False, True], repeat=len(kinds)):
            swapped = [kind for kind, used in zip(kinds, uses, strict=True) if used]
            dice = [
                [
                    *KNOWN[SPECIAL[c] if c in swapped and index == colours.index(c) else c],
                    *unknown[c],
                ]
                for index, c in enumerate(colours)
            ]
            rolls = [results(faces, **settings) for faces in product(*dice)]
            name = "+".join(SPECIAL[kind] for kind in swapped) or "keep"
            means[name] = F(sum(map(goal, rolls)), len(rolls))
        yield means


GOALS = {
    None: lambda r: r["hits"] + r["second_hits"] - r["steps"],
    "hits >= 1 and acts_again": lambda r: r["hits"] >= 1 and r["acts_again"],
}


@pytest.mark.parametrize(
    ("colours", "settings", "goal"),
    [
        (["black"] * 3, {"strikes_per_hit": 2, "second_target": 1}, None),
        (["red"] * 2, {"strikes_per_hit": 3, "counter_fire": 2}, None),
        (
            ["red"] * 2,
            {"strikes_per_hit": 2, "counter_fire": 1, "units": 2},
            "hits >= 1 and acts_again",
        ),
        (["black", "green"], {"counter_fire": 2, "second_target": 1, "strikes_per_hit": 2}, None),
        (["green"] * 2, {"counter_fire": 3}, None),
    ],
)
def test_every_layout_matches_brute_force(colours, settings, goal):
    verdict = eo.swap(" + ".join(f"1 {c}" for c in colours), settings=settings, goal=goal)
    layouts = list(every_layout(colours, settings, GOALS[goal]))
    bests = [{n for n in m if m[n] == max(m.values())} for m in layouts]
    assert verdict.certain == bool(set.intersection(*bests))
    for name, ends in swap_of(verdict).score_ranges.items():
        assert ends == (min(m[name] for m in layouts), max(m[name] for m in layouts))
    for name, ends in verdict.break_even_range.items():
        # Each effect shows 1 time in 3. The game's goal gives 1 for each but the free move.
        worth = goal is None and name != "scoot"
        evens = [worth + (m["keep"] - m[name]) * 3 for m in layouts]
        assert ends == (min(evens), max(evens))


def test_the_break_even_ranges_in_the_rules(run):
    option = run.json("swap", "3 black", "--set", "second_target=1", "--set", "strikes_per_hit=2")[
        "options"
    ][1]
    assert option["break_even_range"] == ["1/4", "13/36"]
    document = run.json("swap", "n black", "--set", "second_target=1")
    assert (document["certain"], document["options"][1]["break_even_range"]) == (
        True,
        ["1/2", "1/2"],
    )


@pytest.mark.parametrize(
    ("pool", "settings", "roll", "outcome"),
    [
        ("1 black + 1 green + 1 scoot", {}, "move == 1 and strike == 1", "hits == 1 and may_move"),
        (
            "2 black + 1 suppression",
            {"second_target": 1},
            "splash == 1 and strike == 2",
            "hits == 2 and second_hits == 1",
        ),
        (
            "2 red + 1 readiness",
            {"counter_fire": 2},
            "strike == 3 and shield == 2 and ready == 1",
            "counter_hits == 1 and steps == 1 and not acts_again",
        ),
    ],
)
def test_the_published_examples(pool, settings, roll, outcome):
    def chance(event):
        return eo.odds(pool, game="armageddon-war", of=event, settings=settings).mean()

    assert chance(f"({roll}) and ({outcome})") == chance(roll) > 0


def test_what_a_player_is_told(run):
    lines = run.text("swap", "3 black", "--set", "second_target=1").split("\n")
    assert lines[0].startswith("Swap in Suppression")
    assert any("holds for every layout" in line for line in lines)
    assert sum("placeholder" in line for line in lines) == 1
    text = run.text("swap", "3 black")
    assert text.startswith("Keep your dice")
    assert "gains nothing, as there is no other unit in the hex" in text
    assert run.text("swap", "2 green").startswith("Swap in Shoot & Scoot for a green die: it ties")
    assert "they tie" in run.text("swap", "3 red").split("\n")[0]
    unsure = run.text("swap", "1 black + 2 green", "--set", "counter_fire=2")
    assert "depends on the unknown faces: go and look at a black die" in unsure


@pytest.mark.parametrize(
    "pool",
    [
        "2 Blacks, 1 GREEN",
        "black + green + 1 black",
        "2 black dice and 1 green die",
        "0 red + 2black + 1 green",
    ],
)
def test_a_pool_as_people_type_it(pool):
    assert eo.swap(pool).scores == eo.swap("2 black + 1 green").scores


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["3 blak"], "Did you mean 'black'"),
        (["blak"], "Did you mean 'black'"),
        (["3 black", "--goal", "strik"], "Did you mean 'strike'"),
        (["3 black", "--set", "second_targt=1"], "Did you mean 'second_target'"),
        (["3 black", "--set", "hits=1"], "Unknown setting"),
        (["3 black", "--set", "strikes_per_hit=0"], "must be 1 to 3"),
        (["3 black", "--set", "units=1.5"], "whole"),
        (["1 red + 1 green"], "The legal ones: red; red + black; black; black + green; green"),
        (["2 black + 1 suppression"], "before any swap"),
        (["0 black"], "Nothing here can be swapped"),
        (["3d6"], "A pool is"),
        (["2 red 1 black"], "Join dice with +"),
        (["(d3) black"], "before any roll"),
        (["3 black", "--game", "armagedon-war"], "Did you mean 'armageddon-war'"),
        (["2 ability", "--game", "genesys"], "no special die"),
    ],
)
def test_bad_swaps_are_named(run, arguments, message):
    assert message in run.refusal("swap", *arguments)


def test_swap_in_a_users_own_game(game_file):
    verdict = eo.swap("2 plain", game=game_file(SKIRMISH), settings={"armour": 2})
    plain, shock = ["SS", "S", "S", "", "", ""], ["S*", "S*", "S", "", "", ""]
    keep, hits = (
        mean(enumerated(lambda a, b: (a + b).count("S") // 2, plain, d)) for d in (plain, shock)
    )
    assert verdict.scores == {"keep": keep, "shock": hits + F(1, 3)}
    assert verdict.break_even == {"shock": (keep - hits) * 3}
    assert "placeholder" not in eo.render(verdict)


def test_a_die_that_removes_its_effect_is_priced_in_the_goals_own_result(run, game_file):
    path = game_file("""
        symbols = ["jam", "shot"]
        goal = "range - jam"
        results = { spare = "jam * 2", range = "shot" }
        dice.gun = { faces = ["jam", "2 shot"] }
        dice.oiled = { replaces = "gun", effect = "jam", faces = ["blank", "shot"] }
    """)
    assert "Oiled costs 1/2 range, and removes 1/2 of a jam." in run.text(
        "swap", "1 gun", "--game", path
    )


def test_the_scores_wait_for_nothing_else(monkeypatch):
    for name in ("means_by_layout", "chances_of", "working_of", "evaluate"):
        monkeypatch.setattr(trades, name, lambda *given: pytest.fail("Nobody read this."))
    # Suppression's faces have one strike fewer than a black die's.
    verdict = eo.swap("3 black", goal="hits")
    assert verdict.scores["keep"] - verdict.scores["suppression"] == F(1, 6)
    assert verdict.advice == "keep"


@pytest.mark.parametrize(
    ("pool", "goal"),
    [("2 red + 1 black", None), ("1 black then 1 red", "hits + d2"), ("2 red", lambda r: r.hits)],
)
@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda v: pickle.loads(pickle.dumps(v))]
)
def test_a_verdict_is_a_value_before_any_of_it_is_read(pool, goal, copied):
    twin, verdict = copied(eo.swap(pool, goal=goal)), eo.swap(pool, goal=goal)
    assert twin == verdict and hash(twin) == hash(verdict)
    assert eo.render(twin, explain=True) == eo.render(verdict, explain=True)


@pytest.mark.parametrize("result", ["price", "effect", "count"])
def test_a_fault_outside_the_goal_comes_from_the_call(result):
    game = {
        "symbols": ["hit"],
        "goal": "hit",
        "priced_in": "price",
        "main_count": {"of": "count"},
        "results": dict.fromkeys(["price", "effect", "count"], "hit") | {result: "1 / hit"},
        "dice": {
            "plain": {"faces": ["hit", "blank"]},
            "odd": {"replaces": "plain", "effect": "effect", "faces": ["2 hit", "blank"]},
        },
    }
    with pytest.raises(eo.ExactOddsError, match="zero"):
        eo.swap("2 plain", game=game)


def test_what_is_read_later_is_under_the_limits():
    with eo.allow(megabytes=1):
        verdict = eo.swap("900 black", goal="hits")
    assert verdict.margin == F(1, 6)
    with pytest.raises(TooLargeError, match="limit is 1 MB"):
        eo.render(verdict)


def test_a_huge_pool_is_refused_by_the_call():
    with pytest.raises(TooLargeError):
        eo.swap("1000000 black", goal="hits")
