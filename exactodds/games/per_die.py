"""Steps that treat each die alone, so that n dice played through them are n copies of one die.

If every hit rolls a wound die, then one attack die comes out as a hit and a wound, a hit alone, or
nothing. What the steps do without any pool, such as rolling two defence dice, is one more die.
"""

from collections.abc import Mapping, Sequence
from typing import assert_never

from msgspec import structs
from msgspec.structs import replace

from exactodds.core.distribution import Distribution, table_of
from exactodds.core.numerals import Number
from exactodds.core.symbols import Symbols
from exactodds.errors import NoFormulaError
from exactodds.games import steps as s
from exactodds.games.decks import refuse_deck
from exactodds.games.heaps import allows
from exactodds.games.model import Die
from exactodds.games.pools import GamePool
from exactodds.games.setup import Setup
from exactodds.games.solving import Run, Task
from exactodds.notation import syntax
from exactodds.notation.binding import free_names
from exactodds.notation.linear import linear
from exactodds.notation.modifiers import is_additive
from exactodds.notation.pools import keeps_dice
from exactodds.notation.syntax import ZERO, Apply, Constant, Dice, Let, Name, Node, Repeat
from exactodds.solver.program import State
from exactodds.text import words


class PerDie:
    """`node` is the expression without its stages, and reads `names` from the dice's faces."""

    def __init__(self, setup: Setup, node: Node, depth: int | None) -> None:
        game, self._depth = setup.game, depth
        steps = _with_sure_turns_forced(setup, node)
        known = {*game.symbols, *game.variables, *setup.start}
        self._reads_n = "n" in set(s.names_read(steps)) - game.own_names - game.settings.keys()
        while isinstance(node, Let) and _is_stage(node, known):
            steps += (s.Set(node.name, s.Expression(node.name, node.value)),)
            known.add(node.name)
            node = node.body
        self.node = node
        self.names = [name for name in free_names(node) if name in known]
        # The names of which one die's share may be negative or a fraction.
        faces = [face for die in game.dice.values() for face in die.faces]
        faces += [step.to for step in s.steps_of(s.Turn, steps)]
        self._signed = {name for face in faces for name, count in face.items() if count < 0}
        self._whole = replace(setup, steps=steps, aim=None)
        shares = self._shares(steps, "a step")
        self._share = replace(self._whole, steps=shares, start=dict.fromkeys(setup.start, 0))

    def one(self, each: Die) -> Distribution:
        """What one die of the pool adds to each name."""
        refuse_deck(each)
        return self._end(self._share, ((each, 1),))

    def for_each_n(self) -> list[Distribution]:
        """What one more of a setting that was given as n adds, if the steps read one."""
        return [self._end(self._share, (), n=1)] if self._reads_n else []

    def beside(self) -> list[Distribution]:
        """What there would be without a pool, if anything."""
        roll = self._end(self._whole, ())
        return [roll] if any(any(face.values()) for face in table_of(roll)[0]) else []

    def _end(self, setup: Setup, pool: GamePool, n: int = 0) -> Distribution:
        setup = setup.filled({"n": n}) if self._reads_n else setup
        run = Run(Task(setup, pool, [ZERO, *map(Name, self.names)], self._depth))
        if run.end.cutoff and self._depth is None:
            raise NoFormulaError("its steps can go on without end, unless a depth is set")

        def as_symbols(state: State) -> Symbols:
            values = run.program.named(state)
            if any(value.denominator != 1 for value in values.values()):
                raise NoFormulaError("its steps leave a count that is not a whole number")
            return Symbols(**{name: int(value) for name, value in values.items()})

        return run.end.map(as_symbols)

    def _shares(self, steps: Sequence[s.Step], said: str) -> s.Steps:
        return tuple(share for step in steps for share in self._share_of_step(step, said))

    def _share_of_step(self, step: s.Step, said: str) -> s.Steps:
        """The step without whatever it would do if there were no pool. An error calls it `said`."""
        match step:
            case s.Named():
                said = f"the step {words.quote(step.name)}"
                if s.has_choice(step.steps):
                    raise NoFormulaError(f"{said} has a choice, which is played one case at a time")
                return (structs.replace(step, steps=self._shares(step.steps, said)),)
            case s.When() | s.Times() | s.Until() | s.Spend() | s.Choose() | s.Optional():
                raise NoFormulaError(f"{said} does not happen just once whatever is rolled")
            case s.OwnTable():
                return (s.OwnTable(self._shares(step.steps, said)),)
            case s.Keep() | s.Turn(so_that=s.Expression()):
                raise NoFormulaError(f"{said} does not treat each die alone")
            case s.Reroll() | s.Turn() if step.steps:
                done = "rerolled" if isinstance(step, s.Reroll) else "turned"
                raise NoFormulaError(
                    f"{said} does not treat each die alone, as the rest of it happens only if "
                    f"some die is {done}"
                )
            case s.Reroll() | s.Turn() | s.RollPool() | s.Explode():
                return (step,)
            case s.Roll():
                for kind, _ in step.dice:
                    refuse_deck(self._whole.game.dice[kind])
                return (s.with_nodes(step, self._count_share),)
            case s.Add():
                return ()
            case s.Set():
                share = s.with_nodes(step, self._share_of)
                if not self._is_count(step.value.node):
                    self._signed.add(step.name)
                return (share,)
        assert_never(step)

    def _share_of(self, node: Node) -> Node:
        """`2 * hit + (crit + 1)d6 + 3` without its fixed part: `2 * hit + (crit)d6`."""
        parts: list[Node] = [ZERO]
        for scale, term in linear(node).terms:
            if not free_names(term):
                continue
            if isinstance(term, Dice | Repeat) and _adds_alike(term):
                term = structs.replace(term, count=self._count_share(term.count))
            elif not isinstance(term, Name):
                raise NoFormulaError("a step or a rolled result is not a sum over the dice")
            parts.append(Apply("*", (Constant(scale), term)))
        return Apply("+", (ZERO, *parts))

    def _count_share(self, count: Node) -> Node:
        if not self._is_count(count):
            raise NoFormulaError("a rolled number of dice is not a plain sum or count of dice")
        return self._share_of(count)

    def _is_count(self, node: Node) -> bool:
        """Whether no one die's share of an expression can be negative or a fraction."""
        constant, terms = linear(node)
        scales = (constant, *(scale for scale, _ in terms))
        whole = all(scale >= 0 and scale.denominator == 1 for scale in scales)
        return whole and self._signed.isdisjoint(free_names(node))


