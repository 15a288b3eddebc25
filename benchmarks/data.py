"""Time and memory to open large Parquet, JSON Lines and CSV files as tasks, beside a plain pyarrow read. For Linux.

Usage: python benchmarks/data.py [FORMAT:ROWS ...], as in parquet:1000000 jsonl:1000000 csv:1000000

Each figure comes from a new process. Time leaves out imports, and peak memory includes them and 2,000 reads.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

GROUP = 100_000
WAYS = ("pyarrow", "first open", "later open")
CASES = ["parquet:1000000", "parquet:5000000", "jsonl:1000000", "csv:1000000"]
SCHEMA = pa.schema(dict.fromkeys(("id", "problem", "answer", "source"), pa.string()) | {"level": pa.int64()})
PLAIN_READS = {
    ".parquet": lambda path: pq.read_table(path, use_threads=False),
    ".jsonl": lambda path: pa.json.read_json(path, pa.json.ReadOptions(use_threads=False)),
    ".csv": lambda path: pa.csv.read_csv(path, pa.csv.ReadOptions(use_threads=False)),
}


def tables(rows: int) -> Iterator[pa.Table]:
    """Distinct problems of 250 characters, with UUIDs as ids and two columns of metadata."""
    rng = np.random.default_rng(0)
    letters = np.frombuffer(b"etaoin shrdlu$+1", np.uint8)
    for first in range(0, rows, GROUP):
        size = min(GROUP, rows - first)
        ids = [str(uuid.UUID(int=number)) for number in range(first, first + size)]
        problems = letters[rng.integers(16, size=size * 250, dtype=np.uint8)].view("S250")
        answers, levels = rng.integers(1000, size=size), rng.integers(5, size=size)
        yield pa.table([ids, problems, answers, ["olympiads"] * size, levels], SCHEMA.names).cast(SCHEMA)


def write(path: Path, rows: int) -> None:
    if path.suffix == ".jsonl":
        with path.open("w") as file:
            file.writelines(json.dumps(row) + "\n" for table in tables(rows) for row in table.to_pylist())
        return
    with (pq.ParquetWriter if path.suffix == ".parquet" else pa.csv.CSVWriter)(str(path), SCHEMA) as writer:
        for table in tables(rows):
            writer.write_table(table)


def measure(way: str, path: str) -> None:
    from math_gym.envs.custom import Custom

    pa.array([])  # pyarrow imports pandas here, if it is installed
    start, cpu = time.perf_counter(), time.process_time()
    loaded = PLAIN_READS[Path(path).suffix](path) if way == "pyarrow" else Custom(data=path).load("test")
    if way != "pyarrow":
        loaded.find("")  # builds the index of ids
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    line = f"{Path(path).suffix[1:]:<7} {len(loaded):>9,} rows  {way:<10}  {seconds:5.2f} s  {cpu:5.2f} s CPU"
    if way != "pyarrow":
        positions = np.random.default_rng(0).integers(len(loaded), size=1000).tolist()
        start = time.process_time()
        tasks = [loaded[position] for position in positions]
        middle = time.process_time()
        assert all(loaded.find(task.id) == task for task in tasks)
        line += f"  by index {(middle - start) * 1000:.0f} µs  by id {(time.process_time() - middle) * 1000:.0f} µs"
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    peak, private = (int(status[name]) / 1000 for name in ("VmHWM", "RssAnon"))
    print(f"{line}  peak {peak:4.0f} MB  private {private:4.0f} MB", flush=True)


def main(cases: list[str]) -> None:
    for case in cases:
        suffix, rows = case.split(":")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"problems.{suffix}")
            write(path, int(rows))
            for way in WAYS:
                command = [sys.executable, __file__, way, str(path)]
                subprocess.run(command, env=os.environ | {"MATH_GYM_CACHE": folder}, check=True)


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] in WAYS:
        measure(*sys.argv[1:])
    else:
        main(sys.argv[1:] or CASES)
