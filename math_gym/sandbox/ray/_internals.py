"""Every use of Ray's private names. Any release of Ray may move them, and only this module then has to change."""

from typing import Any

import ray
from ray._common.utils import get_system_memory
from ray._private import ray_constants
from ray._private.utils import get_used_memory

__all__ = ["get_system_memory", "get_used_memory", "in_worker", "is_alive", "ray_constants", "reread_authentication"]


def in_worker() -> bool:
    """Whether this process is one of Ray's workers, and not a driver."""
    return bool(ray._private.worker.global_worker.mode == ray.WORKER_MODE)


def is_alive(actor: Any) -> bool:
    return bool(ray._private.state.actors(actor._actor_id.hex()).get("State") == "ALIVE")


def reread_authentication() -> None:
    """Ray keeps the first mode and token that it reads from the environment, and each Ray that we start has its own."""
    # In this order, or a thread of Ray's may look for a token that is gone, and abort the process.
    ray._raylet.Config.initialize("")  # type: ignore[attr-defined]
    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()  # type: ignore[attr-defined]
