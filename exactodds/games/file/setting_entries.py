"""A game file's settings, and its profiles, which are named sets of their values."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import product

from exactodds.core.numerals import Number, simplest
from exactodds.errors import ExactOddsError
from exactodds.games.decks import read_by_decks
from exactodds.games.file import schema
from exactodds.games.file.schema import named
from exactodds.games.model import Game, Setting, Value, read_by
from exactodds.games.settings import checked, value_of
from exactodds.games.steps import Handling, names_set, names_spent, steps_of
from exactodds.notation.binding import free_names
from exactodds.text import words


def _number(value: int | Decimal) -> Number:
    if isinstance(value, Decimal) and not (value.is_finite() and abs(value.adjusted()) < 100):
        raise ExactOddsError("give an ordinary number, such as 2 or 0.5.")
    return simplest(Fraction(value))


def read_setting(entry: schema.SettingEntry, settings: words.Names) -> Setting:
    if entry.default is None:
        raise ExactOddsError("give its default, as in { default = 1, min = 0 }.")
    least, most = (None if end is None else _number(end) for end in (entry.min, entry.max))
    clauses = tuple((_value_worded(key), text) for key, text in (entry.words or {}).items())
    needs = tuple(named(name, settings, "setting") for name in entry.needs or ())
    default, headings = _value(entry.default, "default"), tuple(entry.headings or ())
    title, takes_roll, group = entry.title or "", bool(entry.roll), (entry.group or "").strip()
    fixed_part = named(entry.fixed_part, settings, "setting") if entry.fixed_part else ""
    setting = Setting(
        default, least, most, title, clauses, needs, takes_roll, headings, group, fixed_part
    )
    checked("the default", setting, default)
    return setting


def read_profile(table: Mapping[str, object], settings: Mapping[str, Setting]) -> dict[str, Value]:
    given = {named(key, settings, "setting"): value for key, value in table.items()}
    return {key: checked(key, settings[key], _value(each, key)) for key, each in given.items()}


def check_rolls_can_vary(game: Game) -> None:
    """Refuse a setting that takes a roll wherever the game needs a fixed value for it."""
    shown = (each.condition.node for each in game.shown if each.condition)
    picks = (step.so_that.node for step in steps_of(Handling, game.steps) if step.so_that)
    tested = (name for node in (*shown, *picks) for name in free_names(node))
    uses = {
        "a step sets or spends it": {*names_set(game.steps), *names_spent(game.steps)},
        "it fills a deck": read_by_decks(game),
        "a so_that, or an if under shown, reads it": {
            each for name in tested for each in read_by(name, game.results)
        },
    }
    for (name, setting), (use, names) in product(game.settings.items(), uses.items()):
        if setting.takes_roll and name in names:
            raise ExactOddsError(
                f"settings.{name}: it cannot take a roll, as {use}. Remove roll = true, or roll "
                f'it into a variable first, as in set = "rolled = {name}".'
            )


def _value(written: object, key: str) -> Value:
    if isinstance(written, int | Decimal) and not isinstance(written, bool):
        return _number(written)
    with suppress(ExactOddsError):
        return value_of(written)
    raise ExactOddsError(
        f'{key}: expected a whole number, a decimal, or text such as "3+" or "d8".'
    )


def _value_worded(key: str) -> Number | None:
    if key == "other":
        return None
    if not re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", key):
        raise ExactOddsError(
            f"words: {words.quote(key)} is not a value. Give a number or 'other', as in "
            'words = { 0 = "there is no cover", other = "cover is {}" }.'
        )
    return _number(Decimal(key))
