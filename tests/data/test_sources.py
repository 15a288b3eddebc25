"""`Custom` from several files, a folder or rows in memory, and what happens when its files change."""

import dataclasses
import json
import os
import pickle
import zlib
from fractions import Fraction
from pathlib import Path

import gymnasium as gym
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import DataError
from math_gym.cli._options import read_assignments
from math_gym.data import DataWarning, _store, locate, open_tasks
from math_gym.envs.custom import Custom


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MATH_GYM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def sums(numbers, **other):
    return [{"problem": f"What is {number} + 0?", "answer": str(number), **other} for number in numbers]


def write(name, rows):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path, compression="none", use_dictionary=False)
    elif path.suffix == ".csv":
        path.write_text("".join(",".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)]))
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def load(data, split="test"):
    return Custom(data=data).load(split)


def references(tasks):
    assert all(tasks.find(task.id) == task for task in tasks)
    return {task.id: task.reference for task in tasks}


def test_each_file_of_a_list_has_its_own_layout_and_keeps_its_ids_whatever_the_others_are():
    a, b = write("a.jsonl", sums([1, 2])), write("b.csv", [{"id": "x/1", "Question": "Three?", "label": "3"}])
    expected = {"a.jsonl/1": "1", "a.jsonl/2": "2", "b.csv/x/1": "3"}
    assert references(tasks := load([a, Path(b)])) == references(load((b, a))) == expected
    assert tasks[-1].metadata["where"] == "line 2 of b.csv" and tasks[:2] == [tasks[0], tasks[1]]
    assert [tasks.find(each) for each in ("1", "a.jsonl", "a.jsonl/", "a.jsonl/3", "b.csv/1", "")] == [None] * 6
    assert references(load([write("c.parquet", sums([4])), a, b])) == expected | {"c.parquet/1": "4"}
    assert references(load([a])) == references(load(a)) == {"1": "1", "2": "2"}


def test_files_of_one_name_are_told_apart_by_their_folders():
    files = [write("x/gsm/train.jsonl", sums([1])), write("x/math/train.jsonl", sums([2]))]
    expected = {"gsm/train.jsonl/1": "1", "math/train.jsonl/1": "2"}
    assert references(load(files)) == references(load("x")) == references(load(["x/gsm", "x/math/"])) == expected


def test_a_folder_gives_every_data_file_in_natural_order():
    for name, number in {"d/p10.jsonl": 3, "d/p2.csv": 2, "d/p1.parquet": 1, "d/.ipynb_checkpoints/p.csv": 9}.items():
        write(name, sums([number]))
    Path("d/README.md").write_text("Sums.")
    assert list(references(load("d")).items()) == [("p1.parquet/1", "1"), ("p2.csv/1", "2"), ("p10.jsonl/1", "3")]
    assert [path.name for path in locate("d", "train")] == ["p1.parquet", "p2.csv", "p10.jsonl"]
    Path("d/more.jsonl.gz").write_bytes(b"\x1f\x8b")
    with pytest.warns(DataWarning, match=r"left out \['more.jsonl.gz'\]"):
        load("d")


def test_a_folder_never_serves_its_test_file_for_training():
    for name, number in {"d/train.jsonl": 1, "d/train_hard.csv": 2, "d/test.jsonl": 3}.items():
        write(name, sums([number]))
    assert [[task.reference for task in load("d", split)] for split in ("train", "test")] == [["1", "2"], ["3"]]
    with pytest.raises(DataError, match="no split 'validation'"):
        load("d", "validation")
    write("d/extra.jsonl", sums([4]))
    with pytest.warns(DataWarning, match="extra.jsonl"):
        assert len(load("d", "train")) == 2


ROWS = [row | {"level": number, "tags": ["a"], "rate": 0.5} for number, row in enumerate(sums([1, 2, 3]))]


def in_memory():
    datasets = pytest.importorskip("datasets")
    shuffled = datasets.Dataset.from_list([*reversed(ROWS), ROWS[0]]).select([2, 1, 0]).with_format("numpy")
    shuffled.with_format(None).save_to_disk("saved")
    renamed = datasets.Dataset.from_list(ROWS).rename_column("problem", "x")
    transformed = renamed.with_transform(lambda batch: {"problem": batch.pop("x"), **batch})
    return [ROWS, tuple(ROWS), pa.Table.from_pylist(ROWS), shuffled, transformed]


def test_rows_in_memory_are_the_tasks_of_the_same_rows_in_a_file():
    from_file = load(write("a.jsonl", ROWS))
    for data in in_memory():
        tasks = load(data)
        assert references(tasks) == references(from_file) and tasks.fingerprint == from_file.fingerprint
        assert tasks[1].metadata | {"where": ""} == {"level": 1, "tags": ["a"], "rate": 0.5, "where": ""}
    assert load("saved").fingerprint == from_file.fingerprint


