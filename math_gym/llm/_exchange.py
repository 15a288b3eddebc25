"""Gets a reply to a question: retries, adapts a refused request, and finds the room that is left in the context.

Servers word their errors as they please, so the reason for a refusal is found by asking again with one thing changed.
"""

import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

from math_gym.llm._client import Client, Question
from math_gym.llm._endpoints import Cause, Failure
from math_gym.llm._replies import OUT_OF_TOKENS, Reply

_LEAST_ROOM = 16  # some servers take no lower limit
_MOST_NUMBERS = 6
_OUT_OF_ROOM = "The reply was cut off short of the token limit, where the server had no more room for it."

Persists = Callable[[list[Failure]], bool]
"""Given a request's failures so far, while retries remain, says whether to use one."""


@dataclass(frozen=True)
class Exchange:
    client: Client
    persists: Persists
    send: Callable[[dict[str, Any], int | None], Awaitable[Reply]]
    sleep: Callable[[float], Awaitable[None]]

    async def ask(self, question: Question) -> Reply:
        """The model's reply, finished or cut off. Raises the `Failure` that prevents one."""
        client = self.client
        form = client.request(question, client.limit)
        try:
            reply = await self._retried(question, client.limit)
        except Failure as failure:
            if failure.cause is not Cause.REQUEST and failure.status != 500:
                raise
            if (mended := await self._mended(question, failure)) is not None:
                reply = mended
            elif client.request(question, client.limit) != form:  # by this question's doing, or another's
                return await self.ask(question)
            else:
                raise
        client.has_replied = True
        return reply

    async def accepts(self, question: Question) -> bool:
        """Whether the server will begin a reply. Raises `Failure` if it is too busy or broken to tell."""
        # A server may refuse so low a limit as such, if the model has a budget for thinking.
        return bool(await self._tried(question, self._least) or await self._tried(question, self.client.limit))

    @property
    def _least(self) -> int:
        return min(_LEAST_ROOM, self.client.limit)

    async def _mended(self, question: Question, failure: Failure) -> Reply | None:
        """After a refusal or a lasting 500: a reply got in another way. Or else None, and the client may be changed."""
        client, bare = self.client, replace(question, tools=())
        form = client.request(question, client.limit)
        blames_tools = client.tool_calls == "auto" and "tools" in form and "tool" in failure.said.lower()
        if blames_tools and not client.has_replied and not await self.accepts(question):
            if await self.accepts(bare) and not client.has_replied:
                client.warn("The endpoint takes no tools, so calls are read from the model's text.")
                client.tool_calls = "text"
            return None
        if client.request(question, client.limit) != form:
            return None
        if failure.status == 500:
            if blames_tools and client.retries:  # it can't parse this model's call, so we read that from the text
                return await self._tried(bare, client.limit)
            client.adapt(failure.said, form)
            return None
        if reply := await self._with_less_room(question, failure.said):
            return reply
        if not (client.has_replied or client.streams) and await self._unless_refused(question, self._least, True):
            client.streams = True
        return None

    async def _with_less_room(self, question: Question, said: str) -> Reply | None:
        """None if the question is refused however little room its reply is given."""
        client, limit, numbers = self.client, self.client.limit, _numbers(said)
        unlimited = None if client.has_own_limit else await self._unless_refused(question, None)
        if reply := unlimited:  # most servers give it all the room that is left
            used = reply.usage.get("completion_tokens", 0)
            # vLLM says `tool_calls` of a cut-off reply too.
            fills_context = reply.finish_reason == "tool_calls" and sum(reply.usage.values()) in {*numbers} - {limit}
            if used > limit:
                return replace(reply, cut_off=OUT_OF_TOKENS)
            if reply.cut_off != OUT_OF_TOKENS and not fills_context:
                return reply
        elif not (reply := await self._unless_refused(question, used := self._least)):
            return None
        # If the reply so far has filled the context, each of these is refused.
        for room in _rooms(numbers, used + _LEAST_ROOM, limit) if used else ():
            if longer := await self._unless_refused(question, room):
                client.has_own_limit |= unlimited is not None
                return replace(longer, cut_off=_OUT_OF_ROOM) if longer.cut_off == OUT_OF_TOKENS else longer
        return replace(reply, cut_off=_OUT_OF_ROOM) if unlimited or reply.cut_off else reply

    async def _unless_refused(self, question: Question, room: int | None, streams: bool = False) -> Reply | None:
        try:
            return await self._retried(question, room, streams)
        except Failure as failure:
            if failure.cause is Cause.REQUEST:
                return None
            raise

    async def _tried(self, question: Question, room: int) -> Reply | None:
        """None if the request is refused or crashes the server, which is not retried."""

        def persists(failures: list[Failure]) -> bool:
            return not failures[-1].may_be_provoked and self.persists(failures)

        try:
            return await replace(self, persists=persists)._retried(question, room)
        except Failure as failure:
            if failure.may_be_provoked:
                return None
            raise

    async def _retried(self, question: Question, room: int | None, streams: bool = False) -> Reply:
        from tenacity import AsyncRetrying

        seen: list[Failure] = []

        def retry(state: Any) -> bool:
            if not isinstance(error := state.outcome.exception(), Failure):
                return False
            seen.append(error)
            return not error.is_refusal and len(seen) <= self.client.retries and self.persists(seen)

        retrying = AsyncRetrying(sleep=self.sleep, retry=retry, wait=lambda _: seen[-1].pause(len(seen) - 1))
        return await retrying(self._adapted, question, room, streams)

    async def _adapted(self, question: Question, room: int | None, streams: bool) -> Reply:
        """A request that is changed as the server asks is sent again at once, and uses up no retry."""
        while True:
            request = self.client.request(question, room, streams)
            try:
                return await self.send(request, room)
            except Failure as failure:
                # Another request may just have made the change that this one is asked for.
                is_stale = request != self.client.request(question, room, streams)
                if not (failure.cause is Cause.REQUEST and (is_stale or self.client.adapt(failure.said, request))):
                    raise


def _numbers(said: str) -> list[int]:
    """In any language, a refusal tends to give the room that is left, or the sizes of the context and of the prompt."""
    numbers = map(int, re.findall("[0-9]+", re.sub("(?<=[0-9]),(?=[0-9]{3})", "", said)))
    return [number for number in dict.fromkeys(numbers) if number > _LEAST_ROOM][:_MOST_NUMBERS]


def _rooms(numbers: list[int], least: int, refused: int) -> list[int]:
    """Limits to try, from the highest, since a refusal is free and a reply is a sample."""
    rooms, step = {whole - part for whole in numbers for part in (0, *numbers)}, refused
    while step := step * 3 // 4:
        rooms.add(step)
    return sorted((room for room in rooms if least < room < refused), reverse=True)


def complete(
    client: Client,
    question: Question,
    persists: Persists,
    sleep: Callable[[float], None],
    slot: AbstractContextManager[Any],
) -> Reply:
    """`Exchange.ask` for a thread with no event loop. `slot` is held during each request."""

    async def send(request: dict[str, Any], room: int | None) -> Reply:
        with slot:
            return client.send(request, room)

    async def pause(seconds: float) -> None:
        sleep(seconds)

    try:
        Exchange(client, persists, send, pause).ask(question).send(None)  # it never suspends, so one step ends it
    except StopIteration as end:
        reply: Reply = end.value
        return reply
    raise AssertionError("A blocking exchange waited for an event loop.")
