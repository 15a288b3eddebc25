"""Responses made elsewhere, graded into a run folder."""

import csv
import json
import random
import tracemalloc

import gymnasium as gym
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from math_gym import MathGymError, evaluate, read_scores
from math_gym.cli import _score, app
from math_gym.episode.registry import STANDARD
from math_gym.run import records
from math_gym.run._comparison import compare
from math_gym.run.scoring import DIFFERENCES_FILE, Effort, _grading
from support import read_jsonl

TASKS = [
    {"id": 10, "problem": "What is $1 + 1$?", "answer": "2"},
    {"id": 11, "problem": "Halve 1.\nGive a fraction.", "answer": "1/2"},
    {"id": 12, "problem": "Compute 2+3", "answer": "5"},
    {"id": 13, "problem": "What is $1 + 1$? Then double it.", "answer": "4"},
    {"id": 14, "problem": "See the figure.", "answer": "6"},
    {"id": 15, "problem": "See the figure.", "answer": "7"},
]
RIGHT, WRONG = r"So \boxed{2}.", r"So \boxed{3}."


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


class Scorer:
    def __init__(self, folder):
        self.folder, self.out, self.data = folder, folder / "out", write(folder / "tasks.jsonl", TASKS)

    def __call__(self, rows, *options):
        path = write(self.folder / "responses.jsonl", rows) if isinstance(rows, list) else rows
        self.said = command("score", path, "--data", self.data, "--out", self.out, "--compare", "0", *options)
        return read_jsonl(self.out / "episodes.jsonl")


@pytest.fixture
def score(tmp_path):
    return Scorer(tmp_path)


def column(episodes, name):
    return [each[name] for each in episodes]


PIECES = [
    *(RIGHT, WRONG, r"\boxed{0.5}", r"\boxed{}", r"\boxed{2", "<think>", "</think>", "Answer: 2\n", "2", "\n", "or"),
    *('<tool_call>{"name": "answer", "arguments": {"answer": "2"}}</tool_call>', "<tool_call>{", "```python\n2\n```"),
]


@pytest.mark.parametrize(
    "keywords",
    [
        {"prompt": "boxed"},
        {"prompt": "tools"},
        {"prompt": "{problem} Answer:"},
        {"prompt": "boxed", "opens_reasoning": True},
    ],
)
def test_a_response_earns_what_it_would_in_a_run(score, keywords):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(PIECES, k=rng.randint(0, 4))) for _ in range(80)]
    messages = [{"content": text} | ({"reasoning": WRONG} if rng.random() < 0.2 else {}) for text in texts]
    messages += [{"content": "x" * 2**22 + RIGHT}] * (keywords == {"prompt": "boxed"})
    options = ["--prompt", keywords["prompt"], *["--opens-reasoning"] * ("opens_reasoning" in keywords)]
    scored = score([{"task_id": task, "responses": messages} for task in (10, 11)], *options)
    played, replies = [], iter(messages * 2)

    async def policy(*_):
        return next(replies)

    sizes = {"limit": 2, "samples": len(messages), "concurrency": 1}
    evaluate("Custom", policy, data=score.data, on_episode=played.append, **sizes, **keywords)
    assert {"correct", "incorrect", "unanswered", "invalid"} <= set(column(scored, "status"))
    for name in ("task_id", "sample", "reward", "status", "reason", "answer", "reference", "problem_hash"):
        assert column(scored, name) == [getattr(each, name) for each in played]


def test_endings_and_missing_responses_are_told_apart(score):
    cases = [
        ({"response": RIGHT, "finish_reason": "stop"}, "correct", False),
        ({"response": RIGHT, "finish_reason": None}, "correct", False),
        ({"response": RIGHT, "finish_reason": "length"}, "unanswered", True),
        ({"response": None, "finish_reason": "LENGTH "}, "unanswered", True),
        ({"response": RIGHT, "finish_reason": "abort"}, "ungraded", False),
        ({"response": ""}, "unanswered", False),
        ({"response": None, "reasoning": RIGHT}, "unanswered", False),
        ({"response": None}, "ungraded", False),
        ({"responses": []}, "ungraded", False),
        ({}, "ungraded", False),
    ]
    episodes = score([{"task_id": 10} | row for row, _, _ in cases])
    assert [(each["status"], each["cut_off"]) for each in episodes] == [case[1:] for case in cases]
    assert "could be from 0.200 to 0.600" in score.said and "no response: 5 of 6" in score.said
    assert "first ungraded response is in line 5 of responses.jsonl. The finish reason 'abort'" in score.said


