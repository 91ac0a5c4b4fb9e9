import re
import subprocess
import sys
from fractions import Fraction as F

import pytest

import exactodds as eo
from exactodds.games.file.loading import built_in_names, load
from exactodds.games.measure import Measure
from exactodds.games.setup import set_up
from tests.oracle import SKIRMISH, cases, chances, enumerated

GENESYS, X_WING, HEROQUEST, MEMOIR = (game["dice"] for game in cases("symbol-dice"))
REAL_BLACK = (
    '[dice.black]\nfaces = ["2 strikes", "Strike Shield", "strike", "strike", "blank", "-"]\n'
)
EXTENDS = 'extends = "armageddon-war"\n'


def count(symbol, faces):
    return sum(int(n or 1) for face in faces for n in re.findall(rf"(?:(\d) )?\b{symbol}\b", face))


def test_genesys_is_enumeration():
    def net(*faces):
        good = count("success", faces) + count("triumph", faces)
        passes = good > count("failure", faces) + count("despair", faces)
        return passes and count("advantage", faces) > count("threat", faces)

    for dice in (
        ["proficiency", "boost", "challenge"],
        ["ability", "difficulty", "setback", "force"],
    ):
        roll = eo.odds(" + ".join(dice), game="genesys", of="passes and net_advantage >= 1")
        assert chances(roll) == enumerated(net, *(GENESYS[die] for die in dice))


def test_only_what_the_query_needs_is_convolved():
    game = load("genesys")
    assert len(Measure(set_up(game, {}).goal("passes").node, game.symbols).forms) == 1


def test_x_wing_heroquest_and_memoir_are_enumeration():
    def critical(a, b, c):
        evades = c in ("evade", "focus")
        return max(0, [a, b].count("crit") - max(0, evades - [a, b].count("hit")))

    roll = eo.odds(
        "2 attack + 1 defence", game="X-Wing", of="critical_damage", settings={"defender_focus": 1}
    )
    assert chances(roll) == enumerated(
        critical, X_WING["attack"], X_WING["attack"], X_WING["defence"]
    )
    for side, shield in (("hero", "white_shield"), ("monster", "black_shield")):
        damage = enumerated(
            lambda a, b, c, s=shield: max(0, [a, b].count("skull") - (c == s)),
            *[HEROQUEST["combat"]] * 3,
        )
        assert chances(eo.odds(f"2 attack + 1 {side}", game="heroquest")) == damage
    hits = enumerated(lambda *d: d.count("armor") + d.count("grenade"), *[MEMOIR["battle"]] * 3)
    assert chances(eo.odds("3 battle", game="memoir '44", of="armor_hits")) == hits


def test_a_corrected_die_carries_over_and_the_note_goes(run, game_file):
    path = game_file(EXTENDS + REAL_BLACK)
    assert eo.odds("1 suppression", game=path, of="strike").mean() == F(4, 6)
    assert "placeholder" not in run.text("swap", "3 black", "--game", path)
    assert "placeholder faces for red;" in run.text("swap", "1 red + 1 black", "--game", path)
    assert "placeholder" in run.text("odds", "3 black", "--game", "armageddon-war", "--of", "hits")
    assert "strike shield?" in run.text("games", "show", "armageddon-war")


def test_open_faces_are_a_draft_unless_a_built_in_game_lacks_them(game_file):
    own = """[dice.flame]
        replaces = "black"
        placeholder = ["strike", "blank"]
        could_be = ["strike", "blank"]"""
    dice = load(game_file(EXTENDS + own)).dice
    drafts = [dice[name].unknown.is_draft for name in ("flame", "black", "suppression")]
    assert drafts == [True, False, False]


def test_a_built_in_game_loads_without_what_reads_or_writes_a_users_file():
    code = "import sys, exactodds; exactodds.load_game('x-wing'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "exactodds.games.file.loading" in loaded
    assert not {"charset_normalizer", "tomlkit", "exactodds.games.file.template"} & set(loaded)


def test_a_scenario_overrides_through_a_chain_of_files(game_file):
    game_file(EXTENDS + REAL_BLACK, "mine.toml")
    path = game_file(
        'extends = "mine.toml"\n[settings]\nstrikes_per_hit = 2\n'
        '[results]\nhits = "ceil(strike / strikes_per_hit)"'
    )
    assert eo.odds("1 black", game=path, of="hits").mean() == F(4, 6)
    with pytest.raises(eo.ExactOddsError, match="1 to 3"):
        eo.swap("1 black", game=path, settings={"strikes_per_hit": 4})


@pytest.mark.parametrize("name", built_in_names())
def test_a_new_file_changes_nothing_until_edited_and_loads_with_every_line_on(run, tmp_path, name):
    path = tmp_path / "mine.toml"
    run.text("games", "new", path, "--from", name)
    assert load(path).dice == load(name).dice
    path.write_text(re.sub(r"(?m)^# ", "", path.read_text()))
    dice = dict(load(path).dice)
    for die in load(name).dice.values():
        assert dice.pop(die.name).known == die.faces
    assert list(dice) in ([], [f"special_{die.replaces}" for die in dice.values()][:1])
    assert not any(die.unknown for die in load(path).dice.values())


