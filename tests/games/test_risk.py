"""A battle in Risk, against a recursion over every roll."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import product

import pytest

import exactodds as eo


def battle(attackers, defenders, of=None):
    return eo.odds(game="risk", of=of, settings={"attackers": attackers, "defenders": defenders})


@cache
def defenders_beaten(attack, defence):
    counts = Counter()
    for roll in product(range(1, 7), repeat=attack + defence):
        pairs = zip(sorted(roll[:attack])[::-1], sorted(roll[attack:])[::-1], strict=False)
        counts[sum(ours > theirs for ours, theirs in pairs)] += 1
    return {won: F(count, counts.total()) for won, count in counts.items()}


@cache
def endings(attackers, defenders):
    """The chances of the armies that each side has left."""
    if not (attackers and defenders):
        return {(attackers, defenders): F(1)}
    dice, found = (min(3, attackers), min(2, defenders)), Counter()
    for won, chance in defenders_beaten(*dice).items():
        for end, more in endings(attackers - min(dice) + won, defenders - won).items():
            found[end] += chance * more
    return found


def test_the_known_chances():
    assert battle(3, 1).mean() == F(342035, 373248)
    assert float(battle(20, 15).mean()) == pytest.approx(0.86039891, abs=1e-8)


@pytest.mark.parametrize("armies", [(1, 1), (1, 3), (2, 2), (5, 1), (7, 6)])
def test_the_losses_agree_with_a_count(armies):
    for side, of in enumerate(["attackers_lost", "defenders_lost"]):
        expected = sum((armies[side] - end[side]) * p for end, p in endings(*armies).items())
        assert battle(*armies, of).mean() == expected


def test_a_second_attack_meets_the_defenders_who_are_left():
    expected = sum(
        p * q
        for (_, left), p in endings(2, 4).items()
        for (_, last), q in endings(3, left).items()
        if last == 0
    )
    both = eo.odds("with attackers=2 then with attackers=3", game="risk", settings={"defenders": 4})
    assert both.mean() == expected


def test_faces_are_refused_with_the_armies_to_set(run):
    said = " ".join(run.refusal("play", "--game", "risk", "--rolled", "6,3,2").split())
    assert "what is left of attackers and defenders with --set" in said and "--step" not in said


@pytest.mark.parametrize("won", [0, 2])
def test_a_value_that_the_next_round_overwrites_is_refused(won):
    with pytest.raises(eo.ExactOddsError, match="does not read this value of won"):
        eo.play(game="risk", step="each round", settings={"won": won})


def test_a_battle_resumes_from_the_armies_that_are_left():
    left = {"attackers_left": 2, "defenders_left": 1}
    expected = sum(p for (_, defenders), p in endings(2, 1).items() if not defenders)
    assert eo.play(game="risk", step="each round", settings=left).score == expected
