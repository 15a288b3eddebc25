"""How the policy has done on each task of a finite split, and which tasks to draw next.

A draw either takes the next task of a shuffled pass through the whole split, or returns to a task whose rewards have
lately differed. Returns are weighed among the tasks that were played, so their share doesn't shrink as the split grows.
"""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Container, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from math_gym._forks import cached_property
from math_gym.episode.splits import Split

_MEMORY = 0.85
"""What is left of a task's record after one more episode of it, so about the last two groups count."""
_PRIOR = 0.25
"""Each record starts with this much of a success and of a failure, since most tasks are nearly always one of them."""
_SETTLED = 0.2
"""A task whose spread is no higher is left to the pass. Four equal rewards settle a new task."""
_MIXED = 0.35
"""A spread that no run of equal rewards reaches."""
_LEAST_PASS_SHARE = 0.15
_LARGEST_RESERVE = 32
_LARGEST_ROUND = 8192
_WEAR = 64
"""A task's weight is halved by this many episodes within one pass, which spreads the returns over many tasks."""

_UNIT = 2**20
"""Weights are integers, so that their sums are the same after a state is loaded."""
_CELL = np.dtype("<f2")
_MOST_EPISODES = 2048
_EPISODES, _MEAN, _MEAN_SQUARE, _PLAYED = _COLUMNS = range(4)


