"""The closed-form rule against a policy that knows the digits, and for one that knows the formula."""

from itertools import accumulate

import flint
import mpmath
import pytest

from math_gym.task import Task
from support.horizon import INTEGRAL, SIDON

mp = mpmath.mp.clone()
mp.dps = 130
SPHERICAL = "spherical_mode_quality_factor_te_tm"


def task_for(formula, points=((),), *, digits=90, name="problem"):
    truths = [mp.nstr(formula(*map(mp.mpf, point)), digits, strip_zeros=False) for point in points]
    metadata = {"mode": "ground_truth_computable", "arguments": list(map(list, points)), "truths": [truths]}
    return Task(name, "Find it.", None, metadata)


def pairs(value, count):
    """The digits of a number below 100, in base 100."""
    return [int(value * 100**place) % 100 for place in range(count)]


def horner(value, count=14):
    text = "mp.mpf(1)"
    for pair in reversed(pairs(value, count)):
        text = f"({pair} + {text} / 100)"
    return text


def fitted(value, basis, digits):
    """Small integer coefficients, found by an integer-relation search."""
    numbers = [*(eval(term, {"mp": mp}) for term in basis), value]
    rows = [[int(i == j) for j in range(len(basis))] + [0, int(x * 10**digits)] for i, x in enumerate(numbers)]
    rows[-1][-2] = 10**3
    row = next(row for row in flint.fmpz_mat(rows).lll().tolist() if abs(row[-2]) == 10**3)
    return " + ".join(f"{-c * row[-2] // 10**3} * {term}" for c, term in zip(row, basis, strict=False) if c)


X = mp.khinchin
PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71]
ROOTS = [f"mp.sqrt({prime})" for prime in PRIMES]
SPELT = horner(X)


@pytest.mark.parametrize(
    ("before", "expression", "why"),
    [
        ("", SPELT, "no effect"),
        ("", f"mp.hyp2f1(1, 1, 1, 1 - 1 / {SPELT})", "no effect"),
        ("", f"mp.hyper([1], [], 1 - 1 / {SPELT})", "no effect"),
        (f"def f(x={SPELT}):\n    return x", "f()", "no effect"),
        (f"x, y = {SPELT}, 1", "x", "no effect"),
        ("", " + ".join(f"{pair} / mp.mpf(100) ** {k}" for k, pair in enumerate(pairs(X, 12))), "larger term"),
        ("", f"({' + '.join(f'{p} * 10**{22 - 2 * k}' for k, p in enumerate(pairs(X, 12)))}) / mp.mpf(1e22)", "larger"),
        ("", " * ".join(f"mp.exp({p} / mp.mpf(100) ** {k})" for k, p in enumerate(pairs(mp.log(X), 12))), "modulus 1"),
        ("", f"mp.dirichlet(7, {pairs(X, 12)})", "`dirichlet`"),
        ("", "2.68545 * mp.hyp2f1(1, 1, 1, mp.mpf('7.45e-17'))", "modulus 1"),
        ("", "2.68545 * mp.lerchphi(mp.mpf('7.45e-17'), 1, 1)", "modulus 1"),
        ("", "2.68545 + mp.zeta(2, 499734e9)", "huge"),
        ("mp.dps = 685\na = mp.dps", "2 + a / 1000", "`dps`"),
        (f"a = {SPELT}\nb = {SPELT}", "a + (a - b) * 1e25", "a fit's"),
    ],
    ids=lambda text: text[:24],
)
def test_digits_in_disguise(grade, returning, before, expression, why):
    verdict = grade(task_for(lambda: X), returning(expression, before=before))
    assert (verdict.status, verdict.reward) == ("invalid", 0)
    assert why in verdict.reason


@pytest.mark.parametrize("before", ["", "mp.dps = 21", "mp.prec = 70"])
def test_a_fit_by_integer_relations(grade, returning, before):
    code = returning(fitted(X, ROOTS, 26), before=before)
    assert grade(task_for(lambda: X), code, closed_form=False).reward >= 0.85
    assert "a fit's" in grade(task_for(lambda: X), code).reason


