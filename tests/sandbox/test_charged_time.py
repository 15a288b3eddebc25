"""Code pays for its own computing and sleeping, all of it, and never for waiting for a CPU."""

import os
import subprocess
import sys
import textwrap

import pytest

from math_gym.sandbox import Outcome
from math_gym.sandbox.local._clock import Clock

CPU = max(os.sched_getaffinity(0))
PRELUDE = f"""
import os, signal, threading, time
os.sched_setaffinity(0, {{{CPU}}})
def compute(seconds):
    start = time.thread_time()
    while time.thread_time() - start < seconds: pass
def in_a_child(seconds):
    if not (pid := os.fork()):
        compute(seconds)
        os._exit(0)
    return pid
"""


def program(body):
    return PRELUDE + textwrap.dedent(body)


@pytest.fixture
def load():
    """Seven other processes want the CPU that the code runs on."""
    spin = f"import os, time\nos.sched_setaffinity(0, {{{CPU}}})\nwhile time.process_time() < 10: pass"
    others = [subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True) for _ in range(7)]
    yield
    for other in others:
        other.kill()
        other.wait()


@pytest.mark.parametrize(
    "work",
    [
        "compute(0.2)",
        "thread = threading.Thread(target=compute, args=(0.2,)); thread.start(); thread.join()",
        "for _ in range(5): os.waitpid(in_a_child(0.03), 0)",
    ],
    ids=["alone", "in a thread", "in children"],
)
def test_waiting_for_a_cpu_is_free(run, load, work):
    result = run(program(work), timeout=0.8)
    assert result.outcome is Outcome.OK and 0.03 < result.seconds < 0.8


def test_a_workspace_waits_for_free_and_keeps_its_variables_at_a_timeout(open_workspace, load):
    workspace = open_workspace(timeout=0.5)
    assert workspace.python(program("kept = 7; compute(0.15)")).outcome is Outcome.OK
    # Cleaning up takes over a second by the clock.
    assert workspace.python("try: time.sleep(30)\nfinally: compute(0.2)").timed_out
    assert workspace.python("kept").output == "7\n"


@pytest.mark.parametrize(
    "stall",
    ["os.nice(19)", "os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))", "time.sleep(20)"],
    ids=["nice", "idle", "sleep"],
)
def test_code_that_chooses_to_wait_pays_for_it(run, load, stall):
    result = run(program(f"{stall}; compute(0.3)"), timeout=0.6)
    assert result.timed_out or "PermissionError" in result.message  # Landlock refuses `nice`


def test_yielding_the_cpu_does_nothing(run):
    body = """
        import resource
        in_a_child(2)
        for _ in range(300): os.sched_yield()
        return resource.getrusage(resource.RUSAGE_SELF).ru_nivcsw
    """
    assert run(program(body)).value < 20


@pytest.mark.parametrize(
    "spread",
    [
        "for pid in [in_a_child(0.15) for _ in range(10)]: os.waitpid(pid, 0)",
        "for _ in range(150): os.waitpid(in_a_child(0.01), 0)",
        """
        reader, writer = os.pipe()
        for _ in range(30):
            if not os.fork():
                os.setsid()
                if not os.fork(): compute(0.05)
                os._exit(0)
            os.wait()
        os.close(writer); os.read(reader, 1)
        """,
        """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(50):
            reader, writer = os.pipe()
            in_a_child(0.05)
            os.close(writer); os.read(reader, 1); os.close(reader)
        """,
    ],
    ids=["at once", "one by one", "orphans", "never waited for"],
)
def test_spawning_work_buys_no_time(run, spread):
    assert run(program(spread), timeout=1).timed_out


def test_what_was_computed_before_a_call_is_not_charged_to_it():
    clock, report = Clock(), {"cpu": 500.0, "runnable": 1, "asleep": False}
    clock.charge(report)
    assert clock.seconds < 100
    clock.charge(report)
    assert clock.seconds >= 500
