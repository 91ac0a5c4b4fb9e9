import json
import shutil
from fractions import Fraction as F
from itertools import product

import pytest
from pypdf import PdfReader

import exactodds as eo
from tests.oracle import ROOT

EXPORT = ROOT / "tests" / "cases" / "builder-export.txt"
TEXT = EXPORT.read_text("utf-8")
NIGHT_SHIFT = ["Reed Matron", "Peat Cutter", "Marsh Archer"]
HEADING = "name,warband,attacks,strength,damage,range,toughness,wounds\n"
# The same list, as people save or type it.
SAVED_LISTS = {
    "export": TEXT.encode(),
    "notepad": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "pasted from a chat": f"My list for Friday\n```\n{TEXT}```\n".encode(),
    "word processor": TEXT.replace('"Night Shift"', "“Night Shift”").replace("- ", "•\t").encode(),
    "one to a line": b"# Friday\nreed matron\n\npeat cutter\nPEAT CUTTER\nmarsh archer\n",
    "counted": b"Fen Wardens:\n1. Reed Matron\n2. 2x Peat Cutter\n3. Marsh Archer x1\nTotal: 505",
    "one line": b'"Reed Matron", "Peat Cutter"; archer,',
    "points": b"Reed Matron - 190pts\nPeat Cutter 105 pts\nMarsh Archer [105 points]\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def document(*arguments, **flags):
    return json.loads(eo.render(eo.matchups(*arguments, **flags), "json"))


def mine(side, roster="example"):
    return [fighter.full_name for fighter in eo.matchups(roster, side).mine]


@pytest.mark.parametrize("form", SAVED_LISTS)
def test_a_saved_list(run, tmp_path, form):
    (tmp_path / "mine").write_bytes(SAVED_LISTS[form])
    found = run.json("matchups", "--roster", "example", "--mine", "mine", "--enemy", "Slag Brute")
    assert [row["target"] for row in found["matchups"]] == NIGHT_SHIFT
    assert found["notes"] == []


@pytest.mark.parametrize("side", [EXPORT, str(EXPORT), TEXT, NIGHT_SHIFT, ", ".join(NIGHT_SHIFT)])
def test_the_library_takes_a_path_a_text_or_names(side):
    assert mine(side) == [f"Fen Wardens: {name}" for name in NIGHT_SHIFT]


@pytest.mark.parametrize(
    ("side", "warband"),
    [
        ("Lookout, Peat Cutter", "Fen Wardens"),
        ("Lookout, Slag Brute", "Cinder Pact"),
        ("Cinder Pact: Lookout, Peat Cutter", "Cinder Pact"),
        ("Cinder Pact\nLookout\nPeat Cutter", "Cinder Pact"),
        ('"Us"\nFen Wardens\n200pts | 2 fighters\n- Lookout (50pts)\n- Slag Brute', "Fen Wardens"),
    ],
)
def test_a_shared_name_is_that_of_the_lists_warband(side, warband):
    first, _ = mine(side)
    assert first == f"{warband}: Lookout"


def test_a_name_may_hold_a_comma(tmp_path):
    rows = ['"Ash, the Bold",A', "Ash,A", "Birch,A"]
    (tmp_path / "r.csv").write_text(HEADING + "".join(f"{r},2,3,1/3,1,3,8\n" for r in rows))
    assert mine("Birch, 2x ash, the bold, Ash", "r.csv") == [
        "A: Birch",
        "A: Ash, the Bold",
        "A: Ash",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TEXT.replace("Marsh Archer", "Marsh Archr"), "line 9: No fighter is called 'Marsh Archr'"),
        ("Lookout\nPeat Cutter\nSlag Brute", "line 1: 'Lookout' could be 2 fighters"),
        (TEXT.replace("Marsh Archer", "Archer"), "if you mean 'Fen Wardens: Marsh Archer'"),
        ("Peat Cutter\nTotal Carnge", "line 2: No fighter is called 'Total Carnge'"),
        ('<?xml version="1.0"?><roster battleScribeVersion="2.03"/>', "is a BattleScribe file"),
        (TEXT + TEXT, "is in a second list"),
        ("\n---\n", "lists no fighters"),
        ("Fen Wardens", "lists no fighters"),
        ("x" * 5000, "line 1 is too long"),
    ],
)
def test_a_bad_list_is_refused(run, tmp_path, text, said):
    (tmp_path / "mine.txt").write_text(text, encoding="utf-8")
    refusal = run.refusal("matchups", "--roster", "example", "--mine", "mine.txt")
    assert "mine.txt: " in refusal
    assert said in refusal


