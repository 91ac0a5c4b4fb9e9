"""The symbols on a face, or on all the faces of a roll."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul

from exactodds.core.numerals import as_whole
from exactodds.text import words


class Symbols(Mapping[str, int]):
    """Counts by name, read as `roll["strike"]` or `roll.strike`.

    In a distribution every outcome knows all the symbols of its dice, so an absent symbol counts
    0 while a misspelt one is an error.
    """

    __slots__ = ("_counts", "_names")
    _names: tuple[str, ...]
    _counts: tuple[int, ...]

    def __init__(self, /, **counts: int) -> None:
        self._names = tuple(counts)
        self._counts = tuple(as_whole(n, f"The count of {s}", None) for s, n in counts.items())

    def __getitem__(self, name: str) -> int:
        if name not in self._names:
            raise words.unknown(str(name), self._names, "symbol")
        return self._counts[self._names.index(name)]

    def __getattr__(self, name: str) -> int:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def get(self, name: str, default: int | None = None) -> int | None:  # type: ignore[override]
        return self[name] if name in self._names else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __add__(self, other: "Symbols") -> "Symbols":
        if not isinstance(other, Symbols):
            return NotImplemented
        names = names_of((self, other))
        pairs = zip(counts_of(self, names), counts_of(other, names), strict=True)
        return named(names, [tuple(map(sum, pairs))])[0]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Symbols):
            return NotImplemented
        names = names_of((self, other))
        return counts_of(self, names) == counts_of(other, names)

    def __hash__(self) -> int:
        # The hash is linear, so that neither the order of the names nor a count of 0 matters.
        return sum(map(mul, map(hash, self._names), self._counts))

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self._names, self._counts)

    def __repr__(self) -> str:
        return f"Symbols({', '.join(f'{name}={n}' for name, n in self.items() if n)})"

    def __str__(self) -> str:
        shown = [name if n == 1 else f"{n} {name}" for name, n in self.items() if n]
        return " ".join(shown) or "blank"


def names_of(faces: Iterable[Symbols]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for face in faces for name in face._names))


def counts_of(face: Symbols, names: tuple[str, ...]) -> tuple[int, ...]:
    if face._names == names:
        return face._counts
    counts = dict(zip(face._names, face._counts, strict=True))
    return tuple(counts.get(name, 0) for name in names)


def named(names: tuple[str, ...], vectors: Sequence[tuple[int, ...]]) -> list[Symbols]:
    faces = [object.__new__(Symbols) for _ in vectors]
    for face, counts in zip(faces, vectors, strict=True):
        face._names = names
        face._counts = counts
    return faces


def _restored(names: tuple[str, ...], counts: tuple[int, ...]) -> Symbols:
    return named(names, [counts])[0]
