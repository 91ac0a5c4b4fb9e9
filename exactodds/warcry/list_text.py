"""A player's list as text: names as people type them, or a list builder's export."""

import re
from typing import NamedTuple

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry.cells import tidy

_LONGEST_LINE = 2000
_POINTS = r"[0-9][0-9,. /]{0,12}(?:pts?|points)\b"
# The line that ends an export's heading: `505pts | 4 fighters | Valid`.
_SUMMARY = re.compile(rf"(?i){_POINTS}\W{{1,9}}([0-9]{{1,4}}) fighters?\b")
# Rules, code fences, comments, bare points and the builder's signature.
_NO_FIGHTER = re.compile(rf"(?i)[\W_]*$|#|generated (on|by|with)\b|{_POINTS}$")
_BULLET = re.compile(r"(?:[-–—*•·+>]|[0-9]{1,3}[.)])\s*")
_COST = re.compile(rf"(?i)[(\[] ?{_POINTS}([^()\[\]]*)[)\]]| [-–—:]? ?{_POINTS}$")
_COUNT = re.compile(r"(?i)^[0-9]{1,2} ?[x×]? | \(?[x×] ?[0-9]{1,2}\)?$")
# Tags that leave a fighter's figures as they are.
_ROLES = {"", "hero", "leader", "ally", "thrall", "monster"}


class Line(NamedTuple):
    """One name or several. `extras` are tags that may change a fighter's figures."""

    number: int
    text: str
    extras: tuple[str, ...] = ()


class WrittenList(NamedTuple):
    """Only an export has a title, a warband and a stated number of fighters."""

    lines: tuple[Line, ...]
    title: str = ""
    warband: str = ""
    stated_count: int | None = None


def read_list(text: str) -> WrittenList:
    lines = []
    with limits.Loop("reading this list", text.splitlines()) as written:
        for number, raw in enumerate(written, 1):
            if len(raw) > _LONGEST_LINE:
                raise ExactOddsError(f"line {number} is too long. Put each fighter on a line.")
            line = words.straighten(tidy(raw.strip().replace("\t", ";")))
            if _SUMMARY.search(line) or not _NO_FIGHTER.match(line):
                lines.append(Line(number, line))
    summaries = [(at, m) for at, line in enumerate(lines) if (m := _SUMMARY.search(line.text))]
    if not summaries:
        return WrittenList(tuple(map(_unadorned, lines)))
    if len(summaries) > 1:
        second = lines[summaries[1][0]].number
        raise ExactOddsError(f"line {second} is in a second list. Save each in a file of its own.")
    at, summary = summaries[0]
    heading = [line.text for line in lines[:at]]
    title = next((line for line in reversed(heading) if line.startswith('"')), "")
    warband = heading[-1] if heading and heading[-1] != title else ""
    fighters = tuple(map(_unadorned, lines[at + 1 :]))
    return WrittenList(fighters, title.strip('"'), warband, int(summary[1]))


def _unadorned(line: Line) -> Line:
    """`- Reed Matron (190pts, Hero)` as `Reed Matron`."""
    bullet = _BULLET.match(line.text)
    text = line.text[bullet.end() :] if bullet else line.text
    tags = [tag.strip() for cost in _COST.findall(text) for tag in cost.split(",")]
    extras = tuple(tag for tag in tags if words.fold(tag) not in _ROLES)
    return Line(line.number, _COST.sub("", text).strip(), extras)


def without_count(name: str) -> str:
    """`2x Peat Cutter` as `Peat Cutter`."""
    return _COUNT.sub("", name.strip(' "'))


def count_in(name: str) -> int:
    """2 for `2x Peat Cutter`, and 1 for a name alone."""
    count = _COUNT.search(name.strip(' "'))
    return int(re.sub("[^0-9]", "", count[0])) if count else 1
