import dataclasses
import random
import re
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

COVERING = catalogue()["covering_C13_k7_t4"]
MOLS = catalogue()["three_mols_order_10"]
KAKEYA = catalogue()["kakeya_finite_field"]
STEINER = catalogue()["steiner_3_5_41"]

PLANES = [list(four) for four in combinations(range(8), 4) if four[0] ^ four[1] == four[2] ^ four[3]]
SQUARES = [[[(slope * i + j) % 5 for j in range(5)] for i in range(5)] for slope in (1, 2, 3)]
SPACE = list(product(range(5), repeat=3))
TANGENTS = sorted(
    {(0, b, c) for _, b, c in SPACE} | {(t, b * (b + t) % 5, c * (c + t) % 5) for t, b, c in SPACE},
)
NEEDLES = [list(point) for point in TANGENTS]


def relabel(labels):
    return [[labels[point] for point in block] for block in PLANES]


def golay_octads():
    words = [0]
    for shift in range(12):
        words += [word ^ (0b110001110101 << shift | 1 << 23) for word in words]
    return [[place for place in range(24) if word >> place & 1] for word in words if word.bit_count() == 8]


def test_an_optimal_small_covering():
    assert COVERING({"blocks": PLANES, "num_blocks": 1}, points=8, size=4, strength=3) == 14


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([], r"no block contains \(4, 5, 6\)"),
        ([[3, 4, 5, 6, 7]], "4 items"),
        ([[4, 5, 6, 7], [7, 6, 5, 4]], "repeats"),
        ([[4, 5, 6, 7], [0, 0, 1, 2]], "repeats"),
        ([[4, 5, 6, 7], [0, 1, 2, 8]], "at most 7"),
        ([[4, 5, 6, 7.0]], "integer"),
    ],
)
def test_coverings_that_break_a_rule(last, why):
    with pytest.raises(Invalid, match=why):
        COVERING({"blocks": PLANES[:-1] + last}, points=8, size=4, strength=3)


def test_three_orthogonal_squares_in_both_forms():
    assert MOLS(SQUARES, order=5) is MOLS({"squares": SQUARES}, order=5) is None


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([], "3 items"),
        ([SQUARES[0]], "squares 0 and 2 are not orthogonal"),
        ([[[(entry + 1) % 5 for entry in row] for row in SQUARES[1]]], "squares 1 and 2 are not orthogonal"),
        # These two are orthogonal to every Latin square.
        ([[[i] * 5 for i in range(5)]], "row 0 lacks"),
        ([[list(range(5))] * 5], "column 0 lacks"),
        ([[list(range(5 * i, 5 * i + 5)) for i in range(5)]], "at most 4"),
        ([SQUARES[2][:4]], "5 items"),
        *(([[[0, junk, 2, 3, 4], *SQUARES[2][1:]]], "integer") for junk in (True, 1.0, float("nan"))),
    ],
)
def test_squares_that_break_a_rule(last, why):
    with pytest.raises(Invalid, match=why):
        MOLS(SQUARES[:2] + last, order=5)


def test_a_kakeya_set_is_read_modulo_p():
    shifted = [[x - 5, y + 5 * 10**30, z] for x, y, z in NEEDLES]
    assert KAKEYA({"p": 5, "points": NEEDLES}) == KAKEYA({"p": 5, "points": shifted}) == Fraction(len(NEEDLES), 125)


@pytest.mark.parametrize(
    ("p", "points", "why"),
    [
        (1, [[0, 0, 0]], "at least 2"),
        (9, NEEDLES, "3 divides 9"),
        (3, [list(point) for point in product(range(3), repeat=3)], "1 modulo 4"),
        (73, NEEDLES, "at most 61"),
        (5.0, NEEDLES, "integer"),
        (13, NEEDLES, "no whole line"),
        (5, [*NEEDLES, [5, 0, 0]], "repeats"),
        (5, [*NEEDLES, [0, 0]], "3 items"),
        (5, [*NEEDLES, [0, 0, float("nan")]], "integer"),
    ],
)
def test_kakeya_sets_that_break_a_rule(p, points, why):
    with pytest.raises(Invalid, match=why):
        KAKEYA({"p": p, "points": points})


@pytest.mark.parametrize("direction", [d for d in SPACE if next(filter(None, d), 0) == 1])
def test_every_direction_is_checked(direction):
    def line(start, step):
        return frozenset(tuple((x + t * d) % 5 for x, d in zip(start, step, strict=True)) for t in range(5))

    # Take one point from each line of this direction, so that every other direction keeps a line.
    others = [step for step in SPACE if any(step) and step not in line((0, 0, 0), direction)]
    for seed in range(100):
        rng = random.Random(seed)
        kept = set(SPACE) - {
            rng.choice(points) for points in sorted({tuple(sorted(line(x, direction))) for x in SPACE})
        }
        if all(any(line(x, step) <= kept for x in kept) for step in others):
            break
    with pytest.raises(Invalid, match=re.escape(f"direction {direction}")):
        KAKEYA({"p": 5, "points": [list(point) for point in kept]})


