import json
import re
import statistics
from fractions import Fraction as F
from itertools import product
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import exactodds as eo

TOTALS = {"sword": [a + b for a, b in product(range(1, 7), repeat=2)], "axe": list(range(1, 13))}
HOLDS = {"exactly": int.__eq__, "at-least": int.__ge__, "at-most": int.__le__}


def weapons():
    return {"sword": eo.odds("2d6"), "axe": eo.d(12)}


def rows_of(text):
    lines = text.split("\nResult ")[1].split("\n\n")[0].splitlines()[1:]
    return {
        row[0]: row[1:] for row in (re.split(r"\s{2,}", x.replace("█", " ").strip()) for x in lines)
    }


def words_of(svg):
    return " ".join(each.text for each in ElementTree.fromstring(svg).findall(".//{*}text"))


@pytest.mark.parametrize("view", HOLDS)
def test_the_figures_are_those_of_enumeration(run, view):
    command = run.text("compare", "sword: 2d6", "axe: d12", "--chart", view)
    for text in (command, eo.render(weapons(), chart=view)):
        rows = rows_of(text)
        for column, totals in enumerate(TOTALS.values()):
            for result in range(1, 13):
                share = sum(HOLDS[view](total, result) for total in totals) / len(totals)
                assert float(rows[str(result)][column][:-1]) == round(100 * share, 2)
            assert float(rows["Mean"][column]) == statistics.mean(totals)
            assert float(rows["Std dev"][column]) == round(statistics.pstdev(totals), 2)


def test_a_running_total_of_ranges_names_the_result_that_it_runs_to():
    rolls = [eo.d(100), eo.d(200)]
    for view, count in (("at-most", lambda n: n), ("at-least", lambda n: 201 - n)):
        rows = list(rows_of(eo.render(rolls, chart=view)).items())[:-2]
        assert len(rows) > 10
        assert all(float(cells[1][:-1]) == count(int(label)) / 2 for label, cells in rows)


def test_an_endless_roll_is_never_certain_to_be_at_most_anything():
    rows = rows_of(eo.render(eo.odds("d6!"), chart="at-most"))
    assert rows["7"] == ["86.11%"]  # 5/6 + 1/36
    assert ["100%"] not in rows.values()


def test_every_drawn_format_has_the_chart(tmp_path):
    key = "mean 7, std dev 2.42"
    for result in (weapons(), eo.compare(weapons()), eo.grid(lambda n: eo.d(6).times(n), n=[1, 2])):
        html = eo.render(result, "html") if isinstance(result, dict) else result._repr_html_()
        assert html.count("<svg") == 1
        assert key in html
        assert key in words_of(eo.render(result, "svg"))
    eo.save(weapons(), tmp_path / "a.pdf")
    assert key in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    eo.save(weapons(), tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_rounded_deviation_is_not_shown_as_an_exact_fraction():
    html = eo.render(weapons(), "html")
    assert '<td title="13/2">6.50</td>' in html
    assert "<td>2.42</td>" in html


@pytest.mark.filterwarnings("ignore:Bounded")
def test_a_picture_keeps_every_caveat():
    roll = eo.odds("(d6! - d6!) % 3")
    for result in (roll, [roll, eo.d(6)], eo.compare({"a": roll, "b": eo.d(6)})):
        notes = json.loads(eo.render(result, "json"))["notes"]
        assert notes
        assert all(note in words_of(eo.render(result, "svg")) for note in notes)


def test_lines_differ_without_colour():
    svg = eo.render([eo.d(sides) for sides in range(2, 22)], "svg")
    keys = re.findall(r'points="4\.0,[^>]*dasharray="([^"]*)"/><path d="M[\d. ]*([^"]*)', svg)
    assert len(set(keys)) == 20


def test_names_stay_text_and_apart():
    assert "<b>&: mean" in words_of(eo.render({"<b>&": eo.d(4), 2: eo.d(6)}, "svg"))
    rolls = json.loads(eo.render([eo.odds("d4"), eo.odds("d4")], "json"))["rolls"]
    assert [(roll["name"], F(roll["mean"])) for roll in rolls] == [("d4", 2.5), ("d4 (2)", 2.5)]
    assert "axe,12,12,'1/12," in eo.render(weapons(), "csv")


def test_a_long_grid_keeps_its_answer_without_a_chart(run):
    assert "Std dev" not in run.text("odds", "d(n)", "--set", "n=1..21")
    assert "Std dev" in run.text("odds", "d(n)", "--set", "n=1..20")


@pytest.mark.parametrize(
    ("result", "options", "said"),
    [
        ([], {}, "nothing to draw"),
        ([eo.d(6), "2d6"], {}, "item 2"),
        ([eo.d(6)] * 21, {}, "at most 20 rolls"),
        (eo.d(6), {"chart": "at-lest"}, "at-least"),
        (eo.d(6), {"chart": "at-most", "format": "csv"}, "CSV has no chart"),
        (eo.die("a", "b"), {"chart": "at-most"}, "Only rolls of numbers"),
        (eo.die("a", "b"), {"format": "svg"}, "no chart"),
        (eo.d(6), {"format": "png"}, "Use save"),
    ],
)
def test_refusals(result, options, said):
    with pytest.raises(eo.ExactOddsError, match=said):
        eo.render(result, **options)
