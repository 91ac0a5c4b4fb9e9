"""The tree of an AnyDice program, the errors for text that has none, and telling it from a roll."""

from contextlib import suppress
from random import Random

import pytest

import exactodds as eo
from exactodds.anydice import syntax
from exactodds.anydice.parser import error_at, parse
from exactodds.anydice.recognising import looks_like_a_program
from exactodds.errors import TooLargeError
from exactodds.notation import parser as notation

PIECES = "output OUTPUT X d6 2d6 3 + - ( ) { } , if IF else AND OR of # ! loop over set"


def bracketed(node):
    match node:
        case syntax.Number(value=text) | syntax.Variable(name=text):
            return str(text)
        case syntax.Unary():
            return f"({node.operator}{bracketed(node.operand)})"
        case syntax.Binary():
            return f"({bracketed(node.left)}{node.operator}{bracketed(node.right)})"
        case syntax.Dice():
            return f"({bracketed(node.count)}d{bracketed(node.faces)})"
        case syntax.Member():
            return "/".join(map(bracketed, (node.first, node.last, node.repeats)))
        case syntax.Sequence():
            return "{" + ",".join(map(bracketed, node.members)) + "}"
        case syntax.Call():
            return f"[{' '.join(node.signature)}:{','.join(map(bracketed, node.arguments))}]"
    return ""


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("1 | 2 & 3 | 4", "(((1|2)&3)|4)"),
        ("1 & 2 < 3 + 4 * 5 ^ 6 @ 7 d 8", "(1&(2<(3+(4*(5^(6@(7d8)))))))"),
        ("1 d 2 @ 3 ^ 4 / 5 - 6 != 7 | 8", "(((((((1d2)@3)^4)/5)-6)!=7)|8)"),
        ("-2^2", "((-2)^2)"),
        ("2^3^2", "((2^3)^2)"),
        ("#3d6", "((#3)d6)"),
        ("!d6d4", "((!(d6))d4)"),
        ("2dd6", "(2d(d6))"),
        ("NdX_Y", "(NdX_Y)"),
        ("{1, 2..4, 5:2, 1..2:3,}", "{1//,2/4/,5//2,1/2/3}"),
        ("[dmg d6 to A B if]", "[dmg ? to ? ? if:(d6),A,B]"),
        ("[add 3 d6 -1]", "[add ?:((3d6)-1)]"),
        ("\ufeff2\xa0×\u200bd6 − 1 ≥ 3\r\n\\ a\r\nnote \\", "(((2*(d6))-1)>=3)"),
    ],
)
def test_values(text, tree):
    assert bracketed(parse(f"output {text}").statements[0].value) == tree


def test_a_keyword_needs_no_space_after_it():
    (choice,) = parse("if1{}elseif2{outputd6}").statements
    assert bracketed(choice.branches[1].body[0].value) == "(d6)"


def test_statements():
    text = """function: f A:n B:d C D:? { if A { result: 1 } else if B { } else { X: 2 } }
    set "position order" to "lowest first" loop N over 3 { output N }"""
    function, setting, loop = parse(text).statements
    assert function.signature == ("f", "?", "?", "?", "?")
    assert [each.type for each in function.parameters] == ["n", "d", None, None]
    assert [len(branch.body) for branch in function.body[0].branches] == [1, 0]
    assert function.body[0].otherwise[0].position == text.index("X")
    assert (setting.setting, setting.value) == ("position order", "lowest first")
    assert (loop.name, loop.body[0].name) == ("N", None)


@pytest.mark.parametrize(
    ("written", "pieces"),
    [
        ("“a − b”", ("a − b",)),
        ('"a “b” \\ [c]"', ("a “b” \\ [c]",)),
        ('"d[N]!"', ("d", syntax.Variable(18, "N"), "!")),
        ('""', ()),
    ],
)
def test_a_name_stays_text(written, pieces):
    assert parse(f"output 1 named {written}").statements[0].name == pieces


