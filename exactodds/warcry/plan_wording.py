"""What to do at each later attack, in words."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from exactodds.text import words
from exactodds.warcry.activation import State
from exactodds.warcry.reacting import Later
from exactodds.warcry.reactions import NONE
from exactodds.warcry.situation import Situation
from exactodds.warcry.wording import attacker_names

_ORDINALS = ("first", "second", "third", "fourth")


class Moment(NamedTuple):
    """A point of the round. `turn` and `action` count from 0."""

    reacted: int
    turn: int
    action: int


def moments(situation: Situation, later: Later) -> dict[Moment, dict[State, str]]:
    """The choices at each moment, in order, from the least damage taken."""
    found: dict[Moment, dict[State, str]] = {}
    for state in sorted(later):
        action = situation.attackers[state.turn].actions - state.attacks_left
        found.setdefault(Moment(state.reacted, state.turn, action), {})[state] = later[state]
    return dict(sorted(found.items()))


def opening(situation: Situation, option: str) -> str:
    """What to do at the first attack, as in `Dodge now`."""
    title = "Hold" if option == NONE.name else situation.titles[option]
    if len(situation.attackers) > 1:
        return f"{title} {_when(situation, Moment(0, 0, 0))}"
    return title if situation.is_one_attack or option == NONE.name else f"{title} now"


def plan(situation: Situation, option: str, later: Later) -> list[str]:
    """The plan that starts with this option; with two reactions, a line for each number in hand."""
    found, lines = moments(situation, later), [f"{opening(situation, option)}."]
    for reacted, group in groupby(found, key=lambda moment: moment.reacted):
        sentences = _sentences(situation, {moment: found[moment] for moment in group})
        if situation.most_reactions == 1:
            lines[0] += f" {sentences}"
        else:
            in_hand = "one reaction" if reacted else "both reactions"
            lines.append(f"With {in_hand} left: {sentences}")
    return lines


def _sentences(situation: Situation, found: Mapping[Moment, Mapping[State, str]]) -> str:
    """A sentence for each moment. The moments at which the fighter always holds share one."""
    active = [moment for moment, each in found.items() if set(each.values()) != {NONE.name}]
    if len(found) - len(active) < 2:
        return " ".join(_sentence(situation, moment, each) for moment, each in found.items())
    sentences = [_sentence(situation, moment, found[moment]) for moment in active]
    return " ".join([*sentences, "Hold at every other attack." if active else "Do not react."])


def _when(situation: Situation, moment: Moment) -> str:
    # After a dodge move, an attacker may have spent an earlier action on closing in.
    which = f"{_ORDINALS[moment.action]} {'action' if moment.reacted else 'attack'}"
    if len(situation.attackers) == 1:
        return f"at the {which}"
    name = attacker_names(situation)[moment.turn]
    is_only = situation.attackers[moment.turn].actions == 1
    return f"against {name}" if is_only else f"at the {which} of {name}"


def _sentence(situation: Situation, moment: Moment, choices: Mapping[State, str]) -> str:
    attackers = situation.attackers
    is_last = (moment.turn + 1, moment.action + 1) == (len(attackers), attackers[-1].actions)
    names = situation.titles | {NONE.name: "do not react" if is_last else "hold"}
    is_plain = len(attackers) == 1 and attackers[0].actions == 2
    when = "Then" if is_plain else f"{words.capital(_when(situation, moment))},"
    cases = [
        history + _by_damage(by_damage, names, situation.wounds)
        for history, by_damage in _by_history(choices).items()
    ]
    return f"{when} {'; '.join(cases)}."


def _by_history(choices: Mapping[State, str]) -> dict[str, dict[int, str]]:
    """The choice by damage taken; where an earlier reaction's result matters, under each result."""
    for moved, dealt in ((False, False), (True, False), (False, True), (True, True)):
        found: dict[str, dict[int, str]] = {}
        for state, choice in choices.items():
            history = _history(state, moved=moved, dealt=dealt)
            if found.setdefault(history, {}).setdefault(state.taken, choice) != choice:
                break
        else:
            break
    return found


def _history(state: State, *, moved: bool, dealt: bool) -> str:
    parts = []
    if moved:
        parts.append("a dodge move" if state.moved else "no dodge move")
    if dealt:
        whom = " to this attacker" if state.dealt_this_turn else ""
        parts.append(f"dealing {state.dealt} back{whom}")
    return f"after {words.listing(parts)}, " if parts else ""


def _by_damage(choices: Mapping[int, str], names: Mapping[str, str], wounds: int | None) -> str:
    cases: dict[str, list[int]] = {}
    for taken, choice in choices.items():
        cases.setdefault(choice, []).append(taken if wounds is None else wounds - taken)
    # The choice on the most Wounds comes last, as the "otherwise".
    usual, *others = cases
    parts = [f"{names[each]} if {_condition(cases[each], wounds)}" for each in reversed(others)]
    return ", ".join([*parts, f"otherwise {names[usual]}"]) if parts else names[usual]


def _condition(values: Sequence[int], wounds: int | None) -> str:
    if wounds is None:
        return f"it has taken {_numbers(values)} damage"
    return f"on {_numbers(values)} {'wound' if values == [1] else 'wounds'}"


def _numbers(values: Sequence[int]) -> str:
    """1, 2, 3, 4, 7 as `1 to 4 or 7`."""
    runs = [
        [v for _, v in run] for _, run in groupby(enumerate(sorted(values)), lambda p: p[1] - p[0])
    ]
    parts = [[f"{r[0]} to {r[-1]}"] if len(r) > 2 else list(map(str, r)) for r in runs]
    return words.listing([part for run in parts for part in run], "or")
