"""A typed roll taken apart: `bolter then 3 attack with lock=1` is two attacks, with settings."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from exactodds.errors import ExactOddsError
from exactodds.games import pools
from exactodds.games.model import Game, Value
from exactodds.games.profiles import Profile, Profiles, assigned, listed, named
from exactodds.games.sequence import Part, in_sequence
from exactodds.games.settings import value_of
from exactodds.games.setup import Setup
from exactodds.notation.parser import normalised, parse
from exactodds.notation.syntax import Name, names_in
from exactodds.questions.typed import read_names
from exactodds.sentences import Input, say
from exactodds.text import words

_THEN = r"(?i)(?<!\S)then(?!\S)"
_WITH = r"(?i)(?<!\S)with(?!\S)"
_MOST_ATTACKS = 100


class Presets(NamedTuple):
    """A question's own profiles, and the name of the one that is its case."""

    profiles: Profiles
    case: str | None = None

    def of(self, game: Game | None) -> Profiles:
        """The game's profiles, and the question's, which hide any of the same name."""
        own = {words.fold(name) for name in self.profiles}
        built_in = game.profiles.items() if game else ()
        shown = {name: each for name, each in built_in if words.fold(name) not in own}
        return {**shown, **self.profiles}


class Attack(NamedTuple):
    """One attack: its dice as typed, which may be blank, and its `own` settings."""

    dice: str
    own: Profile


class Pool(NamedTuple):
    """A game's dice under their settings. `written` has the names in their text."""

    setup: Setup
    terms: pools.Terms
    written: tuple[str, ...]


def attacks_in(text: str, game: Game | None, presets: Presets) -> list[Attack]:
    profiles, code = presets.of(game), text.partition("#")[0]
    # Some sites write `if a then b else c`, for which the parser has advice of its own.
    is_one = not re.search(_THEN, code) or re.search(r"(?i)\bif\b.*\bthen\b.*\belse\b", code)
    if is_one or words.find(text.strip(), profiles):
        return [_attack(text, game, profiles, presets.case)]
    if game is None:
        raise ExactOddsError(
            "'then' joins attacks in a game, each a pool of its dice or a profile.",
            say(
                "Name the game with ",
                Input("game"),
                "; or to add plain rolls, use +, as in 2d6 + d8.",
            ),
        )
    parts = re.split(_THEN, text)
    if not all(map(str.strip, parts)):
        raise ExactOddsError("'then' goes between two attacks.", "Give one on each side of it.")
    if len(parts) > _MOST_ATTACKS:
        raise ExactOddsError(f"A sequence has at most {_MOST_ATTACKS} attacks.", "Give fewer.")
    return [_attack(part.strip(), game, profiles, presets.case) for part in parts]


def bare_dice(text: str) -> list[str]:
    """Each attack's dice without its settings, from which to recognise a game."""
    return [re.split(_WITH, part)[0] for part in re.split(_THEN, text)]


def read_pool(
    text: str, shared: Setup, presets: Presets, dialect: str | None = None, *, swaps: bool = False
) -> Pool | None:
    """A pool, a profile or a sequence; None for one roll that names none of the game's dice."""
    attacks = attacks_in(normalised(text), shared.game, presets)
    return pool_of(attacks, shared, dialect, swaps=swaps)


def pool_of(
    attacks: list[Attack], shared: Setup, dialect: str | None, *, swaps: bool = False
) -> Pool | None:
    parts, names = [], list[str]()
    for dice, own in attacks:
        setup = shared.changed(own) if own else shared
        written = parse(pools.tidied(dice, setup.game), dialect) if dice.strip() else None
        terms = pools.terms_in(written, setup.game, setup.variables) if written else []
        if terms is None:
            if isinstance(written, Name) and (swaps or attacks[1:]):
                raise words.unknown(written.name, shared.game.dice, "die")
            if attacks[1:]:
                raise pools.not_a_pool(shared.game)
            return None
        read = names_in(written) if written else []
        if attacks[1:]:
            setup.variables.check_all_read(read, [*setup.game.settings, *shared.values])
        names += read
        parts.append(Part(setup, terms, own))
    if not parts[1:]:
        return Pool(parts[0].setup, parts[0].terms, tuple(names))
    whole = in_sequence(shared, parts, for_swaps=swaps)
    return Pool(whole, whole.pool, tuple(names))


