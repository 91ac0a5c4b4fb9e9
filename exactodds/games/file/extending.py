"""One game file's entries laid over those of the game that it extends."""

from msgspec.structs import asdict, replace

from exactodds.errors import ExactOddsError
from exactodds.games.file.schema import Entry, GameEntry
from exactodds.games.file.step_entries import WrittenStep, every_step
from exactodds.text import words

_JOINED = ("dice", "decks", "settings", "results", "labels", "profiles")


def overridden(base: GameEntry, over: GameEntry, source: str) -> GameEntry:
    """The game of `base` with the changes of `over`. Uses up `base`, which came from `source`."""
    _check_dice_names(base, over)
    merged = _merged(base, over)
    inherited = set(base.symbols)
    merged.symbols = base.symbols + [each for each in over.symbols if each not in inherited]
    merged.steps = _steps(base.steps, over.steps, source)
    # A letter that this file gives to a symbol is taken from any other.
    taken = set(map(words.lower, over.letters.values()))
    kept = {name: each for name, each in base.letters.items() if words.lower(each) not in taken}
    merged.letters = kept | over.letters
    if over.goal is not None:
        merged.fallback_goal = over.fallback_goal
    # A default that this file gives is no guess, so it meets the `needs` of other settings.
    own = {name for name, setting in over.settings.items() if setting.default is not None}
    for setting in base.settings.values():
        setting.needs = [each for each in setting.needs or () if words.lower(each) not in own]
    for name, setting in over.settings.items():
        merged.settings[name] = _merged(base.settings.get(name, setting), setting)
    for name, die in over.dice.items():
        old = base.dice.get(name, die)
        if die.faces is not None:
            # Real faces leave nothing to guess, and nothing to derive.
            old = replace(old, placeholder=None, changes=None, note=None)
        elif die.changes is not None:
            old = replace(old, faces=None, placeholder=None, note=None)
        merged.dice[name] = _merged(old, die)
    return merged


def _steps(base: list[WrittenStep], over: list[WrittenStep], source: str) -> list[WrittenStep]:
    """A step takes the place of the base's step of that name, however deep. The rest follow."""
    for step in every_step(base):
        if not step.inherited:
            step.place, step.inherited = f"in {source}, {step.place}", True
    # Of two steps with one name, the second stays at the end, to be refused when steps are read.
    waiting = {words.fold(step.name): step for step in reversed(over) if step.name}

    def laid_over(step: WrittenStep, number: str) -> WrittenStep:
        return waiting.pop(words.fold(step.name or f"step {number}"), None) or inside(step, number)

    def inside(step: WrittenStep, number: str) -> WrittenStep:
        step.options = {key: inside(each, f"{number}.{key}") for key, each in step.options.items()}
        step.steps = [laid_over(each, f"{number}.{n}") for n, each in enumerate(step.steps, 1)]
        return step

    kept = [laid_over(step, str(number)) for number, step in enumerate(base, 1)]
    placed = {step.place for step in every_step(kept)}
    return kept + [step for step in over if step.place not in placed]


def _merged(base: Entry, over: Entry) -> Entry:
    """Each key that `over` gives replaces the base's, but the tables in `_JOINED` are joined."""
    given = {key: value for key, value in asdict(over).items() if value is not None}
    joined = {key: getattr(base, key) | given[key] for key in _JOINED if key in given}
    return replace(base, **given | joined)


def _check_dice_names(base: GameEntry, entry: GameEntry) -> None:
    """A misspelt correction would add a die that no legal pool holds, and correct nothing."""
    legal = {words.lower(name) for mix in entry.pools or base.pools or () for name in mix}
    for name, die in entry.dice.items():
        if legal and name not in base.dice and name not in legal and die.replaces is None:
            error = words.unknown(name, base.dice, "die")
            raise ExactOddsError(
                "dice: " + error.message, "To add a die, list it in pools as well."
            )
