"""The layouts that public math data sets come in. Each rule is tried in every format that can hold it."""

import csv
import json
import warnings
from contextlib import nullcontext
from pathlib import Path

import gymnasium as gym
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import DataError, tool_call
from math_gym.actions import solution_answer
from math_gym.data import DataWarning, open_tasks
from math_gym.grading import grade

LAYOUTS = Path(__file__).with_name("layouts")
CASES = [json.loads(line) for line in (LAYOUTS / "expected.jsonl").read_text().splitlines()]
RELEASED_FINGERPRINTS = {
    "dapo_repeated.parquet": "8fb9eaf122b7f6b3",
    "amc_float.jsonl": "13436a61dced9de8",
    "olympiad_list.jsonl": "a43daf1d95de0aba",
    "gsm8k.jsonl": "adf9b28d7d49b5cf",
    "deepmath.parquet": "dc15e605ebc18fdf",
    "aime_odd_types.jsonl": "f8835a67a09f0f38",
    **dict.fromkeys(
        ["math_fbox_solution.jsonl", "openr1.parquet", "big_math.parquet", "deepscaler.json"], "59fdcd34e2e17a03"
    ),
}

pytestmark = pytest.mark.filterwarnings("error::math_gym.data.DataWarning")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_public_layout_loads_whole_with_no_keyword(case):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*deepscaler.json: skipped 1 ")
        env = gym.make("math_gym/Custom-v0", data=LAYOUTS / case["file"])
    with env:
        tasks = env.unwrapped.tasks
        assert tasks.fingerprint == RELEASED_FINGERPRINTS.get(case["file"], tasks.fingerprint)
        assert len({task.problem for task in tasks}) == len(case["expect"])
        for task in tasks:
            (row,) = (row for row in case["expect"] if row["problem_contains"] in task.problem)
            for answer, reward in ((row["right_answer"], 1), (row["wrong_answer"], 0)):
                assert row["problem_contains"] in env.reset(options={"task_id": task.id})[0]
                assert env.step(tool_call("answer", answer=answer))[1] == reward


@pytest.fixture(params=[".jsonl", ".parquet", ".csv"], scope="module")
def read(request, tmp_path_factory):
    """Saves rows, and gives each task's problem and reference. In CSV, a list is printed as Python prints it."""
    path = tmp_path_factory.mktemp("layouts") / f"rows{request.param}"

    def read(*rows, **keywords):
        if path.suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist(rows), path)
        elif path.suffix == ".jsonl":
            path.write_text("\n".join(map(json.dumps, rows)))
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        return [(task.problem, task.reference) for task in open_tasks(path, **keywords)]

    return read


PIECES = [*"1,'\"[]é ∞{}$", r"\frac", r"\times", r"\neq", r"\rho", r"\\", r"\{", r"\beta", r"\underline", "None", "\n"]
ANSWERS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(str.strip).filter(bool)


@given(st.lists(ANSWERS, min_size=1, max_size=3))
def test_an_answer_in_a_printed_list_is_that_answer(tmp_path_factory, answers):
    printers = [json.dumps, repr, lambda items: json.dumps(items, ensure_ascii=False, indent=1)]
    rows = [{"problem": "x", "answer": printer([answer])} for answer in answers for printer in printers]
    (path := tmp_path_factory.getbasetemp() / "lists.json").write_text(json.dumps(rows))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*'None', .* looks like a missing value")
        tasks = open_tasks(path)
    assert [task.reference for task in tasks] == [answer for answer in answers for _ in printers]


@pytest.mark.parametrize("answer", [r"\frac{1}{2}", r"2 \times 3", r"x \neq 1", r"\left(1\right)", r"\sqrt{2}"])
def test_a_list_that_was_typed_with_single_backslashes_keeps_its_latex(read, answer):
    assert read(*({"problem": "x", "answer": f"[{quote}{answer}{quote}]"} for quote in "'\"")) == [("x", answer)] * 2


def test_brackets_that_are_mathematics_stay(read):
    answers = ["[0, 1]", "[3]", "[[1, 2], [3, 4]]", "[a', b']", "[1, 2)", "[]", '["a", 1']
    assert [pair[1] for pair in read(*({"problem": "x", "answer": each} for each in answers))] == answers


@pytest.mark.parametrize("several", [["1", "2", "1"], '["1", "2"]', str(np.array(["1", "2"]))])
def test_a_list_of_several_answers_needs_them_all_and_says_so(read, several):
    with pytest.warns(DataWarning, match="list of several"):
        assert read({"problem": "x", "answer": several}) == [("x", "1, 2")]


