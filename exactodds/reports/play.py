"""The report of best play: what to do now, or what the choices are worth; and the crib sheet."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactodds.advice import wording
from exactodds.advice.best_play import BestPlay, findings_of
from exactodds.advice.policy import ANYTHING_ELSE, Findings, Moment, TokenWorth
from exactodds.advice.position import Action
from exactodds.core.extent import statistics
from exactodds.core.numerals import decimal, unsigned
from exactodds.decisions.goal import RESULT
from exactodds.reports import odds, phrases
from exactodds.reports.model import Block, Figure, Heading, Paragraph, Records, Report, Row, Table
from exactodds.sentences import Input, first_of, say
from exactodds.text import words

_MOST_OPTIONS = 6
_MOST_LINES = 24
_MOST_SECTIONS = 8


def figure(found: Findings, value: Fraction, *, signed: bool = False) -> Figure:
    return phrases.score(value, found.is_chance, signed=signed, bounded=found.outcomes().cutoff)


def _headline(found: Findings) -> Figure:
    verdict = found.moment and found.moment.verdict
    return figure(found, verdict.scores[verdict.advice] if verdict else found.score)


def _said(found: Findings, value: Fraction) -> str:
    return f"{figure(found, value)}{'' if found.is_chance else ' on average'}"


def _gap(found: Findings, value: Fraction) -> str:
    bounded = bool(found.outcomes().cutoff)
    return phrases.gap(unsigned(value), found.is_chance, bounded=bounded)


def _lead_before_rolling(found: Findings) -> list[str]:
    what, baseline = "chance" if found.is_chance else "mean", found.baseline()
    start = "With best play" if found.position is None else "From these dice, with best play,"
    score = figure(found, found.score)
    if baseline is None:
        dice = "" if found.position is None else " from these dice"
        return [f"The {what}{dice} is {score}.", *_certain(found), "There is nothing to choose."]
    lead = [f"{start} the {what} is {score}.", *_certain(found)]
    if found.position is not None:
        lead.append("There is nothing to choose before the next roll.")
    if found.score == baseline.score:
        return [*lead, f"The choices add nothing: it is the same {baseline.how}."]
    verb = "add" if found.score > baseline.score else "take away"
    gap = _gap(found, found.score - baseline.score)
    return [
        *lead,
        f"The choices {verb} {gap}: it is {figure(found, baseline.score)} {baseline.how}.",
    ]


def _certain(found: Findings) -> list[str]:
    """The named outcome that the dice have settled, as a bare 0 does not say what happened."""
    chances = found.named_outcomes() if found.position and not found.outcomes().cutoff else {}
    sure = (name for name, chance in chances.items() if chance == 1 and name != ANYTHING_ELSE)
    return [f"The outcome is {words.quote(name)}." for name in sure]


def _only_if(found: Findings, action: Action, worth: TokenWorth | None) -> list[str]:
    """The break-even of spending a token. The advice counts a kept token as worth nothing."""
    if worth is None:
        return []
    size, unit, token = worth.break_even, found.asked.unit, words.forms(worth.token)[0]
    nouns = (unit.one, unit.many) if unit else words.forms("points of the goal")
    amount = _gap(found, size) if found.is_chance else words.amount(size, decimal(size), *nouns)
    if action.verb == "reroll":
        dice = wording.said(action._replace(price=None)) if action.left else "reroll"
        return [f"{words.capital(dice)} only if the {token} is worth less than {amount} later."]
    return [f"Spend the {token} only if it is worth less than {amount} later."]


def _lead(found: Findings, moment: Moment) -> list[str]:
    verdict, (advice, *others) = moment.verdict, moment.ranked()
    action = moment.actions[advice]
    said = wording.said_at(action, moment.step, "at the step")
    whose = "the opponent's best is to " * moment.by_opponent
    lead = [
        *_only_if(found, action, moment.token_worth()),
        f"{words.capital(whose + said)}: {_said(found, verdict.scores[advice])}.",
    ]
    if moment.afterwards:
        lead.append(f"Then {'; then '.join(moment.afterwards)}.")
    if len(verdict.best) > 1:
        ties = words.counted(len(verdict.best) - 1, "other option is", "other options are")
        lead.append(f"{ties} just as good.")
    elif others:
        loses = "would better your score by" if moment.by_opponent else "loses"
        lead.append(f"The next best {loses} {_gap(found, verdict.margin)}.")
    return lead


def _options(found: Findings, moment: Moment) -> list[Block]:
    scores, best, ranked = moment.verdict.scores, moment.verdict.best, moment.ranked()
    rows: list[Row] = [
        [
            words.capital(wording.said(moment.actions[name])),
            figure(found, scores[name]),
            "" if name in best else figure(found, scores[name] - scores[ranked[0]], signed=True),
            phrases.BEST if name in best else "",
        ]
        for name in ranked[:_MOST_OPTIONS]
    ]
    title = f"The best {_MOST_OPTIONS} of {len(ranked):,} options" if ranked[_MOST_OPTIONS:] else ""
    return [
        Table(["Option", "Chance" if found.is_chance else "Mean", "Behind", "Best"], rows, title)
    ]


def _named(found: Findings) -> list[Block]:
    rows: list[Row] = [
        [name, phrases.score(chance, True, bounded=found.outcomes().cutoff)]
        for name, chance in found.named_outcomes().items()
    ]
    return [Table(["Outcome", "Chance"], rows)] if rows else []


def _crib(found: Findings) -> list[Block]:
    sections = found.crib()
    # A long sheet gets a page of its own, to be printed alone and kept by the table.
    is_long = sum(len(section.lines) for section in sections) > _MOST_LINES // 2
    blocks: list[Block] = [Heading("Crib sheet", new_page=is_long)] if sections else []
    in_full = say(
        "; ", Input("explain", True), " with ", Input("format", "json"), " lists every line"
    )
    rest = say(" left out. For any roll give ", Input("rolled"), first_of(in_full), ".")
    for title, columns, lines in sections[:_MOST_SECTIONS]:
        blocks.append(Table(columns, lines[:_MOST_LINES], title))
        if left := len(lines[_MOST_LINES:]):
            more = words.counted(left, "more line is", "more lines are")
            blocks.append(Paragraph(more + rest))
    if left := len(sections[_MOST_SECTIONS:]):
        more = words.counted(left, "more table is", "more tables are")
        blocks.append(Paragraph(more + rest))
    return blocks


def _data(found: Findings) -> dict[str, Any]:
    roll, baseline, moment = found.labelled(), found.baseline(), found.moment
    listed = odds.data_of(roll, statistics(roll))
    data = {
        "goal": found.asked.goal,
        "score": found.score,
        "is_chance": found.is_chance,
        "baseline": baseline and baseline.score,
    }
    if moment:
        verdict, worth = moment.verdict, moment.token_worth()
        data |= {
            "break_even": worth and {"token": worth.token, "worth": worth.break_even},
            "step": moment.step or None,
            "by_opponent": moment.by_opponent,
            "best": list(verdict.best),
            "advice": verdict.advice,
            "margin": verdict.margin,
            "afterwards": list(moment.afterwards),
            "options": [
                {
                    "name": name,
                    "score": verdict.scores[name],
                    "action": wording.said(action),
                    "rerolled": action.places if action.verb == "reroll" else None,
                }
                for name in moment.ranked()
                for action in [moment.actions[name]]
            ],
        }
    named = [{"name": name, "probability": p} for name, p in found.named_outcomes().items()]
    rest = {key: value for key, value in listed.items() if key not in ("reading", "mean")}
    return {**data, "named_outcomes": named, **rest}


def _records(found: Findings, odds_of_goal: Report) -> Records:
    """The options, or else the goal's odds; with a column for the chance of each named outcome."""
    if moment := found.moment:
        scores, best = moment.verdict.scores, moment.verdict.best
        rows: list[Row] = [
            [name, Figure(scores[name]), "yes" if name in best else "no"]
            for name in moment.ranked()
        ]
        own = Records(["option", "score", "best"], ["score"], rows)
    else:
        own = odds_of_goal.records()
    named = {f"with best play: {name}": p for name, p in found.named_outcomes().items()}
    chances = [Figure(chance) for chance in named.values()]
    columns, figures = [*own.columns, *named], [*own.figures, *named]
    return Records(columns, figures, ([*row, *chances] for row in own.rows))


