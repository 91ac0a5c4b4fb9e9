"""Who wins the fight, and how soon?"""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Self, TypeAlias

from msgspec.structs import replace

from exactodds.core.distribution import Distribution, require_numbers, with_origin
from exactodds.core.numerals import Number, as_number, brief
from exactodds.core.origin import NO_ORIGIN
from exactodds.decisions.goal import GoalSource
from exactodds.errors import EndlessError, ExactOddsError, at_field
from exactodds.games.fight import Fight, Rules, fought
from exactodds.games.file.loading import GameSource
from exactodds.games.profiles import ProfileSource
from exactodds.games.strikes import Side, harm
from exactodds.notation.calculator import Calculator
from exactodds.questions.query import Query
from exactodds.questions.reading import (
    Roll,
    check_all_read,
    game_to_try,
    named_rolls,
    nothing_to_measure,
    read_query,
    scope_of,
)
from exactodds.questions.request import Numeric, RollRequest, Whole, answer_to, whole_or_none
from exactodds.questions.typed import Value
from exactodds.sentences import Input, say
from exactodds.text.files import Files

Sides: TypeAlias = Roll | Mapping[str, Roll] | Iterable[Roll]


class FightRequest(RollRequest[Fight], frozen=True, kw_only=True):
    sides: Sides
    health: Annotated[Value | Sequence[Value] | None, Numeric(is_each=True)] = None
    of: GoalSource = None
    together: bool = False
    rounds: Whole = None

    def loaded(self, files: Files) -> Self:
        # The sides may be an iterator, which only one cell of a grid could read.
        return replace(super().loaded(files), sides=_labelled(self.sides))

    def answer(self) -> Fight:
        rolls = _read(self)
        queries = {name: roll for name, roll in rolls.items() if isinstance(roll, Query)}
        most = whole_or_none(self.rounds, "rounds", "The number of rounds", 1)
        if self.together and len(rolls) == 1:
            raise ExactOddsError(
                say(Input("together"), " is for two sides."),
                "Give another, or leave it out.",
                field="together",
            )
        sides = {}
        targets = reversed(_healths(self.health, len(rolls)))
        for place, (name, health) in enumerate(zip(rolls, targets, strict=True)):
            with at_field(f"sides.{place}"):
                sides[name] = _side(rolls[name], health)
        notes = [*{note: None for query in queries.values() for note in query.notes}]
        rules = Rules(bool(self.together), most, self.depth, _facts(queries), notes)
        files = [path for query in queries.values() if query.game for path in query.game.files]
        return dataclasses.replace(fought(sides, rules), files=files)


def fight(
    sides: Sides,
    health: Number | Sequence[Number],
    *,
    of: GoalSource = None,
    together: bool = False,
    rounds: int | None = None,
    game: GameSource | None = None,
    settings: Mapping[str, Number | str] | None = None,
    profile: ProfileSource | None = None,
    case: str | None = None,
    dialect: str | None = None,
    depth: int | None = None,
) -> Fight:
    """One side against a target, or two against each other, until one is down or `rounds` pass.

    A side is what `compare` takes as an option. Its result, or `of`, comes off the other's health.
    `health` is each side's own, in order; one number is the target's, or that of both sides.
    The sides strike in order, or `together`. Choices and tokens are played to win the fight.
    """
    return answer_to(FightRequest(**locals()))


def _labelled(sides: Sides) -> dict[str, Roll]:
    pairs = named_rolls([sides] if isinstance(sides, Roll) else sides, "side")
    if not isinstance(sides, Mapping):
        # In a game that takes no pool, a side's text may be blank.
        pairs = [(name or f"side {n}", roll) for n, (name, roll) in enumerate(pairs, 1)]
    if len(pairs) not in (1, 2):
        raise ExactOddsError(
            "A fight has one side or two, such as 'knight: d8' and 'ogre: 2d6'.",
            "Add up the attacks of allies, with + or with then.",
            field="sides",
        )
    if len(dict(pairs)) < len(pairs):
        return {f"{name} ({n})": roll for n, (name, roll) in enumerate(pairs, 1)}
    return dict(pairs)


def _healths(given: object, sides: int) -> list[Number]:
    each = list(given) if isinstance(given, list | tuple) else [] if given is None else [given]
    if len(each) not in (1, sides):
        whose = "the target's health" if sides == 1 else "each side's health, in order"
        raise ExactOddsError(say(f"Give {whose}, as in ", Input("health", 12), "."), field="health")
    with at_field("health"):
        healths = [as_number(health, "The health") for health in each]
        if min(healths) <= 0:
            raise ExactOddsError(f"The health must be above 0, not {brief(min(healths))}.")
    return healths * (sides // len(healths))


def _read(request: FightRequest) -> dict[str, Query | Distribution]:
    scope, of = scope_of(request.game, request.settings), request.of
    labelled, rolls = _labelled(request.sides), dict[str, Query | Distribution]()
    for place, (name, roll) in enumerate(labelled.items()):
        if isinstance(roll, Distribution):
            rolls[name] = roll
            continue
        with at_field(f"sides.{place}"):
            try:
                query = read_query(str(roll), scope, request, of=of, field="of", played_for=of)
            except ExactOddsError:
                if owner := game_to_try(str(roll), scope):
                    return _read(replace(request, game=owner))
                raise
            query.check_one_reading()
        rolls[name] = query
    queries = [roll for roll in rolls.values() if isinstance(roll, Query)]
    is_plain = not any(query.game for query in queries)
    if of is not None and is_plain:
        raise nothing_to_measure()
    written = [name for query in queries for name in query.written]
    check_all_read(scope, written, is_plain=is_plain)
    return rolls


def _side(roll: Query | Distribution, health: Number) -> Side:
    """The side that strikes with this roll at a target that has `health`."""
    if isinstance(roll, Distribution):
        require_numbers(roll)
        if roll.cutoff:
            raise _inexact()
        return Side(with_origin(roll.capped(health).map(lambda n: max(n, 0)), NO_ORIGIN), health)
    try:
        first = replace(roll, node=harm(roll.node, health)).calculate(Calculator(roll.depth))
    except EndlessError:
        raise _inexact() from None
    if first.cutoff and roll.depth is None:
        raise _inexact()
    return Side(with_origin(first, NO_ORIGIN), health, roll.setup, roll.terms, roll.node)


def _inexact() -> ExactOddsError:
    return ExactOddsError(
        "There is no exact method for a fight in which dice explode like this.",
        say("Cap the explosions, as with ", Input("depth", 10), "."),
    )


def _facts(queries: Mapping[str, Query]) -> list[tuple[str, str]]:
    # A fight's choices are made for the fight, and not for the result of one attack.
    facts = [(name, q.reading.partition("; played at its best")[0]) for name, q in queries.items()]
    setups = [query.setup for query in queries.values() if query.setup]
    if any(setup.has_choices for setup in setups):
        facts.append(("Choices", "played at their best for the whole fight; no token comes back"))
    if any(setup.game.decks for setup in setups):
        facts.append(("Cards", "each side has its own deck, which is shuffled before each round"))
    return facts
