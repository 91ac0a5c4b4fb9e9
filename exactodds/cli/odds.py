"""exactodds odds"""

import os

import click

from exactodds.cli import options
from exactodds.errors import ExactOddsError
from exactodds.questions.odds import OddsRequest, pasted_program
from exactodds.questions.request import ask
from exactodds.text import words
from exactodds.text.files import Files


@click.command("odds", cls=options.RollCommand)
@options.spaced("roll", "ROLL", required=False)
@options.of
@click.option("--goal", metavar="EXPR", help="What a game's choices are for; by default its goal.")
@options.notation
@options.simulation
@options.chart
@options.prints
def command(files: Files, **flags: object) -> object:
    """The exact odds of a roll, or of a pasted AnyDice program.

    \b
    Examples:
      exactodds odds 3d6
      exactodds odds "4d6kh3 >= 15"
      exactodds odds "8d10cs>=7cf1" --simulate 10000
      exactodds odds "(n)d6 >= t" --set n=1..6 --set t=5..12
      exactodds odds "2 red + 1 black" --of hits
      exactodds odds "3 attack + 2 defence" --game x-wing
      exactodds odds "3 black then 3 black" --of "hits >= 3"
    """
    if flags["roll"] is None and flags["game"] is None:
        raise click.UsageError("Missing argument 'ROLL'.")
    if program := pasted_program(flags):
        return ask(program)
    try:
        return options.answer(OddsRequest, files, flags)
    except ExactOddsError as error:
        roll = str(flags["roll"] or "")
        # A file may share its name with a roll, so only text that cannot be parsed is looked for.
        if not (error.pointer and error.field == "roll" and os.path.isfile(roll)):
            raise
        raise ExactOddsError(
            f"{words.quote(roll)} is a file, not a roll.",
            "Run an AnyDice program with 'exactodds anydice FILE', or give a game as --game FILE.",
        ) from None
