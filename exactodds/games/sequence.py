"""An attack as steps that can be played among others, and several attacks as one setup.

After each attack, every result, symbol and variable is added to a total of its own, which is what
a question reads. The solver forgets the totals that nothing reads.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from msgspec import structs
from msgspec.structs import replace

from exactodds.core.numerals import Number
from exactodds.decisions.goal import Goal, GoalSource
from exactodds.errors import ExactOddsError
from exactodds.games import pools
from exactodds.games import steps as s
from exactodds.games.heaps import allows
from exactodds.games.model import Die, Game, Value, read_by
from exactodds.games.setup import Setup
from exactodds.notation.binding import free_names, substitute
from exactodds.notation.reading import reading
from exactodds.notation.syntax import ZERO, Apply, Constant, Name, Named, Node
from exactodds.text import words


class Part(NamedTuple):
    """One attack. `own` has the settings that are for it alone, as they were typed."""

    setup: Setup
    terms: pools.Terms
    own: Mapping[str, Value]

    @property
    def own_names(self) -> list[str]:
        return [words.find(name, self.setup.game.settings) or name for name in self.own]


class Origin(NamedTuple):
    """The game's own die behind one attack's copy, and that attack's place, from 0."""

    die: Die
    attack: int


class Attacks(Setup, frozen=True, eq=False, kw_only=True):
    """A sequence of attacks. `pool` is empty, unless the sequence was made `for_swaps`."""

    shared: Setup
    parts: Sequence[Part]
    for_swaps: bool
    pool: pools.Terms
    origins: Mapping[str, Origin]
    # What each name stands for at the end, where that is not its own value.
    totals: Mapping[str, Node]

    def changed(self, settings: Mapping[str, Value]) -> Setup:
        parts = []
        for part in self.parts:
            shared = {name: n for name, n in settings.items() if name not in part.own_names}
            parts.append(part._replace(setup=part.setup.changed(shared)))
        return in_sequence(self.shared.changed(settings), parts, for_swaps=self.for_swaps)

    def said(self) -> str:
        """The shared settings that some attack uses, and then each attack's own."""
        shared, own = self.shared, [set(part.own_names) for part in self.parts]
        unused = set.intersection(*own)
        values = {name: n for name, n in shared.values.items() if name not in unused}
        rolls = {name: roll for name, roll in shared.rolls.items() if name not in unused}
        used = replace(shared, variables=shared.variables._replace(values=values), rolls=rolls)
        each = (
            f"in attack {number}, " + ", ".join(f"{name}={n}" for name, n in part.own.items())
            for number, part in enumerate(self.parts, 1)
            if part.own
        )
        return "; ".join(filter(None, [used.said(), *each]))

    def over_symbols(self, node: Node, *, in_step: bool = False) -> Node:
        first = self.parts[0].setup
        differing = _differing(self.parts)
        results = {n: each for n, each in first.game.results.items() if n not in self.totals}
        variables = (*first.game.variables, *self.totals, *differing)
        game = replace(first.game, results=results, variables=variables)
        rolls = {name: roll for name, roll in first.rolls.items() if name not in differing}
        node = replace(first, game=game, rolls=rolls).over_symbols(node)
        if needed := [n for n in free_names(node) if n in differing and n not in self.totals]:
            raise ExactOddsError(
                f"This is worked out after the last attack, from {words.listing(needed)}, "
                "on which the attacks differ.",
                "Give every attack the same value.",
            )
        check_adds_up([part.setup for part in self.parts], free_names(node))
        return substitute(node, self.totals)

    def _goal(self, source: GoalSource, field: str) -> Goal:
        """A goal knows the game's own names, and not those that hold the totals."""
        first = self.parts[0].setup
        return Setup._goal(replace(self, game=first.game, steps=first.steps), source, field)

    def _check_needs(self) -> None:
        for part in self.parts:
            part.setup._check_needs()


