"""A fork never leaves its child waiting for a thread that stayed in the parent."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import gymnasium as gym
import pytest

import math_gym
from math_gym import _forks

ROOT = Path(__file__).resolve().parents[1]
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def holds_in_a_fork(check):
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(20)
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@contextmanager
def meanwhile(work):
    """Another thread is inside `work(pause)`. The pause lasts for the block, or for the seconds that it is given."""
    has_paused, is_over = threading.Event(), threading.Event()

    def pause(seconds=30):
        has_paused.set()
        is_over.wait(seconds)

    thread = threading.Thread(target=work, args=[pause])
    thread.start()
    try:
        assert has_paused.wait(30)
        yield
    finally:
        is_over.set()
        thread.join()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(_forks, "_PATIENCE_SECONDS", 0.1)


def test_only_what_a_child_makes_anew_has_plain_locks_or_executors():
    plain = re.compile(r"threading\.(R?Lock|Condition|Semaphore)\(|ThreadPoolExecutor\(|functools.*cached_property")
    found = {
        path.relative_to(ROOT).as_posix()
        for folder in ("math_gym", "envs", "wrappers")
        for path in (ROOT / folder).rglob("*.py")
        if plain.search(path.read_text(encoding="utf-8"))
    }
    made_anew = ("sandbox/", "grading/_math_verify.py", "grading/judge/_panel.py", "run/_evaluate.py", "_forks.py")
    made_anew += ("envs/horizon/harness/",)  # it runs only in a sandbox
    assert "math_gym/_forks.py" in found
    assert [path for path in found if not path.removeprefix("math_gym/").startswith(made_anew)] == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_waits_for_locks_however_they_nest(order):
    outer, inner = [_forks.Lock(), _forks.Lock()][::order]
    done = []

    def work(pause):
        with outer:
            pause(0.1)
            with inner:
                done.append(True)

    with meanwhile(work):
        assert holds_in_a_fork(lambda: done)


def test_a_lock_that_is_held_for_too_long_is_free_in_the_child(impatient):
    lock = _forks.Lock()

    def work(pause):
        with lock:
            pause()

    with meanwhile(work):
        assert holds_in_a_fork(lambda: work(lambda: None) is None)


def test_the_thread_that_holds_a_lock_may_fork_and_keeps_it():
    with (lock := _forks.Lock()).inner:
        assert holds_in_a_fork(lambda: lock.inner.release() is None)


def test_a_property_that_another_thread_is_computing_can_be_read():
    class Thing:
        def __init__(self, pause):
            self.pause = pause

        @_forks.cached_property
        def value(self):
            self.pause()
            return object()

    with meanwhile(lambda pause: Thing(pause).value):
        thing = Thing(lambda: None)
        assert holds_in_a_fork(lambda: thing.value is thing.value)


@pytest.mark.parametrize(("patience", "seconds", "is_imported_again"), [(30, 0.2, False), (0.1, 30, True)])
def test_a_child_gets_a_whole_module_that_was_being_imported(
    tmp_path, monkeypatch, patience, seconds, is_imported_again
):
    (tmp_path / "slow_module.py").write_text("import os\nos.pause_once.pop('pause', int)()\nPID = os.getpid()\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(math_gym._LOADED_ON_USE, "PID", "slow_module")
    monkeypatch.setattr(_forks, "_PATIENCE_SECONDS", patience)
    monkeypatch.setattr(os, "pause_once", {}, raising=False)

    def work(pause):
        os.pause_once["pause"] = partial(pause, seconds)
        return math_gym.PID

    try:
        with meanwhile(work):
            assert holds_in_a_fork(lambda: (os.getpid() == math_gym.PID) == is_imported_again)
    finally:
        del sys.modules["slow_module"], math_gym.PID


def test_an_import_that_outlasts_the_patience_is_awaited_while_it_advances(tmp_path, monkeypatch):
    """A library may hold a lock of its own around it, as pyarrow does around pandas."""
    parts = [f"slow_part_{number}" for number in range(30)]
    for name in parts:
        (tmp_path / f"{name}.py").write_text("import time\ntime.sleep(0.05)\n")
    (tmp_path / "slow_whole.py").write_text(f"import os\nos.pause_once(0)\nimport {', '.join(parts)}\nWHOLE = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(math_gym._LOADED_ON_USE, "WHOLE", "slow_whole")
    monkeypatch.setattr(_forks, "_PATIENCE_SECONDS", 1)

    def work(pause):
        monkeypatch.setattr(os, "pause_once", pause, raising=False)
        return math_gym.WHOLE

    try:
        with meanwhile(work):
            assert holds_in_a_fork(lambda: sys.modules["slow_whole"].WHOLE)
    finally:
        del math_gym.WHOLE
        for name in ("slow_whole", *parts):
            del sys.modules[name]


def test_an_import_that_is_not_ours_is_neither_awaited_nor_undone(tmp_path, monkeypatch):
    (tmp_path / "long_program.py").write_text("import os\nos.pause_program()\nHAS_ENDED = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(_forks, "_PATIENCE_SECONDS", 60)

    def work(pause):
        monkeypatch.setattr(os, "pause_program", pause, raising=False)
        __import__("long_program")

    with meanwhile(work):
        assert holds_in_a_fork(lambda: not hasattr(sys.modules["long_program"], "HAS_ENDED"))
    del sys.modules["long_program"]


def test_a_vector_env_that_has_stepped_goes_on_in_a_fork():
    envs = gym.make_vec("math_gym/AIME2025-v0", num_envs=2, split="generated")
    envs.reset(seed=0)
    time.sleep(0.05)  # its threads are now idle
    assert holds_in_a_fork(lambda: envs.step([math_gym.tool_call("answer", answer="1")] * 2)[2].all())
    envs.close()


def test_forks_among_threads_that_use_the_package_from_its_first_import():
    command = [sys.executable, ROOT / "benchmarks/sandbox/forks.py", "--rounds=1", "--forks=10"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert (ended.stdout, ended.stderr) == ("{'finished': 10}\n", "")
