"""Proving how large a game's symbols and variables can be, however its steps are played."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import assert_never

from exactodds import limits
from exactodds.core.chances import unproven
from exactodds.core.distribution import Distribution
from exactodds.core.numerals import Number
from exactodds.core.reach import ANYTHING, ONE, ZERO, Reach, among, run_of_dice
from exactodds.games import steps as s
from exactodds.games.heaps import allows
from exactodds.games.model import Die
from exactodds.games.setup import Setup
from exactodds.notation.growth import reach_of_result, reach_of_tree
from exactodds.notation.syntax import Call, Name, Node, signed_terms

# A step that may be taken more often than this is judged as a whole, not turn by turn.
_MOST_TURNS = 12


def reach_in_play(
    setup: Setup,
    node: Node,
    counts: Iterable[tuple[Die, Reach]],
    roll: Distribution,
    given: Mapping[str, Number] | None = None,
) -> Reach:
    """What is proven of `node` at the end of the steps, which gave the bounded `roll`.

    `counts` has the pool's dice, and `given` any values that play starts from instead.
    """
    growth = _Growth(setup, counts, given or {})
    aim = setup.aim if setup.has_choices else None
    if aim and aim != node and not isinstance(aim, Call) and not growth.reach(aim).is_proven:
        raise unproven("mean of the goal that is played for")
    return reach_of_result(node, growth.reach(node), roll)


class _Growth:
    """Any step may be taken or not, so what is known of a name only ever widens."""

    def __init__(
        self, setup: Setup, counts: Iterable[tuple[Die, Reach]], given: Mapping[str, Number]
    ) -> None:
        self._pool, symbols = list(counts), setup.game.symbols
        self._kinds = setup.dice_with(die for die, _ in self._pool)
        self._dice = sum((n.or_zero() for die, n in self._pool), ZERO)
        faces = [face for die in self._kinds for face in die.faces]
        faces += [step.to for step in s.steps_of(s.Turn, setup.steps)]
        self._on_a_die = {n: among(0, *(face.get(n) or 0 for face in faces)) for n in symbols}
        # Each variable, and what each symbol has besides the dice that show it.
        self._held = dict.fromkeys(symbols, ZERO)
        # The names that change from turn to turn of a step that is judged as a whole.
        self._unsteady: set[str] = set()
        # The steps that have rolled their part of the pool, which is counted from the start.
        self._rolled: set[s.RollPool] = set()
        for name, value in (*setup.start.items(), *given.items()):
            # A symbol's total may include dice that will yet be rerolled.
            self._set(name, among(value) - self._on_dice(name))
        self._take(setup.steps, ONE)

    def reach(self, node: Node) -> Reach:
        names = {name: held + self._on_dice(name) for name, held in self._held.items()}
        return reach_of_tree(node, names | dict.fromkeys(self._unsteady, ANYTHING))

    def _on_dice(self, name: str) -> Reach:
        return self._dice * self._on_a_die[name] if name in self._on_a_die else ZERO

    def _set(self, name: str, value: Reach) -> None:
        self._held[name] = self._held[name].either(value) if name in self._held else value

    def _add(self, name: str, amount: Reach) -> None:
        self._held[name] = self._held.get(name, ZERO) + amount.or_zero()

    def _take(self, steps: Sequence[s.Step], turns: Reach) -> None:
        """The steps once, with all that they add counted `turns` times."""
        for step in steps:
            limits.check("these steps")
            match step:
                case s.Times() | s.Until():
                    self._repeat(step, turns)
                    continue
                case s.Spend():
                    self._add(step.price.name, turns * among(-step.price.amount))
                case s.Roll():
                    self._dice += turns * sum((self.reach(n).or_zero() for _, n in step.dice), ZERO)
                case s.RollPool():
                    again = [n.or_zero() for die, n in self._pool if allows(step.kinds, die)]
                    self._dice += turns * sum(again, ZERO) if step in self._rolled else ZERO
                    self._rolled.add(step)
                case s.Explode():
                    self._dice *= self._run(step) if turns == ONE else ANYTHING
                case s.Add():
                    for symbol, count in step.symbols.items():
                        self._add(symbol, turns * among(count))
                case s.Set():
                    self._assign(step, turns)
                case s.Handling() | s.Choose() | s.Optional() | s.When() | s.OwnTable() | s.Named():
                    pass
                case _:
                    assert_never(step)
            self._take(s.inside(step), turns)

    def _repeat(self, step: s.Times | s.Until, turns: Reach) -> None:
        count = step.count if isinstance(step, s.Times) else step.most
        times = self.reach(count.node).or_zero() if count else ANYTHING
        if times.most <= _MOST_TURNS:
            for _ in range(int(times.most)):
                self._take(step.steps, turns)
            return
        steady = self._unsteady
        self._unsteady = steady.union(s.names_given(step.steps), s.names_spent(step.steps))
        if any(s.steps_of(kind, step.steps) for kind in (s.Roll, s.RollPool, s.Explode)):
            self._unsteady.update(self._on_a_die)
        # The steps are taken twice, as a turn can add to what the end of the last turn has set.
        for _ in range(2):
            self._take(step.steps, turns * times)
        self._unsteady = steady

    def _assign(self, step: s.Set, turns: Reach) -> None:
        terms = signed_terms(step.value.node)
        if (1, Name(step.name)) in terms:
            terms.remove((1, Name(step.name)))
            change = sum((among(sign) * self.reach(term) for sign, term in terms), ZERO)
            self._add(step.name, turns * change)
        else:
            # Of several rolls, the one that stands is no larger than all of them together.
            reach = self.reach(step.value.node)
            self._set(step.name, reach * turns.either(ONE) if reach.degree else reach)

    def _run(self, step: s.Explode) -> Reach:
        if step.depth is not None:
            return among(1, step.depth + 1)
        chances = [
            Fraction(sum(face in step.faces for face in die.faces), len(die.faces))
            for die in self._kinds
            if not die.is_deck and allows(step.kinds, die)
        ]
        return run_of_dice(max(chances, default=Fraction(0)))
