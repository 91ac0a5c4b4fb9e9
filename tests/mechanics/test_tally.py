"""Tallies and decks, against listing every roll and hand, icepool and SciPy."""

import pickle
import random
import warnings
from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product
from math import comb

import icepool
import pytest
from scipy.stats import hypergeom

import exactodds as eo
from exactodds.errors import TooLargeError
from exactodds.mechanics.pool import as_parts
from exactodds.mechanics.tally import tally_parts

d6 = eo.d(6)
POKER = eo.deck(dict.fromkeys(range(1, 14), 4))


def generated(rng, most):
    """A pool as (faces, how many, whether they are cards)."""
    parts = []
    for _ in range(rng.randint(1, most)):
        faces = rng.choice(
            [
                list(range(1, rng.randint(2, 5))),
                [1, 2] * rng.randint(1, 2) + [rng.randint(3, 5)],
                rng.choices([-1, 0, F(1, 2), 1, 2, 5], k=rng.randint(1, 4)),
            ]
        )
        is_cards = rng.random() < 0.4
        parts.append((faces, rng.randint(0, len(faces) if is_cards else 2), is_cards))
    return parts


def ours(parts):
    return [
        each
        for faces, n, is_cards in parts
        for each in ([eo.deck(faces).draw(n)] if is_cards else [eo.die(*faces)] * n)
    ]


def listed(parts):
    ways = [combinations(f, n) if is_cards else product(f, repeat=n) for f, n, is_cards in parts]
    return Counter(tuple(sorted(sum(roll, ()), reverse=True)) for roll in product(*ways))


def by_listing(function, *pools):
    found = Counter()
    for rolls in product(*(listed(pool).items() for pool in pools)):
        ways = 1
        for _, weight in rolls:
            ways *= weight
        found[function(*(roll for roll, _ in rolls))] += ways
    return eo.Distribution(found)


def history(state, face, *counts):
    return (*state, (face, *counts))


def scrambled(state, face, *counts):
    """Depends on everything, but forgets enough that states merge."""
    return (state * 2 + int(2 * face) * counts[0] + counts[-1] ** 2) % 5


@pytest.mark.parametrize("seed", range(150))
@pytest.mark.usefixtures("any_length")
def test_a_tally_is_the_step_run_over_every_roll_and_over_nothing_else(seed):
    rng = random.Random(seed)
    pools = [generated(rng, 4)] if seed % 2 else [generated(rng, 2), generated(rng, 2)]
    shown = sorted({face for pool in pools for faces, n, _ in pool if n for face in faces})
    for step, start in ((history, ()), (scrambled, 0)):
        calls = {"listed": set(), "tallied": set()}

        def noted(side, *arguments, step=step, calls=calls):
            calls[side].add(arguments)
            return step(*arguments)

        def run(*rolls, state=start):
            for face in reversed(shown):
                state = noted("listed", state, face, *(roll.count(face) for roll in rolls))
            return state

        found = eo.tally(lambda *given: noted("tallied", *given), *map(ours, pools), start=start)
        assert found == by_listing(run, *pools)
        assert calls["tallied"] == calls["listed"]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.usefixtures("any_length")
def test_a_final_state_skips_the_other_dice_in_either_direction(seed):
    rng = random.Random(seed)
    pools, lowest_first = [generated(rng, 3), generated(rng, 1)], seed % 2 == 0

    def first_uneven(first, second):
        faces = sorted({*first, *second}, reverse=not lowest_first)
        return next(((f,) for f in faces if first.count(f) != second.count(f)), ())

    found = tally_parts(
        lambda _, face, a, b: (face,) if a != b else (),
        [as_parts(ours(pool)) for pool in pools],
        (),
        is_final=bool,
        lowest_first=lowest_first,
    )
    assert found == by_listing(first_uneven, *pools)


@pytest.mark.parametrize("seed", range(80))
@pytest.mark.usefixtures("any_packing")
def test_every_mechanic_takes_cards_beside_dice(seed):
    parts = generated(random.Random(seed), 3)
    pool = ours(parts)
    for found, function in [
        (eo.keep(pool), sum),
        (eo.keep(pool, highest=2), lambda roll: sum(roll[:2])),
        (eo.keep(pool, lowest=2), lambda roll: sum(roll[-2:])),
        (eo.keep(pool, drop_highest=1, drop_lowest=1), lambda roll: sum(roll[1:-1])),
        (eo.count(pool, [2, 5], less=1), lambda r: r.count(2) + r.count(5) - r.count(1)),
        (eo.matching(pool), lambda roll: max(map(roll.count, roll), default=0)),
        (eo.sorted_dice(lambda roll: roll, pool), lambda roll: roll),
    ]:
        assert found == by_listing(function, parts)


