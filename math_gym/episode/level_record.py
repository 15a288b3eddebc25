"""How often the policy solves each family at each level, and which generated tasks to draw next."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from math_gym.episode.generated import FIRST_TRAINING_SEED, family_and_level
from math_gym.episode.splits import EndlessSplit

_MEMORY = 0.97
"""What is left of a level's record after one more episode of it, so about the last 30 count."""
_EXPLORATION = 0.01
_FRONTIER = 0.3
_LEARNT = 0.75
_LEAST_FAMILY_WEIGHT = 0.1


class LevelRecord:
    def __init__(self, split: EndlessSplit) -> None:
        self._split = split
        self._totals: dict[str, dict[int, tuple[float, float]]] = {}

    def over(self, split: EndlessSplit) -> Self:
        """The same results, for drawing from other families or levels."""
        record = type(self)(split)
        record._totals = self._totals
        return record

    def start_afresh(self) -> None:
        """Generated tasks have no order to forget."""

    def has(self, task_id: str) -> bool:
        return self._split.has(task_id)

    def draw(self, count: int, rng: np.random.Generator) -> list[str]:
        kinds, weights = [], []
        for family in self._split.served:
            rates = self._rates(family.name)
            chances = _chances(rates)
            promise = sum(chance * _mixedness(rate) for chance, rate in zip(chances, rates, strict=True))
            kinds += [(family, level) for level in self._split.levels]
            weights += [(promise + _LEAST_FAMILY_WEIGHT) * chance for chance in chances]
        chosen = rng.choice(len(kinds), count, p=np.divide(weights, sum(weights)))
        seeds = rng.integers(FIRST_TRAINING_SEED, 2**63, count)
        return [kinds[kind][0].task_id(kinds[kind][1], int(seed)) for kind, seed in zip(chosen, seeds, strict=True)]

    def add(self, groups: Mapping[str, Sequence[float]]) -> None:
        for task_id, group in groups.items():
            family, level = family_and_level(task_id)
            levels = self._totals.setdefault(family, {})
            for reward in group:
                rewards, episodes = levels.get(level, (0.0, 0.0))
                levels[level] = rewards * _MEMORY + reward, episodes * _MEMORY + 1

    def levels(self) -> dict[str, dict[int, float]]:
        """For each family, the chance that its next task has each level."""
        return {
            family.name: dict(zip(self._split.levels, _chances(self._rates(family.name)), strict=True))
            for family in self._split.served
        }

    def state(self) -> dict[str, Any]:
        families = {
            family: {
                str(level): {"rewards": rewards, "episodes": episodes} for level, (rewards, episodes) in levels.items()
            }
            for family, levels in self._totals.items()
        }
        return {"families": families}

    def fits(self, state: Mapping[str, Any]) -> bool:
        return "families" in state

    def restored(self, state: Mapping[str, Any]) -> Self:
        record = type(self)(self._split)
        record._totals = {
            family: {int(level): (float(each["rewards"]), float(each["episodes"])) for level, each in levels.items()}
            for family, levels in state["families"].items()
        }
        totals = [each for levels in record._totals.values() for each in levels.values()]
        if not all(0 <= rewards <= episodes < math.inf for rewards, episodes in totals):
            raise ValueError("rewards must lie between 0 and the episodes")
        return record

    def _rates(self, family: str) -> list[float]:
        totals = [self._totals.get(family, {}).get(level, (0.0, 0.0)) for level in self._split.levels]
        return [(rewards + 0.25) / (episodes + 0.5) for rewards, episodes in totals]  # a half, if never tried


def _mixedness(rate: float) -> float:
    return (4 * rate * (1 - rate)) ** 2


def _chances(rates: Sequence[float]) -> list[float]:
    """The chance of each level. It is highest where about half the episodes are solved."""
    weights = [_mixedness(rate) + _EXPLORATION for rate in rates]
    # Where nothing is mixed, the easiest level that is not yet learnt is where that will change first.
    weights[next((index for index, rate in enumerate(rates) if rate < _LEARNT), -1)] += _FRONTIER
    return [weight / sum(weights) for weight in weights]
