"""The SkyRL adapter, driven through skyrl-gym as SkyRL's generator drives it. `.ci/skyrl` runs these."""

import gc
import re
import shlex

import gymnasium as gym
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from math_gym import tool_call
from math_gym.cli import app
from math_gym.errors import DataError
from support import ROOT
from support.exported import FRAGILE, custom_row, exported, lent, mixed_rows, problems

skyrl_gym = pytest.importorskip("skyrl_gym", reason="the extra 'skyrl' is not installed")

PYTHON = ("--tool", "python")


@pytest.fixture(autouse=True)
def registered():
    register()
    before = lent()
    yield
    assert lent() == before


def register(**options):
    skyrl_gym.registry.pop("math_gym", None)
    skyrl_gym.register("math_gym", entry_point="math_gym.wrappers.skyrl:MathGymEnv", kwargs=options)


def make(row, max_turns=32):
    extras = {name: value for name, value in row.items() if name not in ("prompt", "env_class")}
    return skyrl_gym.make(row.get("env_class", "math_gym"), env_config={}, extras=extras | {"max_turns": max_turns})


def play(row, *replies, max_turns=32):
    """The steps, and the metrics."""
    env = make(row, max_turns)
    assert env.init(row["prompt"])[0] == row["prompt"]
    steps = [env.step(reply) for reply in replies]
    metrics = env.get_metrics()
    env.close()
    return steps, metrics


def reward(row, reply):
    (step,), _ = play(row, reply)
    assert step["done"] and step["observations"] == []
    return step["reward"]


@pytest.mark.parametrize(("layout", "name"), [("skyrl", "AIME2025"), ("skyrl", "IneqMath"), ("verl", "AIME2025")])
def test_exported_rows_are_graded_by_their_own_benchmark(tmp_path, layout, name):
    (row,) = exported(tmp_path, layout, name, "--split", "generated", "--level", "1", "--limit", "1")
    with gym.make(f"math_gym/{name}-v0", split="generated") as env:
        env.reset(options={"task_id": row["extra_info"]["task_id"]})
        benchmark, task = env.unwrapped.benchmark, env.unwrapped.task
    assert reward(row, benchmark.submit_action(task.reference)) == 1
    assert reward(row, benchmark.submit_action(benchmark.guess(task))) == 0


def test_tool_calls_run_and_their_errors_and_timeouts_are_counted(tmp_path):
    register(timeout=1)
    calls = [tool_call("python", code=code) for code in ("print(6 * 7)", "1 / 0", "while True: pass")]
    steps, metrics = play(custom_row(tmp_path, "skyrl", *PYTHON), *calls, r"\boxed{42}")
    assert [(step["reward"], step["done"]) for step in steps] == [(0, False)] * 3 + [(1, True)]
    assert [(each["role"], each["content"].strip()) for each in steps[0]["observations"]] == [("user", "42")]
    assert [metrics[name] for name in ("tool_calls", "tool_errors", "tool_timeouts", "status/correct")] == [3, 1, 1, 1]


@pytest.mark.parametrize("stop", ["", "```output"])  # SkyRL keeps the stop string in the reply
def test_code_blocks_run_and_the_stop_strings_are_given(tmp_path, stop):
    row = custom_row(tmp_path, "skyrl", "--prompt", "boxed", *PYTHON)
    env = make(row)
    assert "```output" in env.init(row["prompt"])[1]["stop_strings"]
    step = env.step(f"```python\nprint(6 * 7)\n```\n{stop}")
    assert step["observations"] == [{"role": "user", "content": "```output\n42\n```"}]
    assert env.step(r"So \boxed{42}.")["reward"] == 1


def test_a_mixture_is_scored_by_source(tmp_path):
    from skyrl_gym.metrics import aggregate_for_environment

    rows = mixed_rows(tmp_path, "skyrl")
    played = [play(rows[label], rf"\boxed{{{answer}}}")[1] for label, answer in (("two", 2), ("two", 3), ("three", 3))]
    logged = aggregate_for_environment("math_gym", played)
    assert (logged["reward/two"], logged["reward/three"], logged["status/incorrect"]) == (0.5, 1, 1 / 3)


