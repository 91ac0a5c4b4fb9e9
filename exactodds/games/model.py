"""A game, once its file has been read and checked."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from exactodds.core.drawing import Drawable
from exactodds.core.numerals import Number, brief
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.steps import Expression, Steps, names_read, names_set
from exactodds.notation.binding import free_names
from exactodds.text import words

Faces: TypeAlias = tuple[Symbols, ...]

# A setting's value: a number, or a roll as it was typed, such as "D3+1".
Value: TypeAlias = Number | str

KEEP = "keep"


def as_typed(value: Value) -> str:
    return value if isinstance(value, str) else brief(value)


class Unknown(NamedTuple):
    """The faces of the die `owner` that no source lists. A special die may share them."""

    owner: str
    placeholder: Faces
    could_be: Faces
    # Whether the faces are for a designer to choose. A built-in game's are for an owner to look up.
    is_draft: bool = True


class Die(NamedTuple):
    """A die; or a deck, whose faces are its cards, and from which a pool draws none twice."""

    name: str
    known: Faces
    unknown: Unknown | None = None
    replaces: str | None = None
    effect: str | None = None
    note: str = ""
    is_deck: bool = False

    @property
    def faces(self) -> Faces:
        return self.known + (self.unknown.placeholder if self.unknown else ())

    @property
    def standard(self) -> str:
        """The die's own name; for a special die, the name of the kind that it replaces."""
        return self.replaces or self.name

    def laid_out(self, layout: Mapping[str, Faces]) -> "Die":
        """The die with the faces of `layout` for its unknown ones."""
        if self.unknown and self.unknown.owner in layout:
            return self._replace(known=self.known + layout[self.unknown.owner], unknown=None)
        return self


class Setting(NamedTuple):
    default: Value
    least: Number | None = None
    most: Number | None = None
    # A few words to head a column or a form's field.
    title: str = ""
    # What each value means at the table, as a clause. The clause under None is for any other
    # value, which takes the place of its {}.
    words: tuple[tuple[Number | None, str], ...] = ()
    # The settings whose defaults mean nothing once this one is changed.
    needs: tuple[str, ...] = ()
    takes_roll: bool = False
    # The setting's names on a datasheet.
    headings: tuple[str, ...] = ()
    # The heading under which a form puts the setting.
    group: str = ""
    # The setting that takes any fixed number, if this one takes only dice.
    fixed_part: str = ""

    def said(self, value: Value) -> str | None:
        """A value in the player's words, such as "there is no counter-fire", if it has any."""
        clauses = dict(self.words)
        clause = (None if isinstance(value, str) else clauses.get(value)) or clauses.get(None)
        return clause.replace("{}", as_typed(value)) if clause else None

    @property
    def bounds(self) -> str:
        if self.least is None:
            return "any number" if self.most is None else f"{brief(self.most)} or less"
        return brief(self.least) + (" or more" if self.most is None else f" to {brief(self.most)}")

    @property
    def is_whole(self) -> bool:
        """A setting with whole bounds counts something, so takes whole values only."""
        ends = [end for end in (self.least, self.most) if end is not None]
        return bool(ends) and all(isinstance(each, int | str) for each in (*ends, self.default))

    def allows(self, value: Number) -> bool:
        return (
            (isinstance(value, int) or not self.is_whole)
            and (self.least is None or value >= self.least)
            and (self.most is None or value <= self.most)
        )

    def check(self, name: str, value: Number) -> None:
        if not self.allows(value):
            whole = "" if isinstance(value, int) else ", and whole"
            fix = "Give such a value, or change its min and max in a game file."
            raise ExactOddsError(
                f"{name} cannot be {brief(value)}: it must be {self.bounds}{whole}.",
                f"Did you mean {brief(-value)}?" if value > 0 and self.allows(-value) else fix,
            )


def read_by(name: str, results: Mapping[str, Expression]) -> list[str]:
    """A name, and every result, symbol and setting that it depends on."""
    names = [name]
    for each in names:
        if each in results:
            names += [new for new in free_names(results[each].node) if new not in names]
    return names


class MainCount(NamedTuple):
    """The result or symbol of which a player needs so many, and the words for one and for more."""

    name: str
    one: str
    many: str

    def counted(self, number: int) -> str:
        return f"{brief(number)} {self.one if number == 1 else self.many}"


class Shown(NamedTuple):
    """A figure worth showing beside the main count, when `condition` holds of the settings."""

    title: str
    of: Expression
    condition: Expression | None


class Game(Struct, Drawable, frozen=True, eq=False, dict=True):
    name: str
    # The built-in name or the path by which the game was asked for.
    source: str
    # The game's own file, and the files that it extends.
    files: tuple[Path, ...]
    about: str
    sources: tuple[str, ...]
    symbols: tuple[str, ...]
    # The dice and the decks, which are filled under the settings in force.
    dice: Mapping[str, Die]
    # Each deck's cards and how many of each, which may depend on the settings.
    decks: Mapping[str, Mapping[Symbols, Expression]]
    settings: Mapping[str, Setting]
    steps: Steps
    # The steps as a file writes them, for the template that an owner edits.
    step_tables: tuple[Mapping[str, object], ...]
    # The names that steps set, other than symbols and settings.
    variables: tuple[str, ...]
    results: Mapping[str, Expression]
    # By title, what must hold for play to have ended so. The first that holds names the outcome.
    outcomes: Mapping[str, Expression]
    goal: Expression | None
    # What to compare options by, where none of them is likely to score by the goal.
    fallback_goal: Expression | None
    priced_in: str
    # The legal mixes of standard dice; if there are none, any mix is legal.
    pools: tuple[tuple[str, ...], ...]
    labels: Mapping[str, str]
    main_count: MainCount
    shown: tuple[Shown, ...]
    # By symbol, any capital that stands for that symbol in a face such as SSD.
    letters: Mapping[str, str]
    # By name, sets of settings.
    profiles: Mapping[str, Mapping[str, Value]]
    # The variables that keep their values from one attack to the next; None if the file is silent.
    carry: tuple[str, ...] | None
    # Whether a die that has been rerolled cannot be rerolled again.
    reroll_once: bool

    @property
    def specials(self) -> list[Die]:
        return [die for die in self.dice.values() if die.replaces]

    @property
    def own_names(self) -> set[str]:
        """The names that no question can give a value."""
        return {*self.symbols, *self.results, *self.dice, *self.variables}

    @cached_property
    def headings(self) -> dict[str, str]:
        """The settings, by their folded titles and headings. Of two with one word, the first."""
        settings = reversed([*self.settings.items()])
        pairs = ((text, name) for name, each in settings for text in (*each.headings, each.title))
        return {word: name for text, name in pairs if (word := words.fold(text))}

    @cached_property
    def whole_symbols(self) -> set[str]:
        """The symbols whose totals are whole numbers. A step may set any other to a fraction."""
        return set(self.symbols) - names_set(self.steps)

    def reads(self, name: str) -> list[str]:
        """What a name depends on: through results, and then every setting behind the steps."""
        behind = (each for read in names_read(self.steps) for each in read_by(read, self.results))
        settings = filter(self.settings.__contains__, behind)
        return list(dict.fromkeys([*read_by(name, self.results), *settings]))

    def label(self, name: str) -> str:
        return self.labels.get(name) or words.spaced(name)


def with_faces(game: Game, layout: Mapping[str, Faces]) -> Game:
    """The game, with the faces of `layout` for the unknown ones of the dice that it names."""
    return replace(game, dice={name: die.laid_out(layout) for name, die in game.dice.items()})
