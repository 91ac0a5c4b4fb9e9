"""The policy where free rerolls are all that there is to choose: plain dice, and some games."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations_with_replacement, product
from random import Random

from exactodds import limits
from exactodds.advice import wording
from exactodds.advice.actions import places_of
from exactodds.advice.held_dice import HeldDice, Table
from exactodds.advice.holding_crib import crib
from exactodds.advice.policy import WITHOUT_REROLLS, Asked, Baseline, Findings, Moment, chances_of
from exactodds.advice.position import Action, Lying, Position, Shown, turns_left
from exactodds.advice.table import Coming, Slot, misfit, placed
from exactodds.core.distribution import Distribution, errors_in, from_weights
from exactodds.core.later import Later
from exactodds.core.numerals import Number
from exactodds.decisions.goal import Worth, mean_worth
from exactodds.decisions.verdict import Scored, Subject
from exactodds.errors import ExactOddsError
from exactodds.games.rerolling import Rerolls
from exactodds.sentences import Input, say
from exactodds.solver import holds
from exactodds.text import words


def is_of_rerolls(
    rules: Rerolls, step: str | None, first: Shown | None, later: Sequence[Shown]
) -> bool:
    """Whether holds can take all that the player says: dice, the step, and at first its turns."""
    name, values = turns_left(rules.name), first.values if first else {}
    if values.keys() - {name} or any(each.values for each in later):
        return False
    is_here = step is None or words.lower(str(step)) == words.lower(rules.name)
    return is_here and values.get(name, 0) in range(rules.turns + 1)


class Holding:
    """A `Policy`. `is_chance` is None if only the goal's values can tell."""

    def __init__(self, dice: HeldDice, rules: Rerolls, is_chance: bool | None) -> None:
        self._left = turns_left(rules.name)
        self._dice, self._rules, self._is_chance = dice, rules, is_chance
        self._kinds = {kind.label: place for place, kind in enumerate(dice.kinds)}
        self._groups = {
            Lying(kind.label, face): group
            for kind in dice.kinds
            for group, faces in enumerate(kind.alike)
            for face in faces
        }
        every = (Lying(kind.label, face) for kind in dice.kinds for face in kind.faces)
        # Dice are listed by kind, and then as each kind lists its faces.
        self._rank = {die: rank for rank, die in enumerate(every)}.__getitem__

    def table(self, step: str | None) -> Sequence[Slot]:
        kinds = map(self._dice.kinds.__getitem__, self._dice.order)
        return [Slot(kind.label, list(kind.faces)) for kind in kinds]

    def locate(self, shown: Shown, step: str | None) -> Position:
        if not self._rules.name and (step is not None or shown.values):
            raise ExactOddsError(
                "A step or a value belongs to a game, and plain dice have none.",
                say("For a later reroll, give ", Input("rerolls"), " the number that are left."),
                field=shown.field if step is None else "step",
            )
        slots = self.table(None)
        if error := misfit(shown._replace(faces=shown.faces or ()), [slots]):
            raise error
        dice = placed(shown, slots) or ()
        if step is not None and self._rules.turns > 1 and not shown.values:
            raise shown.error(
                f"The answer depends on {self._left}, which the dice do not show.",
                say("Say how things stand, as in ", shown.mention(f"..., {self._left}=1"), "."),
            )
        return Position(dice, {self._left: self._rules.turns, **shown.values})

    def follow(self, position: Position | None, shown: Shown) -> Position:
        if position is None and shown.taken:
            raise shown.refusal("no dice are rolled yet.", "Give them with ", Input("rolled"), ".")
        if position is None:
            return self.locate(shown, None)
        if not (taken := self._taken(position, shown)):
            raise shown.refusal("no reroll is left, so the dice stand.", "Leave it out.")
        is_stop = shown.faces is None and not (shown.values or taken[0].picked)
        dice = position.dice if is_stop else self.locate(shown, None).dice
        for action in taken:
            if Counter(action.left) <= Counter(dice):
                left = position.values[self._left] - 1 if action.picked else 0
                return Position(dice, {self._left: left})
        cause = f"the dice cannot show that after you {wording.said(taken[0])}."
        error = shown.refusal(cause, "List every die, the kept ones too.")
        raise shown.unless_otherwise(error, "keep FACES then FACES")

    def coming(self, position: Position | None, shown: Shown) -> Sequence[Coming]:
        if not (position and shown.taken and (taken := self._taken(position, shown))):
            return []
        again = taken[0].places or places_of(taken[0], position.dice) or ()
        dice = enumerate(position.dice if again else ())
        return [Coming(kind, None if place in again else face) for place, (kind, face) in dice]

    def _taken(self, position: Position, shown: Shown) -> list[Action]:
        """The holds that the player can mean by the option named; with none named, the best."""
        options = self._options(position)
        if not (options and shown.taken):
            return [action for action, each in options if each.score == options[0][1].score]
        if shown.taken[1:]:
            cause = say(shown.mention(), " takes one reroll.")
            raise shown.error(cause, "Give it again for each later one.")
        # Of faces that are alike, the options name only one, and the player may name any.
        every, actions = Counter(position.dice), [action for action, _ in options]
        for named in wording.dice_named(shown.taken[0], position.dice):
            for again in (named, every - named):
                if again.total() <= self._policy.most:
                    picked, left = list(again.elements()), list((every - again).elements())
                    actions.append(Action("reroll", picked=picked, left=left, is_hold=True))
        return [actions[place] for place in wording.options_named(shown.taken[0], actions)]

    def findings(self, asked: Asked, position: Position | None) -> Findings:
        policy, roll = self._from(position), position and self._code(position.dice)
        options = self._options(position) if position else []
        hold = roll if roll is None or not policy.turns else policy.turns[-1].choice[roll]
        subject = Subject(goal=asked.goal, is_chance=self._scores_a_chance)

        def places() -> Distribution:
            return _after(policy, hold, self._on_each_roll(self._dice.place))

        def baseline() -> Baseline | None:
            score = policy.score(roll, rerolling=False)
            return Baseline(score, WITHOUT_REROLLS) if policy.turns else None

        return Findings(
            asked,
            position,
            [("Rerolls", _rerolls_in_words(policy, " left" if position else ""))],
            policy.score(roll),
            self._scores_a_chance,
            Moment.of(subject, self._rules.name, options) if options else None,
            Later(partial(_after, policy, hold, self._worths)),
            Later(partial(chances_of, self._dice.titles, places)),
            Later(baseline),
            Later(partial(crib, policy, self._dice.kinds, self._worths, self._scores_a_chance)),
        )

    # Solving

    @cached_property
    def _lattice(self) -> holds.Lattice:
        kinds = [
            (kind.size, [sum(map(kind.faces.__getitem__, group)) for group in kind.alike])
            for kind in self._dice.kinds
        ]
        return holds.lattice_of(kinds, self._rules.turns, self._rules.up_to)

    def _on_each_roll(self, read: Callable[[Table], Worth]) -> dict[int, Worth]:
        """A reading of every roll, by the roll's code. One face stands for all that are alike."""
        kinds = self._dice.kinds
        firsts = [[group[0] for group in kind.alike] for kind in kinds]
        with limits.Loop("scoring every roll", self._lattice.rolls) as rolls:
            tables = product(*map(combinations_with_replacement, firsts, (k.size for k in kinds)))
            return dict(zip(rolls, map(read, tables), strict=True))

    @cached_property
    def _worths(self) -> dict[int, Worth]:
        return self._on_each_roll(self._dice.worth)

    @cached_property
    def _policy(self) -> holds.HoldPolicy:
        step, turns, up_to = self._rules
        means = list(map(mean_worth, self._worths.values()))
        return holds.HoldPolicy(self._lattice, means, turns, up_to, prefers_first=bool(step))

    def _from(self, position: Position | None) -> holds.HoldPolicy:
        left = position.values[self._left] if position else self._rules.turns
        return self._policy.with_left(int(left))

    @cached_property
    def _scores_a_chance(self) -> bool:
        if self._is_chance is not None:
            return self._is_chance
        return all(
            worth.exactly(0) + worth.exactly(1) == 1
            if isinstance(worth, Distribution)
            else worth in (0, 1)
            for worth in self._worths.values()
        )

    # The dice on the table

    def _code(self, dice: Sequence[Lying]) -> int:
        return sum(self._lattice.digits[self._kinds[die.kind]][self._groups[die]] for die in dice)

    def _given_up(self, dice: Sequence[Lying], hold: int) -> list[int]:
        """The places of the dice that a hold gives up. Of faces that are alike, the lowest."""
        wanted, again = self._lattice.counts(hold), []
        for place in sorted(range(len(dice)), key=lambda n: self._rank(dice[n]), reverse=True):
            own, group = wanted[self._kinds[dice[place].kind]], self._groups[dice[place]]
            own[group] -= 1
            again += [place] * (own[group] < 0)
        return sorted(again)

    def _options(self, position: Position) -> list[tuple[Action, Scored]]:
        """The holds that can be taken, best first."""
        policy, dice, options = self._from(position), position.dice, []
        if not policy.turns:
            return []
        # A function that is the goal may give bounded rolls.
        rolls = (worth for worth in self._worths.values() if isinstance(worth, Distribution))
        error = max(filter(None, (errors_in(each).mean for each in rolls)), default=Fraction(0))
        in_order = sorted(range(len(dice)), key=lambda place: self._rank(dice[place]))
        with limits.Loop("these options", policy.options(self._code(dice))) as every_hold:
            for hold in every_hold:
                again = self._given_up(dice, hold)
                picked, left = ([dice[n] for n in in_order if (n in again) == b] for b in (1, 0))
                action = Action("reroll", picked=picked, left=left, places=again, is_hold=True)
                roll = partial(_after, policy, hold, self._worths)
                options.append((action, Scored(policy.turns[-1].score(hold), roll, error)))
        return options

    def roller(self, position: Position | None, random: Random) -> Callable[[], Number]:
        policy = self._from(position)

        def thrown(kind: int) -> Lying:
            return Lying(self._dice.kinds[kind].label, self._dice.throw(random, kind))

        def play() -> Number:
            dice = list(position.dice if position else map(thrown, self._dice.order))
            for turn in reversed(policy.turns):
                for place in self._given_up(dice, turn.choice[self._code(dice)]):
                    dice[place] = thrown(self._kinds[dice[place].kind])
            dice.sort(key=self._rank)
            table = [tuple(face for own, face in dice if own == kind) for kind in self._kinds]
            return self._dice.literal_goal(random, table)

        return play


def _after(policy: holds.HoldPolicy, hold: int | None, worths: Mapping[int, Worth]) -> Distribution:
    """The distribution of the final roll's worth, once this hold is taken."""
    weights: Counter[Worth] = Counter()
    for roll, weight in policy.ends(hold).items():
        weights[worths[roll]] += weight
    return from_weights(weights)


def _rerolls_in_words(policy: holds.HoldPolicy, left: str) -> str:
    if not policy.turns:
        hint = say("; ", Input("rerolls", 1), " gives one") if policy.most else ""
        return say("none", left or hint)
    is_capped = policy.most < policy.lattice.dice
    dice = f"up to {words.counted(policy.most, 'die', 'dice')}" if is_capped else "any dice"
    return f"{len(policy.turns):,}{left}, {'each ' if policy.turns[1:] else ''}of {dice}"
