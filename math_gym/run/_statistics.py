"""Estimates from a sample of tasks. docs/statistics.md gives the methods."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    """A mean over tasks, with its 95% interval."""

    value: float
    low: float
    high: float
    tasks: int


def estimate(values: Sequence[float], least: float = 0.0, most: float = 1.0) -> Estimate:
    """From one value for each task, so that a task's samples count as one cluster.

    Half a task is added at each end of the range, and a Beta distribution is fitted to the Bayesian bootstrap of the
    mean. For zeros and ones this is Jeffreys' interval. Unlike a normal interval, it has width at a score of 0.
    """
    from scipy.special import betaincinv

    # A wrapper may have shaped the rewards.
    least, most = min(least, *values), max(most, *values)
    scaled = [(value - least) / (most - least) for value in values]
    weight = len(scaled) + 1
    centre = (math.fsum(scaled) + 0.5) / weight
    variance = ((math.fsum(each * each for each in scaled) + 0.5) / weight - centre**2) / (weight + 1)
    size = centre * (1 - centre) / variance - 1
    low, high = least + (most - least) * betaincinv(centre * size, (1 - centre) * size, [_TAIL, 1 - _TAIL])
    mean = math.fsum(values) / len(values)
    return Estimate(mean, min(float(low), mean), max(float(high), mean), len(values))


def pass_at(k: int, samples: int, correct: int) -> float:
    """The chance that `k` of the samples, drawn without replacement, hold a correct one."""
    return 1 - math.comb(samples - correct, k) / math.comb(samples, k)


def majority(correct: int, wrong: Mapping[str, int], are_same: Callable[[str, str], bool]) -> float:
    """The chance that the commonest answer is the right one, if ties are broken at random."""
    if not correct or correct > sum(wrong.values()):
        return float(correct > 0)
    votes: dict[str, int] = {}
    for answer in sorted(wrong, key=lambda each: (-wrong[each], each)):
        leader = next((each for each in votes if are_same(each, answer)), answer)
        votes[leader] = votes.get(leader, 0) + wrong[answer]
        if votes[leader] > correct:
            return 0.0
    return 1 / (1 + sum(count == correct for count in votes.values()))
