"""The faces that a player shows, each given to one of the dice on the table."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from exactodds import limits
from exactodds.advice.position import Face, Lying, Shown, TypedFace
from exactodds.advice.wording import spoken
from exactodds.errors import ExactOddsError
from exactodds.sentences import say
from exactodds.text import words


class Slot(NamedTuple):
    """A die on the table whose face is not known yet."""

    kind: str
    faces: Collection[Face]

    def showing(self, typed: TypedFace) -> Lying | None:
        """The die as it lies, if exactly one of its faces can have been meant."""
        meant = [face for face in typed.meanings if face in self.faces]
        fits = len(meant) == 1 and typed.kind in (None, self.kind)
        return Lying(self.kind, meant[0]) if fits else None


class Coming(NamedTuple):
    """A die on the table after the next roll."""

    kind: str
    # None for a die that is rolled.
    kept: Face | None = None
    # Whether the roll may end without this die, as an explosion may.
    is_optional: bool = False


def coming(tables: Sequence[Sequence[Lying]], before: Sequence[Lying]) -> list[Coming]:
    """What the `tables` that a roll can leave have in common. A kept die stays where it lay."""
    kept = reduce(and_, map(Counter, tables))
    dice: list[Coming] = []
    for kind in dict.fromkeys(die.kind for table in tables for die in table):
        sizes = [sum(die.kind == kind for die in table) for table in tables]
        staying = [die.face for die in kept.elements() if die.kind == kind]
        faces: list[Face | None] = [None] * max(sizes)
        lying = [die.face for die in before if die.kind == kind][: min(sizes)]
        for place, face in reversed(list(enumerate(lying))):
            if face in staying:
                faces[place] = staying.pop(staying.index(face))
        for face in staying:
            faces[faces.index(None)] = face
        dice += [Coming(kind, face, place >= min(sizes)) for place, face in enumerate(faces)]
    return dice


def placed(shown: Shown, slots: Sequence[Slot]) -> tuple[Lying, ...] | None:
    """The faces on the dice in order if that fits; else in the one other way that does, if any."""
    ways = placings(shown.faces or (), slots)
    if ways[1:]:
        order = words.shorten(", ".join(slot.kind for slot in slots), 200)
        raise ambiguous(shown, f"Give them in this order: {order}.")
    return ways[0] if ways else None


def placings(typed: Sequence[TypedFace], slots: Sequence[Slot]) -> list[tuple[Lying, ...]]:
    """The way in order if there is one; else the different ways, but at most two."""
    if len(typed) != len(slots):
        return []
    if len(dice := tuple(filter(None, map(Slot.showing, slots, typed)))) == len(slots):
        return [dice]
    kinds = {slot.kind: slot for slot in slots}
    room = [sum(slot.kind == kind for slot in slots) for kind in kinds]
    # By how many faces each kind has been given, the ways to give them.
    ways: dict[tuple[int, ...], list[tuple[Lying, ...]]] = {(0,) * len(kinds): [()]}
    with limits.Loop("matching these faces to the dice", typed) as faces:
        for face in faces:
            longer: dict[tuple[int, ...], dict[object, tuple[Lying, ...]]] = {}
            for sizes, found in ways.items():
                for place, slot in enumerate(kinds.values()):
                    if sizes[place] < room[place] and (die := slot.showing(face)):
                        more = (*sizes[:place], sizes[place] + 1, *sizes[place + 1 :])
                        for way in ((*each, die) for each in found):
                            longer.setdefault(more, {})[tuple(sorted(map(repr, way)))] = way
            ways = {sizes: list(found.values())[:2] for sizes, found in longer.items()}
    return ways.get(tuple(room), [])


def misfit(
    shown: Shown, tables: Collection[Sequence[Slot]], *, are_all_new: bool = False
) -> ExactOddsError | None:
    """Why the faces shown fit none of these tables of dice; None if they fit one."""
    typed = shown.faces
    if typed is None or not tables or any(placings(typed, slots) for slots in tables):
        return None
    if not (sized := [slots for slots in tables if len(slots) == len(typed)]):
        gives = say(shown.mention(), f" gives {words.counted(len(typed), 'face')}, but ")
        if are_all_new and len(sizes := {len(slots) for slots in tables}) == 1:
            rolled = words.counted(sizes.pop(), "die is", "dice are")
            return shown.error(
                gives + f"{rolled} rolled.", "Give only the dice just rolled, with commas between."
            )
        tables = sorted([slots for slots in tables if slots] or tables, key=len)
        there = words.listing(dict.fromkeys(map(_described, tables)), "or")
        return shown.error(
            gives + f"the dice on the table are {words.shorten(there, 300)}.",
            "Give one face for each die, with commas between.",
        )
    kinds = {slot.kind: slot for slots in sized for slot in slots}.values()
    sides = words.shorten("; ".join(f"{k.kind} shows {spoken(list(k.faces))}" for k in kinds), 300)
    for face in typed:
        if not any(kind.showing(face) for kind in kinds):
            which = f"no {face.kind}" if face.kind else "none of these dice"
            return shown.refusal(f"{which} can show {spoken(face.meanings[:1])}: {sides}.")
    return shown.refusal(f"these dice cannot show all of those at once: {sides}.")


def ambiguous(shown: Shown, fix: str) -> ExactOddsError:
    return shown.error(say(shown.mention(), " does not say which die shows which face."), fix)


def _described(slots: Sequence[Slot]) -> str:
    kinds = [slot.kind for slot in slots]
    return " + ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds)) or "none"
