"""The verl adapter under verl itself, with the configuration of examples/verl_grpo.sh. `.ci/verl` runs these.

Only the inference server is a stand-in, since it needs a GPU.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from math_gym import tool_call
from math_gym.episode import pool
from math_gym.errors import DataError, InfrastructureError
from support.exported import FRAGILE, custom_row, exported, mixed_rows, problems
from support.ray_sandbox import cluster_of, with_real_ray
from support.tokenizer import END, THINKING, byte_tokenizer

verl = pytest.importorskip("verl", reason="verl is not installed: it needs the environment that .ci/verl makes")

import hydra  # noqa: E402
import torch  # noqa: E402
import transformers  # noqa: E402
from omegaconf import OmegaConf  # noqa: E402
from verl.experimental.agent_loop import AgentLoopWorker  # noqa: E402
from verl.trainer.ppo.metric_utils import process_validation_metrics  # noqa: E402
from verl.trainer.ppo.reward import load_reward_manager  # noqa: E402
from verl.trainer.ppo.utils import need_critic, need_reference_policy  # noqa: E402
from verl.utils.config import validate_config  # noqa: E402
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn  # noqa: E402
from verl.workers.rollout.replica import TokenOutput  # noqa: E402

EXAMPLES = Path(__file__).parents[2] / "examples"
PYTHON = ("--tool", "python")
BLOCK = "```python\nprint(6 * 7)\n```\n"
RIGHT = r"\boxed{42}" + END
ROLLOUT = "actor_rollout_ref.rollout"


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """Runs the example up to the point where it starts verl. Gives its folder and its arguments for verl."""
    folder = tmp_path_factory.mktemp("script")
    (folder / "python").write_text('#!/bin/sh\nprintf "%s\\n" "$@" >arguments\n')
    (folder / "math-gym").write_text('#!/bin/sh\necho "$@" >>commands\n')
    for each in ("python", "math-gym"):
        (folder / each).chmod(0o755)
    variables = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "TASKS": "20"}
    subprocess.run([EXAMPLES / "verl_grpo.sh"], cwd=folder, env=variables, check=True)
    arguments = (folder / "arguments").read_text().splitlines()
    assert arguments[:2] == ["-m", "verl.trainer.main_ppo"]
    return folder, arguments[2:]


class Server:
    """Gives the replies in order, or what a function makes of the text so far. It keeps to `max_tokens`."""

    def __init__(self, tokenizer, replies):
        self.tokenizer, self.replies, self.requests = tokenizer, replies, []

    async def generate(self, request_id, *, prompt_ids, sampling_params, **_):
        self.requests.append(sampling_params)
        text = self.replies(self.tokenizer.decode(prompt_ids)) if callable(self.replies) else self.replies.pop(0)
        ids = self.tokenizer.encode(text or "")[: sampling_params.get("max_tokens")]
        return TokenOutput(
            token_ids=ids,
            log_probs=[-1.0] * len(ids) if sampling_params["logprobs"] else None,
            stop_reason="aborted" if text is None else "completed",
            extra_fields=dict.fromkeys(("min_global_steps", "max_global_steps"), len(self.requests)),
        )


class Job:
    def __init__(self, folder, arguments, rows, *overrides, **tokenizer):
        self.tokenizer = byte_tokenizer(**tokenizer)
        self.tokenizer.save_pretrained(folder / "model")
        transformers.LlamaConfig(architectures=["LlamaForCausalLM"]).save_pretrained(folder / "model")
        overrides = [*arguments, f"actor_rollout_ref.model.path={folder / 'model'}", *overrides]
        with hydra.initialize_config_module("verl.trainer.config", version_base=None):
            self.config = hydra.compose("ppo_trainer", overrides)
        pq.write_table(pa.Table.from_pylist(rows), path := folder / f"{len(list(folder.iterdir()))}.parquet")
        self.rows = collate_fn(list(RLHFDataset(str(path), self.tokenizer, self.config.data)))

    def roll_out(self, *replies):
        """By verl's worker, with verl's reward manager in this process in place of its actor."""
        self.server = Server(self.tokenizer, list(replies))

        async def run():
            manager = load_reward_manager(self.config, self.tokenizer)
            handle = SimpleNamespace(compute_score=SimpleNamespace(remote=manager.run_single))
            worker = AgentLoopWorker(self.config, self.server, reward_loop_worker_handles=[handle])
            return await worker.generate_sequences(verl.DataProto.from_single_dict(self.rows))

        self.output = asyncio.run(run())
        return self.output.batch["rm_scores"].sum(1).tolist()

    def logged(self, *names):
        return [self.output.non_tensor_batch[name][0] for name in names]

    def learnt(self):
        batch = self.output.batch
        return self.tokenizer.decode(batch["responses"][0][batch["response_mask"][0].bool()])


@pytest.fixture
def job(tmp_path, script, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)
    before = len(pool._lent)
    yield lambda *arguments, **tokenizer: Job(tmp_path, script[1], *arguments, **tokenizer)
    assert len(pool._lent) == before


def validate(config):
    validate_config(config, use_reference_policy=need_reference_policy(config), use_critic=need_critic(config))


def test_the_example_passes_verls_validation(job, tmp_path):
    config = job([custom_row(tmp_path, "verl")]).config
    validate(config)
    config.actor_rollout_ref.actor.use_dynamic_bsz = False
    with pytest.raises(hydra.errors.InstantiationException, match="micro_batch_size"):
        validate(config)


def test_the_examples_exports_run_and_their_prompts_are_whole(job, script, mirror):
    folder, _ = script
    for command in (folder / "commands").read_text().splitlines():
        subprocess.run([sys.executable, "-m", "math_gym", *command.split()], cwd=folder, check=True)
    rows = [row for name in ("train", "test") for row in pq.read_table(folder / f"data/{name}.parquet").to_pylist()]
    made = job(rows)
    assert (folder / made.config.data.train_files).exists() and (folder / made.config.data.val_files).exists()
    # No tokenizer gives more tokens than one for each byte, and the loop refuses a prompt that doesn't fit.
    assert made.roll_out(*[r"\boxed{-1}" + END] * 50) == [0] * 50


@pytest.mark.parametrize("manager", ["naive", "dapo"])
def test_verls_own_loop_and_reward_managers_score_new_rows_and_released_ones(job, tmp_path, manager):
    overrides = f"{ROLLOUT}.agent.default_agent_loop=single_turn_agent", f"reward.reward_manager.name={manager}"
    (new,) = exported(tmp_path, "verl", "IneqMath", "--split", "generated", "--limit", "1")
    old = pq.read_table(EXAMPLES.parent / "tests/released/verl_ineqmath.parquet").to_pylist()[0]
    for row in (new, old):
        made, box = job([row], *overrides), rf"\boxed{{{row['reward_model']['ground_truth']}}}"
        assert [made.roll_out(each + END) for each in (box, r"\boxed{-7}")] == [[1], [0]]


def test_reward_kwargs_reach_compute_score_and_a_row_with_no_ticket_is_left_to_it(job):
    row = {"data_source": "gsm8k", "prompt": [{"role": "user", "content": "?"}], "reward_model": {"ground_truth": "42"}}
    made = job([row], "+reward.custom_reward_function.reward_kwargs.opens_reasoning=True")
    assert [made.roll_out(each + END) for each in ("#### 42", "So.</think>\n#### 42")] == [[0], [1]]


def test_calls_run_and_their_errors_and_timeouts_are_logged(job, tmp_path):
    loops = OmegaConf.load(EXAMPLES / "verl_agent_loop.yaml")
    loops[0].keywords = {"timeout": 1}
    OmegaConf.save(loops, path := tmp_path / "loops.yaml")
    overrides = [f"{ROLLOUT}.{each}" for each in ("calculate_log_probs=True", f"agent.agent_loop_config_path={path}")]
    # The row itself asks for our loop.
    made = job([custom_row(tmp_path, "verl", *PYTHON)], *overrides, f"{ROLLOUT}.agent.default_agent_loop=none")
    calls = [tool_call("python", code=code) + END for code in ("print(6 * 7)", "1 / 0", "while True: pass")]
    assert made.roll_out(*calls, RIGHT) == [1]
    assert made.logged("tool_calls", "tool_errors", "tool_timeouts", "status") == [3, 1, 1, "correct"]
    assert made.logged("min_global_steps", "max_global_steps", "__num_turns__") == [1, 4, 8]
    assert made.learnt() == "".join(calls) + RIGHT
    assert torch.equal(made.output.batch["rollout_log_probs"], -made.output.batch["response_mask"].float())


@pytest.mark.parametrize(("server", "stops"), [("vllm", True), ("sglang", False)])
def test_a_code_block_runs_and_what_follows_it_is_dropped(job, tmp_path, server, stops):
    made = job([custom_row(tmp_path, "verl", "--prompt", "boxed", *PYTHON)], f"{ROLLOUT}.name={server}")
    assert made.roll_out(BLOCK + r"It prints \boxed{41}." + END, RIGHT) == [1]
    assert made.learnt() == BLOCK.strip() + RIGHT
    assert made.tokenizer.decode(made.output.batch["responses"][0]).startswith(f"{BLOCK}```output\n42\n```\n{RIGHT}")
    assert ("stop" in made.server.requests[0]) == stops


def test_a_reply_that_is_cut_off_earns_nothing_and_is_learnt_from(job, tmp_path):
    made = job([custom_row(tmp_path, "verl")], "data.max_response_length=16")
    assert made.roll_out(r"\boxed{42}, but let me check." + END) == [0]
    assert (made.logged("status"), made.learnt()) == (["unanswered"], r"\boxed{42}, but ")


def test_the_template_and_its_keywords_tell_whether_reasoning_is_open(job, tmp_path):
    template = THINKING.replace("<think>\n", "{% if think is not false %}<think>\n{% endif %}")
    rows = [custom_row(tmp_path, "verl")]
    made = job(rows, template=template, special=["<think>", "</think>"])
    assert [made.roll_out(each) for each in (RIGHT, f"So.</think>{RIGHT}")] == [[0], [1]]
    assert job(rows, "+data.apply_chat_template_kwargs.think=False", template=template).roll_out(RIGHT) == [1]


@pytest.mark.parametrize("reply", [r"\boxed{lost}" + END, None], ids=["grader", "server"])
def test_nothing_is_learnt_from_an_ungraded_rollout(job, tmp_path, reply):
    made = job(exported(tmp_path, "verl", FRAGILE))
    assert (made.roll_out(reply), made.logged("ungraded"), made.learnt()) == ([0], [1], "")


def test_validation_reports_a_mixture_by_source(job, tmp_path):
    made = job(list(mixed_rows(tmp_path, "verl").values()))
    made.roll_out(*[r"\boxed{2}" + END] * 2)
    logged = {name: made.output.non_tensor_batch[name].tolist() for name in made.output.meta_info["reward_extra_keys"]}
    metrics = process_validation_metrics(made.rows["data_source"], ["a", "b"], logged)
    means = {source: (each["acc"]["mean@1"], each["tool_errors"]["mean@1"]) for source, each in metrics.items()}
    assert means == {"math_gym/Mix-v0/two": (1, 0), "math_gym/Mix-v0/three": (0, 0)}


def test_a_long_prompt_changed_data_and_a_bad_keyword_are_errors(job, tmp_path):
    (tmp_path / "loops.yaml").write_text((EXAMPLES / "verl_agent_loop.yaml").read_text().replace("{}", "{timout: 1}"))
    row = custom_row(tmp_path, "verl")
    with pytest.raises(ValueError, match=r"data\.max_prompt_length is 20"):
        job([row], "data.max_prompt_length=20").roll_out(RIGHT)
    with pytest.raises(hydra.errors.InstantiationException, match="'timout' is not among"):
        job([row], f"{ROLLOUT}.agent.agent_loop_config_path={tmp_path / 'loops.yaml'}").roll_out(RIGHT)
    (row,) = exported(tmp_path, "verl", "Custom", data=problems(tmp_path / "other.jsonl", {"One problem.": "42"}))
    problems(tmp_path / "other.jsonl", {"Another problem.": "42"})
    with pytest.raises(DataError, match=r"other\.jsonl"):
        job([row]).roll_out(RIGHT)


@with_real_ray
def test_a_training_batch_leaves_out_ungraded_rollouts_and_logs_by_source(job, tmp_path):
    import numpy as np
    import transfer_queue as tq
    from verl.trainer.ppo.v1 import AgentLoopWorkerTQ, PPOTrainerSync
    from verl.utils import tensordict_utils

    mine = {"name": "Custom", "data": problems(tmp_path / "mine.jsonl", {"Multiply.": "42"}), "tools": ["python"]}
    rows = exported(tmp_path, "verl", "Mix", "--prompt", "boxed", sources={"a": {"name": FRAGILE}, "b": mine})
    made = job(rows, f"{ROLLOUT}.n=4", "transfer_queue.backend.SimpleStorage.num_data_storage_units=1")
    answers = ["lost", "42", "42", "41", *["lost"] * 4]

    def reply(text):
        if "fragile" in text:
            return rf"\boxed{{{answers.pop(0)}}}{END}"
        return RIGHT if "ZeroDivisionError" in text else "```python\n1 / 0\n```\n"

    async def roll_out(*uids):
        worker = AgentLoopWorkerTQ.__ray_actor_class__(made.config, Server(made.tokenizer, reply))
        batch = tensordict_utils.get_tensordict(
            {name: column[: len(uids)] for name, column in made.rows.items()} | {"uid": np.array(uids, dtype=object)}
        )
        tensordict_utils.assign_non_tensor_data(batch, "global_steps", 1)
        tags = [{"is_prompt": True, "status": "pending", "global_steps": 1} for _ in uids]
        await tq.async_kv_batch_put(keys=list(uids), partition_id="train", tags=tags)
        await worker.generate_sequences(batch)
        await asyncio.gather(*worker.background_tasks)

    with cluster_of({"num_cpus": 4}), contextlib.ExitStack() as stack:
        tq.init(made.config.transfer_queue)
        stack.callback(tq.close)
        buffer = PPOTrainerSync(made.config).replay_buffer
        asyncio.run(roll_out("a", "b"))
        batch, metrics = buffer.sample(global_steps=1, partition_id="train", batch_size=2)
        assert sorted(key[0] for key in batch.keys) == [*"aaabbbb"]
        assert set(tq.kv_list()["train"]) == set(batch.keys)
        names = "reward/Mix-v0/a", "reward/Mix-v0/b", "status/ungraded", "tool_errors", "tool_timeouts"
        assert [metrics[f"math_gym/{name}"] for name in names] == [2 / 3, 1, 1 / 8, 1 / 2, 0]
        asyncio.run(roll_out("c"))
        with pytest.raises(InfrastructureError, match="No rollout of this step could be graded"):
            buffer.sample(global_steps=1, partition_id="train", batch_size=1)
    made.config.trainer.v1.trainer_mode = "colocate_async"
    with pytest.raises(ValueError, match="trainer_mode=sync"):
        PPOTrainerSync(made.config)
