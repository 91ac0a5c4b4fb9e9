"""A program's statements outside its functions, which alone may output, set and define."""

from collections.abc import Callable

from exactodds.anydice import syntax
from exactodds.anydice.alike_faces import AlikeFaces
from exactodds.anydice.branches import Arguments, size_of
from exactodds.anydice.machine import NO_CAUSES, Causes, Machine, Routine, Variables
from exactodds.anydice.operators import as_die
from exactodds.anydice.output import Cut, Output
from exactodds.anydice.scope import Uses, outer_names
from exactodds.anydice.statements import Statements
from exactodds.anydice.translation import Translation
from exactodds.anydice.values import EMPTY, TOO_LONG, Pool, Value, cut_short, faces_of, too_long
from exactodds.core.distribution import table_of
from exactodds.text.words import listing, nearest, quote

_ORDERS = ("highest first", "lowest first")
_SETTINGS = ("position order", "explode depth", "maximum function depth")
_OUTSIDE_ONLY = {syntax.Print: "An output", syntax.Set: "A setting", syntax.Function: "A function"}


class Program:
    def __init__(self, text: str, machine: Machine) -> None:
        self.statements, self.machine = Statements(text, machine), machine
        self.outputs: list[Output] = []
        # By position, so that a loop does not define a function anew.
        self._routines: dict[int, Routine] = {}
        # The depths that shaped the number or sequence in a variable.
        self._touched: dict[str, Causes] = {}

    def check(self, block: syntax.Block, in_function: bool = False) -> None:
        """Refuse a misplaced statement or an unknown setting, even one that would never run."""
        for node in block:
            if in_function and type(node) in _OUTSIDE_ONLY:
                raise self.statements.error(
                    node,
                    f"{_OUTSIDE_ONLY[type(node)]} cannot be inside a function.",
                    "Move it past the function's closing brace. A function answers with result:",
                )
            if type(node) is syntax.If:
                for branch in node.branches:
                    self.check(branch.body, in_function)
                self.check(node.otherwise, in_function)
            elif type(node) is syntax.Loop:
                self.check(node.body, in_function)
            elif type(node) is syntax.Function:
                self.check(node.body, True)
            elif type(node) is syntax.Result and not in_function:
                cause = "A result can only be given inside a function."
                raise self.statements.error(node, cause, "To show a value, write output before it.")
            elif type(node) is syntax.Set and node.setting not in _SETTINGS:
                close = nearest(node.setting, _SETTINGS) or _SETTINGS
                fix = "Use " + listing([f'"{name}"' for name in close], "or") + "."
                raise self.statements.error(
                    node, f"There is no setting {quote(node.setting)}.", fix
                )

    def run(self, block: syntax.Block, variables: Variables) -> None:
        """The depths that a statement touches bear on it alone, unless it is a `set`."""
        machine, statements = self.machine, self.statements
        for node in block:
            before = machine.touched
            if type(node) is syntax.Print:
                self._print(node, variables)
            elif type(node) is syntax.Assign:
                variables[node.name] = self._value(node.value, variables)
                if machine.touched or node.name in self._touched:
                    self._touched[node.name] = machine.touched
            elif type(node) is syntax.Function:
                self._define(node)
            elif type(node) is syntax.Loop:
                for member in statements.looped_over(node, variables, self._value):
                    variables[node.name] = member
                    self.run(node.body, variables)
            elif type(node) is syntax.If:
                self.run(statements.chosen(node, variables, self._value), variables)
            elif type(node) is syntax.Set:
                self._set(node, variables)
                continue
            machine.touched = before

    def _value(self, node: syntax.Expression, variables: Variables) -> Value:
        if self._touched:
            uses = Uses()
            uses.add(node)
            for name in outer_names(uses, self.machine.uses_of):
                self.machine.touched |= self._touched.get(name, NO_CAUSES)
        return self.statements.value(node, variables)

    def _define(self, node: syntax.Function) -> None:
        if node.position not in self._routines:
            self._routines[node.position] = _routine(node, self.statements)
        routine = self._routines[node.position]
        if self.machine.routines.get(node.signature) is not routine:
            self.machine.routines[node.signature] = routine
            self.machine.forget()

    def _set(self, node: syntax.Set, variables: Variables) -> None:
        given, machine = node.value, self.machine
        chosen = given if isinstance(given, str) else self._value(given, variables)
        if node.setting == "position order":
            if chosen not in _ORDERS:
                fix = 'Set it to "highest first" or "lowest first".'
                raise self.statements.error(node, "This is not a position order.", fix)
            machine.lowest_first = chosen == "lowest first"
        elif not isinstance(chosen, int) or chosen < 1:
            cause = f"The {node.setting} must be a number, 1 or more."
            raise self.statements.error(node, cause, f'For example: set "{node.setting}" to 5')
        elif node.setting == "explode depth":
            machine.explode_depth = chosen
        else:
            machine.function_depth = chosen
        machine.forget()

    def _print(self, node: syntax.Print, variables: Variables) -> None:
        value, machine = self._value(node.value, variables), self.machine
        pool = (value if type(value) is Pool else as_die(value)).summed()
        if machine.touched:
            pool = cut_short(pool, machine.touched)
        name = f"output {len(self.outputs) + 1}" if node.name is None else ""
        for piece in node.name or ():
            if isinstance(piece, str):
                name += piece
            else:
                name += _shown(self.statements.value(piece, variables))
        faces = (0,) if pool.die is None else table_of(pool.die)[0]
        if faces[-1] >= TOO_LONG or -faces[0] >= TOO_LONG:
            raise too_long()
        machine.hold(size_of(pool) + 4 * len(name))
        self.outputs.append(Output(name, pool.die, _cuts(pool) if pool.spared else ()))


def _routine(node: syntax.Function, statements: Statements) -> Routine:
    names, body = tuple([each.name for each in node.parameters]), node.body
    # Of two parameters with one name, the first counts.
    places = dict(zip(names[::-1], range(len(names))[::-1], strict=True))
    bindings = places.items()

    def start(machine: Machine, variables: Variables) -> Callable[[Arguments], Value]:
        def run(arguments: Arguments) -> Value:
            for name, place in bindings:
                variables[name] = arguments[place]
            result = statements.run(body, variables)
            return EMPTY if result is None else result

        return run

    routine = Routine(
        tuple([each.type for each in node.parameters]),
        start,
        names,
        merged=AlikeFaces(body, statements.value).merged,
        translated=lambda kinds: Translation(statements, kinds).start(body, places),
    )
    routine.uses.add_block(body, frozenset(places))
    return routine


def _cuts(pool: Pool) -> tuple[Cut, ...]:
    return tuple(
        Cut(*cause, 1 - spared.chance, spared.endless)
        for cause, spared in sorted(pool.spared.items())
        if spared.chance < 1
    )


def _shown(value: Value) -> str:
    """A variable's value in an output's name."""
    if isinstance(value, int):
        if abs(value) >= TOO_LONG:
            raise too_long()
        return str(value)
    if isinstance(value, tuple):
        return "{?}" if value else "{}"
    return f"{value.count if value.count > 1 else ''}d{_shown(faces_of(Pool(value.die)))}"
