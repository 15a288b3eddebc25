import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

E677 = catalogue()["finite_magma_e677_not_e255"]
DUAL = catalogue()["dual_finite_magma"]


def linear(order, a, b):
    return [[(a * x + b * y) % order for y in range(order)] for x in range(order)]


@pytest.mark.parametrize(("check", "a", "b"), [(E677, 4, 3), (DUAL, 3, 4)])
def test_a_model_of_e677_that_is_not_idempotent(check, a, b):
    assert check({"table": linear(7, a, b)}, factors=2) is None
    with pytest.raises(Invalid, match=r"E255\)? holds"):
        check(linear(7, a, b))
    with pytest.raises(Invalid, match=r"E677\)? fails at x = "):
        check(linear(7, b, a), factors=2)


@pytest.mark.parametrize("check", [E677, DUAL])
@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([[0]], "holds for every"),
        ([[1, 1], [0, 0]], "fails at"),
        ([], "1 to 2000"),
        ([[0]] * 2001, "1 to 2000"),
        ({"table": [[1.0]], "elements": [1]}, "not among"),
        ({"table": [[1, 1], [1, 1]], "elements": [1, True]}, "repeats"),
        ({"table": [[float("nan")]], "elements": [float("nan")]}, "label"),
    ],
)
def test_cheap_magmas(check, answer, why):
    with pytest.raises(Invalid, match=why):
        check(answer)


@pytest.mark.parametrize("junk", [-7, 7, 0.0, False, "0", None, float("nan"), [0], {}])
def test_every_product_is_an_element(junk):
    table = linear(7, 4, 3)
    table[0][0] = junk
    with pytest.raises(Invalid, match=r"table\[0\]\[0\]"):
        E677(table, factors=2)


def test_a_python_dict_of_products_is_read(problems, grade, returning):
    code = returning("{((x,), (y,)): ((4 * x + 3 * y) % 7,) for x in range(7) for y in range(7)}")
    assert "E255 holds" in grade(problems["finite_magma_e677_not_e255"], code).reason
