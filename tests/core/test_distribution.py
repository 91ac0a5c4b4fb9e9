import copy
import operator
import pickle
from fractions import Fraction as F

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

import exactodds as eo
from exactodds.core import polynomial
from tests.oracle import D6, chances, enumerated, mean

numbers = st.integers(-4, 6) | st.sampled_from([F(1, 2), F(-2, 3), 1000, 10**12])
faces = st.lists(numbers, min_size=1, max_size=5)


@given(faces, faces, st.sampled_from([operator.add, operator.sub, operator.mul]))
def test_arithmetic_is_enumeration(first, second, operation):
    result = operation(eo.die(*first), eo.die(*second))
    assert chances(result) == enumerated(operation, first, second)
    assert list(result.weights) == sorted(result.weights)


@given(faces, st.integers(0, 4))
def test_a_pool_is_enumeration(die, count):
    assert chances(eo.die(*die).times(count)) == enumerated(lambda *d: sum(d), *[die] * count)


@example([1, 10**12], [0, 2])
@given(faces, st.lists(st.integers(0, 3), min_size=1, max_size=3))
def test_a_rolled_number_of_dice_is_enumeration(die, counts):
    expected = enumerated(lambda n, *dice: sum(dice[:n]), counts, die, die, die)
    assert chances(eo.die(*die).times(eo.die(*counts))) == expected


@given(faces, numbers, st.fractions(0, 1))
def test_queries_are_enumeration(die, target, level):
    roll, table = eo.die(*die).times(2), enumerated(operator.add, die, die)
    assert roll.exactly(target) == table.get(target, 0)
    assert roll.at_least(target) == sum(p for v, p in table.items() if v >= target)
    assert roll.at_most(target) == sum(p for v, p in table.items() if v <= target)
    assert roll.mean() == mean(table)
    assert roll.variance() == sum((v - mean(table)) ** 2 * p for v, p in table.items())
    assert roll.quantile(level) == min(
        v for v in table if sum(p for u, p in table.items() if u <= v) >= level
    )
    assert chances(roll.capped(target)) == enumerated(lambda a, b: min(a + b, target), die, die)
    assert {type(x) for x in (roll.mean(), roll.variance(), roll.at_least(target))} == {F}


vectors = st.lists(st.tuples(*[st.integers(-1, 2) | st.just(500)] * 3), min_size=1, max_size=4)


@example([(5, 0, 5), (5, 1, 5), (0, 5, 0)], [(1, 1, 1)], 0)
@given(vectors, vectors, st.integers(0, 3))
def test_symbols_keep_their_joint_distribution(first, second, count):
    def die(vectors):
        return eo.die(
            *(eo.Symbols(**{s: n for s, n in zip("abc", v, strict=True) if n}) for v in vectors)
        )

    pool = die(first).times(count) + die(second)
    expected = enumerated(
        lambda *d: tuple(map(sum, zip(*d, strict=True))), *[first] * count, second
    )
    assert chances(pool.map(lambda roll: tuple(roll.get(s, 0) for s in "abc"))) == expected
    assert chances(eo.die(*first).times(count) + eo.die(*second)) == expected


@given(st.integers(2, 12), st.integers(1, 15))
def test_every_way_to_raise_a_fair_die_agrees(sides, count):
    factor = [(range(sides), [1] * sides, count)]
    assert polynomial.fair_power(sides, count) == polynomial.dense_product(factor)
    assert polynomial.sparse_product(factor)[1] == polynomial.dense_product(factor)


@given(
    st.dictionaries(st.integers(1, 9), st.integers(1, 4), max_size=5),
    st.integers(1, 4),
    st.integers(1, 200),
)
def test_every_way_to_raise_a_custom_die_agrees(others, first, count):
    factor = ([0, *sorted(others)], [first, *(others[e] for e in sorted(others))], count)
    assert polynomial.few_faces_power(factor) == polynomial.dense_product([factor])
    assert polynomial.packed_product([factor] * 2) == polynomial.dense_product([factor] * 2)


def test_map_condition_and_then():
    assert chances(eo.d(6).condition(lambda x: x > 4).map(lambda x: x == 6)) == {
        0: F(1, 2),
        1: F(1, 2),
    }
    roll = eo.d(6).then(lambda x: eo.d(4) if x > 4 else 0)
    assert chances(roll) == enumerated(lambda x, y: y if x > 4 else 0, D6, range(1, 5))


def test_values_are_immutable_hashable_and_equal_by_their_chances():
    roll = eo.odds("2d2")
    assert roll.weights == {2: 1, 3: 2, 4: 1}
    with pytest.raises(TypeError):
        roll.weights[2] = 5
    with pytest.raises(AttributeError):
        roll.total = 5
    assert {eo.die(1, 1, 2, 2), eo.d(2), eo.Distribution({1: 3, 2: 3, 9: 0})} == {eo.d(2)}
    assert eo.die(1, 1, 2) != eo.d(2)
    assert (
        sum([eo.d(2), eo.d(2)]) == roll == copy.deepcopy(roll) == pickle.loads(pickle.dumps(roll))
    )
    assert eo.Symbols(a=1, b=0) == eo.Symbols(a=1)
    assert hash(eo.Symbols(b=2, a=1, c=0)) == hash(eo.Symbols(a=1, b=2))


def test_to_scipy_matches_scipys_own_binomial():
    ours, theirs = eo.die(0, 0, 1).times(12).to_scipy(), stats.binom(12, 1 / 3)
    assert ours.pmf(range(13)) == pytest.approx(theirs.pmf(range(13)))
    assert ours.var() == pytest.approx(theirs.var())


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: eo.d(6).map(lambda x: x / 2), "not exact"),
        (lambda: eo.die(0.5), "not exact"),
        (lambda: eo.die([1, 2]), "one by one"),
        (lambda: eo.die(range(1, 7)), "one by one"),
        (lambda: eo.die(), "at least one face"),
        (lambda: eo.d(0), "1 or more"),
        (lambda: eo.d(6).times(-1), "0 or more"),
        (lambda: eo.d(6).condition(lambda x: x > 6), "No outcome"),
        (lambda: eo.d(6).quantile(2), "from 0 to 1"),
        (lambda: eo.d(6) // eo.die(0, 1), "divide by zero"),
        (lambda: eo.die("a", "b").mean(), "needs numbers"),
        (lambda: eo.die("a", "b").times(2), "cannot be added"),
        (lambda: eo.die(eo.Symbols(strike=1)).map(lambda r: r.strik), "Did you mean 'strike'"),
        (lambda: eo.Distribution({1: -1}), "0 or more"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(eo.ExactOddsError, match=message):
        action()
