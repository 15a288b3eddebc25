"""A script for root: runs the command in its arguments as a user with no privileges.

The interpreter or the checkout may lie in a folder that only root can enter. In a mount namespace of the command's own,
such a folder is replaced by an open one that holds only them.
"""

import os
import sys
from pathlib import Path

from math_gym.sandbox.guest import linux

_USER = 54321


def _open_the_way_to(paths):
    sources = {path: os.open(path, os.O_PATH) for path in paths}
    for path in paths:
        closed = (folder for folder in reversed(path.parents) if folder.exists() and not folder.stat().st_mode & 0o001)
        if folder := next(closed, None):
            linux.mount("tmpfs", str(folder), "tmpfs", 0, "mode=755")
    for path, fd in sources.items():
        if not path.exists():
            path.mkdir(parents=True)
            linux.mount(f"/proc/self/fd/{fd}", str(path), None, linux.MS_BIND | linux.MS_REC)


if __name__ == "__main__":
    linux.unshare(linux.CLONE_NEWNS)
    linux.mount(None, "/", None, linux.MS_REC | linux.MS_PRIVATE)
    here = os.getcwd()
    _open_the_way_to(sorted({Path(path).resolve() for path in (sys.base_prefix, sys.prefix, here)}))
    os.chdir(here)
    os.setgroups([])
    os.setgid(_USER)
    os.setuid(_USER)
    os.execvp(sys.argv[1], sys.argv[1:])
