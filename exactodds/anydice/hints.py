"""Why a program does not parse, and how to mend it.

The parser stops at the first thing that cannot come next, which may be well past the mistake: a
missing quotation mark is noticed at the next one. Each guess below looks for one kind of mistake.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from exactodds import limits
from exactodds.anydice.grammar import tokens_of
from exactodds.text import words

_KEYWORDS = ("output", "named", "function", "result", "if", "else", "loop", "over", "set", "to")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_VALUE = re.compile(r"[0-9A-Z_(\[{]|d+$")
_END_OF_VALUE = re.compile(r"[0-9A-Z_)\]}]")
_STATEMENT = re.compile(r"(output|if|loop|set)\b|(function|result|[A-Z_]+)\s*:")
_BEFORE_A_VALUE = r"output|if|over|to|d|\.\.|[<>!]=|[-−–—+*/×÷^@#!&|<>=≤≥≠:]"
_WORD = re.compile(r"[^\W\d]\w*")
_CALLS = "as in [highest 3 of 4d6] or [highest of d20 and d12]"
_COMMENTS = r"A comment goes between backslashes: \ like this \."
_LOOP = "A loop is written: loop N over {1..6} { output Nd6 }."
_FUNCTION = "A function is written: function: double N:n { result: 2 * N }."


class Hint(NamedTuple):
    position: int
    cause: str
    fix: str


class _Token(NamedTuple):
    position: int
    text: str


class _Stop:
    """Where the parser stopped: the tokens `before` it, the one `found`, and the open brackets."""

    def __init__(self, text: str, position: int) -> None:
        tokens = [_Token(token.start_pos, token.value) for token in tokens_of(text[:position])]
        self.comments = [token for token in tokens if token.text[0] == "\\"]
        self.before = [token for token in tokens if token.text[0] != "\\"]
        self.last = self.before[-1] if self.before else _Token(0, "")
        self.position, self.rest = position, text[position:]
        self.found = next((token.value for token in tokens_of(self.rest)), "")
        self.shown = words.quote(words.printable(self.found))
        self.opens_a_line = "\n" in text[self.last.position : position]
        self.open: list[_Token] = []
        for token in self.before:
            if token.text in _PAIRS:
                self.open.append(token)
            elif token.text in _PAIRS.values():
                self.open = self.open[:-1]
        # `Output` is the variable O and then a word, so the word may begin before the stop.
        is_split = self.last.text.isupper() and text[position - 1 : position].isupper()
        self.word_position = self.last.position if is_split else position
        self.word = match[0] if (match := _WORD.match(text, self.word_position)) else ""

    def hint(self, cause: str, fix: str) -> Hint:
        return Hint(self.position, cause, fix)

    def follows(self, pattern: str) -> bool:
        """Whether the last few tokens, parted by spaces, end with this pattern."""
        recent = " ".join(token.text[:40] for token in self.before[-12:])
        return bool(re.search(rf"(?:^| )(?:{pattern})$", recent))

    @property
    def follows_a_value(self) -> bool:
        return bool(_END_OF_VALUE.match(self.last.text))


def explain(text: str, position: int) -> Hint:
    stop = _Stop(text, position)
    return next(filter(None, (guess(stop) for guess in _GUESSES)), None) or _out_of_place(stop)


def _open_text(stop: _Stop) -> Hint | None:
    """A name or a comment with no end swallows all up to the next one's start."""
    names = [token for token in stop.before[-1:] if token.text[0] == '"' and "\n" in token.text]
    if names or stop.found in ('"', "“", "”", "„"):
        position = names[0].position if names else stop.position
        return Hint(position, "This quotation mark is never closed.", 'End the text with ".')
    comment = stop.comments[-1] if stop.comments else _Token(0, "")
    has_swallowed = "\n" in comment.text and "\\" in stop.rest.partition("\n")[0]
    if has_swallowed and comment.position >= stop.last.position - len(stop.word) - 1:
        return Hint(comment.position, "This comment is not closed on its line.", _COMMENTS)
    if stop.found == "\\":
        return stop.hint("This comment is never closed.", _COMMENTS)
    return None


