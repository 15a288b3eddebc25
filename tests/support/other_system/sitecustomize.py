"""A simulation of macOS or Windows, as `SIMULATED_SYSTEM` says, in each interpreter that has this folder on its path.

The project's own modules see that system's name, and lack the modules and functions that it lacks. The kernel, the
file system and the other libraries remain Linux's.
"""

import builtins
import os
import sys
import types

PLATFORM = os.environ["SIMULATED_SYSTEM"]
ROOT = os.path.abspath(os.path.join(__file__, "../../../.."))
OURS = tuple(os.path.join(ROOT, folder, "") for folder in ("math_gym", "envs", "wrappers"))

LINUX_ONLY = {
    "os": "sched_getaffinity sched_setaffinity O_PATH memfd_create pidfd_open setresuid setresgid eventfd pipe2",
    "resource": "prlimit RUSAGE_THREAD",
    "select": "epoll",
}
UNIX_ONLY = {
    "os": "fork register_at_fork uname getuid geteuid getegid setsid getsid killpg wait WNOHANG O_NONBLOCK O_NOFOLLOW "
    "set_blocking fchmod chown pread sysconf getloadavg nice",
    "signal": "SIGKILL SIGCHLD SIGPROF SIGALRM SIGHUP SIGPIPE SIGSTOP ITIMER_PROF setitimer alarm pthread_sigmask "
    "pthread_kill",
    "select": "poll POLLIN",
    "selectors": "DefaultSelector",  # it exists, but takes no pipe
    "socket": "AF_UNIX send_fds recv_fds",
    "mmap": "MADV_DONTNEED",
    "time": "clock_gettime pthread_getcpuclockid",
    "ctypes": "CDLL PyDLL",  # they exist, but can't open the running program
}
IS_WINDOWS = PLATFORM == "win32"
MISSING_MODULES = {"resource", "fcntl", "pwd", "grp", "termios", "pty"} if IS_WINDOWS else set()


class View(types.ModuleType):
    def __getattr__(self, attribute):
        name = self.__name__
        if (name, attribute) == ("sys", "platform"):
            return PLATFORM
        if attribute in f"{LINUX_ONLY.get(name, '')} {UNIX_ONLY.get(name, '') if IS_WINDOWS else ''}".split():
            raise AttributeError(f"{PLATFORM} has no {name}.{attribute}")
        return getattr(sys.modules[name], attribute)


def simulated_import(name, globals=None, locals=None, fromlist=(), level=0, real_import=builtins.__import__):
    if not level and ((globals or {}).get("__file__") or "").startswith(OURS):
        if name in MISSING_MODULES:
            raise ModuleNotFoundError(f"{PLATFORM} has no {name}")
        if name in ("sys", *LINUX_ONLY, *UNIX_ONLY):
            real_import(name)
            return View(name)
    return real_import(name, globals, locals, fromlist, level)


builtins.__import__ = simulated_import
