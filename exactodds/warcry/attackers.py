"""Attackers as a user gives them: by name or by numbers, with a value for all or one for each."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from types import NoneType
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactodds.core.numerals import as_whole
from exactodds.errors import ExactOddsError, at_field
from exactodds.sentences import Input, first_of, say
from exactodds.text import words
from exactodds.warcry.activation import MOST_ACTIONS
from exactodds.warcry.attack import Abilities, Attack, Weapon, read_damage
from exactodds.warcry.fighters import Fighter, Roster, choose_weapon, find_fighter
from exactodds.warcry.riposte import riposte
from exactodds.warcry.situation import Attacker

T = TypeVar("T")
# One value for every attacker, or one for each, where None leaves the default.
Each: TypeAlias = T | list[T | None] | tuple[T | None, ...]


class Given(NamedTuple):
    """The keywords of `react` that may differ by attacker, as given for one of them."""

    attacker: Any = None
    weapon: Any = None
    attacks: Any = None
    strength: Any = None
    damage: Any = None
    range: Any = None
    actions: Any = 1
    in_reach: Any = None
    cover: Any = False
    no_dodge: Any = False
    bonus_attacks: Any = 0
    bonus_strength: Any = 0
    bonus_damage: Any = 0
    crit_on: Any = 6
    attacker_wounds: Any = None

    def field(self, name: str) -> str:
        """The input that gave a value: the attacker's name or profile, if no keyword of its own."""
        is_implied = getattr(self, name, "") is None and self.attacker is not None
        return "attacker" if is_implied else name

    @property
    def leaves_attacks_free(self) -> bool:
        return isinstance(self.attacks, str) and words.lower(self.attacks) == "n"


# Attacks, Strength, damage and perhaps range: `3 4 2/4`, `3/4/2/4`, `A3 S4 2/4 range 3-12`.
_PROFILE = re.compile(
    r"a?([0-9]{1,9})[ ,/-]+s?([0-9]{1,9})[ ,/-]+d?([0-9]{1,9} ?/ ?[0-9]{1,9})"
    r"(?:[ ,]+(?:range|r) ?(?:[0-9]{1,9} ?- ?)?([0-9]{1,9}))?"
)
_NO_NUMBER = (str, list, tuple, NoneType)
_BY_NUMBERS = 'An attacker by numbers is its Attacks, Strength and damage: "3 4 2/4 range 2".'


def checked_number(
    value: object, name: str, least: int | None, most: int = 999_999, field: str | None = None
) -> int:
    """The value of the keyword `name`. `field` is needed only if it is not that name."""
    if type(value) is int and (-most if least is None else least) <= value <= most:
        return value
    with at_field(field or name):
        try:
            number = as_whole(value, "", least)
        except ExactOddsError as error:
            raise error.after(say(Input(name))) from None
        if abs(number) > most:
            raise ExactOddsError(say(Input(name), f" runs from {least or -most:,} to {most:,}."))
    return number


def one_by_one(keywords: Mapping[str, Any]) -> list[Given]:
    """`{"attacker": ["A", "B"], "actions": 2}` as A with 2 actions, then B with 2."""
    shared = {name: value for name, value in keywords.items() if value is not None}
    lists = {
        name: value
        for name, value in shared.items()
        if isinstance(value, (list, tuple)) and not _is_one_damage(name, value)
    }
    if not lists:
        return [Given(**shared)]
    count = len(lists.get("attacker") or max(lists.values(), key=len))
    for name, values in lists.items():
        if not values:
            cause = say(Input(name), " is an empty list.")
            raise ExactOddsError(cause, "Give a value, or leave it out.", field=name)
        if len(values) not in (1, count):
            raise ExactOddsError(
                say(
                    Input(name),
                    f" has {len(values)} values for {words.counted(count, 'attacker')}.",
                ),
                "Give one for all of them, or one for each in order, "
                "where - or None leaves the default.",
                field=name,
            )
    each = (
        {**shared, **{name: values[turn % len(values)] for name, values in lists.items()}}
        for turn in range(count)
    )
    return [Given(**{name: v for name, v in one.items() if v is not None}) for one in each]


def _is_one_damage(name: str, parts: Iterable[object]) -> bool:
    """(2, 4) is one attacker's hit and critical damage, and not a value for each of two."""
    is_damage = name in ("damage", "bonus_damage")
    return is_damage and not any(isinstance(part, _NO_NUMBER) for part in parts)


