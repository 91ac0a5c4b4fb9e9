"""A game's steps in plain words, and as data."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, assert_never

from exactodds.core.symbols import Symbols
from exactodds.games import steps as s
from exactodds.notation.syntax import ONE, ZERO, Constant
from exactodds.text import words


def step_lines(steps: Sequence[s.Step], above: str = "") -> Iterator[tuple[str, str]]:
    """A heading and what is done, for each step and option: ("Step 1 (Aim)", "You may...")."""
    for count, entry in enumerate(_parts(steps)[1], 1):
        number = f"{above}{count}"
        named = "" if entry.name == f"step {number}" else f" ({entry.name})"
        yield from _lines(entry.steps, f"Step {number}{named}", number)


def _lines(steps: s.Steps, heading: str, number: str) -> Iterator[tuple[str, str]]:
    if steps and isinstance(steps[0], s.When) and steps[0].condition.node == ZERO:
        yield heading, "Switched off."
        return
    yield heading, _sentence(steps)
    for option in _parts(steps)[0]:
        title = f"Step {number}, option {words.spaced(option.name)}"
        yield from _lines(_of_option(option), title, f"{number}.{option.name}")
    yield from step_lines(steps, f"{number}.")


def step_data(steps: Sequence[s.Step]) -> list[dict[str, Any]]:
    """Each step, with its options and the steps inside it in the same form."""
    return [_data(entry.name, entry.steps) for entry in _parts(steps)[1]]


def _data(name: str, steps: s.Steps) -> dict[str, Any]:
    options = [_data(option.name, _of_option(option)) for option in _parts(steps)[0]]
    return {"name": name, "does": _sentence(steps), "options": options, "steps": step_data(steps)}


def _parts(steps: Sequence[s.Step]) -> tuple[list[s.Option], list[s.Named]]:
    """The options and inner entries of one entry, which each get a sentence of their own."""
    options: list[s.Option] = []
    entries: list[s.Named] = []
    for step in steps:
        if isinstance(step, s.Named):
            entries.append(step)
        elif isinstance(step, s.Choose):
            options += step.options
        else:
            inner = _parts(s.inside(step))
            options += inner[0]
            entries += inner[1]
    return options, entries


def _of_option(option: s.Option) -> s.Steps:
    return (s.When(option.condition, option.steps),) if option.condition else option.steps


def _sentence(steps: s.Steps) -> str:
    return words.capital(_phrase(steps) or "do nothing") + "."


def _phrase(steps: s.Steps, *, says_who: bool = True) -> str:
    parts = []
    for _, run in groupby(steps, type):
        first, *others = run
        sets = [f"{each.name} = {_text(each.value)}" for each in others if isinstance(each, s.Set)]
        names = [_mention(each) for each in (first, *others) if isinstance(each, s.Named)]
        said = f"do {words.listing(names)}" if names else _said(first, says_who)
        parts.append("; ".join([said, *sets]))
    return "; then ".join(parts)


def _said(step: s.Step, says_who: bool) -> str:
    match step:
        case s.Roll():
            return f"roll {step.text}"
        case s.RollPool():
            return f"roll the pool's {_of_kinds(step.kinds, 'dice', 'and')}"
        case s.Reroll():
            return _handled(step, f"reroll {_dice(step)}")
        case s.Turn():
            return _handled(step, f"turn {_dice(step)} to {words.spaced(str(step.to))}")
        case s.Keep():
            others = f"the other {_of_kinds(step.kinds, 'dice')}{_showing(step.faces)}"
            return _handled(step, f"keep {_dice(step)} and remove {others}")
        case s.Explode():
            limit = f"up to {step.depth} more for one die" if step.depth else "without limit"
            each = f"each {_of_kinds(step.kinds, 'die')}{_showing(step.faces)}"
            return f"roll another die for {each}, new dice included, {limit}"
        case s.Add():
            return f"add {words.spaced(str(step.symbols))}"
        case s.Set():
            return f"set {step.name} = {_text(step.value)}"
        case s.Choose():
            who = _who(step.by_opponent, may_pass=False) if says_who else ""
            options = (words.spaced(each.name) for each in step.options)
            return f"{who}choose {words.listing(options, 'or')}"
        case s.Optional():
            return _who(step.by_opponent, may_pass=True) + _phrase(step.steps, says_who=False)
        case s.Spend():
            return _paid(step.price, _phrase(step.steps, says_who=says_who))
        case s.When():
            return f"if {_text(step.condition)}, {_phrase(step.steps) or 'do nothing'}"
        case s.Times():
            turn = step.steps[0]
            turn = turn.steps[0] if isinstance(turn, s.OwnTable) else turn
            may_not_pay = isinstance(turn, s.Handling) and turn.may_pass and s.price_of([turn])
            limit = "up to " if may_not_pay or isinstance(turn, s.Optional) else ""
            repeating = f"repeating {limit}{_times(step.count)}, "
            return repeating * (step.count.node != ONE) + _phrase(step.steps)
        case s.Until():
            most = f", at most {_times(step.most)}" if step.most else ""
            return f"{_phrase(step.steps)}; repeat until {_text(step.condition)}{most}"
        case s.OwnTable():
            return f"{_phrase(step.steps)}; then the dice just rolled leave, and their totals stay"
        case s.Named():
            return f"do {_mention(step)}"
    assert_never(step)


def _handled(step: s.Handling, action: str) -> str:
    rest = step.steps
    action += f", so that {_text(step.so_that)}" if step.so_that else ""
    if len(rest) == 1 and isinstance(paid := rest[0], s.Spend):
        action, rest = _paid(paid.price, action), paid.steps
    done = "; then ".join(filter(None, [action, _phrase(rest)]))
    return _who(step.by_opponent, may_pass=step.may_pass) + done


def _who(by_opponent: bool, *, may_pass: bool) -> str:
    if may_pass:
        return "the opponent may " if by_opponent else "you may "
    return "the opponent must " if by_opponent else ""


def _paid(price: s.Price, action: str) -> str:
    return f"spend {words.counted(price.amount, price.name)}" + (f" to {action}" if action else "")


def _dice(step: s.Handling) -> str:
    count, noun = step.how_many, "dice"
    if isinstance(step, s.Keep) and step.may_take_fewer:
        number = "one or more"
    elif count is None:
        number = "any" if step.may_take_fewer else "all"
    elif count.node == ONE:
        number, noun = "1", "die"
    else:
        number = "up to " * step.may_take_fewer + _number(count)
    return f"{number} {_of_kinds(step.kinds, noun)}{_showing(step.faces)}"


def _of_kinds(kinds: Sequence[str] | None, noun: str, last: str = "or") -> str:
    return words.kind_of(words.listing(kinds, last), noun) if kinds else noun


def _showing(faces: Sequence[Symbols] | None) -> str:
    return f" showing {words.spaced(words.listing(map(str, faces), 'or'))}" if faces else ""


def _times(count: s.Expression) -> str:
    return "once" if count.node == ONE else f"{_number(count)} times"


def _mention(entry: s.Named) -> str:
    return entry.name if entry.name.startswith("step ") else f"'{entry.name}'"


def _text(expression: s.Expression) -> str:
    return " ".join(expression.text.split())


def _number(expression: s.Expression) -> str:
    """A count, in brackets unless it is a plain number, so that a name is not read as a word."""
    return _text(expression) if isinstance(expression.node, Constant) else f"({_text(expression)})"
