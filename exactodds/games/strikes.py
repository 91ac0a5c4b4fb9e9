"""One side's attack in a fight, as operations that take its result off the other's health."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.core.distribution import Distribution, reduced
from exactodds.core.numerals import Number
from exactodds.errors import ExactOddsError
from exactodds.games.compile import Script
from exactodds.games.model import Die
from exactodds.games.pieces import total
from exactodds.games.sequence import Attacks, attack, check_adds_up, opening
from exactodds.games.setup import Setup
from exactodds.games.solving import symbols_read
from exactodds.notation.binding import free_names
from exactodds.notation.linear import linear
from exactodds.notation.syntax import ONE, ZERO, Apply, Constant, Name, Node, negated
from exactodds.sentences import Input, say
from exactodds.solver import operations as op
from exactodds.text import words

# No game can have these names, as they hold a space.
_DEALT, _SO_FAR, _BEFORE, _ONCE = "harm dealt", "harm so far", "harm before", "one attack"


class Side(NamedTuple):
    """`first` is the harm of the side's first attack. With a `setup`, `node` gives that harm."""

    first: Distribution
    target_health: Number
    setup: Setup | None = None
    terms: Sequence[tuple[Die, Node]] = ()
    node: Node = ZERO


class Strike(NamedTuple):
    """`opening` is done once before the fight, and `each_round` in every round."""

    opening: Sequence[op.Operation]
    each_round: Sequence[op.Operation]
    # The name of the target's health.
    health: str


def harm(result: Node, health: Number) -> Node:
    """A result, kept between 0 and the target's health. The cap makes exploding dice exact."""
    return Apply("max", (ZERO, Apply("min", (result, Constant(health)))))


def strike_of(side: Side, number: int, depth: int | None) -> Strike:
    health = f"health before side {number}"
    before: list[op.Operation] = [op.Assign(health, Constant(side.target_health))]
    left: Node = Name(health)
    setup, played = side.setup, list[op.Operation]()
    if setup and not isinstance(setup, Attacks):
        # Rounds are attacks in sequence, so the game must say what carries over.
        check_adds_up([setup], [n for n in free_names(side.node) if n in setup.game.variables])
    if setup and (setup.has_choices or setup.start or setup.game.carry):
        first, played = _played(setup, side, number, depth)
        before, left = before + first, total([left, negated(Name(_DEALT))])
    else:
        # Every round is like the first, so the whole attack is one die.
        weights = reduced(side.first).weights.items()
        played = [op.Throw(ONE, [op.Side({health: -dealt}, weight) for dealt, weight in weights])]
    return Strike(before, [*played, op.Assign(health, Apply("max", (ZERO, left)))], health)


def _played(
    setup: Setup, side: Side, number: int, depth: int | None
) -> tuple[list[op.Operation], list[op.Operation]]:
    """The operations before the fight, and those of an attack.

    Each side has its tokens and carried variables under names of its own. All else, such as the
    cards drawn, starts afresh with each attack.
    """
    fresh, running = _split(setup, side.node)
    gained = total([fresh, Name(_SO_FAR), negated(Name(_BEFORE))])
    results = {_SO_FAR: running, _DEALT: harm(gained, side.target_health), _BEFORE: Name(_SO_FAR)}
    start = {**setup.start, _BEFORE: 0}
    names = {name: f"{name} of side {number}" for name in (*start, *(setup.game.carry or ()))}
    each_round = attack(setup, list(side.terms), results, names=names, is_first=False)
    first, script = (
        Script(replace(setup, steps=steps), (), symbols_read(setup, [side.node]), depth).operations
        for steps in (opening(setup, names), each_round)
    )
    afresh = sorted(op.written_by(script).difference(names.values()))
    played = [*(op.Assign(name, ZERO) for name in afresh), *script]
    if not op.has_choice(script):
        # A loop with no choices is worked out once for each state of its own, whatever the healths.
        played = [op.Assign(_ONCE, ONE), op.Countdown(_ONCE, played)]
    return [*(op.Assign(names[name], Constant(n)) for name, n in start.items()), *first], played


def _split(setup: Setup, node: Node) -> tuple[Node, Node]:
    """A result as what each attack adds, and a running total such as the models slain so far."""
    carried = set(setup.game.carry or ())
    constant, terms = linear(node)
    fresh, running = list[Node](), list[Node]()
    for scale, term in terms:
        read = set(free_names(term)).difference(setup.start)
        if read & carried and read - carried:
            raise ExactOddsError(
                f"This result mixes {words.listing(sorted(read & carried))}, which carries over "
                "from round to round, with what one attack rolls.",
                say("Give ", Input("of"), " one or the other, or their sum."),
            )
        (running if read & carried else fresh).append(Apply("*", (Constant(scale), term)))
    if not running:
        return node, ZERO
    # In `models * wounds - wounds_left`, the constant is part of the running total.
    if constant and fresh:
        raise ExactOddsError(
            "This result adds a number to both a running total and one attack's roll.",
            say("Leave the number out of ", Input("of"), "."),
        )
    return total(fresh), total([Constant(constant), *running])
