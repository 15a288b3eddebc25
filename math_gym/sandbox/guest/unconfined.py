"""The tier `none`: a separate process with limits and a folder of its own. Files and the network are in reach."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping

from . import linux, processes
from .filesystem import write_programs
from .protocol import Settings
from .tier import Folders, Tier


class Unconfined(Tier):
    root = ""
    trusts_code = True
    """Whether processes may be followed by a mark, which code can shed, where the kernel offers nothing better."""
    _mark: int | None = None

    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        os.setsid()
        if sys.platform == "linux":
            self._follow_processes()
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="sandbox-", dir=settings.scratch))
        folders = Folders(f"{self.root}/app", f"{self.root}/tmp", f"{self.root}/bin")
        os.mkdir(folders.work)
        os.mkdir(folders.temporary)
        write_programs(folders.programs, programs)
        return folders

    def confine(self, settings: Settings) -> None:
        pass

    def pids(self) -> list[int]:
        return processes.descendants(os.getpid()) if self._mark is None else processes.marked(self._mark)

    def kill_all(self) -> None:
        if self._mark is None:
            processes.kill_descendants()
        else:
            processes.kill_marked(self._mark)

    def leave(self) -> None:
        if self.root:
            try:
                shutil.rmtree(self.root)
            except (OSError, RecursionError):
                self.empty(self.root)
                shutil.rmtree(self.root, ignore_errors=True)

    def _follow_processes(self) -> None:
        """gVisor may neither hand orphans to a subreaper nor list a process's children."""
        try:
            linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
            os.stat(f"/proc/self/task/{os.getpid()}/children")
        except OSError:
            if not self.trusts_code:
                raise
            self._mark = processes.mark_descendants()

    @staticmethod
    def empty(folder: str) -> None:
        """With the system's tools, which can go through locked folders and any depth."""
        for command in (["chmod", "-R", "u+rwx", folder], ["find", folder, "-mindepth", "1", "-delete"]):
            subprocess.run(command, check=False, stderr=subprocess.DEVNULL)
