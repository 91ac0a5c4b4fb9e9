"""Fighters, and finding one by name."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.text import words
from exactodds.warcry.attack import Weapon

_LISTED = 12
_SEARCH = "searching this roster"


class Fighter(NamedTuple):
    name: str
    warband: str
    toughness: int
    wounds: int
    weapons: tuple[Weapon, ...]
    subfaction: str = ""
    # Whether it has the Mount runemark.
    is_mounted: bool = False
    # False if the roster leaves out a weapon's range, which is then taken as 1.
    has_ranges: bool = True

    @property
    def full_name(self) -> str:
        return _full_name(self)

    def weapon_name(self, weapon: Weapon) -> str:
        return weapon.name or f"weapon {self.weapons.index(weapon) + 1}"


class Unreadable(NamedTuple):
    """A fighter with a bad figure, kept by name so that no other answers in its place."""

    name: str
    warband: str
    subfaction: str
    # Where the figure is, and what to type there.
    fault: str

    @property
    def full_name(self) -> str:
        return _full_name(self)


Entry: TypeAlias = Fighter | Unreadable


class Roster(NamedTuple):
    entries: Sequence[Entry]
    # The fighters whose figures differ from those in an earlier file.
    revised: Sequence[Entry] = ()
    files: tuple[Path, ...] = ()


def _full_name(entry: Entry) -> str:
    return f"{entry.warband}: {entry.name}" if entry.warband else entry.name


def readable(entries: Sequence[Entry]) -> tuple[Fighter, ...]:
    """The fighters that can be read; if there are none, the first one's fault is raised."""
    fighters = tuple(each for each in entries if isinstance(each, Fighter))
    if not fighters and isinstance(entries[0], Unreadable):
        raise ExactOddsError(entries[0].fault)
    return fighters


def find_fighter(entries: Sequence[Entry], typed: str) -> Fighter:
    """By name or `Warband: name`, or by part of a name if only one fighter has it."""
    key = words.fold(typed)
    matches = next(filter(None, _candidates(entries, key)), [])
    if len(matches) == 1:
        return readable(matches)[0]
    if not matches:
        entries, name = _narrowed(entries, key)
        close = words.nearest(name, {each.name for each in entries}, 3)
        hint = f"Did you mean {words.listing(map(words.quote, close), 'or')}?"
        raise ExactOddsError(
            f"No fighter is called {words.quote(typed)}. "
            + (hint if close else f"Names look like {words.quote(entries[0].name)}.")
        )
    names = [each.full_name for each in matches]
    lines = [
        f"  {name} #{names[:index].count(name) + 1}" if names.count(name) > 1 else f"  {name}"
        for index, name in enumerate(names[:_LISTED])
    ]
    if len(names) > _LISTED:
        lines.append(f"  and {len(names) - _LISTED} more")
    raise ExactOddsError(
        f"{words.quote(typed)} could be {len(names)} fighters. Give one of these:\n"
        + "\n".join(lines)
    )


def _candidates(entries: Sequence[Entry], key: str) -> Iterator[list[Entry]]:
    """The fighters that each way of reading a name would give, the strictest way first."""
    yield _called(entries, key, words.fold)
    if numbered := re.fullmatch(r"(.+?) ?#([1-9][0-9]{0,5})", key):
        yield _called(entries, numbered[1], words.fold)[int(numbered[2]) - 1 :][:1]
    yield _called(entries, key, letters_of)
    entries, name = _narrowed(entries, key)
    yield _called(entries, name, words.fold)
    yield _called(entries, name, letters_of)
    for plain in (words.fold, _unpunctuated):
        if plain(name):
            part = re.compile(rf"(?<!\w){re.escape(plain(name))}(?!\w)")
            with limits.Loop(_SEARCH, entries) as searched:
                found = [each for each in searched if part.search(plain(each.name))]
            yield found


def _called(entries: Sequence[Entry], typed: str, plain: Callable[[str], str]) -> list[Entry]:
    key = plain(typed)
    with limits.Loop(_SEARCH, entries if key else ()) as searched:
        return [
            each
            for each in searched
            if key.endswith(plain(each.name))
            and key in map(plain, (each.name, each.full_name, f"{each.warband} {each.name}"))
        ]


