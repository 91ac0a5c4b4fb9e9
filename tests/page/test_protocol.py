"""The questions of web/src/protocol.ts match the engine's requests."""

import re

import pytest

from exactodds.page.requests import ATTACKER, FLAGS, FORMS
from exactodds.page.terms import LABELS
from exactodds.questions.comparisons import CompareRequest
from exactodds.questions.react import ReactRequest
from tests.oracle import ROOT

PROTOCOL = re.sub(r"/\*\*.*?\*/", "", (ROOT / "web/src/protocol.ts").read_text("utf-8"))
# The keys that stand for several fields of a request.
SPREAD = {"odds": {"rolls"}, "react": {"attackers", "flags"}}
# Every other key is a string.
TYPES = {
    "game": "GameSource",
    "settings": "Settings",
    "profile": "(StoredFile | string)[]",
    "sides": "string[]",
    "health": "string[]",
    "together": "boolean",
    "rolled": "string[]",
    "next": "string[]",
    "vary": "string[]",
    "want": "string[]",
    "rosters": '(StoredFile | "example")[]',
}


def declared(opening):
    return PROTOCOL.split(opening)[1].split("\n\n")[0]


def members(body):
    return {key: kind.strip() for key, kind in re.findall(r"(\w+)\??: ([^;}]+)", body)}


def names(kind):
    return set(kind.__struct_fields__)


QUESTIONS = {
    members(body)["ask"].strip('"'): members(body)
    for body in re.findall(r"\{(.*?)\}", declared("type Question ="), re.DOTALL)
}


def test_both_sides_have_the_same_questions():
    assert QUESTIONS.keys() == FORMS.keys()


@pytest.mark.parametrize("ask", FORMS)
def test_each_key_fills_a_field_of_the_request(ask):
    kind, keys = FORMS[ask]
    own = {k: v for k, v in QUESTIONS[ask].items() if k not in {"ask", *SPREAD.get(ask, ())}}
    assert own == {key: TYPES.get(key, "string") for key in keys}
    assert set(keys.values()) <= names(kind) & LABELS.keys()


def test_several_rolls_take_the_keys_of_one():
    assert set(FORMS["odds"].fields.values()) <= names(CompareRequest)


def test_react_has_a_key_for_every_field():
    assert members(declared("interface Attacker")) == dict.fromkeys(ATTACKER, "string")
    assert set(re.findall(r'"(\w+)"', declared("type ReactFlag ="))) == set(FLAGS)
    assert {*ATTACKER.values(), *FLAGS, "roster"} == names(ReactRequest) <= LABELS.keys()
