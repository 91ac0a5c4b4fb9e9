"""One side of a battle, picked from a roster: a whole warband, or a player's own list."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError, TooLargeError
from exactodds.text import words
from exactodds.text.files import DISK, Files, located
from exactodds.text.places import within
from exactodds.warcry.fighters import (
    Entry,
    Fighter,
    find_fighter,
    find_warband,
    is_whole_name,
    letters_of,
    readable,
)
from exactodds.warcry.file_kinds import text_of
from exactodds.warcry.list_text import Line, WrittenList, count_in, read_list, without_count
from exactodds.warcry.totals import is_total_line

# A warband, names, a list's text, or the path of a list; None is the whole roster.
SideSource: TypeAlias = str | os.PathLike[str] | Iterable[str] | None

_WHAT = "reading this list"
_MOST_BYTES = 2**20
_PATH = re.compile(r"[^\n]*([/\\][^\n]*|\.[A-Za-z]{2,4})")


class Side(NamedTuple):
    """Each kind of fighter once. A list has a title; a warband goes by its own name."""

    entries: Sequence[Entry]
    title: str = ""
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    # A list's fighters in its order, each as often as it is listed. None for a whole warband.
    listed: tuple[Fighter, ...] | None = None


def side_of(roster: Sequence[Entry], source: SideSource, title: str, files: Files = DISK) -> Side:
    """`title` is for a list that has none of its own."""
    if source is None:
        return Side(roster)
    if isinstance(source, os.PathLike):
        return _from_file(roster, source, title, files)
    if isinstance(source, str):
        return _from_typed(roster, source, title, files)
    names = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(name, str) for name in names):
        raise ExactOddsError("Give a side as a warband, fighters' names, or the path of a list.")
    return _picked(roster, read_list("\n".join(names)), title)


def _from_typed(roster: Sequence[Entry], typed: str, title: str, files: Files) -> Side:
    path = files.path_of(typed)
    is_file = files.exists(path) and not os.path.isdir(path)
    if is_file and _PATH.fullmatch(typed):
        return _from_file(roster, typed, title, files)
    try:
        warband = find_warband(roster, typed)
    except ExactOddsError as error:
        no_warband = error
    else:
        return _warband_or_fighter(roster, warband, typed, title, is_file=is_file)
    if is_file:
        return _from_file(roster, typed, title, files)
    try:
        return _picked(roster, read_list(typed), title)
    except TooLargeError:
        raise
    except ExactOddsError as no_fighter:
        if _PATH.fullmatch(typed):
            return _from_file(roster, typed, title, files)
        if re.search("[,;:\n]", typed):
            raise
        raise no_fighter.after(no_warband.message + "\nAs a list: ") from None


def _warband_or_fighter(
    roster: Sequence[Entry], warband: list[Entry], typed: str, title: str, *, is_file: bool
) -> Side:
    """For words that fit a warband. A whole name comes before part of one; equals are refused."""
    if typed.rstrip().endswith(":"):
        return Side(warband)
    first = warband[0]
    names = first.warband, first.subfaction, f"{first.warband}: {first.subfaction}"
    is_whole = any(is_whole_name(name, typed) for name in names)
    rivals = _Names(roster).called(typed)
    if rivals and not is_whole and not is_file:
        return _picked(roster, read_list(typed), title)
    if not rivals and not is_whole:
        with suppress(ExactOddsError):
            rivals = [find_fighter(roster, typed)]
    others = [f"for the file, {words.quote('./' + typed)}"] if is_file else []
    # A member of the warband is on the sheet either way.
    others += [
        f"for the fighter, {words.quote(each.full_name)}" for each in rivals if each not in warband
    ]
    if others:
        raise ExactOddsError(
            f"{words.quote(typed)} can be read in more than one way. For the warband, write "
            f"{words.quote(typed + ':')}; {'; '.join(others)}."
        )
    return Side(warband)


def _from_file(
    roster: Sequence[Entry], typed: str | os.PathLike[str], title: str, files: Files
) -> Side:
    path = files.path_of(typed)
    with within(str(typed)):
        text = text_of(files.read_bytes(path, _MOST_BYTES))
        return _picked(roster, read_list(text), title)._replace(files=(located(path),))


class _Names:
    """A roster's fighters by their whole names, whatever the case and punctuation."""

    def __init__(self, roster: Sequence[Entry]) -> None:
        self._roster = roster
        self._called: dict[str, list[Entry]] = {}
        self._warbands: dict[str, list[Entry]] = {}
        with limits.Loop(_WHAT, roster) as entries:
            for each in entries:
                for key in {letters_of(each.name), letters_of(each.full_name)} - {""}:
                    self._called.setdefault(key, []).append(each)
                for key in {letters_of(each.warband), letters_of(each.subfaction)} - {""}:
                    self._warbands.setdefault(key, []).append(each)

    def called(self, name: str) -> list[Entry]:
        return self._called.get(letters_of(name), [])

    def warband(self, name: str) -> list[Entry]:
        return self._warbands.get(letters_of(name), [])

    def split(self, text: str) -> Iterator[tuple[str, int]]:
        """Each name and its count. A comma within a name, as in `Ash, the Bold`, parts nothing."""
        for part in text.split(";"):
            pieces = part.split(",")
            while pieces:
                runs = (",".join(pieces[:length]) for length in (3, 2, 1))
                spellings = (s for run in runs for s in (run, without_count(run)))
                name = next(filter(self.called, spellings), without_count(pieces[0]))
                length = name.count(",") + 1
                written, pieces = ",".join(pieces[:length]), pieces[length:]
                if name.strip():
                    yield name.strip(), 1 if name == written else count_in(written)

    def find(self, name: str, home: Sequence[Entry]) -> Fighter:
        """The fighter of this name. If several fit, the list's own warband decides."""
        namesakes = self.called(name)
        ours = [each for each in namesakes if each in home]
        if len(fitting := ours or namesakes) == 1:
            return readable(fitting)[0]
        if home and not namesakes:
            with suppress(ExactOddsError):
                return find_fighter(home, name)
        return find_fighter(self._roster, name)


