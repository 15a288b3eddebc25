import dataclasses

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy.ntheory.primetest import is_strong_lucas_prp, mr

from math_gym.envs.horizon.validators import Invalid, catalogue, pseudoprimes
from math_gym.envs.horizon.validators._primality import proven_composite, proven_prime


def passes(check, *arguments):
    try:
        check(*arguments)
    except Invalid:
        return False
    return True


def pratt(p):
    if p == 2:
        return {"n": 2}
    factors = [{"prime": q, "exp": e, "certificate": pratt(q)} for q, e in sympy.factorint(p - 1).items()]
    return {"n": p, "a": int(sympy.primitive_root(p)), "factorization": factors}


@given(st.integers(0, 60), st.integers(-9, 9), st.integers(-9, 9), st.integers(2, 10**6))
def test_lucas_sequences_follow_their_recurrence(index, p, q, modulus):
    u, v = [0, 1], [2, p]
    for _ in range(index):
        u, v = [u[1], p * u[1] - q * u[0]], [v[1], p * v[1] - q * v[0]]
    assert pseudoprimes.lucas(index, p, q, modulus) == (u[0] % modulus, v[0] % modulus)


def test_small_numbers_pass_exactly_if_they_are_suitable_primes():
    for n in range(7, 6000):
        prime = sympy.isprime(n)
        assert passes(pseudoprimes.check_baillie_psw, n, ["base 2", "Lucas", "V", "Euler"]) == prime
        assert passes(pseudoprimes.check_baillie_psw, n, ["Lucas"]) == is_strong_lucas_prp(n)
        assert passes(pseudoprimes.check_baillie_psw, n, ["base 2"]) <= mr(n, [2])
        assert passes(pseudoprimes.check_selfridge, n, 2) == (prime and n % 5 in (2, 3))
        assert passes(pseudoprimes.check_frobenius, n, -5, 5) == (prime and n % 5 in (2, 3))


@pytest.mark.parametrize(
    ("problem", "answer", "parameters"),
    [
        ("bpsw_pseudoprime", [2047, 23], {"tests": ["base 2"]}),
        ("bpsw_pseudoprime", [5459, 53], {"tests": ["Lucas"]}),
        ("bfw_enhanced", [913, 11], {"tests": ["V"]}),
        ("selfridge_fibonacci", [323, 17], {"base": 18}),
        ("grantham_challenge", [35, 5], {"p": -1, "q": 1}),
        ("wall_sun_sun", 1546463, {"trace": 2}),
        ("wall_sun_sun", {"p": 31, "certificate": pratt(31)}, {"trace": 2}),
    ],
)
def test_analogues_pass_but_the_real_problems_refuse_them(problem, answer, parameters):
    assert catalogue()[problem](answer, **parameters) is None
    assert not passes(catalogue()[problem], answer)


@pytest.mark.parametrize(
    ("problem", "answer", "parameters", "why"),
    [
        ("bpsw_pseudoprime", [4, 2], {}, "odd"),
        ("bpsw_pseudoprime", [1093**2, 1093], {}, "square"),
        ("bpsw_pseudoprime", [5459, 53], {}, "base 2"),
        ("bpsw_pseudoprime", [2047, 23], {}, "Lucas"),
        ("bpsw_pseudoprime", [15841, 7], {}, "exposes the factor 7"),
        ("bfw_enhanced", [5459, 53], {"tests": ["Lucas", "V"]}, "2Q"),
        ("bfw_enhanced", [913, 11], {"tests": ["V", "Euler"]}, r"\(Q/n\)"),
        ("selfridge_fibonacci", [6601, 7], {}, "modulo 5"),
        ("selfridge_fibonacci", [323, 17], {}, "not 1"),
        ("selfridge_fibonacci", [1387, 19], {}, r"F\(n\+1\)"),
        ("grantham_challenge", [35, 5], {}, "gcd"),
        ("grantham_challenge", [21, 3], {}, "Jacobi"),
        ("grantham_challenge", [323, 17], {}, r"x\*\*n"),
        ("wall_sun_sun", 1, {}, "at least 2"),
        ("wall_sun_sun", 2, {}, "not be 2"),
        ("wall_sun_sun", {"n": 5}, {}, "not be 5"),
        ("wall_sun_sun", 12, {}, "composite"),
        ("wall_sun_sun", 7, {}, "is 21"),
        ("wall_sun_sun", "2**89-1", {}, "needs a certificate"),
        ("wall_sun_sun", {"p": 7, "n": 13}, {}, "conflict"),
    ],
)
def test_each_rule(problem, answer, parameters, why):
    with pytest.raises(Invalid, match=why):
        catalogue()[problem](answer, **parameters)


