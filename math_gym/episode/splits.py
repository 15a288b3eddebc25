"""A split as an environment uses it: picking one task, and walking through them all."""

import operator
import os
import weakref
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from math_gym._forks import Lock, cached_property
from math_gym.episode import lineup
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS, Family, family_of, rebuild
from math_gym.task import Task, TaskSet, TasksOnDemand

GENERATED = "generated"
GENERATED_TEST = "generated_test"
_HELD_OUT_SEEDS = 10

Choice = Mapping[str, Any]
"""The options of `reset` that pick one task."""

_loaded: dict[tuple[Benchmark, str, str | None], TaskSet] = {}
_loading = Lock()
_known_ids: weakref.WeakKeyDictionary[TaskSet, set[str]] = weakref.WeakKeyDictionary()
"""So that a process's environments don't each look up the same `task_ids`."""


class Walk(ABC):
    """An endless, seeded order of tasks. It is a class, since a generator can't be pickled."""

    @abstractmethod
    def next(self) -> Choice: ...


class Guide(ABC):
    """Chooses a split's tasks in place of its own order."""

    @abstractmethod
    def choose(self, split: "Split", count: int, rng: np.random.Generator, begins_walk: bool) -> list[str]: ...


class Split(ABC):
    name: str
    tasks: TaskSet | None
    """None on the endless split."""
    listed_ids: Sequence[str] | None = None
    """The ids of `tasks`, where they are known without making the tasks."""
    guide: Guide | None = None
    """A curriculum puts its own here, so that it is also asked when something under it resets the environment."""

    @abstractmethod
    def _own_walk(self, rng: np.random.Generator) -> Walk: ...

    @abstractmethod
    def _at(self, index: int) -> Task: ...

    @abstractmethod
    def find(self, task_id: str) -> Task | None: ...

    def __init__(self, benchmark: Benchmark, name: str) -> None:
        self.benchmark = benchmark
        self.name = name

    @property
    def fingerprint(self) -> str | None:
        """A hash of the data that the tasks were read from."""
        return None if self.tasks is None else self.tasks.fingerprint

    def is_stale(self) -> bool:
        """Whether its files have changed since it was opened."""
        return self.tasks is not None and self.tasks.is_stale()

    def labels(self) -> list[str]:
        """The families that it serves, as `name-vN`."""
        return []

    def versions(self) -> list[Family[Any]]:
        """The version in force of each of the benchmark's families, those that `family=` leaves out included."""
        return []

    def as_stored(self, labels: Collection[str] | None) -> "Split":
        """The split as it was when these were its labels. None stands for a release that stored none."""
        return self

    def walk(self, rng: np.random.Generator) -> Walk:
        return _Guided(self, rng)

    def has(self, task_id: str) -> bool:
        return self.find(task_id) is not None

    def only(self, task_ids: Sequence[str]) -> "Split":
        """The finite split of these tasks, in this order."""
        return _Chosen(self, task_ids)

    def pick(self, choice: Choice) -> Task:
        key, value = self._checked(choice)
        if (task := self._at(value) if key == "index" else self.find(value)) is None:
            raise self._no_task(value)
        return task

    def _checked(self, choice: Choice) -> tuple[str, Any]:
        if set(choice) not in ({"task_id"}, {"index"}):
            raise ValueError(f"The options of reset are either 'task_id' or 'index', not {list(choice)}.")
        ((key, value),) = choice.items()
        if not isinstance(value, str | int | np.integer) or isinstance(value, bool):
            raise TypeError(
                f"{key!r} picks one task, so it can't be {value!r}. Only math_gym's vector env takes lists."
            )
        if key == "task_id":
            return key, str(value)
        index = operator.index(value)  # type: ignore[arg-type]
        if index < 0 or (self.tasks is not None and index >= len(self.tasks)):
            size = "is endless" if self.tasks is None else f"has {len(self.tasks)} tasks"
            raise ValueError(f"There is no index {index}: split {self.name!r} {size}, counted from 0.")
        return key, index

    def _no_task(self, task_id: str) -> ValueError:
        return ValueError(f"Split {self.name!r} has no task {task_id!r}. Its ids look like {self._at(0).id!r}.")


