"""The report of `tune`: the best candidate, the next best, and the best one's situations."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from exactodds.core import numerals
from exactodds.core.numerals import Number
from exactodds.games.model import Faces, Value, as_typed
from exactodds.games.placeholders import drafts_in, placeholder_note
from exactodds.reports import phrases
from exactodds.reports.model import (
    Block,
    Cell,
    Figure,
    Marked,
    Paragraph,
    Records,
    Report,
    Row,
    Table,
    numeral,
)
from exactodds.search.means import Lead
from exactodds.search.targets import Target
from exactodds.search.tuning import Situation, Tuned, Tuning
from exactodds.swap.subject import option_title
from exactodds.text import words

# How many candidates the table shows, unless the question asked for so many.
_USUAL_ROWS = 10
_MOST_ROWS = 100


def _title(tuning: Tuning, option: str) -> str:
    return option_title(tuning.game, option) if tuning.game else option


def _faces(faces: Faces) -> str:
    return ", ".join(f"{face} ×{n}" if n > 1 else str(face) for face, n in Counter(faces).items())


def _label(value: Value) -> str:
    return value if isinstance(value, str) else numeral(value, numerals.brief)


def _assigned(values: Mapping[str, Value]) -> list[str]:
    return [f"{name}={as_typed(value)}" for name, value in values.items()]


def _figure(tuning: Tuning, target: Target, value: Number) -> Figure:
    return phrases.score(value, target.is_chance, bounded=tuning.bound and not target.die)


def _wanted(target: Target) -> str:
    def end(value: Number) -> str:
        scaled, sign = (value * 100, "%") if target.is_chance else (value, "")
        decimal = numerals.significant(scaled)
        return decimal + sign if Fraction(decimal) == scaled else numerals.brief(value)

    return " to ".join(map(end, dict.fromkeys((target.low, target.high))))


def _outcome(tuning: Tuning, target: Target, value: Fraction) -> str:
    """What a candidate does for one target: `Flame is right in 8 of 16 situations`."""
    if target.die is None:
        kind = "chance" if target.is_chance else "mean"
        return f"the {kind} of {words.quote(target.text)} is {_figure(tuning, target, value).shown}"
    die, count = _title(tuning, target.die), len(tuning.situations)
    if count == 1:
        return f"{die} is {'right' if value else 'not right'}"
    return f"{die} is right in {int(value * count):,} of {count:,} situations"


def _lead(tuning: Tuning) -> list[str]:
    best = tuning.best
    dice = [
        f"[{_faces(own)}] on {words.spaced(die)}'s open faces" for die, own in best.faces.items()
    ]
    choice = words.listing([*_assigned(best.values), *dice])
    outcomes = words.listing(
        f"{_outcome(tuning, each, best.figures[each.text])} (wanted {_wanted(each)})"
        for each in tuning.targets
    )
    if not best.miss:
        return [f"Take {choice}: {outcomes}."]
    lead = [
        f"The nearest is {choice}, which misses by {Figure(best.miss, 'chance').shown}: {outcomes}."
    ]
    for target in tuning.targets:
        nearest, named = tuning.nearest[target.text], words.quote(target.text)
        if not target.miss(nearest) or len(tuning.targets) == 1:
            continue
        if target.miss(nearest) == target.miss(best.figures[target.text]):
            lead.append(f"No candidate comes nearer on {named}.")
        else:
            at_best = _outcome(tuning, target, nearest)
            lead.append(f"No candidate meets the target for {named}: at the nearest, {at_best}.")
    return lead


def _facts(tuning: Tuning) -> list[tuple[str, str]]:
    game, count = tuning.game, len(tuning.situations)
    tried = f"all {tuning.count:,}" if tuning.count > 1 else "the only one"
    if tuning.told_apart < tuning.count:
        tried += f", of which the question tells {tuning.told_apart:,} apart"
    said = {
        "Roll": tuning.roll,
        "Game": game.name if game else "",
        "Settings": ", ".join(_assigned(tuning.settings)),
        "Goal": tuning.goal,
        **{
            f"Settled faces of {words.spaced(name)}": _faces(game.dice[name].known) if game else ""
            for name in tuning.best.faces
        },
        "Situations": f"{count:,}, with equal weight" if count > 1 else "",
        "Candidates tried": tried,
        "On target": f"{tuning.on_target:,}" if tuning.on_target else "none",
    }
    return [(label, text) for label, text in said.items() if text]


def _candidates(tuning: Tuning) -> list[Block]:
    listed, best = len(tuning.candidates), tuning.best
    shown = tuning.candidates[: _MOST_ROWS if tuning.top else _USUAL_ROWS]
    rows: list[Row] = [
        [
            *map(_label, each.values.values()),
            *map(_faces, each.faces.values()),
            *(_figure(tuning, target, each.figures[target.text]) for target in tuning.targets),
            Figure(each.miss, "chance").shown if each.miss else "none",
        ]
        for each in shown
    ]
    stubs = [*best.values, *(f"Open faces of {words.spaced(name)}" for name in best.faces)]
    columns = [*stubs, *(target.text for target in tuning.targets), "Miss"]
    remark = "The miss is the largest gap from a target, as a share of that target."
    if len(shown) < listed:
        remark += f" JSON and CSV list all {listed:,}."
    return [Table(columns, rows, "The best candidates", stubs=len(stubs)), Paragraph(remark)]


def _cells(tuning: Tuning, target: Target, situation: Situation) -> list[Cell]:
    if target.die is None:
        return [_figure(tuning, target, situation.figures[target.text])]
    lead = situation.leads[target.text]
    by = phrases.score(lead.by, tuning.goal_is_chance, signed=True, bounded=tuning.bound)
    if lead.by > 0:
        return [Marked(_title(tuning, lead.with_die), fill=1), by]
    return [_title(tuning, lead.without) if lead.by else "a tie", by]


def _situations(tuning: Tuning) -> list[Block]:
    swaps = any(target.die for target in tuning.targets)
    if len(tuning.situations) == 1 and not swaps:
        return []
    stubs = list(tuning.situations[0].settings)
    columns = list(stubs)
    for target in tuning.targets:
        columns += (
            ["Best", f"Lead of {_title(tuning, target.die)}"] if target.die else [target.text]
        )
    rows: list[Row] = [
        [
            *map(_label, each.settings.values()),
            *(cell for target in tuning.targets for cell in _cells(tuning, target, each)),
        ]
        for each in tuning.situations[:_MOST_ROWS]
    ]
    remarks = []
    if swaps:
        remarks.append(
            "A die's lead is the goal's score for the best option with that die, less that for "
            "the best without. The die is right where its lead is above 0."
        )
    if len(rows) < len(tuning.situations):
        remarks.append(f"JSON lists all {len(tuning.situations):,} situations.")
    table = Table(columns, rows, "The first candidate, in each situation", stubs=len(stubs))
    return [table, *([Paragraph(" ".join(remarks))] if remarks else [])]


def _exact(values: Mapping[str, Value]) -> dict[str, Fraction | str]:
    return {name: v if isinstance(v, str) else Fraction(v) for name, v in values.items()}


def _candidate_data(each: Tuned) -> dict[str, Any]:
    return {
        "values": _exact(each.values),
        "faces": {name: list(map(str, faces)) for name, faces in each.faces.items()},
        "figures": _exact(each.figures),
        "miss": Fraction(each.miss),
    }


def _lead_data(lead: Lead) -> dict[str, Any]:
    return {"with": lead.with_die, "without": lead.without, "by": lead.by}


def _data(tuning: Tuning) -> dict[str, Any]:
    return {
        "targets": [
            {"of": each.text, **_exact({"low": each.low, "high": each.high})}
            | {"nearest": tuning.nearest[each.text]}
            for each in tuning.targets
        ],
        "tried": tuning.count,
        "told_apart": tuning.told_apart,
        "on_target": tuning.on_target,
        "placeholders": tuning.held,
        "candidates": map(_candidate_data, tuning.candidates),
        "situations": (
            {
                "settings": _exact(each.settings),
                "figures": _exact(each.figures),
                "leads": {text: _lead_data(lead) for text, lead in each.leads.items()},
            }
            for each in tuning.situations
        ),
        **(phrases.bounded_data(tuning.bound) if tuning.bound else {}),
    }


def _records(tuning: Tuning) -> Records:
    def rows() -> Iterator[Row]:
        for each in tuning.candidates:
            yield [
                *map(_label, each.values.values()),
                *(", ".join(map(str, faces)) for faces in each.faces.values()),
                *(_figure(tuning, target, each.figures[target.text]) for target in tuning.targets),
                Figure(each.miss, bounded=bool(tuning.bound)),
            ]

    # A game may have a setting or a symbol called miss, and a target may read a varied setting.
    names = [f"value_{name}" if name == "miss" else name for name in tuning.best.values]
    names += [f"faces_{name}" for name in tuning.best.faces]
    texts = (target.text for target in tuning.targets)
    figures = [*(f"mean_{t}" if t in (*names, "miss") else t for t in texts), "miss"]
    return Records([*names, *figures], figures, rows())


def report(tuning: Tuning) -> Report:
    game, notes = tuning.game, []
    if game and tuning.held:
        notes.append(placeholder_note(tuning.held, drafts_in(game)))
    if tuning.bound:
        notes.append(phrases.bounded(tuning.bound))
    headline = {
        words.quote(each.text): _figure(tuning, each, tuning.best.figures[each.text])
        for each in tuning.targets
    }
    return Report(
        f"Tuning {game.name if game else tuning.roll}",
        _lead(tuning),
        [*phrases.exactly(headline), *_facts(tuning)],
        lambda: [*_candidates(tuning), *_situations(tuning)],
        lambda: _data(tuning),
        lambda: _records(tuning),
        notes,
    )
