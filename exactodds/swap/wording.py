"""Swaps in the player's words, which come from the game file."""

from collections.abc import Mapping, Sequence

from exactodds.core.numerals import Number, brief, unsigned
from exactodds.games.model import Die, Game
from exactodds.games.placeholders import drafts_in, open_faces
from exactodds.reports import phrases
from exactodds.reports.model import Block, Figure, Paragraph
from exactodds.swap.subject import SwapSubject, option_title
from exactodds.text import words

# The unit of a break-even, if the goal is no sum with the priced result in it.
POINTS = "points of the goal"
# For a game with choices, where the figures depend on what is played for.
PLAYED_FOR_EACH = "Each chance of a number is with best play for that number"
AS_FOR_THE_GOAL = ", with each choice still made for the goal"

_VALUES_SAID = 3
_LARGEST_DENOMINATOR = 60


def _size(value: Number) -> str:
    """A fraction that can be pictured, or else a decimal."""
    is_plain = value.denominator <= _LARGEST_DENOMINATOR
    return phrases.short(value) if is_plain else f"about {Figure(value).shown}"


def amount(game: Game, value: Number, name: str, figure: str = "") -> str:
    """`1/6 of a hit on the target`; with no label, `1/6 of a hit`. `figure` replaces the 1/6."""
    figure, count = figure or _size(value), game.main_count
    if name not in game.labels:
        nouns = (count.one, count.many) if name == count.name else words.forms(name)
        return words.amount(value, figure, *nouns)
    if value == 1:
        return game.label(name)
    return f"{figure} {'of' if value < 1 else 'times'} {game.label(name)}"


def worth(game: Game, value: Number, name: str | None, figure: str = "") -> str:
    """An amount, in the main count's own short words if it has them: `1/6 of a hit`."""
    count, name = game.main_count, name or POINTS
    if name != count.name or count.one == count.many:
        return amount(game, value, name, figure)
    return words.amount(value, figure or _size(value), count.one, count.many)


def one(game: Game, name: str) -> str:
    """A result's label; or else `a frozen foe`, or `1 damage`."""
    single, many = words.forms(name)
    return game.labels.get(name) or (f"1 {many}" if single == many else words.one_of(single))


def priced(game: Game) -> str:
    """The words for what a swap's cost is counted in: `hits`."""
    is_main = game.priced_in == game.main_count.name
    return game.main_count.many if is_main else words.forms(game.priced_in)[1]


def a_die(kind: str) -> str:
    return words.one_of(words.kind_of(kind))


def setting_is(game: Game, name: str, values: Sequence[Number]) -> str:
    """A clause for a setting's values: `there is no counter-fire`, or `armour is 1 or 2`."""
    setting, few = game.settings.get(name), values[:_VALUES_SAID]
    clauses = [clause for value in few if setting and (clause := setting.said(value))]
    more = " and so on" if values[_VALUES_SAID:] else ""
    if len(clauses) == len(few):
        return words.listing(dict.fromkeys(clauses), "or") + more
    return f"{words.spaced(name)} is {words.listing(map(brief, few), 'or')}{more}"


def needing(game: Game, numbers: Sequence[int], most: int | None) -> str:
    """`2 hits`, `2 to 4 hits`, `1 or 3 hits`; or `2 or more hits`, if they run up to `most`."""
    first, last, count = numbers[0], numbers[-1], game.main_count
    if first == last:
        return count.counted(first)
    if last - first + 1 == len(numbers) and last == most:
        return f"{brief(first)} or more {count.many}"
    if last - first + 1 == len(numbers) > 2:
        return f"{brief(first)} to {count.counted(last)}"
    return f"{words.listing(map(brief, numbers), 'or')} {count.many}"


def pointless(
    game: Game,
    die: Die,
    settings: Mapping[str, Number],
    needs: Sequence[tuple[str, Sequence[Number]]],
    cost: str = "",
) -> str:
    """Why a special die's effect gains nothing, and when it would. `cost` is `costs ...`."""
    title = option_title(game, die.name)
    opening = f"{title} {cost} and" if cost else title
    if not die.effect:
        return f"{opening} has no effect in the game file, so it has no break-even."
    if not needs:
        return f"{opening} does not add to {game.label(die.effect)} in this pool."
    name, values = needs[0]
    return (
        f"{opening} gains nothing, as {setting_is(game, name, [settings[name]])}. "
        f"It can help when {setting_is(game, name, values)}."
    )


def event(swap: SwapSubject) -> str | None:
    """Of a goal that is a chance, what must happen; None if the game has no words for it."""
    if swap.aim.need:
        return f"at least {swap.game.main_count.counted(swap.aim.need)}"
    return swap.game.labels.get(next(iter(swap.aim.weights), ""))


def _goal(swap: SwapSubject) -> str:
    game, weights = swap.game, swap.aim.weights
    if swap.is_chance:
        return event(swap) or swap.goal
    if len(weights) < 2 or not weights.keys() & game.labels.keys():
        return swap.goal
    return ", ".join(
        f"{'+' if weight > 0 else '-'}{brief(unsigned(weight))} for {one(game, name)}"
        for name, weight in weights.items()
    )


def facts(swap: SwapSubject, pool: str) -> list[tuple[str, str]]:
    game = swap.game
    numbers = (setting_is(game, name, [value]) for name, value in swap.settings.items())
    rolls = (f"{words.spaced(name)} is {roll}" for name, roll in swap.rolls)
    situation = "; ".join([*numbers, *rolls])
    said = {"Pool": f"{pool} ({game.name})", "Situation": situation}
    for number, own in enumerate(swap.own_settings, 1):
        said[f"In attack {number}"] = "; ".join(
            setting_is(game, name, [value])
            if name in game.settings and not isinstance(value, str)
            else f"{name}={value}"
            for name, value in own.items()
        )
    said["Goal"] = _goal(swap)
    return [(label, text) for label, text in said.items() if text]


def doubt(swap: SwapSubject, look_at: Sequence[str]) -> list[str]:
    """A warning, if the unknown faces can change the verdict."""
    if swap.certain or not swap.guessed:
        return []
    drafts = drafts_in(swap.game)
    depends = "This verdict may depend" if swap.certain is None else "This verdict depends"
    said = []
    if dice := words.listing(a_die(name) for name in look_at if name not in drafts):
        said.append(f"{depends} on the unknown faces: go and look at {dice}.")
    if drafted := words.listing(words.spaced(name) for name in look_at if name in drafts):
        said.append(f"{depends} on which faces you choose for {drafted}, which are a draft.")
    return said


def assurance(swap: SwapSubject) -> list[Block]:
    """A line to end on, if there are unknown faces and they cannot change the verdict."""
    if not (swap.certain and swap.guessed):
        return []
    return [Paragraph(f"The verdict holds for every layout of {open_faces(swap.game)}.")]
