"""Calculating a tree: its exact distribution."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any, TypeAlias, assert_never

from msgspec.structs import replace

from exactodds import limits
from exactodds.core.distribution import (
    Distribution,
    add_up,
    as_distribution,
    d,
    die,
    from_weights,
    origin_of,
    require_finite,
    table_of,
    with_origin,
)
from exactodds.core.extent import held_outcomes
from exactodds.core.numerals import Number, as_whole
from exactodds.core.opposed import with_lowest
from exactodds.core.origin import Cutoff
from exactodds.core.reach import ANYTHING, Reach
from exactodds.errors import EndlessError
from exactodds.mechanics.deck import hand_total
from exactodds.mechanics.pool import merged
from exactodds.notation import gathering, modifiers
from exactodds.notation.arithmetic import check_many_like, extreme, operated
from exactodds.notation.deepening import deep_enough
from exactodds.notation.function import Function, function_of, rolls_in
from exactodds.notation.operators import COMPARE, OPERATORS
from exactodds.notation.pool_reader import PoolReader
from exactodds.notation.pools import keeps_dice
from exactodds.notation.syntax import (
    Apply,
    Call,
    Choice,
    Constant,
    Dice,
    Draw,
    Group,
    Let,
    Modifier,
    Name,
    Named,
    Node,
    Read,
    Repeat,
    dice_in,
    has_dice,
    has_dice_sides,
    not_a_die,
    signed_terms,
    walk,
)

# Numbers; the faces of a roll, as a tuple; or a distribution, for a name mentioned just once.
Values: TypeAlias = Mapping[str, Any]

_CERTAIN = Fraction(1)


class Calculator:
    """`depth` caps each die's explosions.

    `uncut` is a lower bound on the chance that the cap stopped no die in what has been calculated.
    At depth 1 a d6 is stopped after two 6s, so `2d6!` leaves it at (35/36) ** 2.
    """

    def __init__(self, depth: int | None = None) -> None:
        self.depth = depth
        self.uncut = _CERTAIN

    def roll(self, node: Node, values: Values) -> Distribution:
        limits.check("this roll")
        match node:
            case Constant(value):
                return die(value)
            case Name(name):
                given = values[name]
                return as_distribution(sum(given) if isinstance(given, tuple) else given)
            case Apply():
                return self._apply(node, values)
            case Call():
                return as_distribution(self.number(node, values))
            case Choice(condition, then, otherwise):
                return self.follow(
                    lambda: self.roll(condition, values).map(bool),
                    lambda holds: self.roll(then if holds else otherwise, values),
                )
            case Let() if keeps_dice(node):
                return self._let_with_dice(node, values)
            case Let(name, value, body):
                return self.let(lambda: self.open_ended(value, values), name, body, values)
            case Repeat(count, body):
                return self._repeat(count, lambda: self.roll(body, values), values)
            case Dice() | Group():
                return self.pool(node, values)
            case Draw():
                return PoolReader(self, values).drawn(node, hand_total)
            case Read():
                return PoolReader(self, values).read(node)
            case Named():
                raise not_a_die(node)
        assert_never(node)

    def let(
        self, first: Callable[[], Distribution], name: str, body: Node, values: Values
    ) -> Distribution:
        """The body, with `name` standing for the outcome of the first roll."""
        if has_dice(body):
            return self.follow(first, lambda value: self.roll(body, {**values, name: value}))
        function, known = self._function(body, values, [name]), tuple(values.values())
        return mapped(first(), lambda value: function((*known, value)), body)

    def _function(
        self, node: Node, values: Values, names: Sequence[str] = (), rolls: Sequence[str] = ()
    ) -> Function:
        """`node` as a function of `values` and then `names`, of which `rolls` are dice."""
        earlier = [name for name in rolls_in(values) if name not in names]
        return function_of(node, [*values, *names], [*earlier, *rolls])

    def _let_with_dice(self, node: Let, values: Values) -> Distribution:
        if reordered := gathering.with_target_first(node):
            return self.roll(reordered, values)
        gathered = gathering.gather(node, values)
        if plain := gathered.as_one_read():
            return self.roll(plain, values)
        sources, follows, questions, rest = gathered

        def first() -> Distribution:
            return PoolReader(self, values).answers(sources, questions, follows)

        if has_dice(rest):
            return self.follow(
                first,
                lambda given: self.roll(
                    rest, {**values, **dict(zip(questions, given, strict=True))}
                ),
            )
        rolls = [name for name, asked in questions.items() if asked.function == gathering.FACES]
        function = self._function(rest, values, list(questions), rolls)
        known = tuple(values.values())
        return mapped(first(), lambda given: function(known + given), rest)

    def pool(
        self,
        node: Dice | Group | Repeat,
        values: Values,
        further: tuple[Modifier, ...] = (),
        landed: modifiers.Landed | None = None,
    ) -> Distribution:
        """The total or count of some dice after `further` modifiers; or `landed` of the dice."""
        number = partial(self.number, values=values)
        rules = modifiers.Rules(number, self.depth, self._note, landed=landed)
        if isinstance(node, Repeat):
            return self._totals(node, further, values, rules)
        if further:
            node = replace(node, modifiers=node.modifiers + further)
        return self._pool(node, values, rules)

    def _totals(
        self, node: Repeat, applied: Sequence[Modifier], values: Values, rules: modifiers.Rules
    ) -> Distribution:
        """Repeats as a pool, in which each total is one die."""
        each, uncut = self._apart(lambda: self.roll(node.body, values))

        def so_many(count: Number) -> Distribution:
            count = as_whole(count, "The number of dice")
            self._note(modifiers.all_of(uncut, count))
            return modifiers.result([(each, count)], applied, rules)

        return self.follow(lambda: self.roll(node.count, values), so_many)

    def follow(
        self, first: Callable[[], Distribution], then: Callable[[Any], Distribution]
    ) -> Distribution:
        """One roll, then another that depends on it."""
        roll, first_uncut = self._apart(first)
        require_finite(roll)
        uncut: dict[Any, Fraction] = {}

        def branch(outcome: Any) -> Distribution:
            result, uncut[outcome] = self._apart(lambda: then(outcome))
            return result

        result = roll.then(branch)
        if self.depth is not None:
            self._note(roll.map(uncut.__getitem__).mean() - (1 - first_uncut))
        return result

    def _apart(self, work: Callable[[], Distribution]) -> tuple[Distribution, Fraction]:
        """A roll and its own `uncut`, for the caller to weigh by how often it is rolled."""
        before, self.uncut = self.uncut, _CERTAIN
        result = work()
        own, self.uncut = self.uncut, before
        # With a depth, the chance that it mattered is counted here, and not on each roll.
        return (result if self.depth is None else _stopped(result, None)), own

    def _note(self, uncut: Fraction) -> None:
        self.uncut *= max(uncut, Fraction(0))

    def _repeat(
        self, count: Node, body: Callable[[], Distribution], values: Values
    ) -> Distribution:
        if isinstance(count, Constant) and self.depth is None:
            return body().times(as_whole(count.value, "The number of dice"))
        counts, counts_uncut = self._apart(lambda: self.roll(count, values))
        each, uncut = self._apart(body)
        result = each.times(counts)
        all_uncut = 1 if uncut == 1 else counts.map(lambda n: modifiers.all_of(uncut, n)).mean()
        self._note(all_uncut - (1 - counts_uncut))
        return result

    def _apply(self, node: Apply, values: Values) -> Distribution:
        name, operands = node.operator, node.operands
        if name in ("+", "neg"):
            return with_lowest(self.open_ended(node, values))
        if name in COMPARE:
            terms = signed_terms(operands[0]) + signed_terms(operands[1], -1)
            plus, minus = self._sides(terms, values)
            return (plus - minus).map(lambda gap: COMPARE[name](gap, 0))
        if name in ("max", "min"):
            return extreme(name, [self.open_ended(operand, values) for operand in operands])
        if (settled_by := OPERATORS[name].settled_by) is not None:
            return self._logic(operands, settled_by, values)
        return operated(name, [self.roll(operand, values) for operand in operands])

    def open_ended(self, node: Node, values: Values) -> Distribution:
        """The node's distribution, which may have no lowest outcome: `d6! - d8!` has none."""
        if isinstance(node, Apply) and node.operator in ("+", "neg"):
            plus, minus = self._sides(signed_terms(node), values)
            return plus - minus
        return self.roll(node, values)

    def _sides(
        self, terms: Sequence[tuple[int, Node]], values: Values
    ) -> tuple[Distribution, Distribution]:
        """The sum of the terms that are added, and of those that are taken away."""
        sides: dict[int, list[tuple[Distribution, int]]] = {1: [(die(0), 1)], -1: [(die(0), 1)]}
        for (sign, term), count in Counter(terms).items():
            before, self.uncut = self.uncut, _CERTAIN
            sides[sign].append((self.roll(term, values), count))
            self.uncut = before * modifiers.all_of(self.uncut, count)
        return add_up(sides[1]), add_up(sides[-1])

    def _logic(self, operands: Sequence[Node], decisive: bool, values: Values) -> Distribution:
        """`and` or `or`. No operand is looked at once the answer is certain, as in Python."""
        answer = die(not decisive)
        for operand in operands:
            if answer.exactly(decisive) < 1:
                truth = self.roll(operand, values).map(bool)
                answer = answer.then({int(decisive): decisive, int(not decisive): truth}.get)
        return answer

    def _pool(self, node: Dice | Group, values: Values, rules: modifiers.Rules) -> Distribution:
        if isinstance(node, Group) and not node.single_dice:
            totals = [(self.roll(member, values), 1) for member in node.members]
            return modifiers.result([*merged(totals)], node.modifiers, rules)
        if isinstance(node, Dice) and not rules.landed and not has_dice_sides(node):
            bare, own = self._bare(node, self._faces(node, values), rules)
            if not node.modifiers:
                return self._repeat(node.count, lambda: bare, values)
            if modifiers.is_additive(node.modifiers):
                one: modifiers.Kinds = [(bare, 1)]
                return self._repeat(
                    node.count, lambda: modifiers.result(one, node.modifiers, own), values
                )

        # The numbers of dice and of sides may be rolled too. For `{(d2)d6+d8}` they are
        # (1, 6, 1, 8) or (2, 6, 1, 8), and each is a pool of its own.
        members = dice_in(node)

        def with_sizes(sizes: tuple[Any, ...]) -> Distribution:
            kinds: modifiers.Kinds = []
            for member, count, sides in zip(members, sizes[::2], sizes[1::2], strict=True):
                bare, own = self._bare(member, sides, rules)
                dice: modifiers.Kinds = [(bare, as_whole(count, "The number of dice"))]
                if member is node:
                    return modifiers.result(dice, node.modifiers, own)
                kinds += modifiers.die_by_die(dice, member.modifiers, own)[0]
            return modifiers.result(kinds, node.modifiers, rules)

        sizes = [size for m in members for size in (m.count, m.faces)]
        if all(isinstance(size, Constant | tuple) for size in sizes):
            return with_sizes(
                tuple(size.value if isinstance(size, Constant) else size for size in sizes)
            )
        return self.follow(lambda: self.together(sizes, values), with_sizes)

    def together(self, nodes: Sequence[Any], values: Values) -> Distribution:
        """Independent rolls as one tuple. What is not a node stands for itself."""
        rolls = [self.roll(node, values) if isinstance(node, Node) else die(node) for node in nodes]
        tables = [table_of(roll) for roll in rolls]
        # Each outcome will be a pool to work out.
        limits.check("a pool for every outcome", time=prod(len(t[0]) for t in tables) * 10**5)
        weights = map(prod, product(*(weights for _, weights in tables)))
        return from_weights(
            dict(zip(product(*(faces for faces, _ in tables)), weights, strict=True))
        )

    def _faces(self, node: Dice, values: Values) -> Any:
        return self.number(node.faces, values) if isinstance(node.faces, Node) else node.faces

    def _bare(
        self, node: Dice, faces: Any, rules: modifiers.Rules
    ) -> tuple[Distribution, modifiers.Rules]:
        bare = die(*faces) if isinstance(faces, tuple) else d(faces)
        return bare, rules._replace(bare=bare if node.plain_extras else None)

    def number(self, node: Node, values: Values) -> Number:
        if isinstance(node, Constant):
            return node.value
        number: Number = self._function(node, values)(tuple(values.values()))
        return number


