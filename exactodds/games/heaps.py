"""The dice on the table, counted in heaps. Faces that no step can tell apart share a heap."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import product, starmap
from typing import NamedTuple

from exactodds.core.symbols import Symbols
from exactodds.games import steps as s
from exactodds.games.model import Die


class Spot(NamedTuple):
    """What sets dice apart, other than their kind and face."""

    # How many steps with a table of their own were around the step that rolled the dice.
    table: int = 0
    # Whether the dice have had the one reroll that the game allows.
    is_rerolled: bool = False


class Heap(NamedTuple):
    # The name of the number that counts the heap's dice. No file can spell that name.
    name: str
    kind: Die
    faces: tuple[Symbols, ...]
    # How many sides or cards show one of those faces; none, if dice are only turned to them.
    weight: int
    spot: Spot

    @property
    def drawn(self) -> str:
        """The name that counts the cards drawn, whether or not they are still held."""
        return f"{self.kind.name}: {self.faces[0]} drawn"

    @property
    def spent(self) -> str:
        """The name that counts the dice that have paid for something, which no step can pick."""
        return f"{self.name} spent"

    def shows(self, symbol: str) -> bool:
        return any(face.get(symbol) for face in self.faces)

    def gain(self, times: int = 1) -> dict[str, int]:
        """What `times` dice add to the heap's count and to the symbols by joining the heap."""
        return {self.name: times} | {name: n * times for name, n in self.faces[0].items() if n}


def likeness(steps: s.Steps, read: Collection[str]) -> Callable[[Symbols], tuple[int, ...]]:
    """Faces are alike if they show the same of the symbols `read`, and no step singles one out."""
    symbols = sorted(read)
    lists = [step.faces for step in s.picking(steps) if step.faces]
    return lambda face: (*(face.get(n) or 0 for n in symbols), *(face in each for each in lists))


class Heaps(list[Heap]):
    """Every heap that dice of these kinds can form, kind by kind.

    `first` has the kinds that are on the table before any step; by default, all of them.
    """

    def __init__(
        self,
        kinds: Iterable[Die],
        steps: s.Steps,
        read: Collection[str],
        *,
        first: Collection[Die] | None = None,
        reroll_once: bool = False,
    ) -> None:
        self.kinds = list(kinds)
        turns, seen = s.steps_of(s.Turn, steps), likeness(steps, read)
        rerolls = s.steps_of(s.Reroll, steps) if reroll_once else []
        for kind in self.kinds:
            counts = Counter(kind.faces)
            counts.update({step.to: 0 for step in turns if allows(step.kinds, kind)})
            alike: dict[object, list[Symbols]] = {}
            for face in counts:
                alike.setdefault(seen(face), []).append(face)
            tables = {*_tables_of(kind, steps), *([0] if first is None or kind in first else [])}
            rerolled = {False, any(allows(step.kinds, kind) for step in rerolls)}
            for spot in starmap(Spot, product(sorted(tables or {0}), sorted(rerolled))):
                where = f" on table {spot.table}" * bool(spot.table) + " again" * spot.is_rerolled
                for faces in alike.values():
                    name, weight = f"{kind.name}{where}: {faces[0]}", sum(counts[f] for f in faces)
                    self.append(Heap(name, kind, tuple(faces), weight, spot))

    def of_kind(self, kind: str, spot: Spot | None = None) -> list[Heap]:
        """A kind's heaps at one spot, by default its first. Each face is in one of them."""
        heaps = [heap for heap in self if heap.kind.name == kind]
        return [heap for heap in heaps if heap.spot == (spot or heaps[0].spot)]

    def holding(self, kind: str, face: object, spot: Spot | None = None) -> Heap:
        return next(heap for heap in self.of_kind(kind, spot) if face in heap.faces)

    def within(self, table: int) -> list[Heap]:
        """The heaps that can hold dice while play is at this table."""
        return [heap for heap in self if heap.spot.table <= table]

    def picked_by(self, step: s.Handling | s.Explode, table: int | None = None) -> list[Heap]:
        return [
            heap
            for heap in (self if table is None else self.within(table))
            if allows(step.kinds, heap.kind)
            and (step.faces is None or heap.faces[0] in step.faces)
            and not (heap.spot.is_rerolled and isinstance(step, s.Reroll))
        ]


def _tables_of(kind: Die, steps: s.Steps, table: int = 0) -> Iterator[int]:
    """The tables at which the steps can add dice of one kind."""
    for step in steps:
        if isinstance(step, s.RollPool | s.Explode) and allows(step.kinds, kind):
            yield table
        if isinstance(step, s.Roll) and kind.name in dict(step.dice):
            yield table
        yield from _tables_of(kind, s.inside(step), table + isinstance(step, s.OwnTable))


def allows(kinds: Collection[str] | None, die: Die) -> bool:
    """Whether a die is of these kinds. A special die goes with the kind that it replaces."""
    return kinds is None or die.name in kinds or die.replaces in kinds