def cases_among(typed: object, profiles: Profiles) -> str | list[str]:
    """The name of the case, or a list of names. Every name is checked before any work starts."""
    if isinstance(typed, str) and not words.find(typed, profiles):
        typed = read_names(typed, "case")
    cases = list(map(str, typed)) if isinstance(typed, list | tuple) else [str(typed)]
    for case in cases:
        named(case, profiles)
    names = [words.resolve(case.strip(), profiles, "profile") for case in cases]
    return names if isinstance(typed, list | tuple) else names[0]


def _values(profile: Profile) -> dict[str, Value]:
    return {name: value_of(value, name) for name, value in profile.items()}


def values_in(name: str, profiles: Profiles) -> dict[str, Value]:
    """A profile's settings, with each number that was typed read as one."""
    profile = named(name, profiles)
    try:
        return _values(profile)
    except ExactOddsError as error:
        raise error.after(f"In the profile {words.quote(name.strip())}: ") from None


def _attack(text: str, game: Game | None, profiles: Profiles, case: str | None) -> Attack:
    dice, items = _before_and_after_with(text, game, profiles)
    names = [item for item in items if "=" not in item]
    if _is_a_profile(dice.strip(), game, profiles):
        dice, names = "", [dice, *names]
    own: dict[str, Value] = {}
    for name in names:
        values = values_in(name, profiles)
        if case is not None:
            _check_agree(name.strip(), values, case, values_in(case, profiles))
        own |= values
    typed = assigned((item for item in items if "=" in item), game, "after 'with'")
    return Attack(dice, own | _values(typed))


def _before_and_after_with(
    text: str, game: Game | None, profiles: Profiles
) -> tuple[str, list[str]]:
    """The dice, and the items after `with`. A name such as `Captain with jump pack` stays whole."""
    if words.find(text.strip(), profiles):
        return text, []
    splits = [(text[: at.start()].rstrip(), text[at.end() :]) for at in re.finditer(_WITH, text)]
    named_first = (each for each in reversed(splits[:10]) if words.find(each[0].strip(), profiles))
    dice, rest = next(named_first, splits[0] if splits else (text, ""))
    sets = re.match(r"\s*\w+\s*=(?!=)", rest)
    could_name = rest.strip() and (profiles or (game and not re.search(r"(?i)\bd\d|\dd", dice)))
    return (dice, listed(rest)) if (sets or could_name) and "#" not in dice else (text, [])


def _is_a_profile(text: str, game: Game | None, profiles: Profiles) -> bool:
    """Whether the text is meant as a profile's name, even if no profile has that name."""
    if game is None or not text or words.find(text, game.dice):
        return False
    if words.find(text, profiles):
        return True
    is_words = re.fullmatch(r"[^\W\d]+([ '-]+[^\W\d]+)*", text) and text.lower() != "df"
    known: Iterable[str] = (*game.dice, *game.settings, "and", "dice", "die")
    is_free = not any(words.find(word, list(known)) for word in text.split())
    return bool(is_words and (is_free or not game.dice) and (profiles or not game.dice))


def _check_agree(name: str, own: Profile, case: str, shared: Mapping[str, object]) -> None:
    if clashes := [setting for setting, n in own.items() if shared.get(setting, n) != n]:
        raise ExactOddsError(
            f"{words.quote(name)} and the case {words.quote(case)} give "
            f"{words.listing(clashes)} different values.",
            "Leave each setting out of one of them, as by giving weapons and targets rows of "
            "their own.",
        )
