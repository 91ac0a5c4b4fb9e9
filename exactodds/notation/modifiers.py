"""A pool's modifiers, each handed to the mechanic that does it without listing every roll.

`4d6ro1kh3cs>=5` goes in three stages. `ro1` acts on each die alone, so it only changes the kind of
die. `kh3` picks ranks in the sorted pool. `cs>=5` scores the faces at those ranks. Modifiers in any
other order, such as a reroll after a keep, go through every sorted roll.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias, assert_never

from msgspec import structs

from exactodds import limits
from exactodds.core.distribution import (
    Distribution,
    add_up,
    die,
    from_weights,
    top,
)
from exactodds.core.extent import held_outcomes
from exactodds.core.numerals import Number, as_whole
from exactodds.errors import ExactOddsError
from exactodds.mechanics import growing
from exactodds.mechanics.explode import Chain, chain, chain_total
from exactodds.mechanics.keep import keep_ranks, last
from exactodds.mechanics.pool import Pool, merged, size
from exactodds.mechanics.reroll import replace, reroll
from exactodds.mechanics.sorting import sorted_rolls
from exactodds.notation.operators import passes
from exactodds.notation.syntax import (
    Capped,
    Clamp,
    Explode,
    Keep,
    Modifier,
    Node,
    Pick,
    Reroll,
    Score,
    Test,
)

_LONGEST_POWER = 4000

# Where the dice are wanted and not their total: it is given them, and the ranks that are kept.
Landed: TypeAlias = Callable[[Pool, range], Distribution]


class Rules(NamedTuple):
    """What a pool's modifiers need from the expression around them."""

    number: Callable[[Node], Number]
    depth: int | None
    # Told the chance that no die of some kind is stopped by the depth.
    on_uncut: Callable[[Fraction], None]
    # The bare die, for rerolls and extra dice; None where they are rolled as the die is so far.
    bare: Distribution | None = None
    landed: Landed | None = None

    def test(self, test: Test) -> Callable[[Any], bool]:
        points = [(point.operator, self.number(point.target)) for point in test]
        return lambda face: any(passes(operator, face, target) for operator, target in points)


# Each kind of die, and how many of it. A `Chain` is a die that explodes into further dice.
Kinds: TypeAlias = list[tuple[Distribution | Chain, int]]


def result(kinds: Kinds, modifiers: Sequence[Modifier], rules: Rules) -> Distribution:
    """The pool's total or count, or what `rules.landed` makes of its dice."""
    _check_faces(kinds, len(modifiers), rules)
    kinds, modifiers = die_by_die(kinds, modifiers, rules)
    kinds = [(kind, count) for kind, count in kinds if count]
    keeps = [m for m in takewhile(lambda m: isinstance(m, Keep), modifiers) if isinstance(m, Keep)]
    rest = modifiers[len(keeps) :]
    if (landed := rules.landed) and not rest:
        return _settled(kinds, lambda pool: landed(pool, _ranks(size(pool), keeps, rules)))
    if not landed and (scoring := _as_scoring(rest)) is not None:
        return _total(kinds, keeps, scoring, rules)

    if isinstance(first := modifiers[0], Capped):
        return _settled(kinds, lambda pool: _capped(pool, first, modifiers[1:], rules))

    # What is left looks at the dice together and then goes on, so take each sorted roll in turn.
    def follow(dice: tuple[Number, ...]) -> Distribution:
        limits.check("going through every sorted roll", time=len(dice) * 10 * limits.MICROSECOND)
        ranks = _ranks(len(dice), keeps, rules)
        left = [die(face) for face in dice[ranks.start : ranks.stop]]
        following = rest
        if not keeps and isinstance(rest[0], Pick):
            left, following = _picked(left, rest[0], rules), rest[1:]
        return result([*merged([(each, 1) for each in left])], following, rules)

    return _settled(kinds, lambda pool: from_weights(sorted_rolls(pool)).then(follow))


def _capped(pool: Pool, capped: Capped, rest: Sequence[Modifier], rules: Rules) -> Distribution:
    assert rules.bare
    cap = as_whole(rules.number(capped.cap), "The cap")
    rule = growing.Cap(cap, rules.test(capped.test), capped.action == "reroll", capped.once)
    return growing.capped(pool, rules.bare, rule, lambda after: result([*after], rest, rules))


def all_of(chance: Fraction, count: int) -> Fraction:
    """chance^count; or, where that would be very long, Bernoulli's bound just below it."""
    if count * chance.denominator.bit_length() < _LONGEST_POWER:
        return chance**count
    return max(1 - count * (1 - chance), Fraction(0))


def is_additive(modifiers: Sequence[Modifier]) -> bool:
    """Whether the pool's result is just the sum of each die's."""
    return not any(isinstance(modifier, Keep | Pick | Capped) for modifier in modifiers)