@pytest.mark.parametrize(
    ("row", "problem", "reference"),
    [
        ({"body": "Ann has 9.", "question": "How many?", "answer": "9 (toy cars)"}, "Ann has 9.\n\nHow many?", "9"),
        ({"context": "Let x = 2.", "problem": "Find x.", "answer": "2"}, "Let x = 2.\n\nFind x.", "2"),
        ({"Body": "Let x = 2.", "Question": "Let x  = 2. Find x.", "Answer": "2"}, "Let x  = 2. Find x.", "2"),
        ({"question": "Sum?", "table": "1 | 2", "table_title": "Pies", "answer": "3"}, "Pies\n\n1 | 2\n\nSum?", "3"),
        ({"instruction": "Add.", "input": "1, 2", "answer": "3"}, "1, 2\n\nAdd.", "3"),
        ({"question": "Odd?", "options": ["2", "3"], "answer": "B"}, "Odd?\n\n(A) 2\n(B) 3", "B"),
        ({"question": "Odd?", "options": ["A)2", "B)3"], "correct": "B"}, "Odd?\n\nA)2\nB)3", "B"),
        (
            {"question": "Odd?", "options": {"A": "2", "B": "3"}, "answer": None, "label": "B"},
            "Odd?\n\n(A) 2\n(B) 3",
            "B",
        ),
        (
            {"question": "Odd?", "choices": {"text": ["2", "3"], "label": ["A", "B"]}, "answerKey": "B"},
            "Odd?\n\n(A) 2\n(B) 3",
            "B",
        ),
        (
            {"question": "Odd?", "choices": [{"label": "A", "text": "2"}, {"label": "B", "text": "3"}], "answer": "B"},
            "Odd?\n\n(A) 2\n(B) 3",
            "B",
        ),
        ({"question": "Odd?", "choices": [2, 3], "answer": "B"}, "Odd?\n\n(A) 2\n(B) 3", "B"),
        ({"question": "Odd?", "A": "2", "B": "3", "C": "4", "answer": "B"}, "Odd?\n\n(A) 2\n(B) 3\n(C) 4", "B"),
        ({"question": "Odd?", "A": "2", "B": None, "C": "3", "answer": "C"}, "Odd?\n\n(A) 2\n(C) 3", "C"),
        ({"question": "Odd?", "choices": ["2", "1"], "answer": "1"}, "Odd?\n\n- 2\n- 1", "1"),
        ({"question": "Top?", "choices": ["B", "A"], "answer": "A"}, "Top?\n\n- B\n- A", "A"),
        ({"question": "Odd?", "choices": ["3", "4"], "answer": 0}, "Odd?\n\n(A) 3\n(B) 4", "A"),
        ({"question": "Odd?", "choices": ["4", "3"], "answer": 2}, "Odd?\n\n(A) 4\n(B) 3", "B"),
        ({"question": "Is 2 or 3 odd?", "options": ["3", "2"], "answer": "A"}, "Is 2 or 3 odd?\n\n(A) 3\n(B) 2", "A"),
        (
            {"question": "(A) x (B) y", "options": ["both", "none"], "answer": "A"},
            "(A) x (B) y\n\n(A) both\n(B) none",
            "A",
        ),
        ({"question": "Odd? A. $2$ B. $3$", "options": ["2", "3"], "answer": "B"}, "Odd? A. $2$ B. $3$", "B"),
        ({"question": "Odd? (A) 2 (B) 3", "options": "A) 2 B) 3", "answer": "B"}, "Odd? (A) 2 (B) 3", "B"),
        ({"problem": "Add 1, 2, 3.", "a": 1, "b": 2, "c": 3, "answer": "6"}, "Add 1, 2, 3.", "6"),
        ({"problem": "x", "context": None, "options": None, "solution_text": "y", "answer": "1"}, "x", "1"),
        ({"conversations": [{"from": "system", "value": "s"}, {"from": " Human", "value": "x"}], "gt": "1"}, "x", "1"),
        (
            {"prompt": [{"role": "user", "content": [{"type": "text", "text": t} for t in "xy"]}], "label": 1},
            "x\ny",
            "1",
        ),
        ({"messages": [{"role": "user", "content": "x"}, {"role": "assistant", "content": r"\boxed{1}"}]}, "x", "1"),
        ({"input": "x", "target": "1"}, "x", "1"),
        ({"problem": "x", "solution": "By counting, two.", "label": "2"}, "x", "2"),
        ({"problem": "x", "solution": r"\boxed{1}", "label": "easy"}, "x", "1"),
        ({"problem": "x y", "question": "x  y", "answer": "So.\n#### 1", "final_answer": "1"}, "x y", "1"),
        ({"problem": None, "question": "x", "answer": "1"}, "x", "1"),
    ],
)
def test_a_row_is_posed_whole(read, row, problem, reference):
    assert read(row, row) == [(problem, reference)] * 2


