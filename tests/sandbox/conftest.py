import textwrap

import pytest

from math_gym.sandbox import Job, Limits, open_executor
from support import ray_sandbox
from support.isolation import require_namespaces


@pytest.fixture(scope="module")
def executor():
    """Local, but Ray when `test_ray.py` runs a module again inside its network namespace."""
    require_namespaces()
    share = open_executor("ray" if ray_sandbox.inside() else "local", "auto")
    yield share
    share.close()


@pytest.fixture
def run(executor):
    """Runs a function's body as a job."""

    def run(body, argument=None, seed=None, **limits):
        source = "import os, sys, time\ndef main(argument):\n" + textwrap.indent(textwrap.dedent(body), "    ")
        job = Job(modules={"job.py": source}, entry="job:main", argument=argument, limits=Limits(**limits), seed=seed)
        return executor.run(job)

    return run


@pytest.fixture
def open_workspace(executor):
    opened = []

    def open_workspace(seed=None, **limits):
        opened.append(executor.open_workspace(Limits(**limits), seed))
        return opened[-1]

    yield open_workspace
    for workspace in opened:
        workspace.close()


@pytest.fixture
def workspace(open_workspace):
    return open_workspace()
