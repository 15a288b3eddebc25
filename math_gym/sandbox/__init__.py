"""Where model-written code runs: fork servers whose children confine themselves, locally or in Ray actors."""

from math_gym.sandbox._executor import calls_by_worker, open_executor, probe_tiers
from math_gym.sandbox._options import HOW_TO_GET, NOT_COVERED, RayPool, check_options, resolve_executor
from math_gym.sandbox._types import Executor, Job, Limits, Outcome, Result, Workspace
from math_gym.sandbox.ray._session import ray_session

__all__ = [
    "HOW_TO_GET",
    "NOT_COVERED",
    "Executor",
    "Job",
    "Limits",
    "Outcome",
    "RayPool",
    "Result",
    "Workspace",
    "calls_by_worker",
    "check_options",
    "open_executor",
    "probe_tiers",
    "ray_session",
    "resolve_executor",
]
