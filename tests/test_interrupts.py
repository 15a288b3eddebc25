"""Ctrl-C ends whatever waits on our threads, and running out of descriptors shows the policy nothing of ours."""

import os
import signal
import subprocess
import sys
import threading
import time

import gymnasium as gym
import pytest

import math_gym
from math_gym._threads import check_interrupt, run_all
from support.endpoint import STALL, Endpoint

START = """
import os, resource, signal, sys, threading
import gymnasium as gym, math_gym
from math_gym import tool_call
signal.signal(signal.SIGINT, signal.default_int_handler)

def interrupt(work):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        work()
    except KeyboardInterrupt:
        print("interrupted")
"""
# Each would wait for longer than `run` does.
WAITS = {
    "a step, as the sandbox starts and then in it": """
envs = gym.make_vec("math_gym/IneqMath-v0", num_envs=3, split="generated", timeout=200)
envs.reset(seed=0)
interrupt(lambda: envs.step([tool_call("bash", command="sleep 200")] * 3))
envs.reset(seed=0)
assert envs.step([tool_call("bash", command="echo hi")] * 3)[0] == ("hi",) * 3
interrupt(lambda: envs.step([tool_call("bash", command="sleep 200")] * 3))
envs.reset(seed=0)
""",
    "TRL's reward, with more completions than threads": """
from math_gym.wrappers.trl import _rewards, reward_function
_rewards.MOST_THREADS = 2
rewards = reward_function("HorizonMath")
def score(code):
    return rewards(completions=[tool_call("submit_solution", code=code)] * 3, task_id=["sidon_subset-v1-1-0"] * 3)
score("pass")
interrupt(lambda: score("import time; time.sleep(200)"))
""",
    "a step that a judge keeps waiting": """
judge = math_gym.Judge("model", sys.argv[1], timeout=200)
rows = [{"problem": "Which surface?", "answer": "a torus"}]
envs = gym.make_vec("math_gym/Custom-v0", num_envs=2, data=rows, grader="judge", judge=judge)
envs.reset(seed=0)
interrupt(lambda: envs.step([tool_call("answer", answer="a doughnut")] * 2))
""",
}


def run(program, *arguments):
    command = [sys.executable, "-c", START + program, *arguments]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=100, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout


@pytest.mark.filterwarnings("ignore::math_gym.errors.JudgeWarning")
@pytest.mark.parametrize("name", WAITS)
def test_ctrl_c_ends_the_wait_and_the_exit_prints_nothing(name):
    def respond(request):
        return STALL if "doughnut" in request.text else request.text.splitlines()[-1].replace("WORD", "ACCEPT")

    with Endpoint(respond) as endpoint:
        assert run(WAITS[name], endpoint.url) == "interrupted\n" * WAITS[name].count("interrupt(")


def test_ctrl_c_reaches_the_calls_under_way_and_drops_the_rest():
    begun, told = [], threading.Semaphore(0)

    def call(item):
        begun.append(item)
        if item == 1:
            os.kill(os.getpid(), signal.SIGINT)
        try:
            for _ in range(2000):
                time.sleep(0.01)
                check_interrupt()
        except KeyboardInterrupt:
            told.release()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_all(call, range(10), 2)
    finally:
        signal.signal(signal.SIGINT, before)
    assert told.acquire(timeout=10) and told.acquire(timeout=10)
    assert sorted(begun) == [0, 1]


def test_an_interrupted_vector_env_must_be_reset():
    class Interrupted(gym.Wrapper):
        def step(self, action):
            raise KeyboardInterrupt

    envs = gym.make_vec("math_gym/AIME2025-v0", num_envs=2, split="generated", env_wrappers=[Interrupted])
    envs.reset(seed=0)
    with pytest.raises(KeyboardInterrupt):
        envs.step(["", ""])
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([None, None])
    envs.close()


FEW_DESCRIPTORS = """
resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
env = gym.make("math_gym/IneqMath-v0", split="generated", level=1, isolation=sys.argv[1])

def step_with(free, command):
    held = []
    try:
        for _ in range(128):
            held.append(os.dup(2))
    except OSError:
        pass
    for _ in held[:free]:
        os.close(held.pop())
    observation, *_, info = env.step(tool_call("bash", command=command))
    for fd in held:
        os.close(fd)
    print(info["status"], observation)
"""


@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_with_few_descriptors_a_call_runs_or_is_ungraded(isolation):
    program = """
for free in (100, *range(8), 100):
    env.reset(seed=0)
    step_with(free, "echo hi")
"""
    seen = run(FEW_DESCRIPTORS + program, isolation).splitlines()
    assert seen[0] == seen[-1] == "pending hi"
    assert set(seen) == {"pending hi", "ungraded The environment failed, and the episode is over."}


def test_unconfined_code_is_not_blamed_when_a_restart_finds_no_descriptors():
    """Without isolation, any other loss of a workspace is taken for the code's doing."""
    program = """
for _ in range(3):
    env.reset(seed=0)
    env.step(tool_call("bash", command="sleep 0.5"))  # for the spare, which could take the workspace's place
    step_with(0, "kill -9 $PPID")
"""
    seen = run(FEW_DESCRIPTORS + program, "none")
    assert "ungraded The environment failed" in seen and "ended its own workspace" not in seen


def test_chained_errors_show_only_the_frames_of_the_code():
    code = """
import importlib
try:
    importlib.import_module("absent")
except ImportError as error:
    raise ExceptionGroup("both", [error]) from error
"""
    with gym.make("math_gym/AIME2025-v0", split="generated", tools=["python"]) as env:
        env.reset(seed=0)
        observation = env.step(math_gym.tool_call("python", code=code))[0]
    assert "No module named 'absent'" in observation
    assert "<frozen" not in observation
