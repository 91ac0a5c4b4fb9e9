"""Dice of a pool that can change nothing, as Farkle resets the table before its first roll."""

from collections.abc import Iterable
from functools import lru_cache

from exactodds.games import steps as s
from exactodds.games.file.step_order import Before, in_order, surely_set
from exactodds.games.heaps import allows
from exactodds.games.model import Die, Game, read_by
from exactodds.notation.binding import free_names
from exactodds.notation.syntax import Constant, Name, Node


@lru_cache(maxsize=64)
def is_swept_away(game: Game, die: Die) -> bool:
    """Whether the steps reset a pool's die before any step, the goal or an outcome reads it."""
    symbols = {symbol for face in die.faces for symbol, n in face.items() if n}
    # A card that is reset is still missing from its deck.
    if die.is_deck or not (symbols and symbols <= s.names_set(game.steps)):
        return False
    if any(allows(step.kinds, die) for step in s.steps_of(s.RollPool, game.steps)):
        return False

    def reads(nodes: Iterable[Node], reset: frozenset[str]) -> bool:
        names = {n for node in nodes for name in free_names(node) for n in read_by(name, results)}
        return bool(names & symbols - reset) or (allows(names, die) and not symbols & reset)

    results, steps = game.results, s.rewritten(game.steps, _as_sure_of_a_turn)
    for step, (_, reset, _) in in_order(steps, Before()):
        if isinstance(step, s.Until):
            after_a_turn = reset | surely_set(*step.steps)
            is_read = reads([step.condition.node], after_a_turn)
            is_read |= reads([step.most.node] if step.most else [], reset)
        else:
            price = [Name(step.price.name)] if isinstance(step, s.Spend) else []
            is_read = reads([*s.nodes_of(step), *price], reset)
        is_picked = isinstance(step, s.Handling | s.Explode) and allows(step.kinds, die)
        if is_read or (is_picked and not symbols & reset):
            return False
    last = [game.goal.node] if game.goal else [Name(symbol) for symbol in symbols]
    last += [outcome.node for outcome in game.outcomes.values()]
    return not reads(last, frozenset(surely_set(*steps)))


def _as_sure_of_a_turn(step: s.Step) -> s.Steps:
    """A loop with a fixed count, in a form whose first turn `surely_set` counts on."""
    match step:
        case s.Times(s.Expression(_, Constant(turns))) if turns >= 1:
            return step.steps
        case s.Until(most=s.Expression(_, Constant(turns))) if turns >= 1:
            return (s.Until(step.condition, step.steps),)
    return (step,)
