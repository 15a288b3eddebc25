"""What works on this machine: the sandbox's tiers, the executors, the grader and each benchmark's data."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import gymnasium as gym

from math_gym import grading, sandbox
from math_gym.episode import registry
from math_gym.errors import MathGymError
from math_gym.sandbox._hosts import advice
from math_gym.task import Status

_JOB = sandbox.Job(modules={"check.py": "def add(terms):\n    return sum(terms)\n"}, entry="check:add", argument=[1, 2])


@dataclass(frozen=True)
class Finding:
    subject: str
    works: bool
    detail: str


def examine(*, with_ray: bool) -> Iterator[Finding]:
    problems = sandbox.probe_tiers()
    in_force = next((tier for tier, problem in problems.items() if problem is None), None)
    for tier, problem in problems.items():
        if problem is not None:
            yield Finding(f"tier {tier}", False, f"{problem}. {advice((tier,))}")
        elif tier == in_force:
            yield Finding(f"tier {tier}", True, f"in force. Not covered: {sandbox.NOT_COVERED[tier]}.")
        else:
            yield Finding(f"tier {tier}", True, "works too, and is the weaker")
    for executor in ("local", "ray") if with_ray else ("local",):
        yield _attempt(f"executor {executor}", partial(_run_job, executor))
    yield _attempt("grader math-verify", _grade)
    for name in registry.benchmark_names():
        yield _attempt(f"data {name}", partial(_load, name))


def _attempt(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except MathGymError as error:
        return Finding(subject, False, str(error))


def _run_job(choice: str) -> str:
    executor = sandbox.open_executor(choice, "auto")
    try:
        result = executor.run(_JOB)
        if result.value != 3:
            raise MathGymError(f"A trial job failed: {result.message}")
        default = "; the default here" if sandbox.resolve_executor("auto") == choice else ""
        return f"ran a job in tier {executor.isolation()}{default}"
    finally:
        executor.close()


def _grade() -> str:
    verdict = grading.grade(reference=r"\frac{1}{2}", answer="0.5", grader="math-verify")
    if verdict.status is not Status.CORRECT:
        raise MathGymError(f"A trial pair failed: {verdict.reason}")
    return ""


def _load(name: str) -> str:
    with warnings.catch_warnings(record=True) as caught, gym.make(registry.env_id(name)) as env:
        return " ".join([f"{len(env.get_wrapper_attr('tasks'))} tasks.", *(str(each.message) for each in caught)])
