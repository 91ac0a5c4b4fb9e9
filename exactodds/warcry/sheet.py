"""The match-up sheet: each enemy weapon against each of my fighters."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from exactodds import limits
from exactodds.reports.model import (
    Block,
    Crossed,
    Figure,
    Paragraph,
    Records,
    Report,
    Row,
    Table,
    numeral,
)
from exactodds.text import words
from exactodds.warcry import reacting, signs
from exactodds.warcry.attack import Attack, Weapon
from exactodds.warcry.fighters import Fighter
from exactodds.warcry.matchups import Curves, Matchups, Outlook, runs
from exactodds.warcry.reactions import NONE

_WHAT = "these match-ups (CSV is quickest)"
_COLUMNS = (
    *("attacker_warband", "attacker", "weapon", "attacks", "strength", "damage", "range"),
    *("target_warband", "target", "toughness", "wounds"),
    *("hits_on", "down_unaided", "down_reacting", "best", "best_by_wounds"),
)
_COUNTS = ("attacks", "strength", "range", "toughness", "wounds", "hits_on")
_CHANCES = ("down_unaided", "down_reacting")
# Only for a goal other than survival.
_SCORES = ("score_unaided", "score_reacting")


class _Body(NamedTuple):
    """All that an attack can tell of a fighter."""

    toughness: int
    wounds: int


class _Meeting(NamedTuple):
    """One weapon against one body."""

    hits_on: int
    unhurt: Outlook
    by_wounds: list[tuple[range, str]]
    # The best choice by Wounds left, after each hold.
    later: list[list[tuple[range, str]]]


def _profile_cell(value: object) -> str:
    return numeral(value) if isinstance(value, int) else str(value)


def _span(wounds: range) -> str:
    return f"{wounds[0]}-{wounds[-1]}" if len(wounds) > 1 else str(wounds[0])


def _marked_spans(by_wounds: Sequence[tuple[range, str]]) -> str:
    """The Wounds for each sign, as `▲ 1, 5; ■ 2-4, 6`. Not reacting is left out."""
    spans: dict[str, list[str]] = {}
    for wounds, choice in by_wounds:
        if choice != NONE.name:
            spans.setdefault(signs.sign(choice, None).mark, []).append(_span(wounds))
    return "; ".join(f"{mark} {', '.join(each)}" for mark, each in spans.items())


def _downs(outlook: Outlook) -> list[Figure]:
    """The chance of going down without reacting, and with best play."""
    chances = outlook.without_reacting, outlook.with_best_play
    return [Figure(1 - chance, "chance", 1) for chance in chances]


def _namer(fighters: Sequence[Fighter]) -> Callable[[Fighter], str]:
    """A fighter's name, with its warband if another on its side has that name."""
    uses = Counter(fighter.name for fighter in fighters)
    return lambda fighter: fighter.full_name if uses[fighter.name] > 1 else fighter.name


