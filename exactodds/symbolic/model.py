"""A question with n free: an expression without dice, and the independent pools that feed it."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from exactodds.core.distribution import Distribution, add_up, die
from exactodds.core.numerals import Number
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.notation import modifiers
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.calculator import Calculator
from exactodds.notation.gathering import as_modifier, gather
from exactodds.notation.linear import linear
from exactodds.notation.pools import keeps_dice
from exactodds.notation.syntax import (
    ONE,
    ZERO,
    Apply,
    Call,
    Choice,
    Constant,
    Dice,
    Draw,
    Explode,
    Keep,
    Let,
    Name,
    Node,
    Read,
    Repeat,
    children,
    has_dice,
    has_dice_sides,
    rebuilt,
    walk,
)

N, K = "n", "k"
_CARDS = "its cards are drawn from a deck, so they are not independent"


class Cut(NamedTuple):
    """Keep or drop so many of the highest or the lowest dice."""

    dice: int
    highest: bool
    drop: bool


class Source(NamedTuple):
    """A pool of slope * n + offset dice. A pool rolls a number if it has a `name`, or symbols."""

    die: Distribution
    slope: int
    offset: int
    name: str | None = None
    cut: Cut | None = None


class Model(NamedTuple):
    node: Node
    sources: tuple[Source, ...]

    @property
    def first(self) -> int:
        """The least n that gives no pool a negative number of dice."""
        return max([1, *(-(each.offset // each.slope) for each in self.sources if each.slope)])

    @property
    def first_to_keep(self) -> int:
        """The least n that gives each pool as many dice as it keeps or drops."""
        short = [(s.offset - s.cut.dice) // s.slope for s in self.sources if s.cut and s.slope]
        return max([self.first, *(-each for each in short)])


def count_of(node: Node) -> tuple[int, int]:
    """The slope and offset of a number of dice."""
    offset, terms = linear(node)
    slope: Number = sum(coefficient for coefficient, _ in terms)
    whole = slope.denominator == offset.denominator == 1
    ends_negative = slope < 0 or (slope == 0 and offset < 0)
    if not whole or ends_negative or any(term != Name(N) for _, term in terms):
        raise NoFormulaError("a number of dice is not like n, n + 1 or 2 * n")
    return int(slope), int(offset)


def symbol_model(node: Node, sources: Iterable[Source], symbols: Iterable[str]) -> Model:
    """The model of an expression over the symbols of these dice."""
    listed = tuple(sources)
    showing = {name for s in listed for face in s.die.weights for name, n in face.items() if n}
    node = substitute(node, {name: ZERO for name in symbols if name not in showing})
    lifted = roll_model(node, None, showing)
    return Model(lifted.node, listed + lifted.sources)


def roll_model(node: Node, depth: int | None, symbols: Iterable[str] = ()) -> Model:
    """Lift every roll out of a tree, leaving a name in its place.

    `(n)d6 + d4 >= 9` becomes `a + b >= 9`, where a is the sum of n d6s and b is one d4.
    """
    sources: list[Source] = []
    stay = {K, *symbols}

    def named(roll: Distribution, count: tuple[int, int], cut: Cut | None = None) -> Node:
        name = f"roll#{len(sources)}"
        sources.append(Source(roll, *count, name, cut))
        stay.add(name)
        return Name(name)

    def rolled(part: Node) -> Distribution:
        if free_names(part):
            raise NoFormulaError("the dice themselves depend on n or on another roll")
        return Calculator(depth).roll(part, {})

    def summed(each: Node, count: Node) -> Node:
        """The sum of `count` rolls. Stages merge: `((n)d6cs>=3)d8` is n rolls of `(d6cs>=3)d8`."""
        if not has_dice(count) or not free_names(count):
            if has_dice(count):
                return named(rolled(Repeat(count, each)), (0, 1))
            return named(rolled(each), count_of(count))
        earlier = roll_model(count, depth)
        constant, terms = linear(earlier.node)
        by_name: dict[Node, Source] = {Name(str(s.name)): s for s in earlier.sources if not s.cut}
        scales = [constant, *(scale for scale, _ in terms)]
        if (
            any(scale < 0 or scale.denominator != 1 for scale in scales)
            or any(term not in by_name or by_name[term].die.lowest < 0 for _, term in terms)
            or len(terms) > len({term for _, term in terms})
        ):
            raise NoFormulaError("a rolled number of dice is not a plain sum or count of dice")
        one = rolled(each)
        parts = [named(one, (0, int(constant)))] if constant else []
        for scale, term in terms:
            source = by_name[term]
            parts.append(named(_so_many(source.die * scale, one), (source.slope, source.offset)))
        return Apply("+", (ZERO, *parts))

    def lift(part: Node) -> Node:
        if isinstance(part, Constant) or (isinstance(part, Name) and part.name in stay):
            return part
        if part == Name(N):
            return named(die(1), (1, 0))
        # A roll like 3d6 stays three dice. Any other roll with nothing free becomes one die.
        if not free_names(part) and not (
            isinstance(part, Dice)
            and isinstance(part.count, Constant)
            and not (part.modifiers or has_dice_sides(part))
        ):
            try:
                return named(rolled(part), (0, 1))
            except EndlessError:
                # -d8! has no lowest outcome, but d8! can be a source and be subtracted.
                if not (isinstance(part, Apply) and part.operator in ("+", "neg")):
                    raise
        if isinstance(part, Call):
            raise NoFormulaError("its goal is a Python function, which cannot be read as text can")
        if isinstance(part, Draw) or (isinstance(part, Read) and Draw in map(type, part.pools)):
            raise NoFormulaError(_CARDS)
        if isinstance(part, Let) and keeps_dice(part):
            if not (plain := gather(part, stay).as_one_read()):
                is_hand = isinstance(part.value, Draw)
                raise NoFormulaError(_CARDS if is_hand else "it reads one roll in several ways")
            return lift(plain)
        if isinstance(part, Read):
            return lift(_without_read(part))
        if isinstance(part, Let) and _only_counts_dice(part):
            return lift(substitute(part.body, {part.name: part.value}))
        if isinstance(part, Let):
            value = lift(part.value)
            if isinstance(value, Name):
                return lift(substitute(part.body, {part.name: value}))
            stay.add(part.name)
            return Let(part.name, value, lift(part.body))
        if isinstance(part, Apply | Choice):
            return rebuilt(part, lift)
        if isinstance(part, Repeat):
            return summed(part.body, part.count)
        if isinstance(part, Dice) and not has_dice_sides(part):
            if modifiers.is_additive(part.modifiers):
                one = Dice(ONE, part.faces, part.modifiers, part.plain_extras)
                return summed(one, part.count)
            each, last = part.modifiers[:-1], part.modifiers[-1]
            grows = any(isinstance(m, Explode) and m.style != "compound" for m in each)
            alike = modifiers.is_additive(each) and not grows
            if alike and isinstance(last, Keep):
                one = Dice(ONE, part.faces, each, part.plain_extras)
                return named(rolled(one), count_of(part.count), _cut_of(last))
        raise NoFormulaError("its dice are not summed, counted, or cut by one last keep or drop")

    return Model(lift(node), tuple(sources))


def _so_many(count: Distribution, each: Distribution) -> Distribution:
    if count.highest is None:
        raise NoFormulaError("its number of dice can explode without end")
    if any(value.denominator != 1 for value in count.weights):
        raise NoFormulaError("a rolled number of dice is not whole for each die")
    return count.then(lambda dice: add_up([(each, dice)]) if dice else die(0))


def _cut_of(keep: Keep) -> Cut | None:
    count, varying = linear(keep.count)
    if varying or count < 0 or count.denominator != 1:
        raise NoFormulaError("the number of dice that it keeps or drops is not a fixed whole one")
    if not count and not keep.drop:
        raise NoFormulaError("it keeps no dice")
    return Cut(int(count), keep.highest, keep.drop) if count else None


def _only_counts_dice(node: Let) -> bool:
    """Whether the name is read once, in the number of dice of a roll that is made once."""
    name = Name(node.name)
    if list(walk(node.body)).count(name) != 1:
        return False
    part, counts = node.body, False
    while part != name:
        inner = next(child for child in children(part) if name in walk(child))
        if isinstance(part, Dice | Repeat):
            if inner is not part.count:
                return False
            counts = True
        elif not isinstance(part, Apply | Let | Read):
            return False
        part = inner
    return counts


def _without_read(node: Read) -> Node:
    """The read as a modifier: `highest((n)d6)` becomes `(n)d6kh1`."""
    pool, modifier = node.pools[0], as_modifier(node)
    if modifier and isinstance(pool, Dice):
        return replace(pool, modifiers=(*pool.modifiers, modifier))
    raise NoFormulaError(f"there is no rule for {node.function}() on these dice")
