"""Giving one face of a tally to every possible number of dice, from every state."""

from collections.abc import Callable, Iterator
from math import comb, factorial
from typing import Any, TypeAlias

from exactodds import limits
from exactodds.core.convolution import multisets
from exactodds.errors import ExactOddsError
from exactodds.mechanics.series import Grid
from exactodds.mechanics.stocks import WHAT, Stock

# The slots of each state's series; or for the states that have any, the rows left out.
States: TypeAlias = dict[Any, int]
# How many of each pool, and then of each shared deal, show a face.
Counts: TypeAlias = tuple[int, ...]
# The pools' counts; and the shift, mask and factor that give them to a series.
_Move: TypeAlias = tuple[Counts, int, int, int]

STATE_BYTES = 500
# With a series of more bits than this, every term looks at the clock.
_SLOW_BITS = 50_000


class Dealer:
    """Deals the faces of one grid.

    Short series are dealt from a table of every move, which most faces share. For long series the
    table and its factors would be huge, so each term is worked out from the one before.
    """

    def __init__(self, step: Callable[..., Any], grid: Grid, pools: int) -> None:
        self._step, self._grid, self._pools = step, grid, pools
        self._cards = sum([stock.size for stock in grid.stocks if stock.is_cards])
        self._table_key: object = None
        self._table: tuple[list[_Move], int] = [], 1

    def deal(
        self, turn: int, face: object, certain: Counts, states: States, bottoms: States
    ) -> tuple[States, States]:
        """The states after a face, which `certain` dice show besides those of the stocks."""
        key: list[object] = [certain]
        for stock in self._grid.stocks:
            stock.advance(turn)
            key += stock.weight, min(stock.rest, self._cards if stock.is_cards else 1)
        if self._grid.is_long:
            return self._term_by_term(face, certain, states, bottoms)
        if key != self._table_key:
            self._table_key, self._table = key, self._moves(certain)
        return self._by_table(face, states), {}

    def _moves(self, certain: Counts) -> tuple[list[_Move], int]:
        """The moves, by rising shift, and a divisor that makes all their factors whole."""
        grid, divisor = self._grid, 1
        moves = [(certain, 0, grid.possible() & (1 << grid.length) - 1, 1)]
        for place, stock in enumerate(grid.stocks):
            stride, most_shown, most_left = (
                grid.strides[place],
                stock.most_shown(),
                stock.most_left(),
            )
            scale = 1 if stock.is_cards else factorial(most_shown)
            divisor *= scale
            before, moves = moves, []
            for k in range(most_shown + 1):
                # The mask also stops a slot with too few left from sliding into its neighbour.
                own = grid.at_most(place, min(most_left, stock.size - k))
                ways = 1 if stock.is_cards else stock.weight**k * scale // factorial(k)
                for counts, shift, mask, factor in before:
                    if stock.is_cards:
                        ways = comb(_unseen(stock, counts), k)
                    if ways:
                        more = _with(counts, stock, k)
                        moves.append((more, shift + k * stride, mask & own, factor * ways))
        if len(certain) > self._pools:
            moves = [(move[0][: self._pools], *move[1:]) for move in moves]
        return moves, divisor

    def _by_table(self, face: object, states: States) -> States:
        step, (moves, divisor), is_alone = self._step, self._table, self._pools == 1
        # Each series is in a list of its own, so that adding to it hashes the state only once.
        after: dict[Any, list[int]] = {}
        checked = 100
        with limits.Loop(WHAT, states.items()) as turns:
            for state, slots in turns:
                top = slots.bit_length()
                for counts, shift, mask, factor in moves:
                    if shift >= top:
                        break
                    if term := slots >> shift & mask:
                        # A call without a star takes half the time.
                        new = (
                            step(state, face, counts[0]) if is_alone else step(state, face, *counts)
                        )
                        try:
                            held = after.get(new)
                        except TypeError:
                            raise not_a_state(new) from None
                        if held:
                            held[0] += term * factor
                        else:
                            after[new] = [term * factor]
                if len(after) > checked:
                    checked = len(after) + 100
                    limits.check(WHAT, memory=len(after) * (STATE_BYTES + top // 4))
        return {state: held[0] // divisor for state, held in after.items()}

    def _term_by_term(
        self, face: object, certain: Counts, states: States, bottoms: States
    ) -> tuple[States, States]:
        grid, step = self._grid, self._step
        row, largest, possible = grid.row, grid.stocks[-1], grid.possible()
        if largest.most_left() < largest.size:
            possible &= (1 << row * (largest.most_left() + 1)) - 1
        hands = [stock for stock in grid.stocks[:-1] if stock.deal == largest.deal]
        if largest.deal and hands:
            # Each way to share the face among the smaller hands of a deal holds a row or more.
            shares = multisets(len(hands) + 1, min(hands[0].most_shown(), hands[0].rest))
            limits.check(WHAT, memory=shares * row // 8)
        after: States = {}
        lowest: States = {}
        latest = 0
        with limits.Loop(WHAT, states.items()) as turns:
            for state, old_slots in turns:
                partly = {certain: old_slots}
                for place in range(len(grid.stocks) - 1):
                    partly = self._of_smaller(place, partly)
                for others, part in partly.items():
                    counts = list(others[: self._pools])
                    for k, bottom, slots in self._of_largest(others, bottoms.get(state, 0), part):
                        if possible != -1 and not (slots := slots & possible >> row * bottom):
                            continue
                        counts[largest.pool] = others[largest.pool] + k
                        new = step(state, face, *counts)
                        try:
                            held = lowest.setdefault(new, bottom)
                        except TypeError:
                            raise not_a_state(new) from None
                        if bottom < held:
                            after[new] <<= row * (held - bottom)
                            lowest[new] = bottom
                        elif bottom > held:
                            slots <<= row * (bottom - held)
                        latest = after[new] = after[new] + slots if new in after else slots
                    # The series in hand stand for all, as measuring each would cost too much.
                    bits = old_slots.bit_length() + latest.bit_length()
                    limits.check(WHAT, memory=len(after) * (STATE_BYTES + bits // 7))
        return after, lowest

    def _of_smaller(self, place: int, before: dict[Counts, int]) -> dict[Counts, int]:
        """Give the face to every possible number of one stock that lies within the rows."""
        grid = self._grid
        stock, stride = grid.stocks[place], grid.strides[place]
        # A slot with none left would otherwise slide into the top of its neighbour.
        unwrapped = grid.at_most(place, stock.size - 1)
        possible = grid.at_most(place, stock.most_left()) if stock.most_left() < stock.size else 0
        after: dict[Counts, int] = {}
        for counts, slots in before.items():
            weight = _unseen(stock, counts)
            for k in range(stock.most_shown() + 1):
                if k:
                    slots = (slots >> stride & unwrapped) * weight // k
                    weight -= stock.is_cards
                    if not slots:
                        break
                if term := slots & possible if possible else slots:
                    more = _with(counts, stock, k)
                    after[more] = after[more] + term if more in after else term
                limits.check(WHAT, memory=len(after) * slots.bit_length() // 7)
        return after

    def _of_largest(
        self, counts: Counts, bottom: int, slots: int
    ) -> Iterator[tuple[int, int, int]]:
        """Each number of the largest stock that can show the face, and the series that is left."""
        stock, row = self._grid.stocks[-1], self._grid.row
        weight, most_shown = _unseen(stock, counts), stock.most_shown()
        if k := max(0, bottom - stock.most_left()):
            slots = slots * comb(weight, k) if stock.is_cards else slots * weight**k // factorial(k)
            bottom -= k
        while slots:
            yield k, bottom, slots
            if k == most_shown:
                return
            if bottom:
                bottom -= 1
            else:
                slots >>= row
            if stock.is_cards:
                slots *= weight - k
            elif weight > 1:
                slots *= weight
            k += 1
            if k > 1:
                slots //= k
            if slots.bit_length() > _SLOW_BITS:
                limits.check(WHAT)


def _unseen(stock: Stock, counts: Counts) -> int:
    """The face's weight, less the copies that other hands of the deal have taken."""
    return stock.weight - counts[stock.deal] if stock.deal else stock.weight


def _with(counts: Counts, stock: Stock, shown: int) -> Counts:
    more = list(counts)
    more[stock.pool] += shown
    if stock.deal:
        more[stock.deal] += shown
    return tuple(more)


def not_a_state(value: object) -> ExactOddsError:
    return ExactOddsError(
        f"This {type(value).__name__} cannot be a state, as it can change.",
        "Use numbers, Symbols, tuples or frozensets.",
    )
