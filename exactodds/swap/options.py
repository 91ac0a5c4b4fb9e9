"""The swaps that a pool allows."""

from collections.abc import Iterable
from itertools import product
from math import prod

from exactodds import limits
from exactodds.errors import ExactOddsError, at_field
from exactodds.games.model import KEEP, Die, Game
from exactodds.games.pools import GamePool, check_legal, gathered
from exactodds.text import words


@at_field("pool")
def check_swappable(game: Game, pool: GamePool) -> None:
    for die, _ in pool:
        if die.replaces:
            raise ExactOddsError(
                f"Give the pool before any swap: count the {die.name} die as {die.replaces}."
            )
    check_legal(game, pool)
    if not game.specials:
        raise ExactOddsError(
            f"{game.name} has no special die, so there is nothing to swap.",
            "Give a die 'replaces' in the game file, or weigh two pools with compare.",
            field="game",
        )
    if len(swaps(game, pool)) == 1:
        colours = words.listing(dict.fromkeys(str(die.replaces) for die in game.specials), "or")
        needed = words.one_of(words.kind_of(colours))
        raise ExactOddsError("Nothing here can be swapped.", f"The pool needs {needed}.")


def swaps(game: Game, pool: GamePool) -> dict[str, tuple[Die, ...]]:
    """Each option's special dice: at most one for each kind of die, in the game file's order."""
    specials = game.specials
    choices = [[None, *(each for each in specials if each.replaces == d.name)] for d, _ in pool]
    limits.check("this many combinations of swaps", time=prod(map(len, choices)) * 10**7)
    picks = [sorted(specials.index(die) for die in pick if die) for pick in product(*choices)]
    ordered = [tuple(specials[i] for i in p) for p in sorted(picks, key=lambda p: (len(p), p))]
    return {"+".join(die.name for die in pick) or KEEP: pick for pick in ordered}


def swapped(pool: GamePool, specials: Iterable[Die]) -> GamePool:
    replaced = {special.replaces: special for special in specials}
    terms = []
    for die, count in pool:
        special = replaced.get(die.name)
        terms += [(die, count - 1), (special, 1)] if special else [(die, count)]
    return gathered(terms)
