"""Scores for each environment and policy. Memory grows with the tasks, and not with their samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean

from math_gym.episode import registry
from math_gym.episode.benchmark import Benchmark, declaration, takes_block
from math_gym.run import records
from math_gym.run._statistics import Estimate, estimate_of_sets, majority, pass_at
from math_gym.run._task_results import TaskResult, TaskResults
from math_gym.run.records import Episode
from math_gym.task import Status

STANDARD_MEAN = "mean of six"
_VOTING = (Status.INCORRECT, Status.UNDECIDED)
_MOST_WRONG = 256
"""Distinct wrong answers that a task keeps for the vote. Past that, the rarer half is forgotten."""
_COSTS = (*records.TOKENS, "seconds")


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one policy did on one environment. `evaluate` and `read_scores` return these.

    Episodes that ended `ungraded` count only in `episodes`, `statuses` and `ungraded_range`.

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
        repeats: How many of the graded tasks repeat another's problem. A problem counts once in an interval.
        ungraded_range: What the mean would be if every `ungraded` episode had earned 0, and if every one had earned 1.
            It is None if no episode is `ungraded`.
        prompt_tokens: The mean number of tokens that the model read in an episode, or None if none were counted.
        completion_tokens: The mean number that it wrote, likewise.
        seconds: The mean time that an episode took, likewise.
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
    repeats: int = 0
    ungraded_range: tuple[float, float] | None = None
    prompt_tokens: float | None = None
    completion_tokens: float | None = None
    seconds: float | None = field(default=None, compare=False)
    _results: TaskResults | None = field(default=None, repr=False, compare=False)

    @property
    def _tasks(self) -> TaskResults:
        """A score that a program made, or that the first release pickled, has only its means."""
        return self._results or TaskResults({key: TaskResult(mean, 1) for key, mean in self.task_means.items()})

    @property
    def name(self) -> str:
        """The environment's short name, such as `AIME2025`."""
        return self.env.removeprefix("math_gym/").removesuffix("-v0")

    def minus(self, other: "Score") -> Estimate | None:
        """Return how much higher this score is than another, with a 95% interval, comparing them task by task.

        Only the tasks that both have are used. If there are none, or the two scores are from different data, the
        result is None.

        Args:
            other: The score to subtract.
        """
        gaps = self._tasks.minus(other._tasks) if self._tasks.has_data_of(other._tasks) else None
        return estimate_of_sets([gaps], least=-1.0) if gaps else None


@dataclass(frozen=True, kw_only=True)
class StandardMean:
    """One policy's unweighted mean over the standard sets. The fields mean what those of `Score` do."""

    name: str = STANDARD_MEAN
    policy: str
    mean: Estimate | None
    ungraded_range: tuple[float, float] | None


@dataclass(slots=True)
class _TaskTotal:
    groups: dict[str, str]
    prompt: str | None
    problem: str | None = None
    reference: str | None = None
    samples: int = 0
    ungraded: int = 0
    correct: int = 0
    reward: float = 0.0
    wrong: Counter[str] = field(default_factory=Counter)

    def result(self) -> TaskResult:
        identity = self.problem, self.reference, self.prompt, "family" in self.groups
        return TaskResult(self.reward, self.samples, self.ungraded, *identity)


def benchmark_of(env: str) -> type[Benchmark]:
    """The base class stands in for a recorded benchmark that this process doesn't know."""
    return declaration(env) if env in map(registry.env_id, registry.names()) else Benchmark


def _prompt_hash(episode: Episode) -> str | None:
    prompt = next((each.get("content") for each in episode.messages if each.get("role") == "user"), None)
    return records.text_hash(str(prompt)) if prompt else None


def _ungraded_range(sets: Sequence[TaskResults]) -> tuple[float, float] | None:
    if not any(task.ungraded for results in sets for task in results.by_id.values()):
        return None
    low, high = (fmean(fmean(results.means(reward).values()) for results in sets) for reward in (0.0, 1.0))
    return low, high


def _mean(sets: Sequence[TaskResults]) -> Estimate | None:
    samples = [results.sample(results.means().items()) for results in sets]
    return estimate_of_sets(samples) if all(samples) else None