# What other languages write, as a pattern for the text from the stop on.
_HABITS = (
    (r"/[/*]|#\s+[a-z]", "AnyDice has no such comment.", _COMMENTS),
    (r"\.[0-9]", "AnyDice has only whole numbers.", "Scale up, as in 10 * d6 + 5 for d6 + 0.5."),
    (r"\.", "A range has two dots, and goes in braces.", "Write it as {1..6}."),
    (r";", "AnyDice has no semicolons.", "Remove it."),
    (r"%", "AnyDice has no %.", "Write d100 for d%, and A - A / B * B for a remainder."),
    (r"['‘’`]", "Text goes in double quotation marks.", 'Write it as named "attack".'),
    (r"legacy\b", "The legacy syntax is not read.", "Write 4d6h3 as [highest 3 of 4d6]."),
    (
        r"(elif|then|while|for|return)\b",
        "AnyDice has no such keyword.",
        "It has: if A { } else if B { } else { }, loop N over {1..6} { }, and result: VALUE.",
    ),
    (
        rf"[0-9]{{{limits.NUMBER_DIGITS + 1}}}",
        f"This number has over {limits.NUMBER_DIGITS:,} digits, which is the limit.",
        "Use a smaller one.",
    ),
)
# The same, for what they write after a value.
_HABITS_AFTER_A_VALUE = (
    (r"(and|or)\b", "AnyDice has no 'and' or 'or'.", "Write & or |. To add, write +."),
    (r"x\s*[0-9(d]", "AnyDice has no x for times.", "Write *, as in d6 * 2."),
    (r"!(?!=)", "AnyDice has no ! after a die.", "Write [explode d6], or 3d[explode d6]."),
    (
        r"(k[hl]?|d[hl]|[hl])[0-9]",
        "AnyDice keeps dice with a function.",
        "Write [highest 3 of 4d6] or [lowest 1 of 2d20].",
    ),
    (r"\.\.", "A range goes in braces.", "Write it as {1..6}."),
)
# Two signs that are one operator elsewhere, and AnyDice's for it.
_DOUBLED = {"==": "=", "&&": "&", "||": "|", "**": "^", "=>": ">=", "=<": "<=", "<>": "!="}


def _habit(stop: _Stop) -> Hint | None:
    both = stop.last.text + stop.found
    if both in _DOUBLED:
        return Hint(stop.last.position, f"AnyDice has no {both}.", f"Write {_DOUBLED[both]}.")
    if both == "...":
        return Hint(stop.last.position, "A range has two dots.", "Write it as {1..6}.")
    if both in ("//", "/*"):
        return Hint(stop.last.position, f"AnyDice has no {both}.", f"Divide with /. {_COMMENTS}")
    if re.match("D[0-9]", stop.word):
        return Hint(stop.word_position, "The d of a die is a small letter.", "Write it as in 3d6.")
    habits = (_HABITS_AFTER_A_VALUE if stop.follows_a_value else ()) + _HABITS
    return next((stop.hint(*said) for sign, *said in habits if re.match(sign, stop.rest)), None)


def _statement(stop: _Stop) -> Hint | None:
    """A statement that lacks one of its parts."""
    if stop.word.lower() in _KEYWORDS and not stop.word.islower():
        return Hint(
            stop.word_position, "Keywords have small letters.", f"Write {stop.word.lower()}."
        )
    if stop.follows("OUTPUT|FUNCTION|LOOP|IF|SET"):
        fix = f"Write {stop.last.text.lower()}."
        return Hint(stop.last.position, "Keywords have small letters.", fix)
    if stop.follows("named"):
        return stop.hint("A name goes in quotation marks.", 'Write it as named "attack".')
    if stop.follows("function|result") and stop.found != ":":
        return stop.hint(f"A colon is missing after '{stop.last.text}'.", _FUNCTION)
    if stop.follows("function :[^{}]* :"):
        return stop.hint("A parameter's type is n, s or d.", "They mean number, sequence and die.")
    if stop.follows("function :[^{}]*"):
        return stop.hint("A function's heading has only words and parameters.", _FUNCTION)
    if stop.follows("loop [A-Z_]+") and stop.word_position == stop.position:
        return stop.hint("'over' is missing.", _LOOP)
    if stop.follows('set( ["“”„].*["“”])?'):
        return stop.hint("This setting is incomplete.", 'Write it as set "explode depth" to 5.')
    if stop.follows("else|(if|over) [^{}:]*[0-9A-Z_)\\]]") and _STATEMENT.match(stop.rest):
        return stop.hint("A { is missing here.", "Write it as if A > 3 { result: 1 }.")
    if stop.found == "=" and stop.last.text.isupper():
        name = words.shorten(stop.last.text)
        return stop.hint("A variable is set with a colon.", f"Write {name}: in place of {name} =.")
    if stop.follows_a_value and re.match('["“„].', stop.found):
        return stop.hint("'named' is missing.", 'Write it as output 3d6 named "attack".')
    if stop.found == "else":
        return stop.hint("This else has no if.", "Put it straight after the } of an if.")
    if stop.found == "named" and stop.follows_a_value and not _open_in_a_value(stop):
        return stop.hint("Only an output has a name.", 'Write it as output 3d6 named "attack".')
    return None


def _open_in_a_value(stop: _Stop) -> bool:
    return bool(stop.open) and stop.open[-1].text != "{"


