import re

import gymnasium as gym
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from math_gym import DataError, tool_call
from math_gym.data import DataWarning
from math_gym.envs.aime import AIME2024, AIME2025, AIME2026
from support import read_jsonl, shared_data
from support.hub import serve_hub

pytestmark = pytest.mark.filterwarnings("error::math_gym.data.DataWarning")
YEARS = pytest.mark.parametrize("benchmark", [AIME2024, AIME2025, AIME2026])


@YEARS
def test_the_key_earns_1_and_a_wrong_answer_0_on_every_task(mirror, benchmark):
    key = [row for row in read_jsonl(shared_data("aime_key.jsonl")) if row["year"] == benchmark.year]
    assert len(key) == 30
    with gym.make(f"math_gym/{benchmark.__name__}-v0") as env:
        for row, task in zip(key, env.unwrapped.tasks, strict=True):
            assert task.id == "{year}-{exam}-{number}".format(**row)
            assert task.metadata == {name: row[name] for name in ("year", "exam", "number")}
            assert task.reference == str(row["answer"])
            attempts = {task.reference: 1, f"{row['answer']:03}": 1, benchmark().guess(task): 0}
            for answer, reward in attempts.items():
                env.reset(options={"task_id": task.id})
                assert env.step(tool_call("answer", answer=answer))[1:4] == (reward, True, False)


@YEARS
def test_problems_are_clean(mirror, benchmark):
    for task in benchmark().load("test"):
        assert task.problem == task.problem.strip()
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", task.problem)


def test_unescaped_fractions_are_mended(mirror):
    tasks = AIME2024().load("test")
    assert r"$s+\frac{1}{2}$" in tasks.find("2024-I-1").problem
    assert r"$\frac{p}{q}$" in tasks.find("2024-I-15").problem
    assert r"$\tfrac{m}{n}$" in tasks.find("2024-II-8").problem


def test_a_download_gives_the_same_tasks_as_the_mirror(mirror, monkeypatch, tmp_path):
    source, mirrored = AIME2025.source, AIME2025().load("test")
    with serve_hub(monkeypatch, tmp_path) as hub:
        hub.add_hub_file(source.repo, source.path, (mirror / source.repo / source.path).read_bytes(), source.revision)
        assert list(AIME2025().load("test")) == list(mirrored)


@pytest.fixture
def load_2026(monkeypatch, tmp_path, no_downloads):
    def load(*rows):
        path = tmp_path / AIME2026.source.repo / AIME2026.source.path
        path.parent.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist([dict(zip(AIME2026.columns, row, strict=True)) for row in rows]), path)
        monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
        return AIME2026().load("test")

    return load


def test_other_rows_are_served_in_order_with_a_warning(load_2026):
    with pytest.warns(DataWarning, match="rows of AIME2026 differ"):
        tasks = load_2026((16, "Second.", "007"), (2, "\nFirst.", "999"))
    assert [(task.id, task.problem, task.reference) for task in tasks] == [
        ("2026-I-2", "First.", "999"),
        ("2026-II-1", "Second.", "7"),
    ]
    assert tasks.fingerprint != AIME2026.fingerprint
    assert AIME2026().guess(tasks[0]) == "0"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(31, "P", 1)], "unknown or repeated"),
        ([(1, "P", 1), (1, "Q", 2)], "unknown or repeated"),
        ([(1, "P", 1000)], "not an integer from 0 to 999"),
        ([(1, "P", 1.5)], "not an integer from 0 to 999"),
        ([(1, " ", 1)], "is empty"),
    ],
)
def test_rows_that_cannot_be_played_are_refused(load_2026, rows, cause):
    with pytest.raises(DataError, match=cause):
        load_2026(*rows)


def test_missing_data_names_the_source_and_the_way_out():
    with pytest.raises(DataError, match=r'yentinglin/aime_2025.*Put a copy at.*split="generated"'):
        gym.make("math_gym/AIME2025-v0")
