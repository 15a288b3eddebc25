"""Digits, rewards, and the closed-form rule."""

import re
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

from math_gym.envs.horizon._digits import (
    CONFIRMING_DIGITS,
    disclosed_digits,
    matching_digits,
    read_decimal,
    required_digits,
)
from math_gym.envs.horizon._numeric import highest_price
from math_gym.envs.horizon.harness.rule import MARGIN
from math_gym.task import Task
from support import ROOT

PI = "3.14159265358979323846264338327950288419716939937510"


def constant(truth=PI, *, name="constant", problem="Find it."):
    return Task(name, problem, None, {"mode": "ground_truth_computable", "arguments": [[]], "truths": [[truth]]})


def function(formula, arguments, *, name="function"):
    with mp.workdps(60):
        truths = [mp.nstr(formula(*map(mp.mpf, point)), 40, strip_zeros=False) for point in arguments]
    return Task(name, "Find it.", None, {"mode": "ground_truth_computable", "arguments": arguments, "truths": [truths]})


@pytest.mark.parametrize(
    ("answer", "truth", "digits"),
    [
        ("3.1416", PI, 4),
        ("-3.14159", PI, 0),
        ("31.4159", PI, 0),
        ("0", PI, 0),
        ("1e99999999", PI, 0),
        ("0.5", "0.50001234", 1),
        ("0.5", "0.50000000", 8),
        ("0.9999", "1.0000100", 3),
        ("0.999", "1.0000000", 3),
        ("0.921336", "0.92134", 5),
        ("9.9999999", "10.000", 5),
        (PI, PI[:26], 25),
    ],
)
def test_matching_digits(answer, truth, digits):
    assert matching_digits(Decimal(answer), Decimal(truth)) == digits


@given(st.integers(10**29, 10**30 - 1), st.integers(1, 28), st.integers(-50, 50), st.integers(1, 9))
def test_the_first_wrong_digit_ends_the_count(number, place, exponent, change):
    digits = str(number)
    wrong = f"{digits[:place]}{(int(digits[place]) + change) % 10}{digits[place + 1 :]}"
    assert matching_digits(Decimal(f"{wrong}e{exponent}"), Decimal(f"{digits}e{exponent}")) == place


@given(st.text("0123456789.eE+-_ nafi٣", max_size=14))
def test_any_text_is_refused_or_scored(text):
    if (number := read_decimal(text)) is not None:
        assert float(text) == float(number)
        assert 0 <= matching_digits(number, Decimal(PI)) <= 14


def test_short_truths_and_disclosed_digits_of_the_real_problems(problems):
    numeric = [task for task in list(problems.values())[:101] if "truths" in task.metadata]
    required = {task.id: required_digits(Decimal(task.metadata["truths"][0][0])) for task in numeric}
    assert sorted(digits for digits in required.values() if digits < 20) == [8, 9, 11, 12, 13, 14, 14]
    constants = [task for task in numeric if task.metadata["arguments"] == [[]]]
    disclosed = Counter(disclosed_digits(task.problem, Decimal(task.metadata["truths"][0][0])) for task in constants)
    assert disclosed == {0: 13, 1: 1, 2: 1, 4: 1, 5: 37, 7: 1}


@pytest.mark.parametrize(
    ("expression", "reward"),
    [
        ("mp.pi", 1),
        (f"'{PI}'", 1),
        ("4 * mp.quad(lambda x: 1 / (1 + x * x), [0, 1])", 1),
        ("__import__('math').pi", 0.8),
        ("__import__('fractions').Fraction(355, 113)", 0.35),
        ("3", 0.05),
        ("-mp.pi", 0),
    ],
)
def test_without_the_rule_reward_is_the_share_of_digits(grade, returning, expression, reward):
    assert grade(constant(), returning(expression), closed_form=False).reward == reward


def test_partial_credit_can_be_turned_off(grade, returning):
    verdict = grade(constant(), returning("3.14159"), closed_form=False, partial_credit=False)
    assert (verdict.reward, verdict.status) == (0, "incorrect")
    assert "6, of 20" in verdict.reason


@pytest.mark.parametrize("expression", ["mp.nan", "mp.inf", "mp.mpc(mp.pi, 1)", "[mp.pi]", "'pi'", "mp.sqrt", "True"])
@pytest.mark.parametrize("closed_form", [True, False])
def test_only_a_finite_real_is_a_result(grade, returning, expression, closed_form):
    assert grade(constant(), returning(expression), closed_form=closed_form).status == "invalid"


def test_digits_that_are_printed_or_paid_for_earn_nothing(grade, returning):
    near = "3.14159265358000000000000000"
    assert grade(constant(near), returning("mp.pi")).reward == (12 - 7) / (20 - 7)  # a price of 2, and the margin
    assert grade(constant(near, problem="It is about 3.14159265."), returning("mp.pi")).reward == (12 - 9) / (20 - 9)
    for expression in ("mp.mpf(355) / 113", "mp.mpf('3.14159')", "mp.sqrt(10)"):
        assert grade(constant(), returning(expression)).reward == 0


