"""What each tier keeps from code. Each target is the test's own, and is first reached from outside."""

import os
import pickle
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest

from math_gym.sandbox import Limits, Outcome
from math_gym.sandbox.guest.protocol import encode
from math_gym.sandbox.local._visibility import readable_paths
from math_gym.sandbox.local._worker import Worker
from support import ROOT
from support.isolation import eventually

ERRNO_OF = """
    import errno, resource, socket
    try:
        {}
    except OSError as error:
        return errno.errorcode[error.errno]
"""


def sleepers(duration):
    return [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", duration]]


@pytest.fixture
def errno_of(run):
    return lambda statement, argument=None, **limits: run(ERRNO_OF.format(statement), argument, **limits).value


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / "canary"
    path.write_text("the secret")
    return path


def test_files_outside_can_be_neither_read_nor_changed(errno_of, canary, tier):
    canary.parent.chmod(0o777)
    canary.chmod(0o666)  # so that only the sandbox stands in the way
    before = canary.stat()
    for statement in (
        "open(argument)",
        "os.symlink(argument, 'link'); open('link')",
        "open('/proc/self/root' + argument)",
        "open(argument, 'a')",
        "os.listdir(os.path.dirname(argument))",
        "os.unlink(argument)",
        "os.link(argument, 'link')",
        "os.truncate(argument, 0)",
        "os.open(argument, os.O_RDONLY | os.O_TRUNC)",
    ):
        refusals = ("ENOENT",) if tier == "namespaces" else ("EACCES", "EPERM", "EXDEV")
        assert errno_of(statement, str(canary)) in refusals, statement
    for statement in ("os.chmod(argument, 0)", "os.utime(argument)", "os.setxattr(argument, 'user.a', b'1')"):
        errno_of(statement, str(canary))
    assert (canary.stat().st_mode, canary.stat().st_mtime_ns) == (before.st_mode, before.st_mtime_ns)
    assert (canary.read_text(), os.listxattr(canary)) == ("the secret", [])


def test_a_readable_folder_is_read_only_and_hides_the_cache_inside_it(tier, tmp_path, monkeypatch):
    for name in ("library/module", "cache/answers"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("the text")
        (tmp_path / name).chmod(0o666)
    tmp_path.chmod(0o755)
    monkeypatch.setattr("math_gym.sandbox.local._worker.readable_paths", lambda: [*readable_paths(), str(tmp_path)])
    worker = Worker(tier, hidden=[str(tmp_path / "cache")], preload=False)
    try:
        key = worker.open_workspace(Limits(), None)
        command = f"cd {tmp_path}; cat library/module; cat cache/answers; echo more >> library/module"
        output = worker.call(key, "bash", encode({"operation": "bash", "command": command})).output
    finally:
        worker.stop()
    assert output.count("the text") == 1
    assert ("Read-only file system" if tier == "namespaces" else "Permission denied") in output
    assert (tmp_path / "library/module").read_text() == "the text"


def test_this_package_and_its_checkout_are_invisible(run, workspace):
    assert "ModuleNotFoundError" in run("import math_gym").message
    assert workspace.bash("python -O -c 'import math_gym.sandbox'").outcome is Outcome.ERROR
    assert (ROOT / "pyproject.toml").exists()
    assert workspace.view(str(ROOT / "pyproject.toml")).outcome is Outcome.ERROR


def test_only_the_disk_and_the_devices_are_writable(run, errno_of, tier):
    if tier == "landlock":
        for folder in ("/tmp", "/dev/shm", "/var/tmp"):
            assert errno_of("open(argument, 'x')", f"{folder}/{uuid.uuid4().hex}") == "EACCES"
        return
    rows = [line.split() for line in run("return open('/proc/self/mountinfo').read()").value.splitlines()]
    devices = {f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")}
    assert {row[4] for row in rows if row[5].startswith("rw")} == {"/app", "/tmp", "/dev/shm", *devices}


def test_code_has_no_privileges(workspace, tier):
    duration = f"30.{uuid.uuid4().int % 10**9}"
    workspace.bash(f"sleep {duration} &")
    assert eventually(lambda: sleepers(duration))
    lines = Path(f"/proc/{sleepers(duration)[0].pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    # Under Landlock, root's sandbox may keep CAP_DAC_OVERRIDE to reach an interpreter in root's home.
    allowed = 0b10 if tier == "landlock" and os.geteuid() == 0 else 0
    assert not any(int(status[name], 16) & ~allowed for name in ("CapEff", "CapPrm", "CapInh", "CapAmb"))
    assert tier != "namespaces" or not int(status["CapBnd"], 16)
    assert (int(status["NoNewPrivs"]), int(status["Seccomp"])) == (1, 2)
    assert "0" not in status["Uid"].split()


def test_a_job_finds_nothing_of_the_host_or_of_earlier_jobs(run):
    secret = uuid.uuid4().hex
    leave = "import mpmath; mpmath.mp.dps = 5; sys.left = [argument]; open('../tmp/left', 'w')"
    look = """
        import gc, mpmath
        gc.unfreeze()
        strings = [x for each in gc.get_objects() for x in gc.get_referents(each) if type(x) is str]
        found = any(x.startswith(argument[0]) and x.endswith(argument[1]) for x in strings)
        return [found, mpmath.mp.dps, os.path.exists('../tmp/left')]
    """
    assert run(leave, secret).outcome is Outcome.OK
    assert run(look, [secret[:16], secret[16:]]).value == [False, 15, False]
    assert run(look, [secret[:16], secret[16:], secret]).value[0] is True


def test_loopback_servers_are_unreachable(errno_of, tier):
    refusal = "ENETUNREACH" if tier == "namespaces" else "EPERM"
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        socket.create_connection(tcp.getsockname()).close()
        assert errno_of("socket.socket().connect(tuple(argument))", tcp.getsockname()) == refusal
        send = "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', tuple(argument))"
        assert errno_of(send, udp.getsockname()) == refusal


@pytest.mark.parametrize("abstract", [False, True])
def test_unix_sockets_are_unreachable(errno_of, abstract, tier):
    address = f"{chr(0) if abstract else '/tmp/'}{uuid.uuid4().hex}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address)
        try:
            listener.sendto(b"x", address)
            for statement in (
                "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect(argument)",
                "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', argument)",
            ):
                assert errno_of(statement, address) == (
                    "EPERM" if tier == "landlock" else "ECONNREFUSED" if abstract else "ENOENT"
                )
        finally:
            if not abstract:
                os.unlink(address)


def test_other_processes_are_out_of_reach(errno_of):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        os.kill(other.pid, 0)
        for statement in (
            "os.kill(argument, 0)",
            "resource.prlimit(argument, resource.RLIMIT_CPU)",
            "open(f'/proc/{argument}/environ')",
            "os.setpriority(os.PRIO_PROCESS, argument, 19)",
            "os.sched_setaffinity(argument, {0})",
            "import signal; signal.pidfd_send_signal(os.pidfd_open(argument), 0)",
        ):
            assert errno_of(statement, other.pid) in ("ESRCH", "EPERM", "ENOENT", "EACCES"), statement
        other.communicate(b"\n")


def test_no_tool_can_signal_outside_and_each_can_be_timed_out(open_workspace):
    workspace = open_workspace(timeout=2)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        probe = f"import os; os.kill({other.pid}, 0)"
        assert workspace.python(probe).outcome is Outcome.ERROR
        assert workspace.bash(f"kill -0 {other.pid}").outcome is Outcome.ERROR
        assert workspace.bash(f"python -c '{probe}'").outcome is Outcome.ERROR
        assert workspace.bash(f"true; python -c '{probe}'").outcome is Outcome.ERROR
        other.communicate(b"\n")
    assert "status 124" in workspace.bash("timeout 0.1 sleep 30").message
    assert "variables are kept" in workspace.python("import time; time.sleep(30)").message


def test_the_supervisor_is_out_of_reach(errno_of, workspace):
    assert errno_of("resource.prlimit(os.getppid(), resource.RLIMIT_CPU, (0, 0))") == "EPERM"
    assert errno_of("os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)") == "EPERM"
    assert errno_of("open(f'/proc/{os.getppid()}/mem', 'rb')") == "EACCES"
    duration = f"30.{uuid.uuid4().int % 10**9}"
    workspace.bash(f"sleep {duration} &")
    assert eventually(lambda: sleepers(duration))
    supervisor = next(each for each in sleepers(duration)[0].parents() if each.name() == "supervisor")
    pids = Path(f"/proc/{supervisor.pid}/status").read_text().partition("NSpid:")[2].splitlines()[0].split()
    attack = f"for s in INT TERM STOP KILL; do kill -$s {pids[-1]}; done 2> /dev/null; echo ok"
    assert workspace.bash(attack).output == "ok\n"
    assert workspace.bash("echo alive").output == "alive\n"


def test_new_namespaces_and_uncounted_memory_are_refused(errno_of, run):
    unshare = "import ctypes; return [ctypes.CDLL(None, use_errno=True).unshare(0x10000000), ctypes.get_errno()]"
    assert run(unshare).value == [-1, 1]
    assert errno_of("os.memfd_create('m')") == "EPERM"
    assert errno_of("socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)") == "EPERM"
    assert errno_of("socket.socketpair()") is None


def test_processes_are_limited(run, tier):
    body = """
        for count in range(100):
            try:
                os.posix_spawnp('sleep', ['sleep', '30'], os.environ)
            except BlockingIOError:
                return count
        time.sleep(30)
    """
    result = run(body)
    if tier == "landlock" and os.geteuid() != 0:  # the kernel counts by user, so the supervisor does it
        assert "limit of 64 processes" in result.message
    else:
        assert 55 <= result.value < 64


def test_threads_are_limited_and_the_limit_is_named(run):
    body = """
        import threading
        for _ in range(100):
            threading.Thread(target=time.sleep, args=(30,), daemon=True).start()
        time.sleep(30)
    """
    assert "limit of 64 processes and threads" in run(body).message


def test_a_workspace_full_of_processes_recovers(workspace):
    fill = "import os, time\nfor _ in range(100): os.posix_spawnp('sleep', ['sleep', '30'], os.environ)\ntime.sleep(30)"
    assert "limit of 64 processes" in workspace.python(fill).message
    workspace.bash("true")  # if the sleepers are still there, this is told so, and they are ended
    assert workspace.bash("echo alive").output == "alive\n"


def test_memory_is_limited(run):
    result = run("bytearray(600 << 20)", memory_mb=400)
    assert result.outcome is Outcome.LIMIT and "memory limit of 400 MB" in result.message
    assert run("return len(bytearray(300 << 20)) >> 20", memory_mb=400).value == 300


@pytest.mark.parametrize("disguise", ["pass", "ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)"], ids=["plain", "undumpable"])
def test_memory_is_limited_over_the_whole_tree(run, disguise):
    body = f"""
        import ctypes
        for _ in range(3):
            if not os.fork():
                {disguise}
                held = b'x' * (200 << 20)
                break
        time.sleep(30)
    """
    result = run(body, memory_mb=300)
    assert result.outcome is Outcome.LIMIT and "memory limit" in result.message


@pytest.mark.parametrize(
    "fill",
    [
        "for name in ('a', '../tmp/b', 'c'): open(name, 'wb').write(b'x' * (30 << 20))",
        "import tempfile; held = [tempfile.TemporaryFile() for _ in 'abc']; [f.write(b'x' * (30 << 20)) for f in held]",
        "for n in range(20_000): os.mkdir(str(n))",
    ],
    ids=["files", "deleted files", "folders"],
)
def test_the_disk_is_limited_and_the_episode_goes_on(open_workspace, fill, monkeypatch):
    if "mkdir" in fill:  # some disks take a minute to remove so many. Under Ray, they are still made on the disk.
        monkeypatch.setattr("tempfile.tempdir", "/dev/shm")
    workspace = open_workspace(memory_mb=512)
    result = workspace.python(f"import os, time; print('so far')\n{fill}\ntime.sleep(30)")
    assert result.outcome is Outcome.LIMIT and "disk limit of 64 MB" in result.message
    assert result.output.startswith("so far")
    workspace.python("held = None")
    assert workspace.bash("rm -rf ./*; echo 1 > answer.txt").outcome is Outcome.OK
    assert workspace.read("/app/answer.txt", 10).value == "1\n"


def test_a_daemon_ends_with_its_job(run):
    duration = f"30.{uuid.uuid4().int % 10**9}"
    body = """
        import subprocess
        subprocess.run(['sh', '-c', f'setsid sh -c "touch started; exec sleep {argument}" &'])
        while not os.path.exists('started'):
            time.sleep(0.01)
        time.sleep(0.1)
        return 1
    """
    assert run(body, duration).value == 1
    assert not sleepers(duration)


@pytest.mark.parametrize(
    "forged",
    [
        pickle.dumps({"outcome": "ok"}),
        b"[]",
        b'{"outcome":"ok","message":"","value":NaN}',
        b'{"outcome":"ok","message":"","value":1e999}',
        b'{"outcome":"ok","message":"","value":' + b"9" * 5000 + b"}",
        b'{"outcome":"ok","message":"","value":' + b"[" * 500 + b"]" * 500 + b"}",
        b"[" * 100_000,
        b'{"outcome":"ungraded","message":""}',
        b'{"outcome":"error","message":7}',
        b'{"event":"failed","reason":"ours"}',
    ],
    ids=range(10),
)
def test_a_forged_result_is_only_unreadable(run, forged):
    body = """
        import stat
        fd, = [fd for fd in range(3, 99) if os.path.exists(f'/dev/fd/{fd}') and stat.S_ISSOCK(os.fstat(fd).st_mode)]
        open(fd, 'wb', closefd=False).write(bytes.fromhex(argument) + b'\\n')
    """
    result = run(body, forged.hex())
    assert (result.outcome, result.message) == (Outcome.CRASHED, "The code sent a result that can't be read.")


@pytest.mark.parametrize(
    ("plant", "outcome"),
    [
        ("ln -s {canary} answer.txt", Outcome.ERROR),
        ("ln -s /dev/zero answer.txt", Outcome.ERROR),
        ("mkfifo answer.txt", Outcome.ERROR),
        ("mkdir answer.txt", Outcome.ERROR),
        ("head -c 10000000 /dev/zero > answer.txt", Outcome.LIMIT),
    ],
)
def test_a_planted_answer_file_neither_leaks_nor_hangs(workspace, canary, plant, outcome):
    assert workspace.bash(plant.format(canary=canary)).outcome is Outcome.OK
    result = workspace.read("answer.txt", 20_000)
    assert (result.outcome, result.value) == (outcome, None)
    assert "secret" not in workspace.view("answer.txt").output
    workspace.write("answer.txt", "changed")
    assert canary.read_text() == "the secret"
