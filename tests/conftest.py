import os

import pytest
from hypothesis import HealthCheck, settings

from math_gym.sandbox import _executor
from support import shared_data

os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", TRL_EXPERIMENTAL_SILENCE="1", RAY_USAGE_STATS_ENABLED="0")
os.environ.pop("RAY_ADDRESS", None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    # The slow tests lie together, and by default xdist may hand them all to one worker.
    config.option.maxschedchunk = config.getoption("maxschedchunk", None) or 50


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path_factory):
    """An empty mirror, so that no test can reach a hub by accident."""
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path_factory.getbasetemp() / "empty-mirror"))


@pytest.fixture(scope="module", autouse=True)
def no_warm_pool_among_descendants(request):
    """A module that watches this process's descendants must see a pool end with its last share."""
    with pytest.MonkeyPatch.context() as patch:
        if hasattr(request.module, "descendants"):
            patch.setattr(_executor._registry, "warm_seconds", 0)
            _executor._registry.stop_warm()
        yield


@pytest.fixture
def mirror(monkeypatch, no_downloads):
    """The real benchmarks."""
    path = shared_data("mirror")
    monkeypatch.setenv("MATH_GYM_DATA", str(path))
    return path
