"""Tempting proofs of false statements and wrong answers, one or more for each side condition of the kernel."""

import pytest

from math_gym import check_proof
from support.proofs.oracle import Statement, audit, point_of, search
from support.proofs.traps import MISUSES, TRAPS


@pytest.mark.parametrize("title", TRAPS | MISUSES)
def test_a_trap_is_refused(title):
    assert (TRAPS | MISUSES)[title].failure() is None


def test_each_refusal_can_be_worded():
    for title, trap in TRAPS.items():
        if trap.status != "unusable":
            assert check_proof(statement=trap.statement, proof=trap.proof).status.value == trap.status, title


@pytest.mark.parametrize("title", [title for title, trap in TRAPS.items() if trap.false_at])
def test_a_false_statement_fails_at_its_point_and_the_fuzzer_s_search_finds_one(title):
    trap = TRAPS[title]
    assert Statement(trap.statement).holds_at(point_of(trap.false_at)) is False
    assert search(trap.statement)[0] is not None


@pytest.mark.parametrize("title", [title for title, trap in TRAPS.items() if trap.right_answer])
def test_a_wrong_answer_fails_the_audit_and_no_point_refutes_the_right_one(title):
    trap = TRAPS[title]
    assert audit(trap.statement, trap.proof)[0]
    refuting_point, points = search(trap.statement, trap.right_answer)
    assert refuting_point is None
    assert points
