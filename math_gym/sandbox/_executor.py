"""Shares in this process's pools."""

from math_gym.errors import SandboxError
from math_gym.sandbox._options import RayPool
from math_gym.sandbox._types import Executor


def open_executor(executor: str | RayPool, isolation: str) -> Executor:
    raise SandboxError("This version has no sandbox.")


def probe_tiers() -> dict[str, str | None]:
    return {"namespaces": "this version has no sandbox"}
