"""A run's hold on its folder: one writer at a time, and what is left to play."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import filelock

from math_gym.errors import MathGymError
from math_gym.run import records
from math_gym.run.records import Episode
from math_gym.task import Status


class RunFolder:
    """Starts a run, or resumes one with the same settings. `on_kept` is given each episode that it already holds."""

    def __init__(
        self, folder: Path, description: Mapping[str, Any], free: Collection[str], on_kept: Callable[[Episode], None]
    ) -> None:
        self._folder = folder
        self._lock = records.lock(folder)
        self._end = 0
        # A bit for each sample, so that resuming a long run takes little memory.
        self._played: defaultdict[tuple[str, str], defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        try:
            self._lock.acquire(timeout=0)
        except filelock.Timeout:
            raise MathGymError(f"Another run is writing to {folder}. Wait for it, or use another folder.") from None
        try:
            records.begin(folder, description, free)
            self._resume(on_kept)
        except BaseException:
            self.close()
            raise

    def played(self, env: str, policy: str) -> Mapping[str, int]:
        """For each task's id, a bit for each of its samples that the folder held at the start."""
        return self._played[env, policy]

    def append(self, episode: Episode) -> None:
        try:
            self._end = records.append(self._folder, episode.line(), after=self._end)
        except OSError as error:
            raise MathGymError(
                f"An episode can't be written to {self._folder}: {error.strerror}. Those before it are safe."
            ) from error

    def close(self) -> None:
        self._lock.release()

    def _resume(self, on_kept: Callable[[Episode], None]) -> None:
        has_ungraded = False
        for episode, end in records.read_episodes(self._folder):
            self._end = end
            if episode.status is Status.UNGRADED:
                has_ungraded = True
            else:
                self._played[episode.env, episode.policy][episode.task_id] |= 1 << episode.sample
                on_kept(episode)
        if has_ungraded:  # they are played again, and each sample is recorded once
            path = self._folder / records.EPISODES_FILE
            episodes = (episode for episode, _ in records.read_episodes(self._folder))
            records.write_whole(path, (each.line() for each in episodes if each.status is not Status.UNGRADED))
            self._end = path.stat().st_size
        self._end = records.append(self._folder, b"", after=self._end)  # removes a torn line
