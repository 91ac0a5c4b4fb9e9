"""A game's steps, as a closed union of small types.

One `[[steps]]` entry of a file becomes a `Named` around several of these. A step that holds
others has them in `steps`. For example, `if = "ready"`, `spend = "lock"`, `reroll = "any"` is
`When(ready, [Reroll(may_pass=True, steps=[Spend(lock)])])`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import asdict, replace

from exactodds.core.symbols import Symbols
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.syntax import ZERO, Constant, Name, Node

T = TypeVar("T")


class Expression(NamedTuple):
    text: str
    node: Node


# The condition of a step with `if = false`.
SWITCHED_OFF = Expression("false", ZERO)


class Price(NamedTuple):
    """So much of a setting, symbol or variable."""

    name: str
    amount: int


class Roll(Struct, frozen=True):
    """Roll so many dice of each kind, or draw so many cards."""

    dice: tuple[tuple[str, Node], ...]
    text: str


class RollPool(Struct, frozen=True):
    """Roll the dice of these kinds in the question's pool, which have waited until now."""

    kinds: tuple[str, ...]


class Handling(Struct, frozen=True, kw_only=True):
    """Pick some dice on the table. `steps` follow, unless the player passes."""

    # None for no limit.
    how_many: Expression | None
    may_take_fewer: bool = False
    may_pass: bool
    by_opponent: bool = False
    # The only kinds and faces that may be picked; None for any.
    kinds: tuple[str, ...] | None = None
    faces: tuple[Symbols, ...] | None = None
    # Only picks after which this holds are offered. If there is none, the step is passed.
    so_that: Expression | None = None
    steps: Steps = ()


class Reroll(Handling, frozen=True, kw_only=True):
    """Roll the dice that are picked again. To pick none is to pass."""


class Turn(Handling, frozen=True, kw_only=True):
    """Turn the dice that are picked to one face. To pick none is to pass."""

    to: Symbols


class Keep(Handling, frozen=True, kw_only=True):
    """The dice that are picked stay, and the others that could have been picked leave.

    With `may_take_fewer`, any number are picked, but at least one.
    """


class Explode(Struct, frozen=True):
    """Each die or card with one of these faces adds another. One die adds at most `depth`."""

    faces: tuple[Symbols, ...]
    kinds: tuple[str, ...] | None
    depth: int | None


class Add(Struct, frozen=True):
    symbols: Symbols


class Set(Struct, frozen=True):
    name: str
    value: Expression


class Option(Struct, frozen=True):
    """One way to answer a `Choose`, offered where its condition holds and it can be paid for."""

    name: str
    place: str
    condition: Expression | None
    steps: Steps


class Choose(Struct, frozen=True):
    options: tuple[Option, ...]
    by_opponent: bool


class Optional(Struct, frozen=True):
    """Do the steps, or pass."""

    steps: Steps
    by_opponent: bool


class Spend(Struct, frozen=True):
    """If the price can be paid, pay it and do the steps. The payer picks any die that pays."""

    price: Price
    steps: Steps
    by_opponent: bool = False


class When(Struct, frozen=True):
    condition: Expression
    steps: Steps


class Times(Struct, frozen=True):
    """Do the steps so many times, or until the player passes."""

    count: Expression
    steps: Steps


class Until(Struct, frozen=True):
    """Do the steps, and again until the condition holds, the player passes or `most` are done."""

    condition: Expression
    steps: Steps
    most: Expression | None = None


class OwnTable(Struct, frozen=True):
    """The dice that the steps roll leave at their end, and the totals stay.

    The steps can also pick the dice that were on the table before.
    """

    steps: Steps


class Named(Struct, frozen=True):
    """One entry of a file. Advice gives its `name`, and an error its `place` in the file."""

    name: str
    place: str
    steps: Steps


Step: TypeAlias = (
    Roll | RollPool | Reroll | Turn | Keep | Explode | Add | Set
    | Choose | Optional | Spend | When | Times | Until | OwnTable | Named
)  # fmt: skip
Steps: TypeAlias = tuple[Step, ...]
_Part = TypeVar("_Part", bound=Step | Option)


def inside(step: Step) -> Steps:
    """The steps directly inside a step, or inside any of its options."""
    match step:
        case Roll() | RollPool() | Explode() | Add() | Set():
            return ()
        case Choose():
            return tuple(each for option in step.options for each in option.steps)
        case _:
            return step.steps