@pytest.mark.parametrize(
    "answer",
    [
        PLANES,
        *({key: PLANES} for key in ("blocks", "block_list", "B", "design")),
        *({"blocks": PLANES, key: list(range(8))} for key in ("points", "point_set", "vertices")),
        {"blocks": PLANES, "B": PLANES, "k": 4, "block_size": 4, "v": 8, "num_points": 8, "order": 8},
        relabel([None, True, 0.5, "0", 0, [0], [[0]], []]),
        relabel([[[0], 1], [[0, 1]], [0, [1]], [0, 1], [1, 0], ["list", 0], [[]], "inf"]),
    ],
)
def test_a_steiner_system_in_every_form(answer):
    assert STEINER(answer, points=8, size=4) is None


LABELS = st.recursive(
    st.integers() | st.text(max_size=2) | st.none(), lambda inner: st.lists(inner, max_size=2), max_leaves=4
)


@given(st.lists(LABELS, min_size=8, max_size=8, unique_by=repr))
def test_any_distinct_labels_will_do(labels):
    assert STEINER({"points": labels, "blocks": relabel(labels)}, points=8, size=4) is None


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (PLANES[:-1], "14 items"),
        ([*PLANES[:-1], [0, 1, 2, 4]], "lie in 2 blocks"),
        ([*PLANES[:-1], [3, 2, 1, 0]], r"repeats blocks\[0\]"),
        ([*PLANES[:-1], [4, 5, 6, 6]], r"repeats blocks\[13\]\[2\]"),
        ([*PLANES[:-1], [4, 5, 6]], "4 items"),
        ([*PLANES[:-1], "4567"], "must be a list"),
        ([*PLANES[:-1], [4, 5, 6, "7"]], "none of the 8 points"),
        ([*PLANES[:-1], [4, 5, 6, 7.0]], "different types"),
        ([list(four) for four in combinations(range(7), 4)][:14], "hold 7 points"),
        (relabel([*range(7), True]), "different types"),
        (relabel([*range(6), [1], [1.0]]), "different types"),
        (relabel([*range(6), 0.5, [0] * 100]), "limit of 100"),
        *((relabel([*range(7), junk]), "finite scalars") for junk in (float("nan"), [float("inf")], {}, [{}])),
        ({"blocks": PLANES, "points": list(range(1, 9))}, "none of the 8 points"),
        ({"blocks": PLANES, "points": list(range(9))}, "8 items"),
        ({"blocks": PLANES, "points": [*range(7), 0]}, "repeats"),
        ({"blocks": PLANES, "points": list(range(8)), "vertices": []}, "conflict"),
        ({"blocks": PLANES, "design": []}, "conflict"),
        *(({"blocks": PLANES, key: 5}, "declared") for key in ("k", "block_size", "v", "num_points", "order")),
    ],
)
def test_steiner_systems_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        STEINER(answer, points=8, size=4)


def test_the_witt_designs():
    check, octads = catalogue()["steiner_3_6_46"], golay_octads()
    assert check([octad[2:] for octad in octads if octad[:2] == [0, 1]], points=22) is None
    assert len(octads) == 759
    with pytest.raises(Invalid, match="6 items"):
        check(octads)
    with pytest.raises(Invalid, match="is declared"):
        check({"blocks": octads, "v": 24, "k": 8})


@pytest.mark.parametrize(
    ("problem", "answer", "record"),
    [
        ("covering_C13_k7_t4", {"blocks": [list(block) for block in combinations(range(13), 7)]}, "1717"),
        ("kakeya_finite_field", {"p": 5, "points": NEEDLES}, "0.5"),
    ],
)
def test_a_design_can_beat_a_record(problems, grade, returning, with_record, problem, answer, record):
    assert grade(with_record(problems[problem], value=record), returning(answer)).reward == 1


@pytest.mark.parametrize(
    ("problem", "expression", "parameters"),
    [
        ("three_mols_order_10", SQUARES, {"order": 5}),
        ("steiner_3_5_41", f"{{'points': range(8), 'B': map(frozenset, {PLANES})}}", {"points": 8, "size": 4}),
        ("steiner_3_6_46", PLANES, {"points": 8, "size": 4}),
    ],
    ids=["squares", "iterables", "bare"],
)
def test_a_small_analogue_wins_only_its_own_problem(problems, grade, returning, problem, expression, parameters):
    task = problems[problem]
    analogue = dataclasses.replace(task, metadata={**task.metadata, "parameters": parameters})
    assert grade(analogue, returning(expression)).reward == 1
    assert grade(task, returning(expression)).status == "invalid"
