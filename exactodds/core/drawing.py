"""How a result shows itself in Jupyter and pandas.

The work is done in `questions`, far above, so pyproject.toml lists these two imports as exceptions.
"""

from typing import Any


class Drawable:
    __slots__ = ()

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A `pandas.DataFrame` of floats, or with `exact`, of `Fraction`s."""
        from exactodds.questions.frames import frame_of

        return frame_of(self, exact)

    def _repr_html_(self) -> str:
        from exactodds.questions.output import notebook

        return notebook(self)
