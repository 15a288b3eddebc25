"""How fast `math-gym score` grades a large file, against a loop of math-verify, and how much memory it takes.

The command runs as a user would run it: with its start-up, its run folder and its default comparison with math-verify.
Its CPU time includes its workers'. The loop is timed on a sample of the same file, without start-up or any reading.

The file is made from real responses, each copy with a line of its own in front. In 3 copies of 10 the boxed answer
also gets a random number added, so that wrong answers seldom repeat.
"""

import argparse
import json
import logging
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from math_verify import parse, verify

SAMPLE = 2000
WARM_UP = 200


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def math500(path):
    """The columns that name the task, the reference and the response of each row."""
    return [({"problem": row["problem"]}, row["answer"], row["solution"]) for row in read(path)]


def aime(path):
    rows = [row for row in read(path) if row["year"] == 2024]
    return [({"task_id": "{year}-{exam}-{number}".format(**row)}, str(row["gold"]), row["response"]) for row in rows]


def responses(examples, count):
    rng = random.Random(0)
    for number in range(count):
        task, reference, response = rng.choice(examples)
        before, box, after = response.rpartition("\\boxed{")
        if box and rng.random() < 0.3:
            response = f"{before}{box}{rng.randrange(1, 1000)}{'' if after[:1].isdigit() else '+'}{after}"
        yield task, reference, f"Attempt {number}.\n{response}"


def command(name, examples, count, folder):
    """Its CPU seconds, and its peak memory in MB."""
    path = Path(folder, "responses.jsonl")
    with path.open("w") as file:
        file.writelines(json.dumps(task | {"response": text}) + "\n" for task, _, text in responses(examples, count))
    arguments = ["score", path, "--env", name, "--out", Path(folder, f"{name}-{count}")]
    with subprocess.Popen([sys.executable, "-m", "math_gym", *arguments], stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def loop(examples):
    """The CPU seconds that math-verify takes for a response."""
    for number, (_, reference, response) in enumerate(responses(examples, WARM_UP + SAMPLE)):
        if number == WARM_UP:
            began = time.process_time()
        verify(parse(f"${reference}$"), parse(response))
    return (time.process_time() - began) / SAMPLE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--math500", type=Path, help="test.jsonl of HuggingFaceH4/MATH-500")
    parser.add_argument("--aime", type=Path, help="JSON Lines of year, exam, number, gold and response")
    parser.add_argument("--responses", type=int, nargs="+", default=[100_000, 300_000])
    given = parser.parse_args()
    logging.disable()
    if not (given.math500 or given.aime):
        parser.error("give --math500, --aime or both")
    sets = ({"MATH500": math500(given.math500)} if given.math500 else {}) | (
        {"AIME2024": aime(given.aime)} if given.aime else {}
    )
    print("| responses | score, CPU seconds | the loop | ratio | peak memory |\n" + "| --- " * 5 + "|")
    for name, examples in sets.items():
        peer = loop(examples)
        for count in given.responses:
            with tempfile.TemporaryDirectory() as folder:
                seconds, megabytes = command(name, examples, count, folder)
            cells = f"{seconds:.1f}", f"{peer * count:,.0f}", f"{peer * count / seconds:.0f}", f"{megabytes:.0f} MB"
            print(f"| {count:,} of {name}", *cells, sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
