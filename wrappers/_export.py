"""A split as a Parquet file of prompts, in a trainer's layout."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message
from math_gym.episode.mix import Mix
from math_gym.episode.ticket import Ticket
from math_gym.run.records import replacing
from math_gym.wrappers._prompts import prompts, trl_row

FORMATS = ("verl", "trl", "skyrl", "openrlhf", "slime")
_BATCH_ROWS = 4096


def export(
    name: str, layout: str, path: Path, *, size: int | None, seed: int, system: str | None, **keywords: Any
) -> int:
    """Returns the number of rows. The file is replaced only once it is whole."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if layout not in FORMATS:
        raise ValueError(f"The format is {', '.join(FORMATS[:-1])} or {FORMATS[-1]}, not {layout!r}.")
    if path.suffix.lower() in (".json", ".jsonl", ".csv", ".tsv"):
        raise ValueError(f"The file is Parquet, so call it {path.with_suffix('.parquet')}.")
    has_turns = _asks_for_turns(keywords)
    if has_turns and layout in ("openrlhf", "slime"):
        raise ValueError(f"Rows for {layout} are scored in a single turn, so they can't have tools or max_turns.")
    if not has_turns and layout in ("verl", "openrlhf", "slime"):
        keywords["max_turns"] = 1
    rows = (
        _row(layout, env, messages, index, has_turns)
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


def _asks_for_turns(keywords: Mapping[str, Any]) -> bool:
    sources = keywords.get("sources")
    settings = [keywords, *(sources.values() if isinstance(sources, Mapping) else ())]
    # A source may also give None, which is its benchmark's own number of turns.
    return any(isinstance(each, Mapping) and (each.get("tools") or each.get("max_turns", 1) != 1) for each in settings)


def _row(layout: str, env: MathEnv, messages: list[Message], index: int, has_turns: bool) -> dict[str, Any]:
    row: dict[str, Any]
    if layout == "trl":
        row = trl_row(env, messages)
        return row
    task, ticket = env.task, Ticket.of(env).dumps()
    if layout in ("openrlhf", "slime"):
        return {"prompt": messages, "label": ticket}
    # Both trainers group their validation scores by `data_source`.
    source = f"{env.env_id}/{env.source.label}" if isinstance(env.declared, Mix) else env.env_id
    row, truth = {"data_source": source, "prompt": messages}, {"ground_truth": task.reference or ""}
    extra = {"index": index, "split": env.split.name, "task_id": task.id, "question": task.problem, "ticket": ticket}
    if layout == "skyrl":
        return row | {"env_class": "math_gym", "reward_spec": {"method": "rule"} | truth, "extra_info": extra}
    row |= {"ability": "math", "reward_model": {"style": "rule"} | truth, "extra_info": extra}
    return row | {"agent_name": "math_gym"} if has_turns else row
