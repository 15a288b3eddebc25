"""The system calls that `os` lacks."""

import ctypes
import functools
import os
import struct
import sys
from typing import NamedTuple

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
PR_SET_NAME = 15
PR_SET_SECCOMP = 22
PR_CAPBSET_DROP = 24
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38


class Architecture(NamedTuple):
    audit_id: int
    syscalls: dict[str, int]


# name: (x86-64, aarch64)
_SYSCALLS = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "chroot": (161, 51),
    "clone": (56, 220),
    "clone3": (435, 435),
    "fsopen": (430, 430),
    "fspick": (433, 433),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mount": (165, 40),
    "mount_setattr": (442, 442),
    "move_mount": (429, 429),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "open_tree": (428, 428),
    "perf_event_open": (298, 241),
    "pidfd_getfd": (438, 438),
    "pivot_root": (155, 41),
    "prlimit64": (302, 261),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "request_key": (249, 218),
    "semget": (64, 190),
    "setns": (308, 268),
    "shmget": (29, 194),
    "socket": (41, 198),
    "syslog": (103, 116),
    "umount2": (166, 39),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
}
ARCHITECTURES = {
    "x86_64": Architecture(0xC000003E, {name: numbers[0] for name, numbers in _SYSCALLS.items()}),
    "aarch64": Architecture(0xC00000B7, {name: numbers[1] for name, numbers in _SYSCALLS.items()}),
}


def architecture() -> Architecture:
    machine = os.uname().machine
    if sys.platform != "linux" or machine not in ARCHITECTURES or sys.maxsize < 1 << 32:
        raise OSError(f"it needs 64-bit Linux on x86-64 or aarch64, and this is {sys.platform} on {machine}")
    return ARCHITECTURES[machine]


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(label: str, function: str, *arguments: int | str | bytes | None) -> None:
    converted = [
        ctypes.c_long(value) if isinstance(value, int) else os.fsencode(value) if isinstance(value, str) else value
        for value in arguments
    ]
    if getattr(_libc(), function)(*converted) == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{label}: {os.strerror(number)}")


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
    _call("pivot_root", "syscall", architecture().syscalls["pivot_root"], ".", ".")
    detach(".")
    os.chdir("/")


def empty_bounding_set() -> None:
    with open("/proc/sys/kernel/cap_last_cap", "rb") as last:
        for capability in range(int(last.read()) + 1):
            prctl(PR_CAPBSET_DROP, capability)


def clear_capabilities() -> None:
    version_3 = 0x20080522
    _call("capset", "capset", struct.pack("Ii", version_3, 0), bytes(24))


def name_process(name: str) -> None:
    """What `ps` shows and `pkill` matches."""
    if sys.platform == "linux":
        prctl(PR_SET_NAME, name.encode())
