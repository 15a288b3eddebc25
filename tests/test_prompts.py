"""Plain-text episodes: `prompt=`, code blocks and `opens_reasoning=`."""

import json

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import math_gym
from math_gym.episode.driver import Driver
from math_gym.wrappers import BoxedAnswer, ChatMessages
from support import toy
from support.command import math_gym as command
from support.endpoint import Endpoint, error

FIVE = ["AIME2024", "AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath"]
BLOCK = "```python\n{}\n```"


def begun(**keywords):
    """An episode whose answer is 14."""
    env = gym.make(toy.ID, **keywords)
    env.reset(options={"task_id": "d7"})
    return env


def generated(name, **keywords):
    env = gym.make(f"math_gym/{name}-v0", split="generated", level=1, **keywords)
    return env, env.reset(seed=1)[0], env.unwrapped.task


def status(env, action):
    return env.step(action)[4]["status"]


@pytest.fixture(scope="module")
def _with_python():
    with gym.make(toy.ID, prompt="boxed", tools=["python"], max_turns=3, timeout=1) as env:
        yield env


@pytest.fixture
def python(_with_python):
    _with_python.reset(options={"task_id": "d7"})
    return _with_python


@pytest.mark.parametrize("name", FIVE)
def test_a_plain_prompt_names_no_tool_and_its_reference_earns_1(name):
    env, prompt, task = generated(name, prompt="boxed")
    assert prompt.startswith(task.problem.rstrip()) and env.unwrapped.max_turns == 1
    assert not any(word in prompt for word in ("tool_call", "submit_answer", "submit_solution", "answer.txt"))
    reply = BLOCK.format(task.reference) if name == "HorizonMath" else rf"So \boxed{{{task.reference}}}."
    assert env.step(reply)[1:3] == (1, True)
    env.close()


@pytest.mark.parametrize("name", FIVE[:4])
def test_the_bare_template_gives_the_bare_problem(name):
    _, prompt, task = generated(name, prompt="{problem}")
    assert prompt == task.problem


@given(st.text(r"{}\0a%$ ", max_size=12), st.text(r"{}\0a%$ ", max_size=12))
@settings(max_examples=25)
def test_only_the_placeholder_is_replaced(before, after):
    env = gym.make(toy.ID, prompt=before + "{problem}" + after)
    assert env.reset(seed=0)[0] == before + env.unwrapped.task.problem + after


