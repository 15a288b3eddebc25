import itertools
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

MERIT = catalogue()["merit_factor_6_5"]
TURYN = catalogue()["turyn_type_tt46"]
HADAMARD = pytest.mark.parametrize("check", [catalogue()["hadamard_668"], catalogue()["hadamard_716"]])
BARKER = [1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1]
WILLIAMSON = [[1, -1, -1, -1, -1], [1, -1, -1, -1, -1], [1, 1, -1, -1, 1], [1, -1, 1, 1, -1]]
TT8 = ["++-+-+-+", "+------+", "+--++++-", "+++-++-"]
NOT_SIGNS = [0, 2, True, 1.0, -1.9, "1", None, [1], float("nan"), float("inf"), 1 + 2**64]


def energy(signs):
    return sum(sum(a * b for a, b in zip(signs, signs[lag:], strict=False)) ** 2 for lag in range(1, len(signs)))


@given(st.lists(st.sampled_from([1, -1]), min_size=2, max_size=40))
def test_the_merit_factor_follows_its_definition(signs):
    assert MERIT(signs, shortest=2) == Fraction(len(signs) ** 2, 2 * energy(signs))


def test_a_barker_sequence_is_good_but_too_short():
    assert MERIT({"coefficients": BARKER, "merit_factor": 99}, shortest=13) == Fraction(169, 12)
    for answer in (BARKER, [1] * 99, [1] * 100_001, {"coefficients": BARKER, "n": 100}):
        with pytest.raises(Invalid, match="100 to 100000 items"):
            MERIT(answer)


@pytest.mark.parametrize("junk", NOT_SIGNS)
def test_every_entry_is_a_sign(junk):
    with pytest.raises(Invalid, match="1 or -1"):
        MERIT(BARKER + [junk] * 87)
    with pytest.raises(Invalid, match="1 or -1"):
        catalogue()["hadamard_668"]([[junk, *WILLIAMSON[0][1:]], *WILLIAMSON[1:]], length=5)


def test_only_a_larger_merit_factor_wins(problems, grade, returning, with_record):
    signs = [1 if pow(index + 26, 51, 103) == 1 else -1 for index in range(103)]
    task, merit = problems["merit_factor_6_5"], Fraction(103**2, 2 * energy(signs))
    assert Fraction(task.metadata["record"]["value"]) == Fraction(191**2, 2 * 1903)
    assert grade(with_record(task, value=str(merit)), returning(signs)).status == "incorrect"
    assert grade(with_record(task, value=str(merit - Fraction(1, 10**30))), returning(signs)).reward == 1


@HADAMARD
def test_four_complementary_sequences(check):
    assert check({"rows": WILLIAMSON}, length=5) is check(WILLIAMSON, length=5) is None
    with pytest.raises(Invalid, match=f"{check.parameters['length']} items"):
        check(WILLIAMSON)
    with pytest.raises(Invalid, match="4 items"):
        check(WILLIAMSON * 2, length=5)
    with pytest.raises(Invalid, match="shift 1 add up to 4"):
        check([*WILLIAMSON[:3], WILLIAMSON[2]], length=5)


def test_the_condition_is_that_of_the_gram_matrices():
    rows, wins = list(itertools.product([1, -1], repeat=4)), 0
    for quadruple in itertools.combinations_with_replacement(rows[:8], 4):
        answer = [list(row) for row in quadruple]
        if any(sum(row[i] * row[i - shift] for row in answer for i in range(4)) for shift in (1, 2, 3)):
            with pytest.raises(Invalid, match="periodic"):
                catalogue()["hadamard_668"](answer, length=4)
        else:
            wins += catalogue()["hadamard_668"](answer, length=4) is None
    assert wins


@pytest.mark.parametrize(
    "answer",
    [
        TT8,
        {"sequences": TT8},
        {"sequences": TT8, **dict(zip("ABCD", TT8, strict=True))},
        *(dict(zip(keys, TT8, strict=True)) for keys in ("ABCD", "abcd", "XYZW", "xyzw")),
        ["00101010", {"negatives": [1, 2, 3, 4, 5, 6]}, "1 -1 -1 1 1 1 1 -1", {"sequence": list(TT8[3]), "n": 7}],
    ],
)
def test_turyn_type_sequences(answer):
    assert TURYN(answer, length=8) is None


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (TT8[:3], "4 items"),
        ([*TT8[:3], TT8[3] + "+"], "D must have 7"),
        ([TT8[2], TT8[1], TT8[0], TT8[3]], "at shift"),
        ([*TT8[:3], "-" + TT8[3][1:]], "at shift 1"),
        ({**dict(zip("ABCD", TT8, strict=True)), "X": TT8[1]}, "conflict"),
        ({**dict(zip("BACD", TT8, strict=True)), "sequences": TT8}, "conflict"),
        (dict(zip("ABC", TT8, strict=False)), "'D' is missing"),
    ],
)
def test_quadruples_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        TURYN(answer, length=8)


def test_a_known_quadruple_is_too_short():
    with pytest.raises(Invalid, match="46 items"):
        TURYN({"sequences": TT8, "n": 8, "length": 8})
