"""Generated objects equal their rewritings and respellings, and differ from their perturbations.

SymPy, which the rules don't use, rewrites and prints them, and says whether a perturbation changed the value.
"""

import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from math_gym import Status, grade

x, y, t = sp.symbols("x y t")
POINTS = [{x: sp.Rational(a, 7), y: sp.Rational(b, 11), t: sp.Rational(a + b, 13)} for a, b in ((3, 17), (12, 5))]
few = settings(max_examples=40)


def assert_status(status, reference, answer):
    verdict = grade(reference=reference, answer=answer)
    assert verdict.status is status, f"{reference}  |  {answer}  |  {verdict.reason}"


def assert_equal(one, other):
    assert_status(Status.CORRECT, one, other)
    assert_status(Status.CORRECT, other, one)


def assert_different(one, other):
    assert_status(Status.INCORRECT, one, other)
    assert_status(Status.INCORRECT, other, one)


def latex(value, **options):
    return sp.latex(value, ln_notation=True, **options)


def python(value):
    return str(value).replace("log(", "ln(").replace("Abs(", "abs(").replace("E", "e")


def plain(value):
    return python(value).replace("**", "^")


def unicode(value):
    text = plain(value).replace("sqrt", "√").replace("pi", "π").replace("*", "·").replace("-", "−")
    return text.replace("^2 ", "² ").replace("^3 ", "³ ").replace("^2·", "²·").replace("^2)", "²)")


def dense_latex(value):
    return latex(value, mul_symbol="dot").replace(r"\frac", r"\dfrac").replace(r"\left", "").replace(r"\right", "")


def compounds(inner):
    """Every operation is defined for all real arguments."""
    return st.one_of(
        st.builds(sp.Add, inner, inner),
        st.builds(sp.Mul, inner, inner),
        st.builds(lambda a, b: a - b, inner, inner),
        st.builds(lambda a, b: a / (b**2 + 1), inner, inner),
        st.builds(sp.Pow, inner, st.sampled_from([2, 3])),
        st.builds(lambda f, a: f(a), st.sampled_from([sp.sin, sp.cos]), inner),
        st.builds(lambda f, a: f(a**2 + 2), st.sampled_from([sp.sqrt, sp.log]), inner),
    )


def differ(one, other):
    return any(abs((one - other).evalf(40, subs=point)) > 1e-20 for point in POINTS)


rationals = st.builds(sp.Rational, st.integers(-30, 30), st.sampled_from([1, 1, 2, 3, 7]))
nonzero = rationals.filter(bool)
numbers = st.one_of(nonzero, st.sampled_from([sp.pi, sp.sqrt(2), sp.sqrt(3), sp.E]))
variables = st.sampled_from([x, y, t, sp.exp(x)])
constants = st.recursive(numbers, compounds, max_leaves=4)
expressions = st.recursive(variables | numbers, compounds, max_leaves=5)
formulas = st.builds(lambda a, b, c: a * b + c, variables, expressions, expressions)
polynomials = st.builds(lambda a, b, c, n: a * x**n + b * y + c, nonzero, nonzero, rationals, st.integers(1, 3))
spellings = st.sampled_from([latex, dense_latex, plain, python, unicode])
settings_of_an_answer = st.sampled_from(
    [
        "%s",
        "$%s$",
        r"\boxed{%s}",
        "C = %s",
        "The answer is $%s$.",
        "We tried 17 first.\n\nSo we get \\[ \\boxed{%s} \\]",
    ]
)