# The § marks where the caret belongs.
@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        ("§2d4 + 1", "output 2d4 + 1"),
        ("output 1\r\n§2d4", "'output' is missing"),
        ("output (§highest 1 of 2d4)", "square brackets"),
        ("output §max(1, 2)", "square brackets"),
        ("§bonus: 3", "Write BONUS"),
        ("§Bonus: 3", "Write BONUS"),
        ("output d4 + §bonus", "Write BONUS"),
        ("loop §n over {1} {}", "Write N"),
        ("§X1: 3", "no digits"),
        ("X §= 3", "colon"),
        ("X: 1\n§X + 1", "variable alone"),
        ("§Output d4", "Write output"),
        ("§OUTPUT 2d4", "Write output"),
        ("output 3§D4", "small letter"),
        ("if 1 §== 1 {}", "Write ="),
        ("if 1 §output 1", "{ is missing"),
        ("loop N §in {1} {}", "'over' is missing"),
        ("function: f X:§x {}", "n, s or d"),
        ("function: f X { §return X }", "result:"),
        ("output 2 * §(d4\n", "Add its )"),
        ("output §[f 2d4\noutput 1", "Add its ]"),
        ("output [f §(2d4]", "Add its )"),
        ("output d4§)", "closes nothing"),
        ("output d4 §+\n", "value is missing"),
        ("A: d4 §+\nB: 2", "value is missing"),
        ("output 1d4 §1d8", "no operator"),
        ("output d4§, d8", "braces"),
        ("output d4 + 0§.5", "whole numbers"),
        ("output 4d4§kh3", "[highest 3 of 4d6]"),
        ("output d4§!", "[explode d6]"),
        ('output d4 §"a"', "'named' is missing"),
        ('output 1 named §"a\noutput 2 named "b"', "never closed"),
        ("§\\ a\noutput 1\n\\ b \\\noutput 2", "not closed"),
        ("§// a note", "backslashes"),
        ("output §" + "9" * 1001, "1,000 digits"),
        ("output 1 §\x1b", "'?' cannot come here"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_an_error_gives_the_place_and_the_fix(marked, advice):
    before = marked[: marked.index("§")].split("\n")
    with pytest.raises(eo.ExactOddsError) as caught:
        parse(marked.replace("§", ""))
    assert caught.value.cause.startswith(f"Line {len(before)}, column {len(before[-1]) + 1}: ")
    assert advice in caught.value.message
    assert caught.value.field == "program"


def test_the_caret_is_under_the_fault_of_a_long_line():
    text = "first\n\t" + "a" * 500 + "X" + "b" * 500
    line, caret = error_at(text, text.index("X"), "Wrong.").pointer.split("\n")
    assert line.index("X") == caret.index("^")
    assert len(line) <= 81


@pytest.mark.parametrize(
    "text",
    [
        "output " + "-" * 20_000 + "1",
        "output 1" + "+1" * 300,
        "output " + "{" * 5000 + "}" * 5000,
        "if 1 {" * 5000 + "}" * 5000,
        "output 1 " * 30_000,
    ],
    ids=["signs", "sum", "braces", "blocks", "length"],
)
def test_what_is_too_deep_or_long_is_refused(text):
    with pytest.raises(TooLargeError, match="limit"):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "output 3d6",
        "Output d20",
        "output [count {5, 6} in 3d6]",
        "function: f { if 1 {} result: 1 } loop N over 2 { output -N }",
        "output [highest 3 of 4d6",
        'output -d6 named "a: b"',
        "\\ a note \\ output {1:2}",
        "X: d6 output X",
        "X: d6\noutput X +",
        "function: f { result: 1 }",
        "loop N over {1..3} { output N }",
        'set "explode depth" to 3',
    ],
)
def test_a_program_is_recognised(text):
    assert looks_like_a_program(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "output",
        "output2",
        "output - d6",
        "output [fire]",
        "output [2nd hit] + d6",
        "output IF d2 == 1 ELSE 0",
        "output # 3d6",
        "d6 # output 3d6",
        "X: 3d6",
        "X: d6 [most output 3]",
        "output 1: 3d6",
        "function: {d6, d8}kh1",
    ],
)
def test_a_roll_is_not_claimed(text):
    assert not looks_like_a_program(text)


def test_no_text_that_parses_as_a_roll_is_claimed():
    pieces = PIECES.split()
    random, rolls = Random(0), 0
    for _ in range(3000):
        text = random.choice([" ", "\n", ""]).join(["output", *random.choices(pieces, k=2)])
        with suppress(eo.ExactOddsError):
            notation.parse(text)
            rolls += 1
            assert not looks_like_a_program(text), text
    assert rolls > 50
