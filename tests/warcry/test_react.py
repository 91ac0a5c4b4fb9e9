import pickle
from collections import Counter
from copy import copy, deepcopy
from decimal import Decimal
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactodds as eo
from tests.oracle import ATTACK, D6, enumerated, mean

PROFILE = {"attacks": 3, "strength": 4, "toughness": 4, "damage": "2/4"}


def damages(attacks, hit, critical, hits_on=4, critical_on=6):
    faces = [critical if roll >= critical_on else hit if roll >= hits_on else 0 for roll in D6]
    return enumerated(lambda *dice: sum(dice), *[faces] * attacks)


def survival_under(policy, tables, left, wounds, reach, used=False):
    """The policy maps (attacks left, wounds left) to a reaction."""
    if wounds <= 0 or left <= 0:
        return int(wounds > 0)
    choice = "none" if used else policy[left, wounds]
    return sum(
        chance
        * survival_under(
            policy,
            tables,
            left - 1 - (choice == "dodge" and not damage and reach == 1),
            wounds - damage,
            reach,
            used or choice != "none",
        )
        for damage, chance in tables[choice].items()
    )


@settings(max_examples=25)
@given(
    st.integers(1, 3),
    st.sampled_from([(1, 2), (2, 3), (2, 4)]),
    st.sampled_from([(2, 2), (2, 5), (3, 2), (3, 3), (4, 1), (4, 2)]),
    st.integers(1, 2),
)
def test_best_play_equals_a_search_over_every_policy(attacks, damage, sizes, reach):
    actions, wounds = sizes
    tables = {
        "none": damages(attacks, *damage),
        "dodge": damages((attacks + 1) // 2, *damage),
        "defend": damages(attacks, *(max(1, each - 1) for each in damage)),
    }
    later = list(product(range(1, actions), range(1, wounds + 1)))
    best = Counter()
    for first, *choices in product(tables, repeat=len(later) + 1):
        if first == "none" or set(choices) == {"none"}:
            policy = {(actions, wounds): first, **dict(zip(later, choices, strict=True))}
            best[first] = max(best[first], survival_under(policy, tables, actions, wounds, reach))
    verdict = eo.react(
        attacks=attacks,
        strength=4,
        toughness=4,
        damage=damage,
        wounds=wounds,
        actions=actions,
        range=reach,
    )
    assert verdict.scores == dict(best)


@pytest.mark.parametrize(
    ("options", "none", "dodge", "defend"),
    [
        ({"cover": True}, (3, 2, 4, 5), (2, 2, 4, 5), (3, 1, 3, 5)),
        ({"bonus_attacks": 1}, (4, 2, 4), (3, 2, 4), (4, 1, 3)),
        ({"bonus_attacks": -2}, (1, 2, 4), (1, 2, 4), (1, 1, 3)),
        ({"bonus_strength": 1}, (3, 2, 4, 3), (2, 2, 4, 3), (3, 1, 3, 3)),
        ({"damage": "1/3", "bonus_damage": 1}, (3, 2, 4), (2, 2, 4), (3, 2, 3)),
        ({"bonus_damage": "0/-1"}, (3, 2, 3), (2, 2, 3), (3, 1, 2)),
        ({"strength": 3, "crit_on": 4}, (3, 2, 4, 5, 4), (2, 2, 4, 5, 4), (3, 1, 3, 5, 4)),
    ],
)
def test_cover_and_abilities_apply_in_order(options, none, dodge, defend):
    scores = eo.react(**{**PROFILE, **options}).scores
    assert list(scores.values()) == [mean(damages(*each)) for each in (none, dodge, defend)]


def test_second_edition_reactions(run):
    document = run.json(
        "react", *ATTACK, "--also", "counter,counter-original", "--attacker-wounds", 3
    )
    current = enumerated(lambda *d: 2 * (1 in d) + (sum(x < 4 for x in d) >= 2), D6, D6, D6)
    original = enumerated(lambda *d: sum(2 if x == 1 else x < 4 for x in d), D6, D6, D6)
    for option, table in zip(document["options"][3:], (current, original), strict=True):
        assert (F(option["dealt"]), option["damage"]) == (mean(table), "4")
        assert F(option["attacker_down"]) == sum(p for v, p in table.items() if v >= 3)
    covered = eo.react(**PROFILE, cover=True, range=8, also="Take Cover").scores["take-cover"]
    assert covered == 3 * mean(
        enumerated(lambda a, b: 4 if a == 6 and b < 4 else 2 * (a > 4), D6, D6)
    )


def test_a_goal_can_price_the_action_and_the_move():
    verdict = eo.react(**PROFILE, wounds=3, goal="alive - reacted / 4 + moved / 10")
    assert verdict.scores == {
        "none": F(3, 8),
        "dodge": F(7, 12) - F(1, 4) + F(1, 40),
        "defend": F(13, 24) - F(1, 4),
    }


def test_what_a_player_is_told(run):
    text = run.text("react", *ATTACK, "--wounds", 3)
    assert text.startswith("Dodge: ")
    for phrase in ("costs an action", "wait token", "(5/24)", "Goal: survive", "25.00% (1/4)"):
        assert phrase in text
    assert run.text("react", *ATTACK, "--wounds", 13).startswith("Do not react")
    assert "activation token" in run.text("react", *ATTACK, "--activated")
    assert "Hold. Then Dodge if on 1 or 3 wounds, otherwise Defend." in run.text(
        "react", *ATTACK, "--wounds", 5, "--actions", 2
    )
    assert run.text("react", *ATTACK, "--wounds", 8, "--actions", 2).startswith(
        "Hold. Then Defend."
    )


def test_flags_that_take_options_away(run):
    def names(*flags):
        return [option["name"] for option in run.json("react", *ATTACK, *flags)["options"]]

    assert names("--no-dodge") == ["none", "defend"]
    assert names("--reacted") == names("--no-action") == ["none"]
    two = {**PROFILE, "wounds": 5, "actions": 2}
    assert eo.react(**two, reacted=True).scores["none"] == sum(
        p for v, p in damages(6, 2, 4).items() if v < 5
    )
    assert (
        eo.react(**two, in_reach=True).scores
        == eo.react(**two, range=2).scores
        != eo.react(**two).scores
    )


def attack_with(*flags):
    """The usual attack, with these flags in place of its own."""
    both = [*ATTACK, *flags]
    return [part for pair in dict(zip(both[::2], both[1::2], strict=True)).items() for part in pair]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--damage", "2"], "as in 2/4"),
        (["--attacks", "0"], "1 or more"),
        (["--actions", "5"], "from 1 to 4"),
        (["--goal", "survive"], "Give --wounds"),
        (["--goal", "surive"], "Did you mean 'survive'"),
        (["--goal", "taken - d6!"], "Cap it"),
        (["--also", "countr"], "Did you mean 'counter'"),
        (["--attacker", "Bob"], "--roster"),
        (["--attacks", "n", "--actions", "2"], "--attacks 1..10"),
    ],
)
def test_bad_reactions_are_named(run, flags, message):
    assert message in run.refusal("react", *attack_with(*flags))


