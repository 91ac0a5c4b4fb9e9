"""A goal over several counts, rewritten as a goal over one total that grows with n.

Take `max(hits - blocks, 0)` for n attack dice and one block die. The goal reads only
hits - blocks, which is its one axis. The block die is the axis's fixed part, and each attack die
adds a step. A goal that reads two counts that grow apart has no one total, and so no such formula.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exactodds.core.convolution import common_step
from exactodds.core.distribution import Distribution, add_up, die, table_of
from exactodds.core.numerals import Number, simplest
from exactodds.errors import NoFormulaError
from exactodds.notation.linear import Projection, project
from exactodds.notation.syntax import Node, names_in
from exactodds.symbolic.model import K, Source

# An amount on each axis.
Amounts = tuple[Number, ...]


class Line(NamedTuple):
    """The goal's axes are `fixed + direction * S`, where S sums n - shift rolls of `step`."""

    projection: Projection
    fixed: Distribution
    direction: Amounts
    step: Distribution
    shift: int


def projection_of(node: Node, sources: Sequence[Source]) -> Projection:
    names = {source.name for source in sources if source.name}
    names |= {name for s in sources if not s.name for name in table_of(s.die)[0][0]}
    return project(node, names)


def along(source: Source, form: Projection, axis: int = 0) -> Distribution:
    """What one of a source's dice adds to one axis."""
    if source.name:
        return source.die * form.vector({source.name: 1})[axis]
    return source.die.map(lambda face: form.vector(face)[axis])


def vectors_of(source: Source, form: Projection) -> Distribution:
    if source.name:
        return source.die.map(lambda value: form.vector({str(source.name): value}))
    return source.die.map(form.vector)


def _samples(source: Source, form: Projection) -> Sequence[Amounts]:
    """The amounts that one die can add to the axes. An endless die adds multiples of just one."""
    if source.name and source.die.highest is None:
        return [form.vector({source.name: 1})]
    return table_of(vectors_of(source, form))[0]


def line_of(node: Node, sources: Sequence[Source]) -> Line:
    form = projection_of(node, sources)
    if K in names_in(form.node):
        raise NoFormulaError("k can only be the target of a test, as in (n)d6 >= k")
    used = [source for source in sources if any(map(any, _samples(source, form)))]
    growing = [source for source in used if source.slope]
    shift = max([0, *(-(source.offset // source.slope) for source in growing)])
    counts = [(source, source.slope * shift + source.offset) for source in used]
    nothing = (0,) * len(form.forms)
    fixed = add_up([(die(nothing), 1), *((vectors_of(s, form), n) for s, n in counts if n)])
    moves = [vector for source in growing for vector in _samples(source, form) if any(vector)]
    if not moves:
        return Line(form, fixed, nothing, die(0), shift)
    axis = next(index for index, part in enumerate(moves[0]) if part)
    unit = common_step([vector[axis] for vector in moves])
    unit = unit if any(vector[axis] > 0 for vector in moves) else -unit
    direction = tuple(simplest(Fraction(part) * unit / moves[0][axis]) for part in moves[0])
    if any(v != tuple(part * v[axis] / Fraction(unit) for part in direction) for v in moves):
        raise NoFormulaError("one of its terms depends on two counts that both grow with n")

    def steps(source: Source) -> Distribution:
        if source.name:
            return source.die * (form.vector({source.name: 1})[axis] / Fraction(unit))
        return along(source, form, axis) / unit

    return Line(form, fixed, direction, add_up([(steps(s), s.slope) for s in growing]), shift)
