"""Telling a row or line of totals from a fighter with a name such as `Sum of Fears`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry import cells
from exactodds.warcry.fighters import Entry, Fighter, is_whole_name
from exactodds.warcry.roster_fields import Record

# Labels: "Total", "Grand total:", "Sum (6 fighters)", "Ash Band Total", "Total for Ash Band".
_LABEL = re.compile(
    r"\W*(?:(?P<before>.* )?(?:sub-?)?totals?|sum|summe|gesamt|totale|totaal|average)"
    r"(?: (?:points|pts|cost|wounds|fighters|warband)| (?:of|for) (?P<after>.*)| ?[:(=0-9].*)?\W*"
)
# What a label may be the total of, besides a warband by name.
_PLAIN = re.compile(
    r"\b(all|army|cost|fighters|grand|list|my|points|pts|roster|sub|team|the|warband|wounds)\b"
)
_LONGEST_LABEL = 200


def is_total(record: Record, others: Iterable[str], above: Sequence[Entry]) -> bool:
    """The label may stand in another column, where the name's is empty or holds a count."""
    name = record.text("name")
    for label in others if not name or name.isdigit() else [name]:
        if match := _LABEL.fullmatch(words.fold(label[:_LONGEST_LABEL])):
            subject = f"{match['before'] or ''} {match['after'] or ''}"
            if not name or not _PLAIN.sub("", subject).strip() or _sums_up(record, subject, above):
                return True
    return False


def _sums_up(record: Record, subject: str, above: Sequence[Entry]) -> bool:
    """For a label that could be a name: whether the rest of the row makes it a total."""
    if any(each.name == record.text("name") for each in above):
        return False
    groups = {group for each in above for group in (each.warband, each.subfaction)}
    if any(is_whole_name(name, subject) for group in groups for name in (group, *group.split(":"))):
        return True
    if not (record.text("toughness") and record.text("wounds")):
        return True
    fighters = [each for each in reversed(above) if isinstance(each, Fighter)]
    toughness = accumulate(each.toughness for each in fighters)
    wounds = accumulate(each.wounds for each in fighters)
    with suppress(ExactOddsError):
        own = record.read("toughness", cells.whole), record.read("wounds", cells.whole)
        # A row that equals the first fighter alone is a second such fighter, not a total.
        return own in list(zip(toughness, wounds, strict=True))[1:]
    return False


def is_total_line(text: str) -> bool:
    """For a line of a list that is no fighter's whole name."""
    line = words.fold(text[:_LONGEST_LABEL])
    is_label = _LABEL.fullmatch(line) or re.search(r":| \d+$", line)
    return bool(is_label and re.match(r"total\b", line))
