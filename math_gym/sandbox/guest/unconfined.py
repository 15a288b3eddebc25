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

    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        os.setsid()
        if sys.platform == "linux":
            linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="sandbox-", dir=settings.scratch))
        folders = Folders(f"{self.root}/app", f"{self.root}/tmp", f"{self.root}/bin")
        os.mkdir(folders.work)
        os.mkdir(folders.temporary)
        write_programs(folders.programs, programs)
        return folders

    def confine(self, settings: Settings) -> None:
        pass

    def pids(self) -> list[int]:
        return processes.descendants(os.getpid())

    def kill_all(self) -> None:
        processes.kill_descendants()

    def leave(self) -> None:
        if self.root:
            try:
                shutil.rmtree(self.root)
            except (OSError, RecursionError):
                self.empty(self.root)
                shutil.rmtree(self.root, ignore_errors=True)

    @staticmethod
    def empty(folder: str) -> None:
        """With the system's tools, which can go through locked folders and any depth."""
        for command in (["chmod", "-R", "u+rwx", folder], ["find", folder, "-mindepth", "1", "-delete"]):
            subprocess.run(command, check=False, stderr=subprocess.DEVNULL)
