"""The life of the local pool, its options, and the machines that it must work on."""

import gc
import multiprocessing
import os
import pickle
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import psutil
import pytest

import math_gym
from math_gym.errors import WorkspaceLost
from math_gym.sandbox import Job, Limits, Outcome, RayPool, check_options, open_executor, resolve_executor
from math_gym.sandbox.guest.protocol import encode
from math_gym.sandbox.local._worker import Worker
from support import ROOT
from support.isolation import (
    descendants,
    eventually,
    is_alive,
    require_namespaces,
    require_tier,
    without_isolation,
    without_namespaces,
)

DOUBLE = Job(modules={"m.py": "def f(x): return 2 * x"}, entry="m:f", argument=21)
# For programs that need no library, and so needn't wait for the preload.
QUICK_WORKER = """
from math_gym.sandbox import Limits
from math_gym.sandbox.guest.protocol import encode
from math_gym.sandbox.local._worker import Worker
worker = Worker("auto", preload=False)
key = worker.open_workspace(Limits(), None)
bash = lambda command: worker.call(key, "bash", encode({"operation": "bash", "command": command})).output
"""


@pytest.fixture
def quick_worker():
    require_namespaces()
    worker = Worker("auto", slots=1, preload=False)
    yield worker
    worker.stop()


def bash(worker, key, command):
    return worker.call(key, "bash", encode({"operation": "bash", "command": command}))


def python(program, *, interpreter=sys.executable, wrap=list, **variables):
    done = subprocess.run(
        wrap([interpreter, "-P", "-c", program]), env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("options", [("cloud", "auto"), (None, "auto"), ("local", "off"), ("local", None)])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match="must be one of"):
        check_options(*options)


@pytest.mark.parametrize("options", [{"actors": 0}, {"slots": 1.5}, {"resources": {"a": -1}}, {"resources": 3}])
def test_bad_ray_pools_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        RayPool(**options)


def test_a_ray_pool_is_a_value():
    pool = RayPool(actors=2, resources={"sandbox": 1})
    assert {pool, pickle.loads(pickle.dumps(pool))} == {pool}


def test_auto_is_ray_only_with_an_address(monkeypatch):
    assert (resolve_executor("auto"), resolve_executor(RayPool())) == ("local", "ray")
    monkeypatch.setenv("RAY_ADDRESS", "127.0.0.1:1")
    assert (resolve_executor("auto"), resolve_executor("local")) == ("ray", "local")


def test_shares_use_one_lazy_pool_that_outlives_threads_and_ends_with_the_last():
    require_namespaces()
    before = descendants()
    first, second = open_executor("local", "namespaces"), open_executor("local", "namespaces")
    assert descendants() == before
    with ThreadPoolExecutor(2) as threads:
        assert [result.value for result in threads.map(lambda share: share.run(DOUBLE), (first, second))] == [42, 42]
    assert eventually(lambda: len(descendants() - before) == 3)  # the server, and a spare's supervisor and worker
    server = descendants() - before
    first.close()
    workspace = second.open_workspace(Limits())
    assert workspace.bash("sleep 60 &").outcome is Outcome.OK
    assert server < descendants()
    del second, workspace
    gc.collect()
    assert eventually(lambda: descendants() <= before)


def test_64_calls_that_wait_are_in_flight_together():
    require_namespaces()
    worker = Worker("auto", preload=False)
    sleepers = set()

    def all_asleep():
        for pid in descendants() - sleepers:
            if psutil.Process(pid).cmdline() == ["sleep", "59"]:
                sleepers.add(pid)
        return len(sleepers) == 64

    with ThreadPoolExecutor(64) as threads:
        try:
            keys = [worker.open_workspace(Limits(), None) for _ in range(64)]
            results = threads.map(lambda key: bash(worker, key, "sleep 59; echo woken"), keys)
            assert eventually(all_asleep)
            for pid in sleepers:
                os.kill(pid, 13)
            assert [result.output for result in results] == ["woken\n"] * 64
        finally:
            worker.stop()


def test_waiting_for_a_slot_is_not_charged(quick_worker):
    request = encode({"modules": {}, "entry": "time:sleep", "argument": 0.3})
    with ThreadPoolExecutor(6) as threads:
        results = threads.map(lambda _: quick_worker.run(request, Limits(timeout=1.2), None), range(6))
        assert {result.outcome for result in results} == {Outcome.OK}


def test_a_killed_server_is_replaced_and_a_killed_sandbox_is_lost(quick_worker):
    before = descendants()
    key = quick_worker.open_workspace(Limits(), None)
    bash(quick_worker, key, "sleep 58 &")

    def sleepers():
        return [each for each in map(psutil.Process, descendants() - before) if each.cmdline() == ["sleep", "58"]]

    assert eventually(sleepers)
    supervisor = next(process for process in sleepers()[0].parents() if process.name() == "supervisor")
    server = supervisor.parent()
    server.kill()
    for _ in range(2):  # the spare, and one from a new server
        assert bash(quick_worker, quick_worker.open_workspace(Limits(), None), "echo new").output == "new\n"
    assert bash(quick_worker, key, "echo old").output == "old\n"
    supervisor.kill()
    with pytest.raises(WorkspaceLost):
        bash(quick_worker, key, "sleep 5")


def test_a_daemonic_fork_gets_a_pool_of_its_own(executor, workspace):
    def child():
        with pytest.raises(WorkspaceLost):
            workspace.bash("true")
        workspace.close()
        assert executor.run(DOUBLE).value == 42
        executor.close()

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0
    assert workspace.bash("echo alive").output == "alive\n"


