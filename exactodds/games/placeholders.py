"""Which of a game's unknown faces an answer rests on, and which of them are a draft."""

from collections.abc import Callable, Collection, Iterable, Sequence

from exactodds.core.symbols import Symbols
from exactodds.games.model import Die, Game
from exactodds.sentences import Question, first_of, say
from exactodds.text import notes, words


def guessed_among(dice: Iterable[Die], seen: Callable[[Symbols], object]) -> list[str]:
    """The dice whose placeholder faces make a difference. `seen` gives what matters of a face."""
    unknowns = dict.fromkeys(each.unknown for each in dice if each.unknown)
    return [each.owner for each in unknowns if len(set(map(seen, each.could_be))) > 1]


def drafts_in(game: Game) -> frozenset[str]:
    """The dice whose open faces are for a designer to choose, and not for an owner to look up."""
    unknowns = (die.unknown for die in game.dice.values())
    return frozenset(each.owner for each in unknowns if each and each.is_draft)


def is_draft(game: Game) -> bool:
    """Whether the game has open faces, and all of them are a draft."""
    return {die.unknown.is_draft for die in game.dice.values() if die.unknown} == {True}


def stand_in_word(game: Game) -> str:
    """What to call a face that the game file gives for an open one."""
    return "draft" if is_draft(game) else "placeholder"


def open_faces(game: Game) -> str:
    return "the draft's open faces" if is_draft(game) else "the unknown faces"


def placeholder_note(owners: Sequence[str], drafts: Collection[str] = ()) -> str:
    """`drafts` is what `drafts_in` gives for the owners' game."""
    text = say("The figures rest on ")
    if unlisted := words.listing(words.spaced(name) for name in owners if name not in drafts):
        how = first_of(say("use ", Question("games new")), "give them in a game file")
        text += say(f"placeholder faces for {unlisted}; to enter the real ones, ", how, ".")
    if drafted := words.listing(words.spaced(name) for name in owners if name in drafts):
        how = first_of(say("use ", Question("tune")), "edit the game file")
        text += " They also rest on " if unlisted else ""
        text += say(f"draft faces for {drafted}; to find others, ", how, ".")
    return notes.note(text, "placeholders", frozenset(owners))
