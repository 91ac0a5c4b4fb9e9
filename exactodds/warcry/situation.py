"""One fighter's round: who attacks it in what order, and that round as rules for the solver."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from exactodds.core.distribution import Distribution
from exactodds.solver.graph import Graph
from exactodds.warcry.activation import Activation, State, is_down
from exactodds.warcry.attack import Attack
from exactodds.warcry.reactions import NONE, Reaction
from exactodds.warcry.riposte import Riposte


class Attacker(Struct, frozen=True):
    attack: Attack
    # Not reacting, then the reactions that are open against this attack.
    reactions: tuple[Reaction, ...]
    actions: int = 1
    # Whether the attacker must spend an action to close in after a dodge move.
    out_of_reach: bool = True
    wounds: int | None = None
    # The rest is known from a roster only.
    name: str = ""
    full_name: str = ""
    riposte: Riposte | None = None
    is_range_assumed: bool = False

    def attacks_after(self, *, dodge_move: bool) -> int:
        """Inferred: closing in costs an attack, but a lone attack leaves an action to spare."""
        return max(1, self.actions - (dodge_move and self.out_of_reach))


class Situation(Struct, frozen=True):
    attackers: tuple[Attacker, ...]
    wounds: int | None = None
    # How many more times the fighter may react this round.
    most_reactions: int = 1
    # Whether the fighter's next reaction takes its last action.
    on_last_action: bool = False
    # Why the fighter may not react, if it may not.
    barred: str = ""
    target: str = ""
    notes: tuple[str, ...] = ()
    # The rosters, which saving the verdict must not replace.
    files: tuple[Path, ...] = ()

    @property
    def first(self) -> Attacker:
        return self.attackers[0]

    @property
    def start(self) -> State:
        return State(self.first.actions)

    @property
    def is_one_attack(self) -> bool:
        return len(self.attackers) == 1 == self.attackers[0].actions

    @property
    def options(self) -> tuple[Reaction, ...]:
        """The ways to meet the first attack."""
        return self.first.reactions if self.most_reactions else (NONE,)

    @property
    def reactions(self) -> tuple[Reaction, ...]:
        """The ways to meet any attack of the round."""
        if not self.most_reactions:
            return (NONE,)
        return tuple(dict.fromkeys(r for attacker in self.attackers for r in attacker.reactions))

    @property
    def titles(self) -> dict[str, str]:
        return {reaction.name: reaction.title for reaction in self.reactions}

    def graph(self) -> Graph:
        return Graph(self.start, _Round(self).choices)


class _Round:
    """Each attacker's activation in turn, until the fighter is down."""

    def __init__(self, situation: Situation) -> None:
        self._attackers, self._wounds = situation.attackers, situation.wounds
        self._activations = [
            Activation(
                attacker.attack,
                attacker.reactions if situation.most_reactions else (NONE,),
                wounds=situation.wounds,
                out_of_reach=attacker.out_of_reach,
                attacker_wounds=attacker.wounds,
                most_reactions=situation.most_reactions,
            )
            for attacker in situation.attackers
        ]

    def choices(self, state: State) -> Mapping[str, Distribution]:
        choices = self._activations[state.turn].choices(state)
        if state.turn == len(self._attackers) - 1:
            return choices
        return {name: after.map(self._handed_on) for name, after in choices.items()}

    def _handed_on(self, state: State) -> State:
        if state.attacks_left or is_down(state.taken, self._wounds):
            return state
        turn = state.turn + 1
        attacks = self._attackers[turn].attacks_after(dodge_move=state.moved)
        return state._replace(attacks_left=attacks, dealt_this_turn=0, turn=turn)
