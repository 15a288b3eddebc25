"""Code as models write it: fenced, indented, bare, with long integers and with threads.

`sandbox/test_ray.py` runs this module again, through Ray.
"""

import ast
import json
import os
import textwrap
import warnings

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.actions import BadCall, ToolCall, bare_code, outside_reasoning, parse_action
from math_gym.episode.tools import PYTHON
from math_gym.sandbox import calls_by_worker
from math_gym.wrappers import ChatMessages
from support import ray_sandbox, toy

PROGRAM = '# six sevens\ndef f():\n    return """a\n  b"""\n\nprint(6 * 7, len(f()))'
WRAPPINGS = [
    "{}",
    "```python\n{}\n```",
    "\n```\n{}\n```\n",
    "````py\r\n{}\r\n````",
    "```python\n{}```",
    "```Python\n{}",
]
WRAPPINGS += ["<code>\n{}\n</code>"]
HEADERS = [
    "<|channel|>analysis<|message|>Use it.<|end|><|start|>assistant<|channel|>analysis to=python code<|message|>",
    "<|channel|>analysis to=python<|message|>",
    "<|channel|>commentary to=functions.python <|constrain|>code<|message|>",
    "<|start|>assistant to=python<|channel|>analysis code<|message|>",
    " to=python<|channel|>analysis<|message|>",
]
BARE = ["print(6 * 7)", "{1, 2} | {3}", "{x: 1 for x in 'a'}", 'print("</think>\\n", r"\\boxed{3}")\nanswer(3)']
THREAD = "import threading, time\ndef main():\n    {}\nthreading.Thread(target=main{}).start()"

PLACE = {"executor": "ray", "isolation": "namespaces"} if ray_sandbox.inside() else {}


def python(env, code):
    return env.step(tool_call("python", code=code))[0]


def begun(**keywords):
    env = gym.make(toy.ID, **{"tools": ["python"], **PLACE, **keywords})
    env.reset(seed=0)
    return env


@pytest.fixture(scope="module")
def _shared():
    with begun() as env:
        yield env


@pytest.fixture
def env(_shared):
    _shared.reset(seed=0)
    return _shared


def test_the_code_runs_where_this_module_means_it_to(env):
    assert python(env, "6 * 7") == "42"
    pids = {int(worker.rpartition(":")[2]) for worker, calls in calls_by_worker().items() if calls}
    assert pids and (os.getpid() not in pids) == ray_sandbox.inside()


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_wrapped_and_indented_code_runs(env, wrapping):
    for margin in ("", " ", "    ", "\t"):
        assert python(env, wrapping.format(textwrap.indent(PROGRAM, margin))) == "42 5"
    assert python(env, wrapping.format("# at the edge\n  x = 42\n# again\n  x")) == "42"


def test_a_wrapped_and_indented_submission_earns_its_reward():
    with gym.make("math_gym/HorizonMath-v0", split="generated", level=1, **PLACE) as env:
        for wrapping in WRAPPINGS:
            env.reset(seed=1)
            code = "# at the edge\n" + textwrap.indent(env.unwrapped.task.reference.rstrip(), "  ")
            assert env.step(tool_call("submit_solution", code=wrapping.format(code)))[1] == 1, wrapping


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"\n\n\r\f\t  #\\()", "x", "if x:", "'''", "```", "```python\n", "<code>"]), max_size=8)
)
def test_a_valid_program_is_never_changed(pieces):
    code = "".join(pieces)
    if bare_code(code) != code:
        with warnings.catch_warnings(action="ignore"), pytest.raises(SyntaxError):
            ast.parse(code)


@pytest.mark.parametrize("code", ["  if a:\n   b\n c", "```python\na\n```\n```python\nb\n```"])
def test_code_that_could_be_read_in_two_ways_is_left_alone(code):
    assert bare_code(code) == code


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("end", ["<|call|>", ""])
def test_a_harmony_message_to_python_is_a_call(header, end):
    for code in BARE:
        for body in (code, json.dumps({"code": code})):
            assert parse_action(header + body + end, [PYTHON.spec]) == [ToolCall("python", {"code": code})]
        assert not outside_reasoning(header + code + end).strip()
    for broken in ("", '{"code": "print(1', '{"source": "1"}'):
        assert [type(call) for call in parse_action(header + broken + end, [PYTHON.spec])] == [BadCall]


