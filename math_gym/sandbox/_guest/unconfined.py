"""The tier `none`: a separate process with limits and a folder of its own. Files and the network are in reach."""

import os
import shutil
import sys
import tempfile
from collections.abc import Mapping

from . import linux, processes
from .filesystem import write_programs
from .protocol import Settings
from .tier import Folders, Tier


class Unconfined(Tier):
    _root: str | None = None

    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        os.setsid()
        if sys.platform == "linux":
            linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
        self._root = os.path.realpath(tempfile.mkdtemp(prefix="sandbox-"))
        folders = Folders(f"{self._root}/app", f"{self._root}/tmp", f"{self._root}/bin")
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
        if self._root is not None:
            shutil.rmtree(self._root, ignore_errors=True)