@pytest.mark.parametrize(
    "keywords",
    [
        {"prompt": "box"},
        {"prompt": "{question}"},
        {"prompt": None},
        {"prompt": "{problem} \boxed{}"},
        {"opens_reasoning": "yes"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named_when_the_environment_is_made(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        gym.make(toy.ID, **keywords)


@pytest.mark.parametrize(
    ("template", "reply", "expected"),
    [
        ("boxed", "14", "unanswered"),
        ("boxed", "The answer is 14.", "unanswered"),
        ("boxed", r"\boxed{14} or \boxed{15}", "incorrect"),
        ("boxed", r"<think>\boxed{14}", "unanswered"),
        ("boxed", toy.answer("14"), "correct"),
        ("{problem} End with 'Answer: X'.", "Twice 7.\nAnswer: 14", "correct"),
        ("{problem} Put it after ####.", "Twice 7.\n#### 14", "correct"),
        ("{problem} Use <answer></answer> tags.", "<answer>14</answer>", "correct"),
        ("{problem} Use <answer></answer> tags.", r"\boxed{14}", "correct"),
        (r"{problem} Answer: use \boxed{}.", "Answer: 14", "unanswered"),
    ],
)
def test_what_submits(template, reply, expected):
    assert status(begun(prompt=template), reply) == expected


def test_the_default_prompt_takes_neither_boxes_nor_blocks():
    env = begun(tools=["python"])
    assert env.unwrapped.stop_strings == [] == begun(prompt="boxed").unwrapped.stop_strings
    for reply in (r"\boxed{14}", BLOCK.format("print(6 * 7)")):
        observation, *_, info = env.step(reply)
        assert info["status"] == "pending" and "42" not in observation


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        (BLOCK, "```output\n42\n```"),
        ("<code>{}</code>", "<interpreter>\n42\n</interpreter>"),
        ("<python>\n{}\n</python>", "<output>\n42\n</output>"),
        ("<think>Let me see.\n" + BLOCK, "```output\n42\n```"),
        ("```python\n{}", "```output\n42\n```"),
    ],
)
def test_a_block_runs_and_its_output_comes_back_in_its_style(python, style, shown):
    assert python.step(style.format("x = 42\nprint(x)"))[:3] == (shown, 0, False)
    assert "43" in python.step(style.format("print(x + 1)"))[0]
    assert status(python, r"\boxed{14}") == "correct"


@pytest.mark.parametrize("after", ["```output\n14\n```\n\\boxed{14}", toy.answer("14"), BLOCK.format("print(2)")])
def test_what_follows_a_block_is_ignored(python, after):
    assert python.step(f"{BLOCK.format('print(1)')}\n{after}")[:3] == ("```output\n1\n```", 0, False)


def test_an_answer_before_the_first_block_is_submitted(python):
    assert status(python, "It is \\boxed{14}. To check:\n" + BLOCK.format("print(1)") + "\n\\boxed{15}") == "correct"
    assert python.unwrapped.counts["tool_calls"] == 0


@pytest.mark.parametrize(
    ("before", "submits"),
    [
        ("Wait, it's easier to try them all.", False),
        ("Let me see what the answer is using Python:", False),
        ("The answer should be < 1000.", False),
        ("I will use <answer> tags, but first:", False),
        ("I must end with Answer: and the number.", False),
        *((rf"The format is \boxed{{{each}}}.", False) for each in ("", "...", r"\dots", r"\text{final answer}")),
        *((each, True) for each in ("Answer: 14", "<answer>14</answer>", r"\boxed{∞}", r"\boxed{1} or \boxed{2}")),
    ],
)
def test_talk_about_the_answer_does_not_keep_a_block_from_running(before, submits):
    env = begun(prompt="{problem} End with 'Answer: X'.", tools=["python"])
    assert env.unwrapped.would_submit(f"{before}\n{BLOCK.format('print(1)')}") == submits


def test_a_block_in_finished_reasoning_does_not_run(python):
    assert status(python, f"<think>{BLOCK.format('print(1)')}\nHm.</think>\\boxed{{14}}") == "correct"


def test_a_box_in_code_or_in_its_output_submits_nothing(python):
    observation, *_, info = python.step(BLOCK.format(r"print(r'\boxed{14}')"))
    assert r"\boxed{14}" in observation and info["status"] == "pending"


def test_long_output_keeps_its_frame(python):
    observation = python.step(BLOCK.format("print('a' * 100_000)"))[0]
    assert observation.startswith("```output\na") and observation.endswith("a\n```") and len(observation) <= 16_000


def test_errors_and_timeouts_are_counted_for_each_episode(python):
    driver = Driver(python)
    for code in ("print(1)", "1 / 0", "import time; time.sleep(30)"):
        driver.step(BLOCK.format(code))
    python.reset()
    assert driver.metrics() == {"tool_calls": 3, "tool_errors": 1, "tool_timeouts": 1}
    assert driver.verdict.status == "unanswered" and not any(python.unwrapped.counts.values())


def test_a_benchmark_that_takes_code_takes_the_last_block():
    env, _, task = generated("HorizonMath", prompt="boxed")
    draft, output = (
        BLOCK.format("def proposed_solution(): return 0"),
        BLOCK.format("print(proposed_solution())") + "\n```\n3\n```",
    )
    assert env.step(f"{draft}\nBetter:\n{BLOCK.format(task.reference)}\n{output}")[1] == 1
    env.close()


def test_with_python_a_solution_that_prints_is_run_and_a_silent_one_is_submitted():
    env, _, task = generated("HorizonMath", prompt="boxed", tools=["python"])
    assert status(env, BLOCK.format(f"{task.reference}\nprint(1)")) == "pending"
    assert status(env, BLOCK.format("str(proposed_solution())")) == "pending"
    assert status(env, BLOCK.format(f"{task.reference}\n# print(proposed_solution())")) == "correct"
    env.close()


WAYS_IN = {
    "plain": lambda: begun(prompt="boxed", opens_reasoning=True),
    "wrapped": lambda: BoxedAnswer(begun(opens_reasoning=True)),
    "chat": lambda: ChatMessages(begun(prompt="boxed", opens_reasoning=True)),
}
thoughts = st.lists(st.sampled_from([r"\boxed{14}", toy.answer("14"), "Hm.", "\n", " ", "Answer: 14", "<think>"]))


@pytest.mark.parametrize("way", WAYS_IN)
@given(thoughts.map("".join))
@settings(max_examples=25)
def test_nothing_counts_before_opened_reasoning_is_closed(way, thought):
    assert status(WAYS_IN[way](), thought) == "unanswered"
    assert status(WAYS_IN[way](), thought + r"</think>\boxed{15}") == "incorrect"
    assert status(WAYS_IN[way](), thought + r"</think>\boxed{14}") == "correct"


@pytest.mark.parametrize(
    ("setting", "message", "expected"),
    [
        (True, {"reasoning_content": "Hm.", "content": r"\boxed{14}"}, "correct"),
        (True, {"reasoning_content": r"\boxed{14}", "content": None}, "unanswered"),
        (True, {"tool_calls": [{"function": {"name": "answer", "arguments": {"answer": "14"}}}]}, "correct"),
        (True, {"content": r"\boxed{14}", "tool_calls": [{"function": {"name": "nothing"}}]}, "unanswered"),
        (True, {"content": r"\boxed{14}"}, "unanswered"),
        (False, {"content": r"\boxed{14}"}, "correct"),
        (True, {"content": r"Hm.</think>\boxed{14}"}, "correct"),
    ],
)
def test_messages_under_opened_reasoning(setting, message, expected):
    assert status(ChatMessages(begun(prompt="boxed", opens_reasoning=setting)), message) == expected


@pytest.mark.parametrize("prompt", ["tools", "boxed"])
def test_the_built_in_policies_play_under_opened_reasoning(prompt):
    score = math_gym.evaluate("IneqMath", "reference", split="generated", limit=2, prompt=prompt, opens_reasoning=True)
    assert score.total == 2


def calculate(request):
    messages = request.body["messages"]
    return "```python\nprint(2 * 7)" if len(messages) == 1 else rf"\boxed{{{messages[-1]['content'].split()[1]}}}"


def play(endpoint):
    keywords = {"prompt": "boxed", "tools": ["python"], "task_ids": ["d7"]}
    return math_gym.evaluate("support.toy:Doubling", math_gym.Model("model", endpoint.url), **keywords)


def test_a_model_is_sent_stop_strings_and_no_tools(monkeypatch):
    monkeypatch.setattr(toy.Doubling, "plain_prompt", lambda self, task, limits: "Twice 7?")
    with Endpoint(calculate) as endpoint:
        assert play(endpoint).total == 1
        assert [("tools" in each.body, "</code>" in each.body["stop"]) for each in endpoint.requests] == [(0, 1)] * 2
        endpoint.respond = lambda request: (
            error(400, "'stop' is not supported") if "stop" in request.body else calculate
        )
        assert play(endpoint).total == 1


def test_the_command_line_takes_the_prompt_and_records_it(tmp_path):
    flags = ["--prompt", r"Q: {problem} \boxed{}"]
    assert "Q: " in command("show", "aime2025", "0", "--split", "generated", *flags).stdout
    command("run", "aime2025", "--limit", "1", "--opens-reasoning", *flags, "--out", str(tmp_path))
    recorded = json.loads((tmp_path / "run.json").read_bytes())["settings"]
    assert (recorded["prompt"], recorded["opens_reasoning"]) == (flags[1], True)
    assert "prompt was" in command("run", "aime2025", "--limit", "1", "--out", str(tmp_path), status=1).stderr
