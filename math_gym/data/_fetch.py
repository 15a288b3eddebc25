"""From a source to a local file: the mirror if there is one, else a download."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from math_gym.data import _github, _hub
from math_gym.data._deadline import DownloadFailed
from math_gym.data._sources import HubFile, Source, data_error, mirror_folder, unusable

_FORMATS = (".parquet", ".jsonl", ".json", ".csv", ".tsv")
_NOT_ROWS = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json", "croissant.json"}


def fetch(source: Source) -> Path:
    """The file on this machine, downloaded unless it is cached or `MATH_GYM_DATA` is set. Raises `DataError`."""
    if (mirror := mirror_folder()) is not None:
        path = mirror / source.repo / source.path
        if not os.path.isfile(path):
            raise unusable(source, _absence(mirror, "such file"))
        return path
    try:
        return _hub.download(source) if isinstance(source, HubFile) else _github.download(source)
    except DownloadFailed as error:
        raise unusable(source, f"the download failed ({error})") from error


def discover(repo: str, choose: Callable[[list[str]], list[str]] = list) -> list[HubFile]:
    """The data files of a hub repository whose layout and revision we don't know, sorted by path.

    `choose` narrows the paths, and raises `ValueError` with the cause if none will do. Repositories often hold the
    same rows twice, so only one format counts: Parquet, else JSON Lines, JSON, CSV or TSV.
    """
    what = f"the Hugging Face data set {repo}"
    if (mirror := mirror_folder()) is not None:
        revision, paths = "unknown", _files_under(mirror / repo)
        absence = _absence(mirror, "Parquet, JSON Lines or JSON file for it")
    else:
        try:
            revision, paths = _hub.list_files(repo)
        except DownloadFailed as error:
            raise data_error(what, repo, f"its files could not be listed ({error})") from error
        absence = "it has no Parquet, JSON Lines or JSON file"
    candidates = sorted(path for path in paths if _may_hold_rows(PurePosixPath(path)))
    if not candidates:
        raise data_error(what, repo, absence)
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


def _files_under(folder: Path) -> list[str]:
    return [
        Path(parent, name).relative_to(folder).as_posix()
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
    ]


def _may_hold_rows(path: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "__")) for part in path.parts)
    return path.suffix.lower() in _FORMATS and path.name not in _NOT_ROWS and not hidden