def test_the_fields_make_the_same_environment_after_json_and_in_another_folder(monkeypatch):
    write("d/a.jsonl", sums([1]))
    made = [Custom(data=data) for data in [*in_memory(), "d", ["d", Path(write("b.csv", sums([2])))]]]
    monkeypatch.chdir("d")
    for benchmark in made:
        keywords = json.loads(json.dumps(dataclasses.asdict(benchmark)))
        with gym.make("math_gym/Custom-v0", **keywords) as env:
            assert {env.unwrapped.benchmark} == {benchmark}
            assert list(env.unwrapped.tasks) == list(benchmark.load("test"))


@pytest.mark.parametrize("kind", [list, pa.Table.from_pylist])
def test_rows_are_saved_once_under_their_content(kind):
    path = Path(Custom(data=kind(ROWS)).data)
    inode = path.stat().st_ino
    assert Custom(data=kind(ROWS)).data == str(path) != Custom(data=kind(ROWS[::-1])).data
    assert path.stat().st_ino == inode and len(list(path.parent.glob("*.*"))) == 2
    path.write_bytes(b"damaged")
    assert len(load(kind(ROWS))) == 3


def test_rows_may_mix_types():
    answers = [7, "x", Fraction(1, 2), np.int64(3), 2.5, ["4"]]
    tasks = load([{"problem": "p", "answer": answer} for answer in answers])
    assert [task.reference for task in tasks] == ["7", "x", "1/2", "3", "2.5", "4"]


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        ([], ValueError, r"needs data=.*not \[\]"),
        (5, ValueError, "not 5"),
        (b"a.jsonl", ValueError, "not b'a.jsonl'"),
        ({"problem": "x"}, ValueError, "a list of rows"),
        (pa.table({"problem": []}), ValueError, "an empty Table"),
        (["a.jsonl", 5], ValueError, r"data\[1\] is 5"),
        ([*sums([1]), "a.jsonl"], TypeError, r"data\[1\] is not a dict"),
        (sums([1], note=object()), TypeError, r"data\[0\].*holds a object"),
        ([{"q": "x", "a": 1}], DataError, r"\['q', 'a'\] as problem_column="),
        (["a.jsonl", "absent.csv"], DataError, "absent.csv: there is no such file"),
        (["a.jsonl", "./a.jsonl"], ValueError, "a.jsonl twice"),
        (["d", "d/b.jsonl"], ValueError, "b.jsonl twice"),
        (["a.jsonl", "blank.jsonl"], DataError, "blank.jsonl: no row has both"),
        ("empty", DataError, "folder .*empty: it has no"),
    ],
)
def test_a_bad_source_is_named_when_the_environment_is_made(data, error, cause):
    write("a.jsonl", sums([1])), write("d/b.jsonl", sums([2])), write("blank.jsonl", sums([""]))
    os.mkdir("empty")
    with pytest.raises(error, match=cause):
        gym.make("math_gym/Custom-v0", data=data)


def test_a_dataset_dict_is_asked_for_one_split_and_rows_need_a_cache(monkeypatch):
    datasets = pytest.importorskip("datasets")
    with pytest.raises(ValueError, match=r"splits \['train'\]: pass one"):
        Custom(data=datasets.DatasetDict(train=datasets.Dataset.from_list(ROWS)))
    monkeypatch.setenv("MATH_GYM_CACHE", write("file.csv", sums([1])))
    with pytest.raises(DataError, match="Set MATH_GYM_CACHE"):
        Custom(data=ROWS)


@pytest.mark.parametrize(
    ("text", "value"), [('["a.jsonl","b.csv"]', ["a.jsonl", "b.csv"]), ("[v2] a.csv", "[v2] a.csv"), ("7", "7")]
)
def test_the_command_line_takes_a_list(text, value):
    assert read_assignments([f"data={text}"], ["Custom"]) == {"data": value}


def test_a_column_of_any_name_or_type_is_metadata():
    other = {"number": "n", "place": None, "where": "w", "Type": "t", "nested": {"a": [1]}, "rate": float("nan")}
    for name in ("a.jsonl", "a.parquet"):
        tasks = load(write(name, sums([1, 2], id="same", **other)))
        expected = other | {"where": tasks[1].metadata["where"], "type": "t", "rate": None, "id": "same"}
        assert json.loads(json.dumps(tasks[1].metadata)) == expected and tasks.find("2") == tasks[1]
    kinds = pa.array(map(str, range(9000))).dictionary_encode()
    table = {"problem": ["x"] * 9000, "answer": range(9000), "kind": kinds}
    pq.write_table(pa.table(table | {"at": pa.array([0] * 9000, pa.timestamp("s"))}), "b.parquet", row_group_size=5000)
    assert load("b.parquet")[-1].metadata == {"kind": "8999", "at": "1970-01-01 00:00:00.000", "where": "row 9000"}


