"""The game files that exactodds writes."""

import re
import tomllib
from decimal import Decimal
from fractions import Fraction

import pytest

from exactodds.errors import ExactOddsError
from exactodds.games.file import loading
from exactodds.games.file.schema import FORMAT
from exactodds.games.file.template import template, with_tuning


def rules_of(game, dice):
    texts = [{k: v.text for k, v in part.items()} for part in (game.results, game.outcomes)]
    faces = {name: game.dice[name].faces for name in dice}
    # A default that a file gives is no longer needed by other settings.
    settings = {name: each._replace(needs=()) for name, each in game.settings.items()}
    return texts, faces, settings, game.step_tables, game.goal and game.goal.text


@pytest.mark.parametrize("name", loading.built_in_names())
@pytest.mark.parametrize("is_switched_on", [False, True])
def test_a_template_holds_the_rules_of_its_game(name, is_switched_on, tmp_path):
    game = loading.load(name)
    text = template(game, name)
    assert "\\n" not in text
    path = tmp_path / "mine.toml"
    path.write_text(re.sub("(?m)^# ", "", text) if is_switched_on else text, "utf-8")
    mine = loading.load(path)
    added = [die for die in mine.dice.values() if die.name not in game.dice]
    has_dice = any(not die.is_deck for die in game.dice.values())
    assert [die.replaces in game.dice for die in added] == [True] * (is_switched_on and has_dice)
    assert rules_of(mine, game.dice) == rules_of(game, game.dice)


def test_a_file_of_changes_holds_every_digit_of_a_setting():
    game = loading.load("warhammer-40k")
    values = {"attacks": 7, "strength": Fraction("1.00000000000000025")}
    text = with_tuning(game, values, {}, game.source)
    assert tomllib.loads(text, parse_float=Decimal) == {
        "format": FORMAT,
        "extends": "warhammer-40k",
        "settings": {"attacks": 7, "strength": Decimal("1.00000000000000025")},
    }
    with pytest.raises(ExactOddsError, match="cannot hold 1/3"):
        with_tuning(game, {"attacks": Fraction(1, 3)}, {}, game.source)