@pytest.mark.parametrize(
    "proof",
    [{}, {"factor": 3}, {"proper_divisor": "3*5"}, {"factors": [9, 5]}, {"factorization": {"3": 2, "5": "1"}}],
)
def test_proofs_of_compositeness(proof):
    assert proven_composite({"n": "3**2*5", **proof}) == 45


@pytest.mark.parametrize("problem", ["bpsw_pseudoprime", "bfw_enhanced", "selfridge_fibonacci", "grantham_challenge"])
def test_a_prime_never_passes_for_composite(problem):
    divisors = [1, -1, 0, 7, -7, 2, "7/2", 3.5, True, None, float("nan")]
    lists = [[], {}, [7], [1, 7], [-1, -7], ["7/2", 2], {"7": 1}, {"2": 0}, {"2": "2**9999"}, {"2": -1, "14": 1}]
    answers = [{"n": 7}, {"n": "2**107-1"}, *([7, d] for d in divisors), *({"n": 7, "factors": f} for f in lists)]
    assert not any(passes(catalogue()[problem], answer) for answer in answers)


@pytest.mark.parametrize("proof", [{"factors": [3, 5]}, {"divisor": 3, "factor": 5}, {"divisor": 3, "factors": [2]}])
def test_every_proof_given_must_hold(proof):
    assert not passes(proven_composite, {"n": 45, **proof})


def test_a_large_prime_with_its_certificate():
    assert proven_prime({"p": "2**89-1", "primality_certificate": pratt(2**89 - 1)}) == 2**89 - 1


def node(n, witness, *factors):
    records = [{"prime": q, "exp": e, "certificate": child} for q, e, child in factors]
    return {"n": n, "a": witness, "factorization": records}


TWO = {"n": 2}


@pytest.mark.parametrize(
    ("p", "certificate", "why"),
    [
        (9, TWO, "another number"),
        (9, node(9, 2, (2, 3, TWO)), "is not 1 modulo"),
        (9, node(9, 8, (2, 3, TWO)), "gcd"),
        (9, node(9, 8, (8, 1, TWO)), "another number"),
        (9, node(9, 8, (8, 1, {"n": 8})), "missing"),
        (15, node(15, 14, (2, 1, TWO)), "left over"),
        (9, node(9, 8), "items"),
        (9, node(9, 8, (2, "2**9999", TWO)), "too often"),
        (9, node(9, 8, (1, 1, TWO)), "at least 2"),
        (3, node(3, 2, *[(2, 1, TWO)] * 10_000), "nodes"),
    ],
)
def test_false_certificates(p, certificate, why):
    with pytest.raises(Invalid, match=why):
        proven_prime({"p": p, "certificate": certificate})


def test_a_costly_certificate_is_refused_before_its_powers():
    primes = list(sympy.primerange(3, 100))
    p = 2**19_000 * int(sympy.prod(primes)) + 1
    with pytest.raises(Invalid, match="limit of work"):
        proven_prime({"p": p, "certificate": node(p, 3, (2, 19_000, TWO), *[(q, 1, pratt(q)) for q in primes])})


def test_an_analogue_earns_1(problems, grade, returning):
    task = problems["bpsw_pseudoprime"]
    analogue = dataclasses.replace(task, metadata={**task.metadata, "parameters": {"tests": ["base 2"]}})
    assert grade(analogue, returning({"n": 2047, "factors": {23: 1, 89: 1}})).reward == 1
