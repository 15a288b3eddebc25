"""What all validators share: the reader, the sandboxed job, and the comparison with a record."""

import ast
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon import _constructions
from math_gym.envs.horizon._jobs import sources
from math_gym.envs.horizon._records import Record
from math_gym.envs.horizon.validators import Interval, Invalid, catalogue, validator
from math_gym.envs.horizon.validators import _read as read
from math_gym.sandbox import Limits
from support.horizon import GENERATED_VALIDATORS, SIDON

JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123456789/.eE+-_ naif٣", max_size=8),
    lambda inner: (
        st.lists(inner, max_size=7) | st.dictionaries(st.sampled_from(["x", "y", "z", "n", "rows", "subset"]), inner)
    ),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("reader", "value", "exact"),
    [
        (read.integer, -3, -3),
        (read.big_integer, "-12", -12),
        (read.rational, "-2/6", Fraction(-1, 3)),
        (read.rational, "7", 7),
        (read.real, 0.1, Fraction(3602879701896397, 2**55)),
        (read.real, "0.1", Fraction(1, 10)),
        (read.real, "-.5E-3", Fraction(-1, 2000)),
        (read.real, "1/3", Fraction(1, 3)),
        (read.real, 5e-324, Fraction(1, 2**1074)),
    ],
)
def test_numbers_are_read_exactly(reader, value, exact):
    assert reader(value, "x") == exact


@pytest.mark.parametrize("reader", [read.integer, read.big_integer, read.rational, read.real])
def test_no_reader_takes_junk(reader):
    junk = [True, None, float("nan"), float("inf"), "nan", "inf", "", ".", "1/0", "1_0", "٣", "1+1", "1\n", [1], {}]
    huge = [10**400, -(10**5000), "9" * 401, "9" * 10**6, "1e401", "1e-999999999", "1/" + "9" * 401, "0." + "0" * 10**6]
    for value in junk + huge:
        with pytest.raises(Invalid, match="width") as refusal:
            reader(value, "width")
        assert len(str(refusal.value)) < 150


@pytest.mark.parametrize(("reader", "value"), [(read.integer, "3"), (read.big_integer, 3.0), (read.rational, "0.5")])
def test_a_stricter_reader_takes_less(reader, value):
    assert read.real(value, "x") > 0
    with pytest.raises(Invalid):
        reader(value, "x")


def test_integer_bounds_include_their_ends():
    assert [read.integer(value, "x", low=0, high=5) for value in (0, 5)] == [0, 5]
    for value in (-1, 6):
        with pytest.raises(Invalid, match="must be at"):
            read.integer(value, "x", low=0, high=5)


def test_aliases_must_agree():
    assert read.field({"b": [{"c": 1}], "a": [{"c": 1}], "other": 0}, "a", "b") == [{"c": 1}]
    for other in ([2], [True], [1.0], [1, 1]):
        with pytest.raises(Invalid, match="conflict"):
            read.field({"a": [1], "b": other}, "a", "b")


@given(JUNK)
def test_junk_is_invalid_and_never_an_error(junk):
    for name, check in catalogue().items():
        with pytest.raises(Invalid):
            check(junk, **GENERATED_VALIDATORS.get(name, {}))


@given(st.fractions(), st.fractions(min_value=0))
def test_intervals_cross_the_sandbox_unchanged(low, width):
    assert Interval.decode(Interval(low, low + width).encode()) == Interval(low, low + width)


def test_a_metric_cannot_be_a_float():
    with pytest.raises(TypeError, match="exact"):
        Interval(0.5, 0.5)


def test_a_problem_has_one_validator():
    with pytest.raises(ValueError, match="two validators"):
        validator(next(iter(catalogue())))(len)


@pytest.mark.parametrize("package", ["harness", "validators"])
def test_shipped_code_stands_alone(package):
    for path, source in sources(package).items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                assert node.level <= path.count("/"), path
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "math_gym" not in ast.unparse(node), path


TINY = Fraction(1, 10**13)


@pytest.mark.parametrize(("direction", "sign"), [("maximize", 1), ("minimize", -1)])
@pytest.mark.parametrize(
    ("rounded", "gains", "status"),
    [
        (False, (0, 0), "incorrect"),
        (False, (-1, -1), "incorrect"),
        (False, (TINY**9, TINY**9), "correct"),
        (False, (0, TINY), "undecided"),
        (True, (100 * TINY, 100 * TINY), "incorrect"),
        (True, (101 * TINY, 1), "correct"),
        (True, (99 * TINY, 101 * TINY), "undecided"),
        (False, (2, 2), "correct"),
        (False, (3, 3), "undecided"),
    ],
)
def test_comparison_with_a_record(direction, sign, rounded, gains, status):
    record = Record(value="10", direction=direction, rounded=rounded, bound=str(10 + 2 * sign))
    verdict = record.judge(Interval(*sorted(10 + sign * gain for gain in gains)))
    assert (verdict.status, verdict.reward) == (status, status == "correct")


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        ("return Uncertified('it was sampled', 99)", "correct", "not a proof (certified: false): it was sampled"),
        ("return Interval(1, 99)", "undecided", "too close"),
        ("return 1 / 0", "undecided", "ZeroDivisionError"),
        ("return len(bytearray(1 << 32))", "invalid", "2,048 MB"),
        ("import flint; flint.fmpz_mat(10**5, 10**5)", "invalid", "2,048 MB"),
        ("import flint; return int(flint.fmpz(99))", "correct", "with metric 99, and beats the record of"),
        ("return 9 ** 9 ** 9", "invalid", "0.3 s"),
    ],
)
def test_each_way_that_a_validator_can_end(grade, monkeypatch, caplog, body, status, why):
    field = f"from . import *\n@validator('sidon_subset')\ndef check(answer, *, pool):\n    {body}\n"
    shipped = {**sources("validators"), "validators/differences.py": field}
    monkeypatch.setattr(_constructions, "sources", lambda package: shipped)
    if "9 ** 9" in body:
        monkeypatch.setattr(_constructions, "VALIDATOR_LIMITS", Limits(timeout=0.3))
    verdict = grade(SIDON, SIDON.reference)
    assert verdict.status == status
    assert why in verdict.reason
    assert ("ZeroDivisionError" in caplog.text) == ("1 / 0" in body)
