"""exactodds tables"""

from pathlib import Path
from typing import Any

import click

from exactodds.cli import console, options
from exactodds.cli.matchups import warbands
from exactodds.cli.terms import in_a_command
from exactodds.errors import ExactOddsError
from exactodds.text import words

_HOW_BUILT = """\
Built by `exactodds tables --out DIR`. Add `--only CARD` for one card,
`--paper letter` for US Letter, `--game FILE` for your own dice, or
`--roster FILE --mine WARBAND --enemy WARBAND` for your own match-ups."""


@click.command("tables")
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder to write to.")
@click.option(
    "--only",
    multiple=True,
    metavar="CARD",
    help="Build just swap, dodge-or-defend, matchups or closed-forms. Repeat it for several.",
)
@click.option("--game", metavar="GAME", help="Build the cards of this game: a name or a file.")
@options.settings("Fix a game's setting, or give the range (1..3) or list (1,2,4) to print.")
@options.profiles
@warbands
@options.paper
@options.limited
def command(out: Path, roster: tuple[str, ...], **flags: Any) -> None:
    """Build the printed odds tables, as PDF, HTML and CSV.

    The swap card is for Armageddon War unless you name a game, and the match-up sheet is for the
    example roster unless you name two warbands.

    \b
    Examples:
      exactodds tables --out tables
      exactodds tables --out cards --only swap --set units=2
      exactodds tables --out cards --game mine.toml --paper letter
    """
    from exactodds.formats.printed import INDEX, file_names
    from exactodds.questions.cards import Order, files_of_cards

    order = Order(**flags)
    source = click.get_current_context().get_parameter_source("roster")
    # A roster named only in the environment does not ask for match-ups.
    if order.names_warbands or source == click.core.ParameterSource.COMMANDLINE:
        order = order._replace(roster=roster)
    if any(folder.exists() and not folder.is_dir() for folder in (out, *out.parents)):
        raise ExactOddsError(f"{out} is not a folder. Give --out a folder, new or old.")
    files = options.disk_for([out / name for name in (*file_names(order.cards()), INDEX)])
    contents = files_of_cards(order, out, files, console.progress, in_a_command, _HOW_BUILT)
    out.mkdir(parents=True, exist_ok=True)
    console.write_files({out / name: [content] for name, content in contents.items()})
    click.echo(words.printable(f"Wrote {len(contents)} files. The index is {out / INDEX}."))