def every_step(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from every_step(inside(step))


def steps_of(kind: type[T], steps: Sequence[Step]) -> list[T]:
    """The steps of one kind, at any depth."""
    return [step for step in every_step(steps) if isinstance(step, kind)]


def picking(steps: Sequence[Step]) -> list[Handling | Explode]:
    """The steps that single out dice on the table, at any depth."""
    return [step for step in every_step(steps) if isinstance(step, Handling | Explode)]


def nodes_of(step: Step) -> list[Node]:
    """The expressions that one step works out, without those of the steps inside it."""
    if isinstance(step, Roll):
        return [count for _, count in step.dice]
    parts = step.options if isinstance(step, Choose) else [step]
    return [each.node for part in parts for each in _expressions(part).values()]


def _expressions(part: Step | Option) -> dict[str, Expression]:
    return {field: each for field, each in asdict(part).items() if isinstance(each, Expression)}


def names_read(steps: Sequence[Step]) -> list[str]:
    nodes = (node for step in every_step(steps) for node in nodes_of(step))
    read = [name for node in nodes for name in free_names(node)]
    return list(dict.fromkeys([*read, *names_spent(steps)]))


def names_spent(steps: Sequence[Step]) -> list[str]:
    return [step.price.name for step in steps_of(Spend, steps)]


def names_set(steps: Sequence[Step]) -> set[str]:
    return {step.name for step in steps_of(Set, steps)}


def names_given(steps: Sequence[Step]) -> set[str]:
    """The names that the steps set or add to."""
    return names_set(steps).union(*(step.symbols for step in steps_of(Add, steps)))


def kinds_rolled(steps: Sequence[Step]) -> list[str]:
    """The kinds of dice that the steps roll, apart from those of the question's pool."""
    return list({kind: None for step in steps_of(Roll, steps) for kind, _ in step.dice})


def price_of(steps: Sequence[Step]) -> Price | None:
    """What must be paid for any of these steps to happen."""
    match steps:
        case [Spend() as step]:
            return step.price
        case [Reroll() | Turn() | Keep() | Optional() | Times() | Until() | OwnTable() as step]:
            return price_of(step.steps)
    return None


def is_choice(step: Step) -> bool:
    match step:
        case Reroll() | Turn() | Keep():
            return step.may_pass or step.may_take_fewer or step.how_many is not None
        case Choose():
            return len(step.options) > 1
        case Optional():
            return True
        case Roll() | RollPool() | Explode() | Add() | Set() | Spend():
            return False
        case When() | Times() | Until() | OwnTable() | Named():
            return False
    assert_never(step)


def has_choice(steps: Sequence[Step]) -> bool:
    return any(map(is_choice, every_step(steps)))


def with_inside(step: Step, change: Callable[[Steps], Steps]) -> Step:
    """A copy, with `change` made to the steps directly inside it or inside each of its options."""
    if isinstance(step, Choose):
        return replace(step, options=tuple(replace(o, steps=change(o.steps)) for o in step.options))
    return replace(step, steps=change(inner)) if (inner := inside(step)) else step


def with_nodes(step: Step, change: Callable[[Node], Node]) -> Step:
    """A copy, with `change` made to each of `nodes_of(step)`. Texts stay as written."""

    def changed(part: _Part) -> _Part:
        own = _expressions(part).items()
        return replace(part, **{field: Expression(e.text, change(e.node)) for field, e in own})

    if isinstance(step, Roll):
        return replace(step, dice=tuple((kind, change(count)) for kind, count in step.dice))
    if isinstance(step, Choose):
        return replace(step, options=tuple(map(changed, step.options)))
    return changed(step)


def rewritten(steps: Sequence[Step], rewrite: Callable[[Step], Steps]) -> Steps:
    """Each step replaced by what `rewrite` makes of it, once those inside it have been."""
    within = partial(rewritten, rewrite=rewrite)
    return tuple(each for step in steps for each in rewrite(with_inside(step, within)))


def renamed(steps: Sequence[Step], names: Mapping[str, str]) -> Steps:
    """A copy of the steps, with tokens and variables under other names."""
    rename = partial(substitute, values={old: Name(new) for old, new in names.items()})

    def rewrite(step: Step) -> Steps:
        if isinstance(step, Set) and step.name in names:
            step = replace(step, name=names[step.name])
        if isinstance(step, Spend) and step.price.name in names:
            step = replace(step, price=Price(names[step.price.name], step.price.amount))
        return (with_nodes(step, rename),)

    return rewritten(steps, rewrite) if names else tuple(steps)


def in_force(steps: Sequence[Step], bind: Callable[[Node], Node], used_up: set[str]) -> Steps:
    """The steps with their settings filled in by `bind`, less those that then cannot happen.

    Nothing in `used_up` can ever be spent.
    """
    within = partial(in_force, bind=bind, used_up=used_up)

    def can_pay(steps: Sequence[Step]) -> bool:
        return not (price := price_of(steps)) or price.name not in used_up

    def kept(step: Step) -> Steps:
        match step:
            case When(Expression(_, Constant(holds))):
                return within(step.steps) if holds else ()
            case Reroll(how_many=n) | Turn(how_many=n) | Times(n) | Until(most=n) if _is_zero(n):
                return ()
            case Choose():
                # An option with nothing left to do stays, as the choice to do nothing.
                left = [o for o in step.options if can_pay(o.steps) and not _is_zero(o.condition)]
                return (with_inside(replace(step, options=tuple(left)), within),) if left else ()
            case Optional() | When() | Times() | Until() | OwnTable() | Named():
                return (replace(step, steps=inner),) if (inner := within(step.steps)) else ()
            case Roll() | RollPool() | Handling() | Explode() | Add() | Set() | Spend():
                return (with_inside(step, within),)
        assert_never(step)

    return tuple(each for step in steps if can_pay([step]) for each in kept(with_nodes(step, bind)))


def _is_zero(expression: Expression | None) -> bool:
    return expression is not None and expression.node == ZERO
