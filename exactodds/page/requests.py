"""The protocol's questions as requests, and a request's fields by the protocol's names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.anydice.recognising import looks_like_a_program
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.profiles import SheetFile
from exactodds.notation.parser import parse
from exactodds.notation.pasted import plain, split_label
from exactodds.page.sources import Json, file_of, game_of, roster_of
from exactodds.questions.anydice import AnyDiceRequest
from exactodds.questions.closed_forms import FormulaRequest
from exactodds.questions.comparisons import CompareRequest
from exactodds.questions.fight import FightRequest
from exactodds.questions.odds import OddsRequest
from exactodds.questions.play import PlayRequest
from exactodds.questions.react import ReactRequest
from exactodds.questions.reading import named_roll
from exactodds.questions.request import Request, ask
from exactodds.questions.swap import SwapRequest
from exactodds.questions.tune import TuneRequest
from exactodds.questions.typed import read_settings
from exactodds.text import words
from exactodds.text.files import Supplied
from exactodds.warcry.attackers import Given


class Form(NamedTuple):
    """A `Question` of web/src/protocol.ts. `fields` has the request's field for each key."""

    kind: type[Request[object]]
    fields: Mapping[str, str]


def _keys(*same: str, **renamed: str) -> dict[str, str]:
    return {key: key for key in same} | renamed


_GAME = ("game", "settings", "profile", "case")
FORMS = {
    "swap": Form(SwapRequest, _keys(*_GAME, "pool", "need", "goal")),
    "react": Form(ReactRequest, _keys(rosters="roster")),
    "odds": Form(OddsRequest, _keys(*_GAME, "goal", "dialect")),
    "play": Form(
        PlayRequest,
        _keys(*_GAME, "pool", "rerolls", "goal", "rolled", "next", "step", upTo="up_to"),
    ),
    "fight": Form(
        FightRequest, _keys(*_GAME, "sides", "health", "together", "rounds", "dialect", goal="of")
    ),
    "formula": Form(FormulaRequest, _keys(*_GAME, "roll", "dialect", goal="of")),
    "tune": Form(TuneRequest, _keys("game", "settings", "roll", "vary", "want")),
    "anydice": Form(AnyDiceRequest, _keys("program")),
}
# The keys of each of react's `attackers`, and those of its `flags`.
ATTACKER = _keys("weapon", "attacks", "strength", "damage", "range", "actions", fighter="attacker")
_SWITCHES = ("cover", "no_dodge", "in_reach", "reacted", "no_action", "activated", "mounted")
FLAGS = (
    *("toughness", "wounds", "goal", "target", "reactions", "also", "attacker_wounds"),
    *("bonus_attacks", "bonus_strength", "bonus_damage", "crit_on", *_SWITCHES),
)


def result_of(question: Json) -> object:
    with in_the_protocols_names(question):
        order = [*ATTACKER.values(), *question["flags"]] if "flags" in question else []
        return ask(request_of(question), Supplied({}), order=order)


def request_of(question: Json) -> Request[object]:
    kind, fields = FORMS[words.resolve(question["ask"], FORMS, "question")]
    if kind is ReactRequest:
        return _react(question)
    if (program := _program(question)) is not None:
        return AnyDiceRequest(program=program)
    given = (key for key in fields if question.get(key))
    typed = {fields[key]: _READERS.get(key, _text)(question[key]) for key in given}
    if kind is OddsRequest:
        rolls = list(_rolls(question).values())
        if rolls[1:]:
            return CompareRequest.from_typed(typed | {"options": _named_apart(rolls)})
        typed["roll"] = _without_label("".join(rolls))
    if kind is FightRequest:
        # In a game that takes no pool, the settings alone are an attack.
        typed["sides"] = typed.get("sides") or ([""] if question.get("game") else [])
    return kind.from_typed(typed)


def _program(question: Json) -> str | None:
    """The editor's text, or a program in the place of a lone roll. Its lines keep their numbers."""
    if question["ask"] == "anydice":
        return str(question.get("program") or "")
    rolls = _rolls(question) if question["ask"] == "odds" else {0: str(question.get("roll", ""))}
    return next(filter(looks_like_a_program, rolls.values()), None) if len(rolls) == 1 else None


def _text(value: object) -> str | None:
    """A field's text; None if the field is left empty."""
    return str(value or "").strip() or None