class _Sheet:
    def __init__(self, matchups: Matchups) -> None:
        self._matchups, self._curves = matchups, Curves(matchups)
        # After each hold the attacker has one action fewer, and the reaction is still to be made.
        self._later = {
            left: Curves(replace(matchups, actions=left))
            for left in range(matchups.actions - 1, 0, -1)
        }
        self._scores = () if matchups.is_for_survival else _SCORES
        self._meeting = cache(self._meet)
        self.armed = [(enemy, weapon) for enemy in matchups.enemies for weapon in enemy.weapons]

    def _meet(self, weapon: Weapon, body: _Body) -> _Meeting:
        attack = Attack(weapon, body.toughness)
        curve = self._curves.of(attack)
        later = [runs(curves.of(attack), body.wounds) for curves in self._later.values()]
        return _Meeting(attack.hits_on, curve.at(body.wounds), runs(curve, body.wounds), later)

    def _check_size(self, time_per_row: int) -> None:
        limits.check(_WHAT, time=len(self.armed) * len(self._matchups.mine) * time_per_row)
        for curves in (self._curves, *self._later.values()):
            curves.check_size([weapon for _, weapon in self.armed])

    def _figures(self, outlook: Outlook) -> list[Figure]:
        """What the goal is about, without reacting and with best play."""
        if not self._scores:
            return _downs(outlook)
        scores = outlook.unaided_score, outlook.score
        if reacting.goal_is_chance(self._matchups.goal):
            return [Figure(score, "chance", 1) for score in scores]
        return [
            Figure(score, "fixed", 2 if self._matchups.goal.lowest_wins else 3) for score in scores
        ]

    def _between(self, weapon: Weapon, body: _Body) -> Row:
        hits_on, unhurt, by_wounds, later = self._meeting(weapon, body)
        spans, *after = (
            "; ".join(f"{_span(wounds)} {choice}" for wounds, choice in each)
            for each in (by_wounds, *later)
        )
        scores = self._figures(unhurt) if self._scores else []
        return [numeral(hits_on), *_downs(unhurt), unhurt.choice, spans, *scores, *after]

    def records(self, time_per_row: int = 2000) -> Records:
        self._check_size(time_per_row)
        lefts = [
            (w._replace(name=""), [e.warband, e.name, e.weapon_name(w), *map(_profile_cell, w[:4])])
            for e, w in self.armed
        ]
        rights = [
            (
                _Body(f.toughness, f.wounds),
                [f.warband, f.name, numeral(f.toughness), numeral(f.wounds)],
            )
            for f in self._matchups.mine
        ]
        return Records(
            (*_COLUMNS, *self._scores, *(f"best_with_{left}_left" for left in self._later)),
            (*_CHANCES, *self._scores),
            Crossed(lefts, rights, self._between),
            "See the first row's note.",
        )

    def data(self) -> dict[str, Any]:
        records = self.records(70_000)

        def value(column: str, cell: Any) -> Any:
            if column in records.figures:
                return cell.value
            return int(cell) if column in _COUNTS else cell

        rows = (
            {column: value(column, cell) for column, cell in zip(records.columns, row, strict=True)}
            for row in records.rows
        )
        matchups = self._matchups
        return {"actions": matchups.actions, "goal": matchups.goal.text, "matchups": rows}

    @property
    def _measure(self) -> str:
        if not self._scores:
            return "Down"
        return "Damage" if self._matchups.goal.lowest_wins else "Score"

    def body(self) -> list[Block]:
        self._check_size(limits.MILLISECOND)
        matchups = self._matchups
        my_name, their_name = _namer(matchups.mine), _namer(matchups.enemies)
        # Fighters with the same Toughness and Wounds share a table.
        bodies: dict[_Body, list[str]] = {}
        for fighter in matchups.mine:
            bodies.setdefault(_Body(fighter.toughness, fighter.wounds), []).append(my_name(fighter))
        columns = ["Enemy", "Range", "Dice", self._measure, "Reacting", "Best by Wounds left"]
        columns += [f"Held, {words.counted(left, 'action')} to come" for left in self._later]
        tables, cases = [], []
        for body, names in bodies.items():
            rows: list[Row] = []
            for enemy, weapon in self.armed:
                hits_on, unhurt, by_wounds, later = self._meeting(weapon._replace(name=""), body)
                unaided, best = self._figures(unhurt)
                name = their_name(enemy)
                if len(enemy.weapons) > 1:
                    name += f" ({enemy.weapon_name(weapon)})"
                dice = f"{weapon.attacks} on {hits_on}+, {weapon.damage}"
                marked = signs.sign(unhurt.choice, best)
                spans = map(_marked_spans, (by_wounds, *later))
                rows.append([name, f'{weapon.range}"', dice, unaided, marked, *spans])
                cases.append((name, names[0], unhurt))
            wounds = words.counted(body.wounds, "Wound")
            title = f"{'; '.join(names)}: Toughness {body.toughness}, {wounds}"
            tables.append(Table(columns, rows, title, dense=True))
        return [signs.legend(holds=matchups.actions > 1), *self._example(cases), *tables]

    def _example(self, cases: list[tuple[str, str, Outlook]]) -> list[Block]:
        """The row in which reacting helps most."""
        if not cases:
            return []
        enemy, fighter, outlook = max(cases, key=lambda c: abs(c[2].score - c[2].unaided_score))
        unaided, best = self._figures(outlook)
        result = {
            "Down": f"goes down {unaided.shown} of the time",
            "Damage": f"takes {unaided.shown} damage on average",
            "Score": f"scores {unaided.shown}",
        }[self._measure]
        helped = f", or {best.shown} if it does as marked" if best != unaided else ""
        text = (
            f"{enemy} attacks your {fighter}. Find your fighter's table, then that row: unhurt, "
            f"it {result} without reacting{helped}. If it is wounded, find its Wounds left in the "
            "'Best' column; where they are not listed, reacting gains nothing on this goal."
        )
        return [Paragraph(words.capital(text), "Example")]


def _lead(matchups: Matchups) -> str:
    one = matchups.actions == 1
    attack = "one attack action" if one else f"{matchups.actions} attack actions"
    if matchups.is_for_survival:
        takes = "takes" if one else "take"
        what = f"The chance that {attack} {takes} each of your fighters down"
    elif matchups.goal.lowest_wins:
        what = f"The mean damage that each of your fighters takes in {attack}"
    else:
        what = f"The goal's mean, highest best, for each of your fighters after {attack}"
    return f"{what} from full Wounds, and how to react{'' if one else ' to the first'}."


def report(matchups: Matchups) -> Report:
    sheet = _Sheet(matchups)
    goal = f"{matchups.goal.text}, with no cover or abilities, and a dodge move to be had"
    facts = [("Goal", goal)]
    if matchups.actions > 1:
        facts.append(("After a hold", "look up the Wounds then left in the 'Held' column"))
    return Report(
        f"Warcry match-ups: {matchups.title}",
        [_lead(matchups)],
        facts,
        sheet.body,
        sheet.data,
        sheet.records,
        [*matchups.notes, *([signs.INFERRED_REACH] if matchups.actions > 1 else [])],
        footer=signs.WARCRY_FOOTER,
        pieces=len(sheet.armed),
    )
