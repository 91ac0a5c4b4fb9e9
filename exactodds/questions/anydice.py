"""What does this AnyDice program give?"""

import warnings

from exactodds.anydice.output import Output
from exactodds.core.distribution import with_origin
from exactodds.core.origin import BoundedWarning, Origin
from exactodds.errors import ExactOddsError, at_field
from exactodds.questions.request import Request, answer_to
from exactodds.reports.anydice import note_on, notes_on_cuts
from exactodds.reports.outputs import Outputs, by_label


class AnyDiceRequest(Request[Outputs], frozen=True, kw_only=True):
    program: str = ""

    def answer(self) -> Outputs:
        # Imported here, so that an everyday roll does not wait for the interpreter.
        from exactodds.anydice.running import run

        with at_field("program"):
            if not isinstance(self.program, str):
                raise ExactOddsError(
                    f"A program is text, not a {type(self.program).__name__}.",
                    "If it is in a file, read the file first.",
                )
            return Outputs(map(_with_its_notes, by_label(run(self.program)).items()))


def anydice(program: str) -> Outputs:
    """The outputs of an AnyDice program, in order, each with `name`, `distribution` and `cuts`.

    The empty die's distribution is None. A depth that cut an output short gives a warning.
    """
    outputs = answer_to(AnyDiceRequest(program=program))
    warn_if_cut(outputs)
    return outputs


def warn_if_cut(outputs: Outputs) -> None:
    """Warn of each cut. Call this from a public function, as the warning points at its caller."""
    for note in notes_on_cuts(outputs):
        warnings.warn(note, BoundedWarning, stacklevel=3)


def _with_its_notes(labelled: tuple[str, Output]) -> Output:
    """The output with its cuts noted on its distribution, which may be used apart from it."""
    label, output = labelled
    if output.distribution is None:
        return output
    origin = Origin(label, notes=tuple(note_on(label, cut) for cut in output.cuts))
    return output._replace(distribution=with_origin(output.distribution, origin))
