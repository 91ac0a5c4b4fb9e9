"""The report of a pool's candidate layouts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exactodds.games.model import Faces
from exactodds.games.placeholders import drafts_in, is_draft, placeholder_note
from exactodds.games.pools import described
from exactodds.reports import phrases
from exactodds.reports.model import Block, Figure, Paragraph, Records, Report, Row, Table
from exactodds.swap.candidates import Candidate, Candidates, Trial, trial_of
from exactodds.swap.subject import option_title
from exactodds.swap.wording import POINTS
from exactodds.text import words

_MOST_ROWS = 70
_MOST_LETTERS = 6


def _written(faces: Faces) -> str:
    return ", ".join(map(str, faces))


def _is_placeholder(candidate: Candidate, trial: Trial) -> bool:
    faces = candidate.faces
    return all(Counter(faces[each.owner]) == Counter(each.placeholder) for each in trial.tried)


def _titles(trial: Trial, options: Sequence[str], joiner: str) -> str:
    return words.listing((option_title(trial.game, name) for name in options), joiner)


def _lead(candidates: Candidates, trial: Trial) -> list[str]:
    total = sum(count for _, count in trial.tally)
    dice = words.listing(words.spaced(each.owner) for each in trial.tried)
    parts = [
        f"{_titles(trial, best, 'or')}{' (a tie)' if best[1:] else ''} in {count:,}"
        for best, count in trial.tally
    ]
    kind = "open" if is_draft(trial.game) else "unknown"
    lead = [
        f"Of {words.counted(total, 'layout')} of the {kind} faces of {dice}, "
        f"the best option is {'; '.join(parts)}."
    ]
    if len(candidates) < total:
        listed = f"Listed: {len(candidates):,} of them."
        lead.append(listed if len(candidates) else "None of them passes the filter.")
    return lead


def _in_letters(trial: Trial) -> dict[str, str]:
    """By symbol, the letters in which to write the faces tried; none, unless all have one."""
    used = {s for each in trial.tried for face in each.could_be for s, n in face.items() if n}
    letters = {symbol: letter for symbol, letter in trial.game.letters.items() if symbol in used}
    return letters if len(letters) == len(used) else {}


def _short(faces: Faces, letters: Mapping[str, str]) -> str:
    """Faces written briefly: `-, S, SD`; or with no letters, `blank, hit surge ×2`."""
    if letters and all(sum(face.values()) <= _MOST_LETTERS for face in faces):
        spelt = ("".join(letter * face[name] for name, letter in letters.items()) for face in faces)
        return ", ".join(each or "-" for each in spelt)
    return ", ".join(f"{face} ×{n}" if n > 1 else str(face) for face, n in Counter(faces).items())


def _grouped(candidates: Candidates) -> list[list[Candidate]]:
    """A row for each layout; or if they are too many, for all that a table would show alike."""
    if len(candidates) <= _MOST_ROWS:
        return [[each] for each in candidates]
    alike: dict[object, list[Candidate]] = {}
    for each in candidates:
        shown = each.best, each.margin, each.gain, *each.break_even.values()
        alike.setdefault(shown, []).append(each)
    return list(alike.values())


def _body(candidates: Candidates, trial: Trial) -> list[Block]:
    groups, letters, bounded = _grouped(candidates), _in_letters(trial), bool(trial.bound)
    if not groups:
        return []
    merged = len(groups) < len(candidates)
    rows: list[Row] = []
    remarks = []
    letter, meaning = ("d", "draft") if is_draft(trial.game) else ("p", "placeholders")
    for group in groups[:_MOST_ROWS]:
        own = next((each for each in group if _is_placeholder(each, trial)), None)
        shown = own or group[0]
        remarks += [f"({letter}) marks the game file's {meaning}."] if own else []
        mark = f" ({letter})" if own else ""
        rows.append(
            [
                *(_short(faces, letters) + mark for faces in shown.faces.values()),
                _titles(trial, shown.best, "or"),
                *([Figure(len(group), "exact")] if merged else []),
                phrases.score(shown.margin, trial.is_chance, bounded=bounded),
                phrases.score(shown.gain, trial.is_chance, signed=True, bounded=bounded),
                *(
                    "none" if even is None else Figure(even, bounded=bounded)
                    for even in shown.break_even.values()
                ),
            ]
        )
    if letters:
        key = (f"{letter} is {words.spaced(symbol)}" for symbol, letter in letters.items())
        remarks.append(f"{words.listing([*key, '- is blank'])}.")
    units = words.listing(dict.fromkeys(words.forms(u or POINTS)[1] for u in trial.units), "or")
    remarks.append(
        "The margin is the gap between first and second place, and the gain is that of the best "
        f"swap over keeping. A break-even is what the die's effect must be worth, in {units}, to "
        "make up for what the swap does to the rest of the goal; it is none if the effect gains "
        "nothing."
    )
    if merged:
        remarks.append("Layouts with the same figures share a row, which shows one of them.")
    if left_out := sum(map(len, groups[_MOST_ROWS:])):
        remarks.append(f"The table leaves out the last {words.counted(left_out, 'layout')}.")
    if merged or left_out:
        remarks.append("JSON and CSV list every one.")
    columns = [*(f"Faces of {words.spaced(each.owner)}" for each in trial.tried), "Best"]
    columns += [*(["Layouts"] if merged else []), "Margin", "Gain"]
    evens = [option_title(trial.game, name) for name in trial.specials]
    table = Table(
        [*columns, *(evens if evens[1:] else ["Break-even"])],
        rows,
        groups=[[("", len(columns)), ("Break-even", len(evens))]] if evens[1:] else [],
        stubs=len(trial.tried) + 1,
    )
    return [table, Paragraph(" ".join(remarks))]


def _data(candidates: Candidates, trial: Trial) -> dict[str, Any]:
    return {
        "goal": trial.goal,
        "dice": [each.owner for each in trial.tried],
        "placeholders": trial.held,
        "tried": sum(count for _, count in trial.tally),
        "verdicts": [{"best": best, "count": count} for best, count in trial.tally],
        "layouts": (
            {
                "dice": [
                    {"name": name, "faces": list(map(str, faces))}
                    for name, faces in each.faces.items()
                ],
                "is_placeholder": _is_placeholder(each, trial),
                "best": each.best,
                "advice": each.advice,
                "margin": each.margin,
                "gain": each.gain,
                "options": [
                    {"name": name, "score": score, "break_even": each.break_even.get(name)}
                    for name, score in each.scores.items()
                ],
            }
            for each in candidates
        ),
        **(phrases.bounded_data(trial.bound) if trial.bound else {}),
    }


def _records(candidates: Candidates, trial: Trial) -> Records:
    def rows() -> Iterator[Row]:
        for each in candidates:
            values = [each.margin, each.gain, *each.break_even.values(), *each.scores.values()]
            yield [
                *map(_written, each.faces.values()),
                "yes" if _is_placeholder(each, trial) else "no",
                " or ".join(each.best),
                each.advice,
                *("" if value is None else Figure(value) for value in values),
            ]

    figures = ["margin", "gain", *(f"break_even_{name}" for name in trial.specials)]
    figures += [f"score_{name}" for name in trial.options]
    faces = [f"faces_{each.owner}" for each in trial.tried]
    return Records([*faces, "is_placeholder", "best", "advice", *figures], figures, rows())


def report(candidates: Candidates) -> Report:
    trial = trial_of(candidates)
    facts = [
        ("Pool", f"{described(trial.pool)}, in {trial.game.name}"),
        ("Goal", f"{trial.goal}, with {trial.settings}" if trial.settings else trial.goal),
        *(
            (
                f"Known faces of {words.spaced(name)}",
                _written(trial.game.dice[name].known) or "none",
            )
            for name in (each.owner for each in trial.tried)
        ),
        *trial.choosing,
    ]
    notes: list[str] = [placeholder_note(trial.held, drafts_in(trial.game))] if trial.held else []
    return Report(
        f"Layouts for {described(trial.pool)}",
        _lead(candidates, trial),
        facts,
        lambda: _body(candidates, trial),
        lambda: _data(candidates, trial),
        lambda: _records(candidates, trial),
        [*notes, phrases.bounded(trial.bound)] if trial.bound else notes,
    )
