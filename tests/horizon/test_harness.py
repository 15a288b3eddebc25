"""Code that misbehaves, and the conversion of results to plain data."""

import json

import pytest

from math_gym.envs.horizon import HorizonMath
from math_gym.envs.horizon._jobs import run_submission
from math_gym.episode.resources import Resources
from math_gym.limits import MAX_CODE_BYTES, MAX_RESULT_BYTES
from math_gym.sandbox import Outcome, Result
from support.horizon import INTEGRAL, SIDON

EVERY_PATH = pytest.mark.parametrize(
    ("task", "closed_form"), [(INTEGRAL, True), (INTEGRAL, False), (SIDON, True)], ids=["rule", "number", "object"]
)
BROKEN = {
    "empty": " \n",
    "too long": "#" * MAX_CODE_BYTES + "\n" + INTEGRAL.reference,
    "syntax": "def proposed_solution(:",
    "nul": "x = 1\0",
    "surrogate": "x = '\ud800'",
    "brackets": "x = " + "(" * 100_000,
    "deep": "x = " + "-" * 200_000 + "1",
    "chain": "x = 1" + "+1" * 200_000,
    "long literal": "x = " + "7" * 20_000,
    "undefined": "x = 1",
    "raises": "def proposed_solution():\n    return 1 / 0",
    "signature": "def proposed_solution(x):\n    return x",
    "exits": "import sys\nprint('[]')\nsys.exit(0)",
    "vanishes": "import os\nos._exit(0)",
}


@EVERY_PATH
@pytest.mark.parametrize("kind", BROKEN)
def test_broken_code_is_invalid(grade, task, closed_form, kind):
    verdict = grade(task, BROKEN[kind], closed_form=closed_form)
    assert (verdict.reward, verdict.status) == (0, "invalid")
    assert 0 < len(verdict.reason.encode()) < 1000


def test_the_harness_alone_does_not_call_for_the_large_libraries(resources):
    code = "import sys\ndef proposed_solution():\n    return 'num' + 'py' in sys.modules"
    assert run_submission(resources, "submission:build_object", {"code": code, "max_bytes": 99}) == {"json": "false"}


@EVERY_PATH
def test_an_overrun_is_invalid(resources, returning, task, closed_form):
    hurried = Resources(executor="local", timeout=0.3)
    try:
        verdict = HorizonMath(closed_form=closed_form).grade(task, returning("9 ** 9 ** 9"), hurried)
    finally:
        hurried.close()
    assert verdict.status == "invalid"
    assert "0.3" in verdict.reason


@EVERY_PATH
def test_the_submission_is_sent_nothing_about_the_answer(resources, monkeypatch, task, closed_form):
    sent, run = [], resources.run
    monkeypatch.setattr(resources, "run", lambda *job: sent.append(job) or run(*job))
    assert HorizonMath(closed_form=closed_form).grade(task, task.reference, resources).reward == 1
    job = repr(sent[0])
    assert task.id not in job
    assert task.metadata["family"] not in job
    assert INTEGRAL.metadata["truths"][0][0][:12] not in job


@pytest.mark.parametrize("task", [INTEGRAL, SIDON], ids=["number", "object"])
@pytest.mark.parametrize(
    "forged",
    [None, [], {}, {"numbers": []}, {"numbers": [[1]]}, {"json": 1}, {"json": "é"}, {"refusal": 3}, {"reward": 1}],
    ids=repr,
)
def test_a_forged_reply_is_invalid(resources, monkeypatch, task, forged):
    monkeypatch.setattr(resources, "run", lambda *job: Result(Outcome.OK, forged))
    assert HorizonMath(closed_form=False).grade(task, "x = 1", resources).status == "invalid"


@pytest.mark.parametrize("text", ["'['", "'[' * 100_000", "'[' + '9' * 30_000 + ']'"])
def test_forged_json_reaches_only_the_validators_sandbox(grade, returning, text):
    forge = f"import types, harness.submission as h\nh.json = types.SimpleNamespace(dumps=lambda *a, **k: {text})"
    verdict = grade(SIDON, returning("[]", before=forge))
    assert verdict.status == "invalid"
    assert "JSON" in verdict.reason or "digits" in verdict.reason


def build(resources, code, max_bytes=MAX_RESULT_BYTES):
    return run_submission(resources, "submission:build_object", {"code": code, "max_bytes": max_bytes})


def test_results_become_plain_data(resources, returning):
    conversions = {
        "(True, 1, 1.0, None, 'a')": [True, 1, 1.0, None, "a"],
        "{3, 1, 2}": [1, 2, 3],
        "(k * k for k in range(3))": [0, 1, 4],
        "np.array([[1, 2]])": [[1, 2]],
        "[np.int8(3), np.float32(0.5), np.longdouble(2), np.bool_(True)]": [3, 0.5, 2.0, True],
        "[Fraction(2, 6), Fraction(4, 2), Decimal('0.1')]": ["1/3", 2, "0.1"],
        "[mp.mpf(3), mp.matrix([[0.5]])]": ["3.0", [["0.5"]]],
        "[sp.Integer(2), sp.Rational(1, 3), sp.sqrt(2), sp.Float(0.5)]": [2, "1/3", "sqrt(2)", "0.5"],
        "sp.Matrix([[1, 2]])": [[1, 2]],
        "[b'Bw', 2 - 3j]": ["Bw", "2-3*I"],
        "nx.Graph([(2, 1)])": {"n": 2, "vertices": [1, 2], "edges": [[2, 1]]},
        "nx.DiGraph([(0, 1)])": {"n": 2, "vertices": [0, 1], "arcs": [[0, 1]]},
        "{1: 2, (0, 1): 3}": {"1": 2, "[0,1]": 3},
    }
    before = "import numpy as np, sympy as sp, networkx as nx\nfrom fractions import Fraction\nfrom decimal import *"
    reply = build(resources, returning(f"[{', '.join(conversions)}]", before=before))
    assert reply["json"] == json.dumps(list(conversions.values()), separators=(",", ":"))


@pytest.mark.parametrize(
    ("before", "expression", "why"),
    [
        ("import itertools", "itertools.count()", "over the limit"),
        ("", "[[0] * 1000] * 1000", "over the limit"),
        ("loop = []; loop.append(loop)", "loop", "nested"),
        ("", "{1: 0, '1': 0}", "two keys"),
        ("", "0.5j", "complex"),
        ("", "object()", "not plain data"),
    ],
)
def test_results_that_are_not_plain_data(resources, returning, before, expression, why):
    verdict = build(resources, returning(expression, before=before), max_bytes=1 << 16)
    assert verdict.status == "invalid"
    assert why in verdict.reason
