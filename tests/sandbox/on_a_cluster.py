"""A pool on a cluster that it didn't start. `test_ray.py` runs this module, so that its tests share one cluster."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import psutil
import pytest
import ray
from ray._common.utils import get_system_memory
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

import math_gym
from math_gym.errors import SandboxError, WorkspaceLost
from math_gym.sandbox import Job, Limits, Outcome, RayPool, calls_by_worker, open_executor, resolve_executor
from math_gym.sandbox.ray._memory import used_memory
from support.isolation import eventually, is_alive
from support.ray_sandbox import cluster_of, sandbox_actors

DOUBLE = Job(modules={"m.py": "def f(x): return 2 * x"}, entry="m:f", argument=21)


@pytest.fixture(scope="module", autouse=True)
def cluster():
    head = {"num_cpus": 1, "_system_config": {"health_check_period_ms": 300}}  # a dead node is noticed sooner
    with cluster_of(head, {"num_cpus": 1, "resources": {"second": 2}}) as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def no_actor_outlives_its_users():
    yield
    assert eventually(lambda: not sandbox_actors())


@pytest.fixture
def threads():
    pool = ThreadPoolExecutor(16)
    yield pool
    pool.shutdown(wait=False)


def sleepers(seconds):
    """A map from each such process to its actor."""
    found = {}
    for actor in sandbox_actors():
        try:
            children = psutil.Process(actor).children(recursive=True)
        except psutil.NoSuchProcess:
            continue
        found |= {child.pid: actor for child in children if child.as_dict(["cmdline"])["cmdline"] == ["sleep", seconds]}
    return found


def node_with(resource):
    return next(node["NodeID"] for node in ray.nodes() if node["Alive"] and resource in node["Resources"])


def test_auto_is_ray_in_the_driver_alone():
    assert resolve_executor("auto") == "ray"
    assert ray.get(ray.remote(lambda: resolve_executor("auto")).remote()) == "local"
    if not (fork := os.fork()):
        os._exit(resolve_executor("auto") != "local")
    assert os.waitpid(fork, 0)[1] == 0


def test_a_trainers_workers_share_a_pool_that_outlives_its_maker():
    @ray.remote(num_cpus=1)
    class Runner:
        def start(self, seconds):
            self.executor = open_executor("ray", "auto")
            self.workspace = self.executor.open_workspace(Limits())
            self.workspace.bash(f"echo {seconds} > note; sleep {seconds} &")
            return set(calls_by_worker())

        def note(self):
            return self.workspace.bash("cat note").output

        def close(self):
            self.executor.close()

    group = ray.util.placement_group([{"CPU": 1}] * 2)  # every CPU of the cluster
    strategy = PlacementGroupSchedulingStrategy(group, placement_group_capture_child_tasks=True)
    maker, other = (Runner.options(scheduling_strategy=strategy).remote() for _ in range(2))
    workers = ray.get(maker.start.remote("301"), timeout=100)
    assert ray.get(other.start.remote("302"), timeout=100) == workers
    actors = sandbox_actors()
    assert len(actors) == len(set(actors.values())) == 2
    assert eventually(lambda: sleepers("301"))

    ray.kill(maker)
    assert eventually(lambda: not sleepers("301"))
    driver = open_executor("ray", "auto")
    assert driver.run(DOUBLE).value == 42 and set(calls_by_worker()) == workers
    driver.close()
    assert ray.get(other.note.remote()) == "302\n" and sleepers("302") and sandbox_actors() == actors

    ray.get(other.close.remote())
    assert eventually(lambda: not any(map(is_alive, actors)))
    ray.util.remove_placement_group(group)


def test_a_job_that_joined_by_ray_address_takes_its_pool_with_it_when_killed(cluster):
    program = """
