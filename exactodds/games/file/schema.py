"""The keys of a game file, and one file's table read into them."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.sentences import Screen, first_of, say
from exactodds.text import words

FORMAT = 3
# The keys under which a file defines names.
SECTIONS = ("symbols", "dice", "decks", "settings", "results")

T = TypeVar("T")
Entry = TypeVar("Entry", bound=Struct)


class Change(Struct):
    old: str = field(name="from")
    new: str = field(name="to")


class DieEntry(Struct):
    sides: int | None = None
    faces: list[str] | None = None
    placeholder: list[str] | None = None
    could_be: list[str] | None = None
    replaces: str | None = None
    changes: list[Any] | None = None
    effect: str | None = None
    note: str | None = None


class DeckEntry(Struct):
    cards: dict[str, Any] = {}
    note: str | None = None


class SettingEntry(Struct):
    # A number, or text such as "3+" or "d8".
    default: Any = None
    min: int | Decimal | None = None
    max: int | Decimal | None = None
    title: str | None = None
    words: dict[str, str] | None = None
    needs: list[str] | None = None
    roll: bool | None = None
    headings: list[str] | None = None
    group: str | None = None
    fixed_part: str | None = None


class CountEntry(Struct):
    of: str
    one: str | None = None
    many: str | None = None


class ShownEntry(Struct):
    title: str
    of: str
    condition: str | None = field(name="if", default=None)


class GameEntry(Struct):
    format: int
    extends: str | None = None
    name: str | None = None
    about: str | None = None
    sources: list[str] | None = None
    symbols: list[str] = []
    goal: str | None = None
    fallback_goal: str | None = None
    priced_in: str | None = None
    pools: list[list[str]] | None = None
    main_count: dict[str, Any] | None = None
    shown: list[Any] | None = None
    letters: dict[str, str] = {}
    dice: dict[str, Any] = {}
    decks: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    steps: list[Any] = []
    results: dict[str, Any] = {}
    outcomes: dict[str, Any] | None = None
    labels: dict[str, Any] = {}
    profiles: dict[str, dict[str, Any]] = {}
    carry: list[str] | None = None
    reroll_once: bool | None = None


_TYPES = {
    "str": "text in quotes",
    "int": "a whole number",
    "array": "a list in [ ]",
    "object": "a table",
    "bool": "true or false",
    "decimal": "a decimal number",
}
# By the type of its value, the heading that an unknown key at the top of a file may lack.
_HEADINGS = {
    list: "of a die, such as [dice.black]",
    int: "[settings]",
    Decimal: "[settings]",
    str: "[results]",
}
_OFTEN_MISPLACED = ("goal", "priced_in", "extends", "carry", "reroll_once")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place of a file or an entry in front of any error that reading it raises."""
    # Every entry is read inside a `within`, so this one check keeps all reading on the clock.
    limits.check("reading this game")
    try:
        yield
    except ExactOddsError as error:
        raise error.after(f"{place}: ") from None


def named(typed: str, names: words.Names, kind: str) -> str:
    """The name that an entry refers to, however it is spelt there."""
    return words.resolve(words.lower(typed), names, kind)


def read_each(section: str, table: Mapping[str, Any], read: Callable[[Any], T]) -> dict[str, T]:
    entries = {}
    for name, written in table.items():
        with within(f"{section}.{words.shorten(name)}"):
            entries[name] = read(written)
    return entries


def read_entry(table: dict[str, Any]) -> GameEntry:
    version = table.get("format")
    if type(version) is int and version > FORMAT:
        reload = say("Reload ", Screen("the page"), " while online, to update it.")
        raise ExactOddsError(
            f"this file is in a newer format than this exactodds reads ({FORMAT}).",
            say(first_of(reload, "Upgrade exactodds.")),
        )
    if type(version) is not int or version < 1:
        raise ExactOddsError(
            f"a game file starts with this line, with no quotes: format = {FORMAT}"
        )
    if isinstance(table.get("steps"), dict):
        raise ExactOddsError("steps: head each step with two pairs of brackets: [[steps]]")
    keys = GameEntry.__struct_fields__
    stray = next((key for key in table if key not in keys), "")
    if (heading := _HEADINGS.get(type(table.get(stray)))) and not words.nearest(stray, keys):
        raise ExactOddsError(
            f"Unknown key {words.quote(stray)}. If it belongs under the heading {heading}, add "
            "that line above it, with no #."
        )
    entry = convert(table, GameEntry)
    entry.symbols = list(map(words.lower, entry.symbols))
    entry.dice = read_each("dice", entry.dice, lambda die: convert(die, DieEntry))
    entry.decks = read_each("decks", entry.decks, lambda deck: convert(deck, DeckEntry))
    entry.settings = read_each("settings", entry.settings, _setting)
    for section in ("results", "outcomes", "labels"):
        for key, text in (getattr(entry, section) or {}).items():
            if key in _OFTEN_MISPLACED and section != "labels":
                raise _misplaced(key).after(f"{section}: ")
            if not isinstance(text, str):
                raise ExactOddsError(f"{section}.{words.shorten(key)}: put it in quotes.")
    return entry


def _setting(written: Any) -> SettingEntry:
    return convert(written if isinstance(written, dict) else {"default": written}, SettingEntry)


def _misplaced(key: str) -> ExactOddsError:
    return ExactOddsError(f"'{key}' belongs above the first [heading]. Move it up.")


def convert(table: Any, kind: type[Entry]) -> Entry:
    keys = kind.__struct_encode_fields__
    for key in table if isinstance(table, dict) else ():
        if key not in keys:
            is_top_key = key in GameEntry.__struct_fields__
            raise _misplaced(key) if is_top_key else words.unknown(key, keys, "key")
    try:
        return msgspec.convert(table, kind, builtin_types=(Decimal,))
    except (msgspec.ValidationError, OverflowError) as error:
        raise ExactOddsError(_in_plain_words(str(error), keys)) from None


def _in_plain_words(message: str, keys: tuple[str, ...]) -> str:
    match = re.match(r"Expected `(\w+)[^`]*`, got `(\w+)[^`]*`(?: - at `\$\.(.*)`)?", message)
    if not match:
        return f"{message.replace('`', '')}. The keys are: {', '.join(keys)}."
    wanted, found, place = match.groups("")
    place = re.sub(r"\[(\d+)\]", lambda index: f", item {int(index[1]) + 1}", place)
    problem = f"expected {_TYPES.get(wanted, wanted)}, but found {_TYPES.get(found, found)}."
    return f"{place}: {problem}" if place else f"{problem} The keys are: {', '.join(keys)}."
