"""The rolls on which a site does not do what its notation seems to say.

Where the odds are the site's, a note explains them. A roll that the site cuts short is refused.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from exactodds.errors import ExactOddsError
from exactodds.notation.ambiguity import ambiguous
from exactodds.notation.dialects import Written
from exactodds.notation.syntax import (
    COMPARISONS,
    Apply,
    Constant,
    Dice,
    Group,
    Node,
    Pick,
    walk,
)
from exactodds.sentences import Input, say

_FOUNDRY_RANKS = ("k", "kh", "kl", "d", "dh", "dl")
_FOUNDRY_COUNTS = ("cs", "cf", "even", "odd")


def site_notes(written: Node, dialect: str | None) -> list[str]:
    """For a tree as it was parsed in this dialect."""
    if dialect is None:
        return []
    notes: list[str] = []
    for node in walk(written):
        if isinstance(node, Dice | Group):
            notes += node.notes.texts
        if dialect == "avrae":
            notes += _avrae(node)
    return list(dict.fromkeys(notes))


def check_foundry_keeps(modifiers: Sequence[Written], pool: Dice | Group) -> None:
    """Refuse a spelling of which Foundry drops a part, as either roll may be the one wanted."""
    for first, second in pairwise(modifiers):
        is_default = second.text in (f"{word}1" for word in (*_FOUNDRY_RANKS, "r", "rr"))
        if first.target or not second.target or is_default:
            continue
        rest = "" if second.word in ("min", "max") else second.word
        lost = f"the number of '{second.text}'" if rest else f"'{second.text}'"
        number = "1"
        if first.word in ("x", "xo") and isinstance(pool, Dice):
            number = str(pool.faces.value) if isinstance(pool.faces, Constant) else "(sides)"
        if first.word in ("even", "odd"):
            raise ExactOddsError(f"Foundry drops {lost} after '{first.word}'.", "Put that last.")
        raise ambiguous(
            second.dice + second.text,
            (second.dice + number + second.text, f"'{second.text}' applies"),
            (second.dice + (rest and number + rest), f"{lost} is dropped (Foundry)"),
        )
    for place, each in enumerate(modifiers):
        is_counted = any(modifier.word in _FOUNDRY_COUNTS for modifier in modifiers[:place])
        written = each.dice + each.text
        ignored = (each.dice, f"'{each.text}' is ignored (Foundry)")
        if isinstance(pool, Group) and each.word == "ms":
            margin = f"({each.dice} - {each.target})"
            margin = f"(-{margin})" if each.operator.startswith("<") else margin
            raise ambiguous(written, (margin, "the margin of success"), ignored)
        if isinstance(pool, Group) and each.word not in (*_FOUNDRY_RANKS, "cs", "cf"):
            raise ExactOddsError(
                f"Foundry ignores '{each.text}' on a group, which there can only keep, drop, cs "
                "and cf.",
                "Leave it out, or put it on the dice inside.",
            )
        if each.word in _FOUNDRY_RANKS and each.target == "0":
            none = (
                ("0", "no die is kept") if each.word[0] == "k" else (each.dice, "none is dropped")
            )
            raise ambiguous(written, none, (f"{written[:-1]}1", "the 0 is read as 1 (Foundry)"))
        if each.text in ("df", "sf") and not is_counted:
            raise ambiguous(written, (f"{written}1", "1s are the failures"), ignored)


def foundry_notes(modifiers: Sequence[Written]) -> Iterator[str]:
    """The notes that depend on how the modifiers were spelt, which the tree does not keep."""
    for place, each in enumerate(modifiers):
        bound = next((m.text for m in modifiers[:place] if m.word in ("min", "max")), None)
        if bound and each.word in _FOUNDRY_COUNTS:
            yield f"On Foundry, '{each.text}' tests the face rolled, so '{bound}' changes nothing."
        elif bound and each.word in ("r", "rr", "x", "xo"):
            yield (
                f"On Foundry, '{each.text}' tests the face rolled, and '{bound}' misses the new "
                f"dice. To bound every die, put '{bound}' last."
            )


def _avrae(node: Node) -> Iterator[str]:
    if isinstance(node, Dice | Group):
        for pick in (modifier for modifier in node.modifiers if isinstance(modifier, Pick)):
            ends = {point.operator for point in pick.test}
            if pick.action != "add" and {"highest", "lowest"} <= ends:
                yield (
                    "Among equal dice, Avrae takes the same one as both the highest and the "
                    "lowest, so it selects fewer dice then. These odds do the same."
                )
    if not isinstance(node, Apply):
        return
    first = node.operands[0]
    if node.operator in COMPARISONS and isinstance(first, Apply) and first.operator in COMPARISONS:
        yield (
            say(
                "Avrae works out a chain of tests from the left, so the second test sees the first "
                "one's 1 or 0. These odds do the same. For a range, leave out ",
                Input("dialect"),
                ".",
            )
        )
    inexact = sum(any(map(_is_inexact, walk(operand))) for operand in node.operands)
    if inexact > (0 if node.operator in ("*", "/", "//", "%") else 1):
        yield (
            "Avrae works in floating point, so a value that is exactly whole here can fall just "
            "short there, and lose 1 when its fraction is dropped. These odds are exact."
        )


def _is_inexact(node: Node) -> bool:
    """Whether it can make a fraction that binary floating point cannot hold."""
    if isinstance(node, Constant):
        return node.value.denominator.bit_count() > 1
    if isinstance(node, Apply) and node.operator == "/":
        divisors = node.operands[1:]
        return not all(
            isinstance(each, Constant) and each.value.numerator.bit_count() == 1
            for each in divisors
        )
    return False
