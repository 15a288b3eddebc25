import json
import pickle
from functools import partial

import gymnasium as gym
import pytest
from gymnasium.vector import SyncVectorEnv

from math_gym import Family, MathGymError, Sampler, Solution
from math_gym.wrappers import Curriculum
from support import toy
from support.toy import answer, right_answer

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


def test_it_steers_resets_that_it_does_not_see_and_an_environment_that_has_begun():
    inner = gym.wrappers.Autoreset(gym.make(ID, split="generated", family=Sums))
    inner.reset(seed=0)
    env, levels = Curriculum(inner), []
    for turn in range(300):
        levels.append(env.unwrapped.task.metadata["level"])
        env.step(action(env.unwrapped.task, turn))
        env.step("")
    assert levels[-100:].count(3) > 80


def test_generated_slots_keep_their_own_families_and_levels():
    slots = [{"family": Sums, "level": 1}, {"family": "root_sums-v1", "level": 2}]
    envs = Curriculum(SyncVectorEnv([partial(gym.make, ID, split="generated", **own) for own in slots]))
    for seed in range(5):
        ids = envs.reset(seed=seed)[1]["task_id"]
        assert ids[0].startswith("sums-v1-1-") and ids[1].startswith("root_sums-v1-2-")
        envs.step([answer("0")] * 2)
    assert set(envs.state_dict()["families"]) == {"sums", "root_sums"}


@pytest.mark.parametrize(
    ("group_size", "options"), [(1, {}), (4, {}), (1, {"vectorization_mode": "sync"})], ids=["one", "groups", "stock"]
)
def test_a_finite_split_returns_to_the_task_that_is_solved_some_of_the_time(group_size, options):
    envs = Curriculum(gym.make_vec(toy.ID, 4, **options), group_size)
    drawn = []
    for turn in range(150):
        drawn += (ids := list(envs.reset(seed=None if turn else 0)[1]["task_id"]))
        solved = [each < "d4" or (each == "d4" and (turn + slot) % 2) for slot, each in enumerate(ids)]
        envs.step([right_answer(each) if right else answer("0") for each, right in zip(ids, solved, strict=True)])
    envs.close()
    assert drawn.count("d4") > 2 * len(drawn) / 7 and len(set(drawn[-200:])) == 7


def test_a_seed_and_a_state_fix_the_tasks_of_a_mix():
    sources = {"toy": {"name": "support.toy:Doubling"}, "new": {"name": ID, "split": "generated", "family": Sums}}
    env, other = (Curriculum(gym.make("math_gym/Mix-v0", sources=sources)) for _ in range(2))

    def tasks(env):
        return [env.reset(seed=None if turn else 1)[1]["task_id"] for turn in range(40)]

    for turn in range(40):
        env.reset(seed=None if turn else 0)
        env.step(answer(env.unwrapped.task.reference if turn % 2 else "0"))
    assert tasks(env) == tasks(env) != tasks(other)
    other.load_state_dict(json.loads(json.dumps(env.state_dict())))
    assert tasks(env) == tasks(other) == tasks(pickle.loads(pickle.dumps(env)))
    assert list(env.levels()) == ["new/sums"]


def test_a_task_from_outside_the_split_is_played_and_not_counted():
    env = Curriculum(gym.make(ID, split="generated_test", family=Sums, level=1))
    before = env.state_dict()
    env.reset(options={"task_id": "sums-v1-4-123456"})
    assert env.step(answer(env.unwrapped.task.reference))[1] == 1 and env.state_dict() == before


def test_rewards_that_were_reshaped_are_clipped():
    env = Curriculum(gym.wrappers.TransformReward(gym.make(ID, split="generated", family=Sums, level=1), lambda r: -1))
    env.reset(seed=0)
    env.step(answer("0"))
    assert env.state_dict()["families"] == {"sums": {"1": {"rewards": 0, "episodes": 1}}}


def test_a_sampler_and_a_curriculum_read_each_others_state():
    keywords = {"split": "generated", "family": Sums}
    sampler, env = Sampler(ID, **keywords), Curriculum(gym.make(ID, **keywords))
    sampler.update([f"sums-v1-{level}-100000" for level in range(1, 6)], [[1] * 30] * 3 + [[0, 1] * 15, [0] * 30])
    env.load_state_dict(sampler.state_dict())
    assert env.levels()["sums"][4] > 0.9
    other = Sampler(ID, **keywords)
    other.load_state_dict(env.state_dict())
    assert other.sample(20) == sampler.sample(20)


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
    with pytest.raises(TypeError, match="math_gym environment"):
        Curriculum(gym.make("CartPole-v1"))
    with pytest.raises(ValueError, match="the same tasks"):
        Curriculum(SyncVectorEnv([partial(gym.make, toy.ID, task_ids=ids) for ids in (["d1"], ["d2"])]))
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
