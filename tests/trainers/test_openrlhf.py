"""OpenRLHF's reward hook. The tests that use `rollout` run under OpenRLHF's own executor, in `.ci/skyrl`."""

import asyncio
import importlib
import importlib.util
import sys
import unicodedata
from pathlib import Path
from types import ModuleType, SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.wrappers import openrlhf as hook
from support.exported import FRAGILE, custom_row, exported, lent, mixed_rows, problems

EXAMPLE = r"Box your answer, as in \boxed{42}. Ω is not Ω, in 欧姆."
ASSISTANT = "<|im_end|>\n<|im_start|>assistant\n"


class Bytes:
    """A tokenizer that, like Qwen's, normalises Unicode and can be cut inside a character."""

    def __call__(self, text, **_):
        return {"input_ids": np.array([list(unicodedata.normalize("NFC", text).encode())])}

    def decode(self, ids, **_):
        return bytes(ids).decode(errors="replace")


@pytest.fixture
def rollout(monkeypatch):
    found = importlib.util.find_spec("openrlhf") or pytest.skip("OpenRLHF is not installed")
    # The executor needs no torch, but its package's __init__ imports it.
    package = ModuleType("openrlhf.utils")
    package.__path__ = [str(Path(found.origin).with_name("utils"))]
    monkeypatch.setitem(sys.modules, package.__name__, package)
    executor = importlib.import_module("openrlhf.utils.agent").SingleTurnAgentExecutor

    def run(prompt, label, reply, room=10_000, path=hook.__file__):
        async def generate(*_, **__):
            said = SimpleNamespace(token_ids=list(f"{reply}<|im_end|>".encode()), finish_reason="stop")
            return SimpleNamespace(outputs=[said])

        sampling, engine = SimpleNamespace(max_tokens=1000, logprobs=None), SimpleNamespace(generate=generate)
        return asyncio.run(executor([str(path)]).execute(prompt, label, sampling, 1000 + room, Bytes(), engine))

    return run


def rendered(row):
    return f"<|im_start|>user\n{row['prompt'][-1]['content']}{ASSISTANT}"


def reward(prompt, label, reply, **options):
    return hook.reward_func([prompt + reply], [prompt], [label], **options)["rewards"]


@pytest.mark.parametrize("name", ["AIME2025", "IneqMath"])
def test_exported_rows_are_graded_by_their_own_benchmark(rollout, tmp_path, name):
    from math_gym.episode.ticket import Ticket

    (row,) = exported(tmp_path, "openrlhf", name, "--split", "generated", "--level", "1", "--limit", "1")
    with gym.make(f"math_gym/{name}-v0", split="generated") as env:
        env.reset(options={"task_id": Ticket.loads(row["label"]).task_id})
        benchmark, task = env.unwrapped.benchmark, env.unwrapped.task
    replies = benchmark.submit_action(task.reference), benchmark.submit_action(benchmark.guess(task)), "Hm."
    outputs = [rollout(rendered(row), row["label"], reply) for reply in replies]
    assert [(each["reward"], each["scores"]) for each in outputs] == [(1, 1), (0, 0), (0, 0)]
    assert outputs[2]["extra_logs"]["status/unanswered"] == 1  # the prompt's example of a call is not read


@pytest.mark.parametrize("example", [EXAMPLE, tool_call("answer", answer="42")], ids=["box", "call"])
@pytest.mark.parametrize("kind", ["ticket", "reference"])
def test_wherever_the_prompt_is_cut_only_the_response_is_graded(rollout, tmp_path, kind, example):
    row = custom_row(tmp_path, "openrlhf", "--prompt", "{problem}", problem=f"What is 6 times 7? {example}")
    prompt, label = rendered(row), row["label"] if kind == "ticket" else "42"
    for room in range(len(ASSISTANT), len(prompt.encode()) + 2):
        assert [rollout(prompt, label, reply, room)["reward"] for reply in (r"\boxed{42}", "Hm.")] == [1, 0], room


