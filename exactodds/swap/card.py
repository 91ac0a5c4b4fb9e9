"""The card "Should I swap?": when to swap and when to keep on the front, then the odds."""

import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactodds.core.numerals import percent
from exactodds.games.model import KEEP, Game
from exactodds.games.placeholders import is_draft, stand_in_word
from exactodds.games.pools import described
from exactodds.reports.cards import card_report
from exactodds.reports.model import (
    Block,
    DrawnFace,
    FaceRow,
    Heading,
    Legend,
    Paragraph,
    Report,
)
from exactodds.reports.phrases import bounded
from exactodds.reports.shapes import drawn_faces, signs
from exactodds.sentences import Question, first_of, say
from exactodds.swap import card_odds
from exactodds.swap.card_advice import panel
from exactodds.swap.options import swaps
from exactodds.swap.subject import option_title
from exactodds.swap.survey import Mix, Survey
from exactodds.swap.trades import swap_of
from exactodds.swap.wording import PLAYED_FOR_EACH, facts
from exactodds.text import words

# A page holds this many rows, and a table's headings take as much room as so many.
_ROWS_ON_A_PAGE, _HEADING_ROWS = 66, 9


def _key(survey: Survey, guessed: bool) -> FaceRow:
    game = survey.game
    used = {symbol for die in survey.dice for face in die.faces for symbol in face if face[symbol]}
    faces = [
        DrawnFace(words.spaced(s), [(sign, 1)]) for s, sign in signs(game).items() if s in used
    ]
    word = stand_in_word(game)
    placeholder = [DrawnFace(f"a {word} face", [], guessed=word)] if guessed else []
    return FaceRow("Symbols", [*faces, *placeholder], named=True)


def _other_dice(survey: Survey) -> list[FaceRow]:
    """The dice in the tables that no panel draws."""
    game, drawn = survey.game, {die.replaces for die in survey.specials}
    dice = dict.fromkeys(die for mix in survey.mixes for die in mix if die.name not in drawn)
    return [FaceRow(f"{option_title(game, d.name)} (no swap)", drawn_faces(game, d)) for d in dice]


def _assumed(survey: Survey, names: Sequence[str]) -> str:
    return "; ".join(survey.said(name, [survey.settings[name]]) for name in names)


def _example(survey: Survey) -> Paragraph:
    """A lookup in the tables, in the middle of the last of the smaller ones."""
    game, axis = survey.game, survey.axis
    pools = [each for mix, each in survey.mixes.items() if len(mix) <= 2] or [survey.pools]
    pool, value = pools[-1][len(pools[-1]) // 2], axis.values[0]
    first, second, *_ = card_odds.needs(survey, tuple(die for die, _ in pool), value)
    need = second if survey.reaching(pool, value, second)[KEEP] >= Fraction(1, 10) else first
    chances = [
        f"{percent(chance, 0)} "
        + ("if you keep them" if option == KEEP else f"with {option_title(game, option)}")
        for option, chance in survey.reaching(pool, value, need).items()
    ]
    when = f", {survey.said(axis.name, [value])}," if axis.name else ""
    return Paragraph(
        f"You roll {words.spaced(described(pool))}{when} and you need "
        f"{game.main_count.counted(need)}. The tables give {words.listing(chances)}.",
        "Example",
    )


def _how_to_read(survey: Survey, guessed: bool) -> Iterator[Block]:
    game = survey.game
    read = survey.settings_read([game.main_count.name])
    assumed = [name for name in read if name != survey.axis.name]
    read = survey.settings_behind(each.of for each in game.shown)
    assumed += [name for name in read if name != survey.side.name and name not in assumed]
    text = (
        "Find your pool before any swap, then your situation. "
        f"3+ means {game.main_count.counted(3)} or more. "
        "A column that would be under 1% throughout is left out."
    )
    text += f" {PLAYED_FOR_EACH}." if survey.has_choices else ""
    text += f" Assumed: {_assumed(survey, assumed)}." if assumed else ""
    text += f" The figures rest on {stand_in_word(game)} faces." if guessed else ""
    yield Paragraph(text)
    count = game.main_count.many
    legend = [(card_odds.HIGHEST, f"the best chance of {count}, leaving special effects aside")]
    if survey.ranks_options:
        goal = dict(facts(swap_of(next(iter(survey.verdicts.values()))), ""))["Goal"]
        legend.append((card_odds.BEST, f"best on average for the game's goal: {goal}"))
    yield Legend(legend)


def _pages(survey: Survey) -> list[list[Mix]]:
    pages: list[list[Mix]] = []
    room = 0
    for mix, pools in survey.mixes.items():
        height = len(pools) * len(swaps(survey.game, pools[0])) + _HEADING_ROWS
        if height > room:
            pages.append([])
            room = _ROWS_ON_A_PAGE
        pages[-1].append(mix)
        room -= height
    return pages


def _left_out(survey: Survey) -> list[str]:
    if not survey.left_out:
        return []
    note = say(
        f"The card stops at {survey.most_dice} dice, so it has no pools of "
        f"{len(survey.left_out[0])} or more kinds. For those, use ",
        Question("swap"),
        ".",
    )
    warnings.warn(note, stacklevel=2)
    return [note]


def _on_open_faces(game: Game) -> Paragraph:
    text = say(
        "The percentages rest on them. What a swap costs at most, and what its effect must be "
        "worth, hold for any faces that the game file allows."
    )
    if is_draft(game):
        return Paragraph(text, "Draft faces")
    how = first_of(say("use ", Question("games new")), "give them in a game file")
    return Paragraph(say(text, " To enter the real ones, ", how, "."), "Placeholder faces")


def card(survey: Survey) -> Report:
    game = survey.game
    guessed = any(die.unknown for die in survey.dice)
    use = (
        "Find your die, and take the line that matters most to you now. "
        f"The pages after this give the odds, for up to {survey.most_dice} dice."
    )
    body: list[Block] = [Paragraph(use), _key(survey, guessed)]
    body += [panel(survey, die) for die in survey.specials]
    body += [*_other_dice(survey), _example(survey), *map(Paragraph, _left_out(survey))]
    if guessed:
        body.append(_on_open_faces(game))
    if cutoffs := [each.cutoff for each in survey.verdicts.values() if each.cutoff]:
        body.append(Paragraph(bounded(max(cutoffs, key=lambda each: each.beyond), "these odds")))
    for mixes in _pages(survey):
        body += [Heading("The odds of every option, in percent", new_page=True)]
        body += _how_to_read(survey, guessed)
        body += [block for mix in mixes for block in card_odds.table(survey, mix)]
    fixed = [("Assumed", f"{_assumed(survey, list(survey.fixed))}.")] if survey.fixed else []
    return card_report(f"{game.name}: should I swap?", body, card_odds.records(survey))._replace(
        facts=fixed
    )
