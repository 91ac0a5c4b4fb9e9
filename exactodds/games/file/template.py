"""The files by which an owner corrects a game: a commented one to edit, or one of real faces."""

import os
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from exactodds.core.symbols import Symbols
from exactodds.games.file.loading import built_in_names
from exactodds.games.file.schema import FORMAT
from exactodds.games.file.toml import decimal_of, read_table
from exactodds.games.model import Faces, Game, Value, as_typed
from exactodds.text import words

_TUNED, _OWN_FACES = ", as tune chose it.", ", with your own faces."


def _toml(table: Mapping[str, Any]) -> list[str]:
    """The table as lines of TOML. A line break in a text stays a line break."""
    import tomlkit

    def item(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: item(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(item, value))
        if isinstance(value, str):
            return tomlkit.string(value, multiline="\n" in value)
        return value if isinstance(value, int) else tomlkit.value(decimal_of(value))

    return tomlkit.dumps(item(table)).strip("\n").split("\n")


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 88, initial_indent="## ", subsequent_indent="## ")


def _section(comment: str, key: str, value: object) -> list[str]:
    """A comment, and a key with its lines switched off. Nothing if the key has no value."""
    lines = _toml({key: value}) if value else []
    return lines and ["", *_comment(comment), *(line and f"# {line}" for line in lines)]


def _dice(game: Game) -> list[str]:
    lines = []
    for die in game.dice.values():
        note = ""
        if die.replaces:
            note = f"Replaces {die.replaces}. Type it only if these faces are wrong."
        elif die.unknown:
            kind = "a draft" if die.unknown.is_draft else "placeholders"
            note = f"The last {len(die.unknown.placeholder)} faces are {kind}."
        if not die.is_deck:
            lines += _section(note, "dice", {die.name: _faces(die.faces)})
    if not lines:
        return []
    key = ", ".join(f"{letter} for {symbol}" for symbol, letter in game.letters.items())
    letters = f" Or type a letter for each symbol on the face: {key}." if key else ""
    heading = _comment(
        "DICE. Pick up a die, remove the # from both of its lines, and type its faces in any "
        f'order. A face is "blank" or its symbols, such as "2 {game.symbols[0]}". '
        f"The symbols: {', '.join(game.symbols)}.{letters}"
    )
    return ["", *heading, *lines]


def _faces(faces: Iterable[Symbols]) -> dict[str, list[str]]:
    return {"faces": list(map(str, faces))}


def _special_die(game: Game) -> list[str]:
    """An example to edit: the first standard die, with its last face turned into its first."""
    base = next((die for die in game.dice.values() if not die.is_deck and not die.replaces), None)
    if base is None:
        return []
    name = f"special_{base.name}"
    while name in game.own_names or name in game.settings:
        name = f"another_{name}"
    return _section(
        f"A SPECIAL DIE of your own, which swap offers in place of one {base.name} die. Remove the "
        "# from its lines, and give it a name and faces. If it is there for one symbol or result, "
        'add a line such as effect = "stun", and swap says what that must be worth.',
        "dice",
        {name: {"replaces": base.name, **_faces([*base.faces[:-1], base.faces[0]])}},
    )


def _decks(game: Game) -> list[str]:
    lines = []
    for name, cards in game.decks.items():
        comment = "A DECK: each card, and how many. List them all, as this replaces it."
        counts = {str(card): count.text for card, count in cards.items()}
        lines += _section(comment, "decks", {name: {"cards": counts}})
    return lines


def _steps(game: Game) -> list[str]:
    heading = _comment(
        "STEPS. A step replaces the game's step of the same name, so remove the # from all of its "
        "lines. To switch one off, give only its name and if = false. A step with a new name "
        "comes after the others."
    )
    lines = [line for table in game.step_tables for line in _section("", "steps", [table])]
    return lines and ["", *heading, *lines]


def template(game: Game, extends: str) -> str:
    """A file that changes nothing as written: each override takes effect when its # is removed."""
    settings = {key: each.default for key, each in game.settings.items()}
    results = {key: each.text for key, each in game.results.items()}
    outcomes = {key: each.text for key, each in game.outcomes.items()}
    lines = [
        *_comment(
            f"Your own version of {game.name}. To use it, give this file's path as the game. "
            "To change something, remove the single # from its lines and edit them."
        ),
        *_toml({"format": FORMAT, "extends": extends}),
        *_section("What to maximise when no goal is given.", "goal", game.goal and game.goal.text),
        *_dice(game),
        *_special_die(game),
        *_decks(game),
        *_section("SETTINGS, as they are when a question gives none.", "settings", settings),
        *_steps(game),
        *_section("RESULTS. A scenario's own rule goes here.", "results", results),
        *_section("OUTCOMES. List them all, as this replaces the game's.", "outcomes", outcomes),
    ]
    return "\n".join(lines) + "\n"


def with_faces(game: Game, faces: Mapping[str, Sequence[Mapping[str, int]]]) -> str:
    """A file that extends a game with these faces, each a count by symbol."""
    kinds = [name for name, die in game.dice.items() if not die.is_deck]
    dice = {
        words.resolve(name, kinds, "die"): _faces(Symbols(**face) for face in counts)
        for name, counts in faces.items()
    }
    return _changing(game.name + _OWN_FACES, game.source, dice=dice)


def with_tuning(
    game: Game, values: Mapping[str, Value], faces: Mapping[str, Faces], extends: str
) -> str:
    """A file that extends a draft with these values, and these faces for each die's open ones."""
    settings = {name: value for name, value in values.items() if name in game.settings}
    dice = {name: _faces(game.dice[name].known + chosen) for name, chosen in faces.items()}
    comment = game.name + _TUNED
    if others := [f"{n}={as_typed(value)}" for n, value in values.items() if n not in settings]:
        comment += f" Give these in each question, as the game lacks them: {', '.join(others)}."
    return _changing(comment, extends, settings=settings, dice=dice)


def _changing(comment: str, extends: str, **sections: Mapping[str, Any]) -> str:
    given = {key: section for key, section in sections.items() if section}
    return commented(comment, {"format": FORMAT, "extends": extends, **given})


def as_seen_from(file: Path, game: Game) -> str:
    """What `extends` must say in `file` to reach the game."""
    if game.source in built_in_names():
        return game.source
    try:
        return "./" + Path(os.path.relpath(game.files[0], file.resolve().parent)).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return game.files[0].as_posix()


def is_tuned_file(text: str) -> bool:
    """Whether `with_tuning` wrote this file, and it still gives nothing but settings and faces."""
    return _TUNED in _comment_in(text) and _gives_only_faces(text, "settings")


def is_file_of_faces(text: str) -> bool:
    """Whether `with_faces` wrote this valid game file, and it still gives nothing but faces."""
    is_marked = _comment_in(text).endswith(_OWN_FACES)
    return is_marked and _gives_only_faces(text) and "dice" in read_table(text)


def _comment_in(text: str) -> str:
    return " ".join(line.lstrip("# ") for line in text.splitlines() if line.startswith("#"))


def _gives_only_faces(text: str, *other_keys: str) -> bool:
    table = read_table(text)
    dice = table.get("dice", {})
    return (
        set(table) <= {"format", "extends", "dice", *other_keys}
        and isinstance(dice, dict)
        and all(isinstance(die, dict) and set(die) == {"faces"} for die in dice.values())
    )


def commented(comment: str, table: Mapping[str, Any]) -> str:
    """A game file with these keys, under a comment."""
    return "\n".join([*_comment(comment), *_toml(table)]) + "\n"
