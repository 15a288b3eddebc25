"""Estimates from a sample of tasks. docs/statistics.md gives the methods."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

_TAIL = 0.025
_MOST_COMPARED = 64

Sample = Sequence[Sequence[float]]
"""For each distinct problem, a value for each task that poses it."""


@dataclass(frozen=True)
class Estimate:
    """A mean over tasks, with its 95% interval."""

    value: float
    low: float
    high: float
    tasks: int


def estimate(values: Sequence[float], least: float = 0.0) -> Estimate:
    """From one value for each task, where no two tasks pose the same problem."""
    return estimate_of_sets([[[value] for value in values]], least)


def estimate_of_sets(samples: Sequence[Sample], least: float = 0.0) -> Estimate:
    """The unweighted mean of independent sets' means. Most often there is one set.

    Half a problem is added at each end of the range, and a Beta distribution is fitted to the Bayesian bootstrap of the
    mean. For zeros and ones this is Jeffreys' interval. Unlike a normal interval, it has width at a score of 0.
    """
    from scipy.special import betaincinv

    sets = [[value for problem in sample for value in problem] for sample in samples]
    # A wrapper may have shaped the rewards.
    least, most = min(least, *map(min, sets)), max(1.0, *map(max, sets))
    centres, variances = zip(*(_moments(sample, least, most) for sample in samples), strict=True)
    centre, variance = fmean(centres), fmean(variances) / len(samples)
    size = centre * (1 - centre) / variance - 1
    low, high = least + (most - least) * betaincinv(centre * size, (1 - centre) * size, [_TAIL, 1 - _TAIL])
    mean = fmean(map(fmean, sets))
    return Estimate(mean, min(float(low), mean), max(float(high), mean), sum(map(len, sets)))


def _moments(sample: Sample, least: float, most: float) -> tuple[float, float]:
    """The mean and variance of the bootstrap, on a scale from 0 to 1.

    A problem weighs as many tasks as pose it, as it does in the mean. The weights are scaled to add up to Kish's
    effective size, which is the number of problems if all are posed equally often, and otherwise less.
    """
    unit = sum(map(len, sample)) / sum(len(problem) ** 2 for problem in sample)
    scaled = [(unit * len(problem), (fmean(problem) - least) / (most - least)) for problem in sample]
    total = math.fsum(weight for weight, _ in scaled) + 1
    centre = (math.fsum(weight * value for weight, value in scaled) + 0.5) / total
    square = (math.fsum(weight * value * value for weight, value in scaled) + 0.5) / total
    return centre, (square - centre**2) / (total + 1)


def pass_at(k: int, samples: int, correct: int) -> float:
    """The chance that `k` of the samples, drawn without replacement, hold a correct one."""
    return 1 - math.comb(samples - correct, k) / math.comb(samples, k)


def majority(correct: int, wrong: Mapping[str, int], are_same: Callable[[str, str], bool]) -> float:
    """The chance that the commonest answer is the right one, if ties are broken at random.

    Comparing every pair would take longer than grading did, so all but the commonest spellings vote alone.
    """
    if not correct or max(wrong.values(), default=0) > correct:
        return 0.0
    ranked = sorted(wrong, key=lambda each: (-wrong[each], each))
    to_come = sum(wrong[answer] for answer in ranked[:_MOST_COMPARED])
    votes: dict[str, int] = {}
    for answer in ranked[:_MOST_COMPARED]:
        contenders = (each for each in votes if votes[each] + to_come >= correct)
        leader = next((each for each in contenders if are_same(each, answer)), answer)
        votes[leader] = votes.get(leader, 0) + wrong[answer]
        to_come -= wrong[answer]
        if votes[leader] > correct:
            return 0.0
    counts = [*votes.values(), *(wrong[answer] for answer in ranked[_MOST_COMPARED:])]
    return 1 / (1 + counts.count(correct))
