"""Ray for a user's own code, on the same terms as for the sandbox's actors."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from math_gym.errors import MathGymError
from math_gym.sandbox._hosts import foreign_system

_CACHE = "XDG_CACHE_HOME"


@contextlib.contextmanager
def ray_session() -> Iterator[None]:
    """Connect to Ray for the length of a `with` block, in place of `ray.init`.

    It uses the Ray that this process already has, or else joins `RAY_ADDRESS`, or else starts one on loopback. At the
    end of the block it undoes only what it did. Unlike `ray.init`, it reports no usage and asks no cloud metadata
    address.
    """
    if foreign_system() == "Windows":
        raise MathGymError("ray_session doesn't work on Windows. Call ray.init yourself, or use WSL 2.")
    from math_gym.sandbox.ray import _runtime

    user = object()
    with contextlib.ExitStack() as undo:
        undo.callback(_runtime.release, user)
        # A Ray of ours has a scratch home, and its workers would download the user's data and models again.
        with _runtime.lock, _runtime._variable(_CACHE, os.environ.get(_CACHE) or str(Path.home() / ".cache")):
            _runtime.acquire(user)
        yield