REWRITINGS = {
    "expand": sp.expand,
    "factor": sp.factor,
    "common denominator": sp.together,
    "angle sums": sp.expand_trig,
}
IDENTITIES = [
    (r"(A) + (B)", r"(B) + (A)"),
    (r"(A) \cdot (B)", r"(B)(A)"),
    (r"(A)^2 - (B)^2", r"((A) - (B))((A) + (B))"),
    (r"\frac{1}{\sqrt{(A)^2 + 1} + (A)}", r"\sqrt{(A)^2 + 1} - (A)"),
    (r"\sin^2(A) + \cos^2(A) + (B)", r"1 + (B)"),
    (r"\sin(2(A))", r"2\sin(A)\cos(A)"),
    (r"\cos((A) + (B))", r"\cos(A)\cos(B) - \sin(A)\sin(B)"),
    (r"\ln(((A)^2 + 1)((B)^2 + 2))", r"\ln((A)^2 + 1) + \ln((B)^2 + 2)"),
    (r"\log_2((A)^2 + 3)", r"\frac{\ln((A)^2 + 3)}{\ln 2}"),
    (r"\sqrt{(A)^2}", r"\left|(A)\right|"),
]
PERTURBATIONS = {
    "add one": lambda value: value + 1,
    "add very little": lambda value: value + sp.Rational(1, 10**9),
    "scale a little": lambda value: value * sp.Rational(1000001, 1000000),
    "negate": lambda value: -value,
    "swap variables": lambda value: value.xreplace({x: y, y: x}),
    "change case": lambda value: value.xreplace({x: sp.Symbol("X")}),
    "sine for cosine": lambda value: value.replace(sp.cos, sp.sin),
}


@given(constants | formulas, st.sampled_from(list(REWRITINGS)))
def test_an_expression_equals_its_rewritings(value, rewriting):
    assert_equal(latex(value), latex(REWRITINGS[rewriting](value), order="rev-lex"))


@pytest.mark.parametrize("sides", IDENTITIES, ids=[left for left, _ in IDENTITIES])
@settings(max_examples=15)
@given(expressions, expressions)
def test_identities_hold_for_any_expressions(sides, a, b):
    assert_equal(*(side.replace("A", latex(a)).replace("B", latex(b)) for side in sides))


@settings(max_examples=200)
@given(constants | formulas, spellings, settings_of_an_answer)
def test_an_expression_equals_its_respellings(value, spell, setting):
    assert_status(Status.CORRECT, latex(value, order="rev-lex"), setting % spell(value))


@settings(max_examples=150)
@given(constants | formulas, st.sampled_from(list(PERTURBATIONS)), spellings, settings_of_an_answer)
def test_an_expression_differs_from_its_perturbations(value, perturbation, spell, setting):
    other = PERTURBATIONS[perturbation](value)
    assume(differ(value, other.xreplace({sp.Symbol("X"): x + 1})))
    assert_status(Status.INCORRECT, latex(value), setting % spell(other))


@few
@given(polynomials, polynomials, nonzero, spellings)
def test_an_equation_survives_rearrangement_and_scale(zero, moved, scale, spell):
    reference = f"{latex(zero)} = 0"
    left, right = sp.expand(scale * (zero + moved)), sp.expand(scale * moved)
    assert_equal(reference, f"{spell(left)} = {spell(right)}")
    assert_equal(reference, f"{spell(right)} = {spell(left)}")
    assert_different(reference, f"{spell(left)} = {spell(right + 1)}")


@few
@given(polynomials, nonzero, st.sampled_from([("<", ">", r"\le"), (r"\ge", r"\le", ">")]))
def test_an_inequality_turns_with_the_sign_of_its_scale(side, scale, signs):
    sign, turned, other_strictness = signs
    right, wrong = (sign, turned) if scale > 0 else (turned, sign)
    reference = f"{latex(side)} {sign} 0"
    assert_equal(reference, f"{latex(scale * side)} {right} 0")
    assert_different(reference, f"{latex(scale * side)} {wrong} 0")
    assert_different(reference, f"{latex(side)} {other_strictness} 0")


def interval(low, high, has_low, has_high):
    return f"{'[' if has_low else '('}{latex(low)}, {latex(high)}{']' if has_high else ')'}"


def less(or_equal):
    return r"\le" if or_equal else "<"


ends = st.lists(numbers, min_size=2, max_size=2, unique=True).map(sorted)


