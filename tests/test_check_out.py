"""`math-gym check --against NAME --out FILE`."""

import csv
import io
import json
import random
from pathlib import Path

import gymnasium as gym
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from math_gym import DataError, MathGymError, Task
from math_gym.cli import app
from math_gym.data._copy import copy_without
from math_gym.run.audit import OVERLAP, audit


def rows_of(count):
    return [{"problem": f'Is "é" {n},\nor not?', "answer": f"{n}.50", "note": f"[{n}]"} for n in range(count)]


def delimited(rows, **options):
    writer = csv.DictWriter(text := io.StringIO(), ["problem", "answer", "note"], **options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def lines(rows, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False).replace('"answer"', '"n":1.10, "answer"') + end for row in rows)


def keyed(rows):
    return {row["note"]: row for row in rows}


TEXTS = {
    "lines.jsonl": lambda rows: lines(rows).encode(),
    "windows.jsonl": lambda rows: lines(rows, "\r\n").encode("utf-8-sig"),
    "plain.csv": lambda rows: delimited(rows).encode(),
    "titled.csv": lambda rows: ("My problems\n\n" + delimited(rows, delimiter=";")).encode("cp1252"),
    "wide.tsv": lambda rows: delimited(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
}
JSONS = {
    "array": lambda rows: rows,
    "wrapped": lambda rows: {"version": 2, "about": {"by": "me"}, "data": rows},
    "by index": keyed,
    "by column": lambda rows: {name: {key: row[name] for key, row in keyed(rows).items()} for name in rows[0]},
    "listed": lambda rows: {name: [row[name] for row in rows] for name in rows[0]},
    "split": lambda rows: {
        "columns": list(rows[0]),
        "index": list(keyed(rows)),
        "data": [list(row.values()) for row in rows],
    },
}


def copy(path, positions):
    target = path.with_stem("copy")
    copy_without(gym.make("math_gym/Custom-v0", data=path).unwrapped.tasks, positions, target)
    return target


def cases(seed):
    rng = random.Random(seed)
    for count in (3, 3, 4, 9):
        dropped, rows = rng.sample(range(count), rng.randrange(count)), rows_of(count)
        yield rows, dropped, [row for position, row in enumerate(rows) if position not in dropped]


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_file_keeps_its_other_bytes(name, tmp_path):
    for rows, dropped, kept in cases(name):
        (path := tmp_path / name).write_bytes(TEXTS[name](rows))
        assert copy(path, dropped).read_bytes() == TEXTS[name](kept)


@pytest.mark.parametrize("layout", JSONS)
def test_json_keeps_its_layout(layout, tmp_path):
    for indent, (rows, dropped, kept) in zip((None, 2, None, 2), cases(layout), strict=True):
        (path := tmp_path / "rows.json").write_text(json.dumps(JSONS[layout](rows), indent=indent))
        assert json.loads(copy(path, dropped).read_text()) == JSONS[layout](kept)


def test_a_number_within_one_object_keeps_its_digits(tmp_path):
    (path := tmp_path / "rows.json").write_text('{"problem": ["a", "b", "c"], "answer": [0.50, 1, 2e3]}')
    assert copy(path, [1]).read_text() == '{"problem": ["a", "c"], "answer": [0.50, 2e3]}\n'


@pytest.mark.parametrize("opener", [pq.ParquetWriter, pa.ipc.new_file, pa.ipc.new_stream])
def test_a_table_keeps_its_schema(opener, tmp_path):
    table = pa.Table.from_pylist([row | {"more": {"tags": [1.5]}} for row in rows_of(2500)], metadata={"by": "me"})
    path = tmp_path / ("rows.parquet" if opener is pq.ParquetWriter else "rows.arrow")
    with opener(str(path), table.schema) as writer:
        writer.write_table(table, 700)
    target = copy(path, dropped := [0, 1023, 1024, 2499])
    readers = {pa.ipc.new_file: pa.ipc.open_file, pa.ipc.new_stream: pa.ipc.open_stream}
    found = readers[opener](target).read_all() if opener in readers else pq.read_table(target)
    assert found.to_pylist() == [row for position, row in enumerate(table.to_pylist()) if position not in dropped]
    assert found.schema.equals(table.schema) and found.schema.metadata == {b"by": b"me"}


@pytest.mark.filterwarnings("ignore:.*skipped 1")
def test_a_skipped_row_stays_and_shifts_nothing(tmp_path):
    rows = [{"problem": "No answer", "answer": ""}, *rows_of(2)]
    (path := tmp_path / "rows.jsonl").write_bytes(lines(rows).encode())
    assert copy(path, [0]).read_bytes() == lines(rows[::2]).encode()


def test_a_file_that_changed_is_not_copied(tmp_path):
    (path := tmp_path / "rows.jsonl").write_bytes(lines(rows_of(3)).encode())
    tasks = gym.make("math_gym/Custom-v0", data=path).unwrapped.tasks
    path.write_bytes(lines(rows_of(4)).encode())
    with pytest.raises(DataError, match="it changed"):
        copy_without(tasks, [0], tmp_path / "copy.jsonl")
    assert list(tmp_path.iterdir()) == [path]


def test_the_command_drops_what_overlaps_the_named_sets_and_says_so(mirror, tmp_path, monkeypatch):
    leaks = [gym.make(f"math_gym/{name}-v0").unwrapped.tasks[0] for name in ("MATH500", "HMMT2025", "GSM8K")]
    rows = [*rows_of(1), *({"problem": f"Solve this. {task.problem}", "answer": "1"} for task in leaks)]
    (tmp_path / "mine.jsonl").write_bytes(lines(rows).encode())
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(app, ["check", "mine.jsonl", "--against", "standard", "gsm8k", "--out", "clean.jsonl"])
    assert done.exit_code == 0
    assert done.stdout.splitlines() == [
        "line 2: test overlap: is close to MATH500 test/precalculus/807.json",
        "line 4: test overlap: is close to GSM8K 0",
        "4 tasks; test overlap: 2. Compared with AIME2024, AIME2025, AMC23, MATH500, Minerva, OlympiadBench, GSM8K.",
        "Wrote clean.jsonl: 2 of 4 rows. Dropped for test overlap: 2.",
    ]
    assert (tmp_path / "clean.jsonl").read_bytes() == lines(rows[::2]).encode()


@pytest.mark.filterwarnings("ignore:.*skipped")
@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
@pytest.mark.parametrize("answers", [["", "1", "", "2", ""], [""] * 5, None])
def test_overlap_needs_no_answer(answers, suffix, mirror, tmp_path):
    tests = gym.make("math_gym/AMC23-v0").unwrapped.tasks
    problems = [tests[0].problem, tests[1].problem, "Name a prime.", "Name a square.", tests[2].problem]
    rows = [{"prompt": each} | ({"answer": answers[n]} if answers else {}) for n, each in enumerate(problems)]

    def write(path, rows):
        if suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist(rows), path)
        elif suffix == ".csv":
            pyarrow.csv.write_csv(pa.Table.from_pylist(rows), path)
        else:
            path.write_text(lines(rows), encoding="utf-8")
        return path

    path, out = write(tmp_path / f"mine{suffix}", rows), tmp_path / f"clean{suffix}"
    done = CliRunner().invoke(
        app, ["check", str(path), "--against", "amc23", "--out", str(out)], catch_exceptions=False
    )
    assert done.exit_code == 0 and "2 of 5 rows. Dropped for test overlap: 3." in done.stdout
    read = pq.read_table if suffix == ".parquet" else Path.read_bytes
    assert read(out) == read(write(tmp_path / f"expected{suffix}", rows[2:4]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mine.csv --out ./mine.csv", "would overwrite"),
        ("mine.csv --out link.csv", "would overwrite"),
        ("mine.csv --out clean.parquet", "must end in '.csv'"),
        ("mine.csv --out absent/clean.csv", "a folder that exists"),
        ("mine.csv link.csv --out clean.csv", "one file, not 2"),
        (". --out clean.csv", "one file on this machine"),
        ("mine.csv --against amc23 amc24 --out clean.csv", "no environment 'amc24'"),
        ("mine.csv --against custom --out clean.csv", "no test split of its own"),
        ("mine.csv --against amc23 --out clean.csv", "Cannot load .*amc23"),
        ("mine.csv --out clean.csv", "No test split is at hand"),
        ("mine --against amc23", "no file mine"),
    ],
)
def test_nothing_is_written_after_a_mistake(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
    (tmp_path / "mine.csv").write_bytes(before := TEXTS["plain.csv"](rows_of(2)))
    (tmp_path / "link.csv").symlink_to("mine.csv")
    with pytest.raises(MathGymError, match=cause):
        CliRunner().invoke(app, ["check", *arguments.split()], catch_exceptions=False)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"mine.csv": before, "link.csv": before}


def test_a_problem_with_few_phrases_of_its_own_is_found_whole():
    tests = {"Short": [Task("1", r"Simplify $\sqrt{242}$.", "1")]}
    tasks = [Task(str(n), rf"Now this. Simplify \(\sqrt{{{n}}}\).", "1") for n in (24, 242, 2420)]
    assert [flaw.where for flaw in audit(tasks, tests) if flaw.kind == OVERLAP] == ["242"]
