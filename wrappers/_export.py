"""A split as a Parquet file of prompts, in a trainer's layout."""

import dataclasses
import itertools
import json
from pathlib import Path
from typing import Any

from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message
from math_gym.episode.settings import FIELDS, Role, names_of
from math_gym.run.records import replacing
from math_gym.wrappers._prompts import prompts, trl_row

FORMATS = ("verl", "trl")
_BATCH_ROWS = 4096


def export(
    name: str, layout: str, path: Path, *, size: int | None, seed: int, system: str | None, **keywords: Any
) -> int:
    """Returns the number of rows. The file is replaced only once it is whole."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if layout not in FORMATS:
        raise ValueError(f"The format is {' or '.join(FORMATS)}, not {layout!r}.")
    if path.suffix.lower() in (".json", ".jsonl", ".csv", ".tsv"):
        raise ValueError(f"The file is Parquet, so call it {path.with_suffix('.parquet')}.")
    if layout == "verl":
        if keywords.get("tools"):
            raise ValueError("verl's rows are for a single turn, so they can't have added tools.")
        keywords["max_turns"] = 1
    rows = (
        _verl_row(env, messages, index) if layout == "verl" else trl_row(env, messages)
        for index, (env, messages) in enumerate(prompts(name, size, seed, system, keywords))
    )
    table = pa.Table.from_pylist(list(itertools.islice(rows, _BATCH_ROWS)))
    count = 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, pq.ParquetWriter(draft, table.schema) as writer:
        while len(table):
            writer.write_table(table)
            count += len(table)
            table = pa.Table.from_pylist(list(itertools.islice(rows, _BATCH_ROWS)), table.schema)
    return count


def _verl_row(env: MathEnv, messages: list[Message], index: int) -> dict[str, Any]:
    recorded = env.settings.record()
    changed = {name: recorded[name] for name in names_of(Role.SCORE) if recorded[name] != FIELDS[name].default}
    own_families = [each for each in recorded["family"] or () if ":" in each]
    keywords = dataclasses.asdict(env.benchmark) | changed | ({"family": own_families} if own_families else {})
    return {
        "data_source": env.env_id,
        "prompt": messages,
        "ability": "math",
        "reward_model": {"style": "rule", "ground_truth": env.task.reference or ""},
        "extra_info": {
            "index": index,
            "split": env.split.name,
            "task_id": env.task.id,
            "question": env.task.problem,
            "keywords": json.dumps(keywords, default=str),
        },
    }
