"""The command line as it was meant: cmd.exe's single quotes undone, and `odds` before a roll."""

import re

from exactodds.anydice.recognising import looks_like_a_program
from exactodds.notation.pasted import looks_like_a_roll, unquoted

# In any other command, quotation marks around one word may belong to a fighter's name.
_TAKE_ROLLS = ("odds", "compare", "play", "fight", "formula", "swap", "tune")


def as_meant(arguments: list[str]) -> list[str]:
    arguments = _with_settings_joined(_rejoined(arguments))
    first = unquoted(arguments[0]) if arguments else ""
    is_program = first == "output" or looks_like_a_program(first)
    if not first.startswith("--") and (is_program or looks_like_a_roll(first)):
        arguments, first = ["odds", *arguments], "odds"
    return list(map(_bare, arguments)) if first in _TAKE_ROLLS else arguments


def _with_settings_joined(arguments: list[str]) -> list[str]:
    """In `--set a=1 b=2`, `b=2` is no part of the roll: it goes to --set, which has the advice."""
    joined: list[str] = []
    for argument in arguments:
        follows_set = joined and (joined[-2:-1] == ["--set"] or joined[-1].startswith("--set="))
        # A roll may hold = too, as `d6ro=1` does, and so may an option's label.
        if follows_set and re.fullmatch(r"(?i)(?!d[0-9f])[^\W\d][-\w]*=[^=:\s]+", argument):
            joined[-1] += f" {argument}"
        else:
            joined.append(argument)
    return joined


def _bare(argument: str) -> str:
    return re.sub(r"^(--[\w-]+=)?'(.*)'$", r"\1\2", argument)


def _rejoined(arguments: list[str]) -> list[str]:
    """cmd.exe knows no single quotes, so it hands over `'d6 + 1'` as `'d6`, `+` and `1'`."""
    joined: list[str] = []
    opened = None
    for argument in arguments:
        joined.append(argument)
        if " " in argument or argument.startswith("--"):
            opened = None
        if opened is None:
            if re.fullmatch(r"(--[\w-]+=)?'(\S*[^'\s])?", argument):
                opened = len(joined) - 1
        elif argument.endswith("'"):
            joined[opened:] = [_bare(" ".join(joined[opened:]))]
            opened = None
    return joined
