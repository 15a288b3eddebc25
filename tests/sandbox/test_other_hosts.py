"""Hosts on which no tier isolates. macOS and Windows are simulated: see `support/other_system`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SIMULATION = Path(__file__).parents[1] / "support" / "other_system"
ADVICE = {"darwin": "On macOS, run", "win32": "inside WSL 2"}
each_system = pytest.mark.parametrize("system", ADVICE)


def simulate(system, *arguments, status=0, **variables):
    path = os.pathsep.join(filter(None, [str(SIMULATION), os.environ.get("PYTHONPATH")]))
    variables = os.environ | {"PYTHONPATH": path, "SIMULATED_SYSTEM": system} | variables
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, env=variables)
    assert done.returncode == status, done.stderr
    return done


@each_system
def test_simulated_first_command_says_what_it_leaves_out_and_goes_on(system, tmp_path):
    done = simulate(system, "-m", "math_gym", "run", "--limit", "2", "--out", tmp_path)
    assert "Leaving out math_gym/IneqMath-v0 and math_gym/HorizonMath-v0" in done.stderr
    assert ADVICE[system] in done.stderr
    assert "AIME" in done.stdout and "PrincipiaBench" in done.stdout and "IneqMath" not in done.stdout


def test_simulated_run_of_a_users_policy_leaves_nothing_out():
    done = simulate("win32", "-m", "math_gym", "run", "aime2025", "ineqmath", "--policy", "os:getenv", status=1)
    assert "Leaving out" not in done.stderr and "error: The sandbox needs Linux" in done.stderr


@each_system
def test_simulated_error_and_doctor_advise_for_that_system(system):
    script = """
import itertools
from math_gym.run.doctor import examine
for finding in itertools.islice(examine(with_ray=False), 3):
    print(finding.works, finding.detail)
"""
    *tiers, error = simulate(system, "-c", script).stdout.splitlines()
    for line in (*tiers, error):
        assert line.startswith("False") and ADVICE[system] in line and "Ubuntu" not in line
    assert ('isolation="none"' in error) == (system == "darwin")


def test_simulated_windows_has_all_that_needs_no_sandbox(tmp_path):
    """It lacks all that the simulated macOS lacks."""
    script = r"""
import sys
import gymnasium as gym
import math_gym
from math_gym.grading import _math_verify
from math_gym.wrappers import RecordEpisodes, verl

for name in math_gym.__all__:
    getattr(math_gym, name)
assert math_gym.grade(reference="1/2", answer=r"\boxed{0.5}").reward == 1
assert math_gym.grade(reference="1/2", answer="0.5", grader="math-verify").reward == 1
_math_verify._CPU_SECONDS = 0.25
assert math_gym.grade(reference="5", answer="1E999999999", grader="math-verify").status == "undecided"

rows = [{"problem": f"{n} + 0? " + "Think. " * 100, "answer": str(n)} for n in range(2000)]  # enough to be mapped
with RecordEpisodes(gym.make("math_gym/Custom-v0", data=rows, prompt="boxed"), sys.argv[1]) as env:
    env.reset(options={"index": 7})
    assert env.step(r"\boxed{7}")[1] == 1
envs = gym.make_vec("math_gym/AIME2025-v0", 2, split="generated", prompt="boxed")
envs.reset(seed=0)
assert envs.step([r"\boxed{-1}"] * 2)[2].all()
envs.close()
"""
    simulate("win32", "-c", script, tmp_path / "run", MATH_GYM_CACHE=str(tmp_path / "cache"))
    simulate("win32", "-m", "math_gym", "report", tmp_path / "run")


def test_simulated_windows_can_import_every_module_but_the_pools():
    script = """
import importlib, pathlib, sys
for library in "torch trl transformers datasets accelerate ray openreward verifiers skyrl_gym verl".split():
    sys.modules[library] = None  # slow to import, and what comes before them is still run
root = pathlib.Path(sys.argv[1])
for path in (path for folder in ("math_gym", "envs", "wrappers") for path in sorted((root / folder).rglob("*.py"))):
    parts = [part for part in path.relative_to(root).with_suffix("").parts if part not in ("math_gym", "__init__")]
    if not {"guest", "local", "ray", "harness", "__main__"} & set(parts):
        try:
            importlib.import_module(".".join(["math_gym", *parts]))
        except ImportError as error:
            assert "win32" not in f"{error} {error.__cause__}", path
"""
    simulate("win32", "-c", script, Path(__file__).parents[2])


def test_the_command_prints_what_a_windows_pipe_cannot_encode():
    script = "from math_gym import cli; cli.app = lambda: cli.say('x \\u2264 1'); cli.main()"
    assert simulate("win32", "-c", script, PYTHONIOENCODING="cp1252").stdout == "x \\u2264 1\n"


UNCONFINED = """
import time, psutil
from math_gym.sandbox import Job, Limits, open_executor

def sleepers():
    alive = (each for each in psutil.process_iter(["cmdline", "status"]) if each.info["status"] != "zombie")
    return [each for each in alive if each.info["cmdline"] == ["sleep", seconds]]

def soon(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))

executor, seconds = open_executor("local", "none"), f"50.{time.time_ns()}"
assert executor.run(Job(modules={"job.py": "main = sum"}, entry="job:main", argument=[1, 2])).value == 3
loop = Job(modules={"job.py": "while True: pass"}, entry="job:main", argument=0, limits=Limits(timeout=0.3))
assert "timed out" in executor.run(loop).message
first, second = executor.open_workspace(Limits()), executor.open_workspace(Limits())
assert second.python("x = 6").outcome == "ok"
assert first.bash(f"setsid sleep {seconds} & python -c 'print(1)'").output == "1\\n"
assert soon(sleepers)
first.close()
assert soon(lambda: not sleepers())
assert second.python("x * 7").output == "42\\n"
"""


def test_no_isolation_works_without_a_subreaper():
    """A simulation of that one lack of gVisor's, by seccomp."""
    refuse = """
from math_gym.sandbox import probe_tiers
from math_gym.sandbox.guest import linux, seccomp
seccomp.install((seccomp.Rule("prctl", if_one_of=(linux.PR_SET_CHILD_SUBREAPER,)),))
assert probe_tiers()["landlock"], "a tier that isolates must not trust a mark"
"""
    done = subprocess.run([sys.executable, "-c", refuse + UNCONFINED], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not shutil.which("runsc") or os.geteuid() != 0, reason="needs gVisor's runsc, and root")
def test_under_real_gvisor_the_error_names_it_and_no_isolation_works(tmp_path):
    refused = """
try:
    open_executor("local", "auto").isolation()
except Exception as error:
    print(error)
"""
    runsc = ["runsc", "--root", tmp_path, "--network=none", "--ignore-cgroups", "do"]
    done = subprocess.run([*runsc, sys.executable, "-c", UNCONFINED + refused], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "This is gVisor" in done.stdout and 'isolation="none"' in done.stdout and "Ubuntu" not in done.stdout
    assert done.stdout.count("memory can't be limited") == 2, "each tier must refuse, whatever else gVisor gains"
