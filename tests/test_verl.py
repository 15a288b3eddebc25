"""`compute_score` and `math-gym export`, neither of which needs an extra."""

import importlib.util
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.episode import pool
from math_gym.episode.ticket import Ticket
from math_gym.errors import DataError
from math_gym.wrappers import BoxedAnswer, verl
from math_gym.wrappers._export import FORMATS
from math_gym.wrappers._export import export as write
from math_gym.wrappers.verl import compute_score
from support import read_jsonl, shared_data
from support.exported import FRAGILE, custom_row, exported, mixed_rows, problems
from support.ray_sandbox import cluster_of, with_real_ray


def export(tmp_path, *arguments):
    path = tmp_path / "new" / "rows.parquet"
    subprocess.run([sys.executable, "-m", "math_gym", "export", *arguments, "--out", path], check=True)
    return pq.read_table(path).to_pylist()


def score(row, response, **options):
    truth = row["reward_model"]["ground_truth"]
    keywords = {"data_source": row["data_source"], "ground_truth": truth, "extra_info": row["extra_info"]}
    return compute_score(solution_str=response, reward_router_address=None, **keywords, **options)["score"]


@pytest.mark.parametrize("name", ["AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath"])
def test_exported_rows_have_verls_columns_and_score_as_in_the_environment(tmp_path, name):
    rows = exported(tmp_path, "verl", name, "--split", "generated", "--limit", "3", "--level", "1")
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
    assert (len(rows), list(rows[0]), rows[0]["task_id"]) == (30, ["prompt", "task_id", "split", "ticket"], "2025-I-1")


def test_exporting_the_test_split_by_default_is_warned_of(tmp_path, mirror, capfd):
    rows = export(tmp_path, "ineqmath", "--limit", "1")
    assert "test problems" in capfd.readouterr().err
    assert "all the calls that you need in this one message" in rows[0]["prompt"][0]["content"]
    export(tmp_path, "ineqmath", "--limit", "1", "--split", "test")
    assert not capfd.readouterr().err


def ticket_of(row):
    return Ticket.loads(row.get("label") or row.get("ticket") or row["extra_info"]["ticket"])


@pytest.mark.parametrize("layout", FORMATS)
def test_in_every_layout_a_mixtures_rows_name_their_own_tasks(tmp_path, layout):
    for (label, row), answer in zip(mixed_rows(tmp_path, layout).items(), "23", strict=True):
        driver = pool.begin(ticket_of(row))
        assert (ticket_of(row).source, driver.messages) == (label, row["prompt"])
        assert driver.finish(rf"\boxed{{{answer}}}").reward == 1
        pool.end(driver)


def test_skyrls_layout(tmp_path):
    row = custom_row(tmp_path, "skyrl")
    assert (row["env_class"], row["reward_spec"]) == ("math_gym", {"method": "rule", "ground_truth": "42"})


@pytest.mark.parametrize("in_a_source", [False, True])
@pytest.mark.parametrize(("asked", "turns"), [({}, 1), ({"tools": ["python"]}, 32), ({"max_turns": 3}, 3)])
def test_rows_have_one_turn_unless_more_are_asked_for_and_the_trainer_can_play_them(
    tmp_path, asked, turns, in_a_source
):
    name, keywords, path = "IneqMath", {"split": "generated", "level": 1} | asked, tmp_path / "rows.parquet"
    if in_a_source:
        name, keywords = "Mix", {"sources": {"a": {"name": name} | keywords}}
    for layout in ("verl", "openrlhf", "slime"):
        if asked and layout != "verl":
            with pytest.raises(ValueError, match=f"Rows for {layout} are scored in a single turn"):
                write(name, layout, path, size=1, seed=0, system=None, **keywords)
            continue
        write(name, layout, path, size=1, seed=0, system=None, **keywords)
        (row,) = pq.read_table(path).to_pylist()
        driver = pool.begin(ticket_of(row))
        assert (driver.core.max_turns, row.get("agent_name")) == (turns, "math_gym" if asked else None)
        pool.end(driver)


@pytest.fixture(scope="module")
def varied_rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    data = problems(folder / "mine.jsonl", {"Compute $6 \\cdot 7$.": "42"})
    asks = "{problem} End with 'Answer: ...'."
    variants = [(), ("--prompt", "boxed"), ("--prompt", asks), ("--opens-reasoning",)]
    rows = [exported(folder, "verl", "Custom", *flags, data=data)[0] for flags in variants]
    rows += exported(folder, "verl", "Custom", "--prompt", "boxed", "--tool", "python", data=data)
    source = {"name": "Custom", "data": data, "prompt": asks, "opens_reasoning": True}
    rows += exported(folder, "verl", "Mix", "--prompt", "boxed", sources={"a": source})
    return rows + exported(folder, "verl", "support.backwards:Backwards")


PIECES = [r"\boxed{42}", r"\boxed{41}", r"\boxed{6 \cdot 7}", "\nAnswer: 42\n", "<think>", "</think>", "<tool_call>{"]
PIECES += [tool_call("answer", answer="42"), tool_call("answer", answer="24"), "\n```python\npass\n```\n"]
OPTIONS = [{}, {"opens_reasoning": True}, {"opens_reasoning": False}]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), st.sampled_from(OPTIONS))
def test_a_row_gets_the_verdict_of_its_tickets_environment(varied_rows, response, options):
    for row in varied_rows:
        driver = pool.begin(ticket_of(row), **options)
        expected = driver.finish(response).status
        pool.end(driver)
        truth = row["reward_model"]["ground_truth"]
        assert compute_score(row["data_source"], response, truth, row["extra_info"], **options)["status"] == expected


def test_a_row_whose_data_has_changed_gets_the_right_reward_or_an_error(tmp_path):
    row = custom_row(tmp_path, "verl")
    problems(tmp_path / "mine.jsonl", {"Another problem.": "1"})
    assert (score(row, r"\boxed{42}"), score(row, r"\boxed{1}")) == (1, 0)
    with pytest.raises(DataError, match="not that of its ticket's task"):
        score(row | {"reward_model": {"ground_truth": "1"}}, r"\boxed{1}")
    del row["extra_info"]["question"]  # so that the task must be found in the file
    with pytest.raises(DataError, match=r"mine\.jsonl"):
        score(row, r"\boxed{1}")


def test_a_failure_of_ours_is_ungraded_and_a_bug_is_raised(tmp_path):
    (row,) = exported(tmp_path, "verl", FRAGILE)
    assert compute_score(row["data_source"], r"\boxed{lost}", "42", row["extra_info"])["ungraded"] == 1
    with pytest.raises(KeyError, match="a bug"):
        score(row, r"\boxed{bug}")


def test_a_guess_in_opened_reasoning_earns_nothing_in_any_kind_of_row(tmp_path):
    released = Path(__file__).with_name("released")
    rows = [pq.read_table(released / f"{name}.parquet").to_pylist()[0] for name in ("verl", "verl_ineqmath")]
    rows += [custom_row(tmp_path, "verl"), *exported(tmp_path, "verl", FRAGILE)]
    rows += [{"data_source": "gsm8k", "reward_model": {"ground_truth": "42"}, "extra_info": {"ticket": None}}]
    for row in rows:
        box = rf"\boxed{{{row['reward_model']['ground_truth']}}}"
        assert [score(row, each + box, opens_reasoning=True) for each in ("Maybe ", "So.</think>")] == [0, 1]
        with pytest.raises(ValueError, match="opens_reasoning must be True or False"):
            score(row, box, opens_reasoning="no")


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
