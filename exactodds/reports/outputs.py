"""An AnyDice program's outputs as one result, and the labels that tell them apart."""

from collections import Counter
from collections.abc import Sequence

from exactodds.anydice.output import Output
from exactodds.core.distribution import Distribution, with_origin
from exactodds.core.drawing import Drawable
from exactodds.core.origin import Origin
from exactodds.text import words


class Outputs(tuple[Output, ...], Drawable):
    """A program's outputs in order, each with its `name`, `distribution` and `cuts`."""

    __slots__ = ()


def as_outputs(result: object) -> object:
    """The result as Outputs if it is one output, or a slice or list of them; else unchanged."""
    parts = [result] if isinstance(result, Output) else result
    if isinstance(parts, list | tuple) and parts and all(isinstance(p, Output) for p in parts):
        return Outputs(parts)
    return result


def by_label(outputs: Sequence[Output]) -> dict[str, Output]:
    """The outputs by label: each name on one short line, with its place if the name is shared."""
    names = [
        words.shorten(" ".join(words.printable(output.name).split())) or f"output {place}"
        for place, output in enumerate(outputs, 1)
    ]
    uses = Counter(names)
    labelled: dict[str, Output] = {}
    for place, (name, output) in enumerate(zip(names, outputs, strict=True), 1):
        label = name
        while uses[label] > (label == name) or label in labelled:
            label += f" ({place})"
        labelled[label] = output
    return labelled


def with_results(outputs: Sequence[Output]) -> dict[str, Distribution]:
    """Each output's roll, unless it is the empty die. Notes are left for the report to word."""
    return {
        label: with_origin(output.distribution, Origin(label))
        for label, output in by_label(outputs).items()
        if output.distribution is not None
    }
