"""The table of each option's chances."""

from collections.abc import Sequence

from exactodds.games.model import Game
from exactodds.reports import phrases
from exactodds.reports.model import Cell, Figure, Marked, Row, Table
from exactodds.sentences import Input, say
from exactodds.swap.chances import Chances
from exactodds.swap.subject import option_title
from exactodds.swap.wording import PLAYED_FOR_EACH


def chance_table(
    game: Game,
    chances: Chances,
    title: str = "",
    more: Sequence[Row] = (),
    best: Sequence[str] = (),
) -> Table:
    """A column for each option. `more` holds rows to put last. The `best` columns are filled."""
    count = game.main_count
    rows: list[Row] = [
        [f"At least {count.counted(number)}", *(Figure(p, "chance") for p in by_option.values())]
        for number, by_option in chances.at_least.items()
    ]
    rows.append([f"Average {count.many}", *map(Figure, chances.means.values())])
    rows += [
        [each.title, *(phrases.score(mean, each.is_chance) for mean in each.means.values())]
        for each in chances.shown
    ]
    title = title or (PLAYED_FOR_EACH if chances.has_choices else "")
    if not chances.is_whole:
        title = say(title or "The chances", " (for other numbers, give ", Input("need"), ")")
    filled: list[Row] = [
        [
            stub,
            *(
                _filled(c) if name in best else c
                for name, c in zip(chances.means, cells, strict=True)
            ),
        ]
        for stub, *cells in [*rows, *more]
    ]
    return Table(["", *(option_title(game, name) for name in chances.means)], filled, title)


def _filled(cell: Cell) -> Cell:
    return Marked("", cell, fill=1) if isinstance(cell, Figure) else cell
