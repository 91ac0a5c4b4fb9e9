"""Everything that a tree asks of the same dice, gathered so that one pass can answer it all.

`let r = 3d6 in highest(r) == 6 and count(r == 6) >= 2` has one source, 3d6, and two questions. What
remains is `a == 6 and b >= 2`, over their answers.
"""

from collections.abc import Collection, Mapping
from math import ceil, floor
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from exactodds.notation.binding import can_fail, free_names, substitute
from exactodds.notation.linear import project
from exactodds.notation.operators import COMPARE
from exactodds.notation.pools import as_one_pool, as_points, inner_pools, keeps_dice, pool_names
from exactodds.notation.syntax import (
    EACH,
    ONE,
    Apply,
    Choice,
    Constant,
    Draw,
    Keep,
    Let,
    Modifier,
    Name,
    Node,
    Read,
    Score,
    children,
    names_in,
    rebuilt,
    walk,
)

TOTAL, FACES = "the total", "the faces"
# In the test of a count, the one die that each is compared with. Nobody can type this name.
RIVAL = Name("its rival")


class Combined(NamedTuple):
    """Pools joined by "+", or by a function that gives a pool."""

    function: str
    parts: "tuple[View, ...]"


# A pool in terms of the sources: the place of one, or a combination.
View: TypeAlias = int | Combined
# What each `let` in force names: a gathered pool, an answer, or None for a value known only later.
_Scope: TypeAlias = Mapping[str, View | Name | None]


class Question(NamedTuple):
    """`function` is a pool function, TOTAL or FACES. The argument may name an earlier answer."""

    function: str
    views: tuple[View, ...]
    argument: Node | None = None
    # "highest" or "lowest", if the argument mentions RIVAL: which die of the last view that is.
    rival: str = ""
    # Answers from this number up need not be told apart.
    enough: int | None = None
    # For a TOTAL of several views, how many times each counts: (1, -1) for `a - b`.
    weights: tuple[int, ...] = ()


class Gathered(NamedTuple):
    """`rest` reads the answer to each question by its name.

    The sources are independent, but for a hand drawn from what another left: `follows` maps the
    later hand's place to the earlier hand's.
    """

    sources: list[Node]
    follows: dict[int, int]
    questions: dict[str, Question]
    rest: Node

    def as_one_read(self) -> Node | None:
        """`let r = 5d6 in highest(r) > 4` as `highest(5d6) > 4`, if only one thing is asked."""
        if len(self.sources) != 1 or len(self.questions) != 1:
            return None
        ((name, (function, views, argument, *_)),) = self.questions.items()
        if views != (0,) or function in (TOTAL, FACES):
            return None
        read = Read(function, (self.sources[0],), argument)
        if list(walk(self.rest)).count(Name(name)) > 1 or not _is_arithmetic(self.rest):
            return Let(name, read, self.rest)
        # A reading that is mentioned once can stand in place, where an endless count stays exact.
        return substitute(self.rest, {name: read})


class _Entangled(Exception):
    """A question depends on something that is known only after the roll."""


def gather(node: Let, known: Collection[str]) -> Gathered:
    """For a `let` that keeps its dice, with those straight after it. `known` names have values."""
    gatherer = _Gatherer(known)
    named: dict[str, View] = {}
    rest: Node = node
    while isinstance(rest, Let) and gatherer.can_roll(rest, named):
        named[rest.name] = gatherer.view(rest.value, named)
        rest = rest.body
    sources, follows = list(gatherer.sources), dict(gatherer.follows)
    try:
        rest = gatherer.answered(rest, named, surely_once=True)
    except _Entangled:
        faces = {name: Question(FACES, (view,)) for name, view in named.items()}
        return Gathered(sources, follows, faces, rest)
    questions = {name: question for question, name in gatherer.asked.items()}
    questions, rest = _with_fewer_totals(_narrowed(questions, rest), rest)
    return Gathered(gatherer.sources, gatherer.follows, questions, rest)


def _with_fewer_totals(asked: dict[str, Question], rest: Node) -> tuple[dict[str, Question], Node]:
    """`a > b` needs one running total, a - b, and not every pair of totals."""
    awaited = awaited_by(asked)
    totals = [name for name, q in asked.items() if q.function == TOTAL and name not in awaited]
    if len(totals) < 2 or not _is_arithmetic(rest):
        return asked, rest
    projection = project(rest, totals)
    if len(projection.forms) >= len(totals):
        return asked, rest
    questions = {name: question for name, question in asked.items() if name not in totals}
    for name, form in zip(totals, projection.forms, strict=False):
        views = tuple(asked[total].views[0] for total, _ in form)
        questions[name] = Question(TOTAL, views, weights=tuple(weight for _, weight in form))
    renamed = dict(zip(projection.axes, map(Name, totals), strict=False))
    return questions, substitute(projection.node, renamed)