def is_name(attacker: object) -> bool:
    """Whether this attacker is to be found in a roster."""
    if attacker is None:
        return False
    typed = words.fold(str(attacker))
    return not (_PROFILE.fullmatch(typed) or re.fullmatch(r"[0-9]+[ ,/][0-9 ,/-]*", typed))


def _profile(typed: object) -> dict[str, Any]:
    match = _PROFILE.fullmatch(words.fold(str(typed)))
    if not match:
        raise ExactOddsError(
            say(Input("attacker"), f" {words.quote(str(typed))} cannot be read."), _BY_NUMBERS
        )
    attacks, strength, damage, reach = match.groups()
    numbers = {"attacks": attacks, "strength": strength, "range": reach or 1}
    return {"damage": damage, **{name: int(text) for name, text in numbers.items()}}


def attacker_of(
    given: Given, roster: Roster, target: Fighter | None, toughness: object, which: str = ""
) -> Attacker:
    """An attacker with no reactions open against it yet. `which` names the attacker in an error.

    A refusal that has no field is about the attacker's name or profile.
    """
    known: dict[str, Any] = {"range": 1}
    fighter, full_name = None, ""
    if is_name(given.attacker):
        fighter = find_fighter(roster.entries, str(given.attacker))
        with at_field("weapon"):
            chosen = choose_weapon(fighter, given.weapon)
        known |= {**chosen._asdict(), "attacker_wounds": fighter.wounds}
        full_name = f"{fighter.full_name} ({fighter.weapon_name(chosen)})"
    elif given.weapon is not None:
        too = say("Give ", Input("attacker"), " too.")
        raise ExactOddsError(
            say(Input("weapon"), " picks one of a named fighter's weapons."),
            f"Give one for each attacker, with -{which}." if which else too,
            field="weapon",
        )
    elif given.attacker is not None:
        known |= _profile(given.attacker)
    typed = {**given._asdict(), "toughness": toughness}
    if given.leaves_attacks_free:
        typed["attacks"] = 1
    known |= {name: value for name, value in typed.items() if value is not None}
    attack = _attack(given, known, which)
    has_wounds = "attacker_wounds" in known
    wounds = _number(given, known, "attacker_wounds") if has_wounds else None
    own_toughness = fighter.toughness if fighter else None
    return Attacker(
        attack,
        (),
        _number(given, known, "actions", most=MOST_ACTIONS),
        out_of_reach=attack.weapon.is_short if given.in_reach is None else not given.in_reach,
        wounds=wounds,
        name=fighter.name if fighter else "",
        full_name=full_name,
        riposte=riposte(target, attack.weapon, own_toughness, wounds) if target else None,
        is_range_assumed=bool(fighter and not fighter.has_ranges and given.range is None),
    )


def _number(
    given: Given, known: Mapping[str, Any], name: str, least: int | None = 1, most: int = 999_999
) -> int:
    return checked_number(known[name], name, least, most, given.field(name))


def _attack(given: Given, known: Mapping[str, Any], which: str) -> Attack:
    needed = ("attacks", "strength", "toughness", "damage")
    if missing := [name for name in needed if name not in known]:
        raise _not_given(
            missing, "" if missing == ["toughness"] else which, given.field(missing[0])
        )
    number = partial(_number, given, known)
    attacks, strength = number("attacks"), number("strength")
    with at_field(given.field("damage")):
        weapon = Weapon(attacks, strength, read_damage(known["damage"]), number("range"))
    with at_field("bonus_damage"):
        bonus_damage = read_damage(known["bonus_damage"], "Bonus damage", bonus=True)
    abilities = Abilities(
        number("bonus_attacks", None),
        number("bonus_strength", None),
        bonus_damage,
        number("crit_on", most=6),
    )
    return Attack(weapon, number("toughness"), bool(known["cover"]), abilities)


def _not_given(names: list[str], which: str, field: str) -> ExactOddsError:
    listed = words.listing(say(Input(name)) for name in names)
    by_name = say("a ", Input("roster"), " with ", Input("attacker"), " and ", Input("target"))
    cause = say(
        "Give ", listed, which, ", or name fighters from ", first_of(by_name, "a roster"), "."
    )
    return ExactOddsError(cause, field=field)
