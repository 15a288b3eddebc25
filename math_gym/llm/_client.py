"""Sends a chat request, reads the reply, adapts a refused request and retries, blocking or in an event loop.

`openai`, `tenacity` and `asyncio` are imported on first use, since every environment imports the judge.
"""

import json
import re
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from math_gym._forks import Lock
from math_gym.llm._endpoints import Cause, Failure, failures

_CONNECT_SECONDS = 10.0
_MOST_QUOTED = 500

Read = Callable[[Any, str | None, Any], Any]
"""Makes the result from a reply's message and finish reason. If it can't, the reply counts as garbled."""
Persists = Callable[[list[Failure]], bool]
"""Given a request's failures so far, while retries remain, says whether to use one."""
_connecting = Lock()


class _Adapted(Exception):
    """The request was refused, and has been changed as the server asked."""


@dataclass(eq=False, repr=False)
class Client:
    """One model at one endpoint. It can be pickled, and a copy opens its own connections."""

    model: str
    base_url: str | None
    api_key: str | None
    timeout: float
    retries: int
    sampling: dict[str, Any]
    tool_calls: str = "text"
    """`native` always sends the tools, `text` never does, and `auto` does unless the server refuses them."""
    warns: bool = True
    """Whether to warn when the server's demands change how the model is sampled."""
    has_connected: bool = False
    has_replied: bool = False
    takes_stop: bool = True
    _blocking: Any = None
    _by_loop: weakref.WeakKeyDictionary[Any, Any] = field(default_factory=weakref.WeakKeyDictionary)

    def __reduce__(self) -> tuple[Any, ...]:
        return Client, tuple(value for name, value in vars(self).items() if not name.startswith("_"))

    def complete(
        self,
        messages: Any,
        read: Read,
        persists: Persists,
        sleep: Callable[[float], None],
        slot: AbstractContextManager[Any],
    ) -> Any:
        """What `read` makes of the reply. `slot` is held during each attempt. Raises the last `Failure`."""
        from openai import OpenAI
        from tenacity import Retrying

        def attempt() -> Any:
            with slot, self._attempt(messages, None, ()) as request:
                return self._read(create(**request).text, read)

        with _connecting:  # the library's cached properties have locks, which a fork must not find held
            self._blocking = self._blocking or self._connect(OpenAI)
            create = self._blocking.chat.completions.with_raw_response.create
        return Retrying(sleep=sleep, **self._retry_rules(persists))(attempt)

    async def acomplete(
        self, messages: Any, tools: Any, read: Read, persists: Persists, stop: Sequence[str] = ()
    ) -> Any:
        """As `complete`, in the running event loop."""
        from asyncio import get_running_loop

        from openai import AsyncOpenAI
        from tenacity import AsyncRetrying

        async def attempt() -> Any:
            with self._attempt(messages, tools, stop) as request:
                response = await self._by_loop[loop].chat.completions.with_raw_response.create(**request)
                return self._read(response.text, read)

        if (loop := get_running_loop()) not in self._by_loop:
            self._by_loop[loop] = self._connect(AsyncOpenAI)
        return await AsyncRetrying(**self._retry_rules(persists))(attempt)

    async def aclose(self, loop: object) -> None:
        """Close the connections of this event loop."""
        if (connections := self._by_loop.pop(loop, None)) is not None:
            await connections.close()

    def _connect(self, kind: Callable[..., Any]) -> Any:
        """Each keyword is spelt out, or the library would fill it from the user's OPENAI_ variables."""
        from openai import Omit, Timeout

        key = self.api_key or "none"
        headers: dict[str, Any] = {"Authorization": f"Bearer {key}"}
        if self.base_url is not None:
            headers |= {"OpenAI-Organization": Omit(), "OpenAI-Project": Omit()}
        limit = Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS))
        return kind(api_key=key, base_url=self.base_url, default_headers=headers, max_retries=0, timeout=limit)

    def _retry_rules(self, persists: Persists) -> dict[str, Any]:
        """For tenacity. An adapted request is sent again at once, and uses up no retry."""
        seen: list[Failure] = []

        def retry(state: Any) -> bool:
            if not isinstance(error := state.outcome.exception(), Failure):
                return isinstance(error, _Adapted)
            seen.append(error)
            return not error.is_refusal and len(seen) <= self.retries and persists(seen)

        def wait(state: Any) -> float:
            return seen[-1].pause(len(seen) - 1) if isinstance(state.outcome.exception(), Failure) else 0

        return {"retry": retry, "wait": wait}

    @contextmanager
    def _attempt(self, messages: Any, tools: Any, stop: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Gives the request to send, and classifies what goes wrong with it."""
        sent = self.sampling, self.tool_calls, self.takes_stop
        offered = {"tools": tools} if tools and self.tool_calls != "text" else {}
        offered |= {"stop": list(stop)} if stop and self.takes_stop else {}
        try:
            with failures():
                yield {"model": self.model, "messages": messages, **self.sampling, **offered}
        except Failure as failure:
            self.has_connected |= failure.status > 0
            failure.said = self._without_key(failure.said, however_short=True)[:_MOST_QUOTED]
            # Another request may just have made the change that this one is asked for.
            is_stale = sent != (self.sampling, self.tool_calls, self.takes_stop)
            if (failure.is_refusal or failure.status == 500) and (is_stale or self._adapt(failure, offered)):
                raise _Adapted from None
            raise

    def _adapt(self, failure: Failure, offered: Mapping[str, Any]) -> bool:
        """Reasoning models name the token limit otherwise, and may take no temperature. Some servers take no tools."""
        if "stop" in offered and failure.status in (400, 422) and re.search(r"\bstop\b", failure.said):
            self.takes_stop = False  # it only saves tokens, since what follows a code block is ignored
            return True
        if self.has_replied:  # so that all episodes are alike
            return False
        sampling, said = dict(self.sampling), failure.said
        if "max_completion_tokens" in said and "max_tokens" in sampling:
            sampling["max_completion_tokens"] = sampling.pop("max_tokens")
        elif "temperature" in said and sampling.pop("temperature", None) is not None:
            if self.warns:
                warnings.warn("The endpoint takes no temperature, so it samples at its own.", stacklevel=1)
        elif (
            self.tool_calls == "auto"
            and "tools" in offered
            and "tool" in said.lower()
            and failure.status in (400, 422, 500)
        ):
            warnings.warn("The endpoint takes no tools, so calls are read from the model's text.", stacklevel=1)
            self.tool_calls = "text"
        else:
            return False
        self.sampling = sampling
        return True

    def _read(self, body: str, read: Read) -> Any:
        self.has_connected = True
        try:
            choice = (whole := json.loads(self._without_key(body)))["choices"][0]
            if (ending := choice.get("finish_reason")) in ("abort", "error"):
                raise Failure(Cause.BROKEN, "the server gave up on its reply")
            result = read(choice.get("message"), ending, whole.get("usage"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Failure(Cause.BROKEN, "a reply that is not a chat completion") from None
        self.has_replied = True
        return result

    def _without_key(self, text: str, however_short: bool = False) -> str:
        """A stand-in such as "x" or "EMPTY" may well occur in a reply, so it is hidden only as a word of an error."""
        key = self.api_key or ""
        if len(key) > 7:
            return text.replace(key, "***")
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "***", text) if key and however_short else text
