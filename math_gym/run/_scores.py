"""Scores for each environment and policy. Memory grows with the tasks, and not with their samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean

from math_gym.episode import registry
from math_gym.episode.benchmark import Benchmark, declaration
from math_gym.run import records
from math_gym.run._statistics import Estimate, estimate, majority, pass_at
from math_gym.run.records import Episode
from math_gym.task import Status

_VOTING = (Status.INCORRECT, Status.UNDECIDED)


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one policy did on one environment. `ungraded` episodes count only in `episodes` and `statuses`."""

    env: str
    policy: str
    episodes: int
    total: float
    """The sum of the rewards."""
    mean: Estimate | None
    """None if no episode was graded."""
    pass_at: dict[int, float]
    majority: float | None
    """None with one sample a task, and where submissions are code."""
    statuses: dict[str, int]
    cut_off: int
    breakdown: dict[str, dict[str, Estimate]]
    """By `exam`, `source`, `type`, `level` and `family`, where the tasks differ in them."""
    task_means: dict[str, float] = field(repr=False)

    @property
    def name(self) -> str:
        return self.env.removeprefix("math_gym/").removesuffix("-v0")

    def minus(self, other: "Score") -> Estimate | None:
        """The paired difference, over the tasks that both have. None if there are none."""
        paired = [mean - other.task_means[task] for task, mean in self.task_means.items() if task in other.task_means]
        return estimate(paired, least=-1.0) if paired else None


@dataclass(slots=True)
class _TaskTotal:
    groups: dict[str, str]
    samples: int = 0
    correct: int = 0
    reward: float = 0.0
    wrong: Counter[str] = field(default_factory=Counter)


class _Total:
    def __init__(self, env: str) -> None:
        is_known = env in map(registry.env_id, registry.names())
        self._benchmark = declaration(env) if is_known else Benchmark
        self._statuses: Counter[Status] = Counter()
        self._cut_off = 0
        self._tasks: dict[str, _TaskTotal] = {}

    def add(self, episode: Episode) -> None:
        self._statuses[episode.status] += 1
        self._cut_off += episode.cut_off
        if episode.status is Status.UNGRADED:
            return
        if (task := self._tasks.get(episode.task_id)) is None:
            task = self._tasks[episode.task_id] = _TaskTotal(episode.groups)
        task.samples += 1
        task.reward += episode.reward
        task.correct += episode.status is Status.CORRECT
        if episode.status in _VOTING and not self._benchmark.takes_code:
            task.wrong[episode.answer] += 1

    def score(self, env: str, policy: str) -> Score:
        tasks = self._tasks.values()
        means = {task_id: task.reward / task.samples for task_id, task in self._tasks.items()}
        fewest = min((task.samples for task in tasks), default=0)
        sizes = sorted({*(2**power for power in range(fewest.bit_length())), fewest} - {0})
        has_votes = any(task.samples > 1 for task in tasks) and not self._benchmark.takes_code
        return Score(
            env=env,
            policy=policy,
            episodes=self._statuses.total(),
            total=sum(task.reward for task in tasks),
            mean=estimate(list(means.values())) if means else None,
            pass_at={k: fmean(pass_at(k, task.samples, task.correct) for task in tasks) for k in sizes},
            majority=fmean(map(self._majority, tasks)) if has_votes else None,
            statuses={status.value: self._statuses[status] for status in Status if self._statuses[status]},
            cut_off=self._cut_off,
            breakdown=self._breakdown(),
            task_means=means,
        )

    def _majority(self, task: _TaskTotal) -> float:
        return majority(task.correct, task.wrong, partial(self._benchmark.same_answer, groups=task.groups))

    def _breakdown(self) -> dict[str, dict[str, Estimate]]:
        means: dict[str, defaultdict[str, list[float]]] = {key: defaultdict(list) for key in records.GROUPS}
        for task in self._tasks.values():
            for key in task.groups.keys() & means.keys():
                means[key][str(task.groups[key])].append(task.reward / task.samples)
        return {
            key: {label: estimate(parts[label]) for label in sorted(parts)}
            for key, parts in means.items()
            if len(parts) > 1
        }


class Scores:
    def __init__(self, episodes: Iterable[Episode] = ()) -> None:
        self._totals: dict[tuple[str, str], _Total] = {}
        for episode in episodes:
            self.add(episode)

    def add(self, episode: Episode) -> None:
        if (key := (episode.env, episode.policy)) not in self._totals:
            self._totals[key] = _Total(episode.env)
        self._totals[key].add(episode)

    def rows(self) -> list[Score]:
        return [self._totals[key].score(*key) for key in sorted(self._totals)]


def read_scores(folder: str | Path) -> list[Score]:
    """The scores of a run folder, finished or not: one for each environment and policy."""
    records.read_description(Path(folder))
    return Scores(episode for episode, _ in records.read_episodes(Path(folder))).rows()


def differences(first: list[Score], second: list[Score]) -> list[tuple[Score, Score, Estimate]]:
    """Second less first, on each environment that both runs have: of the same policy, if they have one in common."""
    pairs = [(old, new) for old in first for new in second if old.env == new.env]
    pairs = [(old, new) for old, new in pairs if old.policy == new.policy] or pairs
    return [(old, new, difference) for old, new in pairs if (difference := new.minus(old)) is not None]
