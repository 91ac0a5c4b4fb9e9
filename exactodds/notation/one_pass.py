"""Several questions about the same dice, answered together in one pass over the faces."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from exactodds import limits
from exactodds.core.distribution import Distribution, add_up, die, require_finite
from exactodds.core.numerals import Number, as_whole
from exactodds.errors import ExactOddsError
from exactodds.mechanics.deck import Deck, Hand, deck
from exactodds.mechanics.matching import largest_set
from exactodds.mechanics.pool import Part, Pool, size
from exactodds.mechanics.tally import tally_parts
from exactodds.notation.binding import free_names
from exactodds.notation.function import argument_of, rolls_in
from exactodds.notation.gathering import FACES, TOTAL, Question, View
from exactodds.notation.operators import span
from exactodds.notation.pool_functions import POOL_FUNCTIONS, Reader, listing, summing
from exactodds.notation.syntax import Draw, Node


class Source(Struct, frozen=True):
    """Dice or cards whose numbers are settled. `ranks` are those kept, where 0 is the highest."""

    parts: tuple[Part, ...]
    size: int
    ranks: range | None = None

    @property
    def plain_dice(self) -> Pool | None:
        dice = [part for part in self.parts if not isinstance(part, Hand)]
        return dice if self.ranks is None and len(dice) == len(self.parts) else None


def of_dice(pool: Pool, ranks: range) -> Distribution:
    """A source, as an outcome that is certain."""
    for each, _ in pool:
        require_finite(each)
    if ranks.start >= ranks.stop:
        return die(Source((), 0))
    kept = ranks.stop - ranks.start
    return die(Source(tuple(pool), kept, None if kept == size(pool) else ranks))


def of_faces(faces: Sequence[Number]) -> Distribution:
    """Dice that are rolled already."""
    return of_dice([(die(face), n) for face, n in Counter(faces).items()], range(len(faces)))


def deck_of(node: Draw, number: Callable[[Node], Number]) -> Deck:
    copies: Counter[Number] = Counter()
    for cards in node.cards:
        many = as_whole(number(cards.copies), "The number of copies of a card")
        first = number(cards.first)
        values = [first] if cards.last is None else span(first, number(cards.last))
        for value in values:
            copies[value] += many
    if not copies.total():
        raise ExactOddsError("A deck needs at least one card, as in draw(7, 24 of 1, 36 of 0).")
    return deck(copies)


class _Asked(NamedTuple):
    reader: Reader
    views: tuple[View, ...]


def answers(
    sources: Sequence[Source], questions: Mapping[str, Question], values: Mapping[str, Any]
) -> Distribution:
    """The joint distribution of the answers, as tuples.

    In `count(r == highest(r))` one question needs another's answer. So there is a pass for each
    value of the highest die, which keeps only the rolls where it is that.
    """
    needed = {name for q in questions.values() if q.argument for name in free_names(q.argument)}
    waiting = [name for name in questions if name in needed and name not in values]
    if not waiting:
        return _in_one_pass(sources, list(questions.values()), values)
    name, place = waiting[0], list(questions).index(waiting[0])

    def given(first: tuple[Number]) -> Distribution:
        joint = answers(sources, questions, {**values, name: first[0]})
        return joint.condition(lambda found: found[place] == first[0])

    return _in_one_pass(sources, [questions[name]], values).then(given)


def _in_one_pass(
    sources: Sequence[Source], questions: Sequence[Question], values: Mapping[str, Any]
) -> Distribution:
    asked = [_Asked(_reader(each, sources, values), each.views) for each in questions]
    if not any(source.size for source in sources):
        return die(tuple(reader.finish(reader.start) for reader, _ in asked))
    if len(sources) == 1 and (pool := sources[0].plain_dice):
        if list(questions) == [Question("matching", (0,))]:
            return largest_set(pool).map(lambda most: (most,))
        worths = [reader.worth for reader, views in asked if reader.worth and views == (0,)]
        if len(worths) == len(asked):
            return add_up([(d.map(lambda f: tuple(w(f) for w in worths)), n) for d, n in pool])
    reader = _together(asked, len(sources))
    for place, source in enumerate(sources):
        if source.ranks is not None:
            reader = _keeping(reader, place, source.ranks)
    pools = [source.parts for source in sources]
    return tally_parts(reader.step, pools, reader.start).map(reader.finish)


def _reader(question: Question, sources: Sequence[Source], values: Mapping[str, Any]) -> Reader:
    if question.function == TOTAL:
        return summing(lambda face: face)
    if question.function == FACES:
        most = sum(source.size for source in sources)
        limits.check("listing every roll", memory=most * most * 4)
        return listing()
    row = POOL_FUNCTIONS[question.function]
    assert row.reader
    dice = _size(question.views[0], sources)
    if row.argument is None:
        return row.reader(dice)
    argument = argument_of(question.function, question.argument, list(values), rolls_in(values))
    return row.reader(dice, argument(tuple(values.values())))


def _size(view: View, sources: Sequence[Source]) -> int | None:
    if isinstance(view, int):
        return sources[view].size
    sizes = [size for part in view.parts if (size := _size(part, sources)) is not None]
    return sum(sizes) if view.function == "+" and len(sizes) == len(view.parts) else None


def _showing(view: View) -> Callable[[Sequence[int]], int]:
    """How many dice of a view show a face, from how many of each source do."""
    if isinstance(view, int):
        return itemgetter(view)
    parts = [_showing(part) for part in view.parts]
    if view.function == "+":
        return lambda counts: sum([part(counts) for part in parts])
    leaves, (ours, theirs) = POOL_FUNCTIONS[view.function].leaves, parts
    assert leaves
    return lambda counts: leaves(ours(counts), theirs(counts))


def _over_sources(asked: _Asked, sources: int) -> Callable[..., Any]:
    step, views = asked.reader.step, [_showing(view) for view in asked.views]
    if asked.views == tuple(range(sources)):
        return step
    return lambda state, face, *counts: step(state, face, *[view(counts) for view in views])


def _together(asked: Sequence[_Asked], sources: int) -> Reader:
    """One reader whose answer is the tuple of theirs."""
    readers, steps = [each.reader for each in asked], [_over_sources(a, sources) for a in asked]
    if len(readers) == 1:
        return Reader(readers[0].start, steps[0], lambda state: (readers[0].finish(state),))

    def step(states: tuple[Any, ...], *shown: Any) -> tuple[Any, ...]:
        return tuple([own(state, *shown) for own, state in zip(steps, states, strict=True)])

    def finish(states: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(reader.finish(state) for reader, state in zip(readers, states, strict=True))

    return Reader(tuple(reader.start for reader in readers), step, finish)


def _keeping(reader: Reader, place: int, ranks: range) -> Reader:
    """The reader, shown only the kept dice of one source. The state gains that one's dice seen."""

    def step(state: tuple[int, Any], face: Number, *counts: int) -> tuple[int, Any]:
        seen, inner = state
        after = min(seen + counts[place], ranks.stop)
        kept = max(after - max(seen, ranks.start), 0)
        return after, reader.step(inner, face, *counts[:place], kept, *counts[place + 1 :])

    return Reader((0, reader.start), step, lambda state: reader.finish(state[1]))
