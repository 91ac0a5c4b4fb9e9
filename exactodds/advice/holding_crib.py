"""The policy for free rerolls, short enough to keep beside the table, and still exactly the best.

The crib is a rule for each face, where such a rule loses nothing, and otherwise a list as on a
video-poker card. A hold's worth does not depend on the dice given up, so in one list of holds by
falling worth, the first that a roll contains is that roll's best.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeAlias

from exactodds import limits
from exactodds.advice.decision_list import by_priority
from exactodds.advice.policy import CribSection
from exactodds.advice.position import Kind
from exactodds.advice.wording import face_in_words, spoken
from exactodds.core import numerals
from exactodds.core.distribution import Distribution
from exactodds.core.numerals import brief
from exactodds.decisions.goal import Worth
from exactodds.solver.holds import Counts, HoldPolicy, RerollTurn
from exactodds.text import words

# A kind of die, and one of its groups of faces.
_Face: TypeAlias = tuple[int, int]

_WHAT = "writing the crib sheet"
_HOLDS_IN_A_LINE = 4
_LONGEST_RUN = 5


def crib(
    policy: HoldPolicy, kinds: Sequence[Kind], worths: Mapping[int, Worth], is_chance: bool
) -> list[CribSection]:
    """A section for each reroll, from the first. Turns that are played alike share a section."""
    sheet, sections = _Sheet(policy, kinds, worths, is_chance), []
    with limits.Loop(_WHAT, policy.turns) as turns:
        each = [sheet.by_face(turn) or sheet.by_priority(turn) for turn in turns]
    for section, run in groupby(enumerate(each, 1), key=lambda pair: pair[1]):
        left = [number for number, _ in run]
        when = f"With {spoken(left)} {'reroll' if left == [1] else 'rerolls'} left"
        sections.append(section._replace(title=when + section.title))
    return sections[::-1]


class _Sheet:
    def __init__(
        self, policy: HoldPolicy, kinds: Sequence[Kind], worths: Mapping[int, Worth], chance: bool
    ) -> None:
        self._policy, self._kinds, self._is_chance = policy, kinds, chance
        plain = [worth for worth in worths.values() if not isinstance(worth, Distribution)]
        # The goal's values, ascending; none if the goal has dice, as no player can then see it.
        self._goals = sorted(set(plain)) if len(plain) == len(worths) else []
        with limits.Loop(_WHAT, policy.missing) as codes:
            self._counts = {code: policy.lattice.counts(code) for code in codes}

    def by_face(self, turn: RerollTurn) -> CribSection | None:
        counts, kinds = self._counts, self._kinds
        every = [(k, group) for k, kind in enumerate(kinds) for group in range(len(kind.alike))]
        taken = {
            (roll, hold): [(k, g) for k, g in every if counts[hold][k][g] < counts[roll][k][g]]
            for roll, hold in turn.choice.items()
        }
        rerolled = order = sorted({face for faces in taken.values() for face in faces})
        if not rerolled:
            return CribSection("", ["Dice", "Reroll"], [["any", "none"]])
        most, until = self._policy.most, ""
        if is_capped := most < self._policy.lattice.dice:
            left = ([(k, g) for k, g in rerolled if counts[hold][k][g]] for _, hold in taken)
            order = by_priority(rerolled, zip(taken.values(), left, strict=True))
        if not self._is_best(turn, order):
            return None
        if self._is_chance and self._goals:
            until = ", until the goal is met"
        if is_capped:
            lines = [[kinds[k].label, spoken(kinds[k].alike[group])] for k, group in order]
            many = words.counted(most, "die", "dice")
            title = f": reroll up to {many} that show these, from the top down{until}"
            return CribSection(title, ["Dice", "Showing"], lines)
        lines = []
        for place, kind in enumerate(kinds):
            own = {face for k, group in rerolled if k == place for face in kind.alike[group]}
            faces = [face for face in kind.faces if face in own]
            lines.append([kind.label, f"every {spoken(faces, 'and')}" if faces else "none"])
        return CribSection(until, ["Dice", "Reroll"], lines)

    def _is_best(self, turn: RerollTurn, order: Sequence[_Face]) -> bool:
        """Whether rerolling these faces, in this order as far as allowed, plays as the policy does.

        Holds with one mean may differ in their other figures, unless the goal is a chance.
        """
        digits, values = self._policy.lattice.digits, turn.values
        stops = self._is_chance and self._goals
        for roll, best in turn.choice.items():
            if stops and values[roll] == turn.denominator:
                continue
            hold, left, counts = roll, self._policy.most, self._counts[roll]
            for kind, group in order:
                taken = min(left, counts[kind][group])
                hold, left = hold - taken * digits[kind][group], left - taken
            if values[hold] != values[best] if self._is_chance else hold != best:
                return False
        return True

    def by_priority(self, turn: RerollTurn) -> CribSection:
        goals, missing = self._goals, self._policy.missing
        used = {hold for roll, hold in turn.choice.items() if hold != roll or not goals}

        def rank(hold: int) -> tuple[int, int]:
            return turn.values[hold], -sum(missing[hold])

        patterns = self._even_patterns(turn)
        ranked = sorted((hold for hold in missing if hold in used), key=rank, reverse=True)
        has_limit = bool(goals) and not self._is_chance
        lines = [["all, if the goal is met", "100%"]] if goals and self._is_chance else []
        for _, run in groupby(ranked, key=rank):
            holds = list(run)
            score = turn.score(holds[0])
            cells = [numerals.percent(score) if self._is_chance else numerals.decimal(score)]
            if goals and has_limit:
                cells.append(f"{brief(goals[bisect_left(goals, score)])} or more")
            for names in self._names(holds, patterns):
                lines.append(["; or ".join(names), *cells])
        columns = ["Keep", "Chance" if self._is_chance else "Mean"]
        columns += ["But stop if you have"] if has_limit else []
        if 0 not in used and goals:
            lines.append(["otherwise all", *[""] * (len(columns) - 1)])
        return CribSection(": keep the first of these that you can", columns, lines)

    def _pattern(self, hold: int) -> tuple[int, ...]:
        return tuple(sorted(filter(None, self._counts[hold][0]), reverse=True))

    def _even_patterns(self, turn: RerollTurn) -> set[tuple[int, ...]]:
        """The patterns, such as (3, 2) for a full house, that are worth the same with any faces."""
        (kind, *others), values = self._kinds, dict[tuple[int, ...], list[int]]()
        if others or any(group[1:] for group in kind.alike):
            return set()
        for hold in self._policy.missing:
            values.setdefault(self._pattern(hold), []).append(turn.values[hold])
        return {pattern for pattern, own in values.items() if own[1:] and len(set(own)) == 1}

    def _names(self, holds: Sequence[int], patterns: set[tuple[int, ...]]) -> Iterator[list[str]]:
        names: dict[str, None] = {}
        for hold in holds:
            pattern = self._pattern(hold)
            name = _spoken_pattern(pattern) if pattern in patterns else None
            names[name or self._spoken_hold(self._counts[hold])] = None
        listed = list(names)
        for start in range(0, len(listed), _HOLDS_IN_A_LINE):
            yield listed[start : start + _HOLDS_IN_A_LINE]

    def _spoken_hold(self, counts: Counts) -> str:
        parts = []
        for kind, own in zip(self._kinds, counts, strict=True):
            dice = []
            for group, count in zip(kind.alike, own, strict=True):
                face = f"({spoken(group)})" if group[1:] else face_in_words(group[0])
                is_long = count > (0 if group[1:] else _LONGEST_RUN)
                dice += [f"{count} × {face}"] if is_long else [face] * count
            if dice:
                parts.append(", ".join(dice) + (f" on {kind.label}" if self._kinds[1:] else ""))
        return " and ".join(parts) or "nothing"


def _spoken_pattern(pattern: Sequence[int]) -> str:
    if pattern[0] == 1:
        return f"any {len(pattern)} different faces" if pattern[1:] else "any one die"
    return words.listing([f"any {pattern[0]} of a kind", *(f"{n} of another" for n in pattern[1:])])
