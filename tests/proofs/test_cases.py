"""Each labelled proof gets its verdict."""

import pytest

from math_gym import check_proof
from support import cases, read_jsonl, shared_data
from support.proofs.oracle import Statement, point_of


@pytest.mark.parametrize("row", cases("proofs"), ids=lambda row: row["id"])
def test_a_case_gets_its_verdict(row):
    verdict = check_proof(statement=row["statement"], proof=row["proof"])
    assert verdict.reward == row["valid"], verdict.reason
    if not row["valid"]:
        point = point_of(", ".join(map("=".join, row["counterexample"].items())))
        assert Statement(row["statement"]).holds_at(point) is False


def test_certificates_of_real_problems_are_accepted():
    rows = read_jsonl(shared_data("proofs/ineqmath_certificates.jsonl"))
    rewards = {row["id"]: check_proof(statement=row["statement"], proof=row["proof"]).reward for row in rows}
    assert rows
    assert rewards == {row["id"]: row["valid"] for row in rows}
