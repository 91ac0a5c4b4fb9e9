"""Whole commands, from start to exit."""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import fresh
from benchmarks.scaling import FAMILIES

EXACTODDS = [sys.executable, "-m", "exactodds"]
BASELINE = [sys.executable, "-c", "import icepool; print(3 @ icepool.d6)"]
_ATTACK = ["--attacks", "3", "--strength", "4", "--toughness", "4", "--damage", "2/4"]
_STRAIGHT = ["--goal", "straight(result) == 5"]
_TAIL = "import exactodds as eo; r = eo.odds('10000d6'); r.mean(), r.at_least(35100), r.weights"


def _invented_roster(path: Path) -> None:
    """As many fighters and weapons as the community's list, with more distinct profiles."""
    dice = random.Random(1)
    fighters = [
        {
            "name": f"Fighter number {index} with a weapon",
            "warband": f"Warband number {index % 71}",
            "toughness": dice.randint(2, 6),
            "wounds": dice.choice([6, 8, 10, 12, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 55]),
            "weapons": [
                {
                    "attacks": dice.randint(1, 6),
                    "strength": dice.randint(3, 6),
                    "dmg_hit": dice.randint(1, 3),
                    "dmg_crit": dice.randint(3, 6),
                    "max_range": 1,
                }
                for _ in range(1 + (index < 369))
            ],
        }
        for index in range(1345)
    ]
    path.write_text(json.dumps(fighters))


def table(runs: int, roster: str | None) -> Iterator[str]:
    yield "| Whole process | Seconds | Against the icepool script | Peak MB |"
    yield "|:--|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        if roster is None:
            _invented_roster(Path(roster := f"{folder}/roster.json"))
        quick = {
            "a script that imports icepool and prints 3d6": BASELINE,
            "`odds 3d6`": [*EXACTODDS, "odds", "3d6"],
            "`swap`, one colour": [*EXACTODDS, "swap", "3 black", "--set", "second_target=1"],
            "`react`": [*EXACTODDS, "react", *_ATTACK, "--wounds", "3"],
            "`play`, 5d6 for a straight": [*EXACTODDS, "play", "5d6", "--rerolls", "2", *_STRAIGHT],
            "`swap`, two colours, every layout, with counter-fire": [
                *EXACTODDS,
                "swap",
                "3 red + 3 black",
                "--set",
                "strikes_per_hit=2",
                "--set",
                "counter_fire=2",
            ],
            "`formula`": [*EXACTODDS, "formula", "(n)d6cs>=5 >= 2"],
            "10000d6, with its mean and a tail": [sys.executable, "-c", _TAIL],
            "refusing `(1000d1000)d1000`": [sys.executable, "-c", _REFUSAL],
        }
        slow = {
            "`tables`": [*EXACTODDS, "tables", "--out", f"{folder}/tables"],
            "`matchups`, a whole roster against itself to CSV": [
                *EXACTODDS,
                "matchups",
                "--roster",
                roster,
                "-o",
                f"{folder}/all.csv",
            ],
        }
        samples: dict[str, list[fresh.Finished]] = {name: [] for name in quick}
        for _ in range(runs):
            for name, command in quick.items():
                samples[name].append(fresh.run(command))
        samples |= {name: [fresh.run(command)] for name, command in slow.items()}
    baseline = median(each.seconds for each in next(iter(samples.values())))
    for index, (name, finished) in enumerate(samples.items()):
        seconds = median(each.seconds for each in finished)
        megabytes = median(each.megabytes for each in finished)
        ratio = f"{seconds / baseline:.1f}×" if index < 5 else ""
        yield f"| {name} | {seconds:.3f} | {ratio} | {megabytes:.0f} |"


_REFUSAL = """
import exactodds as eo
try:
    eo.odds("(1000d1000)d1000")
except eo.ExactOddsError:
    raise SystemExit(0)
raise SystemExit(1)
"""


def scaling_table(runs: int) -> Iterator[str]:
    yield "| Work | Size | Answer grows | Time grows | Seconds | Answer MB | Extra MB |"
    yield "|:--|--:|--:|--:|--:|--:|--:|"
    for family, (count, _) in FAMILIES.items():
        measured = []
        for dice in (count, 10 * count):
            command = [sys.executable, "-m", "benchmarks.scaling", family, str(dice)]
            samples = [json.loads(fresh.run(command).output) for _ in range(min(runs, 3))]
            measured.append({key: median(sample[key] for sample in samples) for key in samples[0]})
        small, large = measured
        grows = [f"{large[key] / small[key]:.0f}×" for key in ("answer", "seconds")]
        sizes = [
            f"{large['seconds']:.2f}",
            *(f"{small[k]:.1f} to {large[k]:.1f}" for k in ("answer", "megabytes")),
        ]
        yield f"| {family} | {count:,} to {10 * count:,} | {' | '.join([*grows, *sizes])} |"
