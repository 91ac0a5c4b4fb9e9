"""Calculating the pool functions: settling what each pool holds, then asking it the questions."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any, Protocol

from exactodds import limits
from exactodds.core.distribution import Distribution, die
from exactodds.core.extent import held_outcomes
from exactodds.core.numerals import Number
from exactodds.mechanics.deck import Hand
from exactodds.notation import one_pass
from exactodds.notation.gathering import FACES, Question, as_modifier, asked_of, gather_one
from exactodds.notation.modifiers import Landed
from exactodds.notation.one_pass import Source
from exactodds.notation.pools import as_one_pool, inner_pools, is_pool, not_a_pool
from exactodds.notation.syntax import (
    Choice,
    Dice,
    Draw,
    Group,
    Modifier,
    Name,
    Node,
    Read,
    Repeat,
    has_dice,
)


class _Calculating(Protocol):
    """What is needed of the calculator, which imports this module."""

    def roll(self, node: Node, values: Mapping[str, Any]) -> Distribution: ...

    def number(self, node: Node, values: Mapping[str, Any]) -> Number: ...

    def follow(
        self, first: Callable[[], Distribution], then: Callable[[Any], Distribution]
    ) -> Distribution: ...

    def pool(
        self,
        node: Dice | Group | Repeat,
        values: Mapping[str, Any],
        further: tuple[Modifier, ...] = (),
        landed: Landed | None = None,
    ) -> Distribution: ...


class PoolReader:
    def __init__(self, calculator: _Calculating, values: Mapping[str, Any]) -> None:
        self._calculator, self._values = calculator, values

    def read(self, node: Read) -> Distribution:
        if not has_dice(node):
            return die(self._calculator.number(node, self._values))
        pool, modifier = node.pools[0], as_modifier(node)
        if modifier and isinstance(pool, Dice | Group | Repeat) and is_pool(pool):
            return self._calculator.pool(pool, self._values, (modifier,))
        return self._answer(*gather_one(*asked_of(node)))

    def drawn(self, node: Draw, read: Callable[[Hand], Distribution]) -> Distribution:
        cards = one_pass.deck_of(node, lambda part: self._calculator.number(part, self._values))
        gone = [card for hand in node.gone for card in self._values[hand.name]]
        return self._after(node.count, lambda count: read(one_pass.hand_after(cards, gone, count)))

    def answers(
        self, pools: Sequence[Node], questions: Mapping[str, Question], follows: Mapping[int, int]
    ) -> Distribution:
        """The answers about the pools, as a tuple. `follows` links the hands of one deck."""
        sources = [
            self._after(pool.count, lambda count: die(one_pass.of_next_hand(count)))
            if place in follows and isinstance(pool, Draw)
            else self._source(pool)
            for place, pool in enumerate(pools)
        ]
        limits.check("a pool for every outcome", time=prod(map(held_outcomes, sources)) * 10**5)

        def given(*chosen: Source) -> Distribution:
            if len(chosen) == len(sources):
                return one_pass.answers(one_pass.dealt(chosen, follows), questions, self._values)
            return sources[len(chosen)].then(lambda source: given(*chosen, source))

        return given()

    def _answer(self, pools: Sequence[Node], question: Question) -> Distribution:
        return self.answers(pools, {"the answer": question}, {}).map(lambda answers: answers[0])

    def _after(self, first: Node, then: Callable[[Any], Distribution]) -> Distribution:
        return self._calculator.follow(lambda: self._calculator.roll(first, self._values), then)

    def _source(self, pool: Node) -> Distribution:
        """Each `Source` that the pool may be. `(d2)d6` may be one d6 or two."""
        match pool := as_one_pool(pool):
            case Dice() | Group() | Repeat() if is_pool(pool):
                return self._calculator.pool(pool, self._values, landed=one_pass.of_dice)
            case Draw():
                return self.drawn(pool, lambda hand: die(one_pass.of_hand(hand)))
            case Name(name) if isinstance(self._values[name], tuple):
                return one_pass.of_faces(self._values[name])
            case Choice(condition, then, otherwise):
                return self._after(condition, lambda yes: self._source(then if yes else otherwise))
        if not inner_pools(pool):
            raise not_a_pool(pool.name if isinstance(pool, Name) else "")
        return self._answer(*gather_one(FACES, (pool,))).then(one_pass.of_faces)
