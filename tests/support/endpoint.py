"""A loopback server that speaks OpenAI's chat completions, with scripted replies and faults."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    headers: dict
    """With names in lower case."""
    body: dict
    arrived: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])


@dataclass
class Reply:
    body: dict | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    pause: float = 0
    """Seconds to wait before each byte of the body."""


DROP = object()
"""Close the connection without a reply."""
STALL = object()
"""Say nothing until the server stops."""


def completion(content, finish_reason="stop", usage=None, **fields):
    """`fields` are more of the message's, such as `tool_calls`, `reasoning` or `refusal`.

    `usage` is a pair: the tokens of the prompt, and of the completion.
    """
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **fields},
    }
    body = {"id": "reply", "object": "chat.completion", "created": 0, "model": "model", "choices": [choice]}
    if usage is not None:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Reply(body)


def stream(*deltas, finish_reason="stop", then=()):
    """Server-sent events: a chunk for each delta, one for the finish reason if there is one, and the chunks `then`."""
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices += [{"index": 0, "delta": {}, "finish_reason": finish_reason}] if finish_reason else []
    chunks = [*({"object": "chat.completion.chunk", "choices": [choice]} for choice in choices), *then]
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return Reply(f": a comment\n\n{events}data: [DONE]\n\n".encode(), headers={"Content-Type": "text/event-stream"})


def error(status, message="It failed.", code=None, retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Reply({"error": {"message": message, "type": "error", "code": code}}, status, headers)


class Endpoint:
    """A context manager. Each request takes the next step of `script`, or else `respond`.

    A step is a `Reply`, the text of one, `DROP`, `STALL`, or a function from the `Request` to any of these.
    """

    def __init__(self, respond, model="model", api_key=None):
        self.respond = respond
        self.model = model
        self.api_key = api_key
        self.script = deque()
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, request):
        with self._lock:
            self.requests.append(request)
            step = self._refusal(path, request) or (self.script.popleft() if self.script else self.respond)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            while callable(step):
                step = step(request)
            if step is STALL:
                self._stopped.wait(60)
            if step is STALL or self._stopped.is_set():
                return DROP
            return completion(step) if isinstance(step, str) else step
        finally:
            with self._lock:
                self._at_once -= 1

    def _refusal(self, path, request):
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if path != "/v1/chat/completions":
            return error(404, "No such route.")
        if self.api_key is not None and given != self.api_key:
            return error(401, f"Incorrect API key provided: {given}.", "invalid_api_key")
        if request.body["model"] != self.model:
            return error(404, f"The model `{request.body['model']}` does not exist.", "model_not_found")
        return None


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client gave up
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])).decode("utf-8"))
        request = Request({name.lower(): value for name, value in self.headers.items()}, body)
        reply = self.server.endpoint._answer(self.path, request)
        if reply is DROP:
            self.close_connection = True
            return
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in (bytes([byte]) for byte in data) if reply.pause else [data]:
            time.sleep(reply.pause)
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
