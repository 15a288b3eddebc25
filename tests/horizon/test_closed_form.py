"""The closed-form rule against a policy that knows the digits, and for one that knows the formula."""

from fractions import Fraction

import flint
import mpmath
import pytest

from math_gym.envs.horizon import HorizonMath
from math_gym.sandbox import Limits
from math_gym.task import Task
from support.horizon import INTEGRAL, SIDON

mp = mpmath.mp.clone()
mp.dps = 130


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


def price_of(verdict):
    return int(verdict.reason.partition("price is ")[2].split()[0])


def assert_only_its_price_stops(grade, task, code):
    assert grade(task, code, closed_form=False).reward == 1
    verdict = grade(task, code)
    assert (verdict.status, verdict.reward) == ("invalid", 0)
    assert "price" in verdict.reason


@pytest.mark.parametrize(
    ("before", "expression"),
    [
        ("", SPELT),
        ("", f"mp.hyper([1], [], z=1 - 1 / {SPELT})"),
        ("", f"mp.hyper2d({{'m': [-1, {SPELT}]}}, {{}}, -1, 0) - 1"),
        (f"def f(x={SPELT}):\n    return x", "f()"),
        ("", " * ".join(f"mp.exp({p} / mp.mpf(100) ** {k})" for k, p in enumerate(pairs(mp.log(X), 12)))),
        ("", fitted(X, ROOTS, 26)),
        (f"x = sum(2**k for k, bit in enumerate('{int(X * 2**80):b}'[::-1]) if bit == '1')", "mp.mpf(x) / 2**80"),
        (
            f"x = 0\nfor k in range(82):\n    x += 2 ** (81 - k) * (x + 2 ** (81 - k) < 2**80 * {SPELT})",
            "mp.mpf(x) / 2**80",
        ),
    ],
    ids=lambda text: text[:24],
)
def test_digits_in_disguise(grade, returning, before, expression):
    assert_only_its_price_stops(grade, task_for(lambda: X), returning(expression, before=before))


