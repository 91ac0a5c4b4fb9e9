"""Matching what was typed to a known name, and putting names and counts in a sentence."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce
from heapq import nlargest
from operator import add

from exactodds.errors import ExactOddsError

Names = Collection[str]

MOST_LISTED = 30
_COMPARED = 2000
_TRANSATLANTIC = (("fence", "fense"), ("armour", "armor"), ("colour", "color"), ("grey", "gray"))
# Control codes, line breaks, changes of writing direction, and what is not a character at all.
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_STRAIGHT_QUOTES = str.maketrans("‘’“”„", '\'\'"""')


# The nouns of games that have no plural.
_UNCOUNTED = (
    "ammo armor armour blood chaos cold courage damage defence defense energy essence fatigue fear "
    "fire focus food fuel glory gold harm health heat hope hp ice luck magic mana momentum money "
    "morale poison power rage range sanity speed stamina strain strength stress threat vp will "
    "wood xp"
)
_IRREGULAR = (
    ("die", "dice"),
    ("life", "lives"),
    ("knife", "knives"),
    ("wolf", "wolves"),
    ("elf", "elves"),
    ("hero", "heroes"),
    ("man", "men"),
    ("bonus", "bonuses"),
    ("zombie", "zombies"),
    ("tie", "ties"),
    ("axe", "axes"),
)
# Words that come after a name's noun, as in "points of damage" and "wounds lost".
_LINKS = ("of", "on", "in", "to", "per")
_ENDINGS = ("left", "lost", "slain", "dealt", "taken", "won", "spent", "through", "again", "down")
_VOWEL_SOUND = (
    r"(?!uni(?![mnd])|u[b-df-hj-mp-tv-z][aeiou]|eu|ewe|onc?e\b)[aeiou]"
    r"|hour|hono|honest|heir|(hp|xp|[fhlmnrsx])\b|8|1[18]\b"
)


def straighten(text: str) -> str:
    """Undo a word processor's curly quotes."""
    return text.translate(_STRAIGHT_QUOTES)


def lower(name: str) -> str:
    """The one spelling of a name, whatever its letter case and however its accents are encoded."""
    return unicodedata.normalize("NFC", name.strip().lower())