def in_sequence(shared: Setup, parts: Sequence[Part], *, for_swaps: bool = False) -> Attacks:
    """With `for_swaps`, each attack's dice are kinds of their own, in one pool for the whole."""
    first = parts[0].setup
    game, carried = first.game, first.game.carry or ()
    _check_dice(parts)
    results = [
        name for name in _in_order(game) if {*read_by(name, game.results)}.isdisjoint(carried)
    ]
    fresh = [name for name in game.variables if name not in carried]
    totals = {name: f"total {name}" for name in (*results, *game.symbols, *fresh)}
    steps: list[s.Step] = [_set(total, ZERO) for total in totals.values()]
    variables, start = [*game.variables, *results, *totals.values()], dict[str, Number]()
    dice, labels, pool = dict(game.dice), dict(game.labels), pools.Terms()
    origins: dict[str, Origin] = {}
    tokens: dict[str, dict[str, None]] = {}
    for number, (part, names) in enumerate(zip(parts, _token_names(parts), strict=True), 1):
        setup, label = part.setup, f" (attack {number})"
        for token, name in names.items():
            start[name] = setup.start[token]
            tokens.setdefault(token, {})[name] = None
        stand_ins = dict(_stand_ins(game, part.terms, label)) if for_swaps else {}
        dice |= {die.name: die for die in stand_ins.values()}
        origins |= {d.name: Origin(game.dice[n], number - 1) for n, d in stand_ins.items()}
        labels |= {d.name: f"{game.label(n)} in attack {number}" for n, d in stand_ins.items()}
        pool += [(stand_ins[die.name], n) for die, n in part.terms if die.name in stand_ins]
        if number > 1:
            # A variable that this attack fails to set must not keep the last attack's value.
            variables += [name + label for name in fresh]
            steps += [_set(name, Name(name + label)) for name in fresh]
        # Results stay names, so that one which rolls dice is rolled once for all that read it.
        by_name = replace(setup, game=replace(game, results={}, variables=tuple(variables)))
        sets = {name: by_name.over_symbols(game.results[name].node) for name in results}
        sets |= {total: Apply("+", (Name(total), Name(name))) for name, total in totals.items()}
        steps += attack(
            setup,
            part.terms,
            sets,
            names=names,
            label=label,
            is_first=number == 1,
            stand_ins=stand_ins,
        )
    whole = replace(
        game, steps=tuple(steps), variables=tuple(variables), dice=dice, labels=labels, pools=()
    )
    left = {token: Apply("+", (ZERO, *map(Name, names))) for token, names in tokens.items()}
    differing = _differing(parts)
    agreed = {name: n for name, n in first.values.items() if name not in differing}
    return Attacks(
        whole,
        shared.variables._replace(values={**shared.values, **agreed}),
        shared.given,
        start,
        tuple(steps),
        rolls=shared.rolls,
        shared=shared,
        parts=parts,
        for_swaps=for_swaps,
        pool=pool,
        origins=origins,
        totals={name: Name(total) for name, total in totals.items()} | left,
    )


def attack(
    setup: Setup,
    terms: pools.Terms,
    results: Mapping[str, Node],
    *,
    names: Mapping[str, str],
    label: str = "",
    is_first: bool = True,
    stand_ins: Mapping[str, Die] | None = None,
) -> s.Steps:
    """The steps that roll the dice of `terms`, play the game, and set each of `results` in order.

    The attack leaves an empty table, and every symbol at 0. `names` renames tokens and variables,
    and each step's name ends with `label`. Only an attack that `is_first` has the `opening` steps.
    A kind of die in `stand_ins` is rolled from the question's pool, under its stand-in's name.
    """
    game, stand_ins = setup.game, stand_ins or {}
    unopened = set() if is_first else set(game.carry or ())

    def rolls(dice: pools.Terms) -> s.Steps:
        kinds = tuple(stand_ins[die.name].name for die, _ in dice if die.name in stand_ins)
        rest = [(die.name, n) for die, n in dice if die.name not in stand_ins and n != ZERO]
        text = " + ".join(reading(Named(count, kind)) for kind, count in rest)
        return (
            *([s.RollPool(kinds)] if kinds else []),
            *([s.Roll(tuple(rest), text)] if rest else []),
        )

    def rewrite(step: s.Step) -> s.Steps:
        match step:
            case s.Set() if step.name in unopened:
                unopened.remove(step.name)
                return ()
            case s.RollPool():
                return rolls([term for term in terms if allows(step.kinds, term[0])])
            case s.Named():
                return (structs.replace(step, name=step.name + label),) if step.steps else ()
            case s.Reroll() | s.Turn() | s.Keep() | s.Explode() if step.kinds:
                return (structs.replace(step, kinds=(*step.kinds, *standing_for(step.kinds))),)
        return (step,)

    def standing_for(kinds: Collection[str]) -> list[str]:
        return [die.name for name, die in stand_ins.items() if allows(kinds, game.dice[name])]

    own = setup.steps
    if stand_ins:
        # A step that counts a kind of die counts its stand-ins too.
        counted = {
            kind: Apply("+", (Name(kind), Name(die.name))) for kind, die in stand_ins.items()
        }
        own = s.in_force(own, lambda node: substitute(node, counted), set())
    first = rolls([term for term in terms if not allows(setup.waiting, term[0])])
    named = [s.Named(f"Roll{label}", "the pool", first)] if first else []
    steps: s.Steps = (
        s.OwnTable((*named, *s.rewritten(own, rewrite))),
        *(_set(name, node) for name, node in results.items()),
        *(_set(symbol, ZERO) for symbol in game.symbols),
    )
    return s.renamed(steps, names)


