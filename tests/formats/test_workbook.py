import json
from fractions import Fraction as F

import pytest
from openpyxl import load_workbook

import exactodds as eo
from exactodds.formats import workbook
from tests.oracle import D6, enumerated


@pytest.fixture
def saved(tmp_path):
    def save(result):
        eo.save(result, tmp_path / "out.xlsx")
        return load_workbook(tmp_path / "out.xlsx")

    return save


def test_numbers_are_numbers_beside_their_fractions(saved):
    names, *rows = saved(eo.odds("2d6 - 7"))["Results"].values
    table = enumerated(lambda a, b: a + b - 7, D6, D6)
    assert names == ("value", "value_exact", "probability", "probability_exact")
    assert {row[0]: row[3] for row in rows} == {v: str(chance) for v, chance in table.items()}
    assert [row[2] for row in rows] == pytest.approx([float(table[row[0]]) for row in rows], 1e-14)


def test_text_stays_text(saved):
    names = ["=1+1", "{=A1}", "007", "1/2", "Émberling", "<r>&</r>", "mailto:x"]
    sheet = saved(eo.compare({name: eo.d(n) for n, name in enumerate(names, 2)}))["Results"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(n, "s") for n in names]


def test_a_grids_values_and_a_fighters_are_numbers(saved, run, tmp_path):
    sheet = saved(eo.grid(lambda n: eo.d(n), n=[4, 1000]))["Results"]
    assert list(sheet.values)[1:] == [(4, 2.5, "5/2"), (1000, 500.5, "1001/2")]
    run.text("matchups", "--roster", "example", "--mine", "fen", "-o", tmp_path / "m.xlsx")
    names, first, *_ = load_workbook(tmp_path / "m.xlsx")["Results"].values
    row = dict(zip(names, first, strict=True))
    assert {type(row[name]) for name in ("attacks", "toughness", "wounds")} == {int}


@pytest.mark.filterwarnings("ignore:Bounded")
def test_caveats_are_on_both_sheets(saved):
    roll = eo.odds("(d6! - d6!) % 3")
    notes, book = json.loads(eo.render(roll, "json"))["notes"], saved(roll)
    assert notes
    assert list(book["Results"].values)[1][-1] == " ".join(notes)
    assert [text for label, text in book["About"].values if label == "Note"] == notes


def test_extremes_are_never_a_false_0_or_1_or_cut_short(saved):
    _, likely, rare = saved(eo.Distribution({0: 10**40_000 - 1, 1: 1}))["Results"].values
    assert 0.999 < likely[2] < 1
    assert F(rare[2]) == F(1, 10**40_000)
    assert rare[3].startswith("too long for a cell")


def test_a_long_result_runs_on_to_further_sheets(saved, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 5)
    book = saved(eo.d(9))
    assert book.sheetnames == ["Results", "Results 2", "Results 3", "About"]
    columns = [[cell.value for cell in sheet["A"]] for sheet in book.worksheets[:3]]
    assert columns == [["value", 1, 2, 3, 4], ["value", 5, 6, 7, 8], ["value", 9]]
    assert "run over 3" in list(book["About"].values)[-1][1]
