"""The Odds screen's additions to a report: what its figures count, and its chart in the CSV."""

import re
from contextlib import suppress

from exactodds import limits
from exactodds.core.distribution import origin_of
from exactodds.decisions.verdict import Verdict
from exactodds.errors import EndlessError
from exactodds.games.file import loading
from exactodds.page.sources import Json, game_of
from exactodds.questions.request import cells_of
from exactodds.reports import several_rolls
from exactodds.reports.model import Report
from exactodds.reports.roll_chart import roll_chart, rolls_of
from exactodds.text import words
from exactodds.text.notes import fewest


def measure_of(question: Json, result: object) -> str | None:
    """The game's words for what every roll of an answer counts; None for plain dice."""
    rolls = (roll for cell in cells_of(result) for roll in rolls_of(cell).values())
    readings = {origin_of(roll).reading for roll in rolls}
    # A game's reading is "GOAL, rolling POOL in GAME", or with no pool "GOAL in GAME".
    if question.get("game"):
        sources = [question["game"]]
    elif all(", rolling " in reading for reading in readings):
        sources = list(loading.built_in_names()) if readings else []
    else:
        return None
    for game in map(game_of, sources):
        parts = [reading.partition(f" in {game.name}") for reading in readings]
        goals = {goal.partition(", rolling ")[0] for goal, is_in_game, _ in parts if is_in_game}
        if len(goals) == 1:
            goal, count = goals.pop(), game.main_count
            worded = count.many if goal == count.name else re.sub(r"(?<=\w)_", " ", goal)
            return words.printable(words.shorten(worded))
    return None


def with_its_chart(report: Report, result: object) -> Report:
    """The report with its chart's figures added, as a comparison's records hold only scores."""
    if not isinstance(result, Verdict):
        return report
    rolls = rolls_of(result)
    with suppress(EndlessError):
        if chart := limits.attempt(limits.SPARE_WORK, lambda: roll_chart(rolls)):
            return report._replace(
                records=lambda: several_rolls.charted(report.records(), chart),
                notes=fewest([*report.notes, *several_rolls.caveats(rolls, result)]),
            )
    return report