class _FiniteSplit(Split):
    tasks: TaskSet

    def __init__(self, benchmark: Benchmark, name: str, tasks: TaskSet) -> None:
        super().__init__(benchmark, name)
        if not tasks:
            raise ValueError(f"Split {name!r} of {type(benchmark).__name__} has no tasks.")
        self.tasks = tasks

    def _own_walk(self, rng: np.random.Generator) -> Walk:
        return _Shuffled(len(self.tasks), rng)

    def _at(self, index: int) -> Task:
        return self.tasks[index]

    def find(self, task_id: str) -> Task | None:
        return self.tasks.find(task_id)


class _Chosen(_FiniteSplit):
    """The tasks of another split that `task_ids=` names."""

    def __init__(self, whole: Split, task_ids: Sequence[str]) -> None:
        known = set() if whole.tasks is None else _known_ids.setdefault(whole.tasks, set())
        for task_id in task_ids:
            if task_id not in known and not whole.has(task_id):
                raise ValueError(f"task_ids holds an unknown id. {whole._no_task(task_id)}")
        known.update(task_ids)
        super().__init__(whole.benchmark, whole.name, _ById(whole, task_ids))
        self._whole, self.listed_ids = whole, task_ids

    @property
    def fingerprint(self) -> str | None:
        return self._whole.fingerprint

    def is_stale(self) -> bool:
        return self._whole.is_stale()

    def _no_task(self, task_id: str) -> ValueError:
        return ValueError(f"Task {task_id!r} is not among this environment's task_ids.")


class _ById(TasksOnDemand):
    def __init__(self, whole: Split, task_ids: Sequence[str]) -> None:
        self._whole, self._ids, self.fingerprint = whole, task_ids, None

    def __len__(self) -> int:
        return len(self._ids)

    def _at(self, position: int) -> Task:
        return self._whole.pick({"task_id": self._ids[position]})

    def find(self, task_id: str) -> Task | None:
        return self._whole.find(task_id) if task_id in self._members else None

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self._ids)


class _Guided(Walk):
    """The split's own order, until it has a guide."""

    def __init__(self, split: Split, rng: np.random.Generator) -> None:
        self._split, self._rng, self._own = split, rng, split._own_walk(rng)
        self._has_asked = False

    def next(self) -> Choice:
        if self._split.guide is None:
            return self._own.next()
        (task_id,) = self._split.guide.choose(self._split, 1, self._rng, begins_walk=not self._has_asked)
        self._has_asked = True
        return {"task_id": task_id}


class _Shuffled(Walk):
    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._order = rng.permutation(size)
        self._position = 0

    def next(self) -> Choice:
        if self._position == len(self._order):
            self._rng.shuffle(self._order)
            self._position = 0
        self._position += 1
        return {"index": int(self._order[self._position - 1])}


class _Generated(Sequence[Task]):
    """Tasks built on demand, taking the kinds (a family at a level) in turn."""

    def __init__(self, families: list[Family[Any]], levels: list[int], first_seed: int, seeds: int) -> None:
        self._kinds = [(family, level) for level in levels for family in families]
        self._first_seed = first_seed
        self._seeds = seeds

    def __len__(self) -> int:
        return len(self._kinds) * self._seeds

    def __getitem__(self, index: Any) -> Any:
        positions = range(len(self))[index]
        if isinstance(positions, range):
            return [self[position] for position in positions]
        seed, kind = divmod(positions, len(self._kinds))
        family, level = self._kinds[kind]
        return family.build(level, self._first_seed + seed)[0]


