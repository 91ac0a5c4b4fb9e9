"""Targets for what is typed beside a roll: sequences, profiles, positions, fights and searches."""

import exactodds as eo


def _parts(data, count):
    """The input, cut at each `|` into so many texts."""
    parts = data.decode("utf-8", "replace").split("|", count - 1)
    return parts + [""] * (count - len(parts))


def _drawn(result):
    eo.render(result)
    eo.render(result, "json")


def sequence(data):
    """A sequence of attacks, and a profile that it may name."""
    attacks, profile = _parts(data, 2)
    game = "x-wing" if "attack " in attacks else "warhammer-40k"
    _drawn(eo.odds(attacks, game=game, profile=profile or None))


def position(data):
    """The dice on the table, and those one roll later."""
    rolled, later = _parts(data, 2)
    question = {"pool": "2d6 + d8", "rerolls": 2, "goal": "matching(result)"}
    if "blank" in rolled:
        question = {"pool": "2 attack + 1 defence", "game": "x-wing", "settings": {"lock": 1}}
    _drawn(eo.play(**question, rolled=rolled, next=[later] if later else ()))


def fight(data):
    """One side or two."""
    _drawn(eo.fight([side for side in _parts(data, 2) if side], health=4))


def search(data):
    """A roll, the values of its n, and a target."""
    roll, vary, want = _parts(data, 3)
    _drawn(eo.tune(roll, vary=[vary], want=[want]))


SEQUENCES = """1 attack + 1 defence with lock=1 then 2 attack + 1 defence
1 attack then 1 attack + 1 defence
2 attack with keen then 1 attack with lock=0|keen: lock=1
with attacks=2 then with attacks=1, damage=2
gun then gun with cover=1|gun: attacks=2, skill=3+
gun with attacks=D3|gun: damage=D3+1"""
POSITIONS = """2,3,8|3,3,1
1 1 7|keep 1, 1 then 1,1,2
665|reroll 5 then 6,6,6
hit, blank|hit, hit
attack: blank, attack: hit, lock=1|keep all then hit, blank, evade"""
FIGHTS = """2d4|
knight: d4 if d20 >= 8 else 0|ogre: d6 - 2
d4!|max(d3, d3)
2 black|1 red then 1 black"""
SEARCHES = """(n)d6 + d4 - 1|n=1..3|result >= 7 and result != 9: 30%
max(d(n), d4) + 1|n=4,6,8|result * 2 - 1: 4..5
(n) black + 1 red|n=1,2|hits + 1 >= 2: 40%..60%
2 black|black|swap suppression: 1/2"""
WORDS = """| , : = .. % + - / ( ) 0 1 2 6 99 -1 0.5 3+ D6 d3 d4! n then with keep reroll turn pass
use all (rerolled) hit blank evade attack defence lock lock=0 total damage attacks bolter keen swap
black result >= if else +1 -2 *2 +1defence ,cover=1"""

TARGETS = {
    name: (target, [line.encode() for line in seeds.splitlines()], WORDS)
    for name, target, seeds in (
        ("sequence", sequence, SEQUENCES),
        ("position", position, POSITIONS),
        ("fight", fight, FIGHTS),
        ("search", search, SEARCHES),
    )
}
