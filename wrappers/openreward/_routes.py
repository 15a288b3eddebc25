"""OpenReward's HTTP protocol.

The library's own `Server` is not used: it sends a request with no variant to its first environment, has a fixed expiry
and no bound on episodes, and refuses a number where a tool takes a string.
"""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from openreward.environments import types as wire
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from math_gym.actions import call_action
from math_gym.episode.splits import Choice
from math_gym.errors import MathGymError
from math_gym.limits import MAX_ACTION_BYTES, MIB
from math_gym.wrappers.openreward._catalogue import Catalogue, Offer
from math_gym.wrappers.openreward._episodes import Action, Episode, Episodes, Reply, explain, on_thread

_Model = TypeVar("_Model", bound=BaseModel)
_Handler = Callable[[Request], Awaitable[Any]]

_MAX_CALL_BYTES = 4 * MAX_ACTION_BYTES  # an action within its limit may triple when its JSON is made ASCII
_HEARTBEAT_SECONDS = 10  # the client gives up after 30 s of silence
_CHUNK_CHARACTERS = 4096


def make_app(catalogue: Catalogue, episodes: Episodes) -> Starlette:
    api = _Api(catalogue, episodes)
    of_server = {
        "GET": [api.health, api.version, api.list_environments],
        "POST": [api.create_session, api.create, api.ping, api.delete, api.delete_session],
    }
    of_environment = {
        "GET": [api.splits, api.tools, api.task_tools, api.prompt, api.messages],
        "POST": [api.tasks, api.num_tasks, api.task, api.task_range, api.call],
    }
    routes = [
        Route(f"{prefix}/{handler.__name__}", _endpoint(handler), methods=[method])
        for prefix, table in (("", of_server), ("", of_environment), ("/{variant}", of_environment))
        for method, handlers in table.items()
        for handler in handlers
    ]
    routes.append(Route("//ping", _endpoint(api.ping), methods=["POST"]))  # from a base URL that ends in a slash
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys((HTTPException, MathGymError, Exception), _failure))
    app.router.redirect_slashes = False
    return app


class _Api:
    """Each public method answers the route of its name."""

    def __init__(self, catalogue: Catalogue, episodes: Episodes) -> None:
        self._catalogue = catalogue
        self._episodes = episodes

    async def health(self, request: Request) -> object:
        return {"status": "ok"}

    async def version(self, request: Request) -> object:
        return {"version": version("openreward"), "build_sha": None}

    async def list_environments(self, request: Request) -> object:
        return self._catalogue.names

    async def splits(self, request: Request) -> object:
        return [
            {"name": name, "type": "train" if name.startswith("train") or name == "generated" else "test"}
            for name in self._offer(request).splits
        ]

    async def tools(self, request: Request) -> object:
        return _tools(self._offer(request))

    async def tasks(self, request: Request) -> object:
        offer, asked = self._offer(request), await _read(request, wire.ListTasks)
        return {"tasks": await on_thread(offer.task_specs, asked.split), "env_name": offer.name}

    async def num_tasks(self, request: Request) -> object:
        offer, asked = self._offer(request), await _read(request, wire.NumTasks)
        return {"num_tasks": await on_thread(offer.count, asked.split)}

    async def task(self, request: Request) -> object:
        offer, asked = self._offer(request), await _read(request, wire.GetTask)
        return {"task": await on_thread(offer.task_spec, asked.split, asked.index), "env_name": offer.name}

    async def task_range(self, request: Request) -> object:
        offer, asked = self._offer(request), await _read(request, wire.GetTaskRange)
        specs = await on_thread(offer.task_specs, asked.split, asked.start, asked.stop)
        return {"tasks": specs, "env_name": offer.name}

    async def create_session(self, request: Request) -> object:
        """Only an id. Nothing is held until an episode is created."""
        return Response(_event("task_id", str(uuid.uuid4())) + _event("end", ""), media_type="text/event-stream")

    async def create(self, request: Request) -> object:
        session, asked = _session(request), await _read(request, wire.CreateSession)
        if asked.toolset_name is not None:
            raise HTTPException(400, "Toolsets are not offered here. Use the environment's own tools.")
        choice: Choice
        if asked.task_spec is None:
            split, choice = asked.split, {"index": asked.index}
        else:  # whatever else it holds is the client's word, and is ignored
            split, choice = asked.task_spec.get("split", "test"), {"task_id": asked.task_spec.get("id")}
            if not isinstance(split, str) or not isinstance(choice["task_id"], str):
                raise HTTPException(400, "A task spec needs the strings 'id' and 'split', as this server lists them.")
        await self._episodes.begin(session, self._offer(request, asked.env_name), split, choice)
        return {"sid": session}

    async def ping(self, request: Request) -> object:
        self._episodes.get(_session(request))
        return {"status": "ok"}

    async def delete(self, request: Request) -> object:
        await self._episodes.end(_session(request))
        return {"sid": _session(request)}

    async def delete_session(self, request: Request) -> object:
        return await self.delete(request)

    async def task_tools(self, request: Request) -> object:
        return _tools(self._episode(request).offer)

    async def prompt(self, request: Request) -> object:
        return [{"type": "text", "text": self._episode(request).prompt, "detail": None}]

    async def messages(self, request: Request) -> object:
        return [{"role": "user", "blocks": await self.prompt(request), "detail": None}]

    async def call(self, request: Request) -> object:
        # Read without the library's model, so that nothing a policy wrote is refused before it has cost a turn.
        body = await _body(request, _MAX_CALL_BYTES)
        episode = self._episode(request)
        action: Action = _overlong_action
        if body is not None:
            asked = _decode(body)
            if not isinstance(asked.get("name"), str) or not isinstance(asked.get("input"), dict):
                raise HTTPException(400, "A call needs a string 'name' and an object 'input'.")
            if (resumed := asked.get("task_id")) is not None:
                if not isinstance(resumed, str) or resumed not in episode.calls:
                    raise HTTPException(400, "This episode has no such call to resume.")
                return _stream(resumed, episode.calls[resumed])
            action = partial(call_action, episode.offer.tools, asked["name"], asked["input"])
        return _stream(*episode.start_call(action))

    def _offer(self, request: Request, also_named: str | None = None) -> Offer:
        """The client sends its `name` in a header, and its `variant`, if any, in the path."""
        names = (request.headers.get("x-deployment"), request.path_params.get("variant"), also_named)
        return self._catalogue.find(names)

    def _episode(self, request: Request) -> Episode:
        episode = self._episodes.get(_session(request))
        self._offer(request, episode.offer.name)
        return episode


