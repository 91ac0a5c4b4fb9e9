"""Sending a result to text, to a file or to a notebook."""

import os
from collections.abc import Mapping
from pathlib import Path

from exactodds import limits
from exactodds.core.distribution import Distribution, origin_of
from exactodds.decisions.grids import Grid
from exactodds.decisions.verdict import Verdict, subject_of
from exactodds.errors import ExactOddsError
from exactodds.formats import terminal
from exactodds.formats.output import BINARY, FORMATS, encoded, format_for
from exactodds.games.file import toml
from exactodds.questions.charting import report_for
from exactodds.questions.reporting import is_collection
from exactodds.questions.tuned_file import game_file_of, names_a_game_file
from exactodds.text import files, words


@limits.timed()
def render(
    result: object, format: str = "text", *, explain: bool = False, chart: str | None = None
) -> str:
    """A result as text, json, csv, markdown, html or svg. For pdf, png or xlsx, use `save`.

    A list or mapping of distributions is drawn on one chart. `chart` is what a chart of rolls
    shows: "exactly", "at-least" or "at-most".
    """
    format = words.resolve(format, FORMATS, "format")
    if format in BINARY:
        raise ExactOddsError(f"{BINARY[format]} is not text. Use save(result, 'name.{format}').")
    report = report_for(result, format, explain=explain, chart=chart)
    return b"".join(encoded(report, format, screen=terminal.Screen())).decode()


def save(
    result: object,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    paper: str = "a4",
    explain: bool = False,
    chart: str | None = None,
) -> None:
    """Write a result to a file, whole or not at all. The suffix gives the format.

    The result of `tune`, saved as .toml, is a game file with its best candidate. No game file of
    the user's is replaced, nor a roster or list that the result was read from.
    """
    file = Path(path)
    if format is None and names_a_game_file(file):
        files.write_files({file: [game_file_of(result, file).encode()]})
        return
    format = format_for(file, format)
    with limits.timed():
        _check_no_input(file, result)
        report = report_for(result, format, explain=explain, chart=chart)
        files.write_files({file: encoded(report, format, paper)})


def _check_no_input(file: Path, result: object) -> None:
    if any(files.would_replace(file, each) for each in _read_from(result)):
        kind = "an input of this result"
    elif _is_game_file(file):
        kind = "a game file"
    else:
        return
    raise ExactOddsError(
        f"{file} is {kind}, and saving would replace it. Write to another name or folder."
    )


def _read_from(result: object) -> set[Path]:
    if isinstance(result, Grid):
        return _read_from(result.cells)
    if is_collection(result):
        parts = result.values() if isinstance(result, Mapping) else result
        return {path for part in parts for path in _read_from(part)}
    if isinstance(result, Distribution):
        return set(origin_of(result).files)
    return set(getattr(subject_of(result) if isinstance(result, Verdict) else result, "files", ()))


def _is_game_file(file: Path) -> bool:
    """Whether the file holds a game. The file is read, as not every result knows its game."""
    try:
        text = (
            files.DISK.read_text(file, limits.GAME_FILE_BYTES) if files.DISK.is_file(file) else ""
        )
        return "format" in toml.read_table(text)
    except ExactOddsError:
        return False


def notebook(result: object) -> str:
    """A result as HTML for a notebook. A refusal to draw is shown as text, not as a traceback."""
    from markupsafe import escape

    from exactodds.formats import html

    try:
        return html.draw(report_for(result, "html"), whole=False)
    except ExactOddsError as error:
        return f"<pre>{escape(repr(result))}</pre>\n<p>Not drawn. {escape(str(error))}</p>\n"