def test_unlikely_input_is_queried(run):
    assert "Did you mean 2/4?" in run.text("react", *attack_with("--damage", "4/2"))
    assert "use --goal damage" in run.text("react", *ATTACK, "--goal", "taken")
    assert "range 12" in run.text("react", *ATTACK, "--range", "3-12")


@pytest.mark.parametrize("actions", [1, 2])
@pytest.mark.parametrize(
    "goal", ["survive", "damage", "alive - reacted / 4", "taken < d6", lambda end: end.moved]
)
def test_a_verdict_is_the_same_value_before_and_after_it_is_read(goal, actions):
    def asked():
        return eo.react(**PROFILE, wounds=5, actions=actions, goal=goal)

    read = asked()
    text = eo.render(read, "json")
    for verdict in (asked(), read):
        for twin in (pickle.loads(pickle.dumps(verdict)), deepcopy(verdict), copy(verdict)):
            assert (eo.render(twin, "json"), twin, hash(twin)) == (text, read, hash(read))
    assert {each.name: each.distribution.mean() for each in read.options} == read.scores


def test_a_goal_function_is_called_only_by_the_question():
    prices = {"action": F(1, 4)}
    verdict = eo.react(
        **PROFILE, wounds=3, goal=lambda end: end.alive - prices["action"] * end.reacted
    )
    prices.clear()
    assert verdict.options[1].distribution == eo.Distribution({F(3, 4): 7, F(-1, 4): 5})
    with pytest.raises(eo.ExactOddsError, match="divide by zero"):
        eo.react(**PROFILE, goal="1 / taken")


def test_an_earlier_question_lets_no_bad_input_through():
    good = {**PROFILE, "damage": (2, 4), "wounds": 3}
    assert eo.react(**good).scores["none"] == F(3, 8)
    for bad in ({"attacks": Decimal(3)}, {"damage": (Decimal(2), 4)}, {"wounds": 0}):
        with pytest.raises(eo.ExactOddsError, match="must be a"):
            eo.react(**good | bad)


def test_the_figures_are_worked_out_when_read_under_the_limits_of_the_call():
    with eo.allow(megabytes=1):
        verdict = eo.react(**{**PROFILE, "attacks": 400, "damage": "1/2"})
        assert verdict.scores["none"] == 400 * F(4, 6)
    with pytest.raises(eo.ExactOddsError, match="limit is 1 MB"):
        eo.render(verdict)
    with eo.allow(megabytes=1000):
        assert verdict.options[0].distribution.highest == 800


def test_holding_is_not_called_no_reaction():
    text = eo.render(eo.react(**{**PROFILE, "attacks": [1, 2]}))
    assert text.startswith("Hold against attacker 1.")
    assert "\nHolding is at least as good at every threshold" in text
