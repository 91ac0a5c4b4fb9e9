"""Small sums of dice, against adding one die at a time."""

from collections import Counter
from random import Random

import pytest

from exactodds.core.distribution import Distribution, add_up


def check(*terms):
    totals = Counter({0: 1})
    for die in [die for die, count in terms for _ in range(count)]:
        before, totals = totals, Counter()
        for total, ways in before.items():
            for face, weight in die.items():
                totals[total + face] += ways * weight
    found = add_up([(Distribution(die), count) for die, count in terms])
    assert list(found.weights.items()) == sorted(totals.items())
    assert found.total == totals.total()


@pytest.mark.parametrize("seed", range(40))
def test_dice_with_gaps_and_negative_faces(seed):
    random = Random(seed)
    dice = [
        {random.randint(-9, 20): random.randint(1, 9) for _ in range(random.randint(1, 6))}
        for _ in range(random.randint(1, 2))
    ]
    check(*[(die, random.randint(1, 9)) for die in dice])


@pytest.mark.parametrize("bits", [16, 32, 64])
@pytest.mark.parametrize("over", [-2, -1, 0, 1])
def test_a_weight_that_nearly_fills_its_digit_does_not_carry(bits, over):
    check(({0: 2**bits + over, 1: 1}, 1))
    check(({0: 2 ** (bits // 2) + over, 2: 1}, 2))