TWINS = ["plumless", "buckeroo"]


@given(
    st.lists(
        st.lists(st.sampled_from([*TWINS, "", "1", "2", "é", "a/b"]), min_size=1, max_size=3), min_size=1, max_size=2
    )
)
def test_own_ids_count_only_if_they_tell_all_rows_apart(tmp_path_factory, shards):
    assert zlib.crc32(TWINS[0].encode()) == zlib.crc32(TWINS[1].encode())
    folder, ids = tmp_path_factory.getbasetemp(), [each for shard in shards for each in shard]
    rows = [[{"id": each, "problem": "x", "answer": "1"} for each in shard] for shard in shards]
    tasks = open_tasks([write(folder / f"{number}.jsonl", each) for number, each in enumerate(rows)])
    expected = ids if len(set(ids) - {""}) == len(ids) else [str(number + 1) for number in range(len(ids))]
    assert list(references(tasks)) == expected
    assert all(tasks.find(each) is None for each in {*TWINS, "", "0", "01", "9", "\ud800", "9" * 30} - {*expected})


@pytest.mark.parametrize("padding", ["", "x" * 30_000], ids=["small", "large"])
@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@pytest.mark.parametrize("change", ["rewrite", "replace", "remove"])
def test_loaded_tasks_outlast_their_file_and_know_that_it_changed(padding, suffix, change):
    rows = [row | {"note": row["answer"] + padding} for row in sums(range(40))]
    path, other = write(f"d/a{suffix}", rows), write("b.jsonl", sums([1]))
    sources = [path, [path, other], "d"]
    expected, loaded = [list(load(data)) for data in sources], [load(data) for data in sources]
    assert not any(tasks.is_stale() for tasks in loaded)
    if change == "remove":
        os.remove(path)
    else:
        os.replace(write(path if change == "rewrite" else f"new{suffix}", rows[::-1]), path)
        assert load(path)[0].reference == load("d")[0].reference == "39"
    assert [list(tasks) for tasks in loaded] == expected and all(tasks.is_stale() for tasks in loaded)


def test_a_folder_is_stale_when_it_gains_a_file_and_its_small_files_share_the_cache():
    for number in range(3):
        write(f"d/{number}.jsonl", sums([number], note="x" * 400_000))
    tasks = load("d")
    assert len(pickled := pickle.dumps(tasks)) < 10_000 and list(pickle.loads(pickled)) == list(tasks)
    write("d/3.jsonl", sums([3]))
    assert tasks.is_stale() and len(tasks) == 3 and len(load("d")) == 4


def test_a_file_that_changes_while_it_is_read_is_refused_and_leaves_no_copy(monkeypatch):
    path, read_batches = write("a.jsonl", sums(range(40), note="x" * 30_000)), _store.read_batches

    def rewriting(*arguments):
        yield from read_batches(*arguments)
        write(path, sums([1]))

    monkeypatch.setattr(_store, "read_batches", rewriting)
    with pytest.raises(DataError, match="changed while it was being read"):
        load(path)
    assert not list(Path("cache").rglob("*.arrow"))


def test_a_copy_that_was_cut_short_anywhere_is_made_again():
    path = write("a.jsonl", sums(range(80), note="x" * 30_000))
    load(path)
    (copy,) = Path("cache").rglob("*.arrow")
    whole = copy.read_bytes()
    (stream := pa.ipc.MessageReader.open_stream(source := pa.BufferReader(whole))).read_next_message()
    stream.read_next_message()
    for size in (0, 100, source.tell(), len(whole) - 50):
        copy.unlink()
        copy.write_bytes(whole[:size])
        assert len(load(path)) == 80


@pytest.mark.skipif(not os.path.exists("/proc/self/smaps"), reason="needs Linux")
def test_reading_every_task_leaves_little_of_the_copy_in_memory(monkeypatch):
    monkeypatch.setattr(_store, "_MOST_BATCHES_RESIDENT", 2)
    tasks = load(write("a.jsonl", sums(range(400), note="x" * 100_000)))
    assert all(len(task.metadata["note"]) == 100_000 for task in tasks) and tasks[0].reference == "0"
    (copy,) = Path("cache").resolve().rglob("*.arrow")
    after_its_name = Path("/proc/self/smaps").read_text().partition(str(copy))[2]
    assert int(after_its_name.partition("Rss:")[2].split()[0]) * 1000 < copy.stat().st_size / 3
