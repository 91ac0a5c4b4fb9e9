"""A face as it is typed: in full, as `2 strike shield`, or in the game's letters, as `SSD`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.text import words

STAR = "*"
_TOO_MANY = 10**6


class Alphabet(NamedTuple):
    """What a face may be written with."""

    symbols: words.Names
    # Each symbol's letter.
    letters: Mapping[str, str]
    # On a special die, the symbol that * stands for.
    starred: str | None = None

    def spelt(self, word: str) -> list[str]:
        """The symbols in one word: a name comes before a run of letters."""
        if name := words.find(word, self.symbols) or words.find(word, ["blank"]):
            return [name]
        by_letter = {words.lower(letter): symbol for symbol, letter in self.letters.items()}
        if self.starred:
            by_letter[STAR] = self.starred
        if set(word) <= by_letter.keys():
            return [by_letter[letter] for letter in word]
        if set(word) <= {*by_letter, STAR}:
            raise ExactOddsError(
                f"{words.quote(word.upper())}: {STAR} is for a special die whose effect rests on "
                "one symbol. Here, write the symbol's own name or letter."
            )
        error = words.unknown(word, [*self.symbols, "blank"], "symbol")
        key = ", ".join(f"{letter} {symbol}" for symbol, letter in self.letters.items())
        short = f", or in letters: {words.shorten(key, 200)}" if key else ""
        raise ExactOddsError(
            error.message, f"A face is like '2 {next(iter(self.symbols))}'{short}."
        )


def read_face(text: str, alphabet: Alphabet) -> Symbols:
    """A count binds the next symbol only, so `2 strike shield` and `2SD` are both `SSD`."""
    counts: dict[str, int] = {}
    typed = words.lower(text).replace("−", "-")
    if typed in ("blank", "-", ""):
        return Symbols()
    count = None
    for part in _parts(typed, alphabet):
        if isinstance(part, int):
            if count is not None or abs(part) >= _TOO_MANY:
                break
            count = part
        elif part == "blank":
            raise ExactOddsError(f"{words.quote(text)} is not a face: 'blank' stands alone.")
        else:
            counts[part] = counts.get(part, 0) + (1 if count is None else count)
            count = None
    else:
        if count is None and counts:
            return Symbols(**counts)
    raise ExactOddsError(
        f"{words.quote(text)} is not a face. Put a count below a million before its symbol, "
        f"as in '2 {next(iter(alphabet.symbols))}', or write 'blank'."
    )


def _parts(typed: str, alphabet: Alphabet) -> Iterator[int | str]:
    """A face's counts and symbols, in order."""
    for word in re.findall(r"-?[0-9]+(?:\s*[x×*](?=\s))?|[^\s,+]+", typed):
        if count := re.match(r"-?([0-9]+)", word):
            yield int(count[0]) if len(count[1]) < len(str(_TOO_MANY)) else _TOO_MANY
        else:
            yield from alphabet.spelt(word)
