"""An attacker's whole activation, as rules for the solver."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from exactodds.core.distribution import Distribution
from exactodds.warcry.attack import Attack
from exactodds.warcry.reactions import NONE, Reaction, effect_of

MOST_ACTIONS = 4


class State(NamedTuple):
    # The attacks left to the attacker whose turn it is; 0 once play is over.
    attacks_left: int
    taken: int = 0
    # How many reactions the fighter has made.
    reacted: int = 0
    moved: bool = False
    # Damage dealt back to all the attackers, and to the one whose turn it is.
    dealt: int = 0
    dealt_this_turn: int = 0
    attacker_down: bool = False
    # Whose turn it is, counted from 0.
    turn: int = 0


class Activation:
    """`reactions` starts with not reacting, which so wins a tie: no action is spent for nothing."""

    def __init__(
        self,
        attack: Attack,
        reactions: Sequence[Reaction],
        *,
        wounds: int | None,
        out_of_reach: bool,
        attacker_wounds: int | None = None,
        most_reactions: int = 1,
    ) -> None:
        self._effects = {reaction: effect_of(reaction, attack) for reaction in reactions}
        self._wounds, self._attacker_wounds = wounds, attacker_wounds
        self._out_of_reach, self._most_reactions = out_of_reach, most_reactions

    def choices(self, state: State) -> Mapping[str, Distribution]:
        """The ways to meet the next attack action."""
        if not state.attacks_left:
            return {}
        open_to_it = self._effects if state.reacted < self._most_reactions else [NONE]
        return {
            reaction.name: self._effects[reaction].map(partial(self._after, state, reaction))
            for reaction in open_to_it
        }

    def _after(self, state: State, reaction: Reaction, effect: tuple[int, int]) -> State:
        damage, dealt = effect
        taken, moves = state.taken + damage, reaction.moves_if_unhurt and not damage
        # After a dodge move, an attacker that is out of reach spends an action to close in.
        left = state.attacks_left - (2 if moves and self._out_of_reach else 1)
        fells = is_down(state.dealt_this_turn + dealt, self._attacker_wounds)
        return State(
            0 if left < 0 or fells or is_down(taken, self._wounds) else left,
            taken,
            state.reacted + (reaction != NONE),
            state.moved or moves,
            state.dealt + dealt,
            state.dealt_this_turn + dealt,
            state.attacker_down or fells,
            state.turn,
        )


def is_down(damage: int, wounds: int | None) -> bool:
    return wounds is not None and damage >= wounds
