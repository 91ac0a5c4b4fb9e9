"""The card "Dodge or Defend?": a summary by mean damage, then a survival page for each damage."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, product

from exactodds.reports.cards import card_report
from exactodds.reports.model import (
    Block,
    Cell,
    Figure,
    Heading,
    Marked,
    Paragraph,
    Records,
    Report,
    Row,
    Table,
)
from exactodds.sentences import Question, say
from exactodds.warcry import reacting, signs
from exactodds.warcry.attack import Attack, Damage, Weapon
from exactodds.warcry.matchups import GoalCurve, Outlook, SurvivalCurve, damage_without_reacting

# The commonest profiles of published fighters: for each damage, its critical damages.
_CRITICALS = {1: (2, 3, 4, 5), 2: (3, 4, 5, 6), 3: (4, 5, 6), 4: (8,)}
_DAMAGES = [Damage(hit, critical) for hit, each in _CRITICALS.items() for critical in each]
_ATTACKS, _SURVIVAL_ATTACKS = range(1, 7), range(2, 6)
_HITS_ON = {3: "above", 4: "equal to", 5: "below"}
_COLUMNS = ("goal", "damage", "attacks", "hits_on", "actions", "wounds", "best", "score", "unaided")
# A fighter that is safer than this without reacting needs no advice, and gets an empty cell.
_SAFE = Fraction(99, 100)
# The CSV goes this far even where the page stops sooner.
_RECORDED_WOUNDS = 20
_ROWS_IN_A_BLOCK = 5

STEPS = len(_DAMAGES)


def _attack(attacks: int, hits_on: int, damage: Damage) -> Attack:
    return Attack(Weapon(attacks, 8 - hits_on, damage), toughness=4)


def _cell(choice: str, unaided: Figure, best: Figure) -> Marked:
    return signs.sign(choice, best)._replace(was=unaided)


def _mean_damage(attack: Attack) -> tuple[str, Figure, Figure]:
    """The best reaction, and the mean damage without it and with it."""
    # Against one attack action, Wounds make no difference to the damage.
    outlook = GoalCurve(attack, 1, reacting.LEAST_DAMAGE).at(1)
    unaided, best = (Figure(mean, "fixed", 1) for mean in (outlook.unaided_score, outlook.score))
    return outlook.choice, unaided, best


def _survival(outlook: Outlook) -> tuple[str, Figure, Figure]:
    """The best reaction, and the chance to survive without it and with it."""
    unaided, best = (Figure(chance, "points") for chance in (outlook.unaided_score, outlook.score))
    return outlook.choice, unaided, best


def _summary(records: list[Row]) -> Iterator[Block]:
    yield signs.legend(holds=False)
    choice, unaided, best = _mean_damage(_attack(3, 4, Damage(2, 4)))
    yield Paragraph(
        "3 attacks at damage 2/4, Strength equal to Toughness. The second table reads "
        f"{_cell(choice, unaided, best).shown}: the mean damage is {unaided.shown} without a "
        f"reaction, and {best.shown} with {choice.capitalize()}.",
        "Example",
    )
    for hits_on, strength in _HITS_ON.items():
        rows: list[Row] = []
        for attacks in _ATTACKS:
            row: list[Cell] = [str(attacks)]
            for damage in _DAMAGES:
                choice, unaided, best = _mean_damage(_attack(attacks, hits_on, damage))
                keys = map(str, (damage, attacks, hits_on, 1))
                records.append(["damage", *keys, "", choice, best, unaided])
                row.append(_cell(choice, unaided, best))
            rows.append(row)
        title = f"Hits on {hits_on}+ (Strength {strength} Toughness). Damage across, Attacks down."
        yield Table(["Dice", *map(str, _DAMAGES)], rows, title, dense=True)


def _guide() -> list[Block]:
    """How to read the survival pages, which have no room to say it."""
    wounds = 5
    choice, unaided, best = _survival(
        SurvivalCurve(_attack(3, 4, Damage(2, 4)), 1, wounds).at(wounds)
    )
    return [
        Heading("If the attack could take your fighter down"),
        Paragraph(
            "Turn to the page for its damage; they come in the order of the columns above. Find "
            "your Wounds left, then its Attacks and the roll that it hits on. Cover adds 1 to "
            "Toughness. The best way to survive is not always the way to take least damage."
        ),
        Paragraph(
            f"The same attack, and you have {wounds} Wounds left. The first table for damage 2/4 "
            f"reads {_cell(choice, unaided, best).shown}: you survive {unaided.shown}% of the time "
            f"without a reaction, and {best.shown}% with {choice.capitalize()}. The difference is "
            "what your action buys.",
            "Example",
        ),
        Paragraph(
            "Use the second table for the first attack. If it says to hold, take that attack, then "
            "use the first table with the Wounds that you have left. The figures are for the two "
            "attacks together.",
            "Two attack actions",
        ),
        Paragraph(
            "Dodge and Defend are equally likely to keep you alive. The tables above say which "
            "takes less damage.",
            "Either",
        ),
        Paragraph(
            say(
                f'{signs.INFERRED_REACH} The second table is for range 1" only. '
                "Every table assumes that a dodge move is possible and that no ability applies. "
                "For a longer range, other Attacks or several attackers, use the ",
                Question("react"),
                " command of exactodds.",
            ),
            "Limits",
        ),
    ]


def _most_wounds_at_risk(damage: Damage, actions: int) -> int:
    """With more Wounds left than this, even the worst attack on the page leaves a fighter safe."""
    worst = _attack(_SURVIVAL_ATTACKS[-1], min(_HITS_ON), damage)
    taken = damage_without_reacting(worst, actions)
    return next(wounds for wounds in count(1) if 1 - taken.at_least(wounds + 1) > _SAFE)


def _survival_table(damage: Damage, actions: int, title: str, records: list[Row]) -> Table:
    printed = _most_wounds_at_risk(damage, actions)
    recorded = max(printed, _RECORDED_WOUNDS)
    columns: list[list[Cell]] = [[str(wounds) for wounds in range(1, printed + 1)]]
    for attacks, hits_on in product(_SURVIVAL_ATTACKS, _HITS_ON):
        curve = SurvivalCurve(_attack(attacks, hits_on, damage), actions, recorded)
        column: list[Cell] = []
        for wounds in range(1, recorded + 1):
            choice, unaided, best = _survival(curve.at(wounds))
            keys = map(str, (damage, attacks, hits_on, actions, wounds))
            records.append(["survive", *keys, choice, best, unaided])
            column.append("" if unaided.value > _SAFE else _cell(choice, unaided, best))
        columns.append(column[:printed])
    return Table(
        ["left", *(f"on {hits_on}+" for _ in _SURVIVAL_ATTACKS for hits_on in _HITS_ON)],
        list(zip(*columns, strict=True)),
        f"Damage {damage}: {title}",
        [
            [
                ("Wounds", 1),
                *((f"{attacks} Attacks", len(_HITS_ON)) for attacks in _SURVIVAL_ATTACKS),
            ]
        ],
        dense=True,
        breaks=range(_ROWS_IN_A_BLOCK, printed, _ROWS_IN_A_BLOCK),
    )


def _survival_page(damage: Damage, records: list[Row]) -> list[Block]:
    two = 'the first of two attack actions, at range 1" (inferred: a dodge move stops the second)'
    return [
        Heading(f"Damage {damage}: the chance to survive, in percent", new_page=True),
        Paragraph(
            "Each cell: the chance without a reaction, what to do, and the chance then. "
            f"Empty, or past the last row: over {_SAFE * 100}% without."
        ),
        signs.legend(holds=True),
        _survival_table(damage, 1, "one attack action, or the attacker's last", records),
        _survival_table(damage, 2, two, records),
    ]


def card(tick: Callable[[], None]) -> Report:
    rows: list[Row] = []
    body = [*_summary(rows), *_guide()]
    for damage in _DAMAGES:
        body += _survival_page(damage, rows)
        tick()
    records = Records(_COLUMNS, _COLUMNS[-2:], rows)
    return card_report("Warcry: Dodge or Defend?", body, records)._replace(
        lead=[
            "The mean damage without a reaction, then the reaction that leaves least, then how "
            "much it leaves.",
            "Dodge halves Attacks, rounding up. Defend lowers damage and critical damage by 1, to "
            "no less than 1. Either costs an action.",
        ],
        footer=signs.WARCRY_FOOTER,
    )
