"""Dodge or Defend?"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from exactodds import limits
from exactodds.core.distribution import Distribution
from exactodds.core.symbols import Symbols, named
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import Goal, GoalSource, mean_worth, read_goal
from exactodds.decisions.verdict import Subject, Verdict
from exactodds.decisions.working import Working, counted_in_n
from exactodds.errors import ExactOddsError, at_field, offering_no_depth
from exactodds.notation.binding import bind
from exactodds.notation.syntax import Name, Node
from exactodds.sentences import Input, say
from exactodds.solver.graph import Graph
from exactodds.solver.rounds import played_out
from exactodds.solver.solution import Solution
from exactodds.text import words
from exactodds.warcry.activation import State, is_down
from exactodds.warcry.reactions import NONE
from exactodds.warcry.situation import Situation

RESULTS = ("alive", "taken", "moved", "reacted", "dealt")
SURVIVE, DAMAGE = "survive", "damage"


class Figures(NamedTuple):
    """How one option turns out. The chances of going down need the Wounds."""

    survive: Fraction | None
    damage: Fraction
    moved: Fraction
    reacted: Fraction
    dealt: Fraction
    attacker_down: Fraction | None


# The choice in each state that play can reach after the first attack with a reaction in hand.
Later: TypeAlias = Mapping[State, str]


class Softest(NamedTuple):
    """The play that takes least damage on average."""

    first: str
    later: Later
    damage: Fraction


class Reacting(Subject, frozen=True, kw_only=True):
    situation: Situation
    # By the option taken at the first attack.
    figures: Mapping[str, Figures]
    later: Mapping[str, Later]
    # The score, and the mean damage, if the fighter never reacts.
    unaided: Fraction
    unaided_damage: Fraction
    # Only where reacting does nothing for the goal, yet lowers the damage.
    softest: Softest | None

    @property
    def files(self) -> tuple[Path, ...]:
        return self.situation.files

    def working(self) -> Working:
        return working(self.situation)


@at_field("goal")
def goal_of(source: GoalSource, wounds: int | None) -> Goal:
    def meaning(typed: str) -> Node:
        name = words.find(typed, RESULTS)
        if name is None:
            if typed in (SURVIVE, DAMAGE):
                raise ExactOddsError(
                    f"'{typed}' stands alone.", f"In a sum, use {', '.join(RESULTS)}."
                )
            raise words.unknown(typed, (SURVIVE, DAMAGE, *RESULTS), "goal")
        if name == "alive" and wounds is None:
            raise ExactOddsError(
                "The chance to survive needs the Wounds left.",
                say("Give ", Input("wounds"), "."),
                field="wounds",
            )
        return Name(name)

    if source is None:
        source = DAMAGE if wounds is None else SURVIVE
    preset = words.lower(source) if isinstance(source, str) else None
    if preset == SURVIVE:
        return Goal(SURVIVE, meaning("alive"), RESULTS)
    if preset == DAMAGE:
        return Goal(DAMAGE, Name("taken"), RESULTS, lowest_wins=True)
    return read_goal(source, RESULTS, lambda node: bind(node, meaning))


def goal_is_chance(goal: Goal, most_reactions: int = 1) -> bool | None:
    if goal.node == Name("reacted"):
        return most_reactions < 2
    return goal.node in [Name("alive"), Name("moved")] or goal.is_chance


@offering_no_depth()
def weigh(situation: Situation, goal: Goal) -> Verdict:
    """The options are for the first attack, each with best play afterwards."""
    _check_size(situation)
    graph, start, score = situation.graph(), situation.start, goal.scorer()
    results = partial(_results, situation.wounds)
    solution = Solution(
        graph, lambda state: mean_worth(score(results(state))), lowers=lambda _: goal.lowest_wins
    )
    endings = {each.name: solution.end_after(start, each.name) for each in situation.options}
    never = played_out(situation._replace(most_reactions=0).graph()).end
    unaided, unaided_damage = goal.of(never.map(results)).mean(), never.map(_taken).mean()
    figures = {name: _figures(ending, situation) for name, ending in endings.items()}
    reacting = Reacting(
        goal=goal.text,
        lowest_wins=goal.lowest_wins,
        is_chance=goal_is_chance(goal, situation.most_reactions),
        situation=situation,
        figures=figures,
        later={name: _later(solution, situation, name) for name in endings},
        unaided=unaided,
        unaided_damage=unaided_damage,
        softest=_softest(graph, situation, unaided_damage) if solution.score == unaided else None,
    )
    return decide(
        reacting,
        {name: scored(goal.of(end.map(results))) for name, end in endings.items()},
        # A reaction costs an action; between reactions, take less damage.
        {name: (name != NONE.name, each.damage) for name, each in figures.items()},
    )


def _results(wounds: int | None, state: State) -> Symbols:
    """What a goal may read at the end."""
    values = not is_down(state.taken, wounds), state.taken, state.moved, state.reacted, state.dealt
    return named(RESULTS, [tuple(map(int, values))])[0]


def _taken(state: State) -> int:
    return state.taken


def _check_size(situation: Situation) -> None:
    """Refuse at once what plainly cannot be played out."""
    counters = any(reaction.deals for reaction in situation.reactions)
    most_dice = totals = steps = 0
    for attacker in situation.attackers:
        dice = NONE.dice(attacker.attack)
        steps += max(1, totals) * dice
        # Damage taken and dealt each grow with the dice, and each later attack follows every total.
        most_dice = max(most_dice, dice)
        totals = min(most_dice, situation.wounds or most_dice) * (most_dice if counters else 1)
        steps += (attacker.actions - 1) * totals * dice
    limits.check("solving this round", time=steps * 10 * limits.MICROSECOND)


def _softest(graph: Graph, situation: Situation, unaided_damage: Fraction) -> Softest | None:
    solution = Solution(graph, _taken, lowers=lambda _: True)
    if solution.score == unaided_damage:
        return None
    first = str(solution.choice(situation.start))
    return Softest(first, _later(solution, situation, first), solution.score)


def _later(solution: Solution, situation: Situation, first: str) -> Later:
    choices: dict[State, str] = {}
    made = [(situation.start, first)]
    # The list grows as it is read.
    for state, choice in made:
        limits.check("solving this round")
        for after in solution.following(state, choice):
            is_open = after.attacks_left and after.reacted < situation.most_reactions
            if is_open and after not in choices:
                choices[after] = str(solution.choice(after))
                made.append((after, choices[after]))
    return choices


def _figures(ending: Distribution, situation: Situation) -> Figures:
    weights = ending.weights.items()

    def mean(of: Callable[[State], int]) -> Fraction:
        return Fraction(sum(of(state) * weight for state, weight in weights), ending.total)

    wounds, attackers = situation.wounds, situation.attackers
    countered = [each for each in attackers if any(reaction.deals for reaction in each.reactions)]
    can_tell = all(each.wounds for each in countered or attackers)
    return Figures(
        survive=None if wounds is None else mean(lambda state: not is_down(state.taken, wounds)),
        damage=mean(_taken),
        moved=mean(lambda state: state.moved),
        reacted=mean(lambda state: state.reacted > 0),
        dealt=mean(lambda state: state.dealt),
        attacker_down=mean(lambda state: state.attacker_down) if can_tell else None,
    )


def working(situation: Situation, *, every_n: bool = False) -> Working:
    attack, products = situation.first.attack, {}
    dice: dict[str, Distribution] = {}
    for reaction in situation.options:
        damage = reaction.one_die(attack).map(lambda counts: counts[0])
        changed = damage != dice.get("die", damage)
        label = f"{reaction.name.replace('-', '_')}_die" if changed else "die"
        dice[label] = damage
        in_n = str(counted_in_n(1, attack.abilities.attacks))
        in_n = in_n.replace("n", "ceiling(n/2)") if reaction.halves_attacks else in_n
        products[reaction.name] = [(label, in_n if every_n else reaction.dice(attack))]
    remark = "Those are the first attack; the scores add the later ones under best play."
    return Working(
        dice, [("x", "damage")], products, remark if situation.attack_actions > 1 else ""
    )
