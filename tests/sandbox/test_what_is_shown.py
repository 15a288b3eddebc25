"""What a reply may cost the host, and what is left of a message when output is cut."""

import json
from unittest import mock

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.cli import _doctor
from math_gym.episode.tools import head_and_tail
from math_gym.sandbox import Outcome
from math_gym.sandbox.local import _replies

TRICKY = st.text('[{,"\\a', max_size=12)
VALUES = st.recursive(
    TRICKY | st.integers(),
    lambda each: st.lists(each, min_size=1) | st.dictionaries(TRICKY, each, min_size=1),
    max_leaves=6,
)


def values_inside(value):
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(1 + values_inside(item) for item in items)


@given(VALUES, st.integers(1, 8))
def test_values_are_counted_without_parsing(value, limit):
    with mock.patch.object(_replies, "_MAX_VALUES", limit):
        assert _replies._has_too_many_values(json.dumps(value).encode()) == (values_inside(value) > limit)


def test_a_result_of_too_many_values_is_refused_and_a_long_text_is_not(run):
    result = run("return [[]] * 600_000")
    assert result.outcome is Outcome.LIMIT and "1,048,576 values" in result.message
    assert run("return '[\"],' * 600_000").value == '["],' * 600_000


@pytest.mark.parametrize("limit", [200, 300])
def test_a_small_cap_cuts_once_and_spares_the_message(tier, limit):
    options = {"isolation": tier, "executor": "local", "timeout": 0.2, "max_output_chars": limit}
    with gym.make("math_gym/AIME2025-v0", split="generated", tools=["python"], **options) as env:
        env.reset(seed=0)
        shown = env.step(tool_call("python", code="print('b' * 999)\nwhile True: pass"))[0]
    assert len(shown) <= limit and shown.startswith("b") and shown.count("[... cut") == shown.count("...]") == 1
    assert shown.endswith("\nThe code timed out: it was stopped at the time limit of 0.2 s. Its variables are kept.")


@given(st.lists(st.integers(0, 1500), max_size=6), st.integers(1, 130), st.integers(200, 2000))
def test_a_short_last_line_outlasts_any_cut(lengths, last, limit):
    output = head_and_tail("\n".join("x" * length for length in lengths), max(limit - 50, 150))
    shown = head_and_tail(f"{output}\n{'m' * last}", limit)
    assert len(shown) <= limit and shown.endswith("\n" + "m" * last)
    assert shown.count("[") == shown.count("]") <= 1


@pytest.mark.parametrize("ray", [True, False])
def test_the_doctor_says_beforehand_that_it_starts_ray(ray, monkeypatch, capsys):
    said = []
    monkeypatch.setattr(_doctor, "examine", lambda with_ray: said.append(capsys.readouterr().err) or ())
    _doctor.doctor(ray)
    assert ("starts Ray" in said[0]) == ray