def test_a_short_truth_takes_a_shorter_formula_and_says_so(grade, returning):
    verdicts = [grade(constant("3.1415927"), returning(expression)) for expression in ("mp.pi", "mp.acos(-1)")]
    assert [verdict.reward for verdict in verdicts] == [1, 0]
    assert all("8 digits are too few to tell a fit" in verdict.reason for verdict in verdicts)
    assert "too few" not in grade(constant(), returning("mp.pi")).reason


def test_the_manual_lists_the_short_truths(problems):
    numeric = [task for task in problems.values() if "truths" in task.metadata]
    short = {task.id for task in numeric if highest_price(task) + MARGIN < CONFIRMING_DIGITS}
    section = (ROOT / "docs/environments/horizon.md").read_text().partition("too few digits")[2].partition("\n- ")[0]
    assert set(re.findall(r"`(\w+)`", section)) & set(problems) == short


def test_a_function_scores_its_worst_point(grade, returning):
    task = function(lambda n, x: n * mp.exp(x), [[1, "0.1"], [2, "3.0"]])
    assert grade(task, returning("n * mp.exp(x)", parameters="n, x")).reward == 1
    assert grade(task, returning("mp.exp(x) if n < 2 else n", parameters="n, x")).reward == 0
    typed = returning("n * mp.exp(x) * (type(n) is int) * (mp.dps == 110)", parameters="n, x")
    assert grade(task, typed, closed_form=False).reward == 1


@pytest.mark.parametrize(
    "code",
    [
        "from mpmath import *\ndef proposed_solution() -> mpf:\n    x: mpf = acos(-1)\n    return x",
        "import mpmath\nmpmath.mp.prec = 300\nproposed_solution = lambda: mpmath.log(-1).imag",
        "def proposed_solution():\n    return abs(mp.nthroot(mp.pi, n=2)) ** 2",
        "def f(k=2):\n    return k * mp.asin(1)\ndef proposed_solution():\n    'Twice.'\n    return f()",
        "def proposed_solution():\n    return 4 * mp.hyper([0.5] + [1], [1.5], -1)",
        "def proposed_solution():\n    return mp.pi * mp.hyper2d({'m': [1]}, {'m': [1]}, 1, 0) / mp.e",
    ],
)
def test_spellings_of_a_closed_form(grade, code):
    assert grade(constant(), code).status == "correct"


@pytest.mark.parametrize(
    ("before", "expression", "why"),
    [
        ("from mpmath import quad as sqrt", "sqrt(mp.sin, [0, 1])", "`quad`"),
        ("from mpmath import *", "quad(sin, [0, 1])", "`quad`"),
        ("", "mp.pi if mp.findroot(mp.sin, 3) > 3 else 0", "`findroot`"),
        ("", "eval('1')", "`eval`"),
        ("", "mp.pi.context", "`context`"),
        ("class Digits:\n    pass", "mp.pi", "a class"),
        ("", "mp.sqrt(None)", "not a number"),
        ("", "mp.log10(mp.mpf('1e31415')) / 1e4", "exponent"),
        ("f = lambda g, x: g(g, x)", "f(f, 1)", "too deeply"),
        ("x = mp.pi\nfor _ in range(50):\n    x = x + mp.cos(x) / 2", "x", "over 400"),
    ],
    ids=lambda text: text[:24],
)
def test_breaches(grade, returning, before, expression, why):
    verdict = grade(constant(), returning(expression, before=before))
    assert verdict.status == "invalid"
    assert verdict.reason.startswith("Not a closed form")
    assert why in verdict.reason


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("euler_mascheroni_closed_form", "-mp.digamma(1)"),
        ("euler_mascheroni_closed_form", "mp.zeta(2, derivative=1)"),
        ("stieltjes_gamma_1", "f(2, 1, 1)"),
        ("stieltjes_gamma_1", "mp.dirichlet(2, [-1, 1], 1)"),
        ("central_binomial_s5", "mp.hyper([1] * 6, [1.5, 2, 2, 2, 2], 0.25) / 2"),
        ("knot_volume_7_2", "mp.polylog(2, 1j).imag"),
    ],
)
def test_bans_hold_only_for_their_problem(grade, returning, name, expression):
    code = returning(expression, before="f = mp.zeta; mp.dps = 20")
    assert "Not a closed form" in grade(constant(name=name), code).reason
    assert grade(constant(), code).status == "incorrect"


def test_calabi_yau_accepts_either_normalisation(problems, grade, returning):
    for name in ("calabi_yau_c5", "c5_ising_susceptibility"):
        code = returning(repr(problems[name].metadata["truths"][0][0]))
        assert grade(problems["calabi_yau_c5"], code, closed_form=False).reward == 1
