"""Who may reach the OpenReward server."""

import hashlib
import hmac
import ipaddress
import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN_VARIABLE = "MATH_GYM_TOKEN"
_TOKEN = re.compile(r"[!-~]{16,}")
_HOST_HEADER = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d+)?")


def check_access(host: str, token: str | None) -> None:
    if token is None and not _is_loopback(host):
        raise ValueError(
            f"{host!r} is not a loopback address, and clients can run code here. "
            f"Put a token in the environment variable {TOKEN_VARIABLE}, and give it to them as their API key."
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise ValueError(f"{TOKEN_VARIABLE} must be 16 or more printable ASCII characters, with no spaces.")


class Guard:
    """With a token, asks for it on every route but /health. Without one, keeps out what a browser sends."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token_digest = None if token is None else _digest(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(scope["path"], Headers(scope=scope)) or self._app)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> JSONResponse | None:
        if self._token_digest is not None:
            if path == "/health" or hmac.compare_digest(_digest(headers.get("x-api-key", "")), self._token_digest):
                return None
            return JSONResponse({"detail": f"The API key must be this math_gym server's {TOKEN_VARIABLE}."}, 401)
        # A page's requests carry an Origin, or the page's own Host if its name was made to point here.
        host = _HOST_HEADER.fullmatch(headers.get("host", ""))
        if "origin" in headers or host is None or not _is_loopback(host[1] or host[2]):
            return JSONResponse({"detail": "Without a token, a request needs a loopback Host and no Origin."}, 403)
        return None


def _digest(text: str) -> bytes:
    """Of one length, so that a comparison's time says nothing of the token's."""
    return hashlib.sha256(text.encode()).digest()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
