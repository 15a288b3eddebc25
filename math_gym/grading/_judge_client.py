"""Requests to the judge's endpoint: retries, and whose fault a failure is."""

import email.utils
import json
import random
import re
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from math_gym.errors import MathGymError
from math_gym.grading._judge_prompt import Prompt

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60.0
_CONNECT_SECONDS = 10.0
_MOST_TIMEOUTS = 2
_BLAMES_THE_PROMPT = re.compile(
    r"context.?(length|size|window)|too.(long|large)|content.?(filter|policy|management)|invalid_prompt", re.IGNORECASE
)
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


class Cause(Enum):
    BUSY = auto()
    """The endpoint says to come back later."""
    BROKEN = auto()
    """No connection, a server error or a garbled reply."""
    SLOW = auto()
    REFUSED = auto()
    """Sending the same again won't help."""
    PROMPT = auto()
    """Refused, as too long or by a filter."""


class Failure(Exception):
    """Its message is ours. `said` is the server's, which may quote the key or the reference."""

    def __init__(self, cause: Cause, summary: str, said: str = "", retry_after: float = 0.0) -> None:
        super().__init__(summary)
        self.cause = cause
        self.said = said
        self.retry_after = retry_after


class Client:
    def __init__(self, options: Options, api_key: str | None, slots: threading.Semaphore) -> None:
        import openai

        self._options = options
        self._api_key = api_key
        self._slots = slots
        self._sampling: dict[str, Any] = {"max_tokens": options.max_tokens, "temperature": options.temperature}
        # Each of these is spelt out, or the library would fill it from the user's OPENAI_ variables.
        key = api_key or "none"
        headers: dict[str, Any] = {"Authorization": f"Bearer {key}"}
        if options.base_url is not None:
            headers |= {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
        self._openai = openai.OpenAI(
            api_key=key,
            base_url=options.base_url,
            default_headers=headers,
            max_retries=0,
            timeout=openai.Timeout(options.timeout, connect=min(options.timeout, _CONNECT_SECONDS)),
        )

    def try_out(self) -> bool:
        """Whether the model accepts a trivial pair. Raises `MathGymError` if refused, `Failure` if unreachable."""
        while True:
            try:
                return bool(_TRIAL.read(self._send_with_retries(_TRIAL, threading.Event())))
            except Failure as failure:
                if failure.cause not in (Cause.REFUSED, Cause.PROMPT):
                    raise
                if not self._adapt_sampling(failure.said):
                    said = failure.said.replace(self._api_key, "***") if self._api_key else failure.said
                    raise MathGymError(
                        f"The endpoint refused the judge {self._options.model!r} ({failure}). "
                        f"Check the model's name, the base URL and the API key. It said: {said[:500]}"
                    ) from None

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

    def _adapt_sampling(self, complaint: str) -> bool:
        """Reasoning models name the token limit otherwise, and may take no temperature."""
        if "max_completion_tokens" in complaint and "max_tokens" in self._sampling:
            self._sampling["max_completion_tokens"] = self._sampling.pop("max_tokens")
        elif "temperature" in complaint and "temperature" in self._sampling:
            del self._sampling["temperature"]
        else:
            return False
        return True

    def _send_with_retries(self, prompt: Prompt, is_settled: threading.Event) -> str:
        retries = timeouts = 0
        back_off = _FIRST_PAUSE_SECONDS
        while True:
            try:
                return self._send(prompt)
            except Failure as failure:
                timeouts += failure.cause is Cause.SLOW
                is_final = failure.cause in (Cause.REFUSED, Cause.PROMPT)
                if is_final or retries == self._options.retries or timeouts == _MOST_TIMEOUTS:
                    raise
                jitter = random.SystemRandom().uniform(0.75, 1.25)  # leaves the user's seeded stream alone
                if is_settled.wait(min(max(back_off * jitter, failure.retry_after), _LONGEST_PAUSE_SECONDS)):
                    raise
            retries += 1
            back_off *= 2

    def _send(self, prompt: Prompt) -> str:
        import openai

        try:
            with self._slots:
                response = self._openai.chat.completions.with_raw_response.create(
                    model=self._options.model, messages=[{"role": "user", "content": prompt.text}], **self._sampling
                )
        except openai.APITimeoutError:
            raise Failure(Cause.SLOW, "no reply in time") from None
        except openai.APIConnectionError:
            raise Failure(Cause.BROKEN, "no connection") from None
        except openai.APIStatusError as error:
            status, said = error.status_code, error.response.text
            raise Failure(_cause(status, said), f"HTTP {status}", said, _retry_after(error.response.headers)) from None
        return _reply_text(response.text)


def _cause(status: int, said: str) -> Cause:
    # A prompt over a whole minute's allowance of tokens gets a 429.
    if status == 413 or (status in (400, 422, 429) and _BLAMES_THE_PROMPT.search(said)):
        return Cause.PROMPT
    if status in (429, 503, 529):
        return Cause.REFUSED if "insufficient_quota" in said else Cause.BUSY
    return Cause.BROKEN if status in (408, 409) or status >= 500 else Cause.REFUSED


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The header holds those, or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value):
        return float(value)
    try:
        return email.utils.parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0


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
