"""What the namespace tier keeps from code. Each target is the test's own, and is first reached from outside."""

import os
import pickle
import socket
import subprocess
import sys
import uuid

import psutil
import pytest

from math_gym.sandbox import Outcome
from support import ROOT

ERRNO_OF = """
    import errno, resource, socket
    try:
        {}
    except OSError as error:
        return errno.errorcode[error.errno]
"""


@pytest.fixture
def errno_of(run):
    return lambda statement, argument=None, **limits: run(ERRNO_OF.format(statement), argument, **limits).value


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / "canary"
    path.write_text("the secret")
    return path


def test_files_outside_can_be_neither_read_nor_changed(errno_of, canary):
    before = canary.stat()
    for statement in (
        "open(argument)",
        "os.symlink(argument, 'link'); open('link')",
        "open('/proc/self/root' + argument)",
        "os.chmod(argument, 0)",
        "os.utime(argument, (0, 0))",
    ):
        assert errno_of(statement, str(canary)) == "ENOENT"
    assert (canary.stat().st_mode, canary.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_this_package_and_its_checkout_are_invisible(run, workspace):
    assert "ModuleNotFoundError" in run("import math_gym").message
    assert workspace.bash("python -O -c 'import math_gym.sandbox'").outcome is Outcome.ERROR
    assert (ROOT / "pyproject.toml").exists()
    assert workspace.view(str(ROOT / "pyproject.toml")).outcome is Outcome.ERROR


def test_only_the_disk_and_the_devices_are_mounted_writable(run):
    rows = [line.split() for line in run("return open('/proc/self/mountinfo').read()").value.splitlines()]
    devices = {f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")}
    assert {row[4] for row in rows if row[5].startswith("rw")} == {"/app", "/tmp", "/dev/shm", *devices}


def test_code_has_no_privileges(run):
    status = dict(line.split(":", 1) for line in run("return open('/proc/self/status').read()").value.splitlines())
    assert {int(status[name], 16) for name in ("CapEff", "CapPrm", "CapInh", "CapBnd", "CapAmb")} == {0}
    assert (int(status["NoNewPrivs"]), int(status["Seccomp"]), status["Uid"].split()) == (1, 2, ["1000"] * 4)


def test_a_job_finds_nothing_of_the_host_or_of_earlier_jobs(run):
    secret = uuid.uuid4().hex
    leave = "import mpmath; mpmath.mp.dps = 5; sys.left = [argument]; open('/tmp/left', 'w')"
    look = """
        import gc, mpmath
        gc.unfreeze()
        strings = [x for each in gc.get_objects() for x in gc.get_referents(each) if type(x) is str]
        found = any(x.startswith(argument[0]) and x.endswith(argument[1]) for x in strings)
        return [found, mpmath.mp.dps, os.path.exists('/tmp/left')]
    """
    assert run(leave, secret).outcome is Outcome.OK
    assert run(look, [secret[:16], secret[16:]]).value == [False, 15, False]
    assert run(look, [secret[:16], secret[16:], secret]).value[0] is True


def test_loopback_servers_are_unreachable(errno_of):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        socket.create_connection(tcp.getsockname()).close()
        assert errno_of("socket.socket().connect(tuple(argument))", tcp.getsockname()) == "ENETUNREACH"
        send = "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', tuple(argument))"
        assert errno_of(send, udp.getsockname()) == "ENETUNREACH"


@pytest.mark.parametrize("abstract", [False, True])
def test_unix_sockets_are_unreachable(errno_of, abstract):
    address = f"{chr(0) if abstract else '/tmp/'}{uuid.uuid4().hex}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address)
        try:
            listener.sendto(b"x", address)
            for statement in (
                "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect(argument)",
                "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', argument)",
            ):
                assert errno_of(statement, address) == ("ECONNREFUSED" if abstract else "ENOENT")
        finally:
            if not abstract:
                os.unlink(address)


def test_other_processes_are_out_of_reach(errno_of):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        os.kill(other.pid, 0)
        assert errno_of("os.kill(argument, 0)", other.pid) == "ESRCH"
        assert errno_of("resource.prlimit(argument, resource.RLIMIT_CPU)", other.pid) == "EPERM"
        assert errno_of("open(f'/proc/{argument}/environ')", other.pid) == "ENOENT"
        other.communicate(b"\n")


def test_the_supervisor_is_out_of_reach(errno_of, workspace):
    assert errno_of("resource.prlimit(1, resource.RLIMIT_CPU, (0, 0))") == "EPERM"
    assert errno_of("os.setpriority(os.PRIO_PROCESS, 1, 19)") == "EPERM"
    assert errno_of("open('/proc/1/mem', 'rb')") == "EACCES"
    assert workspace.bash("for s in INT TERM STOP KILL; do kill -$s 1; done 2> /dev/null; echo ok").output == "ok\n"
    assert workspace.bash("echo alive").output == "alive\n"


def test_new_namespaces_and_uncounted_memory_are_refused(errno_of, run):
    unshare = "import ctypes; return [ctypes.CDLL(None, use_errno=True).unshare(0x10000000), ctypes.get_errno()]"
    assert run(unshare).value == [-1, 1]
    assert errno_of("os.memfd_create('m')") == "EPERM"
    assert errno_of("socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)") == "EPERM"
    assert errno_of("socket.socket(socket.AF_INET)") is None


def test_processes_are_limited(run):
    body = """
        for count in range(100):
            try:
                os.posix_spawnp('sleep', ['sleep', '30'], os.environ)
            except BlockingIOError:
                return count
    """
    assert 55 <= run(body).value < 64


def test_a_workspace_full_of_processes_recovers(workspace):
    fill = "import os\nfor _ in range(100): os.posix_spawnp('sleep', ['sleep', '30'], os.environ)"
    assert "BlockingIOError" in workspace.python(fill).message
    assert "limit of 64 processes" in workspace.bash("echo alive").message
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


def test_the_disk_is_limited(run, errno_of):
    body = "for name in ('/app/a', '/tmp/b', '/dev/shm/c'): open(name, 'wb').write(bytes(30 << 20))"
    result = run(body, memory_mb=512)
    assert result.outcome is Outcome.LIMIT and "disk limit of 64 MB" in result.message
    assert errno_of("for n in range(20_000): os.mkdir(str(n))") == "ENOSPC"


def test_a_daemon_ends_with_its_job(run):
    duration = f"30.{uuid.uuid4().int % 10**9}"
    body = """
        import subprocess
        subprocess.run(['sh', '-c', f'setsid sleep {argument} & echo $! > pid'])
        while not open(f"/proc/{open('pid').read().strip()}/cmdline").read().startswith('sleep'):
            time.sleep(0.01)
        return 1
    """
    assert run(body, duration).value == 1
    assert not any(each.info["cmdline"] == ["sleep", duration] for each in psutil.process_iter(["cmdline"]))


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
