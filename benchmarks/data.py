"""Time and memory to open large Parquet, JSON Lines and CSV files as tasks, beside a plain pyarrow read. For Linux.

Usage: python benchmarks/data.py [FORMAT:ROWS ...], as in parquet:500000 jsonl:1000000 csv:1000000

Each figure comes from a new process. Time leaves out imports, and peak memory includes them.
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
CASES = ["parquet:500000", "parquet:5000000", "jsonl:1000000", "csv:1000000"]
SCHEMA = pa.schema(dict.fromkeys(("id", "problem", "answer"), pa.string()))
PLAIN_READS = {
    ".parquet": lambda path: pq.read_table(path, use_threads=False),
    ".jsonl": lambda path: pa.json.read_json(path, pa.json.ReadOptions(use_threads=False)),
    ".csv": lambda path: pa.csv.read_csv(path, pa.csv.ReadOptions(use_threads=False)),
}


def tables(rows: int) -> Iterator[pa.Table]:
    """Distinct problems of 250 characters, with UUIDs as ids."""
    rng = np.random.default_rng(0)
    letters = np.frombuffer(b"etaoin shrdlu$+1", np.uint8)
    for first in range(0, rows, GROUP):
        size = min(GROUP, rows - first)
        ids = [str(uuid.UUID(int=number)) for number in range(first, first + size)]
        problems = letters[rng.integers(16, size=size * 250, dtype=np.uint8)].view("S250")
        yield pa.table([ids, problems, rng.integers(1000, size=size)], SCHEMA.names).cast(SCHEMA)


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
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    peak, private = (int(status[name]) / 1000 for name in ("VmHWM", "RssAnon"))
    line = f"{Path(path).suffix[1:]:<7} {len(loaded):>9,} rows  {way:<10}  {seconds:5.2f} s  {cpu:5.2f} s CPU"
    line += f"  peak {peak:4.0f} MB  private {private:4.0f} MB"
    if way != "pyarrow":
        positions = np.random.default_rng(0).integers(len(loaded), size=1000).tolist()
        start = time.process_time()
        tasks = [loaded[position] for position in positions]
        middle = time.process_time()
        assert all(loaded.find(task.id) == task for task in tasks[:10])
        line += f"  by index {middle - start:.2f} ms  by id {(time.process_time() - middle) * 100:.1f} ms"
    print(line, flush=True)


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
