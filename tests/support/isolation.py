"""Machines with and without a working sandbox."""

import errno
import functools
import os
import sys
import time

import psutil
import pytest

from math_gym.sandbox import probe_tiers
from math_gym.sandbox._guest import seccomp


def without_isolation(command):
    """A command line that runs `command` where no tier works: the kernel refuses namespaces, as in Docker."""
    if sys.platform != "linux":
        return list(command)
    return [sys.executable, "-P", __file__, *map(str, command)]


def require_namespaces():
    if reason := _tiers()["namespaces"]:
        pytest.skip(f"no namespaces here: {reason}")


def descendants():
    """The pids of this process's live descendants."""
    return {child.pid for child in psutil.Process().children(recursive=True) if is_alive(child.pid)}


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


_tiers = functools.cache(probe_tiers)

if __name__ == "__main__":
    seccomp.install([seccomp.Rule("unshare", errno.EPERM)])
    os.execvp(sys.argv[1], sys.argv[1:])