@pytest.mark.parametrize(
    ("side", "said"),
    [
        ("gone.txt", "gone.txt: cannot be read"),
        ("Fen Wardns", "Did you mean 'Fen Wardens'"),
        ("Peat Cuter", "Did you mean 'Peat Cutter'"),
        ([], "lists no fighters"),
        (3, "Give a side as"),
        ([3], "Give a side as"),
    ],
)
def test_a_bad_side_is_refused(side, said):
    with pytest.raises(eo.ExactOddsError, match=said):
        mine(side)


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("Hero", "Hero, Blessing of Mud", "Blessing of Mud is not applied to Reed Matron"),
        ("4 fighters", "5 fighters", "Night Shift says 5 fighters but names 4"),
    ],
)
def test_what_is_not_taken_as_written_gets_a_note(old, new, note):
    (given,) = document("example", TEXT.replace(old, new), "cinder")["notes"]
    assert given.startswith(note)


def test_a_warband_or_a_file_of_its_name(tmp_path):
    (tmp_path / "fen").write_text("Slag Brute")
    with pytest.raises(eo.ExactOddsError, match=r"warband, write 'fen:'; for the file, '\./fen'"):
        mine("fen")
    assert len(mine("fen:")) == 5
    assert mine("./fen") == ["Cinder Pact: Slag Brute"]


@pytest.fixture
def names(tmp_path):
    (tmp_path / "names.csv").write_text(
        HEADING + "Warden,Salt Company,3,5,2/5,1,4,14\n"
        "Lamp Boy,Salt Company,2,3,1/3,1,3,7\n"
        "Salt Witch,Marsh Wardens,2,3,1/2,1,3,9\n"
        "Sum of Fears,Marsh Wardens,4,4,2/4,1,4,20\n"
        "Total Carnage,Lamp Boy,4,4,2/4,1,4,20\n"
    )
    return "names.csv"


def test_a_whole_name_comes_before_part_of_a_warbands(names):
    (row,) = document(names, "Salt Company: Lamp Boy", "Warden")["matchups"]
    rolls = product([0, 0, 2, 2, 2, 5], repeat=3)
    assert F(row["down_unaided"]) == F(sum(sum(roll) >= 7 for roll in rolls), 216) == F(79, 216)
    assert mine("Wardens", names) == ["Marsh Wardens: Salt Witch", "Marsh Wardens: Sum of Fears"]


@pytest.mark.parametrize(
    ("typed", "fighter", "first_of_warband"),
    [
        ("salt", "Marsh Wardens: Salt Witch", "Salt Company: Warden"),
        ("Lamp Boy", "Salt Company: Lamp Boy", "Lamp Boy: Total Carnage"),
    ],
)
def test_a_name_that_fits_both_alike_is_refused(names, typed, fighter, first_of_warband):
    with pytest.raises(eo.ExactOddsError, match=f"write '{typed}:'; for the fighter, '{fighter}'"):
        mine(typed, names)
    assert mine(fighter, names) == [fighter]
    assert mine(f"{typed}:", names)[0] == first_of_warband


@pytest.mark.parametrize("line", ["Total Carnage", "- total carnage (90pts)", "2x Total Carnage"])
@pytest.mark.parametrize("total", ["Total", "Total: 505", "TOTAL 505pts", "Total army cost 505"])
def test_a_fighter_in_a_list_is_no_total(names, line, total):
    found = mine(f"Sum of Fears\n{line}\n{total}", names)
    assert found == ["Marsh Wardens: Sum of Fears", "Lamp Boy: Total Carnage"]


