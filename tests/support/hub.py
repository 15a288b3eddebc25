"""A loopback server that speaks enough of the Hugging Face hub and of GitHub's raw files, and fails on request."""

import hashlib
import json
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from huggingface_hub import constants, file_download, utils

from math_gym.data import GitHubFile, HubFile, _download

REVISION = "0123456789abcdef0123456789abcdef01234567"


class Hub(ThreadingHTTPServer):
    """`fault` is None, "down" (503), "hang", or for a file's body "stall", "torn" or "corrupt"."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.fault = None
        self.closing = threading.Event()

    def add_hub_file(self, repo, path, content, revision=REVISION):
        self.files[f"/datasets/{repo}/resolve/{revision}/{path}"] = content
        return HubFile(repo, path, revision)

    def add_github_file(self, repo, path, content):
        self.files[f"/{repo}/{REVISION}/{path}"] = content
        return GitHubFile(repo, path, REVISION, hashlib.sha256(content).hexdigest())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        hub.requests.append((self.command, path))
        if hub.fault == "hang":
            hub.closing.wait(60)
        elif hub.fault == "down":
            self._reply(503)
        elif path in hub.files:
            self._send_file(path, hub.files[path])
        elif listing := re.fullmatch("/api/datasets/([^/]+/[^/]+)", path):
            self._send_listing(listing[1])
        else:
            self._reply(404)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass

    def _send_listing(self, repo):
        prefix = f"/datasets/{repo}/resolve/{REVISION}/"
        siblings = [{"rfilename": path.removeprefix(prefix)} for path in self.server.files if path.startswith(prefix)]
        body = json.dumps({"id": repo, "sha": REVISION, "siblings": siblings}).encode()
        self._reply(200 if siblings else 404, body)

    def _send_file(self, path, content):
        if path.endswith(".parquet"):  # the hub keeps these under LFS
            etag = hashlib.sha256(content).hexdigest()
        else:
            etag = hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
        headers = {"ETag": f'"{etag}"', "X-Repo-Commit": re.search("[0-9a-f]{40}", path)[0]}
        half = content[: len(content) // 2]
        body = {"torn": half, "stall": half, "corrupt": content[::-1]}.get(self.server.fault, content)
        self._reply(200, body, headers | {"Content-Length": len(content)})
        if self.server.fault == "stall" and self.command == "GET":
            self.server.closing.wait(60)

    def _reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)


def point_downloads_at(url, monkeypatch, folder):
    """Turns downloads on, from `url` alone and into `folder`. Child processes inherit the hub's settings."""
    monkeypatch.delenv("MATH_GYM_DATA", raising=False)
    monkeypatch.setenv("MATH_GYM_CACHE", str(folder / "cache"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    for module in (constants, file_download):  # before 1.0, the second has a copy
        monkeypatch.setattr(module, "HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)
    for name, value in {
        "HF_HUB_CACHE": str(folder / "hub-cache"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_ETAG_TIMEOUT": 3600,
        "HF_HUB_DOWNLOAD_TIMEOUT": 3600,
    }.items():
        monkeypatch.setenv(name, str(value))
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(_download, "RAW_FILES", url)
    if hasattr(utils, "reset_sessions"):  # before 1.0, a session keeps the offline mode that it was made in
        utils.reset_sessions()


@contextmanager
def serve_hub(monkeypatch, folder):
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        point_downloads_at(hub.url, monkeypatch, folder)
        try:
            yield hub
        finally:
            # A download that was given up on may still be retrying. It must end before the settings are restored.
            hub.fault = None
            hub.closing.set()
            for thread in threading.enumerate():
                if thread.name == "math_gym-download":
                    thread.join(30)
            hub.shutdown()


@contextmanager
def refusing_url():
    """A port that we hold and don't listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
