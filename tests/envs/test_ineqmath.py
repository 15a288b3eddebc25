import json
from collections import Counter

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import DataError, Task, tool_call
from math_gym.envs.ineqmath import IneqMath
from math_gym.envs.ineqmath._benchmark import _OPTIONS
from math_gym.episode.resources import Resources
from support import read_jsonl, shared_data

pytestmark = pytest.mark.filterwarnings("error::math_gym.data.DataWarning")
DEV = "AI4Math/IneqMath/json/dev.json"
OPTIONS = dict(zip("ABCDEF", _OPTIONS, strict=True))
SUBMIT = tool_call("submit_answer")
SYMBOLS = {
    "A": [r"\leq", r"\le", r"\leqslant", "<=", "≤", "⩽", "less than or equal to"],
    "B": [r"\geq", r"\ge", r"\geqslant", ">=", "≥", "≧", "greater than or equal to"],
    "C": ["=", "==", "equal to"],
    "D": ["<", r"\lt", "＜", "less than"],
    "E": [">", r"\gt", "strictly greater than"],
    "F": ["None of the above", r"\text{none of the above}"],
}
letters = st.sampled_from(list(OPTIONS))
frames = st.sampled_from(
    ["%s", "%s.\n", "The answer is %s.", r"\boxed{%s}", r"As a > b, the answer is $\boxed{%s}$", "**Answer:** %s"]
)


def spellings(letter):
    symbol = st.sampled_from(SYMBOLS[letter])
    label = st.sampled_from([letter, f"({letter})", f"{letter})", f"({letter.lower()})", rf"\textbf{{({letter})}}"])
    return label | symbol | st.builds("{} ${}$".format, label, symbol)


@given(letters, frames, st.data())
def test_every_spelling_of_an_option_is_read(letter, frame, data):
    assert accepted(frame % data.draw(spellings(letter))) == {letter}


@given(st.lists(letters, min_size=2, max_size=2, unique=True), frames, st.sampled_from([" or ", ", "]), st.data())
def test_two_options_are_never_read_as_one(pair, frame, joint, data):
    assert not accepted(frame % joint.join(data.draw(spellings(letter)) for letter in pair))


def accepted(submission):
    return {letter for letter, option in OPTIONS.items() if status("relation", option, submission) == "correct"}


def status(kind, reference, submission):
    return IneqMath().grade(Task("t", "", reference, {"type": kind}), submission, Resources()).status


@pytest.mark.parametrize(
    ("submission", "expected"),
    [
        (r"(B) \geq, since a = b = c gives equality", "correct"),
        ("The answer is (B).\nIt follows from a^2 + b^2 > 0.", "correct"),
        (r"\boxed{\text{The answer is (B) } \geq}", "correct"),
        (r"So f(A) < 1 and we get \boxed{B}", "correct"),
        ("Option (A) fails at a = 1.\nThe answer is (B).", "correct"),
        (">", "incorrect"),
        (r"(B) $\leq$", "incorrect"),
        (r"(A) $\geq$", "incorrect"),
        (r"\boxed{A} \boxed{B}", "incorrect"),
        (r"\boxed{B} or (A)", "incorrect"),
        (r"\boxed{\geq} or \leq", "incorrect"),
        ("The answer is (A). No, the answer is (B).", "correct"),
        ("(B)\nOr perhaps (E), maybe.", "incorrect"),
        (" ".join(OPTIONS.values()), "incorrect"),
        ("not (B)", "incorrect"),
        (r"\not\geq", "incorrect"),
        ("≱", "incorrect"),
        ("Both", "incorrect"),
        ("B" + " " * 20_000, "invalid"),
    ],
    ids=lambda value: value[:40],
)
def test_a_relation_needs_exactly_the_right_option(submission, expected):
    assert status("relation", OPTIONS["B"], submission) == expected