@few
@given(ends, st.booleans(), st.booleans())
def test_a_chain_of_inequalities_is_its_interval(ends, has_low, has_high):
    low, high = ends
    chain = f"{latex(low)} {less(has_low)} x {less(has_high)} {latex(high)}"
    assert_equal(interval(low, high, has_low, has_high), chain)
    assert_different(interval(low, high, not has_low, has_high), chain)
    assert_different(interval(low, high + sp.Rational(1, 1000), has_low, has_high), chain)


@few
@given(ends, st.booleans(), st.booleans())
def test_two_rays_are_their_union(ends, has_low, has_high):
    low, high = ends
    rays = [interval(-sp.oo, low, False, has_low), interval(high, sp.oo, has_high, False)]
    inequalities = rf"x {less(has_low)} {latex(low)} \text{{ or }} {latex(high)} {less(has_high)} x"
    assert_equal(r" \cup ".join(rays), inequalities)
    assert_equal(r" \cup ".join(rays), r" \cup ".join(reversed(rays)))
    assert_different(rays[0], inequalities)


def listed(values, form=r"\{%s\}"):
    return form % ", ".join(map(latex, values))


@few
@given(st.lists(numbers | polynomials, min_size=4, max_size=6, unique=True), st.data())
def test_order_matters_in_a_tuple_and_not_in_a_set(values, data):
    outsider, *members = values
    shuffled = data.draw(st.permutations(members))
    assert_equal(listed(members), listed(shuffled))
    assert_equal(listed(members), listed(shuffled, "%s"))
    assert_different(listed(members), listed(shuffled[1:]))
    assert_different(listed(members), listed([outsider, *shuffled[1:]]))
    (assert_equal if shuffled == members else assert_different)(listed(members, "(%s)"), listed(shuffled, "(%s)"))


@few
@given(st.integers(2, 3), st.integers(1, 3), nonzero, st.data())
def test_matrices_are_compared_entry_by_entry(height, width, scale, data):
    size = height * width
    matrix = sp.Matrix(height, width, data.draw(st.lists(numbers | polynomials, min_size=size, max_size=size)))
    reference = latex(matrix, mat_str="pmatrix", mat_delim="")
    assert_equal(reference, latex(matrix))
    assert_equal(reference, f"{latex(scale)} {latex(matrix / scale, mat_str='bmatrix', mat_delim='')}")
    assert_equal(reference, python(matrix.tolist()))
    if width > 1 and matrix != matrix.T:
        assert_different(reference, latex(matrix.T))
    matrix[data.draw(st.integers(0, size - 1))] += 1
    assert_different(reference, latex(matrix))


TOKENS = r"""
    0 1 2 10 0.5 1e9 1,000 x y n e i A (B) + - * / ^ ** _ ! ' | , ; : = < \le \ne \in \cup \pm \% ( ) [ ] { } \{ \} $ &
    \\ \frac \sqrt \sin \ln \log_ \binom \sum_{k=1}^ \int_0^1 dx \lim_{x\to0} \infty \pi \ldots \lfloor \rfloor \boxed{
    \text{ \text{km} \mathbb{R} \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} or and if ² √ ∞ ° ٣
"""
soup = st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(TOKENS.split()), max_size=10))
texts = soup | st.text(st.characters(exclude_categories=()))
well_formed = st.sampled_from(["1", "x+1", "y = 2x", "[0, 1)", r"\{1, 2\}", r"3\,\text{m}", "(B)", "x < 2"])


@settings(max_examples=600)
@given(texts | well_formed, texts, st.just("") | texts)
def test_any_text_gets_a_verdict_and_the_same_one_again(reference, answer, question):
    verdict = grade(reference=reference, answer=answer, question=question)
    assert verdict.status in (Status.CORRECT, Status.INCORRECT, Status.INVALID, Status.UNDECIDED)
    assert verdict.reward == (verdict.status is Status.CORRECT)
    assert verdict.reason
    assert grade(reference=reference, answer=answer, question=question) == verdict
