"""A swap verdict's report."""

from typing import Any

from exactodds.decisions.verdict import Verdict, is_chance
from exactodds.games.model import KEEP
from exactodds.games.placeholders import drafts_in, open_faces, placeholder_note
from exactodds.games.pools import described
from exactodds.notation.binding import assignments
from exactodds.reports import phrases
from exactodds.reports.model import Block, Figure, Paragraph, Records, Report, Row, Table
from exactodds.swap import advice, wording
from exactodds.swap.chance_table import chance_table
from exactodds.swap.subject import option_title
from exactodds.swap.trades import Swap


def _body(verdict: Verdict, swap: Swap) -> list[Block]:
    # Where keeping only ties, the lead offers each of the best.
    best = verdict.best if verdict.advice == KEEP else [verdict.advice]
    table = chance_table(swap.game, swap.chances, more=_goal_rows(verdict, swap), best=best)
    return [table, *(wording.assurance(swap) if verdict.certain else _layouts(verdict, swap))]


def _goal_rows(verdict: Verdict, swap: Swap) -> list[Row]:
    """How each option does for the goal, unless another row or the first sentence says so."""
    scores = verdict.scores
    if swap.aim.need or len(scores) == 2 or swap.aim.weights == {swap.game.main_count.name: 1}:
        return []
    if is_chance(verdict):
        return [["Goal met", *(Figure(score, "chance") for score in scores.values())]]
    gains = [Figure(score - scores[KEEP], signed=True) for score in scores.values()]
    in_main_count = advice.unit_of(swap) == swap.game.main_count.name
    return [
        [f"On balance, in {swap.game.main_count.many}" if in_main_count else "On balance", *gains]
    ]


def _layouts(verdict: Verdict, swap: Swap) -> list[Block]:
    """The least and greatest of each figure, over the layouts of the unknown faces."""
    trades = {trade.die.name: trade for trade in swap.trades}
    rows: list[Row] = []
    for name in filter(KEEP.__ne__, verdict.scores):
        trade = trades.get(name)
        spans = [
            swap.lead_ranges[name],
            trade and trade.cost_range,
            trade and trade.break_even_range,
        ]
        rows.append([option_title(swap.game, name), *(phrases.span(s) if s else "" for s in spans)])
    columns = ["Option", "Gain over keeping", f"Cost in {wording.priced(swap.game)}", "Break-even"]
    return [Table(columns, rows, f"Over every layout of {open_faces(swap.game)}")]


def _details(verdict: Verdict, swap: Swap) -> list[Block]:
    """The scores themselves, in the game file's own names."""
    chance = is_chance(verdict)
    titles = {name: option_title(swap.game, name) for name in verdict.scores}
    rows: list[Row] = [
        [
            titles[name],
            phrases.score(score, chance),
            "" if (even := verdict.break_even.get(name)) is None else Figure(even),
            phrases.BEST if name in verdict.best else "",
        ]
        for name, score in verdict.scores.items()
    ]
    given = f", with {assignments(swap.settings.items())}" if swap.settings else ""
    return [
        Table(["Option", "Score", "Break-even", "Best"], rows, f"Scoring {swap.goal}{given}"),
        *map(Paragraph, [] if chance else phrases.dominance(verdict, titles)),
        *(_layouts(verdict, swap) if swap.guessed and verdict.certain else []),
    ]


def _data(verdict: Verdict, swap: Swap) -> dict[str, Any]:
    extras: dict[str, dict[str, Any]] = {
        name: {
            "score_range": swap.score_ranges[name],
            "lead_range": swap.lead_ranges[name],
            "at_least": [
                {"need": need, "probability": by_option[name]}
                for need, by_option in swap.chances.at_least.items()
            ],
            "shown": [{"title": s.title, "value": s.means[name]} for s in swap.chances.shown],
        }
        for name in verdict.scores
    }
    for trade in swap.trades:
        own: dict[str, Any] = {"cost": trade.cost, "gain": trade.gain, "effect": trade.die.effect}
        own |= {"break_even": trade.break_even, "break_even_range": trade.break_even_range}
        extras[trade.die.name] |= own
    return phrases.verdict_data(verdict, extras.values()) | {
        "advice": verdict.advice,
        "certain": verdict.certain,
        "main_count": swap.game.main_count.name,
        "look_at": swap.look_at,
        "placeholders": swap.guessed,
        **(phrases.bounded_data(swap.bound) if swap.bound else {}),
    }


def _records(verdict: Verdict) -> Records:
    rows: list[Row] = []
    for name, score in verdict.scores.items():
        figures = [
            score,
            verdict.break_even.get(name),
            *(verdict.break_even_range.get(name) or [None] * 2),
        ]
        best = "yes" if name in verdict.best else "no"
        rows.append([name, *("" if value is None else Figure(value) for value in figures), best])
    columns = ["score", "break_even", "break_even_least", "break_even_greatest"]
    return Records(["option", *columns, "best"], columns, rows)


def _exactly(verdict: Verdict, swap: Swap) -> list[tuple[str, str]]:
    kept, swapped = verdict.scores[KEEP], verdict.scores[advice.best_swap(verdict)]
    values = {"the gap between keeping and the best swap": abs(swapped - kept)}
    if is_chance(verdict):
        values = {"the chance if you keep": kept, "the chance with the best swap": swapped}
    return [] if swap.bound else phrases.exactly({what: Figure(n) for what, n in values.items()})


def _notes(swap: Swap) -> list[str]:
    guessed = [placeholder_note(swap.guessed, drafts_in(swap.game))] if swap.guessed else []
    return [*guessed, phrases.bounded(swap.bound)] if swap.bound else guessed


def report(verdict: Verdict, swap: Swap) -> Report:
    return Report(
        f"Should I swap? {described(swap.pool)}",
        advice.sentences(verdict, swap),
        [*_exactly(verdict, swap), *wording.facts(swap, described(swap.pool))],
        lambda: _body(verdict, swap),
        lambda: _data(verdict, swap),
        lambda: _records(verdict),
        _notes(swap),
        details=lambda: _details(verdict, swap),
    )
