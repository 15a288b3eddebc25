"""The verifiers adapter, driven by `vf-eval` against a loopback endpoint. `.ci/verifiers` runs these.

verifiers' defaults use a cloud service and upload the results, so every run goes through `vf_eval`, with its flags.
"""

import asyncio
import contextlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from math_gym import tool_call
from support import ROOT, read_jsonl
from support.endpoint import Endpoint, Reply, error
from support.exported import FRAGILE, lent, problems

vf = pytest.importorskip("verifiers.v1", reason="the extra 'verifiers' is not installed")

LOCAL = ["--no-push", "--env.player.harness.id null", "--env.player.runtime.type subprocess"]
LOCAL += ["--client.base-url http://127.0.0.1:", "--client.api-key-var "]


def native(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": "call_0", "type": "function", "function": function}]}


# What the model says to each problem, turn by turn. Every answer is 42.
BLOCKS = {
    "Use a block.": ["```python\nprint(6 * 7)\n```\n```output\n41\n```", r"\boxed{42}"],
    "Run out of tokens.": [{"content": r"Maybe \boxed{42}, but", "finish_reason": "length"}],
    "Fill the context.": ["Hm.", error(400, "This model's maximum context length is 8 tokens.")],
}
CALLS = {
    "Call in text.": [tool_call("python", code="1 / 0"), tool_call("answer", answer="41")],
    "Call natively.": [
        native("python", code="print(5)"),
        native("python", code="print(6)"),
        native("answer", answer="42"),
    ],
    "Be filtered.": [{"content": r"\boxed{42}", "finish_reason": "content_filter"}],
    "Be refused.": [error(403, "Not for you.")],
}
THINKING = {"Guess in reasoning.": [r"Maybe \boxed{42}"]}
SCRIPTS = BLOCKS | CALLS | THINKING | {"Lose the grader.": [r"\boxed{lost}"], "Meet a bug.": [r"\boxed{bug}"]}


def respond(request):
    messages = request.body["messages"]
    script = next((SCRIPTS[each] for each in SCRIPTS if each in messages[0]["content"]), [r"\boxed{0}"])
    step = script[sum(each["role"] == "assistant" for each in messages)]
    if isinstance(step, Reply):
        return step
    delta = {"role": "assistant", **({"content": step} if isinstance(step, str) else step)}
    for stop in request.body.get("stop", ()):
        delta["content"] = delta["content"].partition(stop)[0]
    reason = delta.pop("finish_reason", "tool_calls" if "tool_calls" in delta else "stop")
    chunk = {"id": "reply", "object": "chat.completion.chunk", "created": 0, "model": "model"}
    chunk["choices"] = [{"index": 0, "delta": delta, "finish_reason": reason}]
    return Reply(
        f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode(), headers={"Content-Type": "text/event-stream"}
    )


def manuals_command():
    page = (ROOT / "docs" / "other-trainers.md").read_text(encoding="utf-8").replace("\\\n", "")
    (command,) = re.findall(r"^PYTHONPATH=examples (vf-eval .*)", page, re.MULTILINE)
    return shlex.split(command)


def vf_eval(folder, endpoint, changes):
    """Run the manual's command at the endpoint, with other values for some of its flags."""
    home = os.environ.get("MATH_GYM_TEST_VERIFIERS_HOME") or pytest.skip(".ci/verifiers has not prepared the harness")
    programs = Path(sys.executable).parent
    assert shutil.which("uv", path=programs), "verifiers would download uv"
    command = manuals_command()
    for flag, value in (changes | {"-m": "model", "--client.base-url": endpoint.url}).items():
        command[command.index(flag) + 1] = value
    assert all(flag in " ".join(command) for flag in LOCAL)
    (index := folder / "empty-index").mkdir()
    variables = os.environ | {
        "HOME": home,
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join([str(ROOT / "examples"), str(ROOT / "tests")]),
        "UV_CACHE_DIR": f"{home}/uv",
        "UV_DEFAULT_INDEX": str(index),
    }
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return read_jsonl(next(folder.glob("outputs/*/traces.jsonl")))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """One run of a mixture, since each takes seconds. It gives a problem's trace and the requests that were sent."""
    folder = tmp_path_factory.mktemp("vf-eval")

    def source(label, scripts, **keywords):
        data = problems(folder / f"{label}.jsonl", dict.fromkeys(scripts, "42"))
        return {label: {"name": "Custom", "data": data, **keywords}}

    sources = source("blocks", BLOCKS, prompt="boxed", tools=["python"]) | source("calls", CALLS, tools=["python"])
    sources |= source("thinking", THINKING, opens_reasoning=True)
    sources |= {
        label: {"name": FRAGILE, "prompt": f"{problem} {{problem}}"}
        for label, problem in (("lost", "Lose the grader."), ("bug", "Meet a bug."))
    }
    with Endpoint(respond) as endpoint:
        taskset = {"--env.taskset.environment": "Mix", "--env.taskset.keywords": json.dumps({"sources": sources})}
        episodes = vf_eval(folder, endpoint, taskset | {"-n": str(len(SCRIPTS)), "-c": "3"})

    def find(problem):
        (episode,) = [each for each in episodes if problem in each["task"]["data"]["prompt"]]
        (trace,) = episode["traces"]
        requests = [each.body for each in endpoint.requests if problem in each.body["messages"][0]["content"]]
        reward = trace["rewards"]["math_gym"]["score"] if trace.get("rewards") else None
        return SimpleNamespace(
            ok=episode["ok"], trace=trace, metrics=trace.get("metrics"), reward=reward, sent=requests
        )

    return find


def test_a_code_block_runs_and_generation_stops_after_it(played):
    episode = played("Use a block.")
    said, shown = episode.sent[1]["messages"][1:]
    assert (said["content"], shown["content"]) == ("```python\nprint(6 * 7)", "```output\n42\n```")
    assert (episode.ok, episode.reward, episode.metrics["reward/blocks"]) == (True, 1, 1)


def test_calls_in_text_run_and_their_errors_are_counted(played):
    episode = played("Call in text.")
    assert "ZeroDivisionError" in episode.sent[1]["messages"][-1]["content"] and "stop" not in episode.sent[0]
    assert (episode.reward, episode.metrics["reward/calls"], episode.metrics["tool_errors"]) == (0, 0, 1)
    assert episode.trace["info"]["math_gym"]["answer"] == "41"


def test_calls_that_the_server_parsed_run_and_a_submission_ends_the_episode(played):
    episode = played("Call natively.")
    assert [each["content"].strip() for each in episode.sent[-1]["messages"] if each["role"] == "tool"] == ["5", "6"]
    assert (episode.ok, episode.reward, len(episode.sent), episode.metrics["tool_calls"]) == (True, 1, 3, 2)


@pytest.mark.parametrize("problem", ["Run out of tokens.", "Fill the context.", "Guess in reasoning."])
def test_an_episode_that_the_model_does_not_finish_is_unanswered(played, problem):
    episode = played(problem)
    assert (episode.ok, episode.reward, episode.metrics["status/unanswered"]) == (True, 0, 1)


@pytest.mark.parametrize(
    ("problem", "named"),
    [
        ("Lose the grader.", "The node is gone"),
        ("Meet a bug.", "a bug"),
        ("Be filtered.", "gave up"),
        ("Be refused.", "Not for you"),
    ],
)
def test_a_fault_that_is_not_the_models_is_an_error_with_no_reward(played, problem, named):
    episode = played(problem)
    assert (episode.ok, episode.reward, len(episode.sent)) == (False, None, 1)
    assert named in episode.trace["errors"][0]["message"]


def test_the_manuals_command_plays_generated_tasks(tmp_path):
    with Endpoint(respond) as endpoint:
        (episode,) = vf_eval(tmp_path, endpoint, {"-n": "1"})
    assert episode["ok"] and episode["traces"][0]["metrics"]["reward/AIME2025"] == 0


@pytest.fixture
def load(monkeypatch):
    """Makes the environment as verifiers does. Nothing is run or sent."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    from verifiers.v1.utils.loaders import load_environment, resolve_env_config

    return lambda **taskset: load_environment(resolve_env_config({"taskset": {"id": "math-gym-verifiers", **taskset}}))


def test_generated_tasks_follow_the_seed(load):
    def ids(seed):
        env = load(environment="IneqMath", keywords={"split": "generated", "level": 1}, size=3, seed=seed)
        return [task.data.id for task in env.taskset]

    assert len(ids(0)) == 3 and ids(0) == ids(0) != ids(1)


def test_by_default_the_model_has_no_shell_and_the_harness_is_local(load):
    player = load(environment=FRAGILE).config.player
    assert (player.harness.id, player.runtime.type) == ("null", "subprocess")


@pytest.mark.parametrize(
    ("taskset", "named"), [({"environment": "AIME1900"}, "AIME1900"), ({"keywords": {"timout": 5}}, "timout")]
)
def test_bad_settings_are_named_when_the_environment_is_made(load, taskset, named):
    with pytest.raises((TypeError, ValueError), match=named):
        load(**taskset)


@pytest.mark.parametrize("ending", [asyncio.CancelledError, RuntimeError])
def test_the_environment_is_given_back_when_an_episode_is_cancelled_or_fails(load, ending):
    @contextlib.asynccontextmanager
    async def interaction(task):
        assert lent() == before + 1
        raise ending
        yield

    env, before = load(environment=FRAGILE), lent()
    with pytest.raises(ending):
        asyncio.run(env.run(next(iter(env.taskset)), SimpleNamespace(player=SimpleNamespace(interaction=interaction))))
    assert lent() == before
