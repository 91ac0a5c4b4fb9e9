"""The keys of a game file, from the plan that a player taps out on the page."""

import re
from collections.abc import Container, Sequence

from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import FORMAT
from exactodds.page.forms import symbols_on
from exactodds.page.sources import Json
from exactodds.text import words


def table_of(plan: Json) -> Json:
    """In a plan, a face is a count for each symbol in turn, and `replaces` is a die's place."""
    taken: set[str] = set()
    symbols = _names(plan, "symbols", taken)
    names = _names(plan, "dice", taken)
    faces = [
        [Symbols(**dict(zip(symbols, face, strict=True))) for face in die["faces"]]
        for die in plan["dice"]
    ]
    dice: dict[str, Json] = {}
    for name, die, own in zip(names, plan["dice"], faces, strict=True):
        special = {}
        if (base := die.get("replaces")) is not None:
            special["replaces"] = names[base]
            # A special die is there for the symbol that the die it replaces lacks.
            if len(new := symbols_on(own) - symbols_on(faces[base])) == 1:
                special["effect"] = new.pop()
        dice[name] = special | {"faces": list(map(str, own))}
    worths = [each["worth"] for each in plan["symbols"]]
    return {
        "format": FORMAT,
        "name": " ".join(plan["name"].split()) or "My game",
        "symbols": symbols,
        "goal": _goal(symbols, worths),
        **_main_count(symbols, worths, {die.get("effect") for die in dice.values()}),
        "dice": dice,
    }


def _names(plan: Json, part: str, taken: set[str]) -> list[str]:
    """The typed names as a game file spells them. Each is added to `taken`."""
    names = []
    for place, each in enumerate(plan[part]):
        name, field = "_".join(words.lower(each["name"]).split()), f"{part}.{place}"
        if not re.fullmatch(r"[^\W\d_]\w*", name):
            raise ExactOddsError(
                "Give a name that starts with a letter, and has only letters, digits and spaces.",
                field=field,
            )
        if words.fold(name) in taken:
            raise ExactOddsError(
                f"Another die or symbol is called {words.quote(each['name'])}. Rename one of them.",
                field=field,
            )
        taken.add(words.fold(name))
        names.append(name)
    return names


def _goal(symbols: Sequence[str], worths: Sequence[int]) -> str:
    terms = [
        ("- " if worth < 0 else "+ ") + (name if abs(worth) == 1 else f"{abs(worth)} * {name}")
        for name, worth in zip(symbols, worths, strict=True)
        if worth
    ]
    if not terms:
        raise ExactOddsError("No symbol is worth anything. Give one a worth, so that dice can win.")
    return " ".join(terms).removeprefix("+ ")


def _main_count(symbols: Sequence[str], worths: Sequence[int], effects: Container[object]) -> Json:
    """The key `main_count`, if the counted symbol's name is singular, so answers say "2 hits"."""
    for name, worth in zip(symbols, worths, strict=True):
        if worth > 0 and name not in effects:
            count = {"of": name, "one": words.spaced(name)}
            return {} if name.endswith("s") else {"main_count": count}
    return {}
