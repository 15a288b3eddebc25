"""The systems on which no tier isolates, and the advice for each."""

import os
import sys

from math_gym.errors import SandboxError
from math_gym.sandbox._options import HOW_TO_GET, TIERS

_NAMES = {"darwin": "macOS", "win32": "Windows"}
_ADVICE = {
    "macOS": "On macOS, run math_gym in a Linux container under Docker Desktop, or in a Linux virtual machine.",
    "Windows": "On Windows, run math_gym inside WSL 2, or in a Linux container under Docker Desktop.",
    "gVisor": (
        "This is gVisor, which lacks parts of Linux that both tiers need, and no setting inside it adds them. "
        "Use a virtual machine, or a container with another runtime, such as runc."
    ),
}
_OPT_OUT = (
    "To run code with no isolation, where it can reach your files, the answers and the network, "
    'pass isolation="none" (--isolation none).'
)
_GVISOR_BUILD_DATE = "Sun Jan 10 15:06:54 PST 2016"  # which it makes up


def foreign_system() -> str | None:
    """The name of this system, unless it is Linux."""
    return None if sys.platform == "linux" else _NAMES.get(sys.platform, sys.platform)


def obstacle(tier: str) -> str | None:
    """Why the tier can't work on this system, if that is known without trying it."""
    system = foreign_system()
    if system is None or (tier == "none" and system != "Windows"):
        return None
    return f"it needs Linux, and this is {system}"


def require_unix() -> None:
    """Before importing the pools, which need Unix's descriptors, forks and limits."""
    if foreign_system() == "Windows":
        raise SandboxError(f"The sandbox needs Linux, so no code was run. {advice()}")


def advice(tiers: tuple[str, ...] = TIERS) -> str:
    """How to get one of these tiers here."""
    if system := foreign_system():
        return _ADVICE.get(system, "Run math_gym in a Linux virtual machine.")
    kernel = os.uname()
    if _GVISOR_BUILD_DATE in kernel.version or "gvisor" in kernel.release:
        return _ADVICE["gVisor"]
    return " ".join(HOW_TO_GET[tier] for tier in tiers)


def remedy(isolation: str) -> str:
    """What to do when that setting has failed."""
    return advice() if isolation == "none" else f"{advice()} {_OPT_OUT}"
