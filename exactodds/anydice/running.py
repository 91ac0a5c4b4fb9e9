"""Running a program."""

import sys

from exactodds import limits
from exactodds.anydice.library import LIBRARY
from exactodds.anydice.machine import Machine
from exactodds.anydice.output import Output
from exactodds.anydice.parser import parse
from exactodds.anydice.program import Program
from exactodds.errors import ExactOddsError, TooLargeError

# A call in a program takes up to a dozen of Python's frames, so these allow a depth of about 500.
_FRAMES = 6000


def run(text: str) -> list[Output]:
    """A program's outputs, in order."""
    with limits.timed():
        machine, frames = Machine(LIBRARY), sys.getrecursionlimit()
        program = Program(text, machine)
        try:
            statements = parse(text).statements
            sys.setrecursionlimit(max(frames, _FRAMES))
            program.check(statements)
            program.run(statements, {})
        except RecursionError:
            raise TooLargeError(
                "Too large: this program's calls or expressions are nested too deeply.",
                'Lower "maximum function depth", or use a loop.',
                field="program",
            ) from None
        except ExactOddsError as error:
            error.field = error.field or "program"
            raise
        finally:
            sys.setrecursionlimit(frames)
            machine.forget()
        return program.outputs
