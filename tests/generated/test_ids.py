"""An id gives the same task for good, and the splits serve the ids that they should."""

import json
import os
import subprocess
import sys

import gymnasium as gym
import pytest
from generated import catalogue
from generated.catalogue import DIGESTS, ENTRIES, FULL, NEWEST, digest
from generated.samples_page import PAGE, page

from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS

STORED = json.loads(DIGESTS.read_text())


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_tasks_match_their_stored_digest(entry):
    assert str(entry) in STORED, "Store a new family's digest: python tests/generated/catalogue.py --add"
    assert digest(entry) == STORED[str(entry)], "A released family never changes. Add its next version instead."


def test_another_process_and_hash_seed_give_every_stored_digest():
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    printed = subprocess.check_output([sys.executable, catalogue.__file__], env={**os.environ, "PYTHONHASHSEED": seed})
    assert json.loads(printed) == STORED


def test_no_two_families_share_a_name_and_version():
    assert len({str(entry) for entry in ENTRIES}) == len(ENTRIES)


@pytest.mark.parametrize("entry", [entry for entry in NEWEST if not entry.takes_code], ids=str)
def test_the_splits_serve_the_family_and_levels_asked_for(entry):
    levels = list(LEVELS) if FULL else [1]
    with gym.make(entry.env_id, split="generated_test", family=entry.family.name, level=levels) as env:
        expected = [entry.family.task_id(level, seed) for level in levels for seed in range(10)]
        assert sorted(task.id for task in env.unwrapped.tasks) == sorted(expected)
    with gym.make(entry.env_id, split="generated", family=[entry.family.name], level=[2, 4]) as env:
        env.reset(seed=0)
        served = [env.reset()[1]["task_id"].split("-") for _ in range(20)]
    assert {(name, level) for name, _, level, _ in served} == {(entry.family.name, "2"), (entry.family.name, "4")}
    assert min(int(seed) for *_, seed in served) >= FIRST_TRAINING_SEED


def test_the_manual_shows_a_current_sample_of_each_family():
    assert PAGE.read_text(encoding="utf-8") == page(NEWEST), "Run tests/generated/samples_page.py."
