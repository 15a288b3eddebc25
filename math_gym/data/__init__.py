"""Loaders for a benchmark's data: pinned files on the Hugging Face hub or GitHub, and files on this machine."""

from math_gym.data._cells import restore_latex
from math_gym.data._fetch import discover, fetch
from math_gym.data._json import Row
from math_gym.data._open import files_of_split, locate, open_tasks, path_words
from math_gym.data._rows import check_fingerprint, read_rows
from math_gym.data._sources import DataWarning, GitHubFile, HubFile, unusable

__all__ = [
    "DataWarning",
    "GitHubFile",
    "HubFile",
    "Row",
    "check_fingerprint",
    "discover",
    "fetch",
    "files_of_split",
    "locate",
    "open_tasks",
    "path_words",
    "read_rows",
    "restore_latex",
    "unusable",
]
