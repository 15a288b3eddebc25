from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid
from math_gym.envs.horizon.validators._algebraic_expressions import Algebra
from math_gym.envs.horizon.validators._integer_expressions import integer_expression, limit_operators


def expressions(leaves, signs, wrappers, size):
    def extend(inner):
        joined = st.tuples(inner, st.sampled_from(signs), inner).map(" ".join)
        return joined | st.builds(str.format, st.sampled_from(wrappers), inner)

    return st.recursive(st.sampled_from(leaves), extend, max_leaves=size)


def numbers(*texts):
    algebra = Algebra()
    return algebra, algebra.settle(lambda: [algebra.number(text, "x") for text in texts])


@given(expressions(["0", "1", "7", "12", "2**3"], ["+", "-", "*", "//", "%"], ["({})", "-{}", "+{}", "({})**2"], 10))
def test_integer_expressions_agree_with_python(text):
    try:
        expected = eval(text)
    except ZeroDivisionError:
        with pytest.raises(Invalid, match="by zero"):
            integer_expression(text, "n")
    else:
        assert integer_expression(text, "n") == expected


@pytest.mark.parametrize(("text", "value"), [("2**3**2", 512), ("-2**2", -4), ("1/3*6", 2), ("2**-1*4", 2)])
def test_precedence_and_exact_division(text, value):
    assert integer_expression(text, "n") == value


def test_the_longest_integers():
    assert integer_expression("9" * 6000, "n") + 1 == integer_expression("10**6000", "n") == 10**6000


@pytest.mark.parametrize(
    "value",
    [
        *[True, 1.0, None, [1], "", "1.0", "1e3", "0x10", "1_0", "٣", "1 2", "2^3", "7/2", "(1", "1)", "n", "abs(1)"],
        *["9**9**9", "2**20000", "0**-1", "4**(1/2)", "(" * 400 + "1" + ")" * 400, "-" * 900 + "1", "1+" * 999 + "1"],
    ],
    ids=lambda value: repr(value)[:12],
)
def test_what_is_no_integer_expression(value):
    with pytest.raises(Invalid):
        integer_expression(value, "n")


def test_many_expressions_share_a_limit():
    with pytest.raises(Invalid, match="operator signs"):
        limit_operators({"factors": ["1+1"] * 10_001}, "it")


@given(st.lists(st.sampled_from([*"0129+-*/%(). I", "**", "pi", "sqrt(", "tan(", "cbrt("]), max_size=12).map("".join))
def test_any_text_is_read_or_refused_and_the_readers_agree(text):
    try:
        whole = integer_expression(text, "n")
    except Invalid:
        whole = None
    try:
        _, (value,) = numbers(text)
    except Invalid:
        return
    assert whole is None or value == whole


@settings(max_examples=60, deadline=None)
@given(expressions(["2", "3", "I", "cos(pi/5)"], "+-*/", ["({})", "-{}", "sqrt({})", "({})**(1/3)"], 4))
def test_algebraic_numbers_agree_with_mpmath(text):
    try:
        algebra, (value,) = numbers(text)
    except Invalid as error:
        assume("limit" not in str(error) and "by zero" not in str(error))
        raise
    names = {"I": 1j, "pi": mpmath.pi, "cos": mpmath.cos, "sqrt": mpmath.sqrt}
    element = algebra.element(value)
    found = complex(algebra.field._refine(lambda bits: algebra.field._ball(element, bits) if bits > 4000 else None))
    assert found == pytest.approx(complex(eval(text, names)), abs=1e-4)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sqrt(2)*sqrt(3)", "sqrt(6)"),
        ("sqrt(5+2*sqrt(6))", "sqrt(2)+sqrt(3)"),
        ("sqrt((1-sqrt(2))**2)", "sqrt(2)-1"),
        ("sqrt(-2)*sqrt(-3)", "-sqrt(6)"),
        ("sqrt((1+I)*(I-1)*sqrt(2))", "I*2**(3/4)"),
        ("sqrt(-2*I)", "1-I"),
        ("cbrt(2+sqrt(5))+cbrt(2-sqrt(5))", "1"),
        ("(-8)**(1/3)", "1+sqrt(3)*I"),
        ("4*cos(pi/5)", "1+sqrt(5)"),
        ("tan(3*pi/11)+4*sin(2*pi/11)", "sqrt(11)"),
        ("sin(-7*pi/6)+sin(0)+sqrt(0)+cbrt(0)", "1/2"),
    ],
)
def test_one_number_in_two_spellings(left, right):
    _, (first, second, near) = numbers(left, right, f"{right}+1/10**500")
    assert first == second != near


@given(st.integers(1, 10**60), st.integers(2, 50))
def test_signs_of_near_ties(scale, radicand):
    near = Fraction(int(mpmath.libmp.isqrt(radicand * scale**2)), scale)
    algebra, (gap,) = numbers(f"sqrt({radicand})-{near}")
    assert algebra.sign(gap) == (near**2 != radicand) == -algebra.sign(-gap)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1/(sqrt(2)*sqrt(3)-sqrt(6))", "by zero"),
        ("tan(pi/2)", "by zero"),
        ("pi", "algebraic"),
        ("sin(1)", "multiple of pi"),
        ("2**sqrt(2)", "not rational"),
        ("cbrt(I)", "not a real"),
        ("nan", "unknown name"),
        ("exp(0)", "unknown function"),
        ("7//2", "may not use"),
        ("9**9**9", "limit"),
        ("(9**9999)**9999", "limit"),
        ("2**(1/67)", "degree 64"),
        ("2**(1/10**9)", "degree 64"),
        ("cos(pi/10**9)", "degree 64"),
    ],
)
def test_what_is_no_algebraic_number(text, why):
    with pytest.raises(Invalid, match=why):
        numbers(text)


def test_arithmetic_has_a_budget(monkeypatch):
    monkeypatch.setattr("math_gym.envs.horizon.validators._number_field.MAX_WORK", 10**6)
    numbers("sqrt(2)")
    with pytest.raises(Invalid, match="word operations"):
        numbers(*["sqrt(2)"] * 1000)
