"""The ways to reach one state of a tally, for every number of dice left, in one integer.

A series has a slot of so many bits for each number of dice left, which holds the ways times the
factorial of that number. Then k dice show a face of weight w in w^k / k! ways however many were
left, so every slot is dealt at once: move down one slot, multiply by w, divide by k, and repeat.

For 2d6, with slots of two decimal digits, the start is 02 00 00: one way, times 2!, with two dice
left. One six gives 02 00, which is two ways with one die left, and two sixes give 01.

Cards need no factorials, as k of c copies fall in C(c, k) ways. With several stocks the slots are
a grid. Its rows count what is left of the largest, and the empty rows at the bottom are left out.
"""

from collections.abc import Iterator, Sequence
from math import comb, factorial, prod
from typing import TypeAlias

from exactodds import limits
from exactodds.mechanics.stocks import WHAT, Stock

# The number of rows left out, and the slots.
Series: TypeAlias = tuple[int, int]
# How many dice of each pool show a face.
Counts: TypeAlias = tuple[int, ...]

# Work on a series of more bits than this is slow enough to look at the clock after each step.
_LONG = 50_000


class Grid:
    """Where the slots of a series lie, for these stocks. All sizes are in bits."""

    def __init__(self, stocks: Sequence[Stock], ways_bits: int) -> None:
        self.stocks = stocks
        # n! is at most ((n + 1) / 2)^n.
        factorials = sum(s.size * (s.size // 2).bit_length() for s in stocks if not s.is_cards)
        self._slot_bytes = (ways_bits + factorials) // 8 + 1
        self._strides = [8 * self._slot_bytes]
        for stock in stocks:
            self._strides.append(self._strides[-1] * (stock.size + 1))
        self.row, self._length = self._strides[max(len(stocks) - 1, 0)], self._strides[-1]
        # A series, its next term and the masks are all held at once.
        limits.check(WHAT, memory=self._length // 8 * (2 + 2 * len(stocks)))
        self._is_long = self._length > _LONG
        self._masks: dict[tuple[tuple[int, ...], int], int] = {}
        self._places: dict[int, tuple[tuple[int, ...], int]] = {}

    def fits(self, stocks: Sequence[Stock]) -> bool:
        return [stock.kinds for stock in stocks] == [stock.kinds for stock in self.stocks]

    def ways(self, series: Series) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each number of dice left in each stock that is possible, and in how many ways."""
        bottom, slots = series
        width = self._slot_bytes
        data = slots.to_bytes(slots.bit_length() // 8 + 1, "little")
        for start in range(0, len(data), width):
            if value := int.from_bytes(data[start : start + width], "little"):
                left, factorials = self._place(bottom * self.row + 8 * start)
                yield left, value // factorials

    def _place(self, position: int) -> tuple[tuple[int, ...], int]:
        if self._is_long:
            limits.check(WHAT)
        if position not in self._places:
            pairs = zip(self.stocks, self._strides, strict=False)
            left = tuple([position // stride % (stock.size + 1) for stock, stride in pairs])
            self._places[position] = left, self._factorials(left)
        return self._places[position]

    def _factorials(self, left: Sequence[int]) -> int:
        return prod(
            [factorial(n) for n, s in zip(left, self.stocks, strict=True) if not s.is_cards]
        )

    def moved_from(
        self, old: "Grid", series: Series, moves: dict[Counts, tuple[int, int]]
    ) -> Series:
        """A series of the grid before. `moves` remembers where each slot goes, and its scale."""
        values: dict[int, int] = {}
        for left, ways in old.ways(series):
            if left not in moves:
                moves[left] = self._move(old, left)
            position, scale = moves[left]
            values[position] = values.get(position, 0) + ways * scale
        bottom = min(values) // self.row
        positions = range(bottom * self.row, max(values) + 1, self._strides[0])
        data = [values.get(each, 0).to_bytes(self._slot_bytes, "little") for each in positions]
        return bottom, int.from_bytes(b"".join(data), "little")

    def _move(self, old: "Grid", old_left: Counts) -> tuple[int, int]:
        # What is left of an old stock is all put down to its first kind.
        before = {
            kind: (n if kind is stock.kinds[0] else 0, unit)
            for stock, n in zip(old.stocks, old_left, strict=True)
            for kind, unit in zip(stock.kinds, stock.units, strict=True)
        }
        left, scale = [0] * len(self.stocks), 1
        for place, stock in enumerate(self.stocks):
            for kind, unit in zip(stock.kinds, stock.units, strict=True):
                n, old_unit = before.get(kind, (kind.size, 1))
                left[place] += n
                scale *= (unit // old_unit) ** n
        position = sum([n * stride for n, stride in zip(left, self._strides, strict=False)])
        return position, scale * self._factorials(left)

    def _at_most(self, places: tuple[int, ...], left: int) -> int:
        """A mask of the slots in which the stocks in these places have at most so many left."""
        if (places, left) not in self._masks:
            limits.check(WHAT, memory=self._length // 8 * (len(self._masks) + 4))
            # By the most that may be left, the mask of the stocks so far.
            blocks = [b"\xff" * self._slot_bytes] * (left + 1)
            for place, stock in enumerate(self.stocks):
                whole = self._strides[place + 1] // 8
                least = left - sum([self.stocks[p].size for p in places if p > place])
                blocks = [
                    b""
                    if most < least
                    else b"".join(blocks[most::-1][: stock.size + 1]).ljust(whole, b"\0")
                    if place in places
                    else blocks[most] * (stock.size + 1)
                    for most in range(left + 1)
                ]
            self._masks[places, left] = int.from_bytes(blocks[left], "little")
        return self._masks[places, left]

    def deal_smaller(self, place: int, before: dict[Counts, int]) -> dict[Counts, int]:
        """Give the face to every possible number of one stock that lies within the rows."""
        stock = self.stocks[place]
        pool, stride, most_left = stock.pool, self._strides[place], stock.most_left()
        # A slot with none left would otherwise slide into the top of its neighbour.
        unwrapped = self._at_most((place,), stock.size - 1)
        possible = self._at_most((place,), most_left) if most_left < stock.size else 0
        after: dict[Counts, int] = {}
        for counts, slots in before.items():
            copies = stock.weight - (counts[stock.deal] if stock.deal else 0)
            for k in range(stock.most_shown() + 1):
                if k:
                    weight = copies - k + 1 if stock.is_cards else stock.weight
                    slots = (slots >> stride & unwrapped) * weight // k
                    if not slots:
                        break
                if term := slots & possible if possible else slots:
                    more = (*counts[:pool], counts[pool] + k, *counts[pool + 1 :])
                    if deal := stock.deal:
                        more = (*more[:deal], more[deal] + k, *more[deal + 1 :])
                    after[more] = after[more] + term if more in after else term
                if self._is_long:
                    limits.check(WHAT, memory=len(after) * slots.bit_length() // 7)
        return after

    def dealer(self) -> "Dealer":
        possible = -1
        for deal in {stock.deal for stock in self.stocks} - {None}:
            places = tuple([p for p, stock in enumerate(self.stocks) if stock.deal == deal])
            rest = self.stocks[places[0]].rest
            if sum([self.stocks[place].size for place in places]) > rest:
                possible &= self._at_most(places, rest)
        return Dealer(self.stocks[-1], self.row, self._is_long, possible)


class Dealer:
    """Gives one face to every possible number of the largest stock."""

    def __init__(self, stock: Stock, row: int, is_long: bool, possible: int) -> None:
        self._possible = possible
        self._stock, self._row, self._is_long = stock, row, is_long
        self._most_shown, self._most_left = stock.most_shown(), stock.most_left()
        self._weight, self._is_cards = stock.weight, stock.is_cards
        self._runs_out = self._most_left < stock.size or possible != -1

    def deal(self, bottom: int, slots: int, gone: int) -> Iterator[tuple[int, int, int]]:
        """Each number that can show the face, and the series that it leaves."""
        row, weight, is_cards = self._row, self._weight - gone, self._is_cards
        k = 0
        if bottom > self._most_left:
            k, bottom = bottom - self._most_left, self._most_left
            slots = slots * comb(weight, k) if is_cards else slots * weight**k // factorial(k)
        while slots:
            if not self._runs_out:
                yield k, bottom, slots
            elif possible := (
                slots
                & (1 << row * (self._most_left + 1 - bottom)) - 1
                & self._possible >> row * bottom
            ):
                yield k, bottom, possible
            if k == self._most_shown:
                return
            if bottom:
                bottom -= 1
            else:
                slots >>= row
            if is_cards:
                slots *= weight - k
            elif weight > 1:
                slots *= weight
            k += 1
            if k > 1:
                slots //= k
            if self._is_long:
                limits.check(WHAT)