def report(play: BestPlay) -> Report:
    found = findings_of(play)
    moment, roll = found.moment, found.labelled()
    plain = odds.report(roll)

    def body() -> Sequence[Block]:
        if moment:
            return [*_options(found, moment), *_named(found)]
        return [*_named(found), *([] if found.is_chance else plain.body())]

    asked, dice = found.asked, found.position.dice if found.position else ()
    goal = "the highest result on average" if asked.goal == RESULT else asked.goal
    rolled = [("Rolled", words.spaced(wording.listed(dice, join=", ".join)))] if dice else []
    exactly = phrases.exactly({"the chance" if found.is_chance else "the mean": _headline(found)})
    return Report(
        words.shorten(f"Best play for {asked.pool}"),
        _lead(found, moment) if moment else _lead_before_rolling(found),
        [*exactly, ("Goal", goal), *rolled, *asked.facts, *found.facts],
        body,
        lambda: _data(found),
        lambda: _records(found, plain),
        list(dict.fromkeys([*asked.notes, *plain.notes])),
        on_paper=lambda: _crib(found),
    )


def explained(base: Report, play: BestPlay) -> Report:
    """A report with the crib sheet added, in every format."""
    found = findings_of(play)
    return base._replace(
        body=lambda: [*base.body(), *_crib(found)],
        data=lambda: {**base.data(), "crib": [section._asdict() for section in found.crib()]},
        on_paper=tuple,
    )