def test_a_column_may_first_appear_far_into_a_file(score):
    late = {"task_id": 10, "responses": [RIGHT], "finish_reason": "length", "usage": {"completion_tokens": "12.0"}}
    *_, last = score([{"task_id": 10, "response": RIGHT}] * 40 + [late])
    assert (last["cut_off"], last["completion_tokens"], last["messages"][1]["content"]) == (True, 12, RIGHT)
    assert column(score([{"task_id": 10}] * 40 + [late]), "status")[-2:] == ["ungraded", "unanswered"]


@pytest.mark.parametrize(
    "response",
    [
        {"role": "assistant", "content": RIGHT},
        [{"role": "assistant", "content": RIGHT}],
        [{"role": "user", "content": WRONG}, {"role": "assistant", "content": RIGHT}],
        [{"type": "text", "text": "First,"}, {"type": "text", "text": RIGHT}],
        {"text": RIGHT, "finish_reason": "stop"},
        {"choices": [{"message": {"content": RIGHT}, "finish_reason": "stop"}], "usage": {"completion_tokens": 4}},
        {"content": None, "tool_calls": [{"function": {"name": "answer", "arguments": '{"answer": "2"}'}}]},
        RIGHT + "\ud800",
    ],
    ids=ascii,
)
def test_a_response_may_be_a_message_or_a_conversation(score, response):
    assert column(score([{"task_id": "10", "response": response}]), "status") == ["correct"]


@pytest.mark.parametrize("name", ["r.jsonl", "r.json", "r.csv", "r.parquet"])
def test_every_format_gives_the_same_episodes(score, name):
    row = {"task_id": 11.0, "responses": [r"\boxed{\frac12}", "é\n" + RIGHT], "finish_reason": ["stop", "length"]}
    row |= {"prompt_tokens": 9, "completion_tokens": [3, 4]}
    path = score.folder / name
    if name == "r.csv":  # as pandas writes it
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row, row.values()])
    elif name == "r.parquet":
        pq.write_table(pa.Table.from_pylist([row]), path)
    else:
        path.write_text(json.dumps({"results": [row]} if name == "r.json" else row))
    episodes = score(path)
    names = ("task_id", "sample", "status", "finish_reason", "prompt_tokens", "completion_tokens")
    assert [tuple(each[name] for name in names) for each in episodes] == [
        ("11", 0, "correct", "stop", 9, 3),
        ("11", 1, "unanswered", "length", 9, 4),
    ]
    assert [each["messages"][1]["content"] for each in episodes] == row["responses"]


def test_a_problem_is_found_under_other_whitespace_and_inside_a_prompt(score):
    prompts = {
        " What  is $1+1$ ?\r\n": "10",
        "Halve 1. Give a fraction.": "11",
        "What is $1 + 1$?\nPlease reason step by step, and put your final answer within \\boxed{}.": "10",
        "<|im_start|>user\nCompute 2+3<|im_end|>\n<|im_start|>assistant\n": "12",
        "[INST] Compute 2+3 [/INST]": "12",
        "Question: Compute 2+3\nAnswer:": "12",
        "Solve this. What is $1 + 1$? Then double it. Box the result.": "13",
        "Solve the problem What is $1 + 1$? and box the result.": "10",
    }
    rows = [{"problem": prompt, "response": RIGHT} for prompt in prompts]
    rows.append({"problem": [{"role": "system", "content": "Hi."}, {"role": "user", "content": "Compute 2+3"}]})
    assert column(score(rows), "task_id") == [*prompts.values(), "12"]
    wrapped = [{"problem": f"Q: {task['problem']}", "response": RIGHT} for task in TASKS[:3]]
    assert score(wrapped) and "rarest" not in score.said
    assert score([*wrapped, {"problem": "Q: Compute 2+3\nAdd 1."}]) and "rarest is 'Q: {problem} Add 1.'" in score.said


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ({"task_id": 9}, "line 2 of responses.jsonl has the id '9', .* look like '10'"),
        ({"problem": "Compute 2+35"}, "has a problem that split 'test' lacks"),
        ({"problem": "Compute 2+3 + 4"}, "has a problem that split 'test' lacks"),
        ({"problem": "Compute 2+3 squared"}, "has a problem that split 'test' lacks"),
        ({"problem": "Compute 2+3.5"}, "has a problem that split 'test' lacks"),
        ({"problem": "See the figure."}, "any of the tasks '14', '15'"),
        ({"problem": "Compute 2+3\nWhat is $1 + 1$?"}, "any of the tasks '12', '10'"),
        ({"task_id": 11, "problem": "Compute 2+3"}, "the id '11', but the problem of task '12'"),
        ({}, "neither an id nor a problem"),
        ({"task_id": [10, 11]}, "in line 2, its id holds several values"),
        ({"task_id": 10, "responses": [RIGHT]}, "keep one"),
        ({"task_id": 10, "finish_reason": ["stop", "stop"]}, "2 values for 1 responses"),
        ({"task_id": 10, "response": {"answer": RIGHT}}, "no 'content' or 'text'"),
        ({"task_id": 10, "response": {"content": "", "tool_calls": [3]}}, "not a list of calls"),
        ({"task_id": 10, "response": {"content": "", "usage": 3}}, "usage is not an object"),
    ],
)
def test_a_doubtful_row_is_refused_and_the_folder_is_left_as_it_was(score, row, complaint):
    score([{"task_id": 10, "response": WRONG}])
    before = {path: path.read_bytes() for path in score.out.iterdir()}
    with pytest.raises(MathGymError, match=complaint):
        score([{"task_id": 10, "response": RIGHT}, {"response": RIGHT} | row])
    assert before == {path: path.read_bytes() for path in score.out.iterdir()}


