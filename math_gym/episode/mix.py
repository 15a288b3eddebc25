"""`Mix`: the tasks of several sources in one environment."""

import dataclasses
import hashlib
import itertools
import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Real
from typing import Any

import gymnasium as gym
import numpy as np

from math_gym.episode.benchmark import Benchmark
from math_gym.episode.registry import env_id
from math_gym.episode.settings import FIELDS, Settings
from math_gym.episode.source import Source, declare
from math_gym.episode.splits import GENERATED, GENERATED_TEST, Choice, Split, Walk
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet, TasksOnDemand

_FOR_GENERATED = ("level", "family")


@dataclass(frozen=True, kw_only=True)
class Mix(Benchmark):
    """Draws tasks from several sources by weight. Each task keeps its source's tools and grader.

    A task's id is `label/id`. The other keywords of `gym.make` apply to every source that doesn't give its own.

    Args:
        sources: For each label, a dict with the `name` of an environment, a `weight` (1 by default) and any keywords
            of `gym.make`. A source's share of the episodes is its share of the weights, whatever its size.
    """

    sources: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.sources, Mapping) or not self.sources:
            example = "{'mine': {'name': 'Custom', 'data': 'train.jsonl', 'weight': 3}}"
            raise ValueError(f"Mix needs sources=, a dict such as {example}, not {self.sources!r:.60}.")
        for label, source in self.sources.items():
            if not isinstance(label, str) or not label or "/" in label:
                raise ValueError(f"A source's label is text with no '/', not {label!r}.")
            if not isinstance(source, Mapping) or not isinstance(source.get("name"), str):
                raise ValueError(f"Source {label!r} must be a dict with an environment's 'name', not {source!r:.60}.")
            weight = source.get("weight", 1)
            if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 < float(weight) < math.inf:
                raise ValueError(f"Source {label!r}: weight must be a positive number, not {weight!r}.")

    def load(self, split: str) -> Iterable[Task]:
        raise TypeError("A Mix has no tasks of its own. Make it with gym.make, which opens its sources.")


def open_mix(mix: Mix, settings: Settings) -> tuple[Mix, list[Source], "MixedSplit"]:
    """Returns the mixture again as JSON data that can be recorded, its sources, and their tasks together."""
    shared = {name: getattr(settings, name) for name in FIELDS if name != "task_ids"}
    sources, recorded = [], {}
    for label, given in mix.sources.items():
        own = {name: value for name, value in given.items() if name not in ("name", "weight")}
        with _naming(label):
            sources.append(source := _open(label, given["name"], shared, own))
        values = source.settings.record() | source.keywords()
        weight = {"weight": float(given["weight"])} if "weight" in given else {}
        kept = {name: values[name] for name in own if name not in ("executor", "isolation")}
        recorded[label] = {"name": source.env_id, **weight, **kept}
    for name in _FOR_GENERATED:
        if shared[name] is not None and all(getattr(source.settings, name) is None for source in sources):
            raise ValueError(f"{name}= is for generated tasks, and no source has them.")
    weights = {label: float(given.get("weight", 1)) for label, given in mix.sources.items()}
    split = MixedSplit(mix := Mix(sources=recorded), settings.split, {s.label: s.split for s in sources}, weights)
    return mix, sources, split if settings.task_ids is None else split.only(settings.task_ids)


def _open(label: str, name: str, shared: Mapping[str, Any], own: Mapping[str, Any]) -> Source:
    entry_point = gym.spec(env_id(name)).kwargs["benchmark"]
    if own.get("split", shared["split"]) not in (GENERATED, GENERATED_TEST):
        shared = {**shared, **dict.fromkeys(_FOR_GENERATED)}
    if entry_point == f"{Mix.__module__}:Mix":
        raise ValueError("A Mix can't be a source. List its sources in this one.")
    settings = Settings.of({**shared, **own})
    return Source.open(entry_point, declare(entry_point, settings.benchmark_options), settings, label)


@contextmanager
def _naming(label: str) -> Iterator[None]:
    try:
        yield
    except (DataError, TypeError, ValueError) as error:
        raise (DataError if isinstance(error, DataError) else ValueError)(f"Source {label!r}: {error}") from error


def of_source(keywords: Mapping[str, Any], label: str) -> Mapping[str, Any]:
    """Of a mixture's keywords, those that hold for one source. Any other environment's are returned as they are."""
    if "sources" not in keywords:
        return keywords
    merged = {**keywords, **keywords["sources"].get(label, {})}
    return {key: value for key, value in merged.items() if key not in ("sources", "name", "weight")}


def labelled(label: str, task: Task) -> Task:
    return dataclasses.replace(task, id=f"{label}/{task.id}", metadata={**task.metadata, "source": label})


