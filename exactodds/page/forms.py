"""What the page needs to make a form: a game's dice and settings, dice to tap, and fighters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mode

from msgspec.structs import replace

from exactodds import limits
from exactodds.advice.position import Face
from exactodds.advice.wording import face_in_words
from exactodds.core.numerals import exact
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.model import Die, Game, Setting
from exactodds.games.pools import needs_a_pool
from exactodds.games.setup import set_up
from exactodds.games.steps import Named, Step, every_step, inside, is_choice
from exactodds.page.requests import in_the_protocols_names, request_of
from exactodds.page.sources import Json, roster_of
from exactodds.page.terms import said
from exactodds.questions.play import PlayRequest, prepared
from exactodds.questions.request import axis_fields
from exactodds.reports.shapes import drawn_on
from exactodds.text import words
from exactodds.text.files import Supplied
from exactodds.warcry.fighters import Fighter
from exactodds.warcry.wording import roster_notes

_MOST_CHOICES = 8
# Of the dice on the table, and of the faces of one.
_MOST_TO_TAP = 100
# The keys of a question that decide which dice are on the table.
_SET_UP = ("ask", "pool", "game", "settings", "profile", "case", "step")


def game_form(game: Game) -> Json:
    needs_pool = needs_a_pool(game)
    # A deck has its cards only under some settings.
    filled = set_up(game, {}).game
    symbols = _faces(game, None, (Symbols(**{name: 1}) for name in game.symbols))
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


def _faces(game: Game, die: Die | None, faces: Iterable[Symbols]) -> list[Json]:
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
    guesses = _faces(game, die, die.unknown.placeholder if die.unknown else ())
    return {
        "name": die.name,
        "title": _title(game, die.name),
        "replaces": die.replaces,
        "isDeck": die.is_deck,
        "faces": _faces(game, die, die.known) + [{**f, "isPlaceholder": True} for f in guesses],
        "couldBe": _faces(game, die, die.unknown.could_be if die.unknown else ()),
    }


def _example(game: Game) -> dict[str, int]:
    """The first legal mix of two kinds; or else a typical die, and one that works against it."""
    if game.pools:
        names = list(next((mix for mix in game.pools if mix[1:]), game.pools[0]))
    else:
        standard = [die for die in game.dice.values() if not die.replaces]
        sides = mode(len(die.faces) for die in standard)
        first, *others = (die for die in standard if len(die.faces) == sides)
        against = [die for die in others if _symbols(die).isdisjoint(_symbols(first))]
        names = [die.name for die in (first, *against[:1])]
    return {
        name: 1 if game.dice[name].is_deck else max(1, 3 - place)
        for place, name in enumerate(names)
    }


def _symbols(die: Die) -> set[str]:
    return {symbol for face in die.faces for symbol, count in face.items() if count}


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


def table(question: Json) -> list[Json]:
    request = request_of({key: question.get(key) for key in _SET_UP})
    if not isinstance(request, PlayRequest):
        raise ExactOddsError("Only a question of play has dice on the table.")
    # The dice are the same for any number of rerolls.
    request = replace(
        request, rerolls=int(str(question.get("rerolls") or "").strip() not in ("", "0"))
    )
    for field in axis_fields(request):
        raise ExactOddsError("To tap the dice, give one value here.", field=field)
    with at_field("pool"):
        policy, *_, game = prepared(request.loaded(Supplied({})))
    with at_field("step"):
        slots = policy.table(request.step)
    _check_few([len(slot.faces) for slot in slots])

    def drawn(kind: str, face: Face) -> Json:
        if game and isinstance(face, Symbols):
            return _faces(game, game.dice[kind], [face])[0]
        return _number_face(face_in_words(face))

    return [{"name": kind, "faces": [drawn(kind, face) for face in faces]} for kind, faces in slots]


def _check_few(sides: Sequence[int]) -> None:
    if max(len(sides), *sides, 0) > _MOST_TO_TAP:
        raise ExactOddsError(
            f"There is room to tap {_MOST_TO_TAP} dice of up to {_MOST_TO_TAP} faces. Give fewer."
        )


def _number_face(text: str) -> Json:
    return {
        "text": text,
        "counts": {},
        "signs": [({"path": "", "text": text}, 1)],
        "colour": "#ffffff",
        "ink": "#111111",
        "isPlaceholder": False,
    }


def fighters(sources: Sequence[str | Json]) -> Json:
    with in_the_protocols_names({"ask": "react"}):
        roster = roster_of(sources)
    namesakes = Counter(words.fold(entry.full_name) for entry in roster.entries)
    counted: Counter[str] = Counter()
    listed = []
    with limits.Loop("reading this roster", roster.entries) as entries:
        for each in entries:
            counted[key := words.fold(each.full_name)] += 1
            if not isinstance(each, Fighter):
                continue
            weapons = [
                f"{words.capital(each.weapon_name(weapon))}: range {weapon.range}, Attacks "
                f"{weapon.attacks}, Strength {weapon.strength}, damage {weapon.damage}"
                for weapon in each.weapons
            ]
            listed.append(
                {
                    "id": each.full_name + (f" #{counted[key]}" if namesakes[key] > 1 else ""),
                    "name": each.name,
                    "warband": each.warband,
                    "toughness": each.toughness,
                    "wounds": each.wounds,
                    "weapons": [{"id": str(n), "text": text} for n, text in enumerate(weapons, 1)],
                }
            )
    return {"fighters": listed, "notes": list(map(said, roster_notes(roster)))}