def die_by_die(
    kinds: Kinds, modifiers: Sequence[Modifier], rules: Rules
) -> tuple[Kinds, Sequence[Modifier]]:
    """Apply the leading modifiers that act on each die alone, and return the others."""
    while modifiers and isinstance(modifiers[0], Reroll | Explode | Clamp):
        _check_faces(kinds, len(modifiers), rules)
        kinds = [(_changed(kind, count, modifiers[0], rules), count) for kind, count in kinds]
        modifiers = modifiers[1:]
    return kinds, modifiers


def _check_faces(kinds: Kinds, modifiers: int, rules: Rules) -> None:
    """Each modifier goes through each die's faces a few times."""
    dice = [kind.later if isinstance(kind, Chain) else kind for kind, _ in kinds]
    if rules.bare:
        dice += [rules.bare for _ in kinds]
    faces = sum(map(held_outcomes, dice))
    time = faces * modifiers * 15 * limits.MICROSECOND
    limits.check("modifying a die of this many sides", time=time, memory=faces * modifiers * 600)


def _changed(
    kind: Distribution | Chain, count: int, modifier: Reroll | Explode | Clamp, rules: Rules
) -> Distribution | Chain:
    if isinstance(kind, Chain):
        return kind.changed(lambda face: _changed(die(face), count, modifier, rules))
    match modifier:
        case Clamp():
            return kind.map(_bounding([modifier], rules))
        case Reroll() | Explode() if modifier.bounds:
            return _with_bounds(kind, count, modifier, rules)
        case Reroll():
            return _rerolled(kind, modifier, rules)
        case Explode():
            return _exploded(kind, count, modifier, rules)
    assert_never(modifier)


def _rerolled(kind: Distribution, modifier: Reroll, rules: Rules) -> Distribution:
    again, test = rules.bare or kind, rules.test(modifier.test)
    if not modifier.once:
        again = reroll(again, test, times=None)
    return replace(kind, test, again) if modifier.once or rules.bare else again


def _exploded(
    kind: Distribution, count: int, modifier: Explode, rules: Rules
) -> Distribution | Chain:
    again = rules.bare or kind
    highest = top(again)
    test = rules.test(modifier.test) if modifier.test else lambda face: face == highest
    if modifier.style == "once":
        return chain(kind, again, test, 1 if rules.depth is None else min(1, rules.depth))
    exploding = chain(kind, again, test, rules.depth)
    if rules.depth is not None:
        rules.on_uncut(all_of(1 - exploding.overrun(rules.depth), count))
    match modifier.style:
        case "extra":
            return exploding
        case "compound":
            return chain_total(exploding)
        case "penetrate":
            lowered = exploding.later.map(lambda roll: (roll[0] - 1, roll[1]))
            return exploding._replace(later=lowered)
    assert_never(modifier.style)


def _bounding(clamps: Sequence[Clamp], rules: Rules) -> Callable[[Number], Number]:
    steps = [(max if clamp.floor else min, rules.number(clamp.bound)) for clamp in clamps]

    def bounded(face: Number) -> Number:
        for pick, bound in steps:
            face = pick(face, bound)
        return face

    return bounded


def _with_bounds(
    kind: Distribution, count: int, modifier: Reroll | Explode, rules: Rules
) -> Distribution | Chain:
    bounded, plain = _bounding(modifier.bounds, rules), structs.replace(modifier, bounds=())
    if isinstance(modifier, Reroll):
        test = rules.test(modifier.test)
        return kind.then(lambda f: _changed(die(f), count, plain, rules) if test(f) else bounded(f))
    exploding = _changed(kind, count, plain, rules)
    assert isinstance(exploding, Chain)
    return exploding._replace(first=exploding.first.map(lambda roll: (bounded(roll[0]), roll[1])))


def _as_scoring(modifiers: Sequence[Modifier]) -> Sequence[Score | Pick] | None:
    """The modifiers as scores, if they only change what each face is worth."""
    if len(modifiers) == 1 and isinstance(pick := modifiers[0], Pick):
        # Dropping dice by their faces, as the last thing, is scoring them 0.
        by_face = not any(point.by_rank for point in pick.test)
        return [pick] if by_face and pick.action in ("keep", "drop") else None
    scores = [modifier for modifier in modifiers if isinstance(modifier, Score)]
    return scores if len(scores) == len(modifiers) else None


def _score(scoring: Sequence[Score | Pick], rules: Rules) -> Callable[[Number], Number]:
    """What a face is worth. Under `cs>=7cf1`, the faces 9, 4 and 1 are worth 1, 0 and -1."""
    steps = [(m, rules.test(m.test), rules.number(m.test[0].target)) for m in scoring]

    def score(face: Number) -> Number:
        worth = face
        for modifier, test, target in steps:
            if isinstance(modifier, Pick):
                worth = worth if test(face) == (modifier.action == "keep") else 0
            elif test(face):
                worth = _worth_if_passing(modifier, face, worth, target)
            elif modifier.action == "count":
                worth = 0
        return worth

    return score


