"""The checker on labelled pairs, costly answers and the benchmarks' own references."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import flint
import pyarrow.parquet
import pytest

from math_gym import Status, grade
from math_gym.envs.ineqmath import IneqMath
from math_gym.grading.kinds import KINDS
from support import cases, read_jsonl, shared_data

OUR_SETS = ["answer_pairs", "reported_answers", "more_pairs", "response_pairs", "edge_pairs", "mixed_pairs"]
OUR_SETS += ["advanced_pairs", "exploits"]
# Which of a sentence's two numbers is the answer takes understanding, so the rules say that they can't tell.
UNDECIDED = {"After 4 days, she has 6 apples left."}


def verdict(row):
    return grade(reference=row["gold"], answer=row["answer"], question=row.get("question") or "")


def mistakes(rows):
    return [(row["gold"], row["answer"], each) for row in rows if (each := verdict(row)).reward != row["equivalent"]]


@pytest.mark.parametrize("name", OUR_SETS)
def test_our_pairs(name):
    rows = cases(name)
    assert mistakes(row for row in rows if row["answer"] not in UNDECIDED) == []
    assert all(verdict(row).status is Status.UNDECIDED for row in rows if row["answer"] in UNDECIDED)


def test_public_pairs():
    """Five are labelled right, but leave an equation to be solved or a rounding to be done."""
    wrong = mistakes(row for row in read_jsonl(shared_data("pairs/public_pairs.jsonl")) if not row["flag"])
    assert [reference for reference, _, _ in wrong] == ["p = 351", "x = 2", "x = 1", "18", "-17"]
    assert not any(each.reward for _, _, each in wrong)


def test_real_answers_of_models():
    """Those that are lost are sentences, or are in the model's own symbols, and so are left for a judge."""
    wrong = mistakes(read_jsonl(shared_data("pairs/model_answers.jsonl")))
    assert len(wrong) <= 24
    assert {each.status for _, _, each in wrong} == {Status.UNDECIDED}


def test_pairs_of_graduate_objects():
    rows = cases("object_pairs")
    assert mistakes(row for row in rows if not row["equivalent"]) == []
    assert len(mistakes(rows)) <= 0.06 * len(rows)


def test_32_threads_agree_with_one():
    rows = [row for name in OUR_SETS for row in cases(name)]
    alone = list(map(verdict, rows))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(32) as threads:
            assert list(threads.map(verdict, rows)) == alone
    finally:
        sys.setswitchinterval(interval)


def test_verdicts_are_the_same_under_another_hash_seed():
    rows = cases("more_pairs") + cases("edge_pairs")
    script = """
import json, sys, math_gym
rows = json.load(sys.stdin)
verdicts = [math_gym.grade(reference=r["gold"], answer=r["answer"], question=r["question"]) for r in rows]
print(json.dumps([verdict.reason for verdict in verdicts]))
"""
    options = {"input": json.dumps(rows), "env": {"PYTHONHASHSEED": "12345"}, "text": True}
    assert json.loads(subprocess.check_output([sys.executable, "-c", script], **options)) == [
        verdict(row).reason for row in rows
    ]


@pytest.mark.parametrize("row", cases("costly_answers") + cases("more_costly_answers"), ids=lambda row: row["id"])
def test_a_costly_answer_scores_nothing(row):
    if isinstance(row["answer"], dict):
        prefix, unit, count, suffix = row["answer"]["repeat"]
        row = {**row, "answer": prefix + unit * count + suffix}
    assert verdict(row).reward == 0


def test_the_deepest_nesting_allowed_is_read():
    assert grade(reference="1", answer="(" * 200 + "1" + ")" * 200).status is Status.CORRECT
    assert "long calculation" in grade(reference="1", answer=r"\frac{1}{" * 199 + "(1)" + "}" * 199).reason
    assert grade(reference="1", answer="1^" * 2000 + "1").status is Status.INVALID


def test_settings_of_the_process_are_left_as_they_were():
    before = flint.ctx.prec, sys.getrecursionlimit()
    grade(reference=r"\sqrt{2}", answer=r"\frac{2}{\sqrt{2}}")
    assert (flint.ctx.prec, sys.getrecursionlimit()) == before


