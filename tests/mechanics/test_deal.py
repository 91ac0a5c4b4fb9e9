"""Several hands from one shuffle, against listing every deal, and icepool."""

import pickle
import random
from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product
from math import comb

import icepool
import pytest

import exactodds as eo
from exactodds.mechanics.pool import as_parts
from exactodds.mechanics.tally import tally_parts

POKER = eo.deck(dict.fromkeys(range(1, 14), 4))


def every_deal(cards, sizes):
    if not sizes:
        yield ()
        return
    for places in combinations(range(len(cards)), sizes[0]):
        rest = [card for place, card in enumerate(cards) if place not in places]
        for others in every_deal(rest, sizes[1:]):
            yield (tuple(cards[place] for place in places), *others)


def generated(seed):
    """Pools that share out the hands of two deals and a die, and the count of each joint roll."""
    rng = random.Random(seed)
    parts, ways = [eo.die(1, 2, 2)], [[((1,),), ((2,),), ((2,),)]]
    for most in (6, 3):
        cards = rng.choices([0, 1, 2, 3], k=rng.randint(2, most))
        sizes = []
        for _ in range(rng.randint(2, 3)):
            sizes.append(rng.randint(0, min(3, len(cards) - sum(sizes))))
        parts += eo.deck(cards).deal(*sizes)
        ways.append(list(every_deal(cards, sizes)))
    count = rng.randint(1, 3)
    # A part whose owner is `count` is dealt but never looked at.
    owners = [rng.randint(0, count) for _ in parts]

    def shared_out(items):
        return [[x for x, o in zip(items, owners, strict=True) if o == n] for n in range(count)]

    rolls = Counter(
        tuple(tuple(sorted(sum(own, ()), reverse=True)) for own in shared_out(sum(each, ())))
        for each in product(*ways)
    )
    return shared_out(parts), eo.Distribution(rolls)


@pytest.mark.parametrize("seed", range(150))
def test_hands_of_a_deal_are_read_together(seed):
    pools, rolls = generated(seed)
    assert eo.sorted_dice(lambda *each: each, *pools) == rolls
    first = rolls.map(lambda each: each[0])
    assert eo.keep(pools[0]) == first.map(sum)
    assert eo.keep(pools[0], highest=2) == first.map(lambda roll: sum(roll[:2]))
    assert eo.count(pools[0], 2) == first.map(lambda roll: roll.count(2))
    assert eo.matching(pools[0]) == first.map(lambda roll: max(map(roll.count, roll), default=0))


@pytest.mark.parametrize("seed", range(150))
@pytest.mark.usefixtures("any_length")
def test_a_step_sees_every_possible_deal_and_no_other(seed):
    pools, rolls = generated(seed)
    faces = sorted({face for each in rolls.weights for roll in each for face in roll})
    tallied, listed = set(), set()

    def step(calls, state, face, *counts):
        calls.add((state, face, counts))
        return (state * 2 + face * counts[0] + counts[-1] ** 2) % 5

    def run(each, state=0):
        for face in reversed(faces):
            state = step(listed, state, face, *(roll.count(face) for roll in each))
        return state

    assert eo.tally(lambda *given: step(tallied, *given), *pools) == rolls.map(run)
    assert tallied == listed


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.usefixtures("any_length")
def test_a_final_state_counts_the_rest_of_the_deal(seed):
    pools, rolls = generated(seed)
    found = tally_parts(
        lambda _, face, *counts: (face,) if counts[0] else (),
        list(map(as_parts, pools)),
        (),
        is_final=bool,
        lowest_first=True,
    )
    assert found == rolls.map(lambda each: each[0][-1:])


@pytest.mark.parametrize("sizes", [(5, 5), (2, 7), (3, 4, 2), (6, 6, 6)])
def test_larger_deals_agree_with_icepool(sizes):
    cards = {1: 4, 2: 3, 3: 5, 5: 2, 8: 4}

    def step(state, face, *counts):
        return state[0] + face * counts[0], max(state[1], counts[-1] - counts[-2])

    class Evaluator(icepool.MultisetEvaluator):
        def next_state(self, state, order, face, counts):
            return step(state or (0, 0), face, *counts)

    expected = Evaluator()(icepool.Deck(cards).deal(sizes))
    found = eo.tally(step, *eo.deck(cards).deal(*sizes), start=(0, 0))
    assert found == eo.Distribution(dict(expected))


def test_each_bridge_player_has_an_ace_as_often_as_is_known():
    hands = eo.deck({1: 4, 0: 48}).deal(13, 13, 13, 13)
    aces = eo.tally(lambda state, ace, *counts: counts if ace else state, *hands)
    assert aces.exactly((1, 1, 1, 1)) == F(13**4, comb(52, 4))


def test_only_hands_of_one_deal_depend_on_each_other():
    coin = eo.deck([0, 1])
    (a, b), (c, _) = coin.deal(1, 1), coin.deal(1, 1)
    assert eo.keep([a, b]) == eo.keep(pickle.loads(pickle.dumps((a, b)))) == eo.die(1)
    assert eo.keep([a, c]) == eo.keep([a, coin.draw(1)]) == eo.die(0, 1, 1, 2)
    assert repr(b) == "deck({0: 1, 1: 1}).deal(1, 1)[1]"


A, B = POKER.deal(5, 5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: POKER.deal(26, 27), "Cannot draw 53 from a deck of 52"),
        (lambda: POKER.deal(), "size of each hand"),
        (lambda: POKER.deal(5, -1), "number of cards drawn"),
        (lambda: POKER.deal([5, 5]), "number of cards drawn"),
        (lambda: eo.keep([A, A]), "given twice"),
        (lambda: eo.matching({A: 2}), "given twice"),
        (lambda: eo.tally(max, A, [A, B]), "given twice"),
        (lambda: eo.sorted_dice(max, A, A), "given twice"),
        (lambda: eo.sorted_dice(max, A, B), "Too large"),
        (lambda: eo.tally(max, *POKER.deal(*[5] * 8)), "Too large"),
        (lambda: eo.tally(max, *POKER.deal(*[1] * 52)), "Too large"),
        (lambda: eo.tally(max, *eo.deck({0: 10**9, 1: 10**9}).deal(10**6, 10**6)), "Too large"),
    ],
)
def test_bad_deals_are_refused(ask, message):
    with pytest.raises(eo.ExactOddsError, match=message):
        ask()
