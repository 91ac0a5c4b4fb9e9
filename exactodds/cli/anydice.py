"""exactodds anydice"""

import sys
from pathlib import Path

import click

from exactodds import limits
from exactodds.anydice.recognising import looks_like_a_program
from exactodds.cli import options
from exactodds.errors import ExactOddsError
from exactodds.questions.anydice import AnyDiceRequest
from exactodds.questions.request import ask
from exactodds.text import words
from exactodds.text.files import Disk, Supplied

_MOST_BYTES = limits.GAME_FILE_BYTES


@click.command("anydice")
@click.argument("file", metavar="FILE")
@options.chart
@options.prints
def command(files: Disk, file: str) -> object:
    """Run an AnyDice program exactly.

    FILE is a saved program, or - for standard input. A short program may stand in its place.

    \b
    Examples:
      exactodds anydice "output [highest 3 of 4d6]"
      exactodds anydice "loop N over {1..4} { output Nd6 }" --chart at-least -o pools.svg
    """
    path = files.path_of(file)
    if not files.exists(path) and looks_like_a_program(file):
        return ask(AnyDiceRequest(program=file))
    try:
        program = _piped(files) if file == "-" else files.read_text(path, _MOST_BYTES)
    except ExactOddsError as error:
        raise error.after(f"{'Standard input' if file == '-' else words.shorten(file)} ") from None
    return ask(AnyDiceRequest(program=program))


def _piped(disk: Disk) -> str:
    # The shell may have opened the very file that is about to be written.
    disk.check_not_an_output(Path("/dev/stdin"))
    data = sys.stdin.buffer.read(_MOST_BYTES + 1) if sys.stdin else b""
    return Supplied({"-": data}).read_text(Path("-"), _MOST_BYTES)