def test_an_error_is_not_swallowed(rollout, tmp_path, caplog):
    stale = custom_row(tmp_path, "openrlhf")
    problems(tmp_path / "mine.jsonl", {"Another problem.": "1"})
    (fragile,) = exported(tmp_path, "openrlhf", FRAGILE)
    before = lent()
    for label, room, named in [
        ("", 1000, "must be one answer"),  # what OpenRLHF passes without --data.label_key
        ({"ground_truth": "42"}, 1000, "must be one answer"),
        (stale["label"][:40], 1000, "not a ticket"),
        (stale["label"], 1000, "mine.jsonl"),
        (fragile["label"], 1000, "a bug"),
        ("42", 5, "--data.max_len"),
    ]:
        caplog.clear()
        with pytest.raises(BaseException, match=f"math_gym could not score a rollout.*{named}"):
            rollout(rendered(stale), label, r"\boxed{bug}", room)
        assert named in caplog.text
    assert lent() == before


def test_a_file_of_the_users_own_logs_a_mixture_by_source_under_the_same_keys(rollout, tmp_path):
    path = tmp_path / "reward.py"
    path.write_text(
        "from functools import partial\n"
        "from math_gym.wrappers import openrlhf\n"
        "reward_func = partial(openrlhf.reward_func, log_sources=['two', 'three'], timeout=5)\n"
    )
    rows = mixed_rows(tmp_path, "openrlhf").values()
    logs = [rollout(rendered(row), row["label"], r"\boxed{2}", path=path)["extra_logs"] for row in rows]
    names = "share/two", "reward/two", "share/three", "reward/three"
    assert [[each[name] for name in names] for each in logs] == [[1, 1, 0, 0], [0, 0, 1, 0]]
    assert logs[0].keys() == logs[1].keys() == rollout("Q", "2", "Hm.", path=path)["extra_logs"].keys()


def test_an_ungraded_rollout_is_counted_and_left_out_of_its_sources_score(tmp_path):
    (row,) = exported(tmp_path, "openrlhf", FRAGILE)
    logs = [
        hook.reward_func([rf"Q \boxed{{{answer}}}"], ["Q"], [row["label"]], log_sources=["Fragile"])["extra_logs"]
        for answer in ("lost", "41")
    ]
    assert [(each["status/ungraded"], each["share/Fragile"]) for each in logs] == [(1, 0), (0, 1)]


def test_a_guess_in_reasoning_that_the_prompt_opened_earns_nothing(tmp_path):
    row = custom_row(tmp_path, "openrlhf")
    prompt = f"{rendered(row)}<think>\n"
    for label in (row["label"], "42"):
        assert [reward(prompt, label, each) for each in (r"Maybe \boxed{42}", r"So.</think>\boxed{42}")] == [0, 1]
        assert reward(prompt, label, r"Another family's [/THINK] closes nothing. \boxed{42}") == 0


@pytest.mark.parametrize("end", ["<|im_end|>", "<|endoftext|>", "</s>", "<|eot_id|>", "<｜end▁of▁sentence｜>"])
def test_the_token_that_ends_a_query_is_no_part_of_the_answer(end):
    assert [reward("Q\n", "42", reply + end) for reply in ("Answer: 42", "#### 42", r"\boxed{42}")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "options", "named"),
    [
        ((["a", "b"], ["a", "b"], ["1", "2"]), {}, "one rollout at a time"),
        ((["a"], ["a"], ["1"]), {"log_sources": "two"}, "log_sources must be a list"),
        ((["a"], ["a"], ["1"]), {"timout": 5}, "'timout' is not among"),
    ],
)
def test_a_bad_call_is_named_in_an_error_that_openrlhf_does_not_catch(arguments, options, named):
    with pytest.raises(BaseException, match=named) as raised:
        hook.reward_func(*arguments, **options)
    assert not isinstance(raised.value, Exception)


@given(st.text(max_size=60), st.text(max_size=30), st.integers(0, 200), st.booleans())
def test_the_response_is_found_after_any_cut_and_any_change_of_spaces(problem, reply, cut, is_spaced):
    prompt = f"<|im_start|>user\n{problem}{ASSISTANT}"
    (ids,) = Bytes()(prompt)["input_ids"].tolist()
    kept = Bytes().decode(ids[min(cut, len(ids) - len(ASSISTANT)) :])
    query = f"{kept.replace('|>', '|> ') if is_spaced else kept}So {reply}"
    assert hook._response(query, prompt).lstrip() == f"So {reply}"
