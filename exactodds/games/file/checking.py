"""A game file's entries checked against each other, and made into a game."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.games.decks import with_decks_filled
from exactodds.games.faces import Alphabet
from exactodds.games.file import schema
from exactodds.games.file.die_entries import read_cards, read_dice
from exactodds.games.file.expressions import ANY_NAME, read_expression, read_over_settings
from exactodds.games.file.schema import GameEntry, named, read_each, within
from exactodds.games.file.setting_entries import check_rolls_can_vary, read_profile, read_setting
from exactodds.games.file.step_entries import assignment, every_step
from exactodds.games.file.step_order import Order
from exactodds.games.file.step_reach import check_steps_apply
from exactodds.games.file.step_reading import StepReader
from exactodds.games.model import KEEP, Game, MainCount, Shown
from exactodds.games.steps import Expression, Set, Steps, inside, names_set
from exactodds.notation.binding import check_name, free_names
from exactodds.text import words


def build(
    entry: GameEntry, source: str, name: str, files: tuple[Path, ...], unlisted: Collection[str]
) -> Game:
    if not (entry.symbols if entry.dice or entry.decks else entry.steps):
        raise ExactOddsError(
            'a game needs symbols and dice: symbols = ["hit"], then [dice.plain] with '
            'faces = ["hit", "blank"]. Or start from another game with extends.'
        )
    setters = _variables(entry, _namespace(entry))
    symbols = words.Index(entry.symbols)
    countable = words.Index([*entry.results, *symbols, *setters])
    known = words.Index([*countable, *entry.settings])
    kind = ANY_NAME if setters else "symbol, setting or result"
    read = partial(read_expression, known=known, kind=kind)
    settings = read_each("settings", entry.settings, lambda it: read_setting(it, entry.settings))
    results = read_each("results", entry.results, read)
    _check_no_loop(results)
    with within("letters"):
        alphabet = Alphabet(symbols, _letters(entry.letters, symbols))
    dice = read_dice(entry, alphabet, countable, results, unlisted)
    decks = read_each("decks", entry.decks, lambda deck: read_cards(deck, alphabet, settings))
    spendable = words.Index([*symbols, *setters, *settings])
    steps = StepReader(alphabet, dice, known, spendable).steps(entry.steps)
    order = Order(steps, setters, results)
    if not countable:
        raise ExactOddsError(
            'this game has nothing to count. Add a result, as in [results] with score = "...".'
        )
    with within("goal"):
        goal = None if entry.goal is None else read(entry.goal)
    with within("fallback_goal"):
        fallback_goal = read(entry.fallback_goal) if entry.fallback_goal else None
    standard = words.Index(die.name for die in dice.values() if not die.replaces)
    with within("pools"):
        pools = [[named(d, standard, "standard die") for d in mix] for mix in entry.pools or ()]
    with within("priced_in"):
        effects, unsure = {die.effect for die in dice.values()}, setters.keys() - order.certain
        likely = ["hits", *(free_names(goal.node) if goal else ()), *countable]
        counts = (name for name in likely if name in countable)
        default = min(counts, key=lambda name: (name in unsure, name in effects))
        priced_in = named(entry.priced_in or default, countable, "result or symbol")
    with within("main_count"):
        main_count = _main_count(entry.main_count or {"of": priced_in}, countable)
    with within("labels"):
        labelled = words.Index([*known, *dice])
        labels = {named(key, labelled, "name"): text for key, text in entry.labels.items()}
    game = Game(
        name=entry.name or name,
        source=source,
        files=files,
        about=" ".join((entry.about or "").split()),
        sources=tuple(entry.sources or ()),
        symbols=tuple(symbols),
        dice=dice,
        decks=decks,
        settings=settings,
        steps=steps,
        step_tables=tuple(step.table(f"step {n}") for n, step in enumerate(entry.steps, 1)),
        variables=tuple(setters),
        results=results,
        outcomes=dict(_outcome(*each, known) for each in (entry.outcomes or {}).items()),
        goal=goal,
        priced_in=priced_in,
        pools=tuple(tuple(mix) for mix in pools if mix),
        labels={key: text for key, text in labels.items() if text.strip()},
        main_count=main_count,
        shown=tuple(_shown(*each, known, settings) for each in enumerate(entry.shown or (), 1)),
        letters=alphabet.letters,
        fallback_goal=fallback_goal,
        profiles=read_each("profiles", entry.profiles, lambda it: read_profile(it, settings)),
        carry=None if entry.carry is None else _carried(entry.carry, setters, steps),
        reroll_once=bool(entry.reroll_once),
    )
    check_rolls_can_vary(game)
    order.check_end_of(game)
    check_steps_apply(game, {step.place for step in every_step(entry.steps) if step.inherited})
    return with_decks_filled(game, {key: each.default for key, each in settings.items()})


def _namespace(entry: GameEntry) -> dict[str, str]:
    """The section that defines each name."""
    seen: dict[str, str] = {}
    for section in schema.SECTIONS:
        for name in getattr(entry, section):
            with within(section):
                check_name(name)
                if name in seen:
                    raise ExactOddsError(f"'{name}' is already in {seen[name]}. Rename one.")
                if name == KEEP and section == "dice":
                    raise ExactOddsError(f"'{KEEP}' is the option of not swapping. Rename the die.")
            seen[name] = section
    return seen


def _variables(entry: GameEntry, sections: Mapping[str, str]) -> dict[str, str]:
    """The names that steps set, other than symbols and settings, and where each is first set."""
    places: dict[str, str] = {}
    for step in every_step(entry.steps):
        with within(f"{step.place}: set"):
            assigned = [assignment(text)[0] for text in step.entry.assignments or ()]
            for name in (*map(words.lower, step.entry.reset or ()), *assigned):
                check_name(name)
                if name not in sections:
                    places.setdefault(name, step.place)
                elif sections[name] not in ("symbols", "settings"):
                    raise ExactOddsError(
                        f"'{name}' is already in {sections[name]}, and only a variable, a symbol "
                        "or a setting can be set. Rename one."
                    )
    return places


def _outcome(title: str, text: str, known: words.Names) -> tuple[str, Expression]:
    with within(f"outcomes.{words.quote(title)}"):
        if words.fold(title) in ("", "anything else"):
            raise ExactOddsError(
                "give it another title. What no outcome covers is 'anything else'."
            )
        return title, read_expression(text, known)


def _carried(typed: Sequence[str], variables: words.Names, steps: Steps) -> tuple[str, ...]:
    """A later attack skips a carried variable's first `set`, so that `set` must always happen."""
    with within("carry"):
        names = tuple(dict.fromkeys(named(name, variables, "variable") for name in typed))
        at_the_top = [step for entry in steps for step in inside(entry)]
        for name in names:
            first = next(step for step in at_the_top if name in names_set([step]))
            if not isinstance(first, Set):
                raise ExactOddsError(
                    f"'{name}' is first set in a step that may not happen, or may happen again. "
                    f'Start it in an earlier step of its own: set = "{name} = 0"'
                )
    return names


