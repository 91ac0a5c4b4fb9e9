"""What has been released. Add to surface.json and cases/format-*.toml; never take away."""

import inspect
import json
import re
from fractions import Fraction as F
from functools import cache
from itertools import combinations, product
from statistics import mean

import click
import pytest

import exactodds as eo
from exactodds.cli.main import COMMANDS, exactodds
from exactodds.games.file import loading, schema, step_entries
from tests.oracle import ATTACK, ROOT

SURFACE = json.loads((ROOT / "tests" / "surface.json").read_text())
FORMAT_1 = ROOT / "tests" / "cases" / "format-1.toml"
FORMAT_2 = ROOT / "tests" / "cases" / "format-2.toml"
FORMAT_3 = ROOT / "tests" / "cases" / "format-3.toml"


def arguments(function):
    def written(parameter):
        bare = parameter.replace(annotation=parameter.empty)
        return f"*, {bare}" if bare.kind == bare.KEYWORD_ONLY else str(bare)

    return [written(each) for each in inspect.signature(function).parameters.values()]


def library():
    found = {name: getattr(eo, name) for name in eo.__all__}
    members = inspect.getmembers(eo.Distribution)
    found |= {f"Distribution.{k}": v for k, v in members if k[0] != "_"}
    return {
        name: arguments(each) if inspect.isfunction(each) else None for name, each in found.items()
    }


def flags():
    commands = {name: exactodds.get_command(click.Context(exactodds), name) for name in COMMANDS}
    commands |= {f"games {name}": each for name, each in commands["games"].commands.items()}
    return {
        name: [flag for p in each.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-"]
        for name, each in commands.items()
    }


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix)}
    by_users_names = ("settings.", "results.", "at.", "figures.", "values.")
    if isinstance(value, dict) and not prefix.endswith(by_users_names):
        return {
            key
            for name, item in value.items()
            for key in (prefix + name, *keys(item, f"{prefix}{name}."))
        }
    return set()


def game_keys():
    return {
        kind.__name__: list(kind.__struct_encode_fields__)
        for kind in (
            schema.GameEntry,
            schema.DieEntry,
            schema.DeckEntry,
            schema.SettingEntry,
            schema.CountEntry,
            schema.ShownEntry,
            schema.Change,
            step_entries.StepEntry,
        )
    }


def test_the_library_the_flags_and_the_game_keys_are_as_pinned():
    assert library() == SURFACE["library"]
    assert flags() == SURFACE["flags"]
    assert game_keys() == SURFACE["game files"]


def built_in_games():
    games = {name: loading.load(name) for name in loading.built_in_names()}
    return {name: sorted(game.own_names | set(game.settings)) for name, game in games.items()}


def test_the_built_in_games_have_the_names_that_were_released():
    """A user's file may already hold a new name, so before pinning one, see games/migrating.py."""
    assert built_in_games() == {game: names.split() for game, names in SURFACE["games"].items()}


def test_the_json_keys_are_as_pinned(run):
    for command, pinned in SURFACE["json"].items():
        arguments = [
            each for word in command.split() for each in (ATTACK if word == "ATTACK" else [word])
        ]
        assert sorted(keys(run.json(*arguments))) == pinned.split(), command


def results_and_members():
    verdict = "goal options scores best margin dominant"
    ranged = eo.swap("n red")
    return [
        (eo.compare(["d6", "d8"]), f"{verdict} leads cutoff"),
        (eo.compare(["d6", "d8"]).options[0], "name score distribution"),
        (eo.compare(["d6", "d8"]).leads[0], "start stop best"),
        (eo.swap("1 red"), f"{verdict} break_even break_even_range certain advice"),
        (eo.react(attacks=1, strength=1, toughness=1, damage="1/2"), f"{verdict} advice"),
        (
            ranged,
            "goal ranges best_at best proved checked_to valid_from options break_even certain",
        ),
        (eo.layouts("1 green")[0], "faces gain scores best advice margin break_even"),
        (eo.load_game("armageddon-war"), "name symbols results settings dice decks decks_with"),
        (ranged.ranges[0], "start stop step best"),
        (ranged.options[0], "name score difference"),
        (
            eo.formula("(n)d6"),
            "expression variance generating_function for_any_target text latex at valid_from",
        ),
        (
            eo.play("d6", rerolls=1, rolled=[1]),
            "goal score outcomes best advice options scores margin",
        ),
        (eo.rounds(0, lambda _: 1, most=1), "end mean_rounds"),
    ]


def results_on_their_own_pages():
    tuning, outputs = (
        eo.tune("d(n)", vary="n=2,4", want="result: 2"),
        eo.anydice("output [explode d2]"),
    )
    return [
        (eo.fight("d2", 2), "wins neither both_fall mean_rounds rounds longer health_left"),
        (tuning, "candidates best"),
        (tuning.best, "values faces figures miss"),
        (outputs[0], "name distribution cuts"),
        (outputs[0].cuts[0], "depth value chance endless"),
        (eo.deck([1, 2]), "draw deal"),
    ]


@pytest.mark.filterwarnings("ignore:The explode depth")
def test_the_results_have_their_documented_members():
    for result, members in [*results_and_members(), *results_on_their_own_pages()]:
        assert set(members.split()) <= set(dir(result))
        assert isinstance(hash(result), int)


