"""An option of a choice in words, for plain dice and games alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import assert_never

from exactodds import limits
from exactodds.advice.position import Action, Face, Lying
from exactodds.core.numerals import brief
from exactodds.core.symbols import Symbols
from exactodds.errors import ExactOddsError
from exactodds.games.compile import USE
from exactodds.games.steps import Price
from exactodds.solver.operations import PASS
from exactodds.text import words

_MOST_NAMED = 8
# An option with one of these names is said as it stands: "bank", where others need "choose".
_VERBS = {"bank", "draw", "hold", "reroll", "roll", "stand", "stop"}
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
# By its digits, the name of a symbol that a player may type as a number.
NUMBER_NAMES = {str(number): name for number, name in enumerate(_COUNTING.split(), 1)}
_AS_NUMBERS = {"+": "1", "-": "-1"} | {name: digits for digits, name in NUMBER_NAMES.items()}


def name_of(action: Action) -> str:
    """The short name by which JSON and a later table know an option."""
    match action.verb:
        case "pass":
            return PASS
        case "use":
            return USE
        case "choose":
            return action.label
        case "reroll" if not action.picked:
            return "keep all"
        case "turn" if not action.picked:
            return PASS
        case "reroll" if action.is_hold:
            kept = listed(action.left, action.picked, ", ".join)
            return f"keep {kept}" if kept else "reroll all"
        case "reroll" | "turn" | "keep" | "pay":
            return f"{action.verb} {', '.join(_counted(action))}"
    assert_never(action.verb)


def options_named(typed: str, actions: Sequence[Action]) -> list[int]:
    """The places of the options that a player can mean, by the dice picked or by those left."""
    # Words in any order cannot say which of two dice a tag belongs to.
    if tagged := [n for n, each in enumerate(actions) if any(each.tags) and name_of(each) == typed]:
        return tagged
    gist = _gist(typed)
    if found := [n for n, action in enumerate(actions) if gist in map(_gist, _spellings(action))]:
        return found
    names = words.shorten("; ".join(dict.fromkeys(map(name_of, actions))), 300)
    raise ExactOddsError(f"{words.quote(typed)} is no option here.", f"Give one of: {names}.")


def dice_named(typed: str, dice: Sequence[Lying]) -> list[Counter[Lying]]:
    """Each set of these dice whose faces take up all the words for faces in a typed option."""
    counts = Counter(dice)
    faces = [_gist(face_in_words(die.face)) for die in counts]
    found = [(Counter[Lying](), _gist(typed))]
    for place, (die, most) in enumerate(counts.items()):
        limits.check("reading this option")
        own = faces[place]
        last = own.keys() - {word for later in faces[place + 1 :] for word in later}
        found = [
            (named + Counter({die: n}), rest - used)
            for n in range(most + 1)
            for used in [Counter({word: n * times for word, times in own.items()})]
            for named, rest in found
            if used <= rest and last.isdisjoint(rest - used)
        ]
    return [named for named, _ in found]


def _spellings(action: Action) -> Iterator[str]:
    yield name_of(action)
    if action.verb in ("reroll", "turn", "keep", "pay"):
        sides = {action.verb: (action.picked, action.left)}
        if action.verb == "reroll":
            sides["keep"] = (action.left, action.picked)
        for verb, (dice, others) in sides.items():
            yield f"{verb} {' '.join(face_in_words(die.face) for die in dice) or 'none'}"
            yield f"{verb} {listed(dice, others)}"
            yield from () if others else [f"{verb} all"]
        yield from () if action.picked or action.verb == "keep" else [PASS]


def _gist(option: str) -> Counter[str]:
    """An option's words in any order, with `2 × push` as push and push, and Fudge's `+` as 1."""
    text = re.sub(r"([0-9]{1,3}) ?[×x*] (\S+)", lambda m: f"{m[2]} " * int(m[1]), option.lower())
    text = re.sub(r"^set aside\b", "keep", text)
    found = (_AS_NUMBERS.get(word, word) for word in re.split(r"[\s,_]+", text.replace("−", "-")))
    return Counter(word for word in found if word not in ("", "and", "the"))


def said(action: Action, dice: str = "") -> str:
    """What to do, in lower case. `dice` may give other words for the dice picked."""
    return words.spaced(_said(action, dice))


def _said(action: Action, dice: str) -> str:
    if action.forced:
        return ", then ".join([*map(said, action.forced), said(action._replace(forced=()), dice)])
    if action.is_hold:
        return _hold(action.left, action.picked)
    payment = _payment(action.price)
    if action.verb in ("reroll", "turn") and not (dice or action.picked):
        kept = f"keep the {action.label}" if action.label else "turn no dice"
        return kept if action.verb == "turn" else "keep all the dice"
    dice = dice or words.listing(_counted(action))
    # "The 1" is a face, where a bare "1" would be taken for a number of dice.
    dice = "the " * bool(re.match("[0-9]+(,| and|$)", dice)) + dice
    match action.verb:
        case "pass":
            return PASS
        case "use":
            return payment or "take this step"
        case "choose" if action.label in _VERBS:
            return f"{payment} to {action.label}" if payment else action.label
        case "choose":
            return f"{payment} on {action.label}" if payment else f"choose {action.label}"
        case "pay":
            return f"pay with {dice}"
        case "reroll" | "keep" | "turn":
            verb = "set aside" if action.sets_aside else action.verb
            done = f"{verb} {dice}" + (f" to {action.label}" if action.label else "")
            return f"{payment} to {done}" if payment else done
    assert_never(action.verb)


def said_at(action: Action, step: str, at: str = "at") -> str:
    """What to do and where. A step named for the action, as "Bank or roll" is, goes unsaid."""
    own = said(action._replace(forced=())) + " "
    is_plain = any(own.startswith(part + " ") for part in words.lower(step).split(" or "))
    return said(action) + f" {at} {words.quote(step)}" * (not (is_plain or action.is_hold))


def _hold(kept: Sequence[Lying], again: Sequence[Lying]) -> str:
    if not again:
        return "keep them all and stop" if kept[1:] else "keep it and stop"
    if not kept:
        return "reroll all the dice" if again[1:] else "reroll it"
    if len(kept) > max(_MOST_NAMED, len(again)):
        return f"reroll {listed(again, kept)}, and keep the other {len(kept)} dice"
    others = f"{len(again)} dice" if again[1:] else "die"
    return f"keep {listed(kept, again)}, and reroll the other {others}"


def _payment(price: Price | None) -> str:
    return f"spend {words.counted(price.amount, price.name)}" if price else ""


def listed(
    dice: Sequence[Lying],
    others: Sequence[Lying] = (),
    join: Callable[[Iterable[str]], str] = words.listing,
) -> str:
    """Dice one by one, with their kinds if the table, `others` included, has several."""
    is_mixed = len({die.kind for die in (*dice, *others)}) > 1
    parts = [
        join(face_in_words(die.face) for die in dice if die.kind == kind) + f" on {kind}" * is_mixed
        for kind in dict.fromkeys(die.kind for die in dice)
    ]
    return " and ".join(parts)


def _counted(action: Action) -> list[str]:
    """Like picks together, as `2 × push`. A kind is named only if another shows the same face."""
    parts, every = [], (*action.picked, *action.left)
    for (die, tag), count in Counter(zip_longest(action.picked, action.tags)).items():
        is_shared = any(each.face == die.face and each != die for each in every)
        face = face_in_words(die.face) + f" ({die.kind})" * is_shared + f" ({tag})" * bool(tag)
        parts += [face] * count if count == 1 or face in NUMBER_NAMES else [f"{count} × {face}"]
    return parts or ["no dice"]


def face_in_words(face: Face) -> str:
    return _AS_NUMBERS.get(str(face), str(face)) if isinstance(face, Symbols) else brief(face)


def spoken(faces: Sequence[Face], last: str = "or") -> str:
    """Faces in order, with a long run of numbers by its ends: `1, 2 or 3`, `1 to 4 or 10`."""
    runs: list[list[Face]] = []
    for face in faces:
        if runs and isinstance(face, int) and face - 1 == runs[-1][-1]:
            runs[-1].append(face)
        else:
            runs.append([face])
    texts = [list(map(face_in_words, run)) for run in runs]
    parts = [[f"{run[0]} to {run[-1]}"] if run[3:] else run for run in texts]
    return words.listing((text for part in parts for text in part), last)
