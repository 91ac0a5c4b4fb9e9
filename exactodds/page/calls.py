"""The page's one way in: a request in JSON, and its reply."""

import json
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from exactodds import limits
from exactodds.cli.terms import in_a_command
from exactodds.core.origin import BoundedWarning
from exactodds.formats.output import encoded
from exactodds.games.file import loading
from exactodds.page import answers, forms, games, odds, play, react, sources
from exactodds.page.problems import problem
from exactodds.page.requests import result_of
from exactodds.page.sources import Json
from exactodds.page.terms import said
from exactodds.questions.reporting import report_of
from exactodds.questions.rewording import reworded
from exactodds.search.tuning import Tuning
from exactodds.sentences import warning_text
from exactodds.text import words

# A phone has little memory, and its owner is waiting. No request can change these limits.
SECONDS = 30
MEGABYTES = 300


def handle(name: str, request_json: str, progress: limits.Listener) -> str:
    """A `Reply` in JSON. Long work calls `progress(label, done, total)`, with 0 for no total."""

    def listener(what: str, done: int, total: int) -> None:
        # JavaScript's numbers hold no huge total.
        counts = (done, total) if total < 2**31 else (0, 0)
        progress(f"Working on {said(what)}", *counts)

    try:
        with (
            limits.allow(seconds=SECONDS, megabytes=MEGABYTES),
            limits.watched(listener),
            limits.timed(),
        ):
            call = _CALLS[words.resolve(name, _CALLS, "request")]
            return json.dumps({"value": call(json.loads(request_json))})
    except ModuleNotFoundError:
        # The worker fetches the library that is missing, and asks again.
        raise
    except Exception as error:
        return json.dumps({"problem": problem(error)})


def _answer(request: Json) -> Json:
    with warnings.catch_warnings(record=True, action="ignore") as warned:
        warnings.simplefilter("always", UserWarning)
        # A report has its own note on bounded figures.
        warnings.simplefilter("ignore", BoundedWarning)
        result = result_of(request["question"])
        answer = answers.answer(result, (warning_text(each.message) for each in warned or ()))
    if isinstance(result, Tuning):
        return {**answer, **games.tuned_file(result)}
    measure = odds.measure_of(request["question"], result)
    return {**answer, "measure": measure} if measure else answer


def _working(request: Json) -> list[Json]:
    with warnings.catch_warnings(action="ignore"):
        return answers.working(result_of(request["question"]))


def _download(request: Json) -> str:
    format = words.resolve(request["format"], ["csv", "json"], "format")
    with warnings.catch_warnings(action="ignore"):
        result = result_of(request["question"])
        report = report_of(result)
        # Apart from a chart's figures, a download has the same bytes as the command's file.
        report = odds.with_its_chart(report, result) if format == "csv" else report
        report = reworded(report, in_a_command)
    content = bytearray()
    for piece in encoded(report, format):
        content += piece
        # The content will be copied three times: as text, as JSON, and into the page.
        limits.check("this download", memory=8 * len(content))
    return content.decode()


_CALLS: Mapping[str, Callable[[Json], Any]] = {
    "answer": _answer,
    "working": _working,
    "download": _download,
    "games": lambda _: [forms.game_form(sources.built_in(n)) for n in loading.built_in_names()],
    "form": lambda request: forms.game_form(sources.game_of(request["game"])),
    **games.CALLS,
    **play.CALLS,
    **react.CALLS,
}
