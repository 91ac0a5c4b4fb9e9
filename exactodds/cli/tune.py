"""exactodds tune"""

from functools import partial

import click

from exactodds.cli import console, options
from exactodds.questions.tune import TuneRequest
from exactodds.questions.tuned_file import game_writer
from exactodds.text.files import Files


@click.command("tune", cls=options.RollCommand)
@options.spaced("roll", "[ROLL]", required=False)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=VALUES]",
    help="A setting or variable with the values to try, as in n=1..4; or a die, whose open faces "
    "come from its could_be. May be repeated.",
)
@click.option(
    "--want",
    multiple=True,
    metavar='"EXPR: TARGET"',
    help='A mean or chance to aim for, as in "result >= 15: 30%" or "swap flame: 40%..60%". '
    "May be repeated.",
)
@options.game
@options.settings("A setting or variable. A range (1..6) or list (1,2,4) gives the situations.")
@options.profiles
@click.option("--goal", metavar="EXPR", help="What players maximise; by default the game's goal.")
@options.dialect_and_depth
@click.option("--top", type=click.IntRange(1), metavar="N", help="List the best N candidates.")
@partial(options.prints, game_writer=game_writer)
def command(files: Files, **flags: object) -> object:
    """Which faces and numbers give the game that I want?

    Tries every candidate, and lists those that come nearest to the targets. A figure is the mean
    over the situations; "swap DIE" is the share of them in which that die is the best choice.
    -o FILE.toml writes the best candidate as a game file.

    \b
    Examples:
      exactodds tune "(n)d6 + b" --vary n=1..4 --vary b=0..5 --want "result >= 15: 30%"
      exactodds tune "(n) black" --vary black --set n=1..4 --want "hits >= 2: 40%..50%"
    """
    with console.watching("Searching"):
        return options.answer(TuneRequest, files, flags)
