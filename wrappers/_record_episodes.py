"""Writes a run folder from any training loop."""

import dataclasses
import os
import time
import weakref
from collections import Counter
from pathlib import Path
from typing import Any

import gymnasium as gym

from math_gym._forks import Lock
from math_gym.episode.core import core_of
from math_gym.episode.driver import Step
from math_gym.episode.generated import family_path
from math_gym.episode.messages import Message, assistant_message
from math_gym.run import records
from math_gym.run._rollout import finished_episode, reply_notes
from math_gym.run.records import Episode


class RecordEpisodes(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Saves each finished episode to a run folder, which `math-gym report` can show.

    Environments with the same tasks may share a folder, from any number of threads and processes, and a later training
    run adds to it. A task's episodes are numbered as its samples. One that a `reset` interrupts is not recorded.

    Args:
        env: A math_gym environment, whose observations are text or chat messages.
        folder: The run folder. It is made if it doesn't exist.
        policy: The name that the episodes are recorded under.
    """

    def __init__(self, env: gym.Env[Any, Any], folder: str | os.PathLike[str], policy: str = "policy") -> None:
        gym.utils.RecordConstructorArgs.__init__(self, folder=folder, policy=policy)
        gym.Wrapper.__init__(self, env)
        self._core = core = core_of(env, "RecordEpisodes")
        self._folder, self._policy = Path(folder).absolute(), policy
        self._messages: list[Message] = []
        self._reward = self._started = 0.0
        self._log: _Log | None = None
        own = [path for path in map(family_path, core.settings.family or ()) if ":" in path]
        settings = {
            "recorded": True,
            "names": [core.env_id],
            "split": core.split.name,
            "family": own or None,
            "keywords": dataclasses.asdict(core.declared),
        }
        fingerprints = {core.env_id: core.split.fingerprint}
        with records.lock(self._folder):
            records.begin(self._folder, {"settings": settings, "fingerprints": fingerprints})

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self._started = time.monotonic()
        observation, info = self.env.reset(seed=seed, options=options)
        self._messages, self._reward = _as_messages(observation), 0.0
        return observation, info

    def step(self, action: Any) -> Step:
        observation, reward, terminated, truncated, info = self.env.step(action)
        core = self._core
        if core.interruption is None:
            reply = assistant_message(action, turn=len(self._messages)) | reply_notes.get(core, {})
            self._messages += [reply, *_as_messages(observation)]
        elif core.interruption.cut_off:
            self._messages.append(core.interruption.cut_off)
        self._reward += float(reward)
        if terminated or truncated:
            seconds = time.monotonic() - self._started
            episode = finished_episode(core, core.env_id, self._policy, self._reward, info, self._messages, seconds)
            with _writing:
                self._log = _logs.setdefault(self._folder, _Log(self._folder))
                self._log.append(episode)
        return observation, reward, terminated, truncated, info

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_log": None}


def _as_messages(observation: object) -> list[Message]:
    if isinstance(observation, str):
        return [{"role": "user", "content": observation}]
    if isinstance(observation, list):
        return list(observation)
    raise TypeError("RecordEpisodes records text, so it must go inside any wrapper that turns text into numbers.")


class _Log:
    """One process's view of a folder. It reads what the others have added, so that no sample's number repeats."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._end = 0
        self._samples: Counter[tuple[str, str]] = Counter()

    def append(self, episode: Episode) -> None:
        with records.lock(self._folder):
            if (self._folder / records.EPISODES_FILE).stat().st_size < self._end:  # it was started afresh
                self._end, self._samples = 0, Counter()
            for other, self._end in records.read_episodes(self._folder, self._end):  # noqa: B020
                self._samples[other.policy, other.task_id] += 1
            key = episode.policy, episode.task_id
            line = dataclasses.replace(episode, sample=self._samples[key]).line()
            self._end = records.append(self._folder, line, after=self._end)
            self._samples[key] += 1


_logs: weakref.WeakValueDictionary[Path, _Log] = weakref.WeakValueDictionary()
_writing = Lock()
