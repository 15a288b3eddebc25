"""The Ray executor, on real Ray."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from math_gym.errors import SandboxError, WorkspaceLost
from math_gym.sandbox import Job, Limits, RayPool, calls_by_worker, open_executor, resolve_executor
from support.isolation import descendants, eventually, is_alive, require_namespaces
from support.ray_sandbox import run_tests_with_real_ray, with_real_ray

DOUBLE = Job(modules={"m.py": "def f(x): return 2 * x"}, entry="m:f", argument=21)


@pytest.fixture(autouse=True)
def namespaces():
    require_namespaces()


def actor_pids():
    return [int(worker.rpartition(":")[2]) for worker in calls_by_worker()]


def test_ray_conforms_and_keeps_the_guards():
    here = Path(__file__).parent
    run_tests_with_real_ray(here / "test_conformance.py", here / "test_guards.py")


@with_real_ray
def test_our_own_ray_starts_from_a_thread_survives_an_actor_and_leaves_nothing():
    variables = dict(os.environ)
    executor = open_executor("ray", "auto")
    with ThreadPoolExecutor(8) as threads:
        assert [result.value for result in threads.map(executor.run, [DOUBLE] * 8)] == [42] * 8
    calls = calls_by_worker()
    assert len(calls) == 2 and min(calls.values()) > 0 and sum(calls.values()) == 8
    # That file is what keeps Ray from asking metadata addresses, and the product must not rely on the tests' copy.
    (rays_home,) = {
        psutil.Process(pid).environ()["HOME"] for pid in descendants() if "gcs" in psutil.Process(pid).name()
    }
    assert rays_home != variables["HOME"] and Path(rays_home, "ray_bootstrap_config.yaml").exists()

    def sleeper(seconds):
        for pid in actor_pids():
            tree = psutil.Process(pid).children(recursive=True)
            if any(process.name() == "sleep" and process.cmdline() == ["sleep", seconds] for process in tree):
                return pid, [process.pid for process in tree]

    workspace = executor.open_workspace(Limits())
    with ThreadPoolExecutor(1) as threads:
        command = threads.submit(workspace.bash, "sleep 59")
        assert eventually(lambda: sleeper("59"))
        actor, tree = sleeper("59")
        os.kill(actor, 9)
        assert isinstance(command.exception(), WorkspaceLost)
        assert eventually(lambda: not any(map(is_alive, tree)))
        with pytest.raises(WorkspaceLost):
            workspace.bash("true")

        job = threads.submit(executor.run, Job(modules={}, entry="os:system", argument="sleep 2"))
        assert eventually(lambda: sleeper("2"))
        os.kill(sleeper("2")[0], 9)
        assert job.result().value == 0
    assert executor.open_workspace(Limits()).bash("echo new").output == "new\n"

    everything = descendants()
    executor.close()
    assert not any(map(is_alive, everything)) and not descendants()
    assert not os.path.exists(rays_home) and not (Path.home() / ".ray").exists()
    assert os.environ.get("RAY_AUTH_TOKEN_PATH") == variables.get("RAY_AUTH_TOKEN_PATH")

    again = open_executor(RayPool(actors=1), "auto")
    assert again.run(DOUBLE).value == 42
    again.close()
    assert not descendants()


@with_real_ray
def test_a_running_ray_is_joined_and_left_running(monkeypatch):
    import ray

    ray.init(address="local", num_cpus=1, resources={"sandbox": 1}, include_dashboard=False)
    try:
        assert resolve_executor("auto") == "ray"
        assert ray.get(ray.remote(lambda: resolve_executor("auto")).remote()) == "local"
        if not (fork := os.fork()):
            os._exit(resolve_executor("auto") != "local")
        assert os.waitpid(fork, 0)[1] == 0

        executor = open_executor(RayPool(actors=1, resources={"sandbox": 1}), "auto")
        assert executor.run(DOUBLE).value == 42
        assert eventually(lambda: "sandbox" not in ray.available_resources())
        (actor,) = actor_pids()
        executor.close()
        assert eventually(lambda: not is_alive(actor))

        monkeypatch.setattr("math_gym.sandbox._ray_pool._START_SECONDS", 1)
        with pytest.raises(SandboxError, match="resources"):
            open_executor(RayPool(resources={"absent": 1}), "auto").run(DOUBLE)
        assert ray.get(ray.put(1)) == 1
    finally:
        ray.shutdown()


@with_real_ray
def test_our_own_ray_ends_with_a_killed_driver(monkeypatch):
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")  # as on a user's machine
    program = """
from math_gym.sandbox import RayPool, open_executor
executor = open_executor(RayPool(actors=1), "auto")
print(executor.isolation(), flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        assert driver.stdout.readline() == b"namespaces\n"
        tree = descendants()
        driver.kill()
    assert eventually(lambda: not any(map(is_alive, tree)))
