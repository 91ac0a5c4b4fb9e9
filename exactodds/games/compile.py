"""A game's steps as the solver's operations. To handle dice is a selection, then a throw."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from itertools import accumulate
from operator import or_
from typing import Final, Literal, NamedTuple, TypeAlias, assert_never

from msgspec.structs import replace

from exactodds.games import pieces
from exactodds.games import steps as s
from exactodds.games.heaps import Heaps, Spot, allows
from exactodds.games.model import Die
from exactodds.games.pieces import adding, dice_in, emptying, if_affordable, throw, total
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.syntax import (
    ONE,
    ZERO,
    Apply,
    Call,
    Constant,
    Name,
    Node,
    has_dice,
    negated,
)
from exactodds.solver import operations as op

# What the player chooses in order to take a step that may be passed.
USE: Final = "use"
# A turn with a choice has states of its own, and seldom fewer than ten.
_BYTES_A_TURN = 15_000

_Operations: TypeAlias = list[op.Operation]


class Point(NamedTuple):
    """Where a `Mark` stands: at the start of a step, just after its roll, or elsewhere in it."""

    step: str
    when: Literal["start", "rolled", "within"]
    # The marks that begin each turn of the loops around the step, outermost first.
    loops: tuple[int, ...]
    # How many of the step's conditions and loops play has entered to be here.
    entered: int


class Decision(NamedTuple):
    """The step behind a choice, its name, and the price of any option but to pass."""

    name: str
    step: s.Reroll | s.Turn | s.Keep | s.Choose | s.Optional | s.Spend
    price: s.Price | None


class _Context(NamedTuple):
    name: str = ""
    place: str = ""
    loops: tuple[int, ...] = ()
    entered: int = 0
    # Whether the step has yet to make its first choice or payment.
    is_opening: bool = True
    # The heaps that a later step can pick from or count.
    later: frozenset[str] = frozenset()
    # What is done if the player passes.
    passing: tuple[op.Operation, ...] = ()
    # How many steps with a table of their own are around the step.
    table: int = 0


class Script:
    """The operations for one pool. Faces are told apart by the symbols that are `read`.

    `depth` caps the explosions that the file leaves endless.
    """

    def __init__(
        self, setup: Setup, pool: GamePool, read: Collection[str], depth: int | None
    ) -> None:
        self._game, self._pool, self._depth = setup.game, pool, depth
        self.first_dice = [(die, n) for die, n in pool if not allows(setup.waiting, die)]
        kinds, first = setup.dice_with(die for die, _ in pool), dict(self.first_dice)
        self.heaps = Heaps(
            kinds, setup.steps, read, first=first, reroll_once=setup.game.reroll_once
        )
        self.points: list[Point] = []
        self.decisions: dict[op.Offer | op.Select, Decision] = {}
        # By the name of each counter of turns, the name of its step.
        self.counters: dict[str, str] = {}
        self._names_made = 0
        self.operations: _Operations = [
            *(self._throw(die, Constant(n), _Context()) for die, n in self.first_dice),
            self._mark(_Context(), "rolled"),
            *self._all(setup.steps, _Context()),
            self._mark(_Context(), "start"),
        ]

    def _all(self, steps: Sequence[s.Step], at: _Context) -> _Operations:
        touched = (self._touched([step]) for step in reversed(steps[1:]))
        later = reversed(list(accumulate(touched, or_, initial=at.later)))
        pairs = zip(steps, later, strict=False)
        return [each for step, ahead in pairs for each in self._one(step, at._replace(later=ahead))]

    def _inner(self, steps: Sequence[s.Step], at: _Context) -> _Operations:
        """The steps that follow a choice. To pass on one of them ends no loop."""
        return self._all(steps, at._replace(passing=(), is_opening=False))

    def _one(self, step: s.Step, at: _Context) -> _Operations:
        match step:
            case s.Named():
                place = f"{self._game.source}: {step.place}"
                at = _Context(step.name, place, at.loops, later=at.later, table=at.table)
                return [self._mark(at, "start"), *self._all(step.steps, at)]
            case s.RollPool():
                dice = [(die, n) for die, n in self._pool if allows(step.kinds, die)]
                throws = [self._throw(die, Constant(n), at) for die, n in dice]
                return [*throws, self._mark(at, "rolled")]
            case s.Roll():
                return [*self._roll(step, at), self._mark(at, "rolled")]
            case s.Reroll() | s.Turn() | s.Keep():
                return self._handling(step, at)
            case s.Explode():
                return [*self._explosions(step, at), self._mark(at)]
            case s.Add():
                return [adding(symbol, Constant(n)) for symbol, n in step.symbols.items()]
            case s.Set():
                return self._set(step, at)
            case s.Choose():
                return self._offer(step, at)
            case s.Optional():
                return self._optional(step, at)
            case s.Spend():
                return if_affordable(step.price, self._paid([step], at))
            case s.When():
                rolls, condition = self._settled(step.condition.node, at)
                at = at._replace(entered=at.entered + at.is_opening)
                then = [self._mark(at, "start"), *self._all(step.steps, at)]
                return [*rolls, op.If(condition, then, place=at.place)]
            case s.Times() | s.Until():
                return self._loop(step, at)
            case s.OwnTable():
                at = at._replace(table=at.table + 1)
                own = emptying([heap for heap in self.heaps if heap.spot.table == at.table])
                # The heaps are emptied first too, so that no earlier state has to hold them.
                return [*own, *self._all(step.steps, at), *own]
        assert_never(step)

    def _roll(self, step: s.Roll, at: _Context) -> _Operations:
        """Each number of dice is worked out before any of those dice is rolled."""
        counts = {kind: self._new_name("dice") for kind, _ in step.dice}
        totals = {kind: total([n for each, n in step.dice if each == kind]) for kind in counts}
        return [
            *(op.Assign(counts[k], self._node(n, at), place=at.place) for k, n in totals.items()),
            *(self._throw(self._game.dice[k], Name(name), at) for k, name in counts.items()),
        ]

    def _set(self, step: s.Set, at: _Context) -> _Operations:
        """Once a symbol is set, the dice that can roll it or now show it leave the table."""
        kinds = [die for die in self.heaps.kinds if any(f.get(step.name) for f in die.faces)]
        leaving = [heap for heap in self.heaps if heap.kind in kinds or heap.shows(step.name)]
        return [
            op.Assign(step.name, self._node(step.value.node, at), place=at.place),
            *emptying(leaving),
            *([self._mark(at)] if has_dice(step.value.node) else []),
        ]

    def _loop(self, step: s.Times | s.Until, at: _Context) -> _Operations:
        counter, head = self._new_name("turns"), len(self.points)
        count = step.count if isinstance(step, s.Times) else step.most
        if count:
            self.counters[counter] = at.name
        # Nothing changes by passing, so the next turn would be no different.
        passing, later = (op.Assign(counter, ZERO),), at.later | self._touched([step])
        within = at._replace(loops=(*at.loops, head), later=later, passing=passing)
        # Advice is never asked for at a later turn of a loop that has no choices.
        is_opening = at.is_opening and s.has_choice(step.steps)
        within = within._replace(entered=at.entered + is_opening, is_opening=is_opening)
        turn = [self._mark(within, "start"), *self._all(step.steps, within)]
        if isinstance(step, s.Until):
            rolls, holds = self._settled(step.condition.node, at)
            turn += [*rolls, op.If(holds, passing, place=at.place)]
        if count is None:
            again = op.Assign(counter, ONE)
            return [again, op.Countdown(counter, [again, *turn], True, True, place=at.place)]
        checked = partial(pieces.checked_turns, _BYTES_A_TURN if op.has_choice(turn) else 0)
        return [
            op.Assign(counter, self._node(count.node, at), place=at.place),
            op.Assign(counter, Call(checked, (Name(counter),)), place=at.place),
            op.Countdown(counter, turn, isinstance(step, s.Until), place=at.place),
        ]

    # Choices

    def _optional(self, step: s.Optional, at: _Context) -> _Operations:
        price, first = s.price_of(step.steps), step.steps[0]
        bought = first.steps if isinstance(first, s.Spend) else step.steps
        if len(bought) == 1 and isinstance(bought[0], s.Choose):
            # To pass is then just one more option.
            return if_affordable(price, self._offer(bought[0], at, True, price))
        mark = self._mark(at)
        branches = {op.PASS: op.Branch(at.passing), USE: op.Branch(self._paid(step.steps, at))}
        offer = op.Offer(branches, step.by_opponent, True, place=at.place)
        self.decisions[offer] = Decision(at.name, step, price)
        return if_affordable(price, [mark, offer])

    def _offer(
        self, step: s.Choose, at: _Context, may_pass: bool = False, price: s.Price | None = None
    ) -> _Operations:
        """`price` is paid for any of the options, on top of an option's own."""
        before: _Operations = [self._mark(at)]
        branches = {op.PASS: op.Branch(at.passing)} if may_pass else {}
        # A tie goes to the first, so what is free comes before what is paid for.
        for option in sorted(step.options, key=lambda o: (s.price_of(o.steps) or (0, 0))[1]):
            own = at._replace(place=f"{self._game.source}: {option.place}")
            rolls, holds = self._settled(option.condition.node if option.condition else ONE, own)
            before += rolls
            if own_price := s.price_of(option.steps):
                holds = Apply("and", (holds, pieces.affordable(own_price)))
            steps = [s.Spend(price, option.steps, step.by_opponent)] if price else option.steps
            done = self._paid(steps, own) if price else self._inner(steps, own)
            branches[option.name] = op.Branch(done, holds)
        offer = op.Offer(branches, step.by_opponent, may_pass, place=at.place)
        self.decisions[offer] = Decision(at.name, step, price)
        return [*before, offer]

    def _handling(self, step: s.Reroll | s.Turn | s.Keep, at: _Context) -> _Operations:
        heaps, first = self.heaps.picked_by(step, at.table), next(iter(step.steps), None)
        price = first.price if isinstance(first, s.Spend) else None
        if isinstance(first, s.Spend) and any(heap.shows(first.price.name) for heap in heaps):
            # The die that pays cannot be picked as well, so the price is paid before the picking.
            paid = replace(first, steps=(replace(step, may_pass=False, steps=first.steps),))
            whole = self._one(s.Optional((paid,), step.by_opponent) if step.may_pass else paid, at)
            can_pick = ONE if isinstance(step, s.Keep) else pieces.dice_to_spare(heaps, first.price)
            return [op.If(can_pick, whole)]
        rolls, most = self._settled(step.how_many.node, at) if step.how_many else ([], None)
        before: _Operations = [self._mark(at), *rolls]
        gains = {heap.name: Counter(heap.gain(-1)) for heap in heaps}
        throws: _Operations = []
        so_that = self._node(step.so_that.node, at) if step.so_that else ONE
        match step:
            case s.Reroll():
                # A rerolled die stays on the table of its first roll.
                spots = {
                    h: (h.kind.name, Spot(h.spot.table, self._game.reroll_once)) for h in heaps
                }
                taken = {spot: self._new_name("dice") for spot in dict.fromkeys(spots.values())}
                before += [op.Assign(name, ZERO) for name in taken.values()]
                throws = [
                    throw(self.heaps.of_kind(*to), Name(n), at.place) for to, n in taken.items()
                ]
                for heap in heaps:
                    gains[heap.name][taken[spots[heap]]] = 1
            case s.Turn():
                for heap in heaps:
                    turned = self.heaps.holding(heap.kind.name, step.to, heap.spot)
                    gains[heap.name].update(turned.gain())
            case s.Keep():
                # The dice that are selected are those to drop.
                kept = Call(pieces.dice_kept, (most,)) if most else ONE
                most = Apply("max", (ZERO, total([dice_in(heaps), negated(kept)])))
                if step.may_take_fewer:
                    so_that = Apply("and", (dice_in(heaps), so_that))
            case _:
                assert_never(step)
        select = op.Select(
            gains,
            most,
            may_take_fewer=step.may_take_fewer,
            may_take_none=isinstance(step, s.Keep) and bool(step.steps or not step.may_pass),
            so_that=so_that,
            may_pass=step.may_pass,
            by_opponent=step.by_opponent,
            then=[*throws, *self._paid(step.steps, at, [self._mark(at)])],
            otherwise=at.passing,
            place=at.place,
        )
        self.decisions[select] = Decision(at.name, step, price)
        return if_affordable(price, [*before, select])

    # Paying

    def _paid(
        self, steps: Sequence[s.Step], at: _Context, once_paid: Sequence[op.Operation] = ()
    ) -> _Operations:
        """The steps, where any price that they open with is known to be affordable."""
        if not (steps and isinstance(spend := steps[0], s.Spend)):
            return [*once_paid, *self._inner(steps, at)]
        later = at.later | self._touched(spend.steps)
        return [
            adding(spend.price.name, Constant(-spend.price.amount)),
            *self._dice_spent(spend, at._replace(later=later)),
            *once_paid,
            *self._inner(spend.steps, at),
        ]

    def _dice_spent(self, step: s.Spend, at: _Context) -> _Operations:
        """Put dice beyond the reach of later steps, until the rest show no more than is left.

        Symbols that no die shows are therefore spent first. Of unlike dice, the payer picks.
        """
        symbol = step.price.name
        heaps = [heap for heap in self.heaps.within(at.table) if heap.shows(symbol)]
        if at.later.isdisjoint(heap.name for heap in heaps):
            return []
        shown = total([Apply("*", (Constant(h.faces[0][symbol]), Name(h.name))) for h in heaps])
        gains = {h.name: {h.name: -1, h.spent: 1} for h in heaps if h.faces[0][symbol] > 0}
        select = op.Select(gains, ONE, by_opponent=step.by_opponent, place=at.place)
        self.decisions[select] = Decision(at.name, step, None)
        counter = self._new_name("dice")
        one_die = op.If(Apply(">", (shown, Name(symbol))), [select])
        return [op.Assign(counter, Constant(step.price.amount)), op.Countdown(counter, [one_die])]

    def _touched(self, steps: Sequence[s.Step]) -> frozenset[str]:
        """The heaps that these steps can pick from or count."""
        if not self.heaps:
            return frozenset()
        picked = [heap for step in s.picking(steps) for heap in self.heaps.picked_by(step)]
        read = s.names_read(steps)
        counted = [heap for heap in self.heaps if allows(read, heap.kind)]
        return frozenset(heap.name for heap in picked + counted)

    # Dice

    def _explosions(self, step: s.Explode, at: _Context) -> _Operations:
        throws: _Operations = []
        for kind in self.heaps.kinds:
            setting_off = [h for h in self.heaps.picked_by(step, at.table) if h.kind == kind]
            heaps, count = self.heaps.of_kind(kind.name, Spot(at.table)), dice_in(setting_off)
            if setting_off and kind.is_deck:
                name = self._new_name("cards")
                throws += pieces.exploding_cards(heaps, count, step, name, at.place)
            elif setting_off:
                throws += pieces.exploding_dice(heaps, count, step, self._depth, at.place)
        return throws

    def _throw(self, kind: Die, count: Node, at: _Context) -> op.Operation:
        return throw(self.heaps.of_kind(kind.name, Spot(at.table)), count, at.place)

    def _node(self, node: Node, at: _Context) -> Node:
        """An expression in which a die's name has become the number of such dice on the table."""
        kinds = [name for name in free_names(node) if name in self._game.dice]
        heaps = self.heaps.within(at.table)
        counts = {k: dice_in([h for h in heaps if allows([k], h.kind)]) for k in kinds}
        return substitute(node, counts) if counts else node

    def _settled(self, node: Node, at: _Context) -> tuple[_Operations, Node]:
        """The operations that roll any dice in an expression, and what then stands for it."""
        if not has_dice(node):
            return [], self._node(node, at)
        name = self._new_name("roll")
        return [op.Assign(name, self._node(node, at), place=at.place)], Name(name)

    def _mark(self, at: _Context, when: Literal["start", "rolled", "within"] = "within") -> op.Mark:
        when = "within" if when == "start" and not at.is_opening else when
        self.points.append(Point(at.name, when, at.loops, at.entered))
        return op.Mark(len(self.points) - 1)

    def _new_name(self, purpose: str) -> str:
        self._names_made += 1
        return f"{purpose} {self._names_made}"
