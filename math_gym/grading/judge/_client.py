"""Requests to the judge's endpoint: retries, and whose fault a failure is."""

import json
import threading
from dataclasses import dataclass
from typing import Any

from math_gym.errors import MathGymError
from math_gym.grading.judge._prompt import Prompt
from math_gym.llm._endpoints import Cause, Failure, adapted, client_keywords, failures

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
        import openai

        self._options = options
        self._api_key = api_key
        self._slots = slots
        self._sampling: dict[str, Any] = {"max_tokens": options.max_tokens, "temperature": options.temperature}
        self._openai = openai.OpenAI(**client_keywords(options.base_url, api_key, options.timeout))

    def try_out(self) -> bool:
        """Whether the model accepts a trivial pair. Raises `MathGymError` if refused, `Failure` if unreachable."""
        while True:
            try:
                return bool(_TRIAL.read(self._send_with_retries(_TRIAL, threading.Event())))
            except Failure as failure:
                if failure.cause not in (Cause.REFUSED, Cause.PROMPT):
                    raise
                if (sampling := adapted(self._sampling, failure.said)) is None:
                    said = failure.said.replace(self._api_key, "***") if self._api_key else failure.said
                    raise MathGymError(
                        f"The endpoint refused the judge {self._options.model!r} ({failure}). "
                        f"Check the model's name, the base URL and the API key. It said: {said[:500]}"
                    ) from None
                self._sampling = sampling

    def ask(self, prompt: Prompt, is_settled: threading.Event) -> str:
        """The reply, which is empty if the prompt itself prevents one. Raises `Failure` if the endpoint is at fault."""
        try:
            return self._send_with_retries(prompt, is_settled)
        except Failure as failure:
            if failure.cause is Cause.PROMPT:
                return ""
            if failure.cause is Cause.BUSY or is_settled.is_set():
                raise
            was_refused = failure.cause is Cause.REFUSED
        # An answer can trip a firewall, crash a server or stall a model, and must not get `ungraded` by that.
        # So the endpoint is at fault only if a harmless prompt fails too.
        if was_refused:
            self._send_with_retries(_TRIAL, is_settled)
        else:
            self._send(_TRIAL)
        try:
            return self._send(prompt)  # the outage may have ended just now
        except Failure as last_failure:
            if last_failure.cause is Cause.BUSY:
                raise
            return ""

    def _send_with_retries(self, prompt: Prompt, is_settled: threading.Event) -> str:
        retries = timeouts = 0
        while True:
            try:
                return self._send(prompt)
            except Failure as failure:
                timeouts += failure.cause is Cause.SLOW
                is_final = failure.cause in (Cause.REFUSED, Cause.PROMPT)
                if is_final or retries == self._options.retries or timeouts == _MOST_TIMEOUTS:
                    raise
                if is_settled.wait(failure.pause(retries)):
                    raise
            retries += 1

    def _send(self, prompt: Prompt) -> str:
        with self._slots, failures():
            response = self._openai.chat.completions.with_raw_response.create(
                model=self._options.model, messages=[{"role": "user", "content": prompt.text}], **self._sampling
            )
        return _reply_text(response.text)


def _reply_text(body: str) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        ending, message = choice.get("finish_reason"), choice.get("message") or {}
        if ending in ("abort", "error"):
            raise Failure(Cause.BROKEN, "the server gave up on its reply")
        if ending in ("length", "content_filter") or message.get("refusal"):
            return ""
        content = message.get("content") or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Failure(Cause.BROKEN, "a reply that is not a chat completion") from None
