"""Stored submissions, scored again."""

import dataclasses
import itertools
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from math_gym._threads import run_all
from math_gym.episode.pool import Envs
from math_gym.episode.settings import Role, Settings, names_of
from math_gym.errors import JudgeWarning, MathGymError
from math_gym.run import records
from math_gym.run.records import Episode

_AT_ONCE = 32
_CHUNK = 1024


def next_folder(folder: Path) -> Path:
    names = (f"regraded-{number}" if number > 1 else "regraded" for number in itertools.count(1))
    return next(folder / name for name in names if not (folder / name / records.EPISODES_FILE).exists())


def regrade(folder: Path, out: Path, on_change: Callable[[Episode, Episode], None], given: dict[str, Any]) -> None:
    """Write the run again to `out`, whole or not at all. The `given` keywords of `gym.make` replace the run's."""
    description = records.read_description(folder)
    stored = description.get("settings", {})
    replaced = {*given, *names_of(Role.PLACE), "grader", "judge"}
    kept = {*names_of(Role.TASKS, Role.SCORE)} - replaced - {"level"}  # a task's id holds its level
    keywords = {key: stored[key] for key in kept if stored.get(key) is not None} | stored.get("keywords", {}) | given
    try:
        with warnings.catch_warnings(action="error", category=JudgeWarning):
            envs = {name: Envs(name, False, keywords) for name in description.get("fingerprints", {})}
    except JudgeWarning as warning:
        raise MathGymError(f"Nothing was regraded. {warning}") from None
    for name, each in envs.items():
        if each.sample.split.fingerprint != description["fingerprints"][name]:
            raise MathGymError(f"The data of {name} is not that of the run, so its answers can't be graded by it.")

    def again(episode: Episode) -> Episode:
        if not episode.answer:  # nothing was submitted
            return episode
        if episode.env not in envs:
            raise MathGymError(f"{folder} has an episode of {episode.env}, which its {records.RUN_FILE} does not name.")
        with envs[episode.env].at(episode.task_id, None, seed=episode.sample) as env:
            verdict = env.get_wrapper_attr("grade")(episode.answer)
            if episode.reference is not None:  # a benchmark with no fingerprint may have mended it
                episode = dataclasses.replace(episode, reference=env.get_wrapper_attr("task").reference)
        return dataclasses.replace(episode, reward=float(verdict.reward), status=verdict.status, reason=verdict.reason)

    def lines() -> Iterator[bytes]:
        episodes = (episode for episode, _ in records.read_episodes(folder))
        while chunk := list(itertools.islice(episodes, _CHUNK)):
            for old, new in zip(chunk, run_all(again, chunk, _AT_ONCE), strict=True):
                if (old.status, old.reward) != (new.status, new.reward):
                    on_change(old, new)
                yield new.line()

    if (out / records.EPISODES_FILE).exists():
        raise MathGymError(f"{out} already holds a run. Choose another folder.")
    settings = stored | {key: value for key, value in Settings.of(given).record().items() if key in replaced}
    settings["regraded_from"] = str(folder.absolute())
    with records.lock(out):
        records.describe(out, description | {"settings": settings})
        records.write_whole(out / records.EPISODES_FILE, lines())
