"""A game file's dice and decks: faces checked, and each special die made from its standard."""

from collections.abc import Collection, Mapping, Sequence

from exactodds import limits
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.faces import STAR, Alphabet, read_face
from exactodds.games.file import schema
from exactodds.games.file.expressions import read_over_settings
from exactodds.games.file.schema import DieEntry, named, within
from exactodds.games.model import Die, Faces, Unknown, read_by
from exactodds.games.steps import Expression
from exactodds.text import words


def read_dice(
    entry: schema.GameEntry,
    alphabet: Alphabet,
    countable: words.Names,
    results: Mapping[str, Expression],
    unlisted: Collection[str],
) -> dict[str, Die]:
    """The dice, then the decks, which are still empty. A die not in `unlisted` may be a draft."""
    standard: dict[str, Die] = {}
    special: dict[str, Die] = {}
    for name, die in sorted(entry.dice.items(), key=lambda item: item[1].replaces is not None):
        with within(f"dice.{name}"):
            if die.replaces is None:
                if die.changes is not None or die.effect is not None:
                    raise ExactOddsError(
                        "only a special die has changes or an effect. Say which die it replaces, "
                        "or check that this is the name that you meant."
                    )
                standard[name] = _own_faces(name, die, alphabet, name not in unlisted)
                continue
            if words.lower(die.replaces) in entry.decks:
                raise ExactOddsError(
                    "a die cannot replace a card. To weigh a change to a deck, use compare."
                )
            base = standard[named(die.replaces, standard, "standard die")]
            effect = die.effect and named(die.effect, countable, "result or symbol")
            own = alphabet
            if effect and STAR in str([die.faces, die.placeholder, die.could_be, die.changes]):
                behind = [each for each in read_by(effect, results) if each in alphabet.symbols]
                own = alphabet._replace(starred=behind[0] if len(behind) == 1 else None)
            if die.changes is None:
                made = _own_faces(name, die, own, name not in unlisted)
            else:
                made = _changed(base, die, own)
            special[name] = Die(name, made.known, made.unknown, base.name, effect, die.note or "")
    decks = {k: Die(k, (), note=deck.note or "", is_deck=True) for k, deck in entry.decks.items()}
    return {name: standard.get(name) or special[name] for name in entry.dice} | decks


def _own_faces(name: str, entry: DieEntry, alphabet: Alphabet, is_draft: bool) -> Die:
    known = _faces("faces", entry.faces, alphabet)
    placeholder = _faces("placeholder", entry.placeholder, alphabet)
    could_be = tuple(dict.fromkeys(_faces("could_be", entry.could_be, alphabet)))
    if not known + placeholder:
        raise ExactOddsError(
            f'list its faces, as in faces = ["{next(iter(alphabet.symbols))}", "blank"].'
        )
    if not set(placeholder) <= set(could_be):
        raise ExactOddsError(
            "list in could_be every face that an unknown face could be, the placeholders too."
        )
    if entry.sides not in (None, len(known + placeholder)):
        raise ExactOddsError(
            f"this die has {entry.sides} sides, but {len(known + placeholder)} faces are given. "
            "List every face, blanks too, or change sides."
        )
    unknown = Unknown(name, placeholder, could_be, is_draft) if placeholder else None
    return Die(name, known, unknown, note=entry.note or "")


def _faces(key: str, texts: Sequence[str] | None, alphabet: Alphabet) -> Faces:
    with within(key), limits.Loop("reading this game", dict.fromkeys(texts or ())) as distinct:
        read = {text: read_face(text, alphabet) for text in distinct}
    return tuple(read[text] for text in texts or ())


def _changed(base: Die, entry: DieEntry, alphabet: Alphabet) -> Die:
    if entry.faces is not None or entry.placeholder is not None:
        raise ExactOddsError("give either its faces or its changes, not both.")
    left, new = list(base.known), []
    for table in entry.changes or ():
        with within("changes"):
            change = schema.convert(table, schema.Change)
            old = read_face(change.old, alphabet)
            new.append(read_face(change.new, alphabet))
        if old not in left:
            raise ExactOddsError(
                f"it changes the face '{old}' of {base.name}, which has no such known face left. "
                f"Check the faces of {base.name}, or list this die's own faces as well."
            )
        left.remove(old)
    return base._replace(known=(*new, *left))


def read_cards(
    entry: schema.DeckEntry, alphabet: Alphabet, settings: words.Names
) -> dict[Symbols, Expression]:
    if not entry.cards:
        symbol = next(iter(alphabet.symbols))
        raise ExactOddsError(f'list its cards, as in cards = {{ "{symbol}" = 3, "blank" = 5 }}.')
    cards: dict[Symbols, Expression] = {}
    for text, count in entry.cards.items():
        with within(f"cards.{words.quote(text)}"):
            if type(count) not in (int, str):
                raise ExactOddsError("give how many there are, as a whole number.")
            card = read_face(text, alphabet)
            if card in cards:
                raise ExactOddsError(f"the card '{card}' is listed twice. Give one count for it.")
            cards[card] = read_over_settings(str(count), settings)
    return cards
