"""What a modifier means: in our own notation, and on Roll20, Foundry and Avrae."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.notation import ordering
from exactodds.notation.ambiguity import ambiguous
from exactodds.notation.ordering import has
from exactodds.notation.syntax import (
    ONE,
    ZERO,
    Capped,
    Clamp,
    Constant,
    Explode,
    Keep,
    Modifier,
    Name,
    Node,
    Pick,
    Point,
    Reroll,
    Score,
    Test,
)
from exactodds.sentences import Input, first_of, say
from exactodds.text import words

DIALECTS = ("roll20", "foundry", "avrae")

_PIECES = re.compile(r"(!!|!p|!|[a-z]*)(?:([0-9]*)(<=|>=|==|=|<|>))?(.*)", re.DOTALL)
_EXPLOSIONS: dict[str, Any] = {"!": "extra", "!!": "compound", "!p": "penetrate"}
_RANKS = {"kh": (True, False), "kl": (False, False), "dh": (True, True), "dl": (False, True)}
_SHORT_RANKS = {"k": "kh", "d": "dl"}
_OPPOSITES = {"==": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "odd": "even", "even": "odd"}
_KNOWN = {
    None: "kh, kl, dh, dl, ro, rr, !, !!, min, max, cs and cf",
    "roll20": "k, kh, kl, d, dh, dl, r, ro, !, !!, !p, f and a target such as >4",
    "foundry": "k, kh, kl, d, dh, dl, r, rr, x, xo, min, max, cs, cf, df, sf, ms, even and odd",
    "avrae": "k, p, rr, ro, ra, e, mi and ma, each followed by a number, h2, l2, >2 or <2",
}
# For a modifier with a bare < or >: the sites that include the number, and those that exclude it.
_SITES = {
    "": (" (Roll20)", ""),
    "!": (" (Roll20)", ""),
    "!!": (" (Roll20)", ""),
    "ro": (" (Roll20)", " (Avrae)"),
    "rr": ("", " (Foundry, Avrae)"),
    "cs": ("", " (Foundry)"),
    "cf": ("", ""),
}


class Written(NamedTuple):
    """A modifier as typed, in pieces, and the dice that it follows."""

    dice: str
    word: str
    cap: str
    operator: str
    target: str

    @property
    def text(self) -> str:
        return "".join(self[1:])

    def node(self, default: Node | None = None) -> Node:
        if not self.target:
            if default is None:
                raise ExactOddsError(
                    f"'{self.text}' needs a number, as in {self.word}1 or {self.word}(-1)."
                )
            return default
        if len(self.target) > limits.NUMBER_DIGITS:
            raise too_many_digits()
        target = self.target.strip("()")
        return Constant(int(target)) if re.fullmatch(r"[-+]?[0-9]+", target) else Name(target)

    def test(self, default: Node | None = None, *, inclusive: bool = False) -> Test:
        if self.cap:
            raise ExactOddsError(
                f"'{self.text}' has a number before its test.",
                say(
                    f"To test the total, put a space before {self.operator}. Only Foundry's "
                    "r, rr, x and xo take a cap on how many dice they touch",
                    first_of(say("; ", Input("depth"), " caps each die's explosions"), ""),
                    ".",
                ),
            )
        operator = {"": "==", "=": "=="}.get(self.operator, self.operator)
        if inclusive and operator in "<>":
            operator += "="
        return (Point(operator, self.node(default)),)


Reader: TypeAlias = Callable[[Written, list[Modifier]], Modifier | None]


def too_many_digits() -> TooLargeError:
    return TooLargeError(f"A number may have at most {limits.NUMBER_DIGITS:,} digits.")


def pieces(dice: str, text: str) -> Written:
    match = _PIECES.fullmatch(text)
    assert match
    return Written(dice, *match.groups(""))


def read(written: Written, before: list[Modifier], dialect: str | None) -> list[Modifier]:
    """The modifiers so far, with this one in its place."""
    if dialect == "roll20" and written.word in ("s", "sa", "sd", "cs", "cf"):
        # On Roll20 these modifiers only sort the dice, or colour criticals and fumbles.
        return before
    modifier = _READERS[dialect](written, before)
    if modifier is None:
        elsewhere = say(" For another site's notation, give ", Input("dialect"), ".")
        raise ExactOddsError(
            f"Unknown modifier {words.quote(written.text)}.",
            say(
                f"The modifiers are {_KNOWN[dialect]}; to multiply, use *.",
                "" if dialect else elsewhere,
            ),
        )
    if dialect == "foundry":
        return ordering.as_foundry(before, modifier)
    if dialect == "avrae":
        return ordering.as_avrae(before, modifier)
    if dialect is None and isinstance(modifier, Reroll | Explode) and has(before, Keep):
        raise ExactOddsError(
            f"'{written.text}' after keeping or dropping is ambiguous.",
            say(
                "To apply it to all the dice, as Roll20 does, write it before the keep or drop. To "
                "apply it only to the dice that are left, use ",
                Input("dialect", "foundry"),
                " or avrae.",
            ),
        )
    return ordering.while_rolling(before, modifier)


def _ranked(written: Written, word: str) -> Keep | None:
    return Keep(written.node(ONE), *_RANKS[word]) if word in _RANKS else None


def _clamp(written: Written, *, floor: bool) -> Clamp:
    if written.operator:
        raise ExactOddsError(
            f"'{written.word}' takes just a number, as in {written.word}3.",
            f"To test the total, put a space before {written.operator}.",
        )
    return Clamp(written.node(), floor)


def _explosion(written: Written, style: Any, *, inclusive: bool = False) -> Explode:
    return Explode(written.test(inclusive=inclusive) if written.target else (), style)


def _ambiguous(written: Written, *readings: tuple[str, str]) -> ExactOddsError:
    sites = say(", or give ", Input("dialect", "roll20"), ", foundry or avrae")
    return ambiguous(written.dice + written.text, *readings, otherwise=sites)


def _own(written: Written, before: list[Modifier]) -> Modifier | None:
    dice, word, cap, operator, target = written
    if word in (*_EXPLOSIONS, "", "r", "ro", "rr", "cs", "cf") and not cap:
        _refuse_ambiguous(written, before)
    if word == "k":
        many, avrae = (target, " (Avrae)") if target else ("1", "")
        raise _ambiguous(
            written,
            (f"{dice}kh{many}", f"keep the highest {many} (Roll20, Foundry)"),
            (f"{many} * {dice}cs{many}", f"keep the dice that show {many}{avrae}"),
        )
    if word == "d" and not operator:
        return _ranked(written, "dl")
    if word in ("ro", "rr"):
        return Reroll(written.test(), once=word == "ro")
    if word in ("!", "!!"):
        return _explosion(written, _EXPLOSIONS[word])
    if word in ("min", "max"):
        return _clamp(written, floor=word == "min")
    if word == "cs":
        return Score("add" if has(before, Score) else "count", written.test())
    if word == "cf":
        if not has(before, Score):
            raise ExactOddsError(
                "'cf' takes failures away from successes, so it follows a 'cs', as in "
                "8d10cs>=7cf1.",
                say(
                    f"To count the failures alone, write {dice}cs{operator}{target}. "
                    "On Roll20 it only colours a fumble; for that, give ",
                    Input("dialect", "roll20"),
                    ".",
                ),
            )
        return Score("deduct", written.test())
    return _ranked(written, word)


def _refuse_ambiguous(written: Written, before: list[Modifier]) -> None:
    dice, word, _, operator, target = written
    if word in ("!", "!!") and operator in ("=", "=="):
        face = target if target.isdigit() else f"({target.strip('()')})"
        total = f"{dice}{word[1:]} != {target}" if operator == "=" else f"{dice}{word} == {target}"
        raise _ambiguous(
            written, (f"{dice}{word}{face}", f"explode on {target}"), (total, "test the total")
        )
    bare = operator in ("<", ">")
    if not bare and word != "r":
        return
    target = target or ("N" if bare else "1")
    inclusive = exclusive = f"{operator}{target}"
    if bare:
        inclusive = f"{operator}={target}"
        step = 1 if operator == ">" else -1
        number = re.fullmatch(r"[-+]?[0-9]{1,99}", target.strip("()"))
        exclusive = f"{operator}={int(number[0]) + step if number else f'(one past {target})'}"
    if word == "r":
        raise _ambiguous(
            written,
            (f"{dice}rr{inclusive}", "reroll until it no longer shows (Roll20)"),
            (f"{dice}ro{exclusive}", "reroll once (Foundry)"),
        )
    includes, excludes = _SITES[word]
    is_first_count = word == "" or (word in ("cs", "cf") and not has(before, Score))
    if word == "cf" and is_first_count:
        excludes = " (Foundry)"
    elif word == "cs" and not is_first_count:
        excludes = ""
    spelt = dice + ("cs" if is_first_count else word)
    passes, fails = spelt + inclusive, spelt + exclusive
    if word and is_first_count and re.fullmatch("1?d[0-9]+", dice):
        # With a bonus after it, `cs` on one die would be refused in its turn.
        passes, fails = f"({dice} {operator}= {target})", f"({dice} {operator} {target})"
    readings = [
        (passes, f"each die is tested, and {target} passes{includes}"),
        (fails, f"each die is tested, and {target} fails{excludes}"),
    ]
    if word in ("", "!", "!!"):
        total = "the total is tested" + ("" if word else " (Avrae)")
        readings.append((f"{dice}{word} {operator} {target}", total))
    if word in ("cs", "cf"):
        uncoloured = re.sub(r"c[sf][<>=]*(-?[0-9]+|\(\w+\))", "", dice)
        readings.insert(0, (uncoloured, "cs and cf only colour the roll (Roll20)"))
    raise _ambiguous(written, *readings)


def _roll20(written: Written, before: list[Modifier]) -> Modifier | None:
    word = written.word
    if word in ("r", "ro"):
        return Reroll(written.test(ONE, inclusive=True), once=word == "ro")
    if word in _EXPLOSIONS:
        return _explosion(written, _EXPLOSIONS[word], inclusive=True)
    if word in ("", "f") and has(before, Score) != (word == "f"):
        raise ExactOddsError("Roll20 takes one success test, then failures, as in 3d6>3f1.")
    if word in ("", "f"):
        return Score("deduct" if word else "count", written.test(inclusive=True))
    return _ranked(written, _SHORT_RANKS.get(word, word))


def _foundry(written: Written, before: list[Modifier]) -> Modifier | None:
    word = written.word
    if not word:
        raise ExactOddsError(
            "Foundry has no bare test.",
            f"To count dice, write {written.dice}cs{written.text}; to test the total, put a space "
            f"before {written.operator}.",
        )
    if word in ("r", "rr", "x", "xo") and written.cap:
        cap = written._replace(target=written.cap).node()
        test = written._replace(cap="").test()
        return Capped("reroll" if word[0] == "r" else "explode", test, cap, word in ("r", "xo"))
    if word in ("r", "rr"):
        return Reroll(written.test(ONE), once=word == "r")
    if word in ("x", "xo"):
        return _explosion(written, "extra" if word == "x" else "once")
    if word in ("min", "max"):
        return _clamp(written, floor=word == "min")
    if word in ("odd", "even"):
        return Score("count", (Point(word, ZERO),))
    if word in ("cs", "cf"):
        return Score("count", written.test(ONE if word == "cf" else None))
    if word in ("df", "sf"):
        test = written.test(ONE)
        counts = [each for each in before if isinstance(each, Score) and each.action == "count"]
        if counts and not written.target:
            # With no test of its own, it takes the failures of the count before it.
            (point,) = test = counts[-1].test
            if written.dice.rfind("cf") <= written.dice.rfind("cs"):
                test = (Point(_OPPOSITES[point.operator], point.target),)
        return Score("fail" if word == "df" else "negate", test)
    return _ranked(written, _SHORT_RANKS.get(word, word))


def _avrae(written: Written, before: list[Modifier]) -> Modifier | None:
    match = re.fullmatch(r"(rr|ro|ra|mi|ma|k|p|e)([hl]?)", written.word)
    if not match or written.operator not in ("", "<", ">"):
        return None
    word, end = match.groups()
    if word in ("mi", "ma"):
        return None if end else _clamp(written, floor=word == "mi")
    if end and word in ("k", "p"):
        return Keep(written.node(), highest=end == "h", drop=word == "p")
    if end and word in ("rr", "e"):
        raise ExactOddsError(f"'{written.text}' is not supported.", f"Name faces, as in {word}1.")
    test = (
        (Point("highest" if end == "h" else "lowest", written.node()),) if end else written.test()
    )
    if word == "e":
        return Explode(test, "extra")
    if word == "rr" or (word == "ro" and not end):
        return Reroll(test, once=word == "ro")
    actions: dict[str, Any] = {"k": "keep", "p": "drop", "ro": "reroll", "ra": "add"}
    return Pick(actions[word], test)


_READERS: dict[str | None, Reader] = {
    None: _own,
    "roll20": _roll20,
    "foundry": _foundry,
    "avrae": _avrae,
}