from math_gym.sandbox import RayPool, open_executor
executor = open_executor(RayPool(actors=1), "auto")
print(executor.isolation(), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    variables = os.environ | {"RAY_ADDRESS": cluster.address}
    with subprocess.Popen([sys.executable, "-c", program], env=variables, **pipes) as driver:
        assert driver.stdout.readline() == b"namespaces\n"
        (actor,) = sandbox_actors()
        tree = [actor, *(child.pid for child in psutil.Process(actor).children(recursive=True))]
        driver.kill()
    assert eventually(lambda: not any(map(is_alive, tree)))


def test_ctrl_c_ends_a_vector_step_whose_calls_run_or_wait_for_room(threads):
    pool = RayPool(actors=1, slots=2)
    envs = gym.make_vec("math_gym/IneqMath-v0", num_envs=3, split="generated", executor=pool, timeout=500)
    envs.reset(seed=0)

    def interrupt():
        assert eventually(lambda: len(sleepers("305")) == 2, 100)
        sent = time.monotonic()
        os.kill(os.getpid(), signal.SIGINT)
        return sent

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        sent = threads.submit(interrupt)
        with pytest.raises(KeyboardInterrupt):
            envs.step([math_gym.tool_call("bash", command="sleep 305")] * 3)
        assert time.monotonic() - sent.result() < 2
    finally:
        signal.signal(signal.SIGINT, before)
    envs.reset(seed=0)
    assert envs.step([math_gym.tool_call("bash", command="echo hi")] * 3)[0] == ("hi",) * 3
    assert eventually(lambda: not sleepers("305"))
    envs.close()


def test_a_full_pool_holds_calls_back_but_opens_and_closes_and_drops_a_frozen_actor(threads, monkeypatch):
    executor = open_executor(RayPool(actors=1, slots=1, resources={"second": 1}), "auto")
    busy = executor.open_workspace(Limits(timeout=500))
    ((actor, node),) = sandbox_actors().items()
    assert node == node_with("second")
    command = threads.submit(busy.bash, "sleep 303")
    assert eventually(lambda: sleepers("303"))
    jobs = [threads.submit(executor.run, DOUBLE) for _ in range(8)]
    other = executor.open_workspace(Limits())
    other.write("note", "text")
    assert other.read("note", 100).value == "text"
    other.close()
    assert not any(job.done() for job in jobs) and sum(calls_by_worker().values()) == 3
    busy.close()
    assert isinstance(command.exception(60), WorkspaceLost)
    assert [job.result(60).value for job in jobs] == [42] * 8

    monkeypatch.setattr("math_gym.sandbox.ray._lease._SILENT_SECONDS", 2)
    os.kill(actor, signal.SIGSTOP)
    assert threads.submit(executor.run, DOUBLE).result(100).value == 42
    assert actor not in sandbox_actors()
    executor.close()
    assert eventually(lambda: not is_alive(actor))


def test_a_pool_that_fits_nowhere_is_refused_and_leaves_nothing_pending(monkeypatch):
    monkeypatch.setattr("math_gym.sandbox.ray._pool._START_SECONDS", 1)
    with pytest.raises(SandboxError, match="resources"):
        open_executor(RayPool(resources={"absent": 1}), "auto").run(DOUBLE)
    actors = ray._private.state.actors
    assert eventually(lambda: all(each["State"] == "DEAD" for each in actors().values() if each["Name"]))


def test_code_that_fills_its_node_is_killed_before_ray_kills_the_actor(cluster, monkeypatch):
    total = get_system_memory()
    threshold = (used_memory(total) + (2 << 30)) / total + 0.03
    if threshold > 0.8 or total > 64 << 30:
        pytest.skip("this machine's memory is too small or too large to fill a share of it")
    monkeypatch.setenv("RAY_memory_usage_threshold", str(threshold))
    node = cluster.add_node(num_cpus=0, resources={"small": 1})
    executor = open_executor(RayPool(actors=1, resources={"small": 1}), "auto")
    greedy, bystander = (executor.open_workspace(Limits(memory_mb=16384)) for _ in range(2))
    bystander.python("x = 7")
    chunks = (3 << 10) + int(0.03 * total) // (1 << 20)
    result = greedy.python(f"import time\nheld = [b'x' * (1 << 20) for _ in range({chunks})]\ntime.sleep(5)")
    assert result.outcome is not Outcome.OK and "SIGKILL" in result.message
    assert greedy.bash("echo on").output.endswith("on\n") and bystander.python("x").output.strip() == "7"
    executor.close()
    cluster.remove_node(node, allow_graceful=False)


def test_a_dead_node_costs_its_workspaces_and_no_job(cluster, threads):
    pool = RayPool(slots=2)
    envs = [gym.make("math_gym/IneqMath-v0", split="generated", executor=pool, timeout=500) for _ in range(2)]
    for env in envs:
        env.reset(seed=0)
        env.step(math_gym.tool_call("bash", command="kill -9 -1; kill -9 $PPID"))  # only its own sandbox is in reach
    steps = [threads.submit(env.step, math_gym.tool_call("bash", command="sleep 304")) for env in envs]
    assert eventually(lambda: len(set(sleepers("304").values())) == 2)
    assert len(set(sandbox_actors().values())) == 2  # although the last test's node has only just died
    executor = open_executor(pool, "auto")
    jobs = [threads.submit(executor.run, Job(modules={}, entry="os:system", argument="sleep 3")) for _ in range(2)]
    assert eventually(lambda: len(sleepers("3")) == 2)

    doomed = node_with("second")
    cluster.remove_node(next(node for node in cluster.worker_nodes if node.node_id == doomed), allow_graceful=False)
    assert [job.result(100).value for job in jobs] == [0, 0]
    assert eventually(lambda: any(step.done() for step in steps), 100)
    (survivor,) = sleepers("304")
    os.kill(survivor, signal.SIGKILL)
    endings = [step.result(60) for step in steps]
    assert sorted((info["status"], truncated) for *_, truncated, info in endings) == [
        ("pending", False),
        ("ungraded", True),
    ]
    assert eventually(lambda: executor.run(DOUBLE).value == 42 and len(calls_by_worker()) == 2, 100)
    for user in (*envs, executor):
        user.close()
    assert ray.get(ray.put(1)) == 1
