import json
import pickle

import gymnasium as gym
import pytest

from math_gym import Family, MathGymError, Solution
from math_gym.wrappers import Curriculum
from support.toy import answer

ID = "math_gym/AIME2025-v0"


class Sums(Family):
    name = "sums"

    def draw(self, rng, level):
        return rng.integer(10**level, 10 ** (level + 1)), rng.integer(1, 1000)

    def solve(self, terms):
        return Solution(str(sum(terms)))

    def state(self, terms, rng):
        return f"What is {terms[0]} + {terms[1]}?"


def action(task, turn):
    """Always right below level 3, right every other time at it, and never above."""
    level = task.metadata["level"]
    return answer(task.reference if level < 3 or (level == 3 and turn % 2) else "0")


def test_one_env_moves_to_the_level_that_is_solved_some_of_the_time():
    env = Curriculum(gym.make(ID, split="generated", family=Sums))
    levels = []
    for turn in range(300):
        env.reset(seed=None if turn else 0)
        levels.append(env.unwrapped.task.metadata["level"])
        env.step(action(env.unwrapped.task, turn))
    assert levels[-100:].count(3) > 80
    assert pickle.loads(pickle.dumps(env)).levels() == env.levels()


@pytest.mark.parametrize(
    "options", [{}, {"autoreset_mode": "NextStep"}, {"vectorization_mode": "sync"}], ids=["same", "next", "stock"]
)
def test_the_slots_of_a_vector_env_share_one_record(options):
    envs = Curriculum(gym.make_vec(ID, 8, split="generated", family=Sums(), **options))
    envs.reset(seed=0)
    for _ in range(60):
        envs.step([action(env.unwrapped.task, slot) for slot, env in enumerate(envs.unwrapped.envs)])
    envs.close()
    assert envs.levels()["sums"][3] > 0.8


def test_groups_share_a_task_and_the_state_is_restored():
    def make():
        return Curriculum(gym.make_vec(ID, 8, split="generated", family=f"{__name__}:Sums"), group_size=4)

    envs = make()
    for turn in range(40):
        ids = envs.reset(seed=None if turn else 0)[1]["task_id"]
        assert len(set(ids[:4])) == len(set(ids[4:])) == 1 and ids[0] != ids[4]
        envs.step([action(task, slot) for slot, task in enumerate(envs.unwrapped.get_attr("task"))])
    restored = make()
    assert restored.levels() != envs.levels()
    restored.load_state_dict(json.loads(json.dumps(envs.state_dict())))
    assert restored.levels() == envs.levels()
    assert list(restored.reset(seed=5)[1]["task_id"]) == list(envs.reset(seed=5)[1]["task_id"])


def test_a_stored_state_of_format_1_opens():
    env = Curriculum(gym.make(ID, split="generated", family=Sums, level=[1, 2]))
    state = {"format": 1, "families": {"sums": {"1": {"rewards": 30.0, "episodes": 30.0}}, "gone": {}}}
    env.load_state_dict(state)
    assert env.state_dict() == state and env.levels()["sums"][2] > 0.95


@pytest.mark.parametrize(
    "state", [[], {"format": 2}, {"format": 1}, {"format": 1, "families": {"a": {"1": {"rewards": 2, "episodes": 1}}}}]
)
def test_a_damaged_state_is_refused(state):
    with pytest.raises(ValueError, match="curriculum's state"):
        Curriculum(gym.make(ID, split="generated")).load_state_dict(state)


def test_what_cannot_be_steered_is_refused():
    with pytest.raises(ValueError, match="split='generated'"):
        Curriculum(gym.make(ID, split="generated_test"))
    with pytest.raises(ValueError, match="must divide"):
        Curriculum(gym.make_vec(ID, 3, split="generated"), group_size=2)


def test_a_users_family_mixes_with_ours_and_its_ids_rebuild():
    env = gym.make(ID, split="generated_test", family=["root_sums", Sums], level=1)
    assert {task.metadata["family"] for task in env.unwrapped.tasks} == {"root_sums", "sums"}
    assert env.reset(options={"task_id": "sums-v1-4-123456"})[0].startswith(Sums().build(4, 123456)[0].problem)


@pytest.mark.parametrize(
    ("family", "message"),
    [
        ("nowhere:Sums", "can't be imported"),
        (7, "math_gym.Family"),
        (type("Clash", (Sums,), {"name": "root_sums"}), "already a family"),
        (type("Dashed", (Sums,), {"name": "my-sums"}), "small letters"),
    ],
)
def test_a_bad_family_is_refused(family, message):
    with pytest.raises(ValueError, match=message):
        gym.make(ID, split="generated", family=family)


@pytest.mark.parametrize("name", ["AIME2025", "IneqMath", "PrincipiaBench"])
def test_a_users_family_fits_each_answer_style_environment(name):
    with gym.make(f"math_gym/{name}-v0", split="generated", family=Sums, level=5) as env:
        prompt, _ = env.reset(seed=0)
        assert "0 to 999" not in prompt
        assert env.step(env.unwrapped.benchmark.submit_action(env.unwrapped.task.reference))[1] == 1


def test_a_family_that_does_not_fit_is_named():
    class Untyped(Sums):
        def solve(self, terms):
            return Solution(sum(terms))

    with pytest.raises(TypeError, match=r"Untyped\.solve must return"):
        gym.make("math_gym/AIME2025-v0", split="generated", family=Untyped).reset()
    with pytest.raises(MathGymError, match="not a HorizonMath task"):
        gym.make("math_gym/HorizonMath-v0", split="generated", family=Sums).reset()