def _picked(roster: Sequence[Entry], written: WrittenList, title: str) -> Side:
    names = _Names(roster)
    home = list(names.warband(written.warband))
    listed: list[tuple[Line, str]] = []
    counts: list[int] = []
    with limits.Loop(_WHAT, written.lines) as lines:
        for line in lines:
            if names.warband(line.text) and not names.called(line.text):
                home += names.warband(line.text)
            elif names.called(without_count(line.text)) or not is_total_line(line.text):
                for name, count in names.split(line.text):
                    listed.append((line, name))
                    counts.append(count)
    if not listed:
        raise ExactOddsError("lists no fighters. Give each one's name.")
    if not home:
        certain = [found[0] for _, name in listed if len(found := names.called(name)) == 1]
        warbands = {each.warband for each in certain}
        home = [each for each in roster if each.warband in warbands]
    fighters: dict[str, Fighter] = {}
    with limits.Loop(_WHAT, listed) as entries:
        for line, name in entries:
            try:
                fighters[name] = fighters.get(name) or names.find(name, home)
                # A list builder writes whole names, so a partial match is some other fighter.
                if written.stated_count is not None and not names.called(name):
                    raise ExactOddsError(
                        f"No fighter is called {words.quote(name)}. Add it to the roster, or if "
                        f"you mean {words.quote(fighters[name].full_name)}, write that."
                    )
            except ExactOddsError as error:
                where = f"line {line.number}: " if len(written.lines) > 1 else ""
                raise error.after(where) from None
    title = written.title or title
    notes = [
        f"{extra} is not applied to {name}: the roster's figures are used."
        for line, name in listed
        for extra in line.extras
    ]
    if written.stated_count not in (None, len(listed)):
        notes.append(
            f"{words.capital(title)} says {words.counted(written.stated_count or 0, 'fighter')} "
            f"but names {len(listed)}. Check that all of it was copied."
        )
    kinds = list(dict.fromkeys(fighters.values()))
    counted = zip(listed, counts, strict=True)
    everyone = tuple(fighters[name] for (_, name), count in counted for _ in range(count))
    return Side(kinds, title, tuple(dict.fromkeys(notes)), listed=everyone)