def _unfinished(stop: _Stop) -> Hint | None:
    """The text ends, or goes on to something else, before a value or a bracket does."""
    moves_on = not stop.found or stop.found == "named" or bool(_STATEMENT.match(stop.rest))
    closes = stop.found in _PAIRS.values()
    # A value that is missing at the end of a line takes the next assignment's variable.
    takes_a_name = stop.found == ":" and stop.follows(f"({_BEFORE_A_VALUE}) [A-Z_]+")
    is_empty = stop.last.text + stop.found == "()"
    if takes_a_name or is_empty or (stop.follows(_BEFORE_A_VALUE) and (moves_on or closes)):
        position, sign = stop.before[-2 if takes_a_name else -1]
        fix = "Add one, as in output 3d6 + 2, or remove this."
        return Hint(position, f"A value is missing after '{sign}'.", fix)
    if closes and not stop.open:
        return stop.hint(f"This {stop.found} closes nothing.", "Remove it, or open it earlier.")
    if not stop.open:
        return None
    position, bracket = stop.open[-1]
    # A call takes any word, so it runs on into the next statement.
    has_run_on = bracket == "[" and any(
        token.text in ("output", "named", "result") and token.position > position
        for token in stop.before
    )
    is_mismatched = closes and stop.found != _PAIRS[bracket]
    if is_mismatched or has_run_on or (moves_on and not stop.follows("loop|else")):
        return Hint(position, f"This {bracket} is never closed.", f"Add its {_PAIRS[bracket]}.")
    return None


def _stray_word(stop: _Stop) -> Hint | None:
    """A word where only a value or a statement can be."""
    word, position = stop.word, stop.word_position
    if not word or word in _KEYWORDS or re.fullmatch(r"d[0-9A-Z_]*|[A-Z_]+", word):
        return None
    shown, after = words.quote(word), stop.rest[position + len(word) - stop.position :]
    if not word.isascii():
        return Hint(position, f"{shown} has a letter outside A to Z.", "Use only those, and _.")
    if after.startswith("(") or (stop.last.text in ("(", "{") and re.match(r" +[\w\[]", after)):
        return Hint(position, "A function is called in square brackets.", f"Write it {_CALLS}.")
    if stop.last.text.isupper() and stop.found.isdecimal():
        return Hint(position, "A variable's name has no digits.", "Use only A to Z, and _.")
    capitals = words.shorten(re.sub("[0-9]", "", word).upper())
    is_set = re.match(r"\s*[:=]", after) or stop.follows("loop")
    is_a_value = stop.before and not stop.follows_a_value and not stop.follows('["“”„].*')
    if word in ("highest", "lowest", "middle", "count", "explode") and not is_set:
        return Hint(position, "A function is called in square brackets.", f"Write it {_CALLS}.")
    if is_set or is_a_value:
        fix = f"Write {capitals}. If it is a function, call it in square brackets."
        return Hint(position, f"{shown} is no variable: those are in capitals.", fix)
    if stop.before and position == stop.position and not stop.opens_a_line:
        fix = f'Dice take no modifiers. A name is written as named "attack". {_COMMENTS}'
        return Hint(position, f"{shown} cannot follow a value.", fix)
    fix = f"To show a roll, write output before it, as in output 3d6. {_COMMENTS}"
    return Hint(position, f"No statement starts with {shown}.", fix)


def _stray_value(stop: _Stop) -> Hint | None:
    """A value with no statement of its own, or with no operator before it."""
    if stop.found == "," and stop.follows_a_value:
        fix = "Put the list in braces, as in {1, 2}, or give each roll an output of its own."
        return stop.hint("Commas go only between braces.", fix)
    if stop.last.text.isupper() and not stop.follows(f"({_BEFORE_A_VALUE}|[(,]) [A-Z_]+"):
        fix = "Write output or result: before it to use it, or a colon after it to set it."
        return Hint(stop.last.position, "A variable alone is no statement.", fix)
    if not _VALUE.match(stop.found):
        return None
    is_first = not stop.before or stop.last.text == "{" or stop.follows('["“”„].*')
    if is_first or (stop.follows_a_value and stop.opens_a_line and not _open_in_a_value(stop)):
        roll = words.shorten(words.printable(stop.rest.splitlines()[0].strip()), 40)
        example = roll if re.fullmatch(r"[-+*/ 0-9d]+", roll) else "3d6"
        inside = " In a function, write result: before it." if stop.open else ""
        return stop.hint("'output' is missing.", f"Write it as in output {example}.{inside}")
    if stop.follows_a_value:
        fix = "Put + or * between them, or give each roll an output of its own."
        return stop.hint("Two values have no operator between them.", fix)
    return None


def _out_of_place(stop: _Stop) -> Hint:
    fix = "A statement is like output 3d6 + 2, or X: [highest 3 of 4d6]."
    if not stop.found:
        return Hint(stop.last.position, "The program ends in the middle of a statement.", fix)
    return stop.hint(f"{stop.shown} cannot come here.", fix)


_GUESSES: tuple[Callable[[_Stop], Hint | None], ...] = (
    _open_text,
    _habit,
    _statement,
    _unfinished,
    _stray_word,
    _stray_value,
)