def straight(state, face, count):
    best, run, last = state
    run = (run + 1 if last == face + 1 else 1) if count else 0
    return max(best, run), run, face


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.usefixtures("any_packing")
def test_larger_pools_and_decks_agree_with_icepool(seed):
    rng = random.Random(seed)
    weights = [{face: rng.randint(1, 4) for face in range(1, rng.randint(3, 8))} for _ in range(3)]
    if seed % 2:
        size = rng.randint(1, min(9, sum(weights[0].values())))
        pool, theirs = eo.deck(weights[0]).draw(size), icepool.Deck(weights[0]).deal(size)
    else:
        kinds = [*weights[:2], *(dict.fromkeys(range(1, n), 1) for n in (5, 9))]
        kinds = [kind for kind in kinds for _ in range(rng.randint(1, 3))]
        pool, theirs = (
            list(map(eo.Distribution, kinds)),
            icepool.Pool(list(map(icepool.Die, kinds))),
        )
    for found, expected in [
        (eo.tally(straight, pool, start=(0, 0, 0)).map(lambda s: s[0]), theirs.largest_straight()),
        (eo.matching(pool), theirs.largest_count()),
        (eo.keep(pool), theirs.sum()),
        (eo.keep(pool, highest=3), theirs.highest(3).sum()),
    ]:
        assert found == eo.Distribution(dict(expected))


@pytest.mark.usefixtures("any_packing")
@pytest.mark.parametrize("seed", range(30))
def test_any_ranks_of_a_hand_or_of_like_dice_add_up(seed):
    rng = random.Random(seed)
    faces = rng.choices([-3, 0, F(1, 2), 1, 2, 7], k=rng.randint(4, 7))
    for parts in ([(faces, 4, False)], [(faces, rng.randint(1, len(faces)), True)]):
        for skipped, kept in product(range(3), range(1, 5)):
            expected = by_listing(lambda roll, a=skipped, n=kept: sum(roll[a : a + n]), parts)
            assert eo.keep(ours(parts), drop_highest=skipped, highest=kept) == expected


def test_many_dice_do_not_overflow_their_slots():
    pool = {eo.die(0, 0, 0, 1, 1, 1, 1, 2): 70, eo.die(0, 1): 3}
    assert eo.tally(lambda total, face, n: total + face * n, pool) == eo.keep(pool)
    hand = eo.deck({0: 40, 1: 50, 3: 45}).draw(120)
    assert eo.tally(lambda total, face, n: total + face * n, hand) == eo.keep(hand)


@pytest.mark.parametrize("seed", range(30))
def test_slots_hold_every_way_when_all_rolls_share_a_state(seed):
    rng = random.Random(seed)
    pool = {}
    for sides in rng.sample(range(2, 7), rng.randint(1, 3)):
        unit = rng.choice([1, 1, 3, 1000])
        weights = dict.fromkeys(range(sides), unit) | {sides: rng.choice([1, unit, 50])}
        pool[eo.Distribution(weights)] = rng.randint(1, 14)
    assert eo.tally(lambda zeros, face, n: 0 if face else n, pool) == eo.count(pool, 0)


def test_poker_hands_have_their_known_counts():
    sets = eo.tally(lambda s, _, n: tuple(sorted((*s, n))) if n > 1 else s, POKER.draw(5), start=())
    assert sets.total == 2_598_960
    known = {(2,): 1_098_240, (2, 2): 123_552, (3,): 54_912, (2, 3): 3_744, (4,): 624}
    assert {name: sets.weights[name] for name in known} == known


def test_a_large_deck_is_hypergeometric():
    found = eo.count(eo.deck({"land": 900, "spell": 1100}).draw(700), "land")
    assert float(found.at_most(300)) == pytest.approx(hypergeom(2000, 900, 700).cdf(300))
    assert found.total == comb(2000, 700)


