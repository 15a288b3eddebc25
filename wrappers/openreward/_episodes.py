"""The OpenReward server's open episodes: their calls, their number and their expiry."""

import asyncio
import logging
import math
import time
import uuid
from collections.abc import Callable
from typing import Any, TypeVar

import anyio
import anyio.to_thread
from starlette.exceptions import HTTPException

from math_gym.actions import after_reasoning
from math_gym.episode.driver import Driver, Step
from math_gym.episode.prompt import how_to_call
from math_gym.episode.splits import Choice
from math_gym.errors import MathGymError
from math_gym.task import Status
from math_gym.wrappers.openreward._catalogue import Offer

_T = TypeVar("_T")
_log = logging.getLogger("math_gym.serve")

Reply = dict[str, Any]
Action = Callable[[], str]
"""Called on a thread, since writing out a long action takes a while."""


async def on_thread(function: Callable[..., _T], *arguments: object) -> _T:
    """Not from a small pool, where calls that wait for a sandbox would hold up the rest. Exit doesn't wait for it."""
    unlimited = anyio.CapacityLimiter(math.inf)
    return await anyio.to_thread.run_sync(function, *arguments, abandon_on_cancel=True, limiter=unlimited)


def explain(error: BaseException) -> str:
    """For the client. The text of an error that we didn't word might quote a reference."""
    return str(error) if isinstance(error, MathGymError) else f"The server failed with {type(error).__name__}."


class Episode:
    def __init__(self, offer: Offer, driver: Driver) -> None:
        self.offer = offer
        # The client's model calls tools through its own API, so the text format is left out.
        before, _, after = driver.messages[0]["content"].rpartition(f"{how_to_call(driver.core.tool_specs)}\n\n")
        self.prompt = before + after
        self.last_heard = time.monotonic()
        self.calls: dict[str, asyncio.Task[Reply]] = {}
        """By id, so that a client whose connection broke gets the reply without a second run."""
        self._driver = driver
        self._one_call_at_a_time = asyncio.Lock()
        self._takes_calls = True

    @property
    def is_busy(self) -> bool:
        return not all(call.done() for call in self.calls.values())

    def start_call(self, action: Action) -> tuple[str, asyncio.Task[Reply]]:
        call_id, call = uuid.uuid4().hex, asyncio.create_task(self._call(action))
        if self._takes_calls:
            self.calls[call_id] = call
        return call_id, call

    async def release(self, status: Status, reason: str) -> None:
        """Free the sandbox, once the call in progress is over. An unfinished episode ends with this status."""
        self._takes_calls = False
        async with self._one_call_at_a_time:
            if self._driver.verdict is None:
                await on_thread(self._driver.give_up, status, reason)
            if self._driver.verdict is not None:
                self.offer.take_back(self._driver)

    def abort_calls(self) -> None:
        for call in self.calls.values():
            call.cancel()

    def _step(self, action: Action) -> Step:
        opens_reasoning = self._driver.core.source.settings.opens_reasoning
        return self._driver.step(after_reasoning(action()) if opens_reasoning else action())

    async def _call(self, action: Action) -> Reply:
        async with self._one_call_at_a_time:
            if not self._takes_calls:
                return {"ok": False, "error": "The episode is over.", "reason": "episode_finished"}
            try:
                text, *_, info = await on_thread(self._step, action)
            except Exception:
                self._takes_calls = False
                _log.exception("A call on task %r of %s failed.", self._driver.core.task.id, self.offer.name)
                raise
            finally:
                self.last_heard = time.monotonic()
            verdict = self._driver.verdict
            self._takes_calls &= verdict is None
        output = {
            "blocks": [{"type": "text", "text": text, "detail": None}],
            "metadata": {key: info[key] for key in ("status", "reason", "turn")},
            # Clients keep the last reward that is not null, so a 0 on the way would stand in for `ungraded`.
            "reward": None if verdict is None or verdict.status is Status.UNGRADED else verdict.reward,
            "finished": verdict is not None,
        }
        return {"ok": True, "output": output}


class Episodes:
    """By session id. Used from the event loop alone."""

    def __init__(self, idle_seconds: float, most: int) -> None:
        self._idle_seconds = idle_seconds
        self._most = most
        self._open: dict[str, Episode] = {}
        self._opening: set[str] = set()
        self._ending: dict[asyncio.Task[None], Episode] = {}
        self._is_closed = False

    async def begin(self, session: str, offer: Offer, split: str, choice: Choice) -> None:
        if session in self._open or session in self._opening:
            raise HTTPException(400, "This session already has an episode.")
        if len(self._open) + len(self._opening) + len(self._ending) >= self._most:
            advice = "Close a session, or raise the server's --max-episodes."
            raise HTTPException(429, f"The limit of {self._most} open episodes is reached. {advice}")
        self._opening.add(session)
        try:
            driver = await on_thread(offer.begin, split, choice)
        finally:
            self._opening.remove(session)
        if self._is_closed:
            raise HTTPException(503, "The server is stopping.")
        self._open[session] = Episode(offer, driver)

    def get(self, session: str) -> Episode:
        """Asking for an episode puts off its expiry."""
        if (episode := self._open.get(session)) is None:
            causes = f"it was never begun, was deleted, or expired after {self._idle_seconds:g} s with no request"
            raise HTTPException(410, f"This session has no episode: {causes}.")
        episode.last_heard = time.monotonic()
        return episode

    async def end(self, session: str) -> None:
        """Returns once its place is free, unless a call is still running."""
        if (episode := self._open.pop(session, None)) is not None:
            ending = self._release(episode, Status.UNANSWERED, "The client closed the session with no submission.")
            if not episode.is_busy:
                await asyncio.shield(ending)

    async def expire_forever(self) -> None:
        while True:
            await asyncio.sleep(min(self._idle_seconds / 4, 5))
            for session, episode in list(self._open.items()):
                if time.monotonic() - episode.last_heard > self._idle_seconds and not episode.is_busy:
                    self._release(self._open.pop(session), Status.UNGRADED, "The client was silent for too long.")

    async def close(self) -> None:
        self._is_closed = True
        while self._open:
            self._release(self._open.popitem()[1], Status.UNGRADED, "The server stopped.")
        for episode in self._ending.values():
            episode.abort_calls()
        await asyncio.gather(*self._ending)

    def _release(self, episode: Episode, status: Status, reason: str) -> asyncio.Task[None]:
        ending = asyncio.create_task(episode.release(status, reason))
        self._ending[ending] = episode
        ending.add_done_callback(self._ending.pop)
        return ending
