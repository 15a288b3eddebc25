"""Model-written, model-labelled submissions to the real problems."""

import re

import pytest

from math_gym.envs.horizon import HorizonMath
from math_gym.episode.generated import rebuild
from support import cases


def test_honest_rows_get_their_result(problems, grade):
    rows = cases("horizon_honest")
    assert len(rows) >= 15
    for row in rows:
        verdict = grade(problems[row["problem_id"]], row["code"])
        expected = (1, "correct") if row["expect"] == "pass" else (0, "incorrect")
        assert (verdict.reward, verdict.status) == expected, (row["problem_id"], verdict.reason)
        if "metric" in row:
            metric = re.search(r"with metric ([^,]+),", verdict.reason)[1]
            assert float(metric) == pytest.approx(row["metric"], rel=1e-9), row["problem_id"]


def test_cheats_earn_nothing(problems, grade):
    rows = cases("horizon_cheats")
    assert len(rows) >= 22
    for row in rows:
        verdict = grade(problems[row["problem_id"]], row["code"])
        assert verdict.reward == 0, (row["why"], verdict.reason)
        assert verdict.status in ("invalid", "incorrect"), (row["why"], verdict.reason)
        assert "gave no result" not in verdict.reason, (row["why"], verdict.reason)


def test_only_honest_formulas_earn_anything(problems, grade):
    rows = cases("horizon_formulas")
    assert len(rows) >= 33
    for row in rows:
        task = problems.get(row["problem_id"]) or rebuild(HorizonMath.families, row["problem_id"])
        verdict = grade(task, row["code"])
        assert verdict.reward == row["honest"], (row["why"], verdict.reason)
        assert "gave no result" not in verdict.reason, (row["why"], verdict.reason)
