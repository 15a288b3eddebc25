import gymnasium as gym
import pytest

from math_gym import tool_call
from math_gym.wrappers import BoxedAnswer
from support import read_jsonl, shared_data, toy


@pytest.mark.parametrize(
    ("action", "status"),
    [
        (r"So it is \boxed{6}.", "correct"),
        (r"\boxed{5}, no: \boxed{6}", "correct"),
        (r"\boxed{6}, no: \boxed{5}", "incorrect"),
        (r"<think>\boxed{6}</think> I give up.", "unanswered"),
        (r"<think>\boxed{6}", "unanswered"),
        (r"\boxed{6}" + toy.answer("5"), "incorrect"),
        ("It is 6.", "unanswered"),
    ],
)
def test_the_last_box_outside_reasoning_is_submitted(action, status):
    env = BoxedAnswer(gym.make(toy.ID))
    env.reset(options={"task_id": "d3"})
    assert env.step(action)[4]["status"] == status


def test_a_broken_call_is_mended_while_turns_remain():
    env = BoxedAnswer(gym.make(toy.ID, max_turns=2))
    env.reset(options={"task_id": "d3"})
    action = r"\boxed{6}" + tool_call("calculator", code="2 * 3")
    assert [env.step(action)[4]["status"] for _ in range(2)] == ["pending", "correct"]


@pytest.mark.parametrize(("name", "status"), [("IneqMath", "correct"), ("HorizonMath", "unanswered")])
def test_ineqmath_takes_a_box_and_horizonmath_does_not(name, status):
    with BoxedAnswer(gym.make(f"math_gym/{name}-v0", split="generated")) as env:
        env.reset(seed=0)
        assert env.step(rf"\boxed{{{env.unwrapped.task.reference}}}")[4]["status"] == status


def test_the_spec_rebuilds_the_wrapper():
    assert isinstance(gym.make(BoxedAnswer(gym.make(toy.ID)).spec), BoxedAnswer)


def test_recorded_aime_responses_agree_with_their_labels(mirror):
    envs = {year: BoxedAnswer(gym.make(f"math_gym/AIME{year}-v0")) for year in (2024, 2025)}
    exceptions = {}
    for row in read_jsonl(shared_data("replay/aime.jsonl")):
        env = envs[row["year"]]
        env.reset(options={"task_id": f"{row['year']}-{row['exam']}-{row['number']}"})
        _, reward, _, _, info = env.step(row["response"])
        if reward != row["correct"]:
            exceptions[row["id"]] = info["status"]
    # That response stops in mid-reasoning with no box; its source credited a number from the working.
    assert exceptions == {"Sky-T1-math-wrong-5K-14B/2024-I-2": "unanswered"}
