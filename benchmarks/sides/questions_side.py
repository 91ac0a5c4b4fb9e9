"""exactodds on the cases that go through `play`, `fight`, a game's `odds`, `react` and `swap`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from benchmarks.cases import ATTACKS, EMBER_FILE, ONE_ATTACK, WEAPONS, Attack
from exactodds import Verdict, fight, load_game, odds, play, react, render, swap
from exactodds.games.file import expressions

# The set-up, which is timed apart, imports the parser and the game reader. Cases use only
# EMBER: the peers' scripts have that game's dice and results ready too.
play("d2", goal="result > 1")
load_game("x-wing")
EMBER = load_game(EMBER_FILE)
# The cases that read the file themselves must parse its expressions afresh.
expressions._parsed.cache_clear()


def straight(dice: int) -> Any:
    return [play(f"{dice}d6", rerolls=2, goal="straight(result) >= 5").score]


def warhammer() -> Any:
    target = {"models": 20, "wounds": 3, "save": 4, "feel_no_pain": 6}
    weapon = {"attacks": 200, "damage_die": 3, "sustained": 1, "lethal": 1, "devastating": 1}
    return [play(game="warhammer-40k", settings={**target, **weapon, "reroll_hits": 1}).score]


def duel() -> Any:
    sides = {"knight": "d8 if d20 >= 8 else 0", "ogre": "2d6 if d20 >= 13 else 0"}
    return [fight(sides, 100).wins["knight"]]


def risk() -> Any:
    return [odds(game="risk", settings={"attackers": 30, "defenders": 30}).mean()]


def five_profiles() -> Any:
    attacks = " then ".join(
        f"with attacks=20, skill={skill}, strength={strength}, ap={ap}, damage={damage}"
        for skill, strength, ap, damage in WEAPONS
    )
    return odds(attacks, game="warhammer-40k", settings={"models": 20, "wounds": 3}).weights


def reacted(situations: list[Attack]) -> Iterator[Verdict]:
    for attacks, strength, damage, wounds in situations:
        yield react(attacks=attacks, strength=strength, toughness=4, damage=damage, wounds=wounds)


def ember(each: int, game: Any = EMBER) -> list[Verdict]:
    return [swap(f"{each} light + {each} heavy + {each} guard", game=game)]


def scores(verdicts: Iterable[Verdict]) -> Any:
    return [score for verdict in verdicts for score in verdict.scores.values()]


def rendered(verdicts: Iterable[Verdict]) -> Any:
    """The scores, once the whole answer has been written out as text."""
    (verdict,) = verdicts
    render(verdict)
    return scores([verdict])


CASES: dict[str, Callable[[], Any]] = {
    "5d6, two rerolls, for a straight of five": lambda: straight(5),
    "8d6, two rerolls, for a straight of five": lambda: straight(8),
    "10d6, two rerolls, for a straight of five": lambda: straight(10),
    "Warhammer 40,000, 200 attacks": warhammer,
    "a duel at 100 health a side": duel,
    "the game `risk`, 30 against 30": risk,
    "a turn of Farkle": lambda: [play(game="farkle").score],
    "Warhammer 40,000, five profiles of 20 attacks": five_profiles,
    "`react`, once": lambda: scores(reacted(ONE_ATTACK)),
    "`react`, 1,000 times": lambda: scores(reacted(ATTACKS)),
    "`swap`, 2 light + 2 heavy + 2 guard": lambda: scores(ember(2)),
    "`swap`, 6 light + 6 heavy + 6 guard": lambda: scores(ember(6)),
    "`react`, once, whole verdict": lambda: rendered(reacted(ONE_ATTACK)),
    "`swap`, 2 of each, whole verdict": lambda: rendered(ember(2, EMBER_FILE)),
    "`swap`, 6 of each, whole verdict": lambda: rendered(ember(6, EMBER_FILE)),
}
