import textwrap

import pytest

from math_gym.sandbox import Job, Limits, open_executor
from support import ray_sandbox
from support.isolation import require_tier


def pytest_generate_tests(metafunc):
    if "tier" in metafunc.fixturenames:
        # Landlock as an older kernel has it: with no rule for truncation, and no scope for signals.
        older = ["landlock-older"] if "guards" in metafunc.module.__name__ and not ray_sandbox.inside() else []
        metafunc.parametrize("tier", ["namespaces", "landlock", *older], indirect=True, scope="module")


@pytest.fixture(scope="module")
def tier(request):
    name, _, is_old = request.param.partition("-")
    require_tier(name)
    with pytest.MonkeyPatch.context() as patch:
        if is_old:
            patch.setenv("MATH_GYM_TEST_LANDLOCK_ABI", "2")
        yield name


@pytest.fixture(scope="module")
def executor(tier):
    """Local, but Ray when `test_ray.py` runs a module again inside its network namespace."""
    share = open_executor("ray" if ray_sandbox.inside() else "local", tier)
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
