"""Machines with and without a working sandbox."""

import errno
import functools
import os
import sys
import time

import psutil
import pytest

from math_gym.sandbox import probe_tiers
from math_gym.sandbox.guest import linux, seccomp


def without_isolation(command):
    """A command line that runs `command` where no tier works."""
    if sys.platform != "linux":
        return list(command)
    return [sys.executable, "-P", __file__, "every tier", *map(str, command)]


def without_namespaces(command):
    """A command line that runs `command` where the kernel refuses namespaces, as in Docker."""
    return [sys.executable, "-P", __file__, "namespaces", *map(str, command)]


def require_tier(tier):
    if reason := _tiers()[tier]:
        pytest.skip(f"no {tier} here: {reason}")


def require_namespaces():
    require_tier("namespaces")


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
    refused = [seccomp.Rule("unshare"), seccomp.Rule("clone", mask=linux.CLONE_NEWUSER, unless_one_of=(0,))]
    if sys.argv[1] == "every tier":
        refused.append(seccomp.Rule("landlock_create_ruleset", errno.ENOSYS))
    seccomp.install(tuple(refused))
    os.execvp(sys.argv[2], sys.argv[2:])
