"""However many slow calls an action holds, and however it arrives, a turn ends and says what it left out."""

import asyncio
import json

import gymnasium as gym
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import math_gym
from math_gym import tool_call
from math_gym.actions import ToolSpec
from math_gym.episode.pool import Envs
from math_gym.episode.settings import Settings
from math_gym.episode.tools import PYTHON, VIEW, Tool
from math_gym.episode.turn import Turn
from math_gym.sandbox import Outcome, Result
from math_gym.wrappers import ChatMessages, verl
from support import read_jsonl, toy
from support.command import math_gym as command
from support.endpoint import Endpoint, completion

SLEEP = "import time; time.sleep(99)"
SLOW = tool_call("python", code=SLEEP)
NATIVE = [{"function": {"name": "python", "arguments": json.dumps({"code": SLEEP})}}] * 4
# One call fits, though the default would let five run.
ONE_CALL = {"split": "generated", "level": 1, "tools": ["python"], "timeout": 0.2, "turn_timeout": 0.1}
LEFT_OUT = "This call was not run: the turn had used its 0.1 s."


def begun(name="IneqMath", **keywords):
    env = gym.make(f"math_gym/{name}-v0", **ONE_CALL | keywords)
    env.reset(seed=0)
    return env


def assert_only_the_first_ran(texts):
    assert "0.2 s" in texts[0] and texts[1:] == [LEFT_OUT] * 3


@pytest.mark.parametrize(
    "call",
    [SLOW, tool_call("python", code="while True: pass"), tool_call("bash", command="sleep 99")],
    ids=["sleep", "compute", "bash"],
)
def test_by_default_a_turn_has_five_timeouts_and_the_next_starts_afresh(call):
    with begun(timeout=0.1, turn_timeout=None) as env:
        observation, *_, info = env.step(call * 256)
        assert observation.endswith("\n\nCalls 6 to 256 were not run: the turn had used its 0.5 s.")
        assert (info["status"], info["reason"]) == ("pending", observation.splitlines()[-1])
        assert env.unwrapped.counts["tool_calls"] == 5
        assert "not run" not in env.step(call * 2)[0]


def test_calls_that_keep_within_their_own_limit_count_too():
    with begun(timeout=60, turn_timeout=1) as env:
        assert "to 40 were not run" in env.step(tool_call("bash", command="sleep 0.3") * 40)[0]
        assert env.unwrapped.counts["tool_calls"] < 10 and env.unwrapped.counts["tool_timeouts"] == 0


def test_code_cannot_hide_its_time_by_ending_its_workspace():
    kill = 'p=$(cut -d" " -f4 /proc/$PPID/stat); grep -qx supervisor /proc/$p/comm && kill -9 $p'
    call = tool_call("bash", command=f"sleep 0.5; {kill}; sleep 5")
    with begun(isolation="none", timeout=30) as env:
        observation = env.step(call * 3)[0]
    assert "ended its own workspace" in observation and "Calls 2 to 3 were not run" in observation


class Napping(toy.Doubling):
    tools = (Tool(ToolSpec("nap", "Sleep.", ()), lambda space: Result(Outcome.OK, output=space.python(SLEEP).message)),)


def test_a_benchmarks_own_tool_is_counted_whatever_it_returns():
    with gym.make(toy.ID, benchmark=f"{__name__}:Napping", timeout=0.2, turn_timeout=0.1) as env:
        env.reset(seed=0)
        assert "Call 2 was not run" in env.step(tool_call("nap") * 2)[0]


def test_an_answer_is_still_written_and_submitted():
    with begun() as env:
        submission = env.unwrapped.submit_action(env.unwrapped.task.reference)
        observation, reward, *_ = env.step(SLOW * 2 + tool_call("view", path=".") + SLOW * 2 + submission)
    assert reward == 1 and "Calls 2, 4 to 5 were not run" in observation


def test_submitted_code_has_its_whole_limit():
    with begun("HorizonMath", family="sidon_subset", timeout=5) as env:
        code = f"import time\ntime.sleep(1)\n{env.unwrapped.task.reference}"
        naps = tool_call("python", code="import time; time.sleep(1)") * 2
        observation, reward, *_ = env.step(naps + tool_call("submit_solution", code=code))
    assert reward == 1 and "Call 2 was not run" in observation


