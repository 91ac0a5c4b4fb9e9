"""Integer polynomials, in which a die's weights are the coefficients.

A small one is quicker packed into one integer, with a slot for each coefficient. In base ten a d3
is 111, and 111 * 111 = 12321 has the weights of 2d3.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from struct import pack, unpack
from typing import TypeAlias, cast

from exactodds import limits
from exactodds.core import backend

# One kind of die: its ascending exponents from 0, their weights, and how many are rolled.
Factor: TypeAlias = tuple[Sequence[int], Sequence[int], int]

# Past so many bits, flint multiplies more quickly than Python.
_PACKED_BITS = 16_000
# The slots that `struct` can read, by their bits.
_WORDS = {16: "H", 32: "I", 64: "Q"}


def slot_bits(bits: int) -> int:
    """The width of a slot for coefficients of so many bits."""
    return 16 if bits <= 16 else 32 if bits <= 32 else 64 if bits <= 64 else -(-bits // 8) * 8


def packed_one(bits: int) -> int:
    """1, in the kind of integer that is quickest for packed polynomials of so many bits."""
    return 1 if bits <= _PACKED_BITS else cast(int, backend.Integer(1))


def _packed(exponents: Sequence[int], weights: Sequence[int], width: int) -> int:
    if width in _WORDS:
        dense = weights if len(weights) > exponents[-1] else _dense(exponents, weights)
        return int.from_bytes(pack(f"<{len(dense)}{_WORDS[width]}", *dense), "little")
    total = 0
    for exponent, weight in zip(exponents, weights, strict=True):
        total += weight << exponent * width
    return total


def unpacked(poly: int, width: int) -> list[int]:
    """The coefficients of a packed polynomial, none of which is negative."""
    length, size = -(-poly.bit_length() // width), width // 8
    data = int(poly).to_bytes(length * size, "little")
    if width in _WORDS:
        return list(unpack(f"<{length}{_WORDS[width]}", data))
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def coefficients(poly: backend.Poly) -> list[int]:
    return list(map(int, poly.coeffs()))


def spread(exponents: Sequence[int], weights: Sequence[int]) -> backend.Poly:
    """The polynomial with these terms; exponents may repeat and come in any order."""
    return backend.Poly(_dense(exponents, weights))


def _dense(exponents: Sequence[int], weights: Sequence[int]) -> list[int]:
    dense = [0] * (max(exponents, default=-1) + 1)
    for exponent, weight in zip(exponents, weights, strict=True):
        dense[exponent] += weight
    return dense


def product_cost(length: int, bits: int) -> tuple[int, int]:
    """Nanoseconds and bytes for flint to multiply out a polynomial of this size."""
    size = length * bits
    return length * 600 + size * size.bit_length() // 8, length * 200 + size * 5 // 4


def fair_cost(length: int, bits: int) -> tuple[int, int]:
    """Nanoseconds and bytes for `fair_power`, which holds only half of its answer."""
    return length * (400 + bits // 3), length * (150 + bits // 16)


def check_product(what: str, length: int, bits: int, times: int = 1) -> None:
    time, memory = product_cost(length, bits)
    limits.check(what, time=time * times, memory=memory)
    backend.check(time * times)


def fair_power(sides: int, count: int) -> list[int]:
    """The coefficients of (1 + x + ... + x^(sides-1))^count.

    Differentiating ((1 - x^s) / (1 - x))^n gives a recurrence of three terms, whatever the number
    of sides. Only half are worked out: for 2d3, 1 2 3 is mirrored to 1 2 3 2 1.
    """
    last = (sides - 1) * count
    terms = [0] * sides + [1]
    near, far = 1 - sides - sides * count, last + sides
    term = 1
    for k in range(last // 2):
        term = ((k + count) * term + (k + near) * terms[k + 1] + (far - k) * terms[k]) // (k + 1)
        terms.append(term)
    half = terms[sides:]
    return half + half[: (last + 1) // 2][::-1]


def few_faces_cost(length: int, bits: int, faces: int) -> tuple[int, int]:
    """Nanoseconds and bytes for `few_faces_power`."""
    return length * faces * (250 + bits // 8), length * (150 + bits // 8)


def few_faces_power(factor: Factor) -> list[int]:
    """J. C. P. Miller's recurrence, from g * (g^n)' = n * g' * g^n.

    A term takes a step for each face, but no memory is needed beyond the answer. For (1 + x)^4
    each term is (5 - k) / k times the one before: 1, 4, 6, 4, 1.
    """
    exponents, weights, count = factor
    others = list(zip(exponents[1:], weights[1:], strict=True))
    degree, first = exponents[-1], weights[0]
    terms = [0] * degree + [first**count]
    for k in range(1, degree * count + 1):
        total = 0
        for exponent, weight in others:
            total += weight * ((count + 1) * exponent - k) * terms[-exponent]
        terms.append(total // (k * first))
    return terms[degree:]


def is_small(length: int, bits: int) -> bool:
    """Whether `packed_product` is quicker than `dense_product`."""
    return bits <= 64 and length * slot_bits(bits) <= _PACKED_BITS


def packed_product(factors: Sequence[Factor]) -> list[int]:
    """The coefficients of a product that `is_small`."""
    total = product = 1
    for _, weights, count in factors:
        total *= sum(weights) ** count
    width = slot_bits(total.bit_length())
    for exponents, weights, count in factors:
        product *= _packed(exponents, weights, width) ** count
    return unpacked(product, width)


def shifted_product(factors: Sequence[Factor], length: int) -> list[int]:
    """The coefficients of a product, a die at a time: each face adds a shifted copy of the rest."""
    width = slot_bits(prod([sum(weights) ** count for _, weights, count in factors]).bit_length())
    product = packed_one(length * width)
    for exponents, weights, count in sorted(factors, key=lambda factor: factor[0][-1]):
        for _ in range(count):
            multiples = {weight: product * weight for weight in set(weights) - {1}} | {1: product}
            product = multiples[weights[0]]
            for exponent, weight in zip(exponents[1:], weights[1:], strict=True):
                product += multiples[weight] << exponent * width
    return unpacked(product, width)


def dense_product(factors: Sequence[Factor]) -> list[int]:
    """The coefficients of a product that has passed `check_product`."""
    polys = [
        backend.Poly(_dense(exponents, weights)) ** count for exponents, weights, count in factors
    ]
    # Pairing keeps the operands of like size, which is what makes the product quasi-linear.
    while len(polys) > 1:
        polys = [prod(polys[i + 1 : i + 2], start=polys[i]) for i in range(0, len(polys), 2)]
    return coefficients(polys[0])


def sum_over_thresholds(die: Factor, outers: Iterable[Sequence[int]], total: int) -> list[int]:
    """The sum over a die's exponents t of x^(count * t) * outer(A), whose weights make `total`.

    A is the polynomial of the faces above t, measured from t. Each outer's highest term is first.
    """
    exponents, weights, count = die
    width = slot_bits(total.bit_length())
    if count * exponents[-1] * width <= _PACKED_BITS:
        faces, sums = _packed(exponents, weights, width), 0
        for exponent, weight, outer in zip(exponents, weights, outers, strict=True):
            above, value = (faces >> exponent * width) - weight, 0
            for term in outer:
                value = value * above + term
            sums += value << count * exponent * width
        return unpacked(sums, width)
    whole, found = spread(exponents, weights), backend.Poly()
    for exponent, weight, outer in zip(exponents, weights, outers, strict=True):
        composed = backend.Poly(list(reversed(outer)))(whole.right_shift(exponent) - weight)
        found += composed.left_shift(count * exponent)
    return coefficients(found)


def sparse_product(factors: Sequence[Factor]) -> tuple[list[int], list[int]]:
    """Exponents and weights of a product in which most exponents do not occur."""
    ring = backend.ring(1)
    product = ring.from_dict({(0,): 1})
    for exponents, weights, count in factors:
        terms: dict[tuple[int, ...], int] = {
            (exponent,): weight for exponent, weight in zip(exponents, weights, strict=True)
        }
        product *= ring.from_dict(terms) ** count
    return [int(e) for (e,) in product.monoms()][::-1], list(map(int, product.coeffs()))[::-1]
