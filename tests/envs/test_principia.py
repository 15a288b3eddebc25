"""These tests run on a stand-in and on made-up rows, never on PrincipiaBench itself."""

import warnings

import gymnasium as gym
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from math_gym import DataError, tool_call
from math_gym.data import DataWarning
from math_gym.envs.principia import PrincipiaBench
from support import shared_data
from support.hub import serve_hub

pytestmark = pytest.mark.filterwarnings("ignore:PrincipiaBench has")
REPO = "facebook/principia-bench"
ROW = {"id": "a", "problem_statement": "Differentiate x^2.", "answer": "2x", "source_data": "ARB"}


@pytest.fixture
def folder(monkeypatch, tmp_path, no_downloads):
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
    (tmp_path / REPO).mkdir(parents=True)
    return tmp_path / REPO


@pytest.fixture
def standin():
    return shared_data("principia_standin/standin.parquet")


def load(folder, **files):
    for name, rows in files.items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{name}.parquet")
    return PrincipiaBench().load("test")


def test_the_standin_plays_with_a_warning(folder, standin):
    (folder / "any name.parquet").write_bytes(standin.read_bytes())
    with pytest.warns(DataWarning, match=r"300 tasks \(Physics 100, SuperGPQA 200\) here.*2,241"):
        env = gym.make("math_gym/PrincipiaBench-v0")
    with env:
        tasks = env.unwrapped.tasks
        assert [task.id for task in tasks] == pq.read_table(standin)["id"].to_pylist()
        for task in tasks[::30]:
            for answer, reward in ((task.reference, 1), (PrincipiaBench().guess(task), 0)):
                env.reset(options={"task_id": task.id})
                assert env.step(tool_call("submit", answer=answer))[1:3] == (reward, True), task.id


def test_the_standin_downloads_and_then_loads_offline(standin, monkeypatch, tmp_path):
    with serve_hub(monkeypatch, tmp_path) as hub:
        hub.add_hub_file(REPO, "README.md", b"A card.")
        hub.add_hub_file(REPO, "data/train-00000-of-00001.parquet", standin.read_bytes())
        tasks = PrincipiaBench().load("test")
        assert len(tasks) == 300
        hub.fault = "down"
        assert PrincipiaBench().load("test").fingerprint == tasks.fingerprint


def test_the_published_counts_give_no_warning(folder):
    sources = ["super_gpqa"] * 1452 + ["RealMath"] * 632 + ["physics"] * 110 + ["ARB"] * 47
    rows = [ROW | {"id": number, "source_data": source} for number, source in enumerate(sources)]
    with warnings.catch_warnings(action="error"):
        tasks = load(folder, part_0=rows[:1000], part_1=rows[1000:])
    assert (len(tasks), tasks[0].metadata, tasks[-1].id) == (2241, {"source": "SuperGPQA"}, "2240")


def test_the_authors_total_gives_no_warning_and_is_logged(folder, caplog):
    with warnings.catch_warnings(action="error"), caplog.at_level("INFO", "math_gym"):
        load(folder, part_0=[ROW | {"id": number} for number in range(2558)])
    assert "2,558 tasks" in caplog.text


def test_columns_are_matched_by_name(folder):
    (task,) = load(folder, rows=[{"Ground Truth": ["2x"], "solution": "Long.", "Question": "Q", "ID": 7}])
    assert (task.id, task.problem, task.reference, task.metadata) == ("7", "Q", "2x", {"source": "unknown"})


def test_files_named_test_are_preferred(folder):
    assert [task.id for task in load(folder, test=[ROW], train=[ROW | {"id": "b"}])] == ["a"]


def test_repeated_ids_give_way_to_positions(folder):
    with pytest.warns(DataWarning, match="numbered by row"):
        assert [task.id for task in load(folder, rows=[ROW, ROW])] == ["0", "1"]


def test_rows_without_an_answer_are_left_out(folder):
    with pytest.warns(DataWarning, match="1 rows .* left out"):
        assert [task.id for task in load(folder, rows=[ROW, ROW | {"id": "b", "answer": None}])] == ["a"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no Parquet"),
        ({"rows": [{"problem_statement": "Q", "target": "1"}]}, "no column holds the answer.*'target'"),
        ({"rows": [ROW | {"answer": ["1", "2"]}]}, "holds a list"),
        ({"rows": [ROW | {"answer": ""}]}, "no row has both"),
    ],
)
def test_a_layout_that_is_not_understood_is_an_error(folder, files, cause):
    with pytest.raises(DataError, match=f'{REPO}.*{cause}.*split="generated"'):
        load(folder, **files)


def test_the_topic_and_the_type_of_answer_are_kept(folder):
    (task,) = load(folder, rows=[ROW | {"topic": "Optics", "Answer Type": "matrix"}])
    assert (task.metadata["topic"], task.metadata["answer_type"]) == ("Optics", "matrix")
