"""Benchmark data: pinned downloads, the local mirror, and the rows in a file."""

from math_gym.data._fetch import discover, fetch
from math_gym.data._fingerprint import DataWarning, check_fingerprint
from math_gym.data._latex import restore_latex
from math_gym.data._open import files_of_split, locate, open_tasks, path_words
from math_gym.data._rows import Row, read_rows
from math_gym.data._sources import GitHubFile, HubFile, unusable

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
