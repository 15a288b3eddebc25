"""A small benchmark from outside the package."""

import math_gym
from math_gym.errors import InfrastructureError

ID = "toy/Doubling-v0"


class Doubling(math_gym.Benchmark):
    def load(self, split):
        return [math_gym.Task(f"d{n}", f"What is twice {n}? π\x00𝔽\ud800", str(2 * n)) for n in range(1, 8)]


class Unreliable(Doubling):
    def grade(self, task, submission, resources):
        raise InfrastructureError("the node is gone") if submission == "lost" else KeyError("a bug")


def register():
    import gymnasium as gym

    if ID not in gym.registry:
        spec = gym.spec("math_gym/AIME2025-v0")
        gym.register(
            ID,
            spec.entry_point,
            vector_entry_point=spec.vector_entry_point,
            kwargs={"benchmark": f"{__name__}:Doubling"},
        )


def recorded(folder, monkeypatch):
    """The name of a copy of AIME2025 that comes wrapped in `RecordEpisodes`, for adapters that make their own envs."""
    from dataclasses import replace

    import gymnasium as gym

    wrapper = gym.envs.registration.WrapperSpec(
        "RecordEpisodes", "math_gym.wrappers:RecordEpisodes", {"folder": folder}
    )
    spec = replace(gym.spec("math_gym/AIME2025-v0"), id="math_gym/Recorded-v0", additional_wrappers=(wrapper,))
    monkeypatch.setitem(gym.registry, spec.id, spec)
    return spec.name


def answer(text):
    return math_gym.tool_call("answer", answer=text)


def right_answer(task_id):
    return answer(str(2 * int(task_id[1:])))


register()
