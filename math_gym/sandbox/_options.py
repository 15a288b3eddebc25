"""The values of `executor=` and `isolation=`."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass

TIERS = ("namespaces",)
"""The tiers that isolate, strongest first."""

_EXECUTORS = ("auto", "local", "ray")
_ISOLATIONS = ("auto", *TIERS, "none")


@dataclass(frozen=True, kw_only=True)
class RayPool:
    """The size and place of a pool of Ray actors. Environments in a process that ask for equal pools share one."""

    actors: int | None = None
    """By default one for each node, and at least two."""
    slots: int | None = None
    """How many pieces of code an actor runs at once. By default, as many as the local executor would on its node."""
    resources: Mapping[str, float] | None = None
    """The custom Ray resources that each actor holds, which choose its node."""

    def __post_init__(self) -> None:
        for name, value in (("actors", self.actors), ("slots", self.slots)):
            if value is not None and (type(value) is not int or value < 1):
                raise ValueError(f"{name} must be a positive integer, not {value!r}.")
        if self.resources is None:
            return
        if not isinstance(self.resources, Mapping) or not all(
            isinstance(name, str) and isinstance(amount, int | float) and amount > 0
            for name, amount in self.resources.items()
        ):
            raise ValueError(f"resources must map names to positive amounts, not {self.resources!r}.")
        object.__setattr__(self, "resources", dict(self.resources))

    def __hash__(self) -> int:
        return hash((self.actors, self.slots, frozenset((self.resources or {}).items())))


def check_options(executor: str | RayPool, isolation: str) -> None:
    if not isinstance(executor, RayPool) and executor not in _EXECUTORS:
        raise ValueError(f"executor must be one of {', '.join(map(repr, _EXECUTORS))} or a RayPool, not {executor!r}.")
    if isolation not in _ISOLATIONS:
        raise ValueError(f"isolation must be one of {', '.join(map(repr, _ISOLATIONS))}, not {isolation!r}.")


def resolve_executor(executor: str | RayPool) -> str:
    """`"local"` or `"ray"`. Auto is Ray in a driver that runs Ray or has `RAY_ADDRESS`, and never in a Ray worker."""
    check_options(executor, "auto")
    if isinstance(executor, RayPool):
        return "ray"
    if executor != "auto":
        return executor
    ray = sys.modules.get("ray")
    # Another thread may be half way through importing it.
    if ray is not None and hasattr(ray, "WORKER_MODE") and hasattr(ray, "is_initialized") and ray.is_initialized():
        return "local" if ray.get_runtime_context().worker.mode == ray.WORKER_MODE else "ray"
    return "ray" if os.environ.get("RAY_ADDRESS") else "local"
