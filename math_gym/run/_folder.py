"""A run's hold on its folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from math_gym import records
from math_gym.errors import MathGymError
from math_gym.records import Episode


class RunWriter:
    def __init__(self, folder: Path, description: Mapping[str, Any]) -> None:
        self._folder, self._lock, self._end = folder, records.lock(folder), 0
        episodes = folder / records.EPISODES_FILE
        if episodes.exists() and episodes.stat().st_size:
            raise MathGymError(f"{folder} already holds a run. Choose another folder, or remove this one.")
        records.begin(folder, description)

    def append(self, episode: Episode) -> None:
        self._end = records.append(self._folder, episode.line(), after=self._end)

    def close(self) -> None:
        self._lock.release()
