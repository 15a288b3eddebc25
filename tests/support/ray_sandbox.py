"""Runs tests against real Ray, where it can reach nothing but loopback.

    @with_real_ray
    def test_something(mirror): ...

The test is run by a second pytest, in a network namespace of its own and with a scratch HOME, so fixtures and
parameters work as usual. `run_with_real_ray` does the same for any command. Both skip where that is impossible.
"""

import contextlib
import fcntl
import functools
import inspect
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from math_gym.sandbox.guest import linux

_ROOT = Path(__file__).resolve().parents[2]
_INSIDE = "MATH_GYM_TEST_LOOPBACK_ONLY"
_SECONDS = 500


def inside():
    """Whether this process may start Ray."""
    return _INSIDE in os.environ


def run_with_real_ray(command, *, env=None, cwd=None):
    """Returns the `CompletedProcess`, with its output as text."""
    if reason := _why_impossible():
        pytest.skip(f"Ray is only started in a loopback-only network namespace: {reason}")
    with _variables(os.environ if env is None else env) as variables:
        return subprocess.run(
            _in_namespace(command), env=variables, cwd=cwd, capture_output=True, text=True, timeout=_SECONDS
        )


def continue_on_loopback():
    """For a script: returns only in a second run of it, which may start Ray."""
    if inside():
        return
    if reason := _why_impossible():
        sys.exit(f"Ray is only started in a loopback-only network namespace: {reason}")
    with _variables(os.environ) as variables:
        sys.exit(subprocess.call(_in_namespace([sys.executable, *sys.argv]), env=variables))


@contextlib.contextmanager
def cluster_of(*nodes):
    """A cluster on this machine, with this process as a driver. Each node is keywords for `Cluster.add_node`."""
    assert inside()
    import ray
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        cluster.add_node(include_dashboard=False, **nodes[0])
        for node in nodes[1:]:
            cluster.add_node(**node)
        ray.init(address=cluster.address, log_to_driver=False, logging_level="ERROR")
        yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()


def sandbox_actors():
    """The live actors of every pool, as a map from pid to node id."""
    import ray

    actors = ray._private.state.actors(actor_state_name="ALIVE").values()
    return {actor["Pid"]: actor["Address"]["NodeID"] for actor in actors if actor["Name"].startswith("sandbox-")}


def run_tests_with_real_ray(*arguments):
    """Run pytest on these arguments, and fail or skip as it did."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = ["-q", "-p", "no:cacheprovider", f"--basetemp={scratch}/tmp"]
        done = run_with_real_ray([sys.executable, "-m", "pytest", *options, *arguments], cwd=_ROOT)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
    if " passed" not in done.stdout:
        pytest.skip(done.stdout)


def with_real_ray(test):
    if inside():
        return test

    @functools.wraps(test)
    def outside(*_, request, **__):
        run_tests_with_real_ray(f"{request.path}::{request.node.nodeid.partition('::')[2]}")

    parameters = dict(inspect.signature(test).parameters)
    parameters.setdefault("request", inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY))
    outside.__signature__ = inspect.Signature(list(parameters.values()))
    return outside


@contextlib.contextmanager
def _variables(base):
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as home:  # a short path
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")  # or Ray asks cloud metadata addresses
        yield {name: value for name, value in base.items() if not name.startswith(("PYTEST_", "RAY_"))} | {
            _INSIDE: "1",
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",  # a head from `cluster_utils` would report that it reports nothing
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        }


def _in_namespace(command):
    return [sys.executable, "-P", __file__, *map(str, command)]


@functools.cache
def _why_impossible():
    if sys.platform != "linux":
        return "this is not Linux"
    done = subprocess.run(_in_namespace(["true"]), capture_output=True, text=True)
    return done.stderr.strip().rpartition("\n")[2] if done.returncode else None


def _leave_the_network():
    try:
        linux.unshare(linux.CLONE_NEWNET)
    except PermissionError:
        user, group = os.geteuid(), os.getegid()
        linux.unshare(linux.CLONE_NEWUSER | linux.CLONE_NEWNET)
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            Path("/proc/self", name).write_text(text)
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    _leave_the_network()
    os.execvp(sys.argv[1], sys.argv[1:])
