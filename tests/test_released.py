"""What the first release (commit 13cdbb5) ran and stored still works. The files in released/ were made by it."""

import json
import shutil
import subprocess
import sys

import gymnasium as gym
import pyarrow.parquet
import pytest

import math_gym
from math_gym.wrappers import Curriculum, RecordEpisodes
from math_gym.wrappers.verl import compute_score
from support import ROOT, read_jsonl
from support.command import math_gym as command

RELEASED = ROOT / "tests" / "released"
FAMILIES = {"split": "generated", "family": ["floor_sums", "factor_pairs"], "level": [1, 2]}


def rows(name):
    return pyarrow.parquet.read_table(RELEASED / name).to_pylist()


def test_a_program_runs():
    subprocess.run([sys.executable, RELEASED / "program.py"], check=True)


def test_a_run_folder_is_read_resumed_regraded_and_reported(tmp_path):
    folder = shutil.copytree(RELEASED / "run", tmp_path / "run")
    assert sum(score.episodes for score in math_gym.read_scores(folder)) == 12
    lines = (folder / "episodes.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "episodes.jsonl").write_bytes(b"".join(lines[:-2]))
    resumed = command("run", "aime2025", "ineqmath", "--level", "1", "--limit", "3", "--out", str(folder))
    assert "10 of 12 episodes are done" in resumed.stderr
    outcomes = [
        sorted((each["task_id"], each["policy"], each["reward"]) for each in read_jsonl(path / "episodes.jsonl"))
        for path in (folder, RELEASED / "run")
    ]
    assert outcomes[0] == outcomes[1]
    grown = command("run", "aime2025", "ineqmath", "--level", "1", "--limit", "4", "--out", str(folder))
    assert "12 of 16 episodes are done" in grown.stderr
    assert "Verdicts changed: 0." in command("regrade", str(folder)).stdout
    command("report", str(folder))
    assert (folder / "report.html").exists()


def test_a_recording_is_added_to(tmp_path):
    folder = shutil.copytree(RELEASED / "recorded", tmp_path / "recorded")
    env = RecordEpisodes(gym.make("math_gym/AIME2025-v0", **FAMILIES), folder)
    env.reset(seed=5)
    env.step("")
    assert [score.episodes for score in math_gym.read_scores(folder)] == [5]


@pytest.mark.parametrize("name", ["verl.parquet", "verl_ineqmath.parquet"])
def test_an_export_for_verl_is_scored(name):
    for row in rows(name):
        truth = row["reward_model"]["ground_truth"]
        results = [
            compute_score(row["data_source"], rf"\boxed{{{each}}}", truth, row["extra_info"]) for each in (truth, -7)
        ]
        assert [result["score"] for result in results] == [1, 0]


def test_an_export_for_trl_is_scored():
    trl = pytest.importorskip("math_gym.wrappers.trl", reason="the extra 'trl' is not installed", exc_type=ImportError)
    stored = rows("trl.parquet")
    columns = {key: [row[key] for row in stored] for key in ("task_id", "split")}
    right = [rf"\boxed{{{row['reward_model']['ground_truth']}}}" for row in rows("verl.parquet")]
    reward = trl.reward_function("AIME2025")
    assert reward([row["prompt"] for row in stored], right, **columns) == [1, 1, 1]
    assert reward([row["prompt"] for row in stored], [r"\boxed{-7}"] * 3, **columns) == [0, 0, 0]


def test_a_generated_id_gives_the_same_prompt():
    env = gym.make("math_gym/AIME2025-v0", split="generated")
    for row in rows("trl.parquet"):
        assert env.reset(options={"task_id": row["task_id"]})[0] == row["prompt"][-1]["content"]


def test_a_curriculum_state_loads():
    stored = json.loads((RELEASED / "curriculum.json").read_bytes())
    env = Curriculum(gym.make("math_gym/AIME2025-v0", **FAMILIES))
    untrained = env.levels()
    env.load_state_dict(stored["state"])
    assert json.loads(json.dumps(env.levels())) == stored["levels"] != json.loads(json.dumps(untrained))
    assert {env.reset(seed=seed)[1]["task_id"].rsplit("-", 2)[0] for seed in range(20)} == {
        "floor_sums-v1",
        "factor_pairs-v1",
    }


@pytest.mark.parametrize(
    ("name", "count"), [("AIME2025", 11), ("IneqMath", 5), ("PrincipiaBench", 7), ("HorizonMath", 4)]
)
def test_a_curriculum_state_goes_on_with_the_families_of_its_release(name, count):
    env = Curriculum(gym.make(f"math_gym/{name}-v0", split="generated"))
    env.load_state_dict({"format": 1, "families": {}})  # as it was stored before any episode
    assert len(env.levels()) == count
    assert env.state_dict() == {"format": 1, "families": {}}
    assert all(env.reset(seed=seed)[1]["task_id"].split("-")[1] == "v1" for seed in range(10))
