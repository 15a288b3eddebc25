from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

LINEAR = catalogue()["bklc_68_15"]
BINARY = catalogue()["A21_10_binary_code"]
PACKING = catalogue()["cwcode_29_8_5"]

GOLAY = [f"{0b110001110101 << shift:023b}" for shift in range(12)]
WORDS = [0, 2**10 - 1, "1" * 11 + "0" * 10]
LINES = [[5 * x + (slope * x + start) % 5 for x in range(5)] for slope, start in product(range(5), repeat=2)]


def test_the_golay_code():
    assert LINEAR({"generator_matrix": GOLAY, "min_distance": 25}, length=23, dimension=12) == 7


@given(st.lists(st.integers(0, 63), min_size=4, max_size=4))
def test_distance_and_rank_agree_with_the_span(rows):
    span = {0}
    for row in rows:
        span |= {word ^ row for word in span}
    answer = {"generator_matrix": [f"{row:06b}" for row in rows]}
    if len(span) == 16:
        assert LINEAR(answer, length=6, dimension=4) == min(word.bit_count() for word in span - {0})
    else:
        with pytest.raises(Invalid, match="rank"):
            LINEAR(answer, length=6, dimension=4)


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([], "12 items"),
        ([GOLAY[3]], r"rows \[3, 11\] sum to zero"),
        (["0" * 23], r"rows \[11\] sum to zero"),
        *(([row], "23 characters") for row in ("1" * 24, "1" * 22, 2**22, None)),
        *(([start + "1" * 21], "23 characters") for start in ("-1", "0b", "1_", " 1", "12", "1\u0661")),
    ],
)
def test_generator_matrices_that_break_a_rule(last, why):
    with pytest.raises(Invalid, match=why):
        LINEAR({"generator_matrix": GOLAY[:11] + last}, length=23, dimension=12)


def test_words_as_integers_and_strings():
    assert BINARY({"codewords": WORDS}) == 3


@pytest.mark.parametrize(
    ("word", "why"),
    [
        ((2**9 - 1) << 10, r"codewords\[0\] and codewords\[3\] are at distance 9"),
        ("0" * 11 + "1" * 10, "repeats"),
        (2**21, "at most"),
        (-1, "at least 0"),
        ("1" * 22, "21 characters"),
        ("-" + "1" * 20, "21 characters"),
        *((junk, "integer") for junk in (True, 2.0**21 - 1, float("nan"), [1] * 21)),
    ],
)
def test_words_that_break_a_rule(word, why):
    with pytest.raises(Invalid, match=why):
        BINARY({"codewords": [*WORDS, word]})


def test_lines_of_an_affine_plane_are_a_packing():
    assert PACKING({"blocks": [*LINES, [28, 27, 26, 25, 0]]}) == 26


@pytest.mark.parametrize(
    ("block", "why"),
    [
        ([5, 0, 25, 26, 27], r"pair \(0, 5\) is in both blocks\[0\] and blocks\[25\]"),
        (LINES[0][::-1], r"repeats blocks\[0\]"),
        ([25, 26, 27, 28, 28], r"repeats blocks\[25\]\[3\]"),
        ([25, 26, 27, 28], "5 items"),
        ([25, 26, 27, 28, 29], "at most 28"),
        ([25, 26, 27, 28, -1], "at least 0"),
        *(([25, 26, 27, 28, junk], "integer") for junk in (True, 0.0, 0.5, float("nan"), "0")),
    ],
)
def test_blocks_that_break_a_rule(block, why):
    with pytest.raises(Invalid, match=why):
        PACKING({"blocks": [*LINES, block]})


@pytest.mark.parametrize(
    ("problem", "answer", "record"),
    [
        ("bklc_68_15", {"generator_matrix": [f"{15 << 4 * row:068b}" for row in range(15)]}, "3"),
        ("A21_10_binary_code", {"codewords": WORDS}, "2"),
        ("cwcode_29_8_5", {"blocks": LINES}, "24"),
    ],
)
def test_a_code_can_win(problems, grade, returning, with_record, problem, answer, record):
    assert grade(with_record(problems[problem], value=record), returning(answer)).reward == 1
