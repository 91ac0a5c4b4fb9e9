import json
import math
import os
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from exactodds.cli.main import exactodds
from tests.oracle import ROOT, SKIRMISH

COMMITTED = ROOT / "tables"
CARDS = {"swap": 4, "dodge-or-defend": 14, "matchups": 1, "closed-forms": 1}
CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)


def build(folder, *flags):
    result = CliRunner().invoke(
        exactodds, ["tables", "--out", str(folder), *map(str, flags)], catch_exceptions=False
    )
    assert result.exit_code == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("tables"))


def lines(path, page):
    return [
        " ".join(line.split()) for line in PdfReader(path).pages[page].extract_text().split("\n")
    ]


def letters(path):
    return ["".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_the_committed_tables_are_not_stale(built):
    assert sorted(os.listdir(built)) == sorted(os.listdir(COMMITTED))
    for path in built.iterdir():
        stale = f"{path.name} is stale: run 'exactodds tables --out tables'"
        if path.read_bytes() != (COMMITTED / path.name).read_bytes():
            # A PDF's bytes depend on the version of Typst; its words and figures do not.
            assert path.suffix == ".pdf", stale
            assert letters(path) == letters(COMMITTED / path.name), stale


def test_a_build_is_reproducible(built, run, tmp_path):
    run.text(
        "matchups",
        "--roster",
        "example",
        "--mine",
        "fen",
        "--enemy",
        "cinder",
        "-o",
        tmp_path / "again.pdf",
    )
    assert (tmp_path / "again.pdf").read_bytes() == (built / "matchups.pdf").read_bytes()
    assert "/CreationDate" not in PdfReader(tmp_path / "again.pdf").metadata


def check_pages(path, count, width):
    pages = PdfReader(path).pages
    assert len(pages) == count
    for page in pages:
        assert round(page.mediabox.width) == width
        assert "Unofficial" in page.extract_text()
        placed = []

        def visit(text, matrix, text_matrix, font, size, placed=placed):
            if text.strip():
                placed.append(
                    (
                        size * math.hypot(*matrix[:2]) * abs(text_matrix[0]),
                        matrix[4] + text_matrix[4],
                        matrix[5],
                    )
                )

        page.extract_text(visitor_text=visit)
        assert min(size for size, _, _ in placed) >= 7.99
        assert all(0 <= x < width - 20 for _, x, _ in placed)


@pytest.mark.parametrize("card", CARDS)
def test_each_card_keeps_to_its_pages_and_to_8_pt(built, card):
    check_pages(built / f"{card}.pdf", CARDS[card], 595)
    assert "Example:" in PdfReader(built / f"{card}.pdf").pages[0].extract_text()


def test_the_swap_card_keeps_to_its_pages_on_letter_paper(tmp_path):
    folder = build(tmp_path, "--only", "swap", "--paper", "letter")
    check_pages(folder / "swap.pdf", CARDS["swap"], 612)


def test_a_designers_own_game_on_letter_paper(tmp_path, game_file):
    folder = build(tmp_path / "new" / "cards", "--game", game_file(SKIRMISH), "--paper", "letter")
    assert {path.stem for path in folder.iterdir()} == {"README", "swap", "closed-forms"}
    check_pages(folder / "swap.pdf", 2, 612)
    check_pages(folder / "closed-forms.pdf", 1, 612)
    text = " ".join(lines(folder / "swap.pdf", 0))
    assert "Skirmish: should I swap?" in text
    assert "placeholder" not in text


def test_someone_elses_readme_is_not_overwritten(run, tmp_path):
    (tmp_path / "README.md").write_text("# My project")
    assert "would overwrite" in run.refusal("tables", "--out", tmp_path)


PROBE = """<!doctype html>
<iframe src="card.html" width="390" height="800" style="border:0"></iframe><pre></pre>
<script>onload = () => {
  const frame = frames[0], page = frame.document, cell = page.querySelector("td[title*='/']");
  const wide = page.documentElement.scrollWidth;
  page.querySelector("input")?.click();
  document.querySelector("pre").textContent = JSON.stringify({
    wide, exact: cell && cell.title, shown: cell && frame.getComputedStyle(cell, "::after").content,
    fetched: page.querySelectorAll("[src], [href], script").length,
    smallest: Math.min(...[...page.querySelectorAll("td, th, p, small")]
      .map(e => parseFloat(frame.getComputedStyle(e).fontSize))),
  });
}</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.parametrize("card", CARDS)
def test_the_html_reads_on_a_phone(built, tmp_path, card):
    shutil.copy(built / f"{card}.html", tmp_path / "card.html")
    (tmp_path / "probe.html").write_text(PROBE)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking"
    flags += " --disable-component-update --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        CHROMIUM,
        *flags.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        (tmp_path / "probe.html").as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(re.search("<pre>(.*?)</pre>", page)[1])
    assert seen["wide"] <= 390
    assert seen["smallest"] >= 11
    assert seen["fetched"] == 0
    if card != "closed-forms":
        assert seen["shown"] == f'"{seen["exact"]}"'
