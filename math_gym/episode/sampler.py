"""Chooses the tasks to train on, by how the policy has done."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any, Unpack

import gymnasium as gym
import numpy as np

from math_gym._forks import Lock
from math_gym.episode import lineup
from math_gym.episode.core import core_of
from math_gym.episode.level_record import LevelRecord
from math_gym.episode.mix import MixedSplit
from math_gym.episode.registry import env_id
from math_gym.episode.settings import Keywords, check_count
from math_gym.episode.splits import EndlessSplit, Split
from math_gym.episode.task_record import TaskRecord

_FORMAT = 2
"""Format 1 is a `Curriculum`'s record of levels alone."""

_PLAIN_NUMBERS = frozenset((float, int, bool))

Record = TaskRecord | LevelRecord


class Sampler:
    """Draws task ids for training, and favours tasks that the policy solves some of the time.

    A GRPO group that is all right or all wrong teaches nothing. On a finite split the sampler returns to tasks whose
    rewards differed, and keeps passing through the rest. On generated tasks it steers the family and the level. The
    sources of a `Mix` keep their weights, and each is steered by itself. Threads may share a sampler.

    Args:
        name: The environment, such as `"Custom"` or `"Mix"`.
        seed: The same seed and the same updates give the same draws. With None, they differ in every run.
        **keywords: Keywords of `gym.make`, such as `data`, `split`, `sources` and `task_ids`.
    """

    def __init__(self, name: str, *, seed: int | None = 0, **keywords: Unpack[Keywords]) -> None:
        if seed is not None and (isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0):
            raise ValueError(f"seed must be None or an integer that is not negative, not {seed!r}.")
        self._name = name
        self._keywords: dict[str, Any] = dict(keywords)
        """For adapters, which make the environments that play these tasks."""
        with core_of(gym.make(env_id(name), disable_env_checker=True, **self._keywords), "Sampler") as env:
            self._open(env.split, seed)

    def sample(self, n: int) -> list[str]:
        """Return the ids of the next `n` tasks. One is repeated only if its source has too few.

        Args:
            n: How many tasks to draw. For GRPO, this is the number of groups.
        """
        check_count("n", int(n) if isinstance(n, np.integer) else n)
        with self._lock:
            return self._draw(int(n), self._rng)

    def update(self, task_ids: Iterable[str], rewards: Iterable[Any]) -> None:
        """Tell the sampler how the policy did. Results may come late, in any order, and for tasks that it didn't draw.

        Args:
            task_ids: The tasks that were played. An id may be repeated, as it is in a flat batch of groups.
            rewards: For each id, a reward from 0 to 1 or a group's list of them, in a list, an array or a tensor. None
                or NaN stands for an `ungraded` episode, which is left out.

        Raises:
            ValueError: An id or a reward is not valid, or their numbers differ. Nothing is recorded then.
        """
        ids, entries = _listed("task_ids", task_ids), _listed("rewards", rewards)
        if len(ids) != len(entries):
            raise ValueError(
                f"There are {len(ids)} task_ids and {len(entries)} rewards. Give each id one reward, or a list of them."
            )
        with self._lock:
            groups: dict[str, dict[str, list[float]]] = {}
            for given, entry in zip(ids, entries, strict=True):
                task_id = _read_id(given)
                if not self._has(task_id):
                    raise ValueError(f"task_ids holds {task_id!r:.80}, which is not among this sampler's tasks.")
                if group := _read_group(task_id, entry):
                    prefix, own_id = self._divide(task_id)
                    groups.setdefault(prefix, {}).setdefault(own_id, []).extend(group)
            for prefix, own_groups in groups.items():
                self._records[prefix].add(own_groups)

    def state_dict(self) -> dict[str, Any]:
        """Return the policy's recent results and the place in the stream of draws, as JSON data for a checkpoint."""
        with self._lock:
            random = self._rng.bit_generator.state
            numbers = random["state"]["state"], random["state"]["inc"], random["has_uint32"], random["uinteger"]
            return {
                "format": _FORMAT,
                "random": [f"{number:x}" for number in numbers],  # text, since many JSON readers round large integers
                "sources": {
                    prefix: {
                        "fingerprint": part.fingerprint,
                        **lineup.to_state(part.versions()),
                        **self._records[prefix].state(),
                    }
                    for prefix, part in self._parts.items()
                },
            }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on from a checkpoint, with the draws that would have followed it, and its families and their versions.

        Args:
            state: What `state_dict` returned, for the same tasks. A `Mix` may have other weights. A `Curriculum`'s
                state loads too.

        Raises:
            ValueError: The state is damaged, or is of other data. The sampler is then left as it was.
        """
        self._load(state, "sampler")

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=Lock())

    def _open(self, split: Split, seed: int | None) -> None:
        self._parts, weights = {"": split}, [1.0]
        """Each source's split, under the start of its ids."""
        if isinstance(split, MixedSplit):
            self._parts = {f"{label}/": part for label, part in split.parts.items()}
            weights = [split.weights[label] for label in split.parts]
        self._bounds = np.cumsum(weights)[:-1] / sum(weights)
        self._records = {prefix: _new_record(part) for prefix, part in self._parts.items()}
        self._rng = np.random.default_rng(seed)
        self._lock = Lock()

    @property
    def _generated(self) -> LevelRecord | None:
        """The only record, if the tasks are one endless split."""
        record = self._records.get("")
        return record if isinstance(record, LevelRecord) else None

    def _draw(self, n: int, rng: np.random.Generator) -> list[str]:
        # Evenly spaced points, so that each source's count is within one of its share.
        points = (np.arange(n) + rng.random()) / n
        counts = np.bincount(self._bounds.searchsorted(points, "right"), minlength=len(self._records))
        task_ids = [
            prefix + task_id
            for (prefix, record), count in zip(self._records.items(), counts.tolist(), strict=True)
            if count
            for task_id in record.draw(count, rng)
        ]
        if len(self._records) > 1:
            rng.shuffle(task_ids)
        return task_ids

    def _divide(self, task_id: str) -> tuple[str, str]:
        length = 0 if "" in self._records else task_id.find("/") + 1
        return task_id[:length], task_id[length:]

    def _has(self, task_id: str) -> bool:
        prefix, own_id = self._divide(task_id)
        return prefix in self._records and self._records[prefix].has(own_id)

    def _load(self, state: Mapping[str, Any], owner: str) -> None:
        if not isinstance(state, Mapping) or state.get("format") not in (1, _FORMAT):
            raise ValueError(f"This is not a {owner}'s state of format 1 or {_FORMAT}.")
        try:
            if not (fault := self._other_sources(state)):
                sources = {"": state} if state["format"] == 1 else state["sources"]
                parts = {
                    prefix: part.as_stored(lineup.from_state(sources[prefix])) for prefix, part in self._parts.items()
                }
                records = {prefix: _new_record(part) for prefix, part in parts.items()}
                fault = None if state["format"] == 1 else self._other_tasks(sources, records)
            if not fault:
                records = {prefix: record.restored(sources[prefix]) for prefix, record in records.items()}
                rng = self._rng if state["format"] == 1 else _read_rng(state["random"])
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise ValueError(f"The {owner}'s state is damaged: {error!r}.") from error
        if fault:
            raise ValueError(f"The {owner}'s state is of other data: {fault}.")
        with self._lock:
            self._parts, self._records, self._rng = parts, records, rng

    def _other_sources(self, state: Mapping[str, Any]) -> str | None:
        if state["format"] == 1:
            return None if self._generated else "it holds the levels of one generated split"
        if set(state["sources"]) != set(self._parts):
            theirs, ours = ([prefix[:-1] for prefix in each if prefix] for each in (state["sources"], self._parts))
            return f"it has the sources {theirs or 'of no Mix'}, and not {ours or 'those of one environment'}"
        return None

    def _other_tasks(self, sources: Mapping[str, Any], records: Mapping[str, Record]) -> str | None:
        for prefix, part in self._parts.items():
            if sources[prefix]["fingerprint"] != part.fingerprint or not records[prefix].fits(sources[prefix]):
                return f"the tasks of source {prefix[:-1]!r} differ" if prefix else "the tasks differ"
        return None


