"""Requests to the judge's endpoint: whose fault a failure is."""

import threading
from dataclasses import dataclass

from math_gym import llm
from math_gym.errors import MathGymError
from math_gym.grading.judge._prompt import Prompt
from math_gym.llm import Cause, Failure

_MOST_TIMEOUTS = 2
_TRIAL = Prompt(reference="2", answer="2", question="What is 1 + 1?")


@dataclass(frozen=True, kw_only=True)
class Options:
    """All of a `Judge` but its key."""

    model: str
    base_url: str | None
    votes: int
    concurrency: int
    retries: int
    timeout: float
    max_tokens: int
    temperature: float


class Client:
    def __init__(self, options: Options, api_key: str | None, slots: threading.Semaphore) -> None:
        sampling = {"max_tokens": options.max_tokens, "temperature": options.temperature}
        self._endpoint = llm.Client(
            options.model, options.base_url, api_key, options.timeout, options.retries, sampling, warns=False
        )
        self._slots = slots

    def try_out(self) -> bool:
        """Whether the model accepts a trivial pair. Raises `MathGymError` if refused, `Failure` if unreachable."""
        try:
            return bool(_TRIAL.read(self._send(_TRIAL, threading.Event())))
        except Failure as failure:
            if not failure.is_refusal:
                raise
            raise MathGymError(
                f"The endpoint refused the judge {self._endpoint.model!r} ({failure}). "
                f"Check the model's name, the base URL and the API key. It said: {failure.said}"
            ) from None

    def ask(self, prompt: Prompt, is_settled: threading.Event) -> str:
        """The reply, which is empty if the prompt itself prevents one. Raises `Failure` if the endpoint is at fault."""
        try:
            return self._send(prompt, is_settled)
        except Failure as failure:
            if _is_overload(failure) or is_settled.is_set():
                raise
            was_refused, rounds = failure.is_refusal, 1 if failure.cause is Cause.SLOW else llm.ROUNDS
        # An answer can fill the context, trip a firewall, crash a server or stall a model, and must not get `ungraded`
        # by that. So the endpoint is at fault only if a harmless prompt fails too.
        for _ in range(rounds):
            self._send(_TRIAL, is_settled, retry=was_refused)
            try:
                return self._send(prompt, is_settled, retry=False)  # the outage may have ended just now
            except Failure as last_failure:
                if _is_overload(last_failure):
                    raise
        return ""

    def _send(self, prompt: Prompt, is_settled: threading.Event, retry: bool = True) -> str:
        def persists(failures: list[Failure]) -> bool:
            return retry and sum(each.cause is Cause.SLOW for each in failures) < _MOST_TIMEOUTS

        def sleep(seconds: float) -> None:
            if is_settled.wait(seconds):
                raise Failure(Cause.BUSY, "a vote that no longer matters")

        question = llm.Question([{"role": "user", "content": prompt.text}])
        reply = llm.complete(self._endpoint, question, persists, sleep, self._slots)
        return "" if reply.cut_off or reply.message.get("refusal") else llm.text_of(reply.message)


def _is_overload(failure: Failure) -> bool:
    """A 429 that names no time may never pass: a prompt over a whole minute's allowance of tokens gets one."""
    return failure.cause is Cause.BUSY and (failure.status != 429 or failure.retry_after > 0)