class MixedSplit(Split):
    """It is endless if any part is. If not, its tasks are those of each part in turn."""

    def __init__(self, mix: Mix, name: str, parts: Mapping[str, Split], weights: Mapping[str, float]) -> None:
        super().__init__(mix, name)
        self._mix = mix
        self.parts, self.weights = dict(parts), {label: weights[label] for label in parts}
        finite = {label: part.tasks for label, part in parts.items() if part.tasks is not None}
        self.tasks = _Chained(finite) if len(finite) == len(parts) else None

    @property
    def is_weighted(self) -> bool:
        """Whether any source was given a weight."""
        return any("weight" in source for source in self._mix.sources.values())

    @property
    def fingerprint(self) -> str:
        each = {label: part.fingerprint for label, part in self.parts.items()}
        return hashlib.sha256(repr(sorted(each.items())).encode()).hexdigest()[:16]

    def is_stale(self) -> bool:
        return any(part.is_stale() for part in self.parts.values())

    def labels(self) -> list[str]:
        return [f"{label}/{each}" for label, part in self.parts.items() for each in part.labels()]

    def as_stored(self, labels: Collection[str] | None) -> "MixedSplit":
        parts = {
            label: part.as_stored(None if labels is None else [each.removeprefix(f"{label}/") for each in labels])
            for label, part in self.parts.items()
        }
        return MixedSplit(self._mix, self.name, parts, self.weights)

    def _own_walk(self, rng: np.random.Generator) -> Walk:
        return _ByWeight(self, rng)

    def only(self, task_ids: Sequence[str]) -> "MixedSplit":
        chosen: dict[str, list[str]] = {label: [] for label in self.parts}
        for task_id in task_ids:
            label, _, own_id = task_id.partition("/")
            if label not in chosen:
                raise ValueError(f"task_ids holds {task_id!r}, but an id starts with one of {list(chosen)} and '/'.")
            chosen[label].append(own_id)
        parts = {}
        for label in filter(chosen.get, chosen):
            with _naming(label):
                parts[label] = self.parts[label].only(chosen[label])
        return MixedSplit(self._mix, self.name, parts, self.weights)

    def locate(self, choice: Choice) -> tuple[str, Task]:
        """The chosen task's label, and the task as its own source has it."""
        key, value = self._checked(choice)
        if key == "index":
            label, index = self.tasks.place(value) if isinstance(self.tasks, _Chained) else self._interleaved(value)
            return label, self.parts[label].pick({"index": index})
        label, _, own_id = value.partition("/")
        if label not in self.parts or (task := self.parts[label].find(own_id)) is None:
            raise self._no_task(value)
        return label, task

    def find(self, task_id: str) -> Task | None:
        label, _, own_id = task_id.partition("/")
        task = self.parts[label].find(own_id) if label in self.parts else None
        return task and labelled(label, task)

    def _at(self, index: int) -> Task:
        return labelled(*self.locate({"index": index}))

    def _interleaved(self, index: int) -> tuple[str, int]:
        """Task k of a part is due at (k + 1/2) / weight. A finite part drops out at its end, so no task repeats."""
        labels = list(self.parts)
        weights = [Fraction(self.weights[label]) for label in labels]
        sizes = [index + 1 if (tasks := self.parts[label].tasks) is None else len(tasks) for label in labels]

        def rank(part: int, k: int) -> int:
            due = [(k + Fraction(1, 2)) * weight / weights[part] - Fraction(1, 2) for weight in weights]
            # Of two that are due together, the earlier part's comes first.
            earlier = (math.floor(each) + 1 if other < part else math.ceil(each) for other, each in enumerate(due))
            return sum(map(min, earlier, sizes))

        for part, size in enumerate(sizes):
            k = bisect_left(range(size), index, key=lambda k: rank(part, k))
            if k < size and rank(part, k) == index:
                return labels[part], k
        raise AssertionError(f"No part has the index {index}.")


class _Chained(TasksOnDemand):
    def __init__(self, parts: Mapping[str, TaskSet]) -> None:
        self._parts = dict(parts)
        self._starts = [0, *itertools.accumulate(map(len, parts.values()))]
        self.fingerprint = None

    def __len__(self) -> int:
        return self._starts[-1]

    def _at(self, position: int) -> Task:
        label, own_index = self.place(position)
        return labelled(label, self._parts[label][own_index])

    def place(self, position: int) -> tuple[str, int]:
        part = bisect_right(self._starts, position) - 1
        return list(self._parts)[part], position - self._starts[part]

    def find(self, task_id: str) -> Task | None:
        label, _, own_id = task_id.partition("/")
        task = self._parts[label].find(own_id) if label in self._parts else None
        return task and labelled(label, task)


class _ByWeight(Walk):
    def __init__(self, split: MixedSplit, rng: np.random.Generator) -> None:
        self._parts, self._rng = split.parts, rng
        self._bounds = list(itertools.accumulate(split.weights.values()))
        self._walks = {
            label: part.walk(np.random.default_rng(rng.integers(2**63))) for label, part in split.parts.items()
        }

    def next(self) -> Choice:
        label = list(self._walks)[bisect_left(self._bounds, self._rng.random() * self._bounds[-1])]
        choice = self._walks[label].next()
        return {"task_id": f"{label}/{choice.get('task_id') or self._parts[label].pick(choice).id}"}
