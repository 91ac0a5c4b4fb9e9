"""The report of a verdict between rolls, or between the options in one state of a plan."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from exactodds.core.distribution import Distribution, origin_of
from exactodds.core.numerals import brief
from exactodds.decisions.comparison import Comparison
from exactodds.decisions.goal import RESULT
from exactodds.decisions.thresholds import Lead, highest_target
from exactodds.decisions.verdict import Subject, Verdict, errors_of, is_chance, n_is_free
from exactodds.reports import phrases
from exactodds.reports.model import Block, Chart, Figure, Paragraph, Records, Report, Row, Table
from exactodds.text import words

_MOST_LEADS = 16


def _lead(verdict: Verdict) -> list[str]:
    best, scores, chance = verdict.best, verdict.scores, is_chance(verdict)
    inexact = bool(errors_of(verdict))
    own = phrases.score(scores[best[0]], chance, bounded=inexact)
    average, bounded = "" if chance else " on average", " (bounded)" if inexact else ""
    if len(scores) == 1:
        return [f"The only option is {best[0]}, at {own}{average}{bounded}."]
    if len(best) > 1:
        tie = "are too close to call" if inexact else "tie"
        return [f"{words.listing(map(str, best))} {tie}, at {own}{average}{bounded}."]
    second = next(
        n for n in scores if n not in best and abs(scores[n] - own.value) == verdict.margin
    )
    return [
        f"Take {best[0]}: it beats {second} by "
        f"{phrases.gap(verdict.margin, chance, bounded=inexact)}{bounded}.",
        *([] if chance else phrases.dominance(verdict, {name: name for name in scores})),
    ]


def _passed_over(verdict: Verdict, compared: Comparison | None) -> list[str]:
    if not (compared and compared.passed_over):
        return []
    goal, chance = compared.passed_over
    none = "Neither" if len(verdict.scores) == 2 else "None"
    best = f"{phrases.score(chance, True).shown} at best" if chance else "no chance at all"
    return [f"{none} is likely to get {goal} ({best}), so go by {words.spaced(verdict.goal)}."]


def _by_target(rolls: Mapping[str, Distribution], leads: Sequence[Lead]) -> list[Block]:
    rows: list[Row] = [
        [
            brief(lead.start) + ("" if lead.stop == lead.start else f" to {brief(lead.stop)}"),
            "a tie" if len(lead.best) == len(rolls) else words.listing(lead.best),
            *(
                phrases.score(roll.at_least(lead.start), True, bounded=roll.cutoff)
                for roll in rolls.values()
            ),
        ]
        for lead in leads[:_MOST_LEADS]
    ]
    title = "To roll the target or more (chances at the first target of each row)"
    cap = highest_target(rolls)
    blocks: list[Block] = [Table(["Target", "Best", *rolls], rows, title)]
    if len(leads) > _MOST_LEADS:
        blocks.append(Paragraph(f"The lead changes {len(leads) - 1:,} times; JSON lists them all."))
    if any(roll.highest is None for roll in rolls.values()):
        blocks.append(
            Paragraph(f"These rolls have no top. Targets above {brief(cap)} are not compared.")
        )
    return blocks


def _notes(verdict: Verdict, notes: Sequence[str]) -> list[str]:
    if not verdict.cutoff:
        return list(notes)
    if errors_of(verdict):
        return [*notes, phrases.bounded(verdict.cutoff)]
    note = phrases.bounded(verdict.cutoff, "listing every result", "The scores are exact.")
    return [*notes, note]


def report(verdict: Verdict, subject: Subject) -> Report:
    compared = subject if isinstance(subject, Comparison) else None
    if compared and n_is_free(verdict):
        from exactodds.reports import every_n

        titles = {name: name for name in compared.readings}
        return every_n.report(verdict, titles, list(compared.readings.items()), compared.notes)
    rolls, readings = (compared.rolls, compared.readings) if compared else ({}, {})
    scores, best, errors = verdict.scores, verdict.best, errors_of(verdict)
    chance = is_chance(verdict)
    rows: list[Row] = [
        [
            str(name),
            phrases.score(score, chance, bounded=name in errors)._replace(error=errors.get(name)),
            ""
            if name in best
            else phrases.score(score - scores[best[0]], chance, signed=True, bounded=errors),
            phrases.BEST if name in best else "",
        ]
        for name, score in scores.items()
    ]

    def body() -> list[Block]:
        table = Table(["Option", "Chance" if chance else "Mean", "Behind", "Best"], rows)
        if not all(origin_of(roll).yes_no for roll in rolls.values()) and (leads := verdict.leads):
            return [table, *_by_target(rolls, leads)]
        chart = Chart("Chance of the goal", list(map(str, scores)), {"": list(scores.values())})
        return [table, chart] if chance else [table]

    def extras(name: str) -> dict[str, object]:
        error = {"error": errors[name]} if name in errors else {}
        return {"reading": readings.get(name, ""), **error}

    def data() -> dict[str, object]:
        leads = [
            {"lowest": Fraction(lead.start), "highest": Fraction(lead.stop), "best": lead.best}
            for lead in verdict.leads
        ]
        return (
            phrases.verdict_data(verdict, map(extras, scores))
            | {"targets": leads}
            | phrases.bounded_data(verdict.cutoff)
        )

    passed_over = _passed_over(verdict, compared)
    end = "lowest" if subject.lowest_wins else "highest"
    goal = f"{verdict.goal} (lowest best)" if subject.lowest_wins else verdict.goal
    headline = {"the best score": Figure(scores[best[0]]), "the margin": Figure(verdict.margin)}
    flat: list[Row] = [[*row[:2], "yes" if row[3] else "no"] for row in rows]
    return Report(
        words.shorten(" or ".join(map(str, scores)) + "?"),
        [*passed_over, *_lead(verdict)],
        [
            *phrases.exactly({} if errors else headline),
            ("Goal", f"the {end} result on average" if verdict.goal == RESULT else goal),
            *((name, said) for name, said in readings.items() if said),
        ],
        body,
        data,
        lambda: Records(["option", "score", "best"], ["score"], flat),
        _notes(verdict, compared.notes if compared else ()),
    )
