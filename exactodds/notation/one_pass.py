"""Several questions about the same dice, answered together in one pass over the faces."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from math import prod
from operator import itemgetter, mul
from sys import maxsize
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
from exactodds.notation.function import argument_of, function_of, rolls_in
from exactodds.notation.gathering import FACES, RIVAL, TOTAL, Question, View, awaited_by
from exactodds.notation.operators import span
from exactodds.notation.pool_functions import (
    POOL_FUNCTIONS,
    Reader,
    count_against,
    listing,
    summing,
)
from exactodds.notation.syntax import EACH, Draw, Node

_STEPS_REMEMBERED = 1024
_LISTED_BYTES = 500
# The estimate of a listing stops at so many kinds of card, and so many cards in a hand.
_KINDS_COUNTED = 60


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


def hand_after(cards: Deck, gone: Sequence[Number], count: int) -> Hand:
    """A hand from what is left of the deck without the cards that are `gone`."""
    if gone and cards.deal(len(gone), count)[1].size:
        cards = deck(Counter(cards.cards) - Counter(gone))
    return cards.draw(count)


def of_hand(hand: Hand) -> Source:
    return Source((hand,), hand.size)


def of_next_hand(count: Number) -> Source:
    """A hand that has only a size, until `dealt` gives it its cards."""
    return Source((), as_whole(count, "The number of cards drawn"))


def dealt(sources: Sequence[Source], follows: Mapping[int, int]) -> list[Source]:
    """The sources, with each run of hands that follow one another dealt from one shuffle."""
    runs: dict[int, list[int]] = {}
    for later, earlier in follows.items():
        runs[later] = [*runs.pop(earlier, [earlier]), later]
    together = list(sources)
    for run in runs.values():
        (first,) = sources[run[0]].parts
        assert isinstance(first, Hand)
        hands = first.deck.deal(*[sources[place].size for place in run])
        for place, hand in zip(run, hands, strict=True):
            together[place] = of_hand(hand)
    return together


class _Asked(NamedTuple):
    reader: Reader
    views: tuple[View, ...]


def answers(
    sources: Sequence[Source], questions: Mapping[str, Question], values: Mapping[str, Any]
) -> Distribution:
    """The joint distribution of the answers, as tuples.

    In `count(r > matching(r))` one question needs another's answer. So there is a pass for each
    size of the largest set, which keeps only the rolls with that size.
    """
    needed = awaited_by(questions)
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
    read = {place for each in questions for view in each.views for place in _places(view)}
    # Dice that nothing reads, and cards that nobody sees, change no chance.
    sources = [source if place in read else Source((), 0) for place, source in enumerate(sources)]
    if all(each.function == FACES for each in questions):
        _check_listing(
            [sources[view] for each in questions for view in each.views if isinstance(view, int)]
        )
    asked = [_Asked(_reader(each, sources, values), each.views) for each in questions]
    if not any(source.size for source in sources):
        return die(tuple(reader.finish(reader.start) for reader, _ in asked))
    if len(sources) == 1 and (pool := sources[0].plain_dice):
        if [(each.function, each.views) for each in questions] == [("matching", (0,))]:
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
    if weights := question.weights:
        return Reader(0, lambda total, face, *counts: total + face * sum(map(mul, weights, counts)))
    if question.function == TOTAL:
        return summing(lambda face: face)
    if question.function == FACES:
        most = sum(source.size for source in sources)
        limits.check("listing every roll", memory=most * most * 4)
        return listing()
    row, enough = POOL_FUNCTIONS[question.function], question.enough
    known, rolls = tuple(values.values()), rolls_in(values)
    if question.rival and question.argument:
        test = function_of(question.argument, [*values, EACH.name, RIVAL.name], rolls)
        passes = cache(lambda face, die: test((*known, face, die)))
        return count_against(passes, question.rival, maxsize if enough is None else enough)
    assert row.reader
    dice = _size(question.views[0], sources)
    if row.argument is None:
        reader = row.reader(dice)
    else:
        argument = argument_of(question.function, question.argument, list(values), rolls)(known)
        reader = row.reader(dice, cache(argument) if row.argument == "test" else argument)
    if enough is None or not reader.only_grows:
        return reader
    return reader._replace(step=lambda state, face, n: min(reader.step(state, face, n), enough))


def _check_listing(sources: Iterable[Source]) -> None:
    """Refuse at once to list several hands whose combinations are too many to hold."""
    hands = {part for source in sources for part in source.parts if isinstance(part, Hand)}
    if len(hands) > 1:
        limits.check("listing every deal", memory=prod(map(_fewest_hands, hands)) * _LISTED_BYTES)


def _fewest_hands(hand: Hand) -> int:
    """How many different hands there are at least, if earlier hands took the rarest cards."""
    copies = sorted(hand.deck.cards.values(), reverse=True)[:_KINDS_COUNTED]
    left = hand.deck.size - (sum(hand.deal.sizes[: hand.seats[0]]) if hand.deal else 0)
    most = min(hand.size, left - hand.size, _KINDS_COUNTED)
    by_size = [1] + [0] * most
    for many in copies:
        many, left = min(many, left), max(left - many, 0)
        by_size = [sum(by_size[max(size - many, 0) : size + 1]) for size in range(most + 1)]
    return by_size[most]


def _places(view: View) -> list[int]:
    return [view] if isinstance(view, int) else [i for part in view.parts for i in _places(part)]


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


def _together(asked: Sequence[_Asked], sources: int) -> Reader:
    """One reader of the sources, whose answer is the tuple of all the answers."""
    readers, views = [each.reader for each in asked], [view for a in asked for view in a.views]
    places = iter(range(len(views)))
    steps = [(a.reader.step, [next(places) for _ in a.views]) for a in asked]
    if len(readers) == 1 and views == list(range(sources)):
        return Reader(readers[0].start, readers[0].step, lambda state: (readers[0].finish(state),))
    showing = list(map(_showing, views))

    # Many counts look alike to a reader: to `cancel`, 3 against 1 is the same as 2 against 0.
    @lru_cache(_STEPS_REMEMBERED)
    def seen(*counts: int) -> tuple[int, ...]:
        return tuple([view(counts) for view in showing])

    @lru_cache(_STEPS_REMEMBERED)
    def step(states: tuple[Any, ...], face: Number, shown: tuple[int, ...]) -> tuple[Any, ...]:
        pairs = zip(steps, states, strict=True)
        return tuple([own(state, face, *[shown[i] for i in at]) for (own, at), state in pairs])

    def finish(states: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(reader.finish(state) for reader, state in zip(readers, states, strict=True))

    start = tuple(reader.start for reader in readers)
    return Reader(start, lambda states, face, *counts: step(states, face, seen(*counts)), finish)


def _keeping(reader: Reader, place: int, ranks: range) -> Reader:
    """The reader, shown only the kept dice of one source. The state gains how many were seen."""

    def step(state: tuple[int, Any], face: Number, *counts: int) -> tuple[int, Any]:
        seen, inner = state
        after = min(seen + counts[place], ranks.stop)
        kept = max(after - max(seen, ranks.start), 0)
        return after, reader.step(inner, face, *counts[:place], kept, *counts[place + 1 :])

    return Reader((0, reader.start), step, lambda state: reader.finish(state[1]))