def _unpunctuated(name: str) -> str:
    """`Garrek's Plains-runner` as `garreks plains runner`."""
    return " ".join(re.findall(r"[^\W_]+", words.fold(name).replace("'", "")))


def letters_of(name: str) -> str:
    """`Garrek's Plains-runner` as `garreksplainsrunner`."""
    return "".join(filter(str.isalnum, words.fold(name)))


def _narrowed(entries: Sequence[Entry], key: str) -> tuple[Sequence[Entry], str]:
    """The fighters of the warband before the last colon, and the name after it."""
    warband, colon, name = key.rpartition(":")
    if colon:
        entries = [each for group in _warbands(entries, warband).values() for each in group]
    return entries, name.strip()


def find_warband(entries: Sequence[Entry], typed: str) -> list[Entry]:
    """By the name of a warband or subfaction, or by part of one if no other has it."""
    matches = _warbands(entries, typed)
    if len(matches) > 1:
        raise ExactOddsError(f"{words.quote(typed)} could be {words.listing(matches, 'or')}.")
    return next(iter(matches.values()))


def is_whole_name(name: str, typed: str) -> bool:
    return letters_of(name) == letters_of(typed) != ""


def _warbands(entries: Sequence[Entry], typed: str) -> dict[str, list[Entry]]:
    """Each warband or subfaction that may be meant, with its fighters."""
    warbands = _grouped(entries, lambda each: each.warband)
    members = [each for each in entries if each.subfaction]
    subfactions = _grouped(members, lambda each: each.subfaction)
    qualified = _grouped(members, lambda each: f"{each.warband}: {each.subfaction}")
    if not warbands and not subfactions:
        raise ExactOddsError("This roster names no warbands. Give it a 'warband' column.")
    fits: list[Callable[[str], bool]] = [
        lambda name: words.fold(name) == words.fold(typed),
        lambda name: is_whole_name(name, typed),
        lambda name: words.fold(typed) in words.fold(name) and bool(typed.strip()),
        lambda name: _unpunctuated(typed) in _unpunctuated(name) and bool(letters_of(typed)),
    ]
    for fit in fits:
        for groups in (warbands, subfactions, qualified):
            with limits.Loop(_SEARCH, groups.items()) as searched:
                matches = {name: group for name, group in searched if fit(name)}
            if matches:
                return matches
    raise words.unknown(typed, [*warbands, *subfactions], "warband")


def _grouped(entries: Sequence[Entry], name_of: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    """Names that differ only in case or accents are one group, under the first spelling."""
    spellings: dict[str, str] = {}
    groups: dict[str, list[Entry]] = {}
    for each in entries:
        if name := name_of(each):
            groups.setdefault(spellings.setdefault(words.fold(name), name), []).append(each)
    return groups


def choose_weapon(fighter: Fighter, typed: str | int | None) -> Weapon:
    """By number, name, `melee` or `missile`. By default the first melee weapon, else the first."""
    weapons = fighter.weapons
    if not weapons:
        raise ExactOddsError(f"{fighter.name} has no weapon in the roster. Add one.")
    if typed is None:
        return next((weapon for weapon in weapons if weapon.is_melee), weapons[0])
    key = words.fold(str(typed))
    matches = [w for n, w in enumerate(weapons, 1) if key in (str(n), words.fold(w.name))]
    if not matches and key in ("melee", "missile", "ranged"):
        matches = [weapon for weapon in weapons if weapon.is_melee == (key == "melee")]
    if len(matches) == 1:
        return matches[0]
    listed = "; ".join(
        f"{number}: {fighter.weapon_name(weapon)}, range {weapon.range}"
        for number, weapon in enumerate(weapons, 1)
    )
    raise ExactOddsError(
        f"{fighter.name} has {'more than one' if matches else 'no'} weapon {words.quote(key)}. "
        f"Give its number. {listed}."
    )
