"""A response, played as the one turn of an episode, so that the environment alone decides what it earns."""

import itertools
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import gymnasium as gym

from math_gym._threads import run_all
from math_gym.episode.messages import CUT_OFF, FINISH_REASON, Message, assistant_message, message_action
from math_gym.episode.mix import Mix
from math_gym.episode.pool import Envs
from math_gym.episode.reading import Submission, read
from math_gym.episode.resources import Resources
from math_gym.errors import InfrastructureError
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes
from math_gym.llm import Failure
from math_gym.llm._replies import read_reply
from math_gym.run._rollout import finished_episode, of_messages
from math_gym.run.records import Episode
from math_gym.task import Status, Task

_AT_ONCE = 32
_CHUNK = 256
_REMEMBERED = 8192
_SHOW_A_REPLY = {"tool_calls", "reasoning", "reasoning_content", FINISH_REASON}
"""With one of these, a reply that has no content is the model's own doing."""


class Response(NamedTuple):
    where: str
    task_id: str
    sample: int
    prompt: str
    """What the model was given, if the row says."""
    reply: Message


class _Outcome(NamedTuple):
    task: Task
    fields: dict[str, Any]
    """Those of the `Episode`."""


class _Reply(NamedTuple):
    message: Message
    failure: str | None
    """Why it can't be graded."""


class Grader:
    """Samples of a task differ only in what they submit, and mostly submit the same few answers.

    So where only the checker is needed, the environment's reader finds the submission, and the benchmark grades each
    distinct one once. All else is played as an episode.
    """

    def __init__(self, envs: Envs, policy: str) -> None:
        self._envs, self._policy, core = envs, policy, envs.sample
        self._source, self._runs_code = core.source, core.needs_sandbox
        asks_others = any(each.settings.judge or each.settings.grader != "auto" for each in core.sources)
        self._waits = self._runs_code or asks_others
        is_bare = not (isinstance(core.declared, Mix) or gym.spec(core.env_id).additional_wrappers)
        self._may_reuse = is_bare and not self._waits
        self._resources = Resources(core.source.settings)
        self._played: dict[str, _Outcome] = {}
        self._known: dict[tuple[str, str | None], _Outcome] = {}

    def graded(self, responses: Iterator[Response]) -> Iterator[tuple[Response, Episode]]:
        """In order. Each stage is taken over a whole chunk, which keeps it in the processor's caches."""
        with closing(self._resources):
            while chunk := list(itertools.islice(responses, _CHUNK)):
                replies = [_as_reply(response.reply) for response in chunk]
                if self._may_reuse:
                    outcomes = list(map(self._reused, chunk, replies, list(map(self._key, chunk, replies))))
                else:
                    pairs = zip(chunk, replies, strict=True)
                    outcomes = run_all(lambda pair: self._play(*pair), pairs, _AT_ONCE if self._waits else 1)
                yield from zip(chunk, list(map(_episode, chunk, replies, outcomes)), strict=True)

    def _key(self, response: Response, reply: _Reply) -> tuple[str, str | None] | None:
        """The task and what the reply submits, if anything. None if there is more to it than that."""
        if reply.failure or CUT_OFF in reply.message:
            return None
        source = self._source
        action = message_action(reply.message, source.tool_specs, source.settings.opens_reasoning)
        if exceeds_bytes(action, MAX_ACTION_BYTES):
            return None
        request = read(action, source, takes_boxes=True, is_last_turn=True)
        if isinstance(request, Submission):
            return response.task_id, request.text
        return None if request else (response.task_id, None)

    def _reused(self, response: Response, reply: _Reply, key: tuple[str, str | None] | None) -> _Outcome:
        if key is None:
            return self._play(response, reply)
        if (outcome := self._known.get(key)) is not None:
            return outcome
        if len(self._known) == _REMEMBERED:
            self._known.clear()
            self._played.clear()
        outcome = self._with_answer(*key) or self._play(response, reply)
        if outcome.fields["status"] is not Status.UNGRADED:
            self._known[key] = self._played[response.task_id] = outcome
        return outcome

    def _with_answer(self, task_id: str, answer: str | None) -> _Outcome | None:
        """An episode of the task that was played, with another submission."""
        if answer is not None and (played := self._played.get(task_id)) is not None:
            with suppress(InfrastructureError):  # it is then played, and the environment says what that means
                verdict = self._source.benchmark.grade(played.task, answer, self._resources)
                changes = {"reward": float(verdict.reward), "status": verdict.status, "reason": verdict.reason}
                return _Outcome(played.task, {**played.fields, **changes, "answer": answer})
        return None

    def _play(self, response: Response, reply: _Reply) -> _Outcome:
        # Only code needs the seed, and seeding takes longer than grading.
        seed: Any = response.sample if self._runs_code else None
        driver = self._envs.begin(response.task_id, seed=seed)
        try:
            if reply.failure:
                driver.give_up(Status.UNGRADED, reply.failure)
            else:
                driver.finish(reply.message)
            core = driver.core
            episode = finished_episode(core, core.env_id, self._policy, driver.reward, driver.info, [], None)
            return _Outcome(core.task, vars(episode))
        finally:
            self._envs.end(driver)


def _as_reply(given: Message) -> _Reply:
    if len(given) == 1 and given["content"] is not None:
        return _Reply(assistant_message(given["content"]), None)
    cut_off, failure = _ending(str(given[FINISH_REASON])) if FINISH_REASON in given else (None, None)
    if given["content"] is None and not given.keys() & _SHOW_A_REPLY:
        failure = "The row has no response."
    return _Reply(assistant_message(given | {CUT_OFF: cut_off}), failure)


def _episode(response: Response, reply: _Reply, outcome: _Outcome) -> Episode:
    messages = [{"role": "user", "content": response.prompt or outcome.task.problem}, reply.message]
    return Episode(**{**outcome.fields, "sample": response.sample, **of_messages(messages)})


@lru_cache(64)
def _ending(finish_reason: str) -> tuple[str | None, str | None]:
    """Why the reply was cut off, and why it can't be graded. A finish reason means what it would from an endpoint."""
    try:
        return read_reply({"choices": [{"message": {}, FINISH_REASON: finish_reason}]}, None).cut_off, None
    except Failure:
        return None, f"The finish reason {finish_reason!r:.60} does not show that the model finished."
