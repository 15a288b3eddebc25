"""The values of `executor=` and `isolation=`."""

import math
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from math_gym import _forks

TIERS = ("namespaces", "landlock")
"""The tiers that isolate, strongest first."""

HOW_TO_GET = {
    "namespaces": (
        "Namespaces need Linux 5.14 or newer that lets users create them: on Ubuntu 24.04, "
        "`sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt seccomp=unconfined "
        "--security-opt apparmor=unconfined --security-opt systempaths=unconfined`."
    ),
    "landlock": "Landlock needs Linux 5.13 or newer that lists it in /sys/kernel/security/lsm, and a recent Docker.",
}
NOT_COVERED = {
    "namespaces": "a kernel exploit",
    "landlock": (
        "a kernel exploit; code can see which files and processes exist, though not what they hold; "
        "the disk limit is checked four times a second, not enforced; and bash has no /app"
    ),
}

_EXECUTORS = ("auto", "local", "ray")
_ISOLATIONS = ("auto", *TIERS, "none")


@dataclass(frozen=True, kw_only=True)
class RayPool:
    """The size and place of a pool of Ray actors that run sandboxes. Pass it to `gym.make` as `executor=`.

    Processes of one Ray job that ask for equal pools share the same actors.

    Args:
        actors: How many actors to start. They are dealt in turn to the eligible nodes. By default there is one for
            each such node, and at least two.
        slots: How many pieces of code an actor runs at once. By default 64, or twice its node's CPUs if that is more.
        resources: Custom Ray resources that each actor holds, such as `{"sandbox": 1}`. Only nodes that have them are
            eligible. By default every node with CPUs is.
    """

    actors: int | None = None
    slots: int | None = None
    resources: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        for name, value in (("actors", self.actors), ("slots", self.slots)):
            if value is not None and (type(value) is not int or value < 1):
                raise ValueError(f"{name} must be a positive integer, not {value!r}.")
        if self.resources is None:
            return
        if not isinstance(self.resources, Mapping) or not all(
            isinstance(name, str) and isinstance(amount, int | float) and 0 < amount < math.inf
            for name, amount in self.resources.items()
        ):
            raise ValueError(f"resources must map names to positive amounts, not {self.resources!r}.")
        if built_in := sorted(self.resources.keys() & {"CPU", "GPU", "memory", "object_store_memory"}):
            raise ValueError(f"resources must be custom ones, not {built_in[0]!r}, which a trainer may be waiting for.")
        amounts = {name: float(amount) for name, amount in sorted(self.resources.items())}
        object.__setattr__(self, "resources", amounts or None)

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
    if _forked_from_ray:
        return "local"
    if _ray_is_running():
        from math_gym.sandbox.ray._internals import in_worker

        return "local" if in_worker() else "ray"
    return "ray" if os.environ.get("RAY_ADDRESS") else "local"


def ray_came_through_fork() -> bool:
    """Ray then looks as if it were running, but its threads stayed with the parent."""
    return _forked_from_ray


def _ray_is_running() -> bool:
    is_initialized = getattr(sys.modules.get("ray"), "is_initialized", None)  # another thread may be importing it
    return is_initialized is not None and bool(is_initialized())


def _note_fork() -> None:
    global _forked_from_ray
    _forked_from_ray = _ray_is_running()


_forked_from_ray = False
_forks.in_child(_note_fork)
