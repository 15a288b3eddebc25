"""One settings object reaches the command line, the run folder, exports and verl."""

import dataclasses
import json
import shutil
import subprocess
import sys
import warnings

import gymnasium as gym
import pyarrow.parquet
import pytest
import typer

import math_gym
from math_gym.cli import app
from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.settings import FIELDS, Keywords
from math_gym.wrappers.verl import compute_score
from support import ROOT, read_jsonl
from support.command import math_gym as command

OUTSIDE = """
from dataclasses import dataclass
import math_gym

@dataclass(frozen=True, kw_only=True)
class Squares(math_gym.Benchmark):
    n: int = 2
    label: str = "plain"
    skip: tuple[int, ...] = ()
    signed: bool = False

    def load(self, split):
        numbers = [k for k in range(2, self.n + 2) if k not in self.skip]
        return [math_gym.Task(f"{self.label}-{k}", f"Square {k}.", str(k * k)) for k in numbers]
"""


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "squares.py").write_text(OUTSIDE)
    return lambda *arguments, **options: command(*arguments, cwd=tmp_path, **options)


def test_the_typed_keywords_are_the_fields_of_the_settings_and_of_our_benchmarks():
    ours = [each for each in map(declaration, registry.names()) if each.__module__.startswith("math_gym.")]
    assert set(Keywords.__annotations__) == {
        *FIELDS,
        *(field.name for each in ours for field in dataclasses.fields(each)),
    }


def test_settings_are_frozen_and_have_one_spelling():
    settings = gym.make("math_gym/AIME2025-v0", split="generated", level=2, tools="python").unwrapped.settings
    assert settings == math_gym.Settings(split="generated", level=[2], tools=["python"])
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.timeout = 1


def test_every_keyword_is_an_option_of_run():
    assert set(FIELDS) <= {each.name for each in typer.main.get_command(app).commands["run"].params}


def test_a_new_keyword_needs_one_file(tmp_path):
    """A copy of the package gets a keyword in settings.py alone. Its run folder then resumes a run made without it."""
    for folder in ("math_gym", "envs", "wrappers"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "katex"))
    arguments = ["run", "aime2025", "--limit", "1", "--level", "1", "--out"]
    command(*arguments, str(tmp_path / "old"))
    source = tmp_path / "math_gym" / "episode" / "settings.py"
    field = '    patience: int = _setting(3, "A trial.")\n'
    source.write_text(
        source.read_text().replace("    memory_mb: int = _setting", f"{field}    memory_mb: int = _setting")
    )

    assert "2 of 2 episodes are done" in command(*arguments, "old", cwd=tmp_path).stderr
    assert (
        "patience was 3, and is now 7" in command(*arguments, "old", "--patience", "7", cwd=tmp_path, status=1).stderr
    )
    command(*arguments, "new", "--patience", "7", cwd=tmp_path)
    assert json.loads((tmp_path / "new" / "run.json").read_bytes())["settings"]["patience"] == 7
    command(
        "export",
        "ineqmath",
        "--split",
        "generated",
        "--limit",
        "1",
        "--patience",
        "7",
        "--out",
        "a.parquet",
        cwd=tmp_path,
    )
    (row,) = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert json.loads(row["extra_info"]["ticket"])["keywords"]["patience"] == 7
    script = f"""
from math_gym.episode import pool
from math_gym.wrappers import verl
verl.compute_score({row["data_source"]!r}, "", "1", {row["extra_info"]!r}, patience=9)
print([shelf.first.settings.patience for envs in pool._by_keywords.values() for shelf in envs._shelves.values()])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "[9]\n"


def test_a_benchmark_from_outside_is_run_regraded_reported_and_exported(outside, tmp_path):
    outside(
        "run", "own.squares:Squares", "--policy", "reference", "--out", "run", "--timeout", "5", "--memory-mb", "600"
    )
    assert [each["reward"] for each in read_jsonl(tmp_path / "run" / "episodes.jsonl")] == [1, 1]
    settings = json.loads((tmp_path / "run" / "run.json").read_bytes())["settings"]
    assert (settings["timeout"], settings["memory_mb"]) == (5, 600)
    assert "Verdicts changed: 0." in outside("regrade", "run").stdout
    outside("report", "run")
    assert "Square 6." in outside("show", "own.squares:Squares", "4", "--set", "n=5").stdout
    assert "2 tasks" in outside("export", "own.squares:Squares").stdout


def test_set_types_a_value_by_its_field(outside, tmp_path):
    values = [f"--set={each}" for each in ("n=3", "label=true", "skip=[3]", "signed=true")]
    outside("run", "own.squares:Squares", "--policy", "reference", "--out", "run", *values)
    keywords = json.loads((tmp_path / "run" / "run.json").read_bytes())["settings"]["keywords"]
    assert keywords == {"n": 3, "label": "true", "skip": [3], "signed": True}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["own.squares:Squares", "--set", "n=3", "--set", "n=4"], "--set gives n twice"),
        (["own.squares:Squares", "--set", "n=many"], "--set n can't be 'many'"),
        (["own.squares:Squares", "--set", "timeout=3"], "a flag of its own"),
        (["own.squares:Cubes"], "own.squares:Cubes can't be imported"),
        (["own.squares:dataclass"], "not a subclass of math_gym.Benchmark"),
    ],
)
def test_a_bad_name_or_value_is_an_error_that_names_it(outside, arguments, message):
    error = outside("run", *arguments, status=1).stderr
    assert message in error and "Traceback" not in error


def test_verl_warns_of_a_near_miss_and_ignores_its_own_options():
    with pytest.warns(UserWarning, match="'timout'. Did you mean 'timeout'"):
        compute_score("math", r"\boxed{1}", "1", timout=3)
    own = ("memory_limit_mb", "sandbox_fusion_url", "concurrent_semaphore", "reward_router_address")
    with warnings.catch_warnings(action="error"):
        assert compute_score("math", r"\boxed{1}", "1", **dict.fromkeys(own, 1))["score"] == 1
