"""A response gets one verdict through every way in that accepts its marker."""

import asyncio
import json
import random

import gymnasium as gym
import pytest

import math_gym
from math_gym.actions import Marker, final_answer, last_boxed
from math_gym.wrappers import BoxedAnswer, ChatMessages
from math_gym.wrappers.trl import reward_function
from math_gym.wrappers.verl import compute_score
from support import cases, read_jsonl, shared_data

BROKEN_CALL = {"id": "1", "type": "function", "function": {"name": "answer", "arguments": "{"}}


class Ways:
    """Every way in to the tasks of one environment. Each method gives a status."""

    def __init__(self, name, **keywords):
        self.source = f"math_gym/{name}-v0"
        self.env = BoxedAnswer(gym.make(self.source, max_turns=1, **keywords))
        self.rewards = reward_function(name, **keywords)

    def statuses(self, task_id, response):
        """By the name of each way that accepts the response's marker."""
        self.env.reset(options={"task_id": task_id})
        self.task = self.env.unwrapped.task
        ways = {
            Marker.NONE: [self.grade, self.submitted],
            Marker.STATEMENT: [self.verl],
            Marker.BOX: [self.boxed, self.beside_a_broken_call, self.runner, self.trl, self.verl_export],
        }
        marker = final_answer(response).marker
        return {way.__name__: str(way(response)) for least in ways if marker >= least for way in ways[least]}

    def grade(self, response):
        return self.env.unwrapped.grade(response).status

    def submitted(self, response):
        return self.boxed(self.env.unwrapped.benchmark.submit_action(final_answer(response).text))

    def boxed(self, action, wrapper=lambda env: env):
        env = wrapper(self.env)
        env.reset(options={"task_id": self.task.id})
        return env.step(action)[4]["status"]

    def beside_a_broken_call(self, response):
        return self.boxed({"content": response, "tool_calls": [BROKEN_CALL]}, ChatMessages)

    def runner(self, response):
        async def policy(messages, tools):
            return {"role": "assistant", "content": response}

        return asyncio.run(math_gym.rollout(self.env, policy, options={"task_id": self.task.id})).status

    def trl(self, response):
        logged = {}
        completion = [{"role": "assistant", "content": response}]
        self.rewards(completions=[completion], task_id=[self.task.id], log_extra=logged.__setitem__)
        return logged["status"][0]

    def verl(self, response, source="other"):
        extra = {"question": self.task.problem, "task_id": self.task.id}
        return compute_score(source, response, self.task.reference, extra)["status"]

    def verl_export(self, response):
        return self.verl(response, self.source)


@pytest.fixture
def custom(tmp_path):
    """Makes the ways in to a task for each pair of a problem and a reference. Ids count from 0."""

    def make(pairs):
        rows = [{"id": str(at), "problem": problem, "answer": answer} for at, (problem, answer) in enumerate(pairs)]
        (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return Ways("Custom", data=str(tmp_path / "tasks.jsonl"))

    return make


@pytest.mark.parametrize("row", cases("responses"), ids=lambda row: row["id"])
def test_a_labelled_response_through_its_entry(row, custom):
    question = row.get("question", "")
    if row["entry"] == "grade":
        reward = math_gym.grade(reference=row["gold"], answer=row["answer"], question=question).reward
    elif row["entry"] == "verl":
        reward = compute_score("other", row["answer"], row["gold"], {"question": question})["score"]
    else:
        env = custom([(question or "Find it.", row["gold"])]).env
        env.reset()
        reward = env.step(row["answer"])[1]
    assert reward == row["equivalent"]


REFERENCES = ["13", "12, 13", r"\frac{\pi}{4}"]
VALUES = ["12", "13", "x = 13", r"\frac{\pi}{4}", "0.785", r"\text{The answer is } 13", "12 or 13", r"\text{odd}", ""]
MARKS = [r"\boxed{%s}", r"$\boxed{%s}$", "\\[\n\\boxed{%s}\n\\]", r"y = \fbox{%s}", "the answer is %s"]
MARKS += ["<answer>%s</answer>", "\n#### %s\n"]
BEFORE = [
    "",
    "So ",
    "It is not ",
    "It is 12 or ",
    r"<think>\boxed{12}</think>",
    "Hm.</think>",
    r"First \boxed{3}. Then ",
]
BETWEEN = [" and ", " or ", " or maybe ", ", or about ", ". No, wait: ", ", so ", "\n\n", ", not "]
AFTER = ["", ".", ". That is wrong.", " or 14", ". It could also be 14.", ". Let's verify this.", "<|im_end|>"]
AFTER += ["\n```python\nprint('\\boxed{12}')\n```", r"<tool_response>\boxed{13}</tool_response>", r" \boxed{1"]


def test_generated_responses(custom):
    ways, rng, seen = custom((f"Problem {each}", each) for each in REFERENCES), random.Random(0), set()
    for _ in range(400):
        marks = [rng.choice(MARKS) % rng.choice(VALUES) for _ in range(rng.choice([1, 1, 2, 3]))]
        response = rng.choice(BEFORE) + rng.choice(BETWEEN).join(marks) + rng.choice(AFTER)
        statuses = ways.statuses(str(rng.randrange(len(REFERENCES))), response)
        assert len(set(statuses.values())) == 1, (response, statuses)
        seen.add((len(statuses), statuses["grade"]))
    assert {(8, "correct"), (8, "incorrect"), (8, "invalid"), (3, "correct"), (2, "incorrect")} <= seen


@pytest.mark.parametrize(
    "response",
    [
        r"\boxed{12} or \boxed{13}",
        r"\boxed{12} or maybe \boxed{13}",
        r"\boxed{13} or 12",
        r"The answer is not \boxed{13}.",
        r"\boxed{13}. No, that is wrong.",
    ],
)
def test_a_hedge_or_a_denial_is_incorrect_everywhere(response, custom):
    ways = custom([("Find it.", "13")])
    assert list(ways.statuses("0", response).values()) == ["incorrect"] * 8
    assert ways.boxed(math_gym.tool_call("answer", answer=response)) == "incorrect"


def ends_in_a_box(response):
    return bool(last_boxed(response[-300:])) and final_answer(response).marker is Marker.BOX


def test_recorded_aime_responses(mirror):
    ways = {year: Ways(f"AIME{year}") for year in (2024, 2025)}
    rows = [row for row in read_jsonl(shared_data("replay/aime.jsonl")) if ends_in_a_box(row["response"])]
    assert len(rows) > 700
    for row in rows:
        statuses = ways[row["year"]].statuses("{year}-{exam}-{number}".format(**row), row["response"])
        assert len(set(statuses.values())) == 1 and (statuses["grade"] == "correct") == row["correct"], row["id"]


def test_recorded_ineqmath_responses(mirror):
    ways = Ways("IneqMath")
    rows = [row for row in read_jsonl(shared_data("replay/ineqmath.jsonl")) if ends_in_a_box(row["response"])]
    assert len(rows) > 50
    for row in rows:
        assert len(set(ways.statuses(str(row["data_id"]), row["response"]).values())) == 1, row["id"]