def test_answers_that_count_the_options_are_never_guessed_in_silence(read):
    def rows(*answers):
        return [{"question": "x", "choices": ["p", "q", "r"], "answer": answer} for answer in answers]

    assert [[pair[1] for pair in read(*rows(1, other))] for other in (0, 3)] == [["B", "A"], ["A", "C"]]
    with pytest.warns(DataWarning, match="count the options from 0"):
        assert read(*rows(1))[0][1] == "B"
    with pytest.raises(DataError, match="both from 0 and from 1"):
        read(*rows(0, 3))
    with pytest.raises(DataError, match=r"(row 9001|line 900[12]) is not an option's number"):
        read(*rows(*[0] * 9000, 3))


@pytest.mark.parametrize(
    "other", [{"premises": ["p"]}, {"problemSetup": "p"}, {"image": "1.png"}, {"options": {"hint": "p"}}]
)
def test_what_looks_like_part_of_the_problem_is_never_dropped_in_silence(read, other):
    with pytest.warns(DataWarning, match=f"{next(iter(other))!r} looks like part of the problem"):
        assert read({"problem": "x", "answer": "1"} | other) == [("x", "1")]


def test_a_named_problem_column_is_posed_alone_with_a_warning(read):
    with pytest.warns(DataWarning, match="'Body' looks like part"):
        assert read({"Body": "b", "Question": "x", "Answer": "1"}, problem_column="Question") == [("x", "1")]


@pytest.mark.parametrize(("twin", "role"), [("question", "problem"), ("final_answer", "answer")])
def test_twin_columns_must_agree_in_every_row(read, twin, role):
    row = {"problem": "1", "answer": "1", twin: "1"}
    with pytest.raises(DataError, match=rf"could be the {role}, and they differ at (row 9001|line 900[12])"):
        read(*[row] * 9000, row | {twin: "2"})


def test_a_solution_column_holds_bare_answers_only_if_most_of_it_does(read):
    def solved(*solutions):
        return [pair[1] for pair in read(*({"problem": "x", "solution": each} for each in solutions))]

    bare = ["$12$", "Yes", r"\frac{\pi}{2} \text{ square units of area}", "0.5", "7", "No such function exists"]
    assert solved(*bare, r"\boxed{3}") == [*bare, "3"]
    with pytest.warns(DataWarning, match="skipped 1"):
        assert solved(*bare, "We add the two sides, and so we see that it is 5") == bare
    with pytest.warns(DataWarning, match="skipped 1"):
        assert solved(r"So \boxed{3}.", r"So \boxed{4}.", "x = 5 - y") == ["3", "4"]
    with pytest.raises(DataError, match="no row has both"):
        solved("Add them to get 5.", "Obvious.")


@pytest.mark.parametrize(
    ("closing", "reference", "too_little"),
    [
        (r"$x=\boxed{2}$ or $x=\boxed{3}$.", "x = 2, x = 3", "3"),
        (r"$x=\boxed{2}$ and $y=\boxed{3}$.", "x = 2, y = 3", "3"),
        (r"$x=\boxed{3}$ and $y=\boxed{3}$.", "x = 3, y = 3", "3"),
        (r"$a=\boxed{1}$, $b=\boxed{2}$, and $c=\boxed{3}$.", "a = 1, b = 2, c = 3", "2, 3"),
        (r"the least is $\boxed{2}$ and the greatest is $\boxed{3}$.", "2, 3", "3"),
        (r"$\boxed{2}$ or $\boxed{3}$.", "2, 3", "3"),
        (r"$\boxed{\frac{1}{3}} \approx \boxed{0.33}$.", r"\frac{1}{3}", "0.3"),
        (r"it is $\boxed{3}$, and the answer is $\boxed{3}$.", "3", "2"),
    ],
)
def test_the_boxes_of_a_closing_statement_are_one_answer(read, closing, reference, too_little):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r".*only '\\\\frac")
        assert read({"problem": "x", "solution": (solution := f"We factor. Then {closing}")}) == [("x", reference)]
    assert [grade(reference=reference, answer=each).reward for each in (solution, too_little)] == [1, 0]


