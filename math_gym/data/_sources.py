"""Where a file comes from, where it is kept, and what to say when it can't be used."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from math_gym.errors import DataError

OR_GENERATED = ' Or use split="generated", which needs no data.'
"""Ends each error about a file. What has no generated split removes it."""


class DataWarning(UserWarning):
    """Warns that data was loaded, but that rows were skipped or differ from those that scores are reported on."""


@dataclass(frozen=True)
class HubFile:
    """Names one version of a file in a data set on the Hugging Face hub. Nothing is downloaded until it is used.

    Args:
        repo: The data set, as `owner/name`.
        path: The file's path within the data set.
        revision: The full hash of a commit, so that the file never changes.
    """

    repo: str
    path: str
    revision: str

    def __str__(self) -> str:
        return f"{self.path} of the Hugging Face data set {self.repo} (revision {self.revision})"


@dataclass(frozen=True)
class GitHubFile:
    """Names one version of a file in a GitHub repository. Nothing is downloaded until it is used.

    Args:
        repo: The repository, as `owner/name`.
        path: The file's path within the repository.
        commit: The full hash of a commit.
        sha256: The SHA-256 hash of the file, in hexadecimal. A download that doesn't match it is refused.
    """

    repo: str
    path: str
    commit: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.path} of the GitHub repository {self.repo} (commit {self.commit})"


def mirror_folder() -> Path | None:
    return _folder_in("MATH_GYM_DATA")


def cache_folder() -> Path:
    return _folder_in("MATH_GYM_CACHE") or user_cache_path("math_gym")


def unusable(source: HubFile | GitHubFile, cause: str) -> DataError:
    """Makes the error to raise for a missing or corrupt file. Its message says where to put a good copy.

    Args:
        source: The file that can't be used.
        cause: What is wrong with it, such as `"an id is repeated"`.
    """
    return data_error(str(source), f"{source.repo}/{source.path}", cause)


def data_error(what: str, place_in_mirror: str, cause: str) -> DataError:
    remedy = f"Put a copy at DIR/{place_in_mirror} and set MATH_GYM_DATA=DIR"
    if (mirror := mirror_folder()) is not None:
        remedy = f"Put a copy at {mirror / place_in_mirror}, or unset MATH_GYM_DATA to download it"
    return DataError(f"Cannot load {what}: {cause.rstrip('.')}. {remedy}.{OR_GENERATED}")


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(os.path.expanduser(value)).absolute() if value else None
