"""Which parts of a query read no dice in common."""

from collections.abc import Iterable, Sequence

from exactodds.notation.syntax import Node, names_in
from exactodds.symbolic.model import Model, Source


def independent(nodes: Iterable[Node], sources: Sequence[Source]) -> list[list[Node]]:
    """The nodes split into as many groups as possible, with no source read by two groups."""
    groups: list[tuple[set[int], list[Node]]] = []
    for node in nodes:
        read = _read_by(node, sources)
        joined = [group for group in groups if group[0] & read]
        groups = [group for group in groups if not group[0] & read]
        members = [member for _, earlier in joined for member in earlier]
        groups.append((read.union(*(places for places, _ in joined)), [*members, node]))
    return [members for _, members in groups]


def alone(node: Node, sources: Sequence[Source]) -> Model:
    """A model of the node with only the sources that the node reads."""
    return Model(node, tuple(sources[place] for place in sorted(_read_by(node, sources))))


def _read_by(node: Node, sources: Sequence[Source]) -> set[int]:
    names = set(names_in(node))
    return {place for place, source in enumerate(sources) if names & _names_of(source)}


def _names_of(source: Source) -> set[str]:
    if source.name:
        return {source.name}
    return {name for face in source.die.weights for name, count in face.items() if count}