def opening(setup: Setup, names: Mapping[str, str]) -> s.Steps:
    """The steps that give the carried variables their first values."""
    firsts: dict[str, s.Set] = {}
    for step in s.steps_of(s.Set, setup.steps):
        firsts.setdefault(step.name, step)
    return s.renamed([firsts[name] for name in firsts if name in (setup.game.carry or ())], names)


def _set(name: str, node: Node) -> s.Set:
    return s.Set(name, s.Expression(name, node))


def _in_order(game: Game) -> list[str]:
    """The results, each after those that it reads."""
    reads = {name: free_names(each.node) for name, each in game.results.items()}
    return [name for name in TopologicalSorter(reads).static_order() if name in reads]


def _differing(parts: Sequence[Part]) -> list[str]:
    """The settings on which the attacks do not all agree."""
    values = [{**part.setup.values, **part.setup.rolls} for part in parts]
    return [name for name in parts[0].setup.game.settings if len({v[name] for v in values}) > 1]


def _token_names(parts: Sequence[Part]) -> Iterator[dict[str, str]]:
    """By attack, the name of each setting that steps change. Own tokens must not clash."""
    holders = [token for part in parts for token in part.setup.start]
    for number, part in enumerate(parts, 1):
        own = [token for token in part.own_names if holders.count(token) > 1]
        yield {t: f"{t} (attack {number})" if t in own else t for t in part.setup.start}


def _stand_ins(game: Game, terms: pools.Terms, label: str) -> Iterator[tuple[str, Die]]:
    """One attack's copy of each of its kinds of dice, and of their special dice."""
    kinds = {die.name for die, _ in terms if not die.is_deck}
    for die in game.dice.values():
        if die.name in kinds or die.replaces in kinds:
            replaces = die.replaces and die.replaces + label
            yield die.name, die._replace(name=die.name + label, replaces=replaces)


def _check_dice(parts: Sequence[Part]) -> None:
    first = parts[0].setup.game
    for setup, terms, _ in parts:
        counts = ((die, n.value if isinstance(n, Constant) else 1) for die, n in terms)
        pools.check_legal(first, pools.gathered(counts))
        if not terms:
            pools.check_needs_no_pool(first)
        for deck in first.decks:
            if setup.game.dice[deck] != first.dice[deck]:
                raise ExactOddsError(
                    f"The attacks draw from one deck, but their settings fill {deck} differently.",
                    "Give the settings of a deck once, for every attack.",
                )


def check_adds_up(attacks: Sequence[Setup], read: Sequence[str]) -> None:
    """Only the game's file can say whether `slain = slain + 1` starts again with each attack."""
    game = attacks[0].game
    if game.carry is not None:
        return
    steps = [step for each in attacks for step in s.every_step(each.steps)]
    names = list(dict.fromkeys(each for name in read for each in read_by(name, game.results)))
    for name in names:
        for step in (step for step in steps if name in s.names_set([step])):
            reads = [each for node in s.nodes_of(step) for each in free_names(node)]
            if isinstance(step, s.Set) and name in reads and name in game.variables:
                raise ExactOddsError(
                    f"{game.name} does not say whether {name} carries over to the next attack.",
                    f'In its file, add carry = ["{name}"] with any others that do, or carry = [] '
                    "if each attack starts afresh. That needs format = 3.",
                )
            names += [each for each in dict.fromkeys(reads) if each not in names]
