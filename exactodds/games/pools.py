"""A pool of a game's dice: reading one, and whether it is legal."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from exactodds.core.numerals import as_whole, brief
from exactodds.errors import ExactOddsError
from exactodds.games import steps as s
from exactodds.games.model import Die, Game
from exactodds.games.sweeping import is_swept_away
from exactodds.notation import syntax
from exactodds.notation.binding import substitute
from exactodds.notation.syntax import ONE, ZERO, Apply, Constant, Name, Named, Node
from exactodds.notation.variables import Variables
from exactodds.sentences import Input, first_of, say
from exactodds.text import words

GamePool: TypeAlias = tuple[tuple[Die, int], ...]
# A game's dice and how many of each, where a count may still be rolled or free.
Terms: TypeAlias = list[tuple[Die, Node]]


def tidied(text: str, game: Game) -> str:
    """`3 black dice` as `3 black`."""
    if isinstance(text, str) and not {"die", "dice"} & {*game.dice}:
        return re.sub(r"(?i)(?<=[^\W\d]) (dice|die)\b", "", text)
    return text


def terms_in(node: Node, game: Game, variables: Variables) -> Terms | None:
    """The game's dice that a tree adds up; None if it names none."""

    def is_die(part: Node) -> bool:
        if isinstance(part, Name) and part.name not in variables.names:
            return bool(words.find(part.name, game.dice))
        return isinstance(part, Named)

    if not any(map(is_die, syntax.walk(node))):
        return None
    parts = node.operands if isinstance(node, Apply) and node.operator == "and" else (node,)
    terms: Terms = []
    for sign, term in (term for part in parts for term in syntax.signed_terms(part)):
        if isinstance(term, Name):
            term = Named(ONE, term.name)
        if sign < 0 or not isinstance(term, Named):
            raise not_a_pool(game)
        die = game.dice[words.resolve(term.die, game.dice, "die")]
        terms.append((die, variables.filled(term.count)))
    return terms


def not_a_pool(game: Game) -> ExactOddsError:
    if not game.dice:
        return ExactOddsError(f"{game.name} has no dice of its own, so give it no pool.")
    test = first_of(say(Input("of"), " or ", Input("goal")), "the goal")
    return ExactOddsError(
        say(
            f"A pool is the game's dice added up, as in '3 {next(iter(game.dice))}', "
            "with any test in ",
            test,
            ".",
        ),
        f"The dice: {words.shorten(', '.join(game.dice), 300)}.",
    )


def needs_a_pool(game: Game) -> bool:
    """A game expects its dice in the question, unless a step can roll some on an empty table."""
    empty = dict.fromkeys({*game.dice, *game.symbols} - s.names_given(game.steps), ZERO)
    # A roll that is switched off counts, as its game was written to be asked without a pool.
    steps = s.in_force(game.steps, lambda n: ONE if n == ZERO else substitute(n, empty), set())
    return bool(game.dice) and not s.steps_of(s.Roll, steps)


def check_needs_no_pool(game: Game) -> None:
    if needs_a_pool(game):
        raise ExactOddsError(f"Give the dice to roll, as in '3 {next(iter(game.dice))}'.")


def setting_to_roll(game: Game, count: int) -> dict[str, int]:
    """The setting that makes the steps roll `count` dice, if one setting decides every roll."""
    match [*{n for step in s.steps_of(s.Roll, game.steps) for _, n in step.dice}]:
        case [Name(name)] if name in game.settings and game.settings[name].allows(count):
            return {name: count}
    return {}


def _check_has_bearing(game: Game, pool: GamePool) -> None:
    is_unread = game.steps and pool and all(is_swept_away(game, die) for die, _ in pool)
    if is_unread and not needs_a_pool(game):
        setting = setting_to_roll(game, sum(count for _, count in pool))
        how_many = say(" For the number of dice, give ", Input("settings", setting), ".")
        raise ExactOddsError(
            f"{game.name} rolls its own dice, so a pool would change nothing.",
            say("Leave the pool out, and give ", Input("game", game.source), ".")
            + (how_many if setting else ""),
        )


def fixed_pool(terms: Terms, why: str) -> GamePool:
    """The pool of terms whose counts must be plain numbers, for the reason that `why` gives."""
    counts = [count.value for _, count in terms if isinstance(count, Constant)]
    if len(counts) < len(terms):
        raise ExactOddsError(f"{why}, so give the numbers of dice.")
    return gathered(zip((die for die, _ in terms), counts, strict=True))


def gathered(terms: Iterable[tuple[Die, object]]) -> GamePool:
    """Like dice together, and none of which there are none."""
    counts: dict[Die, int] = {}
    for die, count in terms:
        counted = f"The number of {die.name} {'cards' if die.is_deck else 'dice'}"
        total = counts[die] = counts.get(die, 0) + as_whole(count, counted)
        if die.is_deck and total > len(die.faces):
            raise ExactOddsError(
                f"This draws {brief(total)} cards from {die.name}, which holds {len(die.faces):,}.",
                "Draw fewer, or add cards to the deck.",
            )
    return tuple((die, count) for die, count in counts.items() if count)


def check_legal(game: Game, pool: GamePool) -> None:
    _check_has_bearing(game, pool)
    if not game.pools or not pool:
        return
    colours = dict.fromkeys(die.standard for die, _ in pool)
    if set(colours) not in map(set, game.pools):
        legal = "; ".join(" + ".join(mix) for mix in game.pools)
        raise ExactOddsError(
            f"{' + '.join(colours)} is not a legal pool.", f"The legal ones: {legal}."
        )
    for colour in colours:
        if sum(count for die, count in pool if die.replaces == colour) > 1:
            raise ExactOddsError(f"Only one {colour} die may be replaced by a special die.")


def described(pool: GamePool) -> str:
    return " + ".join(f"{brief(count)} {die.name}" for die, count in pool)