@pytest.mark.parametrize(
    "command",
    [
        "matchups --mine mine.txt -o mine.txt",
        "matchups --enemy ./mine.txt -o nowhere/../mine.txt",
        "tables --out . --only matchups --mine matchups.csv",
        "tables --out . --enemy matchups.csv",
    ],
)
def test_a_list_is_never_written_over(run, tmp_path, command):
    for name in ("mine.txt", "matchups.csv"):
        shutil.copy(EXPORT, tmp_path / name)
    assert "is an input" in run.refusal(*command.split(), "--roster", "example")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [EXPORT.read_bytes()] * 2


def test_tables_takes_lists(run, tmp_path):
    sides = "--mine", EXPORT, "--enemy", "Slag Brute, Kiln Warden"
    run.text("tables", "--out", "t", "--only", "matchups", "--roster", "example", *sides)
    (page,) = PdfReader(tmp_path / "t" / "matchups.pdf").pages
    assert "Night Shift against their list" in page.extract_text()
    assert "Heron" not in page.extract_text()


def test_two_lists_of_ten_kinds_fit_on_three_pages(tmp_path):
    names = {side: [f"{side} Warrior with Great Axe {n}" for n in range(10)] for side in "AB"}
    rows = [
        f"{name},{side},{2 + n % 4},{3 + n % 3},2/{4 + n % 2},{1 + n % 2},4,{8 + 2 * n}\n"
        for side in names
        for n, name in enumerate(names[side])
    ]
    (tmp_path / "r.csv").write_text(HEADING + "".join(rows))
    eo.save(eo.matchups("r.csv", *names.values()), "sheet.pdf")
    assert len(PdfReader("sheet.pdf").pages) <= 3


def test_mean_damage_is_that_of_every_roll():
    """A Slag Brute rolls 2 dice on 3+ for 3/6. Dodge leaves it one, and Defend makes it 2/5."""
    (row,) = document("example", "Peat Cutter", "Slag Brute", goal="damage")["matchups"]
    one_die = [0, 0, 3, 3, 3, 6]
    assert F(row["score_unaided"]) == F(sum(map(sum, product(one_die, repeat=2))), 36)
    assert (row["best"], F(row["score_reacting"])) == ("dodge", F(sum(one_die), 6))
    assert (F(row["down_unaided"]), F(row["down_reacting"])) == (F(1, 36), 0)


@pytest.mark.parametrize("actions", [1, 2])
@pytest.mark.parametrize("goal", ["damage", "alive - reacted / 10", "moved"])
def test_any_goal_agrees_with_react(goal, actions):
    found = document("example", "Marsh Archer", "cinder", goal=goal, actions=actions)
    assert (found["goal"], len(found["matchups"])) == (goal, 6)
    for row in found["matchups"]:
        asked = {"roster": "example", "goal": goal, "actions": actions, "target": row["target"]}
        asked |= {"attacker": f"Cinder Pact: {row['attacker']}", "weapon": row["weapon"]}
        verdict = eo.react(**asked)
        assert F(row["score_reacting"]) == verdict.scores[verdict.advice]
        assert F(row["score_unaided"]) == eo.react(**asked, reacted=True).scores["none"]
        for span, choice in (part.split() for part in row["best_by_wounds"].split("; ")):
            best = eo.react(**asked, wounds=int(span.split("-")[0])).best
            assert {"hold": "none", "either": "dodge"}.get(choice, choice) in best


def test_the_sheet_shows_ranges_and_the_rule_that_it_rests_on(run):
    flags = "matchups", "--roster", "example", "--mine", "Peat Cutter", "--enemy", "Soot Slinger"
    assert 'Soot Slinger (sling) 12" 2 on 5+, 1/4' in " ".join(run.text(*flags).split())
    for format in ("text", "csv", "json", "html"):
        assert "Inferred" in run.text(*flags, "--actions", 2, "--format", format)


def test_a_single_wound_is_not_plural(tmp_path):
    roster = tmp_path / "imps.csv"
    roster.write_text(HEADING + "Imp,Pit,1,3,1/2,1,3,1\n")
    assert "Imp: Toughness 3, 1 Wound\n" in eo.render(eo.matchups(roster))
