"""Which faces should this die have? The candidate layouts, filtered and sorted."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self, TypeAlias

from msgspec.structs import replace

from exactodds import limits
from exactodds.core.numerals import Number, exact
from exactodds.decisions.goal import GoalSource
from exactodds.errors import ExactOddsError, at_field, offering_no_depth
from exactodds.games.evaluate import guessed
from exactodds.games.file.loading import DEFAULT_GAME, GameSource
from exactodds.games.model import Die, Game, Unknown
from exactodds.games.sequence import Attacks
from exactodds.notation.binding import bind, free_names
from exactodds.notation.function import function_of
from exactodds.notation.parser import parse
from exactodds.notation.syntax import Name, has_dice
from exactodds.questions.request import answer_to, axis_fields, whole_or_none
from exactodds.questions.swap import PoolRequest, fixed_pool, has_n_free, read_question
from exactodds.search.space import Space
from exactodds.swap.break_even import Stakes
from exactodds.swap.candidates import Candidate, Candidates, Trial, every_candidate
from exactodds.text import words
from exactodds.text.files import Files

Reader: TypeAlias = Callable[[Candidate], Number | None]

_WHAT = "sorting the layouts"


class LayoutsRequest(PoolRequest[Candidates], frozen=True, kw_only=True):
    die: str | Iterable[str] = ()
    best: str | None = None
    where: str | Reader | None = None
    sort: str | Reader | None = None
    top: int | None = None

    def loaded(self, files: Files) -> Self:
        for field in axis_fields(self):
            raise ExactOddsError(
                "Layouts are listed for one situation.", "Give each setting one value.", field=field
            )
        return super().loaded(files)

    def answer(self) -> Candidates:
        with offering_no_depth():
            return _listed(self)


def layouts(
    pool: str,
    *,
    die: str | Iterable[str] = (),
    game: GameSource = DEFAULT_GAME,
    settings: Mapping[str, Number] | None = None,
    goal: GoalSource = None,
    need: int | None = None,
    best: str | None = None,
    where: str | Reader | None = None,
    sort: str | Reader | None = None,
    top: int | None = None,
) -> Candidates:
    """The verdict of `swap` under each layout that a pool's unknown faces could have.

    Only the faces of `die` are tried, if it is given. The list holds those in which the option
    `best` is best and `where` holds, lowest `sort` first, and no more than `top` of them.
    """
    return answer_to(LayoutsRequest(**locals()))


def _listed(request: LayoutsRequest) -> Candidates:
    die, best, where, sort = request.die, request.best, request.where, request.sort
    with at_field("pool"):
        setup, terms, wanted = read_question(request)
    if isinstance(setup, Attacks):
        raise ExactOddsError("Layouts are listed for one pool, so leave out 'then'.")
    if has_n_free(terms):
        raise ExactOddsError("Layouts are listed for one pool, so give the numbers of dice.")
    whole, setup, asked = setup.game, setup.aiming_at(wanted.node), fixed_pool(terms)
    stakes = Stakes(setup, asked, wanted.node)
    options, specials, dice = stakes.options, list(stakes.balances), setup.dice_with(stakes.dice)
    names = [die] if isinstance(die, str) or not isinstance(die, Iterable | None) else die
    with at_field("die"):
        tried = _unknowns(whole, dice, list(names or ()))
    owners = [each.owner for each in tried]

    readers = _readers(whole, specials, tried)
    with at_field("best"):
        option = (
            None if best is None else words.resolve(str(best).replace(" ", ""), options, "option")
        )
    with at_field("where"):
        holds = None if where is None else _reader(where, readers)
    with at_field("sort"):
        key = (lambda each: -each.gain) if sort is None else _reader(sort, readers)
    most = whole_or_none(request.top, "top", "The number of layouts", 1)

    space = Space(whole.symbols, tried)
    held = space.held(whole)
    with space.within_limits():
        every, bound = every_candidate(
            replace(setup, game=held),
            tuple((held.dice[each.name], count) for each, count in asked),
            wanted,
            space,
        )
    choosing = {
        "Only if best": option,
        "Only where": where and _said(where),
        "Sorted by": "gain, highest first" if sort is None else f"{_said(sort)}, lowest first",
        "At most": most and exact(most),
    }
    trial = Trial(
        game=whole,
        pool=asked,
        goal=wanted.text,
        is_chance=bool(wanted.is_chance),
        settings=setup.said(),
        tried=tried,
        held=tuple(owner for owner in guessed(setup, dice, stakes.nodes) if owner not in owners),
        options=tuple(options),
        specials=tuple(special.name for special in specials),
        units=tuple(each.unit for each in stakes.balances.values()),
        tally=tuple(Counter(each.best for each in every).most_common()),
        bound=bound,
        choosing=tuple((label, text) for label, text in choosing.items() if text),
    )
    return Candidates(_chosen(every, option, holds, key)[:most], trial)


def _unknowns(game: Game, rolled: Sequence[Die], names: Sequence[str]) -> tuple[Unknown, ...]:
    """The unknown faces to try: those of the dice named, or else of all that are rolled."""
    unknowns = {each.name: each.unknown for each in rolled if each.unknown}
    if not unknowns:
        raise ExactOddsError(
            "No die here has unknown faces, so there is only one layout. In the game file, move "
            "the faces to try to 'placeholder', and list what each might be in 'could_be'."
        )
    chosen = [words.resolve(str(name), game.dice, "die") for name in names]
    for name in chosen:
        if name not in unknowns:
            raise ExactOddsError(
                f"{name} is not rolled here, or has no unknown faces. "
                f"Choose {words.listing(unknowns, 'or')}."
            )
    return tuple(dict.fromkeys(unknowns[name] for name in chosen or unknowns))


def _readers(game: Game, specials: Sequence[Die], tried: Sequence[Unknown]) -> dict[str, Reader]:
    """The figures of a layout that `where` and `sort` can read, by name."""

    def count(symbol: str) -> Reader:
        return lambda each: sum(face[symbol] for faces in each.faces.values() for face in faces)

    def break_even(special: Die) -> Reader:
        return lambda each: each.break_even[special.name]

    readers = {symbol: count(symbol) for symbol in game.symbols}
    readers |= {f"break_even_{special.name}": break_even(special) for special in specials}
    meant = [special for special in specials if special.unknown in tried] or specials
    if len(meant) == 1:
        readers["break_even"] = break_even(meant[0])
    return readers | {"margin": lambda each: each.margin, "gain": lambda each: each.gain}


def _reader(source: str | Reader, readers: Mapping[str, Reader]) -> Reader:
    """An expression as a function of a layout, which gives None for a missing break-even."""
    if callable(source):
        return source
    node = bind(parse(source), lambda typed: Name(_figure_named(typed, readers)))
    if has_dice(node):
        raise ExactOddsError("Layouts are filtered and sorted by their figures, with no dice.")
    names = free_names(node)
    function = function_of(node, names)

    def read(candidate: Candidate) -> Number | None:
        values = tuple(readers[name](candidate) for name in names)
        return None if None in values else function(values)

    return read


def _figure_named(typed: str, readers: Mapping[str, Reader]) -> str:
    if typed == "break_even" and typed not in readers:
        each = words.listing((name for name in readers if name.startswith(typed)), "or")
        raise ExactOddsError(f"Several dice have a break-even here. Write {each}.")
    return words.resolve(typed, readers, "name")


def _said(source: str | Reader) -> str:
    return " ".join(source.split()) if isinstance(source, str) else "a function"


def _chosen(
    every: Sequence[Candidate], option: str | None, holds: Reader | None, key: Reader
) -> tuple[Candidate, ...]:
    """A layout with no value to sort by comes last."""
    with limits.Loop(_WHAT, every, each=20 * limits.MICROSECOND) as turns:
        keyed = [
            (key(each), each)
            for each in turns
            if (option is None or option in each.best) and (holds is None or holds(each))
        ]
    ranked = sorted(((v, each) for v, each in keyed if v is not None), key=lambda pair: pair[0])
    return (*(each for _, each in ranked), *(each for value, each in keyed if value is None))
