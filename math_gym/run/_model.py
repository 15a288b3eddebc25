"""A language model behind an OpenAI-compatible endpoint, as a policy."""

import asyncio
import logging
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from math_gym.episode.messages import CUT_OFF, FINISH_REASON, USAGE, Message, assistant_message, without_unknown
from math_gym.errors import InfrastructureError, MathGymError
from math_gym.llm import (
    Cause,
    Client,
    Exchange,
    Failure,
    Question,
    Reply,
    check,
    checked_key,
    checked_url,
    is_the_models_doing,
    token_counts,
)
from math_gym.run._wire import outgoing

_MOST_FAILURES_IN_A_ROW = 32
_RETRIES_BEFORE_FIRST_CONTACT = 2
_SECONDS_BETWEEN_NOTICES = 60
_OURS_TO_SET = {"model", "messages", "tools", "stream", "n"}


class Model:
    """A language model behind an OpenAI-compatible endpoint, as a policy for `evaluate` and `rollout`.

    Making one sends nothing. It can be pickled, and the pickle holds its API key.

    Args:
        name: The model's name on the server.
        base_url: The server's address, such as `http://localhost:8000/v1`. By default, OpenAI's.
        api_key: The server's key. `OPENAI_API_KEY` is used only if there is neither this nor `base_url`.
        temperature: The sampling temperature, from 0 to 2.
        top_p: The probability mass to sample from. By default, the server's own.
        max_tokens: The most tokens in one reply. A reply that is cut off there ends its episode as `unanswered`.
        system: A system message to put before each conversation.
        tool_calls: `"native"` sends the tools' schemas to the server. `"text"` doesn't, and calls are read from the
            model's text. `"auto"` sends them unless the server refuses them, or the prompt is plain text.
        extra_body: More fields for each request, such as `{"top_k": 20}`.
        retries: How many times a failed request is sent again, before its episode ends as `ungraded`.
        timeout: Seconds to wait for one reply.
        stream: Whether to ask for each reply as a stream. That is also done if the server takes nothing else.

    Attributes:
        settings: The arguments that can change a score, as JSON data.
    """

    def __init__(
        self,
        name: str,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        temperature: float = 0.6,
        top_p: float | None = None,
        max_tokens: int = 16384,
        system: str | None = None,
        tool_calls: str = "auto",
        extra_body: Mapping[str, Any] | None = None,
        retries: int = 8,
        timeout: float = 3600.0,
        stream: bool = False,
    ) -> None:
        sampling: dict[str, Any] = {"temperature": temperature, "top_p": top_p, "max_tokens": max_tokens}
        check(model=name, **sampling, tool_calls=tool_calls, retries=retries, timeout=timeout, stream=stream)
        sampling["extra_body"] = dict(extra_body or {})
        if _OURS_TO_SET & sampling["extra_body"].keys():
            raise ValueError(f"extra_body may not set any of {sorted(_OURS_TO_SET)}.")
        if api_key is None and base_url is None and not (api_key := os.environ.get("OPENAI_API_KEY")):
            raise MathGymError(f"The model {name!r} needs its server's base URL, or for OpenAI's, OPENAI_API_KEY.")
        self.__name__ = name
        self.settings = {"name": name, **sampling, "system": system, "tool_calls": tool_calls}
        given = {key: value for key, value in sampling.items() if value is not None}
        url, key = checked_url(base_url), checked_key(api_key, "The API key")
        self._client = Client(name, url, key, timeout, retries, given, tool_calls, streams=stream)
        self._opening = [] if system is None else [{"role": "system", "content": system}]
        self._reasoning_key = "reasoning"
        self._failures_in_a_row = 0
        self._quiet_until = 0.0

    def __repr__(self) -> str:
        return f"Model({self.__name__!r}, {self._client.base_url!r})"

    async def __call__(
        self, messages: list[Message], tool_schemas: list[dict[str, Any]], stop: Sequence[str] = ()
    ) -> Message:
        """Ask the model for its next message.

        Args:
            messages: The conversation so far, in OpenAI's format.
            tool_schemas: The tools that it may call, as in `env.unwrapped.tool_schemas`.
            stop: Where to stop generating, as in `env.unwrapped.stop_strings`.

        Returns:
            The assistant's message. If the model ran out of tokens or context, its key `cut_off` says so. It has
            the server's `finish_reason` and `usage` (`prompt_tokens` and `completion_tokens`), if they were given.
        """
        client = self._client
        question = Question(outgoing([*self._opening, *messages], self._reasoning_key), tool_schemas, stop)
        exchange = Exchange(client, self._persists, client.asend, asyncio.sleep)
        try:
            reply = await _ask(exchange, question)
        except Failure as failure:
            if not await is_the_models_doing(failure, question, exchange):
                raise self._error(failure) from None
            reason = (
                f"The endpoint refuses the model's own turns, as it does when the context is full ({failure.in_full})."
            )
            return assistant_message({CUT_OFF: reason})
        self._failures_in_a_row = 0
        if "reasoning_content" in reply.message:
            self._reasoning_key = "reasoning_content"
        self._warn_if_shortened(messages, reply)
        notes = {CUT_OFF: reply.cut_off, USAGE: reply.usage, FINISH_REASON: reply.finish_reason}
        return assistant_message(reply.message | notes, turn=len(messages))

    async def aclose(self) -> None:
        """Close the connections that were opened in the running event loop. The model can still be used."""
        await self._client.aclose(asyncio.get_running_loop())

    def _persists(self, failures: list[Failure]) -> bool:
        if self._is_absent(failures[-1]) and len(failures) > _RETRIES_BEFORE_FIRST_CONTACT:
            return False
        if time.time() >= self._quiet_until:
            self._quiet_until = time.time() + _SECONDS_BETWEEN_NOTICES
            last = failures[-1]
            advice = " If it is overloaded, lower --concurrency." if last.status else ""
            logging.getLogger("math_gym").warning("The model's endpoint failed (%s). Retrying.%s", last.in_full, advice)
        return True

    def _warn_if_shortened(self, messages: list[Message], reply: Reply) -> None:
        """Only a warning, since a cache, or a template that drops old reasoning, can lower the count too."""
        before = max((token_counts(each.get(USAGE)).get("prompt_tokens", 0) for each in messages), default=0)
        if 0 < reply.usage.get("prompt_tokens", 0) < before:
            self._client.warn(
                "The endpoint counted fewer tokens in a conversation that had grown. It may be dropping the oldest "
                "messages, which hold the problem, as Ollama does when its context is too small."
            )

    def _is_absent(self, failure: Failure) -> bool:
        return failure.cause is Cause.UNREACHABLE and not self._client.has_connected

    def _error(self, failure: Failure) -> MathGymError:
        """An `InfrastructureError` leaves one episode ungraded. Any other stops the run."""
        where = self._client.base_url or "OpenAI"
        if failure.is_refusal and not (self._client.has_replied and failure.cause is Cause.REQUEST):
            return MathGymError(
                f"{where} refused the request for {self.__name__!r} ({failure}). Check the model's name, "
                f"the base URL (it usually ends in /v1), the API key, and that the context holds the prompt. "
                f"It said: {failure.said}"
            )
        if self._is_absent(failure):
            return MathGymError(f"There is no connection to {where}. Is the server up?")
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            return MathGymError(f"{where} has failed {self._failures_in_a_row} episodes in a row ({failure.in_full}).")
        return InfrastructureError(f"The model's endpoint failed ({failure}). {failure.said}".strip())


async def _ask(exchange: Exchange, question: Question) -> Reply:
    """Most servers want their own fields back, or ignore them. A few refuse them."""
    try:
        return await exchange.ask(question)
    except Failure as failure:
        known = replace(question, messages=[without_unknown(message) for message in question.messages])
        if failure.cause is Cause.REQUEST and known != question and await exchange.accepts(known):
            return await exchange.ask(known)
        raise
