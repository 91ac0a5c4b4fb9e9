"""The printed swap card, read back from the paper."""

import csv
import math
import re
from fractions import Fraction as F
from functools import cache
from itertools import product
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import exactodds as eo
from exactodds.formats import faces
from exactodds.games.file.loading import load
from exactodds.reports.shapes import SHAPES, drawn_faces, signs
from tests.oracle import ROOT, SKIRMISH

# That these are what the command builds is tested with the other tables.
CARD = ROOT / "tables" / "swap.pdf"
EMBER = ROOT / "tests" / "cases" / "ember.toml"

# Typed from the manual: S is a strike, D a shield and R the Readiness symbol.
FACES = {
    "red": "SS SSD S S D -",
    "readiness": "SR SDR S S D -",
    "black": "SS SD SD - - -",
    "suppression": "S SD SD - - -",
    "green": "S S DD - - -",
    "scoot": "S S D D - -",
}


@cache
def pages(path):
    """The text of each page, line by line as the eye reads it."""
    texts = (page.extract_text(extraction_mode="layout") for page in PdfReader(path).pages)
    return [" ".join(text.split()) for text in texts]


def front_of(path):
    """The text of the first page, block by block."""
    return " ".join(PdfReader(path).pages[0].extract_text().split())


def records(path):
    return list(csv.DictReader(path.with_suffix(".csv").read_text().splitlines()))


def points(chance):
    whole = math.floor(chance * 100 + F(1, 2))
    return "<1" if chance and not whole else ">99" if chance < 1 and whole == 100 else str(whole)


def swap_card(run, folder, *flags):
    run.text("tables", "--out", folder, "--only", "swap", *flags)
    return folder / "swap.pdf"


