"""The system calls that sandboxed code may not make, as a classic BPF program."""

import ctypes
import errno
import functools
import signal
import struct
from typing import NamedTuple

from . import linux, syscalls

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _AND, _RETURN = 0x20, 0x15, 0x35, 0x54, 0x06
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in `struct seccomp_data`
_MODE_FILTER = 2


class Rule(NamedTuple):
    """Refuse a system call: always, or by the low half of one argument. With the error 0 it seems to succeed."""

    syscall: str
    error: int = errno.EPERM
    argument: int = 0
    mask: int = 0xFFFFFFFF
    if_one_of: tuple[int, ...] = ()
    unless_one_of: tuple[int, ...] = ()


_NAMESPACES = ("unshare", "setns", "chroot", "pivot_root")
_MOUNTS = ("mount", "umount2", "mount_setattr", "move_mount", "open_tree", "fsopen", "fspick")
_OTHER_PROCESSES = ("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd")
_KERNEL = ("io_uring_setup", "bpf", "perf_event_open", "userfaultfd", "keyctl", "add_key", "request_key", "syslog")
_UNCOUNTED_MEMORY = ("memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open")
# Code that was woken whenever the supervisor looked at it would never be seen asleep.
_WATCHES = ("inotify_add_watch", "fanotify_init")
F_NOTIFY = 1026
"""The third kind of watch. It is a command of `fcntl`, for which each tier has its own rule."""
_NAMESPACE_FLAGS = (
    linux.CLONE_NEWNS
    | linux.CLONE_NEWCGROUP
    | linux.CLONE_NEWUTS
    | linux.CLONE_NEWIPC
    | linux.CLONE_NEWUSER
    | linux.CLONE_NEWPID
    | linux.CLONE_NEWNET
)

COMMON_RULES = (
    *(Rule(name) for name in (*_NAMESPACES, *_MOUNTS, *_OTHER_PROCESSES, *_KERNEL, *_UNCOUNTED_MEMORY, *_WATCHES)),
    Rule("clone", mask=_NAMESPACE_FLAGS, unless_one_of=(0,)),
    Rule("clone3", errno.ENOSYS),  # its flags are out of a filter's reach; libc falls back on `clone`
    Rule("prlimit64", unless_one_of=(0,)),  # the supervisor may have the same user id
    Rule("sched_yield", error=0),  # on a busy machine, a loop of these would wait for ever and be charged nothing
)
# The kernel forgets the CPU time of children whose parent ignores this signal. A filter can't tell that from setting a
# handler, which the programs of a workspace need.
RULES_BY_ROLE = {"job": (Rule("rt_sigaction", if_one_of=(signal.SIGCHLD,)),), "workspace": ()}


def prepare(rules: tuple[Rule, ...]) -> None:
    for of_role in RULES_BY_ROLE.values():
        assemble(rules + of_role)


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _verdict(rule: Rule) -> list[bytes]:
    refuse, allow = _instruction(_RETURN, _ERRNO | rule.error), _instruction(_RETURN, _ALLOW)
    values = rule.if_one_of or rule.unless_one_of
    if not values:
        return [refuse]
    load = _instruction(_LOAD, _FIRST_ARGUMENT + 8 * rule.argument), _instruction(_AND, rule.mask)
    tests = [_instruction(_IF_EQUAL, value, len(values) - index) for index, value in enumerate(values)]
    return [*load, *tests, *((allow, refuse) if rule.if_one_of else (refuse, allow))]


@functools.cache
def assemble(rules: tuple[Rule, ...]) -> bytes:
    """Each system call takes one rule at most."""
    architecture = linux.architecture()
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, architecture.audit_id, 1),
        _instruction(_RETURN, _KILL),
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_AT_LEAST, syscalls.FIRST_UNKNOWN, 0, 1),  # the x32 calls among them
        _instruction(_RETURN, _ERRNO | errno.ENOSYS),
    ]
    for rule in rules:
        if (number := architecture.syscalls[rule.syscall]) is not None:
            verdict = _verdict(rule)
            program += [_instruction(_IF_EQUAL, number, 0, len(verdict)), *verdict]
    return b"".join([*program, _instruction(_RETURN, _ALLOW)])


def install(rules: tuple[Rule, ...]) -> None:
    """Filter this process and its descendants for good."""
    program = assemble(rules)
    code = ctypes.create_string_buffer(program)
    linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
    linux.prctl(linux.PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(program) // 8, ctypes.addressof(code)))