def _worth_if_passing(score: Score, face: Number, worth: Number, target: Number) -> Number:
    match score.action:
        case "count":
            return 1
        case "add":
            return worth + 1
        case "deduct":
            return worth - 1
        case "fail":
            return -1
        case "negate":
            return -face
        case "become":
            return target
    assert_never(score.action)


def on_the_table(modifiers: Sequence[Modifier], rules: Rules) -> Callable[[Sequence[Number]], Any]:
    """What keeps and then counts make of some faces: those kept, lowest first, or their count."""
    keeps = [modifier for modifier in modifiers if isinstance(modifier, Keep)]
    scores = [modifier for modifier in modifiers if isinstance(modifier, Score)]
    score = _score(scores, rules)

    def read(faces: Sequence[Number]) -> Any:
        ranks = _ranks(len(faces), keeps, rules)
        kept = sorted(faces, reverse=True)[ranks.start : ranks.stop]
        return sum(map(score, kept)) if scores else tuple(kept[::-1])

    return read


def _ranks(count: int, keeps: Sequence[Keep], rules: Rules) -> range:
    """The places that are kept, where 0 is the highest die: 1 to 3 for `5d6dh1dl1`."""
    ranks = range(count)
    for keep in keeps:
        many = as_whole(rules.number(keep.count), "The number of dice kept or dropped")
        if keep.highest:
            ranks = ranks[many:] if keep.drop else ranks[:many]
        elif many or not keep.drop:
            ranks = last(ranks, -many if keep.drop else many)
    return ranks


def _total(
    kinds: Kinds, keeps: Sequence[Keep], scoring: Sequence[Score | Pick], rules: Rules
) -> Distribution:
    score = _score(scoring, rules) if scoring else None
    if scoring and scoring[0].action == "count":
        # Above its highest target a count cannot tell the values of an endless die apart.
        points = [point for modifier in scoring for point in modifier.test]
        if not any(point.operator in ("odd", "even") for point in points):
            cap = max(rules.number(point.target) for point in points) + 1
            kinds = [(k if isinstance(k, Chain) else k.capped(cap), n) for k, n in kinds]
    if not keeps:
        return add_up([(_worth(kind, score), count) for kind, count in kinds] or [(die(0), 1)])
    if any(isinstance(kind, Chain) for kind, _ in kinds):
        endless = any(isinstance(kind, Chain) and kind.depth is None for kind, _ in kinds)
        many = [as_whole(rules.number(keep.count), "The number of dice") for keep in keeps]
        if len(keeps) == 1 and not keeps[0].drop:
            return growing.keep_end(_chains(kinds), many[0], keeps[0].highest, score)
        if endless and not score and all(keep.drop for keep in keeps):
            return growing.drop_endless(
                _chains(kinds), lambda n: _ranks(n, keeps, rules), sum(many)
            )
    return _settled(kinds, lambda pool: keep_ranks(pool, _ranks(size(pool), keeps, rules), score))


def _worth(kind: Distribution | Chain, score: Callable[[Number], Number] | None) -> Distribution:
    if isinstance(kind, Chain):
        return chain_total(kind.changed(score) if score else kind)
    return kind.map(score) if score else kind


def _chains(kinds: Kinds) -> growing.Chains:
    return [
        (kind if isinstance(kind, Chain) else chain(kind, kind, lambda _: False, 0), count)
        for kind, count in kinds
    ]


def _settled(kinds: Kinds, function: Callable[[Pool], Distribution]) -> Distribution:
    """`function` of the pool, once its explosions have added their dice to it."""
    pool = [(kind, count) for kind, count in kinds if isinstance(kind, Distribution)]
    if len(pool) == len(kinds):
        return function(merged(pool))
    return growing.settled(_chains(kinds), function)


def _picked(dice: list[Distribution], pick: Pick, rules: Rules) -> list[Distribution]:
    """The pool after a pick, from its dice as they lie, highest first."""
    places, faces = range(len(dice)), [each.lowest for each in dice]
    chosen: set[int] = set()
    for point in pick.test:
        if point.by_rank:
            many = as_whole(rules.number(point.target), "The number of dice")
            ranked = sorted(places, key=faces.__getitem__, reverse=point.operator == "highest")
            chosen.update(ranked[:many])
        else:
            test = rules.test((point,))
            chosen.update(place for place in places if test(faces[place]))
    match pick.action:
        case "keep":
            return [dice[place] for place in places if place in chosen]
        case "drop":
            return [dice[place] for place in places if place not in chosen]
        case "add":
            return [*dice, _new_die(rules)] if chosen else dice
        case "reroll":
            return [_new_die(rules) if place in chosen else dice[place] for place in places]
    assert_never(pick.action)


def _new_die(rules: Rules) -> Distribution:
    if rules.bare is None:
        raise ExactOddsError("Only dice can be rerolled.")
    return rules.bare
