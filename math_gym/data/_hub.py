"""Downloads from the Hugging Face hub, into its usual cache."""

import hashlib
import json
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

from math_gym.data import _deadline
from math_gym.data._deadline import DownloadFailed, in_time
from math_gym.data._sources import HubFile, cache_folder


def download(source: HubFile) -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(source.repo, source.path, revision=source.revision, repo_type="dataset")
    if isinstance(cached, str) and _is_intact(Path(cached)):
        return Path(cached)
    # Asked once and briefly: hf_hub_download retries a hub that is down for minutes, and lets
    # HF_HUB_ETAG_TIMEOUT override the timeout that it is given.
    url = hub.hf_hub_url(source.repo, source.path, revision=source.revision, repo_type="dataset")
    metadata = in_time(lambda: hub.get_hf_file_metadata(url, timeout=_deadline.SILENCE_SECONDS))
    downloaded = in_time(
        lambda: hub.hf_hub_download(
            source.repo,
            source.path,
            revision=source.revision,
            repo_type="dataset",
            force_download=isinstance(cached, str),
        ),
        metadata.size or 0,
    )
    if not _is_intact(Path(downloaded)):
        raise DownloadFailed("the bytes received do not match the hub's checksum")
    return Path(downloaded)


def list_files(repo: str) -> tuple[str, list[str]]:
    """A repository's revision and paths. The first answer is kept, which pins later runs and lets them work offline."""
    kept = cache_folder() / "hub" / f"{repo}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        listing = json.loads(kept.read_bytes())
        return listing["revision"], listing["paths"]

    import huggingface_hub as hub

    info = in_time(lambda: hub.HfApi().dataset_info(repo, timeout=_deadline.SILENCE_SECONDS))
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
    if re.fullmatch("[0-9a-f]{64}", checksum):
        digest = hashlib.sha256()
    elif re.fullmatch("[0-9a-f]{40}", checksum):
        digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    else:
        return True  # a cache without links records no hash, which leaves the rows' fingerprint
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: digest).hexdigest() == checksum
    except OSError as error:
        raise DownloadFailed(f"the cached file can't be read: {error}") from error
