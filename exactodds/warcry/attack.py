"""An attack action: one d6 for each point of Attacks, and no save."""

import re
from typing import NamedTuple

from exactodds.core.numerals import as_whole
from exactodds.errors import ExactOddsError

MELEE_RANGE = 3


class Damage(NamedTuple):
    hit: int
    critical: int

    def __str__(self) -> str:
        return f"{self.hit}/{self.critical}"


class Weapon(NamedTuple):
    attacks: int
    strength: int
    damage: Damage
    range: int = 1
    name: str = ""

    @property
    def is_melee(self) -> bool:
        return self.range <= MELEE_RANGE

    @property
    def is_short(self) -> bool:
        """Inferred: whether a dodge move takes the target out of the weapon's reach."""
        return self.range <= 1


class Abilities(NamedTuple):
    """Bonuses may be negative, and apply after any reaction."""

    attacks: int = 0
    strength: int = 0
    damage: Damage = Damage(0, 0)
    critical_on: int = 6


class Attack(NamedTuple):
    weapon: Weapon
    toughness: int
    cover: bool = False
    abilities: Abilities = Abilities()

    @property
    def hits_on(self) -> int:
        strength = with_bonus(self.weapon.strength, self.abilities.strength)
        toughness = self.toughness + self.cover
        return 3 if strength > toughness else 4 if strength == toughness else 5

    @property
    def criticals(self) -> int:
        """How many of a die's six faces are critical hits."""
        return 7 - self.abilities.critical_on

    @property
    def misses(self) -> int:
        """How many of a die's six faces miss. A critical always hits."""
        return min(self.hits_on, self.abilities.critical_on) - 1


def with_bonus(characteristic: int, bonus: int) -> int:
    """Inferred: no ability takes a characteristic below 1."""
    return max(1, characteristic + bonus)


def read_damage(value: object, what: str = "Damage", *, bonus: bool = False) -> Damage:
    """From `2/4` or (2, 4). A bonus may be negative, or one number for both."""
    parts: object = value
    if isinstance(value, str):
        match = re.fullmatch(r"\s*([-+]?\d{1,9})\s*(?:/\s*([-+]?\d{1,9})\s*)?", value)
        parts = match and [int(part) for part in match.groups() if part]
    elif isinstance(value, int):
        parts = [value]
    if not isinstance(parts, list | tuple) or len(parts) not in ((1, 2) if bonus else (2,)):
        example = "1/0 for hits only, 0/1 for criticals only or 1 for both" if bonus else "2/4"
        raise ExactOddsError(f"{what} is hit/critical, as in {example}; not {value!r:.40}.")
    least = None if bonus else 1
    return Damage(as_whole(parts[0], what, least), as_whole(parts[-1], what, least))