def mapped(roll: Distribution, function: Callable[[Any], Any], body: Node) -> Distribution:
    """`roll.map`, for a function whose cost grows with the tree that it was made from."""
    steps, outcomes = sum(1 for _ in walk(body)), held_outcomes(roll)
    limits.check("scoring every outcome", time=outcomes * steps * 250)

    def on_the_clock(outcome: Any) -> Any:
        value = function(outcome)
        check_many_like(value, outcomes)
        return value

    return roll.map(on_the_clock)


def _stopped(roll: Distribution, cutoff: Cutoff | None, reach: Reach = ANYTHING) -> Distribution:
    if cutoff is None and roll.cutoff is None:
        return roll
    return with_origin(roll, origin_of(roll)._replace(cutoff=cutoff, reach=reach))


def _at_depth(
    work: Callable[[Calculator], Distribution], reach: Callable[[Distribution], Reach], depth: int
) -> Distribution:
    calculator = Calculator(depth)
    roll = work(calculator)
    return _stopped(roll, Cutoff(depth, 1 - calculator.uncut), reach(roll))


def bounded(
    work: Callable[[Calculator], Distribution], reach: Callable[[Distribution], Reach]
) -> Distribution:
    """The result with its explosions stopped. `reach` says what is proven of such a result."""
    return deep_enough(partial(_at_depth, work, reach))


@limits.timed()
def exact_or_bounded(
    work: Callable[[Calculator], Distribution],
    depth: int | None,
    reach: Callable[[Distribution], Reach],
) -> Distribution:
    """The last `work` to finish is the one that gave the result."""
    try:
        roll = with_lowest(work(Calculator(depth)))
    except EndlessError:
        return bounded(work, reach)
    if depth is not None or roll.cutoff is None:
        return _stopped(roll, None)
    # A game's exploding dice have found a depth for themselves, which may not be enough.
    return deep_enough(partial(_at_depth, work, reach), _stopped(roll, roll.cutoff, reach(roll)))
