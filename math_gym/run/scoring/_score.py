"""From files of responses to a run folder. Memory grows with the tasks, and not with the responses."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import filelock

from math_gym.episode.benchmark import takes_block
from math_gym.episode.env import MathEnv
from math_gym.episode.pool import Envs
from math_gym.episode.settings import Role, names_of
from math_gym.errors import DataError, MathGymError
from math_gym.run import records
from math_gym.run._scores import Score, Scores
from math_gym.run.scoring._grading import Grader, Response
from math_gym.run.scoring._matching import Matcher, Unknown
from math_gym.run.scoring._peer import DIFFERENCES_FILE, Agreement, Effort, Peer, differences_of_others
from math_gym.run.scoring._rows import ResponseLayout, read_responses
from math_gym.task import Status

_PER_COMMAND = ("names", "policies", *names_of(Role.PLACE))


@dataclass(frozen=True, kw_only=True)
class Job:
    files: tuple[Path, ...]
    name: str
    keywords: Mapping[str, Any]
    """Those of `gym.make`, with the split."""
    policy: str
    task_column: str | None = None
    response_column: str | None = None
    encoding: str | None = None
    skips_unknown: bool = False
    effort: Effort
    """How many responses math-verify is asked about."""


@dataclass(frozen=True)
class Scored:
    scores: list[Score]
    """Of the whole folder."""
    own: Score
    agreement: Agreement


def score_files(job: Job, folder: Path, notify: Callable[[str], None]) -> Scored:
    """The responses replace those that the folder has for this environment and policy, all at once or not at all."""
    envs = Envs(job.name, True, job.keywords)
    core = envs.sample
    rows = _Rows(job, core.sibling())
    if any(source.settings.judge for source in core.sources):  # so that a bad row is found before anything is paid for
        sum(1 for _ in _Rows(job, core.sibling()))
    with ExitStack() as stack:
        _hold(folder, stack, notify)
        stored = records.read_description(folder) if records.has_run(folder) else None
        description = _description(job, core, stored)
        if stored is not None:  # its kind and its data must match, even if all that it holds is to be replaced
            _check(folder, stored, description, {*stored.get("settings", {}), *description["settings"]})
        episodes, differences = (_draft(folder / name, stack) for name in (records.EPISODES_FILE, DIFFERENCES_FILE))
        scores, kept, replaced = Scores(fingerprints=description["fingerprints"]), 0, 0
        for episode, _ in records.read_episodes(folder) if stored else ():
            if (episode.env, episode.policy) == (core.env_id, job.policy):
                replaced += 1
            else:
                kept += 1
                scores.add(episode)
                episodes.write(episode.line())
        if stored and kept:
            _check(folder, stored, description, set(_PER_COMMAND))
        differences.writelines(differences_of_others(folder, core.env_id, job.policy))
        peer = Peer(job.effort, differences)
        has_answers = not any(takes_block(source.benchmark) for source in core.sources)
        last_notice, first_ungraded = time.monotonic(), ""
        for count, (response, episode) in enumerate(Grader(envs, job.policy).graded(iter(rows))):
            if time.monotonic() > last_notice + 60:
                last_notice = time.monotonic()
                notify(f"{count:,} responses are graded.")
            scores.add(episode)
            episodes.write(episode.line())
            if episode.status is Status.UNGRADED:
                first_ungraded = (
                    first_ungraded or f"The first ungraded response is in {response.where}. {episode.reason}"
                )
            elif has_answers:
                peer.offer(response.where, episode)
        agreement = peer.finish()
        records.sync(episodes)
        records.describe(folder, description | {"planned": kept + rows.samples.total()})
    for notice in filter(None, [*rows.notices(), first_ungraded]):
        notify(notice)
    if replaced:
        notify(f"These replace the {replaced:,} responses of {job.policy!r} that {folder} had for this environment.")
    found = scores.rows()
    return Scored(
        found, next(each for each in found if (each.env, each.policy) == (core.env_id, job.policy)), agreement
    )


def _hold(folder: Path, stack: ExitStack, notify: Callable[[str], None]) -> None:
    """Commands for several sets may be started together, and take turns."""
    lock = records.lock(folder)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        notify(f"Waiting for another command that is writing to {folder}.")
        lock.acquire()
    stack.callback(lock.release)


def _draft(path: Path, stack: ExitStack) -> IO[bytes]:
    return stack.enter_context(stack.enter_context(records.replacing(path)).open("wb"))


def _description(job: Job, core: MathEnv, stored: Mapping[str, Any] | None) -> dict[str, Any]:
    old = stored or {}
    settings = old.get("settings", {})
    return {
        "settings": {
            "scored": True,
            "names": sorted({*settings.get("names", ()), core.env_id}),
            "policies": sorted({*settings.get("policies", ()), job.policy}),
            **core.settings.record(),
            # As the benchmark holds them, so that a file's path is absolute.
            "keywords": {name: getattr(core.declared, name) for name in core.settings.benchmark_options},
        },
        "fingerprints": {**old.get("fingerprints", {}), core.env_id: core.split.fingerprint},
    }


def _check(folder: Path, stored: Mapping[str, Any], description: Mapping[str, Any], free: set[str]) -> None:
    """A folder has one set of settings, by which `regrade` makes all its environments."""
    known = {name: description["fingerprints"][name] for name in stored.get("fingerprints", {})}
    settings = stored.get("settings", {}) | {"names": description["settings"]["names"]}
    records.check_same(folder, {**stored, "settings": settings}, {**description, "fingerprints": known}, free)


class _Rows:
    """Each response with its task, numbered as that task's next sample."""

    def __init__(self, job: Job, env: MathEnv) -> None:
        self._job, self._env, self._matcher = job, env, Matcher(env)
        self._layout = ResponseLayout(job.task_column, job.response_column, job.encoding)
        self.samples: Counter[str] = Counter()
        self._noted: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def __iter__(self) -> Iterator[Response]:
        for path in self._job.files:
            for row in read_responses(path, self._layout):
                where = f"{row.where} of {path.name}"
                if (task_id := self._task_id(row.task_id, row.problem, where)) is None:
                    continue
                for reply in row.replies:
                    yield Response(where, task_id, self.samples[task_id], row.problem, reply)
                    self.samples[task_id] += 1
        if not self.samples:
            first = f" The first, {self._first['unknown']}." if self._first else ""
            raise DataError(f"No row answers a task of {self._env.env_id}.{first}")

    def notices(self) -> Iterator[str]:
        if count := self._noted["unknown"]:
            yield f"Rows left out, since they name no task here: {count:,}. The first, {self._first['unknown']}."
        if count := self._noted["reworded"]:
            yield (
                f"Rows graded by their id, though their problem is not worded as that task's: {count:,}. "
                f"The first is {self._first['reworded']}. Check that the ids are those of {self._env.env_id}."
            )
        if len(templates := self._matcher.templates.most_common()) > 1:
            yield (
                f"Problems were found inside prompts of several wordings. The rarest is {templates[-1][0]!r:.200}. "
                "Check that it adds nothing to its problem."
            )
        if missing := self._matcher.unanswered(list(self.samples)):
            yield f"Tasks with no response: {missing:,} of {len(self._env.tasks):,}. The score leaves them out."

    def _task_id(self, given: str, problem: str, where: str) -> str | None:
        try:
            task_id, is_recognised = self._matcher.task_id(given, problem)
        except Unknown as error:
            if not self._job.skips_unknown:
                advice = "" if problem.strip() else " If the ids are your own, add each problem's text as 'problem'."
                if problem.strip() or self.samples:  # otherwise it might leave out every row
                    advice += " --skip-unknown leaves such rows out."
                raise DataError(f"Nothing was scored: {where} {error}.{advice}") from None
            self._note("unknown", f"{where}, {error}")
            return None
        except ValueError as error:
            raise MathGymError(f"Nothing was scored: {where} {error}.") from None
        if not is_recognised:
            if self._job.skips_unknown:  # in a file of several sets, an id such as 7 may belong to another
                self._note("unknown", f"{where}, has a problem that is not that of task {task_id!r}")
                return None
            self._note("reworded", where)
        return task_id

    def _note(self, kind: str, example: str) -> None:
        self._noted[kind] += 1
        self._first.setdefault(kind, example)
