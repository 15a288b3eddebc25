"""What runs in a sandbox actor: a `Worker`, lent to the processes that hold a lease.

The actor is detached, so that it doesn't die with the process that happened to make it, and it ends itself with its
last lease. A lease is a call to `hold` that stays pending. Ray fails that call's reference if the caller dies, and the
call itself if the actor dies, so each side learns of the other's death with no heartbeat to miss.
"""

import asyncio
import contextlib
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.exceptions import RayError

from math_gym.errors import WorkspaceLost
from math_gym.sandbox.local._worker import Worker
from math_gym.sandbox.ray import _memory
from math_gym.sandbox.ray._lanes import ActorLost, lane_widths

_UNCLAIMED_SECONDS = 30.0
_FAREWELL_SECONDS = 1.0  # for the last replies to leave


@dataclass
class _Lease:
    watcher: asyncio.Task[None]
    workspaces: set[str] = field(default_factory=set)


class Host:
    """Its coroutines all run on the actor's event loop, and hand whatever blocks to a lane's threads."""

    def __init__(self, isolation: str, slots: int | None) -> None:
        _memory.leave_the_oom_killers_list()
        threading.Thread(target=_memory.guard_memory, daemon=True).start()
        self._worker = Worker(isolation, slots=slots)
        self._lanes = {lane: ThreadPoolExecutor(width) for lane, width in lane_widths(self._worker.slots).items()}
        self._leases: dict[str, _Lease] = {}
        self._endings: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._retiring = False
        context = ray.get_runtime_context()
        self._node: str = context.get_node_id()
        self._handle = context.current_actor
        self._unclaimed = self._exit_in(_UNCLAIMED_SECONDS)

    async def hold(self, lease: str) -> None:
        await self._endings[lease].wait()
        del self._endings[lease]

    async def join(self, lease: str, held: list[Any], hidden: list[str]) -> tuple[str, int]:
        """`held` has the reference of the call to `hold`, in a list so that Ray doesn't wait for it."""
        if self._retiring:
            raise ActorLost("the actor's last user had just left.")
        self._unclaimed.cancel()
        self._worker.hide(hidden)
        self._leases[lease] = _Lease(asyncio.create_task(self._watch(lease, held[0])))
        return self._node, self._worker.slots

    async def leave(self, lease: str) -> bool:
        """Close the lease's workspaces. Returns whether it was the last, so that the actor is done."""
        if (left := self._leases.pop(lease, None)) is None:
            self._endings[lease].set()  # in case this call has overtaken `join`
            return False
        last = self._retiring = not self._leases
        try:
            await asyncio.gather(*(self._close(key) for key in left.workspaces))
            if last:
                await asyncio.to_thread(self._worker.stop)
        finally:
            self._endings[lease].set()
            if last:
                self._exit_in(_FAREWELL_SECONDS)
        return last

    async def ping(self, lease: str) -> None:
        pass

    async def calls_served(self, lease: str) -> dict[str, int]:
        return self._worker.calls_served()

    async def work(self, lease: str, lane: str, method: str, *arguments: Any) -> Any:
        """Call a method of the worker, when the lane has room."""

        def call() -> Any:
            if lease not in self._leases:  # so that a dead client's queued code is never run
                raise ActorLost("the actor has let this process go.")
            return getattr(self._worker, method)(*arguments)

        result = await asyncio.wrap_future(self._lanes[lane].submit(call))
        holder = self._leases.get(lease)
        if method == "open_workspace":
            if holder is None:
                await self._close(result)
                raise WorkspaceLost("The workspace is gone: its pool was closed.")
            holder.workspaces.add(result)
        elif method == "close_workspace" and holder is not None:
            holder.workspaces.discard(arguments[0])
        return result

    async def _close(self, key: str) -> None:
        await asyncio.wrap_future(self._lanes["close"].submit(self._worker.close_workspace, key))

    async def _watch(self, lease: str, held: Any) -> None:
        with contextlib.suppress(RayError):
            await held
        if lease in self._leases:
            await self.leave(lease)

    def _exit_in(self, seconds: float) -> threading.Timer:
        timer = threading.Timer(seconds, ray.kill, [self._handle])
        timer.daemon = True
        timer.start()
        return timer