class TaskRecord:
    def __init__(self, split: Split) -> None:
        assert split.tasks is not None
        self._split, self._tasks = split, split.tasks
        # A task gets a row when it is first drawn or reported, so nothing here reads the whole split.
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}
        self._table = np.zeros((len(self._tasks), len(_COLUMNS)), _CELL)
        self._weights = _Weights(len(self._tasks))
        self._graded = self._mixed = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        """Let the next draw begin a pass."""
        self._order: NDArray[np.int64] | None = None
        self._order_seed, self._position = 0, len(self._tasks)
        self._has_begun = False

    def has(self, task_id: str) -> bool:
        return task_id in self._rows or self._tasks.find(task_id) is not None

    def draw(self, count: int, rng: np.random.Generator) -> list[str]:
        """No task is drawn twice until every task has been drawn."""
        size = len(self._tasks)
        return [each for start in range(0, count, size) for each in self._distinct(min(size, count - start), rng)]

    def add(self, groups: Mapping[str, Sequence[float]]) -> None:
        rows = np.array([self._row(task_id) for task_id in groups], np.int64)
        count, total, squares = np.array([(len(g), sum(g), sum(r * r for r in g)) for g in groups.values()]).T
        self._count(rows, -1)
        episodes, mean, mean_square, played = self._table[rows].astype(float).T
        kept = episodes * _MEMORY**count
        episodes = kept + count
        columns = episodes, (kept * mean + total) / episodes, (kept * mean_square + squares) / episodes, played + count
        self._table[rows] = np.minimum(np.array(columns).T, _MOST_EPISODES)
        self._count(rows, 1)
        self._weigh(rows)

    def state(self) -> dict[str, Any]:
        return {
            "size": len(self._tasks),
            "ids_hash": self._ids_hash,
            "pass": [self._order_seed, self._position] if self._has_begun else None,
            "ids": _pack(json.dumps(self._ids, separators=(",", ":")).encode()),
            "table": _pack(self._table[: len(self._ids)].T.tobytes()),
        }

    def fits(self, state: Mapping[str, Any]) -> bool:
        return (state.get("size"), state.get("ids_hash")) == (len(self._tasks), self._ids_hash)

    def restored(self, state: Mapping[str, Any]) -> Self:
        ids = json.loads(_unpack(state["ids"]))
        table = np.frombuffer(_unpack(state["table"]), _CELL).reshape(len(_COLUMNS), len(ids)).T
        record = type(self)(self._split)
        record._ids, record._rows = ids, dict(zip(ids, range(len(ids)), strict=True))
        if type(ids) is not list or set(map(type, ids)) - {str} or len(record._rows) != len(ids):
            raise ValueError("its ids are not distinct strings")
        if not ((table >= 0) & (table <= (_MOST_EPISODES, 1, 1, _MOST_EPISODES))).all():
            raise ValueError("a task's record is out of range")
        if state["pass"] is not None:
            seed, position = state["pass"]
            if type(seed) is not int or type(position) is not int or seed < 0 or not 0 <= position <= len(self._tasks):
                raise ValueError("its place in the pass is out of range")
            record._order_seed, record._position, record._has_begun = seed, position, True
        record._table[: len(ids)] = table
        record._count(rows := np.arange(len(ids)), 1)
        record._weigh(rows)
        return record

    @cached_property
    def _ids_hash(self) -> str:
        """A fingerprint leaves out the ids. Only some are read from a file, since a million would take too long."""
        size = len(self._tasks)
        ids = self._split.listed_ids or [self._id_at(position) for position in range(size - 1, -1, -(size // 64 + 1))]
        return hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:16]

    def _id_at(self, position: int) -> str:
        return self._tasks[position].id if self._split.listed_ids is None else self._split.listed_ids[position]

    def _distinct(self, count: int, rng: np.random.Generator) -> list[str]:
        # Where most tasks are mixed there is little to gain by returning, and more by seeing new ones.
        most_returns = 1 - max(_LEAST_PASS_SHARE, (self._mixed / max(self._graded, 1)) ** 2)
        # The pass has this weight too, so that a few mixed tasks can't take all the returns' share.
        reserve = _UNIT * min(math.sqrt(len(self._tasks)) / 4, _LARGEST_RESERVE)
        pass_seed, had_begun = self._order_seed, self._has_begun
        taken: dict[int, None] = {}
        hidden: list[int] = []
        try:
            while len(taken) < count:
                # Most batches take one round. The next makes up for repeats, and can't return to a task that is taken.
                if taken:
                    fresh = list(taken)[len(hidden) :]
                    self._weights.set(np.array(fresh), np.zeros(len(fresh), np.int64))
                    hidden += fresh
                total, wanted = self._weights.total, min(count - len(taken), _LARGEST_ROUND)
                if returns := rng.binomial(wanted, min(most_returns, total / (total + reserve))):
                    taken.update(dict.fromkeys(self._weights.find(rng.integers(total, size=returns)).tolist()))
                for _ in range(wanted - returns):
                    taken[self._next_in_pass(taken, rng)] = None
        finally:
            if had_begun and self._order_seed != pass_seed:
                self._table[: len(self._ids), _PLAYED] = 0
                self._weigh(np.arange(len(self._ids)))
            elif hidden:
                self._weigh(np.array(hidden))
        task_ids = [self._ids[row] for row in taken]
        rng.shuffle(task_ids)
        return task_ids

    def _next_in_pass(self, taken: Container[int], rng: np.random.Generator) -> int:
        size = len(self._tasks)
        for _ in range(2 * size):  # the end of this pass and all of the next
            if self._position == size:
                self._order, self._order_seed, self._position = None, int(rng.integers(2**53)), 0
                self._has_begun = True
            if self._order is None:
                self._order = np.random.default_rng(self._order_seed).permutation(size)
            self._position += 1
            if (row := self._row(self._id_at(int(self._order[self._position - 1])))) not in taken:
                return row
        raise ValueError(f"Split {self._split.name!r} gives several tasks the same id, such as {self._ids[row]!r}.")

    def _row(self, task_id: str) -> int:
        row = self._rows.setdefault(task_id, len(self._ids))
        if row == len(self._ids):
            self._ids.append(task_id)
        return row

    def _count(self, rows: NDArray[np.int64], sign: int) -> None:
        table = self._table[rows]
        self._graded += sign * int(np.count_nonzero(table[:, _EPISODES]))
        self._mixed += sign * int(np.count_nonzero(_spread(table) > _MIXED))

    def _weigh(self, rows: NDArray[np.int64]) -> None:
        table = self._table[rows]
        promise = np.maximum(_spread(table) - _SETTLED, 0) / (1 - _SETTLED) * (table[:, _EPISODES] > 0)
        self._weights.set(rows, (_UNIT * promise / (1 + table[:, _PLAYED].astype(float) / _WEAR)).astype(np.int64))


def _spread(table: NDArray[Any]) -> NDArray[np.float64]:
    """The expected variance of each task's rewards, scaled so that a fair coin has 1. A new task has a third."""
    episodes, mean, mean_square, _ = table.astype(float).T
    evidence = episodes + 2 * _PRIOR
    mean, mean_square = (episodes * mean + _PRIOR) / evidence, (episodes * mean_square + _PRIOR) / evidence
    spread: NDArray[np.float64] = 4 * (mean_square - mean * mean) * evidence / (evidence + 1)
    return spread


class _Weights:
    """Integers in blocks, each with its sum, so that a weighted draw reads few of them."""

    def __init__(self, size: int) -> None:
        self._width = math.isqrt(size) // 8 + 1  # a batch reads all the sums once, and a block for each draw
        self._sums = np.zeros(size // self._width + 1, np.int64)
        self._each = np.zeros(len(self._sums) * self._width, np.int64)
        self.total = 0

    def set(self, rows: NDArray[np.int64], weights: NDArray[np.int64]) -> None:
        """The rows are distinct."""
        changes = weights - self._each[rows]
        self._each[rows] = weights
        np.add.at(self._sums, rows // self._width, changes)
        self.total += int(changes.sum())

    def find(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows that cover these points, when the weights are laid end to end."""
        ends = self._sums.cumsum()
        blocks = ends.searchsorted(points, "right")
        within = points - ends[blocks] + self._sums[blocks]
        passed = self._each.reshape(-1, self._width)[blocks].cumsum(axis=1) <= within[:, None]
        rows: NDArray[np.int64] = blocks * self._width + passed.sum(axis=1)
        return rows


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _unpack(text: str) -> bytes:
    try:
        return zlib.decompress(base64.b64decode(text))
    except zlib.error as error:
        raise ValueError(str(error)) from error