def enumerated_row(dice):
    """A row of the red + black table, from every roll."""
    rolls = ["".join(roll) for roll in product(*(FACES[die].split() for die in dice.split()))]
    counts = [
        sum(roll.count("S") // rate >= need for roll in rolls)
        for rate, most in ((1, 4), (2, 4), (3, 3))
        for need in range(1, most + 1)
    ]
    for rate in (1, 2, 3):
        steps = [min(2, 1 + roll.count("D") // rate - roll.count("R")) for roll in rolls]
        counts += map(steps.count, (0, 1, 2))
    return " ".join(points(F(count, len(rolls))) for count in counts)


def test_a_pools_four_options_agree_with_every_roll():
    expected = (
        f"2 red + 2 black Keep {enumerated_row('red red black black')} "
        f"Readiness {enumerated_row('red readiness black black')} "
        f"Suppression {enumerated_row('red red black suppression')} "
        f"Both {enumerated_row('red readiness black suppression')}"
    )
    assert expected in pages(CARD)[2]


@pytest.mark.parametrize(
    ("pool", "titles", "columns"),
    [
        ("3 black", ["Keep", "Suppression"], {1: 4, 2: 4, 3: 3}),
        ("4 green", ["Keep", "Shoot & Scoot"], {1: 4, 2: 2, 3: 1}),
        ("1 red + 3 black", ["Keep", "Readiness", "Suppression", "Both"], {1: 4, 2: 4, 3: 3}),
        ("2 black + 1 green", ["Keep", "Suppression", "Shoot & Scoot", "Both"], {1: 4, 2: 4, 3: 2}),
    ],
)
def test_a_figure_on_the_paper_is_the_commands(run, pool, titles, columns):
    questions = [
        (f"strikes_per_hit={rate}", f"hits >= {need}")
        for rate, most in columns.items()
        for need in range(1, most + 1)
    ]
    fates = ["acts_again"] if "red" in pool else []
    fates += ["steps == 1", "steps >= 2"]
    questions += [(f"counter_fire={rate}", fate) for rate in (1, 2, 3) for fate in fates]
    answers = [run.json("swap", pool, "--set", s, "--goal", g)["options"] for s, g in questions]
    rows = [
        " ".join([title, *(points(F(options[place]["score"])) for options in answers)])
        for place, title in enumerate(titles)
    ]
    assert " ".join([pool, *rows]) in " ".join(pages(CARD))


def test_the_csv_has_every_legal_option_exactly():
    rows = records(CARD)
    assert len(rows) == (18 * 2 + 30 * 4) * 3
    for row in rows[::13]:
        settings = {"strikes_per_hit": int(row["strikes_per_hit"]), "second_target": 1}
        verdict = eo.swap(row["pool"], settings=settings, goal="hits >= 2")
        assert F(row["at_least_2_exact"].lstrip("'")) == verdict.scores[row["option"]]
        even, verdict = row["break_even_exact"].lstrip("'"), eo.swap(row["pool"], settings=settings)
        assert (F(even) if even else None) == verdict.break_even.get(row["option"])


def test_the_front_says_when_to_keep_each_die():
    front = front_of(CARD)
    keeps = re.findall(r"KEEP (.*?)(?=in place of|Example)", front)
    assert len(keeps) == 3
    assert "nothing matters more than a hit on the target" in keeps[0]
    assert "no other unit in the hex" in keeps[1]
    assert "too well armoured" in keeps[1]
    assert f"{points(F(5, 8))}% kept, {points(F(7, 12))}% swapped" in keeps[1]
    assert "To avoid Pinned, if each shield is a counter-fire hit." in keeps[2]
    assert not re.search(r"\d\?|_", " ".join(pages(CARD)))


def test_advice_that_holds_for_only_some_pools_is_not_given():
    def gain(pool):
        scores = eo.swap(pool, settings={"counter_fire": 2}, goal="steps >= 2").scores
        return scores["scoot"] - scores["keep"]

    assert gain("3 green") < 0 < gain("5 black + 1 green")
    assert "takes 2 shields" not in front_of(CARD)


def test_set_fixes_a_setting_or_picks_its_columns(run, tmp_path):
    sets = ["units=2", "strikes_per_hit=2", "second_target=0", "counter_fire=1,2"]
    card = swap_card(run, tmp_path, *(f"--set={each}" for each in sets))
    front = front_of(card)
    assert "2 units combine fire" in front
    assert "a hit on the second unit is worth" not in front
    assert "takes 3" not in " ".join(pages(card))
    row = next(r for r in records(card) if (r["pool"], r["option"]) == ("3 red", "readiness"))
    rolls = product(*(FACES[die].split() for die in ("red", "red", "readiness")))
    again = sum("R" in roll and roll.count("D") < 2 for roll in map("".join, rolls))
    assert F(row["act_again_at_counter_fire_1_exact"].lstrip("'")) == F(again, 216)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--only swop", "Did you mean 'swap'"),
        ("--set unit_count=2", "Unknown setting"),
        ("--set strikes_per_hit=1..4", "cannot be 4"),
        ("--set units=1..1000000000000", "room for 8 values"),
        ("--set second_target=0,1", "no columns for second_target"),
        ("--only matchups --set units=2", "change only swap and closed-forms"),
        ("--only swap --roster example", "change only matchups"),
        ("--game heroquest", "no special die"),
    ],
)
def test_what_cannot_be_printed_is_refused(run, tmp_path, flags, message):
    assert message in run.refusal("tables", "--out", tmp_path / "cards", *flags.split())
    assert not (tmp_path / "cards").exists()


def test_only_one_card_is_built_and_the_index_keeps_the_rest(run, tmp_path, game_file):
    run.text("tables", "--out", tmp_path / "cards", "--only", "matchups")
    index = tmp_path / "cards" / "README.md"
    swap_card(run, index.parent, "--game", game_file(SKIRMISH), "--paper", "letter")
    assert {path.stem for path in index.parent.iterdir()} == {"README", "swap", "matchups"}
    assert re.findall(r"\((\S+)\.pdf\).*\| (\w+) \|", index.read_text()) == [
        ("swap", "Letter"),
        ("matchups", "A4"),
    ]
    (index.parent / "matchups.pdf").unlink()
    swap_card(run, index.parent, "--game", game_file(SKIRMISH))
    assert "matchups.pdf" not in index.read_text()


def test_another_game_gets_its_own_card_and_nothing_else(run, tmp_path):
    result = run("tables", "--out", tmp_path, "--game", EMBER, "--set", "armour=2")
    assert "no closed-forms card" in result.stderr
    assert {path.stem for path in tmp_path.iterdir()} == {"README", "swap"}
    pool = "1 light + 2 heavy + 1 guard"
    verdict = eo.swap(pool, game=EMBER, settings={"armour": 2})
    rows = [row for row in records(tmp_path / "swap.pdf") if row["pool"] == pool]
    assert tuple(row["option"] for row in rows if row["best"] == "yes") == verdict.best
    chances = [
        eo.swap(pool, game=EMBER, settings={"armour": 2}, goal=f"damage >= {need}").scores["keep"]
        for need in (1, 2, 3)
    ]
    assert " ".join([pool, "Keep", *map(points, chances)]) in " ".join(pages(tmp_path / "swap.pdf"))


def test_pools_that_do_not_fit_are_named(run, tmp_path, game_file):
    others = "".join(f'[dice.{name}x]\nfaces = ["strike", "blank"]\n' for name in "abcdef")
    result = run("tables", "--out", tmp_path, "--only=swap", "--game", game_file(SKIRMISH + others))
    notice = "The card stops at 4 dice, so it has no pools of 5 or more kinds."
    assert notice in " ".join(result.stderr.split())
    assert notice in front_of(tmp_path / "swap.pdf")


def test_a_die_that_helps_only_some_needs_says_which(run, tmp_path, game_file):
    game = """symbols = ["hit"]
    dice.even = { faces = ["hit"] }
    dice.wild = { replaces = "even", faces = ["blank", "2 hit"] }"""
    front = front_of(swap_card(run, tmp_path, "--game", game_file(game)))
    assert re.search("SWAP Sometimes, as when you need 4 [a-z]+ from 3 even.*0% kept, 50%", front)
    assert re.search("KEEP Sometimes, as when you need 3 [a-z]+ from 3 even.*100% kept, 50%", front)


def test_each_symbol_has_its_own_sign_however_many_there_are(game_file):
    symbols = [f"s{letter}x" for letter in "abcdefghijklmnop"]
    assert len(symbols) > len(SHAPES)
    game = load(game_file(f'symbols = {symbols}\n[dice.big]\nfaces = ["9 sax spx", "blank"]'))
    assert len({sign.path or sign.text for sign in signs(game).values()}) == len(symbols)
    drawing = ElementTree.fromstring(faces.svg(drawn_faces(game, game.dice["big"])[0], "serif"))
    assert list(drawing.itertext()) == ["9×", "#16"]


def test_a_face_draws_each_of_its_symbols():
    game = load("armageddon-war")
    drawings = [faces.svg(face, "serif") for face in drawn_faces(game, game.dice["red"])]
    for drawing, face in zip(drawings, FACES["red"].split(), strict=True):
        assert drawing.count(SHAPES["burst"].path) == face.count("S")
        assert drawing.count(SHAPES["shield"].path) == face.count("D")
    assert ["dasharray" in drawing for drawing in drawings] == [False] * 2 + [True] * 4
