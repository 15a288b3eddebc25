import os

import pytest
from hypothesis import HealthCheck, settings

from support import shared_data

os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", TRL_EXPERIMENTAL_SILENCE="1", RAY_USAGE_STATS_ENABLED="0")
os.environ.pop("RAY_ADDRESS", None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path_factory):
    """An empty mirror, so that no test can reach a hub by accident."""
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path_factory.getbasetemp() / "empty-mirror"))


@pytest.fixture
def mirror(monkeypatch, no_downloads):
    """The real benchmarks."""
    path = shared_data("mirror")
    monkeypatch.setenv("MATH_GYM_DATA", str(path))
    return path