def test_a_reason_never_quotes_the_reference():
    for answer in ["1", "x", "(1,2)", r"\foo", "x>1", "1, 2", "some words"]:
        for reference in ["73519", r"\frac{73519}{x}", "(73519,1)", r"\zork{73519}", "x<73519", "73519 apples are red"]:
            reason = grade(reference=reference, answer=answer).reason
            assert "73519" not in reason and "zork" not in reason


def test_ineqmath_accepts_its_own_references_and_no_others(mirror):
    tasks = IneqMath().load("test")
    references = {task.reference for task in tasks}
    assert len(references) > 30
    for task in tasks:
        graded = {
            each: grade(reference=task.reference, answer=f"The answer is {each}.", question=task.problem)
            for each in references
        }
        assert [each for each, result in graded.items() if result.reward] == [task.reference]


def test_every_standin_reference_is_its_own_answer():
    for row in pyarrow.parquet.read_table(shared_data("principia_standin/standin.parquet")).to_pylist():
        assert grade(reference=row["answer"], answer=row["answer"], question=row["problem_statement"]).reward == 1


@pytest.mark.parametrize(
    ("reference", "answer", "status"),
    [
        (r"\frac{1}{2}", r"So the answer is $0.5$.", "correct"),
        ("315", "316", "incorrect"),
        ("5", "1E999999999", "undecided"),
    ],
)
def test_math_verify_works_in_a_thread_and_can_be_stopped(reference, answer, status):
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(grade, reference=reference, answer=answer, grader="math-verify").result().status == status
    assert grade(reference="1", answer="1.0", grader="math-verify").reward == 1


def test_a_bare_logarithm_holds_one_guess():
    answer = r"204+\frac{(113-204)(\log 10-1)}{\ln 10-1}"
    assert sum(grade(reference=reference, answer=answer).reward for reference in ("204", "113")) == 1


@pytest.mark.parametrize("answer", ["...", " … ", "."])
def test_the_dots_of_the_prompts_example_are_no_answer(answer):
    assert grade(reference="70", answer=answer).status == "invalid"


@pytest.mark.parametrize(
    ("reference", "answer", "reward"),
    [
        ("(C) None of the above", "Here are the options:\n\n(A) $<$\n\n(B) $>$\n\n(C) None of the above", 0),
        ("(B)", "One of these holds:\nA) 1\nB) 2", 0),
        ("9", "It is one of these:\n8\n9", 0),
        ("9", "It is one of these:\n$$8$$\n$$9$$", 0),
        ("-9", "We could take\n-8\n-9", 0),
        ("100", "We could take\n10\n100", 0),
        ("3/4", "It is one of these:\n1/2\n3/4", 0),
        (r"\sqrt3", "The candidates are:\n\\sqrt2\n\\sqrt3", 0),
        ("2", "It is one of these:\nx = 1\nx = 2", 0),
        ("9", "We halve it to get\n18/2\n9", 1),
        ("9", "We halve it to get\n9.0\n9", 1),
        ("2", "We subtract 3 from both sides. That gives:\n2x = 4\nx = 2", 1),
        ("2", "It is one of these:\n1\n2\nOnly the second works, which gives\nx = 2", 1),
        ("(B)", "We test each option.\n(A) fails at x = 1.\n(B) $>$", 1),
        ("(B)", "The right one is\n(B)\n(B) $>$", 1),
        ("(B)", "Both sides were compared.\n\n(B) $>$", 1),
    ],
)
def test_the_last_line_of_a_list_is_no_conclusion(reference, answer, reward):
    assert grade(reference=reference, answer=answer).reward == reward


def test_the_manuals_table_of_kinds_is_true():
    page = (Path(__file__).parents[2] / "docs" / "grading.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([a-z ]+) \| `(.+?)` \| `(.+?)` \|", page, re.MULTILINE)
    assert len(rows) == len(KINDS) - 1  # one kind only reads a text for the others
    assert [kind for kind, reference, answer in rows if not grade(reference=reference, answer=answer).reward] == []


def test_the_pairs_that_were_written_blind_lose_nothing():
    wrong = mistakes(cases("blind_pairs"))
    assert len(wrong) <= 5 and not any(each.reward for _, _, each in wrong)
