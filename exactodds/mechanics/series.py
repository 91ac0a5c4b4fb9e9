"""The ways to reach one state of a tally, for every number of dice left, in one integer.

A series has a slot of so many bits for each number of dice left, which holds the ways times the
factorial of that number. Then k dice show a face of weight w in w^k / k! ways however many were
left, so every slot is dealt at once: move down one slot, multiply by w, divide by k, and repeat.

For 2d6, with slots of two decimal digits, the start is 02 00 00: one way, times 2!, with two dice
left. One six gives 02 00, which is two ways with one die left, and two sixes give 01.

Cards need no factorials, as k of c copies fall in C(c, k) ways. With several stocks the slots are
a grid, whose rows count what is left of the largest. A long series omits its empty bottom rows.
"""

from collections.abc import Sequence
from math import factorial
from operator import attrgetter, lshift
from typing import TypeAlias

from exactodds import limits
from exactodds.core.convolution import weight_bits
from exactodds.mechanics.stocks import WHAT, Kind, Stock, ways_to_fall

# The number of rows left out, and the slots.
Series: TypeAlias = tuple[int, int]

# Past so many bits in a series, or in a slot, arithmetic costs more than the Python around it.
_LONG, _WIDE = 20_000, 200


class Grid:
    """Where the slots of a series lie, from one turn until the stocks change. Sizes are in bits."""

    def __init__(self, groups: Sequence[Sequence[Kind]], turn: int, ways_bits: int) -> None:
        self.stocks = sorted([Stock(kinds, turn) for kinds in groups], key=attrgetter("size"))
        for stock in self.stocks:
            # With L of n dice left, a slot holds at most n^L * total^(n - L), as C(n, L) * L! is
            # at most n^L. So each die multiplies it by at most its total, or n in its own units.
            for kind, unit in stock.units.items():
                if not kind.is_cards and (most := stock.size * unit) > kind.total:
                    ways_bits += weight_bits(most, kind.size) - weight_bits(kind.total, kind.size)
        self._slot_bytes = ways_bits // 8 + 1
        self.strides = [8 * self._slot_bytes]
        for stock in self.stocks:
            self.strides.append(self.strides[-1] * (stock.size + 1))
            # A series, its next term and the masks are all held at once.
            limits.check(WHAT, memory=self.strides[-1] // 8 * (2 + 2 * len(groups)))
        self.row, self.length = self.strides[max(len(groups) - 1, 0)], self.strides[-1]
        self.is_long = bool(groups) and (self.length > _LONG or ways_bits > _WIDE)
        self._masks: dict[tuple[int, int], int] = {}
        self._moves: dict[int, tuple[int, int, int]] = {}

    def _filled(self, series: Series) -> list[tuple[int, int]]:
        """The position and value of each slot that is not empty."""
        bottom, slots = series
        width, base = self._slot_bytes, bottom * self.row
        data = slots.to_bytes(slots.bit_length() // 8 + 1, "little")
        return [
            (base + 8 * start, value)
            for start in range(0, len(data), width)
            if (value := int.from_bytes(data[start : start + width], "little"))
        ]

    def _left_at(self, position: int) -> tuple[list[int], int]:
        """How many of each stock a slot has left, and the factorials that its value includes."""
        if self.is_long:
            limits.check(WHAT)
        left, factorials = [], 1
        for stock, stride in zip(self.stocks, self.strides, strict=False):
            left.append(position // stride % (stock.size + 1))
            factorials *= 1 if stock.is_cards else factorial(left[-1])
        return left, factorials

    def ways_to_finish(self, series: Series, known: dict[int, tuple[int, int]]) -> int:
        """The ways to reach a series and then show later faces. `known` lasts for one turn."""
        total = 0
        for position, value in self._filled(series):
            if position not in known:
                left, factorials = self._left_at(position)
                lots = zip(self.stocks, map(attrgetter("rest"), self.stocks), left, strict=True)
                known[position] = factorials, ways_to_fall(lots)
            factorials, ways = known[position]
            total += value // factorials * ways
        return total

    def start(self) -> Series:
        """The series before any face is dealt."""
        position, scale = self._placed({})
        bottom = position // self.row if self.is_long else 0
        return bottom, scale << position - bottom * self.row

    def moved_from(self, old: "Grid", series: Series) -> Series:
        """A series of the grid before this one, laid out afresh."""
        values: dict[int, int] = {}
        for old_position, value in old._filled(series):
            if old_position not in self._moves:
                left, factorials = old._left_at(old_position)
                before = {}
                for stock, n in zip(old.stocks, left, strict=True):
                    for kind, unit in stock.units.items():
                        # What is left of an old stock is all put down to its first kind.
                        before[kind], n = (n, unit), 0
                self._moves[old_position] = factorials, *self._placed(before)
            factorials, position, scale = self._moves[old_position]
            values[position] = values.get(position, 0) + value // factorials * scale
        if not self.is_long:
            return 0, sum(map(lshift, values.values(), values))
        bottom = min(values) // self.row
        positions = range(bottom * self.row, max(values) + 1, self.strides[0])
        data = [values.get(each, 0).to_bytes(self._slot_bytes, "little") for each in positions]
        return bottom, int.from_bytes(b"".join(data), "little")

    def _placed(self, before: dict[Kind, tuple[int, int]]) -> tuple[int, int]:
        """A slot's position and scale, from the number left and old unit of each kind begun."""
        position, scale = 0, 1
        for stock, stride in zip(self.stocks, self.strides, strict=False):
            left = 0
            for kind, unit in stock.units.items():
                n, old_unit = before.get(kind, (kind.size, 1))
                left += n
                scale *= (unit // old_unit) ** n
            position += left * stride
            scale *= 1 if stock.is_cards else factorial(left)
        return position, scale

    def possible(self) -> int:
        """A mask of the slots in which the later faces can fill the hands of each deal."""
        mask = -1
        for deal in set(map(attrgetter("deal"), self.stocks)) - {0}:
            places = tuple([p for p, stock in enumerate(self.stocks) if stock.deal == deal])
            rest = self.stocks[places[0]].rest
            if sum([self.stocks[place].size for place in places]) > rest:
                mask &= self._at_most_in_all(places, rest)
        return mask

    def at_most(self, place: int, left: int) -> int:
        """A mask of the slots in which one stock has at most so many left."""
        if (place, left) not in self._masks:
            stride, period = self.strides[place] // 8, self.strides[place + 1] // 8
            block = (b"\xff" * (stride * (left + 1))).ljust(period, b"\0")
            self._masks[place, left] = int.from_bytes(
                block * (self.length // 8 // period), "little"
            )
        return self._masks[place, left]

    def _at_most_in_all(self, places: Sequence[int], left: int) -> int:
        # By the most that may be left of the stocks so far, the mask of those stocks.
        blocks = dict.fromkeys(range(left + 1), b"\xff" * self._slot_bytes)
        for place, stock in enumerate(self.stocks):
            least = max(0, left - sum([self.stocks[p].size for p in places if p > place]))
            empty, step = bytes(self.strides[place] // 8), place in places
            blocks = {
                most: b"".join([blocks.get(most - n * step, empty) for n in range(stock.size + 1)])
                for most in range(least, left + 1)
            }
        return int.from_bytes(blocks[left], "little")
