"""One attack in D&D's fifth edition, against a count of every roll."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

import exactodds as eo


def test_a_greatsword_with_advantage():
    settings = {"bonus": 7, "ac": 16, "weapon": "2d6", "extra": 4, "advantage": 1}
    assert eo.odds(game="dnd-5e", settings=settings).mean() == F(3969, 400)


@pytest.mark.parametrize("advantage", [-1, 0, 1])
@pytest.mark.parametrize(("ac", "crit_on", "extra"), [(2, 20, 3), (15, 19, -2), (30, 18, 0)])
def test_an_attack_agrees_with_a_count(advantage, ac, crit_on, extra):
    counts = Counter()
    for *d20s, first, second in product(range(1, 21), range(1, 21), range(1, 5), range(1, 5)):
        natural = {-1: min(d20s), 0: d20s[0], 1: max(d20s)}[advantage]
        if natural >= crit_on:
            counts[max(0, first + second + extra)] += 1
        else:
            counts[0 if natural == 1 or natural + 5 < ac else max(0, first + extra)] += 1
    settings = {"advantage": advantage, "ac": ac, "crit_on": crit_on, "extra": extra}
    damage = eo.odds(game="dnd-5e", settings={"bonus": 5, "weapon": "d4", **settings})
    assert {n: damage.exactly(n) * counts.total() for n in damage.weights} == counts


@pytest.mark.parametrize(
    ("weapon", "fix"),
    [
        ("1d8+3", "the dice alone, and put the number in extra, as in --set extra=3."),
        ("2 + d8 + (2d6 + 1)", "--set extra=3."),
        ("d4-2", "--set extra=-2."),
        ("1", "Make weapon 0, and put the number in extra, as in --set extra=1."),
        ("2*(d8+3)", "put the number in extra."),
    ],
)
def test_a_number_that_a_critical_hit_would_double_is_refused(run, weapon, fix):
    refusal = run.refusal("odds", "--game", "dnd-5e", "--set", f"weapon={weapon}")
    assert fix in " ".join(refusal.split())


def test_the_weapon_cannot_be_a_free_number(run):
    assert "Make extra n" in run.refusal("formula", "", "--game", "dnd-5e", "--set", "weapon=n")


# Ten rolls of the d20 hit and one more is critical, so the dice count 12 times and the 3 counts 11.
@pytest.mark.parametrize(
    ("weapon", "dice"), [("1d8", F(9, 2)), ("d8+2d6", F(23, 2)), ("2d6ro<=2", F(25, 3)), (0, 0)]
)
def test_a_critical_hit_doubles_only_the_dice(weapon, dice):
    settings = {"ac": 16, "bonus": 6, "weapon": weapon, "extra": 3}
    assert eo.odds(game="dnd-5e", settings=settings).mean() == F(12 * dice + 11 * 3, 20)
