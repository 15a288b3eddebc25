"""Code blocks, mixtures and the sampler under the real GRPOTrainer."""

import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from math_gym import Sampler, SandboxError, tool_call
from math_gym.episode.resources import Resources
from support import ROOT

pytest.importorskip("trl", reason="the extra 'trl' is not installed")

from math_gym.wrappers.trl import (
    dataset,
    environment_factory,
    play_episodes,
    reward_function,
    use_sampler,
)
from support.grpo import follow, make_tokenizer, make_trainer, reply_with, tiny_model, train, write_problems

BLOCKS = {"prompt": "Solve: {problem}", "tools": ["python"]}


def block(code):
    return f"Let me see.\n```python\n{code}\n```\n"


@pytest.fixture
def data(tmp_path):
    return write_problems(tmp_path / "one.jsonl", [("What is 6 times 7?", 42)])


@pytest.fixture
def many(tmp_path):
    return write_problems(tmp_path / "many.jsonl", [(f"Repeat {n}.", n) for n in range(1, 13)])


def watch(batches):
    """A second reward function, which keeps what it is given."""

    def nothing(completions, **columns):
        batches.append(columns | {"completions": completions})
        return [None] * len(completions)

    return nothing


@pytest.mark.parametrize("conversational", [True, False])
def test_blocks_run_and_their_output_is_left_out_of_the_loss(tmp_path, data, conversational):
    tokenizer, rows = make_tokenizer(), dataset("Custom", data=data, conversational=conversational, **BLOCKS)
    trainer = make_trainer(tmp_path, tokenizer, rows, reward_funcs=reward_function("Custom", data=data, timeout=2))
    play_episodes(trainer)
    invented = block("print(6 * 7)") + "```output\n41\n```\n\\boxed{41}"
    first = [invented, block("1 / 0"), r"\boxed{42}", block("import time; time.sleep(9)" if conversational else "1")]
    seen = follow(trainer, [first, [r"So \boxed{42}.", r"\boxed{0}", "Hmm" * 600]])
    losses, loss = [], trainer.compute_loss
    trainer.compute_loss = lambda model, inputs, **others: losses.append(inputs) or loss(model, inputs, **others)
    before = trainer.model.lm_head.weight.clone()
    trainer.train()

    assert seen[1][0].endswith(block("print(6 * 7)") + "```output\n42\n```\n") and "ZeroDivisionError" in seen[1][1]
    log, (batch,) = trainer.state.log_history[0], losses
    assert (log["reward"], log["status/incorrect"], log["status/unanswered"]) == (0.5, 0.25, 0.25)
    counts = [log[f"episodes/tool_{name}"] for name in ("calls", "errors", "timeouts")]
    assert counts == [0.75, 0.25, 0.25 * conversational]
    masks = (batch["completion_mask"] * batch["tool_mask"]).bool()
    learnt = [tokenizer.decode(ids[mask]) for ids, mask in zip(batch["completion_ids"], masks, strict=True)]
    assert block("print(6 * 7)").rstrip() + r"So \boxed{42}.<|im_end|>" in learnt
    assert not any("output" in text for text in learnt)
    assert not trainer.model.lm_head.weight.equal(before)


def test_blocks_run_inside_reasoning_that_the_template_opens(tmp_path, data):
    rows, rewards = dataset("Custom", data=data, max_turns=2, **BLOCKS), reward_function("Custom", data=data)
    trainer = make_trainer(tmp_path, make_tokenizer("qwen3_6"), rows, reward_funcs=rewards)
    play_episodes(trainer)
    follow(trainer, [[block("print(42)")] * 4, [r"</think>\boxed{42}"] + [r"Maybe \boxed{42}"] * 3])
    trainer.train()
    assert trainer.state.log_history[0]["reward"] == 0.25


def test_blocks_that_nothing_would_run_are_an_error(tmp_path, data):
    rows = dataset("Custom", data=data, **BLOCKS)
    with pytest.raises(ValueError, match="play_episodes"):
        train(tmp_path, make_tokenizer(), rows, reward_funcs=reward_function("Custom", data=data))


def test_our_own_error_in_an_episode_stops_the_job(tmp_path, data, monkeypatch):
    def fail(_):
        raise SandboxError("No tier works.")

    monkeypatch.setattr(Resources, "workspace", property(fail))
    rows, rewards = dataset("Custom", data=data, **BLOCKS), reward_function("Custom", data=data)
    trainer = make_trainer(tmp_path, make_tokenizer(), rows, reward_funcs=rewards)
    play_episodes(trainer)
    follow(trainer, [[block("1")] * 4])
    with pytest.raises(SandboxError):
        trainer.train()


def test_a_trainer_that_cannot_play_episodes_is_refused_at_once(tmp_path, data):
    rows, ours = dataset("Custom", data=data), {"reward_funcs": reward_function("Custom", data=data)}
    for words, sources in {
        "one reward_function": {"reward_funcs": watch([])},
        "environment_factory": ours | {"environment_factory": environment_factory("Custom", data=data)},
        "rollout_func": ours | {"rollout_func": print},
        "max_completion_length": ours | {"config": {"max_completion_length": None}},
    }.items():
        with pytest.raises(ValueError, match=words):
            play_episodes(make_trainer(tmp_path, make_tokenizer(), rows, **sources))