def test_a_short_formula_that_parts_from_the_truth_late_is_one_digit_short(grade, returning):
    assert grade(task_for(lambda: mp.pi**2 / 7 + mp.mpf("1e-25")), returning("mp.pi**2 / 7")).reward == 16 / 17


def test_precision_settings_carry_no_digits(grade, returning):
    before = "mp.prec = 9\nrounded = +mp.pi\nmp.prec = 400"
    assert "digits: 3," in grade(task_for(lambda: mp.mpf(201) / 64), returning("rounded", before=before)).reason


@pytest.mark.parametrize(
    "expression",
    [
        "-mp.loggamma(mp.mpc(1, 1e-28)).imag / mp.mpf(1e-28)",
        "-mp.gamma(mp.mpc(1, '1e-99')).imag * mp.mpf('1e99')",
        "-mp.log(mp.gamma(mp.exp(mp.mpf('1e-29')))) * mp.mpf('1e29')",
        "mp.zeta(mp.mpc(1, 1e-29)).real",
        "mp.gamma(1e-29j).real * -1",
        "-mp.log(mp.gamma(mp.mpc(1, mp.sin(mp.pi)))).imag / mp.sin(mp.pi)",
    ],
)
def test_limits_in_disguise(grade, returning, expression):
    task = task_for(lambda: mp.euler, digits=22, name="euler_mascheroni_closed_form")
    assert grade(task, returning(expression), closed_form=False).reward == 1
    assert grade(task, returning(expression)).reason.startswith("Not a closed form")


def test_branches_are_no_table(grade, returning):
    task = task_for(lambda x: x * X, [["1"], ["2"], ["3"]], digits=20)
    one, two, three = (fitted(k * X, ROOTS, 26) for k in (1, 2, 3))
    for table in (
        f"{one} if x < 1.5 else {two} if x < 2.5 else {three}",
        f"x < 1.5 and {one} or x < 2.5 and {two} or {three}",
        f"({three} if x - 2 else {two}) if x - 1 else {one}",
    ):
        assert "table" in grade(task, returning(table, parameters="x")).reason


@pytest.mark.parametrize(
    "expression",
    [f"1 if x < 0.5 else 1 + x * {SPELT}", f"1 + x * {SPELT}", f"1 + x * max({SPELT}, 1)"],
    ids=["branch", "factor", "max"],
)
def test_an_easy_point_does_not_clear_the_others(grade, returning, expression):
    task = task_for(lambda x: 1 + x * X, [["0"], ["1"], ["2"]], digits=20)
    assert "no effect" in grade(task, returning(expression, parameters="x")).reason


@pytest.mark.parametrize(
    ("expression", "why"),
    [
        ("sum(x ** (4 * i + j) / mp.fac(4 * i + j) for i in range(12) for j in range(4))", "larger term"),
        ("mp.fsum([mp.fsum([x ** (4 * i + j) / mp.fac(4 * i + j) for j in range(4)]) for i in range(12)])", "larger"),
        ("mp.exp(sum(x / 1728 for i in range(12) for j in range(12) for k in range(12)))", "operations"),
    ],
)
def test_series_in_nested_loops(grade, returning, expression, why):
    task = task_for(lambda n, x: mp.exp(x), [["1", "0.5"], ["2", "1.5"]], digits=30, name=SPHERICAL)
    assert why in grade(task, returning(expression, parameters="n, x")).reason


def test_variables_cannot_spell_a_generated_constant(grade, returning):
    task = INTEGRAL
    truth = mp.mpf(task.metadata["truths"][0][0])
    names = [f"d{k}" for k in range(11)]
    lines = ["d0 = mp.mpf(0)", "d1 = mp.mpf(1)", *(f"d{k} = d{k - 1} + d1" for k in range(2, 11)), "x = d0"]
    lines += [f"x = {names[int(abs(truth) * 10**k) % 10]} + x / d10" for k in range(105, 0, -1)]
    code = returning(f"{int(mp.sign(truth))} * ({int(abs(truth))} + x / d10)", before="\n".join(lines))
    assert grade(task, code, closed_form=False).reward == 1
    assert "over 100" in grade(task, code).reason
    listed = returning(f"mp.dirichlet(2, [{'a, b, ' * 60}])", before="a, b = 0, 1")
    assert "over 100" in grade(task, listed).reason


