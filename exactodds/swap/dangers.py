"""Which of a game's further figures a player wants to avoid. The card and `swap` both ask here."""

from fractions import Fraction

from exactodds.games.evaluate import evaluate
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.notation.syntax import Apply, Node


def is_a_danger(setup: Setup, pool: GamePool, title: str) -> bool:
    """Whether the game's goal is lower than usual on the rolls where the figure's event happens."""
    goal = setup.game.goal
    if goal is None:
        return False
    event = next(each.of.node for each in setup.game.shown if each.title == title)

    def mean(node: Node) -> Fraction:
        return evaluate(setup, pool, setup.over_symbols(node)).mean()

    return mean(Apply("*", (goal.node, event))) < mean(goal.node) * mean(event)
