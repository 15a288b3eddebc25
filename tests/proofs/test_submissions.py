"""Model-written submissions earn 1 on the real test tasks, with the answers that IneqMath publishes."""

import re
from pathlib import Path

import gymnasium as gym

import math_gym
from math_gym.envs.ineqmath import IneqMath

_, *PIECES = re.split(r"^=== (\d+)\n", Path(__file__).with_name("submissions.txt").read_text("utf-8"), flags=re.M)
SUBMISSIONS = dict(zip(PIECES[::2], PIECES[1::2], strict=True))
OPTIONS = {"<=": "A", ">=": "B", "=": "C", "<": "D", ">": "E", "none": "F"}


def test_each_submission_earns_1_and_its_answer_alone_earns_nothing(mirror):
    with gym.make("math_gym/IneqProof-v0") as env:

        def reward(task_id, proof):
            env.reset(options={"task_id": task_id})
            return env.step(math_gym.tool_call("submit_proof", proof=proof))[1]

        assert len(SUBMISSIONS) >= 55
        assert [task_id for task_id, proof in SUBMISSIONS.items() if reward(task_id, proof) != 1] == []
        answers = {task_id: re.search("^answer.*", proof, re.M)[0] for task_id, proof in SUBMISSIONS.items()}
        assert [task_id for task_id, answer in answers.items() if reward(task_id, answer)] == []


def test_each_proved_answer_is_the_published_one(mirror):
    published = {task.id: task.reference for task in IneqMath().load("test")}
    for task_id, proof in SUBMISSIONS.items():
        answer = re.search("^answer (.*)", proof, re.M)[1].strip()
        if answer in OPTIONS:
            assert f"({OPTIONS[answer]})" in published[task_id], task_id
        else:
            assert math_gym.grade(reference=published[task_id], answer=rf"\boxed{{{answer}}}").reward == 1, task_id