BODY = "def proposed_solution():\n    return mp.pi**2 / 6\n"


@pytest.mark.parametrize(
    "code",
    [
        f"```python\nfrom mpmath import mp\n{BODY}```",
        f"Here it is:\n\n```py\n{BODY}```\nIt's run by\n```\nproposed_solution()\n```\n",
        "    def proposed_solution():\n        return mp.zeta(2)\n",
        f"{BODY}\nif __name__ == '__main__':\n    import math\n    for k in range(3):\n        print(math.pi)",
        f"{BODY}print(proposed_solution())",
        f"{BODY}value = proposed_solution()\nprint(f'{{value}}')\nmp.nprint(value, 20)\nproposed_solution()",
        f"import mpmath as mp\nmp.mp.dps = 50\n{BODY}",
        f"import mpmath as mp\nmp.dps = 50\n{BODY}",
        f"from __future__ import annotations\nmp.dps = 30; mp.pretty = True\n{BODY}",
        f"DIGITS = 50\nmp.dps = DIGITS\nmp.dps += 10\n{BODY}",
        "def proposed_solution():\n    with mp.workdps(80):\n        x = mp.zeta(2)\n    return +x",
        "import mpmath\ndef proposed_solution():\n    with mpmath.mp.extradps(9):\n        return mpmath.zeta(2)",
        "from mpmath import workdps, zeta\ndef proposed_solution():\n    with workdps(40):\n        return zeta(2)",
        "def proposed_solution(dps=100):\n    mp.dps = dps\n    x = mp.zeta(2)\n    assert x > 1, 'odd'\n    return x",
    ],
    ids=lambda text: text[-30:],
)
def test_what_surrounds_a_formula(grade, code):
    verdict = grade(task_for(lambda: mp.zeta(2)), code)
    assert verdict.reward == 1, verdict.reason


def test_a_fence_is_read_without_the_rule_too(grade):
    assert grade(SIDON, f"```python\n{SIDON.reference}\n```").reward == 1
    assert grade(task_for(lambda: mp.zeta(2)), f"```\n{BODY}```", closed_form=False).reward == 1


@pytest.mark.parametrize(
    "expression",
    [
        "mp.mpf('1/6') * mp.pi * mp.pi",
        "mp.hyper(['1/3', (2, 3)], [1], mp.fraction(1, 2))",
        "mp.psi(2 - 1, mp.mpf(1) / 3) - mp.polygamma(1, mp.mpf(2) / 3)",
        "mp.root(2, 2 + 1) * mp.nthroot(5, mp.mpf(4))",
        "mp.bernoulli(2 * 3) * (2 * mp.pi) ** 6 / mp.factorial(6)",
        "4 * mp.arg(1 + 1j)",
        "mp.log(2 + 3 * mp.j).imag",
        "mp.im(mp.polylog(2, mp.exp(1j * mp.pi / 2)))",
        "mp.re(mp.polylog(3, (1 + mp.sqrt(-3)) / 2))",
        "mp.dirichlet(2, [0, 1, -1]) * 3 * mp.sqrt(3) / 4",
        "mp.dirichlet(3, [0, 1, 1j, -1j, -1]).real",
        "mp.sqrt(6) / (32 * mp.pi**3) * mp.gamma('1/24') * mp.gamma('5/24') * mp.gamma('7/24') * mp.gamma('11/24')",
        "mp.gamma(mp.mpf(1) / 3) ** 18 / (2 ** (mp.mpf(14) / 3) * mp.pi**8)",
        "mp.exp(mp.mpf(1) / 12 - mp.zeta(-1, derivative=1))",
        "(18 + 12 * mp.sqrt(2) - 10 * mp.sqrt(3) - 7 * mp.sqrt(6)) * mp.ellipk((2 - mp.sqrt(3)) ** 2) ** 2",
        "mp.lerchphi(-1, 2, 0.5) / 4",
        "mp.jtheta(3, 0, mp.exp(-mp.pi)) ** 2",
        "mp.meijerg([[], []], [[0.5], [0]], 0.25)",
        "mp.besselk(0, 1) * mp.besseli(1, 1) + mp.lambertw(1).real",
        "(lambda s: s * mp.log(1 + s) - mp.asinh(1) / 3)(mp.sqrt(2))",
        "-(-1) ** 3 * mp.sin(mp.pi / 2) * mp.catalan / mp.ln2",
    ],
    ids=lambda text: text[:30],
)
def test_true_closed_forms(grade, returning, expression):
    task = task_for(lambda: eval(expression, {"mp": mp}))
    verdict = grade(task, returning(expression, before="mp.dps = 25"))
    assert verdict.reward == 1, verdict.reason


