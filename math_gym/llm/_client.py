"""One model at one endpoint: its connections, what it is known to take, and a single request to it.

`openai`, `tenacity` and `asyncio` are imported on first use, since every environment imports the judge.
"""

import json
import re
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from math_gym._forks import Lock
from math_gym.llm._endpoints import Cause, Failure, failures, words
from math_gym.llm._replies import Reply, read_reply
from math_gym.llm._streams import assembled

_CONNECT_SECONDS = 10.0
_MOST_QUOTED = 500
_LIMITS = ("max_completion_tokens", "max_tokens")

_connecting = Lock()


@dataclass(frozen=True)
class Question:
    messages: list[dict[str, Any]]
    tools: Sequence[Mapping[str, Any]] = ()
    stop: Sequence[str] = ()


@dataclass(eq=False, repr=False)
class Client:
    """It can be pickled, and a copy opens its own connections."""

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
    streams: bool = False
    takes_stream_options: bool = True
    has_own_limit: bool = False
    """Whether a request with no limit of tokens was seen to get less than the room that was left."""
    _warned: set[str] = field(default_factory=set)
    _blocking: Any = None
    _by_loop: weakref.WeakKeyDictionary[Any, Any] = field(default_factory=weakref.WeakKeyDictionary)

    def __reduce__(self) -> tuple[Any, ...]:
        return Client, tuple(value for name, value in vars(self).items() if not name.startswith("_"))

    @property
    def limit(self) -> int:
        """The most tokens that the user allows a reply."""
        fields = self.sampling.get("extra_body", {}), self.sampling
        return next(int(each[name]) for each in fields for name in _LIMITS if type(each.get(name)) is int)

    def request(self, question: Question, room: int | None, streams: bool = False) -> dict[str, Any]:
        """The keywords for the library. `room` is the limit of tokens, or None to leave that to the server."""
        request = {"model": self.model, "messages": question.messages, **self.sampling}
        extra = request["extra_body"] = dict(request.get("extra_body", {}))
        for fields in (request, extra) if room != self.limit else ():
            for name in _LIMITS:
                if fields.pop(name, None) is not None and room is not None:
                    fields[name] = room
        if question.tools and self.tool_calls != "text":
            request["tools"] = question.tools
        if question.stop and self.takes_stop:
            request["stop"] = list(question.stop)
        if streams or self.streams:
            extra["stream"] = True  # given so, the library still reads the whole body, and reports a broken one
            if self.takes_stream_options:
                extra.setdefault("stream_options", {"include_usage": True})
        return request

    def send(self, request: dict[str, Any], room: int | None) -> Reply:
        """One attempt, which blocks. Raises `Failure`."""
        from openai import OpenAI, Stream

        with _connecting:  # the library's cached properties have locks, which a fork must not find held
            self._blocking = self._blocking or self._connect(OpenAI)
            create = self._blocking.chat.completions.with_raw_response.create
        with self._quoting(), failures():
            response = create(**request).http_response
            with self._reading(response.text):
                if not _is_stream(response.text):
                    return self._read(json.loads(response.text), room)
                chunks = Stream(cast_to=object, response=response, client=self._blocking)
                return self._read(assembled(list(chunks)), room)

    async def asend(self, request: dict[str, Any], room: int | None) -> Reply:
        """As `send`, in the running event loop."""
        from asyncio import get_running_loop, timeout

        from openai import AsyncOpenAI, AsyncStream

        if (loop := get_running_loop()) not in self._by_loop:
            self._by_loop[loop] = self._connect(AsyncOpenAI)
        connections = self._by_loop[loop]
        create = connections.chat.completions.with_raw_response.create
        with self._quoting(), failures():
            async with timeout(self.timeout):  # the library's starts again with each chunk
                response = (await create(**request)).http_response
            with self._reading(response.text):
                if not _is_stream(response.text):
                    return self._read(json.loads(response.text), room)
                chunks = AsyncStream(cast_to=object, response=response, client=connections)
                return self._read(assembled([chunk async for chunk in chunks]), room)

    async def aclose(self, loop: object) -> None:
        """Close the connections of this event loop."""
        if (connections := self._by_loop.pop(loop, None)) is not None:
            await connections.close()

    def adapt(self, said: str, request: Mapping[str, Any]) -> bool:
        """Change the parameter that a refusal names, if there is one."""
        sampling = dict(self.sampling)
        if "stop" in request and re.search(r"\bstop\b", said):
            self.takes_stop = False  # it only saves tokens, since what follows a code block is ignored
        elif self.has_replied:  # so that all episodes are alike
            return False
        elif "max_completion_tokens" in said and "max_tokens" in sampling:
            sampling["max_completion_tokens"] = sampling.pop("max_tokens")
        elif "temperature" in said and sampling.pop("temperature", None) is not None:
            self.warn("The endpoint takes no temperature, so it samples at its own.")
        elif "stream_options" in said and "stream_options" in request["extra_body"] and self.takes_stream_options:
            self.takes_stream_options = False
        elif re.search(r"\bstream", said, re.IGNORECASE) and "stream" not in request["extra_body"]:
            self.streams = True
        else:
            return False
        self.sampling = sampling
        return True

    def warn(self, text: str) -> None:
        if self.warns and text not in self._warned:
            self._warned.add(text)
            warnings.warn(text, stacklevel=1)

    def _connect(self, kind: Callable[..., Any]) -> Any:
        """Each keyword is spelt out, or the library would fill it from the user's OPENAI_ variables."""
        from openai import Omit, Timeout

        key = self.api_key or "none"
        headers: dict[str, Any] = {"Authorization": f"Bearer {key}"}
        if self.base_url is not None:
            headers |= {"OpenAI-Organization": Omit(), "OpenAI-Project": Omit()}
        limit = Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS))
        return kind(api_key=key, base_url=self.base_url, default_headers=headers, max_retries=0, timeout=limit)

    @contextmanager
    def _quoting(self) -> Iterator[None]:
        """Leaves a failure's words fit to show: on one short line, with no key, and nothing that a terminal obeys."""
        try:
            yield
        except Failure as failure:
            self.has_connected |= failure.status > 0
            said = self._without_key(failure.said, however_short=True)[:_MOST_QUOTED]
            failure.said = " ".join("".join(each if each.isprintable() else " " for each in said).split())
            raise

    @contextmanager
    def _reading(self, body: str) -> Iterator[None]:
        self.has_connected = True
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Failure(Cause.BROKEN, "a reply that is not a chat completion", words(body)) from None

    def _read(self, body: Any, room: int | None) -> Reply:
        return read_reply(self._without_key(body), room)

    def _without_key(self, value: Any, however_short: bool = False) -> Any:
        """A stand-in such as "x" or "EMPTY" may well occur in a reply, so it is hidden only as a word of an error."""
        key = self.api_key or ""
        if not key or (len(key) <= 7 and not however_short):
            return value
        if isinstance(value, dict):
            return {self._without_key(name): self._without_key(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self._without_key(each) for each in value]
        if not isinstance(value, str):
            return value
        escaped = json.dumps(key)[1:-1]
        spellings = "|".join(map(re.escape, (escaped.replace("/", r"\/"), escaped, quote(key, safe=""), key)))
        return re.sub(spellings if len(key) > 7 else rf"(?<!\w)(?:{spellings})(?!\w)", "***", value)


def _is_stream(body: str) -> bool:
    """Some servers stream unasked, and some answer a request for a stream with JSON."""
    return re.match(r"\s*(data|event|id|retry|):", body) is not None