def test_an_ungraded_episode_is_counted_and_left_out_of_its_sources_score(tmp_path):
    (row,) = exported(tmp_path, "skyrl", FRAGILE)
    (step,), metrics = play(row, r"\boxed{lost}")
    assert (step["reward"], step["done"], metrics["status/ungraded"]) == (0, True, 1)
    assert not any(name.startswith("reward/") for name in metrics)


@pytest.mark.parametrize(("flags", "options"), [(["--opens-reasoning"], {}), ([], {"opens_reasoning": True})])
def test_a_guess_in_reasoning_that_the_template_opened_earns_nothing(tmp_path, flags, options):
    row = custom_row(tmp_path, "skyrl", *flags)
    register(**options)
    assert (reward(row, r"Maybe \boxed{42}, but"), reward(row, r"Yes.</think>\boxed{42}")) == (0, 1)


def test_skyrls_limit_on_turns_ends_the_episode_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="allow 32 turns, but generator.max_turns"):
        steps, metrics = play(custom_row(tmp_path, "skyrl", *PYTHON), "Hm.", "Hm.", max_turns=2)
    assert ([step["done"] for step in steps], metrics["status/unanswered"]) == ([False, True], 1)


def test_an_episode_that_skyrl_leaves_at_a_full_context_is_unanswered(tmp_path):
    _, metrics = play(custom_row(tmp_path, "skyrl", *PYTHON), "Hm.")
    assert (metrics["status/unanswered"], metrics["reward/Custom"]) == (1, 0)


def test_an_environment_is_given_back_when_a_step_raises_or_a_rollout_is_dropped(tmp_path):
    (row,) = exported(tmp_path, "skyrl", FRAGILE)
    before, failing, dropped = lent(), make(row), make(row)
    with pytest.raises(KeyError, match="a bug"):
        failing.step(r"\boxed{bug}")
    assert lent() == before + 1
    del dropped
    gc.collect()
    assert lent() == before


def test_a_finished_episode_cannot_play_in_the_next_ones_environment(tmp_path):
    row = custom_row(tmp_path, "skyrl")
    first = make(row)
    first.step(r"\boxed{1}")
    second = make(row)
    with pytest.raises(RuntimeError, match="The episode is over"):
        first.step(r"\boxed{42}")
    first.close()
    assert (second.step(r"\boxed{42}")["reward"], first.get_metrics()["status/incorrect"]) == (1, 1)


def test_bad_rows_and_settings_are_named_when_the_environment_is_made(tmp_path):
    row = custom_row(tmp_path, "skyrl")
    with pytest.raises(ValueError, match=r"no extra_info\['ticket'\]"):
        make(row | {"extra_info": None})
    problems(tmp_path / "mine.jsonl", {"Another problem.": "1"})
    with pytest.raises(DataError, match=r"mine\.jsonl"):
        make(row)
    register(timout=5)
    with pytest.raises(TypeError, match="'timout' is not among"):
        make(row)


def test_the_manuals_exports_and_examples_run(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "other-trainers.md").read_text(encoding="utf-8").replace("\\\n", "")
    monkeypatch.chdir(tmp_path)
    skyrl_gym.registry.pop("math_gym")
    commands = re.findall(r"^math-gym (export .*)", page, re.MULTILINE)
    assert [CliRunner().invoke(app, [*shlex.split(each), "--limit", "1"]).exit_code for each in commands] == [0] * 3
    for block in re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        exec(block, {})
    (row,) = pq.read_table("skyrl.parquet").to_pylist()
    steps, _ = play(row, "```python\nprint(6 * 7)\n```")
    assert "42" in steps[0]["observations"][0]["content"]


def test_a_proof_is_checked_and_submitted(tmp_path, mirror):
    (row,) = exported(tmp_path, "skyrl", "IneqProof", "--split", "test", "--task-id", "45")
    proof = "answer 108\nqed by (x - 6)^2*(x + 12)/h1\nwitness x = 6"
    steps, _ = play(row, tool_call("check_proof", proof=proof), tool_call("submit_proof", proof=proof))
    assert [(step["reward"], step["done"]) for step in steps] == [(0, False), (1, True)]
