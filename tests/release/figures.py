"""The figures of a command or a library call, without its sentences.

`python -m tests.release.figures` records those that are not yet in cases/released.jsonl.
"""

import hashlib
import json
import shlex
from collections.abc import Mapping
from fractions import Fraction

import sympy
from click.testing import CliRunner

import exactodds as eo
from exactodds.cli.main import exactodds
from tests.oracle import ROOT
from tests.release.questions import CALLS, COMMANDS

CASES = ROOT / "tests" / "cases"
RECORD = CASES / "released.jsonl"

SENTENCES = {"summary", "notes", "reading", "plan", "latex", "sources", "results"}
SENTENCES |= {"action", "afterwards", "title"}
FORMULAS = {"formula", "variance", "generating_function", "for_any_target"}
FORMULAS |= {"score", "difference", "break_even"}
MEMBERS = [
    "name",
    "score",
    "distribution",
    "options",
    "best",
    "margin",
    "dominant",
    "leads",
    "cutoff",
    "break_even",
    "certain",
    "break_even_range",
    "advice",
    "ranges",
    "proved",
    "valid_from",
    "start",
    "stop",
    "step",
    "end",
    "mean_rounds",
]


def recorded():
    lines = RECORD.read_text("utf-8").splitlines() if RECORD.exists() else []
    return dict(map(json.loads, lines))


def figures(question):
    if question in CALLS:
        names = {name: getattr(eo, name) for name in eo.__all__}
        return _of_result(eval(question, {**names, "F": Fraction}))
    files = {f"FORMAT_{n}": str(CASES / f"format-{n}.toml") for n in (1, 2, 3)}
    files |= {f"extending/{path.stem}": str(path) for path in CASES.glob("extending/*.toml")}
    words = [files.get(word, word) for word in shlex.split(question)]
    place = 2 if words[:2] == ["games", "show"] else 1
    result = CliRunner().invoke(exactodds, [*words[:place], "--format", "json", *words[place:]])
    assert result.exit_code == 0, result.stderr
    return _of_document(json.loads(result.stdout))


def _values(formula):
    """A formula may be rewritten, so what is held is its value at a few points."""
    points = [{"n": n, "k": 3 * n, "x": sympy.Rational(1, 2)} for n in (7, 8)]
    return [str(sympy.expand(sympy.sympify(formula).subs(at).doit())) for at in points]


def _short(text):
    return text if len(text) < 300 else hashlib.sha256(text.encode()).hexdigest()[:20]


def _of_document(value, key=""):
    if key == "outcomes":
        return _short(
            " ".join(
                f"{o['value']}{'+' if 'or_more' in o else ''}:{o['probability']}" for o in value
            )
        )
    if isinstance(value, dict):
        return {k: _of_document(v, k) for k, v in value.items() if k not in SENTENCES}
    if isinstance(value, list):
        return [_of_document(item) for item in value]
    if key in FORMULAS and isinstance(value, str) and {"n", "x"} & set(value):
        return _values(value)
    return value


def _of_result(value):
    if isinstance(value, eo.Distribution):
        if "without end" in repr(value):
            return [str(value.mean()), str(value.variance()), _of_result(value.capped(20))]
        chances = [f"{v!r}:{Fraction(w, value.total)}" for v, w in value.weights.items()]
        return _short(" ".join(chances))
    if isinstance(value, sympy.Expr):
        return _values(value)
    if isinstance(value, Mapping):
        return {key: _of_result(item) for key, item in value.items()}
    if members := [name for name in MEMBERS if hasattr(value, name)]:
        return {name: _of_result(getattr(value, name)) for name in members}
    if isinstance(value, tuple):
        return [_of_result(item) for item in value]
    return str(value) if isinstance(value, Fraction) else value


if __name__ == "__main__":
    known = recorded()
    with RECORD.open("a", encoding="utf-8") as record:
        for question in [*COMMANDS, *CALLS]:
            if question not in known:
                print(json.dumps([question, figures(question)], separators=(",", ":")), file=record)
