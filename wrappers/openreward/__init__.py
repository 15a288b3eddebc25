"""The environments as an OpenReward server. docs/serve.md is its manual."""

import asyncio
import math
import os
import socket
from collections.abc import Iterable
from contextlib import ExitStack
from types import FrameType
from typing import Unpack

from math_gym import sandbox
from math_gym.episode.settings import Keywords, Settings, check_count
from math_gym.wrappers._extras import require

require("openreward", "openreward")

import uvicorn  # noqa: E402

from math_gym.wrappers.openreward._catalogue import PUBLISHED, Catalogue  # noqa: E402
from math_gym.wrappers.openreward._episodes import Episodes  # noqa: E402
from math_gym.wrappers.openreward._guard import TOKEN_VARIABLE, Guard, check_access  # noqa: E402
from math_gym.wrappers.openreward._routes import make_app  # noqa: E402

__all__ = ["Server"]


class Server:
    """An HTTP server that offers the environments to OpenReward's client.

    Making it loads the data, tries the sandbox and takes the port. `run` then answers requests. If the variable
    `MATH_GYM_TOKEN` is set, clients must give its value as their API key.

    Args:
        names: The environments to serve. By default, the five that OpenReward publishes.
        host: The address to listen on. Any but a loopback address needs `MATH_GYM_TOKEN`.
        port: The port to listen on, or 0 for any free one.
        add_splits: Training or generated splits to offer, beside the published ones.
        idle_seconds: An episode is ended after this long with no request.
        max_episodes: The most episodes that may be open at once.
        **keywords: Keywords of `gym.make` for every environment, except `split`, which the client chooses.

    Attributes:
        names: The names by which clients ask for the environments.
        url: The server's address.
    """

    def __init__(
        self,
        names: str | Iterable[str] = PUBLISHED,
        *,
        host: str = "127.0.0.1",
        port: int = 8080,
        add_splits: str | Iterable[str] = (),
        idle_seconds: float = 900,
        max_episodes: int = 256,
        **keywords: Unpack[Keywords],
    ) -> None:
        host = "127.0.0.1" if host.lower() == "localhost" else host  # whatever a resolver would make of it
        token = os.environ.get(TOKEN_VARIABLE) or None
        check_access(host, token)
        if not (isinstance(idle_seconds, int | float) and 0 < idle_seconds < math.inf):
            raise ValueError(f"idle_seconds must be a positive number, not {idle_seconds!r}.")
        check_count("max_episodes", max_episodes)
        with ExitStack() as stack:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = stack.enter_context(socket.create_server((host, port), family=family, backlog=2048))
            # Connections inherit it. Without it, each small reply waits for a delayed acknowledgement.
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            catalogue = Catalogue(_listed(names), _listed(add_splits), keywords)
            stack.callback(catalogue.close)
            if catalogue.needs_sandbox:  # keep the pool up between episodes, and find out now whether it works
                settings = Settings.of(keywords)
                executor = sandbox.open_executor(settings.executor, settings.isolation)
                stack.callback(executor.close)
                executor.isolation()
            episodes = Episodes(idle_seconds, max_episodes)
            self._http = _Http(Guard(make_app(catalogue, episodes), token), episodes)
            self._held = stack.pop_all()
        self.names = catalogue.names
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"

    def run(self) -> None:
        """Serve until `stop`, or in the main thread until SIGINT or SIGTERM. Open episodes are then ended."""
        with self._held:
            self._http.run([self._socket])

    def stop(self) -> None:
        """Make `run` return. Any thread may call this."""
        self._http.should_exit = True


class _Http(uvicorn.Server):
    def __init__(self, app: Guard, episodes: Episodes) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                timeout_keep_alive=60,  # longer than the client's, or it may write to a closing connection
                timeout_graceful_shutdown=5,
            )
        )
        self._episodes = episodes

    async def main_loop(self) -> None:
        expiry = asyncio.create_task(self._episodes.expire_forever())
        try:
            await super().main_loop()
        finally:
            expiry.cancel()
            await self._episodes.close()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own raises the signal again, which would end the process before the sandbox is stopped.
        self.should_exit = True


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
