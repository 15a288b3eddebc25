"""Time and memory to open a large Parquet file as tasks, beside a plain pyarrow read. For Linux.

Usage: python benchmarks/data.py [ROWS ...]

Each figure comes from a new process. Time leaves out imports, and peak memory includes them.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

GROUP = 100_000
WAYS = ("pyarrow", "first open", "later open")


def write(path: Path, rows: int) -> None:
    """Distinct problems of 250 characters, with UUIDs as ids."""
    rng = np.random.default_rng(0)
    letters = np.frombuffer(b"etaoin shrdlu$+1", np.uint8)
    schema = pa.schema(dict.fromkeys(("id", "problem", "answer"), pa.string()))
    with pq.ParquetWriter(path, schema) as writer:
        for first in range(0, rows, GROUP):
            size = min(GROUP, rows - first)
            ids = [str(uuid.UUID(int=number)) for number in range(first, first + size)]
            problems = letters[rng.integers(16, size=size * 250, dtype=np.uint8)].view("S250")
            writer.write_table(pa.table([ids, problems, rng.integers(1000, size=size)], schema.names).cast(schema))


def measure(way: str, path: str) -> None:
    from math_gym.envs.custom import Custom

    pa.array([])  # pyarrow imports pandas here, if it is installed
    start, cpu = time.perf_counter(), time.process_time()
    loaded = pq.read_table(path, use_threads=False) if way == "pyarrow" else Custom(data=path).load("test")
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    peak, private = (int(status[name]) / 1000 for name in ("VmHWM", "RssAnon"))
    line = f"{len(loaded):>9,} rows  {way:<10}  {seconds:5.2f} s  {cpu:5.2f} s CPU  peak {peak:4.0f} MB"
    line += f"  private {private:4.0f} MB"
    if way != "pyarrow":
        positions = np.random.default_rng(0).integers(len(loaded), size=1000).tolist()
        start = time.process_time()
        tasks = [loaded[position] for position in positions]
        middle = time.process_time()
        assert all(loaded.find(task.id) == task for task in tasks[:10])
        line += f"  by index {middle - start:.2f} ms  by id {(time.process_time() - middle) * 100:.1f} ms"
    print(line, flush=True)


def main(sizes: list[int]) -> None:
    for rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "problems.parquet")
            write(path, rows)
            for way in WAYS:
                command = [sys.executable, __file__, way, str(path)]
                subprocess.run(command, env=os.environ | {"MATH_GYM_CACHE": folder}, check=True)


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] in WAYS:
        measure(*sys.argv[1:])
    else:
        main([int(rows) for rows in sys.argv[1:]] or [500_000, 5_000_000])
