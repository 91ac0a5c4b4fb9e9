"""The set of printed cards, as files."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from exactodds import limits
from exactodds.errors import ExactOddsError
from exactodds.formats import printed
from exactodds.games.file.loading import DEFAULT_GAME, load
from exactodds.games.profiles import read_profiles
from exactodds.notation.binding import as_values
from exactodds.questions.attacks import Presets, cases_among, values_in
from exactodds.questions.matchups import MatchupsRequest
from exactodds.questions.react import react
from exactodds.questions.request import Progress
from exactodds.questions.rewording import reworded
from exactodds.questions.typed import Value
from exactodds.reports.cards import card_report
from exactodds.reports.model import Block, Columns, Math, Paragraph, Records, Report, Row
from exactodds.sentences import Input, Terms, say
from exactodds.swap import card as swap_card
from exactodds.swap.survey import Survey
from exactodds.text import words
from exactodds.text.files import Files
from exactodds.warcry import card as warcry_card
from exactodds.warcry import sheet

CARDS = SWAP, REACTIONS, MATCHUPS, FORMULAS = "swap", "dodge-or-defend", "matchups", "closed-forms"


class Order(NamedTuple):
    """The cards asked for."""

    only: Sequence[str] = ()
    game: str | None = None
    settings: Mapping[str, Value] = {}
    profile: Sequence[str] = ()
    case: str | None = None
    roster: Sequence[str] = ()
    mine: str | None = None
    enemy: str | None = None
    paper: str = "a4"

    @property
    def names_warbands(self) -> bool:
        return bool(self.roster) or self.mine is not None or self.enemy is not None

    def cards(self) -> list[str]:
        """The cards in `only`; else the cards of the game and warbands named; else all."""
        if self.only:
            wanted = {words.resolve(name, CARDS, "card") for name in self.only}
        elif self.game is None:
            wanted = set(CARDS)
        else:
            wanted = set(CARDS) if self.names_warbands else {SWAP, FORMULAS}
        if (self.game is not None or self.settings or self.case) and not wanted & {SWAP, FORMULAS}:
            raise _unused(say(Input("game"), " and ", Input("settings")), SWAP, FORMULAS)
        if self.names_warbands and MATCHUPS not in wanted:
            sides = say(Input("roster"), ", ", Input("mine"), " and ", Input("enemy"))
            raise _unused(sides, MATCHUPS)
        return [name for name in CARDS if name in wanted]


def _unused(inputs: str, *cards: str) -> ExactOddsError:
    return ExactOddsError(
        say(inputs, f" change only {' and '.join(cards)}."),
        say("Leave them out, or add ", Input("only", cards[0]), "."),
    )


@limits.timed()
def files_of_cards(
    order: Order, folder: Path, files: Files, progress: Progress, terms: Terms, closing: str
) -> dict[str, bytes]:
    """Each file's content, by name. The index keeps the folder's other cards, then `closing`."""
    wanted, rows = order.cards(), printed.rows_in(folder, CARDS)
    cards: dict[str, Report] = {}
    if MATCHUPS in wanted:
        cards[MATCHUPS] = _matchups(order, files)
    survey = None
    if SWAP in wanted or FORMULAS in wanted:
        survey = _survey(order, files)
    steps = len(wanted) + (warcry_card.STEPS if REACTIONS in wanted else 0)
    steps += survey.steps if survey and SWAP in wanted else 0
    with progress("Building the cards", steps) as tick:
        if survey and SWAP in wanted:
            survey.weigh(tick)
            cards[SWAP] = swap_card.card(survey)
        if REACTIONS in wanted:
            cards[REACTIONS] = warcry_card.card(tick)
        if survey and FORMULAS in wanted:
            if formulas := _formulas(survey, with_warcry=order.game is None):
                cards[FORMULAS] = formulas
            else:
                _no_formulas(survey, is_all=not cards)
        cards = {name: reworded(card, terms) for name, card in cards.items()}
        made = printed.files_of(cards, order.paper, tick)
    rows |= {name: printed.index_row(name, card.title, order.paper) for name, card in cards.items()}
    index = printed.index((rows[name] for name in CARDS if name in rows), closing)
    return made | {printed.INDEX: index}


def _survey(order: Order, files: Files) -> Survey:
    game = load(order.game or DEFAULT_GAME, files)
    profiles = Presets(read_profiles(order.profile, game, files)).of(game)
    case = None if order.case is None else cases_among(order.case, profiles)
    if isinstance(case, list):
        raise ExactOddsError("A card is for one case.", "Build one for each.", field="case")
    fixed = as_values(values_in(case, profiles)) if case else {}
    return Survey(game, {**fixed, **order.settings})


def _matchups(order: Order, files: Files) -> Report:
    request = MatchupsRequest(roster="example", mine="Fen Wardens", enemy="Cinder Pact")
    if order.names_warbands:
        request = MatchupsRequest(roster=order.roster, mine=order.mine, enemy=order.enemy)
    return sheet.report(request.loaded(files).answer())


def _formulas(survey: Survey, *, with_warcry: bool) -> Report | None:
    """The card of closed forms; None if there is not one formula to print."""
    from exactodds.swap import formulas as swap_formulas
    from exactodds.warcry import formulas as warcry_formulas

    body: list[Block] = [*swap_formulas.blocks(survey)]
    if with_warcry:
        body += warcry_formulas.blocks(react)
    sides = [
        block for each in body if isinstance(each, Columns) for block in (*each.left, *each.right)
    ]
    rows: list[Row] = [[b.label, b.written("text")] for b in sides if isinstance(b, Math)]
    if any("I" in str(text) for _, text in rows):
        body.append(Paragraph("Re is the real part, and i is the square root of −1.", "Signs"))
    title = "Closed forms" if with_warcry else f"Closed forms for {survey.game.name}"
    return card_report(title, body, Records(["name", "formula"], [], rows)) if rows else None


def _no_formulas(survey: Survey, *, is_all: bool) -> None:
    game = survey.game
    reason = f"No closed form was found for {game.priced_in} in {game.name}"
    if is_all:
        raise ExactOddsError(f"{reason}.", say("For its figures, use ", Input("only", SWAP), "."))
    warnings.warn(f"{reason}, so there is no {FORMULAS} card.", stacklevel=2)
