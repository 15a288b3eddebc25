"""Ray for a user's own code, on the same terms as for the sandbox's actors."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_CACHE = "XDG_CACHE_HOME"


@contextlib.contextmanager
def ray_session() -> Iterator[None]:
    """Use the Ray that this process has, or join `RAY_ADDRESS`, or start one on loopback. Leaving undoes only that.

    Unlike `ray.init`, it reports no usage and asks no cloud metadata address.
    """
    from math_gym.sandbox.ray import _runtime

    user = object()
    with contextlib.ExitStack() as undo:
        undo.callback(_runtime.release, user)
        # A Ray of ours has a scratch home, and its workers would download the user's data and models again.
        with _runtime.lock, _runtime._variable(_CACHE, os.environ.get(_CACHE) or str(Path.home() / ".cache")):
            _runtime.acquire(user)
        yield
