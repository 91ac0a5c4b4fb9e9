"""A pool is refused if the steps reset it unread, and only then."""

from fractions import Fraction as F

import pytest

import exactodds as eo

COIN = 'symbols = ["hit"]\ngoal = "hit"\ndice.a.faces = ["hit", "blank"]\n'
AFRESH = 'reset = "hit", roll = "1 a"'


@pytest.mark.parametrize("more", ["", ", times = 2", ", times = 1, until = 'hit'"])
def test_a_pool_that_is_reset_unread_is_refused(game_file, more):
    game = game_file(f"{COIN}steps = [{{ {AFRESH}{more} }}]", format=3)
    assert eo.odds(game=game).mean() == F(1, 2)
    with pytest.raises(eo.ExactOddsError, match="Leave the pool out"):
        eo.odds("3 a", game=game)


@pytest.mark.parametrize(
    ("steps", "mean"),
    [
        ('{ roll = "1 a" }', F(3, 2)),
        # Two misses, in one case of four, are worth giving up for a new die.
        (f"{{ optional = true, {AFRESH} }}", 1 + F(1, 8)),
        (f"{{ if = 'hit == 0', {AFRESH} }}", 1 + F(1, 8)),
        (f"{{ set = 'first = hit' }}, {{ {AFRESH}, set = 'hit = hit + first' }}", F(3, 2)),
        ("{ set = 'many = a' }, { reset = 'hit', roll = '(many) a' }", 1),
        ("{ set = 'hit = 2 * hit' }, { roll = '1 a' }", F(5, 2)),
    ],
)
def test_a_pool_that_can_count_is_rolled(game_file, steps, mean):
    game = game_file(f"{COIN}steps = [{steps}]", format=3 if "reset" in steps else 2)
    assert eo.odds("2 a", game=game).mean() == mean
