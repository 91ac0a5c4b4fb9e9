"""What is fuzzed. For any bytes, a target must give an answer or raise an ExactOddsError."""

import tempfile
from contextlib import suppress
from pathlib import Path

import exactodds as eo
from exactodds.anydice import parser, recognising
from exactodds.games.file import loading, template
from tests.fuzz import typed_targets
from tests.oracle import ROOT, SKIRMISH
from tests.warcry.test_lists import SAVED_LISTS
from tests.warcry.test_roster import SAVED

DIALECTS = [None, None, None, "roll20", "foundry", "avrae"]
FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name) / "input"


def _text(data):
    return data.decode("utf-8", "replace")


def notation(data):
    roll = eo.odds(_text(data), dialect=DIALECTS[len(data) % len(DIALECTS)])
    eo.render(roll)
    eo.render(roll, "json")


def question(data):
    """A roll and a goal, parted by a semicolon. It is refused if every question refuses it."""
    roll, _, goal = _text(data).partition(";")
    questions = [
        lambda: eo.formula(roll),
        lambda: eo.compare([roll, "2d4"], goal or None),
        lambda: eo.swap(roll, goal=goal or None),
        lambda: eo.odds(roll, game="armageddon-war", of=goal or None),
    ]
    refusals = []
    for ask in questions:
        try:
            result = ask()
            eo.render(result, "json")
            eo.render(result, explain=isinstance(result, eo.Verdict))
        except eo.ExactOddsError as refusal:
            refusals.append(refusal)
    if len(refusals) == len(questions):
        raise refusals[0]


def reaction_goal(data):
    result = eo.react(attacks=2, strength=4, toughness=4, damage="1/3", wounds=3, goal=_text(data))
    eo.render(result, "json")
    eo.render(result, explain=True)


def game_file(data):
    FILE.write_bytes(data)
    game = loading.load(FILE)
    eo.render(game)
    template.template(game, "other.toml")
    eo.render(game, "json")
    pool = " + ".join(f"2 {die}" for die in list(game.dice)[: 2 if game.steps else 1])
    if not game.specials:
        eo.render(eo.odds(pool, game=game, of=game.priced_in))
        return
    with suppress(eo.ExactOddsError):
        eo.render(eo.odds(pool, game=game, of=[*game.symbols, *game.results][-1]))
    eo.render(eo.swap(pool, game=game), explain=True)


def game_without_a_pool(data):
    FILE.write_bytes(data)
    game = loading.load(FILE)
    eo.render(game)
    template.template(game, "other.toml")
    eo.render(eo.play(game=game), explain=True)


def roster(data):
    FILE.write_bytes(data)
    pairs = eo.matchups(FILE)
    eo.render(pairs, "csv")
    eo.render(pairs)
    eo.react(roster=FILE, attacker=pairs.mine[0].name, target=pairs.mine[-1].full_name)


def fighter_list(data):
    FILE.write_bytes(data)
    eo.render(eo.matchups("example", FILE, "Slag Brute"))


def profile_sheet(data):
    (sheet := FILE.with_suffix(".csv")).write_bytes(data)
    eo.render(eo.odds("bolter", game="warhammer-40k", profile=sheet, case="guards"))


def anydice(data):
    """Only the parser: a program that is sound may still run for as long as it is allowed."""
    recognising.looks_like_a_program(_text(data))
    parser.parse(_text(data))


