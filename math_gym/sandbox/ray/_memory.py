"""Keeps code that fills a node's memory from costing other episodes their actor.

Ray answers a full node by killing one of its own workers, and the episodes in it would end `ungraded`. So a little
before Ray would act, the code in the largest sandbox is killed, and is told so as of any crash.
"""

import contextlib
import os
import time
from pathlib import Path

from math_gym.limits import MIB
from math_gym.sandbox.guest import processes
from math_gym.sandbox.ray._internals import get_system_memory, get_used_memory

_RAYS_THRESHOLD = 0.95
_MARGIN = 0.03
_POLL_SECONDS = 0.05  # Ray looks every 0.25 s
_CALM_POLL_SECONDS = 0.25
_BLAMELESS_BYTES = 256 * MIB  # a node that is full without a larger sandbox was filled by something else


def leave_the_oom_killers_list() -> None:
    """Ray puts its workers level with sandboxed code. The fork server and the supervisors inherit this."""
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("0")


def guard_memory() -> None:
    """Runs for as long as the actor does."""
    if os.environ.get("RAY_memory_monitor_refresh_ms") == "0":  # noqa: SIM112
        return
    threshold = float(os.environ.get("RAY_memory_usage_threshold", _RAYS_THRESHOLD))  # noqa: SIM112
    total = get_system_memory()
    ceiling = (threshold - _MARGIN) * total
    while True:
        used = used_memory(total)
        if used > ceiling:
            _kill_the_largest()
        time.sleep(_POLL_SECONDS if used > ceiling / 2 else _CALM_POLL_SECONDS)


def used_memory(total: int) -> int:
    """As Ray's monitor counts it: the cgroup's use where that sets the total, and otherwise the whole machine's.

    `get_used_memory` gives the cgroup's even then, which can be a gigabyte less.
    """
    sizes = dict(line.split()[:2] for line in Path("/proc/meminfo").read_text().splitlines())
    machine, available = (int(sizes[name]) << 10 for name in ("MemTotal:", "MemAvailable:"))
    return int(get_used_memory()) if total < machine else machine - available


def _kill_the_largest() -> None:
    code = {pid for pid in processes.descendants(os.getpid()) if _is_code(pid)}
    supervisors = {_parent(pid) for pid in code} - code - {0, os.getpid()}
    trees = [[pid for pid in processes.descendants(supervisor) if pid in code] for supervisor in supervisors]
    largest = max(trees, key=lambda tree: sum(map(processes.resident_bytes, tree)), default=[])
    if sum(map(processes.proportional_bytes, largest)) > _BLAMELESS_BYTES:
        for pid in largest:
            processes.kill(pid)


def _is_code(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/oom_score_adj").read_bytes().strip() == b"1000"
    except OSError:
        return False


def _parent(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()[1])
    except (OSError, IndexError):
        return 0
