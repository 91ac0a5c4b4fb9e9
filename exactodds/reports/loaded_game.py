"""The report of a loaded game, which is the report of its game file."""

from exactodds.games.loaded import LoadedGame, game_in
from exactodds.reports import games
from exactodds.reports.model import Report


def report(loaded: LoadedGame) -> Report:
    return games.report(game_in(loaded))
