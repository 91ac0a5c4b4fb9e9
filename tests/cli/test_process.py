"""The command as a whole process."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest

from exactodds.cli.main import COMMANDS
from tests.oracle import ATTACK

EXACTODDS = [sys.executable, "-m", "exactodds"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


def process(*arguments, **env):
    return subprocess.run(
        [*EXACTODDS, *map(str, arguments)],
        capture_output=True,
        env={**os.environ, **env},
        check=False,
    )


@pytest.mark.parametrize("command", [["odds", "3d6"], ["swap", "3 black"], ["react", *ATTACK]])
def test_everyday_commands_load_nothing_heavy(command):
    result = process(*command, PYTHONPROFILEIMPORTTIME="1")
    loaded = set(re.findall(r"\| +(\w+)$", result.stderr.decode(), re.MULTILINE))
    assert result.returncode == 0
    assert "click" in loaded
    assert not loaded & {"sympy", "scipy", "numpy", "typst", "jinja2", "rich"}


def test_an_ascii_console():
    bars = process("odds", "2d6", PYTHONIOENCODING="ascii").stdout.decode("ascii")
    assert "######" in bars
    names = process("matchups", "--roster", "example", PYTHONIOENCODING="ascii").stdout.decode(
        "ascii"
    )
    assert "Emberling" in names
    refused = process("odds", "dé", PYTHONIOENCODING="ascii")
    assert refused.returncode == 2
    assert "Unknown name 'de'" in refused.stderr.decode("ascii")


def test_a_closed_pipe_is_silent():
    with subprocess.Popen(
        [*EXACTODDS, "odds", "500d6", "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as child:
        child.stdout.read(10)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@posix
def test_closed_streams(tmp_path):
    def shell(rest):
        line = f"{shlex.join(EXACTODDS)} odds {rest}"
        return subprocess.run(line, shell=True, capture_output=True, text=True, check=False)

    closed = shell("2d6 >&-")
    assert (closed.returncode, closed.stderr[:33]) == (1, "Error: Standard output is closed.")
    assert shell(f"2d6 -o {shlex.quote(str(tmp_path / 'out.txt'))} >&- 2>&-").returncode == 0
    assert shell("2d6 2>&-").stdout == (tmp_path / "out.txt").read_text("utf-8")
    assert shell("2d 2>&-").returncode == 2


@pytest.mark.parametrize(("suffix", "status"), [("pdf", 2), ("png", 2), ("svg", 0), ("html", 0)])
def test_without_typst(tmp_path, suffix, status):
    program = "import sys; sys.modules['typst'] = None; import exactodds.__main__ as m; m.main()"
    command = [sys.executable, "-c", program, "odds", "d6", "-o", tmp_path / f"out.{suffix}"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, "Use HTML or SVG" in ended.stderr) == (status, status == 2)


def on_a_terminal(*arguments, until=None, **env):
    import pty

    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    with subprocess.Popen(
        [*EXACTODDS, *map(str, arguments)], stdout=theirs, stderr=theirs, env=env
    ) as child:
        os.close(theirs)
        seen = b""
        try:
            while chunk := os.read(ours, 4096):
                seen += chunk
                if until and until in seen:
                    child.send_signal(signal.SIGINT)
                    until = None
        except OSError:
            pass
    os.close(ours)
    return seen, child.returncode


@posix
def test_colour_only_where_it_is_wanted():
    assert b"\x1b[1m" in on_a_terminal("odds", "d6")[0]
    assert b"\x1b" not in on_a_terminal("odds", "d6", NO_COLOR="1")[0]
    assert b"\x1b" not in process("odds", "d6").stdout


@posix
def test_long_work_shows_progress_and_stops_on_ctrl_c():
    seen, status = on_a_terminal("odds", "3d6", "--simulate", 2_000_000, until=b"Rolling")
    assert status == -signal.SIGINT
    assert b"Traceback" not in seen


@posix
def test_ctrl_c_while_writing_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")
    with subprocess.Popen(
        [*EXACTODDS, "odds", "8000d6", "-o", path], stderr=subprocess.PIPE
    ) as child:
        while len(list(tmp_path.iterdir())) < 2 and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert (child.stderr.read(), child.wait()) == (b"", 130)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.json", "old")]


@pytest.mark.parametrize("command", ["", *(name for name in COMMANDS if name != "tables")])
def test_the_examples_in_the_help_run(run, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = run.text(*command.split(), "--help").replace("\\\n", "")
    examples = re.findall(r"^ +exactodds (.*)$", text, re.MULTILINE)
    assert examples
    for example in examples:
        run.text(*shlex.split(example))


def test_arguments_as_people_type_them(run):
    assert run.json("odds", "-d6", "+", "7")["mean"] == "7/2"
    assert run.json("swap", "3", "black")["best"] == ["keep"]
    assert "Did you mean 'odds'" in run.refusal("odd", "3d6")
    assert "--game heroquest or x-wing" in run.refusal("odds", "3 attack")
    assert "(n)d6" in run.refusal("odds", "nd6")


@pytest.mark.parametrize(
    "typed", ["3d6", "3D6 --depth 2", "-d6 + 14", "/r 3d6 # stats", "10 (3d6)", "'3d6'", "3w6"]
)
def test_a_roll_alone_means_odds(run, typed):
    assert run.json(*typed.split())["mean"] == "21/2"


@pytest.mark.parametrize("word", ["odd", "odds3d6", "dodge", "swop"])
def test_a_misspelt_command_is_no_roll(run, word):
    assert "Unknown command" in run.refusal(word, "3d6")


@pytest.mark.parametrize(
    "line",
    [
        "odds 'd6! + 1'",
        "odds '(n)d6' --set 'n=2'",
        "odds '2 red + 1 black' --game armageddon-war --of 'hits + 1'",
        "compare 'great axe: d12 + 1' 'd6!' '2d6' --goal 'result == 10'",
        "compare 2d6 d12 --goal='result == 10'",
        "swap '3 black' --goal 'hits * 2'",
        f"react {' '.join(map(str, ATTACK))} --wounds 3 --goal 'alive - taken'",
    ],
)
def test_single_quotes_as_cmd_exe_passes_them_on(run, line):
    assert run.json(*line.split()) == run.json(*shlex.split(line))