def _new_record(split: Split) -> Record:
    return LevelRecord(split) if isinstance(split, EndlessSplit) else TaskRecord(split)


def _read_rng(texts: Iterable[str]) -> np.random.Generator:
    state, increment, has_spare, spare = (int(text, 16) for text in texts)
    bits = np.random.PCG64(0)
    bits.state = {
        "bit_generator": "PCG64",
        "state": {"state": state, "inc": increment},
        "has_uint32": has_spare,
        "uinteger": spare,
    }
    return np.random.Generator(bits)


def _plain(given: Any) -> Any:
    """An array, a tensor or one of their scalars as Python's own values."""
    return given.tolist() if hasattr(given, "tolist") else given


def _as_list(given: Any) -> list[Any] | None:
    """None unless it holds items in an order."""
    given = _plain(given)
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | Set) else None


def _listed(name: str, given: Any) -> list[Any]:
    if (items := _as_list(given)) is None:
        raise TypeError(f"{name} must be a list with an entry for each task, not {given!r:.60}.")
    return items


def _read_id(given: Any) -> str:
    task_id = _plain(given)
    if isinstance(task_id, bool) or not isinstance(task_id, str | int):
        raise ValueError(f"task_ids holds {given!r:.60}, which is not a task's id.")
    return str(task_id)


def _read_group(task_id: str, entry: Any) -> list[float]:
    """The rewards of the episodes that were graded."""
    if type(entry) is list and _PLAIN_NUMBERS.issuperset(map(type, entry)) and all(0 <= each <= 1 for each in entry):
        return entry  # the usual case, which the loop below would take several times as long over
    items, group = _as_list(entry), []
    for given in [entry] if items is None else items:
        reward = given if type(given) is float else _plain(given)
        if reward is None or (isinstance(reward, float) and math.isnan(reward)):
            continue
        if not isinstance(reward, float | int | Real) or not 0 <= float(reward) <= 1:
            raise ValueError(
                f"Task {task_id!r} was given the reward {given!r:.60}. A reward is a number from 0 to 1, "
                "or None for an episode that was not graded."
            )
        group.append(float(reward))
    return group
