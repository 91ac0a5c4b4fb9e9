"""Profiles and cases: typed, in sheets, in the library and on the page."""

import base64
from fractions import Fraction as F

import openpyxl
import pytest

import exactodds as eo
from exactodds.page.requests import result_of

GAME = ("--game", "warhammer-40k")
WEAPONS = [
    ["Weapon", "A", "BS", "S", "AP", "D"],
    ["Bolt rifle", 2, "3+", 4, -1, 1],
    ["Krak", 1, "4+", 9, "-", "D6"],
]
TARGETS = [
    ["Unit", "T", "Sv", "W", "# points"],
    ["guards", 3, "5+", "", 65],
    ["Captain with jump pack", 4, "3+", 6, 85],
]
# Attacks, and the chances to hit, to wound and of a failed save; then the mean damage.
WOUNDS_LOST = {
    "Bolt rifle": 2 * F(4, 6) * F(3, 6) * F(3, 6),
    "Krak": F(3, 6) * F(5, 6) * F(2, 6) * F(7, 2),
}


def as_csv(rows, between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture(params=["commas", "semicolons", "workbook"])
def army(request, tmp_path):
    if request.param != "workbook":
        between = "," if request.param == "commas" else ";"
        path = tmp_path / "army.csv"
        path.write_text(as_csv([["My army"], *WEAPONS, [], *TARGETS], between), "utf-8-sig")
        return path
    book = openpyxl.Workbook()
    book.active.append(["Painted", "in spring"])
    for title, rows in {"Weapons": WEAPONS, "Targets": TARGETS}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "army.xlsx")
    return tmp_path / "army.xlsx"


def test_a_sheet_is_read_as_it_is_kept(army):
    verdict = eo.compare(
        list(WOUNDS_LOST),
        "wounds_lost",
        game="warhammer-40k",
        profile=army,
        case="captain with jump pack",
    )
    assert verdict.scores == WOUNDS_LOST


def test_cases_are_the_rows_of_a_grid(run, army):
    cases = ["guards", "Captain with jump pack"]
    asked = ("odds", "krak", *GAME, "--profile", army, "--case", ",".join(cases))
    answer = run.json(*asked, "--set", "cover=0,1")
    assert answer["axes"] == ["case", "cover"]
    assert [cell["at"]["case"] for cell in answer["cells"][::2]] == cases
    assert answer["cells"][0]["mean"] == str(F(3, 6) * F(5, 6) * F(4, 6))


def test_the_page_brings_its_sheets_with_it(army):
    sheet = {"name": army.name, "base64": base64.b64encode(army.read_bytes()).decode()}
    question = {"ask": "odds", "rolls": ["krak"], "game": "warhammer-40k", "goal": "wounds_lost"}
    roll = result_of(question | {"profile": [sheet, "hero: T=4, Sv=3+, W=6"], "case": "hero"})
    assert roll.mean() == WOUNDS_LOST["Krak"]
    with pytest.raises(eo.ExactOddsError) as refusal:
        result_of(question | {"profile": [str(army)]})
    assert refusal.value.field == "profile"


def test_a_sheet_is_not_overwritten(run, army):
    before = army.read_bytes()
    assert "is an input" in run.refusal("odds", "krak", *GAME, "--profile", army, "-o", army)
    assert army.read_bytes() == before


def test_a_profile_follows_with_and_needs_no_game():
    assert eo.odds("(n)d6 with many", profile={"many": {"n": 4}}).mean() == 14
    assert eo.odds("(n)d6", profile="few: n=2", case="few").mean() == 7
    assert eo.odds("1 attack with locked", game="x-wing", profile="locked: lock=1").mean() == F(
        3, 4
    )


def test_a_case_reaches_swap_play_and_cards(run, tmp_path):
    crowded = {"profile": "crowded: second_target=1", "case": "crowded"}
    assert eo.swap("3 black", **crowded).best == ("suppression",)
    assert eo.play("1 attack", game="x-wing", profile="a: lock=1", case="a").score == F(3, 4)
    flags = ("--only", "swap", "--profile", "pair: units=2", "--case", "pair")
    run.text("tables", "--out", tmp_path, *flags)
    assert "2 units combine fire" in (tmp_path / "swap.html").read_text("utf-8")


def test_a_grid_takes_rolls_and_targets(run):
    flags = ("attacks=1", "wounds=3", "skill=4+,5+", "damage=1,D3")
    answer = run.json("odds", *GAME, "--of", "wounds_lost", *(f"--set={each}" for each in flags))
    means = [F(cell["mean"]) for cell in answer["cells"]]
    assert means == [F(hits, 6) / 2 / 3 * damage for hits in (3, 2) for damage in (1, 2)]


@pytest.mark.parametrize(
    ("sheet", "arguments", "message"),
    [
        ("name,A\nbolter,2\n", ["boltr"], "Unknown profile 'boltr'. Did you mean 'bolter'?"),
        ("name,A\nbolter,2\n", ["bolter then plasma"], "Unknown profile 'plasma'"),
        ("name,A\nbolter,2\n", ["--case", "bolter,bolt"], "Unknown profile 'bolt'"),
        ("name,A,Range\nbolter,2,24\n", ["bolter"], "'Range' is no setting"),
        ("name,A\nbolter,2\nBolter,3\n", ["bolter"], "Two different profiles"),
        ("name,A\n,2\n", ["bolter"], "row 2: the profile has no name"),
        ("name,A\nbolter,2,3\n", ["bolter"], "'3' has no heading"),
        ("name,A\nbolter,lots\n", ["bolter"], "profile 'bolter': The setting attacks must be"),
        ("name,A,T\nmen,2,4\norks,2,5\n", ["men", "--case", "orks"], "give toughness different"),
        ("", ["bolter"], "has no profiles"),
        ("name,A\nbolter,2\n", ["--profile", "attacks=2"], "has no name"),
    ],
)
def test_refusals(run, tmp_path, sheet, arguments, message):
    (tmp_path / "army.csv").write_text(sheet, "utf-8")
    said = run.refusal("odds", *arguments, *GAME, "--profile", tmp_path / "army.csv")
    assert message in " ".join(said.split())


@pytest.mark.parametrize("row", ["bolter,2,\N{MINUS SIGN}1", "bolter,2E+00,-1.00E+00"])
def test_a_sheet_may_spell_its_numbers_as_a_spreadsheet_does(tmp_path, row):
    sheet = tmp_path / "army.csv"
    sheet.write_text(f"Weapon,A,AP\n{row}\n", encoding="utf-8")
    # Hit on 3+, wound on 4+, and a 3+ save worsened to 4+.
    assert eo.odds("bolter", game="warhammer-40k", profile=sheet).mean() * 3 == 1
