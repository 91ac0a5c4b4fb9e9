"""A situation as it was understood, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from exactodds.core.numerals import brief
from exactodds.text import words
from exactodds.warcry.attack import Attack, Damage
from exactodds.warcry.fighters import Entry, Roster, Unreadable
from exactodds.warcry.reactions import DODGE
from exactodds.warcry.situation import Attacker, Situation

_LATER_ATTACKERS = (
    "after a dodge move, each attacker that is out of reach spends an action closing in; "
    "a later one with a single attack action has an action to spare"
)


def described(situation: Situation, attacks: str | None = None) -> list[tuple[str, str]]:
    """`attacks` stands for the number of Attacks, where that is left free."""
    attackers, first = situation.attackers, situation.first
    target = [situation.target, f"Toughness {brief(first.attack.toughness)}"]
    if all(each.attack.cover for each in attackers):
        target[-1] += " + 1 for cover"
    if situation.wounds:
        target.append(f"{words.counted(situation.wounds, 'wound')} left")
    if all(DODGE not in each.reactions for each in attackers):
        target.append("no legal dodge move")
    if len(attackers) == 1:
        lines = [("Attack", _profile(first, attacks)), ("Abilities", _abilities(first.attack))]
        lines += [("Target", _joined(target)), ("Activation", _activation(first))]
    else:
        lines = [
            (f"Attacker {n}", _in_full(each, situation)) for n, each in enumerate(attackers, 1)
        ]
        lines.append(("Target", _joined(target)))
        lines.append(("Inferred", _LATER_ATTACKERS))
    if situation.most_reactions > 1:
        lines.append(("Reactions", "two, as in the second edition; the supplement allows one"))
    return [(label, text) for label, text in lines if text]


def attacker_names(situation: Situation) -> list[str]:
    """What to call each attacker in a sentence, so that no two are called the same."""
    if len(situation.attackers) == 1:
        return [situation.first.name or "the attacker"]
    counts = Counter(each.name for each in situation.attackers)
    names = []
    for number, each in enumerate(situation.attackers, 1):
        place = f"attacker {number}"
        is_shared = each.name and counts[each.name] > 1
        names.append(f"{each.name} ({place})" if is_shared else each.name or place)
    return names


def _joined(parts: Iterable[str], between: str = ", ") -> str:
    return between.join(filter(None, parts))


def _profile(attacker: Attacker, attacks: str | None = None) -> str:
    weapon = attacker.attack.weapon
    parts = [
        attacker.full_name,
        f"{attacks} attacks" if attacks else words.counted(weapon.attacks, "attack"),
        f"Strength {brief(weapon.strength)}",
        f"damage {weapon.damage}",
        f"range {brief(weapon.range)}",
        f"hitting on {attacker.attack.hits_on}+",
    ]
    return _joined(parts)


def _activation(attacker: Attacker) -> str:
    if attacker.actions == 1:
        return ""
    cost = "one" if attacker.out_of_reach else "none"
    return f"{attacker.actions} attack actions; a dodge move costs the attacker {cost}"


def _in_full(attacker: Attacker, situation: Situation) -> str:
    """An attacker among several, with whatever holds against it but not against them all."""
    parts = [_profile(attacker), _abilities(attacker.attack)]
    if attacker.attack.cover and not all(each.attack.cover for each in situation.attackers):
        parts.append("the target is in cover")
    if DODGE not in attacker.reactions and DODGE in situation.reactions:
        parts.append("no legal dodge move")
    return _joined([*parts, _activation(attacker) or "1 attack action"], "; ")


def roster_notes(roster: Roster) -> tuple[str, ...]:
    """What was not taken from the files as written."""
    notes = []
    if skipped := [each for each in roster.entries if isinstance(each, Unreadable)]:
        first = "The first is in" if len(skipped) > 1 else "See"
        notes.append(
            f"Skipped for a figure that cannot be read: {some_of(skipped)}. "
            f"{first} {skipped[0].fault}"
        )
    if roster.revised:
        notes.append(f"The rosters differ on {some_of(roster.revised)}. The later file is used.")
    return tuple(notes)


def range_notes(names: Sequence[str]) -> tuple[str, ...]:
    """For the attackers whose range the roster leaves out."""
    if not names:
        return ()
    return (
        f"The roster gives no range for {_some(names)}, so it is taken as 1. Add a range column.",
    )


def some_of(entries: Sequence[Entry]) -> str:
    return _some([each.name for each in entries])


def _some(names: Sequence[str], most: int = 10) -> str:
    shown = list(map(words.shorten, names[:most]))
    return words.listing(shown if len(names) <= most else [*shown, f"{len(names) - most:,} more"])


def _abilities(attack: Attack) -> str:
    attacks, strength, (hit, critical), critical_on = attack.abilities
    parts = [
        f"{attacks:+d} Attacks" if attacks else "",
        f"{strength:+d} Strength" if strength else "",
        _bonus_damage(attack.abilities.damage),
        f"criticals on {critical_on}+" if critical_on < 6 else "",
    ]
    floor = " (inferred: nothing goes below 1)" if min(attacks, strength, hit, critical) < 0 else ""
    return _joined(parts) + floor


def _bonus_damage(bonus: Damage) -> str:
    hit, critical = bonus
    if not (hit or critical):
        return ""
    if hit == critical:
        return f"{hit:+d} damage on hits and criticals (for hits only, give {hit}/0)"
    if hit and critical:
        return f"{hit:+d} damage on hits and {critical:+d} on criticals"
    return f"{hit or critical:+d} damage on {'hits' if hit else 'criticals'} only ({bonus})"