def test_a_mixture_offers_every_sources_tools_and_logs_each_sources_reward(tmp_path, data):
    sources = {
        "plain": {"name": "Custom", "data": data},
        "coded": {"name": "Custom", "data": data, "tools": ["python"]},
    }
    arguments = {
        "reward_funcs": reward_function("Mix", sources=sources),
        "environment_factory": environment_factory("Mix", sources=sources),
    }
    config = {"num_generations": 2, "shuffle_dataset": False}
    calls = [tool_call("python", code=code) for code in ("print(6 * 7)", "1 / 0")]
    script = [[r"\boxed{42}", r"\boxed{42}", *calls], [r"\boxed{42}", r"\boxed{0}"]]
    log, seen, _ = train(tmp_path, make_tokenizer(), dataset("Mix", sources=sources), script, config, **arguments)
    assert "<tool_response>\n42\n" in seen[1][0]
    assert (log["sources/plain/reward"], log["sources/coded/reward"]) == (1, 0.5)
    assert (log["episodes/tool_calls"], log["episodes/tool_errors"]) == (1, 0.5)


def half_right_on_multiples_of_four(texts):
    numbers = [int(re.search(r"Repeat (\d+)", text)[1]) for text in texts]
    return [rf"\boxed{{{n if n % 4 == 0 and place % 2 else 0}}}" for place, n in enumerate(numbers)]


def steered(folder, data, steps, plays=False, **config):
    """A trainer with a sampler, and the batches that it will have scored."""
    keywords, batches = {"data": data, "prompt": "{problem}"}, []
    rows = dataset("Custom", system="Be brief.", **keywords)
    config |= {"max_steps": steps, "per_device_train_batch_size": 8, "pad_to_multiple_of": None}
    rewards = [watch(batches), reward_function("Custom", **keywords)]
    trainer = make_trainer(folder, make_tokenizer(), rows, config, reward_funcs=rewards)
    if plays:
        play_episodes(trainer)
    use_sampler(trainer, sampler := Sampler("Custom", **keywords))
    reply_with(trainer, half_right_on_multiples_of_four)
    return trainer, sampler, batches


@pytest.mark.parametrize("plays", [False, True])
def test_the_sampler_chooses_each_batch_from_all_earlier_rewards(tmp_path, many, plays):
    trainer, sampler, batches = steered(tmp_path, many, 16, plays)
    trainer.train()
    twin, rows = Sampler("Custom", data=many), {row["task_id"]: row for row in trainer.train_dataset}
    for batch in batches:
        drawn = twin.sample(2)
        assert batch["task_id"] == [task_id for task_id in drawn for _ in range(4)]
        assert batch["prompts"] == [rows[task_id]["prompt"] for task_id in batch["task_id"]]
        twin.update(drawn, [[0, int(task_id) % 4 == 0] * 2 for task_id in drawn])
    late = Counter(int(task_id) % 4 == 0 for batch in batches[8:] for task_id in batch["task_id"])
    assert late[True] > late[False]
    trainer.evaluate(trainer.train_dataset.select([0, 1]))
    assert batches[-1]["task_id"] == ["1"] * 4 + ["2"] * 4
    assert sampler.state_dict() == twin.state_dict(), "evaluation neither draws nor teaches"


def test_a_resumed_job_draws_what_the_whole_job_did(tmp_path, many):
    trainer, _, whole = steered(tmp_path / "first", many, 5, save_strategy="steps", save_steps=3)
    trainer.train()
    trainer, _, resumed = steered(tmp_path / "second", many, 5)
    trainer.train(resume_from_checkpoint=str(tmp_path / "first" / "checkpoint-3"))
    assert [batch["task_id"] for batch in resumed] == [batch["task_id"] for batch in whole[3:]]


def test_the_sampler_draws_generated_tasks_that_the_data_set_lacks(tmp_path):
    keywords, batches = {"split": "generated", "level": 1, "prompt": "boxed"}, []
    rows = dataset("AIME2025", size=1, conversational=False, system="Be brief.", **keywords)
    rewards = [reward_function("AIME2025"), watch(batches)]
    trainer = make_trainer(tmp_path, make_tokenizer(), rows, {"max_completion_length": 2}, reward_funcs=rewards)
    use_sampler(trainer, Sampler("AIME2025", seed=1, **keywords))
    trainer.train()
    (task_id,) = set(batches[0]["task_id"]) - set(rows["task_id"])
    expected = dataset(
        "AIME2025", conversational=False, system="Be brief.", task_ids=[task_id], **keywords | {"level": None}
    )
    assert batches[0]["prompts"] == list(expected["prompt"]) * 4