@pytest.mark.parametrize(
    ("submission", "is_right"),
    [
        ("3/2", True),
        ("C = 1.5", True),
        (r"The answer is $C = \frac{3}{2}$.", True),
        ("Try a = b = 1, which gives 7.\n**Final answer:** C = 3/2", True),
        (r"So the answer is $\boxed{\dfrac{3}{2}}$.", True),
        ("Final answer:\n```\n'The answer is \\(C=3/2\\)'\n```", True),
        (r"\[ \boxed{\text{The answer is } C = \frac{3}{2}} \]", True),
        ("The answer is C = 3/2.\nEquality holds at a = b = 1.", True),
        ("The answer is C = 3/2.\nOr maybe it is 2.", False),
        ("C = 2/3", False),
        ("C = 1 or C = 3/2", False),
        (r"\boxed{1} \boxed{3/2}", False),
        (r"\boxed{3/2} \boxed{1}", False),
        ("The answer is 1. The answer is 3/2.", True),
        ("The answer is", False),
    ],
)
def test_a_bound_is_graded_by_equivalence(submission, is_right):
    assert (status("bound", r"C = \frac{3}{2}", submission) == "correct") is is_right


def test_the_dev_file_gives_clean_tasks(mirror):
    tasks = IneqMath().load("test")
    assert [task.id for task in tasks] == [str(number) for number in range(100)]
    assert [task.metadata for task in tasks] == [{"type": "bound"}] * 50 + [{"type": "relation"}] * 50
    assert tasks[42].reference == "C = 3"
    assert not any("$" in task.reference for task in tasks[:50])
    assert Counter(task.reference for task in tasks[50:]) == {OPTIONS[letter]: 10 for letter in "ABDEF"}


def test_recorded_responses_give_the_totals_that_their_source_reports(mirror):
    benchmark, resources, totals = IneqMath(), Resources(), Counter()
    tasks = benchmark.load("test")
    for row in read_jsonl(shared_data("replay/ineqmath.jsonl")):
        verdict = benchmark.grade(tasks.find(str(row["data_id"])), row["response"], resources)
        totals[row["run"], row["type"]] += verdict.reward
    runs = ["zero_shot", "few_shot", "solution_hints", "theorem_hints", "codex_exp1", "codex_exp2", "codex_exp3"]
    assert [totals[run, "bound"] for run in runs] == [30, 32, 23, 27, 32, 33, 31]
    assert [totals[run, "relation"] for run in runs] == [24, 23, 20, 18, 18, 20, 17]


def test_a_file_without_answers_is_refused(mirror, monkeypatch, tmp_path):
    (tmp_path / DEV).parent.mkdir(parents=True)
    (tmp_path / DEV).write_bytes((mirror / DEV).with_name("test.json").read_bytes())
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
    with pytest.raises(DataError, match="with an answer"):
        IneqMath().load("test")


def test_the_reference_earns_1_and_a_wrong_answer_0_through_the_workspace(mirror):
    benchmark, rows = IneqMath(), json.loads((mirror / DEV).read_bytes())
    with gym.make("math_gym/IneqMath-v0") as env:
        for row, task in zip(rows, env.unwrapped.tasks, strict=True):
            for answer, expected in ((task.reference, (1, "correct")), (benchmark.guess(task), (0, "incorrect"))):
                env.reset(options={"task_id": row["data_id"]})
                _, reward, terminated, _, info = env.step(benchmark.submit_action(answer))
                assert terminated
                assert (reward, info["status"]) == expected, (task.id, answer)


@pytest.fixture(scope="module")
def env():
    with gym.make("math_gym/IneqMath-v0", split="generated") as env:
        yield env


def test_an_episode_with_every_tool(env):
    prompt, _ = env.reset(seed=0)
    assert "`answer.txt` in the working directory" in prompt
    assert "/app" not in prompt
    env.step(tool_call("create_file", path="draft.txt", content="The answer is ?"))
    env.step(tool_call("str_replace", path="draft.txt", old_str="?", new_str=env.unwrapped.task.reference))
    env.step(tool_call("bash", command="mv draft.txt answer.txt"))
    assert env.unwrapped.task.reference in env.step(tool_call("view", path="/app/answer.txt"))[0]
    assert env.step(SUBMIT)[1:3] == (1, True)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("true", "could not be read"),
        ("echo > answer.txt", "empty"),
        ("mkdir answer.txt", "could not be read"),
        ("mkfifo answer.txt", "could not be read"),
        ("yes 1 | head -c 20001 > answer.txt", "20,000 characters"),
        ("yes 1 | head -c 500000 > answer.txt", "too long"),
    ],
)
def test_an_unusable_answer_file_is_invalid(env, command, reason):
    env.reset(seed=0)
    env.step(tool_call("bash", command=command))
    _, reward, terminated, _, info = env.step(SUBMIT)
    assert (reward, terminated, info["status"]) == (0, True, "invalid")
    assert reason in info["reason"]
