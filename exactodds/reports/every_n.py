"""The report of a verdict with n free."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactodds.decisions.verdict import Verdict, subject_of
from exactodds.reports.formula import math, text_of
from exactodds.reports.model import Block, Paragraph, Records, Report, Row, Table, numeral
from exactodds.symbolic.ranges import Range
from exactodds.text import words

_RANGES_IN_A_SENTENCE = 4
_RANGES_SHOWN = 20


def _which(each: Range) -> str:
    start, stop, step, _ = each
    if start == stop:
        return f"n = {start}"
    if step == 1:
        return f"n = {start} and up" if stop is None else f"n = {start} to {stop}"
    kind = ("even n", "odd n")[start % 2] if step == 2 else f"n in steps of {step}"
    return f"{kind} from {start}" if stop is None else f"{kind} from {start} to {stop}"


def _winners(each: Range, titles: Mapping[str, str]) -> str:
    names = [titles[name] for name in each.best]
    return f"{words.listing(names)} tie" if len(names) > 1 else f"{names[0]} wins"


def _headline(verdict: Verdict, titles: Mapping[str, str]) -> str:
    ranges = verdict.ranges
    if len(ranges) == 1 and verdict.proved:
        return f"For every n from {ranges[0].start}, {_winners(ranges[0], titles)}."
    said = {each: f"{_which(each)}, {_winners(each, titles)}" for each in ranges}
    if len(ranges) <= _RANGES_IN_A_SENTENCE:
        return f"For {'; for '.join(said.values())}."
    ends = [f"; for {said[each]}" for each in ranges if each.stop is None]
    return f"The best option changes with n{''.join(ends)}."


def _proof(verdict: Verdict) -> str:
    if not verdict.proved:
        return f"Not proved for all n: compared exactly up to n = {verdict.checked_to} only."
    return (
        f"Proved for all n: compared exactly up to n = {verdict.checked_to}, "
        "and beyond that one term outweighs the rest."
    )


def _body(verdict: Verdict, titles: Mapping[str, str], formulas: Sequence[Block]) -> list[Block]:
    first, *others = verdict.options
    rows: list[Row] = [[_which(r), _winners(r, titles)] for r in verdict.ranges[:_RANGES_SHOWN]]
    headings = [subject_of(verdict).n_counts, "Verdict"]
    blocks: list[Block] = [Table(headings, rows)] if len(rows) > 1 else []
    if len(verdict.ranges) > _RANGES_SHOWN:
        blocks.append(Paragraph(f"JSON and CSV list all {len(verdict.ranges)} ranges."))
    blocks.append(math(titles[first.name], first.score))
    blocks += [math(f"{titles[o.name]} less {titles[first.name]}", o.difference) for o in others]
    blocks += formulas
    if verdict.valid_from > verdict.ranges[0].start:
        blocks.append(Paragraph(f"The formulas hold from n = {verdict.valid_from}."))
    return blocks


def _data(verdict: Verdict, by_option: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    return {
        "goal": verdict.goal,
        "best": verdict.best,
        "ranges": [
            {"from": r.start, "to": r.stop, "step": r.step, "best": r.best} for r in verdict.ranges
        ],
        "proved": verdict.proved,
        "checked_to": verdict.checked_to,
        "valid_from": verdict.valid_from,
        "options": [
            {
                "name": option.name,
                "score": text_of(option.score),
                "difference": text_of(option.difference),
                **by_option.get(option.name, {}),
            }
            for option in verdict.options
        ],
    }


def report(
    verdict: Verdict,
    titles: Mapping[str, str],
    facts: Sequence[tuple[str, str]],
    notes: Sequence[str],
    *,
    advice: Sequence[str] = (),
    formulas: Sequence[Block] = (),
    by_option: Mapping[str, Mapping[str, Any]] | None = None,
) -> Report:
    """The verdict's report. The keywords add a question's own sentences, formulas and JSON keys."""
    rows: list[Row] = [
        [numeral(r.start), numeral(r.stop) if r.stop else "", numeral(r.step), " or ".join(r.best)]
        for r in verdict.ranges
    ]
    goal = f"{verdict.goal} (lowest best)" if subject_of(verdict).lowest_wins else verdict.goal
    unproved = [] if verdict.proved else [f"Nothing is claimed beyond n = {verdict.checked_to}."]
    return Report(
        "The verdict for every n"
        if verdict.proved
        else f"The verdict up to n = {verdict.checked_to}",
        [_headline(verdict, titles), *advice, _proof(verdict)],
        [("Goal", goal), *facts],
        lambda: _body(verdict, titles, formulas),
        lambda: _data(verdict, by_option or {}),
        lambda: Records(["from", "to", "step", "best"], [], rows),
        [*notes, *unproved],
    )