def test_file_tools_have_a_bound_of_their_own():
    turn = Turn(Settings())
    turn.charge(VIEW, 299)
    assert turn.has_time_for(VIEW)
    turn.charge(VIEW, 1)
    assert not turn.has_time_for(VIEW) and turn.has_time_for(PYTHON)


@given(st.floats(0.001, 1e6))
def test_exactly_five_timeouts_fit_whatever_the_rounding(timeout):
    turn = Turn(Settings(timeout=timeout))
    for _ in range(5):
        assert turn.has_time_for(PYTHON)
        turn.charge(PYTHON, timeout)
    assert not turn.has_time_for(PYTHON)


def test_the_notice_outlasts_the_smallest_cap_on_output():
    with begun(max_output_chars=200) as env:
        observation = env.step(tool_call("bash", command="seq 1000; sleep 99") * 200)[0]
    assert len(observation) <= 200 and observation.endswith("Calls 2 to 200 were not run: the turn had used its 0.1 s.")


def test_in_a_vector_env():
    envs = gym.make_vec("math_gym/AIME2025-v0", num_envs=2, **ONE_CALL)
    envs.reset(seed=0)
    first, second = envs.step([SLOW * 4, SLOW])[0]
    envs.close()
    assert "Calls 2 to 4 were not run" in first and "not run" not in second


def test_a_source_of_a_mixture_has_its_own():
    with gym.make("math_gym/Mix-v0", sources={"one": {"name": "AIME2025", **ONE_CALL}}) as env:
        env.reset(seed=0)
        assert "Calls 2 to 4 were not run" in env.step(SLOW * 4)[0]


def test_each_of_a_messages_calls_is_answered():
    with ChatMessages(begun()) as chat:
        chat.reset(seed=0)
        assert_only_the_first_ran([each["content"] for each in chat.step({"tool_calls": NATIVE})[0][-4:]])


def test_in_trls_tools():
    tools = pytest.importorskip("math_gym.wrappers.trl._tools", reason="needs the extra 'trl'", exc_type=ImportError)
    environment = tools.environment_class(Envs("AIME2025", True, ONE_CALL))()
    environment.reset(task_id="root_sums-v1-1-0")

    async def one_message():
        return await asyncio.gather(*(environment.python(SLEEP) for _ in range(4)))

    assert_only_the_first_ran(asyncio.run(one_message()))
    assert environment.get_reward() == 0


def test_on_the_command_line(tmp_path):
    flags = ["--split=generated", "--limit=1", "--tool=python", "--max-turns=1", "--timeout=0.2", "--turn-timeout=0.1"]
    with Endpoint(lambda _: completion(None, tool_calls=NATIVE)) as endpoint:
        command("run", "aime2025", *flags, "--model=model", f"--base-url={endpoint.url}", f"--out={tmp_path}/run")
    (episode,) = read_jsonl(tmp_path / "run" / "episodes.jsonl")
    assert_only_the_first_ran([each["content"] for each in episode["messages"] if each["role"] == "tool"][:4])


def test_an_export_carries_it_to_a_reward_function_which_may_set_another(tmp_path):
    flags = ["--split=generated", "--level=1", "--limit=1", "--turn-timeout=0.1"]
    command("export", "ineqmath", *flags, f"--out={tmp_path}/a.parquet")
    (row,) = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    truth = row["reward_model"]["ground_truth"]
    calls = [tool_call("bash", command=each) for each in ("sleep 0.5", f"cat > answer.txt <<'END'\n{truth}\nEND")]
    arguments = row["data_source"], "".join(calls) + tool_call("submit_answer"), truth, row["extra_info"]
    assert verl.compute_score(*arguments)["score"] == 0
    assert verl.compute_score(*arguments, turn_timeout=60)["score"] == 1


@pytest.mark.parametrize("seconds", [0, -1, float("inf"), float("nan"), "5"])
def test_a_bad_bound_is_refused_by_name(seconds):
    with pytest.raises(ValueError, match="turn_timeout must be a positive number"):
        math_gym.Settings(turn_timeout=seconds)
