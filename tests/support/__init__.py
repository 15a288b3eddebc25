"""Helpers that tests share."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = Path(os.environ.get("MATH_GYM_TEST_DATA", ROOT.parent / "shared" / "data")).resolve()


def read_jsonl(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def cases(name):
    """The rows of one of our own model-written, model-labelled files."""
    return read_jsonl(ROOT / "tests" / "cases" / f"{name}.jsonl")


def shared_data(relative):
    """A path to third-party data, which is not in the repository. Skips the test where it is absent."""
    path = SHARED_DATA / relative
    if not path.exists():
        pytest.skip(f"third-party data is absent: {relative} (set MATH_GYM_TEST_DATA to its folder)")
    return path