def test_a_new_file_never_overwrites_unasked(run, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("precious")
    assert "--force" in run.refusal("games", "new", path)
    assert path.read_text() == "precious"
    run.text("games", "new", path, "--force")
    assert "cannot extend itself" in run.refusal("games", "new", path, "--from", path, "--force")
    (tmp_path / "deeper").mkdir()
    run.text("games", "new", tmp_path / "deeper" / "next.toml", "--from", path)
    assert load(tmp_path / "deeper" / "next.toml").name == "Armageddon War"


def test_a_result_with_dice_is_rolled_once(game_file):
    path = game_file(SKIRMISH + 'damage = "(hits)d2"\ndouble = "damage + damage"')
    assert chances(eo.odds("1 shock", game=path, of="double")) == {
        0: F(1, 2),
        2: F(1, 4),
        4: F(1, 4),
    }


def test_names_with_accents_and_plurals(game_file):
    path = game_file(
        'symbols = ["Épée", "hit", "hits"]\n[dice."Dé"]\nfaces = ["2 épées", "2 hits", "hit"]'
    )
    assert [eo.odds("3 DÉS", game=path, of=of).mean() for of in ("epee", "hit", "hits")] == [
        2,
        1,
        2,
    ]
    with pytest.raises(eo.ExactOddsError, match="of= with any of: épée, hit, hits"):
        eo.odds("1 dé", game=path)


CLEAN = "format = 1\n" + SKIRMISH.replace("Skirmish", "Mêlée")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        re.sub(r'"(.*?)"', r"“\1”", CLEAN).encode(),
        CLEAN.upper().replace("MÊLÉE", "Mêlée").encode(),
    ],
    ids=["bom", "utf-16", "no mark", "cp1252", "crlf", "curly", "capitals"],
)
def test_a_file_as_notepad_saves_it(run, tmp_path, data):
    (tmp_path / "a.toml").write_bytes(CLEAN.encode())
    (tmp_path / "b.toml").write_bytes(data)
    first, second = (
        run.json("swap", "2 plain", "--game", tmp_path / name) for name in ("a.toml", "b.toml")
    )
    assert first["options"] == second["options"]
    assert load(tmp_path / "b.toml").name == "Mêlée"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SKIRMISH.replace("symbols", "symbls"), "Unknown key 'symbls'. Did you mean 'symbols'"),
        (SKIRMISH.replace("effect", "efect"), "dice.shock: Unknown key 'efect'"),
        (SKIRMISH.replace('"2 strike"', '"2 strik"'), "dice.plain: faces: Unknown symbol 'strik'"),
        (SKIRMISH.replace('"2 strike"', '"strike 2"'), "count below a million before its symbol"),
        (SKIRMISH.replace('"2 strike"', "2"), "dice.plain: faces, item 1: expected text in quotes"),
        (
            SKIRMISH.replace("// armour", "// armoir"),
            "results.hits: Unknown symbol, setting or result 'armoir'",
        ),
        (SKIRMISH.replace("// armour", "// hits"), "defined by each other"),
        (SKIRMISH.replace("armour = 1", "stun = 1"), "'stun' is already in symbols"),
        (SKIRMISH.replace("armour = 1", "max = 1"), "The notation uses that word"),
        (SKIRMISH.replace("armour = 1", "d6 = 1"), "starts like a die"),
        (
            SKIRMISH.replace("armour = 1", 'armour = "one"'),
            "settings.armour: default: expected a whole number",
        ),
        (SKIRMISH.replace("armour = 1", "armour = nan"), "ordinary number"),
        (SKIRMISH.replace('= "plain"', '= "plan"'), "Did you mean 'plain'"),
        (SKIRMISH.replace('"Skirmish"', "Skirmish"), "not valid TOML"),
        (SKIRMISH + 'goal = "stun"', "'goal' belongs above the first"),
        (EXTENDS + REAL_BLACK.replace(', "-"', ""), "6 sides, but 5 faces"),
        (EXTENDS + REAL_BLACK.replace("2 strikes", "strike"), "list this die's own faces"),
        (EXTENDS + REAL_BLACK.replace("dice.black", "dice.blak"), "Did you mean 'black'"),
        (EXTENDS + REAL_BLACK.split("\n")[1], "under the heading of a die"),
        (EXTENDS + "units = 2", "under the heading [settings]"),
        (EXTENDS + REAL_BLACK + "faces = []", "has a #, remove it"),
        ('extends = "game.toml"', "in a loop"),
        ('extends = "gone.toml"', "There is no game file"),
        ("", "needs symbols and dice"),
    ],
)
def test_an_error_names_the_file_and_the_entry(run, game_file, text, message):
    error = run.refusal("games", "show", game_file(text))
    assert message in error
    assert "game.toml: " in error


@pytest.mark.parametrize(
    ("text", "message"),
    [("format = 4\nnew_key = 1", "Upgrade exactodds"), (SKIRMISH, "format = 3")],
)
def test_the_format_is_checked_first(run, tmp_path, text, message):
    (tmp_path / "game.toml").write_text(text)
    assert message in run.refusal("games", "show", tmp_path / "game.toml")


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"attacks": -1}, "settings.attacks"),
        ({"attacks": "many"}, "settings.attacks"),
        ({"attacks": "n"}, "settings.attacks"),
        ([3], "settings"),
    ],
)
def test_a_refused_setting_names_its_field(settings, field):
    with pytest.raises(eo.ExactOddsError) as caught:
        set_up(load("warhammer-40k"), settings)
    assert caught.value.field == field
