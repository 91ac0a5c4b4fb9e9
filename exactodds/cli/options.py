"""The options that commands share, and printing a result as they ask."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from exactodds import limits
from exactodds.cli import console
from exactodds.cli.terms import in_a_command
from exactodds.errors import ExactOddsError
from exactodds.formats import output
from exactodds.questions.charting import VIEWS, report_for
from exactodds.questions.request import Request, Simulable, ask, simulate
from exactodds.questions.rewording import reworded
from exactodds.questions.typed import read_settings
from exactodds.text import words
from exactodds.text.files import Disk, Files

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


class RollCommand(click.Command):
    """A command that reads an argument such as -d6 as a roll, not as an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [f" {a}" if re.match(r"(?i)-[\dd( ]", a) else a for a in args]
        )


class _WholePath(click.types.StringParamType):
    """An environment variable holds one path, whatever spaces are in it."""

    def split_envvar_value(self, rv: str) -> list[str]:
        return [rv]


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def choice(names: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def settings(
    help: str = "A game's setting or a variable. A range (1..6) or list (1,2,4) makes a grid.",
) -> Decorator:
    return click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        callback=lambda _context, _option, sets: read_settings(map(_name_and_value, sets)),
        help=help,
    )


def _name_and_value(typed: str) -> tuple[str, str]:
    name, equals, text = typed.partition("=")
    if not equals or not name.strip() or "=" in text:
        pairs = re.split(r"(?<![,;\s])[,;\s]+(?=[^\W\d][-\w]*=)", typed.strip())
        are_several = pairs[1:] and all(pair.count("=") == 1 for pair in pairs)
        repeated = words.shorten(" ".join(f"--set {pair}" for pair in pairs), 200)
        raise ExactOddsError(
            f"--set takes one NAME=VALUE, such as n=3; not {words.quote(typed)}.",
            f"Repeat it for each: {repeated}." if are_several else "",
        )
    return name, text


def spaced(name: str, metavar: str, *, required: bool = True) -> Decorator:
    """An argument that may come as several words."""
    return click.argument(
        name,
        nargs=-1,
        required=required,
        metavar=metavar,
        callback=lambda _context, _argument, parts: " ".join(parts) if parts else None,
    )


profiles = stacked(
    click.option(
        "--profile",
        multiple=True,
        metavar="PROFILE",
        help="Name some settings, as in 'bolter: attacks=2, skill=3+'; or a CSV or XLSX sheet "
        "with a row for each profile. May be repeated.",
    ),
    click.option(
        "--case", metavar="NAMES", help="Take this profile's settings. A list (A,B) makes a grid."
    ),
)
dialect_and_depth = stacked(
    click.option(
        "--dialect", metavar="SITE", help="Read modifiers as roll20, foundry or avrae does."
    ),
    click.option("--depth", type=int, metavar="N", help="Let each die explode at most N times."),
)
game = click.option("--game", metavar="GAME", help="A built-in game's name, or a game file.")
notation = stacked(game, settings(), profiles, dialect_and_depth)
of = click.option(
    "--of", metavar="EXPR", help="What to measure on a game's dice; by default its goal."
)
simulation = stacked(
    click.option(
        "--simulate", type=click.IntRange(1), metavar="N", help="Also roll N times, as a check."
    ),
    click.option("--seed", type=int, metavar="S", help="Make --simulate repeatable."),
)
explain = click.option("--explain", is_flag=True, help="Show the working.")
chart = click.option(
    "--chart", type=choice(VIEWS), help="The chances to chart for each roll (default exactly)."
)
paper = click.option("--paper", type=choice(output.PAPERS), default="a4", help="For PDF and HTML.")
roster = click.option(
    "--roster",
    type=_WholePath(),
    multiple=True,
    metavar="FILE",
    envvar="EXACTODDS_ROSTER",
    show_envvar=True,
    help="A fighter list, JSON or CSV; or 'example'. Repeat it for several.",
)


