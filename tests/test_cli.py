import functools
import json
import signal
import subprocess
import sys

import pytest

from support import read_jsonl
from support.command import math_gym
from support.isolation import without_isolation
from support.ray_sandbox import run_with_real_ray


def test_run_with_no_arguments_plays_all_five(tmp_path):
    done = math_gym("run", "--out", str(tmp_path))
    episodes = read_jsonl(tmp_path / "episodes.jsonl")
    assert len({episode["env"] for episode in episodes}) == 5
    assert {(episode["policy"], episode["reward"]) for episode in episodes} == {("reference", 1), ("guess", 0)}
    assert set(episodes[0]) >= {
        *("env", "task_id", "sample", "policy", "reward", "status", "reason", "answer", "messages")
    }
    assert "50 of 50" in done.stdout and "check the pipeline" in done.stdout


def test_a_run_records_its_data_and_is_never_overwritten(mirror, tmp_path):
    command = ["run", "aime2025", "--split", "test", "--policy", "reference", "--limit", "2", "--samples", "2"]
    math_gym(*command, "--out", str(tmp_path))
    record = json.loads((tmp_path / "run.json").read_text())
    assert record["format"] == 1 and record["fingerprints"]["math_gym/AIME2025-v0"]
    episodes = read_jsonl(tmp_path / "episodes.jsonl")
    assert sorted((each["task_id"], each["sample"]) for each in episodes) == [
        (f"2025-I-{number}", sample) for number in (1, 2) for sample in (0, 1)
    ]
    assert "with other settings" in math_gym("run", "aime2024", "--out", str(tmp_path), status=1).stderr
    assert read_jsonl(tmp_path / "episodes.jsonl") == episodes


@pytest.mark.parametrize("prefix", ["", "async "])
def test_a_policy_from_the_current_folder(mirror, tmp_path, prefix):
    (tmp_path / "mine.py").write_text(prefix + "def play(messages, tools):\n    return '\\ud800 \\\\boxed{70}'\n")
    done = math_gym("run", "AIME2025", "--split", "test", "--policy", "mine:play", "--out", "out", cwd=tmp_path)
    assert "1 of 30" in done.stdout and "pipeline" not in done.stdout


def test_the_reference_policy_skips_open_problems(mirror):
    error = math_gym("run", "horizonmath", "--split", "level_0", "--policy", "reference", status=1).stderr
    assert "skips 10 tasks" in error and "No task is left" in error


@pytest.mark.parametrize(
    ("failure", "status", "title"),
    [("os.kill(os.getpid(), 2); time.sleep(900)", 130, "interrupted"), ("1 / 0", 1, "stopped by an error")],
)
def test_a_run_that_stops_early_shows_and_keeps_what_it_has(tmp_path, failure, status, title):
    policy = f"""
import os, time
turns = iter("ab")
def play(messages, tools):
    if turn := next(turns, ""):
        return turn
    {failure}
"""
    (tmp_path / "mine.py").write_text(policy)
    arguments = ["aime2025", "--level", "1", "--policy", "mine:play", "--concurrency", "1", "--out", "out"]
    restore_ctrl_c = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    done = math_gym("run", *arguments, status=status, cwd=tmp_path, preexec_fn=restore_ctrl_c)
    assert title in done.stdout and "0 of 2" in done.stdout
    assert len(read_jsonl(tmp_path / "out" / "episodes.jsonl")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "aime1999"], "Choose from: AIME2024"),
        (["run", "aime2025", "--split", "dev"], "no split 'dev'"),
        (["run", "aime2025", "--split", "test"], "generated"),
        (["run", "--policy", "nowhere:play"], "No module named 'nowhere'"),
        (["run", "--executor", "slurm"], "slurm"),
        (["show", "aime2025", "x\x1b[2J", "--split", "generated"], r"x\x1b[2J"),
        (["grade", "1", "1", "--grader", "me"], "grader"),
    ],
)
def test_a_mistake_gets_one_clear_line(arguments, message):
    error = math_gym(*arguments, status=1).stderr
    assert message in error and "Traceback" not in error


def test_list():
    assert all(word in math_gym("list").stdout for word in ("AIME2026", "level_3", "str_replace", "root_sums"))


def test_show(mirror):
    assert "Reference" not in math_gym("show", "aime2025", "2025-I-1").stdout
    assert "Reference: 70" in math_gym("show", "aime2025", "0", "--reference").stdout
    assert "Task: am_gm-v1-2-7\n" in math_gym("show", "ineqmath", "am_gm-v1-2-7").stdout


def test_grade_takes_negative_numbers():
    assert math_gym("grade", "-1/2", r"-\frac{1}{2}").stdout.startswith("correct")
    assert math_gym("grade", "-3", "3").stdout.startswith("incorrect")


def test_doctor(mirror):
    lines = math_gym("doctor", "--no-ray").stdout.splitlines()
    assert [line.split()[2] for line in lines if line.startswith("NO  data")] == ["PrincipiaBench"]
    assert any(line.startswith("ok  executor local") for line in lines)


def test_with_no_sandbox_only_the_built_in_policies_go_on(tmp_path):
    (tmp_path / "mine.py").write_text("def play(messages, tools):\n    return ''\n")
    command = without_isolation([sys.executable, "-m", "math_gym", "run", "ineqmath", "horizonmath", "--limit", "2"])
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "4 of 4" in done.stdout and "without isolation" in done.stderr
    refused = subprocess.run([*command, "--policy", "mine:play"], capture_output=True, text=True, cwd=tmp_path)
    assert refused.returncode == 1 and "--isolation none" in refused.stderr


def test_the_real_answers_all_score_on_ray(mirror):
    arguments = ["aime2024", "aime2025", "ineqmath", "--split", "test", "--policy", "reference", "--executor", "ray"]
    done = run_with_real_ray([sys.executable, "-m", "math_gym", "run", *arguments])
    assert "160 of 160" in done.stdout, done.stderr
