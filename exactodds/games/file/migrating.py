"""What a file in format 1 or 2 means today.

Such a file's steps are rewritten in format 3. The file relies on the steps and names of any
built-in game that it extends, so it gets that game as release 1.1.0 had it, from `builtin/1.1.0/`.
Copy a built-in game there before changing it.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import GameEntry, within
from exactodds.games.file.step_entries import StepEntry, every_step
from exactodds.text import words

_GAMES_OF_FORMAT_1 = ("armageddon-war", "genesys", "heroquest", "memoir-44", "x-wing")
# The names that came with format 2. A file in format 1 may have one for something of its own.
_GAINED_WITH_FORMAT_2 = {"armageddon-war": ("pinned",), "x-wing": ("lock", "evade_token")}
_PROSE = ("name", "about", "sources", "title", "words")


def to_format_3(own: GameEntry, whole: GameEntry) -> None:
    """Rewrite the steps of one file. `whole` is its game, with all that the file extends."""
    if own.format >= 3:
        return
    for key in ("decks", "steps", "outcomes"):
        if own.format == 1 and getattr(own, key):
            raise ExactOddsError(f"{key} need format 2. Change the first line to: format = 2")
    _refuse_later_keys(own, "profiles", "carry", "reroll_once")
    for step in every_step(own.steps):
        with within(step.place):
            _refuse_later_keys(entry := step.entry, "until", "dice_stay", "so_that", "reset")
        if entry.times is not None:
            # In format 2, the turns of a loop share one table.
            entry.dice_stay = True
        if entry.explode and whole.decks:
            # In format 2, cards do not explode.
            kinds = entry.dice or whole.dice
            dice = [kind for kind in kinds if not words.find(words.lower(kind), whole.decks)]
            entry.dice = dice or entry.dice


def _refuse_later_keys(entry: GameEntry | StepEntry, *keys: str) -> None:
    for key in keys:
        if getattr(entry, key) not in (None, {}):
            raise ExactOddsError(
                f"{key} needs format 3. Give format = 3, and add dice_stay = true to any step with "
                "times whose dice should stay on the table."
            )


def as_extended(built_in: Path, namesake: Path | None, file_format: int) -> Path:
    """The file that `extends` means, where it names a built-in game.

    `namesake` is a file of the user's with that same name. An older file may mean it.
    """
    if file_format >= 3:
        return built_in
    if namesake and built_in.stem not in _GAMES_OF_FORMAT_1:
        return namesake
    released = built_in.parent / "1.1.0" / built_in.name
    return released if released.exists() else built_in


def making_room(game: str, table: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """A built-in game's TOML, with `built_in_` before each later name that is `taken`."""
    # The later name also clashes if the file could have written it as a plural of its own name.
    clashes = {name for name in _GAINED_WITH_FORMAT_2.get(game, ()) if words.find(name, taken)}

    def renamed(item: Any) -> Any:
        if isinstance(item, list):
            return [renamed(each) for each in item]
        if isinstance(item, dict):
            return {renamed(k): each if k in _PROSE else renamed(each) for k, each in item.items()}
        if isinstance(item, str):
            return re.sub(r"\w+", lambda w: f"built_in_{w[0]}" if w[0] in clashes else w[0], item)
        return item

    return dict(renamed(table)) if clashes else table
