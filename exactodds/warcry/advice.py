"""A reaction verdict's opening sentences: what to do, what it buys and what it costs."""

from fractions import Fraction

from exactodds.decisions.verdict import Verdict, is_chance
from exactodds.reports import phrases
from exactodds.reports.model import Figure
from exactodds.text import words
from exactodds.warcry.plan_wording import opening, plan
from exactodds.warcry.reacting import DAMAGE, SURVIVE, Reacting
from exactodds.warcry.reactions import NONE
from exactodds.warcry.riposte import Riposte
from exactodds.warcry.situation import Situation
from exactodds.warcry.wording import attacker_names

_MEASURES = {SURVIVE: "the chance to survive", DAMAGE: "the mean damage"}


def lead(verdict: Verdict, reacting: Reacting) -> list[str]:
    situation, advice, scores = reacting.situation, verdict.advice, verdict.scores
    chance, what = is_chance(verdict), _MEASURES.get(verdict.goal, "the goal")
    own, plain = (
        phrases.score(scores[advice], chance),
        phrases.score(reacting.details.unaided, chance),
    )
    if situation.barred:
        return [f"No reaction: the fighter {situation.barred}. {words.capital(what)} is {own}."]
    if scores[advice] == reacting.details.unaided:
        return [*_no_gain(verdict, reacting, own), _cost(situation), *_given_up(situation)]
    change = f"{what} goes from {plain} to {own}"
    if advice == NONE.name or reacting.details.later[advice]:
        lines = [*plan(situation, advice, reacting.details.later[advice]), f"Played so, {change}."]
    else:
        lines = [f"{opening(situation, advice)}: {change}."]
    lines += [_tie(reacting, advice, name) for name in verdict.best if name != advice]
    buyer = "Reacting" if situation.most_reactions > 1 else "That action"
    lines.append(f"{_cost(situation)} {buyer} buys {_gain(verdict, reacting)}.")
    lines += _given_up(situation)
    if advice != NONE.name and scores[NONE.name] != reacting.details.unaided:
        first, *rest = plan(situation, NONE.name, reacting.details.later[NONE.name])
        lines += [f"The best plan that holds for now: {first}", *rest]
    # "No reaction wins" would read as "none of them wins".
    titles = situation.titles | {NONE.name: "Holding"}
    return lines + ([] if chance else phrases.dominance(verdict, titles))


def _no_gain(verdict: Verdict, reacting: Reacting, score: Figure) -> list[str]:
    situation, softest = reacting.situation, reacting.details.softest
    if verdict.goal == DAMAGE:
        return [f"Do not react: it gains nothing, and the mean damage stays at {score}."]
    if verdict.goal == SURVIVE:
        lines = [f"Do not react: the chance to survive is {score} with or without a reaction."]
    else:
        lines = [f"Do not react: no reaction raises the goal, which stays at {score}."]
    if softest is None:
        return lines
    before, after = Figure(reacting.details.unaided_damage), Figure(softest.damage)
    change = f"the mean damage from {before} to {after}"
    if not softest.later:
        return [*lines, f"{opening(situation, softest.first)} would still lower {change}."]
    first, *rest = plan(situation, softest.first, softest.later)
    return [*lines, f"Reacting would still lower {change}, played so: {first}", *rest]


def _gain(verdict: Verdict, reacting: Reacting) -> str:
    gain = abs(verdict.scores[verdict.advice] - reacting.details.unaided)
    if verdict.goal == DAMAGE:
        return f"{Figure(gain)} less damage on average"
    gap = phrases.gap(gain, is_chance(verdict))
    return f"{gap} of survival" if verdict.goal == SURVIVE else gap


def _tie(reacting: Reacting, advice: str, other: str) -> str:
    """An option that scores the same as the advice, and how the two differ in damage."""
    own, theirs = (reacting.details.figures[name].damage for name in (advice, other))
    tie = f"{opening(reacting.situation, other)} would score the same"
    if own == theirs:
        return f"{tie}, and take the same damage on average."
    more = "but take more" if theirs > own else "and take less"
    return f"{tie}, {more} damage: {Figure(theirs)} on average, against {Figure(own)}."


def _cost(situation: Situation) -> str:
    done = "an activation token, and is done for the round"
    if situation.most_reactions > 1:
        return "Each reaction costs an action: after two, the fighter is done for the round."
    token = done if situation.on_last_action else "a wait token"
    return f"Reacting costs an action: the fighter gets {token}."


def _given_up(situation: Situation) -> list[str]:
    """What the action would deal instead, if the roster gives the fighter a weapon."""
    by_weapon: dict[str, dict[tuple[str, Riposte], str]] = {}
    for name, attacker in zip(attacker_names(situation), situation.attackers, strict=True):
        if riposte := attacker.riposte:
            blow = f"{_mean(riposte)} damage to {name}{_aside(riposte)}"
            blows = by_weapon.setdefault(riposte.weapon, {})
            # Two of the same fighter are told once.
            blows.setdefault((attacker.name or name, riposte), blow)
    return [
        f"The action given up: in range, an attack ({weapon}) averages "
        f"{words.listing(blows.values(), 'or')}."
        for weapon, blows in by_weapon.items()
    ]


def _mean(riposte: Riposte) -> str:
    least, most = (Figure(each).shown for each in riposte.damage)
    return least if least == most else f"between {least} and {most}"


def _aside(riposte: Riposte) -> str:
    least, most = riposte.damage
    if least != most:
        return " (by its Toughness)"
    down = riposte.down or Fraction(0)
    return f" (taking it down {phrases.often(down)})" if down else ""