class _OfFamilies(Split):
    """What the two generated splits share."""

    def _serve(
        self, benchmark: Benchmark, family: tuple[Any, ...] | None, levels: list[int], usual: list[Family[Any]] | None
    ) -> None:
        self._family, self._usual = family, usual or lineup.newest(benchmark.families)
        self.served, self.levels = lineup.choose(benchmark.families, self._usual, family), levels

    def labels(self) -> list[str]:
        return list(map(lineup.label, self.served))

    def versions(self) -> list[Family[Any]]:
        names = {each.name for each in self.benchmark.families}
        return list({each.name: each for each in (*self._usual, *self.served) if each.name in names}.values())

    def as_stored(self, labels: Collection[str] | None) -> Split:
        usual = lineup.stored(self.benchmark.families, labels)
        return _GENERATED_SPLITS[self.name](self.benchmark, self._family, self.levels, usual)

    def find(self, task_id: str) -> Task | None:
        return rebuild((*self.served, *self.benchmark.families), task_id)


class _HeldOutSplit(_OfFamilies, _FiniteSplit):
    def __init__(
        self, benchmark: Benchmark, family: tuple[Any, ...] | None, levels: list[int], usual: list[Family[Any]] | None
    ) -> None:
        self._serve(benchmark, family, levels, usual)
        super().__init__(benchmark, GENERATED_TEST, TaskSet(_Generated(self.served, levels, 0, _HELD_OUT_SEEDS)))
        self.listed_ids = [
            each.task_id(level, seed) for seed in range(_HELD_OUT_SEEDS) for level in levels for each in self.served
        ]


class EndlessSplit(_OfFamilies):
    tasks = None

    def __init__(
        self, benchmark: Benchmark, family: tuple[Any, ...] | None, levels: list[int], usual: list[Family[Any]] | None
    ) -> None:
        self._serve(benchmark, family, levels, usual)
        super().__init__(benchmark, GENERATED)

    def _own_walk(self, rng: np.random.Generator) -> Walk:
        return _Drawn(self, rng)

    def _at(self, index: int) -> Task:
        task: Task = _Generated(self.served, self.levels, FIRST_TRAINING_SEED, index + 1)[index]
        return task

    def has(self, task_id: str) -> bool:
        return family_of((*self.served, *self.benchmark.families), task_id) is not None


_GENERATED_SPLITS = {GENERATED: EndlessSplit, GENERATED_TEST: _HeldOutSplit}


class _Drawn(Walk):
    def __init__(self, split: EndlessSplit, rng: np.random.Generator) -> None:
        self._split = split
        self._rng = rng

    def next(self) -> Choice:
        family = self._split.served[int(self._rng.integers(len(self._split.served)))]
        level = self._split.levels[int(self._rng.integers(len(self._split.levels)))]
        return {"task_id": family.task_id(level, int(self._rng.integers(FIRST_TRAINING_SEED, 2**63)))}


def split_names(benchmark: Benchmark | type[Benchmark]) -> tuple[str, ...]:
    return benchmark.splits + ((GENERATED, GENERATED_TEST) if benchmark.families else ())


def open_split(benchmark: Benchmark, name: str, level: tuple[int, ...] | None, family: tuple[Any, ...] | None) -> Split:
    if name not in split_names(benchmark):
        choices = ", ".join(split_names(benchmark))
        raise ValueError(f"{type(benchmark).__name__} has no split {name!r}. Choose from: {choices}.")
    if name in benchmark.splits:
        if level is not None or family is not None:
            raise ValueError(f"level= and family= are for generated tasks, not for split {name!r}.")
        return _FiniteSplit(benchmark, name, _load(benchmark, name))
    if level is not None and (not level or any(each not in LEVELS for each in level)):
        raise ValueError(f"level must be one or several of {list(LEVELS)}, not {level!r}.")
    return _GENERATED_SPLITS[name](benchmark, family, [each for each in LEVELS if each in (level or LEVELS)], None)


def _load(benchmark: Benchmark, name: str) -> TaskSet:
    """One copy for all the environments of a process."""
    key = (benchmark, name, os.environ.get("MATH_GYM_DATA"))
    with _loading:
        if key not in _loaded or _loaded[key].is_stale():
            tasks = benchmark.load(name)
            _loaded[key] = tasks if isinstance(tasks, TaskSet) else TaskSet(tasks)
        return _loaded[key]
