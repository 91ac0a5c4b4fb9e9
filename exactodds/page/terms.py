"""The page's name for each input and question."""

from collections.abc import Mapping

from exactodds.sentences import Label, Mention, Question, Screen, as_typed, worded
from exactodds.text.words import printable

# Each input's label, by field. A field with no label is an input that the page lacks.
LABELS = {
    "roll": "the roll",
    "options": "the rolls",
    "program": "the program",
    "pool": "the pool",
    "goal": "the goal",
    "of": "the goal",
    "need": "the number needed",
    "settings": "the settings",
    "game": "the game",
    "profile": "a profile",
    "case": "the case",
    "dialect": "the dialect",
    "rerolls": "the number of rerolls",
    "up_to": "the limit on dice",
    "rolled": "the rolled dice",
    "next": "the later rolls",
    "step": "the step",
    "sides": "the sides",
    "health": "the health",
    "together": "'strike at once'",
    "rounds": "the number of rounds",
    "vary": "the search",
    "want": "the targets",
    "roster": "a roster",
    "attacker": "the attacker",
    "weapon": "the weapon",
    "attacks": "Attacks",
    "strength": "Strength",
    "damage": "damage",
    "range": "range",
    "actions": "the number of attack actions",
    "target": "the target",
    "toughness": "Toughness",
    "wounds": "Wounds",
    "cover": "cover",
    "no_dodge": "'cannot dodge'",
    "in_reach": "'still in reach'",
    "reacted": "'has reacted'",
    "activated": "'has activated'",
    "no_action": "'no action left'",
    "mounted": "'mounted'",
    "also": "the further reactions",
    "reactions": "the number of reactions",
    "bonus_attacks": "the bonus to Attacks",
    "bonus_strength": "the bonus to Strength",
    "bonus_damage": "the bonus to damage",
    "crit_on": "the roll for a critical hit",
    "attacker_wounds": "the attacker's Wounds",
}
_SCREENS = {"odds": "Odds", "compare": "Odds", "formula": "Odds", "anydice": "AnyDice"} | {
    name: name.capitalize() for name in ("play", "swap", "react", "tune")
}


def on_the_page(mention: Mention) -> str | None:
    if isinstance(mention, Screen):
        return mention.name
    if isinstance(mention, Question):
        return Label(f"the {_SCREENS[mention.name]} screen") if mention.name in _SCREENS else None
    (field, _, key), value = mention.field.partition("."), mention.value
    if field not in LABELS:
        return None
    if field == "settings" and key:
        return Label(f"the setting {key}" + ("" if value is None else f"={as_typed(value)}"))
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{name}={as_typed(each)}" for name, each in value.items())
        return Label(f"the setting{'s' if len(value) > 1 else ''} {pairs}")
    if value is None or value is True:
        return Label(LABELS[field])
    return Label(f"{LABELS[field]} set to {as_typed(value)}")


def said(text: str) -> str:
    return printable(worded(text, on_the_page))
