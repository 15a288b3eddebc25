import json
import pickle

import pytest

from math_gym import DataError
from math_gym.envs.ineqmath import IneqMath
from math_gym.envs.principia import PrincipiaBench
from math_gym.episode.resources import Resources
from support import shared_data
from support.hub import serve_hub


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serve_hub(monkeypatch, tmp_path) as served:
        yield served


def test_ineqmath_train_is_found_and_its_references_earn_1(hub):
    sample = shared_data("mirror/lupantech/ineqmath/data/json/training_data_sampled_200.json").read_bytes()
    for name, content in {"train": sample, "train_expanded": b"[]", "dev": b"[]"}.items():
        hub.add_hub_file("AI4Math/IneqMath", f"json/{name}.json", content)
    benchmark = IneqMath()
    tasks = pickle.loads(pickle.dumps(benchmark.load("train")))
    assert len(tasks) == 200 and tasks.find("626") == tasks[0]
    assert sum(task.metadata["type"] == "bound" for task in tasks) == 100
    assert "C = 2^n" in [task.reference for task in tasks]
    resources = Resources(timeout=None, memory_mb=2048, executor="auto", isolation="auto", grader="auto", judge=None)
    for task in tasks:
        assert benchmark.grade(task, task.reference, resources).reward == 1, task
        assert benchmark.grade(task, benchmark.guess(task), resources).reward == 0, task
    resources.close()


def test_a_bad_training_row_is_reported_at_once(hub):
    hub.add_hub_file("AI4Math/IneqMath", "train.jsonl", b'{"problem": "x", "answer": "?", "type": "relation"}')
    with pytest.raises(DataError, match="line 1 is not a bound or a relation"):
        IneqMath().load("train")


def test_no_other_split_stands_in_for_train(mirror):
    with pytest.raises(DataError, match="no file is of this split"):
        IneqMath().load("train")


def test_principias_training_splits_are_told_apart(hub):
    for name in ("mathematical_object-0", "mathematical_object-1", "train_numerical", "test"):
        row = json.dumps({"problem_statement": "x", "answer": name})
        hub.add_hub_file("facebook/principia-collection", f"data/{name}.jsonl", row.encode())
    train, numerical = ([task.reference for task in PrincipiaBench().load(each)] for each in PrincipiaBench.splits[1:])
    assert train == ["mathematical_object-0", "mathematical_object-1"] and numerical == ["train_numerical"]