def test_symbol_and_tuple_cards_add_up_and_tally():
    hit, miss = eo.Symbols(hit=1), eo.Symbols()
    cards = [hit, hit, eo.Symbols(hit=2, surge=1), eo.Symbols(surge=1), miss]
    die = eo.die(hit, eo.Symbols(block=1))
    pool = [eo.deck(cards).draw(2), die]
    expected = eo.die(*(a + b + c for a, b in combinations(cards, 2) for c in die.weights))
    assert eo.keep(pool) == expected
    assert eo.sorted_dice(lambda roll: sum(roll, miss), pool) == expected
    assert eo.tally(lambda s, face, n: s + face.block * n, pool) == eo.die(0, 1)
    pairs = eo.deck([(1, -2), (F(1, 2), 10**30), (0, 0)]).draw(2)
    assert eo.keep(pairs) == eo.die((1, -2), (F(1, 2), 10**30), (F(3, 2), 10**30 - 2))


def test_each_hand_has_a_deck_of_its_own():
    hand = eo.deck([0, 1]).draw(1)
    assert eo.keep([hand, hand]) == eo.keep({hand: 2}) == eo.die(0, 1, 1, 2)


def test_decks_are_plain_values():
    for value in (POKER, POKER.draw(5), eo.matching(POKER.draw(5))):
        copy = pickle.loads(pickle.dumps(value))
        assert copy == value
        assert hash(copy) == hash(value)
    assert eo.deck({1: 1, 2: 1}) != eo.deck({1: 2, 2: 2}) == eo.deck([2, 1, 2, 1])
    assert repr(eo.deck([1, 1, 0]).draw(2)) == "deck({0: 1, 1: 2}).draw(2)"


def test_a_bounded_die_stays_bounded():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        bounded = eo.explode(eo.die((0, 1), (1, 0)), (1, 0))
    found = eo.tally(lambda s, face, n: s + face[0] * n, {bounded: 2, eo.deck([(0, 0)]).draw(1): 1})
    assert found.cutoff.beyond == 2 * bounded.cutoff.beyond > 0


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: POKER.draw(53), "Cannot draw 53 from a deck of 52. Draw fewer"),
        (lambda: POKER.draw(-1), "number of cards drawn"),
        (lambda: eo.deck({1: 0}), "at least one card"),
        (lambda: eo.deck({1: 1.5}), "copies"),
        (lambda: eo.deck({0.5: 1}), "not exact"),
        (lambda: eo.deck(52), "list of cards"),
        (lambda: eo.deck([[1]]), "list cannot be a card"),
        (lambda: eo.deck([d6]), "die cannot be a card"),
        (lambda: eo.keep(POKER), r"\.draw\(5\)"),
        (lambda: eo.keep(eo.deck(["a", "b"]).draw(1)), "cannot be added"),
        (lambda: eo.tally(history), "then its pools"),
        (lambda: eo.tally([d6], history), "takes a step"),
        (lambda: eo.tally(lambda s, n: s, [d6]), "must take 3 arguments"),
        (lambda: eo.tally(lambda s, f, n: [n], [d6]), "list cannot be a state"),
        (lambda: eo.tally(history, [d6], start=[]), "list cannot be a state"),
        (lambda: eo.tally(lambda s, f, n: n / 2, [d6]), "not exact"),
        (lambda: eo.tally(scrambled, [eo.explode(d6)]), "depth"),
        (lambda: eo.keep([eo.explode(d6), POKER.draw(2)], highest=1), "depth"),
        (lambda: eo.tally(scrambled, {d6: 10**30}), "Too large"),
        (lambda: eo.keep(eo.deck({0: 10**30, 1: 10**30}).draw(10**29)), "Too large"),
        (lambda: eo.sorted_dice(sum, POKER.draw(26)), "Too large"),
    ],
)
def test_bad_input_is_refused(ask, message):
    with pytest.raises(eo.ExactOddsError, match=message):
        ask()


def test_a_fault_in_the_step_is_the_callers_own():
    with pytest.raises(TypeError, match="unsupported operand"):
        eo.tally(lambda state, face, n: state + "a", [d6])


def test_too_many_states_pass_the_memory_limit():
    with eo.allow(megabytes=5), pytest.raises(TooLargeError, match="MB"):
        eo.tally(history, {eo.d(20): 20}, start=())
