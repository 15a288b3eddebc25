"""A response, played as the one turn of an episode, so that the environment alone decides what it earns."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import gymnasium as gym

from math_gym._threads import run_all
from math_gym.episode.messages import CUT_OFF, FINISH_REASON, Message, assistant_message, message_action
from math_gym.episode.pool import Envs
from math_gym.episode.reading import Submission, read
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes
from math_gym.llm import Failure
from math_gym.llm._replies import read_reply
from math_gym.run._rollout import finished_episode, of_messages
from math_gym.run.records import Episode
from math_gym.task import Status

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
    problem: str
    fields: dict[str, Any]
    """Those of the `Episode`."""


class Grader:
    def __init__(self, envs: Envs, policy: str) -> None:
        self._envs, self._policy, core = envs, policy, envs.sample
        self._source, self._runs_code = core.source, core.needs_sandbox
        self._waits = self._runs_code or any(
            each.settings.judge or each.settings.grader != "auto" for each in core.sources
        )
        # Samples of a task mostly give the same few answers, and the checker says the same of each.
        self._may_reuse = not (self._waits or len(core.sources) > 1 or gym.spec(core.env_id).additional_wrappers)
        self._known: dict[tuple[str, str | None], _Outcome] = {}

    def graded(self, responses: Iterator[Response]) -> Iterator[tuple[Response, Episode]]:
        """In order. Threads are for graders that wait, and would only slow the checker."""
        while chunk := list(itertools.islice(responses, _CHUNK)):
            episodes = run_all(self._episode, chunk, _AT_ONCE) if self._waits else list(map(self._episode, chunk))
            yield from zip(chunk, episodes, strict=True)

    def _episode(self, response: Response) -> Episode:
        reply = response.reply
        cut_off, failure = _ending(str(reply[FINISH_REASON])) if FINISH_REASON in reply else (None, None)
        if reply["content"] is None and not (cut_off or failure or reply.keys() & _SHOW_A_REPLY):
            failure = "The row has no response."
        is_text = len(reply) == 1 and not failure
        message = assistant_message(reply["content"] if is_text else reply | {CUT_OFF: cut_off})
        key = self._key(response.task_id, message) if self._may_reuse and not (cut_off or failure) else None
        if key is None or (outcome := self._known.get(key)) is None:
            outcome = self._play(response, message, failure)
            if key is not None and outcome.fields["status"] is not Status.UNGRADED:
                if len(self._known) == _REMEMBERED:
                    self._known.clear()
                self._known[key] = outcome
        messages = [{"role": "user", "content": response.prompt or outcome.problem}, message]
        return Episode(**{**outcome.fields, "sample": response.sample, **of_messages(messages)})

    def _key(self, task_id: str, message: Message) -> tuple[str, str | None] | None:
        """What the environment would read in the message, unless that is a call."""
        source = self._source
        action = message_action(message, source.tool_specs, source.settings.opens_reasoning)
        if exceeds_bytes(action, MAX_ACTION_BYTES):
            return None
        request = read(action, source, takes_boxes=True, is_last_turn=True)
        if isinstance(request, Submission):
            return task_id, request.text
        return None if request else (task_id, None)

    def _play(self, response: Response, message: Message, failure: str | None) -> _Outcome:
        # Only code needs the seed, and seeding takes longer than grading.
        seed: Any = response.sample if self._runs_code else None
        driver = self._envs.begin(response.task_id, seed=seed)
        try:
            if failure:
                driver.give_up(Status.UNGRADED, failure)
            else:
                driver.finish(message)
            core = driver.core
            episode = finished_episode(core, core.env_id, self._policy, driver.reward, driver.info, [], None)
            return _Outcome(core.task.problem, vars(episode))
        finally:
            self._envs.end(driver)


@lru_cache(64)
def _ending(finish_reason: str) -> tuple[str | None, str | None]:
    """Why the reply was cut off, and why it can't be graded. A finish reason means what it would from an endpoint."""
    try:
        return read_reply({"choices": [{"message": {}, FINISH_REASON: finish_reason}]}, None).cut_off, None
    except Failure:
        return None, f"The finish reason {finish_reason!r:.60} does not show that the model finished."
