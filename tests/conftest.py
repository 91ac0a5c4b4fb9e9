import gc
import json

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from exactodds.cli.main import exactodds

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Garbage is collected seldom, as in the command's own process.
gc.set_threshold(100_000)


class Commands:
    def __call__(self, *arguments, **env):
        env = {"COLUMNS": None, "EXACTODDS_ROSTER": None, **env}
        return CliRunner().invoke(
            exactodds, list(map(str, arguments)), env=env, catch_exceptions=False
        )

    def text(self, *arguments, **env):
        result = self(*arguments, **env)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--format", "json"))

    def refusal(self, *arguments):
        result = self(*arguments)
        assert (result.exit_code, result.stdout) == (2, ""), result.output
        return result.stderr


@pytest.fixture
def run():
    return Commands()


@pytest.fixture
def game_file(tmp_path):
    def write(text, name="game.toml", format=1):
        path = tmp_path / name
        path.write_text(f"format = {format}\n" + text, encoding="utf-8")
        return path

    return write
