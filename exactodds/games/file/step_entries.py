"""The keys of a step, which of them go together, and one file's [[steps]] read into them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, field, to_builtins

from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import convert, within
from exactodds.text import words

_DEEPEST = 5


class StepEntry(Struct, omit_defaults=True):
    name: str | None = None
    condition: str | bool | None = field(name="if", default=None)
    times: int | str | None = None
    until: str | None = None
    dice_stay: bool | None = None
    spend: str | None = None
    optional: bool | None = None
    by: str | None = None
    reroll: int | str | None = None
    turn: int | str | None = None
    to: str | None = None
    keep: int | str | None = None
    so_that: str | None = None
    forced: bool | None = None
    dice: list[str] | None = None
    faces: list[str] | None = None
    reset: list[str] | None = None
    roll_pool: list[str] | None = None
    roll: str | None = None
    explode: list[str] | None = None
    depth: int | None = None
    add: str | None = None
    assignments: list[str] | None = field(name="set", default=None)
    choose: dict[str, Any] | None = None
    steps: list[Any] | None = None


# The keys whose list of one item needs no brackets.
_LISTS = ("dice", "faces", "reset", "roll_pool", "explode", "set")
_HANDLINGS = ("reroll", "turn", "keep")
_ROLLS = ("roll_pool", "roll")
_ACTIONS = (*_HANDLINGS, *_ROLLS, "explode", "add", "set", "reset", "choose", "steps", "spend")
# A key on the left means nothing without one of the keys on its right.
_NEEDS = {
    "to": ("turn",),
    "turn": ("to",),
    "so_that": ("keep", "turn"),
    "dice_stay": ("times", "until"),
    "depth": ("explode",),
    "forced": ("reroll", "turn", "spend"),
    "dice": (*_HANDLINGS, "explode"),
    "faces": _HANDLINGS,
}


class WrittenStep(Struct):
    """A step or an option. `place` is where it stands in the file that wrote it."""

    entry: StepEntry
    place: str
    options: dict[str, "WrittenStep"]
    steps: list["WrittenStep"]
    inherited: bool = False

    @property
    def name(self) -> str:
        return " ".join((self.entry.name or "").split())

    def table(self, default_name: str = "") -> dict[str, object]:
        """The step as a TOML table, including any inner steps that an extending file replaced."""
        table = {"name": ""} | to_builtins(self.entry)
        table["name"] = self.name or default_name
        table["choose"] = {key: option.table() for key, option in self.options.items()}
        table["steps"] = [step.table() for step in self.steps]
        return {key: value for key, value in table.items() if value not in ("", [], {})}


def written_steps(tables: Sequence[Any], above: str = "", depth: int = 1) -> list[WrittenStep]:
    steps = []
    for number, table in enumerate(tables, 1):
        place = f"{above}steps, item {number}"
        if isinstance(table, dict) and isinstance(table.get("name"), str):
            place += f" ({words.shorten(table['name'], 60)})"
        steps.append(_written(table, place, depth))
    return steps


def _written(table: Any, place: str, depth: int) -> WrittenStep:
    with within(place):
        if depth > _DEEPEST:
            raise ExactOddsError(
                f"steps and options go at most {_DEEPEST} deep. Move this one further out."
            )
        if isinstance(table, dict):
            table = {k: [v] if k in _LISTS and isinstance(v, str) else v for k, v in table.items()}
        entry = convert(table, StepEntry)
    options = {
        name: _written(option, f"{place}, option {words.quote(name)}", depth + 1)
        for name, option in (entry.choose or {}).items()
    }
    inner = written_steps(entry.steps or (), f"{place}, ", depth + 1)
    return WrittenStep(entry, place, options, inner)


def every_step(steps: Sequence[WrittenStep]) -> Iterator[WrittenStep]:
    """Each step, followed by its options and the steps inside it."""
    for step in steps:
        yield step
        yield from every_step([*step.options.values(), *step.steps])


def assignment(text: str) -> tuple[str, str]:
    """The two sides of `name = expression`."""
    name, _, value = text.partition("=")
    if not re.fullmatch(r"\w+", words.lower(name)) or not value.strip() or value.startswith("="):
        raise ExactOddsError(
            f"{words.quote(text)} does not set a name. Write it like 'left = left - 1'."
        )
    return words.lower(name), value.strip()


def is_optional(entry: StepEntry, *, is_option: bool) -> bool:
    """Whether the player may pass. To pick an option is already to agree to its price."""
    return bool(entry.optional) or (entry.spend is not None and not (entry.forced or is_option))


def check_keys(entry: StepEntry, *, is_option: bool) -> None:
    given = {key: value for key, value in to_builtins(entry).items() if value is not False}
    for key, value in given.items():
        if isinstance(value, str | list | dict) and not (str(value).strip() and value):
            raise ExactOddsError(f"{key} is empty. Fill it in, or remove it.")
        if key in _NEEDS and not any(other in given for other in _NEEDS[key]):
            needed = words.listing(_NEEDS[key], "or")
            raise ExactOddsError(f"'{key}' means nothing without {needed}. Add that, or remove it.")
    if is_option and "name" in given:
        raise ExactOddsError("an option is named by its key under choose. Remove 'name'.")
    if any(not name.strip() for name in entry.choose or ()):
        raise ExactOddsError("choose: an option has no name. Give it one.")
    if entry.depth is not None and entry.depth < 1:
        raise ExactOddsError("depth: give 1 or more, or remove it for no limit.")
    if entry.optional is False and is_optional(entry, is_option=is_option):
        raise ExactOddsError("to make the player spend, write forced = true in place of optional.")
    handlings = [key for key in given if key in _HANDLINGS]
    together = handlings + [key for key in given if key in _ROLLS]
    if handlings and len(together) > 1:
        raise ExactOddsError(f"{words.listing(together)} cannot share a step. Give each its own.")
    may_be_idle = entry.condition is False or (is_option and set(given) <= {"if"})
    if not may_be_idle and not any(key in _ACTIONS for key in given):
        raise ExactOddsError(
            f"this does nothing. Remove it, or give it one of: {', '.join(_ACTIONS)}."
        )
    counts = {words.lower(str(given[key])) for key in handlings}
    picks_dice = counts - {"any", "all"} if entry.forced else counts
    has_choice = picks_dice or entry.choose or is_optional(entry, is_option=is_option)
    if "by" in given and not has_choice:
        raise ExactOddsError(
            "'by' says who chooses, but there is no choice here. Options and inner steps do not "
            "inherit it: put it where the choice is, or remove it."
        )
