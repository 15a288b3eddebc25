"""The system calls that `os` lacks."""

import contextlib
import ctypes
import errno
import functools
import mmap
import os
import signal
import struct
import sys
from typing import NamedTuple

from . import syscalls

CLONE_NEWNS = 0x00020000
CLONE_NEWCGROUP = 0x02000000
CLONE_NEWUTS = 0x04000000
CLONE_NEWIPC = 0x08000000
CLONE_NEWUSER = 0x10000000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000

MS_RDONLY = 1
MS_NOSUID = 2
MS_NODEV = 4
MS_NOEXEC = 8
MS_BIND = 0x1000
MS_REC = 0x4000
MS_PRIVATE = 0x40000

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_KEEPCAPS = 8
PR_SET_NAME = 15
PR_SET_SECCOMP = 22
PR_CAPBSET_DROP = 24
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
PR_CAP_AMBIENT = 47


class Architecture(NamedTuple):
    audit_id: int
    syscalls: dict[str, int | None]


ARCHITECTURES = {
    "x86_64": Architecture(0xC000003E, {name: numbers[0] for name, numbers in syscalls.NUMBERS.items()}),
    "aarch64": Architecture(0xC00000B7, {name: numbers[1] for name, numbers in syscalls.NUMBERS.items()}),
}


@functools.cache
def architecture() -> Architecture:
    machine = os.uname().machine
    if sys.platform != "linux" or machine not in ARCHITECTURES or sys.maxsize < 1 << 32:
        raise OSError(f"it needs 64-bit Linux on x86-64 or aarch64, and this is {sys.platform} on {machine}")
    return ARCHITECTURES[machine]


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def prepare() -> None:
    """Look the functions up once, and not in every fork."""
    for function in ("syscall", "prctl", "capset", "mount", "umount2"):
        getattr(_libc(), function)
    for function in ("syscall", "fork"):
        getattr(_python_and_libc(), function)


def _call(label: str, function: str, *arguments: int | str | bytes | None) -> int:
    converted = [
        ctypes.c_long(value) if isinstance(value, int) else os.fsencode(value) if isinstance(value, str) else value
        for value in arguments
    ]
    result: int = getattr(_libc(), function)(*converted)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{label}: {os.strerror(number)}")
    return result


def syscall(name: str, *arguments: int | str | bytes | None) -> int:
    return _call(name, "syscall", architecture().syscalls[name], *arguments)


def landlock_abi() -> int:
    return syscall("landlock_create_ruleset", None, 0, 1)


def clone(flags: int) -> int:
    """`os.fork` into new namespaces. With `unshare` it would take a second fork to become their pid 1.

    It skips the fork handlers of libc and Python, which is safe only in a process with one thread.
    """
    python = _python_and_libc()
    arguments = (architecture().syscalls["clone"], flags | signal.SIGCHLD, 0, 0, 0, 0)
    pid: int = python.syscall(*(ctypes.c_long(value or 0) for value in arguments))
    if pid == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"creating namespaces: {os.strerror(number)}")
    return pid


def fork() -> int:
    """`os.fork` without Python's handlers, whose writes copy a hundred pages. Only for a process with one thread."""
    if sys.platform != "linux":
        return os.fork()
    pid: int = _python_and_libc().fork()
    if pid == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return pid


@functools.cache
def _python_and_libc() -> ctypes.PyDLL:
    return ctypes.PyDLL(None, use_errno=True)  # which keeps the GIL


def use_huge_pages() -> None:
    """Put this process's heap on 2 MB pages where the kernel will, which leaves a fork few page tables to copy."""
    huge, collapse = 2 << 20, 25
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as rows:
        mappings = [row.split() for row in rows]
    for span, permissions, _, _, _, *name in mappings:
        start, end = (int(address, 16) for address in span.split("-"))
        for page in (
            range(-(-start // huge) * huge, end - huge + 1, huge)
            if permissions == "rw-p" and name in ([], ["[heap]"])
            else ()
        ):
            resident = ctypes.create_string_buffer(huge // mmap.PAGESIZE)
            _call("mincore", "mincore", page, huge, resident)  # type: ignore[arg-type]
            if resident.raw.count(1) > len(resident) // 4:
                with contextlib.suppress(OSError):
                    _call("madvise", "madvise", page, huge, collapse)


def can_become(user: int) -> bool:
    """Whether this process is root, and may take that user and group id."""
    cap_setgid_and_setuid = 0b11000000

    def is_mapped(table: str) -> bool:
        with open(f"/proc/self/{table}", "rb") as rows:
            ranges = [[int(field) for field in row.split()] for row in rows]
        return any(first <= user < first + count for first, _, count in ranges)

    if os.geteuid() != 0 or not (is_mapped("uid_map") and is_mapped("gid_map")):
        return False
    with open("/proc/self/status", "rb") as status:
        effective = next(int(line.split()[1], 16) for line in status if line.startswith(b"CapEff:"))
    return effective & cap_setgid_and_setuid == cap_setgid_and_setuid


def prctl(option: int, first: int | bytes, second: int | bytes = 0) -> None:
    _call(f"prctl {option}", "prctl", option, first, second, 0, 0)


def unshare(flags: int) -> None:
    _call("unshare", "unshare", flags)


def mount(source: str | None, target: str, kind: str | None, flags: int, options: str | None = None) -> None:
    _call(f"mount {target}", "mount", source, target, kind, flags, options)


def make_read_only(target: str, *, recursive: bool) -> None:
    at_fdcwd, at_recursive = -100, 0x8000
    attributes = struct.pack("4Q", MS_RDONLY | MS_NOSUID | MS_NODEV, 0, 0, 0)
    number = architecture().syscalls["mount_setattr"]
    flags = at_recursive if recursive else 0
    _call(f"mount_setattr {target}", "syscall", number, at_fdcwd, target, flags, attributes, len(attributes))


def detach(target: str) -> None:
    mnt_detach = 2
    _call(f"umount {target}", "umount2", target, mnt_detach)


def switch_root(folder: str) -> None:
    """Make `folder` the root, and detach the old one."""
    os.chdir(folder)
    syscall("pivot_root", ".", ".")
    detach(".")
    os.chdir("/")


def empty_bounding_set() -> None:
    capability, drop = 0, _libc().prctl
    while drop(PR_CAPBSET_DROP, ctypes.c_long(capability)) == 0:
        capability += 1
    if (number := ctypes.get_errno()) != errno.EINVAL or not capability:  # EINVAL: there are no more
        raise OSError(number, f"dropping capabilities: {os.strerror(number)}")


def keep_only_capability(kept: int | None) -> None:
    """The one that is kept passes to the programs that this process runs."""
    version_3, ambient_raise = 0x20080522, 2
    bits = 0 if kept is None else 1 << kept
    _call("capset", "capset", struct.pack("Ii", version_3, 0), struct.pack("6I", bits, bits, bits, 0, 0, 0))
    if kept is not None:
        prctl(PR_CAP_AMBIENT, ambient_raise, kept)


def name_process(name: str) -> None:
    """What `ps` shows and `pkill` matches."""
    if sys.platform == "linux":
        prctl(PR_SET_NAME, name.encode())
