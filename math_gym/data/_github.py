"""Downloads from GitHub, into our cache."""

from pathlib import Path
from urllib.parse import quote

from math_gym.data import _deadline
from math_gym.data._sources import GitHubFile, cache_folder

RAW_FILES = "https://raw.githubusercontent.com"
_LARGEST_FILE = 10_000_000  # sets the overall deadline; a silent server is given up on much sooner


def download(source: GitHubFile) -> Path:
    """Pooch checks the hash before it renames a file into place, so processes that race see only whole files."""
    import pooch

    target = cache_folder() / "github" / source.repo / source.commit / source.path

    def retrieve() -> None:
        target.parent.mkdir(parents=True, exist_ok=True)  # pooch's own way fails when processes race
        pooch.retrieve(
            f"{RAW_FILES}/{source.repo}/{source.commit}/{quote(source.path)}",
            known_hash=f"sha256:{source.sha256}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=_deadline.SILENCE_SECONDS),
        )

    _deadline.in_time(retrieve, _LARGEST_FILE)
    return target
