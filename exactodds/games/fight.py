"""A fight: each side's attack in one loop, played until a side is down."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from exactodds import limits
from exactodds.core.convolution import common_step
from exactodds.core.distribution import Distribution, die, from_weights, reduced, with_origin
from exactodds.core.drawing import Drawable
from exactodds.core.extent import RARE
from exactodds.core.numerals import Number, percent, ratio
from exactodds.core.origin import NO_ORIGIN
from exactodds.errors import ExactOddsError
from exactodds.games.strikes import Side, Strike, strike_of
from exactodds.notation.calculator import Calculator
from exactodds.notation.syntax import ONE, ZERO, Apply, Constant, Name, Node
from exactodds.sentences import Input, say
from exactodds.solver import flow
from exactodds.solver import operations as op
from exactodds.solver.graph import Graph, Move, NeverEndsError
from exactodds.solver.program import Program, State
from exactodds.solver.solution import Solution

# The name of the target, in a fight with one side.
TARGET = "the target"

_PLAYED, _GOING_ON = "rounds played", "going on"
# The move that begins a round. No game's option can be typed with this name.
_NEW_ROUND = "\0round"
# The rounds are listed no further than this.
_MOST_ROUNDS = 2000


class Rules(NamedTuple):
    """How a fight is fought, and what its report must say of how the sides were read."""

    together: bool = False
    most_rounds: int | None = None
    depth: int | None = None
    facts: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Fight(Drawable):
    """How a fight ends. Every figure is exact."""

    # By side, the chance that it is left standing and the other is not.
    wins: Mapping[str, Fraction]
    # The chance that the sides fall together, or that the rounds run out.
    neither: Fraction
    # The part of `neither` in which the sides fall together.
    both_fall: Fraction
    mean_rounds: Fraction
    # The chance that the fight lasts exactly so many rounds, as far as is useful.
    rounds: Mapping[int, Fraction]
    # The chance that the fight lasts longer than the last of `rounds`.
    longer: Fraction
    # By side, its health at the end; with one side, the target's.
    health_left: Mapping[str, Distribution]
    _health: Mapping[str, Number] = field(compare=False)
    _rules: Rules = field(compare=False)
    # The game's files, which saving the result must not replace.
    files: Sequence[Path] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return hash((*self.wins.values(), self.mean_rounds))

    def __repr__(self) -> str:
        wins = ", ".join(f"{name} {percent(chance)}" for name, chance in self.wins.items())
        return f"<Fight won by {wins}>"


def rules_of(fight: Fight) -> Rules:
    return fight._rules


def health_of(fight: Fight) -> Mapping[str, Number]:
    """The healths at the start."""
    return fight._health


def fought(sides: Mapping[str, Side], rules: Rules) -> Fight:
    """One side against a target, or two against each other."""
    each = list(sides.values())
    strikes = [strike_of(side, number, rules.depth) for number, side in enumerate(each, 1)]
    one_round = rules._replace(most_rounds=1)
    choosing = sum(_Play([s], one_round).size for s in strikes if op.has_choice(s.each_round))
    most = rules.most_rounds
    is_counted = _counts_rounds(each, most, choosing)
    play = _Play(strikes, rules if is_counted else rules._replace(most_rounds=None))
    try:
        end, mean_rounds = play.stopped_after(most) if most and not is_counted else play.ending()
    except NeverEndsError:
        raise ExactOddsError(
            "This fight may never end: it can come to a point from which nobody is brought down.",
            say("Check the damage, or stop it, as with ", Input("rounds", 10), "."),
        ) from None
    names = [*sides, TARGET]
    down = end.map(lambda last: tuple(not left for left in last[: len(each)]))
    wins = {name: down.exactly(tuple(n == name for n in sides)) for name in sides}
    # The first side's strike holds the second's health.
    struck = {names[1]: 0} if len(each) == 1 else {names[0]: 1, names[1]: 0}
    if is_counted:
        played = end.map(itemgetter(-1))
        rounds, longer = {n: played.exactly(n) for n in played.weights}, Fraction(0)
    else:
        # A side that cannot win may need far longer alone than the fight ever lasts.
        is_separable = all(wins.values()) and not choosing
        rounds, longer = _listed(play.apart() if is_separable else [play], most)
    return Fight(
        wins,
        1 - sum(wins.values(), Fraction(0)),
        down.exactly((True, True)),
        mean_rounds,
        rounds,
        longer,
        {name: reduced(end.map(itemgetter(place))) for name, place in struck.items()},
        {name: each[place].target_health for name, place in struck.items()},
        rules,
    )


def _counts_rounds(sides: Sequence[Side], limit: int | None, choosing: int) -> bool:
    """Whether the rounds played must be part of each state. A huge fight is refused.

    `choosing` is how many states the attacks with choices have in one round. A choice depends on
    the rounds that are left, so it needs the count. Otherwise rounds are counted only if that
    leaves fewer states, as it does for three rounds against a health of 1,000.
    """
    # A harm that takes all of the health leads to no further state.
    slight = [[n for n in side.first.weights if n < side.target_health] or [0] for side in sides]
    pairs = list(zip(sides, slight, strict=True))
    lengths = [side.target_health // (min(filter(None, n), default=0) or 1) for side, n in pairs]
    healths = prod(side.target_health // common_step(n) if n[-1] else 1 for side, n in pairs)
    widths = [(n[-1] - n[0]) // common_step([each - n[0] for each in n]) for n in slight]

    def in_a_round(rounds: int) -> int:
        """The healths spread out as the rounds go by, so a mean round has about half the last's."""
        return min(healths, prod(rounds * width // 2 + 1 for width in widths))

    states, passes, is_counted = healths, 1, False
    rounds = sum(length for length, harms in zip(lengths, slight, strict=True) if harms[-1])
    if sure := [length + 1 for length, harms in zip(lengths, slight, strict=True) if harms[0]]:
        rounds = min(sure)
        states = min(states, rounds * in_a_round(rounds))
    if limit:
        rounds = min([*sure, limit])
        # Sure harm soon moves past most healths.
        counted = rounds * in_a_round(rounds) // (20 if sure else 2)
        is_counted = choosing > 0 or counted * 4 < states
        states, passes = (counted, 1) if is_counted else (states, rounds // 8 + 1)
    edges = states * (sum(len(side.first.weights) for side in sides) + 5 * choosing)
    bits = sum(reduced(side.first).total.bit_length() - 1 for side in sides)
    each = len(sides) + 1 + choosing
    an_edge = 2 * limits.MICROSECOND + limits.product_time(rounds * bits, bits + 60)
    memory = states * (each * 1500 + rounds * bits // 8) + edges * 100
    limits.check("this fight", time=edges * passes * an_edge, memory=memory)
    return is_counted


class _Play:
    """The fight's states. A final one has each target's health, then any count of the rounds."""

    def __init__(self, strikes: Sequence[Strike], rules: Rules) -> None:
        self._strikes, self._rules = strikes, rules
        self._seconds = {step for s in strikes[1:] for step in op.every_operation(s.each_round)}
        wanted = [*(each.health for each in strikes), *([_PLAYED] if rules.most_rounds else [])]
        self._program = Program(
            _operations(strikes, rules),
            wanted,
            lambda node, values: Calculator(rules.depth).roll(node, values),
        )
        self._graph = Graph(die(self._program.first_state({})), self._program.choices)
        self.size = len(self._graph.states)

    def apart(self) -> list["_Play"]:
        """With no choices, how long one side needs does not depend on the other."""
        return [_Play([each], self._rules) for each in self._strikes] if self._seconds else [self]

    @cached_property
    def course(self) -> tuple[list[State], flow.Policy, Move, set[int]]:
        """The states, the move made in each, the opening, and the states that begin a round."""
        graph = self._graph
        policy: flow.Policy = [moves[0] if moves else None for moves in graph.moves]
        heads = {n for n, move in enumerate(policy) if move and move.name == _NEW_ROUND}
        if any(moves[1:] for moves in graph.moves):
            toll = None if self._seconds or self._rules.most_rounds else _NEW_ROUND
            policy = Solution(graph, self._worth, self._lowers, toll=toll, may_stall=True).policy
        return graph.states, policy, graph.opening, heads

    def ending(self) -> flow.Ending:
        end, mean_rounds = flow.ending(*self.course)
        return flow.Ending(with_origin(end, NO_ORIGIN).map(Program.values), mean_rounds)

    def stopped_after(self, rounds: int) -> flow.Ending:
        """The ending of play with no limit of its own, stepped forward for so many rounds."""
        ends, total, played = Counter[tuple[Number, ...]](), 1, 0
        with limits.Loop("this fight", range(rounds + 1)) as turns:
            for done, pause in zip(turns, flow.pauses(*self.course), strict=False):
                scale, total = pause.total // total, pause.total
                ends = Counter({end: weight * scale for end, weight in ends.items()})
                stopped = pause.ended | pause.waiting if done == rounds else pause.ended
                for state, weight in stopped.items():
                    values = self._program.named(self._graph.states[state])
                    ends[tuple(values[each.health] for each in self._strikes)] += weight
                played = played * scale + (sum(pause.waiting.values()) if done < rounds else 0)
                if not pause.waiting:
                    break
        return flow.Ending(from_weights(ends, total), ratio(played, total))

    def _worth(self, final: State) -> int:
        """1 if the first side wins, and -1 if the second does."""
        if self._seconds:
            return (not final[1]) - (not final[2])
        return int(not final[1]) if self._rules.most_rounds else 0

    def _lowers(self, state: State) -> bool:
        is_seconds = self._program.stop_at(state).step in self._seconds
        return is_seconds != self._program.is_opponents(state)


def _operations(strikes: Sequence[Strike], rules: Rules) -> list[op.Operation]:
    turn: list[op.Operation] = [op.Offer({_NEW_ROUND: op.Branch(())}), *strikes[0].each_round]
    for second in strikes[1:]:
        is_standing = Name(strikes[0].health)
        turn += second.each_round if rules.together else [op.If(is_standing, second.each_round)]
    left: list[Node] = [Name(strike.health) for strike in strikes]
    if rules.most_rounds:
        turn.append(op.Assign(_PLAYED, Apply("+", (Name(_PLAYED), ONE))))
        left.append(Apply("<", (Name(_PLAYED), Constant(rules.most_rounds))))
    least = Apply("min", tuple(left)) if left[1:] else left[0]
    turn.append(op.Assign(_GOING_ON, Apply(">", (least, ZERO))))
    return [
        *(step for strike in strikes for step in strike.opening),
        op.Assign(_GOING_ON, ONE),
        op.Countdown(_GOING_ON, turn, ends_early=True),
    ]


def _listed(plays: Sequence[_Play], most: int | None) -> tuple[dict[int, Fraction], Fraction]:
    """The chance of each length until more are rare, and of more. Any of `plays` ends the fight."""
    begun, work = list[Fraction](), 0
    for each in zip(*(flow.pauses(*play.course) for play in plays), strict=True):
        going_on = prod(sum(pause.waiting.values()) for pause in each)
        begun.append(ratio(0 if len(begun) == most else going_on, prod(p.total for p in each)))
        work += sum(pause.work for pause in each)
        # Each round's chance is a difference of two such fractions, which must be reduced.
        work += limits.gcd_time(begun[-1].denominator.bit_length())
        is_long = len(begun) > _MOST_ROUNDS or (work > limits.SPARE_WORK and begun[1:])
        if begun[-1] < RARE or is_long:
            break
    with limits.Loop("listing the rounds", range(1, len(begun))) as lengths:
        rounds = {n: begun[n - 1] - begun[n] for n in lengths}
    # Rounds too early for an end are left out, but one stays to show where the list stops.
    first = next((n for n, chance in rounds.items() if chance), len(rounds))
    return {n: chance for n, chance in rounds.items() if n >= first}, begun[-1]
