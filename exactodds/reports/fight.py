"""A fight's report, and the figures of a grid of fights."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm

from exactodds.core.distribution import Distribution, from_weights
from exactodds.core.numerals import brief
from exactodds.games.fight import Fight, health_of, rules_of
from exactodds.reports import odds, phrases
from exactodds.reports.model import Block, Chart, Figure, Paragraph, Records, Report, Row, Table
from exactodds.text import words


def report(fight: Fight) -> Report:
    headline = {f"the chance that {name} wins": _chance(p) for name, p in fight.wins.items()}
    headline["the mean number of rounds"] = Figure(fight.mean_rounds)
    return Report(
        f"Fight: {' against '.join(fight.wins)}",
        [_lead(fight)],
        [*phrases.exactly(headline), *rules_of(fight).facts, *_situation(fight)],
        lambda: _body(fight),
        lambda: _data(fight),
        lambda: _records(fight),
        rules_of(fight).notes,
        pieces=len(fight.rounds) + sum(len(left.weights) for left in fight.health_left.values()),
    )


def figures(fight: Fight) -> dict[str, Figure]:
    """The few figures that stand for a fight in a grid, by heading."""
    chances = {f"{name} wins": chance for name, chance in fight.wins.items()}
    if rules_of(fight).most_rounds or rules_of(fight).together:
        chances["neither"] = fight.neither
    elif len(chances) == 1:
        chances = {}
    shown = {heading: _chance(chance) for heading, chance in chances.items()}
    return {**shown, "mean rounds": Figure(fight.mean_rounds)}


def _chance(chance: Fraction) -> Figure:
    return Figure(chance, "chance")


def _often(chance: Fraction) -> str:
    return "every time" if chance == 1 else f"{_chance(chance).shown} of the time"


def _lead(fight: Fight) -> str:
    mean, most = fight.mean_rounds, rules_of(fight).most_rounds
    length = words.amount(mean, Figure(mean).shown, "round", "rounds")
    length += "" if fight.rounds.get(int(mean)) == 1 else " on average"
    (name, best), *other = sorted(fight.wins.items(), key=lambda pair: -pair[1])
    if not other and not most:
        return f"{name} brings the target down in {length}."
    within = f" within {words.counted(most, 'round')}" if most else ""
    if not best:
        return f"{'Neither side wins' if other else 'The target never falls'}{within}."
    if not other:
        return f"{name} brings the target down{within} {_often(best)}; the fight lasts {length}."
    if best == other[0][1]:
        who = f"Each side wins{within} {_often(best)}"
    else:
        who = f"{name} wins{within} {_often(best)}"
        who += f" and {other[0][0]} {_chance(other[0][1]).shown}" if best < 1 else ""
    who += f" (neither {_chance(fight.neither).shown})" if fight.neither else ""
    return f"{who}, in {length}."


def _situation(fight: Fight) -> list[tuple[str, str]]:
    healths = ", ".join(f"{name} {brief(health)}" for name, health in health_of(fight).items())
    first, *second = fight.wins
    order = "the sides strike at once" if rules_of(fight).together else f"{first} strikes first"
    return [("Health", healths), *([("Each round", order)] if second else [])]


def _endings(fight: Fight) -> dict[str, Fraction]:
    others = {"both fall": fight.both_fall, "the rounds run out": fight.neither - fight.both_fall}
    wins = {f"{name} wins": chance for name, chance in fight.wins.items()}
    return wins | {ending: chance for ending, chance in others.items() if chance}


def _rounds(fight: Fight) -> Iterator[tuple[int, Fraction, bool]]:
    """Each number of rounds, its chance, and whether it stands for all higher ones too."""
    yield from ((count, chance, False) for count, chance in fight.rounds.items())
    if fight.longer:
        yield max(fight.rounds) + 1, fight.longer, True


def _listed(fight: Fight) -> Distribution:
    total = lcm(*(chance.denominator for _, chance, _ in _rounds(fight)))
    return from_weights({n: int(chance * total) for n, chance, _ in _rounds(fight) if chance})


def _charted(title: str, heading: str, bands: Sequence[odds.Band], so_far: str) -> list[Block]:
    chances = [band.chance for band in bands]
    rows: list[Row] = [
        [band.label, _chance(band.chance), _chance(total)]
        for band, total in zip(bands, accumulate(chances), strict=True)
    ]
    return [
        Chart(title, [band.label for band in bands], {"": chances}),
        Table([heading, "Chance", so_far], rows, title, bars=odds.shares(chances)),
    ]


def _body(fight: Fight) -> list[Block]:
    blocks: list[Block] = []
    if len(endings := _endings(fight)) > 1:
        rows: list[Row] = [[ending, _chance(chance)] for ending, chance in endings.items()]
        blocks.append(Table(["Ending", "Chance"], rows))
    listed = [odds.bands_of(_listed(fight), or_more=bool(fight.longer))]
    blocks += _charted("Rounds fought", "Rounds", listed[0], "Over by then")
    for name, left in fight.health_left.items():
        if left.highest:
            listed.append(odds.bands(left))
            title = f"Health left to {name}, {Figure(left.mean()).shown} on average"
            blocks += _charted(title, "Health", listed[-1], "At most")
    if any(band.lowest != band.highest for bands in listed for band in bands):
        blocks.append(Paragraph("Long tables are summarised. JSON and CSV list every row."))
    return blocks


def _data(fight: Fight) -> dict[str, object]:
    return {
        "wins": [{"name": name, "probability": chance} for name, chance in fight.wins.items()],
        "neither": fight.neither,
        "both_fall": fight.both_fall,
        "mean_rounds": fight.mean_rounds,
        "rounds": odds.outcome_data((Fraction(n), p, more) for n, p, more in _rounds(fight)),
        "health_left": [
            {"name": name, "mean": left.mean(), "outcomes": odds.outcome_data(odds.outcomes(left))}
            for name, left in fight.health_left.items()
        ],
    }


def _records(fight: Fight) -> Records:
    rows: list[Row] = [["wins", name, "", Figure(p), ""] for name, p in fight.wins.items()]
    rows.append(["neither", "", "", Figure(fight.neither), ""])
    rows.append(["mean_rounds", "", Figure(fight.mean_rounds), "", ""])
    for count, chance, or_more in _rounds(fight):
        rows.append(["rounds", "", Figure(count), Figure(chance), "yes" if or_more else ""])
    for name, left in fight.health_left.items():
        for value, chance, _ in odds.outcomes(left):
            rows.append(["health_left", name, Figure(value), Figure(chance), ""])
    columns = ["figure", "side", "value", "probability", "or_more"]
    return Records(columns, ["value", "probability"], rows)