ROLLS = """3d6 + 2;4dF;2d{0,0,1.5,-2};(d3)d6;6 of (4d6kh3 >= 14);{d8+2d10+d12}kh2;{2d6,d12}kl1
2d6ro<=2;d6rr1;5d4!>=3;3d6!!kh2;3d4!dl1;8d10cs>=7cf1;matching(4d6);max(d4!, d6!) // 2;d6! - d4!
let r = d20 in (2d8 if r == 20 else 0);not d2 or 1 < d6 <= 4;abs(floor(d6 / 4) - d(d3));3d6>4f1
2d6r1x;4d6kh3e6;(d4, 2d6)kh1;3d6cs>3df;2d6ra6rol1;d6!p"""
POOLS = """let r = 4d6 in count(r == 1) > highest(r, 2);sets(draw(5, 4 of 1..13), 2)
wins(3d6, 2d{1..4});highest(cancel(3d6, 2d6));let r = 2d6 + d8 in straight(r) + lowest(r, 2)
matching(3 of (2d4));ties(2d6ro1, 3d4kh2);count(3d6! >= 5);let r = draw(3, 2 of 0, 1..5) in r + 1
count(4d6 >= 5);straight(4d6);draw(2, 1..6);sets(4d4);lowest(3d8);wins(d6, d8);highest(2d20) + 5
let a = draw(2, 2 of 1..4) in let b = draw(2, rest(a)) in wins(a, b) + draw(1, rest(b))
let a = draw(d3, 0..5) in (highest(draw(2, rest(a))) if a > 4 else draw(count(a < 2), rest(a)))
let g = 2d4 in let r = d4 + d6 in let b = cancel(r, g) in count(cancel(g, r) > lowest(b)) >= 2"""
PASTED = """/roll 1d20 + 11 [Attack];[[/r [[1d4]]d8[fire] # a comment]]{label}
2d20kh + @{selected|str_mod}
Hit: 10 (2d6 + 3) piercing damage plus 7 (2d6) fire damage.;'1w6 x 10 gp';@Damage[2d6[acid]]
d66 + 2d88;5d10>=7;5d6ro<=5ro<=5;3d6kh1 == 6 and 3d6cs6 >= 2;2d6 == 7 or 2d6 == 11"""
QUESTIONS = """(n)d6cs>=5 >= 2;result|(n)d{0,1,1,2} // 3;result >= 2|(n+1)d6kh1 + d4;result * 2
(n)d4 >= k|(n)d6! + n|n of (d6 >= 3);max(result, 2)|(n)dF == 0|n black;hits >= 2|(d2) red;acts_again
2 red + 1 black;hits - steps + d2|n green + 1 black;strike // 2 + may_move|d4!;result >= 5"""
PROGRAMS = r"""output 3d6 + 2;output [highest 3 of 4d6] named "best";output 2d{0:2, 1..3} >= 4
X: d4 loop N over {1..3} { output NdX named “[N] dice” };\ a note \ output -2^2 * #{1, 2} / !0
set "explode depth" to 3 output [explode d6];set "position order" to "lowest first" output 1@3d4
function: f A:n and B:s { if A > 1@B { result: A } else { result: d2 } } output [f d4 and 2d4]
function: up N:n { if N = 3 | N < 1 { result: 1 + [up d3] } result: N } output [up d3]
output [count {1, 2} in 3d6] & [sort {2, 1}] != [{1} contains d2]"""
GOALS = "alive - taken / 3|alive + moved - reacted / 10|taken <= 2 and not moved|max(dealt, alive)"
GAME = {path.stem: path.read_bytes() for path in (ROOT / "exactodds/games/builtin").glob("*.toml")}
FORMAT_2 = (ROOT / "tests/cases/format-2.toml").read_bytes()
FORMAT_3 = (ROOT / "tests/cases/format-3.toml").read_bytes()
OVERRIDE = b"""format = 1
extends = "armageddon-war"
[settings]
units = { default = 2, max = 2.5 }
[dice.red]
faces = ["2 strike", "2 strike shield", "strike", "blank", "blank"]
placeholder = ["shield"]
"""

ARMY = b"""Weapon,A,BS,S,AP,D
bolter,2,3+,4,-1,1
krak,1,3+,9,-2,D6

Unit,models,T,Sv,W,# points
guards,2,3,5+,1,65
"""

DECK = b"""format = 2
symbols = ["hit", "miss"]
goal = "hit - miss"
settings.spares = { default = 1, min = 0, max = 3 }
decks.fate.cards = { "2 hit" = 1, hit = "2 + spares", miss = 2, blank = 3 }
decks.omens.cards = { hit = 1, "hit miss" = 2 }
dice.bow.faces = ["hit", "blank"]
"""