def _is_stage(node: Let, known: set[str]) -> bool:
    names = set(free_names(node.value))
    return syntax.has_dice(node.value) and bool(names) and names <= known and not keeps_dice(node)


def _adds_alike(roll: Dice | Repeat) -> bool:
    """Whether a roll is the sum of so many like rolls, which read nothing."""
    if isinstance(roll, Dice) and (syntax.has_dice_sides(roll) or not is_additive(roll.modifiers)):
        return False
    return not free_names(structs.replace(roll, count=ZERO))


def _with_sure_turns_forced(setup: Setup, node: Node) -> s.Steps:
    """Steps that give `node` the same distribution as the setup's own do at best play.

    To turn every focus to a hit cannot lower `damage`. If the token that pays for it is worth
    nothing afterwards, then best play and always spending it give the same damage on every roll.
    """
    aim = setup.aim or node

    def without_aim(part: Node) -> Node:
        return ZERO if part == aim else syntax.rebuilt(part, without_aim)

    # The player passes on a turn that gains nothing. Forcing that turn leaves the aim as it is,
    # but may change whatever else is read.
    read_besides = {*free_names(without_aim(node))}
    read, steps = {*free_names(aim), *read_besides}, list(setup.steps)
    for place, step in reversed(list(enumerate(steps))):
        match step:
            case s.Named(
                steps=[s.Turn(how_many=None, so_that=None, steps=[] | [s.Spend(steps=[])]) as turn]
            ):
                later = steps[place + 1 :]
                is_sure = not turn.may_pass or _never_loses(setup, turn, later, aim, read_besides)
                if is_sure and _is_free(setup, turn, [*steps[:place], *later], read):
                    forced = structs.replace(turn, may_pass=False, may_take_fewer=False, steps=())
                    steps[place] = structs.replace(step, steps=(forced,))
    return tuple(steps)


def _is_free(setup: Setup, turn: s.Turn, others: Sequence[s.Step], read: set[str]) -> bool:
    """Whether any price is in a token that is held from the start and serves nothing else."""
    if not (price := s.price_of(turn.steps)):
        return True
    used = {*read, *s.names_read(others), *s.names_set(others)}
    return setup.start.get(price.name, 0) >= price.amount and price.name not in used


def _never_loses(
    setup: Setup, turn: s.Turn, later: Sequence[s.Step], aim: Node, read_besides: set[str]
) -> bool:
    """Whether each die turned moves the aim its player's way or not at all, and does no more."""
    if not turn.faces or any(_can_pick_again(setup, turn, step) for step in s.picking(later)):
        return False
    # To set a symbol takes dice off the table, so a later step that does may notice too.
    noticed = {*read_besides, *s.names_read(later), *s.names_set(later)}
    for face in turn.faces:
        gains = {n: (turn.to.get(n) or 0) - (face.get(n) or 0) for n in {*face, *turn.to}}
        change = {name: amount for name, amount in gains.items() if amount}
        if noticed & {*change} or (1 if turn.by_opponent else -1) in _directions(aim, change):
            return False
    return True


def _can_pick_again(setup: Setup, turn: s.Turn, step: s.Handling | s.Explode) -> bool:
    """Whether a later step can pick a die that this one turns, or leaves unturned."""
    by_face = step.faces is None or not {turn.to, *(turn.faces or ())}.isdisjoint(step.faces)
    dice = setup.game.dice.values()
    return by_face and any(allows(turn.kinds, die) and allows(step.kinds, die) for die in dice)


def _directions(node: Node, change: Mapping[str, int]) -> set[int]:
    """The ways that an expression may move as its names change so: 1 for up, and -1 for down."""
    found: set[int] = set()
    slope: Number = 0
    for scale, term in linear(node).terms:
        if isinstance(term, Name):
            slope += scale * change.get(term.name, 0)
        elif scale and not change.keys().isdisjoint(free_names(term)):
            found |= {way if scale > 0 else -way for way in _directions_of_term(term, change)}
    return found | {1 if slope > 0 else -1} if slope else found


def _directions_of_term(term: Node, change: Mapping[str, int]) -> set[int]:
    match term:
        case Apply("max" | "min" | "floor" | "ceil" | "round", operands):
            return {way for each in operands for way in _directions(each, change)}
        case Apply("and" | "or", operands) if all(map(syntax.is_yes_no, operands)):
            return {way for each in operands for way in _directions(each, change)}
        case Apply("not", (test,)) if syntax.is_yes_no(test):
            return {-way for way in _directions(test, change)}
        case Apply("//", (top, Constant(bottom))) if bottom > 0:
            return _directions(top, change)
        case Apply(">" | ">=", (high, low)) | Apply("<" | "<=", (low, high)):
            return _directions(Apply("+", (high, syntax.negated(low))), change)
    return {1, -1}
