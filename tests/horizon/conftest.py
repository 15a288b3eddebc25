import dataclasses

import pytest

from math_gym.envs.horizon import HorizonMath
from math_gym.episode.resources import Resources
from support import shared_data


@pytest.fixture(scope="package")
def resources():
    resources = Resources(executor="local", timeout=60)
    yield resources
    resources.close()


@pytest.fixture(scope="package")
def problems():
    """All 136 real tasks, by id."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MATH_GYM_DATA", str(shared_data("mirror")))
        return {task.id: task for task in HorizonMath(edition="full").load("test")}


@pytest.fixture
def grade(resources):
    """Score code on a task, through the sandbox. Keywords are the benchmark's."""
    return lambda task, code, **options: HorizonMath(**options).grade(task, code, resources)


@pytest.fixture
def with_record():
    """A copy of a task with other fields in its record, which brings a win within reach."""

    def change(task, **fields):
        return dataclasses.replace(task, metadata={**task.metadata, "record": {**task.metadata["record"], **fields}})

    return change


@pytest.fixture
def returning():
    """The code of a solution that returns an expression."""

    def write(expression, *, parameters="", before=""):
        return f"from mpmath import mp\n{before}\ndef proposed_solution({parameters}):\n    return {expression}\n"

    return write
