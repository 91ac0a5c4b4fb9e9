"""Sums of dice. Most are so small that choosing a method would take longer than the sum."""

from struct import pack, unpack

from exactodds.core.convolution import on_lattice
from exactodds.core.distribution import Distribution, add_up, from_table, table_of

# Beyond so many totals, flint multiplies more quickly than Python.
_MOST_TOTALS = 250
_WORD_BITS = 64


def shifted(die: Distribution, shift: int) -> Distribution:
    faces, weights = table_of(die)
    if type(faces) is range:
        moved = range(faces.start + shift, faces.stop + shift, faces.step)
        return from_table(moved, weights, die.total)
    return from_table([face + shift for face in faces], weights, die.total)


def added(*terms: tuple[Distribution, int]) -> Distribution:
    """The sum of so many rolls of each die.

    A die's weights are the digits of one integer, in a base that no weight of the sum can reach.
    In base ten a d3 is 111, and 111 * 111 = 12321 has the weights of 2d3.
    """
    lowest, size, total = 0, 1, 1
    tables = []
    for die, count in terms:
        faces, weights = table_of(die)
        lowest += faces[0] * count
        size += (faces[-1] - faces[0]) * count
        if size > _MOST_TOTALS or count >= _WORD_BITS or die.total >> _WORD_BITS:
            return add_up(terms)
        total *= die.total**count
        tables.append((faces, weights, count))
    if total >> _WORD_BITS:
        return add_up(terms)
    digit, width = ("Q", 8) if total >> 32 else ("I", 4) if total >> 16 else ("H", 2)
    product = 1
    for faces, weights, count in tables:
        first = faces[0]
        length = faces[-1] - first + 1
        if length > len(weights):
            spread = [0] * length
            for face, weight in zip(faces, weights, strict=True):
                spread[face - first] = weight
            weights = spread
        product *= int.from_bytes(pack(f"<{length}{digit}", *weights), "little") ** count
    ways = unpack(f"<{size}{digit}", product.to_bytes(size * width, "little"))
    if 0 in ways:
        return from_table(*on_lattice(lowest, 1, ways), total)
    return from_table(range(lowest, lowest + size), ways, total)