def _letters(table: Mapping[str, str], symbols: words.Names) -> dict[str, str]:
    letters = {named(key, symbols, "symbol"): text.strip().upper() for key, text in table.items()}
    owners: dict[str, str] = {}
    for symbol, letter in letters.items():
        if len(letter) != 1 or not letter.isalpha():
            raise ExactOddsError(f'give {symbol} one letter, as in {symbol} = "S".')
        if owners.setdefault(letter, symbol) != symbol:
            raise ExactOddsError(f"{owners[letter]} and {symbol} are both {letter}. Change one.")
    return letters


def _main_count(table: Mapping[str, Any], countable: words.Names) -> MainCount:
    entry = schema.convert(table, schema.CountEntry)
    name = named(entry.of, countable, "result or symbol")
    one, many = words.forms(entry.one or entry.many or name)
    return MainCount(name, entry.one or one, entry.many or many)


def _shown(number: int, table: Any, known: words.Names, settings: words.Names) -> Shown:
    with within(f"shown, item {number}"):
        entry = schema.convert(table, schema.ShownEntry)
        with within("if"):
            text = entry.condition
            condition = None if text is None else read_over_settings(text, settings)
        return Shown(entry.title, read_expression(entry.of, known), condition)


def _check_no_loop(results: dict[str, Expression]) -> None:
    with limits.Loop("reading this game", results.items()) as each_result:
        reads = {key: free_names(result.node) for key, result in each_result}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        loop = words.shorten(" -> ".join(reversed(error.args[1])), 200)
        raise ExactOddsError(f"results: these are defined by each other: {loop}.") from None