NOTATION_WORDS = """( ) { } , + - * / // ! !! !p >= <= == != > < = d d6 d1 d0 dF d% d{ kh kl dl dh
k ro rr r cs cf x xo e p ra mi df sf ms odd 0 1 2 99
3000 400000 0.5 n k of if else and or not let in max( min(
abs( ceil( matching( count( highest( lowest( sets( straight( wins( ties( cancel( draw( ..
rest( rest(a) a b
result hits black alive taken
[[ ]] [ ] [fire] # /r !r @ @mod @{ ?{ | ' : . w6 d66 plus fire damage adv"""
GAME_WORDS = r"""[ ] { } " = , . \n 0 -1 1.5 inf true [dice.a] [settings] [results] [labels] faces
replaces effect changes placeholder could_be sides pools goal extends priced_in symbols default min
max "" blank strike d6 // [] [[steps]] [[steps.steps]] [outcomes] [decks.a] cards name if times
spend optional=true forced=true by="opponent" reroll turn to keep dice roll_pool roll explode depth
add set choose "any" "all" false hit surge focus through \nif=false \ntimes=2 \nspend="hit"
\nkeep=1"""
LOOP_WORDS = r"""until so_that reset dice_stay carry profiles roll=true needs "3+" "d3" wall
\nuntil="hit>0" \nso_that="hit" \ndice_stay=true"""
ROSTER_WORDS = r""", ; \t \n " / 0 1 -1 9999 2.0 2/4 name crit range weapon_2_attacks weapons [ ]
{ } : null true"""
PROGRAM_WORDS = r"""output named function: result: if else loop over set to ( ) [ ] { } , .. : :n :s
:d + - * / ^ @ # ! & | = != <= > d d6 0 1 99 X N " “ ” \ \n − highest lowest middle of explode"""
LIST_WORDS = r""", ; : \t \n " - # ( ) [ ] | 2x x2 1. 105pts fighters Hero Lookout Cinder Pact"""

# Each target, the inputs that it starts from, and the words that mutation inserts.
TARGETS = {
    **{
        name: (notation, [x.encode() for x in rolls.replace("\n", ";").split(";")], NOTATION_WORDS)
        for name, rolls in (("notation", ROLLS), ("pools", POOLS), ("pasted", PASTED))
    },
    "question": (
        question,
        [x.encode() for x in QUESTIONS.replace("\n", "|").split("|")],
        NOTATION_WORDS,
    ),
    "reaction-goal": (reaction_goal, [x.encode() for x in GOALS.split("|")], NOTATION_WORDS),
    "game-file": (
        game_file,
        [GAME["armageddon-war"], OVERRIDE, b"format = 1" + SKIRMISH.encode()],
        GAME_WORDS,
    ),
    "steps": (game_file, [FORMAT_2, GAME["year-zero"], GAME["x-wing"]], GAME_WORDS),
    "loops": (game_without_a_pool, [FORMAT_3, GAME["dnd-5e"]], f"{GAME_WORDS} {LOOP_WORDS}"),
    "decks": (game_file, [DECK, GAME["gloomhaven"]], GAME_WORDS),
    "anydice": (
        anydice,
        [x.encode() for x in PROGRAMS.replace("\n", ";").split(";")],
        PROGRAM_WORDS,
    ),
    "roster": (roster, list(SAVED.values()), ROSTER_WORDS),
    "list": (fighter_list, list(SAVED_LISTS.values()), LIST_WORDS),
    "profiles": (profile_sheet, [ARMY, ARMY.replace(b",", b";")], f"{ROSTER_WORDS} 3+ D6 - # N/A"),
    **typed_targets.TARGETS,
}


def words_of(name):
    return [
        word.encode().replace(b"\\n", b"\n").replace(b"\\t", b"\t")
        for word in TARGETS[name][2].split()
    ]


def attempt(name, data):
    """Whether the input got an answer."""
    with suppress(eo.ExactOddsError), eo.allow(seconds=1, megabytes=100):
        TARGETS[name][0](data)
        return True
    return False


def mutated(name, random):
    """A starting input with a few words inserted, parts cut or parts of another spliced in."""
    seeds, words = TARGETS[name][1], words_of(name)
    data = random.choice(seeds)
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        stop = start + random.choice([0, 0, 1, 2, 5])
        other = random.choice(seeds)
        place = random.randint(0, len(other))
        pieces = [
            b"",
            random.choice(words),
            b" %s " % random.choice(words),
            other[place : place + 12],
        ]
        data = data[:start] + random.choice(pieces) + data[stop:]
    return data
