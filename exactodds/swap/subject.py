"""What every swap verdict knows, whether the number of dice is given or free."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from exactodds.core.numerals import Number
from exactodds.decisions.verdict import Subject, Yardstick
from exactodds.games.model import KEEP, Game, Value
from exactodds.swap.aim import Aim
from exactodds.text import words


def option_title(game: Game, option: str) -> str:
    return " + ".join(words.capital(game.label(name)) for name in option.split("+"))


class SwapSubject(Subject, frozen=True, kw_only=True):
    game: Game
    settings: Mapping[str, Number]
    # The settings whose values are rolls, as typed.
    rolls: Sequence[tuple[str, str]] = ()
    # In a sequence, the settings that each attack has for itself.
    own_settings: Sequence[Mapping[str, Value]] = ()

    @property
    @abstractmethod
    def aim(self) -> Aim: ...

    @property
    @abstractmethod
    def guessed(self) -> tuple[str, ...]:
        """The dice whose unknown faces touch the figures."""

    @property
    @abstractmethod
    def certain(self) -> bool | None:
        """Whether some one option is best under every layout; None if not proved either way."""

    def title(self, option: str) -> str:
        return option_title(self.game, option)

    def yardstick(self) -> Yardstick | None:
        """A goal that weighs several things is a balance, which only a change makes sense of."""
        count, weights = self.game.main_count, self.aim.weights
        if len(weights) < 2:
            return None
        unit = f", in {count.many}" if weights.get(count.name) == 1 else ""
        return Yardstick(KEEP, f"gain over keeping{unit}")

    def is_certain(self) -> bool | None:
        return self.certain
