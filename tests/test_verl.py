"""The verl adapter and `math-gym export`, neither of which needs an extra."""

import importlib.util
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pyarrow.parquet as pq
import pytest

from math_gym import tool_call
from math_gym.wrappers import BoxedAnswer, verl
from math_gym.wrappers.verl import compute_score
from support import read_jsonl, shared_data
from support.ray_sandbox import cluster_of, with_real_ray


def export(tmp_path, *arguments):
    path = tmp_path / "new" / "rows.parquet"
    subprocess.run([sys.executable, "-m", "math_gym", "export", *arguments, "--out", path], check=True)
    return pq.read_table(path).to_pylist()


def score(row, response):
    truth = row["reward_model"]["ground_truth"]
    keywords = {"data_source": row["data_source"], "ground_truth": truth, "extra_info": row["extra_info"]}
    return compute_score(solution_str=response, reward_router_address=None, **keywords)["score"]


@pytest.mark.parametrize("name", ["AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath"])
def test_exported_rows_have_verls_columns_and_score_as_in_the_environment(tmp_path, name):
    rows = export(tmp_path, name, "--format", "verl", "--split", "generated", "--limit", "3", "--level", "1")
    assert [row["extra_info"]["index"] for row in rows] == [0, 1, 2]
    with gym.make(f"math_gym/{name}-v0", split="generated", max_turns=1) as env:
        benchmark = env.unwrapped.benchmark
        for row in rows:
            assert list(row) == ["data_source", "prompt", "ability", "reward_model", "extra_info"]
            prompt, _ = env.reset(options={"task_id": row["extra_info"]["task_id"]})
            assert row["prompt"] == [{"role": "user", "content": prompt}]
            assert score(row, benchmark.submit_action(row["reward_model"]["ground_truth"])) == 1
            assert score(row, benchmark.submit_action(benchmark.guess(env.unwrapped.task))) == 0


def test_a_users_rows_score_where_the_file_is_absent(tmp_path):
    data = tmp_path / "mine.csv"
    data.write_text("problem,answer\nHalve one.,1/2\n")
    (row,) = export(tmp_path, "custom", "--format", "verl", "--set", f"data={data}")
    data.unlink()
    assert (score(row, r"\boxed{0.5}"), score(row, "Answer: 0.5")) == (1, 0)


def test_the_trl_layout(tmp_path, mirror):
    rows = export(tmp_path, "aime2025", "--format", "trl")
    assert (len(rows), list(rows[0]), rows[0]["task_id"]) == (30, ["prompt", "task_id", "split"], "2025-I-1")


def test_exporting_the_test_split_by_default_is_warned_of(tmp_path, mirror, capfd):
    rows = export(tmp_path, "ineqmath", "--limit", "1")
    assert "test problems" in capfd.readouterr().err
    assert "all the calls that you need in this one message" in rows[0]["prompt"][0]["content"]
    export(tmp_path, "ineqmath", "--limit", "1", "--split", "test")
    assert not capfd.readouterr().err


def test_real_responses_get_the_environments_rewards(mirror):
    rows = read_jsonl(shared_data("replay/aime.jsonl"))
    envs = {year: BoxedAnswer(gym.make(f"math_gym/AIME{year}-v0")) for year in {row["year"] for row in rows}}
    expected = []
    for row in rows:
        envs[row["year"]].reset(options={"task_id": "{year}-{exam}-{number}".format(**row)})
        expected.append(envs[row["year"]].step(row["response"])[1])
    assert 0 < sum(expected) < len(rows)
    for source in ("math_gym/AIME2025-v0", "aime"):
        with ThreadPoolExecutor(8) as threads:
            results = threads.map(lambda row, source=source: compute_score(source, row["response"], row["gold"]), rows)
        assert [result["score"] for result in results] == expected


@pytest.mark.parametrize(
    ("response", "truth", "status"),
    [
        ("So it is 1,200.\n#### 1,200", "1200", "correct"),
        ("#### Step 1\nWe add.\n**Answer:** $3/4$", r"\frac{3}{4}", "correct"),
        ("Answer: 3\nNo, wait.\nAnswer: 4", np.array(["4"]), "correct"),
        (tool_call("answer", answer="4") + r"\boxed{5}", 4, "correct"),
        ("Answer: 3 or 4", "4", "incorrect"),
        ("<think>\nAnswer: 4", "4", "unanswered"),
        ("It has 4 sides.", "4", "unanswered"),
    ],
)
def test_it_stands_in_for_verls_math_scorers(response, truth, status):
    reward = float(status == "correct")
    expected = {"score": reward, "acc": reward, "status": status, "ungraded": 0}
    assert compute_score("openai/gsm8k", response, truth) == expected


@pytest.mark.parametrize("truth", [None, "", float("nan"), ["1", "2"]])
def test_a_missing_truth_is_an_error(truth):
    with pytest.raises(ValueError, match="ground_truth"):
        compute_score("math", r"\boxed{1}", truth)


def test_it_loads_by_its_path():
    spec = importlib.util.spec_from_file_location("custom_module", verl.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert module.compute_score("math", r"\boxed{1}", "1")["score"] == 1


@with_real_ray
def test_it_runs_code_in_a_ray_worker(mirror):
    import ray

    with cluster_of({"num_cpus": 1}):
        result = ray.remote(compute_score).remote("math_gym/IneqMath-v0", r"\boxed{4}", "C = 4", {"task_id": "0"})
        assert ray.get(result)["score"] == 1


@pytest.mark.parametrize("extra", ["trl", "rllib", "openreward"])
def test_an_adapter_names_its_missing_extra(extra):
    hidden = "trl", "datasets", "torch", "tree", "tensorboardX", "lz4", "openreward"
    script = f"import sys; sys.modules.update(dict.fromkeys({hidden})); import math_gym.wrappers.{extra}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "MissingExtraError" in done.stderr and f'pip install ".[{extra}]"' in done.stderr


@pytest.mark.parametrize("key", ["question", "problem", "raw_problem"])
def test_the_problem_in_extra_info_reaches_the_checker(key):
    assert compute_score("math", r"\boxed{2^{10}}", "1024")["score"] == 1
    assert compute_score("math", r"\boxed{2^{10}}", "1024", {key: "Compute $2^{10}$."})["score"] == 0
