"""Downloads from the Hugging Face hub and from GitHub, each checked against its hash and bounded in time."""

import hashlib
import json
import os
import re
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from math_gym.data._sources import GitHubFile, HubFile, cache_folder

RAW_FILES = "https://raw.githubusercontent.com"
SILENCE_SECONDS = 10.0
"""How long a server may take to answer."""
_SLOWEST_BYTES_PER_SECOND = 20_000
_LARGEST_GITHUB_FILE = 10_000_000  # sets the overall deadline; a silent server is given up on much sooner

T = TypeVar("T")


class DownloadFailed(Exception):
    """Its text is the cause alone. `fetch` adds the source and the remedy."""


def from_github(source: GitHubFile) -> Path:
    """Pooch checks the hash before it renames a file into place, so processes that race see only whole files."""
    import pooch

    target = cache_folder() / "github" / source.repo / source.commit / source.path
    url = f"{RAW_FILES}/{source.repo}/{source.commit}/{quote(source.path)}"
    _in_time(lambda: target.parent.mkdir(parents=True, exist_ok=True))  # pooch's own way fails when processes race
    retrieve = partial(pooch.retrieve, url, f"sha256:{source.sha256}", target.name, target.parent)
    _in_time(lambda: retrieve(downloader=pooch.HTTPDownloader(timeout=SILENCE_SECONDS)), _LARGEST_GITHUB_FILE)
    return target


def from_hub(source: HubFile) -> Path:
    """The file in the hub's usual cache."""
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(source.repo, source.path, revision=source.revision, repo_type="dataset")
    if isinstance(cached, str) and _is_intact(Path(cached)):
        return Path(cached)
    # Asked once and briefly: hf_hub_download retries a hub that is down for minutes, and lets
    # HF_HUB_ETAG_TIMEOUT override the timeout that it is given.
    url = hub.hf_hub_url(source.repo, source.path, revision=source.revision, repo_type="dataset")
    size = _in_time(lambda: hub.get_hf_file_metadata(url, timeout=SILENCE_SECONDS)).size or 0
    download = partial(hub.hf_hub_download, source.repo, source.path, revision=source.revision, repo_type="dataset")
    if not _is_intact(path := Path(_in_time(lambda: str(download(force_download=isinstance(cached, str))), size))):
        raise DownloadFailed("the bytes received do not match the hub's checksum")
    return path


def list_hub_files(repo: str) -> tuple[str, list[str]]:
    """A repository's revision and paths. The first answer is kept, which pins later runs and lets them work offline."""
    kept = cache_folder() / "hub" / f"{repo}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        listing = json.loads(kept.read_bytes())
        return listing["revision"], listing["paths"]
    import huggingface_hub as hub

    info = _in_time(lambda: hub.HfApi().dataset_info(repo, timeout=SILENCE_SECONDS))
    if info.sha is None:
        raise DownloadFailed("the hub named no revision")
    paths = [sibling.rfilename for sibling in info.siblings or ()]
    with suppress(OSError):  # a read-only cache only means asking again
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_text(json.dumps({"revision": info.sha, "paths": paths}))
        draft.replace(kept)
    return info.sha, paths


def _is_intact(path: Path) -> bool:
    """The cache links to a file named by its hash: SHA-256 under LFS, else git's. The library checks only sizes."""
    checksum = Path(os.readlink(path)).name if path.is_symlink() else ""
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", checksum):
        return True  # a cache without links records no hash, which leaves the rows' fingerprint
    try:
        with path.open("rb") as file:
            as_git = partial(hashlib.sha1, b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
            return hashlib.file_digest(file, as_git if len(checksum) == 40 else "sha256").hexdigest() == checksum
    except OSError as error:
        raise DownloadFailed(f"the cached file can't be read: {error}") from error


def _in_time(request: Callable[[], T], size: int = 0) -> T:
    """The result of a request for `size` bytes. The libraries' own timeouts leave out name look-ups and retries."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:  # noqa: BLE001 - raised below; the types vary with the libraries' HTTP clients
            outcome.set_exception(error)

    # A daemon, unlike an executor's thread, does not hold up the interpreter's exit while it hangs.
    threading.Thread(target=attempt, name="math_gym-download", daemon=True).start()
    if not wait([outcome], seconds := SILENCE_SECONDS + size / _SLOWEST_BYTES_PER_SECOND).done:
        raise DownloadFailed(f"timed out after {seconds:.0f} s")
    if (error := outcome.exception()) is not None:
        raise DownloadFailed(f"{type(error).__name__}: {' '.join(str(error).split()):.400}") from error
    return outcome.result()
