"""A game as the page's form: its dice, settings and results."""

from collections.abc import Iterable
from statistics import mode

from exactodds.core.numerals import exact
from exactodds.core.symbols import Symbols
from exactodds.games.model import Die, Game, Setting
from exactodds.games.pools import needs_a_pool
from exactodds.games.setup import set_up
from exactodds.games.steps import Named, Step, every_step, inside, is_choice
from exactodds.page.sources import Json
from exactodds.page.terms import said
from exactodds.reports.shapes import drawn_on
from exactodds.text import words

_MOST_CHOICES = 8


def game_form(game: Game) -> Json:
    needs_pool = needs_a_pool(game)
    # A deck has its cards only under some settings.
    filled = set_up(game, {}).game
    symbols = drawn_faces(game, None, (Symbols(**{name: 1}) for name in game.symbols))
    named = (step for step in every_step(game.steps) if isinstance(step, Named))
    return {
        "id": game.source,
        "name": game.name,
        "about": said(game.about),
        "sources": game.sources,
        "symbols": [{"name": n, "face": f} for n, f in zip(game.symbols, symbols, strict=True)],
        "dice": [_die_form(game, die) for die in filled.dice.values()],
        "pools": game.pools,
        "needsPool": needs_pool,
        "example": _example(filled) if needs_pool else {},
        "settings": [_setting_form(game, name, each) for name, each in game.settings.items()],
        "profiles": list(game.profiles),
        "goal": game.goal and " ".join(game.goal.text.split()),
        "results": [
            {"name": name, "title": _title(game, name)} for name in [*game.results, *game.symbols]
        ],
        "mainCount": {"one": game.main_count.one, "many": game.main_count.many},
        "steps": list({step.name: None for step in named if _has_own_choice(step)}),
    }


def _has_own_choice(step: Step) -> bool:
    own = (each for each in inside(step) if not isinstance(each, Named))
    return is_choice(step) or any(map(_has_own_choice, own))


def _title(game: Game, name: str) -> str:
    return words.capital(game.labels.get(name) or words.spaced(name))


def drawn_faces(game: Game, die: Die | None, faces: Iterable[Symbols]) -> list[Json]:
    listed = list(faces)
    return [
        {
            "text": drawn.name,
            "counts": {symbol: count for symbol, count in face.items() if count},
            "signs": [(sign._asdict(), count) for sign, count in drawn.signs],
            "colour": drawn.colour,
            "ink": drawn.ink,
            "isPlaceholder": False,
        }
        for face, drawn in zip(listed, drawn_on(game, die, listed), strict=True)
    ]


def _die_form(game: Game, die: Die) -> Json:
    guesses = drawn_faces(game, die, die.unknown.placeholder if die.unknown else ())
    return {
        "name": die.name,
        "title": _title(game, die.name),
        "replaces": die.replaces,
        "isDeck": die.is_deck,
        "faces": drawn_faces(game, die, die.known)
        + [{**f, "isPlaceholder": True} for f in guesses],
        "couldBe": drawn_faces(game, die, die.unknown.could_be if die.unknown else ()),
    }


def _example(game: Game) -> dict[str, int]:
    """A pool to start from: the first legal mix, or else a typical die and one that opposes it."""
    if game.pools:
        names = list(next((mix for mix in game.pools if mix[1:]), game.pools[0]))
    else:
        standard = [die for die in game.dice.values() if not die.replaces]
        sides = mode(len(die.faces) for die in standard)
        first, *others = (die for die in standard if len(die.faces) == sides)
        own = symbols_on(first.faces)
        against = [die for die in others if own.isdisjoint(symbols_on(die.faces))]
        names = [die.name for die in (first, *against[:1])]
    return {
        name: 1 if game.dice[name].is_deck else max(1, 3 - place)
        for place, name in enumerate(names)
    }


def symbols_on(faces: Iterable[Symbols]) -> set[str]:
    return {symbol for face in faces for symbol, count in face.items() if count}


def _setting_form(game: Game, name: str, setting: Setting) -> Json:
    least, most = setting.least, setting.most
    is_whole = setting.is_whole
    choices = None
    if (
        is_whole
        and not setting.takes_roll
        and isinstance(least, int)
        and isinstance(most, int)
        and most - least < _MOST_CHOICES
    ):
        plain = {0: "no", 1: "yes"} if (least, most) == (0, 1) else {}
        choices = [
            {"value": str(value), "words": setting.said(value) or plain.get(value, str(value))}
            for value in range(least, most + 1)
        ]
    return {
        "name": name,
        "title": words.capital(setting.title or words.spaced(name)),
        "help": words.capital(game.labels.get(name, "")),
        "default": default if isinstance(default := setting.default, str) else exact(default),
        "min": None if least is None else exact(least),
        "max": None if most is None else exact(most),
        "isWhole": is_whole,
        "choices": choices,
        "takesText": setting.takes_roll or any("{}+" in clause for _, clause in setting.words),
        "group": setting.group,
        "needs": setting.needs,
    }
