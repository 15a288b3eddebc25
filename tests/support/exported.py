"""Rows as `math-gym export` writes them, for the tests of the trainers that read those."""

import json

import pyarrow.parquet as pq
from typer.testing import CliRunner

import math_gym
from math_gym.cli import app
from math_gym.episode import pool
from math_gym.errors import InfrastructureError

FRAGILE = f"{__name__}:Fragile"


class Fragile(math_gym.Benchmark):
    """Its grader is out of reach for the answer `lost`, and has a bug for the answer `bug`."""

    def load(self, split):
        return [math_gym.Task("only", "What is a fragile 6 times 7?", "42")]

    def grade(self, task, submission, resources):
        if submission in ("lost", "bug"):
            raise InfrastructureError("The node is gone.") if submission == "lost" else KeyError("a bug")
        return super().grade(task, submission, resources)


def problems(path, answers):
    """Write a file for `Custom`, from each problem's answer, and return its path as text."""
    path.write_text("".join(json.dumps({"problem": each, "answer": answers[each]}) + "\n" for each in answers))
    return str(path)


def exported(folder, layout, name, *flags, **keywords):
    settings = [f"--set={key}={each if isinstance(each, str) else json.dumps(each)}" for key, each in keywords.items()]
    path = folder / "rows.parquet"
    arguments = ["export", name, "--format", layout, "--out", str(path), *flags, *settings]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return pq.read_table(path).to_pylist()


def custom_row(folder, layout, *flags, problem="What is 6 times 7?"):
    """The row of one problem, whose answer is 42."""
    (row,) = exported(folder, layout, "Custom", *flags, data=problems(folder / "mine.jsonl", {problem: "42"}))
    return row


def mixed_rows(folder, layout):
    """A row from each of two files that both number their rows from 1, by source. The answers are 2 and 3."""
    sources = {
        label: {"name": "Custom", "data": problems(folder / f"{label}.jsonl", {f"Write {label}.": answer})}
        for label, answer in (("two", "2"), ("three", "3"))
    }
    rows = exported(folder, layout, "Mix", "--prompt", "boxed", sources=sources)
    return {label: next(row for row in rows if f"Write {label}." in str(row["prompt"])) for label in sources}


def lent():
    """How many of the pools' environments have not been given back."""
    return len(pool._lent)