def fold(name: str) -> str:
    """A name without case, accents, curly quotes or spare spaces."""
    if name.isascii():
        return " ".join(name.lower().split())
    letters = unicodedata.normalize("NFKD", straighten(name).casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


class Index(dict[str, None]):
    """Names that will be searched many times."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(names))
        self._by_fold: dict[str, list[str]] = {}
        for name in self:
            self._by_fold.setdefault(fold(name), []).append(name)

    def spelt(self, folded: str) -> list[str]:
        """The names that `fold` turns into `folded`."""
        return self._by_fold.get(folded, [])


def find(typed: str, names: Names) -> str | None:
    """The name meant: itself, else its one match without accents, else its singular.

    Failing those, the British spelling for the American, or the reverse; or the name with
    underscores for the spaces that a sentence gives it.
    """
    if typed in names:
        return typed
    word, index = fold(typed), names if isinstance(names, Index) else Index(names)
    singulars = [word.removesuffix("s"), word.removesuffix("es")]
    if word.endswith("ies"):
        singulars.append(word[:-3] + "y")
    spellings = [word, *singulars]
    for one, other in (*_TRANSATLANTIC, *(pair[::-1] for pair in _TRANSATLANTIC)):
        spellings += [each.replace(one, other) for each in (word, *singulars) if one in each]
    spellings += [each.replace(" ", "_") for each in spellings if " " in each]
    for spelling in spellings:
        matches = index.spelt(spelling)
        if len(matches) == 1:
            return matches[0]
    return None


def resolve(typed: str, names: Names, kind: str) -> str:
    """The name meant, or an error with a suggestion."""
    name = find(typed, names)
    if name is None:
        raise unknown(typed, names, kind)
    return name


def nearest(typed: str, names: Iterable[str], most: int = 1) -> list[str]:
    folded = {fold(name): name for name in names}
    word = fold(typed)[:200]
    # Of a very long list, only the names that share most letter pairs are worth a close look.
    pairs = {word[i : i + 2] for i in range(len(word) - 1)} if len(folded) > _COMPARED else ()
    likely = nlargest(_COMPARED, folded, key=lambda name: sum(map(name.__contains__, pairs)))
    return [folded[match] for match in get_close_matches(word, likely, n=most)]


def unknown(typed: str, names: Names, kind: str) -> ExactOddsError:
    fixes = [f"Did you mean {quote(close)}?" for close in nearest(typed, names)]
    if not names:
        fixes.append("There are none here.")
    elif len(names) <= MOST_LISTED:
        fixes.append(f"Choose from: {', '.join(names)}.")
    return ExactOddsError(f"Unknown {kind} {quote(typed)}.", " ".join(fixes))


def quote(text: str) -> str:
    return f"'{shorten(text)}'"


def shorten(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or break a line."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "?", text)


def listing(items: Iterable[str], last: str = "and") -> str:
    """The items as `a, b and c`. An item that is a Sentence keeps its parts."""
    *rest, final = list(items) or [""]
    pieces = [piece for item in rest for piece in (", ", item)][1:]
    return reduce(add, [*pieces, f" {last} ", final]) if rest else final


def spaced(name: str) -> str:
    """A name as a sentence has it: `attack focus` for attack_focus."""
    return " ".join(filter(None, name.split("_"))) or name


def rejoined(text: str, names: Iterable[str]) -> str:
    """The text with underscores put back in these names: `attack focus` becomes attack_focus."""
    typed = " ".join(lower(text).split())
    present = (name for name in names if "_" in name and spaced(name) in typed)
    for name in sorted(present, key=len, reverse=True):
        parted = r"\s+".join(map(re.escape, spaced(name).split()))
        text = name.join(re.split(rf"(?i)\b{parted}\b", text))
    return text


def forms(name: str) -> tuple[str, str]:
    """A name's words for one and for more: `wound lost` and `wounds lost`, or `damage` twice."""
    parts = spaced(name).split(" ")
    last = parts[-1]
    is_participle = last in _ENDINGS or (len(last) > 4 and last[-2:] == "ed" and last[-3] != "e")
    links = (place for place, part in enumerate(parts) if place and part in _LINKS)
    noun = next(links, len(parts) - is_participle) - 1
    if noun < 0:
        return last, last
    one, many = (" ".join([*parts[:noun], w, *parts[noun + 1 :]]) for w in _forms(parts[noun]))
    return one, many


def _forms(noun: str) -> tuple[str, str]:
    if not (noun.isascii() and noun.isalpha() and noun[1:]) or noun in _UNCOUNTED.split():
        return noun, noun
    for pair in _IRREGULAR:
        if noun in pair:
            return pair
    if noun.endswith(("sses", "shes", "ches", "xes", "zzes")):
        return noun[:-2], noun
    if noun.endswith("ies"):
        return noun[:-3] + "y", noun
    if noun[-1] == "s" and noun[-2] not in "sui":
        return noun[:-1], noun
    if noun[-1] == "y" and noun[-2] not in "aeiou":
        return noun, noun[:-1] + "ies"
    return noun, noun + ("es" if noun.endswith(("s", "sh", "ch", "x", "z")) else "s")


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count and its noun: `1 slot`, `2 lucky charms`. Without `many`, `one` may be any name."""
    return amount(count, f"{count:,}", *(forms(one) if many is None else (one, many)))


def amount(size: int | Fraction, figure: str, one: str, many: str) -> str:
    """A size that is written as `figure`: `1/6 of a hit`, `1 hit`, `1.50 hits`, `1/6 damage`."""
    if 0 < size < 1 and one != many:
        return f"{figure} of {one_of(one)}"
    return f"{figure} {one if size == 1 else many}"


def one_of(noun: str) -> str:
    """The noun with the article for its sound: `an ember`, `a unit`, `an hour`."""
    return f"{'an' if re.match(_VOWEL_SOUND, fold(spaced(noun))) else 'a'} {spaced(noun)}"


def kind_of(kind: str, noun: str = "die") -> str:
    """A kind before its noun: `red dice`. A kind called arcane_die gives `arcane dice`."""
    return f"{spaced(kind).removesuffix(' die').removesuffix(' dice')} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