class _Total:
    def __init__(self, env: str) -> None:
        self._benchmark = benchmark_of(env)
        self._statuses: Counter[Status] = Counter()
        self._cut_off = 0
        self._tasks: dict[str, _TaskTotal] = {}
        self._costs = dict.fromkeys(_COSTS, 0.0)
        self._counted: Counter[str] = Counter()

    def add(self, episode: Episode) -> None:
        self._statuses[episode.status] += 1
        self._cut_off += episode.cut_off
        if (task := self._tasks.get(episode.task_id)) is None:
            task = self._tasks[episode.task_id] = _TaskTotal(episode.groups, _prompt_hash(episode))
        if episode.problem_hash and not task.problem:
            task.problem = episode.problem_hash
            task.reference = episode.reference and records.text_hash(episode.reference)
        if episode.status is Status.UNGRADED:
            task.ungraded += 1
            return
        task.samples += 1
        task.reward += episode.reward
        task.correct += episode.status is Status.CORRECT
        if episode.status in _VOTING and not takes_block(self._benchmark):
            task.wrong[episode.answer] += 1
            if len(task.wrong) > _MOST_WRONG:
                task.wrong = Counter(dict(task.wrong.most_common(_MOST_WRONG // 2)))
        for name in _COSTS:
            if (cost := getattr(episode, name)) is not None:
                self._costs[name] += cost
                self._counted[name] += 1

    def score(self, env: str, policy: str, fingerprint: str | None) -> Score:
        results = TaskResults({task_id: task.result() for task_id, task in self._tasks.items()}, fingerprint)
        tasks = [task for task in self._tasks.values() if task.samples]
        means = results.means()
        fewest = min((task.samples for task in tasks), default=0)
        sizes = sorted({*(2**power for power in range(fewest.bit_length())), fewest} - {0})
        has_votes = any(task.samples > 1 for task in tasks) and not takes_block(self._benchmark)
        costs = {name: self._costs[name] / count for name, count in self._counted.items()}
        return Score(
            env=env,
            policy=policy,
            episodes=self._statuses.total(),
            total=sum(task.reward for task in tasks),
            mean=_mean([results]),
            pass_at={k: fmean(pass_at(k, task.samples, task.correct) for task in tasks) for k in sizes},
            majority=fmean(map(self._majority, tasks)) if has_votes else None,
            statuses={status.value: self._statuses[status] for status in Status if self._statuses[status]},
            cut_off=self._cut_off,
            breakdown=self._breakdown(results),
            task_means=means,
            repeats=len(means) - len(results.sample(means.items())),
            ungraded_range=_ungraded_range([results]),
            prompt_tokens=costs.get("prompt_tokens"),
            completion_tokens=costs.get("completion_tokens"),
            seconds=costs.get("seconds"),
            _results=results,
        )

    def _majority(self, task: _TaskTotal) -> float:
        return majority(task.correct, task.wrong, partial(self._benchmark.same_answer, groups=task.groups))

    def _breakdown(self, results: TaskResults) -> dict[str, dict[str, Estimate]]:
        means: dict[str, defaultdict[str, dict[str, float]]] = {key: defaultdict(dict) for key in records.GROUPS}
        for task_id, mean in results.means().items():
            groups = self._tasks[task_id].groups
            for key in groups.keys() & means.keys():
                means[key][str(groups[key])][task_id] = mean
        return {
            key: {label: estimate_of_sets([results.sample(parts[label].items())]) for label in sorted(parts)}
            for key, parts in means.items()
            if len(parts) > 1
        }


class Scores:
    def __init__(self, episodes: Iterable[Episode] = (), fingerprints: Mapping[str, str | None] | None = None) -> None:
        self._fingerprints = fingerprints or {}
        self._totals: dict[tuple[str, str], _Total] = {}
        for episode in episodes:
            self.add(episode)

    def add(self, episode: Episode) -> None:
        if (key := (episode.env, episode.policy)) not in self._totals:
            self._totals[key] = _Total(episode.env)
        self._totals[key].add(episode)

    def rows(self) -> list[Score]:
        return [self._totals[key].score(*key, self._fingerprints.get(key[0])) for key in sorted(self._totals)]


def read_scores(folder: str | Path) -> list[Score]:
    """Return the scores in a run folder, one for each environment and policy. The run may be unfinished.

    Args:
        folder: A folder that `evaluate`, `math-gym run` or `RecordEpisodes` wrote.
    """
    fingerprints = records.read_description(Path(folder)).get("fingerprints")
    return Scores((episode for episode, _ in records.read_episodes(Path(folder))), fingerprints).rows()


def standard_sets(scores: Sequence[Score]) -> dict[str, list[Score]]:
    """For each policy that has played all the standard sets, its scores on them."""
    found = {(score.policy, score.name): score for score in scores}
    return {
        policy: [found[policy, name] for name in registry.STANDARD]
        for policy in sorted({score.policy for score in scores})
        if all((policy, name) in found for name in registry.STANDARD)
    }


def standard_means(scores: Sequence[Score]) -> list[StandardMean]:
    """The row that follows the standard sets wherever scores are shown."""
    results = {policy: [score._tasks for score in six] for policy, six in standard_sets(scores).items()}
    return [
        StandardMean(policy=policy, mean=_mean(sets), ungraded_range=_ungraded_range(sets))
        for policy, sets in results.items()
    ]
