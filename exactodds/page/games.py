"""The page's calls about game files: their text, templates, real faces, and new or tuned games."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from exactodds import limits
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.file.toml import read_table
from exactodds.page import forms, new_game, sources
from exactodds.page.problems import problem
from exactodds.page.sources import Json
from exactodds.search.tuning import Tuning
from exactodds.text import files


def _template(request: Json) -> str:
    from exactodds.games.file.template import template

    game = sources.built_in(request["game"])
    return template(game, game.source)


def _with_faces(request: Json) -> str:
    from exactodds.games.file.template import with_faces

    game = sources.built_in(request["game"])
    with at_field("faces"):
        text = with_faces(game, request["faces"])
        sources.supplied_game(sources.File("Your faces", text.encode()), ())
    return text


def _text(request: Json) -> str:
    file = sources.file_of(request["file"])
    try:
        return files.Supplied(dict([file])).read_text(Path(file.name), limits.ROSTER_BYTES)
    except ExactOddsError as error:
        raise error.after(f"{file.name} ") from None


def _faces_in(request: Json) -> Json | None:
    """The game and faces of a file that was exported as faces; None for any other game file."""
    from exactodds.games.file.template import is_file_of_faces

    game, text = sources.game_of({"file": request["file"], "others": []}), _text(request)
    if not is_file_of_faces(text):
        return None
    table = read_table(text)
    dice = {
        name: [{symbol: n for symbol, n in face.items() if n} for face in game.dice[name].faces]
        for name in table["dice"]
    }
    return {"game": table["extends"], "dice": dice}


def _new_game(request: Json) -> Json:
    from exactodds.games.file.template import commented

    table = new_game.table_of(request["plan"])
    text = commented("A die that replaces another is a special die, which swap weighs.", table)
    game = sources.supplied_game(sources.File("Your game", text.encode()), ())
    return {"text": text, "form": forms.game_form(game)}


def tuned_file(tuning: Tuning) -> Json:
    """An answer's key `tuned`: the game file, or a problem if no file can hold a value, as 1/3."""
    from exactodds.games.file.template import with_tuning

    if (game := tuning.game) is None:
        return {}
    try:
        text = with_tuning(game, tuning.best.values, tuning.best.faces, game.source)
    except ExactOddsError as error:
        return {"tuned": {"problem": problem(error)}}
    return {"tuned": {"value": text}}


CALLS: Mapping[str, Callable[[Json], Any]] = {
    "withFaces": _with_faces,
    "facesIn": _faces_in,
    "newGame": _new_game,
    "template": _template,
    "text": _text,
}
