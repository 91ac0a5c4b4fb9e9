"""Any result to its report.

Each package's reports load only when there is such a result, so that an everyday command does not
wait for those of the others.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeGuard

from exactodds.core.distribution import Distribution
from exactodds.decisions.grids import Grid
from exactodds.decisions.verdict import Verdict, subject_of
from exactodds.errors import ExactOddsError
from exactodds.reports import anydice, comparison, odds, several_rolls
from exactodds.reports.model import Legend, Marked, Report
from exactodds.reports.outputs import Outputs
from exactodds.sentences import Input, say


def is_collection(result: object) -> TypeGuard[Sequence[object] | Mapping[object, object]]:
    """A list, tuple or mapping, which is drawn as several rolls. Some results are named tuples."""
    return type(result) in (list, tuple) or isinstance(result, Mapping)


def explained_report(report: Report, result: object) -> Report:
    """The result's report, with its working added."""
    from exactodds.advice.best_play import BestPlay
    from exactodds.advice.simulation import CheckedPlay
    from exactodds.reports import play
    from exactodds.reports.explanation import explained

    played = result.play if isinstance(result, CheckedPlay) else result
    if isinstance(played, BestPlay):
        return play.explained(report, played)
    if not isinstance(result, Verdict):
        raise ExactOddsError(
            say(Input("explain"), " shows the working of one verdict."),
            "Leave out any range.",
        )
    return explained(report, result)


def report_of(result: object) -> Report:
    if isinstance(result, Report):
        return result
    if isinstance(result, Grid):
        from exactodds.reports import grid

        return grid.report(result, report_of, _marks, _remark)
    if isinstance(result, Outputs):
        return anydice.report(result)
    if is_collection(result):
        return several_rolls.report(several_rolls.named(result))
    if isinstance(result, Distribution):
        return odds.report(result)
    kind = type(subject_of(result) if isinstance(result, Verdict) else result)
    find = _FINDERS.get(kind.__module__.removeprefix("exactodds.").partition(".")[0])
    if find and (report := find(result)):
        return report
    if isinstance(result, Verdict):
        return comparison.report(result, subject_of(result))
    raise ExactOddsError(
        f"A {type(result).__name__} cannot be drawn.",
        "Give a distribution, verdict, formula or grid.",
    )


def _of_advice(result: object) -> Report | None:
    from exactodds.advice.best_play import BestPlay
    from exactodds.advice.simulation import CheckedPlay, Simulation
    from exactodds.reports import checked_play, play, simulation

    match result:
        case BestPlay():
            return play.report(result)
        case CheckedPlay():
            return checked_play.report(result)
        case Simulation():
            return simulation.report(result)
    return None


def _of_games(result: object) -> Report | None:
    from exactodds.games.fight import Fight
    from exactodds.games.loaded import LoadedGame, game_in
    from exactodds.games.model import Game
    from exactodds.reports import fight, games

    if isinstance(result, Fight):
        return fight.report(result)
    game = game_in(result) if isinstance(result, LoadedGame) else result
    return games.report(game) if isinstance(game, Game) else None


def _of_search(result: object) -> Report | None:
    from exactodds.search.tuning import Tuning
    from exactodds.swap import tuning_report

    return tuning_report.report(result) if isinstance(result, Tuning) else None


def _of_solver(result: object) -> Report | None:
    from exactodds.reports import plan
    from exactodds.solver.plan import Plan

    return plan.report(result) if isinstance(result, Plan) else None


def _of_symbolic(result: object) -> Report | None:
    from exactodds.reports import formula
    from exactodds.symbolic.formula import Formula

    return formula.report(result) if isinstance(result, Formula) else None


def _of_swap(result: object) -> Report | None:
    from exactodds.swap import report, trades

    if not isinstance(result, Verdict):
        from exactodds.swap.candidates import Candidates
        from exactodds.swap.candidates_report import report as of_candidates

        return of_candidates(result) if isinstance(result, Candidates) else None
    if isinstance(subject := subject_of(result), trades.Swap):
        return report.report(result, subject)
    from exactodds.swap import every_size, every_size_report

    if isinstance(subject, every_size.SwapInN):
        return every_size_report.report(result, subject)
    return None


def _of_warcry(result: object) -> Report | None:
    from exactodds.warcry import reacting, report

    if not isinstance(result, Verdict):
        from exactodds.warcry import matchups, sheet

        return sheet.report(result) if isinstance(result, matchups.Matchups) else None
    if isinstance(subject := subject_of(result), reacting.Reacting):
        return report.report(result, subject)
    from exactodds.warcry import every_size, every_size_report

    if isinstance(subject, every_size.ReactingInN):
        return every_size_report.report(result, subject)
    return None


# By the package of a result's class, or of a verdict's subject.
_FINDERS: Mapping[str, Callable[[object], Report | None]] = {
    "advice": _of_advice,
    "games": _of_games,
    "search": _of_search,
    "solver": _of_solver,
    "symbolic": _of_symbolic,
    "swap": _of_swap,
    "warcry": _of_warcry,
}


def _marks(verdicts: Sequence[Verdict]) -> tuple[Sequence[Marked], Legend] | None:
    from exactodds.warcry.report import marks

    return marks(verdicts)


def _remark(verdict: Verdict) -> str:
    from exactodds.warcry.report import remark

    return remark(verdict)
