import gymnasium as gym

from math_gym.sandbox import calls_by_worker
from support.isolation import descendants
from support.ray_sandbox import with_real_ray


def play(executor):
    envs = gym.make_vec("math_gym/HorizonMath-v0", 16, split="generated", family="log_integrals", executor=executor)
    envs.reset(seed=0)
    benchmark = envs.get_attr("benchmark")[0]
    codes = [task.reference if slot % 4 else benchmark.guess(task) for slot, task in enumerate(envs.get_attr("task"))]
    rewards = list(envs.step([benchmark.submit_action(code) for code in codes])[1])
    busy_workers = [worker for worker, calls in calls_by_worker().items() if calls]
    envs.close()
    return rewards, busy_workers


@with_real_ray
def test_16_episodes_spread_over_actors_and_leave_no_process():
    local_rewards, _ = play("local")
    assert not descendants()
    rewards, actors = play("ray")
    assert rewards == local_rewards == [0, 1, 1, 1] * 4
    assert len(actors) >= 2
    assert not descendants()
