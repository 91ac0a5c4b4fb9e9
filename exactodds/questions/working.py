"""The working for a comparison."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from exactodds.core.distribution import Distribution
from exactodds.core.opposed import with_lowest
from exactodds.decisions.goal import Goal
from exactodds.decisions.working import Working, counted_in_n
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.games.evaluate import working_of
from exactodds.games.working import PLAYED
from exactodds.notation.binding import free_names
from exactodds.notation.calculator import Calculator
from exactodds.notation.linear import linear
from exactodds.notation.modifiers import is_additive
from exactodds.notation.syntax import ONE, Constant, Dice, Node, Repeat, signed_terms
from exactodds.questions.query import Query

_X = [("x", "the result")]


def explanation(options: Mapping[str, Query | Distribution], goal: Goal) -> Callable[[], Working]:
    """A function that gives the working. So that verdicts pickle, it holds no user's function."""
    if goal.reads_dice:
        return _no_working
    queries = {name: each for name, each in options.items() if isinstance(each, Query)}
    first = next(iter(queries.values()), None)
    if not (first and first.setup):
        return partial(_working, options)
    if any(
        each.setup and working_of(each.setup, {}, each.node) is PLAYED for each in queries.values()
    ):
        return partial(Working, *PLAYED)
    if any(each.node != first.node for each in queries.values()):
        # The options have settings of their own, so no one set of variables serves for all.
        return _no_working
    try:
        pools = {name: [(d, _count(n)) for d, n in each.terms] for name, each in queries.items()}
    except NoFormulaError:
        return _no_working
    return partial(Working, *working_of(first.setup, pools, first.node))


def _no_working() -> Working:
    return Working({}, [], {}, "These options are not plain products of dice.")


def _working(options: Mapping[str, Query | Distribution]) -> Working:
    try:
        return _as_products(options)
    except NoFormulaError:
        return _no_working()


def _as_products(options: Mapping[str, Query | Distribution]) -> Working:
    dice: dict[Distribution, str] = {}
    products = {}
    for name, option in options.items():
        factors = _factors(option) if isinstance(option, Query) else [(option, 1)]
        products[name] = [(dice.setdefault(d, f"g{len(dice) + 1}"), n) for d, n in factors]
    return Working({label: roll for roll, label in dice.items()}, _X, products)


def _count(node: Node) -> int | str:
    if isinstance(node, Constant):
        return int(node.value)
    if not free_names(node):
        raise NoFormulaError
    offset, terms = linear(node)
    return counted_in_n(int(sum(scale for scale, _ in terms)), int(offset))


def _factors(query: Query) -> list[tuple[Distribution, int | str]]:
    """A sum as its independent terms, with like dice as a power."""
    factors: list[tuple[Distribution, int | str]] = []
    try:
        for sign, written in signed_terms(query.node):
            term, count = _as_power(written)
            if free_names(term):
                raise NoFormulaError
            roll = Calculator(query.depth).roll(term, {})
            factors.append((roll if sign > 0 else with_lowest(-roll), _count(count)))
    except EndlessError:
        return [(query.distribution(), 1)]
    return factors


def _as_power(term: Node) -> tuple[Node, Node]:
    """`3d6` as `d6` and 3."""
    if isinstance(term, Repeat) and _is_plain(term.count):
        return term.body, term.count
    if isinstance(term, Dice) and _is_plain(term.count):
        has_fixed_faces = isinstance(term.faces, Constant | tuple)
        if has_fixed_faces and is_additive(term.modifiers):
            return replace(term, count=ONE), term.count
    return term, ONE


def _is_plain(count: Node) -> bool:
    return isinstance(count, Constant) or bool(free_names(count))
