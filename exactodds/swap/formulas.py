"""The closed forms behind the swap card."""

from collections.abc import Iterator

from exactodds.core.numerals import brief
from exactodds.errors import EndlessError, NoFormulaError
from exactodds.games.placeholders import stand_in_word
from exactodds.reports.formula import math
from exactodds.reports.model import Block, Columns, Heading, Paragraph
from exactodds.swap.every_size import price_and_break_even
from exactodds.swap.subject import option_title
from exactodds.swap.survey import Survey
from exactodds.swap.wording import priced
from exactodds.text import words


def blocks(survey: Survey) -> list[Block]:
    """Nothing at all if there is not one formula."""
    game = survey.game
    missing: list[str] = []
    pairs = list(_pairs(survey, missing))
    if not pairs:
        return []
    guessed = any(die.unknown for die in game.dice.values())
    text = (
        f"Each pair is the mean {priced(game)} of n dice, then the break-even: the mean "
        "loss in the rest of the goal from swapping one die, over the mean gain in its effect."
    )
    text += f" These rest on the {stand_in_word(game)} faces." if guessed else ""
    text += f" No closed form was found for {'; '.join(missing)}." if missing else ""
    return [Heading(game.name), Paragraph(text), *pairs]


def _pairs(survey: Survey, missing: list[str]) -> Iterator[Columns]:
    """The cases that have no closed form are added to `missing`."""
    game, axis = survey.game, survey.axis
    for die in survey.specials:
        for value in axis.values:
            at = f", {words.spaced(axis.name)} = {brief(value)}" if axis.name else ""
            try:
                mean, even, start = price_and_break_even(survey.useful_setup(value), die)
            except (NoFormulaError, EndlessError):
                missing.append(f"n {die.replaces}{at}")
                continue
            since = f", n ≥ {start}" if start > 1 else ""
            title = option_title(game, die.name)
            right = Paragraph("no break-even", title) if even is None else math(title + since, even)
            yield Columns([math(f"n {die.replaces}{at}{since}", mean)], [right])
