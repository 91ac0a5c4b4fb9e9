"""A reaction verdict's report."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from exactodds.decisions.verdict import Verdict, is_chance, subject_of
from exactodds.reports import phrases
from exactodds.reports.model import Block, Figure, Legend, Marked, Records, Report, Row, Table
from exactodds.sentences import Input, say
from exactodds.warcry import signs
from exactodds.warcry.advice import lead
from exactodds.warcry.plan_wording import moments, plan
from exactodds.warcry.reacting import DAMAGE, SURVIVE, Later, Reacting
from exactodds.warcry.reactions import NONE
from exactodds.warcry.situation import Situation
from exactodds.warcry.wording import described

GOALS = {
    SURVIVE: "survive (the chance to live, highest best)",
    DAMAGE: "damage (the mean damage taken, lowest best)",
}


def _columns(reacting: Reacting) -> dict[str, tuple[str, Callable[[Fraction], Figure]]]:
    """The figures that say something here, with their headings."""

    def chance(value: Fraction) -> Figure:
        return Figure(value, "chance")

    situation = reacting.situation
    counters = any(reaction.deals for reaction in situation.reactions)
    fells = counters and reacting.details.figures[NONE.name].attacker_down is not None
    columns: list[tuple[object, str, str, Callable[[Fraction], Figure]]] = [
        (situation.wounds, "survive", "Survives", chance),
        (True, "damage", "Mean damage", Figure),
        (True, "moved", "Dodge move", chance),
        (not situation.is_one_attack, "reacted", "Reacts", chance),
        (counters, "dealt", "Deals back", Figure),
        (fells, "attacker_down", "Attacker down", chance),
    ]
    return {key: (heading, figure) for wanted, key, heading, figure in columns if wanted}


def _doubts(reacting: Reacting) -> list[str]:
    """Input that is legal, but unlikely to be what was meant."""
    situation, doubts = reacting.situation, []
    for hit, critical in dict.fromkeys(each.attack.weapon.damage for each in situation.attackers):
        if critical < hit:
            doubts.append(f"The critical damage is below the hit's. Did you mean {critical}/{hit}?")
    if reacting.goal == "taken":
        doubts.append(
            say("This goal seeks the most damage. For the least, use ", Input("goal", DAMAGE), ".")
        )
    may_fall = reacting.details.figures[NONE.name].survive not in (None, 1)
    if reacting.goal == DAMAGE and may_fall and len(situation.attackers) > 1:
        doubts.append(
            say(
                "Attacks stop once the fighter is down, so this goal counts an early fall as less "
                "damage. To stay alive, use ",
                Input("goal", SURVIVE),
                ".",
            )
        )
    return doubts


def _steps(situation: Situation, later: Later) -> list[dict[str, Any]]:
    """A plan as data: the choice in each state after the first attack."""
    return [
        {
            "attacker": moment.turn + 1,
            "action": moment.action + 1,
            "reacted": state.reacted,
            "taken": state.taken,
            "moved": state.moved,
            "dealt": state.dealt,
            "dealt_to_attacker": state.dealt_this_turn,
            "choice": choice,
        }
        for moment, choices in moments(situation, later).items()
        for state, choice in choices.items()
    ]


def _given_up(situation: Situation) -> list[dict[str, Any]]:
    return [
        {"attacker": number, **attacker.riposte._asdict()}
        for number, attacker in enumerate(situation.attackers, 1)
        if attacker.riposte
    ]


def report(verdict: Verdict, reacting: Reacting) -> Report:
    situation, columns = reacting.situation, _columns(reacting)
    custom, held = verdict.goal not in GOALS, reacting.details.later[NONE.name]
    token = "activation" if situation.on_last_action else "wait"
    rows: list[Row] = []
    flat: list[Row] = []
    for reaction, option in zip(situation.options, verdict.options, strict=True):
        figures = reacting.details.figures[option.name]
        cells = [figure(getattr(figures, key)) for key, (_, figure) in columns.items()]
        goal, best = phrases.score(option.score, is_chance(verdict)), option.name in verdict.best
        title = "Hold" if reaction == NONE and held else reaction.title
        rows.append([title, *([goal] if custom else []), *cells, phrases.BEST if best else ""])
        flat.append([option.name, goal, *cells, "yes" if best else "no"])
    headings = [
        "At the first attack" if len(situation.attackers) > 1 else "Option",
        *(["Goal"] if custom else []),
        *(heading for heading, _ in columns.values()),
        "Best",
    ]
    body: list[Block] = [Table(headings, rows)]

    def data() -> dict[str, Any]:
        return phrases.verdict_data(
            verdict, [each._asdict() for each in reacting.details.figures.values()]
        ) | {
            "advice": verdict.advice,
            "plan": " ".join(plan(situation, NONE.name, held)) if held else None,
            "steps": _steps(situation, reacting.details.later[verdict.advice]),
            "given_up": _given_up(situation),
            "token": None if situation.barred else token,
            "reading": "; ".join(f"{label}: {text}" for label, text in described(situation)),
        }

    return Report(
        "Dodge or Defend?",
        lead(verdict, reacting),
        [
            *phrases.exactly({"the best score": Figure(verdict.scores[verdict.advice])}),
            ("Goal", GOALS.get(verdict.goal, f"{verdict.goal} (highest best)")),
            *described(situation),
        ],
        lambda: body,
        data,
        lambda: Records(["option", "score", *columns, "best"], ["score", *columns], flat),
        [*_doubts(reacting), *situation.notes],
    )


def remark(verdict: Verdict) -> str:
    """For a grid's row: what a tie on the goal hides about the damage."""
    reacting = subject_of(verdict)
    if not isinstance(reacting, Reacting):
        return ""
    if softest := reacting.details.softest:
        return f"{'reacting' if softest.later else softest.first} takes less damage"
    return f"{verdict.advice} takes less damage" if _advice_is_softer(verdict, reacting) else ""


def _advice_is_softer(verdict: Verdict, reacting: Reacting) -> bool:
    """Whether the advice is a reaction that ties with others, and takes less than each."""
    damage = {name: reacting.details.figures[name].damage for name in verdict.best}
    own = damage.pop(verdict.advice)
    return verdict.advice != NONE.name and own < min(damage.values(), default=own)


def marks(verdicts: Sequence[Verdict]) -> tuple[list[Marked], Legend] | None:
    """For a grid: the printed card's signs, if it has one for every option."""
    marked, holds, ties = [], False, {}
    for verdict in verdicts:
        reacting = subject_of(verdict)
        if not isinstance(reacting, Reacting) or not all(map(signs.has_sign, verdict.scores)):
            return None
        choice = signs.choice_of(verdict, reacting.details.unaided)
        sign, holds = signs.sign(choice, None), holds or choice == "hold"
        if _advice_is_softer(verdict, reacting):
            sign = sign._replace(mark=sign.mark + signs.sign(verdict.advice, None).mark)
            ties[sign] = (
                f"either, but {reacting.situation.titles[verdict.advice]} takes less damage"
            )
        marked.append(sign)
    return marked, Legend([*ties.items(), *signs.legend(holds=holds).entries])