def test_nothing_outlives_a_killed_host_even_if_its_fork_does():
    require_namespaces()
    program = QUICK_WORKER + "import os\nbash('sleep 60 &')\nif pid := os.fork(): print(pid, flush=True)\nos.read(0, 1)"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        fork = int(host.stdout.readline())
        tree = {process.pid for process in psutil.Process(host.pid).children(recursive=True)} - {fork}
        assert len(tree) >= 4
        host.kill()
        assert eventually(lambda: not any(map(is_alive, tree)))
        assert is_alive(fork)


def test_the_hosts_variables_and_descriptors_stay_outside():
    require_namespaces()
    program = "import os; os.dup2(0, 77)" + QUICK_WORKER + "print(bash('env; cat /proc/*/environ; ls /dev/fd/'))"
    output = python(program, CANARY="the secret")
    assert "HOME=/app" in output and "the secret" not in output and "77" not in output.split()


def test_libraries_are_found_anywhere_and_what_lies_near_them_is_hidden(tmp_path):
    """A venv in a checkout, with the package and caches inside it, and libraries on a .pth and PYTHONPATH."""
    require_namespaces()
    prefix, extra = tmp_path / "checkout" / ".venv", tmp_path / "extra"
    venv.create(prefix, symlinks=True)
    (site,) = prefix.glob("lib/*/site-packages")
    (site / "rest.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(Path(math_gym.__file__).parent, site / "math_gym")
    shutil.copytree(Path(mpmath.__file__).parent, extra / "mpmath")
    hidden = [prefix.parent / "a", prefix / "a", site / "data" / "a", site / "hub" / "a", extra / "a"]
    for path in (*hidden, site / "plain"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("the secret" if path in hidden else "visible")
        path.chmod(0o666)
    command = f"""
        cat {" ".join(map(str, hidden))} {site}/plain; echo; cat {site}/math_gym/errors.py; touch {site}/plain
        python -c 'import mpmath, networkx, numpy, scipy.linalg, sympy; print(mpmath.__file__)'
    """
    output = python(
        QUICK_WORKER + f"print(bash({command!r}))",
        interpreter=prefix / "bin" / "python",
        PYTHONPATH=str(extra),
        MATH_GYM_DATA=str(site / "data"),
        HF_HOME=str(site / "hub"),
    )
    assert "visible" in output and "Read-only file system" in output and f"{extra}/mpmath/__init__.py" in output
    assert "the secret" not in output and "MathGymError" not in output


def test_where_no_tier_works_the_error_names_the_remedy():
    program = """
from math_gym import SandboxError, sandbox
print(sandbox.probe_tiers())
try:
    sandbox.open_executor("local", "auto").run(sandbox.Job(modules={}, entry="builtins:abs", argument=1))
except SandboxError as error:
    print(error)
"""
    tiers, message = python(program, wrap=without_isolation).splitlines()
    assert "None" not in tiers
    assert 'isolation="none"' in message and "--isolation none" in message and "sysctl" in message


def test_the_tier_none_has_a_folder_of_its_own_and_cleans_up():
    before = descendants()
    executor = open_executor("local", "none")
    assert (executor.isolation(), executor.run(DOUBLE).value) == ("none", 42)
    workspace = executor.open_workspace(Limits())
    workspace.write("/app/answer.txt", "7")
    folder, answer = workspace.bash("pwd; python -c 'print(open(\"answer.txt\").read())'").output.split()
    assert answer == "7"
    daemon = int(workspace.bash("setsid sleep 60 & echo $!").output)
    executor.close()
    assert not os.path.exists(folder) and not is_alive(daemon) and descendants() <= before


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
def test_the_guards_hold_for_an_ordinary_user():
    require_namespaces()
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={scratch}/tmp"]
        os.chmod(scratch, 0o777)
        done = subprocess.run(
            [sys.executable, "-P", ROOT / "tests/support/ordinary_user.py", *command, "tests/sandbox/test_guards.py"],
            cwd=ROOT,
            env=os.environ | {"HOME": scratch, "HYPOTHESIS_STORAGE_DIRECTORY": scratch},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr


def test_without_namespaces_landlock_is_in_force_and_the_doctor_says_so():
    require_tier("landlock")
    command = without_namespaces([sys.executable, "-m", "math_gym"])
    report = subprocess.run([*command, "doctor", "--no-ray"], capture_output=True, text=True, check=True).stdout
    assert re.search(r"NO +tier namespaces .*sysctl", report)
    assert re.search(r"ok +tier landlock +in force. Not covered", report)
    done = subprocess.run([*command, "run", "ineqmath", "horizonmath", "--limit", "2"], capture_output=True, text=True)
    assert "4 of 4" in done.stdout and "without isolation" not in done.stderr


@pytest.mark.parametrize("tier_name", ["namespaces", "landlock"])
def test_nothing_outlives_a_killed_host(tier_name, tmp_path):
    require_tier(tier_name)
    script = f"""
from math_gym.sandbox import Limits, open_executor
workspace = open_executor("local", {tier_name!r}).open_workspace(Limits())
print(workspace.bash("python -c 'import os; os.mkdir(chr(97), 0)'; setsid sleep 57 & echo ready").output, flush=True)
input()
"""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", script], **options) as host:
        assert host.stdout.readline() == b"ready\n"
        tree = [process.pid for process in psutil.Process(host.pid).children(recursive=True)]
        host.kill()
    assert len(tree) >= 4 and eventually(lambda: not any(map(is_alive, tree)))
    assert eventually(lambda: not list(tmp_path.iterdir()))
