"""The run folder: `run.json`, and `episodes.jsonl` with a line appended as each episode ends."""

import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import math_gym
from math_gym.errors import MathGymError
from math_gym.task import Status

FORMAT = 1
RUN_FILE = "run.json"
EPISODES_FILE = "episodes.jsonl"
_PACKAGES = ("gymnasium", "math-verify", "mpmath", "numpy", "ray", "scipy", "sympy")

Message = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Episode:
    """One finished episode: a line of `episodes.jsonl`."""

    env: str
    task_id: str
    sample: int = 0
    policy: str
    reward: float
    status: Status
    reason: str
    answer: str
    messages: list[Message]


def check_unused(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise MathGymError(f"{folder} is a file, and a run needs a folder.")
    episodes = folder / EPISODES_FILE
    if episodes.exists() and episodes.stat().st_size:
        raise MathGymError(f"{folder} already holds a run. Choose another folder, or remove this one.")


class RunWriter:
    """Starts a run folder. One that already holds episodes is refused, never overwritten."""

    def __init__(self, folder: Path, description: Mapping[str, Any]) -> None:
        check_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
        started = datetime.now(UTC).isoformat(timespec="seconds")
        record = {"format": FORMAT, "started": started, **description, "versions": _versions()}
        (folder / RUN_FILE).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        self._episodes = (folder / EPISODES_FILE).open("ab")

    def append(self, episode: Episode) -> None:
        # ASCII JSON, since a model's text may hold lone surrogates, which UTF-8 can't.
        self._episodes.write(json.dumps(vars(episode)).encode() + b"\n")
        self._episodes.flush()

    def close(self) -> None:
        self._episodes.close()


def _versions() -> dict[str, str | None]:
    versions: dict[str, str | None] = {"math-gym": math_gym.__version__, "python": platform.python_version()}
    for package in _PACKAGES:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            versions[package] = None
    return versions
