"""Dodge or Defend?"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from msgspec import field
from msgspec.structs import replace

from exactodds import limits
from exactodds.core.distribution import Distribution, die
from exactodds.core.symbols import Symbols, named
from exactodds.decisions.deciding import decide, scored
from exactodds.decisions.goal import Goal, GoalSource, Worth, mean_worth, read_goal
from exactodds.decisions.verdict import Cost, Scored, Subject, Verdict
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
from exactodds.warcry.reactions import NONE, damage_of
from exactodds.warcry.situation import Situation

RESULTS = ("alive", "taken", "moved", "reacted", "dealt")
SURVIVE, DAMAGE = "survive", "damage"
SURVIVAL = Goal(SURVIVE, Name("alive"), RESULTS)
LEAST_DAMAGE = Goal(DAMAGE, Name("taken"), RESULTS, lowest_wins=True)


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


class Details(NamedTuple):
    """All that a verdict holds besides its scores."""

    # By the option taken at the first attack.
    rolls: Mapping[str, Distribution]
    figures: Mapping[str, Figures]
    later: Mapping[str, Later]
    # The score, and the mean damage, if the fighter never reacts.
    unaided: Fraction
    unaided_damage: Fraction
    # Only where reacting does nothing for the goal, yet lowers the damage.
    softest: Softest | None


class Reacting(Subject, frozen=True, kw_only=True, dict=True):
    """Only the fields are copied or pickled. The rest is worked out from them when it is read."""

    situation: Situation
    # What the goal makes of a final state.
    worth: Callable[[State], Worth]
    allowance: limits.Allowance = field(default_factory=limits.in_force)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.situation.files

    def working(self) -> Working:
        return working(self.situation)

    @cached_property
    def solution(self) -> Solution:
        return _solved(_graph(self.situation), self.worth, self.lowest_wins)

    @cached_property
    def details(self) -> Details:
        with limits.resumed(self.allowance):
            details = _details(self.situation, self.solution, self.worth)
        # The solution holds every state of the round, and is needed no more.
        vars(self).pop("solution", None)
        return details

    def roll(self, option: str) -> Distribution:
        return self.details.rolls[option]

    def costs(self) -> dict[str, Cost]:
        """A reaction costs an action; between reactions, take less damage."""
        figures = self.details.figures
        return {name: (name != NONE.name, each.damage) for name, each in figures.items()}


def goal_of(source: GoalSource, wounds: int | None) -> Goal:
    if source is None:
        return LEAST_DAMAGE if wounds is None else SURVIVAL

    def meaning(typed: str) -> Node:
        name = words.find(typed, RESULTS)
        if name is None:
            if typed in (SURVIVE, DAMAGE):
                raise ExactOddsError(
                    f"'{typed}' stands alone.", f"In a sum, use {', '.join(RESULTS)}."
                )
            raise words.unknown(typed, (SURVIVE, DAMAGE, *RESULTS), "goal")
        if name == "alive" and wounds is None:
            raise _needs_wounds()
        return Name(name)

    preset = words.lower(source) if isinstance(source, str) else None
    if preset == SURVIVE and wounds is None:
        raise _needs_wounds()
    if preset in (SURVIVE, DAMAGE):
        return SURVIVAL if preset == SURVIVE else LEAST_DAMAGE
    with at_field("goal"):
        return read_goal(source, RESULTS, lambda node: bind(node, meaning))


def _needs_wounds() -> ExactOddsError:
    fix = say("Give ", Input("wounds"), ".")
    return ExactOddsError("The chance to survive needs the Wounds left.", fix, field="wounds")


def goal_is_chance(goal: Goal, most_reactions: int = 1) -> bool | None:
    if goal.node == Name("reacted"):
        return most_reactions < 2
    return goal.node in [Name("alive"), Name("moved")] or goal.is_chance


def weigh(situation: Situation, goal: Goal) -> Verdict:
    """The options are for the first attack, each with best play afterwards."""
    if goal not in (SURVIVAL, LEAST_DAMAGE):
        return _weigh_own_goal(situation, goal)
    wounds = None if goal.lowest_wins else situation.wounds
    reacting = Reacting(
        goal=goal.text,
        lowest_wins=goal.lowest_wins,
        is_chance=not goal.lowest_wins,
        situation=situation,
        worth=_taken if wounds is None else partial(_is_alive, wounds),
    )
    if not situation.is_one_attack:
        return _verdict(reacting, reacting.solution.scores(situation.start))
    # With no later choice to make, each score can be read from the damage.
    attack, scores = situation.first.attack, {}
    for option in situation.options:
        damage = damage_of(option, attack)
        scores[option.name] = damage.mean() if wounds is None else damage.at_most(wounds - 1)
    return _verdict(reacting, scores)


@offering_no_depth()
def _weigh_own_goal(situation: Situation, goal: Goal) -> Verdict:
    """Every final state is scored now, so a faulty goal fails now, and no function is kept."""
    graph, score, worths = _graph(situation), goal.scorer(), {}

    def worth(state: State) -> Worth:
        worths[state] = score(_results(situation.wounds, state))
        return worths[state]

    solution = _solved(graph, worth, goal.lowest_wins)
    reacting = Reacting(
        goal=goal.text,
        is_chance=goal_is_chance(goal, situation.most_reactions),
        situation=situation,
        worth=worths.__getitem__,
    )
    vars(reacting)["solution"] = solution
    if not any(isinstance(each, Distribution) for each in worths.values()):
        return _verdict(reacting, solution.scores(situation.start))
    # A goal with dice of its own may be bounded or refused, which only its whole roll can tell.
    rolls = reacting.details.rolls
    return decide(reacting, {name: scored(roll) for name, roll in rolls.items()}, reacting.costs)


def _verdict(reacting: Reacting, scores: Mapping[Any, Fraction]) -> Verdict:
    options = {name: Scored(score, partial(reacting.roll, name)) for name, score in scores.items()}
    return decide(reacting, options, reacting.costs)


def _solved(graph: Graph, worth: Callable[[State], Worth], lowest_wins: bool) -> Solution:
    return Solution(graph, lambda state: mean_worth(worth(state)), lowers=lambda _: lowest_wins)


def _details(situation: Situation, solution: Solution, worth: Callable[[State], Worth]) -> Details:
    start = situation.start
    endings = {each.name: solution.end_after(start, each.name) for each in situation.options}
    never = endings[NONE.name]
    if not situation.is_one_attack:
        never = played_out(replace(situation, most_reactions=0).graph()).end
    unaided, unaided_damage = never.map(worth).mean(), never.map(_taken).mean()
    return Details(
        {name: ending.map(worth) for name, ending in endings.items()},
        {name: _figures(ending, situation) for name, ending in endings.items()},
        {name: _later(solution, situation, name) for name in endings},
        unaided,
        unaided_damage,
        _softest(solution.graph, situation, unaided_damage) if solution.score == unaided else None,
    )


def _results(wounds: int | None, state: State) -> Symbols:
    """What a goal may read at the end."""
    values = not is_down(state.taken, wounds), state.taken, state.moved, state.reacted, state.dealt
    return named(RESULTS, [tuple(map(int, values))])[0]


def _taken(state: State) -> int:
    return state.taken


def _is_alive(wounds: int, state: State) -> bool:
    return not is_down(state.taken, wounds)


def _graph(situation: Situation) -> Graph:
    """A round that plainly cannot be played out is refused at once."""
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
    return situation.graph()


def _softest(graph: Graph, situation: Situation, unaided_damage: Fraction) -> Softest | None:
    solution = _solved(graph, _taken, lowest_wins=True)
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
        survive=None if wounds is None else mean(partial(_is_alive, wounds)),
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
        damage = die(*reaction.faces(attack))
        changed = damage != dice.get("die", damage)
        label = f"{reaction.name.replace('-', '_')}_die" if changed else "die"
        dice[label] = damage
        in_n = str(counted_in_n(1, attack.abilities.attacks))
        in_n = in_n.replace("n", "ceiling(n/2)") if reaction.halves_attacks else in_n
        products[reaction.name] = [(label, in_n if every_n else reaction.dice(attack))]
    remark = "Those are the first attack; the scores add the later ones under best play."
    return Working(dice, [("x", "damage")], products, "" if situation.is_one_attack else remark)