def test_an_id_decides_between_equal_problems_and_for_a_reworded_one(score):
    rows = [
        {"task_id": 15, "problem": "See the figure.", "response": RIGHT},
        {"task_id": 10, "problem": "Add one to one.", "response": RIGHT},
        {"task_id": 99, "problem": "Compute 2+3", "response": RIGHT},
    ]
    assert column(score(rows), "task_id") == ["15", "10", "12"] and "not worded as that task's: 1" in score.said
    assert column(score([*rows, {"task_id": 0}], "--skip-unknown"), "task_id") == ["15", "12"]
    assert "name no task here: 2" in score.said
    with pytest.raises(MathGymError, match="No row answers"):
        score([{"task_id": 0, "response": RIGHT}], "--skip-unknown")


def test_other_columns_can_be_named(score):
    rows = [{"row_idx": 10, "q": "Compute 2+3", "text": RIGHT}]
    with pytest.raises(MathGymError, match="--response-column"):
        score(rows)
    with pytest.raises(MathGymError, match="--task-column"):
        score(rows, "--response-column", "text")
    for name, task_id in (("row_idx", "10"), ("q", "12")):
        assert column(score(rows, "--response-column", "text", "--task-column", name), "task_id") == [task_id]


def test_bad_arguments_are_explained(score):
    path = write(score.folder / "r.jsonl", [{"task_id": 10, "response": RIGHT}])
    for arguments, complaint in [
        ([path], "--env NAME"),
        ([path, path, "--data", score.data], "named twice"),
        ([path, "--data", score.data, "--compare", "some"], "a number of responses or 'all'"),
        ([score.folder / "absent.jsonl", "--data", score.data], "Cannot read .*absent"),
    ]:
        with pytest.raises(MathGymError, match=complaint):
            command("score", *arguments)


def test_a_second_command_replaces_its_own_rows_and_keeps_the_others(score):
    rows = [{"task_id": 10, "responses": [RIGHT, WRONG]}]
    assert score(rows) == score(rows) and "replace the 2 responses" in score.said
    assert column(score(rows, "--opens-reasoning"), "status") == ["unanswered"] * 2
    assert "Most responses mark no answer" in score.said
    with pytest.raises(MathGymError, match="opens_reasoning was True"):
        score(rows, "--policy", "other")
    score(rows)
    assert column(score(rows, "--policy", "other"), "policy") == ["responses"] * 2 + ["other"] * 2
    assert records.read_description(score.out)["planned"] == 4
    assert "Verdicts changed: 0." in command("regrade", score.out)
    write(score.data, TASKS[:3])
    with pytest.raises(MathGymError, match="the data of"):
        score(rows)


def test_a_played_run_is_never_replaced_and_can_be_compared(score):
    rows = [{"task_id": 10, "response": WRONG}]
    played = evaluate("Custom", "reference", data=score.data, out=score.folder / "played")
    with pytest.raises(MathGymError, match="holds a run that was played"):
        score(rows, "--out", score.folder / "played", "--policy", "reference")
    score(rows)
    with pytest.raises(MathGymError, match="`math-gym score` graded"):
        evaluate("Custom", "reference", data=score.data, out=score.out)
    assert compare([played], read_scores(score.out))[0].differing == (("10", 1, 0),)


