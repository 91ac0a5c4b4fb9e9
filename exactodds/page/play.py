"""The page's calls about a game in play."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from exactodds.advice.position import Face
from exactodds.advice.table import Coming
from exactodds.advice.wording import face_in_words
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError, at_field
from exactodds.page.forms import drawn_faces
from exactodds.page.requests import in_the_protocols_names, request_of
from exactodds.page.sources import Json
from exactodds.questions.play import PlayRequest, next_table, prepared
from exactodds.questions.request import axis_fields
from exactodds.text.files import Supplied

# The most dice on the table, and the most faces on one die.
_MOST_TO_TAP = 100
# The keys of a question that decide which dice are on the table.
_SET_UP = ("ask", "pool", "game", "settings", "profile", "case", "step")


def _table(request: Json) -> list[Json]:
    """The dice on the table, each with the faces to tap."""
    question = request["question"]
    with in_the_protocols_names(question):
        asked = request_of({key: question.get(key) for key in _SET_UP})
        if not isinstance(asked, PlayRequest):
            raise ExactOddsError("Only a question of play has dice on the table.")
        for field in axis_fields(asked):
            raise ExactOddsError("To tap the dice, give one value here.", field=field)
        # The dice are the same for any number of rerolls.
        rerolls = int(str(question.get("rerolls") or "").strip() not in ("", "0"))
        with at_field("pool"):
            policy, *_, game = prepared(replace(asked, rerolls=rerolls).loaded(Supplied({})))
        with at_field("step"):
            slots = policy.table(asked.step)
    if max(len(slots), *(len(slot.faces) for slot in slots), 0) > _MOST_TO_TAP:
        raise ExactOddsError(
            f"There is room to tap {_MOST_TO_TAP} dice of up to {_MOST_TO_TAP} faces. Give fewer."
        )

    def drawn(kind: str, face: Face) -> Json:
        if game and isinstance(face, Symbols):
            return drawn_faces(game, game.dice[kind], [face])[0]
        return _number_face(face_in_words(face))

    return [{"name": kind, "faces": [drawn(kind, face) for face in faces]} for kind, faces in slots]


def _number_face(text: str) -> Json:
    return {
        "text": text,
        "counts": {},
        "signs": [({"path": "", "text": text}, 1)],
        "colour": "#ffffff",
        "ink": "#111111",
        "isPlaceholder": False,
    }


def _next_table(request: Json) -> list[Json]:
    with in_the_protocols_names(request["question"]):
        question = request_of(request["question"])
        if not (isinstance(question, PlayRequest) and question.next):
            raise ExactOddsError("Only a later roll of play has a next table.")
        for field in axis_fields(question):
            raise ExactOddsError("To play on, give one value here.", field=field)
        return list(map(_die, next_table(question.loaded(Supplied({})))))


def _die(die: Coming) -> Json:
    name, kept, is_optional = die
    text = "" if kept is None else str(kept) if isinstance(kept, Symbols) else face_in_words(kept)
    return {"name": name, "kept": text, "isOptional": is_optional}


def _rolls_on(request: Json) -> bool:
    question = request["question"]
    return bool(_next_table({"question": {**question, "next": [*question.get("next", ()), ""]}}))


CALLS: Mapping[str, Callable[[Json], Any]] = {
    "table": _table,
    "nextTable": _next_table,
    "rollsOn": _rolls_on,
}
