"""Two runs compared task by task. The terminal and the report show what is decided here."""

import math
from dataclasses import dataclass

from math_gym.run._scores import STANDARD_MEAN, Score, standard_sets
from math_gym.run._statistics import Estimate, estimate_of_sets

_DIFFERENT_DATA = "The runs were made on different data, so their tasks can't be paired."
_NOTHING_SHARED = "The runs have no graded task in common, so they can't be compared."


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A new score less an old one, on one environment or over the standard sets."""

    name: str
    env: str | None
    """None for the mean of the standard sets."""
    old_policy: str
    new_policy: str
    difference: Estimate | None = None
    """None if the two can't be paired."""
    is_significant: bool = False
    """Whether the interval leaves out 0, and would whatever the ungraded episodes had earned."""
    conclusion: str
    """A sentence that says whether the difference is significant, or why there is none."""
    differing: tuple[tuple[str, float, float], ...] = ()
    """Each task whose mean differs, as its id, the old mean and the new mean. The largest gaps come first."""


def compare(first: list[Score], second: list[Score]) -> list[Comparison]:
    """Second less first, on each environment that both runs have: of the same policy, if they have one in common."""
    pairs = [(old, new) for old in first for new in second if old.env == new.env]
    pairs = [(old, new) for old, new in pairs if old.policy == new.policy] or pairs
    found = [_compare([pair], pair[1].name, pair[1].env) for pair in pairs]
    policies = {(old.policy, new.policy) for old, new in pairs}
    for old_policy, olds in standard_sets(first).items():
        for new_policy, news in standard_sets(second).items():
            if (old_policy, new_policy) in policies:
                found.append(_compare(list(zip(olds, news, strict=True)), STANDARD_MEAN, None))
    return found


def _compare(pairs: list[tuple[Score, Score]], name: str, env: str | None) -> Comparison:
    old_policy, new_policy = (score.policy for score in pairs[0])

    def refusal(why: str) -> Comparison:
        return Comparison(name=name, env=env, old_policy=old_policy, new_policy=new_policy, conclusion=why)

    if not all(new._tasks.has_data_of(old._tasks) for old, new in pairs):
        return refusal(_DIFFERENT_DATA)
    gaps = [new._tasks.minus(old._tasks) for old, new in pairs]
    if not all(gaps):
        return refusal(_NOTHING_SHARED)
    difference = estimate_of_sets(gaps, least=-1.0)
    is_higher = difference.value > 0
    # Each ungraded episode is given the reward that tells most against the difference.
    worst = estimate_of_sets([new._tasks.minus(old._tasks, ungraded=float(not is_higher)) for old, new in pairs], -1.0)
    is_clear, is_safe = (each.low > 0 if is_higher else each.high < 0 for each in (difference, worst))
    if not is_clear:
        conclusion = "The difference is not significant: its 95% interval includes 0, so chance could explain it."
    elif not is_safe:
        conclusion = "The difference is not significant, because the ungraded episodes could explain it."
    else:
        conclusion = (
            f"The later run is significantly {'better' if is_higher else 'worse'}: the 95% interval excludes 0."
        )
    return Comparison(
        name=name,
        env=env,
        old_policy=old_policy,
        new_policy=new_policy,
        difference=difference,
        is_significant=is_clear and is_safe,
        conclusion=conclusion,
        differing=_differing(*pairs[0]) if env else (),
    )


def _differing(old: Score, new: Score) -> tuple[tuple[str, float, float], ...]:
    shared = [(task, old.task_means[task], mean) for task, mean in new.task_means.items() if task in old.task_means]
    differing = (each for each in shared if not math.isclose(each[1], each[2], abs_tol=1e-12))
    return tuple(sorted(differing, key=lambda each: (-abs(each[2] - each[1]), each[0])))