def test_idx_is_an_id_and_foreign_ids_get_advice_that_helps(score):
    assert column(score([{"idx": 12, "response": RIGHT}]), "task_id") == ["12"]
    with pytest.raises(MathGymError, match=r"add each problem's text as 'problem'\.$"):
        score([{"id": 0, "response": RIGHT}])
    with pytest.raises(MathGymError, match="--skip-unknown leaves"):
        score([{"id": 10, "response": RIGHT}, {"id": 0, "response": RIGHT}])


def test_differences_on_an_answer_are_printed_before_those_on_a_cut_off(score):
    cut_off = {"task_id": 10, "response": RIGHT, "finish_reason": "length"}
    score([*[cut_off] * 3, {"task_id": 10, "response": r"\boxed{\text{two}}"}], "--compare", "all")
    assert [line.split()[1] for line in score.said.splitlines() if line.startswith("  line")] == ["4", "1", "2"]


def test_rows_on_which_math_verify_differs_are_counted_and_written(score, monkeypatch):
    unfinished, hidden = {"response": RIGHT, "finish_reason": "length"}, {"response": "Two, that is 2"}
    cases = [{"response": RIGHT}, {"response": WRONG}, {"response": None}, unfinished, hidden]
    rows = [{"task_id": 10} | case for case in [*cases, {"response": r"\boxed{\text{two}}"}]]
    score(rows, "--compare", "all")
    score(rows, "--compare", "5")
    assert "differ on 3 of all 5 responses. It alone accepts 2, and it alone rejects 1" in score.said
    found = read_jsonl(score.out / DIFFERENCES_FILE)
    assert [(each["where"], each["status"], each["math_verify_status"]) for each in found] == [
        ("line 4 of responses.jsonl", "unanswered", "correct"),
        ("line 5 of responses.jsonl", "unanswered", "correct"),
        ("line 6 of responses.jsonl", "correct", "incorrect"),
    ]
    monkeypatch.setattr(_score, "_EFFORT", Effort(whole=300, sample=40))
    path = write(score.folder / "many.jsonl", [rows[0]] * 200 + [rows[3]] * 200)
    score.said = command("score", path, "--data", score.data, "--out", score.out, "--policy", "other")
    sampled = read_jsonl(score.out / DIFFERENCES_FILE)
    assert sampled[:3] == found and 10 < len(sampled[3:]) < 30
    assert f"{len(sampled[3:])} of 40 responses drawn at random from 400" in score.said


def test_memory_does_not_grow_with_the_file(score, monkeypatch):
    monkeypatch.setattr(_grading, "_REMEMBERED", 64)

    def peak(count):
        rows = ({"task_id": 10, "response": rf"\boxed{{{number:0300}}}"} for number in range(count))
        path = write(score.folder / "many.jsonl", rows)
        tracemalloc.start()
        try:
            command("score", path, "--data", score.data, "--compare", "0")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    score([{"task_id": 10, "responses": [RIGHT, WRONG]}])
    assert peak(1600) < peak(800) + 150_000


def test_generated_tasks_are_found_by_id(tmp_path):
    with gym.make("math_gym/AIME2025-v0", split="generated", family="floor_sums", level=1) as env:
        env.reset(seed=0)
        task = env.unwrapped.task
    path = write(tmp_path / "r.jsonl", [{"task_id": task.id, "response": rf"\boxed{{{task.reference}}}"}])
    assert "1 of 1" in command("score", path, "--env", "aime2025", "--split", "generated", "--compare", "0")


@pytest.mark.usefixtures("mirror")
def test_six_commands_lead_to_the_table_of_six_sets_and_a_report(tmp_path):
    rows, wanted = [], {}
    for number, name in enumerate(STANDARD):
        with gym.make(f"math_gym/{name}-v0", prompt="boxed") as env:
            wanted[name] = [task.id for task in env.unwrapped.tasks[:10]]
            for index in range(10):
                prompt, _ = env.reset(options={"index": index})
                answer = env.unwrapped.task.reference if index <= number else "-98765"
                rows.append({"prompt": prompt, "response": rf"\boxed{{{answer}}}"})
    path, out = write(tmp_path / "all.jsonl", rows), tmp_path / "out"
    said = [
        command("score", path, "--env", name, "--skip-unknown", "--out", out, "--compare", "0") for name in STANDARD
    ]
    assert ["mean of six" in each for each in said] == [False] * 5 + [True]
    assert {each.name: list(each.task_means) for each in read_scores(out)} == wanted
    for text in (said[-1], command("report", out)):
        assert any("mean of six" in line and "0.350" in line for line in text.splitlines())
    assert (out / "report.html").exists()
