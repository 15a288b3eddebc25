"""Scores for each environment and policy. Memory grows with the tasks, and not with their samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean

from math_gym.episode import registry
from math_gym.episode.benchmark import Benchmark, declaration, takes_block
from math_gym.run import records
from math_gym.run._statistics import Estimate, estimate, majority, pass_at
from math_gym.run.records import Episode
from math_gym.task import Status

_VOTING = (Status.INCORRECT, Status.UNDECIDED)


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one policy did on one environment. `evaluate` and `read_scores` return these.

    Episodes that ended `ungraded` count only in `episodes` and `statuses`.

    Args:
        env: The environment's id.
        policy: The name of the model or function that played.
        episodes: How many episodes were played.
        total: The sum of the rewards.
        mean: The mean reward, with every task weighted equally, or None if no episode was graded. `mean.value` is the
            mean itself, `mean.low` and `mean.high` are its 95% interval, and `mean.tasks` counts the tasks.
        pass_at: For each k, the chance that at least one of k samples of a task is correct.
        majority: The share of tasks whose commonest answer is right. It is None if each task has one sample, or if
            submissions are code.
        statuses: How many episodes ended with each status.
        cut_off: How many episodes ended because the model ran out of tokens.
        breakdown: The mean and interval for each `exam`, `source`, `type`, `level` and `family` in which the tasks
            differ, as in `breakdown["level"]["1"]`.
        task_means: The mean reward of each task, by its id.
    """

    env: str
    policy: str
    episodes: int
    total: float
    mean: Estimate | None
    pass_at: dict[int, float]
    majority: float | None
    statuses: dict[str, int]
    cut_off: int
    breakdown: dict[str, dict[str, Estimate]]
    task_means: dict[str, float] = field(repr=False)

    @property
    def name(self) -> str:
        """The environment's short name, such as `AIME2025`."""
        return self.env.removeprefix("math_gym/").removesuffix("-v0")

    def minus(self, other: "Score") -> Estimate | None:
        """Return how much higher this score is than another, with a 95% interval, comparing them task by task.

        Only the tasks that both have are used. If there are none, the result is None.

        Args:
            other: The score to subtract.
        """
        paired = [mean - other.task_means[task] for task, mean in self.task_means.items() if task in other.task_means]
        return estimate(paired, least=-1.0) if paired else None


@dataclass(slots=True)
class _TaskTotal:
    groups: dict[str, str]
    samples: int = 0
    correct: int = 0
    reward: float = 0.0
    wrong: Counter[str] = field(default_factory=Counter)


def benchmark_of(env: str) -> type[Benchmark]:
    """The base class stands in for a recorded benchmark that this process doesn't know."""
    return declaration(env) if env in map(registry.env_id, registry.names()) else Benchmark


class _Total:
    def __init__(self, env: str) -> None:
        self._benchmark = benchmark_of(env)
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
        if episode.status in _VOTING and not takes_block(self._benchmark):
            task.wrong[episode.answer] += 1

    def score(self, env: str, policy: str) -> Score:
        tasks = self._tasks.values()
        means = {task_id: task.reward / task.samples for task_id, task in self._tasks.items()}
        fewest = min((task.samples for task in tasks), default=0)
        sizes = sorted({*(2**power for power in range(fewest.bit_length())), fewest} - {0})
        has_votes = any(task.samples > 1 for task in tasks) and not takes_block(self._benchmark)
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
    """Return the scores in a run folder, one for each environment and policy. The run may be unfinished.

    Args:
        folder: A folder that `evaluate`, `math-gym run` or `RecordEpisodes` wrote.
    """
    records.read_description(Path(folder))
    return Scores(episode for episode, _ in records.read_episodes(Path(folder))).rows()


def differences(first: list[Score], second: list[Score]) -> list[tuple[Score, Score, Estimate]]:
    """Second less first, on each environment that both runs have: of the same policy, if they have one in common."""
    pairs = [(old, new) for old in first for new in second if old.env == new.env]
    pairs = [(old, new) for old, new in pairs if old.policy == new.policy] or pairs
    return [(old, new, difference) for old, new in pairs if (difference := new.minus(old)) is not None]
