"""A language model behind an OpenAI-compatible endpoint, as a policy."""

import asyncio
import json
import logging
import math
import os
import time
import warnings
import weakref
from collections.abc import Mapping
from typing import Any

from math_gym.episode.messages import Message
from math_gym.errors import InfrastructureError, MathGymError
from math_gym.llm._endpoints import Cause, Failure, adapted, checked_key, checked_url, client_keywords, failures
from math_gym.run._wire import CUT_OFF, outgoing, read_reply

_TOOL_CALLS = ("auto", "native", "text")
_MOST_FAILURES_IN_A_ROW = 32
_RETRIES_BEFORE_FIRST_CONTACT = 2
_SECONDS_BETWEEN_NOTICES = 60
_OURS_TO_SET = {"model", "messages", "tools", "stream", "n"}


class Model:
    """A policy for `evaluate` and `rollout`. docs/evaluating.md has the keywords.

    `OPENAI_API_KEY` is used only if there is neither `api_key` nor `base_url`.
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
    ) -> None:
        extra_body = dict(extra_body or {})
        for is_sound, rule in (
            (isinstance(name, str) and name.strip(), f"A model must have a name, not {name!r}"),
            (0 <= temperature <= 2, f"temperature must be from 0 to 2, not {temperature!r}"),
            (top_p is None or 0 < top_p <= 1, f"top_p must be above 0 and at most 1, not {top_p!r}"),
            (type(max_tokens) is int and max_tokens > 0, f"max_tokens must be a positive integer, not {max_tokens!r}"),
            (tool_calls in _TOOL_CALLS, f"tool_calls must be one of {list(_TOOL_CALLS)}, not {tool_calls!r}"),
            (not _OURS_TO_SET & extra_body.keys(), f"extra_body may not set any of {sorted(_OURS_TO_SET)}"),
            (type(retries) is int and retries >= 0, f"retries must be an integer of at least 0, not {retries!r}"),
            (0 < timeout < math.inf, f"timeout must be a positive number of seconds, not {timeout!r}"),
        ):
            if not is_sound:
                raise ValueError(f"{rule}.")
        if api_key is None and base_url is None and not (api_key := os.environ.get("OPENAI_API_KEY")):
            raise MathGymError(f"The model {name!r} needs its server's base URL, or for OpenAI's, OPENAI_API_KEY.")
        self.__name__ = name
        self._base_url = None if base_url is None else checked_url(base_url)
        self._api_key = None if api_key is None else checked_key(api_key, "The API key")
        self._system, self._tool_calls, self._retries, self._timeout = system, tool_calls, retries, timeout
        sampling = {"temperature": temperature, "top_p": top_p, "max_tokens": max_tokens, "extra_body": extra_body}
        self.settings = {"name": name, **sampling, "system": system, "tool_calls": tool_calls}
        """All that can change a score, as JSON data."""
        self._request = {key: value for key, value in sampling.items() if value is not None}
        self._sends_tools = tool_calls != "text"
        self._reasoning_key = "reasoning"
        self._is_there = self._has_replied = False
        self._failures_in_a_row = 0
        self._quiet_until = -math.inf
        self._clients: weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, Any] = weakref.WeakKeyDictionary()

    def __repr__(self) -> str:
        return f"Model({self.__name__!r}, {self._base_url!r})"

    async def __call__(self, messages: list[Message], tool_schemas: list[dict[str, Any]]) -> Message:
        retries = 0
        while True:
            sent = self._request, self._sends_tools
            try:
                reply = await self._send(messages, tool_schemas)
            except Failure as failure:
                self._is_there |= failure.status > 0
                said = self._without_key(failure.said)[:500]
                if failure.cause is Cause.PROMPT and len(messages) > 1:  # the model's own turns made it so
                    return {"role": "assistant", "content": "", CUT_OFF: f"The endpoint refused the prompt: {said}"}
                if failure.status in (400, 422, 500) and (
                    sent != (self._request, self._sends_tools) or self._meet(said)
                ):
                    continue
                self._unless_worth_a_retry(failure, said, retries)
                self._mention(failure)
                await asyncio.sleep(failure.pause(retries))
                retries += 1
            else:
                self._has_replied, self._failures_in_a_row = True, 0
                return reply

    async def aclose(self) -> None:
        """Close the connections of the running event loop."""
        if (client := self._clients.pop(asyncio.get_running_loop(), None)) is not None:
            await client.close()

    async def _send(self, messages: list[Message], tool_schemas: list[dict[str, Any]]) -> Message:
        import openai

        if (loop := asyncio.get_running_loop()) not in self._clients:
            self._clients[loop] = openai.AsyncOpenAI(**client_keywords(self._base_url, self._api_key, self._timeout))
        opening = [] if self._system is None else [{"role": "system", "content": self._system}]
        request = self._request | ({"tools": tool_schemas} if self._sends_tools else {})
        with failures():
            response = await self._clients[loop].chat.completions.with_raw_response.create(
                model=self.__name__, messages=outgoing([*opening, *messages], self._reasoning_key), **request
            )
        self._is_there = True
        body = self._without_key(response.text)
        if json.dumps("reasoning_content") in body:
            self._reasoning_key = "reasoning_content"
        return read_reply(body, turn=len(messages))

    def _meet(self, complaint: str) -> bool:
        """Change the request as the server asks, but only before its first reply, so that all episodes are alike."""
        if self._has_replied:
            return False
        if (request := adapted(self._request, complaint)) is not None:
            if "temperature" not in request and "temperature" in self._request:
                warnings.warn("The endpoint takes no temperature, so it samples at its own.", stacklevel=1)
            self._request = request
        elif self._tool_calls == "auto" and self._sends_tools and "tool" in complaint.lower():
            warnings.warn("The endpoint takes no tools, so calls are read from the model's text.", stacklevel=1)
            self._sends_tools = False
        else:
            return False
        return True

    def _unless_worth_a_retry(self, failure: Failure, said: str, retries: int) -> None:
        """Raises `MathGymError` to stop the run, or `InfrastructureError` to leave one episode ungraded."""
        where = self._base_url or "OpenAI"
        if failure.cause in (Cause.REFUSED, Cause.PROMPT):
            if not self._has_replied or failure.status not in (400, 422):
                raise MathGymError(
                    f"{where} refused the request for {self.__name__!r} ({failure}). Check the model's name, "
                    f"the base URL (it usually ends in /v1), the API key and the token limit. It said: {said}"
                ) from None
        elif str(failure) == "no connection" and not self._is_there:
            if retries < min(self._retries, _RETRIES_BEFORE_FIRST_CONTACT):
                return
            raise MathGymError(f"There is no connection to {where}. Is the server up?") from None
        elif retries < self._retries:
            return
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise MathGymError(f"{where} has failed {self._failures_in_a_row} episodes in a row ({failure}).") from None
        raise InfrastructureError(f"The model's endpoint failed ({failure}). {said}".strip()) from None

    def _mention(self, failure: Failure) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_NOTICES
            logging.getLogger("math_gym").warning("The model's endpoint failed (%s). Retrying.", failure)

    def _without_key(self, text: str) -> str:
        # A stand-in such as "x" or "EMPTY" is no secret, and may well occur in a reply.
        return text.replace(self._api_key, "***") if self._api_key and len(self._api_key) > 7 else text