def _is_arithmetic(node: Node) -> bool:
    return all(isinstance(part, Constant | Name | Apply | Choice) for part in walk(node))


def _narrowed(questions: dict[str, Question], rest: Node) -> dict[str, Question]:
    """The questions, asking no more than `rest` needs, as a pass is quicker with fewer states."""
    asked = {name: _with_rival(question, questions) for name, question in questions.items()}
    awaited, once_awaited = awaited_by(asked), awaited_by(questions)
    # The sum gives a node above even a `rest` that is a bare name.
    uses = _uses(Apply("+", (rest,)))
    return {
        name: question._replace(enough=None if name in awaited else _enough(uses.get(name, [])))
        for name, question in asked.items()
        # A rival that nothing else mentions is no longer a question.
        if name in uses or name in awaited or name not in once_awaited
    }


def awaited_by(questions: Mapping[str, Question]) -> set[str]:
    """The names that the questions' arguments need."""
    return {name for q in questions.values() if q.argument for name in names_in(q.argument)}


def _uses(node: Node) -> dict[str, list[Node]]:
    """For each name, the node directly above each mention."""
    uses: dict[str, list[Node]] = {}
    for part in walk(node):
        for child in children(part):
            if isinstance(child, Name):
                uses.setdefault(child.name, []).append(part)
    return uses


def _with_rival(question: Question, questions: Mapping[str, Question]) -> Question:
    """`count(a > highest(b))` as one question about both pools, which waits for no answer."""
    test = question.argument
    if question.function != "count" or test is None or can_fail(test):
        return question
    for name, uses in _uses(test).items():
        other = questions.get(name)
        if not other or other.function not in ("highest", "lowest"):
            continue
        if other.argument in (None, ONE) and all(
            isinstance(use, Apply) and use.operator in COMPARE and EACH in use.operands
            for use in uses
        ):
            views = question.views + other.views
            return Question("count", views, substitute(test, {name: RIVAL}), other.function)
    return question


def _enough(uses: list[Node]) -> int | None:
    """The count from which every use comes out the same: 2 for `x >= 2`, and 1 for `x == 0`."""
    enough = 0
    for use in uses:
        match use:
            case Apply(">=" | "<", (_, Constant(n))) | Apply("<=" | ">", (Constant(n), _)):
                enough = max(enough, ceil(n))
            case Apply(sign, (_, Constant(n)) | (Constant(n), _)) if sign in COMPARE:
                enough = max(enough, floor(n) + 1)
            case Apply("and" | "or" | "not"):
                enough = max(enough, 1)
            case _:
                return None
    return enough


def with_target_first(node: Let) -> Let | None:
    """`let r = 9d6 in let t = d6 in count(r > t)` with t rolled first, so the test is known."""
    inner = node.body
    if not isinstance(inner, Let) or inner.name == node.name or keeps_dice(inner):
        return None
    if node.name in free_names(inner.value) or inner.name in free_names(node.value):
        return None
    arguments = (part.argument for part in walk(inner.body) if isinstance(part, Read))
    if not any(argument and inner.name in free_names(argument) for argument in arguments):
        return None
    return replace(inner, body=replace(node, body=inner.body))


def gather_one(
    function: str, pools: tuple[Node, ...], argument: Node | None = None
) -> tuple[list[Node], Question]:
    """The sources and the question of a function that is given its dice directly."""
    gatherer = _Gatherer(())
    views = tuple(gatherer.view(pool, {}) for pool in pools)
    return gatherer.sources, Question(function, views, argument)


def as_modifier(node: Read) -> Modifier | None:
    """The modifier that does the same, as modifiers are faster, and exact on explosions."""
    if node.function in ("highest", "lowest"):
        return Keep(node.argument or ONE, node.function == "highest", drop=False)
    if node.function == "count" and node.argument and (test := as_points(node.argument)):
        return Score("count", test)
    return None


def asked_of(node: Read) -> tuple[str, tuple[Node, ...], Node | None]:
    """The function, pools and argument to ask. `cancel(a, b)` as a number asks for a total."""
    return (
        (TOTAL, (node,), None) if inner_pools(node) else (node.function, node.pools, node.argument)
    )


