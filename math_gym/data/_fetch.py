"""From a source to a local file: the mirror if there is one, else a download."""

import glob
import os
from collections.abc import Callable
from pathlib import Path, PurePath, PurePosixPath

from math_gym.data._download import DownloadFailed, from_github, from_hub, list_hub_files
from math_gym.data._sources import GitHubFile, HubFile, data_error, mirror_folder, unusable

_FORMATS = (".parquet", ".jsonl", ".json", ".csv", ".tsv")
_NOT_ROWS = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json", "croissant.json"}


def fetch(source: HubFile | GitHubFile) -> Path:
    """Downloads a pinned file, unless it is already cached, and returns its path on this machine.

    If `MATH_GYM_DATA` is set, the file is taken from that folder and nothing is downloaded.

    Args:
        source: The file to get.

    Raises:
        DataError: The file is missing, or the download failed.
    """
    if (mirror := mirror_folder()) is not None:
        if not os.path.isfile(path := mirror / source.repo / source.path):
            raise unusable(source, _absence(mirror, "such file"))
        return path
    try:
        return from_hub(source) if isinstance(source, HubFile) else from_github(source)
    except DownloadFailed as error:
        raise unusable(source, f"the download failed ({error})") from error


def discover(repo: str, choose: Callable[[list[str]], list[str]] = list) -> list[HubFile]:
    """Lists the data files of a data set on the Hugging Face hub, sorted by path.

    The files are pinned at the revision that this machine first saw. Data sets often hold the same rows in several
    formats, so only one is listed: Parquet, else JSON Lines, JSON, CSV or TSV.

    Args:
        repo: The data set, as `owner/name`.
        choose: Takes the paths of all data files and returns those to keep. It may raise `ValueError` to say why none
            will do. By default all are kept.

    Raises:
        DataError: The data set can't be listed, or has no such file.
    """
    what, wanted = f"the Hugging Face data set {repo}", "Parquet, JSON Lines or JSON file"
    if (mirror := mirror_folder()) is not None:
        revision, paths = "unknown", glob.glob("**", root_dir=mirror / repo, recursive=True)
        paths = [Path(path).as_posix() for path in paths if not os.path.isdir(mirror / repo / path)]
    else:
        try:
            revision, paths = list_hub_files(repo)
        except DownloadFailed as error:
            raise data_error(what, repo, f"its files could not be listed ({error})") from error
    if not (candidates := sorted(path for path in paths if may_hold_rows(PurePosixPath(path)))):
        raise data_error(what, repo, _absence(mirror, f"{wanted} for it") if mirror else f"it has no {wanted}")
    try:
        return [HubFile(repo, path, revision) for path in in_one_format(choose(candidates))]
    except ValueError as error:
        raise data_error(what, repo, f"{error}; its files include {candidates[:12]}") from error


def in_one_format(paths: list[str]) -> list[str]:
    for suffix in _FORMATS:
        if found := [path for path in paths if path.lower().endswith(suffix)]:
            return found
    raise ValueError("no file is of this split")


def _absence(mirror: Path, thing: str) -> str:
    if os.path.isdir(mirror):
        return f"the folder in MATH_GYM_DATA has no {thing}"
    return f"MATH_GYM_DATA is {mirror}, which is not a folder"


def may_hold_rows(path: PurePath, suffixes: tuple[str, ...] = _FORMATS) -> bool:
    hidden = any(part.startswith((".", "__")) for part in path.parts)
    return path.suffix.lower() in suffixes and path.name not in _NOT_ROWS and not hidden