def disk_for(outputs: Sequence[Path]) -> Disk:
    """The disk, which refuses to read any of `outputs`. Even an unneeded roster is checked."""
    disk = Disk(outputs)
    for source in click.get_current_context().params.get("roster", ()):
        try:
            disk.check_not_an_output(Path(os.path.expanduser(source)))
        except ExactOddsError as error:
            raise error.after(f"{source}: ") from None
    return disk


def answer(kind: type[Request[object]], files: Files, flags: Mapping[str, Any]) -> object:
    """Ask a question. `flags` has the request's fields as typed, and any --simulate or --seed."""
    typed = dict(flags)
    rolls, seed = typed.pop("simulate", None), typed.pop("seed", None)
    if seed is not None and rolls is None:
        raise ExactOddsError("--seed is for a simulation.", "Give --simulate N as well.")
    request = kind.from_typed(typed)
    if rolls and isinstance(request, Simulable):
        return simulate(request, rolls, seed, files, console.progress)
    # In a command that has no --set, a grid's axes follow the order of the typed flags.
    return ask(request, files, console.progress, order=() if "settings" in typed else list(typed))


def limited(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags that raise the limits."""

    @click.option(
        "--max-seconds",
        type=click.IntRange(1),
        metavar="N",
        help=f"Give up on work that takes longer (default {limits.SECONDS}).",
    )
    @click.option(
        "--max-memory",
        type=click.IntRange(1),
        metavar="MB",
        help=f"Likewise for memory (default {limits.MEGABYTES}).",
    )
    @wraps(function)
    def within_limits(max_seconds: int | None, max_memory: int | None, **arguments: Any) -> None:
        allowed = limits.allow(seconds=max_seconds, megabytes=max_memory)
        with allowed, limits.timed(), console.plain_warnings():
            function(**arguments)

    return within_limits


def prints(
    function: Callable[..., Any],
    game_writer: Callable[[Path], Callable[[object], str] | None] = lambda _: None,
) -> Callable[..., Any]:
    """Add the output options to a command that returns a result, and print that result.

    The command is given `files`, which refuses to read the output file. If `game_writer` gives a
    function for the output file, the result is written there as a game, and the report is printed.
    """

    @click.option(
        "--format", type=choice(output.FORMATS), help="By default text, or what -o implies."
    )
    @click.option("-o", "--output", "path", type=Path, metavar="FILE", help="Write to this file.")
    @paper
    @wraps(function)
    def printing(
        format: str | None,
        path: Path | None,
        paper: str,
        explain: bool = False,
        chart: str | None = None,
        **arguments: Any,
    ) -> None:
        outputs = [path] if path and path != Path("-") else []
        as_game = game_writer(outputs[0]) if outputs else None
        path = None if as_game or not outputs else path
        format = output.format_for(path, format) if path else format or "text"
        if path is None and sys.stdout is None:
            raise OSError(errno.EBADF, "Standard output is closed. Leave it open, or give -o FILE")
        if format in output.BINARY and path is None and sys.stdout.isatty():
            raise ExactOddsError(
                f"{output.BINARY[format]} cannot be shown in a terminal. Give -o FILE.{format}."
            )
        result = function(files=disk_for(outputs), **arguments)
        if result is None:
            return
        if as_game:
            console.write_files({outputs[0]: [as_game(result).encode()]})
        report = reworded(report_for(result, format, explain=explain, chart=chart), in_a_command)
        pieces = output.encoded(
            report, format, paper, None if path else console.screen_of(sys.stdout)
        )
        if path is None and sys.stdout.isatty():
            _to_stdout(pieces)
        else:
            with console.progress("Writing", report.pieces) as tick:
                pieces = console.ticking(pieces, tick)
                console.write_files({path: pieces}) if path else _to_stdout(pieces)
        if as_game:
            use = f"Wrote {outputs[0]}. Use it with --game {outputs[0]}."
            click.echo(words.printable(use), err=True)

    return limited(printing)


def _to_stdout(pieces: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(pieces)
    sys.stdout.buffer.flush()