def names_in_code(markdown):
    """The whole names and flags in a page's code spans. An example does not explain a name."""
    prose = re.sub(r"(?ms)^```.*?^```", "", markdown)
    spans = " ".join(re.findall(r"`([^`]+)`", prose))
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*|\w+", spans))


def missing(names, page, heading=None):
    text = (ROOT / "docs" / page).read_text("utf-8")
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return set(names) - names_in_code(text)


def test_only_a_whole_name_in_a_code_span_counts():
    page = "d and `die(on)`, `--no-dodge`\n```pycon\n>>> keep\n```\n`at_least`"
    assert names_in_code(page) == {"die", "on", "--no-dodge", "at_least"}


def test_the_library_page_names_everything_public():
    names = [name.split(".")[-1] for name in SURFACE["library"]]
    names += [name for _, members in results_and_members() for name in members.split()]
    assert missing(names, "library.md") == set()


def test_the_manual_names_every_flag():
    gaps = set()
    for command, flags in SURFACE["flags"].items():
        absent = missing(flags, "commands.md")
        if command in ("react", "matchups"):
            absent = missing(missing(absent, "warcry.md"), "warcry-lists.md")
        if command.startswith("games"):
            absent = missing(absent, "game-files.md")
        gaps |= absent
    assert gaps == set()


def test_the_pages_on_game_files_name_every_key():
    for kind, names in SURFACE["game files"].items():
        assert missing(names, "steps.md" if kind == "StepEntry" else "game-files.md") == set()


def test_the_section_on_json_names_every_key():
    # The keys of match-ups are given there as the columns of their CSV.
    listed = [each for command, each in SURFACE["json"].items() if "matchups" not in command]
    names = [key.split(".")[-1] for each in listed for key in each.split()]
    assert missing(names, "commands.md", "JSON") == set()


def test_a_format_1_file_loads_whole(game_file):
    verdict = eo.swap("1 ram", game=FORMAT_1)
    assert verdict.scores == {"keep": F(1, 4), "torch": F(1, 8)}
    assert (verdict.break_even, verdict.certain) == ({"torch": 2}, True)
    assert "costs 1/4 of a breach" in eo.render(verdict)
    extended = game_file(f"extends = {json.dumps(str(FORMAT_1))}\n[settings]\nwind = 2")
    assert eo.swap("1 ram", game=extended).best == ("torch",)


def sortie_by_hand():
    """The mean damage of 2 blades against 2 guards in format-2.toml, worked from the last step."""
    blade = ["hit", "crit", "surge", "blank"]

    def orders(hit, crit, block):
        draws = [sum(cards) for cards in combinations([1, 0, 0], 2)] if hit <= block else [0]
        return mean(F(crit + max(0, hit + drawn - block)) for drawn in draws)

    def surges(left, hit, crit):
        if not left:
            return mean(orders(hit, crit, max(guards)) for guards in product([0, 1], repeat=2))
        gamble = mean(surges(left - 1, hit + gain, crit) for gain in (0, 0, 0, 3))
        return max(surges(left - 1, hit + 1, crit), gamble)

    def focus(faces):
        hit, crit, surge, blank = map(faces.count, blade)
        return max(surges(surge, hit + turned, crit) for turned in range(min(blank, 1) + 1))

    def explode(faces):
        return mean(focus(faces + more) for more in product(blade, repeat=faces.count("crit")))

    def steady(faces):
        return mean(map(explode, product(*(blade if f == "blank" else [f] for f in faces))))

    return mean(map(steady, product(blade, repeat=2)))


FORMAT_3_STEP_KEYS = {"until", "so_that", "reset", "dice_stay"}


def test_a_format_2_file_loads_whole():
    assert eo.odds("2 blade + 2 guard", game=FORMAT_2).mean() == sortie_by_hand()
    text = re.sub("#.*", "", FORMAT_2.read_text("utf-8"))
    keys = {*SURFACE["game files"]["StepEntry"], "outcomes"} - FORMAT_3_STEP_KEYS
    assert set(re.findall(r"\w+", text)) >= keys


def wall_left_by_hand(volleys, powers):
    """The mean wall that best play leaves in format-3.toml, worked from the last volley."""
    shot = [2, 1, -1]

    @cache
    def before(wall, left):
        if not (wall and left):
            return F(wall)

        def landed(a, b):
            hits = [max(0, hit) for hit in (a, b, a + b) if hit <= 3]
            return min(mean(before(max(0, wall - h * p), left - 1) for p in powers) for h in hits)

        def rerolled(other):
            """One die is thrown again, and then only the other may be."""
            return mean(min(landed(a, other), mean(landed(a, b) for b in shot)) for a in shot)

        return mean(min(landed(a, b), rerolled(a), rerolled(b)) for a, b in product(shot, shot))

    return before(7, volleys)


def test_a_format_3_file_loads_whole():
    assert eo.odds(game=FORMAT_3).mean() == F(3, 4) - wall_left_by_hand(2, [1, 2])
    assert eo.odds("ram then ram", game=FORMAT_3, of="wall").mean() == wall_left_by_hand(2, [1])
    text = re.sub("#.*", "", FORMAT_3.read_text("utf-8"))
    keys = "fallback_goal profiles carry reroll_once needs roll headings group"
    assert set(re.findall(r"\w+", text)) >= FORMAT_3_STEP_KEYS | set(keys.split())
