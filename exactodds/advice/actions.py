"""The solver's options in a game's steps, as actions on the dice that lie on the table."""

from collections.abc import Hashable, Mapping, Sequence
from typing import assert_never

from exactodds.advice.position import Action, Lying
from exactodds.core.numerals import Number
from exactodds.games import steps as s
from exactodds.games.compile import USE, Script
from exactodds.games.heaps import Heap
from exactodds.solver.operations import PASS, Offer, Select


def action_of(
    script: Script, choice: Offer | Select, option: Hashable, values: Mapping[str, Number]
) -> Action:
    _, step, price = script.decisions[choice]
    if isinstance(choice, Offer):
        if choice.may_pass and option == PASS:
            return Action("pass")
        if not isinstance(step, s.Choose):
            return Action(USE, price=price)
        own = next(s.price_of(each.steps) for each in step.options if each.name == option)
        return Action("choose", str(option), own or price)
    heaps = [heap for heap in script.heaps if heap.name in choice.heaps]
    taken = option if isinstance(option, tuple) else (0,) * len(heaps)
    others = [int(values[heap.name]) - n for heap, n in zip(heaps, taken, strict=True)]
    picked, left = _dice(heaps, taken), _dice(heaps, others)
    if option == PASS and isinstance(step, s.Turn):
        return Action("turn", price.name if price else "", left=left)
    if option == PASS:
        return Action("reroll", left=left)
    action = picking(script, choice, picked, left)
    held = [heap for heap in heaps if values[heap.name]]
    counts = zip(heaps, others if action.verb == "keep" else taken, strict=True)
    return action._replace(tags=[_tag(heap, held) for heap, n in counts for _ in range(n)])


def _tag(heap: Heap, held: Sequence[Heap]) -> str:
    """What sets a heap's dice apart from the others on the table of their kind and face."""
    spots = [each.spot for each in held if (each.kind, each.faces) == (heap.kind, heap.faces)]
    tables, said = sorted({spot.table for spot in spots}), []
    if tables[1:]:
        ages = ["older", "newer"] if len(tables) == 2 else [f"roll {n + 1}" for n in tables]
        said.append(ages[tables.index(heap.spot.table)])
    if len({spot.is_rerolled for spot in spots}) > 1:
        said.append("rerolled" if heap.spot.is_rerolled else "not rerolled")
    return " and ".join(said)


def picking(
    script: Script, choice: Select, picked: Sequence[Lying] = (), left: Sequence[Lying] = ()
) -> Action:
    """What a selection does with the dice taken."""
    _, step, price = script.decisions[choice]
    match step:
        case s.Keep():
            # The solver selects the dice to drop.
            return Action("keep", "", price, left, picked, sets_aside=step.may_take_fewer)
        case s.Turn():
            return Action("turn", str(step.to), price, picked, left)
        case s.Reroll():
            return Action("reroll", "", price, picked, left)
        case s.Spend() | s.Choose() | s.Optional():
            return Action("pay", "", None, picked, left)
    assert_never(step)


def _dice(heaps: Sequence[Heap], counts: Sequence[int]) -> list[Lying]:
    pairs = zip(heaps, counts, strict=True)
    return [Lying(heap.kind.name, heap.faces[0]) for heap, count in pairs for _ in range(count)]


def places_of(action: Action, dice: Sequence[Lying]) -> list[int] | None:
    """Where the dice that an action moves lie; None, if a step has since turned one of them."""
    free: list[Lying | None] = list(dice)
    for die in action.left if action.verb == "keep" else action.picked:
        if die not in free:
            return None
        free[free.index(die)] = None
    return [place for place, die in enumerate(free) if die is None]