class _Gatherer:
    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self.sources: list[Node] = []
        self.follows: dict[int, int] = {}
        self.asked: dict[Question, str] = {}

    def can_roll(self, node: Let, named: _Scope) -> bool:
        """Whether the value is a pool to gather, which can be settled before the named rolls."""
        return (keeps_dice(node) or self._is_next_hand(node.value, named)) and all(
            isinstance(leaf, Name)
            or self._is_next_hand(leaf, named)
            or named.keys().isdisjoint(free_names(leaf))
            for leaf in _leaves(node.value)
        )

    def _is_next_hand(self, pool: Node, scope: _Scope) -> bool:
        """Whether the pool is dealt after a gathered hand, in a number that no named roll sets."""
        if not isinstance(pool, Draw) or _dealt_after(pool, scope) is None:
            return False
        return scope.keys().isdisjoint(free_names(pool.count))

    def view(self, pool: Node, scope: _Scope) -> View:
        pool = as_one_pool(pool)
        if isinstance(pool, Name) and isinstance(named := scope.get(pool.name), int | Combined):
            return named
        if isinstance(pool, Apply | Read) and (inner := inner_pools(pool)):
            function = pool.function if isinstance(pool, Read) else pool.operator
            return Combined(function, tuple(self.view(part, scope) for part in inner))
        if (earlier := _dealt_after(pool, scope)) is not None:
            self.follows[len(self.sources)] = earlier
        self.sources.append(pool)
        return len(self.sources) - 1

    def answered(self, node: Node, scope: _Scope, *, surely_once: bool = False) -> Node:
        """The tree with a name in place of each question.

        A further hand can be dealt with the others only if its node is reached `surely_once`.
        """
        match node:
            case Name(name) if (named := scope.get(name)) is not None:
                return named if isinstance(named, Name) else self._answer(Question(TOTAL, (named,)))
            case Let(name, value, body):
                meaning: View | Name | None = None
                if keeps_dice(node) and _is_ours(value, scope):
                    meaning = self._own_view(value, scope, surely_once)
                else:
                    value = self.answered(value, scope, surely_once=surely_once)
                    if isinstance(value, Name) and value.name in self.asked.values():
                        meaning = value
                body = self.answered(body, {**scope, name: meaning}, surely_once=surely_once)
                return Let(name, value, body) if meaning is None else body
            case Draw() if _is_ours(node, scope):
                return self._answer(Question(TOTAL, (self._own_view(node, scope, surely_once),)))
            case Read() if any(_is_ours(pool, scope) for pool in node.pools):
                function, pools, argument = asked_of(node)
                argument = argument and self.answered(argument, scope)
                if argument and not scope.keys().isdisjoint(free_names(argument)):
                    raise _Entangled
                views = tuple(self._own_view(pool, scope, surely_once) for pool in pools)
                return self._answer(Question(function, views, argument))
        surely_once &= isinstance(node, Apply) and node.operator not in ("and", "or")
        return rebuilt(node, lambda child: self.answered(child, scope, surely_once=surely_once))

    def _own_view(self, pool: Node, scope: _Scope, surely_once: bool) -> View:
        """The view of a pool that holds only gathered dice, or the next hand."""
        for leaf in _leaves(pool):
            is_named = isinstance(leaf, Name) and _is_ours(leaf, scope)
            if not is_named and not (surely_once and self._is_next_hand(leaf, scope)):
                raise _Entangled
        return self.view(pool, scope)

    def _answer(self, question: Question) -> Name:
        # Each let further out has added to the known names, so none of its answers is hidden.
        return Name(self.asked.setdefault(question, f"answer {len(self._known)}.{len(self.asked)}"))


def _dealt_after(pool: Node, scope: _Scope) -> int | None:
    """The place of the gathered hand whose rest the pool is drawn from, if there is one."""
    earlier = scope.get(pool.gone[-1].name) if isinstance(pool, Draw) and pool.gone else None
    return earlier if isinstance(earlier, int) else None


def _is_ours(pool: Node, scope: _Scope) -> bool:
    """Whether the pool holds gathered dice, or is drawn from what a gathered hand left."""
    gone = [hand.name for part in _leaves(pool) if isinstance(part, Draw) for hand in part.gone]
    return any(isinstance(scope.get(name), int | Combined) for name in (*pool_names(pool), *gone))


def _leaves(pool: Node) -> list[Node]:
    inner = () if isinstance(pool, Choice) else inner_pools(pool)
    return [leaf for part in inner for leaf in _leaves(part)] if inner else [pool]
