"""A pytest plugin that holds a share in each tier's Ray pool, so that the modules of a run start Ray only once."""

import pytest

from math_gym.sandbox import open_executor


@pytest.fixture(scope="session", autouse=True)
def lasting_pools():
    shares = [open_executor("ray", tier) for tier in ("namespaces", "landlock")]
    yield
    for share in shares:
        share.close()
