"""The local pool outlasts its last share for a while, and never its process."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import gymnasium as gym
import psutil
import pytest

from math_gym import tool_call
from math_gym.errors import InfrastructureError
from math_gym.sandbox import Job, _executor, calls_by_worker, open_executor
from math_gym.sandbox.local import _worker
from support.isolation import descendants, eventually, is_alive, require_namespaces, require_tier

ABS = Job(modules={}, entry="builtins:abs", argument=-7)
PROGRAM = """
import functools, multiprocessing, os, sys, psutil
from math_gym.sandbox import Limits, open_executor
from math_gym.sandbox.local import _worker
_worker.Worker = functools.partial(_worker.Worker, preload=False)

def use():
    share = open_executor("local", sys.argv[1])
    assert share.open_workspace(Limits()).bash("echo hi").output == "hi\\n"
    share.close()
    print(*(each.pid for each in psutil.Process().children(recursive=True)), flush=True)
"""


@pytest.fixture(autouse=True)
def registry(monkeypatch):
    require_namespaces()
    monkeypatch.setattr(_worker, "Worker", partial(_worker.Worker, preload=False))
    monkeypatch.setattr(_executor, "_registry", registry := _executor._Registry())
    yield registry
    registry.stop_all()


def servers():
    return {each.pid for each in psutil.Process().children() if "boot.py" in " ".join(each.cmdline())}


def sleepers():
    return [pid for pid in descendants() if is_alive(pid) and psutil.Process(pid).name() == "sleep"]


def use_once():
    with closing(open_executor("local", "auto")) as share:
        assert share.run(ABS).value == 7
        return servers()


def test_the_next_environment_finds_the_same_server_and_nothing_of_the_last():
    before, seen = servers(), []
    for _ in range(2):
        with gym.make("math_gym/IneqMath-v0", split="generated", level=1) as env:
            env.reset(seed=0)
            assert env.step(tool_call("bash", command="ls; touch note; sleep 60 &"))[0] == "(no output)"
            assert eventually(sleepers)
        seen.append(servers() - before)
        assert not sleepers() and not calls_by_worker()
    assert seen[0] == seen[1] != set()


def test_it_stops_when_its_time_is_up_and_starts_again(registry):
    registry.warm_seconds, before = 0.1, descendants()
    for _ in range(2):
        use_once()
        assert eventually(lambda: descendants() <= before)


def test_a_timer_that_fires_late_spares_a_pool_that_is_in_use_again(registry):
    server = use_once()
    (timer,) = registry._warm.values()
    with closing(open_executor("local", "auto")):
        timer.function()
        assert servers() == server
    timer.function()
    assert servers() == server


def test_closing_the_last_share_still_ends_a_running_job():
    before, share = descendants(), open_executor("local", "auto")
    with ThreadPoolExecutor(1) as threads:
        job = threads.submit(share.run, Job(modules={}, entry="os:system", argument="sleep 50"))
        assert eventually(sleepers)
        share.close()
        assert isinstance(job.exception(), InfrastructureError)
    assert eventually(lambda: descendants() <= before)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_neither_uses_nor_stops_its_parents_warm_pool():
    server = use_once()
    if not (child := os.fork()):
        try:
            own = use_once()
            _executor._registry.stop_all()
            os._exit(0 if own and not servers() else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert use_once() == server


@pytest.mark.parametrize("tier_name", ["namespaces", "landlock"])
@pytest.mark.parametrize("in_child", [False, True], ids=["exit", "os._exit"])
def test_an_exit_is_prompt_and_silent_and_leaves_nothing(tier_name, in_child, tmp_path):
    require_tier(tier_name)
    ending = "multiprocessing.get_context('fork').Process(target=use).start()" if in_child else "use()"
    command = [sys.executable, "-W", "error", "-c", PROGRAM + ending, tier_name]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, timeout=50)
    tree = [int(pid) for pid in done.stdout.split()]
    assert (done.returncode, done.stderr) == (0, b"") and tree
    # With no exit handlers, they end when they notice that their sockets are closed.
    assert eventually(lambda: not any(map(is_alive, tree)) and not list(tmp_path.iterdir()), 30 if in_child else 0)
