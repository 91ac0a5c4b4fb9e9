"""Steps as the manual words them, on every sequence of actual dice, with no faces merged.

Taking the best option at each point of every history gives the best of all policies.
"""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import inf
from typing import NamedTuple

SYMBOLS = ("hit", "crit", "surge", "block")


class Totals(dict):
    """Counts by name, where a missing one is 0. A `Counter` is slower to copy."""

    def __missing__(self, name):
        return 0


@cache
def compiled(expression):
    return compile(str(expression), "expression", "eval")


@cache
def shows(face, name):
    return name in face.replace("-", "").split()


class State(NamedTuple):
    # Each die's kind, its face, the turn of a loop that it leaves with, and if it was rerolled.
    table: tuple
    totals: Totals
    decks: dict
    # How many loops with a table of their own play is in.
    level: int = 0

    def plus(self, face, times=1):
        totals = Totals(self.totals)
        for symbol in face.split():
            totals[symbol.lstrip("-")] += -times if symbol[0] == "-" else times
        return State(self.table, totals, self.decks, self.level)

    def laid(self, kind, face, level=None, rerolled=False):
        die = kind, face, self.level if level is None else level, rerolled
        return State((*self.table, die), self.plus(face).totals, self.decks, self.level)

    def cleared(self):
        """The state once a turn with its own table is over."""
        own = [place for place, die in enumerate(self.table) if die[2] == self.level]
        return self.retired(own)._replace(level=self.level - 1)

    def without(self, places):
        state = self.retired(places)
        for place in places:
            state = state.plus(self.table[place][1], -1)
        return state

    def retired(self, places):
        """The dice leave the table, and their symbols stay in the totals."""
        table = tuple(die for place, die in enumerate(self.table) if place not in places)
        return State(table, self.totals, self.decks, self.level)

    def shown(self, symbol):
        faces = (die[1].split() for die in self.table)
        return [face.count(symbol) - face.count(f"-{symbol}") for face in faces]

    def payments(self, symbol):
        """Each way to pay one of a name. A die pays only if nothing else is left to pay with."""
        paid, shown = self.plus(symbol, -1), self.shown(symbol)
        if sum(shown) <= paid.totals[symbol]:
            return [paid]
        return [paid.retired([place]) for place, count in enumerate(shown) if count > 0]

    def value(self, expression):
        if isinstance(expression, int):
            return expression
        kinds = [die[0] for die in self.table]
        dice = {kind: kinds.count(kind) for kind in kinds}
        return eval(compiled(expression), {}, Totals(self.totals, **dice, max=max, min=min))


def price_of(step):
    *amount, name = step.get("spend", "0 ").split(" ")
    return name, int(*amount or [1])