def test_other_reasoning_is_still_no_call():
    assert parse_action(HEADERS[0] + "print(1)<|call|>", []) == []
    assert parse_action("<|channel|>analysis<|message|>Send to=python print(1)<|end|>", [PYTHON.spec]) == []
    assert parse_action(f"<think>{HEADERS[0]}print(1)<|call|></think>", [PYTHON.spec]) == []


def test_bare_code_runs_from_text_and_from_a_servers_message(env):
    assert env.step(HEADERS[0] + "print(6 * 7)<|call|>")[0] == "42"
    chat = ChatMessages(env)
    chat.reset(seed=0)
    calls = [{"function": {"name": "python", "arguments": each}} for each in ("6 * 7", "{1} | {1}", '{"code": "6')]
    first, second, third = (each["content"] for each in chat.step({"content": "", "tool_calls": calls})[0][-3:])
    assert (first, second) == ("42", "{1}") and "can't be read" in third


def test_a_code_block_gets_advice_on_calling_python_only_where_it_can_be_called(env):
    block, call = "Let me see.\n```python\nprint(6 * 7)\n```\n", tool_call("python", code="...")
    assert call in env.step(block)[0]
    assert call not in env.step(f"<think>{block}</think>Hmm.")[0]
    assert "python" not in begun(tools=[], max_turns=2).step(block)[0]


def test_long_integers_are_printed_and_read_by_every_python():
    code = "print(len(str(int('7' * 5000))))"
    with gym.make("math_gym/IneqMath-v0", split="generated", tools=["python"], **PLACE) as env:
        env.reset(seed=0)
        assert python(env, code) == "5000"
        for command in (f'python -c "{code}"', f'echo "{code}" | python', f'python -S -c "{code}"'):
            assert env.step(tool_call("bash", command=command))[0] == "5000"


def test_a_call_shows_what_its_threads_print(env):
    assert python(env, THREAD.format("print(sum(range(10**7)))", "")) == str(sum(range(10**7)))
    assert python(env, THREAD.format("time.sleep(0.05); threading.Timer(0.05, print, [42]).start()", "")) == "42"


@pytest.mark.parametrize("body", ["threading.Event().wait()", "while True: pass"])
def test_a_thread_that_goes_on_is_named_once_and_is_no_timeout(body):
    with begun(timeout=2) as env:
        assert python(env, THREAD.format(body, "")).startswith("[A thread is still running.")
        assert python(env, "6 * 7") == "42"
        assert env.unwrapped.counts["tool_timeouts"] == 0


def test_daemons_and_the_workers_of_an_executor_are_not_waited_for(env):
    assert python(env, THREAD.format("time.sleep(30)", ", daemon=True")) == "(no output)"
    assert python(env, "import concurrent.futures as f\np = f.ThreadPoolExecutor()\np.submit(int).result()") == "0"


@pytest.mark.parametrize("limit", [200, 3_000, 100_000])
def test_the_cap_on_output_is_a_setting(limit):
    flood = "print('a' + 'é' * 10**6 + 'z')"
    with gym.make("math_gym/IneqMath-v0", split="generated", tools=["python"], max_output_chars=limit, **PLACE) as env:
        env.reset(seed=0)
        python(env, "open('long', 'w').write('a' + 'é' * 10**6 + 'z')")
        call = tool_call("python", code=flood)
        for action in (call, call * 2, tool_call("view", path="long")):
            shown = env.step(action)[0]
            assert 0.7 * limit < len(shown) <= limit and shown[0] + shown[-1] == "az" and "cut here" in shown
        chat = ChatMessages(env)
        chat.reset(seed=0)
        calls = [{"function": {"name": "python", "arguments": {"code": flood}}}] * 2
        answers = chat.step({"content": "", "tool_calls": calls})[0][-2:]
        assert 0.7 * limit < sum(len(each["content"]) for each in answers) <= max(limit, 400)
    with begun(prompt="boxed", max_output_chars=limit) as env:
        shown = env.step(f"```python\n{flood}\n```")[0]
        assert 0.7 * limit < len(shown) <= limit and shown.endswith("z\n```")


@pytest.mark.parametrize("limit", [199, 1_000_001, 500.0, None, "500"])
def test_a_bad_cap_is_refused_by_name(limit):
    with pytest.raises(ValueError, match="max_output_chars"):
        gym.make(toy.ID, max_output_chars=limit)