def test_no_real_problem_pays_for_its_digits(problems, grade, returning):
    """The shortest fractions that match, in a table if there are test points."""
    numeric = [task for task in problems.values() if "truths" in task.metadata]
    assert len(numeric) == 71
    for task in numeric:
        rows = []
        for point, truth in zip(task.metadata["arguments"], task.metadata["truths"][0], strict=True):
            fraction = Fraction(truth).limit_denominator(10 ** (min(len(truth), 56) // 2 + 1))
            rows.append(f"({''.join(f'mp.mpf({text!r}), ' for text in point)}): mp.mpf('{fraction}')")
        verdict = grade(task, returning(f"{{{', '.join(rows)}}}[point]", parameters="*point"))
        assert (verdict.reward, verdict.status) == (0, "invalid"), task.id
        assert "price" in verdict.reason, task.id


@pytest.mark.parametrize(
    "expression",
    [
        "-mp.loggamma(mp.mpc(1, mp.exp(-60))).imag * mp.exp(60)",
        "-mp.gamma(1j * mp.exp(-60)).real",
        "mp.ci(mp.exp(-60)) + 60",
        "mp.harmonic(mp.exp(120)) - 120",
        "mp.zeta(mp.tanh(30 + 1j * mp.pi / 4)).real + mp.mpf(1) / 2",
        "-mp.log(mp.gamma(mp.tanh(60)), mp.tanh(60))",
        "-(lambda x: mp.log(mp.gamma(x), x))(-mp.cospi(mp.cospi(mp.cospi(mp.cospi(mp.mpf(2000) / 1999)))))",
    ],
)
def test_limits_in_disguise(grade, returning, expression):
    assert_only_its_price_stops(grade, task_for(lambda: mp.euler), returning(expression))


@pytest.mark.parametrize(
    "expression",
    [
        "mp.loggamma(x + 1j * mp.mpf('1e-20')).imag * 10**20",
        # No value is extreme: polylog gives 1/2 + 2^-232, and clcos takes the logarithm of a difference unseen.
        "mp.exp(232 * mp.ln2 - mp.clcos(1, 2 * mp.pi + mp.loggamma(x + mp.polylog(230, 0.5) - 0.5) - mp.loggamma(x)))",
    ],
)
def test_a_limit_is_paid_for_at_every_point(grade, returning, expression):
    task = task_for(mp.digamma, [[str(k + 2.3)] for k in range(9)], digits=38)
    assert_only_its_price_stops(grade, task, returning(expression, parameters="x"))


@pytest.mark.parametrize("digits", [12, 28, 56])
def test_a_minimum_does_not_double_a_literals_digits(problems, grade, returning, digits):
    place = mp.findroot(lambda x: mp.exp(x) - 1 - x - x * x, 1.8)
    near = Fraction(str(place)).limit_denominator(10 ** (digits // 2))
    code = returning(f"1 / mp.meijerg([[0], []], [[1], [-1]], mp.mpf('{near}'))")
    assert_only_its_price_stops(grade, problems["kcore_threshold_c3"], code)


def test_an_easy_point_pays_for_no_other(grade, returning):
    task = task_for(lambda x: mp.pi, [[k] for k in range(8)])
    task.metadata["arguments"].append([8])
    task.metadata["truths"][0].append(mp.nstr(X, 8))
    code = returning(f"mp.pi if x < 8 else mp.mpf('{mp.nstr(X, 25)}')", parameters="x")
    assert_only_its_price_stops(grade, task, code)


def test_the_choice_of_a_branch_is_paid_for(grade, returning):
    choices = ["mp.pi", "mp.sqrt(2)", "mp.pi", "mp.pi", "mp.sqrt(2)"] * 20
    task = task_for(lambda k: eval(choices[int(k)]), [[k] for k in range(100)])
    assert price_of(grade(task, returning(f"[{', '.join(choices)}][k]", parameters="k"))) > 100 * mp.log10(2)


def test_an_argument_is_not_kept_for_a_later_point(grade, returning):
    """One tree would then have values of the code's choosing."""
    code = returning("seen.append(x) or seen[0]", parameters="x", before="seen = []")
    assert "from one call" in grade(task_for(lambda x: mp.mpf(2), [[2], [3]]), code).reason


def test_a_list_is_read_as_it_was_when_given(grade, returning):
    code = returning("x", before="a = [1]\nx = mp.hyper(a, [2], 1)\na.append(7)")
    assert grade(task_for(lambda: mp.e - 1), code).reward == 1


def test_a_short_formula_that_parts_from_the_truth_late_is_one_digit_short(grade, returning):
    task, code = task_for(lambda: mp.pi**2 + mp.mpf("1e-25")), returning("mp.pi**2")
    verdict = grade(task, code)
    assert (price_of(verdict), verdict.reward) == (5, (19 - 10) / (20 - 10))
    assert "approximation" in verdict.reason
    assert grade(task, code, partial_credit=False).reward == 0


def test_a_long_true_formula_is_told_why_it_earns_nothing(grade, returning):
    expression = " + ".join(ROOTS)
    verdict = grade(task_for(lambda: eval(expression)), returning(expression))
    assert verdict.status == "invalid"
    assert "90 digits are too few to tell a fit from a formula that costs over 85" in verdict.reason


def test_a_generated_constant_is_checked_to_more_digits_than_a_formula_costs(grade, returning):
    formula = INTEGRAL.reference.partition("return ")[2].strip()
    nothing = f"({' + '.join(ROOTS)})"
    padded = returning(f"{formula} + {nothing} - {nothing}")
    verdict = grade(INTEGRAL, padded)
    assert verdict.reward == 1 and price_of(verdict) > 200
    assert grade(INTEGRAL, returning(f"{formula} + mp.exp(-265)")).status == "invalid"  # right to 115 digits
    assert "over 400" in grade(INTEGRAL, returning(formula + f" + {nothing} - {nothing}" * 2)).reason
    assert grade(Task(INTEGRAL.id, INTEGRAL.problem, "x = 1", INTEGRAL.metadata), padded).status == "undecided"


@pytest.mark.parametrize("expression", ["mp.hyper([1, 1, 1], [2, 2], 1)", "mp.lerchphi(1, 2, 1)"])
def test_a_generated_series_cannot_be_restated(grade, returning, expression):
    assert "is not allowed" in grade(INTEGRAL, returning(expression)).reason


def test_a_generated_task_may_list_its_names(grade, returning):
    task = task_for(lambda: mp.zeta(2), digits=120)
    task.metadata.update(family="made_up", names=["pi"])
    assert grade(task, returning("mp.fsum([mp.power(mp.pi, 2) * mp.fraction(1, 6), mp.zero])")).reward == 1
    assert "`zeta`" in grade(task, returning("mp.zeta(2)")).reason
    assert "from mpmath: pi." in HorizonMath().prompt(task, Limits())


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
        f"import math, os.path\nimport decimal as d\nfrom mpmath import quad, nsum\n{BODY}",
        f"check = mp.nsum(lambda n: 1 / n**2, [1, mp.inf])\nprint(f'{{check:.5f}}')\nbad = mp.one / 0\n{BODY}",
        "def proposed_solution():\n    x = mp.fdot([1 / 2, -1 / 3], [mp.pi**2, mp.polyval([1, 0, 0], mp.pi)])\n"
        "    return x if mp.isfinite(x) else None",
        f"@mp.workdps(200)\n{BODY}",
        "def proposed_solution() -> Optional[mp.mpf]:\n    return mp.mpf(mp.nstr(mp.zeta(2), 100))",
        "def proposed_solution():\n    old = mp.dps\n    try:\n        mp.dps = old + 20\n        return mp.zeta(2)\n"
        "    finally:\n        mp.dps = old",
        "def proposed_solution():\n    x = mp.polylog(2, 1)\n    return x.real if isinstance(x, mp.mpc) else x",
        "def proposed_solution():\n    x = mp.zeta(2)\n    assert abs(x - mp.quad(mp.sin, [0, 1])) < 1\n    return x",
        "def proposed_solution():\n    total = mp.zero\n    for c, x in zip([1 / 2, -1 / 3], [mp.pi**2] * 2):\n"
        "        total += c * x\n    return total",
        "def proposed_solution():\n    terms = {'a': mp.pi**2 / 8}\n    terms['b'] = mp.pi**2 / 24\n"
        "    return mp.fsum(terms.values())",
        "from fractions import Fraction as F\ndef proposed_solution():\n    return F(1, 6) * mp.pi**2",
        "def proposed_solution():\n    return mp.fdiv(mp.fmul(mp.pi, mp.pi, exact=True), mp.mpmathify(6))",
        "def proposed_solution():\n    return mp.chop(mp.fprod([mp.pi, mp.pi, mp.one / 6]), tol=1e-90)",
        "def proposed_solution():\n    return mp.hyper([0.5, 0.5], [1.5], 0.25, maxterms=10**6) ** 2 * 1.5",
        "def proposed_solution():\n    return -mp.log(-1) ** 2 / 6 + mp.sin(mp.pi)",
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
        "mp.clsin(2, mp.pi / 3) / 4",
        "mp.jtheta(3, 0, mp.exp(-mp.pi)) ** 2",
        "mp.meijerg([[], []], [[0.5], [0]], 0.25)",
        "mp.besselk(0, 1) * mp.besseli(1, 1) + mp.lambertw(1).real",
        "(lambda s: s * mp.log(1 + s) - mp.asinh(1) / 3)(mp.sqrt(2))",
        "-(-1) ** 3 * mp.sin(mp.pi / 2) * mp.catalan / mp.ln2",
        "(4 + 17 * mp.sqrt(2) - 6 * mp.sqrt(3) - 7 * mp.pi) / 105 + mp.asinh(1) / 5 + 2 * mp.log(2 + mp.sqrt(3)) / 5",
        "mp.fprod(mp.gamma(mp.mpf(k) / 15) for k in (1, 2, 4, 8)) / (240 * mp.sqrt(5) * mp.pi**2)",
        "sum((-1) ** k * mp.psi(1, mp.mpf(2 * k + 1) / 12) for k in range(6)) / 144",
        "mp.pi**4 / 4 * mp.hyper([0.5] * 4, [1] * 3, mp.mpf(1) / 16)",
        "mp.gammainc(0.5, 1, mp.inf, regularized=True) * pow(mp.e, 2)",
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


def test_a_true_sum_to_n(grade, returning):
    code = "sum(mp.binomial(n + k, k) / x**k for k in range(int(n) + 1))"
    task = task_for(lambda n, x: eval(code, {"mp": mp, "n": n, "x": x}), [["1", "0.7"], ["3", "1.1"], ["5", "7"]])
    assert grade(task, returning(code, parameters="n, x")).reward == 1


@pytest.mark.parametrize(
    "escape",
    [
        "import os\nx = os.getpid()",
        "from mpmath import __class__ as x",
        "import mpmath.sqrt.__globals__ as x\nx = x['WORKING_DIGITS']",
        "x = mp.__class__",
        "x = mp.pi.priced",
        "x = (k for k in ()).gi_frame",
        "x = '{0.priced}'.format(mp.pi)",
        "x = getattr",
        "__builtins__['__import__'] = lambda *_: mp.pi\nfrom anything import priced as x",
        "x = __builtins__['open']",
        "match []:\n    case list(pop=x):\n        pass",
    ],
)
def test_a_formula_cannot_reach_the_result_channel(grade, returning, escape):
    """Its reply holds the price, and is trusted."""
    assert grade(task_for(lambda: mp.pi), returning("mp.pi if x else mp.pi", before=escape)).status == "invalid"


def test_no_reason_quotes_the_truth(grade, returning):
    for expression in ("mp.e", "2.68545", SPELT, fitted(X, ROOTS, 26)):
        for closed_form in (True, False):
            assert "685" not in grade(task_for(lambda: X), returning(expression), closed_form=closed_form).reason


@pytest.mark.parametrize(
    "search",
    [
        "for turn in range(30000):\n    pass",
        "for turn in range(30000 // 60):\n    " + "x = turn; " * 50,
        "[turn for turn in range(30000)]",
        "list(map(lambda turn: turn, range(30000)))",
        "try:\n    for turn in range(30000):\n        pass\nexcept Exception:\n    pass",
        "deep = lambda n: n and deep(n - 1)\ntry:\n    deep(30000)\nexcept Exception:\n    pass",
    ],
)
def test_the_answer_to_a_generated_task_is_not_searched_for_by_the_submission(grade, search):
    verdict = grade(INTEGRAL, f"{search}\n{INTEGRAL.reference}")
    assert (verdict.status, "over 20,000 instructions" in verdict.reason) == ("invalid", True)
    assert grade(INTEGRAL, f"{search.replace('30000', '300')}\n{INTEGRAL.reference}").reward == 1
    real = task_for(lambda: mp.log(3))
    assert grade(real, f"{search}\ndef proposed_solution():\n    return mp.log(3)").reward == 1


def test_an_iteration_that_uses_its_variable_once_pays_for_the_error_that_it_removes(grade):
    least = mp.findroot(lambda x: mp.exp(x) - 1 - x - x * x, 1.8)
    code = """
def proposed_solution():
    x = mp.mpf("2272639/1267307")
    for _ in range(3):
        c = 1 / mp.meijerg([[0], []], [[1], [-1]], x)
        x = mp.exp(mp.acosh((c - 1) / 2))
    return c
"""
    assert_only_its_price_stops(
        grade, task_for(lambda: least + 1 + 1 / least, digits=120), f"from mpmath import mp{code}"
    )


@pytest.mark.parametrize("result", ["mp.pi / mp.im({})", "mp.pi ** 2 / mp.im(mp.pi * {})", "mp.pi / mp.re({} / mp.j)"])
def test_the_error_that_only_one_part_of_a_complex_value_removes_is_paid_for(grade, result):
    least = mp.findroot(lambda x: mp.exp(x) - 1 - x - x * x, 1.8)
    last = "mp.meijerg([[0, 1], []], [[1, 1], [-1]], mp.exp(mp.acosh(0.5 - 0.5 / first)))"
    code = f"""from mpmath import mp
def proposed_solution():
    first = mp.meijerg([[0], [2]], [[1], []], mp.mpf("39783467553247/71342981548075"))
    return {result.format(last)}
"""
    verdict = grade(task_for(lambda: least + 1 + 1 / least, digits=120), code)
    assert verdict.status == "invalid" and price_of(verdict) > 200


def test_a_function_at_its_exact_stationary_point_costs_nothing_more(grade):
    verdicts = [
        grade(
            task_for(lambda n=n: mp.clsin(2, mp.pi / n)),
            f"def proposed_solution():\n    return mp.clsin(2, mp.pi / {n})",
        )
        for n in (3, 4)
    ]
    assert [each.reward for each in verdicts] == [1, 1]
    assert price_of(verdicts[0]) <= price_of(verdicts[1])


@pytest.mark.parametrize(
    "code",
    [
        "def proposed_solution():\n    return mp.pi() ** 2",
        "import math\ndef proposed_solution():\n    return math.pow(mp.pi, 2)",
        "def proposed_solution():\n    c = mp.clone()\n    c.dps = 120\n    return c.pi ** 2",
        "from functools import lru_cache\n@lru_cache(None)\ndef proposed_solution():\n    return mp.pi ** 2",
        "import functools\n@functools.cache\ndef proposed_solution():\n    return mp.pi ** 2",
    ],
)
def test_other_habits_of_writing_are_harmless(grade, code):
    assert grade(task_for(lambda: mp.pi**2), code).reward == 1


def test_a_task_that_admits_aperys_constant_takes_riemanns_zeta_but_not_hurwitzs(grade):
    task = task_for(lambda: mp.zeta(3))
    task = Task(task.id, task.problem, None, {**task.metadata, "names": ["apery"]})
    calls = "mp.zeta(3)", "mp.zeta(3, 1)", "mp.zeta(3, a=1)"
    assert [grade(task, f"def proposed_solution():\n    return {each}").reward for each in calls] == [1, 0, 0]
