"""Generated tasks. A family makes each task from its id, so the same id gives the same task in every release."""

import hashlib
import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from math_gym.task import Task

LEVELS = range(1, 6)
FIRST_TRAINING_SEED = 100_000
"""Smaller seeds give held-out tasks."""

_MAX_DRAWS = 1000
TASK_ID = re.compile(r"([a-z][a-z0-9_]*)-v([1-9][0-9]{0,5})-([1-5])-(0|[1-9][0-9]{0,29})")

Item = TypeVar("Item")
Parameters = TypeVar("Parameters")


class Rng:
    """A random stream that depends on SHA-256 alone, so that no NumPy or Python release can change it."""

    def __init__(self, seed: str) -> None:
        self._seed = seed.encode()
        self._blocks = 0
        self._pool = 0
        self._pool_bits = 0

    def integer(self, low: int, high: int) -> int:
        """Uniform from `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"There is no integer from {low} to {high}.")
        span = high - low
        while (offset := self._bits(span.bit_length())) > span:
            pass
        return low + offset

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        """`count` of the items, in random order, none taken twice."""
        pool = list(items)
        for position in range(count):
            other = self.integer(position, len(pool) - 1)
            pool[position], pool[other] = pool[other], pool[position]
        return pool[:count]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        pool = list(items)
        return self.sample(pool, len(pool))

    def _bits(self, count: int) -> int:
        while self._pool_bits < count:
            block = hashlib.sha256(self._seed + self._blocks.to_bytes(8, "big")).digest()
            self._pool |= int.from_bytes(block, "big") << self._pool_bits
            self._pool_bits += 256
            self._blocks += 1
        bits = self._pool & ((1 << count) - 1)
        self._pool >>= count
        self._pool_bits -= count
        return bits


@dataclass(frozen=True)
class Solution:
    """The answer to a generated task, as `Family.solve` returns it.

    Args:
        reference: The answer, as text that earns 1 when it is submitted.
        metadata: Anything else that the benchmark's grader needs, as JSON data. It is added to the task's metadata.
    """

    reference: str
    metadata: Mapping[str, Any] = field(default_factory=dict)


class Family(ABC, Generic[Parameters]):
    """The base class of task generators. A subclass sets `name`, and writes `draw`, `solve` and `state`.

    Pass the subclass to `gym.make` as `family=`, or list an instance in a benchmark's `families`. A task's id must
    always give the same task, so don't edit a family that is in use: add a class with the next `version` beside it.
    """

    name: ClassVar[str]
    """The start of its tasks' ids, in small letters, digits and `_`."""
    version: ClassVar[int] = 1
    """The second part of its tasks' ids."""

    @abstractmethod
    def draw(self, rng: Rng, level: int) -> Parameters | None:
        """Choose the numbers that define one problem, or return None to be called again.

        Keep it cheap, since a held-out task takes about ten times as many draws as a training task.

        Args:
            rng: The only source of randomness to use. It has `integer(low, high)`, which includes both ends,
                `choice(items)`, `sample(items, count)` and `shuffled(items)`.
            level: The difficulty, from 1 to 5.
        """

    @abstractmethod
    def solve(self, parameters: Parameters) -> Solution | None:
        """Return the exact answer, or None to reject these parameters and draw again.

        Args:
            parameters: What `draw` returned.
        """

    @abstractmethod
    def state(self, parameters: Parameters, rng: Rng) -> str:
        """Return the text of the problem. If the answer is one of the numbers in it, the draw is rejected.

        Args:
            parameters: What `draw` returned.
            rng: Randomness for varying the wording. It must not change the mathematics.
        """

    def size(self, parameters: Parameters) -> int:
        """Measure the work in a problem, such as its number of terms. Tests check that it rises with the level.

        Args:
            parameters: What `draw` returned.
        """
        return len(self.key(parameters))

    def key(self, parameters: Parameters) -> str:
        """Return the text whose hash decides whether a problem is held out. By default it is `repr(parameters)`.

        It must be the same in every process.

        Args:
            parameters: What `draw` returned.
        """
        return repr(parameters)

    def task_id(self, level: int, seed: int) -> str:
        """Return the id of one of this family's tasks.

        Args:
            level: The difficulty, from 1 to 5.
            seed: The task's number. Those below 100,000 are held out from training.
        """
        return f"{self.name}-v{self.version}-{level}-{seed}"

    def build(self, level: int, seed: int) -> tuple[Task, Parameters]:
        """Make one task, and return it with the parameters that it was made from.

        Args:
            level: The difficulty, from 1 to 5.
            seed: The task's number. Those below 100,000 are held out from training.
        """
        task_id = self.task_id(level, seed)
        rng = Rng(task_id)
        for _ in range(_MAX_DRAWS):
            parameters = self.draw(rng, level)
            if parameters is None or self._held_out(parameters) != (seed < FIRST_TRAINING_SEED):
                continue
            solution = self.solve(parameters)
            if solution is None:
                continue
            if not (isinstance(solution, Solution) and isinstance(solution.reference, str)):
                raise TypeError(f"{type(self).__name__}.solve must return Solution(text), not {solution!r:.60}.")
            problem = self.state(parameters, rng)
            if not isinstance(problem, str):
                raise TypeError(f"{type(self).__name__}.state must return the problem's text, not {problem!r:.60}.")
            if solution.reference.removeprefix("-") in re.findall(r"[0-9]+", problem):
                continue  # copying a number from the statement must earn nothing
            metadata = {**solution.metadata, "family": self.name, "level": level}
            return Task(task_id, problem, solution.reference, metadata), parameters
        raise RuntimeError(f"{task_id}: the family rejected {_MAX_DRAWS} draws in a row.")

    def _held_out(self, parameters: Parameters) -> bool:
        digest = hashlib.sha256(f"{self.name}:{self.key(parameters)}".encode()).digest()
        return int.from_bytes(digest, "big") % 10 == 0


def family_of(families: Iterable[Family[Any]], task_id: str) -> Family[Any] | None:
    """The family that can build the task with this id, if there is one."""
    match = TASK_ID.fullmatch(task_id)
    return match and next((each for each in families if (each.name, each.version) == (match[1], int(match[2]))), None)


def rebuild(families: Iterable[Family[Any]], task_id: str) -> Task | None:
    """The task with this id, or None if it belongs to none of the families."""
    family = family_of(families, task_id)
    return None if family is None else family.build(*map(int, task_id.split("-")[2:]))[0]


def family_and_level(task_id: str) -> tuple[str, int]:
    family, _, level, _ = task_id.split("-")
    return family, int(level)


def as_family(given: object) -> Family[Any]:
    """A user's family, from an instance, a class or `"module:Class"`."""
    try:
        found = pkgutil.resolve_name(given) if isinstance(given, str) else given
    except (ImportError, AttributeError) as error:
        raise ValueError(f"The family {given!r} can't be imported: {error}.") from error
    family = found() if isinstance(found, type) and issubclass(found, Family) else found
    if not isinstance(family, Family):
        raise ValueError(f"A family is a name or a math_gym.Family, not {given!r}.")
    if not TASK_ID.fullmatch(f"{getattr(family, 'name', '')}-v{family.version}-1-0"):
        raise ValueError(f"{type(family).__name__} needs a `name` of small letters, digits and `_`, and a `version`.")
    return family


def family_path(given: object) -> str:
    """What `family=` takes, as text that can be recorded."""
    kind = given if isinstance(given, type) else type(given)
    return given if isinstance(given, str) else f"{kind.__module__}:{kind.__qualname__}"
