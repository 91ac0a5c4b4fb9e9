"""The position: the dice on the table, every value, and where play stands among the steps."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from exactodds.core.numerals import Number
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.solving import Start
from exactodds.games.steps import Price
from exactodds.sentences import Input, say
from exactodds.text import words

Face: TypeAlias = Number | Symbols


class Lying(NamedTuple):
    """One die on the table."""

    kind: str
    face: Face


class Kind(NamedTuple):
    """Dice that are alike. `alike` groups their faces, where the goal cannot tell some apart."""

    label: str
    size: int
    # Each face's weight; numbers are in ascending order.
    faces: Mapping[Face, int]
    alike: Sequence[tuple[Face, ...]] = ()


class Action(NamedTuple):
    """What one option of a choice does."""

    verb: Literal["pass", "use", "choose", "reroll", "turn", "keep", "pay"]
    # The option's own name for "choose", and for "turn" the new face, or else the token kept.
    label: str = ""
    price: Price | None = None
    # The dice picked, and the others on offer. To "reroll" or "turn" none is to pass.
    picked: Sequence[Lying] = ()
    left: Sequence[Lying] = ()
    # Where the picked dice stand among those that the player showed, from 0, if that is known.
    places: Sequence[int] | None = None
    # Whether free rerolls of the pool are all that the game has, so that to keep is to stop.
    is_hold: bool = False
    # Whether a keep takes as many dice as the player likes.
    sets_aside: bool = False
    # For each picked die, any words that tell like faces apart, such as "rerolled".
    tags: Sequence[str] = ()
    # The picks that must be made first, each being the only legal one at an earlier step.
    forced: Sequence["Action"] = ()


class Position(NamedTuple):
    dice: tuple[Lying, ...]
    # Each token, variable and total that still matters, and that the dice alone do not show.
    values: Mapping[str, Number]
    # The states of a game's steps that fit what was shown, all of which give one answer.
    starts: Sequence[Start] = ()


class TypedFace(NamedTuple):
    """What one typed face could mean, and its kind of die if that was given: `guard: block`."""

    meanings: tuple[Face, ...]
    kind: str | None = None


class Shown(NamedTuple):
    """What a player says of a position: every die on the table, and any values."""

    # The input that gave this: "rolled", or "next.0" for the first later table.
    field: str
    # None if the dice were not given.
    faces: Sequence[TypedFace] | None = None
    values: Mapping[str, Number] = {}
    # The options that were taken on the way here, in place of the advice.
    taken: Sequence[str] = ()

    def mention(self, example: str | None = None) -> Input:
        return Input(self.field.partition(".")[0], example)

    def error(self, cause: str, *fix: str | Input) -> ExactOddsError:
        return ExactOddsError(cause, say(*fix), field=self.field)

    def refusal(self, cause: str, *fix: str | Input) -> ExactOddsError:
        return self.error(say("In ", self.mention(), ", ", cause), *fix)

    def unless_otherwise(self, error: ExactOddsError, example: str) -> ExactOddsError:
        """A refusal of the dice that follow the advice, with the way to name another option."""
        other = say("If you chose otherwise, name the option, as in ", self.mention(example), ".")
        fixes = [error.fix] if self.taken else [error.fix, " " * bool(error.fix), other]
        return self.error(error.cause, *fixes)


def turns_left(step: str) -> str:
    """The name by which a player gives the turns that a step has left."""
    return "_".join([*re.findall(r"\w+", words.lower(step)), "turns_left"])