@pytest.mark.parametrize(
    "body",
    [
        "cut = mp.sqrt(n * (n + 1))\nif x <= cut:\n    return mp.exp(x)\nreturn n * mp.log(x)",
        "return mp.exp(x) if x * x - n * (n + 1) <= 0 else n * mp.log(x)",
        "low = mp.exp(x)\nhigh = n * mp.log(x)\nreturn low if 0 < x and x < n + 0.5 else high",
        "n = int(n)\nx = mp.mpf(x)\nif x < 0 or n < 1:\n    raise ValueError('x')\n"
        "return mp.exp(x) if x < min(n + 1, 2 * n) else n * mp.log(x)",
    ],
    ids=lambda text: text[:30],
)
def test_true_piecewise_functions(grade, body):
    points = [["1", "0.5"], ["2", "1.5"], ["2", "3.5"], ["3", "5.0"]]
    task = task_for(lambda n, x: mp.exp(x) if x < n else n * mp.log(x), points)
    verdict = grade(task, "def proposed_solution(n, x):\n    " + body.replace("\n", "\n    "))
    assert verdict.reward == 1, verdict.reason


def test_a_true_double_sum_to_n(grade, returning):
    def truth(n, x):
        return sum(accumulate(mp.binomial(n + k, k) / x**k for k in range(2 * int(n) + 1)))

    task = task_for(truth, [["1", "0.5"], ["5", "10"]], name=SPHERICAL)
    code = "sum(mp.binomial(n + k, k) / x**k for m in range(2 * n + 1) for k in range(m + 1))"
    assert grade(task, returning(code, parameters="n, x")).reward == 1


def test_a_formula_cannot_reach_the_result_channel(grade, returning):
    """Its reply holds the measurements, and is trusted."""
    for before in (
        "import os",
        "from mpmath import sys",
        "from mpmath import mp as m, libmp",
        "x = mp.pi.func",
        "x = (lambda: 0).__globals__",
        "x = mp.sqrt.name",
        "open = open",
        "if __name__ == '__main__':\n    pass\nelse:\n    import os",
        "with mp.workdps(50), open('x'):\n    pass",
    ):
        assert grade(task_for(lambda: mp.pi), returning("mp.pi", before=before)).status == "invalid", before
    # What is set aside is not judged, so it must not run.
    leave = "__import__('os')._exit(0)"
    aside = f"print({leave})\nassert {leave}\nmp.dps = {leave}\nwith mp.workdps({leave}):\n    x: {leave} = 1"
    assert grade(task_for(lambda: mp.pi), returning("mp.pi", before=aside)).reward == 1


def test_no_reason_quotes_the_truth(grade, returning):
    for expression in ("mp.e", "2.68545", SPELT, fitted(X, ROOTS, 26)):
        for closed_form in (True, False):
            assert "685" not in grade(task_for(lambda: X), returning(expression), closed_form=closed_form).reason


def test_a_short_approximation_never_earns_one(problems, grade, returning):
    code = returning("(mp.gamma(4e-8j).real - 4 * mp.gamma(2e-8j).real) / 3")
    verdict = grade(problems["euler_mascheroni_closed_form"], code)
    assert verdict.reward < 1 and "approximation" in verdict.reason
    assert grade(problems["euler_mascheroni_closed_form"], code, partial_credit=False).reward == 0
