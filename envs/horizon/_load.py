"""The pinned files, as tasks."""

import json
from collections.abc import Mapping
from typing import Any

from math_gym.data import GitHubFile, check_fingerprint, fetch
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet

from . import _errata
from ._modes import NUMERIC, RECORD
from ._records import describe_record

EDITIONS = {"101": 101, "full": 136}
"""An edition is this many problems, from the start of the file."""

_REPOSITORY = "ewang26/HorizonMath"
_COMMIT = "a138d4fa960027203efd010824f8cbc53f2396d4"
_PROBLEMS = GitHubFile(
    _REPOSITORY, "data/problems_full.json", _COMMIT, "5dfcf8c3964b2d4050ddf3095d390fdac4edea3d88ac42f99abb07c13cc0e7de"
)
_BASELINES = GitHubFile(
    _REPOSITORY, "data/baselines.json", _COMMIT, "acccccc71f514ae0498b082b38bafb53f67e8abc119d7ebb11ec79c6ce7e94b9"
)
_FINGERPRINT = "6ff509ec3219d4ec"

Row = Mapping[str, Any]


def load_tasks(edition: str) -> TaskSet:
    problem_rows, baseline_rows = _read(_PROBLEMS), _read(_BASELINES)
    fingerprint = check_fingerprint(_REPOSITORY, [*problem_rows, *baseline_rows], _FINGERPRINT)
    try:
        problems = {row["id"]: row for row in problem_rows}
        baselines = {row["problem_id"]: row["baseline"] for row in baseline_rows}
        tasks = [_task(row, problems, baselines) for row in problem_rows[: EDITIONS[edition]]]
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"The rows of {_REPOSITORY} are not laid out as at commit {_COMMIT}: {error!r}.") from error
    return TaskSet(tasks, fingerprint)


def _read(source: GitHubFile) -> list[Row]:
    path = fetch(source)
    try:
        rows = json.loads(path.read_bytes(), parse_float=str)  # a record keeps the digits that it was written with
    except ValueError as error:
        raise DataError(f"{path} is not JSON: {error}.") from error
    if not isinstance(rows, list):
        raise DataError(f"{path} must hold a list of rows, not a {type(rows).__name__}.")
    return rows


def _task(row: Row, problems: Mapping[str, Row], baselines: Mapping[str, Row]) -> Task:
    problem_id, mode = row["id"], row["evaluation_mode"]
    metadata = {
        "level": row["solvability"],
        "domain": row["domain"],
        "mode": mode,
        "source_url": row["source_url"],
        "record": describe_record(problem_id, baselines[problem_id]) if mode == RECORD else None,
        "flag": _errata.FLAGS.get(problem_id),
    }
    if mode == NUMERIC:
        accepted = [row, problems[other]] if (other := _errata.OTHER_TRUTHS.get(problem_id)) else [row]
        metadata["arguments"] = [point["args"] for point in _points(row)]
        metadata["truths"] = [[point["expected"] for point in _points(source)] for source in accepted]
    return Task(problem_id, _errata.repair_prompt(problem_id, row["prompt"]), None, metadata)


def _points(row: Row) -> list[Row]:
    return row.get("test_points") or [{"args": [], "expected": row["numeric_value"]}]
