"""What the action that a reaction costs would have done as an attack."""

from fractions import Fraction
from typing import NamedTuple

from exactodds.core.distribution import Distribution, die
from exactodds.warcry.attack import Attack, Weapon
from exactodds.warcry.fighters import Fighter
from exactodds.warcry.reactions import NONE


class Riposte(NamedTuple):
    """One attack action by the fighter on an attacker, without cover, abilities or a reaction."""

    weapon: str
    # The least and greatest mean damage, which differ if the attacker's Toughness is unknown.
    damage: tuple[Fraction, Fraction]
    # The chance to take the attacker down; None without its Toughness and Wounds.
    down: Fraction | None


def riposte(
    fighter: Fighter, against: Weapon, toughness: int | None, wounds: int | None
) -> Riposte | None:
    """With the weapon that deals most: melee against melee and missile against missile, if any."""

    def means(weapon: Weapon) -> tuple[Fraction, Fraction]:
        hardest, softest = toughness or weapon.strength + 1, toughness or weapon.strength - 1
        least, most = (_one_die(weapon, each).mean() for each in (hardest, softest))
        return least * weapon.attacks, most * weapon.attacks

    if not fighter.weapons:
        return None
    weapon = max(fighter.weapons, key=lambda each: (each.is_melee == against.is_melee, means(each)))
    down = None
    if toughness and wounds:
        down = _one_die(weapon, toughness).times(weapon.attacks).at_least(wounds)
    return Riposte(fighter.weapon_name(weapon), means(weapon), down)


def _one_die(weapon: Weapon, toughness: int) -> Distribution:
    return die(*NONE.faces(Attack(weapon, toughness)))
