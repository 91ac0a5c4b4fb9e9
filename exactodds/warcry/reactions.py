"""What each reaction does to one attack action."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from exactodds.core.distribution import Distribution, die
from exactodds.errors import at_field
from exactodds.notation.function import function_of
from exactodds.notation.parser import parse
from exactodds.text import words
from exactodds.warcry.attack import MELEE_RANGE, Attack, with_bonus

# What is counted on the attack dice.
COUNTS = ("damage", "ones", "misses")
# Many questions come to the same dice. Few rolls are kept, as one may be large.
_REMEMBERED = 16


class Target(NamedTuple):
    """What a reaction may ask of the fighter, against one attack."""

    can_dodge: bool = True
    is_mounted: bool = False


class Reaction(NamedTuple):
    name: str
    title: str
    halves_attacks: bool = False
    moves_if_unhurt: bool = False
    lowers_damage: bool = False
    saves_criticals: bool = False
    # The damage dealt back to the attacker, in terms of COUNTS.
    deals: str | None = None
    # Gives the reason why the reaction cannot be made, or "" if it can.
    obstacle: Callable[[Attack, Target], str] | None = None

    def why_not(self, attack: Attack, target: Target) -> str:
        return self.obstacle(attack, target) if self.obstacle else ""

    def dice(self, attack: Attack) -> int:
        """Halve first, rounding up; then add."""
        attacks = attack.weapon.attacks
        return with_bonus(
            -(-attacks // 2) if self.halves_attacks else attacks, attack.abilities.attacks
        )

    def faces(self, attack: Attack) -> tuple[int, ...]:
        """The damage of one attack die, for each of its equally likely results."""
        (hit, critical), bonus = attack.weapon.damage, attack.abilities.damage
        hit = with_bonus(max(1, hit - self.lowers_damage), bonus.hit)
        critical = with_bonus(max(1, critical - self.lowers_damage), bonus.critical)
        misses, criticals = attack.misses, attack.criticals
        others = (0,) * misses + (hit,) * (6 - misses - criticals)
        faces = others + (critical,) * criticals
        # Half of the time, a saved critical is a plain hit.
        return faces + others + (hit,) * criticals if self.saves_criticals else faces

    def one_die(self, attack: Attack) -> Distribution:
        """The COUNTS of one attack die. Only a reaction that deals damage back counts misses."""
        faces = self.faces(attack)
        if not self.deals:
            return die(*[(damage, 0, 0) for damage in faces])
        rolls = enumerate(faces, 1)
        return die(*[(d, 0, 0) if d else (0, int(roll == 1), 1) for roll, d in rolls])


@lru_cache(maxsize=_REMEMBERED)
def damage_of(reaction: Reaction, attack: Attack) -> Distribution:
    """The damage taken from one attack action."""
    return _total(reaction.faces(attack), reaction.dice(attack))


@lru_cache(maxsize=_REMEMBERED)
def _total(faces: tuple[int, ...], dice: int) -> Distribution:
    return die(*faces).times(dice)


@lru_cache(maxsize=_REMEMBERED)
def effect_of(reaction: Reaction, attack: Attack) -> Distribution:
    """The joint distribution of (damage taken, damage dealt back)."""
    if not reaction.deals:
        return damage_of(reaction, attack).map(lambda damage: (damage, 0))
    deals = function_of(parse(reaction.deals), COUNTS)
    counted = reaction.one_die(attack).times(reaction.dice(attack))
    return counted.map(lambda counts: (counts[0], deals(counts)))


def _no_room(attack: Attack, target: Target) -> str:
    return "" if target.can_dodge else "needs a legal dodge move."


def _not_melee(attack: Attack, target: Target) -> str:
    if attack.weapon.is_melee:
        return ""
    return (
        f"answers melee attacks only (range {MELEE_RANGE} or less), and this weapon has range "
        f"{attack.weapon.range}."
    )


def _exposed(attack: Attack, target: Target) -> str:
    if target.is_mounted:
        return "is not open to a fighter with the Mount runemark."
    if attack.cover and not attack.weapon.is_melee:
        return ""
    return f"needs cover and a missile attack (range above {MELEE_RANGE})."


NONE = Reaction("none", "No reaction")
DODGE = Reaction("dodge", "Dodge", halves_attacks=True, moves_if_unhurt=True, obstacle=_no_room)
DEFEND = Reaction("defend", "Defend", lowers_damage=True)
COUNTER = Reaction(
    "counter", "Counter", deals="2 * (ones >= 1) + (misses >= 2)", obstacle=_not_melee
)
ORIGINAL_COUNTER = Reaction(
    "counter-original", "Counter (original)", deals="misses + ones", obstacle=_not_melee
)
TAKE_COVER = Reaction("take-cover", "Take Cover", saves_criticals=True, obstacle=_exposed)

SECOND_EDITION = {each.name: each for each in (COUNTER, ORIGINAL_COUNTER, TAKE_COVER)}


class Offer(NamedTuple):
    # Against each attack: not reacting, and every reaction that is open to the fighter.
    reactions: list[tuple[Reaction, ...]]
    # Why a reaction that was asked for by name is open against none of the attacks.
    notes: list[str]


def offered(
    attacks: Sequence[Attack], targets: Sequence[Target], also: str | Iterable[str]
) -> Offer:
    """`also` names the second edition's reactions that are wanted."""
    extras = dict.fromkeys(map(_named, also.split(",") if isinstance(also, str) else also))
    met, wanted = list(zip(attacks, targets, strict=True)), (NONE, DODGE, DEFEND, *extras)
    notes = [
        f"{extra.title} is left out: it {reasons[0]}"
        for extra in extras
        if all(reasons := [extra.why_not(*each) for each in met])
    ]
    return Offer([tuple(r for r in wanted if not r.why_not(*each)) for each in met], notes)


@at_field("also")
def _named(typed: str) -> Reaction:
    name = words.fold(typed).replace(" ", "-").replace("_", "-")
    return SECOND_EDITION[words.resolve(name, SECOND_EDITION, "reaction")]
