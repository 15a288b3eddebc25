"""Requests to the judge's endpoint: whose fault a failure is."""

import threading
from dataclasses import dataclass
from typing import Any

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
            if failure.cause is Cause.PROMPT:
                return ""
            if failure.cause is Cause.BUSY or is_settled.is_set():
                raise
            was_refused = failure.cause is Cause.REFUSED
        # An answer can trip a firewall, crash a server or stall a model, and must not get `ungraded` by that.
        # So the endpoint is at fault only if a harmless prompt fails too.
        self._send(_TRIAL, is_settled, retry=was_refused)
        try:
            return self._send(prompt, is_settled, retry=False)  # the outage may have ended just now
        except Failure as last_failure:
            if last_failure.cause is Cause.BUSY:
                raise
            return ""

    def _send(self, prompt: Prompt, is_settled: threading.Event, retry: bool = True) -> str:
        def persists(failures: list[Failure]) -> bool:
            return retry and sum(each.cause is Cause.SLOW for each in failures) < _MOST_TIMEOUTS

        def sleep(seconds: float) -> None:
            if is_settled.wait(seconds):
                raise Failure(Cause.BUSY, "a vote that no longer matters")

        messages = [{"role": "user", "content": prompt.text}]
        return str(self._endpoint.complete(messages, _reply_text, persists, sleep, self._slots))


def _reply_text(message: Any, ending: str | None, _usage: Any) -> str:
    return (
        "" if ending in ("length", "content_filter") or not message or message.get("refusal") else llm.text_of(message)
    )
