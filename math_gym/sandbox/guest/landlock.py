"""The tier `landlock`, for machines without user namespaces: Landlock hides the files, and seccomp does the rest."""

import errno
import os
import resource
import signal
import socket
import stat
import struct
import time
from collections.abc import Mapping

from . import linux, processes, seccomp
from .protocol import MAX_FILES, MAX_FOLDER_DEPTH, MAX_PROCESSES, Settings
from .seccomp import Rule
from .shared_disk import SharedDisk, Space
from .tier import Folders
from .unconfined import Unconfined

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE, _IOCTL_DEVICE = 1 << 6 | 1 << 11, 1 << 14, 1 << 15
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEVICE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_RIGHTS_BY_ABI = {1: (1 << 13) - 1, 2: (1 << 14) - 1, 3: (1 << 15) - 1, 4: (1 << 15) - 1, 5: (1 << 16) - 1}
_FIRST_ABI_WITH_TRUNCATE, _FIRST_ABI_WITH_SCOPES = 3, 6
_ALL_SCOPES = 3
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")

_FIRST_SPARE_ID = 1 << 30
_CAP_DAC_OVERRIDE = 1
_TASK_HEADROOM = 4096
_FULL_DISK_SECONDS = 3.0

_TERMINAL_AND_PIPE_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_F_SETOWN, _F_SETSIG, _F_SETOWN_EX, _F_SETLEASE = 8, 10, 15, 1024
# Landlock doesn't govern a file's metadata. Changes to it succeed and do nothing, so that `cp -p` and `touch` work.
_METADATA = (
    *("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat", "file_setattr"),
    *("utime", "utimes", "futimesat", "utimensat", "setxattr", "lsetxattr", "fsetxattr", "setxattrat"),
    *("removexattr", "lremovexattr", "fremovexattr", "removexattrat"),
)
_SHARED_WITH_THE_HOST = (
    *("shmat", "shmctl", "msgsnd", "msgrcv", "msgctl", "semop", "semtimedop", "semctl", "mq_unlink"),
    *("setpriority", "ioprio_set", "process_madvise"),
    *("migrate_pages", "move_pages", "open_by_handle_at"),
)
_SCHEDULING = ("sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr")
_RULES = (
    *seccomp.COMMON_RULES,
    Rule("socket"),
    # A datagram pair could send to any Unix socket of the host's.
    Rule("socketpair", argument=1, mask=0xF, unless_one_of=(socket.SOCK_STREAM, socket.SOCK_SEQPACKET)),
    *(Rule(name, error=0) for name in _METADATA),
    *(Rule(name) for name in _SHARED_WITH_THE_HOST),
    *(Rule(name, unless_one_of=(0,)) for name in _SCHEDULING),
    Rule("ioctl", errno.ENOTTY, argument=1, unless_one_of=_TERMINAL_AND_PIPE_IOCTLS),
    Rule("fcntl", argument=1, if_one_of=(_F_SETOWN, _F_SETSIG, _F_SETOWN_EX, _F_SETLEASE, seccomp.F_NOTIFY)),
    Rule("fallocate", errno.EOPNOTSUPP),  # it would fill the disk between two checks
    Rule("prctl", if_one_of=(linux.PR_SET_DUMPABLE,)),  # that would hide its open files from the supervisor
)
_TRUNCATE_UNWRITTEN = {"mask": os.O_ACCMODE | os.O_TRUNC, "if_one_of": (os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)}
_RULES_BEFORE_TRUNCATE = (
    Rule("truncate"),
    Rule("open", argument=1, **_TRUNCATE_UNWRITTEN),  # type: ignore[arg-type]
    Rule("openat", argument=2, **_TRUNCATE_UNWRITTEN),  # type: ignore[arg-type]
    Rule("openat2", errno.ENOSYS),
)