def _overlong_action() -> str:
    """Stands for a call too long to keep, so that the environment gives its verdict on one."""
    return " " * (MAX_ACTION_BYTES + 1)


def _tools(offer: Offer) -> object:
    tools = [
        wire.ToolSpec(
            name=spec.name, description=spec.description, input_schema=spec.schema()["function"]["parameters"]
        )
        for spec in offer.tools
    ]
    return wire.ListToolsOutput(tools=tools).model_dump()


def _session(request: Request) -> str:
    if not (session := request.headers.get("x-session-id")):
        raise HTTPException(400, "The header X-Session-ID is missing.")
    return session


async def _body(request: Request, limit: int) -> bytes | None:
    """None if it is over the limit."""
    body = bytearray()
    try:
        async for piece in request.stream():
            if len(body) <= limit:
                body += piece
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    return bytes(body) if len(body) <= limit else None


def _decode(body: bytes) -> dict[str, Any]:
    try:
        # Numbers stay as they were written: every argument is text, and a float would lose digits.
        decoded = json.loads(body, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The request is not JSON: {error}.") from error
    if not isinstance(decoded, dict):
        raise HTTPException(400, "The request must be a JSON object.")
    return decoded


async def _read(request: Request, model: type[_Model]) -> _Model:
    if (body := await _body(request, MIB)) is None:
        raise HTTPException(413, "The request is over the limit of 1 MiB.")
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc'])) or 'The request'}: {each['msg']}." for each in error.errors())
        raise HTTPException(422, " ".join(faults)) from error


def _stream(call_id: str, call: asyncio.Task[Reply]) -> Response:
    async def events() -> AsyncIterator[str]:
        yield _event("task_id", call_id)
        while (await asyncio.wait([call], timeout=_HEARTBEAT_SECONDS))[1]:
            yield ": running\n\n"
        if call.cancelled():
            yield _event("error", "The server is stopping.")
        elif (error := call.exception()) is not None:
            yield _event("error", " ".join(explain(error).split()))
        else:
            # The client strips the spaces that a chunk starts with, so none is sent bare.
            text = json.dumps(call.result(), separators=(",", ":")).replace(" ", r"\u0020")
            for start in range(0, len(text), _CHUNK_CHARACTERS):
                end = start + _CHUNK_CHARACTERS
                yield _event("chunk" if end < len(text) else "end", text[start:end])

    return StreamingResponse(events(), media_type="text/event-stream", headers={"Cache-Control": "no-cache"})


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"


def _endpoint(handler: _Handler) -> _Handler:
    async def respond(request: Request) -> Response:
        result = await handler(request)
        return result if isinstance(result, Response) else _json(result)

    return respond


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"detail": error.detail}, error.status_code)
    return _json({"detail": explain(error)}, 500)


def _json(content: object, status: int = 200) -> Response:
    """As ASCII, since text may hold lone surrogates."""
    return Response(json.dumps(content), status, media_type="application/json")
