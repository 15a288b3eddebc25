"""A response, played as the one turn of an episode, so that the environment alone decides what it earns."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from math_gym._threads import run_all
from math_gym.episode.driver import Driver
from math_gym.episode.messages import CUT_OFF, FINISH_REASON, USAGE, Message, assistant_message
from math_gym.episode.pool import Envs
from math_gym.llm import Failure
from math_gym.llm._replies import read_reply
from math_gym.run._rollout import finished_episode
from math_gym.run.records import Episode
from math_gym.task import Status

_AT_ONCE = 32
_CHUNK = 256


class Response(NamedTuple):
    where: str
    task_id: str
    sample: int
    prompt: str
    """What the model was given, if the row says."""
    reply: Message


def graded(envs: Envs, policy: str, responses: Iterator[Response]) -> Iterator[tuple[Response, Episode]]:
    """In order. Threads are for graders that wait, and would only slow the checker."""
    core = envs.sample
    runs_code = core.needs_sandbox

    def play(response: Response) -> Episode:
        # Only code needs the seed, and seeding takes longer than grading.
        seed: Any = response.sample if runs_code else None
        driver = envs.begin(response.task_id, seed=seed)
        try:
            driver.messages[0]["content"] = response.prompt or driver.core.task.problem
            _finish(driver, response.reply)
            return finished_episode(
                driver.core, core.env_id, policy, driver.reward, driver.info, driver.messages, None, response.sample
            )
        finally:
            envs.end(driver)

    waits = any(source.may_wait for source in core.sources)
    while chunk := list(itertools.islice(responses, _CHUNK)):
        yield from zip(chunk, run_all(play, chunk, _AT_ONCE) if waits else list(map(play, chunk)), strict=True)


def _finish(driver: Driver, reply: Message) -> None:
    """A finish reason means what it would from an endpoint."""
    cut_off = None
    if FINISH_REASON in reply:
        try:
            cut_off = read_reply({"choices": [{"message": {}, FINISH_REASON: str(reply[FINISH_REASON])}]}, None).cut_off
        except Failure:
            driver.messages.append(assistant_message(reply))
            reason = f"The finish reason {reply[FINISH_REASON]!r:.60} does not show that the model finished."
            return driver.give_up(Status.UNGRADED, reason)
    if cut_off:
        driver.finish(reply | {CUT_OFF: cut_off})
    elif reply["content"] is None and reply.keys() <= {"content", USAGE}:
        driver.give_up(Status.UNGRADED, "The row has no response.")
    else:
        driver.finish(reply["content"] if len(reply) == 1 else reply)