class Oracle:
    def __init__(self, game, pool, format=2):
        self.game, self.pool, self.format = game, pool, format
        faces = game["dice"] | game["decks"]
        self.kinds_with = {
            name: [kind for kind in faces if any(shows(face, name) for face in faces[kind])]
            for name in (*SYMBOLS, *game["settings"])
        }

    def score(self):
        waiting = [k for step in self.game["steps"] for k in step.get("roll_pool", ())]
        decks = {name: list(cards) for name, cards in self.game["decks"].items()}
        start = State((), Totals(self.game["settings"]), decks)
        first = [kind for kind in self.pool if kind not in waiting]
        return self.roll(first, start, self.from_step(0))

    def from_step(self, place):
        """The score from a step on. A state that has been met before is not played again."""
        steps, known = self.game["steps"][place : place + 1], {}
        then = self.from_step(place + 1) if steps else lambda s: s.value(self.game["goal"])

        def score(state):
            cards = (sorted(cards) for cards in state.decks.values())
            key = (*sorted(state.table), frozenset(state.totals.items()), *map(tuple, cards))
            if key not in known:
                known[key] = self.steps(steps, state, then)
            return known[key]

        return score

    def steps(self, steps, state, then):
        if not steps:
            return then(state)
        step = steps[0]
        most = inf if "until" in step and "times" not in step else state.value(step.get("times", 1))
        turns = most if state.value(step.get("if", 1)) else 0
        return self.turns(step, turns, state, lambda after: self.steps(steps[1:], after, then))

    def turns(self, step, turns, state, then, chooser=None):
        if turns == 0:
            return then(state)

        has_table = self.format == 3 and {"times", "until"} & {*step} and not step.get("dice_stay")
        leave = State.cleared if has_table else lambda after: after

        def onward(after):
            after = leave(after)
            left = 0 if after.value(step.get("until", 0)) else turns - 1
            return self.turns(step, left, after, then, chooser)

        start = state._replace(level=state.level + 1) if has_table else state
        return self.once(step, start, onward, lambda after: then(leave(after)), chooser)

    def once(self, step, state, then, passed, chooser):
        """`chooser` is `max` or `min` for an option, as the player or the opponent picked it."""
        token, amount = price_of(step)
        if state.totals[token] < amount:
            return then(state)
        best = min if step.get("by") == "opponent" else max
        ways = [state]
        for _ in range(amount):
            ways = [paid for way in ways for paid in way.payments(token)]
        is_agreed = chooser and not {"times", "until", "keep"} & {*step}
        is_free = "reroll" in step or "turn" in step or (token and not is_agreed)
        may_pass = step.get("optional") or (is_free and not step.get("forced"))
        each = [list(self.handlings(step, way, lambda s: self.rest(step, s, then))) for way in ways]
        if not any(each):
            return passed(state)
        payer = min if min in (best, chooser) else max
        used = payer(best(scores or [then(way)]) for way, scores in zip(ways, each, strict=True))
        return best(used, passed(state)) if may_pass else used

    def handlings(self, step, state, then):
        allowed = [
            place
            for place, (kind, face, _, rerolled) in enumerate(state.table)
            if kind in step.get("dice", [kind])
            and (face or "blank") in step.get("faces", [face or "blank"])
            and not (rerolled and "reroll" in step and self.game.get("reroll_once"))
        ]
        if "keep" in step:
            is_any = step["keep"] == "any"
            sizes = range(len(allowed)) if is_any else [len(allowed) - state.value(step["keep"])]
            for dropped in (c for size in sizes for c in combinations(allowed, max(0, size))):
                if (after := state.without(dropped)).value(step.get("so_that", 1)):
                    yield then(after)
            return
        how_many = step.get("reroll", step.get("turn"))
        if how_many is None:
            yield then(state)
            return
        most = len(allowed) if how_many in ("any", "all") else state.value(how_many)
        most = min(most, len(allowed))
        least = max(1, most) if how_many == "all" or step.get("forced") else 1
        for places in (c for size in range(least, most + 1) for c in combinations(allowed, size)):
            dice, after = [state.table[place] for place in places], state.without(places)
            if "reroll" in step:
                yield self.roll([die[0] for die in dice], after, then, [die[2] for die in dice])
                continue
            for kind, _, level, rerolled in dice:
                after = after.laid(kind, step["to"], level, rerolled)
            if after.value(step.get("so_that", 1)):
                yield then(after)

    def rest(self, step, state, then):
        for name in step.get("reset", ()):
            state = self.assigned(state, name, 0)
        kinds = [kind for kind in self.pool if kind in step.get("roll_pool", ())]
        if "roll" in step:
            count, kind = step["roll"].rsplit(" ", 1)
            kinds += [kind] * state.value(count)

        def exploded(after):
            explosive = [*self.game["dice"], *(self.game["decks"] if self.format == 3 else ())]
            fuses = [
                (kind, step.get("depth", inf))
                for kind, face, *_ in after.table
                if face in step.get("explode", ()) and kind in step.get("dice", explosive)
            ]
            return self.explode(step, fuses, after, lambda last: self.changes(step, last, then))

        return self.roll(kinds, state, exploded)

    def explode(self, step, fuses, state, then):
        if not fuses:
            return then(state)
        (kind, depth), *others = fuses
        if state.decks.get(kind) == []:
            return self.explode(step, others, state, then)

        def landed(after):
            again = (
                [(kind, depth - 1)] if depth > 1 and after.table[-1][1] in step["explode"] else []
            )
            return self.explode(step, again + others, after, then)

        return self.roll([kind], state, landed)

    def assigned(self, state, name, value):
        state = state.plus(name, value - state.totals[name])
        kinds, table = self.kinds_with.get(name, ()), enumerate(state.table)
        return state.retired([p for p, (k, f, *_) in table if k in kinds or shows(f, name)])

    def changes(self, step, state, then):
        state = state.plus(step.get("add", ""))
        for name, expression in (text.split(" = ") for text in step.get("set", ())):
            state = self.assigned(state, name, state.value(expression))

        def inner(after):
            return self.steps(step.get("steps", ()), after, then)

        best = min if step.get("by") == "opponent" else max
        scores = [
            self.turns(option, state.value(option.get("times", 1)), state, inner, best)
            for option in step.get("choose", {}).values()
            if state.value(option.get("if", 1))
            and state.totals[price_of(option)[0]] >= price_of(option)[1]
        ]
        return best(scores) if scores else inner(state)

    def roll(self, kinds, state, then, levels=()):
        """`levels` are given for a reroll, which leaves each die at its own level."""
        if not kinds:
            return then(state)
        kind, total = kinds[0], 0
        faces = state.decks[kind] if kind in state.decks else self.game["dice"][kind]
        for face in dict.fromkeys(faces):
            after = state.laid(kind, face, *([levels[0], True] if levels else []))
            if kind in state.decks:
                left = list((Counter(faces) - Counter([face])).elements())
                after = after._replace(decks=state.decks | {kind: left})
            total += faces.count(face) * self.roll(kinds[1:], after, then, levels[1:])
        return Fraction(total, len(faces))


def toml_of(game):
    def written(value):
        if isinstance(value, dict):
            pairs = (f"{json.dumps(key)} = {written(each)}" for key, each in value.items())
            return "{" + ", ".join(pairs) + "}"
        return (
            f"[{', '.join(map(written, value))}]" if isinstance(value, list) else json.dumps(value)
        )

    named = {
        kind: [face.replace("-", "-1 ") or "blank" for face in faces]
        for kind, faces in game["dice"].items()
    }
    cards = {kind: Counter(c or "blank" for c in each) for kind, each in game["decks"].items()}
    table = game | {
        "symbols": list(SYMBOLS),
        "dice": {kind: {"faces": faces} for kind, faces in named.items()},
        "decks": {kind: {"cards": dict(each)} for kind, each in cards.items()},
    }
    return "".join(f"{key} = {written(value)}\n" for key, value in table.items())