def test_a_sampler_that_would_change_the_rows_is_refused_at_once(tmp_path, data, many):
    rows, rewards = dataset("Custom", data=data, **BLOCKS), reward_function("Custom", data=data)
    fitting = {"data": data, **BLOCKS}
    for words, given, keywords in [
        ("task_id", rows, {"data": many, "task_ids": ["2"]}),
        ("prompt", rows, fitting | {"prompt": "boxed"}),
        ("ticket", rows, fitting | {"tools": None}),
        ("'solution'", rows.add_column("solution", ["42"]), fitting),
    ]:
        with pytest.raises(ValueError, match=words):
            use_sampler(
                make_trainer(tmp_path, make_tokenizer(), given, reward_funcs=rewards), Sampler("Custom", **keywords)
            )
    use_sampler(
        trainer := make_trainer(tmp_path, make_tokenizer(), rows, reward_funcs=rewards), Sampler("Custom", **fitting)
    )
    with pytest.raises(ValueError, match="already"):
        use_sampler(trainer, Sampler("Custom", **fitting))


def test_a_sampler_is_compared_with_every_source(tmp_path, data, many):
    sources = {"a": {"name": "Custom", "data": data}, "b": {"name": "Custom", "data": data}}
    rows, rewards = dataset("Mix", sources=sources), reward_function("Mix", sources=sources)
    sampler = Sampler("Mix", sources=sources | {"b": {"name": "Custom", "data": many}})
    with pytest.raises(ValueError, match="ticket"):
        use_sampler(make_trainer(tmp_path, make_tokenizer(), rows, reward_funcs=rewards), sampler)


def test_two_processes_with_different_sources_stay_in_step(tmp_path):
    write_problems(tmp_path / "plain.jsonl", [("Say.", 1)])
    write_problems(tmp_path / "coded.jsonl", [("Code.", 5)])
    shared = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "support.grpo_process", tmp_path]
    processes = [
        subprocess.Popen(command, cwd=ROOT / "tests", env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    try:
        assert [process.wait(timeout=300) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    results = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01"]
    assert sorted("Code." in result["seen"][0][0] for result in results) == [False, True]
    assert [len(result["seen"]) for result in results] == [2, 2], "one that has finished still generates"
    for log in (result["log"] for result in results):
        assert (log["sources/plain/reward"], log["sources/coded/reward"], log["episodes/tool_errors"]) == (0.5, 0, 1)


def test_the_manuals_job(tmp_path, monkeypatch):
    """Its own text runs, with a tiny model under the name that it gives, and settings that a CPU can bear."""
    import trl

    job, steering, tool_calls = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "trl.md").read_text(), re.DOTALL)
    assert len(job.splitlines()) < 25
    monkeypatch.chdir(tmp_path)
    tokenizer = make_tokenizer()
    for part in (tokenizer, tiny_model(tokenizer)):
        part.save_pretrained(re.search(r'"(Qwen/.*?)"', job)[1])
    for name, answer in (("algebra", 42), ("geometry", 43), ("held_out", 42)):
        write_problems(tmp_path / f"{name}.jsonl", [(f"Find the number {n} of {name}.", answer) for n in range(2)])
    small = {"use_cpu": True, "bf16": False, "max_steps": 1, "logging_steps": 1, "report_to": "none"}
    small |= {"per_device_train_batch_size": 10, "num_generations": 2, "per_device_eval_batch_size": 4}
    config, trainer_class = trl.GRPOConfig, trl.GRPOTrainer

    def policy(texts):
        """It runs code for one of the held-out problems, and then boxes what that printed."""
        outputs = [re.search(r"```output\n(\d+)\n```\n\Z", text) for text in texts]
        first = [block("print(6 * 7)") if "0 of held_out" in text else r"\boxed{42}" for text in texts]
        return [rf"\boxed{{{output[1]}}}" if output else reply for output, reply in zip(outputs, first, strict=True)]

    def scripted(*arguments, **keywords):
        reply_with(trainer := trainer_class(*arguments, **keywords), policy)
        return trainer

    monkeypatch.setattr(trl, "GRPOConfig", lambda *arguments, **keywords: config(*arguments, **keywords | small))
    monkeypatch.setattr(trl, "GRPOTrainer", scripted)
    exec(job.replace("trainer.train()", ""), names := {})
    exec(steering, names)

    shares = Counter(task_id.split("/")[0] for task_id in names["trainer"].train_dataset["task_id"])
    assert [round(shares[label] / shares.total() * 5) for label in names["sources"]] == [3, 1, 1]
    log = {key: value for entry in names["trainer"].state.log_history for key, value in entry.items()}
    assert [log[f"sources/{label}/reward"] for label in names["sources"]] == [1, 0, 0]
    assert (log["eval_reward"], log["eval_episodes/tool_calls"]) == (1, 0.5)
    (saved,) = tmp_path.rglob("math_gym_sampler.json")
    assert json.loads(saved.read_text()) == names["sampler"].state_dict()

    exec(tool_calls, names)
    trainer = trainer_class(
        tiny_model(tokenizer), args=config(**small), processing_class=tokenizer, **names["arguments"]
    )
    assert [tool.__name__ for tool in trainer.tools] == ["answer", "python"]
