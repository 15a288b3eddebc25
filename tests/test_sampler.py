import json
import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym import Benchmark, Sampler, Task
from math_gym.episode.registry import env_id

TOY = "support.toy:Doubling"
GENERATED = {"name": "AIME2025", "split": "generated", "family": ["root_sums", "floor_sums"]}
MIX = {"toy": {"name": TOY, "weight": 3}, "new": GENERATED}
KINDS = {
    "finite": {"name": TOY},
    "chosen": {"name": TOY, "task_ids": ["d6", "d2", "d3"]},
    "generated": GENERATED,
    "held out": GENERATED | {"split": "generated_test", "level": 1},
    "chosen generated": GENERATED | {"task_ids": ["root_sums-v1-1-100001", "floor_sums-v1-2-100002"]},
    "mix": {"name": "Mix", "sources": MIX},
    "chosen mix": {"name": "Mix", "sources": MIX, "task_ids": ["toy/d1", "toy/d4", "new/root_sums-v1-1-100001"]},
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
laws = settings(max_examples=15)
rounds = st.lists(
    st.lists(st.lists(st.sampled_from([0, 1, 0.5, None]), max_size=4), min_size=1, max_size=9), max_size=8
)


def custom(folder, size, first=0, **keywords):
    path = folder / f"{size}-{first}.jsonl"
    if not path.exists():
        rows = [{"problem": f"What is {n} + 1?", "answer": str(n + 1)} for n in range(first, first + size)]
        path.write_text("\n".join(map(json.dumps, rows)))
    return Sampler("Custom", data=path, **keywords)


def play(sampler, rounds):
    drawn = []
    for rewards in rounds:
        drawn.append(sampler.sample(len(rewards)))
        sampler.update(drawn[-1], rewards)
    return drawn


def train(sampler, chance, steps, groups=16):
    """The ids of each step, for a policy that solves a task with this chance."""
    rng, drawn = np.random.default_rng(0), []
    for _ in range(steps):
        drawn.append(ids := sampler.sample(groups))
        sampler.update(ids, rng.random((groups, 8)) < np.array([chance(each) for each in ids])[:, None])
    return drawn


def share(steps, is_counted):
    return np.mean([is_counted(each) for ids in steps for each in ids])


def is_tenth(task_id, remainder=0):
    return int(task_id) % 10 == remainder


@each_kind
def test_every_id_is_a_task_of_the_environment(kind):
    keywords = {name: value for name, value in kind.items() if name != "name"}
    env = gym.make(env_id(kind["name"]), **keywords)
    for ids in train(Sampler(**kind), lambda _: 0.5, steps=3, groups=5):
        assert [env.reset(options={"task_id": each})[1]["task_id"] for each in ids] == ids


@each_kind
@laws
@given(before=rounds, after=rounds)
def test_a_seed_a_state_and_a_pickle_each_give_the_same_draws(kind, before, after):
    sampler, twin, restored = Sampler(**kind, seed=1), Sampler(**kind, seed=1), Sampler(**kind, seed=2)
    assert play(sampler, before) == play(twin, before)
    play(restored, after)
    restored.load_state_dict(json.loads(json.dumps(sampler.state_dict(), allow_nan=False)))
    copy = pickle.loads(pickle.dumps(sampler))
    assert play(sampler, after) == play(restored, after) == play(copy, after)
    assert sampler.state_dict() == restored.state_dict()


@laws
@given(rounds)
def test_a_batch_repeats_a_task_only_when_it_must(rounds):
    for ids in play(Sampler(TOY), rounds):
        assert len(set(ids)) == min(len(ids), 7)


class Repeating(Benchmark):
    def load(self, split):
        return [Task("same", f"What is {n} + 0?", str(n)) for n in range(3)]


def test_a_split_that_repeats_an_id_is_named():
    with pytest.raises(ValueError, match="the same id, such as 'same'"):
        Sampler(f"{__name__}:Repeating").sample(2)


def test_seeds_differ():
    assert len({tuple(Sampler(**GENERATED, seed=seed).sample(2)) for seed in (0, 1, None, None)}) == 4


def test_with_no_results_it_passes_through_the_split(tmp_path):
    sampler = custom(tmp_path, 100)
    passes = [[each for _ in range(10) for each in sampler.sample(10)] for _ in range(2)]
    assert len(set(passes[0])) == len(set(passes[1])) == 100 and passes[0] != passes[1]


def test_it_favours_mixed_tasks_keeps_trying_the_rest_and_follows_a_change(tmp_path):
    sampler = custom(tmp_path, 300)
    steps = train(sampler, lambda each: 0.5 if is_tenth(each) else int(each) % 2, steps=200)
    assert share(steps[50:], is_tenth) > 0.5
    assert len({each for ids in steps[50:] for each in ids}) == 300
    is_next = partial(is_tenth, remainder=1)
    steps = train(sampler, lambda each: 0.5 if is_next(each) else 1, steps=200)
    assert share(steps[100:], is_next) > 0.5 and share(steps[100:], is_tenth) < 0.1


def test_one_mixed_task_does_not_take_over(tmp_path):
    steps = train(custom(tmp_path, 300), lambda each: 0.5 * (each == "1"), steps=900, groups=1)
    assert 0.01 < share(steps, "1".__eq__) < 0.2


def test_a_partial_reward_that_never_differs_is_not_mixed(tmp_path):
    sampler = custom(tmp_path, 100)
    sampler.update(range(1, 101), [[0, 1] * 4 if is_tenth(each) else [0.5] * 8 for each in range(1, 101)])
    assert share([sampler.sample(1) for _ in range(200)], is_tenth) > 0.5


def test_generated_tasks_are_steered_by_family_and_level():
    def is_mixed(task_id):
        return task_id.startswith("floor_sums-v2-2-")

    steps = train(Sampler(**GENERATED), lambda each: 0.5 * is_mixed(each), steps=150)
    assert share(steps[20:], is_mixed) > 0.6
    assert len({each.rpartition("-")[0] for ids in steps[20:] for each in ids}) == 10
    assert min(int(each.rpartition("-")[2]) for ids in steps for each in ids) >= 100_000


def test_a_mix_keeps_its_weights_and_steers_each_source():
    def is_mixed(task_id):
        return task_id == "toy/d3" or task_id.startswith("new/root_sums-v2-4-")

    steps = train(Sampler("Mix", sources=MIX), lambda each: 0.5 * is_mixed(each), steps=200, groups=4)
    assert all(Counter(each[:3] for each in ids) == {"toy": 3, "new": 1} for ids in steps)
    assert share(steps[50:], "toy/d3".__eq__) > 1.4 * 3 / 4 / 7
    assert share(steps[50:], lambda each: each.startswith("new/root_sums-v2-4-")) > 0.5 / 4
    assert len({ids[0][:3] for ids in steps}) == 2


@pytest.mark.parametrize(
    ("task_ids", "rewards"),
    [
        (["1", "1", "2", "2"], [1, 0, 0, 0]),
        (np.array([1, 2]), np.array([[True, False], [False, False]])),
        (np.array(["1", "2"]), [np.float32([1, 0]), (np.int8(0), 0.0)]),
        (iter(["1", "2", "3"]), [[1, None, 0], [0, math.nan, 0], None]),
    ],
    ids=["flat", "arrays", "scalars", "ungraded"],
)
def test_every_shape_of_rewards_means_the_same(tmp_path, task_ids, rewards):
    sampler, plain = custom(tmp_path, 5), custom(tmp_path, 5)
    sampler.update(task_ids, rewards)
    plain.update(["1", "2"], [[1, 0], [0, 0]])
    assert sampler.state_dict() == plain.state_dict() != custom(tmp_path, 5).state_dict()


@each_kind
@pytest.mark.parametrize("task_id", ["d9", "", "toy/d9", "other/d1", "root_sums-v1-6-100000", "root_sums-v9-1-5", None])
def test_an_unknown_id_is_refused_and_nothing_is_recorded(kind, task_id):
    sampler = Sampler(**kind)
    ids = sampler.sample(1)
    before = sampler.state_dict()
    with pytest.raises(ValueError, match="task_ids holds"):
        sampler.update([*ids, task_id], [1, 1])
    assert sampler.state_dict() == before


@pytest.mark.parametrize("reward", [-0.1, 2, math.inf, "1", [[1]], {"score": 1}])
def test_a_bad_reward_is_refused(reward):
    with pytest.raises(ValueError, match="'d2' was given the reward"):
        Sampler(TOY).update(["d1", "d2"], [1, reward])


def test_bad_arguments_are_named():
    sampler = Sampler(TOY)
    for call, error, message in [
        (lambda: sampler.update(["d1"], [1, 0]), ValueError, "1 task_ids and 2 rewards"),
        (lambda: sampler.update("d1", [1, 0]), TypeError, "task_ids must be a list"),
        (lambda: sampler.update({"d1", "d2"}, [1, 0]), TypeError, "task_ids must be a list"),
        (lambda: sampler.update(["d1"], 1), TypeError, "rewards must be a list"),
        (lambda: sampler.sample(0), ValueError, "n must be"),
        (lambda: Sampler(TOY, seed=-1), ValueError, "seed must be"),
        (lambda: Sampler(TOY, splt="test"), TypeError, "splt"),
    ]:
        with pytest.raises(error, match=message):
            call()


@each_kind
def test_the_state_of_other_tasks_is_refused(kind):
    sampler = Sampler(**kind)
    before = sampler.state_dict()
    for other in KINDS.values():
        if other is not kind:
            with pytest.raises(ValueError, match="is of other data"):
                sampler.load_state_dict(Sampler(**other).state_dict())
    assert sampler.state_dict() == before


def test_the_state_of_tasks_that_differ_a_little_is_refused(tmp_path):
    with pytest.raises(ValueError, match="the tasks differ"):
        custom(tmp_path, 300).load_state_dict(custom(tmp_path, 300, first=1).state_dict())
    shard, other = (custom(tmp_path, 300, task_ids=[first, *range(3, 300)]) for first in (1, 2))
    with pytest.raises(ValueError, match="the tasks differ"):
        shard.load_state_dict(other.state_dict())


@pytest.mark.parametrize(
    "damage", [{"table": "AAAA"}, {"ids": None}, {"pass": [0, 8]}, {"pass": [-1, 0]}, {"pass": [0.5, 0]}], ids=str
)
def test_a_damaged_state_is_refused(damage):
    sampler = Sampler(TOY)
    train(sampler, lambda _: 0.5, steps=1, groups=3)
    before, state = sampler.state_dict(), sampler.state_dict()
    state["sources"][""].update(damage)
    with pytest.raises(ValueError, match="state is damaged"):
        sampler.load_state_dict(state)
    assert sampler.state_dict() == before


def test_threads_share_one_pass(tmp_path):
    sampler = custom(tmp_path, 2000)

    def work(_):
        sampler.update(ids := sampler.sample(100), [[0] * 8] * 100)
        return ids

    with ThreadPoolExecutor(4) as threads:
        assert len({each for ids in threads.map(work, range(20)) for each in ids}) == 2000
