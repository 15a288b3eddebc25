"""Code pays for its own computing and sleeping, all of it, and never for waiting for a CPU."""

import os
import subprocess
import sys
import textwrap
import time
import types

import pytest

from math_gym.sandbox import Outcome
from math_gym.sandbox.guest.usage import Meter
from math_gym.sandbox.local import _clock, _sandbox
from math_gym.sandbox.local._clock import Clock
from support import ray_sandbox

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
    [
        "os.nice(19)",
        "os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))",
        "os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))",
        "time.sleep(20)",
    ],
    ids=["nice", "idle", "batch", "sleep"],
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
    ],
    ids=["at once", "one by one", "orphans"],
)
def test_spawning_work_buys_no_time(run, spread):
    assert run(program(spread), timeout=1).timed_out


def test_what_was_computed_before_a_call_is_not_charged_to_it():
    clock, report = Clock(), {"cpu": 500.0, "runnable": 1, "asleep": False}
    clock.charge(report, 1000)
    assert clock.seconds < 100
    clock.charge(report, 1000)
    assert clock.seconds >= 500


def test_code_cannot_be_woken_by_being_looked_at(run):
    body = """
        import ctypes, fcntl
        libc = ctypes.CDLL(None, use_errno=True)
        folder, names = os.open('.', os.O_RDONLY), 0x200
        watches = [
            lambda: libc.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_ACCESS),
            lambda: libc.inotify_add_watch(libc.inotify_init(), b'.', 1),
            lambda: libc.fanotify_init(names, 0),
        ]
        return [watch() for watch in watches]
    """
    assert run(body).value == [-1, -1, -1]


def test_a_job_cannot_have_its_children_forgotten(run):
    assert "PermissionError" in run(program("signal.signal(signal.SIGCHLD, signal.SIG_IGN)")).message
    assert run("import subprocess; return subprocess.getoutput('echo a | cat')").value == "a"


def test_a_workspace_pays_for_children_that_it_never_waits_for(open_workspace):
    body = """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(50):
            reader, writer = os.pipe()
            in_a_child(0.05)
            os.close(writer); os.read(reader, 1); os.close(reader)
    """
    assert open_workspace(timeout=0.5).python(program(body)).timed_out


@pytest.mark.parametrize(
    ("attitude", "is_known"),
    [
        ("pass", [True, True]),
        ("signal.signal(signal.SIGCHLD, signal.SIG_IGN)", [False, False]),
        ("ctypes.CDLL(None).sigaction(signal.SIGCHLD, struct.pack('136xi12x', 2), None)", [True, False]),
    ],
    ids=["waits", "SIG_IGN", "SA_NOCLDWAIT"],
)
def test_no_other_process_can_cover_for_a_forgotten_child(attitude, is_known):
    body = f"""
        import contextlib, ctypes, struct
        {attitude}
        if not os.fork():
            print(os.getpid())
            input()
            os._exit(0)
        with contextlib.suppress(ChildProcessError): os.wait()
        print()
        time.sleep(30)
    """
    command = [sys.executable, "-uSc", program(body)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as parent:
        pids = [parent.pid, int(parent.stdout.readline())]
        meter = Meter(lambda: pids)
        first = meter.report()
        parent.stdin.write(b"\n")
        parent.stdout.readline()
        subprocess.run([sys.executable, "-Sc", "pass"], check=True)  # its page faults outnumber the child's
        second = meter.report()
        parent.kill()
    assert [report["cpu"] is not None for report in (first, second)] == is_known


def test_waiting_for_a_slow_host_is_free(run, monkeypatch):
    advance = _sandbox._Exchange.advance

    def slowly(exchange, *arguments):
        time.sleep(0.02)
        return advance(exchange, *arguments)

    monkeypatch.setattr(_sandbox._Exchange, "advance", slowly)
    result = run("print('x' * 1_500_000); return 'x' * 4_000_000", timeout=0.2)
    assert result.outcome is Outcome.OK


def test_a_stalled_host_charges_neither_sleep_nor_silence(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(_clock, "time", types.SimpleNamespace(monotonic=lambda: now[0]))
    clock = Clock()
    clock.ask()
    now[0] += 60
    clock.until_due()
    assert clock.seconds == 0
    clock.charge({"cpu": 0.0, "runnable": 0, "asleep": True}, 1)
    assert 0 < clock.seconds < 0.25
    clock.ask()
    for _ in range(100):  # a host that does wait charges for the silence
        now[0] += clock.until_due()
    assert clock.seconds > 4


@pytest.mark.skipif(ray_sandbox.inside(), reason="the clock of an actor can't be patched from here")
def test_a_reply_is_accepted_only_after_a_last_report(run, open_workspace, monkeypatch):
    monkeypatch.setattr(Clock, "until_due", lambda clock: 0.1)  # none is due meanwhile
    assert run(program("compute(0.15)"), timeout=0.1).timed_out
    result = open_workspace(timeout=0.1).python(program("compute(0.15)"))
    assert result.outcome is Outcome.OK and result.seconds > 0.1


def test_short_sleeps_add_up(workspace):
    workspace.python("import time")
    before = workspace.seconds
    for _ in range(60):
        workspace.python("time.sleep(0.012)")
    assert workspace.seconds - before > 0.3


def test_folders_too_deep_to_measure_quickly_are_refused(run, tier):
    if tier != "landlock":
        pytest.skip("only Landlock's disk is measured by a walk")
    result = run("os.makedirs('d/' * 70); time.sleep(3)")
    assert result.outcome is Outcome.LIMIT and "64 deep" in result.message
