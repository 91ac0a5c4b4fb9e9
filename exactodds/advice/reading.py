"""What a player types of a position: faces, values such as `lock=0`, and the options taken."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactodds.advice.position import Face, Shown, TypedFace
from exactodds.advice.wording import NUMBER_NAMES, spoken
from exactodds.core.numerals import Number, as_number, simplest
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.faces import Alphabet, read_face
from exactodds.games.model import Game
from exactodds.games.steps import Choose, Set, every_step, steps_of
from exactodds.notation.syntax import Dice
from exactodds.sentences import Input, say
from exactodds.text import words

# Faces as one text, or one by one.
Typed: TypeAlias = str | Iterable[object]

_FUDGE = {"+": 1, "plus": 1, "-": -1, "minus": -1, "blank": 0}
_VERBS = {"keep", "reroll", "turn", "pay", "pass", "use", "set"}


class Reader(NamedTuple):
    """`faces` reads the items between commas. `options` are the names in a game's `choose`s.

    An option may have any of the `names` with spaces for its underscores, as the advice does.
    """

    faces: Callable[[Sequence[object], Shown], list[TypedFace]]
    options: Collection[str] = ()
    names: Collection[str] = ()

    def shown(self, typed: Typed, field: str) -> Shown:
        """`OPTION then OPTION then FACES`, of which any part may be left out."""
        taken: list[str] = []
        if isinstance(typed, str):
            *taken, last = (part.strip() for part in re.split(r"(?i)\bthen\b", typed))
            if self._is_option(last):
                taken, last = [*taken, last], ""
            bare = last[1:-1] if last[:1] + last[-1:] in ("[]", "()") else last
            typed = filter(None, map(str.strip, re.split("[,;]", bare)))
        items = list(typed) if isinstance(typed, Iterable) else [typed]
        pairs = [item.partition("=") for item in items if isinstance(item, str) and "=" in item]
        faces = [item for item in items if not (isinstance(item, str) and "=" in item)]
        shown = Shown(field, taken=[words.rejoined(each, self.names) for each in taken])
        values = {
            words.lower(name.strip()): _number(value, shown, f"a value as in {name.strip()}=1")
            for name, _, value in pairs
        }
        return shown._replace(faces=self.faces(faces, shown) if faces else None, values=values)

    def _is_option(self, text: str) -> bool:
        typed = words.rejoined(words.lower(text), self.options)
        return typed in self.options or typed.partition(" ")[0] in _VERBS


def reader_of_numbers(dice: int, is_face_or_total: Callable[[int], bool]) -> Reader:
    def faces(items: Sequence[object], shown: Shown) -> list[TypedFace]:
        parts = [p for item in items for p in (item.split() if isinstance(item, str) else [item])]
        run = parts[0] if len(parts) == 1 < dice and isinstance(parts[0], str) else ""
        if re.fullmatch(rf"[0-9]{{{dice}}}|[-+0]{{{dice}}}", run):
            if run[0] in "123456789" and dice < 100 and is_face_or_total(int(run)):
                raise shown.refusal(
                    f"{run} could be one number, or a digit for each die.",
                    f"Give each die's face, with commas between: for the digits, {','.join(run)}.",
                )
            parts = list(run)
        fudged = (
            _FUDGE.get(words.lower(p).replace("−", "-"), p) if isinstance(p, str) else p
            for p in parts
        )
        return [TypedFace((_number(part, shown),)) for part in fudged]

    return Reader(faces)


def reader_of_symbols(game: Game) -> Reader:
    def faces(items: Sequence[object], shown: Shown) -> list[TypedFace]:
        if not game.dice:
            raise _no_dice_to_list(game)
        texts = [text for item in items if (text := str(item).strip())]
        if len(texts) == 1 and _is_several(texts[0], game):
            texts = words.rejoined(texts[0], game.symbols).split()
        return [
            TypedFace(
                _meanings(face, game),
                words.resolve(words.lower(kind), game.dice, "die") if kind else None,
            )
            for kind, _, face in (text.rpartition(":") for text in texts)
        ]

    choices = (step for step in every_step(game.steps) if isinstance(step, Choose))
    names = {words.lower(option.name) for step in choices for option in step.options}
    return Reader(faces, {name for name in names if not _is_a_face(name, game)}, game.symbols)


def _no_dice_to_list(game: Game) -> ExactOddsError:
    sets, fix = steps_of(Set, game.steps), say("Leave out ", Input("rolled"))
    # Play wears down a setting either in place, or in a variable that starts as its copy.
    worn = {name for step in sets for name in (step.name, step.value.text.strip())}
    if names := words.shorten(words.listing(filter(worn.__contains__, game.settings)), 200):
        fix += say(f", work out what the roll did, and give what is left of {names} with ")
        fix += say(Input("settings"))
    # A roll can be given only where a variable holds it as it fell.
    if held := [step.name for step in sets if type(step.value.node) is Dice]:
        fix += say(". Or say where play stands with ", Input("step"), ", and set what was rolled: ")
        fix += words.shorten(words.listing(dict.fromkeys(held), "or"), 200)
    return ExactOddsError(f"{game.name} has no dice of its own to list.", fix + ".")


def _number(given: object, shown: Shown, example: str = "the faces as in 1,2,3,5,5") -> Number:
    if not isinstance(given, str):
        return as_number(given, "A face that was rolled")
    text = words.lower(given).replace("−", "-").strip()
    if not re.fullmatch(r"[-+]?[0-9]{1,99}(/0*[1-9][0-9]{0,99}|\.[0-9]{1,99})?", text):
        raise shown.refusal(f"{words.quote(given)} is not a number.", f"Give {example}.")
    return simplest(Fraction(text))


def _meanings(text: str, game: Game) -> tuple[Face, ...]:
    """A face as a file writes it; or `both down` for both_down, or `focus` for attack_focus."""
    if (name := NUMBER_NAMES.get(text.strip(), "")) in game.symbols:
        text = name
    alphabet, joined = Alphabet(words.Index(game.symbols), game.letters), []
    if (whole := words.rejoined(text, game.symbols)) != text:
        joined.append(read_face(whole, alphabet))
    try:
        # With the symbols hit, crit and crit_hit, `crit hit` could be one of them or two.
        return (*joined, read_face(text, alphabet))
    except ExactOddsError:
        typed = "_" + "_".join(words.lower(text).split())
        ending = [Symbols(**{s: 1}) for s in game.symbols if f"_{s}".endswith(typed)]
        if joined or ending:
            return tuple(joined or ending)
        if not re.fullmatch(r"[-+0-9\s]+", text):
            raise
    sides = (f"{d.name} shows {spoken([*dict.fromkeys(d.faces)])}" for d in game.dice.values())
    raise ExactOddsError(
        f"{words.quote(text)} is not a face: {words.shorten('; '.join(sides), 300)}.",
        "Give one face for each die, with commas between.",
    )


def _is_several(text: str, game: Game) -> bool:
    """Whether, in a text without commas, each word is a die."""
    if all(NUMBER_NAMES.get(word) in game.symbols for word in text.split()):
        return True
    return not re.search("[0-9:]", text) and not _is_a_face(text, game)


def _is_a_face(text: str, game: Game) -> bool:
    try:
        meanings = _meanings(text, game) if game.dice else ()
    except ExactOddsError:
        return False
    return any(face in die.faces for face in meanings for die in game.dice.values())
