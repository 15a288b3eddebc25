"""The root that the namespace tier shows: an allow-list of read-only binds, and one small writable disk."""

import os
import stat
from collections.abc import Callable, Mapping

from . import linux
from .protocol import MAX_FILES, Settings
from .tier import Folders

USER_ID = 1000
FOLDERS = Folders(work="/app", temporary="/tmp", programs="/sandbox/bin")

_STAGE = "/tmp"  # the new root is built over it, in the sandbox's own mount namespace
_SAFE = linux.MS_NOSUID | linux.MS_NODEV
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_DEVICE_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}
_MADE_UP_FILES = {
    "/etc/passwd": f"user:x:{USER_ID}:{USER_ID}::{FOLDERS.work}:/bin/bash\n",
    "/etc/group": f"user:x:{USER_ID}:\n",
}


def build_root(settings: Settings, programs: Mapping[str, str]) -> None:
    # Opened first, because the stage hides whatever lies under it.
    paths = [path for path, is_shown in settings.view.items() if is_shown and os.access(path, os.F_OK)]
    sources = {path: os.open(path, os.O_PATH) for path in (*paths, *_DEVICES)}

    linux.mount(None, "/", None, linux.MS_REC | linux.MS_PRIVATE)
    linux.mount("tmpfs", _STAGE, "tmpfs", _SAFE, "size=1m,mode=755")
    _mount_disk(settings)
    for device in _DEVICES:
        _bind(sources[device], device)
    covers = []
    for path, is_shown in settings.view.items():
        if path in sources:
            _bind(sources[path], path)
            linux.make_read_only(_STAGE + path, recursive=True)
        elif not is_shown and os.path.isdir(_STAGE + path):
            linux.mount("tmpfs", _STAGE + path, "tmpfs", _SAFE, "size=64k,mode=755")
            covers.append(path)
    for path, target in (_DEVICE_LINKS | settings.links).items():
        _create(_STAGE + path, os.symlink, target)
    for path, text in _MADE_UP_FILES.items():
        _write(_STAGE + path, text, 0o644)
    write_programs(_STAGE + FOLDERS.programs, programs)
    os.mkdir(f"{_STAGE}/proc")
    # The kernel allows a new /proc only while the old one is in view.
    linux.mount("proc", f"{_STAGE}/proc", "proc", _SAFE | linux.MS_NOEXEC | linux.MS_RDONLY)
    for fd in sources.values():
        os.close(fd)
    linux.switch_root(_STAGE)
    for path in (*covers, "/"):
        linux.make_read_only(path, recursive=False)


def write_programs(folder: str, programs: Mapping[str, str]) -> None:
    for name, text in programs.items():
        _write(f"{folder}/{name}", text, 0o755)


def _mount_disk(settings: Settings) -> None:
    """One tmpfs behind every writable folder, so that they share a quota."""
    disk = f"{_STAGE}/disk"
    os.mkdir(disk)
    linux.mount("tmpfs", disk, "tmpfs", _SAFE, f"size={settings.disk_bytes},nr_inodes={MAX_FILES},mode=755")
    for index, folder in enumerate((FOLDERS.work, FOLDERS.temporary, "/dev/shm")):
        part = f"{disk}/{index}"
        os.mkdir(part)
        os.chown(part, USER_ID, USER_ID)
        _create(_STAGE + folder, os.mkdir)
        linux.mount(part, _STAGE + folder, None, linux.MS_BIND)
    linux.detach(disk)
    os.rmdir(disk)


def _bind(source: int, path: str) -> None:
    if stat.S_ISDIR(os.fstat(source).st_mode):
        _create(_STAGE + path, os.mkdir)
    else:
        _create(_STAGE + path, os.mknod)
    linux.mount(f"/proc/self/fd/{source}", _STAGE + path, None, linux.MS_BIND | linux.MS_REC)


def _write(path: str, text: str, mode: int) -> None:
    _create(path.rpartition("/")[0], os.mkdir)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
        file.write(os.fsencode(text))


def _create(path: str, make: Callable[..., None], *arguments: str) -> None:
    """With its folders, unless it exists. `os.makedirs` takes several times as long."""
    try:
        make(*arguments, path)
    except FileExistsError:
        pass
    except FileNotFoundError:
        _create(path.rpartition("/")[0], os.mkdir)
        make(*arguments, path)