@given(
    st.lists(st.integers(-99, 99), min_size=2, max_size=4, unique=True),
    st.sampled_from(["xxxx", "xyzw"]),
    st.sampled_from([" and ", ", ", ", and ", ",\n"]),
)
def test_a_solution_earns_its_own_reference_and_its_last_box_does_not(values, names, joint):
    solution = "Hence " + joint.join(rf"${name}=\boxed{{{each}}}$" for name, each in zip(names, values, strict=False))
    reference = solution_answer(solution)
    assert [grade(reference=reference, answer=each).reward for each in (solution, str(values[-1]))] == [1, 0]


@pytest.mark.parametrize("joint", [" = ", "$, or equivalently $", "$, that is, $", "$, i.e. $", "$, so it is $"])
def test_a_box_that_is_restated_counts_once(joint):
    assert solution_answer(rf"It is $\boxed{{1/2}}{joint}\boxed{{0.5}}$.") == "0.5"


PRIME = {"question": "Prime?"}
LETTERED = "Prime?\n\n(A) 4\n(B) 7\n(C) 9"


def across(*names):
    return dict(zip(names, "479", strict=True))


def chat(*turns):
    return [{"role": role, "content": text} for role, text in (*turns, ("user", "Find f(2)."))]


@pytest.mark.parametrize(
    ("row", "problem", "reference"),
    [
        (across(*"abc") | {"answer": "b"}, LETTERED, "B"),
        (across("opa", "opb", "opc") | {"answer": "B"}, LETTERED, "B"),
        ({"candidates": list("479"), "answer": "B"}, LETTERED, "B"),
        ({"choices": list("479"), "answer": "b"}, LETTERED, "B"),
        ({"choices": list("479"), "answer": "(b)"}, LETTERED, "B"),
        ({"choices": ["(A) 4", "(B) 7", "(C) 9"], "answer": "b"}, LETTERED, "B"),
        ({"choices": ["a) 4", "b) 7"], "answer": "b"}, "Prime?\n\na) 4\nb) 7", "b"),
        ({"options": "a ) 4 , b ) 7", "answer": "b"}, "Prime?\n\na ) 4 , b ) 7", "b"),
        ({"choices": ["$b$", "$a$"], "answer": "b"}, "Prime?\n\n- $b$\n- $a$", "b"),
    ],
)
def test_a_letter_names_an_option_that_is_shown(read, row, problem, reference):
    assert read(PRIME | row) == [(problem, reference)]


@pytest.mark.parametrize(
    ("rows", "warning", "keywords"),
    [
        ([PRIME | across(*"abc") | {"answer": "7"}], r"\['a', 'b', 'c'\] may hold", {"problem_column": "question"}),
        ([PRIME | {"candidates": ["4", "7"], "answer": "7"}], "'candidates'.* may", {"problem_column": "question"}),
        (
            [PRIME | {"picks": ["4", "7"], "answer": "B", "value": "7"}],
            "'answer' .* letter",
            {"answer_column": "value"},
        ),
        (
            [PRIME | {"solution": "It is seven, as we see.", "label": each} for each in (0, 1)],
            "'label' is taken for the answers",
            {"answer_column": "label"},
        ),
        ([PRIME | {"response": r"\boxed{7}", "correct": True}], "'correct' is taken", {"answer_column": "correct"}),
        ([PRIME | {"solution": r"\boxed{4}", "label": 0}], "'label' seems to mark", {"answer_column": "solution"}),
        (
            [PRIME | {"solution": "One is $\\boxed{2}$.\n\nThe other is $\\boxed{3}$.", "all": "2, 3"}],
            "'solution' .* boxes another value",
            {"answer_column": "all"},
        ),
        *(
            ([{"messages": each, "answer": "7"} for each in chats], "'messages' may", {"problem_column": "messages"})
            for chats in (
                [chat(("system", "f doubles.")), chat(("system", "f triples."))],
                [chat(), chat(("system", "f triples."))],
                [chat(("system", "Let f(x) = 3x + 1."))],
                [chat(("user", "f doubles. Find f(1)."), ("assistant", "2"))],
                [chat(("system", "Be brief."))] * 9000 + [chat(("system", "f triples."))],
            )
        ),
        *(
            (
                [{"question": "Find f(2).", name: each, "answer": "7"} for each in texts],
                f"{name!r} may hold givens",
                {"problem_column": "question"},
            )
            for name in ("prompt", "query", "system")
            for texts in (["Let f(x) = 3x + 1."], ["f doubles. Find f(2).", "f triples. Find f(2)."])
        ),
    ],
)
def test_a_doubt_names_its_column_and_the_keyword_that_settles_it(read, rows, warning, keywords):
    with pytest.warns(DataWarning, match=f"{warning}.*{next(iter(keywords))}="):
        assert len(read(*rows)) == len(rows)
    assert len(read(*rows, **keywords)) == len(rows)