def _settings(typed: Json) -> object:
    """A setting that is left empty keeps its default."""
    pairs = ((name, str(value)) for name, value in typed.items() if str(value).strip())
    return read_settings(pairs)


def _profiles(sources: list[str | Json]) -> object:
    """Each source is a typed profile or a sheet. A blank one is skipped."""
    with at_field("profile"):
        given = (each for each in sources if not isinstance(each, str) or each.strip())
        return list(map(_profile, given))


def _profile(source: str | Json) -> object:
    """`axe:` is a profile that sets nothing yet."""
    if not isinstance(source, str):
        return SheetFile(*file_of(source))
    name, colon, rest = source.partition(":")
    return {name: {}} if colon and not rest.strip() else source


def _filled_in(texts: list[str]) -> list[str]:
    return [text for each in texts if (text := _text(each))]


# The keys that hold more than text.
_READERS: Mapping[str, Callable[..., object]] = {
    "game": game_of,
    "settings": _settings,
    "profile": _profiles,
    "rolled": list,
    "next": list,
    "sides": _filled_in,
    "health": _filled_in,
    "vary": _filled_in,
    "want": _filled_in,
    "together": bool,
}


def _rolls(question: Json) -> dict[int, str]:
    """The rolls that are filled in, by their place in the form."""
    return {place: roll for place, roll in enumerate(question["rolls"]) if roll.strip()}


def _named_apart(rolls: list[str]) -> dict[str, str]:
    """Rolls by name. Where two share a name, as after a copy, each name gains its place."""
    pairs = list(map(named_roll, rolls))
    names = [name for name, _ in pairs]
    named: dict[str, str] = {}
    for place, (name, text) in enumerate(pairs, 1):
        own = name
        while own in named or names.count(own) > (own == name):
            own += f" ({place})"
        named[own] = text
    return named


def _without_label(roll: str) -> str:
    """A lone roll without the label left from a comparison, unless the whole text is notation."""
    label, bare = split_label(roll)
    try:
        if label:
            parse(plain(roll, []).text)
    except ExactOddsError:
        return bare
    return roll


def _react(question: Json) -> ReactRequest:
    typed: dict[str, object] = {
        field: [_flag(field, each.get(key) or "") for each in question["attackers"]] or None
        for key, field in ATTACKER.items()
    }
    for key, value in question.get("flags", {}).items():
        field = words.resolve(key, FLAGS, "option")
        each = [_flag(field, one) for one in (value if isinstance(value, list) else [value])]
        if field == "also":
            typed[field] = [name for names in each if names for name in str(names).split(",")]
        elif each:
            typed[field] = each if field in Given._fields or each[1:] else each[0]
    request, rosters = ReactRequest.from_typed(typed), question.get("rosters")
    return replace(request, roster=roster_of(rosters)) if rosters and request.has_names else request


def _flag(field: str, value: str | bool) -> str | bool | None:
    """One value of a flag; None for its default. In a list, a switch is "true" or "false"."""
    if isinstance(value, bool):
        return value
    if (text := str(value).strip()) in ("", "-"):
        return None
    if field not in _SWITCHES:
        return text
    if text not in ("true", "false"):
        raise ExactOddsError(f"{field} is true or false, not {words.quote(text)}.", field=field)
    return text == "true"


@contextmanager
def in_the_protocols_names(question: Json) -> Iterator[None]:
    """Rename the field of any refusal to that input's path in the question, such as rolls.1."""
    try:
        yield
    except ExactOddsError as error:
        error.field = error.field and _path(question, error.field)
        raise


def _path(question: Json, path: str) -> str | None:
    field, dot, rest = path.partition(".")
    kind, fields = FORMS[words.resolve(question["ask"], FORMS, "question")]
    if kind is OddsRequest and field in ("roll", "options", "program"):
        return f"rolls.{[*_rolls(question), 0][int(rest or 0)]}"
    if kind is FormulaRequest and field == "program":
        return "roll"
    if kind is ReactRequest and field in FLAGS:
        return f"flags.{field}"
    if kind is ReactRequest and (key := _key_of(field, ATTACKER)):
        return f"attackers.{rest or 0}.{key}"
    key = _key_of(field, fields) or _key_of("goal" if field == "of" else field, fields)
    return key and key + dot + rest


def _key_of(field: str, fields: Mapping[str, str]) -> str | None:
    return next((key for key, each in fields.items() if each == field), None)
