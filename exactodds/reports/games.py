"""A game's faces and rules, and the list of built-in games."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactodds.games.heaps import allows
from exactodds.games.model import Die, Game, Setting, Value, as_typed
from exactodds.games.placeholders import drafts_in, is_draft, placeholder_note
from exactodds.games.steps import Explode, steps_of
from exactodds.reports.model import Block, Paragraph, Records, Report, Row, Table
from exactodds.reports.step_words import step_data, step_lines
from exactodds.sentences import Question, first_of, say


def faces(die: Die) -> str:
    """A die's faces as text, with a question mark after each placeholder."""
    guesses = die.unknown.placeholder if die.unknown else ()
    return ", ".join([*map(str, die.known), *(f"{face}?" for face in guesses)])


def _range(setting: Setting) -> str:
    if setting.fixed_part:
        return f"{setting.bounds}, in dice only"
    return setting.bounds + ", or a roll" * setting.takes_roll


def _meaning(setting: Setting, label: str) -> str:
    headings = f"(on a datasheet: {', '.join(setting.headings)})" if setting.headings else ""
    return f"{label} {headings}".strip()


def _rules(game: Game) -> list[Block]:
    """What the keys outside the steps say about play."""
    blocks: list[Block] = []
    if game.reroll_once:
        blocks.append(Paragraph("No die is rerolled twice.", "Rerolls"))
    explosions, decks = steps_of(Explode, game.steps), map(game.dice.__getitem__, game.decks)
    if any(allows(step.kinds, deck) for deck in decks for step in explosions):
        blocks.append(Paragraph("To roll another is to draw one, while any are left.", "Cards"))
    if game.carry is not None:
        blocks.append(Paragraph(", ".join(game.carry) or "nothing", "Carried to the next attack"))
    profiles: list[Row] = [
        [name, ", ".join(f"{key}={as_typed(value)}" for key, value in values.items())]
        for name, values in game.profiles.items()
    ]
    return [*blocks, Table(["Profile", "Settings"], profiles)] if profiles else blocks


def _exact(value: Value) -> Fraction | str:
    return value if isinstance(value, str) else Fraction(value)


def _body(game: Game) -> list[Block]:
    dice: list[Row] = [
        [f"{die.name} (for {die.replaces})" if die.replaces else die.name, faces(die)]
        for die in game.dice.values()
        if not die.is_deck
    ]
    unknowns = dict.fromkeys(die.unknown for die in game.dice.values() if die.unknown)
    marked = "draft face" if is_draft(game) else "placeholder"
    heading = f"Faces (? marks a {marked})" if unknowns else "Faces"
    blocks: list[Block] = [Table(["Die", heading], dice)] if dice else []
    blocks += [
        Table(["Card", "How many"], [[str(c), n.text] for c, n in cards.items()], f"Deck {name}")
        for name, cards in game.decks.items()
    ]
    blocks += [
        Paragraph(", ".join(map(str, each.could_be)), f"Each unknown {each.owner} face could be")
        for each in unknowns
    ]
    blocks += [Paragraph(die.note, die.name) for die in game.dice.values() if die.note]
    settings: list[Row] = [
        [name, as_typed(each.default), _range(each), _meaning(each, game.labels.get(name, ""))]
        for name, each in game.settings.items()
    ]
    results: list[Row] = [
        [name, " ".join(each.text.split())] for name, each in game.results.items()
    ]
    blocks += [Table(["Setting", "Default", "Range", "Meaning"], settings)] if settings else []
    blocks += [Paragraph(done, heading) for heading, done in step_lines(game.steps)]
    blocks += _rules(game)
    blocks += [Table(["Result", "Value"], results)] if results else []
    outcomes: list[Row] = [[title, " ".join(e.text.split())] for title, e in game.outcomes.items()]
    blocks += [Table(["Outcome", "When (the first that holds)"], outcomes)] if outcomes else []
    return blocks + [Paragraph(source, "Source") for source in game.sources]


def _data(game: Game) -> dict[str, Any]:
    return {
        "name": game.name,
        "symbols": game.symbols,
        "goal": game.goal and game.goal.text,
        "pools": game.pools,
        "dice": [
            {
                "name": die.name,
                "faces": list(map(str, die.known)),
                "placeholder": list(map(str, die.unknown.placeholder)) if die.unknown else [],
                "replaces": die.replaces,
                "effect": die.effect,
            }
            for die in game.dice.values()
            if not die.is_deck
        ],
        "decks": [
            {"name": name, "cards": [{"card": str(c), "count": n.text} for c, n in cards.items()]}
            for name, cards in game.decks.items()
        ],
        "settings": {name: _exact(each.default) for name, each in game.settings.items()},
        "profiles": {
            name: {key: _exact(value) for key, value in values.items()}
            for name, values in game.profiles.items()
        },
        "carry": game.carry,
        "reroll_once": game.reroll_once,
        "steps": step_data(game.steps),
        "results": {name: each.text for name, each in game.results.items()},
        "outcomes": [{"title": title, "if": each.text} for title, each in game.outcomes.items()],
        "sources": game.sources,
    }


def report(game: Game) -> Report:
    symbols = [f"{s} ({game.letters[s]})" if s in game.letters else s for s in game.symbols]
    facts = [("Symbols", ", ".join(symbols))] if symbols else []
    facts += [("Goal", game.goal.text)] if game.goal else []
    if game.pools:
        facts.append(("Legal pools", "; ".join(" + ".join(mix) for mix in game.pools)))
    guessed = list({die.unknown.owner: None for die in game.dice.values() if die.unknown})
    rows: list[Row] = [
        [die.name, str(face), "yes" if index >= len(die.known) else "no"]
        for die in game.dice.values()
        for index, face in enumerate(die.faces)
    ]
    return Report(
        game.name,
        [game.name, game.about] if game.about else [game.name],
        facts,
        lambda: _body(game),
        lambda: _data(game),
        lambda: Records(["die", "face", "placeholder"], [], rows),
        [placeholder_note(guessed, drafts_in(game))] if guessed else [],
    )


def list_report(games: Sequence[Game]) -> Report:
    rows: list[Row] = [[game.source, game.name, ", ".join(game.dice)] for game in games]
    listed = [{"game": game.source, "name": game.name, "dice": list(game.dice)} for game in games]
    return Report(
        "Built-in games",
        [say("The built-in games.", first_of(say(" See one with ", Question("games show"), ".")))],
        [],
        lambda: [Table(["Game", "Name", "Dice"], rows)],
        lambda: {"games": listed},
        lambda: Records(["game", "name", "dice"], [], rows),
    )
