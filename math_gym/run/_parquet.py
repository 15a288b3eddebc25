"""A run's episodes as a table."""

import itertools
import json
from pathlib import Path
from typing import Any

from math_gym.run import records
from math_gym.run.records import Episode

_BATCH_ROWS = 1024


def write_parquet(folder: Path) -> Path:
    """A row for each episode, with a column for each group, and its messages as JSON."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = ("env", "task_id", "policy", "status", "reason", "answer", *records.GROUPS, "messages")
    types = {"sample": pa.int64(), "reward": pa.float64(), "cut_off": pa.bool_()}
    types |= dict.fromkeys(("reference", "finish_reason", "problem_hash"), pa.string())
    types |= dict.fromkeys(records.TOKENS, pa.int64()) | {"seconds": pa.float64()}
    schema = pa.schema([*((name, pa.string()) for name in texts), *types.items()])
    rows = (_row(episode) for episode, _ in records.read_episodes(folder))
    path = folder / "episodes.parquet"
    with records.replacing(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        while batch := list(itertools.islice(rows, _BATCH_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
    return path


def _row(episode: Episode) -> dict[str, Any]:
    row = episode.groups | vars(episode) | {"messages": json.dumps(episode.messages)}
    # Parquet's text is UTF-8, which has no lone surrogates.
    return {
        name: value.encode("utf-8", "backslashreplace").decode() if isinstance(value, str) else value
        for name, value in row.items()
    }
