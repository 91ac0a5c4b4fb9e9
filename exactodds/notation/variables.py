"""The values that one question gives to names, and the letters that it may leave free."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from exactodds.core.numerals import Number
from exactodds.errors import ExactOddsError, at_field
from exactodds.notation.binding import bind, undefined
from exactodds.notation.syntax import Constant, Name, Node
from exactodds.sentences import Question, first_of, say
from exactodds.text import words


class Variables(NamedTuple):
    values: Mapping[str, Number]
    free: Collection[str] = ()
    # The names that stand for the letter n.
    as_n: Collection[str] = ()
    # A game's settings, by their folded titles and headings.
    headings: Mapping[str, str] = {}

    @property
    def names(self) -> list[str]:
        return [*self.values, *self.free]

    def meaning(self, name: str, others: Collection[str] = ()) -> Node:
        """A name's value, or the name itself if it is free. An error may suggest the `others`."""
        name = "n" if name in self.as_n else name
        if name in self.values:
            return Constant(self.values[name])
        if name in self.free:
            return Name(name)
        raise undefined(name, [*others, *self.values])

    def filled(self, node: Node, kept: Collection[str] = ()) -> Node:
        """The tree with its variables filled in. The names in `kept` stay."""
        return bind(node, lambda name: Name(name) if name in kept else self.meaning(name, kept))

    def check_all_read(self, written: Iterable[str], known: Collection[str] = ()) -> None:
        """A variable that is neither `written` in the question nor `known` is a misspelling."""
        names = words.Index(self.names)
        read = {words.find(name, names): None for name in written}
        for name in self.values:
            if name not in known and name not in read:
                choices = dict.fromkeys([*known, *filter(None, read)])
                with at_field(f"settings.{name}"):
                    raise unknown_setting(name, choices, self.headings)


def unknown_setting(name: str, known: words.Names, headings: Mapping[str, str]) -> ExactOddsError:
    """A heading is suggested and not accepted, as one such as T may be meant as a variable."""
    error = words.unknown(name, known, "setting")
    if meant := headings.get(words.fold(words.spaced(name))):
        return ExactOddsError(error.cause, f"Did you mean {words.quote(meant)}?")
    if len(known) <= words.MOST_LISTED:
        return error
    shown = say("For the game's settings, see ", Question("games show"), ".")
    listed = f"Choose from: {words.shorten(', '.join(known), 600)}."
    return ExactOddsError(
        error.cause, say(error.fix, " " if error.fix else "", first_of(shown, listed))
    )
