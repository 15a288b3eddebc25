"""Where a file comes from, where it is kept, and what to say when it can't be used."""

import os
from dataclasses import dataclass
from pathlib import Path

from math_gym.errors import DataError


@dataclass(frozen=True)
class HubFile:
    """A file of a data set on the Hugging Face hub. `revision` is a full commit hash."""

    repo: str
    path: str
    revision: str

    def __str__(self) -> str:
        return f"{self.path} of the Hugging Face data set {self.repo} (revision {self.revision})"


@dataclass(frozen=True)
class GitHubFile:
    """A file of a GitHub repository."""

    repo: str
    path: str
    commit: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.path} of the GitHub repository {self.repo} (commit {self.commit})"


Source = HubFile | GitHubFile


def mirror_folder() -> Path | None:
    return _folder_in("MATH_GYM_DATA")


def cache_folder() -> Path:
    if (chosen := _folder_in("MATH_GYM_CACHE")) is not None:
        return chosen
    import pooch

    return Path(pooch.os_cache("math_gym"))


def unusable(source: Source, cause: str) -> DataError:
    """The error for a file that is missing or corrupt."""
    return data_error(str(source), f"{source.repo}/{source.path}", cause)


def data_error(what: str, place_in_mirror: str, cause: str) -> DataError:
    if (mirror := mirror_folder()) is None:
        remedy = f"Put a copy at DIR/{place_in_mirror} and set MATH_GYM_DATA=DIR"
    else:
        remedy = f"Put a copy at {mirror / place_in_mirror}, or unset MATH_GYM_DATA to download it"
    return DataError(
        f'Cannot load {what}: {cause.rstrip(".")}. {remedy}. Or use split="generated", which needs no data.'
    )


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(os.path.expanduser(value)).absolute() if value else None
