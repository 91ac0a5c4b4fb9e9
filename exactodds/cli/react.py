"""exactodds react"""

import warnings
from collections import Counter
from typing import Any

import click

from exactodds.cli import console, options
from exactodds.cli.terms import flag_of
from exactodds.errors import ExactOddsError
from exactodds.questions.react import ReactRequest
from exactodds.text.files import Files
from exactodds.warcry.attackers import Given
from exactodds.warcry.reactions import SECOND_EDITION

_PROFILE = ("attacks", "strength", "damage")


class _Command(click.Command):
    """A command that warns when a one-value flag is repeated, as Click keeps only the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, seen = self.make_parser(ctx).parse_args(list(args))
        with console.plain_warnings():
            for option, times in Counter(seen).items():
                if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                    message = f"{option.opts[-1]} is given {times} times, and only the last counts."
                    warnings.warn(message, stacklevel=1)
        return super().parse_args(ctx, args)


def _with_clear_repeats(flags: dict[str, Any]) -> dict[str, Any]:
    """Refuse a flag that alone is repeated, which may mean a correction or a second attacker."""
    if len(flags["attacker"]) > 1 or sum(len(flags[name]) > 1 for name in _PROFILE) > 1:
        return flags
    for name in Given._fields:
        if len(flags[name]) > 1 and set(flags[name]) not in ({True}, {False}):
            raise ExactOddsError(
                f"{flag_of(name)} has {len(flags[name])} values. For one attacker, give one. For "
                "several, repeat --attacker, or at least two of --attacks, --strength and --damage."
            )
    return flags | {name: flags[name][:1] for name in Given._fields}


def _or_default(typed: str | bool) -> str | bool | None:
    return None if isinstance(typed, str) and typed.strip() == "-" else typed


def _number(flag: str, help: str) -> options.Decorator:
    return click.option(flag, metavar="N", help=help)


def _flag(flag: str, help: str) -> options.Decorator:
    return click.option(flag, is_flag=True, help=help)


def _each(flag: str, help: str, metavar: str | None = "N") -> options.Decorator:
    """A flag that may be given once for each attacker."""
    return click.option(flag, metavar=metavar, multiple=True, help=f"* {help}")


@click.command("react", cls=_Command)
@_each("--attacks", "The weapon's Attacks, or n for every number.")
@_each("--strength", "The weapon's Strength.")
@_each("--damage", "The weapon's damage, such as 2/4.", "HIT/CRIT")
@_each("--range", "The weapon's maximum range (default 1).")
@_number("--toughness", "The target's Toughness.")
@_number("--wounds", "The target's Wounds left.")
@click.option(
    "--goal",
    metavar="EXPR",
    help="survive (default with Wounds), damage, or an expression over "
    "alive, taken, moved, reacted and dealt.",
)
@_each("--cover/--no-cover", "Whether the target is in cover (default: not).", None)
@_each("--no-dodge/--can-dodge", "Whether a legal dodge move is lacking (default: not).", None)
@_each("--actions", "Attack actions in its activation, 1 to 4 (default 1).")
@_each(
    "--in-reach/--out-of-reach",
    "Where a dodge move leaves the target; by default, out of reach of range 1 only.",
    None,
)
@_flag("--reacted", "The target has already reacted once this round.")
@_flag("--no-action", "The target has no action left.")
@_flag("--activated", "The target has activated or is waiting, so reacting ends its round.")
@_number("--reactions", "Reactions allowed in a round: 1 (default), or the second edition's 2.")
@_flag("--mounted", "The target has the Mount runemark, so it cannot Take Cover.")
@_each("--bonus-attacks", "Added to Attacks after any halving; may be negative.")
@_each("--bonus-strength", "Added to Strength; may be negative.")
@_each("--bonus-damage", "1/0 adds to hits only, 0/1 to criticals only, 1 to both.", "HIT/CRIT")
@_each("--crit-on", "The lowest roll that is a critical hit (default 6).")
@click.option(
    "--also",
    multiple=True,
    metavar="REACTION",
    help=f"Weigh another reaction too: {', '.join(SECOND_EDITION)}.",
)
@_each("--attacker-wounds", "The attacker's Wounds left.")
@options.roster
@_each(
    "--attacker",
    "A fighter of the roster, 'Warband: name', or Attacks, Strength and damage: '3 4 2/4'.",
    "NAME",
)
@click.option("--target", metavar="NAME", help="The fighter attacked, from the roster.")
@_each("--weapon", "The attacker's weapon: its number or name, or melee or missile.", "WEAPON")
@options.explain
@options.prints
def command(files: Files, **flags: Any) -> object:
    """Dodge or Defend? The best reaction in Warcry.

    For a whole round, repeat --attacker in the order of attack. Give a flag marked * once for
    all the attackers, or once for each, where - leaves the default.

    A range (1..9) or list (2,4) in numeric flags makes a grid.

    \b
    Examples:
      exactodds react --attacks 3 --strength 4 --damage 2/4 \\
          --toughness 4 --wounds 3
      exactodds react --roster example --attacker "Slag Brute" \\
          --target "Peat Cutter" --actions 2 --wounds 1..12
      exactodds react --attacker "3 3 1/3" --attacker "2 5 3/6 range 2" \\
          --toughness 4 --wounds 8
    """
    flags = _with_clear_repeats(flags)
    flags |= {name: list(map(_or_default, flags[name])) or None for name in Given._fields}
    flags["also"] = [name for each in flags["also"] for name in each.split(",")]
    return options.answer(ReactRequest, files, flags)
