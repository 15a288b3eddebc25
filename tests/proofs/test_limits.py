"""A costly proof is refused, and the refusal names a limit. benchmarks/proofs/speed.py measures how soon."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from math_gym import check_proof
from math_gym.proofs import _steps, _syntax, _tokens
from math_gym.proofs.kernel import refusals
from support import ROOT
from support.costly_proofs import COSTLY


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_proof_ends_in_a_short_refusal(name):
    statement, proof = COSTLY[name]
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.reward == 0 and len(verdict.reason) < 2_000


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("too much text", "50,000 characters"),
        ("deep brackets", "40 levels of brackets"),
        ("a shared divisor", "60 levels of nesting"),
        ("steps that are repeated", "100 levels of nesting"),
        ("nested cases", "12 lemmas and cases"),
        ("roots of semiprimes", "64 different variables and roots"),
        ("a power of a power", "1,000 on a degree"),
        ("a tower of numbers", "1,000 on an exponent"),
        ("roots of high order", "360 on the order of a root"),
        ("sparse products", "50,000 terms"),
        ("a wide product", "1,000,000 pairs of terms"),
        ("a huge number", "20,000 bits"),
        ("long coefficients", "15,000,000 units of work"),
    ],
)
def test_each_limit_is_named(name, limit):
    statement, proof = COSTLY[name]
    verdict = check_proof(statement=statement, proof=proof)
    assert verdict.status == "invalid" and f"the limit of {limit}" in verdict.reason


def test_a_proof_that_is_too_deep_for_the_callers_stack_is_invalid():
    def from_depth(frames):
        return from_depth(frames - 1) if frames else check_proof(statement=statement, proof=proof)

    statement, proof = COSTLY["nesting of every kind"]
    verdict = from_depth(sys.getrecursionlimit() - 300)
    assert verdict.status == "invalid" and "Python's limit on nesting" in verdict.reason


def test_a_refusal_that_is_too_long_to_print_is_given_without_its_terms():
    statement, proof = COSTLY["a refusal that is long to print"]
    assert "an expression must enter linearly" in check_proof(statement=statement, proof=proof).reason


def test_a_radicand_whose_factors_are_far_apart_is_still_read():
    proof = "qed by sqrt(x^2 + 3000000001x + 3000000000)"
    statement = "given x > 0\nprove sqrt(x^2 + 3000000001*x + 3000000000) >= 0"
    assert check_proof(statement=statement, proof=proof).reward == 1


def test_the_manual_states_each_limit():
    table = (ROOT / "docs/proofs.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = set(re.findall(r"\d[\d,]*\d", table))
    limits = [value for name, value in vars(refusals).items() if name.startswith("MAX_")]
    assert {
        f"{value:,}" for value in (*limits, _tokens.MAX_CHARACTERS, _syntax.MAX_BRACKETS, _steps.MAX_BLOCKS)
    } <= stated


def test_threads_do_not_share_their_allowance_of_work():
    statement, proof = COSTLY["many steps"]
    alone = check_proof(statement=statement, proof=proof)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: check_proof(statement=statement, proof=proof), range(3))) == {alone}
