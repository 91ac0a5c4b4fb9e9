"""How does each enemy weapon fare against each of my fighters?"""

from typing import Self

from msgspec.structs import replace

from exactodds.decisions.goal import GoalSource
from exactodds.errors import at_field
from exactodds.questions.react import Rosters, roster_of
from exactodds.questions.request import Request, answer_to
from exactodds.text.files import DISK, Files
from exactodds.warcry import reacting
from exactodds.warcry.activation import MOST_ACTIONS
from exactodds.warcry.attackers import checked_number
from exactodds.warcry.fighters import Roster, readable
from exactodds.warcry.matchups import Matchups, warband_name
from exactodds.warcry.sides import Side, SideSource, side_of
from exactodds.warcry.wording import range_notes, roster_notes, some_of


class MatchupsRequest(Request[Matchups], frozen=True, kw_only=True):
    roster: Rosters = None
    mine: SideSource | Side = None
    enemy: SideSource | Side = None
    actions: int = 1
    goal: GoalSource = None

    def loaded(self, files: Files) -> Self:
        roster = roster_of(self.roster, files)
        mine, enemy = _sides(self, roster, files)
        # A side of None stays None, so that the whole roster can be told from a warband.
        mine_or_all = None if self.mine is None else mine
        enemy_or_all = None if self.enemy is None else enemy
        return replace(self, roster=roster, mine=mine_or_all, enemy=enemy_or_all)

    def answer(self) -> Matchups:
        return _matched(self)


def matchups(
    roster: Rosters,
    mine: SideSource = None,
    enemy: SideSource = None,
    *,
    actions: int = 1,
    goal: GoalSource = None,
) -> Matchups:
    """Each enemy weapon against each of my Warcry fighters, to `render` or `save`.

    A side is a warband, fighters' names, or a list's text or path; by default the whole roster.
    """
    return answer_to(MatchupsRequest(**locals()))


def _sides(request: MatchupsRequest, roster: Roster, files: Files = DISK) -> tuple[Side, Side]:
    def side(field: str, source: SideSource | Side, title: str) -> Side:
        if isinstance(source, Side):
            return source
        with at_field(field):
            return side_of(roster.entries, source, title, files=files)

    return side("mine", request.mine, "your list"), side("enemy", request.enemy, "their list")


def _matched(request: MatchupsRequest) -> Matchups:
    mine, enemy = request.mine, request.enemy
    actions = checked_number(request.actions, "actions", 1, MOST_ACTIONS)
    loaded = roster_of(request.roster)
    sides = _sides(request, loaded)
    ours, theirs = (readable(side.entries) for side in sides)
    chosen = {each for side in sides for each in side.entries}
    # A note names only the first few fighters, so the two sides' fighters go first.
    entries = sorted(loaded.entries, key=lambda each: each not in chosen)
    notes = [*roster_notes(loaded._replace(entries=entries)), *sides[0].notes, *sides[1].notes]
    by_warband = any(
        s is not None and not side.title for s, side in zip((mine, enemy), sides, strict=True)
    )
    strays = [f for f in readable(entries) if not (f.warband or f.subfaction or f in chosen)]
    if strays and by_warband:
        notes.append(f"Without a warband, and so in neither: {some_of(strays)}.")
    # Against a single attack action, no range changes a figure.
    if actions > 1:
        notes += range_notes([each.name for each in theirs if not each.has_ranges])
    return Matchups(
        ours,
        theirs,
        actions,
        reacting.goal_of(request.goal, ours[0].wounds),
        f"{sides[0].title or warband_name(ours)} against {sides[1].title or warband_name(theirs)}",
        tuple(dict.fromkeys(notes)),
        (*loaded.files, *sides[0].files, *sides[1].files),
    )
