"""The `exactodds` command, and how it ends: 0 for an answer, 2 for a refusal, 1 for a failure."""

import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from exactodds.cli.arguments import as_meant
from exactodds.cli.console import screen_of
from exactodds.cli.terms import in_a_command
from exactodds.errors import ExactOddsError
from exactodds.sentences import worded
from exactodds.text import words

COMMANDS = (
    "swap",
    "react",
    "odds",
    "compare",
    "play",
    "fight",
    "formula",
    "anydice",
    "tune",
    "layouts",
    "matchups",
    "tables",
    "games",
)


class _Commands(click.Group):
    """A command's module is loaded only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name = words.resolve(cmd_name, COMMANDS, "command")
        command: click.Command = import_module(f"exactodds.cli.{name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, as_meant(args))

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except ExactOddsError as error:
            _fail(
                "\n\n".join(filter(None, [worded(error.message, in_a_command), error.pointer])), 2
            )
        except RecursionError:
            _fail("This is nested too deeply to work out. Flatten it.", 2)
        except MemoryError:
            _fail("This ran out of memory. Ask for less, or free some.", 1)
        except OSError as error:
            file = f": {error.filename}" if error.filename else ""
            _fail(f"{error.strerror or error}{file}.", 1)
        except Exception as error:
            _fail(
                f"A fault in exactodds, not in what you typed: {error!r:.300}. Please report it.", 1
            )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The pipe's reader has all it wanted. Python would complain again on flushing at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)


def _fail(message: str, status: int) -> None:
    screen = screen_of(sys.stderr)
    # An indented line is a table or a caret, which wrapping would break.
    lines = [
        part
        for line in f"Error: {message}".split("\n")
        for part in ([words.printable(line)] if line.startswith(" ") else screen.wrap(line))
    ]
    print(screen.safe("\n".join(lines)), file=sys.stderr)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactodds", prog_name="exactodds")
def exactodds() -> None:
    """Exact odds and verdicts for tabletop dice.

    \b
    Examples:
      exactodds 3d6
      exactodds swap "3 black" --set second_target=1
      exactodds odds "4d6kh3 >= 15"
      exactodds compare 2d6 d12 --goal "result >= 10"
      exactodds play 5d6 --rerolls 2 --goal "matching(result) == 5" --rolled 2,2,3,5,6
    """
