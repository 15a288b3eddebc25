import json
import subprocess
import sys

import gymnasium as gym
import pyarrow.parquet as pq
import pytest

from math_gym import evaluate, read_scores, tool_call
from math_gym.wrappers import RecordEpisodes
from support import read_jsonl
from support.endpoint import Endpoint

ANSWERS = {"Ratio?": "R/r", "Half?": "0.5", "Silent?": None}


def math_gym(*arguments, status=0):
    done = subprocess.run([sys.executable, "-m", "math_gym", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def policy(messages, tools):
    answer = ANSWERS[messages[0]["content"].split("\n")[0]]
    return "\ud800" if answer is None else tool_call("answer", answer=answer)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.csv").write_text("problem,answer\nRatio?,1\nHalf?,1/2\nSilent?,3\n")
    evaluate("custom", policy, data=tmp_path / "mine.csv", out=tmp_path / "run")
    return tmp_path / "run"


def test_another_grader_changes_verdicts_in_a_copy_that_can_be_compared(run):
    original = (run / "episodes.jsonl").read_bytes()
    output = math_gym("regrade", run, "--grader", "math-verify")
    assert "Custom-v0 1, sample 0 of policy: incorrect (0) -> correct (1): 'R/r'" in output
    assert "Verdicts changed: 1;" in output and (run / "episodes.jsonl").read_bytes() == original
    assert read_scores(run / "regraded")[0].statuses == {"correct": 2, "unanswered": 1}
    assert json.loads((run / "regraded" / "run.json").read_text())["settings"]["grader"] == "math-verify"

    assert "+0.333" in math_gym("report", run, run / "regraded", "--parquet")
    rows = pq.read_table(run / "episodes.parquet").to_pylist()
    assert [(row["task_id"], row["reward"], json.loads(row["messages"])) for row in rows] == [
        (each["task_id"], each["reward"], each["messages"]) for each in read_jsonl(run / "episodes.jsonl")
    ]
    assert "Verdicts changed: 0." in math_gym("regrade", run) and (run / "regraded-2").is_dir()
    assert "already holds a run" in math_gym("regrade", run, "--out", run, status=1)


def test_a_judge_is_asked_only_about_submissions(run):
    with Endpoint(lambda request: request.text.splitlines()[-1].replace("WORD", "ACCEPT")) as endpoint:
        math_gym("regrade", run, "--grader", "judge", "--judge", "model", "--judge-base-url", endpoint.url)
    assert read_scores(run / "regraded")[0].total == 2
    assert [any(problem in each.text for each in endpoint.requests) for problem in ANSWERS] == [True, True, False]


def test_a_judge_that_fails_its_trial_regrades_nothing(run):
    with Endpoint("I can't say.") as endpoint:
        output = math_gym("regrade", run, "--judge", "model", "--judge-base-url", endpoint.url, status=1)
    assert "Nothing was regraded" in output and not (run / "regraded").exists()


def test_a_folder_of_runs_points_to_one(run):
    assert f"inside it, as {run}" in math_gym("report", run.parent, status=1)


def test_changed_data_is_refused(run):
    (run.parent / "mine.csv").write_text("problem,answer\nOther?,1\n")
    assert "not that of the run" in math_gym("regrade", run, status=1)


@pytest.mark.parametrize("name", ["IneqMath", "HorizonMath"])
def test_a_recording_is_regraded_by_its_own_benchmark(tmp_path, name):
    with RecordEpisodes(gym.make(f"math_gym/{name}-v0", split="generated", level=1), tmp_path) as env:
        env.reset(seed=0)
        env.step(env.unwrapped.benchmark.submit_action(env.unwrapped.task.reference))
    (episode,) = read_jsonl(tmp_path / "episodes.jsonl")
    (tmp_path / "episodes.jsonl").write_text(json.dumps(episode | {"status": "ungraded", "reward": 0}))
    assert "1 ungraded to correct" in math_gym("regrade", tmp_path)