def test_what_every_row_is_told_alike_is_no_given(read):
    problems = ["Add 1 and 2.", "Solve\nx = 3."]
    for told in (
        lambda problem: {"question": problem, "prompt": f"Be brief. {problem} Box it."},
        lambda problem: {"question": problem, "messages": [{"role": "user", "content": problem}]},
        lambda problem: {"prompt": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": problem}]},
    ):
        assert read(*(told(each) | {"answer": "3"} for each in problems)) == [(each, "3") for each in problems]


@pytest.mark.parametrize(
    ("problem", "answer", "is_lacking"),
    [
        ("A number is prime. Which?", "A", True),
        ("Which is a prime?", "a", True),
        ("Which is prime?", r"\textbf{(C)}", True),
        ("Prime? (A) 4 (B) 7", "C", True),
        ("Prime? (A) 4 (B) 7", "b", True),
        (r"Prime? $\textbf{(A)}\ 4\qquad\textbf{(B)}\ 7$", "B", False),
        ("Which corner of ABC is right?", "C", False),
        ("A and B race. Who wins?", "A", False),
        ("Simplify $2a - a$.", "a", False),
        ("Find the limit.", "e", False),
    ],
)
def test_a_letter_that_the_problem_does_not_show_is_told(read, problem, answer, is_lacking):
    with pytest.warns(DataWarning, match="no such option") if is_lacking else nullcontext():
        assert read({"problem": problem, "answer": answer}) == [(problem, answer)]


@pytest.mark.parametrize("placeholder", ["proof", "notfound", "Not found.", r"\text{Proof}", r"So \boxed{QED}"])
def test_a_row_whose_answer_says_that_there_is_none_is_kept_and_told(read, placeholder):
    with pytest.warns(DataWarning, match="'answer' .* looks like a missing value"):
        assert len(read({"problem": "x", "answer": placeholder}, {"problem": "y", "answer": "1"})) == 2


@pytest.mark.parametrize("answer", ["None", "N/A", "?"])
def test_an_answer_that_may_be_missing_is_kept_and_told(read, answer):
    with pytest.warns(DataWarning, match="looks like a missing value"):
        assert read({"problem": "x", "answer": answer}) == [("x", answer)]
    assert read({"problem": "x", "answer": rf"\text{{{answer}}}"})


TABLE = {"problem": ["x", "y"], "answer": ["1", "2"], "level": [3, 4]}
ROWS = pa.table(TABLE).to_pylist()


@pytest.mark.parametrize(
    "whole",
    [
        TABLE,
        {name: dict(zip("07", cells, strict=True)) for name, cells in TABLE.items()},
        {"note": "x"}
        | {name: dict(zip("07", cells, strict=True)) for name, cells in TABLE.items()}
        | {"tag": {"7": 1}},
        dict(zip("07", ROWS, strict=True)),
        {"columns": list(TABLE), "index": [0, 7], "data": [list(row.values()) for row in ROWS]},
        {"schema": {"fields": [{"name": "problem"}], "primaryKey": ["index"]}, "data": ROWS},
        {"label": "week 3", "rows": ROWS},
    ],
    ids=["lists", "columns", "ragged", "index", "split", "table", "wrapped"],
)
def test_json_by_column_or_by_key(tmp_path, whole):
    (tmp_path / "a.json").write_text(json.dumps(whole))
    tasks = open_tasks(tmp_path / "a.json")
    assert [(task.id, task.problem, task.reference, task.metadata["level"]) for task in tasks] == [
        ("1", "x", "1", 3),
        ("2", "y", "2", 4),
    ]


@pytest.mark.parametrize("form", [json.dumps, lambda rows: "\n".join(map(json.dumps, rows))], ids=["array", "lines"])
def test_rows_that_are_chats_with_the_reference_in_the_reply(tmp_path, form):
    rows = [[{"from": "human", "value": "x"}, {"from": "assistant", "ground_truth": {"value": each}}] for each in "12"]
    (tmp_path / "a.json").write_text(form(rows))
    assert [(task.problem, task.reference) for task in open_tasks(tmp_path / "a.json")] == [("x", "1"), ("x", "2")]


def test_columns_of_unequal_length_are_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(TABLE | {"answer": ["1"]}))
    with pytest.raises(DataError, match="columns differ in length"):
        open_tasks(tmp_path / "a.json")
