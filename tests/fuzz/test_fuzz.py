from contextlib import suppress
from random import Random

import pytest

import exactodds as eo
from tests.fuzz import generated, typed_targets
from tests.fuzz.targets import TARGETS, attempt, mutated

pytestmark = pytest.mark.filterwarnings("ignore:Bounded", "ignore:Skipped")


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_gets_an_answer_or_a_refusal(name):
    random = Random(name)
    answered = [attempt(name, mutated(name, random)) for _ in range(250)]
    assert 10 <= sum(answered) <= 240


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.parametrize("garbage", [b"$ ) nonsense", b"$;$", b"\xff\x00?"])
def test_garbage_does_not_count_as_answered(name, garbage):
    assert not attempt(name, garbage)


@pytest.mark.parametrize("name", ["question", "loops", "profiles", *typed_targets.TARGETS])
def test_each_starting_input_is_answered(name):
    target, seeds, _ = TARGETS[name]
    for seed in seeds:
        target(seed)


@pytest.mark.parametrize("dialect", generated.MODIFIERS)
def test_extreme_rolls_get_an_answer_or_a_refusal(dialect):
    random, answered = Random(str(dialect)), 0
    for _ in range(60):
        with suppress(eo.ExactOddsError), eo.allow(seconds=1, megabytes=20):
            answered += bool(eo.render(eo.odds(generated.roll(random, dialect), dialect=dialect)))
    assert answered >= 10


def test_generated_steps_get_an_answer_or_a_refusal():
    random = Random("steps")
    games = [generated.game_with_steps(random).encode() for _ in range(60)]
    assert 15 <= sum(attempt("game-file", game) for game in games) <= 55