class Landlock(Unconfined):
    """The supervisor stays outside the ruleset, and inherits every orphan."""

    trusts_code = False
    _held = Space(0, 0)
    """What the sandbox held when the shared disk last had room to spare."""
    _full_since: float | None = None

    @staticmethod
    def prepare() -> None:
        seccomp.prepare(_RULES)

    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        processes.require_memory_sizes()
        self._abi = min(linux.landlock_abi(), settings.highest_landlock_abi)
        if not os.path.exists(f"/proc/self/task/{os.getpid()}/children"):
            raise OSError("/proc doesn't list a process's children, so a sandbox's processes can't be found")
        folders = self._folders = super().enter(settings, programs)
        # The process limit counts by user and doesn't bind root, so each of root's sandboxes gets a user of its own.
        user = _FIRST_SPARE_ID + os.getpid()
        self._user = user if linux.can_become(user) else None
        if self._user is not None:
            os.chmod(self.root, 0o711)
            for folder in (folders.work, folders.temporary):
                os.chmod(folder, 0o700)
                os.chown(folder, user, user)
        return folders

    def confine(self, settings: Settings) -> None:
        processes.offer_to_the_oom_killer()
        ruleset = self._ruleset(settings)
        largest_file = SharedDisk(self.root).size // 4  # so that a runaway log doesn't fill it even between two checks
        tasks = MAX_PROCESSES if self._user is not None else processes.tasks_on_this_machine() + _TASK_HEADROOM
        needs_a_way_in = self._user is not None and not all(map(_anyone_can_reach, (*settings.readable, self.root)))
        if self._user is not None:
            linux.prctl(linux.PR_SET_KEEPCAPS, 1)
            os.setgroups([])
            os.setresgid(self._user, self._user, self._user)
            os.setresuid(self._user, self._user, self._user)
        # An interpreter under root's home is reached by overriding permissions. Landlock still decides what opens.
        linux.keep_only_capability(_CAP_DAC_OVERRIDE if needs_a_way_in else None)
        linux.prctl(linux.PR_SET_DUMPABLE, 1)
        linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)
        processes.lower_limit(resource.RLIMIT_NPROC, tasks)
        if largest_file:
            processes.lower_limit(resource.RLIMIT_FSIZE, largest_file)
        linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
        linux.syscall("landlock_restrict_self", ruleset, 0)
        os.close(ruleset)
        for_older_kernels = _RULES_BEFORE_TRUNCATE if self._abi < _FIRST_ABI_WITH_TRUNCATE else ()
        seccomp.install(_RULES + seccomp.RULES_BY_ROLE[settings.role] + for_older_kernels)
        # Tried, since some kernels claim the scope without having it.
        self.restricts_code = processes.can_signal(os.getppid())

    def restrict_code(self) -> None:
        """Before Linux 6.12, code could signal any process of the user's. It may signal only itself and its group."""
        if self.restricts_code:
            own = (os.getpid(),)
            others = ("tkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")
            rules = Rule("kill", unless_one_of=(0, *own)), Rule("tgkill", unless_one_of=own), *map(Rule, others)
            seccomp.install(rules)

    def exceeded_limit(self, settings: Settings, pids: list[int]) -> str | None:
        if sum(map(processes.thread_count, pids)) > MAX_PROCESSES:
            return "processes"
        used = self._disk_used(pids)
        if used is None or used.size > settings.disk_bytes:
            return "disk emptied"
        disk = SharedDisk(self.root)
        if not disk.is_low:
            self._held = used
        elif used.exceeds(Space(self._held.size + disk.share.size, self._held.files + disk.share.files)):
            return "disk low"
        # Processes can hold files that no check sees. Once they are gone, a disk that stays full is not their doing.
        self._full_since = (self._full_since or time.monotonic()) if disk.is_full and pids else None
        stays_full = self._full_since is not None and time.monotonic() - self._full_since > _FULL_DISK_SECONDS
        return "disk full" if stays_full and settings.role == "workspace" else None

    def recover_from(self, limit: str) -> None:
        """There is no quota, so a full disk has to be emptied, or the next check would find it full again."""
        if limit in ("disk emptied", "disk low"):
            self._held = Space(0, 0)
            for folder in (self._folders.work, self._folders.temporary):
                self.empty(folder)

    def _disk_used(self, pids: list[int]) -> Space | None:
        """None if there is too much to count. Each name costs by its depth, and no load is reported meanwhile."""
        used = sum(processes.deleted_file_bytes(pid) for pid in pids)
        count, folders = 0, [(self._folders.work, 0), (self._folders.temporary, 0)]
        while folders:
            folder, depth = folders.pop()
            if depth > MAX_FOLDER_DEPTH:
                return None
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        status = entry.stat(follow_symlinks=False)
                        count += 1
                        if stat.S_ISDIR(status.st_mode):
                            folders.append((entry.path, depth + 1))
                        else:
                            used += status.st_blocks * 512
                        if count > MAX_FILES:
                            return None
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # locked, or too deep to name: it could hold anything
                return None
        return Space(used, count)

    def _ruleset(self, settings: Settings) -> int:
        handled = _RIGHTS_BY_ABI[min(self._abi, max(_RIGHTS_BY_ABI))]
        fields = (handled, 0, _ALL_SCOPES) if self._abi >= _FIRST_ABI_WITH_SCOPES else (handled,)
        attributes = struct.pack(f"{len(fields)}Q", *fields)
        ruleset = linux.syscall("landlock_create_ruleset", attributes, len(attributes), 0)
        hidden = {path for path, is_shown in settings.view.items() if not is_shown}
        readable = settings.view.keys() - hidden

        def allow(path: str, rights: int) -> None:
            fd = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            mode = os.fstat(fd).st_mode
            if not stat.S_ISLNK(mode):  # what it leads to is judged on its own
                rights &= handled if stat.S_ISDIR(mode) else handled & _OF_FILES
                linux.syscall("landlock_add_rule", ruleset, 1, struct.pack("=Qi", rights, fd), 0)
            os.close(fd)

        def allow_reading(path: str) -> None:
            """There are no rules that deny, so a folder with a hidden one inside is allowed entry by entry."""
            if not any(each.startswith(path + "/") for each in hidden):
                return allow(path, _READ)
            allow(path, _READ_DIR)
            for name in os.listdir(path):
                if (entry := f"{path}/{name}") not in hidden:
                    allow_reading(entry)

        for path in (*filter(os.path.exists, readable), self._folders.programs):
            allow_reading(path)
        for device in filter(os.path.exists, _DEVICES):
            allow(device, _READ_FILE | _WRITE_FILE | _TRUNCATE)
        for folder in (self._folders.work, self._folders.temporary):
            allow(folder, ~_MAKE_DEVICES)
        allow("/proc", _READ_DIR)  # the agent finds a command's processes by their numbers
        return ruleset


def _anyone_can_reach(path: str) -> bool:
    real = os.path.realpath(path)
    if os.path.exists(real) and not os.stat(real).st_mode & (stat.S_IROTH | stat.S_IXOTH):
        return False
    for way in (os.path.abspath(path), real):
        while (way := os.path.dirname(way)) != "/":
            if not os.stat(way).st_mode & stat.S_IXOTH:
                return False
    return True
