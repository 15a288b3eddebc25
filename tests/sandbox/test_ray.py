"""The Ray executor, on real Ray."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from math_gym.errors import WorkspaceLost
from math_gym.sandbox import Job, Limits, RayPool, calls_by_worker, open_executor
from support import ROOT
from support.isolation import descendants, eventually, is_alive, require_namespaces
from support.ray_sandbox import run_tests_with_real_ray, run_with_real_ray, with_real_ray

DOUBLE = Job(modules={"m.py": "def f(x): return 2 * x"}, entry="m:f", argument=21)


@pytest.fixture(autouse=True)
def namespaces():
    require_namespaces()


def actor_pids():
    return [int(worker.rpartition(":")[2]) for worker in calls_by_worker()]


def test_ray_conforms_and_keeps_the_guards():
    here = Path(__file__).parent
    modules = here / "test_conformance.py", here / "test_guards.py", here.parent / "test_code_as_written.py"
    run_tests_with_real_ray("-p", "support.lasting_pools", *modules, here / "test_charged_time.py")


def test_on_a_cluster_of_two_nodes():
    run_tests_with_real_ray(Path(__file__).parent / "on_a_cluster.py")


def test_episodes_end_once_and_rightly_while_actors_and_a_node_are_killed():
    done = run_with_real_ray([sys.executable, ROOT / "benchmarks/sandbox/faults.py", "--episodes=60", "--kills=2"])
    assert done.returncode == 0, done.stdout + done.stderr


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
    assert all(os.environ.get(name) == variables.get(name) for name in ("RAY_AUTH_TOKEN_PATH", "RAY_AUTH_MODE"))

    again = open_executor(RayPool(actors=1), "auto")
    assert again.run(DOUBLE).value == 42
    again.close()
    assert not descendants()


@with_real_ray
def test_our_own_ray_asks_for_its_token_and_ends_with_a_killed_driver(monkeypatch):
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")  # as on a user's machine
    program = """
import ray
from math_gym.sandbox import RayPool, open_executor
executor = open_executor(RayPool(actors=1), "auto")
print(executor.isolation(), ray.get_runtime_context().gcs_address, flush=True)
input()
"""
    visitor = "import ray, sys; ray._raylet.GcsClient(address=sys.argv[1]).internal_kv_keys(b'', None)"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        tier, address = driver.stdout.readline().decode().split()
        tree = descendants()
        # A client that is told to send no token, as Ray 2.55's is by default.
        variables = os.environ | {"RAY_AUTH_MODE": "disabled"}
        visit = subprocess.run([sys.executable, "-c", visitor, address], env=variables, capture_output=True, text=True)
        driver.kill()
    assert tier == "namespaces"
    assert visit.returncode and "AuthenticationError" in visit.stderr, visit.stderr
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    assert counts[names.index("OutNoRoutes")] == "0", "Something tried to reach an address beyond loopback."
    assert eventually(lambda: not any(map(is_alive, tree)))
